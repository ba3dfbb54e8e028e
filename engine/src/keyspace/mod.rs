//! The one door to the keys. No code outside this module can change one.
//!
//! A lookup does expiry, the type check and the access counters ([`lookup`]). A change says what it was, and [`edit`]
//! turns that into memory accounting, WATCH, waking blocked clients, notifications, removal of an emptied key and the
//! journal. Handlers do none of these.

pub mod access;
mod adopt;
pub mod changes;
mod db;
mod deadlines;
pub mod edit;
pub mod eviction;
mod expiry;
pub mod field_expiry;
mod flush;
pub mod lookup;
pub mod notify;
mod recode;
pub(crate) mod saving;
mod sizes;
pub mod slot;

pub use edit::Edit;
pub use lookup::Access;
pub use notify::Event;
pub use slot::{Slot, Ttl};

use crate::DATABASES;
use crate::random::Random;
use crate::types::{Dict, Object};
use db::Db;

/// A key that takes more bytes than this is worth a warning.
pub const LARGE: usize = 1 << 20;

#[derive(Default)]
pub struct Keyspace {
    dbs: [Db; DATABASES],
    memory: usize,
    /// When active expiry may next run.
    next_sweep: i64,
    pub(crate) sinks: saving::KeySinks,
    /// Databases that were flushed before a walk had finished with them.
    flushed: Vec<Db>,
    pub eviction: eviction::Eviction,
    pub changes: changes::Changes,
}

impl Keyspace {
    /// A database's table, to look at. It may hold keys that have expired and are not yet reaped.
    pub fn keys(&self, db: usize) -> &Dict<Object> {
        &self.dbs[db].keys
    }

    /// In all the databases, expired or not.
    pub fn key_count(&self) -> usize {
        self.dbs.iter().map(|db| db.keys.len()).sum()
    }

    pub(crate) fn expected_keys(&self, db: usize) -> Option<u64> {
        self.dbs[db].expected
    }

    /// How many of a database's keys have an expiry.
    pub fn volatile(&self, db: usize) -> usize {
        self.dbs[db].expiries.live()
    }

    /// How many of its hashes have a field with an expiry.
    pub fn volatile_hashes(&self, db: usize) -> usize {
        self.dbs[db].field_expiries.live()
    }

    /// The bytes in the heap that orders a database's expiry times.
    pub fn expiry_memory(&self, db: usize) -> usize {
        self.dbs[db].expiries.memory()
    }

    /// An estimate of how many milliseconds a database's keys with an expiry have left.
    pub fn mean_ttl(&self, db: usize, now: i64) -> i64 {
        let sample = self.dbs[db].expiries.sample(self.keys(db), 100, &mut Random::new(0));
        let ttls = sample.iter().filter_map(|object| object.expiry()).map(|when| when.saturating_sub(now).max(0));
        ttls.fold(0, i64::saturating_add) / sample.len().max(1) as i64
    }

    pub fn hold_table_sizes(&mut self, hold: bool) {
        self.dbs.iter_mut().for_each(|db| db.keys.holds_size = hold);
    }

    /// How many strings, lists, sets, sorted sets and hashes have a length of each number of bits.
    pub fn sizes(&self, db: usize) -> &[[u32; 32]] {
        &self.dbs[db].sizes.0
    }

    pub fn has_large_key(&self, db: usize) -> bool {
        self.dbs[db].large_keys > 0
    }

    /// The bytes that all the data takes.
    #[inline]
    pub fn memory(&self) -> usize {
        self.memory
    }

    pub fn memory_of(&self, db: usize) -> usize {
        self.dbs[db].memory
    }
}
