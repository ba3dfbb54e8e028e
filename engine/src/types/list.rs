//! A list: one listpack while it is small, and a chain of listpacks after that.
//!
//! ```text
//!  listpack                                quicklist
//! ┌────────┬───┬───┬───┬─────┐  too big   ┌─────────┐ ┌─────────┐ ┌─────┐
//! │ header │ a │ b │ c │ end │ ─────────▶ │ a b c d │ │ e f g h │ │ i j │
//! └────────┴───┴───┴───┴─────┘ ◀───────── └─────────┘ └─────────┘ └─────┘
//!                         one node, half full
//! ```
//!
//! Lists alone go back to the compact encoding. Waiting until half the limit keeps a queue that hovers around it from
//! converting on every push and pop.

#[cfg(test)]
mod tests;

use super::quicklist::{End, Fill, Node, Quicklist, discard, push, remove_equal};
use super::{Element, Encoding, Limits, Listpack, listpack};
use std::collections::vec_deque;

#[derive(Clone, Debug)]
pub enum List {
    Listpack(Listpack),
    Quicklist(Box<Quicklist>),
}

impl Default for List {
    fn default() -> Self {
        Self::Listpack(Listpack::default())
    }
}

impl List {
    /// An empty list that is a quicklist from the start.
    pub fn quicklist(limits: &Limits) -> Self {
        Self::Quicklist(Box::new(Quicklist::new(Vec::new(), limits)))
    }

    /// Becomes a plain listpack if it is a single node within the limit.
    pub fn shrink_to_listpack(&mut self, limits: &Limits) {
        self.compact_within(Fill::new(limits));
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Listpack(pack) => pack.len(),
            Self::Quicklist(chain) => chain.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Listpack(_) => Encoding::Listpack,
            Self::Quicklist(_) => Encoding::Quicklist,
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        match self {
            Self::Listpack(pack) => pack.memory(),
            Self::Quicklist(chain) => chain.memory(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        self.iter_from(0)
    }

    /// The elements from `index` to the tail.
    pub fn iter_from(&self, index: usize) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        let (first, rest) = self.runs_from(index);
        first.chain(rest.flat_map(Node::iter))
    }

    /// The same, as they are stored: the rest of a listpack, then whole nodes.
    pub fn runs_from(&self, index: usize) -> (listpack::Iter<'_>, vec_deque::Iter<'_, Node>) {
        match self {
            Self::Listpack(pack) => (pack.between(pack.seek(index)..pack.end()), Default::default()),
            Self::Quicklist(chain) => chain.split_view(index),
        }
    }

    /// The elements as they would be popped from `end`.
    pub fn iter_at(&self, end: End) -> impl Iterator<Item = Element<'_>> {
        let mut elements = self.iter();
        std::iter::from_fn(move || end.next(&mut elements))
    }

    pub fn get(&self, index: usize) -> Option<Element<'_>> {
        self.iter_from(index).next()
    }

    #[inline]
    pub fn peek(&self, end: End) -> Option<Element<'_>> {
        match self {
            Self::Listpack(pack) => end.next(&mut pack.iter()),
            Self::Quicklist(chain) => chain.peek(end),
        }
    }

    /// Pushes each value in turn. The encoding is chosen once, for all of them together.
    #[inline]
    pub fn extend<'a>(&mut self, end: End, values: impl Iterator<Item = &'a [u8]> + Clone, limits: &Limits) {
        if let Self::Listpack(_) = self {
            let (count, bytes) = values.clone().fold((0, 0), |(count, bytes), value| (count + 1, bytes + value.len()));
            self.reserve(count, bytes, limits);
        }
        match self {
            Self::Listpack(pack) => values.for_each(|value| push(pack, end, value)),
            Self::Quicklist(chain) => values.for_each(|value| chain.push(end, value, limits)),
        }
    }

    pub fn push(&mut self, end: End, value: &[u8], limits: &Limits) {
        self.extend(end, [value].into_iter(), limits);
    }

    /// Drops up to `front` elements from the head and `back` from the tail.
    #[inline]
    pub fn trim(&mut self, front: usize, back: usize, limits: &Limits) {
        self.cut(End::Head, front);
        self.cut(End::Tail, back);
        self.compact(limits);
    }

    /// Moves `value`, the element at `from`, to `to`. The list does not shrink to a listpack while it is one short.
    pub fn rotate(&mut self, from: End, to: End, value: &[u8], limits: &Limits) {
        self.cut(from, 1);
        self.push(to, value, limits);
        self.compact(limits);
    }

    #[inline]
    fn cut(&mut self, end: End, count: usize) {
        match self {
            _ if count == 0 => {}
            Self::Listpack(pack) => discard(pack, end, count),
            Self::Quicklist(chain) => chain.discard(end, count),
        }
    }

    /// Drops up to `count` elements from one end.
    #[inline]
    pub fn discard(&mut self, end: End, count: usize, limits: &Limits) {
        match end {
            End::Head => self.trim(count, 0, limits),
            End::Tail => self.trim(0, count, limits),
        }
    }

    /// Replaces the element at `index`, if there is one. As in Redis, the list makes room as if for one more element
    /// before it looks.
    pub fn set(&mut self, index: usize, value: &[u8], limits: &Limits) -> bool {
        self.reserve(1, value.len(), limits);
        if index >= self.len() {
            return false;
        }
        match self {
            Self::Listpack(pack) => pack.replace(pack.seek(index), Element::Bytes(value)),
            Self::Quicklist(chain) => chain.set(index, value, limits, &mut |_, _| {}),
        }
        self.compact(limits);
        true
    }

    /// Puts `value` on one `side` of the first element equal to `pivot`, if there is one.
    pub fn insert(&mut self, pivot: &[u8], side: End, value: &[u8], limits: &Limits) -> bool {
        self.reserve(1, value.len(), limits);
        match self {
            Self::Listpack(pack) => {
                let Some(at) = pack.find(pivot, 0) else { return false };
                pack.insert(side.of_entry(pack, at), &[Element::Bytes(value)]);
                true
            }
            Self::Quicklist(chain) => chain.insert(pivot, side, value, limits, &mut |_, _| {}),
        }
    }

    /// Removes up to `limit` elements equal to `value`, the nearest to `from` first, and returns how many.
    pub fn remove(&mut self, value: &[u8], from: End, limit: usize, limits: &Limits) -> usize {
        let removed = match self {
            Self::Listpack(pack) => remove_equal(pack, Element::new(value), from, limit),
            Self::Quicklist(chain) => chain.remove(Element::new(value), from, limit),
        };
        if removed > 0 {
            self.compact(limits);
        }
        removed
    }

    /// Becomes a quicklist if `count` more elements, of `bytes` in all, would be too much for one listpack.
    fn reserve(&mut self, count: usize, bytes: usize, limits: &Limits) {
        if matches!(self, Self::Listpack(pack) if !Fill::new(limits).allows(pack.len() + count, pack.size() + bytes)) {
            self.make_quicklist(limits);
        }
    }

    /// Makes a listpack the one node of a quicklist, whatever its size.
    pub fn make_quicklist(&mut self, limits: &Limits) {
        if let Self::Listpack(pack) = self {
            *self = Self::Quicklist(Box::new(Quicklist::new(vec![Node::Packed(std::mem::take(pack))], limits)));
        }
    }

    #[inline]
    fn compact(&mut self, limits: &Limits) {
        if matches!(self, Self::Quicklist(chain) if chain.nodes().len() == 1) {
            self.compact_within(Fill::new(limits).half());
        }
    }

    fn compact_within(&mut self, fill: Fill) {
        if let Self::Quicklist(chain) = self
            && let Some(pack) = chain.take_only_node(fill)
        {
            *self = Self::Listpack(pack);
        }
    }
}
