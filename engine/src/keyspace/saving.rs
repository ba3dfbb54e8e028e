//! Saving the keys as they were at one moment, a slice at a time, while commands go on; and loading them.
//!
//! Redis forks to do this. Here each key has a mark, and beginning a snapshot flips what the mark means, so that every
//! key is unsaved. A walk saves and marks them; the door saves an unsaved key just before it changes; and new keys are
//! born marked.

use super::Keyspace;
use super::db::Db;
use crate::Ctx;
use crate::snapshot::{Origin, Slice, SliceWriter};
use crate::types::Object;
use crate::types::dict::{Node, Place};

/// A snapshot under way.
pub struct Saving {
    slice: SliceWriter,
    /// Databases that were flushed before the walk had finished with them.
    flushed: Vec<Db>,
}

/// The walk's progress through one database.
#[derive(Clone, Copy)]
pub struct Walk {
    origin: Origin,
    cursor: u64,
}

fn save(object: &mut Object, saved: bool, origin: Origin, slice: &mut SliceWriter) {
    if object.mark() != saved {
        object.set_mark(saved);
        slice.key(origin, object);
    }
}

impl Db {
    /// Walks on until the slice has `size` bytes. True if this database is done.
    fn save_into(&mut self, slice: &mut SliceWriter, size: usize) -> bool {
        while let Some(Walk { origin, cursor }) = self.walk.filter(|_| slice.len() < size) {
            let cursor = self.keys.scan_mut(cursor, |object| save(object, self.saved_mark, origin, slice));
            self.walk = (cursor != 0).then_some(Walk { origin, cursor });
        }
        self.walk.is_none()
    }
}

impl Keyspace {
    /// Called before a key is changed or removed.
    #[inline]
    pub(super) fn prepare(&mut self, db: usize, place: Place) -> &mut Object {
        let db = &mut self.dbs[db];
        let object = db.keys.at_mut(place);
        if let (Some(walk), Some(saving)) = (&db.walk, &mut self.saving) {
            save(object, db.saved_mark, walk.origin, &mut saving.slice);
        }
        object
    }

    /// Drops a flushed database, once any snapshot has its keys.
    pub(super) fn discard(&mut self, db: Db) {
        if let Some(saving) = self.saving.as_mut().filter(|_| db.walk.is_some()) {
            saving.flushed.push(db);
        }
    }
}

impl Ctx {
    pub(crate) fn begin_snapshot(&mut self) {
        self.abandon_snapshot();
        for (number, db) in self.keyspace.dbs.iter_mut().enumerate() {
            db.saved_mark = !db.saved_mark;
            db.walk = Some(Walk { origin: Origin { number, keys: db.keys.len() }, cursor: 0 });
        }
        let mut slice = SliceWriter::first(&self.settings, &self.acl, self.journal.position);
        self.library_sources().for_each(|source| slice.library(source));
        self.keyspace.saving = Some(Saving { slice, flushed: Vec::new() });
    }

    pub(crate) fn next_slice(&mut self, size: usize) -> Option<Slice> {
        let Saving { slice, flushed } = self.keyspace.saving.as_mut()?;
        let size = size.max(slice.len() + 1);
        flushed.retain_mut(|db| !db.save_into(slice, size));
        let last = self.keyspace.dbs.iter_mut().all(|db| db.save_into(slice, size)) && flushed.is_empty();
        let slice = slice.take(last);
        self.keyspace.saving.take_if(|_| last);
        Some(slice)
    }

    /// The marks must all agree before the next snapshot flips their meaning.
    pub(crate) fn abandon_snapshot(&mut self) {
        self.keyspace.saving = None;
        for db in &mut self.keyspace.dbs {
            let mut cursor = db.walk.take().map(|walk| walk.cursor);
            while let Some(at) = cursor {
                cursor = Some(db.keys.scan_mut(at, |object| object.set_mark(db.saved_mark))).filter(|&next| next != 0);
            }
        }
    }

    /// Sizes a database's table for a load, if the count could be true.
    pub(crate) fn expect_keys(&mut self, db: usize, keys: u64) {
        const SMALLEST_KEY: usize = 16;
        self.keyspace.dbs[db].keys.reserve(keys.min((self.settings.data_limit / SMALLEST_KEY) as u64) as usize);
    }

    /// Adds a key from a snapshot or a file, with its access history if that was kept. False if it is there already.
    pub(crate) fn load_key(&mut self, db: usize, mut object: Object, access: Option<u32>) -> bool {
        let Err(vacancy) = self.keyspace.keys(db).find(object.key()) else { return false };
        object.set_access(access.unwrap_or_else(|| self.first_access()));
        self.blocking.signal(db, object.key());
        self.keyspace.insert(db, vacancy, object);
        self.keyspace.changes.lose_track();
        self.version += 1;
        true
    }
}
