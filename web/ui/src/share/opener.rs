//! Opening a link, or the file that stands in for one, in a workspace of its own.

use super::parcel::{self, Label, Unreadable};
use super::{LIMIT, PREFIX};
use crate::controls::{cancel_button, dialog, problem, progress};
use crate::download::joined;
use crate::i18n::use_language;
use crate::links::{self, bare, unpack};
use crate::rest::later;
use crate::selection::{Selection, Target};
use crate::spaces::{Ask, LinkSource, Opening, Space, Spaces, use_spaces};
use crate::transfer::{self, Task};
use crate::{labs, lessons};
use glasskey_protocol::transfer::{Cause, Failure, ImportOptions};
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

strings! {
    label: "Shared link", "分享的链接";
    opening: "Opening the link", "正在打开链接";
    refused: "The link could not be opened", "无法打开链接";
    damaged: "It was cut short or changed on its way. Ask for it again, or for a file instead.", "它在传递途中被截断或改动了。请让对方重新发送，或改为发送文件。";
    newer: "It was made by a newer Glasskey. Reload this page, or open the link on the site that made it.", "它由更新版本的 Glasskey 生成。请刷新此页面，或在生成它的网站上打开。";
    too_large: "It unpacks to more than 16 MiB, which is the limit for a link.", "它解压后超过了链接 16 MiB 的上限。";
}

enum Refusal {
    Label(Unreadable),
    TooLarge,
    Data(Failure),
    Lesson(Vec<String>),
}

impl From<JsValue> for Refusal {
    fn from(_: JsValue) -> Self {
        Self::Label(Unreadable::Damaged)
    }
}

fn fragment() -> Option<String> {
    gloo_utils::window().location().hash().ok().filter(|it| it.starts_with(PREFIX) || it.starts_with(lessons::PREFIX))
}

/// Follows the address, unless the page is another site's. A link is there for as long as it is on show, so that a reload
/// opens it again and the browser's Back leaves it.
#[component]
pub fn Opener() -> Html {
    let spaces = use_spaces();
    let follower = spaces.clone();
    use_effect_with((), move |()| {
        let listener = follower.is_site().then(|| {
            follow(&follower);
            EventListener::new(&gloo_utils::window(), "hashchange", move |_| follow(&follower))
        });
        move || drop(listener)
    });
    let writer = spaces.clone();
    use_effect_with((spaces.visit().number, is_undecided(&spaces)), move |_| {
        if writer.is_site() && !is_undecided(&writer) && labs::address().is_none() {
            put_in_address(writer.current().link.as_deref());
        }
    });
    let Some(Ask::Link(source)) = spaces.asked() else { return Html::default() };
    let onend = Callback::from(move |ready: Option<(Space, Opening)>| {
        ready.into_iter().for_each(|(space, opening)| spaces.leave_for(space, opening));
        spaces.ask(None);
    });
    later(|| html! { <Progress {source} {onend} /> })
}

/// Whether the address may be ahead of what is on show.
fn is_undecided(spaces: &Spaces) -> bool {
    spaces.is_leaving() || matches!(spaces.asked(), Some(Ask::Link(_)))
}

fn follow(spaces: &Spaces) {
    // The labs are in front of what is on show, and leave it as it is.
    if labs::address().is_some() {
        return;
    }
    let wanted = fragment();
    let is_shown = wanted.as_deref() == spaces.current().link.as_deref();
    if is_shown && !is_undecided(spaces) {
        return;
    }
    // A dialog that stayed open would go on to act on another workspace than it was opened for.
    spaces.ask(wanted.clone().filter(|_| !is_shown).map(|text| Ask::Link(LinkSource::Fragment(text))));
    spaces.decide_leaving(false);
    if !is_shown && wanted.is_none() {
        spaces.go_back();
    }
}

fn put_in_address(link: Option<&str>) {
    if let (true, Ok(history)) = (fragment().as_deref() != link, gloo_utils::window().history()) {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&links::to(link.unwrap_or_default())));
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    source: LinkSource,
    /// With nothing, if the visitor gave up.
    onend: Callback<Option<(Space, Opening)>>,
}

#[component]
fn Progress(Props { source, onend }: &Props) -> Html {
    let (language, spaces) = (use_language(), use_spaces());
    let text = Text(language);
    let is_lesson = matches!(source, LinkSource::Fragment(it) if it.starts_with(lessons::PREFIX));
    let (opening, refused) = match is_lesson {
        true => (lessons::Text(language).opening(), lessons::Text(language).refused()),
        false => (text.opening(), text.refused()),
    };
    let refusal = use_state(|| None::<Vec<String>>);
    let (refuse, onready) = (refusal.setter(), onend.clone());
    use_effect_with(source.clone(), move |source| {
        refuse.set(None);
        let task = Task::default();
        let (running, source) = (task.clone(), source.clone());
        spawn_local(async move {
            let opened = match source {
                LinkSource::Fragment(it) if is_lesson => {
                    lessons::open(&it, &spaces, language).await.map_err(Refusal::Lesson)
                }
                source => open(source, &spaces, &running, text).await,
            };
            match opened {
                Ok((space, _)) if running.is_cancelled() => spaces.discard(&space),
                Ok(ready) => onready.emit(Some(ready)),
                Err(_) if running.is_cancelled() => {}
                Err(why) => refuse.set(Some(explain(&why, text))),
            }
        });
        move || task.cancel()
    });
    let onclose = onend.reform(|()| None);
    match &*refusal {
        None => dialog(opening, onclose.clone(), progress(opening, None), cancel_button(language, &onclose)),
        Some(lines) => dialog(refused, onclose, lines.iter().map(|line| problem(line)).collect(), Html::default()),
    }
}

fn explain(refusal: &Refusal, text: Text) -> Vec<String> {
    vec![match refusal {
        Refusal::Lesson(lines) => return lines.clone(),
        Refusal::Label(Unreadable::Damaged) => text.damaged().into(),
        Refusal::Label(Unreadable::Newer) | Refusal::Data(Failure { cause: Cause::NewerFormat { .. }, .. }) => {
            text.newer().into()
        }
        Refusal::TooLarge => text.too_large().into(),
        Refusal::Data(failure) => transfer::explain(failure, text.0),
    }]
}

async fn open(source: LinkSource, spaces: &Spaces, task: &Task, text: Text) -> Result<(Space, Opening), Refusal> {
    let (parcel, link) = match source {
        LinkSource::File(blob) => (blob, None),
        LinkSource::Fragment(text) => {
            let unpacked = JsFuture::from(unpack(bare(&text[PREFIX.len()..]), LIMIT)).await?;
            (unpacked.dyn_into().or(Err(Refusal::TooLarge))?, Some(text.into()))
        }
    };
    let head = JsFuture::from(parcel.slice_with_i32_and_i32(0, parcel::LONGEST as i32)?.array_buffer()).await?;
    let (Label { seed, commands, target, viewpoint }, length) =
        Label::read(&Uint8Array::new(&head).to_vec()).map_err(Refusal::Label)?;
    let data = parcel.slice_with_i32(length as i32)?;
    // With nothing for the console, a phone opens at what the sharer was looking at.
    let picks = u32::from(target.is_some() && commands.is_empty());
    let selection = Selection { picks, target, viewpoint: Rc::new(viewpoint.into()), ..Selection::default() };
    let space = Space { link, ..spaces.open_seeded(text.label(), seed) };
    if data.size() == 0.0 {
        return Ok((space, Opening { selection, run: vec![commands], ..Opening::default() }));
    }
    let options = ImportOptions { replace: true, ..ImportOptions::default() };
    let imported = task.import(&space.workspace, &[joined("", &Array::of1(&data))], options).await;
    let report = imported.inspect_err(|_| spaces.discard(&space)).map_err(Refusal::Data)?;
    // Commands expect to begin in database 0.
    let db = if let Some(Target::Key { db, .. }) = selection.target { Some(db) } else { report.first_db };
    let opening = Opening::in_database(db.filter(|_| commands.is_empty()));
    // The data may be what the commands made, so running them unasked could do their work twice.
    let shows_keys = selection.target.is_none() && commands.is_empty();
    Ok((space, Opening { selection, draft: commands, shows_keys, ..opening }))
}
