//! Moving another server's keys into this one.

use crate::clients::watch::Presence;
use crate::types::dict::Node;
use crate::{Ctx, DATABASES};

/// This server's keys whose names another has too.
#[derive(Default)]
pub struct Overlap {
    /// How many have not expired.
    pub alive: u64,
    pub memory: usize,
}

impl Ctx {
    pub(crate) fn overlap(&self, other: &Self) -> Overlap {
        let mut overlap = Overlap::default();
        for db in 0..DATABASES {
            let (ours, theirs) = (self.keyspace.keys(db), other.keyspace.keys(db));
            let (few, many) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
            for object in few.iter().filter_map(|object| ours.get(many.get(object.key())?.key())) {
                overlap.alive += u64::from(!self.is_expired(object));
                overlap.memory += object.memory();
            }
        }
        overlap
    }

    /// Its keys take the place of ours of the same name, or with `flush` of all ours. As when Redis loads a file, there
    /// are no notifications; nor is the journal written. A database that is empty here takes over the whole table.
    pub(crate) fn take_keys(&mut self, other: &mut Self, flush: bool) {
        for db in 0..DATABASES {
            let watched = self.watchers[db].iter().map(|(key, _)| key);
            let watched: Vec<Box<[u8]>> =
                watched.filter(|key| other.presence(db, key) != Presence::Absent).map(Into::into).collect();
            let mut incoming = std::mem::take(&mut other.keyspace.dbs[db]);
            if flush || self.keyspace.keys(db).is_empty() {
                self.flush(db);
                incoming.keys.holds_size = self.keyspace.keys(db).holds_size;
                self.keyspace.memory += incoming.memory;
                self.keyspace.dbs[db] = incoming;
            } else {
                self.expect_keys(db, (self.keyspace.keys(db).len() + incoming.keys.len()) as u64);
                incoming.keys.drain(|object| match self.keyspace.keys(db).find(object.key()) {
                    Ok(place) => drop(self.keyspace.replace(db, place, object)),
                    Err(vacancy) => _ = self.keyspace.insert(db, vacancy, object),
                });
            }
            self.in_db(db, |cx| watched.iter().for_each(|key| cx.break_watches(key, super::Event::NONE)));
            self.blocking.signal_all(db);
        }
        other.keyspace.memory = 0;
        self.keyspace.changes.lose_track();
        self.version += 1;
        self.invalidate_everything();
    }

    /// Moves every expiry of a server that has no clients.
    pub(crate) fn postpone_keys(&mut self, delay: i64) {
        if delay == 0 {
            return;
        }
        self.keyspace.memory = 0;
        for db in 0..DATABASES {
            let old = std::mem::take(&mut self.keyspace.dbs[db]);
            self.make_room_for_keys(db, old.keys.len() as u64);
            old.keys.drain(|mut object| {
                object.postpone(delay);
                let access = object.access();
                _ = self.load_key(db, object, Some(access));
            });
        }
    }
}
