//! Adds up the memory of a folder's keys, a slice at a time.
//!
//! The keys come from the index, where those of each inner folder are neighbours. So one folder is added up at a time
//! and only the heaviest are kept: the figures are exact and the space is fixed, however many folders there are.
//! Names with no further colon follow the folders, and those that are alike up to another separator are neighbours too.

use super::catalog::Catalog;
use super::index::common_len;
use super::listing::Filter;
use super::work::{self, Work};
use super::{database_sizes, info, living};
use crate::types::dict::Node;
use crate::types::{Kind, Object};
use crate::{Ctx, DATABASES};
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Excerpt, KeyInfo, MAX_PATH, MemoryQuery, MemoryView, Share, Usage, folders};

const MAX_FOLDERS: usize = 24;
const MAX_BIGGEST: usize = 50;

fn is_separator(byte: &u8) -> bool {
    b"-_./|#".contains(byte)
}

/// Keys and their memory, for each type.
#[derive(Clone, Copy, Default)]
struct Sums([(u32, u32); Kind::ALL.len()]);

impl Sums {
    fn add(&mut self, kind: usize, (keys, memory): (u32, u32)) {
        let sum = &mut self.0[kind];
        *sum = (sum.0 + keys, sum.1.saturating_add(memory));
    }

    fn absorb(&mut self, Self(sums): Self) {
        sums.into_iter().enumerate().for_each(|(kind, sum)| self.add(kind, sum));
    }

    fn memory(&self) -> usize {
        self.0.iter().map(|&(_, memory)| memory as usize).sum()
    }

    fn usage(&self) -> Usage {
        let mut usage = Usage::new();
        for (&(keys, memory), kind) in self.0.iter().zip(Kind::ALL).filter(|((keys, _), _)| *keys > 0) {
            let at = usage.partition_point(|share| share.memory >= memory);
            usage.insert(at, Share { kind: kind.name().into(), keys, memory });
        }
        usage
    }
}

/// Neighbours with one prefix.
#[derive(Default)]
struct Run {
    /// Empty until there is a key.
    prefix: Vec<u8>,
    /// Unless the prefix is a folder's, what all their names begin with. That may go further: `rate_limit_`, not `rate_`.
    shared: Option<Vec<u8>>,
    sums: Sums,
    keys: usize,
}

/// One pass over the keys.
#[derive(Default)]
struct Count {
    /// The catalog's number of changes when it began.
    began: u32,
    next: Box<[u8]>,
    looks: u32,
    total: Sums,
    expiring: Sums,
    current: Run,
    folders: Vec<(Bytes, Sums)>,
    other_folders: u32,
    others: Sums,
    loose: Sums,
    biggest: Vec<(Box<[u8]>, KeyInfo)>,
}

impl Count {
    fn add(&mut self, object: &Object, (within, depth): (usize, usize), now: i64) {
        let (kind, memory) = (object.kind() as usize, object.memory() as u32);
        self.total.add(kind, (1, memory));
        if object.expiry().is_some() {
            self.expiring.add(kind, (1, memory));
        }
        let name = &object.key()[..object.key().len().min(MAX_PATH)];
        let folder = folders(name).nth(depth);
        let beginning = || Some(&name[..=within + name.get(within..)?.iter().position(is_separator)?]);
        match folder.or_else(beginning) {
            Some(prefix) => {
                if prefix != self.current.prefix {
                    self.close_folder();
                    (self.current.prefix, self.current.shared) = (prefix.into(), folder.is_none().then(|| name.into()));
                }
                self.current.shared.iter_mut().for_each(|shared| shared.truncate(common_len(shared, name)));
                self.current.sums.add(kind, (1, memory));
                self.current.keys += 1;
            }
            None => self.loose.add(kind, (1, memory)),
        }
        if self.biggest.get(MAX_BIGGEST - 1).is_none_or(|(_, least)| least.memory < memory) {
            self.biggest.truncate(MAX_BIGGEST - 1);
            let at = self.biggest.partition_point(|(_, info)| info.memory >= memory);
            self.biggest.insert(at, (object.key().into(), KeyInfo { ttl: None, ..info(object, now) }));
        }
    }

    fn close_folder(&mut self) {
        let Run { prefix, shared, sums, keys } = std::mem::take(&mut self.current);
        let path = match &shared {
            None if keys > 0 => &prefix[..],
            Some(shared) if keys > 1 => &shared[..=shared.iter().rposition(is_separator).unwrap_or(0)],
            _ => return self.loose.absorb(sums),
        };
        let mut lightest = Some(sums);
        if self.folders.get(MAX_FOLDERS - 1).is_none_or(|(_, least)| least.memory() < sums.memory()) {
            let at = self.folders.partition_point(|(_, other)| other.memory() >= sums.memory());
            self.folders.insert(at, (Bytes::from(path), sums));
            lightest = self.folders.drain(MAX_FOLDERS.min(self.folders.len())..).next().map(|(_, sums)| sums);
        }
        if let Some(sums) = lightest {
            self.other_folders += 1;
            self.others.absorb(sums);
        }
    }

    /// Returns whether it has reached the end.
    fn advance(&mut self, catalog: &Catalog, cx: &Ctx, query: &MemoryQuery, work: &mut Work) -> bool {
        let within = (query.prefix.len(), folders(&query.prefix).count());
        let filter = Filter::new(b"", &query.kind, query.expires);
        self.looks += 1;
        for name in catalog.all.index.from(&self.next).take_while(|name| name.starts_with(&query.prefix)) {
            if !work.is_left() {
                self.next = name.into();
                return false;
            }
            work.spend(work::LOOK_UP + work::VISIT, name);
            if let Some(object) = living(cx, catalog.db, name).filter(|object| filter.admits(object)) {
                self.add(object, within, cx.now);
            }
        }
        self.close_folder();
        true
    }
}

/// What one page's memory view has counted.
pub struct Survey {
    pub query: MemoryQuery,
    done: Option<Count>,
    running: Option<Count>,
}

impl Survey {
    pub fn new(query: &MemoryQuery) -> Self {
        Self { query: query.clone(), done: None, running: None }
    }

    pub fn answers(&self, query: &MemoryQuery) -> bool {
        (self.query.db, &self.query.prefix, &self.query.kind, self.query.expires)
            == (query.db, &query.prefix, &query.kind, query.expires)
    }

    pub fn view(&mut self, catalog: &mut Catalog, cx: &Ctx, query: &MemoryQuery) -> MemoryView {
        let mut work = Work::SLICE;
        let small = cx.keyspace.keys(catalog.db).len() <= MAX_BIGGEST;
        let due = self.done.as_ref().is_none_or(|done| {
            done.began != catalog.changes && (done.looks == 1 || small || query.round != self.query.round)
        });
        if self.running.is_none() && due {
            catalog.advance(cx, &Filter::default(), &mut work);
            if catalog.is_complete(&catalog.all) {
                self.query.round = query.round;
                self.running =
                    Some(Count { began: catalog.changes, next: query.prefix[..].into(), ..Count::default() });
            }
        }
        let mut progress = (due && self.running.is_none()).then_some(0);
        if let Some(count) = &mut self.running {
            if count.advance(catalog, cx, query, &mut work) {
                self.done = self.running.take();
            } else {
                progress = Some(thousandths(catalog, &query.prefix, &count.next));
            }
        }
        let empty = Count::default();
        let count = self.done.as_ref().or(self.running.as_ref()).unwrap_or(&empty);
        let biggest = count.biggest.iter().zip(0..).map(|((name, info), at)| {
            (Excerpt::cut(name, if query.uncut == Some(at) { usize::MAX } else { Excerpt::LIMIT }), info.clone())
        });
        MemoryView {
            databases: database_sizes(cx),
            weights: (0..DATABASES).map(|db| cx.keyspace.memory_of(db) as u32).collect(),
            progress,
            stale: count.began != catalog.changes,
            total: count.total.usage(),
            expiring: count.expiring.usage(),
            folders: count.folders.iter().map(|(path, sums)| (path.clone(), sums.usage())).collect(),
            other_folders: count.other_folders,
            others: count.others.usage(),
            loose: count.loose.usage(),
            biggest: biggest.collect(),
        }
    }
}

/// How far `name` is through the keys that have `prefix`.
fn thousandths(catalog: &Catalog, prefix: &[u8], name: &[u8]) -> u32 {
    let names = catalog.all.index.ranked();
    let start = names.rank(prefix);
    let end = match folders(prefix).count().checked_sub(1) {
        _ if prefix.last().is_some_and(is_separator) => names.rank(&[prefix, b"\xff"].concat()),
        depth => depth.map_or(names.len(), |depth| names.skip(start, depth, 1)),
    };
    (names.rank(name).saturating_sub(start) as u64 * 1000 / end.saturating_sub(start).max(1) as u64).min(1000) as u32
}
