//! What a replica lets its own clients do.

use crate::clients::may_write;
use crate::error::{Error, Result};
use crate::keyspace::Access;
use crate::resp::Args;
use crate::script::flags::{ALLOW_STALE, NO_WRITES, UNDECLARED};
use crate::table::Row;
use crate::table::flags::{STALE, WRITE};
use crate::{Ctx, DATABASES};

const READ_ONLY: Error = Error::new("READONLY You can't write against a read only replica.");
pub const PRIMARY_DOWN: Error =
    Error::new("MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.");

impl Ctx {
    /// Whether the link is down, and `replica-serve-stale-data` forbids answering meanwhile.
    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_replica() && !self.settings.durability.serves_stale && self.is_cut_off()
    }

    pub(super) fn require_writable_replica(&self) -> Result<()> {
        if self.settings.durability.read_only && !self.obeys() { Err(READ_ONLY) } else { Ok(()) }
    }

    /// What a replica asks of a client's command, and of those that an EXEC would run.
    pub(super) fn admit_on_replica(&mut self, row: &Row, words: &Args<'_>) -> Result<()> {
        let client = self.clients.current();
        let queued = client.due_at(row).iter();
        let (mut writes, mut needs_link) = (false, false);
        for (row, words) in queued.map(|(row, words)| (*row, words.args())).chain([(row, words.clone())]) {
            let declared = self.scripts.declared(row, &words).filter(|flags| flags & UNDECLARED == 0);
            writes |= declared.map_or(row.is(WRITE), |flags| flags & NO_WRITES == 0);
            needs_link |= declared.map_or(!row.is(STALE), |flags| flags & ALLOW_STALE == 0);
        }
        if writes {
            self.require_writable_replica()?;
        }
        // A subscriber is first told that it may not send this at all.
        let is_confined = client.subscriptions.any() && !client.resp3() && row.name != "ping";
        if needs_link && self.is_stale() && !is_confined {
            return Err(PRIMARY_DOWN);
        }
        if !self.settings.durability.read_only && may_write(row) {
            let bit = 1 << client.db;
            for (key, _) in row.find_keys(words.clone()) {
                *self.replication.local_keys.entry(key.into()).or_default() |= bit;
            }
        }
        Ok(())
    }

    /// When a writable replica next looks at the keys that its own clients wrote, which no primary will delete.
    pub(super) fn local_expiry(&self) -> Option<i64> {
        let is_wanted = !self.replication.local_keys.is_empty() && self.settings.active_expiry && !self.is_paused();
        is_wanted.then(|| self.after(self.replication.swept_at, 1000))
    }

    pub(super) fn expire_local_keys(&mut self) {
        if self.local_expiry().is_none_or(|when| when > self.now) {
            return;
        }
        self.replication.swept_at = self.now;
        // The keys of a transaction are noted as it is queued.
        let is_queuing = self.clients.open().any(|client| client.transaction.is_some() && !client.link.is_primary);
        let mut keys = std::mem::take(&mut self.replication.local_keys);
        keys.retain(|key, dbs| {
            for db in (0..DATABASES).filter(|db| 1 << db & { *dbs } != 0).collect::<Vec<_>>() {
                let lives =
                    |cx: &mut Self| cx.slot(key, Access::Quiet).object().is_some_and(|it| it.expiry().is_some());
                if !self.in_db(db, lives) && !is_queuing {
                    *dbs &= !(1 << db);
                }
                self.journal.end_unit(false);
            }
            *dbs != 0
        });
        self.replication.local_keys = keys;
    }
}
