//! The list of lessons, with the visitor's progress and the ways to a teacher's own.

use super::course::{self, Entry, INDEX};
use super::progress::{Progress, Unreadable};
use super::{ICON, PREFIX, address};
use crate::controls::{Icon, Look, button, dialog, is_composing, one_file_button, problem, progress, tag};
use crate::download::{download, file_of};
use crate::i18n::use_language;
use crate::links;
use crate::rest::later;
use crate::texts::use_text;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, File, HtmlInputElement};
use yew::prelude::*;

strings! {
    summary(done: usize, count: usize): "Five to ten minutes each, in a workspace apart from your own. Done: {done} of {count}.", "每课五到十分钟，在独立的工作区中进行，不影响你的数据。已完成 {done} / {count}。";
    loading: "Loading the lessons", "正在加载课程";
    offline: "The list could not be downloaded. Trying again…", "无法下载课程列表，正在重试…";
    types: "The data types", "数据类型";
    recipes: "Working together, and recipes", "协作与实战";
    internals: "Inside Redis", "内部原理";
    running: "Running it", "运维与部署";
    done: "done", "已完成";
    begun: "begun", "进行中";
    own: "Your own lesson", "你自己的课程";
    own_file: "Open a Markdown file", "打开 Markdown 文件";
    own_address: "Or the address of one", "或输入文件的网址";
    open: "Open", "打开";
    no_address: "Give the file's whole address, as in https://example.org/lesson.md.", "请输入文件的完整网址，例如 https://example.org/lesson.md。";
    unread: "The file could not be read.", "无法读取这个文件。";
    export: "Export progress", "导出进度";
    import: "Import progress", "导入进度";
    foreign: "That is not a file of progress from Glasskey. Nothing was changed.", "这不是 Glasskey 的进度文件。进度未作改动。";
    too_large: "A file of progress takes 1 MB at most. Nothing was changed.", "进度文件不能超过 1 MB。进度未作改动。";
    unkept: "The progress could not be saved in this browser. Nothing was changed.", "无法在此浏览器中保存进度。进度未作改动。";
    newer: "That file is from a newer Glasskey. Nothing was changed.", "这个文件来自更新版本的 Glasskey。进度未作改动。";
    damaged(line: usize): "Line {line} of the file is damaged. Nothing was changed.", "文件的第 {line} 行已损坏。进度未作改动。";
}

/// The number of its first lesson, and its title.
type Part = (usize, fn(Text) -> &'static str);

const PARTS: [Part; 4] = [(1, Text::types), (12, Text::recipes), (21, Text::internals), (27, Text::running)];
const LARGEST_PROGRESS: f64 = 1_000_000.0;

/// The top bar's button, and its dialog.
#[component]
pub fn Lessons() -> Html {
    let (text, is_open) = (super::Text(use_language()), use_state_eq(|| false));
    let (opener, closer) = (is_open.setter(), is_open.setter());
    html! {
        <>
            {button(Look::Quiet, Some(ICON), text.title(), (move |_| opener.set(true)).into())}
            if *is_open { {later(|| html! { <List onclose={move |()| closer.set(false)} /> })} }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    onclose: Callback<()>,
}

fn row(Entry { number, name, title, summary }: &Entry, kept: &Progress, text: Text) -> Html {
    // A bare fragment would be taken, by assistive tools, for a link to a place on this page.
    let (own, href) = (text.0.pick(0, 1), links::to(&[PREFIX, name].concat()));
    let state = kept.of(name).map(|mark| if mark.is_done { ("good", text.done()) } else { ("warning", text.begun()) });
    html! {
        <>
            {PARTS.iter().find(|(first, _)| first == number).map(|(_, part)| tag("h3", "", part(text)))}
            <a {href} data-tone={state.map(|it| it.0)}>
                {tag("i", "", &number.to_string())}
                <b>{title[own]}{state.map(|(_, state)| tag("small", "", state))}</b>
                {tag("span", "", &summary[own].replace(['`', '*'], ""))}
            </a>
        </>
    }
}

async fn import(file: File, text: Text) -> Result<(), String> {
    let reading = (file.size() <= LARGEST_PROGRESS).then(|| file.text()).ok_or(text.too_large())?;
    let content = JsFuture::from(reading).await.ok().and_then(|it| it.as_string()).ok_or(text.unread())?;
    let progress = Progress::read(&content).map_err(|why| match why {
        Unreadable::Foreign => text.foreign().into(),
        Unreadable::Newer => text.newer().into(),
        Unreadable::Line(line) => text.damaged(line),
    })?;
    if progress.keep() { Ok(()) } else { Err(text.unkept().into()) }
}

#[component]
fn List(Props { onclose }: &Props) -> Html {
    let (text, index, complaint) = (Text(use_language()), use_text(INDEX, true), use_state(|| None::<String>));
    let field = use_node_ref();
    let (entries, kept) = (course::entries(index.text.as_deref().unwrap_or_default()), Progress::load());
    let done = entries.iter().filter(|entry| kept.of(entry.name).is_some_and(|mark| mark.is_done)).count();

    let (closer, complainer) = (onclose.clone(), complaint.setter());
    let go = Callback::from(move |address: Result<String, &str>| match address {
        Ok(address) => {
            closer.emit(());
            address::go(&address);
        }
        Err(why) => complainer.set(Some(why.into())),
    });
    let (filed, typed, complainer, closer) = (go.clone(), field.clone(), complaint.setter(), onclose.clone());
    let onlesson = Callback::from(move |file: File| {
        let go = filed.clone();
        spawn_local(async move { go.emit(address::of_file(&file).await.ok_or(text.unread())) });
    });
    let onaddress = go.reform(move |()| {
        let address = typed.cast::<HtmlInputElement>().map(|field| field.value().trim().to_owned());
        address
            .filter(|it| ["https://", "http://", "./", "../", "/"].iter().any(|start| it.starts_with(start)))
            .ok_or(text.no_address())
    });
    let entered = onaddress.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !is_composing(&event) {
            event.prevent_default();
            entered.emit(());
        }
    };
    let onprogress = Callback::from(move |file: File| {
        let complainer = complainer.clone();
        spawn_local(async move { complainer.set(import(file, text).await.err()) });
    });
    let onclick = move |event: MouseEvent| {
        if matches!(event.target_unchecked_into::<Element>().closest("a"), Ok(Some(_))) {
            closer.emit(());
        }
    };
    let export = |_| download("glasskey-progress.txt", &file_of("", Progress::load().write().as_bytes()));
    let lessons = match (&index.text, index.failures) {
        (None, 0) => progress(text.loading(), None),
        (None, _) => problem(text.offline()),
        _ => html! {
            <>
                {tag("p", "gk-hint", &text.summary(done, entries.len()))}
                <div class="gk-course" {onclick}>{for entries.iter().map(|entry| row(entry, &kept, text))}</div>
            </>
        },
    };
    let actions = html! {
        <div class="gk-course-actions">
            <div role="group" aria-label={text.own()}>
                {one_file_button(text.own_file(), onlesson)}
                <input ref={field} class="gk-field" type="url" aria-label={text.own_address()} placeholder={text.own_address()} {onkeydown} />
                {button(Look::Plain, Some(Icon::CHEVRON_RIGHT), text.open(), onaddress.reform(|_| ()))}
            </div>
            <div>{button(Look::Plain, None, text.export(), export.into())}{one_file_button(text.import(), onprogress)}</div>
            {complaint.as_deref().map(problem)}
        </div>
    };
    dialog(super::Text(text.0).title(), onclose.clone(), lessons, actions)
}
