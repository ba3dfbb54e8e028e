//! The engine as a host sees it: bytes and the time go in; bytes, the journal and a deadline come out.

use crate::clients::ClientId;
use crate::clock::{Clock, sooner};
use crate::error::{Error, Result};
use crate::inspect::Inspector;
use crate::journal::{Batch, Sink};
use crate::settings::{Phase, Settings};
use crate::snapshot::Slice;
use crate::{Ctx, DATABASES};
use glasskey_protocol::history::Change;
use glasskey_protocol::later;
use glasskey_protocol::message::{SessionUpdate, Status};
use glasskey_protocol::view::{Query, View};

/// How to start an [`Engine`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The same seed and inputs give the same replies.
    pub seed: u32,
    /// The most data it may hold, in bytes. One reply may be half of that.
    pub data_limit: usize,
    /// Whether to keep the journal, which the host must then take.
    pub journal: bool,
    /// Microseconds of real time since any fixed moment, for durations: the slow log, and the limit on a script. The
    /// default stands still.
    pub stopwatch: fn() -> u64,
    /// Overwrites bytes with ones that nobody can guess, for ACL GENPASS. The default leaves what the seed gave.
    pub entropy: fn(&mut [u8]),
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, data_limit: 512 << 20, journal: false, stopwatch: || 0, entropy: |_| {} }
    }
}

/// What a client has been sent since its output was last taken.
pub struct Output<'a> {
    /// Whose it is.
    pub client: ClientId,
    /// Whole replies and pushes.
    pub bytes: &'a [u8],
    /// For a client with a label, and for a program that has named a key or a channel.
    pub status: Option<Status>,
    /// For a connection from [`Engine::resume_connection`], if its session has changed.
    pub session: Option<SessionUpdate>,
    /// How many bytes it has sent, modulo 2^32, if none of them awaits an answer.
    pub settled: Option<u32>,
    /// The server has closed the connection, and these bytes are its last.
    pub closed: bool,
}

/// A server. Every `now` and deadline is real time, in Unix milliseconds; clients see the [`clock`](Self::clock).
///
/// ```
/// use glasskey_engine::{Engine, Options};
///
/// let mut engine = Engine::new(Options::default());
/// let client = engine.connect(None);
/// engine.receive(client, b"PING\r\n", 0);
/// engine.drain_output(|output| assert_eq!(output.bytes, b"+PONG\r\n"));
/// ```
pub struct Engine {
    pub(crate) cx: Ctx,
    inspector: Inspector,
}

impl Engine {
    /// An empty server with no clients.
    pub fn new(options: Options) -> Self {
        let mut cx = Ctx::new(Settings::new(options.seed, options.data_limit), options.stopwatch);
        if options.journal {
            cx.journal.open(Sink::Store);
        }
        cx.start_meters();
        cx.acl.entropy = options.entropy;
        Self { cx, inspector: Inspector::default() }
    }

    /// Sets a parameter as a line of redis.conf would, before any client connects.
    pub fn configure(&mut self, name: &str, value: &str) -> Result<()> {
        self.cx.configure(&[(name.as_bytes(), value.as_bytes())], Phase::StartUp)
    }

    /// Opens a connection. A label makes it a console, which the views name and the inspector follows.
    pub fn connect(&mut self, label: Option<String>) -> ClientId {
        if label.is_some() {
            self.cx.pubsub.log.get_or_insert_default();
            self.cx.version += 1;
        }
        let id = self.cx.clients.add(label);
        if let Some(client) = self.cx.clients.get_mut(id) {
            self.cx.acl.log_out(client);
        }
        self.cx.enforce_max_clients(id);
        id
    }

    /// Gives a console another label.
    pub fn rename(&mut self, client: ClientId, label: String) {
        if let Some(own) = self.cx.clients.get_mut(client).and_then(|client| client.label.as_mut()) {
            *own = label;
            self.cx.version += 1;
        }
    }

    /// Opens a connection whose output describes its session. Given such a description, from any engine, it carries on
    /// from there without a reply, except that a transaction or a WATCH fails at EXEC. If it cannot, it is closed.
    pub fn resume_connection(&mut self, label: Option<String>, session: &[u8]) -> ClientId {
        let id = self.connect(label);
        self.cx.resume_session(id, session)
    }

    /// Takes such a connection back to a session that it had.
    pub fn rewind_connection(&mut self, client: ClientId, session: &[u8]) {
        self.cx.rewind_session(client, session);
    }

    /// Opens a connection for a socket, with the addresses of the client's end and of the server's.
    pub fn accept(&mut self, addresses: [String; 2], now: i64) -> ClientId {
        let id = self.connect(None);
        if let Some(client) = self.cx.clients.get_mut(id) {
            client.socket = Some(addresses);
            client.traffic.note(0, self.cx.clock.read(now));
        }
        id
    }

    /// Says how much of a client's output is waiting in its socket, for `client-output-buffer-limit`. Then tick.
    pub fn report_unread(&mut self, client: ClientId, bytes: usize) {
        self.cx.clients.output(client);
        if let Some(client) = self.cx.clients.get_mut(client) {
            client.traffic.unread = bytes;
            if client.output_room() > 0 && std::mem::take(&mut client.is_stalled) {
                let id = client.id;
                self.cx.clients.runnable.push_back(id);
            }
        }
    }

    /// Makes a socket's client a program that a page shows. Its output says what its last commands were about, and
    /// its commands wait while too much is [unread](Self::report_unread).
    pub fn show_program(&mut self, client: ClientId) {
        if let Some(client) = self.cx.clients.get_mut(client) {
            client.is_program = true;
            self.cx.version += 1;
        }
    }

    /// Whether a client is blocked or paused.
    pub fn is_held(&self, client: ClientId) -> bool {
        self.cx.clients.get(client).is_some_and(|client| client.is_held())
    }

    /// Whether a client has commands that wait only for its output to be taken or read.
    pub fn is_behind(&self, client: ClientId) -> bool {
        self.cx.clients.get(client).is_some_and(|client| client.is_stalled)
            || self.cx.clients.runnable.contains(&client)
    }

    /// Closes a connection, with its waits, watches and subscriptions.
    pub fn disconnect(&mut self, client: ClientId) {
        self.cx.see_off(client);
        self.cx.clients.remove(client);
        self.cx.version += 1;
    }

    /// Takes bytes from a client, which need not be whole commands, and runs what it can.
    pub fn receive(&mut self, client: ClientId, bytes: &[u8], now: i64) {
        self.advance(now);
        self.cx.stats.bytes_received += bytes.len() as u64;
        self.cx.feed(client, bytes);
        self.resume();
    }

    /// Lets time pass. Call it when the [`deadline`](Self::deadline) comes; at other times it does no harm.
    pub fn tick(&mut self, now: i64) {
        self.advance(now);
        if self.cx.migration.is_under_way() {
            return self.resume();
        }
        self.cx.serve_blocked();
        if !self.cx.is_paused() {
            self.cx.sweep();
            self.cx.end_chore("expire-cycle");
            if self.cx.keyspace.eviction.due {
                self.cx.evict();
            }
        }
        self.cx.serve_blocked();
        // A client whose wait has just ended is not idle: it has yet to be answered.
        if !self.has_backlog() {
            self.cx.close_idle_clients();
        }
        self.resume();
    }

    pub(crate) fn advance(&mut self, now: i64) {
        self.cx.run_at(now);
        self.cx.wake_meters();
        self.cx.time_out_pause();
        if !self.cx.migration.is_under_way() {
            self.cx.time_out_blocked();
        }
    }

    /// Goes on with the clients that were blocked. One that is waiting for its output to be taken stays queued.
    pub(crate) fn resume(&mut self) {
        self.cx.tend_migration();
        for _ in 0..self.cx.clients.runnable.len() {
            if let Some(client) = self.cx.clients.runnable.pop_front() {
                self.cx.feed(client, &[]);
            }
        }
        self.cx.tend_disk();
        self.cx.tend_replicas();
        self.cx.settle_clients();
    }

    /// When [`tick`](Self::tick) next has work, which may be at once.
    pub fn deadline(&self) -> Option<i64> {
        let migration = self.cx.migration.deadline(self.cx.real);
        if self.cx.migration.is_under_way() {
            return migration;
        }
        let runnable = self.has_backlog().then_some(self.cx.now);
        let background = match &self.cx.clients.pause {
            Some(_) => None,
            None if self.cx.keyspace.eviction.due => Some(self.cx.now),
            None => self.cx.sweep_deadline(),
        };
        let clients = sooner(runnable, sooner(self.cx.blocking.deadline(), self.cx.idle_deadline()));
        let durability = sooner(self.cx.disk_deadline(), self.cx.replication_deadline());
        let on_clock = sooner(clients, sooner(background, durability)).and_then(|when| self.cx.real_deadline(when));
        sooner(on_clock, sooner(self.cx.pause_deadline(), migration))
    }

    /// Whether commands that have arrived, and are not blocked, have yet to run.
    pub fn has_backlog(&self) -> bool {
        !self.cx.clients.runnable.is_empty()
    }

    /// Whether a client is waiting for a [`tick`](Self::tick), rather than only background work.
    pub fn is_awaited(&self) -> bool {
        self.has_backlog()
            || self.cx.blocking.deadline().is_some()
            || self.cx.replication.is_awaited()
            || self.cx.is_paused()
            || self.cx.migration.is_under_way()
    }

    /// Hands over each client's output.
    pub fn drain_output(&mut self, mut deliver: impl FnMut(Output<'_>)) {
        let mut closed = Vec::new();
        self.cx.clients.drain_news(|client| {
            let status = (client.label.is_some() || client.focus.is_some()).then(|| client.take_status());
            let session = if client.outlasts_engine() { client.take_session() } else { None };
            if status.is_some() || session.is_some() || client.closing || !client.out.bytes().is_empty() {
                let (bytes, settled) = (client.out.bytes(), client.settled());
                deliver(Output { client: client.id, bytes, status, session, settled, closed: client.closing });
            }
            self.cx.stats.bytes_sent += client.out.bytes().len() as u64;
            client.traffic.bytes_out += client.out.bytes().len() as u64;
            client.out.clear();
            if client.closing {
                closed.push(client.id);
            }
        });
        closed.into_iter().for_each(|client| self.disconnect(client));
    }

    /// Whether SHUTDOWN has closed every connection since the last call. The engine goes on unless the host ends it.
    pub fn take_shutdown(&mut self) -> bool {
        std::mem::take(&mut self.cx.shut_down)
    }

    /// What CLIENT PAUSE WRITE does, for a host that has no password. It ends in real time, whatever the clock does.
    pub fn pause_writes(&mut self, until: i64) {
        self.cx.lease_pause(until);
    }

    /// For an owner who is locked out: default settings, no users, no passwords and no pause. The data and the
    /// functions stay.
    pub fn reset_settings(&mut self, now: i64) {
        self.cx.set_real_time(now);
        let before = self.cx.begin_step(false);
        self.cx.reset_settings();
        self.cx.journal.write(None, true, |record| _ = record.word(b"@defaults"));
        self.cx.reset_users();
        self.cx.journal.end_unit(false);
        self.cx.end_change(before, Change::SettingsReset);
        self.cx.unpause();
        self.cx.version += 1;
    }

    /// The changes since the last call.
    pub fn take_journal(&mut self) -> Option<Batch> {
        self.cx.journal.take_batch()
    }

    /// Answers every command with this error, while the data cannot be had.
    pub fn refuse_commands(&mut self, error: Option<Error>) {
        self.cx.refusal = error;
    }

    /// Whether [`take_journal`](Self::take_journal) has anything to give.
    pub fn has_journal(&self) -> bool {
        self.cx.journal.has_batch()
    }

    /// Makes a batch's changes again, and carries on numbering from its end.
    pub fn replay(&mut self, batch: &Batch) -> Result<()> {
        self.replay_to(batch.end, &batch.bytes)
    }

    /// The same, for the bytes of a batch that ends at this position.
    pub fn replay_to(&mut self, end: u64, batch: &[u8]) -> Result<()> {
        let end = crate::journal::saved_position(end)?;
        later(|| self.cx.replay(batch))?;
        self.cx.journal.position = end;
        Ok(())
    }

    /// Begins a snapshot of this moment in the journal. Commands may go on while its slices are taken.
    pub fn begin_snapshot(&mut self) {
        self.cx.begin_snapshot();
    }

    /// The next slice, of about `size` bytes or one key; none if no snapshot is under way.
    pub fn next_slice(&mut self, size: usize) -> Option<Slice> {
        self.cx.next_slice(size)
    }

    /// Ends the snapshot under way, if there is one.
    pub fn abandon_snapshot(&mut self) {
        self.cx.abandon_snapshot();
    }

    /// Forgets the data, the settings, the clock and the journal, before loading. Clients stay, and their watches break.
    pub fn clear(&mut self, now: i64) {
        self.cx.clock = Clock::REAL;
        self.cx.set_real_time(now);
        (0..DATABASES).for_each(|db| self.cx.flush(db));
        self.cx.abandon_snapshot();
        self.cx.witness.forget();
        self.cx.scripts.functions = Default::default();
        self.cx.reset_settings();
        self.cx.forget_users();
        self.cx.invalidate_everything();
        self.cx.clear_disk();
        self.cx.clear_replication();
        self.cx.journal.take_batch();
        self.cx.history.clear();
        self.cx.journal.recording = None;
        (self.cx.journal.position, self.cx.stats.changes) = (0, 0);
        self.cx.break_every_watch();
    }

    /// Makes room for this many keys in each database, before a load.
    pub fn make_room_for_keys(&mut self, counts: &[u64]) {
        (0..DATABASES).zip(counts).for_each(|(db, &keys)| self.cx.make_room_for_keys(db, keys));
    }

    /// Loads a snapshot's slices, in order, into an empty server. Then replay the later batches and tick.
    pub fn load_slice(&mut self, slice: &[u8]) -> Result<()> {
        later(|| self.cx.load_slice(slice))
    }

    /// How many units the journal has had.
    pub fn position(&self) -> u64 {
        self.cx.journal.position
    }

    /// How many keys each database has, with those that have expired and are not yet reaped.
    pub fn key_counts(&self) -> [u64; DATABASES] {
        std::array::from_fn(|db| self.cx.keyspace.keys(db).len() as u64)
    }

    /// The bytes that the data takes.
    pub fn data_size(&self) -> usize {
        self.cx.keyspace.memory()
    }

    /// Rises whenever something that a view may show changes.
    pub fn version(&self) -> u64 {
        self.cx.version
    }

    /// Looks at the server, and changes nothing that a client could see.
    pub fn inspect(&mut self, query: &Query, now: i64) -> View {
        self.cx.run_at(now);
        self.inspector.view(&mut self.cx, query)
    }
}
