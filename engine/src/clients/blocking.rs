//! Blocking commands. A blocked client's command is parked, and the same handler runs again when a key is ready.

use super::{ClientId, Roster};
use crate::error::{Error, Result};
use crate::number::parse_double;
use crate::resp::{Args, Request};
use crate::table::Row;
use crate::types::Kind;
use crate::{Ctx, DATABASES};
use std::collections::VecDeque;

/// When a blocked command gives up, in Unix milliseconds; never, if none.
#[derive(Clone, Copy)]
pub struct Timeout(Option<i64>);

impl Timeout {
    /// Seconds, which may have a fraction. Zero waits for ever.
    pub fn seconds(word: &[u8], now: i64) -> Result<Self> {
        let seconds = parse_double(word).ok_or(Error::new("ERR timeout is not a float or out of range"))?;
        let millis = (seconds * 1000.0).ceil();
        if millis >= i64::MAX as f64 {
            return Err(Self::TOO_LONG);
        }
        Self::millis(millis as i64, now)
    }

    pub fn millis(millis: i64, now: i64) -> Result<Self> {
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
    keys: Request,
    kind: Kind,
    timeout: Timeout,
}

pub struct Blocked {
    wait: Wait,
    db: usize,
    row: &'static Row,
    request: Request,
}

#[derive(Default)]
pub struct Blocking {
    /// The clients blocked on each database's keys. They stay with the database's number through SWAPDB.
    waiters: [Roster; DATABASES],
    /// Keys with waiters that have been written to, in order.
    ready: VecDeque<(usize, Box<[u8]>)>,
    /// Soonest first.
    deadlines: VecDeque<(i64, ClientId)>,
}

impl Blocking {
    pub(crate) fn deadline(&self) -> Option<i64> {
        self.deadlines.front().map(|&(when, _)| when)
    }

    #[inline]
    pub(crate) fn signal(&mut self, db: usize, key: &[u8]) {
        if !self.waiters[db].is_empty() && self.waiters[db].get(key).is_some() {
            self.ready.push_back((db, key.into()));
        }
    }

    pub(crate) fn signal_all(&mut self, db: usize) {
        self.ready.extend(self.waiters[db].iter().map(|(key, _)| (db, key.into())));
    }
}

impl Ctx {
    /// Blocks the client until one of `keys` holds a `kind`; the handler then runs again from the start. On timeout
    /// the reply is a null array. False where a command cannot block, as inside MULTI: the handler replies instead.
    #[must_use]
    pub fn block(&mut self, keys: Args<'_>, kind: Kind, timeout: Timeout) -> bool {
        if self.may_block {
            self.wait = Some(Wait { keys: keys.collect(), kind, timeout });
        }
        self.may_block
    }

    /// Parks the current client's command.
    pub(crate) fn park(&mut self, wait: Wait, row: &'static Row, words: Args<'_>) {
        let client = self.clients.current_mut();
        let waiters = &mut self.blocking.waiters[self.db];
        for key in wait.keys.args() {
            if waiters.get(key).and_then(VecDeque::back) != Some(&client.id) {
                waiters.add(key, client.id);
            }
        }
        if let Timeout(Some(when)) = wait.timeout {
            let deadlines = &mut self.blocking.deadlines;
            deadlines.insert(deadlines.partition_point(|&other| other < (when, client.id)), (when, client.id));
        }
        client.blocked = Some(Blocked { wait, db: self.db, row, request: words.collect() });
    }

    /// Ends a client's wait without replying, and lets it go on with its input.
    pub(crate) fn unblock(&mut self, id: ClientId) {
        let Some(blocked) = self.clients.get_mut(id).and_then(|client| client.blocked.take()) else { return };
        blocked.wait.keys.args().for_each(|key| self.blocking.waiters[blocked.db].remove(key, id));
        if let Timeout(Some(when)) = blocked.wait.timeout
            && let Ok(index) = self.blocking.deadlines.binary_search(&(when, id))
        {
            self.blocking.deadlines.remove(index);
        }
        self.clients.runnable.push_back(id);
    }

    pub(crate) fn time_out_blocked(&mut self) {
        while let Some(&(_, id)) = self.blocking.deadlines.front().filter(|(when, _)| *when <= self.now) {
            self.clients.output(id).map(|out| out.null_array());
            if let Some(row) = self.clients.get(id).and_then(|client| Some(client.blocked.as_ref()?.row)) {
                self.count_call(row, 0);
            }
            self.unblock(id);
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
        let caller = self.clients.current;
        let mut passed = 0;
        while let Some(kind) = self.kind_in(db, key)
            && let Some(&id) = self.blocking.waiters[db].get(key).and_then(|waiters| waiters.get(passed))
        {
            if !self.retry(id, kind) {
                passed += 1;
            }
        }
        self.clients.current = caller;
    }

    /// Runs a blocked client's command again. If it blocks again, it keeps its place and its deadline.
    fn retry(&mut self, id: ClientId, kind: Kind) -> bool {
        self.clients.enter(id);
        let client = self.clients.current_mut();
        let Some(blocked) = client.blocked.take_if(|blocked| blocked.wait.kind == kind) else { return false };
        let mut out = client.out.detach();
        self.run(blocked.row, blocked.request.args(), &mut out);
        self.restore_output(out);
        self.clients.current_mut().blocked = Some(blocked);
        let served = self.wait.take().is_none();
        if served {
            self.unblock(id);
        }
        served
    }
}
