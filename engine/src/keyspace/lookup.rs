//! Finding a key in the current database.

use super::Event;
use crate::Ctx;
use crate::clients::watch::Presence;
use crate::error::{Error, Result};
use crate::types::dict::{Place, Vacancy};
use crate::types::{Dict, Element, Kind, Object, Stored};

/// Why a key is looked up. Every lookup reaps the key if it has expired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A use of the key, and a hit or a miss: GET.
    Read,
    /// A use, but neither hit nor miss: SET.
    Write,
    /// A hit or a miss, but not a use: EXISTS, TTL.
    Peek,
    /// The same, but a miss notifies nobody: OBJECT.
    Inspect,
    /// Neither: SCAN.
    Quiet,
}

impl Ctx {
    #[inline]
    pub(super) fn locate(&mut self, key: &[u8], access: Access) -> Result<Place, Vacancy> {
        let mut found = self.keys().find(key);
        if let Ok(place) = found {
            let object = self.keys().at(place);
            if self.is_expired(object) {
                self.reap(key, place);
                found = self.keys().find(key);
            } else if matches!(access, Access::Read | Access::Write) && !self.clients.untouched {
                let history = self.next_access(object.access());
                self.keyspace.dbs[self.db].keys.at_mut(place).set_access(history);
            }
        }
        self.count_lookup(key, access, found.is_ok());
        found
    }

    #[inline]
    fn count_lookup(&mut self, key: &[u8], access: Access, found: bool) {
        if matches!(access, Access::Read | Access::Peek | Access::Inspect) {
            if found {
                self.stats.hits += 1;
            } else {
                self.stats.misses += 1;
                self.notify(if access == Access::Inspect { Event::NONE } else { Event::MISS }, key);
            }
        }
    }

    /// The current database's table, to walk. Its keys may have expired: see [`Self::is_expired`].
    #[inline]
    pub fn keys(&self) -> &Dict<Object> {
        self.keyspace.keys(self.db)
    }

    /// During a pause, and on a replica, an expired key is missing but stays. A writable replica's writes reap it.
    #[cold]
    pub(super) fn hides(&mut self, key: &[u8], access: Access) -> bool {
        let reaps = access == Access::Write && !self.is_paused() && !self.settings.durability.read_only;
        let hides = !reaps && self.presence(self.db, key) == Presence::Expired;
        if hides {
            self.count_lookup(key, access, false);
        }
        hides
    }

    /// A key of any type.
    pub fn lookup(&mut self, key: &[u8], access: Access) -> Option<&Object> {
        if (self.is_paused() | self.is_replica()) && self.hides(key, access) {
            return None;
        }
        self.locate(key, access).ok().map(|place| self.keys().at(place))
    }

    /// A list, set, sorted set or hash, to read.
    #[inline]
    pub fn read<T: Stored>(&mut self, key: &[u8]) -> Result<Option<&T>> {
        self.lookup_as(key, Access::Read)
    }

    /// The same, for another purpose: a write command that looks before it edits uses [`Access::Write`].
    #[inline]
    pub fn lookup_as<T: Stored>(&mut self, key: &[u8], access: Access) -> Result<Option<&T>> {
        self.lookup(key, access).map(|object| object.get().ok_or(Error::WRONG_TYPE)).transpose()
    }

    /// A string in any encoding, to read.
    #[inline]
    pub fn read_string(&mut self, key: &[u8]) -> Result<Option<Element<'_>>> {
        self.lookup(key, Access::Read).map(|object| object.string().ok_or(Error::WRONG_TYPE)).transpose()
    }

    /// Several keys at once. They are looked up in order, up to the first that is none of `kinds`.
    pub fn read_all(&mut self, keys: &[&[u8]], kinds: &[Kind]) -> Result<Vec<Option<&Object>>> {
        for key in keys {
            if self.lookup(key, Access::Read).is_some_and(|object| !kinds.contains(&object.kind())) {
                return Err(Error::WRONG_TYPE);
            }
        }
        Ok(keys.iter().map(|key| self.peek(key)).collect())
    }

    /// A live key, with no effect of any kind. For views, and for seeing again a key that has been looked up.
    pub fn peek(&self, key: &[u8]) -> Option<&Object> {
        self.keys().get(key).filter(|object| !self.is_expired(object))
    }

    pub(crate) fn presence(&self, db: usize, key: &[u8]) -> Presence {
        match self.keyspace.keys(db).get(key) {
            None => Presence::Absent,
            Some(object) if self.is_expired(object) => Presence::Expired,
            Some(_) => Presence::Alive,
        }
    }

    pub(crate) fn kind_in(&self, db: usize, key: &[u8]) -> Option<Kind> {
        self.keyspace.keys(db).get(key).map(Object::kind)
    }

    /// Does some work in another database, as MOVE and COPY do.
    pub fn in_db<R>(&mut self, db: usize, work: impl FnOnce(&mut Self) -> R) -> R {
        let home = std::mem::replace(&mut self.db, db);
        let result = work(self);
        self.db = home;
        result
    }
}
