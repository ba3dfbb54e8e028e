//! Expiry of a hash's fields: in the background, and lazily, one field at a time, as commands come across them.
//!
//! One command can expire some fields, set others and delete yet others. It works through a [`FieldEditor`], which
//! logs the fate of each field, and the journal and the notifications are made from that log.

use super::{Access, Edit, Event, Ttl};
use crate::Ctx;
use crate::error::Result;
use crate::journal::Record;
use crate::resp::{Args, Request};
use crate::types::hash::Field;
use crate::types::{Hash, Limits, Object, Value};

/// What became of a field, in the order that the events are announced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Expired,
    Set,
    Timed,
    Persisted,
    Deleted,
    /// It was given a time that had already passed.
    Lapsed,
}

const EXPIRED: Event = Event::hash("hexpired");
const EVENTS: [(Fate, Event); 6] = [
    (Fate::Expired, EXPIRED),
    (Fate::Set, Event::hash("hset")),
    (Fate::Timed, Event::hash("hexpire")),
    (Fate::Persisted, Event::hash("hpersist")),
    (Fate::Deleted, Event::hash("hdel")),
    (Fate::Lapsed, Event::hash("hdel")),
];

#[derive(Default)]
pub struct FieldLog<'a> {
    fates: Vec<(Fate, &'a [u8])>,
    /// The hash was empty at some moment, so replaying its removals deletes the key.
    was_emptied: bool,
}

impl<'a> FieldLog<'a> {
    pub fn names(&self, wanted: Fate) -> impl Iterator<Item = &'a [u8]> {
        self.fates.iter().filter(move |(fate, _)| *fate == wanted).map(|&(_, name)| name)
    }

    fn count(&self, fate: Fate) -> usize {
        self.names(fate).count()
    }
}

/// A hash that is open for a command. Fields are changed through the methods, so that they are logged.
pub struct FieldEditor<'h, 'a> {
    pub hash: &'h mut Hash,
    /// The most changes to count, for a command that Redis does not count by its fields.
    pub max_changes: usize,
    limits: &'h Limits,
    now: i64,
    log: FieldLog<'a>,
}

impl<'a> FieldEditor<'_, 'a> {
    /// A live field. An expired one is deleted.
    pub fn get(&mut self, name: &'a [u8]) -> Option<Field<'_>> {
        if self.hash.has_expired_fields(self.now) && self.hash.get(name)?.is_expired(self.now) {
            self.remove(name, Fate::Expired);
        }
        self.hash.get(name)
    }

    /// Sets each pair of a name and a value.
    pub fn set_all(&mut self, pairs: Args<'a>, ttl: Ttl) {
        self.hash.reserve(pairs.len() / 2, self.limits);
        for (name, value) in pairs.pairs() {
            let write = if ttl == Ttl::Clear { Hash::insert } else { Hash::update };
            write(self.hash, name, value, self.limits);
            self.log.fates.push((Fate::Set, name));
            if let Ttl::At(when) = ttl {
                self.expire(name, when);
            }
        }
    }

    /// Gives an existing field an expiry time, or deletes it if that has passed.
    pub fn expire(&mut self, name: &'a [u8], when: i64) -> Fate {
        self.hash.allow_expiry();
        if when <= self.now {
            self.remove(name, Fate::Lapsed);
            return Fate::Lapsed;
        }
        // Zero would mean "never" in a listpack. Only replay gets this far with it.
        self.hash.set_expiry(name, Some(when.max(1)));
        self.log.fates.push((Fate::Timed, name));
        Fate::Timed
    }

    /// For a field that has an expiry time.
    pub fn persist(&mut self, name: &'a [u8]) {
        self.hash.set_expiry(name, None);
        self.log.fates.push((Fate::Persisted, name));
    }

    pub fn delete(&mut self, name: &'a [u8]) {
        self.remove(name, Fate::Deleted);
    }

    fn remove(&mut self, name: &'a [u8], fate: Fate) {
        self.hash.remove(name);
        self.log.fates.push((fate, name));
        self.log.was_emptied |= self.hash.is_empty();
    }
}

/// Which of a hash's expired fields to delete.
pub enum Reap<'r, 'a> {
    Named(&'r mut dyn Iterator<Item = &'a [u8]>),
    Soonest(usize),
    All,
}

impl Ctx {
    /// The time to judge fields by: now, or the beginning of time when nothing may expire.
    #[inline]
    pub fn field_clock(&self) -> i64 {
        if self.has_expired(i64::MIN) { self.now } else { i64::MIN }
    }

    /// A hash to read, less the expired fields that are reaped first. A replica reaps none.
    #[inline]
    pub fn read_hash(&mut self, key: &[u8], reap: Reap) -> Result<Option<&Hash>> {
        if !self.may_have_expired_fields() || self.is_replica() {
            return self.read(key);
        }
        self.read::<Hash>(key)?;
        self.reap_fields(key, reap);
        Ok(self.peek(key).and_then(Object::get))
    }

    #[inline]
    pub fn read_field(&mut self, key: &[u8], name: &[u8]) -> Result<Option<Field<'_>>> {
        let now = self.field_clock();
        let hash = self.read_hash(key, Reap::Named(&mut [name].into_iter()))?;
        Ok(hash.and_then(|hash| hash.get(name)).filter(|field| !field.is_expired(now)))
    }

    /// Deletes a field if it has expired, before a write that depends on it.
    #[inline]
    pub fn reap_field(&mut self, key: &[u8], name: &[u8]) {
        if self.may_have_expired_fields() {
            self.reap_fields(key, Reap::Named(&mut [name].into_iter()));
        }
    }

    #[inline]
    fn may_have_expired_fields(&self) -> bool {
        self.keyspace.dbs[self.db].field_expiries.earliest().is_some_and(|when| self.has_expired(when))
    }

    /// Returns how many fields it deleted.
    pub(super) fn reap_fields(&mut self, key: &[u8], reap: Reap) -> usize {
        let now = self.field_clock();
        if !matches!(self.lookup_as::<Hash>(key, Access::Quiet), Ok(Some(hash)) if hash.has_expired_fields(now)) {
            return 0;
        }
        let delete = |hash: &mut Hash, _: &Limits| {
            let (mut names, mut announced) = (Request::default(), true);
            match reap {
                Reap::Named(named) => {
                    for name in named {
                        if hash.get(name).is_some_and(|field| field.is_expired(now)) {
                            hash.remove(name);
                            names.push(name);
                        }
                    }
                    // When a lookup takes the last field, Redis announces only that the key is deleted.
                    announced = !hash.is_empty();
                }
                Reap::Soonest(limit) => hash.remove_expired(now, limit, &mut |name| names.push(name)),
                Reap::All => hash.remove_expired(now, usize::MAX, &mut |name| names.push(name)),
            }
            let event = if announced { EXPIRED } else { Event::NONE };
            Ok(match names.args().len() {
                0 => Edit::unchanged((names, event)),
                _ => Edit::unjournalled((names, event), event),
            })
        };
        let reaped = self.edit_as(key, Access::Quiet, None, delete, |cx, (names, event)| {
            cx.journal_expired(key, &mut names.args());
            cx.notify_subkeys(*event, key, &mut names.args());
        });
        reaped.ok().flatten().map_or(0, |(names, _)| names.args().len())
    }

    fn journal_expired(&mut self, key: &[u8], names: &mut dyn Iterator<Item = &[u8]>) {
        for name in names {
            self.stats.expired_fields += 1;
            self.journal.record(self.db, &[b"HDEL", key, name]);
        }
    }

    /// Runs `edit` on a hash, which is made first if it is missing and `create` is set. False if there is no hash.
    ///
    /// Fields that expire or lapse are journalled one by one. If anything else happened, `journal` writes the record.
    pub fn edit_fields<'a>(
        &mut self,
        key: &[u8],
        create: bool,
        edit: &mut dyn FnMut(&mut FieldEditor<'_, 'a>),
        journal: &dyn Fn(&mut Record, &FieldLog<'a>),
    ) -> Result<bool> {
        let now = self.field_clock();
        let run = |hash: &mut Hash, limits: &Limits| {
            let encoding = hash.encoding();
            let mut editor = FieldEditor { hash, max_changes: usize::MAX, limits, now, log: FieldLog::default() };
            edit(&mut editor);
            let FieldEditor { hash, max_changes, log, .. } = editor;
            // A field that is set and given a time is one change.
            let changes = Some(log.count(Fate::Set)).filter(|&set| set > 0);
            let changes = changes.unwrap_or(log.fates.len() - log.count(Fate::Expired)).min(max_changes);
            // Replaying bare removals would not convert the hash, and might delete a key that lived on.
            let drifts =
                !hash.is_empty() && (log.was_emptied || log.count(Fate::Lapsed) > 0 && hash.encoding() != encoding);
            Ok(match (log.fates.len(), changes) {
                (0, _) => Edit::unchanged((log, drifts)),
                (_, 0) => Edit::unjournalled((log, drifts), Event::NONE),
                _ => Edit::changes((log, drifts), changes, Event::NONE),
            })
        };
        let empty: fn() -> Value<'static> = || Hash::default().into();
        let edited = self.edit(key, create.then_some(empty), run, |cx, (log, drifts)| {
            cx.publish_log(key, log, journal);
            if *drifts {
                cx.journal_shape(key);
            }
        })?;
        Ok(edited.is_some())
    }

    fn publish_log<'a>(&mut self, key: &[u8], log: &FieldLog<'a>, journal: &dyn Fn(&mut Record, &FieldLog<'a>)) {
        let removed = log.fates.iter().filter(|(fate, _)| matches!(fate, Fate::Expired | Fate::Lapsed));
        self.journal_expired(key, &mut removed.map(|&(_, name)| name));
        if log.count(Fate::Lapsed) > 0 {
            self.call.journalled = true;
        } else if log.count(Fate::Expired) < log.fates.len() {
            self.journal_as(|record| journal(record, log));
        }
        for (fate, event) in EVENTS {
            if log.names(fate).next().is_some() {
                self.notify(event, key);
                self.notify_subkeys(event, key, &mut log.names(fate));
            }
        }
    }

    /// Records a key's encoding and expiry time, for a saved workspace alone.
    fn journal_shape(&mut self, key: &[u8]) {
        self.journal_encoding(key);
        if let Some(when) = self.peek(key).and_then(Object::expiry) {
            self.journal.write(Some(self.db), true, |record| _ = record.word(b"PEXPIREAT").word(key).int(when));
        }
    }
}
