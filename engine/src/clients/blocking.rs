//! Blocking commands. A blocked client's command is parked, and the same handler runs again when a key is ready.

use super::{ClientId, Roster};
use crate::error::{Error, Result};
use crate::number::{parse_double, parse_int};
use crate::resp::{Args, Mark, Reply, Request};
use crate::table::Row;
use crate::types::Kind;
use crate::{Ctx, DATABASES, NameMap};
use glasskey_protocol::view::TurnKind;
use std::collections::VecDeque;

/// When a blocked command gives up, in Unix milliseconds; never, if none.
#[derive(Clone, Copy)]
pub struct Timeout(Option<i64>);

impl Timeout {
    pub const NEVER: Self = Self(None);

    /// Seconds, which may have a fraction. Zero waits for ever.
    pub fn seconds(word: &[u8], now: i64) -> Result<Self> {
        let seconds = parse_double(word).ok_or(Error::new("ERR timeout is not a float or out of range"))?;
        let millis = (seconds * 1000.0).ceil();
        if millis >= i64::MAX as f64 {
            return Err(Self::TOO_LONG);
        }
        Self::after(millis as i64, now)
    }

    /// Whole milliseconds. Zero waits for ever.
    pub fn millis(word: &[u8], now: i64) -> Result<Self> {
        Self::after(parse_int(word).ok_or(Error::new("ERR timeout is not an integer or out of range"))?, now)
    }

    pub fn deadline(self) -> Option<i64> {
        self.0
    }

    fn after(millis: i64, now: i64) -> Result<Self> {
        match millis {
            ..0 => Err(Error::new("ERR timeout is negative")),
            0 => Ok(Self(None)),
            _ => Ok(Self(Some(now.checked_add(millis).ok_or(Self::TOO_LONG)?))),
        }
    }

    const TOO_LONG: Error = Error::new("ERR timeout is out of range");
}

/// What a handler asked to wait for.
pub struct Wait {
    pub(super) keys: Request,
    kind: Kind,
    timeout: Timeout,
    /// The words to run again, if not the ones that were sent.
    pub rerun_as: Option<Request>,
    /// Run again also when a key is removed or changes type.
    pub needs_keys: bool,
    /// Run again at this time, whatever becomes of the keys.
    pub alarm: Option<i64>,
}

impl Wait {
    fn due(&self) -> Option<i64> {
        self.timeout.0.into_iter().chain(self.alarm).min()
    }
}

pub struct Blocked {
    pub(super) wait: Wait,
    pub(super) db: usize,
    row: &'static Row,
    request: Request,
}

impl Blocked {
    pub(crate) fn keys(&self) -> Args<'_> {
        self.wait.keys.args()
    }
}

#[derive(Default)]
pub struct Blocking {
    /// The clients blocked on each database's keys. They stay with the database's number through SWAPDB.
    pub(super) waiters: [Roster; DATABASES],
    /// Keys with waiters that have been written to, in order.
    pub(super) ready: VecDeque<(usize, Box<[u8]>)>,
    /// The same keys, each with a bit for its databases.
    listed: NameMap<u16>,
    /// Soonest first.
    deadlines: VecDeque<(i64, ClientId)>,
}

impl Blocking {
    pub(crate) fn deadline(&self) -> Option<i64> {
        self.deadlines.front().map(|&(when, _)| when)
    }

    /// The clients that are blocked on a key, first come first.
    pub(crate) fn queue(&self, db: usize, key: &[u8]) -> Option<&VecDeque<ClientId>> {
        self.waiters[db].get(key)
    }

    fn schedule(&mut self, wait: &Wait, id: ClientId) {
        if let Some(when) = wait.due() {
            self.deadlines.insert(self.deadlines.partition_point(|&other| other < (when, id)), (when, id));
        }
    }

    fn unschedule(&mut self, wait: &Wait, id: ClientId) {
        if let Some(Ok(index)) = wait.due().map(|when| self.deadlines.binary_search(&(when, id))) {
            self.deadlines.remove(index);
        }
    }

    #[inline]
    pub(crate) fn signal(&mut self, db: usize, key: &[u8]) {
        if !self.waiters[db].is_empty() && self.waiters[db].get(key).is_some() {
            self.make_ready(db, key);
        }
    }

    fn make_ready(&mut self, db: usize, key: &[u8]) {
        let dbs = self.listed.entry(key.into()).or_default();
        if std::mem::replace(dbs, *dbs | 1 << db) & 1 << db == 0 {
            self.ready.push_back((db, key.into()));
        }
    }

    pub(crate) fn signal_all(&mut self, db: usize) {
        let waiters = std::mem::take(&mut self.waiters[db]);
        waiters.iter().for_each(|(key, _)| self.make_ready(db, key));
        self.waiters[db] = waiters;
    }

    pub(crate) fn forget_ready(&mut self) {
        (self.ready, self.listed) = Default::default();
    }
}

impl Ctx {
    /// Blocks the client until one of `keys` holds a `kind`; the handler then runs again from the start. On timeout
    /// the reply is a null array. False where a command cannot block, as inside MULTI: the handler replies instead.
    #[must_use]
    pub fn block(&mut self, keys: Args<'_>, kind: Kind, timeout: Timeout) -> bool {
        self.wait_for(keys, kind, timeout).is_some()
    }

    /// The same, for a handler with more to say about the wait.
    pub fn wait_for(&mut self, keys: Args<'_>, kind: Kind, timeout: Timeout) -> Option<&mut Wait> {
        let wait = || Wait { keys: keys.collect(), kind, timeout, rerun_as: None, needs_keys: false, alarm: None };
        self.may_block.then(|| self.wait.insert(wait()))
    }

    /// Has the clients that are blocked on an existing key look at it again.
    #[inline]
    pub fn wake(&mut self, key: &[u8]) {
        self.blocking.signal(self.db, key);
    }

    /// A key was removed, or changed type.
    #[inline]
    pub(crate) fn signal_loss(&mut self, db: usize, key: &[u8]) {
        if !self.blocking.waiters[db].is_empty() && self.is_needed(db, key) {
            self.blocking.signal(db, key);
        }
    }

    pub(crate) fn signal_all_lost(&mut self, db: usize) {
        let keys = self.blocking.waiters[db].iter().filter(|(key, _)| self.is_needed(db, key));
        let keys: Request = keys.map(|(key, _)| key).collect();
        keys.args().for_each(|key| self.blocking.make_ready(db, key));
    }

    /// How many clients have a deadline, how many keys are waited for, and how many of those by a client that needs them.
    pub(crate) fn blocking_totals(&self) -> [usize; 3] {
        let waiters = self.blocking.waiters.iter().enumerate();
        let keys = || waiters.clone().flat_map(|(db, waiters)| waiters.iter().map(move |(key, _)| (db, key)));
        [self.blocking.deadlines.len(), keys().count(), keys().filter(|&(db, key)| self.is_needed(db, key)).count()]
    }

    fn is_needed(&self, db: usize, key: &[u8]) -> bool {
        let waiters = self.blocking.waiters[db].get(key).into_iter().flatten();
        waiters.filter_map(|&id| self.clients.get(id)?.blocked.as_ref()).any(|blocked| blocked.wait.needs_keys)
    }

    /// Parks the current client's command.
    pub(crate) fn park(&mut self, mut wait: Wait, row: &'static Row, words: Args<'_>) {
        let client = self.clients.current_mut();
        let waiters = &mut self.blocking.waiters[self.db];
        for key in wait.keys.args() {
            if waiters.get(key).and_then(VecDeque::back) != Some(&client.id) {
                waiters.add(key, client.id);
            }
        }
        self.blocking.schedule(&wait, client.id);
        let request = wait.rerun_as.take().unwrap_or_else(|| words.collect());
        client.blocked = Some(Blocked { wait, db: self.db, row, request });
    }

    /// Ends a client's wait without replying, and lets it go on with its input.
    pub(crate) fn unblock(&mut self, id: ClientId) {
        let Some(blocked) = self.clients.get_mut(id).and_then(|client| client.blocked.take()) else { return };
        blocked.wait.keys.args().for_each(|key| self.blocking.waiters[blocked.db].remove(key, id));
        self.blocking.unschedule(&blocked.wait, id);
        self.forget_waiter(id);
        self.clients.runnable.push_back(id);
        if self.is_console(id) {
            self.tune_turns();
        }
    }

    pub(crate) fn time_out_blocked(&mut self) {
        while let Some(&(when, id)) = self.blocking.deadlines.front().filter(|(when, _)| *when <= self.now) {
            if self.clients.get(id).and_then(|client| client.blocked.as_ref()?.wait.alarm) == Some(when) {
                self.set_alarm(id, None);
                self.retry(id, None);
                continue;
            }
            self.give_up(id, None);
        }
    }

    fn set_alarm(&mut self, id: ClientId, alarm: Option<i64>) {
        let blocked = self.clients.get_mut(id).and_then(|client| client.blocked.as_mut());
        if let Some(Blocked { wait, .. }) = blocked.filter(|blocked| blocked.wait.alarm != alarm) {
            self.blocking.unschedule(wait, id);
            wait.alarm = alarm;
            self.blocking.schedule(wait, id);
        }
    }

    /// Ends a client's wait with an error, or else as its timeout would.
    pub fn give_up(&mut self, id: ClientId, error: Option<Error>) {
        let copies = self.awaited_copies(id);
        let mut released = None;
        self.clients.output(id);
        if let Some(client) = self.clients.get_mut(id) {
            let mut out = client.out.detach();
            let mark = out.mark();
            let is_migrate = client.blocked.as_ref().is_some_and(|blocked| blocked.row.name == "migrate");
            match (&error, copies) {
                (Some(error), _) => out.error(error),
                (None, Some(copies)) => copies.reply(&mut out),
                (None, None) if is_migrate => out.ok(),
                (None, None) => out.null_array(),
            };
            client.hush(&mut out, mark);
            client.traffic.note(0, self.now);
            client.out = out;
            if let Some(&Blocked { row, wait: Wait { timeout, .. }, .. }) = client.blocked.as_ref() {
                let is_late = timeout.0.is_some_and(|when| when <= self.now);
                let kind = if is_late { TurnKind::TimedOut } else { TurnKind::Released };
                released = Some((kind, row, client.out.since(mark).to_vec()));
                self.count_call(row, 0);
                error.inspect(|error| self.count_failure(row, error));
            }
        }
        self.unblock(id);
        if let Some((kind, row, reply)) = released {
            self.note_release(kind, id, row, &reply);
        }
    }

    /// Serves the clients blocked on keys that the last command wrote, in the order they blocked.
    #[inline]
    pub(crate) fn serve_blocked(&mut self) {
        while let Some((db, key)) = self.blocking.ready.pop_front() {
            self.serve_key(db, &key);
        }
    }

    fn serve_key(&mut self, db: usize, key: &[u8]) {
        if self.blocking.ready.is_empty() {
            self.blocking.listed = NameMap::default();
        } else if let Some(dbs) = self.blocking.listed.get_mut(key) {
            *dbs &= !(1 << db);
        }
        let caller = self.clients.current;
        let mut passed = 0;
        let is_needed = self.kind_in(db, key).is_none() && self.is_needed(db, key);
        while let Some(&id) = self.blocking.waiters[db].get(key).and_then(|waiters| waiters.get(passed)) {
            let kind = self.kind_in(db, key);
            if kind.is_none() && !is_needed {
                break;
            }
            let turn_start = self.turn_start();
            if self.retry(id, kind) {
                self.note_served(turn_start, key);
            } else {
                passed += 1;
            }
        }
        self.clients.current = caller;
    }

    /// A reply that leaves its data in place can go to any number of waiters, as a message can.
    fn count_as_push(&mut self, out: &mut Reply, mark: Mark) {
        let (pushed, limit) = (self.clients.pushed + out.since(mark).len(), self.settings.push_limit());
        if pushed <= limit {
            self.clients.pushed = pushed;
        } else {
            out.rewind(mark);
            out.error(
                &format!(
                    "ERR the command ran, but the replies to waiting clients have passed the limit of {limit} bytes"
                )
                .into(),
            );
        }
    }

    /// Runs a blocked client's command again. If it blocks again, it keeps its place and its deadline.
    fn retry(&mut self, id: ClientId, kind: Option<Kind>) -> bool {
        self.clients.enter(id);
        let client = self.clients.current_mut();
        let Some(blocked) =
            client.blocked.take_if(|blocked| blocked.wait.needs_keys || kind == Some(blocked.wait.kind))
        else {
            return false;
        };
        let mut out = client.out.detach();
        let mark = out.mark();
        self.clients.rerunning = true;
        match self.authorize(blocked.row, &blocked.request.args()) {
            Ok(()) => self.run(blocked.row, blocked.request.args(), &mut out),
            Err(error) => {
                self.count_rejection(Some(blocked.row), &error);
                out.error(&error);
                self.note_unrun(TurnKind::Refused, Some(blocked.row), &blocked.request.args(), out.since(mark));
            }
        }
        self.clients.rerunning = false;
        if blocked.row.group.name == "stream" || matches!(blocked.row.name, "blmove" | "brpoplpush") {
            self.count_as_push(&mut out, mark);
        }
        if self.wait.is_none() {
            self.clients.current_mut().traffic.note(0, self.now);
            self.client().hush(&mut out, mark);
        }
        self.restore_output(out);
        self.clients.current_mut().blocked = Some(blocked);
        let wait = self.wait.take();
        match &wait {
            Some(wait) => self.set_alarm(id, wait.alarm),
            None => self.unblock(id),
        }
        wait.is_none()
    }
}
