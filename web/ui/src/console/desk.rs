//! All of one mount's consoles, and their connections to the workspace.

use super::catalog::Catalog;
use super::history::History;
use super::play::{Cue, CueKind};
use super::script;
use super::scrollback::{Body, Note};
use super::session::{Job, Session};
use crate::i18n::Language;
use crate::reference::Table;
use crate::selection::Select;
use crate::workspace::{Health, Listener, Workspace};
use glasskey_protocol::message::{Connection, Event, Request};
use glasskey_protocol::resp::encode_command;
pub use glasskey_protocol::transcript::cue::MOST_CONSOLES;
use glasskey_protocol::view::{Query, View};
use gloo_render::{AnimationFrame, request_animation_frame};
use std::cell::{Cell, Ref, RefCell};
use std::mem::take;
use std::rc::Rc;
use yew::Callback;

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
    given_name: String,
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
    /// The last [`Event::Position`].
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

    pub fn translate(&self, translation: Option<Rc<str>>) {
        self.change(&mut |state| {
            state.table.translation = translation.clone();
            state.catalog = Rc::new(Catalog::new(state.table.translated()));
        });
    }

    pub fn set_render(&self, render: Callback<()>) {
        self.0.borrow_mut().render = render;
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

    /// Runs what was typed. Returns false if it has several lines and a fault, in which case none of them ran.
    pub fn submit(&self, number: usize, text: &str) -> bool {
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        let tutor = self.state().tutor.clone();
        if tutor.is_some_and(|tutor| tutor.emit(text.into())) {
            self.0.borrow_mut().history.add(&[text]);
            return true;
        }
        let lines = if text.contains('\n') { script::commands(text) } else { Ok(vec![text.into()]) };
        let accepted = lines.is_ok();
        let jobs = match lines {
            Ok(lines) => lines.into_iter().map(Job::Line).collect(),
            Err(fault) => vec![Job::Print(Body::Fault(fault))],
        };
        self.enqueue(Some(number), jobs);
        accepted
    }

    /// Runs jobs in the active console, or in another if that one is not free, which then becomes the active one.
    pub fn run(&self, jobs: Vec<Job>) {
        let number = self.0.borrow_mut().find(&|console| console.session.is_free() && !console.session.is_watching);
        self.enqueue(number, jobs);
    }

    /// Runs a SUBSCRIBE beside the console that [`Desk::run`] would use.
    pub fn listen(&self, line: String) {
        let mut state = self.0.borrow_mut();
        let speaker = state.find(&|console| console.session.is_free());
        let listening =
            state.consoles.iter().find(|console| console.session.status.subscribed).map(|console| console.number);
        let number =
            listening.or_else(|| state.find(&|console| console.session.is_free() && Some(console.number) != speaker));
        drop(state);
        self.enqueue(number, vec![Job::Line(line)]);
    }

    /// Runs jobs in a console of their own, and leaves the active one active. They never take the last one that could
    /// publish: a console that is subscribed already runs them then.
    pub fn spawn(&self, jobs: Vec<Job>) {
        let mut state = self.0.borrow_mut();
        let active = state.active;
        let usable = MOST_CONSOLES - state.consoles.iter().filter(|console| !console.session.is_free()).count();
        let number = if usable > 1 {
            state.open().or_else(|| state.find(&|other| other.session.is_free() && other.number != active))
        } else {
            state.consoles.iter().rfind(|console| console.session.status.subscribed).map(|console| console.number)
        };
        drop(state);
        self.enqueue(number, jobs);
        self.activate(active);
    }

    /// This many consoles that have nothing under way, in order, opening them if need be.
    pub(super) fn cast(&self, count: usize) -> Option<Vec<usize>> {
        let mut state = self.0.borrow_mut();
        let idle = state.consoles.iter().filter(|console| console.session.is_free() && !console.session.is_watching);
        let mut cast: Vec<usize> = idle.map(|console| console.number).take(count).collect();
        if cast.len() + MOST_CONSOLES - state.consoles.len() < count {
            return None;
        }
        cast.extend((cast.len()..count).filter_map(|_| state.open()));
        Some(cast)
    }

    pub(super) fn enqueue(&self, number: Option<usize>, mut jobs: Vec<Job>) {
        let workspace = self.state().workspace.clone();
        if matches!(workspace.health(), Health::Crashed(_)) {
            workspace.reopen();
        }
        let lines: Vec<_> = jobs.iter().filter_map(Job::line).filter(|line| !line.is_empty()).collect();
        self.0.borrow_mut().history.add(&lines);
        if let Some(client) = number.and_then(|number| self.state().client(number)) {
            for line in lines {
                self.record(Cue { client: client.clone(), line: 0, kind: CueKind::Enter(line.into()) });
            }
        }
        self.change(&mut |state| {
            let used = number.unwrap_or(state.active);
            let Some(console) = state.consoles.iter_mut().find(|console| console.number == used) else { return };
            (state.active, console.uses) = (used, console.uses.wrapping_add(1));
            match number {
                Some(_) => console.session.enqueue(take(&mut jobs)),
                None => console.session.scrollback.print(Body::Note(Note::AllBusy)),
            }
        });
    }

    fn hear(&self, event: &Event) {
        let mut state = self.0.borrow_mut();
        let mut found = None;
        match event {
            Event::Output { client, bytes, status, .. } => {
                let Some(console) = state.connected_as(*client) else { return };
                let seen = !console.session.is_probing() && console.session.route.away.is_none();
                console.session.now = js_sys::Date::now() as u64;
                found = console.session.receive(bytes, status.as_ref());
                if let Some(focus) = status.as_ref().and_then(|status| status.focus.clone()).filter(|_| seen) {
                    state.select.emit(Select::Follow(focus));
                }
            }
            Event::Closed { client } => {
                state.connected_as(*client).into_iter().for_each(|console| console.hang_up(Note::Closed))
            }
            Event::Busy(busy) => state.busy = *busy,
            Event::Interrupted { cause, .. } => {
                state.forget_requests();
                let position = state.position;
                state.consoles.iter_mut().for_each(|console| console.session.cut_off(*cause, position));
            }
            Event::Position(position) => {
                state.position = Some(*position);
                state.consoles.iter_mut().for_each(|console| console.session.resumed(Some(*position)));
            }
            Event::Crashed { .. } => {
                state.forget_requests();
                state.consoles.iter_mut().for_each(|console| console.session.stranded());
            }
            Event::Storage(_) => state.request_catalog(),
            Event::View { id, view } if state.catalog_request == Some(*id) => {
                state.catalog_request = None;
                if let View::Commands(commands) = view {
                    state.table.english = commands.as_slice().into();
                    state.catalog = Rc::new(Catalog::new(state.table.translated()));
                }
            }
            _ => return,
        }
        state.settle();
        // However fast replies come, they are drawn once a frame.
        let desk = Rc::downgrade(&self.0);
        state.frame.get_or_insert_with(|| {
            request_animation_frame(move |_| {
                if let Some(state) = desk.upgrade() {
                    Self(state).change(&mut |state| state.frame = None);
                }
            })
        });
        drop(state);
        if let Some((then, found)) = found {
            then.emit(found);
        }
    }
}

impl Console {
    pub fn name(&self, language: Language) -> String {
        if self.given_name.is_empty() { Text(language).name(self.number) } else { self.given_name.clone() }
    }

    fn hang_up(&mut self, why: Note) {
        if self.connection.take().is_some() {
            self.session.disconnected(why);
        }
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

    /// What a transcript would call a console.
    fn client(&self, number: usize) -> Option<String> {
        let name = &self.consoles.iter().find(|console| console.number == number)?.given_name;
        Some(if name.is_empty() && number > 1 { format!("console{number}") } else { name.clone() })
    }

    fn session(&mut self, number: usize) -> Option<&mut Session> {
        self.consoles.iter_mut().find(|console| console.number == number).map(|console| &mut console.session)
    }

    fn connected_as(&mut self, client: Connection) -> Option<&mut Console> {
        self.consoles.iter_mut().find(|console| console.connection == Some(client))
    }

    fn open(&mut self) -> Option<usize> {
        let number =
            (1..=MOST_CONSOLES).find(|&number| self.consoles.iter().all(|console| console.number != number))?;
        self.consoles.insert(number - 1, Console { number, ..Console::default() });
        Some(number)
    }

    /// The active console if it suits, or else another that does, or else a new one.
    fn find(&mut self, suits: &dyn Fn(&Console) -> bool) -> Option<usize> {
        let suitable = self.consoles.iter().filter(|console| suits(console)).map(|console| console.number);
        suitable.min_by_key(|&number| number != self.active).or_else(|| self.open())
    }

    fn disconnect(&mut self, number: usize, why: Note) {
        if let Some(console) = self.consoles.iter_mut().find(|console| console.number == number)
            && let Some(client) = console.connection
        {
            self.workspace.send(&Request::Disconnect { client });
            console.hang_up(why);
        }
    }

    /// Nothing asked so far will be answered. A connection whose greeting is among that must be made again.
    fn forget_requests(&mut self) {
        (self.catalog_request, self.busy) = (None, false);
        for Console { session, connection, .. } in &mut self.consoles {
            if let Some(client) = connection.take_if(|_| session.is_greeting()) {
                self.workspace.send(&Request::Disconnect { client });
            }
        }
    }

    fn request_catalog(&mut self) {
        if self.embedding.is_none() && self.catalog.is_empty() && self.catalog_request.is_none() {
            let id = *self.catalog_request.insert(self.workspace.next_id());
            self.workspace.send(&Request::Inspect { id, query: Query::Commands });
        }
    }

    /// Sends what each console is ready to send, and tells the key browser which database is in view.
    fn settle(&mut self) {
        if self.embedding.as_ref().is_some_and(|embedding| embedding.is_held) {
            return;
        }
        for console in &mut self.consoles {
            console.session.now = js_sys::Date::now() as u64;
            console.session.clock = self.workspace.clock();
            console.session.dice.seed =
                self.workspace.given_seed().map(|seed| u64::from(seed) << 16 | console.number as u64);
            console.session.route.home = self.node.as_ref().map(|(address, _)| address.clone());
            let mut bytes = console.session.advance();
            if take(&mut console.session.route.has_moved)
                && let Some(client) = console.connection.take()
            {
                self.workspace.send(&Request::Disconnect { client });
            }
            let label = console.connection.is_none().then(|| console.name(self.language));
            let Console { number, session, connection, .. } = console;
            if !bytes.is_empty() {
                let client = *connection.get_or_insert_with(|| {
                    let (client, mut greeting) = (self.workspace.next_id(), Vec::new());
                    let address = session.route.away.clone();
                    self.workspace.send(&Request::Connect { client, label, session: Vec::new(), address });
                    session.greeting().iter().for_each(|args| encode_command(args, &mut greeting));
                    bytes = [&greeting[..], &bytes].concat();
                    client
                });
                self.workspace.send(&Request::Send { client, bytes: bytes.into() });
            }
            if *number == self.active && session.status.db != self.selected_db {
                self.selected_db = session.status.db;
                self.select.emit(Select::Database(self.selected_db));
            }
        }
    }
}
