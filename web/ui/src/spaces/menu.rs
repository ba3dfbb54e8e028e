//! The workspace menu in the top bar.

use super::catalog::{Listed, Survey, settled};
use super::{Ask, Spaces, name, use_spaces};
use crate::controls::{Icon, Look, Menu, button, menu_item, tag};
use crate::i18n::use_language;
use crate::readable::size;
use crate::rest::later;
use crate::workspace::{Health, use_health};
use glasskey_protocol::message::Storage;
use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

strings! {
    workspace: "Workspace", "工作区";
    workspaces: "Workspaces", "工作区列表";
    temporary: "temporary", "临时";
    create: "New workspace…", "新建工作区…";
    keep: "Keep as…", "保留为…";
    rename: "Rename…", "重命名…";
    duplicate: "Duplicate…", "创建副本…";
    import: "Import…", "导入…";
    export: "Export…", "导出…";
    reset: "Reset settings…", "重置设置…";
    delete: "Delete…", "删除…";
    delete_named(name: &str): "Delete {name}", "删除 {name}";
    denied: "This browser does not let the page store data, so workspaces cannot be saved or listed. Export your data to keep it.", "浏览器不允许此页面存储数据，因此无法保存或列出工作区。请导出数据以免丢失。";
    unlisted: "The workspaces could not be listed.", "无法列出工作区。";
    usage(usage: &str, quota: &str): "This site uses {usage} of {quota}.", "本站已使用 {usage}，上限为 {quota}。";
    compressed: " The browser compresses what it stores.", "浏览器会压缩所存的数据。";
    reserve: "Beside its data, each workspace holds as much again in reserve, and 260 kB at least, so that deleting still works when storage is full.", "除数据外，每个工作区还会预留同等大小（至少 260 kB）的空间，以便存储已满时仍能删除。";
    persistent: "The browser keeps this data until you clear it.", "除非你主动清除，浏览器会一直保留这些数据。";
    evictable: "The browser may clear this data when the disk is low or you stay away for long. Export what matters.", "磁盘空间不足或长时间未访问时，浏览器可能清除这些数据。请导出重要内容。";
    persist: "Ask the browser to keep it", "请求浏览器保留数据";
    declined: "The browser said no. Some agree once a site is bookmarked or often used.", "浏览器拒绝了请求。有些浏览器会在你收藏或经常使用本站后同意。";
}

const KEEP: Icon = Icon("M4 2.5h8v11l-4-3-4 3z");
const INWARD: Icon = Icon("M8 2.5V10M5 7l3 3 3-3M2.5 11v2.5h11V11");
const OUTWARD: Icon = Icon("M8 10V2.5M5 5.5l3-3 3 3M2.5 11v2.5h11V11");
const BLANK: Icon = Icon("");

/// IndexedDB announces neither a new database nor a write, so an open menu looks again after this many milliseconds.
const REFRESH: u32 = 1_000;
const REFRESH_MEASURING: u32 = 80;

#[component]
pub fn WorkspaceMenu() -> Html {
    let (text, space) = (Text(use_language()), use_spaces().current());
    let title = space.title();
    let face = html! {
        <span class="gk-workspace" data-named={title.is_some().to_string()}>
            {tag("span", "", text.workspace())}{" "}{title.map(|title| tag("bdi", "", &title))}
        </span>
    };
    html! { <Menu label={text.workspaces()} {face}>{later(|| html! { <Contents /> })}</Menu> }
}

/// The latest survey, if there is a catalog to ask.
#[hook]
fn use_survey(spaces: &Spaces) -> UseStateHandle<(u32, Option<Result<Survey, String>>)> {
    let survey = use_state(|| (0, None::<Result<Survey, String>>));
    let wait = match &survey.1 {
        None => 0,
        Some(Ok(survey)) if survey.workspaces.iter().any(|listed| listed.measuring) => REFRESH_MEASURING,
        _ => REFRESH,
    };
    let (catalog, setter) = (spaces.catalog().ok().filter(|_| spaces.can_save()).cloned(), survey.setter());
    use_effect_with(survey.0, move |&round| {
        // The first survey has the sizes of the last time that the menu was open, and the second those of now.
        let timer = catalog.map(|catalog| {
            Timeout::new(if round == 1 { REFRESH_MEASURING } else { wait }, move || {
                spawn_local(async move { setter.set((round + 1, Some(catalog.surveyed().await))) })
            })
        });
        move || drop(timer)
    });
    survey
}

#[component]
fn Contents() -> Html {
    let (text, spaces, health) = (Text(use_language()), use_spaces(), use_health());
    let (surveyed, declined) = (use_survey(&spaces), use_state_eq(|| false));
    let survey = surveyed.1.as_ref().and_then(|survey| survey.as_ref().ok());
    let (space, manages, can_save) = (spaces.current(), spaces.catalog().is_ok(), spaces.can_save());
    let readable =
        !matches!(health, Health::Crashed(_) | Health::Open(Storage::Unreadable { .. } | Storage::Newer { .. }));
    // Renaming deletes the original, and a damaged one is never deleted unasked.
    let sound = readable && !matches!(health, Health::Open(Storage::Damaged { .. }));

    let mut listed = survey.map_or_else(Vec::new, |survey| survey.workspaces.clone());
    let current = space.workspace.name().filter(|_| !space.is_gone()).map(|name| {
        listed.iter().find(|listed| listed.name == name).cloned().unwrap_or_else(|| {
            listed.insert(0, Listed { name: name.into(), size: None, measuring: true });
            listed[0].clone()
        })
    });
    let rows = listed.iter().map(|listed| row(text, &spaces, listed, Some(listed) == current.as_ref()));
    let item = |icon, label, ask: Ask, enabled: bool| menu_item(icon, label, enabled.then(|| spaces.asking(ask)));
    let group = |items: Html| html! { <div role="group">{items}</div> };
    let footer = match &surveyed.1 {
        _ if manages && !can_save => remark(Icon::ALERT, "warning", text.denied()),
        Some(Err(reason)) => remark(Icon::ALERT, "danger", &[text.unlisted(), reason].join(" ")),
        Some(Ok(survey)) => storage(text, &spaces, survey, &declined),
        None => Html::default(),
    };
    html! {
        <>
            <div role="menu" aria-label={text.workspaces()}>
                if manages {
                    <div role="group">
                        <div class="gk-spaces" role="none">
                            {space.label.as_ref().map(|label| entry(label, text.temporary(), None))}
                            <>{for rows}</>
                        </div>
                        {item(Icon::PLUS, text.create(), Ask::Create, can_save)}
                    </div>
                }
                {group([
                    item(INWARD, text.import(), Ask::Import, readable || can_save),
                    item(OUTWARD, text.export(), Ask::Export, readable),
                ].into_iter().collect())}
                <div role="group">
                    if manages && space.label.is_some() {
                        {item(KEEP, text.keep(), Ask::KeepAs, can_save && readable)}
                    } else if manages {
                        {item(Icon::PENCIL, text.rename(), Ask::Rename, can_save && sound)}
                        {item(Icon::DUPLICATE, text.duplicate(), if sound { Ask::Duplicate } else { Ask::Recover }, can_save && readable)}
                    }
                    {item(Icon::RESET, text.reset(), Ask::Reset, readable)}
                    {current.clone().filter(|_| manages).map(|Listed { name, size, .. }| {
                        item(Icon::BIN, text.delete(), Ask::Delete { name, size }, can_save)
                    })}
                </div>
            </div>
            <div class="gk-menu-footer">{footer}</div>
        </>
    }
}

/// The current workspace is the one with nowhere to `go`.
fn entry(title: &str, detail: &str, go: Option<Callback<MouseEvent>>) -> Html {
    let current = go.is_none();
    html! {
        <button type="button" role="menuitemradio" tabindex="-1" aria-checked={current.to_string()} autofocus={current} onclick={go}>
            {if current { Icon::CHECK } else { BLANK }.html()}{tag("bdi", "", title)}{" "}{tag("small", "", detail)}
        </button>
    }
}

fn row(text: Text, spaces: &Spaces, listed: &Listed, current: bool) -> Html {
    let (title, switcher, name) = (name::shown(&listed.name), spaces.clone(), listed.name.clone());
    let go = (!current).then(|| Callback::from(move |_| switcher.switch_to(&name)));
    let detail = listed.size.map_or(if listed.measuring { "…" } else { "?" }.into(), size);
    let label = AttrValue::from(text.delete_named(&title));
    html! {
        <div key={&*listed.name} class="gk-space" role="none">
            {entry(&title, if spaces.can_save() { &detail } else { "" }, go)}
            if !current {
                <button type="button" role="menuitem" tabindex="-1" aria-label={&label} title={&label}
                    onclick={spaces.asking(Ask::Delete { name: listed.name.clone(), size: listed.size })}>{Icon::BIN.html()}</button>
            }
        </div>
    }
}

fn remark(icon: Icon, tone: &'static str, words: &str) -> Html {
    html! { <p data-tone={tone}>{icon.html()}{tag("span", "", words)}</p> }
}

fn storage(text: Text, spaces: &Spaces, survey: &Survey, declined: &UseStateHandle<bool>) -> Html {
    let (spaces, decline) = (spaces.clone(), declined.setter());
    let ask = Callback::from(move |_| {
        let (answer, decline) = (spaces.catalog().map(|catalog| catalog.persist(true)), decline.clone());
        spawn_local(async move {
            if let Ok(answer) = answer {
                decline.set(!settled(answer).await.is_ok_and(|granted| granted.is_truthy()));
            }
        });
    });
    let stored: u64 = survey.workspaces.iter().filter_map(|listed| listed.size).sum();
    let usage = survey.usage.zip(survey.quota).map(|(usage, quota)| {
        text.usage(&size(usage), &size(quota))
            + if usage < stored { text.compressed() } else { "" }
            + text.0.pick(" ", "")
    });
    html! {
        <>
            {remark(Icon::DATABASE, "quiet", &(usage.unwrap_or_default() + text.reserve()))}
            if survey.persisted == Some(true) {
                {remark(Icon::CHECK, "good", text.persistent())}
            } else {
                {remark(Icon::ALERT, "warning", text.evictable())}
            }
            if survey.persisted == Some(false) {
                {button(Look::Plain, None, text.persist(), ask)}
                <span role="status">{declined.then(|| text.declined())}</span>
            }
        </>
    }
}
