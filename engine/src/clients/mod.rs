//! Connections, and what each is in the middle of.

pub mod blocking;
mod describe;
mod limits;
mod monitor;
mod observe;
mod pause;
pub mod pubsub;
mod roster;
pub mod secrets;
mod session;
mod silence;
pub mod tracking;
pub(crate) mod turns;
pub mod watch;

pub use describe::Class;

pub use pause::may_write;
pub use roster::Roster;
pub use silence::Silence;

use crate::acl::Login;
use crate::resp::{Parser, Reply, Request};
use crate::table::Row;
use glasskey_protocol::message::{FailedCall, Focus, Status};

/// What CLIENT ID reports. Never reused.
pub type ClientId = u32;

#[derive(Default)]
pub struct Client {
    pub id: ClientId,
    pub db: usize,
    pub name: Vec<u8>,
    pub lib_name: Vec<u8>,
    pub lib_version: Vec<u8>,
    /// Set for a console: what the drawings call it.
    pub label: Option<String>,
    /// The addresses of its end and of the server's, if it came over a socket.
    pub(crate) socket: Option<[String; 2]>,
    /// Set if the server opened it. What it receives is then not taken for commands.
    pub(crate) outbound: Option<crate::outbound::Purpose>,
    /// It came over a socket to a page, which shows what it does.
    pub(crate) is_program: bool,
    /// The program's command is among the last that it has sent, so the inspector may follow it.
    pub(crate) is_followed: bool,
    /// The program's commands wait until more of its output has been read.
    pub(crate) is_stalled: bool,
    pub login: Login,
    pub silence: Silence,
    pub no_evict: bool,
    pub no_touch: bool,
    pub monitoring: bool,
    /// It has told a cluster's node READONLY.
    pub reads_replica: bool,
    /// Not zero while ASKING is in force.
    pub asking: u8,
    pub tracking: Option<Box<tracking::Tracking>>,
    pub(crate) traffic: describe::Traffic,
    pub(crate) last_command: Option<&'static Row>,
    /// A pause is holding back its next command.
    pub(crate) postponed: bool,
    pub(crate) focus: Option<Focus>,
    pub(crate) failed_calls: Vec<FailedCall>,
    /// Bytes received and not yet run.
    pub(crate) input: Vec<u8>,
    pub(crate) parser: Parser,
    /// While this client's command runs, its reply is written elsewhere and this holds the pushes that follow it.
    pub(crate) out: Reply,
    pub(crate) transaction: Option<Transaction>,
    pub(crate) watches: watch::Watches,
    pub subscriptions: pubsub::Subscriptions,
    pub(crate) link: crate::replication::Link,
    pub(crate) blocked: Option<blocking::Blocked>,
    /// Runs nothing more, and is closed once its output is taken.
    pub(crate) closing: bool,
    /// It was refused a push, and is to be dropped.
    is_flooded: bool,
    /// Set if the host keeps its session.
    reported: Option<Box<session::Reported>>,
    has_news: bool,
}

#[derive(Default)]
pub struct Transaction {
    pub queue: Vec<(&'static Row, Request)>,
    /// The size of the queued commands that can add data.
    pub growth: usize,
    /// A command could not be queued, so EXEC will refuse.
    pub spoiled: bool,
}

impl Client {
    pub fn resp3(&self) -> bool {
        self.out.resp3()
    }

    /// The queued commands that `row` would run: none, unless it is EXEC.
    pub(crate) fn due_at(&self, row: &Row) -> &[(&'static Row, Request)] {
        self.transaction.as_ref().filter(|_| row.name == "exec").map_or(&[], |transaction| &transaction.queue)
    }

    /// What its prompt should show, and what it has touched since this was last asked.
    pub(crate) fn take_status(&mut self) -> Status {
        Status {
            db: self.db as u32,
            resp3: self.resp3(),
            transaction: self.transaction.is_some(),
            subscribed: self.subscriptions.any(),
            monitoring: self.monitoring,
            blocked: self.is_held(),
            focus: self.focus.take(),
            failed_calls: std::mem::take(&mut self.failed_calls),
        }
    }

    /// Whether its host would carry on with another engine if this one crashed.
    pub fn outlasts_engine(&self) -> bool {
        self.reported.is_some()
    }
}

#[derive(Default)]
pub struct Clients {
    /// In order of id.
    all: Vec<Client>,
    last_id: ClientId,
    /// The index of the client whose command is running.
    current: usize,
    /// Clients with output to hand over.
    news: Vec<ClientId>,
    /// The bytes of that output that other clients' commands caused, such as messages.
    pub(crate) pushed: usize,
    pub(crate) monitors: Vec<ClientId>,
    /// Someone may be monitoring or tracking. One test of this is all that those cost otherwise.
    observed: bool,
    /// The command under way was blocked, and has been seen before.
    pub(crate) rerunning: bool,
    /// The command under way does not count as a use of its keys.
    pub(crate) untouched: bool,
    pub(crate) pause: Option<pause::Pause>,
    /// Clients that stopped with input left, and may go on.
    pub(crate) runnable: std::collections::VecDeque<ClientId>,
}

impl Clients {
    pub(crate) fn add(&mut self, label: Option<String>) -> ClientId {
        self.last_id += 1;
        self.all.push(Client { id: self.last_id, label, ..Client::default() });
        self.last_id
    }

    /// Adds and enters client 0, which stands for the journal and uses up no id.
    pub(crate) fn enter_unnumbered(&mut self) {
        self.all.insert(0, Client::default());
        self.current = 0;
    }

    /// Only between commands: it moves the current client.
    pub(crate) fn remove(&mut self, id: ClientId) {
        if let Some(index) = self.index(id) {
            self.all.remove(index);
        }
    }

    /// Gives a client that nothing refers to yet an id that is free. Only between commands.
    fn renumber(&mut self, from: ClientId, to: ClientId) {
        if let Some(index) = self.index(from) {
            let client = Client { id: to, ..self.all.remove(index) };
            self.all.insert(self.all.partition_point(|other| other.id < to), client);
            self.last_id = self.last_id.max(to);
        }
    }

    fn index(&self, id: ClientId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |client| client.id).ok()
    }

    pub fn get(&self, id: ClientId) -> Option<&Client> {
        self.index(id).map(|index| &self.all[index])
    }

    pub fn get_mut(&mut self, id: ClientId) -> Option<&mut Client> {
        self.index(id).map(|index| &mut self.all[index])
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Client> {
        self.all.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, Client> {
        self.all.iter_mut()
    }

    /// Those that the server has not hung up on, without the connections that it opened for its own use.
    pub fn open(&self) -> impl Iterator<Item = &Client> {
        self.all.iter().filter(|client| !client.closing && (client.outbound.is_none() || client.link.is_primary))
    }

    /// Makes this client the current one. False if it has gone.
    pub(crate) fn enter(&mut self, id: ClientId) -> bool {
        self.index(id).inspect(|&index| self.current = index).is_some()
    }

    #[inline]
    pub fn current(&self) -> &Client {
        &self.all[self.current]
    }

    #[inline]
    pub fn current_mut(&mut self) -> &mut Client {
        &mut self.all[self.current]
    }

    /// A client's output, to write to. The host will be given it.
    pub(crate) fn output(&mut self, id: ClientId) -> Option<&mut Reply> {
        let index = self.index(id)?;
        let client = &mut self.all[index];
        if !std::mem::replace(&mut client.has_news, true) {
            self.news.push(id);
        }
        Some(&mut client.out)
    }

    /// The same for a push of `size` bytes. One command can push without end, or to any number of clients, so all
    /// pushes share `limit` until the host takes them. A client that misses one gets no more, and is dropped.
    pub(crate) fn output_for_push(&mut self, id: ClientId, size: usize, limit: usize) -> Option<&mut Reply> {
        self.output(id)?;
        let index = self.index(id)?;
        let client = &mut self.all[index];
        client.is_flooded |= self.pushed.saturating_add(size) > limit;
        if client.is_flooded {
            return None;
        }
        self.pushed += size;
        Some(&mut client.out)
    }

    /// Visits each client that `output` was asked for since the last time.
    pub(crate) fn drain_news(&mut self, mut visit: impl FnMut(&mut Client)) {
        let mut news = std::mem::take(&mut self.news);
        self.pushed = 0;
        for id in news.drain(..) {
            if let Some(client) = self.get_mut(id) {
                client.has_news = false;
                visit(client);
            }
        }
        self.news = news;
    }
}
