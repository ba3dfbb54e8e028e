//! The latest turns that clients took on the one thread, for the sequence diagram.
//!
//! A learner opens it after typing, so consoles are always noted, and so is what a program does to a console's watch or
//! wait. A program's other commands are noted only while the page keeps asking. A command is noted when it ends, ahead
//! of whatever was noted in its course; that costs any other command a few loads and a test.

use super::{Client, ClientId, Silence};
use crate::meters::activity::line;
use crate::meters::sampling::{Lease, Sampler};
use crate::resp::{Args, Mark, Reply};
use crate::table::Row;
use crate::table::flags::{ADMIN, NO_AUTH};
use crate::{Ctx, DATABASES};
use glasskey_protocol::view::{ClientsView, Excerpt, Queue, Stance, Turn, TurnKind};

const MOST_TURNS: usize = 120;
/// Of one transaction or script.
const MOST_INNER: u64 = 24;
const UNSAMPLED: u32 = 12;
const MOST_KEYS: usize = 3;
const MOST_WAITERS: usize = 8;
const KEY_BYTES: usize = 100;
const REPLY_BYTES: usize = 160;

#[derive(Default)]
pub struct Turns {
    noted: Vec<Turn>,
    last_id: u64,
    lease: Option<Lease>,
    sampler: Sampler,
    /// The lease holds or a console is blocked, so a program's command may be worth noting.
    is_alert: bool,
    /// How many commands have been noted inside the one under way.
    inner: u64,
    /// The commands that CONFIG RESETSTAT took out of the statistics.
    pub(crate) uncounted: u64,
}

/// Where things stood when a command began.
#[derive(Clone, Copy)]
pub struct TurnStart {
    last_id: u64,
    commands: u64,
    ready: usize,
}

fn excerpt(key: &[u8]) -> Excerpt {
    Excerpt::cut(key, KEY_BYTES)
}

fn stance(client: &Client) -> Stance {
    Stance {
        watched: client.watches.keys().take(MOST_KEYS).map(excerpt).collect(),
        watches: client.watches.len() as u32,
        is_broken: client.watches.is_broken(),
        queued: client.transaction.as_ref().map(|transaction| transaction.queue.len() as u32),
    }
}

/// A reply that may quote a password keeps only its first word, and EXEC's only its length.
fn shown_reply(row: Option<&Row>, reply: &[u8]) -> Excerpt {
    let is_private =
        row.is_none_or(|row| row.is(ADMIN | NO_AUTH) || row.name.starts_with("acl") || row.name == "migrate");
    if !is_private && row.is_some_and(|row| row.name != "exec" || reply.starts_with(b"-")) {
        return Excerpt::cut(reply, REPLY_BYTES);
    }
    let end = reply.iter().position(|byte| b" \r".contains(byte));
    let start = end.map(|end| [&reply[..end], b"\r\n"].concat()).unwrap_or_default();
    Excerpt { bytes: start.into(), len: reply.len() as u32 }
}

impl Ctx {
    pub(crate) fn view_clients(&mut self) -> ClientsView {
        self.turns.lease.get_or_insert_default().renew(self.real, ClientsView::LEASE);
        self.turns.is_alert = true;
        let mut view = ClientsView {
            turns: self.turns.noted.clone(),
            ran: self.commands_run(),
            connected: self.clients.open().count() as u32,
            blocked: self.clients.open().filter(|client| client.blocked.is_some()).count() as u32,
            spare_key: self.spare_key(),
        };
        view.peers(&|peer| peer.label = self.clients.peer(peer.id).label.or(peer.label.take()));
        view
    }

    fn spare_key(&self) -> String {
        let is_used = |db: usize, key: &[u8]| {
            let is_awaited = self.watchers[db].get(key).is_some() || self.blocking.waiters[db].get(key).is_some();
            is_awaited || self.keyspace.keys(db).get(key).is_some()
        };
        let mut names = (1..10).chain(self.now..).map(|number| format!("demo:{number}"));
        names.find(|name| !(0..DATABASES).any(|db| is_used(db, name.as_bytes()))).unwrap_or_default()
    }

    fn commands_run(&self) -> u64 {
        self.turns.uncounted + self.stats.commands
    }

    #[inline]
    pub(crate) fn turn_start(&self) -> TurnStart {
        TurnStart { last_id: self.turns.last_id, commands: self.stats.commands, ready: self.blocking.ready.len() }
    }

    /// After each handler, in a transaction or a script too.
    #[inline]
    pub(crate) fn end_turn(
        &mut self,
        turn_start: TurnStart,
        is_console: bool,
        row: &Row,
        words: &Args<'_>,
        (out, mark): (&Reply, Mark),
    ) {
        if is_console | self.turns.is_alert | (self.turns.last_id != turn_start.last_id) {
            self.note_call_turn(turn_start, row, words, out.since(mark));
        }
    }

    #[cold]
    fn note_call_turn(&mut self, turn_start: TurnStart, row: &Row, words: &Args<'_>, reply: &[u8]) {
        if self.wait.is_some() || self.loading {
            return;
        }
        let (client, is_woken) = (self.clients.current(), self.clients.rerunning);
        let (id, is_silent) = (client.id, client.silence != Silence::None);
        let is_inner = !is_woken && client.last_command.is_some_and(|sent| sent.id != row.id);
        let ready = self.blocking.ready.iter().skip(turn_start.ready);
        let readied: Vec<Excerpt> = ready.clone().take(MOST_KEYS).map(|(_, key)| excerpt(key)).collect();
        let mut waiters = ready.flat_map(|(db, key)| self.blocking.waiters[*db].get(key)).flatten();
        let matters = self.turns.last_id != turn_start.last_id || waiters.any(|&waiter| self.is_console(waiter));
        let matters = matters || (is_woken && self.is_followed(id));
        if !is_inner {
            self.turns.inner = 0;
        }
        if !matters && (self.turns.inner >= MOST_INNER || !self.takes_turn(id, row, is_woken)) {
            return;
        }
        self.turns.inner += u64::from(is_inner);
        let mut turn = self.turn(if is_woken { TurnKind::Woken } else { TurnKind::Ran }, id, Some((row, words)), None);
        turn.began = (self.turns.uncounted + turn_start.commands).min(turn.ended.saturating_sub(1));
        turn.reply = shown_reply(Some(row), if is_silent && !is_inner { b"" } else { reply });
        turn.readied = readied;
        let noted = &mut self.turns.noted;
        let at = noted.iter().rposition(|earlier| earlier.id <= turn_start.last_id).map_or(0, |at| at + 1);
        noted[at..].iter_mut().for_each(|inner| inner.depth += 1);
        noted.insert(at, turn);
        self.trim_turns();
    }

    pub(super) fn is_console(&self, id: ClientId) -> bool {
        self.clients.get(id).is_some_and(|client| client.label.is_some())
    }

    /// A console, or a program in the picture that is being looked at or was last seen waiting.
    pub(super) fn is_followed(&self, id: ClientId) -> bool {
        self.is_console(id)
            || self.last_turn(id).is_some_and(|turn| self.turns.lease.is_some() || turn.kind == TurnKind::Blocked)
    }

    fn last_turn(&self, id: ClientId) -> Option<&Turn> {
        self.turns.noted.iter().rfind(|turn| turn.client.id == id)
    }

    /// Whether to note a command that nothing else depends on. A program's waits count while a console waits too.
    fn takes_turn(&mut self, id: ClientId, row: &Row, is_wait: bool) -> bool {
        if self.turns.lease.take_if(|lease| lease.has_lapsed(self.real)).is_some() {
            self.tune_turns();
        }
        let is_console = self.is_console(id);
        (is_console || self.turns.lease.is_some() || (is_wait && self.turns.is_alert))
            && self.turns.sampler.takes(self.real, row, is_console, UNSAMPLED)
    }

    /// Follows the end of the lease, or a console's beginning or ceasing to wait.
    pub(super) fn tune_turns(&mut self) {
        let waits = |client: &Client| client.label.is_some() && client.blocked.is_some();
        self.turns.is_alert = self.turns.lease.is_some() || self.clients.iter().any(waits);
    }

    /// The current client's command was queued, refused or blocked. `row` is none if there is no such command.
    #[inline]
    pub(crate) fn note_unrun(&mut self, kind: TurnKind, row: Option<&Row>, words: &Args<'_>, reply: &[u8]) {
        if self.turns.is_alert || self.clients.current().label.is_some() {
            self.note_unrun_turn(kind, row, words, reply);
        }
    }

    #[cold]
    fn note_unrun_turn(&mut self, kind: TurnKind, row: Option<&Row>, words: &Args<'_>, reply: &[u8]) {
        let client = self.clients.current();
        let (id, is_blocked, is_silent) = (client.id, kind == TurnKind::Blocked, client.silence != Silence::None);
        let key = client.blocked.as_ref().and_then(|blocked| blocked.wait.keys.args().next()).map(excerpt);
        if is_blocked && self.is_console(id) {
            self.turns.is_alert = true;
        } else if !self.takes_turn(id, row.unwrap_or(&crate::table::rows()[0]), is_blocked) {
            // A long queue is sampled, but its newest command stays in sight, so that its length is true.
            let noted = &mut self.turns.noted;
            match noted.iter().rposition(|turn| turn.client.id == id) {
                Some(at) if kind == TurnKind::Queued && noted[at].kind == kind => _ = noted.remove(at),
                _ => return,
            }
        }
        let mut turn = self.turn(kind, id, row.map(|row| (row, words)), key);
        if row.is_none() {
            // The arguments of a mistyped AUTH are no less secret.
            turn.line = line(&mut words.clone().take(1)) + if words.len() > 1 { " …" } else { "" };
        }
        turn.reply = shown_reply(row, if is_silent { b"" } else { reply });
        self.turns.noted.push(turn);
        self.trim_turns();
    }

    /// Something befell a client that is not running a command.
    pub(crate) fn note_fate(&mut self, kind: TurnKind, id: ClientId, key: Option<&[u8]>) -> Option<&mut Turn> {
        if !self.is_followed(id) || (kind == TurnKind::Left && self.last_turn(id).is_none()) {
            return None;
        }
        let turn = self.turn(kind, id, None, key.map(excerpt));
        self.trim_turns();
        self.turns.noted.push(turn);
        self.turns.noted.last_mut()
    }

    /// A client's wait has ended with this reply, and its command has not run again.
    pub(super) fn note_release(&mut self, kind: TurnKind, id: ClientId, row: &Row, reply: &[u8]) {
        if let Some(turn) = self.note_fate(kind, id, None) {
            (turn.command, turn.reply) = (row.name.into(), shown_reply(Some(row), reply));
            turn.began = turn.began.saturating_sub(1);
        }
    }

    /// Names the key that woke a client, if the waking was noted.
    pub(super) fn note_served(&mut self, turn_start: TurnStart, key: &[u8]) {
        if self.turns.last_id != turn_start.last_id {
            let woken = self.turns.noted.iter_mut().rfind(|turn| turn.id == self.turns.last_id);
            woken.into_iter().for_each(|turn| turn.key = Some(excerpt(key)));
        }
    }

    fn turn(&mut self, kind: TurnKind, id: ClientId, call: Option<(&Row, &Args<'_>)>, key: Option<Excerpt>) -> Turn {
        self.turns.last_id += 1;
        self.version += u64::from(self.turns.lease.is_some());
        let (client, ran) = (self.clients.get(id), self.commands_run());
        Turn {
            id: self.turns.last_id,
            depth: 0,
            kind,
            client: self.clients.peer(id),
            name: client.map(|client| String::from_utf8_lossy(&excerpt(&client.name).bytes).into()).unwrap_or_default(),
            began: ran,
            ended: ran,
            arrival: client.map_or(0, |client| client.traffic.bytes_in),
            command: call.map_or("", |(row, _)| row.name).into(),
            line: call.map(|(row, words)| line(&mut super::secrets::redacted(row, words.clone()))).unwrap_or_default(),
            reply: Excerpt::default(),
            key,
            readied: Vec::new(),
            stance: client.map(stance).unwrap_or_default(),
            queues: self.queues(id, kind),
        }
    }

    /// First the queues that this client joins, then those that were last shown, then any.
    fn queues(&self, id: ClientId, kind: TurnKind) -> Vec<Queue> {
        // A client that is being answered has yet to be taken out of its queues.
        let gone = Some(id).filter(|_| matches!(kind, TurnKind::Woken | TurnKind::Refused));
        let mut queues: Vec<Queue> = Vec::new();
        let mut add = |db: usize, key: &[u8]| {
            let Some(waiters) = self.blocking.waiters[db].get(key) else { return };
            let (key, len) = (excerpt(key), waiters.len() - usize::from(gone.is_some_and(|id| waiters.contains(&id))));
            if len > 0
                && queues.len() < MOST_KEYS
                && !queues.iter().any(|queue| (queue.db, &queue.key) == (db as u8, &key))
            {
                let waiters = waiters.iter().filter(|&&waiter| Some(waiter) != gone).take(MOST_WAITERS);
                let first = waiters.map(|&waiter| self.clients.peer(waiter)).collect();
                queues.push(Queue { db: db as u8, key, first, len: len as u32 });
            }
        };
        if let Some(blocked) = self.clients.get(id).and_then(|client| client.blocked.as_ref()) {
            blocked.wait.keys.args().take(MOST_KEYS).for_each(|key| add(blocked.db, key));
        }
        let shown = self.turns.noted.last().into_iter().flat_map(|turn| &turn.queues);
        shown.for_each(|queue| add(queue.db.into(), &queue.key.bytes));
        for (db, waiters) in self.blocking.waiters.iter().enumerate() {
            waiters.iter().take(MOST_KEYS).for_each(|(key, _)| add(db, key));
        }
        queues
    }

    /// Forgets the oldest turn with all that happened in its course. Programs have half the room to themselves, so that
    /// their flood does not wash out what was typed.
    fn trim_turns(&mut self) {
        let noted = &mut self.turns.noted;
        while noted.len() > MOST_TURNS {
            let end_of = |at: usize| at + 1 + noted[at + 1..].iter().take_while(|turn| turn.depth > 0).count();
            let is_untyped = |turn: &Turn| turn.client.label.is_none();
            let is_routine = |&at: &usize| noted[at].depth == 0 && noted[at..end_of(at)].iter().all(is_untyped);
            let is_crowded = noted.iter().filter(|turn| is_untyped(turn)).count() > MOST_TURNS / 2;
            let at = (0..noted.len()).filter(|_| is_crowded).find(is_routine).unwrap_or(0);
            noted.drain(at..end_of(at));
        }
    }
}
