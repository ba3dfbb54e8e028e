//! Replacing the data with what is on the disk: DEBUG RELOAD and DEBUG LOADAOF.
//!
//! The files are loaded into a spare server, so a failure changes nothing. Its keys are then moved over, and journalled
//! as a snapshot would hold them, so that a saved workspace reopens with the same data in the same encodings.

use super::{Loaded, Task};
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::script::Policy;
use crate::snapshot::{Origin, SliceWriter};
use crate::types::dict::Node;
use crate::{Ctx, DATABASES};

const SLICE: usize = 1 << 20;

impl Ctx {
    /// `existing` decides what becomes of the keys that are there already, as it does for libraries.
    pub fn reload_rdb(&mut self, save_first: bool, existing: Policy) -> Result<()> {
        if save_first {
            self.save()?;
        }
        let mut spare = self.spare();
        let file = self.disk.rdb.as_ref().ok_or(Error::new("ERR Error trying to load the RDB dump: there is none"))?;
        let loaded = spare.load_rdb(file, self.is_replica())?;
        self.adopt(spare, existing)?;
        self.disk.last_load = loaded;
        if !save_first {
            self.outdate_aof();
        }
        Ok(())
    }

    pub fn reload_aof(&mut self) -> Result<()> {
        // Inside a transaction, its earlier writes must reach the file first.
        self.journal.end_unit(true);
        let mut spare = self.spare();
        let (base, commands) = self.whole_aof()?;
        spare.load_rdb(base, true)?;
        spare.replay(commands)?;
        self.adopt(spare, Policy::Flush)?;
        self.disk.saved_changes = self.stats.changes;
        Ok(())
    }

    /// After an import. Neither replicas nor the AOF have heard of its keys, so both begin again.
    pub(crate) fn restart_logs(&mut self, loaded: Loaded) {
        self.clear_replication();
        self.discard_aof();
        (self.disk.last_load, self.disk.resting) = (loaded, false);
    }

    /// Takes all of a primary's file in place of the data, or none of it. Returns the database that the stream goes on in.
    pub(crate) fn load_primary_file(&mut self, file: &[u8]) -> Result<usize> {
        let mut spare = self.spare();
        let (loaded, db) = (spare.load_rdb(file, true)?, spare.replication.loaded.db);
        self.adopt(spare, Policy::Flush)?;
        self.journal.end_unit(false);
        self.disk.last_load = loaded;
        Ok(db)
    }

    /// After a full resync the old files describe other data. The primary's becomes `dump.rdb`, unless the load is
    /// diskless, and the AOF begins again.
    pub(crate) fn rebase_disk(&mut self, file: Vec<u8>) {
        (self.disk.job, self.disk.resting) = (None, false);
        self.discard_aof();
        if self.settings.text("repl-diskless-load") == b"disabled" && file.len() <= self.room() / 2 {
            self.keep_rdb(file, self.stats.changes);
        }
        if self.settings.durability.append_only {
            self.begin_job(Task::Rewrite);
            self.end_job();
        }
    }

    /// A server with our settings and no data.
    pub(crate) fn spare(&self) -> Self {
        let mut spare = Self::new(self.settings.clone(), self.stopwatch);
        (spare.real, spare.settings.is_replica) = (self.real, false);
        spare.set_time(self.now);
        spare
    }

    fn adopt(&mut self, mut spare: Self, existing: Policy) -> Result<()> {
        let clashes = |db| spare.keyspace.keys(db).iter().any(|new| self.keyspace.keys(db).get(new.key()).is_some());
        if existing == Policy::Append && (0..DATABASES).any(clashes) {
            return Err(Error::new("ERR Error trying to load the RDB dump: it has a key that exists. Add MERGE."));
        }
        if existing != Policy::Flush {
            self.reserve(spare.keyspace.memory() as u64)?;
        }
        self.adopt_libraries(&spare, existing)?;
        let changes = self.stats.changes;
        if existing == Policy::Flush {
            self.journal.write(None, true, |record| _ = record.word(b"FLUSHALL"));
        }
        if self.journal.is_open(Sink::Store) {
            (0..DATABASES).for_each(|db| self.journal_keys(&spare, db, existing));
        }
        self.take_keys(&mut spare, existing == Policy::Flush);
        // None of this counts as a write, nor goes to replicas.
        (self.stats.changes, self.call.wrote) = (changes, false);
        Ok(())
    }

    fn adopt_libraries(&mut self, spare: &Self, existing: Policy) -> Result<()> {
        self.load_libraries(&spare.library_sources().collect::<Vec<_>>(), existing)?;
        // Replacing them one at a time could fail in replay, where a function has moved between two.
        self.journal.write(None, true, |record| _ = record.word(b"FUNCTION").word(b"FLUSH"));
        for library in self.scripts.functions.libraries() {
            self.journal.write(None, true, |record| _ = record.word(b"FUNCTION").word(b"LOAD").word(&library.source));
        }
        Ok(())
    }

    fn journal_keys(&mut self, spare: &Self, db: usize, existing: Policy) {
        let (keys, mut slice) = (spare.keyspace.keys(db), SliceWriter::new());
        for (index, object) in keys.iter().enumerate() {
            if existing != Policy::Flush && self.keyspace.keys(db).get(object.key()).is_some() {
                self.journal.write(Some(db), true, |record| _ = record.word(b"DEL").word(object.key()));
            }
            slice.key(Origin { number: db, keys: keys.len() }, object);
            if slice.len() >= SLICE || index + 1 == keys.len() {
                self.journal.write(None, true, |record| _ = record.word(b"@keys").word(&slice.take(false).bytes));
            }
        }
    }
}
