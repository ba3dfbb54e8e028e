//! A long list as a chain of short listpacks.
//!
//! ```text
//!   head                                                        tail
//! ┌──────────────────┐ ┌──────────────────┐ ┌───────────────┐ ┌────────────┐
//! │ hdr a b c d  end │ │ hdr e f g h  end │ │ one big value │ │ hdr i  end │
//! └──────────────────┘ └──────────────────┘ └───────────────┘ └────────────┘
//!   packed               packed               plain             packed
//! ```
//!
//! A linked list would spend two pointers on every element, and a single array would move everything on every insert.
//! Here an edit moves at most one node's bytes, and looking up an index passes over whole nodes by their counts. A
//! value too large for any node gets a plain one, with no framing.
//!
//! Redis links its nodes with pointers, and can compress the inner ones. Ours sit in a ring buffer, uncompressed. They
//! fill, split and merge at the same points.

mod node;

use super::{Element, Limits, Listpack, listpack};
pub use node::{End, Fill, Node};
pub(super) use node::{discard, push, remove_equal};
use std::collections::{VecDeque, vec_deque};
use std::ops::Range;

/// The sizes of a `Quicklist` and of a `Node` in wasm32.
const OWN_SIZE: usize = 32;
const NODE_SIZE: usize = 16;

/// One stage of an edit, which a drawing is shown with the chain as that stage left it.
#[derive(Clone, Copy)]
pub enum Step {
    /// The value went into a node that was there.
    Placed,
    /// The value went into a new node.
    Opened,
    Split(usize),
    /// This node took in the next.
    Merged(usize),
}

type Probe<'a> = &'a mut dyn FnMut(&Quicklist, Step);

#[derive(Clone, Debug)]
pub struct Quicklist {
    /// None of them is empty.
    nodes: VecDeque<Node>,
    len: usize,
    /// The sum of the nodes' allocations.
    bytes: usize,
    /// A quicklist keeps the setting that it was made under.
    fill: Fill,
}

impl Quicklist {
    /// Takes the nodes as they are, less any empty ones.
    pub fn new(mut nodes: Vec<Node>, limits: &Limits) -> Self {
        nodes.retain(|node| !node.is_empty());
        let (len, bytes) = (nodes.iter().map(Node::len).sum(), nodes.iter().map(Node::memory).sum());
        Self { nodes: nodes.into(), len, bytes, fill: Fill::new(limits) }
    }

    /// Some of its nodes as a quicklist of their own, on which a drawing can try an edit.
    pub fn copy_of(&self, nodes: Range<usize>) -> Self {
        Self { fill: self.fill, ..Self::new(self.nodes.range(nodes).cloned().collect(), &Limits::default()) }
    }

    pub fn nodes(&self) -> &VecDeque<Node> {
        &self.nodes
    }

    pub fn fill(&self) -> Fill {
        self.fill
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn memory(&self) -> usize {
        OWN_SIZE + NODE_SIZE * self.nodes.len() + self.bytes
    }

    /// The elements from `index` on: the rest of a packed node, then whole nodes.
    pub(super) fn split_view(&self, index: usize) -> (listpack::Iter<'_>, vec_deque::Iter<'_, Node>) {
        if index >= self.len {
            return Default::default();
        }
        let (nth, offset) = self.locate(index);
        match &self.nodes[nth] {
            Node::Packed(pack) => (pack.between(pack.seek(offset)..pack.end()), self.nodes.range(nth + 1..)),
            Node::Plain(_) => (listpack::Iter::default(), self.nodes.range(nth..)),
        }
    }

    #[inline]
    pub(super) fn peek(&self, end: End) -> Option<Element<'_>> {
        match self.nodes.get(self.outermost(end))? {
            Node::Packed(pack) => end.next(&mut pack.iter()),
            Node::Plain(bytes) => Some(Element::Bytes(bytes)),
        }
    }

    #[inline]
    pub fn push(&mut self, end: End, value: &[u8], limits: &Limits) {
        let nth = self.outermost(end);
        if self.has_room(nth, value, limits) {
            return self.edit(nth, |pack| push(pack, end, value));
        }
        if let Some(Node::Packed(_)) = self.nodes.get(nth) {
            self.edit(nth, Listpack::shrink_to_fit);
        }
        self.link(if end == End::Head { 0 } else { self.nodes.len() }, self.node_for(value, limits));
    }

    #[inline]
    pub(super) fn discard(&mut self, end: End, mut count: usize) {
        while count > 0 && self.len > 0 {
            let nth = self.outermost(end);
            if count < self.nodes[nth].len() {
                return self.edit(nth, |pack| discard(pack, end, count));
            }
            count -= self.unlink(nth).len();
        }
    }

    pub fn set(&mut self, index: usize, value: &[u8], limits: &Limits, probe: Probe) {
        let (nth, offset) = self.locate(index);
        let Node::Packed(pack) = &self.nodes[nth] else {
            self.insert_beside(nth, Listpack::FIRST, End::Tail, value, limits, &mut |_, _| {});
            self.unlink(nth);
            return probe(self, Step::Placed);
        };
        let at = pack.seek(offset);
        if !self.fill.is_large(value, limits) {
            self.edit(nth, |pack| pack.replace(at, Element::Bytes(value)));
            return probe(self, Step::Placed);
        }
        self.split(nth, pack.next(at), probe);
        self.link(nth + 1, Node::Plain(value.into()));
        if offset == 0 {
            self.unlink(nth);
            probe(self, Step::Opened);
        } else {
            self.edit(nth, |pack| pack.remove(at, 1));
            probe(self, Step::Opened);
            self.merge_around(nth + 1, probe);
        }
    }

    pub fn insert(&mut self, pivot: &[u8], side: End, value: &[u8], limits: &Limits, probe: Probe) -> bool {
        self.find(pivot).map(|(nth, at)| self.insert_beside(nth, at, side, value, limits, probe)).is_some()
    }

    /// The index of the first element equal to `value`.
    pub fn index_of(&self, value: &[u8]) -> Option<usize> {
        let (nth, at) = self.find(value)?;
        let within =
            if let Node::Packed(pack) = &self.nodes[nth] { pack.between(Listpack::FIRST..at).count() } else { 0 };
        Some(self.nodes.range(..nth).map(Node::len).sum::<usize>() + within)
    }

    /// The node of the first element equal to `pivot`, and its position there.
    fn find(&self, pivot: &[u8]) -> Option<(usize, usize)> {
        self.nodes.iter().enumerate().find_map(|(nth, node)| match node {
            Node::Packed(pack) => Some((nth, pack.find(pivot, 0)?)),
            Node::Plain(bytes) => (**bytes == *pivot).then_some((nth, Listpack::FIRST)),
        })
    }

    /// Puts `value` next to the entry at `at` in node `nth`.
    fn insert_beside(&mut self, nth: usize, at: usize, side: End, value: &[u8], limits: &Limits, probe: Probe) {
        let (gap, at_edge) = match &self.nodes[nth] {
            Node::Packed(pack) => {
                let gap = side.of_entry(pack, at);
                (gap, gap == Listpack::FIRST || gap == pack.end())
            }
            Node::Plain(_) => (at, true),
        };
        let after = usize::from(side == End::Tail);
        let neighbour = (nth + 2 * after).wrapping_sub(1);
        if self.has_room(nth, value, limits) {
            self.edit(nth, |pack| pack.insert(gap, &[Element::Bytes(value)]));
            probe(self, Step::Placed);
        } else if at_edge && self.has_room(neighbour, value, limits) {
            self.edit(neighbour, |pack| push(pack, side.opposite(), value));
            probe(self, Step::Placed);
        } else if at_edge {
            self.link(nth + after, self.node_for(value, limits));
            probe(self, Step::Opened);
        } else {
            self.split(nth, gap, probe);
            if self.fill.is_large(value, limits) {
                self.link(nth + 1, Node::Plain(value.into()));
                return probe(self, Step::Opened);
            }
            // The value joins the half that the pivot is not in.
            self.edit(nth + after, |pack| push(pack, side.opposite(), value));
            probe(self, Step::Placed);
            self.merge_around(nth + 1 - after, probe);
        }
    }

    pub(super) fn remove(&mut self, value: Element, from: End, limit: usize) -> usize {
        let (mut removed, mut emptied) = (0, false);
        let mut order = 0..self.nodes.len();
        while removed < limit
            && let Some(nth) = from.next(&mut order)
        {
            if matches!(&self.nodes[nth], Node::Plain(bytes) if Element::Bytes(bytes) == value) {
                self.bytes -= std::mem::replace(&mut self.nodes[nth], Node::Packed(Listpack::default())).memory();
                self.bytes += self.nodes[nth].memory();
                self.len -= 1;
                removed += 1;
            } else if let Node::Packed(_) = self.nodes[nth] {
                removed += self.edit(nth, |pack| remove_equal(pack, value, from, limit - removed));
            }
            emptied |= self.nodes[nth].is_empty();
        }
        // Unlinking them one by one would shift the ring each time.
        if emptied {
            self.nodes.retain(|node| !node.is_empty());
            self.bytes = self.nodes.iter().map(Node::memory).sum();
        }
        removed
    }

    /// Gives up its listpack, if that is all it has and it is within `fill`.
    pub(super) fn take_only_node(&mut self, fill: Fill) -> Option<Listpack> {
        let only = self.nodes.len() == 1;
        match self.nodes.front_mut()? {
            Node::Packed(pack) if only && fill.allows(pack.len(), pack.size()) => Some(std::mem::take(pack)),
            _ => None,
        }
    }

    #[inline]
    pub fn outermost(&self, end: End) -> usize {
        if end == End::Head { 0 } else { self.nodes.len().wrapping_sub(1) }
    }

    #[inline]
    pub fn nearer_end(&self, index: usize) -> End {
        if index <= self.len / 2 { End::Head } else { End::Tail }
    }

    /// The node that holds an element, and the element's index in it. Counts from the nearer end.
    pub fn locate(&self, index: usize) -> (usize, usize) {
        let from = self.nearer_end(index);
        let mut distance = if from == End::Head { index } else { self.len - 1 - index };
        let mut nodes = self.nodes.iter().map(Node::len).enumerate();
        loop {
            let (nth, len) = from.next(&mut nodes).expect("the index is in range");
            if distance < len {
                return (nth, if from == End::Head { distance } else { len - 1 - distance });
            }
            distance -= len;
        }
    }

    #[inline]
    pub fn has_room(&self, nth: usize, value: &[u8], limits: &Limits) -> bool {
        // Redis judges by the value's length and this much for its framing, without encoding it first.
        const FRAMING: usize = 8;
        matches!(self.nodes.get(nth), Some(Node::Packed(pack))
            if self.fill.allows(pack.len() + 1, pack.size() + value.len() + FRAMING) && !self.fill.is_large(value, limits))
    }

    fn node_for(&self, value: &[u8], limits: &Limits) -> Node {
        if self.fill.is_large(value, limits) {
            return Node::Plain(value.into());
        }
        Node::Packed(Listpack::from_iter([Element::Bytes(value)]))
    }

    /// Changes a packed node, and keeps the totals true.
    #[inline]
    fn edit<R>(&mut self, nth: usize, change: impl FnOnce(&mut Listpack) -> R) -> R {
        let Node::Packed(pack) = &mut self.nodes[nth] else { unreachable!("the node is packed") };
        let (len, bytes) = (pack.len(), pack.memory());
        let result = change(pack);
        self.len = self.len - len + pack.len();
        self.bytes = self.bytes - bytes + pack.memory();
        result
    }

    fn link(&mut self, nth: usize, node: Node) {
        self.len += node.len();
        self.bytes += node.memory();
        self.nodes.insert(nth, node);
    }

    fn unlink(&mut self, nth: usize) -> Node {
        let node = self.nodes.remove(nth).expect("the node exists");
        self.len -= node.len();
        self.bytes -= node.memory();
        if self.nodes.len() * 4 < self.nodes.capacity() {
            self.nodes.shrink_to(self.nodes.len() * 2);
        }
        node
    }

    /// Moves the entries of a packed node from `at` onwards, if there are any, to a new node after it.
    fn split(&mut self, nth: usize, at: usize, probe: Probe) {
        let tail = self.edit(nth, |pack| pack.split_off(at));
        if !tail.is_empty() {
            self.link(nth + 1, Node::Packed(tail));
            probe(self, Step::Split(nth));
        }
    }

    /// Joins the small nodes that a split leaves near `centre`: the two before it, the two after it, and then itself
    /// with either neighbour.
    fn merge_around(&mut self, mut centre: usize, probe: Probe) {
        centre -= usize::from(centre >= 2 && self.merge(centre - 2, probe));
        self.merge(centre + 1, probe);
        centre -= usize::from(centre >= 1 && self.merge(centre - 1, probe));
        self.merge(centre, probe);
    }

    /// Joins a node with the next one, if they fit together.
    fn merge(&mut self, nth: usize, probe: Probe) -> bool {
        let fits = matches!((self.nodes.get(nth), self.nodes.get(nth + 1)), (Some(Node::Packed(a)), Some(Node::Packed(b)))
            if self.fill.allows(a.len() + b.len(), a.size() + b.size() - Listpack::OVERHEAD));
        if fits && let Node::Packed(next) = self.unlink(nth + 1) {
            self.edit(nth, |pack| pack.append(&next));
            probe(self, Step::Merged(nth));
        }
        fits
    }
}
