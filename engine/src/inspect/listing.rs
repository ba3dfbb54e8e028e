//! The index of the keys that pass one filter, and the passes that fill it.

use super::index::Index;
use super::living;
use super::sorter::Sorter;
use super::work::{self, Work};
use crate::Ctx;
use crate::glob::Glob;
use crate::types::Object;
use crate::types::dict::Node;
use glasskey_protocol::view::{folders, is_glob};

/// As in [`TreeQuery`](glasskey_protocol::view::TreeQuery). The default lets every key through.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    text: Vec<u8>,
    glob: Option<Glob>,
    kind: String,
    expires: Option<bool>,
}

impl Filter {
    pub fn new(text: &[u8], kind: &str, expires: Option<bool>) -> Self {
        // As in KEYS, a lone star also lets the empty name through.
        let text = if text == b"*" { &[] } else { text };
        let prepare = || if is_glob(text) { Glob::unchecked(text, false) } else { Glob::containing(text) };
        Self { text: text.into(), glob: (!text.is_empty()).then(prepare), kind: kind.into(), expires }
    }

    pub fn passes(&self, name: &[u8]) -> bool {
        self.glob.as_ref().is_none_or(|glob| glob.matches(name))
    }

    pub fn admits(&self, object: &Object) -> bool {
        (self.kind.is_empty() || self.kind == object.kind().name())
            && self.expires.is_none_or(|expires| expires == object.expiry().is_some())
            && self.passes(object.key())
    }

    /// The innermost folder that holds every name that passes.
    fn stem(&self) -> &[u8] {
        let literal = self.text.iter().position(|byte| b"*?[\\".contains(byte)).filter(|_| is_glob(&self.text));
        folders(&self.text[..literal.unwrap_or(0)]).last().unwrap_or_default()
    }
}

enum Filling {
    /// From the table, at this cursor.
    Scanning(u64),
    /// From the sorter's piles.
    Sorting,
    /// From the index of all keys, at this name. That is several times quicker than the table.
    Sifting(Box<[u8]>),
    Done,
}

pub struct Listing {
    db: usize,
    pub filter: Filter,
    pub index: Index,
    filling: Filling,
    sorter: Sorter,
    /// How many keys the filling has been through.
    searched: usize,
    /// The next name of a pass over the index, which finds the keys that are gone.
    sweep: Option<Box<[u8]>>,
}

impl Listing {
    /// `all` is the listing of all keys, if there is one.
    pub fn new(cx: &Ctx, db: usize, filter: Filter, all: Option<&Self>) -> Self {
        let filling = match all {
            Some(all) if all.is_complete() && filter.kind.is_empty() && filter.expires.is_none() => {
                Filling::Sifting(filter.stem().into())
            }
            _ => Filling::Scanning(0),
        };
        let mut index = Index::default();
        // Someone who types a key's whole name need not wait for the search to reach it.
        index.set(&filter.text, living(cx, db, &filter.text).is_some_and(|object| filter.admits(object)));
        Self { db, filter, index, filling, sorter: Sorter::default(), searched: 0, sweep: None }
    }

    /// Goes through the table again, and through the index, which serves meanwhile.
    pub fn compare(&mut self) {
        (self.filling, self.sorter, self.searched) = (Filling::Scanning(0), Sorter::default(), 0);
        self.sweep = Some(Box::default());
    }

    /// Looks for dead keys that no change has reported: those that have expired and are not yet reaped.
    pub fn suspect(&mut self) {
        self.sweep.get_or_insert_default();
    }

    /// Follows a change to the key `name`, which is now `object`.
    pub fn set(&mut self, name: &[u8], object: Option<&Object>) {
        if self.filter.passes(name) {
            let present = object.is_some_and(|object| self.filter.admits(object));
            self.index.set(name, present);
            // It may be on a pile, and come back from there.
            if !present && self.sorter.len() > 0 {
                self.suspect();
            }
        }
    }

    pub fn advance(&mut self, cx: &Ctx, all: &Index, work: &mut Work) {
        while work.is_left() && !self.is_complete() {
            self.filling = match std::mem::replace(&mut self.filling, Filling::Done) {
                Filling::Scanning(cursor) => self.scan(cx, cursor, work),
                Filling::Sorting => self.sorter.pop().map_or(Filling::Done, |pile| {
                    let names = pile.sorted();
                    names.iter().for_each(|name| work.spend(work::SORT, name));
                    self.index.merge(&names, work);
                    Filling::Sorting
                }),
                Filling::Sifting(from) => self.sift(all, &from, work),
                Filling::Done => return self.sweep(cx, work),
            }
        }
    }

    fn scan(&mut self, cx: &Ctx, cursor: u64, work: &mut Work) -> Filling {
        let table = cx.keyspace.keys(self.db);
        work.spend(work::VISIT, b"");
        let next = table.scan_page(cursor, work::STRIDE, |object| {
            let name = object.key();
            self.searched += 1;
            work.spend(work::VISIT, name);
            if !self.filter.admits(object) || cx.is_expired(object) {
            } else if self.sorter.deal(name, table.len()) {
                work.spend(work::DEAL, name);
            } else {
                self.index.set(name, true);
                work.spend(work::set(self.index.len()), name);
            }
        });
        if next == 0 { Filling::Sorting } else { Filling::Scanning(next) }
    }

    fn sift(&mut self, all: &Index, from: &[u8], work: &mut Work) -> Filling {
        let (stem, mut found, mut next) = (self.filter.stem(), Vec::new(), Filling::Done);
        for name in all.from(from).take_while(|name| stem.is_empty() || name.starts_with(stem)) {
            if !work.is_left() {
                next = Filling::Sifting(name.into());
                break;
            }
            self.searched += 1;
            work.spend(work::TEST, name);
            if self.filter.passes(name) {
                found.push(name);
                work.spend(work::COPY, name);
            }
        }
        self.index.merge(&found, work);
        next
    }

    fn sweep(&mut self, cx: &Ctx, work: &mut Work) {
        let Some(from) = self.sweep.take() else { return };
        let mut dead: Vec<Box<[u8]>> = Vec::new();
        for name in self.index.from(&from) {
            if !work.is_left() {
                self.sweep = Some(name.into());
                break;
            }
            work.spend(work::LOOK_UP, name);
            if !living(cx, self.db, name).is_some_and(|object| self.filter.admits(object)) {
                dead.push(name.into());
                work.spend(work::set(self.index.len()), name);
            }
        }
        dead.iter().for_each(|name| self.index.set(name, false));
    }

    /// How many keys have been found to pass.
    pub fn matches(&self) -> usize {
        // In a comparison the piles repeat what the index has.
        if self.sweep.is_some() {
            self.index.len().max(self.sorter.len())
        } else {
            self.index.len() + self.sorter.len()
        }
    }

    /// How many keys have been searched, until every one that passes is in the index.
    pub fn searched(&self) -> Option<usize> {
        (!matches!(self.filling, Filling::Done)).then_some(self.searched)
    }

    pub fn is_complete(&self) -> bool {
        self.searched().is_none() && self.sweep.is_none()
    }
}
