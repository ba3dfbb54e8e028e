//! What HELP prints.

use super::Desk;
use super::prompt::shortcuts;
use crate::commands::links::{TOPIC, link};
use crate::commands::{Catalog, GROUPS, Group, definitions, facts, search, title, usage};
use crate::controls::{is_touched, tag};
use crate::i18n::Language;
use glasskey_protocol::spelling::closest;
use glasskey_protocol::view::CommandDoc;
use yew::prelude::*;

strings! {
    about_command: "a command's arguments and purpose; so does ? ZADD", "命令的参数和用途；也可以写成 ? ZADD";
    about_group: "the commands in a group", "一个分组中的命令";
    about_clear: "empty this console", "清空此控制台";
    about_repeat: "run a command 5 times", "把命令重复执行 5 次";
    about_fills: "under a repeat, in unquoted words: the turn's number, a random number, and the time. Try 100 SADD users user:{i}", "重复执行时，在不带引号的参数中分别替换为序号、随机数和当前时间。试试 100 SADD users user:{i}";
    groups: "Groups", "分组";
    browse: "Open the reference, with an example of every command", "打开参考手册，每条命令都有示例";
    example: "Open its example in the reference", "在参考手册中查看示例";
    unknown(topic: &str): "No command or group is called {topic}.", "没有名为 {topic} 的命令或分组。";
    perhaps: " Did you mean one of these?", "你要找的是不是：";
    lists_groups: " HELP lists the groups.", "输入 HELP 可查看所有分组。";
    search: "Search the reference", "搜索参考手册";
    summary: "summary", "简介";
}

const MOST_SUGGESTED: usize = 5;

pub fn help(topic: &str, catalog: &Catalog, language: Language) -> Html {
    let text = Text(language);
    if ["", "help", "?", "clear"].iter().any(|own| own.eq_ignore_ascii_case(topic)) {
        return overview(text);
    }
    match about(topic, catalog)[..] {
        // The table is on its way, and this is drawn again when it arrives.
        [] if catalog.is_empty() => Html::default(),
        [] => unknown(topic, catalog, text),
        [command] => {
            let rows = [&[(text.summary(), command.summary.as_str().into())][..], &facts(command, language)].concat();
            let name = tag("b", "", &title(command));
            Html::from_iter([
                heading(name, command),
                definitions("gk-help", &rows),
                link(&command.name, text.example()),
            ])
        }
        ref commands => list(commands),
    }
}

/// The commands of a topic. Arguments after a command's name are ignored.
fn about<'a>(topic: &str, catalog: &'a Catalog) -> Vec<&'a CommandDoc> {
    let mut found = catalog.about(topic);
    if found.is_empty() {
        let groups = GROUPS.iter().filter(|group| group.is_called(topic));
        found = groups.flat_map(|group| catalog.about(&format!("@{}", group.id))).collect();
    }
    for (end, _) in topic.match_indices(' ').take(2).collect::<Vec<_>>().into_iter().rev() {
        if found.is_empty() {
            found = catalog.about(&topic[..end]);
        }
    }
    found
}

fn overview(text: Text) -> Html {
    let own = [
        ("HELP ZADD", text.about_command()),
        ("HELP @hash", text.about_group()),
        ("CLEAR", text.about_clear()),
        ("5 INCR n", text.about_repeat()),
        ("{i} {rand} {now}", text.about_fills()),
    ];
    let keys = shortcuts(text.0).into_iter().filter(|_| !is_touched());
    let mut rows: Vec<(_, Html)> = own.into_iter().chain(keys).map(|(term, detail)| (term, detail.into())).collect();
    rows.push((text.groups(), group_links(&mut GROUPS.iter())));
    Html::from_iter([definitions("gk-help", &rows), link("", text.browse())])
}

fn group_links(groups: &mut dyn Iterator<Item = &Group>) -> Html {
    groups.map(|group| format!("@{}", group.id)).flat_map(|topic| [link(&topic, &topic), "  ".into()]).collect()
}

fn unknown(topic: &str, catalog: &Catalog, text: Text) -> Html {
    let ids = closest(topic.trim_start_matches('@').as_bytes(), &mut GROUPS.iter().map(|group| group.id));
    let found = search(topic, catalog.all(), &[]);
    let commands: Vec<_> = found.iter().take(MOST_SUGGESTED).map(|&at| &catalog.all()[at]).collect();
    let hint = if ids.is_empty() && commands.is_empty() { text.lists_groups() } else { text.perhaps() };
    Html::from_iter([
        tag("div", "gk-remark", &(text.unknown(topic) + hint)),
        list(&commands),
        group_links(&mut ids.into_iter().filter_map(Group::of)),
        link(&format!("?{topic}"), text.search()),
    ])
}

fn heading(name: Html, command: &CommandDoc) -> Html {
    html! { <div>{name}{" "}{usage(command)}</div> }
}

fn list(commands: &[&CommandDoc]) -> Html {
    let item = |command: &&CommandDoc| {
        [heading(link(&command.name, &title(command)), command), tag("div", "gk-help-summary", &command.summary)]
    };
    commands.iter().flat_map(item).collect()
}

/// Where there is no room for the reference, makes a click on a link to it ask HELP.
pub fn ask_help(desk: &Desk) -> Callback<MouseEvent> {
    let desk = desk.clone();
    Callback::from(move |event: MouseEvent| {
        if let Some(topic) = event.target_unchecked_into::<web_sys::Element>().get_attribute(TOPIC) {
            let active = desk.state().active;
            desk.submit(active, &["HELP ", &topic.replace('|', " ")].concat());
        }
    })
}
