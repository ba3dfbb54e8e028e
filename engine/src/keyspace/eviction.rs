//! Eviction: removing keys before a command, until the data fits `maxmemory` again.
//!
//! Keeping every key in order of use would cost two pointers each, so, as in Redis, the order is only sampled. Each
//! round draws `maxmemory-samples` keys from every database and offers them to a small pool of the best candidates
//! seen so far. The best in the pool goes.

use super::Event;
use super::edit::Effect;
use crate::error::{Error, Result};
use crate::settings::{Ranking, Victim};
use crate::table::Row;
use crate::table::flags::DENYOOM;
use crate::types::Object;
use crate::types::dict::Node;
use crate::{Ctx, DATABASES};

const POOL_SIZE: usize = 16;

/// What an empty server is reckoned to use, for its tables of commands, settings and counters.
pub const STARTUP_MEMORY: usize = 48 << 10;

pub const OUT_OF_MEMORY: Error = Error::new("OOM command not allowed when used memory > 'maxmemory'.");

#[derive(Clone)]
pub struct Candidate {
    /// How well it would do to evict, when it was sampled.
    pub score: i64,
    pub db: usize,
    pub key: Box<[u8]>,
}

/// How one victim was chosen.
#[derive(Clone, Default)]
pub struct Round {
    pub sample: Vec<Candidate>,
    /// It may come from an earlier sample, through the pool.
    pub victim: Option<Candidate>,
}

#[derive(Default)]
pub struct Eviction {
    /// The best is last.
    pool: Vec<Candidate>,
    /// The random policies take each database in turn.
    last_db: usize,
    /// The limit has been changed, and is enforced without waiting for a command.
    pub(crate) due: bool,
    /// The latest, for a lab that has put one here.
    pub round: Option<Round>,
}

impl Ctx {
    /// What `maxmemory` limits.
    pub fn used_memory(&self) -> usize {
        STARTUP_MEMORY + self.keyspace.memory
    }

    pub fn peak_memory(&self) -> usize {
        self.used_memory().max(STARTUP_MEMORY + self.meters.peak_data)
    }

    pub fn is_over_maxmemory(&self) -> bool {
        self.settings.maxmemory != 0
            && self.used_memory() as u64 > self.settings.maxmemory
            && !(self.is_replica() && self.settings.durability.ignores_maxmemory)
    }

    /// Evicts before a client's command, and refuses the command if there is still no room and it could add data.
    #[inline]
    pub(crate) fn make_room(&mut self, row: &Row) -> Result<()> {
        if !self.is_over_maxmemory() || self.is_paused() {
            return Ok(());
        }
        self.evict();
        let queued_growth = self.clients.current().transaction.as_ref().is_some_and(|queued| queued.growth > 0);
        let grows = row.is(DENYOOM) || (queued_growth && row.name == "exec");
        if grows && self.is_over_maxmemory() { Err(OUT_OF_MEMORY) } else { Ok(()) }
    }

    /// Each eviction is a unit of the journal, so this must not run inside a command.
    #[cold]
    pub(crate) fn evict(&mut self) {
        self.keyspace.eviction.due = false;
        while self.is_over_maxmemory()
            && !self.is_paused()
            && let Some(Candidate { db, key, .. }) = self.next_victim()
        {
            self.in_db(db, |cx| cx.evict_key(&key));
        }
        self.end_chore("eviction-cycle");
    }

    /// A key may have gone, or been made persistent, since it entered the pool.
    fn evict_key(&mut self, key: &[u8]) {
        let Ok(place) = self.keys().find(key) else { return };
        if self.settings.evicts_only_volatile && self.keys().at(place).expiry().is_none() {
            return;
        }
        self.keyspace.take(self.db, place);
        self.stats.evicted_keys += 1;
        self.modified(key, None, Effect::expiry(Event::EVICTED));
        self.journal.record(self.db, &[self.settings.lazy_eviction.command(), key]);
        self.journal.end_unit(false);
    }

    /// Scores under one policy mean nothing under another.
    pub(crate) fn forget_candidates(&mut self) {
        self.keyspace.eviction.pool.clear();
    }

    fn next_victim(&mut self) -> Option<Candidate> {
        self.keyspace.eviction.round.iter_mut().for_each(|round| round.sample.clear());
        let victim = self.choose_victim();
        self.keyspace.eviction.round.iter_mut().for_each(|round| round.victim.clone_from(&victim));
        victim
    }

    fn choose_victim(&mut self) -> Option<Candidate> {
        match self.settings.victim {
            Victim::None => None,
            Victim::Random => (0..DATABASES).find_map(|_| {
                let db = (self.keyspace.eviction.last_db + 1) % DATABASES;
                self.keyspace.eviction.last_db = db;
                self.sample(db, 1).pop()
            }),
            Victim::Coldest | Victim::SoonestToExpire => {
                for db in 0..DATABASES {
                    for candidate in self.sample(db, self.settings.eviction_samples) {
                        self.keyspace.eviction.offer(candidate);
                    }
                }
                self.keyspace.eviction.pool.pop()
            }
        }
    }

    /// Some of the keys that the policy may evict from a database; all of them, if there are no more than `count`.
    fn sample(&mut self, number: usize, count: usize) -> Vec<Candidate> {
        let (db, mut random) = (&self.keyspace.dbs[number], self.background_random.fork());
        let objects = if self.settings.evicts_only_volatile {
            db.expiries.sample(&db.keys, count, &mut random)
        } else if db.keys.len() <= count {
            db.keys.iter().collect()
        } else {
            (0..count).filter_map(|_| db.keys.random(&mut random)).collect()
        };
        let candidate = |object| Candidate { score: self.score(object), db: number, key: object.key().into() };
        objects.into_iter().map(candidate).collect()
    }

    fn score(&self, object: &Object) -> i64 {
        match (self.settings.victim, self.settings.ranking) {
            (Victim::SoonestToExpire, _) => !object.expiry().unwrap_or(i64::MAX),
            (_, Ranking::Frequency) => -i64::from(self.frequency(object)),
            _ => self.idle_seconds(object),
        }
    }
}

impl Eviction {
    fn offer(&mut self, candidate: Candidate) {
        self.round.iter_mut().for_each(|round| round.sample.push(candidate.clone()));
        self.pool.retain(|other| other.db != candidate.db || other.key != candidate.key);
        self.pool.insert(self.pool.partition_point(|other| other.score < candidate.score), candidate);
        if self.pool.len() > POOL_SIZE {
            self.pool.remove(0);
        }
    }
}
