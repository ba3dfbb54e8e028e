//! Undo and redo: buttons in the top bar, the keys for them, and the timeline below the bar.

mod gathering;
mod text;
mod timeline;
mod traveller;

pub use gathering::as_one_step;

use crate::controls::{Icon, icon_toggle};
use crate::i18n::use_language;
use crate::selection::use_selection;
use crate::spaces::use_spaces;
use crate::workspace::{use_answer, use_workspace};
use glasskey_protocol::history::{HistoryView, Step, Travel};
use glasskey_protocol::view::{Query, View};
use gloo_events::{EventListener, EventListenerOptions};
use std::rc::Rc;
use text::{Text, label};
use traveller::Traveller;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const UNDO: Icon = Icon("M5.5 3 2.5 6l3 3M2.5 6h7.3a3.5 3.5 0 0 1 0 7H7");
const REDO: Icon = Icon("m10.5 3 3 3-3 3M13.5 6H6.2a3.5 3.5 0 0 0 0 7H9");
const TIMELINE: Icon = Icon("M1.5 11.5h13M3 9.5v2M6.3 9.5v2M13 9.5v2M9.7 7v6.5M7.7 3h4v2l-2 2-2-2z");

/// Where Ctrl+Z is somebody else's.
const FIELDS: &str = "textarea, select, input:not([type=range]), [contenteditable], dialog";

/// Context, for the buttons.
#[derive(Clone, PartialEq)]
struct Controls {
    view: Rc<HistoryView>,
    is_open: UseStateHandle<bool>,
    go: Callback<Travel>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The top bar, with [`Buttons`] in it.
    pub children: Html,
}

#[component]
pub fn History(props: &Props) -> Html {
    let (workspace, select, update) = (use_workspace(), use_selection().dispatcher(), use_force_update());
    let traveller =
        use_memo((), |()| Traveller::new(workspace, select, Callback::from(move |()| update.force_update())));
    let go = use_callback((), {
        let traveller = traveller.clone();
        move |to, ()| traveller.go(to)
    });
    use_shortcuts(&go);
    let is_open = use_state_eq(|| false);
    let answer = use_answer(Some(Query::History { all: *is_open }));
    let view = use_memo(answer, |answer| match answer.as_ref().map(|answer| &*answer.view) {
        Some(View::History(view)) => (**view).clone(),
        _ => HistoryView::default(),
    });
    let controls = Controls { view, is_open, go };
    let strip = timeline::use_strip(&controls, &traveller);
    html! { <ContextProvider<Controls> context={controls}>{props.children.clone()}{strip}</ContextProvider<Controls>> }
}

/// On its own site the page has all the keys; in somebody else's, only those pressed inside it.
#[hook]
fn use_shortcuts(go: &Callback<Travel>) {
    let (spaces, go) = (use_spaces(), go.clone());
    use_effect_with((), move |()| {
        let root = spaces.root();
        let scope = if spaces.is_site() { Some(gloo_utils::document().into()) } else { root.get() };
        let listener = scope.map(|scope| {
            EventListener::new_with_options(
                &scope,
                "keydown",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    let in_field =
                        event.target().and_then(|target| target.dyn_ref::<Element>()?.closest(FIELDS).ok()?);
                    let is_away = root.cast::<Element>().is_none_or(|root| root.has_attribute("data-away"));
                    if let Some(to) = event.dyn_ref().and_then(shortcut).filter(|_| in_field.is_none() && !is_away) {
                        event.prevent_default();
                        go.emit(to);
                    }
                },
            )
        });
        move || drop(listener)
    });
}

fn shortcut(event: &KeyboardEvent) -> Option<Travel> {
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || event.default_prevented() {
        return None;
    }
    match event.key().as_str() {
        "z" | "Z" => Some(if event.shift_key() { Travel::Redo } else { Travel::UndoAlone }),
        "y" | "Y" if event.ctrl_key() && !event.shift_key() => Some(Travel::Redo),
        _ => None,
    }
}

#[component]
pub fn Buttons() -> Html {
    let language = use_language();
    let Some(Controls { view, is_open, go }) = use_context() else { return Html::default() };
    let text = Text(language);
    // One that has nothing to do keeps the focus, which a disabled button would drop.
    let button = |icon: Icon, name: &'static str, title: Option<String>, to| {
        html! {
            <button type="button" class="gk-button gk-quiet gk-square" aria-label={name}
                aria-disabled={title.is_none().then_some("true")} onclick={title.is_some().then(|| go.reform(move |_| to))}
                title={title.as_deref().unwrap_or(name).to_owned()}>{icon.html()}</button>
        }
    };
    let name = |step: &Option<Step>| step.as_ref().map(|step| label(step, language));
    html! {
        <div class="gk-undo">
            {button(UNDO, text.undo(), name(&view.undo).map(|step| text.undo_step(&step)), Travel::UndoAlone)}
            {button(REDO, text.redo(), name(&view.redo).map(|step| text.redo_step(&step)), Travel::Redo)}
            {icon_toggle(TIMELINE, text.timeline(), *is_open, (move |_| is_open.set(!*is_open)).into())}
        </div>
    }
}
