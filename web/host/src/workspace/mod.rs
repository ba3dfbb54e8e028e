//! One workspace: an engine, its connections and its store, with no I/O of its own.
//!
//! After each input (`request`, `tick`, `completed`, `suspect`) its driver takes `next_transaction`, `next_event` and
//! `deadline`.

mod durability;
mod history;
mod outbox;
mod sessions;
mod sockets;
#[cfg(test)]
mod tests;
mod transfer;

use crate::store::{Loader, Writer};
use crate::transfers::Transfers;
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::message::{Connection, Event, Request, Storage};
use glasskey_protocol::view::{Query, View};
use outbox::Outbox;
use std::collections::VecDeque;

/// Returns Unix milliseconds.
pub type Clock = Box<dyn Fn() -> i64>;

enum Phase {
    Memory,
    /// Since this time. Requests wait.
    Loading(Box<Loader>, i64),
    Saved,
    /// The engine has what is sound of the store, to be read. These bytes are the rest.
    Damaged(Vec<u8>),
    /// The store is another tab's or cannot be read, and the engine is empty.
    Shut,
    Ended,
}

pub struct Workspace {
    engine: Engine,
    clock: Clock,
    phase: Phase,
    /// None until the store has been loaded once.
    writer: Option<Writer>,
    durability: durability::Durability,
    stored_history: history::StoredHistory,
    waiting: VecDeque<Request>,
    outbox: Outbox,
    sessions: sessions::Sessions,
    sockets: sockets::Sockets,
    transfers: Transfers,
    /// The page's name for each connection, and the engine's.
    connections: Vec<(Connection, ClientId)>,
    storage: Option<Storage>,
    /// The engine's version when `Changed` was last sent, and whether the page has looked since.
    announced: u64,
    looked: bool,
    closing: bool,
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
            durability: Default::default(),
            stored_history: Default::default(),
            waiting: VecDeque::new(),
            outbox: Outbox::default(),
            sessions: Default::default(),
            sockets: Default::default(),
            transfers: Transfers::default(),
            connections: Vec::new(),
            storage: None,
            announced: 0,
            looked: false,
            closing: false,
        };
        if saved {
            workspace.load(false)
        } else {
            workspace.report(Storage::Memory)
        }
        workspace
    }

    pub fn request(&mut self, request: Request) {
        match self.phase {
            Phase::Ended => {}
            _ if self.requests_wait() => self.waiting.push_back(request),
            _ => self.serve(request),
        }
    }

    fn serve(&mut self, request: Request) {
        let Some(request) = self.begin_history(request) else { return };
        let (now, position) = ((self.clock)(), self.engine.position());
        match request {
            Request::Connect { client, label, session, .. } => self.connect(client, label, &session),
            Request::Rename { client, label } => _ = self.engine_id(client).map(|id| self.engine.rename(id, label)),
            Request::Accept { client, remote, local } => self.accept(client, [remote, local], now),
            Request::Delivered { client, bytes } => self.sockets.delivered(client, bytes),
            Request::Finish { client } => self.sockets.finish(client),
            Request::Stop | Request::Restart => {}
            Request::Disconnect { client } => _ = self.disconnect(client),
            Request::Send { client, bytes } => {
                if let Some(id) = self.engine_id(client) {
                    self.sockets.received(client, bytes.len());
                    self.engine.receive(id, &bytes, now);
                    self.note_work(now);
                }
            }
            Request::Inspect { id, query: Query::Remains } => {
                self.outbox.hold(Event::View { id, view: self.remains() })
            }
            Request::Inspect { id, query: Query::History { all } } => {
                self.outbox.hold(Event::View { id, view: self.view_history(all) });
                self.looked = true;
            }
            Request::Travel { id, to } => self.travel(id, to),
            Request::Inspect { id, query } => {
                let unavailable = matches!(self.phase, Phase::Shut) && query != Query::Commands;
                let view = if unavailable { View::Unavailable } else { self.engine.inspect(&query, now) };
                self.outbox.hold(Event::View { id, view });
                self.looked = true;
            }
            Request::Clock { id, change } => {
                let view = crate::turn_clock(&mut self.engine, change, now);
                self.collect();
                self.outbox.hold(Event::View { id, view });
            }
            Request::ResetSettings if !matches!(self.phase, Phase::Shut) => self.engine.reset_settings(now),
            Request::ResetSettings => {}
            Request::Transfer { id, order } => self.order_transfer(id, order),
            // The switchboard's.
            Request::Admit { .. } | Request::Knock | Request::Dismiss { .. } | Request::Leave => {}
            Request::PauseWrites { millis } => self.engine.pause_writes(now + i64::from(millis)),
            Request::Close => self.closing = true,
        }
        if self.engine.position() != position {
            self.note_unwatched_write();
        }
        self.collect();
    }

    fn engine_id(&self, client: Connection) -> Option<ClientId> {
        self.connections.iter().find(|(own, _)| *own == client).map(|&(_, id)| id)
    }

    fn disconnect(&mut self, client: Connection) -> Option<()> {
        self.engine.disconnect(self.engine_id(client)?);
        self.connections.retain(|(own, _)| *own != client);
        self.sessions.forget(client);
        self.sockets.forget(client);
        Some(())
    }

    fn note_work(&mut self, began: i64) {
        if let Some(writer) = self.writer.as_mut().filter(|_| self.engine.has_journal()) {
            let millis = ((self.clock)() - began).max(0) as u64;
            writer.spent(millis);
            self.engine.note_write_time(millis);
        }
    }

    /// Takes the engine's output, and lets it go if no write is waiting to be committed.
    fn collect(&mut self) {
        let Self { engine, connections, outbox, sockets, .. } = self;
        engine.drain_output(|output| {
            let Some(index) = connections.iter().position(|&(_, id)| id == output.client) else { return };
            let (client, _) = connections[index];
            let (status, session, settled) = (output.status, output.session, output.settled);
            outbox.hold(Event::Output { client, bytes: output.bytes.to_vec().into(), status, session, settled });
            sockets.sent(client, output.bytes.len());
            if output.closed {
                sockets.forget(client);
                connections.remove(index);
                outbox.hold(Event::Closed { client });
            }
        });
        self.tend_sockets();
        self.tell_position();
        if self.looked && std::mem::replace(&mut self.announced, self.engine.version()) != self.engine.version() {
            self.looked = false;
            self.outbox.hold(Event::Changed);
        }
        if !self.replies_wait() {
            self.outbox.release_all();
            if self.closing && !self.durability.is_busy() {
                self.phase = Phase::Ended;
                self.outbox.ready.push_back(Event::Ended);
            }
        }
    }

    /// When `tick` should next be called.
    pub fn deadline(&self) -> Option<i64> {
        let transfer = self.transfers.is_due().then(|| (self.clock)());
        let rest = if self.engine.is_awaited() { i64::MIN } else { self.durability.rest_until };
        let own = [self.engine.deadline().map(|when| when.max(rest)), self.store_deadline(), transfer];
        own.into_iter().flatten().min().filter(|_| self.is_running())
    }

    fn is_running(&self) -> bool {
        !matches!(self.phase, Phase::Loading(..) | Phase::Ended)
    }

    pub fn tick(&mut self) {
        let now = (self.clock)();
        self.tend_store(now);
        if self.is_running() {
            self.engine.tick(now);
            self.note_work(now);
            self.step_transfers();
            self.collect();
        }
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.outbox.ready.pop_front().inspect(|event| self.sessions.release(event))
    }

    fn report(&mut self, storage: Storage) {
        if self.storage.as_ref() != Some(&storage) {
            self.storage = Some(storage.clone());
            self.outbox.ready.push_back(Event::Storage(storage));
        }
    }
}
