//! CLIENT PAUSE. A held command stays in its client's input, and is read again when the pause ends.

use super::{Client, ClientId};
use crate::Ctx;
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::WRITE;

pub struct Pause {
    /// Unix milliseconds.
    pub until: i64,
    /// The real time until which the host wants it too.
    leased_until: i64,
    /// It holds every command, not only those that may write.
    pub all: bool,
    /// In the order they were held.
    held: Vec<ClientId>,
}

/// Whether a command may send something to replicas, whatever its arguments.
pub fn may_write(row: &Row) -> bool {
    row.is(WRITE) || matches!(row.name, "publish" | "spublish" | "pfcount" | "eval" | "evalsha" | "fcall")
}

impl Client {
    /// Whether it is blocked on keys or by a pause.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.blocked.is_some() || self.postponed
    }
}

impl Ctx {
    /// While this is so the data must stay as it is: nothing expires and nothing is evicted.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.clients.pause.is_some()
    }

    /// A second pause can only make the first longer or stricter.
    pub fn pause(&mut self, until: i64, all: bool) {
        let pause = self.clients.pause.get_or_insert(Pause { until, leased_until: i64::MIN, all, held: Vec::new() });
        (pause.until, pause.all) = (pause.until.max(until), pause.all || all);
    }

    pub(crate) fn lease_pause(&mut self, until: i64) {
        self.pause(0, false);
        self.clients.pause.iter_mut().for_each(|pause| pause.leased_until = pause.leased_until.max(until));
    }

    /// A failover holds back writes for as long as it takes.
    #[inline]
    fn timed_pause(&self) -> Option<&Pause> {
        self.clients.pause.as_ref().filter(|pause| pause.all || !self.is_failing_over())
    }

    /// The real time at which the pause ends.
    #[inline]
    pub(crate) fn pause_deadline(&self) -> Option<i64> {
        let pause = self.timed_pause()?;
        Some(self.real_deadline(pause.until)?.max(pause.leased_until))
    }

    pub fn unpause(&mut self) {
        let held = self.clients.pause.take().map(|pause| pause.held);
        self.let_go(held.unwrap_or_default());
    }

    /// Has postponed clients read their input again.
    pub(crate) fn let_go(&mut self, held: Vec<ClientId>) {
        for id in held {
            if let Some(client) = self.clients.get_mut(id) {
                client.postponed = false;
                self.clients.runnable.push_back(id);
            }
        }
        if self.is_failing_over() {
            self.pause(0, false);
        }
    }

    #[inline]
    pub(crate) fn time_out_pause(&mut self) {
        if self.timed_pause().is_some_and(|pause| pause.until <= self.now && pause.leased_until <= self.real) {
            self.unpause();
        }
    }

    /// Holds the current client back, if the pause applies to this command.
    #[cold]
    pub(crate) fn postpone(&mut self, row: &Row, words: &Args<'_>) -> bool {
        let client = self.clients.current();

        let writes = |row, words: &Args<'_>| may_write(row) && !self.scripts.promises_no_writes(row, words);
        let writes = writes(row, words) || client.due_at(row).iter().any(|(row, words)| writes(row, &words.args()));
        let (id, exempt) = (client.id, client.class() == super::Class::Replica);
        let Some(pause) = self.clients.pause.as_mut().filter(|pause| !exempt && (pause.all || writes)) else {
            return false;
        };
        pause.held.push(id);
        self.client().postponed = true;
        true
    }
}
