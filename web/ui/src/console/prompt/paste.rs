//! Pasting at the prompt, and questioning what was typed. Nothing here runs a command or changes one unasked, except
//! that a paste is tidied before it goes in.

mod notice;

pub use notice::notice;

use super::editor::Editor;
use crate::console::script::{self, Fault};
use glasskey_protocol::paste::{self, Account, Finding, Kind, Vocabulary};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::ClipboardEvent;
use yew::prelude::*;

/// A longer text is reviewed only on Enter, which keeps typing in a huge one quick.
const LONGEST_REVIEWED: usize = 4000;

/// What there is to say until the next edit.
pub enum Notice {
    Tidied {
        account: Account,
        commands: usize,
        /// The text as it would be had the paste not been tidied.
        untidied: String,
    },
    TooLarge,
    /// Enter did not run the text, for this reason.
    Refused(Finding),
    /// The last command ran in spite of this.
    Sent(Finding),
}

fn with_vocabulary<T>(editor: &Editor, work: impl FnOnce(Vocabulary) -> T) -> T {
    let catalog = editor.desk.state().catalog.clone();
    work(&|name| catalog.notation(name))
}

fn review(editor: &Editor, text: &str) -> Option<Finding> {
    with_vocabulary(editor, |vocabulary| paste::review(text, vocabulary))
}

/// What is wrong with the text in the field.
fn finding(editor: &Editor) -> Option<Finding> {
    let editing = editor.editing.borrow();
    match &editing.pasted {
        Some(Notice::Refused(finding)) => Some(finding.clone()),
        _ => review(editor, Some(&editing.text).filter(|text| text.len() <= LONGEST_REVIEWED)?),
    }
}

fn tell(editor: &Editor, notice: Notice) {
    let mut editing = editor.editing.borrow_mut();
    (editing.pasted, editing.quiet) = (Some(notice), true);
    drop(editing);
    editor.update.force_update();
}

pub fn paste(editor: &Editor, event: &ClipboardEvent) {
    let pasted = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
    if insert(editor, &pasted, false) {
        event.prevent_default();
    }
}

/// Dropped text, and a phone keyboard's clipboard, arrive with no paste event.
#[hook]
pub fn use_insertions(editor: &Editor) {
    let editor = editor.clone();
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&editor.field(), "beforeinput", options, move |event| {
            let event: &InputEvent = event.unchecked_ref();
            let (kind, text) = (event.input_type(), event.data().unwrap_or_default());
            let is_key = kind == "insertText";
            let is_insertion =
                kind == "insertFromDrop" || is_key && text.contains(char::is_whitespace) && !text.trim().is_empty();
            if is_insertion && event.cancelable() && insert(&editor, &text, is_key && !text.contains(['\n', '\r'])) {
                event.prevent_default();
            }
        });
        move || drop(listener)
    });
}

/// Puts the commands of `pasted` in the place of the selection. False if the browser is to insert it as it is.
///
/// One line from a keyboard may have been dictated or typed, so odd characters alone are named rather than replaced.
fn insert(editor: &Editor, pasted: &str, may_be_typed: bool) -> bool {
    if editor.lasting.borrow().search.is_some() {
        return false;
    }
    if paste::check_size(pasted).is_err() {
        if !may_be_typed {
            tell(editor, Notice::TooLarge);
        }
        return !may_be_typed;
    }
    // Only at the start of a line is it read as commands: elsewhere it is someone's data.
    let (before, after) = editor.around_selection();
    let above = before.trim_end_matches([' ', '\t']);
    if !(above.is_empty() || above.ends_with('\n') && script::commands(above).is_ok()) {
        return false;
    }
    let Ok(tidied) = with_vocabulary(editor, |vocabulary| paste::tidy(pasted, vocabulary)) else { return false };
    let (account, mut text) = (tidied.account, tidied.commands.join("\n"));
    let is_explained =
        [Kind::Server, Kind::Client, Kind::ShellOnly, Kind::FixedSetting].iter().any(|&kind| account.has(kind));
    let is_only_odd = account.0.iter().all(|tally| matches!(tally.kind, Kind::Odd(_)));
    // After a quote that is never closed, what looks like prose is more likely the rest of a script.
    let is_unfinished = account.has(Kind::Prose) && script::commands(&text).is_err();
    if text.is_empty() && !is_explained
        || is_unfinished
        || text == pasted.trim_matches(' ') && text.len() < pasted.len()
        || may_be_typed && is_only_odd
    {
        return false;
    }
    if !text.is_empty() && !after.is_empty() && pasted.ends_with(['\n', '\r']) {
        text.push('\n');
    }
    editor.replace(before.len()..editor.field().value().len() - after.len(), &text);
    if !account.0.is_empty() {
        let untidied = [&*before, pasted, &after].concat();
        tell(editor, Notice::Tidied { account, commands: tidied.commands.len(), untidied });
    }
    true
}

/// Calls `run`, unless the text cannot be what was meant.
pub fn submit(editor: &Editor, run: &dyn Fn()) {
    let text = editor.field().value();
    match review(editor, &text) {
        Some(finding) if finding.is_grave() => {
            // The log points at the character, which the field cannot show.
            if !text.contains('\n')
                && matches!(finding, Finding::Odd { .. })
                && Fault::odd_space(text.trim_start_matches('\u{feff}')).is_some()
            {
                editor.desk.submit(editor.number, &text);
            }
            if let Finding::Template(place) = &finding {
                select(editor, place);
            }
            tell(editor, Notice::Refused(finding));
        }
        finding => {
            run();
            // The server's error says enough of a line that was not meant for it.
            let finding = finding.filter(|finding| !matches!(finding, Finding::Foreign { .. }));
            if let Some(finding) = finding.filter(|_| editor.field().value().is_empty()) {
                tell(editor, Notice::Sent(finding));
            }
        }
    }
}

/// False if it was selected already.
fn select(editor: &Editor, place: &std::ops::Range<usize>) -> bool {
    let is_new = editor.editing.borrow().selection != *place;
    let _ = editor.field().focus();
    if editor.field().value().get(place.clone()).is_some() {
        editor.select(place.clone());
    }
    is_new
}

/// Does what the notice offers. False if there is nothing to do, so that Tab can leave the field.
pub fn fix(editor: &Editor) -> bool {
    match finding(editor) {
        Some(Finding::Template(place)) => select(editor, &place),
        finding => finding
            .as_ref()
            .and_then(Finding::fixed)
            .map(|fixed| editor.replace(0..editor.field().value().len(), fixed))
            .is_some(),
    }
}
