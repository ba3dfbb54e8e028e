//! An example's state, and what its buttons do.

use super::attempt::{Attempt, Start, unwritten};
use super::{Options, panels};
use crate::commands::Catalog;
use crate::console::cues::{self, Fault};
use crate::console::play::{self, Cue, CueKind, Player, Trouble};
use crate::console::{self, shareable};
use crate::i18n::Language;
use crate::workspace::Health;
use gloo_timers::callback::Timeout;
use js_sys::Function;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use yew::Callback;

/// How long Copy says what came of it, in milliseconds.
const COPIED_FOR: u32 = 2000;

#[derive(Clone, PartialEq)]
pub enum Action {
    Run,
    Edit,
    Typed(String),
    Reset,
    /// Reset, and the data that other examples share as well.
    Erase,
    Dismiss,
    Copy,
}

type Reading = Result<Vec<Cue>, Fault>;

pub struct Model {
    options: Rc<Options>,
    update: Callback<()>,
    onsettled: Callback<Option<Trouble>>,
    pub attempt: Attempt,
    /// Counts the attempts.
    pub number: u32,
    /// The page's text, or the reader's once it has been edited.
    pub text: String,
    /// How much had been entered when the editor was opened. It closes when more is.
    editing_since: Option<usize>,
    /// None until there is a command table to read with.
    reading: Option<Reading>,
    setup: Option<Reading>,
    settings: Vec<Cue>,
    /// A fault is not reported until the reader has done typing.
    is_half_typed: bool,
    pub wants_run: bool,
    /// Reset has left shared data as it was, and says so.
    pub has_kept: bool,
    pub copied: Option<(bool, f64, Timeout)>,
}

impl Model {
    pub fn new(options: Rc<Options>, update: Callback<()>) -> Self {
        let attempt =
            Attempt::new(&options, if options.is_set_up { Start::Keeping } else { Start::First }, update.clone());
        options.entered.iter().for_each(|line| _ = attempt.desk.submit(1, line));
        let settled: Function = options.on_settled.clone().unchecked_into();
        Self {
            attempt,
            onsettled: Callback::from(move |_| _ = settled.call0(&JsValue::NULL)),
            number: 0,
            text: options.text.clone(),
            editing_since: None,
            reading: None,
            setup: None,
            settings: panels::settings(&options.panels).map(unwritten).collect(),
            wants_run: options.autorun || options.run,
            is_half_typed: false,
            has_kept: false,
            copied: None,
            options,
            update,
        }
    }

    /// Does whatever was waiting for the command table, the workspace or the set-up.
    pub fn advance(&mut self, translation: Option<Rc<str>>) {
        self.copied.take_if(|(_, until, _)| js_sys::Date::now() >= *until);
        let attempt = &mut self.attempt;
        if matches!(attempt.workspace.health(), Health::Crashed(_)) {
            std::mem::take(&mut self.onsettled).emit(None);
        }
        let Some(catalog) = attempt.borrower.catalog(&attempt.workspace, translation) else { return };
        attempt.desk.lend(&catalog);
        let reading = self.reading.get_or_insert_with(|| read(&self.text, &catalog));
        let setup = self.setup.get_or_insert_with(|| read(&self.options.setup, &catalog));
        if !attempt.set_up(&self.settings, setup.as_deref().unwrap_or_default()) {
            return;
        }
        let onsettled = std::mem::take(&mut self.onsettled);
        match (std::mem::take(&mut self.wants_run), reading) {
            (true, Ok(cues)) => {
                self.editing_since = None;
                attempt.player = Some(Player::start(&attempt.desk, cues.clone(), false, onsettled));
            }
            _ => onsettled.emit(None),
        }
    }

    pub fn act(&mut self, action: Action) {
        self.is_half_typed = false;
        match action {
            Action::Run => {
                // Each run gives the replies that the page describes, unless the data is not the example's alone.
                let is_own = !self.options.shared && !self.attempt.is_saved();
                if self.has_run() && is_own && matches!(self.reading, Some(Ok(_))) {
                    self.start_over(Start::First);
                }
                (self.wants_run, self.has_kept) = (true, false);
            }
            Action::Edit if self.is_editing() => self.editing_since = None,
            Action::Edit => self.editing_since = Some(self.entered()),
            Action::Typed(text) => (self.text, self.reading, self.is_half_typed) = (text, None, true),
            Action::Reset | Action::Erase => {
                self.has_kept = self.options.shared && action == Action::Reset;
                let lasts = self.options.shared || self.attempt.is_saved();
                self.start_over(if self.has_kept {
                    Start::Keeping
                } else if lasts {
                    Start::Erasing
                } else {
                    Start::First
                });
                (self.text, self.reading) = (self.options.text.clone(), None);
                self.wants_run = self.options.autorun && !self.has_kept;
            }
            Action::Dismiss => self.has_kept = false,
            Action::Copy => {
                let commands = self.cues().iter().filter(|cue| matches!(cue.kind, CueKind::Enter(_))).cloned();
                let commands = play::write(&commands.collect::<Vec<_>>());
                let is_done = console::copy(if commands.is_empty() { self.text.clone() } else { commands });
                let update = self.update.clone();
                let timer = Timeout::new(COPIED_FOR + 50, move || update.emit(()));
                self.copied = Some((is_done, js_sys::Date::now() + f64::from(COPIED_FOR), timer));
            }
        }
    }

    /// The next port is opened before the last is closed, so that a shared workspace is never left with none.
    fn start_over(&mut self, start: Start) {
        self.attempt = Attempt::new(&self.options, start, self.update.clone());
        (self.number, self.editing_since) = (self.number + 1, None);
    }

    fn cues(&self) -> &[Cue] {
        cues(self.reading.as_ref())
    }

    pub fn has_run(&self) -> bool {
        self.attempt.player.is_some()
    }

    pub fn entered(&self) -> usize {
        self.attempt.desk.state().embedding.as_ref().map_or(0, |embedding| embedding.entered.len())
    }

    pub fn is_editing(&self) -> bool {
        self.editing_since == Some(self.entered())
    }

    /// What the editor opens with. A text with a fault is left whole, so that its line can be found.
    pub fn editable(&self) -> String {
        match &self.reading {
            Some(Ok(cues)) if self.text == self.options.text => cues::without_replies(&self.text, cues),
            _ => self.text.clone(),
        }
    }

    pub fn faults(&self, language: Language) -> Vec<String> {
        let in_setup = fault(self.setup.as_ref()).or(self.attempt.setup_fault.as_ref());
        let faults = [(in_setup, true), (fault(self.reading.as_ref()).filter(|_| !self.is_half_typed), false)];
        faults.into_iter().filter_map(|(fault, is_in_setup)| Some(fault?.explain(is_in_setup, language))).collect()
    }

    /// Changes when [`Model::for_playground`] does, which is not at each cue of a run.
    pub fn revision(&self) -> (u32, usize, Option<bool>, String) {
        let remaining = self.attempt.player.as_ref().map_or(0, |player| player.remaining().len());
        let has_run = self.reading.as_ref().map(|_| self.has_run());
        (self.number, self.entered() + remaining, has_run, self.text.clone())
    }

    /// What would bring an empty workspace to where the reader is, or to where Run would take them.
    pub fn for_playground(&self) -> String {
        let state = self.attempt.desk.state();
        let entered = state.embedding.iter().flat_map(|embedding| &embedding.entered);
        let unrun = if self.has_run() { &[] } else { self.cues() };
        let remaining = self.attempt.player.as_ref().map(|player| player.remaining().clone()).unwrap_or_default();
        // The set-up goes to the first console, since one of its own might be a console too many.
        let first = play::clients(self.cues()).into_iter().next().unwrap_or_default();
        let setup = self.settings.iter().chain(cues(self.setup.as_ref()));
        let setup = setup
            .map(|cue| Cue { client: if cue.client.is_empty() { &first } else { &cue.client }.clone(), ..cue.clone() });
        let is_fit = |cue: &Cue| match &cue.kind {
            CueKind::Enter(line) => shareable(line).is_some_and(|line| !line.is_empty()),
            _ => true,
        };
        play::write(
            &setup.chain(unrun.iter().chain(entered).chain(&remaining).cloned()).filter(is_fit).collect::<Vec<_>>(),
        )
    }
}

fn read(text: &str, catalog: &Catalog) -> Reading {
    cues::read(text, &|name| catalog.notation(name))
}

fn cues(reading: Option<&Reading>) -> &[Cue] {
    reading.and_then(|reading| reading.as_deref().ok()).unwrap_or_default()
}

fn fault(reading: Option<&Reading>) -> Option<&Fault> {
    reading?.as_ref().err()
}
