//! Changing whole databases.

use crate::Ctx;

impl Ctx {
    pub fn flush(&mut self, db: usize) {
        self.break_all_watches(db, None);
        self.signal_all_lost(db);
        let flushed = std::mem::take(&mut self.keyspace.dbs[db]);
        self.keyspace.dbs[db].keys.holds_size = flushed.keys.holds_size;
        self.keyspace.memory -= flushed.memory;
        self.changed_wholesale(flushed.keys.len());
        self.history.has_flushed |= !flushed.keys.is_empty();
        self.keyspace.discard(flushed);
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        if first != second {
            self.break_all_watches(first, Some(second));
            self.break_all_watches(second, Some(first));
            self.keyspace.dbs.swap(first, second);
            self.blocking.signal_all(first);
            self.blocking.signal_all(second);
        }
        self.changed_wholesale(1);
    }

    fn changed_wholesale(&mut self, changes: usize) {
        self.version += 1;
        self.stats.changes += changes as u64;
        self.call.wrote = true;
        self.keyspace.changes.lose_track();
    }
}
