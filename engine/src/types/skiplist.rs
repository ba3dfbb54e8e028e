//! A sorted linked list with express lanes (Pugh, 1990), beside a hash table that finds a member's node.
//!
//! ```text
//!  level 2  header ──────────────3─────────────▶ c ─────────────2────────────▶ NULL
//!  level 1  header ──1──▶ a ─────────2─────────▶ c ─────────2───────▶ e ──0──▶ NULL
//!  level 0  header ─────▶ a ◀──────▶ b ◀───────▶ c ◀──────▶ d ◀─────▶ e ─────▶ NULL
//! ```
//!
//! Nodes are in order of score, then of member. One node in four on a level also reaches the next, so a search passes
//! about three nodes on each of log₄ n levels. As in Redis, each link has a span, the number of nodes it advances, and
//! the spans along a search add up to a rank; level 0 also links backward, for ranges in reverse.
//!
//! Two things differ from Redis. A node's height comes from a hash of its member instead of a coin, so the same members
//! always make the same picture. And the parts lie where a search needs them, since its time goes on cache misses:
//!
//! ```text
//!  dict    member, node id                                  one allocation each
//!  nodes   score, member pointer, backward, forward, tower  level 0, indexed by id
//!  lanes   forward, span, that node's score and tower       levels 1 and up; a node's lanes are adjacent
//! ```
//!
//! A lane knows the score it leads to, so the upper levels are searched within one small array, without visiting a node.

mod arena;
mod search;
#[cfg(test)]
mod tests;
mod view;

use super::dict::{self, Node as _, Place, Vacancy};
use super::{Dict, Element, Entry};
use crate::random::Random;
use arena::Arena;
pub use search::{Cut, Probe, Step};
use search::{Path, Stop};
use std::mem::{self, ManuallyDrop};
use std::ops::Range;
pub use view::{Iter, Link, NodeRef};

pub const MAX_LEVELS: usize = 32;

/// A node's index in the arena.
pub type Id = u32;
/// The header's backward link is the tail of the list.
pub const HEADER: Id = 0;
/// No link leads to the header, so its id is free to mean "nothing".
const NULL: Id = HEADER;

fn optional(id: Id) -> Option<Id> {
    (id != NULL).then_some(id)
}

struct Node {
    score: f64,
    /// A second handle on the entry that the dict owns. The header and free nodes have none.
    entry: Option<ManuallyDrop<Entry<Id>>>,
    backward: Id,
    forward: Id,
    tower: Tower,
}

impl Node {
    #[inline]
    fn member(&self) -> &[u8] {
        self.entry.as_ref().map_or(&[], |entry| entry.key())
    }
}

/// A link above level 0.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Lane {
    forward: Id,
    span: u32,
    score: f64,
    tower: Tower,
}

/// The index of a node's first lane, with the number of its lanes in the low five bits.
#[derive(Clone, Copy, Default)]
struct Tower(u32);

impl Tower {
    fn new(first_lane: u32, height: usize) -> Self {
        Self(first_lane << 5 | (height as u32 - 1))
    }

    #[inline]
    fn height(self) -> usize {
        self.0 as usize % MAX_LEVELS + 1
    }

    #[inline]
    fn lane(self, level: usize) -> u32 {
        (self.0 >> 5) + level as u32 - 1
    }
}

pub struct Skiplist {
    dict: Dict<Entry<Id>>,
    entry_bytes: usize,
    nodes: Arena<Node>,
    lanes: Arena<Lane>,
    /// The height of the tallest node.
    levels: usize,
    /// For each height less one, a chain of removed nodes, which keep their lanes for the next node of that height.
    free: [Id; MAX_LEVELS],
}

impl Skiplist {
    pub fn with_capacity(members: usize) -> Self {
        let (nodes, lanes) = (Arena::new(), Arena::new());
        let dict = Dict::with_capacity(members);
        let mut list = Self { dict, entry_bytes: 0, nodes, lanes, levels: 1, free: [NULL; MAX_LEVELS] };
        list.allocate(MAX_LEVELS);
        list
    }

    /// Takes linear time for as long as the elements come in order. Of two with the same member, the first stays.
    pub fn build(elements: &mut dyn Iterator<Item = (Element, f64)>, capacity: usize, seed: u32) -> Self {
        let mut list = Self::with_capacity(capacity);
        let mut end = Some(list.start());
        for (member, score) in elements {
            let member = member.text();
            let Err(vacancy) = list.dict.find(&member) else { continue };
            let id = list.create(vacancy, &member, score, height(vacancy.hash(), seed));
            let after = |last: &Node| last.entry.is_some() && (last.score, last.member()) > (score, &member);
            if let Some(end) = end.take_if(|end| after(&list.nodes[end[0].at])) {
                list.close(&end);
            }
            match &mut end {
                Some(end) => list.append(end, id),
                None => list.link(id),
            }
        }
        end.inspect(|end| list.close(end));
        list
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.dict.len()
    }

    pub fn is_empty(&self) -> bool {
        self.dict.is_empty()
    }

    #[inline]
    pub fn memory(&self) -> usize {
        const LIST: usize = 192;
        const NODE: usize = 24;
        let arenas = NODE * self.nodes.capacity() + size_of::<Lane>() * self.lanes.capacity();
        LIST + arenas + self.dict.memory() + self.entry_bytes
    }

    /// Each entry's head is the id of the member's node.
    pub fn dict(&self) -> &Dict<Entry<Id>> {
        &self.dict
    }

    #[inline]
    pub fn find(&self, member: &[u8]) -> Result<NodeRef<'_>, Vacancy> {
        self.dict.find(member).map(|place| self.node(self.dict.at(place).head()))
    }

    /// Adds a member that `find` has just missed.
    pub fn insert(&mut self, vacancy: Vacancy, member: &[u8], score: f64, seed: u32) {
        let id = self.create(vacancy, member, score, height(vacancy.hash(), seed));
        self.link(id);
    }

    /// Whether a node can take a score without being unlinked.
    #[inline]
    pub fn changes_in_place(&self, id: Id, score: f64) -> bool {
        let node = &self.nodes[id];
        let stays = (node.backward == NULL || self.nodes[node.backward].score < score)
            && (node.forward == NULL || score < self.nodes[node.forward].score);
        // The lanes that lead to a taller node hold copies of its score.
        stays && node.tower.height() == 1
    }

    pub fn set_score(&mut self, id: Id, score: f64) {
        if self.changes_in_place(id, score) {
            self.nodes[id].score = score;
        } else {
            self.unlink(&self.path_to(id), id);
            self.nodes[id].score = score;
            self.link(id);
        }
    }

    /// Whether the member was there.
    pub fn remove(&mut self, member: &[u8]) -> bool {
        let Ok(place) = self.dict.find(member) else { return false };
        let id = self.dict.at(place).head();
        self.unlink(&self.path_to(id), id);
        self.destroy(id, place);
        self.compact_if_sparse();
        true
    }

    /// Removes the members at these ranks, which must exist. One search serves for all of them.
    pub fn remove_range(&mut self, ranks: Range<usize>) {
        let path = self.search(Cut::Rank(ranks.start), &mut ());
        for _ in ranks {
            let id = self.nodes[path[0].at].forward;
            self.unlink(&path, id);
            self.destroy(id, self.place_of(self.nodes[id].member(), id));
        }
        self.compact_if_sparse();
    }

    fn place_of(&self, member: &[u8], id: Id) -> Place {
        self.dict.find_by(dict::hash(member), |entry| entry.head() == id).expect("every node is in the dict")
    }

    /// Splices a node in. On each of its levels it splits a link's span in two; links that pass over it grow by one.
    fn link(&mut self, id: Id) {
        let mut path = self.path_to(id);
        let Node { score, tower, .. } = self.nodes[id];
        while self.levels < tower.height() {
            // A new level starts as one link from the header over all the other nodes.
            let at = self.nodes[HEADER].tower.lane(self.levels);
            self.lanes[at] = Lane { span: self.len() as u32 - 1, ..Lane::default() };
            path[self.levels] = Stop { at, passed: 0 };
            self.levels += 1;
        }
        for (level, stop) in path[..self.levels].iter().enumerate().skip(1) {
            let before = &mut self.lanes[stop.at];
            if level < tower.height() {
                let between = path[0].passed - stop.passed;
                let old = mem::replace(before, Lane { forward: id, span: between + 1, score, tower });
                self.lanes[tower.lane(level)] = Lane { span: old.span - between, ..old };
            } else {
                before.span += 1;
            }
        }
        let (backward, forward) = (path[0].at, self.nodes[path[0].at].forward);
        self.join(backward, id);
        self.join(id, forward);
    }

    /// Takes out the node that follows `path`, which stays good for the node after it.
    fn unlink(&mut self, path: &Path, id: Id) {
        let Node { backward, forward, tower, .. } = self.nodes[id];
        for (level, stop) in path[..self.levels].iter().enumerate().skip(1) {
            if level < tower.height() {
                let onward = self.lanes[tower.lane(level)];
                self.lanes[stop.at] = Lane { span: self.lanes[stop.at].span + onward.span, ..onward };
            }
            self.lanes[stop.at].span -= 1;
        }
        self.join(backward, forward);
        let header = self.nodes[HEADER].tower;
        while self.levels > 1 && self.lanes[header.lane(self.levels - 1)].forward == NULL {
            self.levels -= 1;
        }
    }

    #[inline]
    fn join(&mut self, left: Id, right: Id) {
        self.nodes[left].forward = right;
        self.nodes[right].backward = left;
    }

    /// The end of an empty list, for `append`.
    fn start(&self) -> Path {
        let header = self.nodes[HEADER].tower;
        std::array::from_fn(|level| Stop { at: if level == 0 { HEADER } else { header.lane(level) }, passed: 0 })
    }

    /// Links a node after the last, with no search. The list is not whole until `close`.
    fn append(&mut self, end: &mut Path, id: Id) {
        let Node { score, tower, .. } = self.nodes[id];
        let passed = end[0].passed + 1;
        self.join(end[0].at, id);
        end[0] = Stop { at: id, passed };
        for (level, stop) in end[..tower.height()].iter_mut().enumerate().skip(1) {
            self.lanes[stop.at] = Lane { forward: id, span: passed - stop.passed, score, tower };
            *stop = Stop { at: tower.lane(level), passed };
        }
        self.levels = self.levels.max(tower.height());
    }

    fn close(&mut self, end: &Path) {
        self.join(end[0].at, NULL);
        for stop in &end[1..self.levels] {
            self.lanes[stop.at] = Lane { span: end[0].passed - stop.passed, ..Lane::default() };
        }
    }

    /// Makes a member's entry and its node, not yet linked.
    fn create(&mut self, vacancy: Vacancy, member: &[u8], score: f64, height: usize) -> Id {
        let id = self.allocate(height);
        let entry = Entry::new(id, member, &[]);
        self.entry_bytes += entry.memory();
        // SAFETY: an entry is a pointer to an allocation that never moves. This copy of it is used only to read the
        // member, is cleared by `destroy` before the dict gives the entry up, and is dropped only in the dict's stead.
        let handle = ManuallyDrop::new(unsafe { std::ptr::read(&entry) });
        self.dict.insert(vacancy, entry);
        let node = &mut self.nodes[id];
        (node.score, node.entry) = (score, Some(handle));
        id
    }

    /// Frees an unlinked node and its entry.
    fn destroy(&mut self, id: Id, place: Place) {
        let node = &mut self.nodes[id];
        node.entry = None;
        node.forward = mem::replace(&mut self.free[node.tower.height() - 1], id);
        self.entry_bytes -= self.dict.take(place).memory();
    }

    fn allocate(&mut self, height: usize) -> Id {
        if let Some(id) = optional(self.free[height - 1]) {
            self.free[height - 1] = self.nodes[id].forward;
            return id;
        }
        let tower = Tower::new(self.lanes.len(), height);
        (1..height).for_each(|_| _ = self.lanes.push(Lane::default()));
        self.nodes.push(Node { score: 0.0, entry: None, backward: NULL, forward: NULL, tower })
    }

    /// Gives memory back once two thirds of the nodes are free. A list small enough to draw whole keeps its ids.
    #[inline]
    fn compact_if_sparse(&mut self) {
        if self.nodes.len() as usize > (3 * self.len()).max(1024) {
            *self = self.clone();
        }
    }
}

/// The entries go in the order in which they came, which is their order in memory. The dict's order is random.
impl Drop for Skiplist {
    fn drop(&mut self) {
        mem::take(&mut self.dict).leak_nodes();
        for id in 0..self.nodes.len() {
            // Each live entry has one handle here, and with the dict gone that is its owner.
            if let Some(mut entry) = self.nodes[id].entry.take().map(ManuallyDrop::into_inner) {
                mem::forget(entry.next_mut().take());
            }
        }
    }
}

/// The copy has the same shape, and its nodes lie in order with no gaps.
impl Clone for Skiplist {
    #[cold]
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.len());
        let (mut end, mut next) = (copy.start(), self.nodes[HEADER].forward);
        while let Some(node) = optional(next).map(|id| &self.nodes[id]) {
            let vacancy = copy.dict.find(node.member()).expect_err("members are distinct");
            let id = copy.create(vacancy, node.member(), node.score, node.tower.height());
            copy.append(&mut end, id);
            next = node.forward;
        }
        copy.close(&end);
        copy
    }
}

/// The bits that stand in for a member's coin flips.
#[inline]
pub fn coins(hash: u32, seed: u32) -> u64 {
    Random::new(u64::from(seed) << 32 | u64::from(hash)).bits()
}

/// Each pair of zero bits, a chance of one in four, adds a level.
fn height(hash: u32, seed: u32) -> usize {
    (1 + coins(hash, seed).trailing_zeros() as usize / 2).min(MAX_LEVELS)
}
