//! Says under the field what a paste lost, or what is wrong with the text, with the button that puts it right.

use super::{Editor, Notice, finding, fix};
use crate::console::advice;
use crate::console::script::{explain_odd, name_odd};
use crate::controls::{Look, button, tag};
use crate::i18n::Language;
use glasskey_protocol::paste::{Account, Finding, Kind, MOST_BYTES, MOST_LINES};
use yew::prelude::*;

strings! {
    one: "1 command, ready for Enter. ", "1 条命令，按 Enter 运行。";
    many(count: usize): "{count} commands, ready for Enter. ", "{count} 条命令，按 Enter 运行。";
    took_out(list: &str): "Took out {list}. ", "已去掉：{list}。";
    counted(what: &str, count: usize): "{what} ({count})", "{what} {count} 处";
    comma: ", ", "、";
    prompts: "prompts", "提示符";
    replies: "replies", "回复";
    comments: "comments", "注释";
    markup: "Markdown", "Markdown 标记";
    gutter: "line numbers", "行号";
    colours: "colour codes", "颜色代码";
    timestamps: "MONITOR's timestamps", "MONITOR 时间戳";
    prose: "other text", "其他文字";
    client: "redis-cli", "redis-cli";
    password: "the password", "密码";
    shell: "shell lines", "shell 命令";
    quit: "QUIT", "QUIT";
    breaks: "line continuations", "续行符";
    shell_only: "A redis-cli call that needs a shell was left out. ", "依赖 shell 的 redis-cli 调用已略去。";
    server: "The server is already running here, so there is nothing to install or start. ", "服务器已在此页面中运行，无需安装或启动。";
    connected: "This console is connected already. ", "此控制台已连接。";
    select: "Added SELECT for the database that it shows. ", "已按其中的数据库编号补上 SELECT。";
    setting: "redis.conf lines became CONFIG SET. ", "redis.conf 配置已改写为 CONFIG SET。";
    fixed_setting: "Settings that apply only at start-up were left out. ", "仅在启动时生效的配置已略去。";
    mended(name: &str): "Fixed {name}. ", "已修正{name}。";
    undo: "Keep original", "保留原文";
    too_large(megabytes: usize, lines: usize): "Nothing was pasted: the limit is {megabytes} MB and {lines} lines. Save it as a file, and choose Import in the workspace menu.", "未粘贴：一次最多 {megabytes} MB、{lines} 行。请保存为文件，再从工作区菜单中选择“导入”。";
    not_run: "Not run. ", "未运行。";
    template(place: &str): "This is a template: fill in or delete {place}. If it is data, put it in quotes.", "这是语法模板：请填写或删除 {place}。如果它就是数据，请加上引号。";
    comment: "Redis has no comments: # or // and what follows will be sent as data.", "Redis 没有注释：# 或 // 及其后的内容会作为数据发送。";
    sent_comment: "What looked like a comment was sent as data, as redis-cli would send it.", "看似注释的内容已作为数据发送，与 redis-cli 的行为一致。";
    semicolon: "Redis takes the semicolon as part of the word: a command ends with its line.", "Redis 会把分号当作参数的一部分：命令到行尾就结束了。";
    a_semicolon: "a semicolon", "分号";
    sent_odd(what: &str): "That command had {what}, which Redis took as part of a word.", "刚才的命令里有{what}，Redis 把它当作了参数的一部分。";
    retype: "Try it mended", "改正后重试";
    is_shell: "This line is for a shell. Here the command alone is enough.", "这是 shell 命令，在这里只需输入 Redis 命令本身。";
    is_setting: "This is a line of redis.conf. Here CONFIG SET does the same.", "这是 redis.conf 中的配置，在这里请用 CONFIG SET。";
    is_framed: "Something comes before the command.", "命令前面有多余的内容。";
    fix: "Fix", "修正";
    remove: "Remove it", "去掉注释";
    go_to: "Select it", "选中它";
}

/// What takes the summary's place under the field.
pub fn notice(editor: &Editor, language: Language) -> Option<Html> {
    let (text, finding, editing) = (Text(language), finding(editor), editor.editing.borrow());
    let mut actions = Vec::new();
    let (mut role, mut said) = ("status", String::new());
    match &editing.pasted {
        Some(Notice::Tidied { account, commands, untidied }) => {
            let is_ready = finding.as_ref().is_none_or(|finding| !finding.is_grave());
            said = recount(account, if is_ready { *commands } else { 0 }, text);
            if account.has(Kind::ShellOnly) && untidied.split_whitespace().any(advice::is_key_report) {
                said += advice::about_key_reports(language);
            }
            let (editor, untidied) = (editor.clone(), untidied.clone());
            let undo = Callback::from(move |_| editor.replace(0..editor.field().value().len(), &untidied));
            actions.push(button(Look::Quiet, None, text.undo(), undo));
        }
        Some(Notice::TooLarge) => (role, said) = ("alert", text.too_large(MOST_BYTES / 1_000_000, MOST_LINES)),
        Some(Notice::Refused(_)) => (role, said) = ("alert", text.not_run().into()),
        Some(Notice::Sent(Finding::Comment { .. })) => said = text.sent_comment().into(),
        Some(Notice::Sent(sent)) => {
            let what = if let Finding::Odd { character, .. } = sent {
                name_odd(*character, language)
            } else {
                text.a_semicolon().into()
            };
            said = text.sent_odd(&what);
            let (editor, fixed) = (editor.clone(), sent.fixed().unwrap_or_default().to_owned());
            actions.push(button(Look::Quiet, None, text.retype(), (move |_| editor.replace(0..0, &fixed)).into()));
        }
        None => _ = finding.as_ref()?,
    }
    let class = if finding.is_some() || role == "alert" { "gk-paste gk-paste-doubt" } else { "gk-paste" };
    if let Some(finding) = finding {
        let (reason, label) = question(&finding, &editing.text, text);
        said += &reason;
        if finding.fixed().is_some() || matches!(finding, Finding::Template(_)) {
            let editor = editor.clone();
            let onclick = move |_| _ = fix(&editor);
            let key = html! { <button type="button" class="gk-button gk-quiet" {onclick}>{label}<kbd aria-hidden="true">{"Tab"}</kbd></button> };
            actions.insert(0, key);
        }
    }
    // The key makes a new element for an alert, which is what has it read out.
    Some(html! { <span {class} key={role}><span {role}>{tag("span", "", &said)}</span>{for actions}</span> })
}

/// The reason, and the label of its fix.
fn question(finding: &Finding, typed: &str, text: Text) -> (String, &'static str) {
    let reason = match finding {
        Finding::Odd { character, .. } => return (explain_odd(*character, text.0), text.fix()),
        Finding::Template(place) => {
            let place = typed.get(place.clone()).unwrap_or_default();
            return (text.template(&place[..place.floor_char_boundary(60)]), text.go_to());
        }
        Finding::Comment { .. } => return (text.comment().into(), text.remove()),
        Finding::Semicolon { .. } => text.semicolon(),
        Finding::Foreign { kind: Kind::Server, .. } => text.server(),
        Finding::Foreign { kind: Kind::Setting, .. } => text.is_setting(),
        Finding::Foreign { kind: Kind::Client | Kind::Password, .. } => text.is_shell(),
        Finding::Foreign { .. } => text.is_framed(),
    };
    (reason.into(), text.fix())
}

fn recount(account: &Account, commands: usize, text: Text) -> String {
    let (mut removed, mut remarks): (Vec<(&str, usize)>, String) = Default::default();
    for tally in &account.0 {
        let what = match tally.kind {
            Kind::Prompt => text.prompts(),
            Kind::Reply => text.replies(),
            Kind::Comment | Kind::TrailingComment => text.comments(),
            Kind::Markup => text.markup(),
            Kind::Gutter => text.gutter(),
            Kind::Colour => text.colours(),
            Kind::Timestamp => text.timestamps(),
            Kind::Prose | Kind::Directive => text.prose(),
            Kind::Client if commands > 0 || account.has(Kind::Prompt) => text.client(),
            Kind::Password => text.password(),
            Kind::Shell => text.shell(),
            Kind::Quit => text.quit(),
            Kind::Joined => text.breaks(),
            Kind::Odd(character) => {
                remarks += &text.mended(&name_odd(character, text.0));
                continue;
            }
            remark => {
                remarks += match remark {
                    Kind::Client => text.connected(),
                    Kind::Server => text.server(),
                    Kind::Select => text.select(),
                    Kind::Setting => text.setting(),
                    Kind::FixedSetting => text.fixed_setting(),
                    _ => text.shell_only(),
                };
                continue;
            }
        };
        match removed.iter_mut().find(|(known, _)| *known == what) {
            Some((_, count)) => *count += tally.count,
            None => removed.push((what, tally.count)),
        }
    }
    let list: Vec<_> = removed.iter().map(|&(what, count)| text.counted(what, count)).collect();
    let ready = match commands {
        0 => String::new(),
        1 => text.one().into(),
        count => text.many(count),
    };
    [ready, if list.is_empty() { String::new() } else { text.took_out(&list.join(text.comma())) }, remarks].concat()
}
