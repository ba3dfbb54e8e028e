//! A damaged store: exactly what is missing, its bytes to download, and a way to carry on.

use crate::controls::{Icon, Look, button, dialog, tag};
use crate::download::{download, file_of};
use crate::i18n::use_language;
use crate::readable::{self, counted};
use crate::spaces::{Ask, use_spaces};
use crate::workspace::use_workspace;
use glasskey_protocol::damage::{Damage, Flaw, Harm, Keys, Part};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::{Query, View};
use wasm_bindgen::JsValue;
use yew::prelude::*;

strings! {
    notice: "Part of the saved data is damaged. What is sound is open for reading and export, and the original is left untouched.", "部分已保存的数据已损坏。完好的部分可以读取和导出，原始数据保持原样。";
    details: "What is missing", "查看缺失内容";
    title: "What is missing", "缺失的内容";
    download: "Download the damaged bytes", "下载损坏的字节";
    recover: "Carry on in a copy", "在副本中继续";
    nothing_lost: "No key or write is known to be missing.", "没有发现缺失的键或写入。";
    lost: "Lost keys", "丢失的键";
    lost_hint: "They were in the last snapshot. Names are read from the damaged bytes, so some may be garbled.", "它们位于上一份快照中。键名读自损坏的字节，因此可能有误。";
    uncounted: "More may be lost: the count of each database's keys is not in what could be read.", "可能还有更多键丢失：可读的部分中没有各数据库的键数。";
    settings: "Lost settings", "丢失的设置";
    settings_hint: "The settings, ACL users and functions of the last snapshot could not be read.", "无法读取上一份快照中的设置、ACL 用户和函数。";
    incomplete: "Keys that may be incomplete", "可能不完整的键";
    incomplete_hint: "Later commands built on a value that may have been among those lost.", "之后的命令基于可能已丢失的值修改了它们。";
    cut: "Writes that were not applied", "未应用的写入";
    applied_until(time: &str): "The data is as it was on {time}.", "数据停留在 {time} 的状态。";
    came_after(writes: &str): "At least {writes} came after the damage or in it. Those that can still be read changed:", "损坏处及其之后至少还有 {writes}。其中仍可读取的写入修改了：";
    came_after_unread(writes: &str): "At least {writes} came after the damage or in it, and cannot be read.", "损坏处及其之后至少还有 {writes}，且已无法读取。";
    other_commands: "Commands that name no key", "不涉及具体键的命令";
    write: "write", "次写入";
    key: "key", "个键";
    in_database(keys: &str, db: u32): "{keys} in database {db}", "数据库 {db} 中的 {keys}";
    unnamed(count: &str): "and {count} more", "另有 {count} 个";
    chunks: "Damaged chunks", "损坏的数据块";
    head: "Index", "索引";
    snapshot: "Snapshot", "快照";
    journal: "Journal", "日志";
    missing: "missing", "缺失";
    garbled: "wrong checksum", "校验和不符";
    unusable(reason: &str): "could not be loaded: {reason}", "无法加载：{reason}";
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub damage: Box<Damage>,
}

#[component]
pub fn DamageNotice(Props { damage }: &Props) -> Html {
    let (text, workspace, spaces) = (Text(use_language()), use_workspace(), use_spaces());
    let open = use_state_eq(|| false);
    let show = |shown| {
        let open = open.setter();
        Callback::from(move |()| open.set(shown))
    };
    let listener = use_mut_ref(|| None);
    let ondownload = Callback::from(move |_| {
        let (asked, name) = (workspace.next_id(), [workspace.name().unwrap_or_default(), "-damaged.bin"].concat());
        listener.replace(Some(workspace.listen(move |event| match event {
            Event::View { id, view: View::Remains(bytes) } if *id == asked => download(&name, &file_of(&name, bytes)),
            _ => {}
        })));
        workspace.send(&Request::Inspect { id: asked, query: Query::Remains });
    });
    let (close, can_save) = (show(false), spaces.can_save());
    let onrecover = Callback::from(move |_| {
        close.emit(());
        spaces.ask(Some(Ask::Recover));
    });
    let recover = || can_save.then(|| button(Look::Primary, None, text.recover(), onrecover.clone()));
    let has_bytes = damage.cut.is_some() || damage.flaws.iter().any(|flaw| flaw.harm != Harm::Missing);
    let report = open.then(|| {
        let download = has_bytes.then(|| button(Look::Plain, None, text.download(), ondownload));
        dialog(text.title(), show(false), report(text, damage), download.into_iter().chain(recover()).collect())
    });
    html! {
        <>
            <div class="gk-notice gk-two-actions" role="alert" data-tone="danger">
                {Icon::ALERT.html()}
                {tag("p", "", text.notice())}
                {button(Look::Plain, None, text.details(), show(true).reform(|_| ()))}
                {recover()}
            </div>
            {report}
        </>
    }
}

fn section(title: &'static str, hint: &str, rows: Vec<Html>) -> Html {
    html! {
        <section class="gk-loss" aria-label={title}>
            {tag("h3", "", title)}{(!hint.is_empty()).then(|| tag("p", "gk-hint", hint))}<dl>{rows}</dl>
        </section>
    }
}

fn row(term: &str, names: &mut dyn Iterator<Item = String>, remark: &str) -> Html {
    let names: Html = names.map(|name| tag("code", "", &name)).collect();
    html! { <>{tag("dt", "", term)}<dd>{names}{remark}</dd></> }
}

fn key_rows(text: Text, lists: &[Keys]) -> Vec<Html> {
    let list = |Keys { db, count, names }: &Keys| {
        let unnamed = count - names.len() as u32;
        let remark = if unnamed > 0 && unnamed < *count { text.unnamed(&readable::number(unnamed)) } else { "".into() };
        row(
            &text.in_database(&counted(text.0, *count, text.key()), *db),
            &mut names.iter().map(readable::excerpt),
            &remark,
        )
    };
    lists.iter().map(list).collect()
}

fn flaw_row(text: Text, flaw: &Flaw) -> Html {
    let part = match flaw.part {
        Part::Head => text.head(),
        Part::Snapshot => text.snapshot(),
        Part::Journal => text.journal(),
    };
    let harm = match &flaw.harm {
        Harm::Missing => text.missing().into(),
        Harm::Garbled => text.garbled().into(),
        Harm::Unusable(reason) => text.unusable(reason),
    };
    row(part, &mut std::iter::once(flaw.span()), &harm)
}

fn report(text: Text, damage: &Damage) -> Html {
    let (mut sections, space) = (Vec::new(), text.0.pick(" ", ""));
    if !damage.lost.is_empty() || damage.uncounted {
        let named = damage.lost.iter().any(|keys| !keys.names.is_empty());
        let hints = [(named, text.lost_hint()), (damage.uncounted, text.uncounted())];
        let hint = hints.map(|(applies, hint)| if applies { hint } else { "" }).join(space);
        sections.push(section(text.lost(), hint.trim(), key_rows(text, &damage.lost)));
    }
    if damage.settings_lost {
        sections.push(section(text.settings(), text.settings_hint(), Vec::new()));
    }
    if !damage.incomplete.is_empty() {
        sections.push(section(text.incomplete(), text.incomplete_hint(), key_rows(text, &damage.incomplete)));
    }
    if let Some(cut) = &damage.cut {
        let mut rows = key_rows(text, &cut.keys);
        if !cut.commands.is_empty() {
            rows.push(row(text.other_commands(), &mut cut.commands.iter().cloned(), ""));
        }
        let time = |time: f64| js_sys::Date::new(&time.into()).to_locale_string(text.0.tag(), &JsValue::UNDEFINED);
        let until = cut.applied_until.map(|until| text.applied_until(&String::from(time(until))) + space);
        let writes = counted(text.0, cut.writes, text.write());
        let after = if rows.is_empty() { text.came_after_unread(&writes) } else { text.came_after(&writes) };
        sections.push(section(text.cut(), &(until.unwrap_or_default() + &after), rows));
    }
    if sections.is_empty() {
        sections.push(tag("p", "", text.nothing_lost()));
    }
    sections.push(section(text.chunks(), "", damage.flaws.iter().map(|flaw| flaw_row(text, flaw)).collect()));
    sections.into_iter().collect()
}
