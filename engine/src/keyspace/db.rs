//! A database's table, with the totals and indexes that must follow every change to it.

use super::deadlines::Deadlines;
use super::saving::Walk;
use super::sizes::{Bin, Sizes};
use super::{Keyspace, LARGE};
use crate::types::dict::{Place, Vacancy};
use crate::types::{Dict, Object};

#[derive(Default)]
pub struct Db {
    pub keys: Dict<Object>,
    pub expiries: Deadlines,
    pub field_expiries: Deadlines,
    pub memory: usize,
    pub sizes: Sizes,
    pub large_keys: usize,
    /// How many keys the snapshot that was loaded said it has.
    pub expected: Option<u64>,
    /// The marks of a key that no walk is waiting for.
    pub saved_marks: u8,
    /// By [`Purpose`](super::saving::Purpose). Each is set until its walk has all this database's keys.
    pub walks: [Option<Walk>; 2],
}

/// What the totals and indexes know of one key. The default is a key that does not exist.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub memory: usize,
    pub bin: Bin,
    pub expiry: Option<i64>,
    pub part_expiry: Option<i64>,
}

impl Footprint {
    #[inline(always)]
    pub fn of(object: &Object) -> Self {
        Self {
            memory: object.memory(),
            bin: Bin::of(object),
            expiry: object.expiry(),
            part_expiry: object.part_expiry(),
        }
    }
}

impl Keyspace {
    /// Follows a change to the key with this hash.
    #[inline]
    pub(super) fn account(&mut self, db: usize, hash: u32, before: Footprint, after: Footprint) {
        let db = &mut self.dbs[db];
        db.memory = db.memory - before.memory + after.memory;
        self.memory = self.memory - before.memory + after.memory;
        db.large_keys = db.large_keys + usize::from(after.memory > LARGE) - usize::from(before.memory > LARGE);
        db.sizes.shift(before.bin, after.bin);
        db.expiries.update(&db.keys, Object::expiry, hash, before.expiry, after.expiry);
        db.field_expiries.update(&db.keys, Object::part_expiry, hash, before.part_expiry, after.part_expiry);
    }

    #[inline]
    pub(super) fn insert(&mut self, db: usize, vacancy: Vacancy, mut object: Object) -> Place {
        object.set_marks(self.dbs[db].saved_marks);
        let after = Footprint::of(&object);
        let place = self.dbs[db].keys.insert(vacancy, object);
        self.account(db, place.hash(), Footprint::default(), after);
        place
    }

    #[inline]
    pub(super) fn replace(&mut self, db: usize, place: Place, mut object: Object) -> Object {
        object.set_marks(self.dbs[db].saved_marks);
        let (before, after) = (Footprint::of(self.prepare(db, place)), Footprint::of(&object));
        let old = self.dbs[db].keys.replace(place, object);
        self.account(db, place.hash(), before, after);
        old
    }

    pub(super) fn take(&mut self, db: usize, place: Place) -> Object {
        let before = Footprint::of(self.prepare(db, place));
        let old = self.dbs[db].keys.take(place);
        self.account(db, place.hash(), before, Footprint::default());
        old
    }

    /// Overwrites an `int` in place. False if the value has another encoding.
    #[inline]
    pub(super) fn set_int(&mut self, db: usize, place: Place, number: i64) -> bool {
        let Some(old) = self.prepare(db, place).replace_int(number) else { return false };
        self.dbs[db].sizes.shift(Bin::of_number(old), Bin::of_number(number));
        true
    }

    /// Changes an object where it is.
    pub(super) fn alter(&mut self, db: usize, place: Place, change: &mut dyn FnMut(&mut Object)) {
        let object = self.prepare(db, place);
        let before = Footprint::of(object);
        change(object);
        let after = Footprint::of(object);
        self.account(db, place.hash(), before, after);
    }
}
