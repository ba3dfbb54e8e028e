//! The command line. It is a native text field, so input methods, phones and screen readers work.

mod completion;
mod editor;
mod highlight;
mod keys;
mod lines;
mod mirror;
mod motion;
mod names;
mod paste;
mod search;
mod shortcuts;
mod strip;

pub use shortcuts::shortcuts;

use super::assist::{self, Wait};
use super::desk::Desk;
use crate::commands::Catalog;
use crate::controls::{Icon, tag, use_css};
use crate::i18n::use_language;
use crate::workspace::use_workspace;
use editor::{Editing, Editor, Lasting};
use mirror::{Ghost, mirror};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

strings! {
    command: "Command", "命令";
}

const HISTORY: Icon = Icon("M2.5 4h7M2.5 8h5M2.5 12h7M12.5 13V5M10.3 7.2 12.5 5l2.2 2.2");

#[derive(Properties)]
pub struct Props {
    pub desk: Desk,
    pub number: usize,
    pub field: NodeRef,
    pub prompt: String,
    pub catalog: Rc<Catalog>,
    pub draft: String,
    pub wait: Option<Wait>,
    pub onstop: Callback<MouseEvent>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.prompt == other.prompt && self.wait == other.wait && Rc::ptr_eq(&self.catalog, &other.catalog)
    }
}

/// The focus stays in the field, and a phone's keyboard stays up.
fn keep_focus(event: MouseEvent) {
    event.prevent_default();
}

/// Scrolls `scroller`, and nothing around it, as little as shows `target`.
fn reveal(scroller: &NodeRef, target: Option<Element>) {
    if let Some((scroller, target)) = scroller.cast::<HtmlElement>().zip(target) {
        const MARGIN: f64 = 8.0;
        let (outer, inner) = (scroller.get_bounding_client_rect(), target.get_bounding_client_rect());
        let by = (inner.bottom() + MARGIN - outer.bottom()).max(0.0) + (inner.top() - MARGIN - outer.top()).min(0.0);
        scroller.set_scroll_top(scroller.scroll_top() + by as i32);
    }
}

#[component]
pub fn Prompt(props: &Props) -> Html {
    static LISTS: AtomicU32 = AtomicU32::new(0);
    let language = use_language();
    let list = use_memo((), |()| format!("gk-completions-{}", LISTS.fetch_add(1, Ordering::Relaxed)));
    let (input, caret, history) = (use_node_ref(), use_node_ref(), use_node_ref());
    let editor = Editor {
        editing: use_mut_ref(Editing::default),
        lasting: use_mut_ref(Lasting::default),
        field: props.field.clone(),
        desk: props.desk.clone(),
        workspace: use_workspace(),
        number: props.number,
        update: use_force_update(),
    };
    let searching = editor.lasting.borrow().search.is_some();
    let label = if searching { "search> " } else { &props.prompt };
    use_css(&input, "--gk-indent", format!("{}ch", label.len()));
    paste::use_insertions(&editor);
    let (started, draft) = (editor.clone(), props.draft.clone());
    use_effect_with((), move |()| {
        started.set(&draft);
        let listener = started.workspace.clone().listen(move |event| started.hear(event));
        move || drop(listener)
    });
    let (shown, scrolled) = (editor.clone(), [input.clone(), caret.clone(), history.clone()]);
    use_effect(move || {
        let [input, caret, history] = scrolled;
        if std::mem::take(&mut shown.lasting.borrow_mut().reveals_caret) && !shown.editing.borrow().text.is_empty() {
            reveal(&input, caret.cast());
        }
        reveal(&history, history.cast::<Element>().and_then(|list| list.query_selector("[id]").ok()?));
    });

    let with = |handle: fn(&Editor, Event)| {
        let editor = editor.clone();
        Callback::from(move |event| handle(&editor, event))
    };
    let oninput = with(|editor, event| {
        editor.lasting.borrow_mut().composing = event.unchecked_ref::<InputEvent>().is_composing();
        // The event for the page's own insertion may come late, and must not clear what was said about it.
        let editing = editor.editing.borrow();
        let is_known = editing.pasted.is_some() && editing.text == editor.field().value();
        drop(editing);
        if !is_known {
            editor.edited();
        }
    });
    let onpaste = with(|editor, event| paste::paste(editor, event.unchecked_ref()));
    let onkeydown = with(|editor, event| {
        if editor.press(event.unchecked_ref()) {
            event.prevent_default();
        }
    });
    let toggle_search = with(|editor, _| {
        let searching = editor.lasting.borrow().search.is_some();
        if searching { editor.end_search(None) } else { editor.begin_search() }
    });
    // No input event follows the end of a composition, and Yew has no handler for it.
    let (composed, moved) = (editor.clone(), editor.clone());
    use_effect_with((), move |()| {
        let listener = gloo_events::EventListener::new(&composed.field(), "compositionend", move |_| {
            composed.lasting.borrow_mut().composing = false;
            composed.update.force_update();
        });
        // Before Safari 18 and Chrome 127, only the document hears that the caret has moved.
        let field = moved.field();
        let caret = gloo_events::EventListener::new(&gloo_utils::document(), "selectionchange", move |_| {
            if field.matches(":focus") == Ok(true) {
                moved.follow_caret();
            }
        });
        move || drop((listener, caret))
    });

    let completion = editor.completion(&props.catalog);
    let editing = editor.editing.borrow();
    let ghost = Ghost::new(&editing, &completion, editor.suggestion().as_deref());
    let chosen = editing.chosen(&completion);
    let completions = strip::completions(&editor, &completion, chosen, &list, language);
    let matches = searching.then(|| search::matches(&editor, &list, &history, language)).flatten();
    let summary = match props.wait {
        _ if searching && matches.is_some() => tag("span", "", search::Text(language).guide()),
        _ if searching => tag("span", "", search::Text(language).nothing()),
        _ if let Some(notice) = paste::notice(&editor, language) => notice,
        _ if let Some(fault) = strip::quote_fault(&editor, language) => fault,
        Some(wait) if matches!(wait, Wait::Busy | Wait::Blocked) || editing.text.is_empty() => wait.html(language),
        _ => strip::summary(
            &editing,
            &completion,
            if matches!(ghost, Ghost::Hint(_)) { "" } else { &completion.hint },
            language,
        ),
    };
    let class = match editor.lasting.borrow().composing {
        _ if editing.is_huge() => "gk-input gk-huge",
        true => "gk-input gk-composing",
        false => "gk-input",
    };
    let controls = (completions.is_some() || matches.is_some()).then(|| (*list).clone());
    let active = (chosen.is_some() || matches.is_some()).then(|| format!("{list}-chosen"));
    let end = if matches!(ghost, Ghost::Suggestion(_)) { editing.text.len() } else { completion.end };
    let search_label = search::Text(language).history();
    html! {
        <>
            {matches}
            <div ref={input} {class}>
                {mirror(label, &editing, (!searching && !editing.is_huge()).then_some(&props.catalog), &ghost, end, &caret)}
                <textarea ref={&props.field} rows="1" aria-label={Text(language).command()} aria-autocomplete="list"
                    aria-controls={controls} aria-activedescendant={active} aria-describedby={format!("{list}-summary")}
                    autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false" enterkeyhint="send"
                    oninput={oninput.reform(InputEvent::into)} {onpaste} onkeydown={onkeydown.reform(KeyboardEvent::into)}
                    onselectionchange={with(|editor, _| editor.follow_caret())} />
            </div>
            <div class="gk-assist">
                <div>{completions}<div class="gk-summary" id={format!("{list}-summary")}>{summary}</div></div>
                {props.wait.map(|_| assist::stop(&props.onstop, language))}
                <button type="button" class="gk-button gk-quiet gk-square" aria-label={search_label} title={search_label}
                    aria-keyshortcuts="Control+R" aria-pressed={searching.to_string()} onmousedown={keep_focus}
                    onclick={toggle_search.reform(MouseEvent::into)}>{HISTORY.html()}</button>
            </div>
        </>
    }
}
