//! A stream's entries, and the counters from which a group's lag is worked out.
//!
//! Redis finds a node through a radix tree of their first IDs. Nodes only ever join at the end, so here they are a
//! queue, searched by halves.

use super::node::Walk;
use super::{Entry, Id, Node, radix};
use crate::types::Limits;
use std::collections::{VecDeque, vec_deque};

/// A node's bound when `stream-node-max-bytes` sets none.
const LARGEST_NODE: usize = 1 << 30;
const NODE_OVERHEAD: usize = 32;

#[derive(Clone, Default)]
pub struct Log {
    nodes: VecDeque<Node>,
    len: usize,
    memory: usize,
    /// Not counting the one that an empty tree has.
    radix_nodes: usize,
    first_id: Id,
    /// No entry is later, and the next one must be.
    pub last_id: Id,
    /// The latest entry that was deleted by name. Trimming does not count.
    pub max_deleted_id: Id,
    /// How many entries it has ever had.
    pub added: i64,
}

impl Log {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn memory(&self) -> usize {
        self.memory
    }

    pub fn nodes(&self) -> &VecDeque<Node> {
        &self.nodes
    }

    /// The first live entry's, or else 0-0 or what a file said.
    pub fn first_id(&self) -> Id {
        self.first_id
    }

    /// Takes a file's word for the first ID, if there is no entry to say.
    pub fn load_first_id(&mut self, id: Id) {
        if self.len == 0 {
            self.first_id = id;
        }
    }

    /// Adds a node that was saved. False if its entries are out of order, or if XADD could not have made one.
    pub fn load(&mut self, node: Node) -> bool {
        let mut floor = Some(node.base);
        let follows = self.nodes.back().is_none_or(|last| last.base < node.base && self.last_id < node.base);
        for entry in node.walk().filter(Entry::is_live) {
            if floor.is_none_or(|floor| entry.id < floor) || entry.id == Id::MIN || entry.len == 0 {
                return false;
            }
            (floor, self.last_id) = (entry.id.next(), entry.id);
            self.count(entry.id);
        }
        self.push_node(node);
        follows
    }

    #[inline]
    fn count(&mut self, id: Id) {
        if self.len == 0 {
            self.first_id = id;
        }
        self.len += 1;
        self.added = self.added.wrapping_add(1);
    }

    fn push_node(&mut self, node: Node) {
        self.memory += NODE_OVERHEAD + node.pack().memory();
        self.radix_nodes += radix::nodes_added(&self.nodes, node.base);
        self.nodes.push_back(node);
    }

    pub(super) fn remove_node(&mut self, index: usize) {
        if let Some(node) = self.nodes.remove(index) {
            self.memory -= NODE_OVERHEAD + node.pack().memory();
            self.len -= node.live();
            self.radix_nodes -= radix::nodes_added(&self.nodes, node.base);
        }
    }

    #[inline]
    fn edit_node<R>(&mut self, index: usize, edit: impl FnOnce(&mut Node) -> R) -> R {
        let node = &mut self.nodes[index];
        self.memory -= node.pack().memory();
        let result = edit(node);
        self.memory += node.pack().memory();
        result
    }

    /// `id` is after `last_id`, and `words` are fields and values.
    #[inline]
    pub fn append<'a>(&mut self, id: Id, words: impl ExactSizeIterator<Item = &'a [u8]> + Clone, limits: &Limits) {
        // XSETID can move the last ID back past a node that holds only deleted entries.
        while self.nodes.back().is_some_and(|node| node.base >= id) {
            self.remove_node(self.nodes.len() - 1);
        }
        let size: usize = words.clone().map(<[u8]>::len).sum();
        let has_room = |node: &Node| {
            let ((live, deleted), bytes) = (node.counts(), node.pack().size() + size);
            let is_within = |amount: usize, limit: usize| limit == 0 || amount < limit;
            bytes < LARGEST_NODE
                && is_within(bytes, limits.stream_node_max_bytes)
                && is_within(live + deleted, limits.stream_node_max_entries)
        };
        if !self.nodes.back().is_some_and(has_room) {
            if let Some(last) = self.nodes.len().checked_sub(1) {
                self.edit_node(last, Node::seal);
            }
            self.push_node(Node::new(id, words.clone()));
        }
        self.edit_node(self.nodes.len() - 1, |node| node.push(id, words));
        self.last_id = id;
        self.count(id);
    }

    /// How many nodes begin at or before `id`.
    fn nodes_through(&self, id: Id) -> usize {
        self.nodes.partition_point(|node| node.base <= id)
    }

    /// The live entries from `start` to `end` inclusive, or the other way.
    pub fn range(&self, start: Id, end: Id, reverse: bool) -> Range<'_> {
        let last = self.nodes_through(end);
        let first = self.nodes_through(start).saturating_sub(1).min(last);
        Range { nodes: self.nodes.range(first..last), walk: None, start, end, reverse }
    }

    pub fn after(&self, id: Id) -> Range<'_> {
        id.next().map_or_else(|| self.range(Id::MAX, Id::MIN, false), |start| self.range(start, Id::MAX, false))
    }

    pub fn get(&self, id: Id) -> Option<Entry<'_>> {
        self.range(id, id, false).next()
    }

    pub fn first(&self) -> Option<Entry<'_>> {
        self.range(Id::MIN, Id::MAX, false).next()
    }

    pub fn last(&self) -> Option<Entry<'_>> {
        self.range(Id::MIN, Id::MAX, true).next()
    }

    /// The entries from this position on.
    pub fn iter_from(&self, mut index: usize) -> impl Iterator<Item = Entry<'_>> {
        let holder = self.nodes.iter().find(|node| index.checked_sub(node.live()).map(|rest| index = rest).is_none());
        self.range(holder.map_or(Id::MAX, |node| node.base), Id::MAX, false).skip(index)
    }

    pub fn delete(&mut self, id: Id) -> bool {
        let Some(index) = self.nodes_through(id).checked_sub(1) else { return false };
        if self.delete_in(index, &mut |other| (other <= id).then_some(other == id)) == 0 {
            return false;
        }
        if self.nodes[index].live() == 0 {
            self.remove_node(index);
        }
        self.max_deleted_id = self.max_deleted_id.max(id);
        if id == self.first_id {
            self.find_first();
        }
        true
    }

    pub(super) fn delete_in(&mut self, index: usize, judge: &mut dyn FnMut(Id) -> Option<bool>) -> usize {
        let deleted = self.edit_node(index, |node| node.delete(judge));
        self.len -= deleted;
        deleted
    }

    pub(super) fn find_first(&mut self) {
        self.first_id = self.first().map_or(Id::MIN, |entry| entry.id);
    }

    /// Whether something at or after `id` may have been deleted, so that entries cannot be counted from there.
    pub(super) fn has_gap_from(&self, id: Id) -> bool {
        self.len > 0 && self.max_deleted_id != Id::MIN && id <= self.max_deleted_id
    }

    /// How many entries had ever been added up to `id`, where the counters can tell.
    pub(super) fn added_through(&self, id: Id) -> Option<i64> {
        if self.added == 0 || self.len == 0 && id <= self.last_id {
            return Some(self.added);
        }
        if id != Id::MIN && id < self.max_deleted_id || id > self.last_id {
            return None;
        }
        if id == self.last_id {
            return Some(self.added);
        }
        let is_whole = self.max_deleted_id == Id::MIN || self.max_deleted_id < self.first_id;
        let gone = self.added.wrapping_sub(self.len as i64);
        (is_whole && id <= self.first_id).then(|| gone.wrapping_add((id == self.first_id).into()))
    }

    /// How many nodes Redis's radix tree has for these listpacks.
    pub fn radix_nodes(&self) -> usize {
        1 + self.radix_nodes
    }
}

pub struct Range<'a> {
    nodes: vec_deque::Iter<'a, Node>,
    walk: Option<Walk<'a>>,
    start: Id,
    end: Id,
    reverse: bool,
}

impl<'a> Iterator for Range<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        loop {
            match self.walk.as_mut().and_then(|walk| if self.reverse { walk.next_back() } else { walk.next() }) {
                None if self.reverse => self.walk = Some(self.nodes.next_back()?.walk()),
                None => self.walk.insert(self.nodes.next()?.walk()).seek(self.start),
                Some(entry) if !entry.is_live() => {}
                Some(entry) if (self.start..=self.end).contains(&entry.id) => return Some(entry),
                Some(entry) if (if self.reverse { entry.id < self.start } else { entry.id > self.end }) => return None,
                Some(_) => {}
            }
        }
    }
}
