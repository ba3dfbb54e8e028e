//! The field, and the state that goes with its text.

use super::completion::Completion;
use super::lines::{self, Line};
use super::motion::{offset, units};
use super::names::Names;
use super::paste;
use super::search::Search;
use crate::commands::Catalog;
use crate::console::desk::Desk;
use crate::console::script;
use crate::workspace::Workspace;
use glasskey_protocol::message::Event;
use glasskey_protocol::words::SplitError;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlTextAreaElement};
use yew::prelude::*;

/// A browser lays the field out again for each line of an undoable insertion, so a large one is not undoable.
const MOST_UNDOABLE_LINES: usize = 100;
const LONGEST_UNDOABLE: usize = 50_000;
/// A longer text is left to the field alone, with no colours, hints or completions.
const LONGEST_READ: usize = 20_000;

/// What holds until the next edit. The field owns its text: writing it back on each render would disturb an input
/// method.
#[derive(Default)]
pub struct Editing {
    pub text: String,
    /// Empty for a text that is too long to read at every key.
    pub lines: Vec<Line>,
    pub selection: Range<usize>,
    /// The caret has left the place of the last edit.
    pub moved: bool,
    /// The completion picked with the arrow keys.
    pub picked: Option<usize>,
    /// No completions or suggestions.
    pub quiet: bool,
    /// Tab was pressed before the names for this text had come.
    pub awaits_names: bool,
    names_asked: bool,
    /// The history line on show, and the text that it displaced.
    pub recalled: Option<(usize, String)>,
    /// What the last paste has to say.
    pub pasted: Option<paste::Notice>,
}

/// What outlasts an edit.
#[derive(Default)]
pub struct Lasting {
    pub names: Names,
    pub search: Option<Search>,
    /// What Ctrl-Y puts back.
    pub cut: String,
    /// The last key, if it changes the meaning of the next.
    pub streak: Streak,
    pub composing: bool,
    /// The page moved the caret, so the browser will not scroll to it.
    pub reveals_caret: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Streak {
    #[default]
    None,
    /// Cuts in a row are put back as one.
    Cut,
    /// Ctrl-A, where it may have been meant to select everything.
    Start,
}

impl Editing {
    pub fn is_huge(&self) -> bool {
        self.text.len() > LONGEST_READ
    }

    /// The completion that Tab takes. After a space there is none unless picked, so Tab can always leave the field.
    pub fn chosen(&self, completion: &Completion) -> Option<usize> {
        self.picked.or((!completion.span.is_empty()).then_some(0)).filter(|&index| index < completion.candidates.len())
    }

    /// The quote that has carried the text on to another line, and is still open.
    pub fn continued_quote(&self) -> Option<usize> {
        match lines::first_fault(&self.lines) {
            Some(SplitError::Unclosed(at)) if self.text[at..].contains('\n') => Some(at),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Editor {
    pub editing: Rc<RefCell<Editing>>,
    pub lasting: Rc<RefCell<Lasting>>,
    pub field: NodeRef,
    pub desk: Desk,
    pub workspace: Workspace,
    pub number: usize,
    pub update: UseForceUpdateHandle,
}

impl Editor {
    pub fn field(&self) -> HtmlTextAreaElement {
        self.field.cast().expect("the field is always rendered")
    }

    fn selection_in(&self, text: &str) -> Range<usize> {
        let at = |units: Result<Option<u32>, _>| offset(text, units.ok().flatten().unwrap_or(0));
        at(self.field().selection_start())..at(self.field().selection_end())
    }

    pub fn edited(&self) {
        let text = self.field().value();
        let mut editing = Editing { selection: self.selection_in(&text), text, ..Editing::default() };
        if !editing.is_huge() {
            editing.lines = lines::lines(&editing.text);
        }
        self.editing.replace(editing);
        self.update.force_update();
    }

    pub fn follow_caret(&self) {
        let mut editing = self.editing.borrow_mut();
        let selection = self.selection_in(&editing.text);
        if selection != editing.selection {
            (editing.selection, editing.moved, editing.picked, editing.awaits_names) = (selection, true, None, false);
            self.update.force_update();
        }
    }

    pub fn select(&self, range: Range<usize>) {
        let text = self.field().value();
        let _ = self.field().set_selection_range(units(&text[..range.start]), units(&text[..range.end]));
        self.lasting.borrow_mut().reveals_caret = true;
        self.follow_caret();
    }

    pub fn set(&self, text: &str) {
        self.field().set_value(text);
        self.lasting.borrow_mut().reveals_caret = true;
        self.edited();
    }

    /// Replaces some bytes of the text and puts the caret after them, as an edit that the browser can undo.
    pub fn replace(&self, range: Range<usize>, with: &str) {
        let (field, text) = (self.field(), self.field().value());
        let _ = field.focus();
        self.select(range.clone());
        if with.len() > LONGEST_UNDOABLE || with.matches('\n').count() > MOST_UNDOABLE_LINES {
            field.set_value(&[&text[..range.start], with, &text[range.end..]].concat());
            let caret = units(&text[..range.start]) + units(with);
            let _ = field.set_selection_range(caret, caret);
        } else if !(with.is_empty() && range.is_empty()) {
            let document: HtmlDocument = gloo_utils::document().unchecked_into();
            let command = if with.is_empty() { "delete" } else { "insertText" };
            let _ = document.exec_command_with_show_ui_and_value(command, false, with);
        }
        self.edited();
    }

    pub fn replace_all(&self, with: &str) {
        self.replace(0..self.field().value().len(), with);
    }

    /// The text before the selection, and after it.
    pub fn around_selection(&self) -> (String, String) {
        let text = self.field().value();
        let selection = self.selection_in(&text);
        (text[..selection.start].into(), text[selection.end..].into())
    }

    /// What could be typed at the caret, with the names that have come so far. It asks for the rest.
    pub fn completion<'a>(&self, catalog: &'a Catalog) -> Completion<'a> {
        let (mut editing, mut lasting, state) =
            (self.editing.borrow_mut(), self.lasting.borrow_mut(), self.desk.state());
        let console = state.consoles.iter().find(|console| console.number == self.number);
        let db = console.map_or(0, |console| console.session.status.db);
        let lines = if lasting.search.is_some() { &[][..] } else { &editing.lines };
        let mut completion = Completion::at(editing.selection.end, &editing.text, lines, catalog, db);
        if editing.quiet || !editing.selection.is_empty() {
            (completion.candidates, completion.wanted) = (Vec::new(), None);
        }
        let afresh = !std::mem::replace(&mut editing.names_asked, true);
        lasting.names.want(completion.wanted.as_ref(), afresh, &self.workspace);
        completion.add_names(lasting.names.shown());
        completion
    }

    /// The line of the history that the text is the start of, if the caret is at its end.
    pub fn suggestion(&self) -> Option<String> {
        let (editing, lasting) = (self.editing.borrow(), self.lasting.borrow());
        let is_wanted = !editing.quiet && editing.picked.is_none() && lasting.search.is_none();
        let state = self.desk.state();
        (is_wanted && editing.selection.start == editing.text.len())
            .then(|| state.history.suggest(&editing.text))?
            .map(Into::into)
    }

    pub fn complete(&self, span: Range<usize>, word: &str) {
        let is_spaced = self.editing.borrow().text.get(span.end..).is_some_and(|rest| rest.starts_with(' '));
        // Between words the space after the caret belongs to the next one.
        let end = span.end + usize::from(is_spaced && !span.is_empty());
        self.replace(span.start..end, &[word, " "].concat());
    }

    /// Returns whether there was a completion to take.
    pub fn complete_chosen(&self) -> bool {
        let catalog = self.desk.state().catalog.clone();
        let completion = self.completion(&catalog);
        let chosen = self.editing.borrow().chosen(&completion);
        chosen.map(|index| self.complete(completion.span.clone(), &completion.candidates[index].word)).is_some()
    }

    pub fn hear(&self, event: &Event) {
        if self.lasting.borrow_mut().names.hear(event, &self.workspace) {
            if self.editing.borrow().awaits_names {
                self.complete_chosen();
            }
            self.update.force_update();
        }
    }

    /// Enter. `insists` sends even a text with an open quote, which is answered with an error.
    pub fn enter(&self, insists: bool) {
        let text = self.field().value();
        match lines::first_fault(&lines::lines(&text)).filter(|_| script::commands(&text).is_err()) {
            Some(SplitError::Unclosed(quote)) if !insists => {
                let caret = Some(self.selection_in(&text).end).filter(|&caret| caret > quote).unwrap_or(text.len());
                self.replace(caret..caret, "\n")
            }
            Some(SplitError::Unclosed(quote) | SplitError::Glued(quote)) => {
                self.desk.submit(self.number, &text);
                self.select(quote + 1..quote + 1);
            }
            None if self.desk.submit(self.number, &text) => self.set(""),
            None => {}
        }
    }

    pub fn recall(&self, older: bool) {
        let state = self.desk.state();
        let lines = &state.history.lines;
        let (index, draft) = self.editing.borrow().recalled.clone().unwrap_or((lines.len(), self.field().value()));
        let Some(index) = index.checked_add_signed(if older { -1 } else { 1 }).filter(|&index| index <= lines.len())
        else {
            return;
        };
        self.set(lines.get(index).unwrap_or(&draft));
        let mut editing = self.editing.borrow_mut();
        (editing.quiet, editing.recalled) = (true, Some((index, draft)));
    }
}
