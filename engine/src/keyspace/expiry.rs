//! Expiry: lazily when a key is looked up, and actively as time passes.

use super::Event;
use super::edit::Effect;
use super::field_expiry::Reap;
use crate::clock::sooner;
use crate::types::Object;
use crate::types::dict::{Node, Place};
use crate::{Ctx, DATABASES};

/// How much active expiry does before letting commands in.
const SWEEP_BUDGET: usize = 2_000;
const REHASH_BUDGET: usize = 20_000;

impl Ctx {
    /// Whether a key or field with this expiry is dead. Nothing is during replay: the journal holds each removal.
    #[inline]
    pub fn has_expired(&self, when: i64) -> bool {
        when < self.now && !self.loading && !self.settings.expired_are_alive
    }

    /// Whether setting this expiry removes the key or field at once.
    pub fn is_past(&self, when: i64) -> bool {
        when <= self.now && !self.loading
    }

    #[inline]
    pub fn is_expired(&self, object: &Object) -> bool {
        object.expiry().is_some_and(|when| self.has_expired(when))
    }

    #[cold]
    pub(super) fn reap(&mut self, key: &[u8], place: Place) {
        self.keyspace.take(self.db, place);
        self.stats.expired_keys += 1;
        self.modified(key, None, Effect::expiry(Event::EXPIRED));
        self.journal.record(self.db, &[self.settings.lazy_expiry.command(), key]);
    }

    /// When [`Self::sweep`] next has something to do.
    #[inline(never)]
    pub(crate) fn sweep_deadline(&self) -> Option<i64> {
        let (mut expiry, mut rehashing) = (None, false);
        for db in self.keyspace.dbs.iter().filter(|db| !db.keys.is_empty()) {
            expiry = sooner(expiry, sooner(db.expiries.earliest(), db.field_expiries.earliest()));
            rehashing |= db.keys.is_rehashing();
        }
        let expiry = expiry.filter(|_| self.settings.expires_actively()).map(|when| when.saturating_add(1));
        let rehashing = rehashing && self.settings.rehashes_actively();
        if rehashing { Some(i64::MIN) } else { expiry }.map(|when| when.max(self.keyspace.next_sweep))
    }

    /// Background work: reaps what has expired, and moves rehashing along. It runs `hz` times a second at most, unless
    /// it has work left over.
    pub(crate) fn sweep(&mut self) {
        let interval = 1000 / self.settings.hz;
        // The clock may have been set back.
        self.keyspace.next_sweep = self.keyspace.next_sweep.min(self.now + interval);
        if self.now < self.keyspace.next_sweep {
            return;
        }
        let mut budget = if self.settings.expires_actively() { SWEEP_BUDGET } else { usize::MAX };
        for db in 0..DATABASES {
            self.db = db;
            while self.settings.expires_actively()
                && budget > 0
                && let Some(work) = self.expire_one()
            {
                self.journal.end_unit(false);
                budget = budget.saturating_sub(work);
            }
            if self.settings.rehashes_actively() && self.keys().is_rehashing() {
                self.keyspace.dbs[db].keys.rehash(REHASH_BUDGET);
            }
        }
        self.keyspace.next_sweep = if budget == 0 { self.now } else { self.now + interval };
    }

    /// Reaps some of what has expired, whatever the settings. False if there was nothing.
    pub(crate) fn reap_some(&mut self) -> bool {
        let mut work = 0;
        for db in 0..DATABASES {
            while work < SWEEP_BUDGET
                && let Some(more) = self.in_db(db, Self::expire_one)
            {
                self.journal.end_unit(false);
                work += more;
            }
        }
        work > 0
    }

    /// Takes one step in the current database. Returns how much work that was, unless nothing there is due.
    fn expire_one(&mut self) -> Option<usize> {
        let (db, now) = (&mut self.keyspace.dbs[self.db], self.now);
        if db.expiries.earliest().is_some_and(|when| when < now) {
            if let Some(place) = db.expiries.due(&db.keys, Object::expiry, now) {
                let key = db.keys.at(place).key().to_vec();
                self.reap(&key, place);
                self.stats.expired_keys_active += 1;
            }
        } else if db.field_expiries.earliest().is_some_and(|when| when < now) {
            if let Some(place) = db.field_expiries.due(&db.keys, Object::part_expiry, now) {
                let key = db.keys.at(place).key().to_vec();
                let reaped = self.reap_fields(&key, Reap::Soonest(SWEEP_BUDGET));
                self.stats.expired_fields_active += reaped as u64;
                return Some(reaped.max(1));
            }
        } else {
            return None;
        }
        Some(1)
    }
}
