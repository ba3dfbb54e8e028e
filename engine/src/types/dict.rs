//! A chained hash table that grows and shrinks a little at a time.
//!
//! ```text
//!  old table (draining)      main table
//!  0 ·  already moved        0 → c
//!  1 ·                       1 ·
//!  2 → a → b   ← next        2 → e        new keys always go here
//!  3 → d                     …
//! ```
//!
//! When there are as many nodes as buckets, the table becomes the old one and a table twice its size takes its place.
//! Each later insert or removal moves one bucket across, so no command pays for the whole move. Unlike Redis, a lookup
//! moves nothing: reading needs no write access, and looking at a table leaves it as it was.

mod scan;
#[cfg(test)]
mod tests;

use crate::random::Random;
use std::hint::black_box;
use std::iter;

const MIN_BUCKETS: usize = 4;
/// The table shrinks when it has this many buckets for each node.
const SPARSE: usize = 8;
/// A table that holds its size still grows when its chains are this long on average.
const LONGEST_HELD_CHAIN: usize = 64;
/// How many empty buckets one rehash step may pass over.
const EMPTY_VISITS: usize = 10;
/// How many buckets are worth warming at once.
pub const WARMED: usize = 32;
/// A table of no more nodes than this is in the processor's cache anyway.
const CACHED: usize = 1 << 14;

/// Something that can be chained in a table.
pub trait Node: Sized {
    fn key(&self) -> &[u8];
    fn next(&self) -> &Option<Self>;
    fn next_mut(&mut self) -> &mut Option<Self>;
}

/// The same on every platform and in every workspace, so that a class sees one picture.
#[inline]
pub fn hash(key: &[u8]) -> u32 {
    xxhash_rust::xxh32::xxh32(key, 0)
}

/// Where a node is. Good until the next insert, removal or rehash step.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    hash: u32,
    depth: u32,
    in_old: bool,
}

impl Place {
    pub fn hash(self) -> u32 {
        self.hash
    }
}

/// The proof that a key is absent, which saves hashing it again to insert it.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy(u32);

impl Vacancy {
    pub fn hash(self) -> u32 {
        self.0
    }
}

pub struct Dict<N> {
    main: Box<[Option<N>]>,
    /// Empty unless a rehash is under way.
    old: Box<[Option<N>]>,
    /// The buckets of `old` before this one have been moved.
    moved: usize,
    len: usize,
    /// Set by DEBUG, to show what a table that is not resized comes to.
    pub holds_size: bool,
}

impl<N> Default for Dict<N> {
    fn default() -> Self {
        Self { main: Box::default(), old: Box::default(), moved: 0, len: 0, holds_size: false }
    }
}

/// The nodes in a bucket, first to last.
#[inline]
pub fn chain<N: Node>(bucket: &Option<N>) -> impl Iterator<Item = &N> + Clone {
    let mut link = bucket;
    iter::from_fn(move || {
        let node = link.as_ref()?;
        link = node.next();
        Some(node)
    })
}

/// Brings the first nodes of some buckets into the processor's cache. Following one chain waits for each cache miss in
/// turn; going down many abreast waits for them all at once. Wasm has no prefetch, so this reads.
#[inline(never)]
fn warm<N: Node>(links: &mut [&Option<N>]) {
    const DEPTH: usize = 3;
    for _ in 0..DEPTH {
        // Counting takes no branch, so no read waits for another.
        black_box(links.iter().filter(|link| link.is_some()).count());
        for link in &mut *links {
            *link = link.as_ref().map_or(*link, N::next);
        }
    }
}

#[inline(never)]
fn warm_first<N: Node>(buckets: &[Option<N>]) {
    if let Some(first) = buckets.first_chunk::<WARMED>() {
        warm(&mut first.each_ref());
    }
}

fn buckets<N>(at_least: usize) -> Box<[Option<N>]> {
    iter::repeat_with(|| None).take(at_least.max(MIN_BUCKETS).next_power_of_two()).collect()
}

#[inline]
fn index<N>(table: &[N], hash: u32) -> usize {
    hash as usize & table.len().wrapping_sub(1)
}

impl<N: Node> Dict<N> {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { main: buckets(nodes), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The buckets alone: the owner counts its nodes.
    pub fn memory(&self) -> usize {
        4 * (self.main.len() + self.old.len())
    }

    /// The main table, the old one (empty unless rehashing), and how many of the old buckets have been moved.
    pub fn tables(&self) -> (&[Option<N>], &[Option<N>], usize) {
        (&self.main, &self.old, self.moved)
    }

    pub fn is_rehashing(&self) -> bool {
        !self.old.is_empty()
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Result<Place, Vacancy> {
        self.find_hashed(key, hash(key))
    }

    #[inline]
    pub fn find_hashed(&self, key: &[u8], hash: u32) -> Result<Place, Vacancy> {
        self.find_by(hash, |node| node.key() == key).ok_or(Vacancy(hash))
    }

    /// Whether it is too large for the processor's cache.
    pub fn is_cold(&self) -> bool {
        self.main.len() > CACHED
    }

    /// Makes it quicker to find the keys with these hashes, of which there are [`WARMED`] at most.
    pub fn warm(&self, hashes: &[u32]) {
        if self.is_cold() {
            let mut links = [&None; WARMED];
            for (link, &hash) in links.iter_mut().zip(hashes) {
                *link = &self.main[index(&self.main, hash)];
            }
            warm(&mut links[..hashes.len()]);
        }
    }

    /// The first node that `matches`, among those in the buckets where `hash` leads.
    #[inline]
    pub fn find_by(&self, hash: u32, matches: impl Fn(&N) -> bool) -> Option<Place> {
        let (mut bucket, mut in_old) = (self.main.get(index(&self.main, hash))?, false);
        loop {
            let mut depth = 0;
            while let Some(node) = bucket {
                if matches(node) {
                    return Some(Place { hash, depth, in_old });
                }
                (bucket, depth) = (node.next(), depth + 1);
            }
            // A bucket that has been moved is empty, and looking would cost a cache miss.
            let old = index(&self.old, hash);
            (bucket, in_old) = (self.old.get(old).filter(|_| !in_old && old >= self.moved)?, true);
        }
    }

    #[inline]
    pub fn at(&self, place: Place) -> &N {
        let table = if place.in_old { &self.old } else { &self.main };
        let mut link = &table[index(table, place.hash)];
        for _ in 0..place.depth {
            link = link.as_ref().expect("the place is current").next();
        }
        link.as_ref().expect("the place is current")
    }

    /// The node's key must not be changed through this.
    #[inline]
    pub fn at_mut(&mut self, place: Place) -> &mut N {
        self.link(place).as_mut().expect("the place is current")
    }

    #[inline]
    fn link(&mut self, place: Place) -> &mut Option<N> {
        let table = if place.in_old { &mut self.old } else { &mut self.main };
        let mut link = &mut table[index(table, place.hash)];
        for _ in 0..place.depth {
            link = link.as_mut().expect("the place is current").next_mut();
        }
        link
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<&N> {
        self.find(key).ok().map(|place| self.at(place))
    }

    #[inline]
    pub fn get_mut(&mut self, key: &[u8]) -> Option<&mut N> {
        self.find(key).ok().map(|place| self.at_mut(place))
    }

    /// Adds a node whose key `find` has just missed.
    #[inline]
    pub fn insert(&mut self, Vacancy(hash): Vacancy, mut node: N) -> Place {
        if self.is_rehashing() {
            self.rehash(1);
        } else if self.len >= self.main.len() {
            self.resize(self.len + 1);
        }
        self.len += 1;
        let bucket = &mut self.main[index(&self.main, hash)];
        *node.next_mut() = bucket.take();
        *bucket = Some(node);
        Place { hash, depth: 0, in_old: false }
    }

    /// Swaps in a node with the same key, and returns the one that was there.
    #[inline]
    pub fn replace(&mut self, place: Place, mut node: N) -> N {
        let current = self.at_mut(place);
        *node.next_mut() = current.next_mut().take();
        std::mem::replace(current, node)
    }

    pub fn take(&mut self, place: Place) -> N {
        let link = self.link(place);
        let mut node = link.take().expect("the place is current");
        *link = node.next_mut().take();
        self.len -= 1;
        if self.is_rehashing() {
            self.rehash(1);
        }
        // A shrink that emptying outruns would leave a few nodes among many buckets, and random picks slow.
        if self.len * SPARSE * SPARSE <= self.old.len() {
            self.rehash(usize::MAX);
        }
        self.shrink_if_sparse();
        node
    }

    pub fn remove(&mut self, key: &[u8]) -> Option<N> {
        self.find(key).ok().map(|place| self.take(place))
    }

    /// Hands over every node.
    pub fn drain(self, mut take: impl FnMut(N)) {
        for mut rest in self.old.into_iter().chain(self.main) {
            while let Some(mut node) = rest {
                rest = node.next_mut().take();
                take(node);
            }
        }
    }

    /// Frees the buckets alone, for an owner that can free the nodes more quickly.
    pub fn leak_nodes(self) {
        [self.old, self.main].into_iter().for_each(|table| table.into_iter().for_each(std::mem::forget));
    }

    /// Makes room for this many nodes in all.
    pub fn reserve(&mut self, nodes: usize) {
        if nodes > self.main.len() {
            self.rehash(usize::MAX);
            self.resize(nodes);
        }
    }

    fn shrink_if_sparse(&mut self) {
        if !self.is_rehashing() && self.main.len() > MIN_BUCKETS && self.len * SPARSE <= self.main.len() {
            self.resize(self.len);
        }
    }

    #[cold]
    fn resize(&mut self, nodes: usize) {
        if self.holds_size && nodes < self.main.len() * LONGEST_HELD_CHAIN {
            return;
        }
        let previous = std::mem::replace(&mut self.main, buckets(nodes));
        if self.len > 0 {
            self.old = previous;
        }
    }

    /// The old bucket that the next step will move, unless it meets only empty ones.
    pub fn due(&self) -> Option<usize> {
        self.old[self.moved..].iter().take(EMPTY_VISITS).position(Option::is_some).map(|ahead| self.moved + ahead)
    }

    /// Moves up to `steps` buckets of the old table to the main one.
    pub fn rehash(&mut self, mut steps: usize) {
        let mut empty_visits = steps.saturating_mul(EMPTY_VISITS);
        while steps > 0 && empty_visits > 0 && self.moved < self.old.len() {
            if self.moved.is_multiple_of(WARMED) && self.len > CACHED {
                warm_first(&self.old[self.moved..]);
            }
            let mut rest = self.old[self.moved].take();
            self.moved += 1;
            *(if rest.is_some() { &mut steps } else { &mut empty_visits }) -= 1;
            while let Some(mut node) = rest {
                let bucket = &mut self.main[index(&self.main, hash(node.key()))];
                rest = std::mem::replace(node.next_mut(), bucket.take());
                *bucket = Some(node);
            }
        }
        if self.moved == self.old.len() {
            self.old = Box::default();
            self.moved = 0;
        }
    }

    pub fn iter(&self) -> Iter<'_, N> {
        Iter { buckets: self.old[self.moved..].iter(), then: &self.main, node: None, left: self.len }
    }

    #[inline]
    pub fn bucket(&self, in_old: bool, bucket: usize) -> impl Iterator<Item = &N> {
        chain(if in_old { &self.old[bucket] } else { &self.main[bucket] })
    }

    /// How many buckets the two tables have.
    pub fn buckets(&self) -> usize {
        self.old.len() + self.main.len()
    }

    /// Lets `visit` change the nodes (but not their keys) in one of those, counting from the old table's first. It is
    /// quickest to take them in order.
    pub fn visit_bucket(&mut self, bucket: usize, mut visit: impl FnMut(&mut N)) {
        let (table, at) = match bucket.checked_sub(self.old.len()) {
            Some(at) => (&mut self.main, at),
            None => (&mut self.old, bucket),
        };
        if at % WARMED == 0 && self.len > CACHED {
            warm_first(&table[at..]);
        }
        let mut link = &mut table[at];
        while let Some(node) = link {
            visit(node);
            link = node.next_mut();
        }
    }

    /// A node picked at random, all but evenly.
    pub fn random(&self, random: &mut Random) -> Option<&N> {
        // Picking a bucket and then a node would favour short chains, so a chain is treated as this long and a pick
        // past its end is drawn again. Under one node in fifty is in a longer one.
        const USUAL_CHAIN: usize = 4;
        if self.is_empty() {
            return None;
        }
        let old = &self.old[self.moved..];
        loop {
            let bucket = random.below(old.len() + self.main.len());
            let mut nodes = chain(old.get(bucket).unwrap_or_else(|| &self.main[bucket - old.len()]));
            if let Some(node) = nodes.nth(random.below(nodes.clone().count().max(USUAL_CHAIN))) {
                return Some(node);
            }
        }
    }
}

impl<N: Node + Clone> Clone for Dict<N> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.len);
        for node in self.iter() {
            copy.insert(Vacancy(hash(node.key())), node.clone());
        }
        copy
    }
}

pub struct Iter<'a, N> {
    buckets: std::slice::Iter<'a, Option<N>>,
    then: &'a [Option<N>],
    node: Option<&'a N>,
    left: usize,
}

impl<'a, N: Node> Iterator for Iter<'a, N> {
    type Item = &'a N;

    #[inline]
    fn next(&mut self) -> Option<&'a N> {
        self.left = self.left.checked_sub(1)?;
        if self.left > CACHED && self.left.is_multiple_of(WARMED / 2) {
            warm_first(self.buckets.as_slice());
        }
        while self.node.is_none() {
            if self.buckets.len() == 0 {
                self.buckets = std::mem::take(&mut self.then).iter();
            }
            self.node = self.buckets.next()?.as_ref();
        }
        let node = self.node?;
        self.node = node.next().as_ref();
        Some(node)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<N: Node> Iter<'_, N> {
    pub fn pass(&mut self, count: usize) {
        self.take(count).for_each(drop);
    }
}

impl<N: Node> ExactSizeIterator for Iter<'_, N> {}
