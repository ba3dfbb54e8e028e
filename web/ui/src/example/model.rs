//! An example's state, and what its buttons do.

use super::attempt::{Attempt, Start, unwritten};
use super::company::{Member, Turn};
use super::{Options, comments, earlier, panels};
use crate::console::cues::{self, Fault};
use crate::console::play::{self, Cue, CueKind, Player, Trouble};
use crate::console::{self, Embedding, shareable};
use crate::i18n::Language;
use crate::workspace::Health;
use gloo_timers::callback::Timeout;
use js_sys::Function;
use std::cell::Cell;
use std::rc::{Rc, Weak};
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
    /// Only its first call counts.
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
    /// Its cues, but for templates.
    runnable: Vec<Cue>,
    setup: Option<Reading>,
    /// Those of the blocks above it, which run unseen.
    earlier: Option<Vec<Cue>>,
    member: Option<Rc<Member>>,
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
        let settled = Cell::new(Some(options.on_settled.clone().unchecked_into::<Function>()));
        Self {
            attempt,
            onsettled: Callback::from(move |_| _ = settled.take().map(|settled| settled.call0(&JsValue::NULL))),
            number: 0,
            text: options.text.clone(),
            editing_since: None,
            reading: None,
            runnable: Vec::new(),
            setup: None,
            earlier: None,
            member: options.shared.then(|| Member::join(options.clone(), update.clone())),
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
        let is_running = self.member.as_ref().is_some_and(|member| member.turn.get() == Turn::Running);
        if matches!(attempt.workspace.health(), Health::Crashed(_)) || is_running && attempt.is_held_up() {
            self.member.iter().for_each(|member| member.finish());
            self.onsettled.emit(None);
        }
        let Some(catalog) = attempt.borrower.catalog(&attempt.workspace, translation) else { return };
        attempt.desk.lend(&catalog);
        let vocabulary = |name: &[u8]| catalog.notation(name);
        if self.reading.is_none() {
            self.reading = Some(cues::read(&self.text, &vocabulary));
            self.runnable = comments::runnable(&self.text, cues(self.reading.as_ref()), &vocabulary);
            self.member.iter().for_each(|member| _ = member.cues.replace(self.runnable.clone()));
        }
        let setup = self.setup.get_or_insert_with(|| cues::read(&self.options.setup, &vocabulary));
        let earlier = self.earlier.get_or_insert_with(|| earlier::read(&self.options.earlier, &vocabulary));
        let is_kept = self.options.is_used && attempt.start != Start::Erasing;
        if !attempt.set_up(&self.settings, setup.as_deref().unwrap_or_default(), if is_kept { &[] } else { earlier }) {
            return;
        }
        if !self.keep_company() {
            return;
        }
        if std::mem::take(&mut self.wants_run) {
            self.run();
        } else if !self.has_run() {
            self.onsettled.emit(None);
        }
    }

    /// Tells the examples that share its workspace what it has entered. False while its run must wait for theirs.
    fn keep_company(&mut self) -> bool {
        let Some(member) = self.member.clone() else { return true };
        let (attempt, setup) = (&mut self.attempt, cues(self.setup.as_ref()));
        if attempt.noted.is_none() {
            member.note_setup(&self.settings);
            member.note_setup(if attempt.start == Start::Keeping { &[] } else { setup });
        }
        if let Some(Embedding { entered, .. }) = &attempt.desk.state().embedding {
            member.note(&entered[attempt.noted.replace(entered.len()).unwrap_or(0)..]);
        }
        self.wants_run |= member.turn.get() == Turn::Asked;
        if !self.wants_run {
            return true;
        }
        if !member.is_next() {
            return false;
        }
        // Another example has deleted the data.
        if !member.has_had(setup) {
            self.start_over(Start::First);
            self.update.emit(());
            return false;
        }
        true
    }

    fn run(&mut self) {
        let (member, onsettled) = (self.member.as_ref().map(Rc::downgrade), self.onsettled.clone());
        let onend = Callback::from(move |_| {
            member.iter().filter_map(Weak::upgrade).for_each(|member| member.finish());
            onsettled.emit(None);
        });
        let Some(Ok(cues)) = &self.reading else { return onend.emit(None) };
        let attempt = &mut self.attempt;
        (attempt.player, attempt.played, self.editing_since) = (None, self.runnable.len(), None);
        self.member.iter().for_each(|member| member.turn.set(Turn::Running));
        let comments = comments::of(&self.text, cues, &self.runnable, attempt.desk.state().language);
        let earlier = attempt.earlier.as_ref();
        attempt.player = Some(Player::explain(&attempt.desk, self.runnable.clone(), comments, earlier, onend));
    }

    pub fn act(&mut self, action: Action) {
        self.is_half_typed = false;
        match action {
            Action::Run => {
                // Each run gives the replies that the page describes, unless the data is not the example's alone.
                let is_own = !self.options.shared && !self.attempt.is_saved();
                // What the blocks above have set to expire must not have aged while the reader was reading.
                let is_stale = self.attempt.earlier.is_some() && self.entered() == 0;
                if (self.has_run() || is_stale) && is_own && matches!(self.reading, Some(Ok(_))) {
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
                self.member.iter().filter(|_| !self.has_kept).for_each(|member| member.forget());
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

    fn remaining(&self) -> usize {
        self.attempt.player.as_ref().map_or(0, |player| player.remaining().len())
    }

    /// Whether its consoles hold nothing but one run of its text.
    pub fn is_as_written(&self) -> bool {
        self.entered() == 0 || self.entered() + self.remaining() == self.attempt.played
    }

    /// Changes when [`Model::for_playground`] does, which is not at each cue of a run.
    pub fn revision(&self) -> ([u32; 2], usize, Option<bool>, String) {
        let has_run = self.reading.as_ref().map(|_| self.has_run());
        let shared = self.member.as_ref().map_or(0, |member| member.revision());
        ([self.number, shared], self.entered() + self.remaining(), has_run, self.text.clone())
    }

    /// What would bring an empty workspace to where the reader is, or to where Run would take them.
    pub fn for_playground(&self) -> String {
        let state = self.attempt.desk.state();
        let entered = state.embedding.as_ref().map_or(&[][..], |embedding| &embedding.entered);
        let unrun = if self.has_run() { &[][..] } else { &self.runnable };
        let (mut before, mut own) = match &self.member {
            Some(member) => member.history(!self.has_run()),
            None => {
                // The set-up goes to the first console, since one of its own might be a console too many.
                let first = play::clients(&self.runnable).into_iter().next().unwrap_or_default();
                let setup = self.settings.iter().chain(cues(self.setup.as_ref()));
                let seated = |cue: &Cue| Cue {
                    client: if cue.client.is_empty() { &first } else { &cue.client }.clone(),
                    ..cue.clone()
                };
                (setup.map(seated).chain(self.earlier.iter().flatten().cloned()).collect(), Vec::new())
            }
        };
        own.extend_from_slice(unrun);
        own.extend_from_slice(&entered[self.attempt.noted.unwrap_or(0)..]);
        self.attempt.player.iter().for_each(|player| own.extend(player.remaining().iter().cloned()));
        for cues in [&mut before, &mut own] {
            cues.retain(|cue| match &cue.kind {
                CueKind::Enter(line) => shareable(line).is_some_and(|line| !line.is_empty()),
                _ => true,
            });
        }
        play::write(&earlier::joined(&before, &own))
    }
}

fn cues(reading: Option<&Reading>) -> &[Cue] {
    reading.and_then(|reading| reading.as_deref().ok()).unwrap_or_default()
}

fn fault(reading: Option<&Reading>) -> Option<&Fault> {
    reading?.as_ref().err()
}
