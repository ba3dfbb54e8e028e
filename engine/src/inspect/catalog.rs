//! Keeps an index of one database's keys, and of those that pass each filter, up to date a slice of work at a time.
//!
//! The work is done while the key browser looks, never by a command. Every step asks the keyspace whether a name is
//! alive now, so the steps may come in any order and more than once.

use super::index::Index;
use super::listing::{Filter, Listing};
use super::living;
use super::work::{self, Work};
use crate::Ctx;
use std::collections::VecDeque;

/// With more changes than this waiting, the whole table is compared with the index instead.
const MAX_BACKLOG: usize = if cfg!(test) { 640 } else { 240_000 };
/// A table this small is read in one look.
const SMALL: usize = if cfg!(test) { 16 } else { 4000 };
const MAX_RECENT: usize = 256;
/// How long a change counts as recent, in milliseconds.
const RECENT: i64 = 1000;

/// With its database.
pub type ChangedKey = (usize, Box<[u8]>);

pub struct Catalog {
    pub db: usize,
    pub all: Listing,
    filtered: Vec<Listing>,
    /// Keys that have changed and are not yet checked.
    backlog: VecDeque<Box<[u8]>>,
    /// The latest changes: the key, the change's number and its time.
    recent: VecDeque<(Box<[u8]>, u32, i64)>,
    /// A number that is new after each change.
    pub changes: u32,
}

impl Catalog {
    pub fn new(cx: &Ctx, db: usize) -> Self {
        let (filtered, backlog, recent) = Default::default();
        Self { db, all: Listing::new(cx, db, Filter::default(), None), filtered, backlog, recent, changes: 0 }
    }

    /// Takes the feed of changed keys; `None` if anything may have changed.
    pub fn hear(&mut self, changes: Option<&[ChangedKey]>, cx: &Ctx) {
        let Some(changes) = changes.filter(|changes| self.backlog.len() + changes.len() <= MAX_BACKLOG) else {
            return self.compare(cx);
        };
        let before = self.backlog.len();
        self.backlog.extend(changes.iter().filter(|(db, _)| *db == self.db).map(|(_, key)| key.clone()));
        for key in self.backlog.range(before.max(self.backlog.len().saturating_sub(MAX_RECENT))..) {
            self.changes = self.changes.wrapping_add(1);
            self.recent.push_front((key.clone(), self.changes, cx.real));
        }
        self.recent.truncate(MAX_RECENT);
    }

    /// The old index goes on serving meanwhile, so that the tree stays where it is, unless most of it is gone.
    fn compare(&mut self, cx: &Ctx) {
        let changes = self.changes.wrapping_add(1);
        if cx.keyspace.keys(self.db).len() <= SMALL.max(self.all.index.len() / 2) {
            *self = Self::new(cx, self.db);
        } else {
            self.listings().for_each(Listing::compare);
        }
        (self.backlog, self.changes) = (VecDeque::new(), changes);
    }

    fn listings(&mut self) -> impl Iterator<Item = &mut Listing> {
        self.filtered.iter_mut().chain([&mut self.all])
    }

    /// Brings every listing up to date with one key.
    pub fn check(&mut self, cx: &Ctx, name: &[u8]) {
        let object = living(cx, self.db, name);
        self.listings().for_each(|listing| listing.set(name, object));
    }

    pub fn keep_filters(&mut self, wanted: &dyn Fn(&Filter) -> bool) {
        self.filtered.retain(|listing| wanted(&listing.filter));
    }

    /// Does a slice of whatever work there is, that for `filter` before that for all keys.
    pub fn advance(&mut self, cx: &Ctx, filter: &Filter, work: &mut Work) {
        if self.listings().all(|listing| listing.filter != *filter) {
            self.filtered.push(Listing::new(cx, self.db, filter.clone(), Some(&self.all)));
        }
        // A flood of changes must not hold up a search, nor a long search the key that was just typed.
        if self.backlog.len() < work::STRIDE {
            self.follow(cx, work);
        }
        if let Some(listing) = self.filtered.iter_mut().find(|listing| listing.filter == *filter) {
            listing.advance(cx, &self.all.index, work);
        }
        self.all.advance(cx, &Index::default(), work);
        self.follow(cx, work);
    }

    fn follow(&mut self, cx: &Ctx, work: &mut Work) {
        while work.is_left()
            && let Some(key) = self.backlog.pop_front()
        {
            self.check(cx, &key);
            work.spend(work::set(self.all.index.len()) * (1 + self.filtered.len()), &key);
        }
    }

    pub fn is_complete(&self, listing: &Listing) -> bool {
        listing.is_complete() && self.backlog.is_empty()
    }

    /// The keys that pass a filter that has been advanced.
    pub fn listing(&self, filter: &Filter) -> &Listing {
        self.filtered.iter().find(|listing| listing.filter == *filter).unwrap_or(&self.all)
    }

    /// See [`Listing::suspect`].
    pub fn suspect(&mut self) {
        self.listings().for_each(Listing::suspect);
    }

    /// The number of the latest change to a key that `concerns`, if it is recent.
    pub fn recent_change(&self, now: i64, concerns: &dyn Fn(&[u8]) -> bool) -> Option<u32> {
        let mut recent = self.recent.iter().take_while(|(.., time)| now - time < RECENT);
        recent.find(|(key, ..)| concerns(key)).map(|&(_, number, _)| number)
    }
}
