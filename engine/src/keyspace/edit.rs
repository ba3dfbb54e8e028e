//! Changing a structure in place, and everything that follows from a change.

use super::db::Footprint;
use super::sizes::Bin;
use super::{Access, Event};
use crate::Ctx;
use crate::error::{Error, Result};
use crate::settings::Ranking;
use crate::types::dict::Place;
use crate::types::{Encoding, Kind, Limits, Object, Stored, Value};

/// What an edit did, and its result for the handler. Whether it is journalled, breaks WATCH and notifies are three
/// separate facts; a change does all three unless it says otherwise.
pub struct Edit<R> {
    result: R,
    effect: Effect,
}

#[derive(Clone, Copy)]
pub(super) struct Effect {
    changed: bool,
    /// Added to the changes since the last save. If not zero, the command is journalled.
    changes: usize,
    breaks_watch: bool,
    event: Event,
}

impl Effect {
    const NONE: Self = Self { changed: false, changes: 0, breaks_watch: false, event: Event::NONE };

    pub(super) const fn change(event: Event) -> Self {
        Self { changed: true, changes: 1, breaks_watch: true, event }
    }

    /// A change that nobody asked for, which is journalled by whoever makes it.
    pub(super) const fn expiry(event: Event) -> Self {
        Self { changed: true, changes: 0, breaks_watch: true, event }
    }
}

impl<R> Edit<R> {
    pub fn unchanged(result: R) -> Self {
        Self { result, effect: Effect::NONE }
    }

    pub fn changed(result: R, event: Event) -> Self {
        Self { result, effect: Effect::change(event) }
    }

    /// So many elements changed; zero means unchanged.
    pub fn changes(result: R, changes: usize, event: Event) -> Self {
        Self { result, effect: if changes == 0 { Effect::NONE } else { Effect { changes, ..Effect::change(event) } } }
    }

    /// Notifies and breaks WATCH, but leaves the command out of the journal.
    pub fn unjournalled(result: R, event: Event) -> Self {
        Self { result, effect: Effect::expiry(event) }
    }

    /// A change that Redis makes without counting, journalling or telling anyone.
    pub fn unannounced(result: R) -> Self {
        Self::unjournalled(result, Event::NONE).keeping_watch()
    }

    pub fn keeping_watch(mut self) -> Self {
        self.effect.breaks_watch = false;
        self
    }
}

impl Edit<usize> {
    /// The result is how many elements changed; zero means unchanged.
    pub fn counted(changes: usize, event: Event) -> Self {
        Self::changes(changes, changes, event)
    }
}

/// A key that is open for an edit.
#[derive(Clone, Copy)]
struct Opened {
    place: Place,
    created: bool,
    /// It was an `int` or `embstr`, and is now `raw`.
    unpacked: bool,
}

/// A structure as the door must know it, before and after an edit.
#[derive(Clone, Copy)]
struct Shape {
    memory: usize,
    bin: Bin,
    part_expiry: Option<i64>,
    encoding: Encoding,
    is_void: bool,
}

impl Shape {
    fn of<T: Stored>(value: &T) -> Self {
        Self {
            memory: value.memory(),
            bin: Bin::new(T::KIND, value.length()),
            part_expiry: value.part_expiry(),
            encoding: value.encoding(),
            is_void: value.is_void(),
        }
    }

    fn footprint(self) -> Footprint {
        Footprint { memory: self.memory, bin: self.bin, expiry: None, part_expiry: self.part_expiry }
    }
}

fn empty<T: Stored + Into<Value<'static>>>() -> Value<'static> {
    T::default().into()
}

impl Ctx {
    /// Edits a key if it exists. A string is edited as an [`Sds`](crate::types::Sds), which makes it `raw`. A key left
    /// empty is removed. An edit that fails must leave the data as it was.
    #[inline]
    pub fn update<T: Stored, R>(
        &mut self,
        key: &[u8],
        edit: impl FnOnce(&mut T, &Limits) -> Result<Edit<R>>,
    ) -> Result<Option<R>> {
        self.edit(key, None, edit, |_, _| {})
    }

    /// Edits a key, which starts empty if it is missing, and is then kept only if the edit changes it.
    #[inline]
    pub fn upsert<T: Stored + Into<Value<'static>>, R>(
        &mut self,
        key: &[u8],
        edit: impl FnOnce(&mut T, &Limits) -> Result<Edit<R>>,
    ) -> Result<R> {
        self.edit(key, Some(empty::<T>), edit, |_, _| {})?.ok_or(Error::NO_KEY)
    }

    /// The general form. `create` gives a missing key its first value. `announce` runs after the edit's own event and
    /// before an emptied key's `del`; it may notify and journal, but not touch the keys.
    #[inline]
    pub fn edit<T: Stored, R>(
        &mut self,
        key: &[u8],
        create: Option<fn() -> Value<'static>>,
        edit: impl FnOnce(&mut T, &Limits) -> Result<Edit<R>>,
        announce: impl FnOnce(&mut Self, &R),
    ) -> Result<Option<R>> {
        self.edit_as(key, Access::Write, create, edit, announce)
    }

    /// The same, for an edit that may not count as a use of the key.
    #[inline]
    pub fn edit_as<T: Stored, R>(
        &mut self,
        key: &[u8],
        access: Access,
        create: Option<fn() -> Value<'static>>,
        edit: impl FnOnce(&mut T, &Limits) -> Result<Edit<R>>,
        announce: impl FnOnce(&mut Self, &R),
    ) -> Result<Option<R>> {
        let Some(opened) = self.open(key, access, T::KIND, create)? else { return Ok(None) };
        let value = self.keyspace.dbs[self.db].keys.at_mut(opened.place).get_mut::<T>().ok_or(Error::WRONG_TYPE)?;
        let before = Shape::of(value);
        let outcome = edit(value, &self.settings.limits);
        let after = Shape::of(value);
        let effect = outcome.as_ref().map_or(Effect::NONE, |edit| edit.effect);
        let kept = self.close(key, opened, before, after, effect);
        if let Ok(edit) = &outcome {
            announce(self, &edit.result);
        }
        if kept && after.is_void {
            self.remove_emptied(key, opened.place);
        }
        outcome.map(|edit| Some(edit.result))
    }

    fn open(
        &mut self,
        key: &[u8],
        access: Access,
        kind: Kind,
        create: Option<fn() -> Value<'static>>,
    ) -> Result<Option<Opened>> {
        if create.is_none() && self.is_replica() && self.hides(key, access) {
            return Ok(None);
        }
        let place = match (self.locate(key, access), create) {
            (Ok(place), _) => place,
            (Err(_), None) => return Ok(None),
            (Err(vacancy), Some(create)) => {
                let mut object = Object::new(key, create(), None);
                object.set_access(self.first_access());
                let place = self.keyspace.insert(self.db, vacancy, object);
                return Ok(Some(Opened { place, created: true, unpacked: false }));
            }
        };
        if self.keys().at(place).kind() != kind {
            return Err(Error::WRONG_TYPE);
        }
        let object = self.keyspace.prepare(self.db, place);
        let unpacked = kind == Kind::String && object.encoding() != Encoding::Raw;
        if unpacked {
            let text = object.string().map(|text| text.text().to_vec()).unwrap_or_default();
            let mut raw = Object::new(key, Value::Raw(text.into()), object.expiry());
            raw.set_access(object.access());
            self.keyspace.replace(self.db, place, raw);
        }
        Ok(Some(Opened { place, created: false, unpacked }))
    }

    /// Settles an edit. False if the key was made for it and is gone again.
    fn close(&mut self, key: &[u8], opened: Opened, before: Shape, after: Shape, effect: Effect) -> bool {
        self.keyspace.account(self.db, opened.place.hash(), before.footprint(), after.footprint());
        let changed = effect.changed;
        if opened.created && !changed {
            self.keyspace.take(self.db, opened.place);
            return false;
        }
        if opened.created {
            self.created(key);
        }
        if changed {
            self.modified(key, Some(opened.place), effect);
        }
        if effect.changes == 0 && !after.is_void && (opened.unpacked || before.encoding != after.encoding) {
            self.journal_encoding(key);
        }
        true
    }

    fn remove_emptied(&mut self, key: &[u8], place: Place) {
        self.keyspace.take(self.db, place);
        self.notify(Event::DEL, key);
    }

    /// Only a new key wakes blocked clients. In Redis they sleep on if a stored result overwrites a key of another type.
    #[inline]
    pub(super) fn created(&mut self, key: &[u8]) {
        self.blocking.signal(self.db, key);
        self.notify(Event::NEW, key);
    }

    /// Everything that follows from a change to a key, which is at `place` unless it was removed.
    #[inline]
    pub(super) fn modified(&mut self, key: &[u8], place: Option<Place>, effect: Effect) {
        self.version += 1;
        self.stats.changes += effect.changes as u64;
        self.call.wrote |= effect.changes > 0;
        self.keyspace.changes.note(self.db, key);
        if effect.breaks_watch {
            self.break_watches(key, effect.event);
            self.invalidate(key, effect.changes > 0);
        }
        if let Some(place) = place.filter(|_| self.settings.ranking == Ranking::Modification) {
            let history = self.access_by_idle(0);
            self.keyspace.dbs[self.db].keys.at_mut(place).set_access(history);
        }
        if place.is_none() {
            self.signal_loss(self.db, key);
        }
        self.notify(effect.event, key);
    }

    /// Fails if `bytes` more would pass the workspace's data limit. Dispatch asks for a command's own size; a handler
    /// asks before it allocates more than it was sent.
    #[inline]
    pub fn reserve(&self, bytes: u64) -> Result<()> {
        if bytes.saturating_add((self.keyspace.memory + self.disk.used) as u64) > self.settings.data_limit as u64
            && !self.replaying
        {
            return Err(self.full());
        }
        Ok(())
    }

    /// How many more bytes the data may take.
    pub fn room(&self) -> usize {
        if self.replaying {
            usize::MAX
        } else {
            self.settings.data_limit.saturating_sub(self.keyspace.memory + self.disk.used)
        }
    }

    #[cold]
    pub fn full(&self) -> Error {
        let limit = self.settings.data_limit;
        let disk = match self.disk.used {
            0 => String::new(),
            used => format!(", of which RDB and AOF files take {used}"),
        };
        format!("OOM command not allowed: it would pass this workspace's data limit of {limit} bytes{disk}").into()
    }
}
