//! Saving the keys as they were at one moment, a slice at a time, while commands go on; and loading them.
//!
//! Redis forks to do this. Here each key has a mark, and beginning a snapshot flips what the mark means, so that every
//! key is unsaved. A walk saves and marks them; the door saves an unsaved key just before it changes; and new keys are
//! born marked. The store's snapshot and an export have a mark and a walk each, so neither waits for the other.

use super::Keyspace;
use super::db::Db;
use crate::Ctx;
use crate::snapshot::{Origin, Slice, SliceWriter};
use crate::transfer::Export;
use crate::types::Object;
use crate::types::dict::{self, Node, Place};

#[derive(Clone, Copy)]
pub enum Purpose {
    Snapshot,
    Export,
}

impl Purpose {
    fn mark(self) -> u8 {
        1 << self as u8
    }
}

/// What a walk gives its keys to.
pub(crate) trait KeySink {
    fn key(&mut self, db: Origin, object: &Object);

    /// How many bytes it has been given since it was last emptied.
    fn weight(&self) -> usize;
}

impl KeySink for SliceWriter {
    fn key(&mut self, db: Origin, object: &Object) {
        self.key(db, object);
    }

    fn weight(&self) -> usize {
        self.len()
    }
}

/// Each is set while its walk is under way.
#[derive(Default)]
pub(crate) struct KeySinks {
    snapshot: Option<SliceWriter>,
    pub export: Option<Export>,
}

impl KeySinks {
    fn get(&mut self, purpose: Purpose) -> Option<&mut dyn KeySink> {
        Some(match purpose {
            Purpose::Snapshot => self.snapshot.as_mut()?,
            Purpose::Export => self.export.as_mut()?,
        })
    }
}

/// A walk's progress through one database. It takes the buckets in order, which is far quicker than SCAN's, both now
/// and when the keys are loaded. A resize may move keys behind it, so it goes round until none is unsaved.
#[derive(Clone, Copy)]
pub struct Walk {
    origin: Origin,
    bucket: usize,
    unsaved: usize,
}

/// Marks a key as saved. False if it was already.
fn mark(object: &mut Object, saved_marks: u8, purpose: Purpose) -> bool {
    let unsaved = (object.marks() ^ saved_marks) & purpose.mark();
    object.set_marks(object.marks() ^ unsaved);
    unsaved != 0
}

impl Db {
    #[inline]
    fn is_walked(&self) -> bool {
        self.walks.iter().any(Option::is_some)
    }

    /// Walks on until the sink has `size` bytes; without one, it only marks the rest. True if this database is done.
    fn walk_on(&mut self, purpose: Purpose, mut sink: Option<&mut dyn KeySink>, size: usize) -> bool {
        let Some(walk) = &mut self.walks[purpose as usize] else { return true };
        let buckets = self.keys.buckets();
        for bucket in (walk.bucket..buckets).chain(0..walk.bucket.min(buckets)) {
            if walk.unsaved == 0 {
                break;
            }
            if sink.as_ref().is_some_and(|sink| sink.weight() >= size) {
                walk.bucket = bucket;
                return false;
            }
            self.keys.visit_bucket(bucket, |object| {
                if mark(object, self.saved_marks, purpose) {
                    walk.unsaved -= 1;
                    sink.iter_mut().for_each(|sink| sink.key(walk.origin, object));
                }
            });
        }
        self.walks[purpose as usize] = None;
        true
    }

    #[inline(never)]
    fn save_early(&mut self, place: Place, sinks: &mut KeySinks) {
        let object = self.keys.at_mut(place);
        for purpose in [Purpose::Snapshot, Purpose::Export] {
            if let (Some(walk), Some(sink)) = (&mut self.walks[purpose as usize], sinks.get(purpose))
                && mark(object, self.saved_marks, purpose)
            {
                walk.unsaved -= 1;
                sink.key(walk.origin, object);
            }
        }
    }
}

impl Keyspace {
    /// Called before a key is changed or removed.
    #[inline]
    pub(super) fn prepare(&mut self, db: usize, place: Place) -> &mut Object {
        let db = &mut self.dbs[db];
        if db.is_walked() {
            glasskey_protocol::later(|| db.save_early(place, &mut self.sinks));
        }
        db.keys.at_mut(place)
    }

    /// Drops a flushed database, once every walk has its keys.
    pub(super) fn discard(&mut self, db: Db) {
        if db.is_walked() {
            self.flushed.push(db);
        }
    }

    /// The caller then sets its sink.
    pub(crate) fn begin_walk(&mut self, purpose: Purpose) {
        self.abandon_walk(purpose);
        for (number, db) in self.dbs.iter_mut().enumerate() {
            db.saved_marks ^= purpose.mark();
            let keys = db.keys.len();
            db.walks[purpose as usize] = Some(Walk { origin: Origin { number, keys }, bucket: 0, unsaved: keys });
        }
    }

    /// Walks on until the sink has `size` bytes, and by one key at least. True at the end.
    pub(crate) fn walk_on(&mut self, purpose: Purpose, size: usize) -> Option<bool> {
        let sink = self.sinks.get(purpose)?;
        let size = size.max(sink.weight() + 1);
        let done = self.flushed.iter_mut().chain(&mut self.dbs).all(|db| db.walk_on(purpose, Some(sink), size));
        self.flushed.retain(Db::is_walked);
        Some(done)
    }

    /// The marks must all agree before the next walk flips their meaning.
    pub(crate) fn abandon_walk(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Snapshot => self.sinks.snapshot = None,
            Purpose::Export => self.sinks.export = None,
        }
        self.dbs.iter_mut().for_each(|db| _ = db.walk_on(purpose, None, 0));
        self.flushed.iter_mut().for_each(|db| db.walks[purpose as usize] = None);
        self.flushed.retain(Db::is_walked);
    }
}

impl Ctx {
    pub(crate) fn begin_snapshot(&mut self) {
        self.keyspace.begin_walk(Purpose::Snapshot);
        self.keyspace.sinks.snapshot = Some(SliceWriter::first(self, false));
    }

    pub(crate) fn next_slice(&mut self, size: usize) -> Option<Slice> {
        let last = self.keyspace.walk_on(Purpose::Snapshot, size)?;
        let slice = self.keyspace.sinks.snapshot.as_mut()?.take(last);
        self.keyspace.sinks.snapshot.take_if(|_| last);
        Some(slice)
    }

    pub(crate) fn abandon_snapshot(&mut self) {
        self.keyspace.abandon_walk(Purpose::Snapshot);
    }

    /// Sizes a database's table for a load, if the count could be true.
    pub(crate) fn expect_keys(&mut self, db: usize, keys: u64) {
        self.keyspace.dbs[db].expected = Some(keys);
        self.make_room_for_keys(db, keys);
    }

    pub(crate) fn make_room_for_keys(&mut self, db: usize, keys: u64) {
        const SMALLEST_KEY: usize = 16;
        self.keyspace.dbs[db].keys.reserve(keys.min((self.settings.data_limit / SMALLEST_KEY) as u64) as usize);
    }

    /// Adds a key from a snapshot or a file, with its access history if that was kept. Gives it back if it is there already.
    pub(crate) fn load_key(&mut self, db: usize, object: Object, access: Option<u32>) -> Result<(), Object> {
        self.load_hashed_key(db, dict::hash(object.key()), object, access)
    }

    pub(crate) fn load_hashed_key(
        &mut self,
        db: usize,
        hash: u32,
        mut object: Object,
        access: Option<u32>,
    ) -> Result<(), Object> {
        let Err(vacancy) = self.keyspace.keys(db).find_hashed(object.key(), hash) else { return Err(object) };
        object.set_access(access.unwrap_or_else(|| self.first_access()));
        self.blocking.signal(db, object.key());
        self.keyspace.insert(db, vacancy, object);
        self.keyspace.changes.lose_track();
        self.version += 1;
        Ok(())
    }
}
