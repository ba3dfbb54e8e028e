//! WATCH: noticing that a key changed between then and EXEC.

use super::{Client, ClientId, Roster};
use crate::keyspace::Event;
use crate::{Ctx, DATABASES, NameMap};
use glasskey_protocol::view::TurnKind;

/// The watchers of each database's keys. They stay with the database's number through SWAPDB.
pub type Watchers = [Roster; DATABASES];

#[derive(Default)]
pub struct Watches {
    /// By database and key: whether the key had already expired, unreaped, when it was watched. Its reaping is then no
    /// change.
    keys: Vec<(usize, NameMap<bool>)>,
    /// In a restored session this is all that is left of the keys.
    pub(super) broken: bool,
}

impl Watches {
    pub fn any(&self) -> bool {
        !self.keys.is_empty() || self.broken
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.keys.iter().flat_map(|(_, keys)| keys.keys()).map(|key| &**key)
    }

    pub(super) fn len(&self) -> usize {
        self.keys.iter().map(|(_, keys)| keys.len()).sum()
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }

    fn in_db(&mut self, db: usize) -> &mut NameMap<bool> {
        let index = self.keys.iter().position(|(other, _)| *other == db).unwrap_or_else(|| {
            self.keys.push((db, NameMap::default()));
            self.keys.len() - 1
        });
        &mut self.keys[index].1
    }
}

/// What a name holds, as a watcher sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Expired,
    Alive,
}

impl Ctx {
    pub fn watch(&mut self, key: &[u8]) {
        let stale = self.presence(self.db, key) == Presence::Expired;
        let client = self.clients.current_mut();
        let keys = client.watches.in_db(self.db);
        if !keys.contains_key(key) {
            keys.insert(key.into(), stale);
            self.watchers[self.db].add(key, client.id);
        }
    }

    /// Whether nothing that the current client watches has changed or expired.
    pub fn watches_hold(&mut self) -> bool {
        let Client { id, watches, .. } = self.clients.current();
        if watches.broken {
            return false;
        }
        let mut keys =
            watches.keys.iter().flat_map(|(db, keys)| keys.iter().map(move |(key, stale)| (*db, key, stale)));
        let expired = keys.find(|&(db, key, &stale)| !stale && self.presence(db, key) == Presence::Expired);
        let Some((_, key, _)) = expired else { return true };
        self.note_break(*id, &key.clone(), Event::EXPIRED);
        false
    }

    pub fn unwatch(&mut self, id: ClientId) {
        let Some(client) = self.clients.get_mut(id) else { return };
        for (db, keys) in std::mem::take(&mut client.watches).keys {
            keys.keys().for_each(|key| self.watchers[db].remove(key, id));
        }
    }

    /// A key of the current database has changed.
    #[inline]
    pub(crate) fn break_watches(&mut self, key: &[u8], event: Event) {
        if !self.watchers[self.db].is_empty() {
            self.tell_watchers(self.db, key, self.presence(self.db, key), event);
        }
    }

    /// The database `db` is about to be emptied, or to have the keys of `incoming` in place of its own.
    pub(crate) fn break_all_watches(&mut self, db: usize, incoming: Option<usize>) {
        let keys: Vec<Box<[u8]>> = self.watchers[db].iter().map(|(key, _)| key.into()).collect();
        for key in keys {
            let after = incoming.map_or(Presence::Absent, |incoming| self.presence(incoming, &key));
            match (self.presence(db, &key), after) {
                (Presence::Absent, Presence::Absent) => {}
                (Presence::Absent, Presence::Expired) => {
                    self.each_watch(db, &key, Event::NONE, &|stale, _| *stale = true)
                }
                _ => self.tell_watchers(db, &key, after, Event::NONE),
            }
        }
    }

    pub(crate) fn break_every_watch(&mut self) {
        self.clients.all.iter_mut().for_each(|client| client.watches.broken = client.watches.any());
    }

    fn tell_watchers(&mut self, db: usize, key: &[u8], after: Presence, event: Event) {
        self.each_watch(db, key, event, &|stale, broken| match after {
            Presence::Absent if *stale => *stale = false,
            Presence::Expired if *stale => {}
            _ => *broken = true,
        });
    }

    fn each_watch(&mut self, db: usize, key: &[u8], event: Event, visit: &dyn Fn(&mut bool, &mut bool)) {
        let mut noted = Vec::new();
        for &id in self.watchers[db].get(key).into_iter().flatten() {
            let Some(Watches { keys, broken }) = self.clients.get_mut(id).map(|client| &mut client.watches) else {
                continue;
            };
            if let Some(stale) = keys.iter_mut().find(|(other, _)| *other == db).and_then(|(_, keys)| keys.get_mut(key))
            {
                let held = !*broken;
                visit(stale, broken);
                if held && *broken && self.is_followed(id) {
                    noted.push(id);
                }
            }
        }
        noted.into_iter().for_each(|id| self.note_break(id, key, event));
    }

    fn note_break(&mut self, id: ClientId, key: &[u8], event: Event) {
        if let Some(turn) = self.note_fate(TurnKind::Broken, id, Some(key)) {
            (turn.command, turn.stance.is_broken) = (event.name.into(), true);
        }
    }
}
