//! One workspace: an engine, its connections and its store, with no I/O of its own.
//!
//! After each input (`request`, `tick`, `completed`, `suspect`) its driver takes `next_transaction`, `next_event` and
//! `deadline`.

mod held;
#[cfg(test)]
mod tests;

use crate::store::{Fault, Loader, Outcome, Progress, Transaction, Writer};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::message::{Connection, Event, Request, Storage};
use glasskey_protocol::view::{Query, View};
use held::Outbox;
use std::collections::VecDeque;

/// A commit that takes longer than this many milliseconds is shown as under way.
const NOTICEABLE: i64 = 200;

/// After a failed commit, background work rests this long: its writes would fail too, and each failure is a reload.
const REST: i64 = 5_000;

const TAKEN: &str = "another tab took over the workspace";

fn not_saved(reason: &str) -> String {
    format!("ERR not saved, so nothing was changed: {reason}")
}

/// Returns Unix milliseconds.
pub type Clock = Box<dyn Fn() -> i64>;

enum Phase {
    Memory,
    /// Since this time. Requests wait.
    Loading(Loader, i64),
    Saved,
    /// The store is another tab's or cannot be read, and the engine is empty.
    Shut,
    Ended,
}

/// What the transaction in flight is for.
#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Load,
    /// Commits the journal, and began at this time.
    Commit(i64),
    Compact,
    /// Finds out whether the store is still ours.
    Verify,
}

pub struct Workspace {
    engine: Engine,
    clock: Clock,
    phase: Phase,
    /// None until the store has been loaded once.
    writer: Option<Writer>,
    in_flight: Option<Errand>,
    /// The next step of loading.
    load_step: Option<Transaction>,
    /// Another tab says it has claimed the store.
    suspected: bool,
    waiting: VecDeque<Request>,
    outbox: Outbox,
    /// The page's name for each connection, and the engine's.
    connections: Vec<(Connection, ClientId)>,
    storage: Option<Storage>,
    /// The engine's version when `Changed` was last sent, and whether the page has looked since.
    announced: u64,
    looked: bool,
    closing: bool,
    rest_until: i64,
}

impl Workspace {
    /// It is saved if the engine keeps a journal.
    pub fn new(options: Options, clock: Clock) -> Self {
        let saved = options.journal;
        let mut workspace = Self {
            engine: crate::new_engine(options),
            clock,
            phase: Phase::Memory,
            writer: None,
            in_flight: None,
            load_step: None,
            suspected: false,
            waiting: VecDeque::new(),
            outbox: Outbox::default(),
            connections: Vec::new(),
            storage: None,
            announced: 0,
            looked: false,
            closing: false,
            rest_until: i64::MIN,
        };
        if saved {
            workspace.load()
        } else {
            workspace.report(Storage::Memory)
        }
        workspace
    }

    pub fn request(&mut self, request: Request) {
        let elsewhere = self.storage == Some(Storage::Elsewhere);
        let claims = matches!(request, Request::Claim | Request::ResetUsers)
            || (matches!(request, Request::Send { .. }) && elsewhere);
        if claims && matches!(self.phase, Phase::Shut) {
            self.load();
        }
        match self.phase {
            Phase::Loading(..) => self.waiting.push_back(request),
            Phase::Ended => {}
            _ => self.serve(request),
        }
    }

    fn serve(&mut self, request: Request) {
        let now = (self.clock)();
        match request {
            Request::Connect { client, label } => self.connections.push((client, self.engine.connect(label))),
            Request::Disconnect { client } => _ = self.disconnect(client),
            Request::Send { client, bytes } => {
                if let Some(id) = self.engine_id(client) {
                    self.engine.receive(id, &bytes, now);
                    self.note_work(now);
                }
            }
            Request::Inspect { id, query } => {
                let unavailable = matches!(self.phase, Phase::Shut) && query != Query::Commands;
                let view = if unavailable { View::Unavailable } else { self.engine.inspect(&query, now) };
                self.outbox.hold(Event::View { id, view });
                self.looked = true;
            }
            Request::ResetUsers if !matches!(self.phase, Phase::Shut) => self.engine.reset_users(),
            Request::ResetUsers | Request::Claim => {}
            Request::Close => self.closing = true,
        }
        self.collect();
    }

    fn engine_id(&self, client: Connection) -> Option<ClientId> {
        self.connections.iter().find(|(own, _)| *own == client).map(|&(_, id)| id)
    }

    fn disconnect(&mut self, client: Connection) -> Option<()> {
        self.engine.disconnect(self.engine_id(client)?);
        self.connections.retain(|(own, _)| *own != client);
        Some(())
    }

    fn note_work(&mut self, began: i64) {
        if let Some(writer) = self.writer.as_mut().filter(|_| self.engine.has_journal()) {
            writer.spent(((self.clock)() - began).max(0) as u64);
        }
    }

    /// Takes the engine's output, and lets it go if no write is waiting to be committed.
    fn collect(&mut self) {
        let Self { engine, connections, outbox, .. } = self;
        engine.drain_output(|output| {
            let Some(index) = connections.iter().position(|&(_, id)| id == output.client) else { return };
            let (client, _) = connections[index];
            outbox.hold(Event::Output { client, bytes: output.bytes.to_vec().into(), status: output.status });
            if output.closed {
                connections.remove(index);
                outbox.hold(Event::Closed { client });
            }
        });
        if self.looked && std::mem::replace(&mut self.announced, self.engine.version()) != self.engine.version() {
            self.looked = false;
            self.outbox.hold(Event::Changed);
        }
        let unsure = self.suspected || matches!(self.in_flight, Some(Errand::Commit(_) | Errand::Verify));
        if !unsure && !self.engine.has_journal() {
            self.outbox.release_all();
            if self.closing && self.in_flight.is_none() {
                self.phase = Phase::Ended;
                self.outbox.ready.push_back(Event::Ended);
            }
        }
    }

    /// When `tick` should next be called.
    pub fn deadline(&self) -> Option<i64> {
        let noticeable = match (self.in_flight, &self.storage) {
            (Some(Errand::Commit(began)), Some(Storage::Saved)) => Some(began + NOTICEABLE),
            _ => None,
        };
        let rest = if self.engine.is_awaited() { i64::MIN } else { self.rest_until };
        [self.engine.deadline().map(|when| when.max(rest)), noticeable]
            .into_iter()
            .flatten()
            .min()
            .filter(|_| self.is_running())
    }

    fn is_running(&self) -> bool {
        !matches!(self.phase, Phase::Loading(..) | Phase::Ended)
    }

    pub fn tick(&mut self) {
        let now = (self.clock)();
        if matches!(self.in_flight, Some(Errand::Commit(began)) if now >= began + NOTICEABLE) {
            self.report(Storage::Saving);
        }
        if self.is_running() {
            self.engine.tick(now);
            self.note_work(now);
            self.collect();
        }
    }

    /// Another tab says that it has claimed the store. Only the store can tell whose claim came last.
    pub fn suspect(&mut self) {
        self.suspected = matches!(self.phase, Phase::Loading(..) | Phase::Saved);
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.outbox.ready.pop_front()
    }

    /// The driver runs it, and then calls `completed`.
    pub fn next_transaction(&mut self) -> Option<Transaction> {
        if self.in_flight.is_some() {
            return None;
        }
        let (transaction, errand) = match (&self.phase, &mut self.writer) {
            (Phase::Loading(..), _) => (self.load_step.take()?, Errand::Load),
            (Phase::Saved, _) if self.suspected => (Transaction::default(), Errand::Verify),
            (Phase::Saved, Some(writer)) => match writer.next(&mut self.engine)? {
                (transaction, true) => (transaction, Errand::Commit((self.clock)())),
                (transaction, false) => (transaction, Errand::Compact),
            },
            _ => return None,
        };
        if let Errand::Commit(_) = errand {
            self.outbox.cover();
        }
        // Every transaction checks the epoch.
        self.suspected = false;
        self.in_flight = Some(errand);
        Some(transaction)
    }

    pub fn completed(&mut self, outcome: Outcome) {
        let Some(errand) = self.in_flight.take() else { return };
        match (errand, outcome) {
            (Errand::Load, Ok(chunks)) => self.go_on_loading(&chunks),
            (_, Ok(_)) => self.committed(errand),
            (_, Err(Fault::Fenced)) => {
                self.undo_held(TAKEN);
                self.shut(Storage::Elsewhere);
            }
            (Errand::Load, Err(Fault::Denied(reason))) if self.writer.is_none() => {
                self.engine.stop_journal();
                self.phase = Phase::Memory;
                self.report(Storage::Denied { reason });
            }
            (Errand::Load, Err(Fault::Denied(reason) | Fault::Failed(reason))) => {
                self.shut(Storage::Unreadable { reason })
            }
            (_, Err(Fault::Denied(reason) | Fault::Failed(reason))) => self.failed(errand, reason),
        }
        if self.is_running() {
            self.collect();
            // They claim nothing: two tabs with commands waiting would take the store from each other for ever.
            std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.serve(request));
        }
    }

    fn load(&mut self) {
        self.engine.clear((self.clock)());
        self.phase = Phase::Loading(Loader::default(), (self.clock)());
        self.load_step = Some(Loader::first_transaction());
    }

    fn go_on_loading(&mut self, chunks: &[Vec<u8>]) {
        let Phase::Loading(loader, began) = &mut self.phase else { return };
        match loader.advance(chunks, &mut self.engine) {
            Ok(Progress::Read(transaction)) => self.load_step = Some(transaction),
            Ok(Progress::Loaded(mut writer)) => {
                writer.spent(((self.clock)() - *began).max(0) as u64);
                self.writer.iter().for_each(|earlier| writer.succeed(earlier));
                (self.writer, self.phase) = (Some(writer), Phase::Saved);
                self.engine.refuse_commands(None);
                if !matches!(self.storage, Some(Storage::Failed { .. })) {
                    self.report(Storage::Saved);
                    self.engine.tick((self.clock)());
                }
            }
            Err(reason) => self.shut(Storage::Unreadable { reason }),
        }
    }

    fn committed(&mut self, errand: Errand) {
        if errand != Errand::Verify {
            self.writer.iter_mut().for_each(Writer::committed);
        }
        if let Errand::Commit(_) = errand {
            self.report(Storage::Saved);
            self.outbox.release_covered();
        }
    }

    fn failed(&mut self, errand: Errand, reason: String) {
        let harmless =
            errand != Errand::Verify && self.writer.as_mut().is_some_and(|writer| writer.failed(&mut self.engine));
        if harmless {
            return;
        }
        self.undo_held(&reason);
        if self.writer.as_ref().is_some_and(Writer::is_new) {
            return self.shut(Storage::Unreadable { reason });
        }
        self.rest_until = (self.clock)() + REST;
        self.report(Storage::Failed { reason });
        self.load();
    }

    /// Answers the held commands with an error. Their data is undone by the reload that follows; what they did to their
    /// connection, such as SELECT or MULTI, can be undone only by closing it.
    fn undo_held(&mut self, reason: &str) {
        for client in self.outbox.refuse_all(&not_saved(reason)) {
            if self.engine_id(client).is_some_and(|id| self.engine.has_state(id)) {
                self.disconnect(client);
                self.outbox.ready.push_back(Event::Closed { client });
            }
        }
    }

    fn shut(&mut self, storage: Storage) {
        self.engine.clear((self.clock)());
        let refusal = match &storage {
            Storage::Unreadable { reason } => format!("ERR the workspace could not be opened: {reason}"),
            _ => not_saved(TAKEN),
        };
        self.engine.refuse_commands(Some(refusal.into()));
        (self.phase, self.suspected) = (Phase::Shut, false);
        self.report(storage);
    }

    fn report(&mut self, storage: Storage) {
        if self.storage.as_ref() != Some(&storage) {
            self.storage = Some(storage.clone());
            self.outbox.ready.push_back(Event::Storage(storage));
        }
    }
}
