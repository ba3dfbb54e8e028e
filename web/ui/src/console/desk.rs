//! All of one mount's consoles.

mod connections;
mod handover;
mod routing;

use super::history::History;
use super::play::Cue;
use super::scrollback::Note;
use super::session::Session;
use crate::commands::{Catalog, Table, use_chinese};
use crate::i18n::{Language, use_language};
use crate::selection::Select;
use crate::workspace::{Health, Listener, Workspace};
use glasskey_protocol::message::{Connection, Request};
pub use glasskey_protocol::transcript::cue::MOST_CONSOLES;
use gloo_render::AnimationFrame;
use std::cell::{Cell, Ref, RefCell};
use std::mem::take;
use std::rc::Rc;
use yew::prelude::*;

/// In characters.
const LONGEST_NAME: usize = 24;

strings! {
    name(number: usize): "Console {number}", "控制台 {number}";
}

#[derive(Default)]
pub struct Console {
    /// From 1; the lowest not in use when it opened.
    pub number: usize,
    /// What the visitor has called it; empty until then.
    pub given_name: String,
    /// How many times lines have been entered at it, or sent to it by a click.
    pub uses: u32,
    pub session: Session,
    /// Made by the first command that needs it, since sending one claims the workspace from other tabs.
    connection: Option<Connection>,
}

pub struct State {
    pub consoles: Vec<Console>,
    pub active: usize,
    pub history: History,
    pub table: Table,
    /// The table in the visitor's language.
    pub catalog: Rc<Catalog>,
    pub language: Language,
    /// Draws the consoles again.
    pub render: Callback<()>,
    /// A scene is being acted out.
    pub(super) is_performing: Cell<bool>,
    /// How many times the visitor has stopped a console.
    pub(super) stops: u32,
    pub embedding: Option<Embedding>,
    /// In a lab: its node's address, and whether that is a cluster's.
    pub node: Option<(String, bool)>,
    /// Its consoles are a scene's clients, which are best seen together.
    pub is_assigned: bool,
    /// Hears each line that is typed, and says whether it was one of the course's own words.
    tutor: Option<Callback<String, bool>>,
    /// The engine has been at one thing for a while.
    busy: bool,
    /// The last `Event::Position`.
    position: Option<u64>,
    workspace: Workspace,
    select: Callback<Select>,
    selected_db: u32,
    catalog_request: Option<u32>,
    frame: Option<AnimationFrame>,
    _listener: Listener,
}

/// What a desk has besides when it is an example's. Such a desk is lent its command table, and asks for none.
#[derive(Default)]
pub struct Embedding {
    /// What is entered waits, because the set-up has yet to end.
    pub is_held: bool,
    /// All that has been entered, in order across the consoles.
    pub entered: Vec<Cue>,
    pub onenter: Callback<()>,
}

#[derive(Clone)]
pub struct Desk(Rc<RefCell<State>>);

impl PartialEq for Desk {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Desk {
    pub fn new(workspace: Workspace, select: Callback<Select>) -> Self {
        let desk = Self(Rc::new_cyclic(|state| {
            let state = state.clone();
            RefCell::new(State {
                consoles: Vec::new(),
                active: 1,
                history: History::load(workspace.name()),
                table: Table::default(),
                catalog: Rc::default(),
                language: Language::default(),
                render: Callback::noop(),
                _listener: workspace.listen(move |event| {
                    if let Some(state) = state.upgrade() {
                        Self(state).hear(event);
                    }
                }),
                workspace,
                select,
                is_performing: false.into(),
                stops: 0,
                embedding: None,
                node: None,
                is_assigned: false,
                tutor: None,
                busy: false,
                position: None,
                selected_db: 0,
                catalog_request: None,
                frame: None,
            })
        }));
        desk.open();
        desk
    }

    pub fn for_example(workspace: Workspace, select: Callback<Select>, embedding: Embedding) -> Self {
        let desk = Self::new(workspace, select);
        desk.0.borrow_mut().embedding = Some(embedding);
        desk
    }

    pub fn for_node(workspace: Workspace, select: Callback<Select>, address: &str, is_clustered: bool) -> Self {
        let desk = Self::new(workspace, select);
        desk.change(&mut |state| state.node = Some((address.into(), is_clustered)));
        desk
    }

    /// Turns `redis-cli -c` on or off.
    pub(super) fn toggle_following(&self, number: usize) {
        self.change(&mut |state| state.session(number).into_iter().for_each(|it| it.set_following(!it.route.follows)));
    }

    pub fn lend(&self, catalog: &Rc<Catalog>) {
        if !Rc::ptr_eq(&self.state().catalog, catalog) {
            self.change(&mut |state| state.catalog = catalog.clone());
        }
    }

    /// Ends [`Embedding::is_held`].
    pub fn release(&self) {
        self.change(&mut |state| state.embedding.iter_mut().for_each(|embedding| embedding.is_held = false));
    }

    pub(super) fn record(&self, cue: Cue) {
        if let Some(embedding) = &mut self.0.borrow_mut().embedding {
            embedding.entered.push(cue);
            embedding.onenter.emit(());
        }
    }

    /// Shows a comment after the next line that a console echoes.
    pub(super) fn annotate(&self, number: usize, comment: String) {
        if let Some(session) = self.0.borrow_mut().session(number) {
            session.scrollback.comment = comment;
        }
    }

    /// Ends a console's connection, and leaves the console open.
    pub(super) fn hang_up(&self, number: usize) {
        self.change(&mut |state| state.disconnect(number, Note::Closed));
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.borrow()
    }

    pub fn set_language(&self, language: Language) {
        self.0.borrow_mut().language = language;
    }

    fn translate(&self, translation: Option<Rc<str>>) {
        self.change(&mut |state| {
            state.table.translation = translation.clone();
            state.catalog = Rc::new(Catalog::new(state.table.translated()));
        });
    }

    /// From whatever shows the consoles. Their workspace may have opened before they did, to be filled from a file.
    pub fn set_render(&self, render: Callback<()>) {
        let mut state = self.0.borrow_mut();
        state.render = render;
        state.request_catalog();
    }

    /// Makes a change, sends whatever it queued, and draws the result.
    fn change(&self, change: &mut dyn FnMut(&mut State)) {
        let mut state = self.0.borrow_mut();
        change(&mut state);
        state.settle();
        state.consoles.iter_mut().for_each(|console| console.session.scrollback.flush());
        state.render.emit(());
    }

    /// Opens a console and makes it the active one.
    pub fn open(&self) {
        self.change(&mut |state| state.active = state.open().unwrap_or(state.active));
    }

    pub fn close(&self, number: usize) {
        self.change(&mut |state| {
            state.disconnect(number, Note::Closed);
            state.consoles.retain(|console| console.number != number);
            if let Some(first) = state.consoles.first().filter(|_| state.active == number) {
                state.active = first.number;
            }
        });
    }

    /// Leaves a console for each of these clients and no more, with a new connection. One that keeps its name keeps what
    /// it has printed.
    pub fn assign(&self, clients: &[String]) {
        self.change(&mut |state| {
            let mut old = take(&mut state.consoles);
            for client in old.iter().filter_map(|console| console.connection) {
                state.workspace.send(&Request::Disconnect { client });
            }
            for number in 1..=clients.len().clamp(1, MOST_CONSOLES) {
                let given_name = clients.get(number - 1).cloned().unwrap_or_default();
                let mut console = Console { number, given_name, ..Console::default() };
                if let Some(before) = old.iter_mut().find(|before| before.number == number) {
                    (console.uses, console.session.scrollback) = (before.uses, take(&mut before.session.scrollback));
                    if before.given_name != console.given_name {
                        console.session.scrollback.clear();
                    }
                }
                state.consoles.push(console);
            }
            (state.active, state.is_assigned) = (1, true);
        });
    }

    pub fn set_tutor(&self, tutor: Option<Callback<String, bool>>) {
        self.0.borrow_mut().tutor = tutor;
    }

    pub fn activate(&self, number: usize) {
        self.change(&mut |state| state.active = number);
    }

    /// An empty name brings back the one that it opened with.
    pub fn rename(&self, number: usize, name: &str) {
        self.change(&mut |state| {
            let Some(console) = state.consoles.iter_mut().find(|console| console.number == number) else { return };
            console.given_name = name.trim().chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
            if let Some(client) = console.connection {
                state.workspace.send(&Request::Rename { client, label: console.name(state.language) });
            }
        });
    }

    pub fn clear(&self, number: usize) {
        self.change(&mut |state| state.session(number).into_iter().for_each(|session| session.scrollback.clear()));
    }

    /// Ctrl-C: ends a long run after the batch under way, or stops waiting or listening by hanging up, as redis-cli
    /// does. Only a new engine ends a long command.
    pub fn interrupt(&self, number: usize) {
        self.change(&mut |state| {
            state.stops = state.stops.wrapping_add(1);
            if state.consoles.iter().any(|console| console.number == number && state.is_held_up(console)) {
                state.workspace.send(&Request::Stop);
            } else if let Some(session) = state.session(number)
                && (session.is_waiting() || session.status.is_listening())
                && !session.wind_down()
            {
                state.disconnect(number, Note::Interrupted);
            }
        });
    }
}

impl Console {
    pub fn name(&self, language: Language) -> String {
        if self.given_name.is_empty() { Text(language).name(self.number) } else { self.given_name.clone() }
    }
}

impl State {
    /// Whether it is waiting for an engine that is busy, rather than for data or for a workspace to load.
    pub fn is_held_up(&self, Console { session, .. }: &Console) -> bool {
        self.busy && session.is_running() && self.workspace.health() != Health::Starting
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn session(&mut self, number: usize) -> Option<&mut Session> {
        self.consoles.iter_mut().find(|console| console.number == number).map(|console| &mut console.session)
    }

    fn open(&mut self) -> Option<usize> {
        let number =
            (1..=MOST_CONSOLES).find(|&number| self.consoles.iter().all(|console| console.number != number))?;
        self.consoles.insert(number - 1, Console { number, ..Console::default() });
        Some(number)
    }
}

/// Keeps the consoles' command table in the visitor's language; in English until the translation comes.
#[hook]
pub fn use_translation(desk: &Desk) {
    let language = use_language();
    let (translation, desk) = (use_chinese(language), desk.clone());
    use_effect_with(translation.is_some(), move |_| desk.translate(translation));
}
