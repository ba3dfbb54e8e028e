//! Distinct members in order of score, and of their bytes where scores are equal.
//!
//! ```text
//!  listpack  │ ann │ 7 │ bo │ 7 │ cy │ "9.5" │  ───too many, or too long───▶  skiplist and hash table
//! ```
//!
//! A small sorted set is a listpack of members and scores in turn, searched from one end; a score is kept as an integer
//! if it is one, and otherwise as text. Removing members never turns a skiplist back into a listpack.
//!
//! Every kind of range is first turned into ranks by [`SortedSet::between`], so reading, counting and removing are each
//! written once.

mod packed;
#[cfg(test)]
mod tests;

pub use super::skiplist::Cut;
use super::{Element, Encoding, Limits, Listpack, Skiplist, listpack, skiplist};
use crate::random::Random;
use std::ops::Range;

/// A member and its score, which is never NaN.
pub type Scored<'a> = (Element<'a>, f64);

#[derive(Clone)]
pub enum SortedSet {
    Listpack(Listpack),
    Skiplist(Box<Skiplist>),
}

impl Default for SortedSet {
    fn default() -> Self {
        Self::Listpack(Listpack::default())
    }
}

impl SortedSet {
    /// Refuses a listpack that is not distinct members with their scores, in order.
    pub fn from_listpack(pack: Listpack) -> Option<Self> {
        (packed::is_in_order(&pack) && pack.is_distinct(2)).then_some(Self::Listpack(pack))
    }

    /// The most compact set of these elements, which are distinct and in order.
    pub fn from_sorted(elements: &[Scored], limits: &Limits) -> Self {
        let short = |(member, _): &Scored| member.text().len() <= limits.zset_max_listpack_value;
        if elements.len() > limits.zset_max_listpack_entries || !elements.iter().all(short) {
            return Self::skiplist(&mut elements.iter().copied(), elements.len(), limits);
        }
        let mut pack = Listpack::default();
        for &(member, score) in elements {
            let end = pack.end();
            packed::insert_at(&mut pack, end, member, score);
        }
        Self::Listpack(pack)
    }

    /// A skiplist however few the elements: see [`Skiplist::build`].
    pub fn skiplist(elements: &mut dyn Iterator<Item = Scored>, capacity: usize, limits: &Limits) -> Self {
        Self::Skiplist(Box::new(Skiplist::build(elements, capacity, limits.seed)))
    }

    #[cold]
    fn to_skiplist(&self, capacity: usize, limits: &Limits) -> Self {
        Self::skiplist(&mut self.iter(), capacity.max(self.len()), limits)
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Listpack(pack) => pack.len() / 2,
            Self::Skiplist(list) => list.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Listpack(_) => Encoding::Listpack,
            Self::Skiplist(_) => Encoding::Skiplist,
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        match self {
            Self::Listpack(pack) => pack.memory(),
            Self::Skiplist(list) => list.memory(),
        }
    }

    pub fn score(&self, member: &[u8]) -> Option<f64> {
        match self {
            Self::Listpack(pack) => packed::find(pack, member).map(|(_, score)| score),
            Self::Skiplist(list) => list.find(member).ok().map(|node| node.score()),
        }
    }

    /// The member's rank, from 0, and its score.
    pub fn rank(&self, member: &[u8]) -> Option<(usize, f64)> {
        match self {
            Self::Listpack(pack) => {
                packed::find(pack, member).map(|(at, score)| (pack.between(Listpack::FIRST..at).count() / 2, score))
            }
            Self::Skiplist(list) => {
                let score = list.find(member).ok()?.score();
                Some((list.rank_of_cut(Cut::Before(score, member), &mut ()), score))
            }
        }
    }

    /// The ranks between two cuts, less the first `skip` of them, or the last if `reverse`.
    pub fn between(&self, min: Cut, max: Cut, reverse: bool, skip: usize) -> Range<usize> {
        let (start, end) = match self {
            Self::Listpack(pack) if min.is_by_member() || max.is_by_member() => {
                return packed::walk_between(pack, min, max, reverse, skip);
            }
            Self::Listpack(pack) => {
                let start = packed::locate(pack, min, packed::START);
                (start.0, packed::locate(pack, max, start).0)
            }
            Self::Skiplist(list) => (list.count_before(min), list.count_before(max)),
        };
        let left = end.saturating_sub(start).saturating_sub(skip);
        match left {
            0 => 0..0,
            _ if reverse => start..start + left,
            _ => end - left..end,
        }
    }

    pub fn iter(&self) -> Iter<'_> {
        self.range(0..self.len(), false)
    }

    /// The members at these ranks, in the fastest way. Their scores are read only if wanted.
    pub fn visit(&self, ranks: Range<usize>, reverse: bool, scores: bool, visit: &mut dyn FnMut(Element, Option<f64>)) {
        match self {
            Self::Skiplist(list) if ranks.len() >= 16 => {
                list.visit(ranks, reverse, &mut |member, score| visit(Element::Bytes(member), scores.then_some(score)));
            }
            _ if scores => self.range(ranks, reverse).for_each(|(member, score)| visit(member, Some(score))),
            _ => {
                let mut elements = self.range(ranks, reverse);
                std::iter::from_fn(|| elements.next_member()).for_each(|member| visit(member, None));
            }
        }
    }

    /// The elements at these ranks, which must exist.
    pub fn range(&self, ranks: Range<usize>, reverse: bool) -> Iter<'_> {
        match self {
            Self::Listpack(pack) => {
                let start = pack.seek(2 * ranks.start);
                let end = if ranks.end == self.len() { pack.end() } else { pack.skip(start, 2 * ranks.len()) };
                Iter::Listpack { entries: pack.between(start..end), reverse }
            }
            Self::Skiplist(list) => Iter::Skiplist(list.range(ranks, reverse)),
        }
    }

    pub fn random(&self, random: &mut Random) -> Option<Scored<'_>> {
        match self {
            Self::Listpack(_) => self.range(random.below(self.len())..self.len(), false).next(),
            Self::Skiplist(list) => {
                let node = list.node(list.dict().random(random)?.head());
                Some((Element::Bytes(node.member()), node.score()))
            }
        }
    }

    /// Chooses the encoding for `count` members to come, before knowing how many of them are new.
    #[inline]
    pub fn prepare(&mut self, count: usize, limits: &Limits) {
        if count > limits.zset_max_listpack_entries && matches!(self, Self::Listpack(_)) {
            *self = self.to_skiplist(count, limits);
        }
    }

    /// Adds the member or moves it. Returns the score that it had.
    pub fn insert(&mut self, member: &[u8], score: f64, limits: &Limits) -> Option<f64> {
        self.update(member, limits, &mut |_| Some(score))
    }

    /// Shows `decide` the member's score, if any, and gives the member the score it returns, if any, in one lookup.
    /// Returns the score that the member had.
    pub fn update(
        &mut self,
        member: &[u8],
        limits: &Limits,
        decide: &mut dyn FnMut(Option<f64>) -> Option<f64>,
    ) -> Option<f64> {
        match self {
            Self::Skiplist(list) => {
                let found = list.find(member).map(|node| (node.id(), node.score()));
                let old = found.ok().map(|(_, score)| score);
                match (found, decide(old).filter(|&score| Some(score) != old)) {
                    (Ok((id, _)), Some(score)) => list.set_score(id, score),
                    (Err(vacancy), Some(score)) => list.insert(vacancy, member, score, limits.seed),
                    (_, None) => {}
                }
                old
            }
            Self::Listpack(pack) => {
                let found = packed::find(pack, member);
                let old = found.map(|(_, score)| score);
                let Some(score) = decide(old).filter(|&score| Some(score) != old) else { return old };
                if let Some((at, _)) = found {
                    pack.remove(at, 2);
                } else if pack.len() / 2 >= limits.zset_max_listpack_entries
                    || member.len() > limits.zset_max_listpack_value
                {
                    *self = self.to_skiplist(self.len() + 1, limits);
                    return self.insert(member, score, limits);
                }
                packed::insert(pack, member, score);
                old
            }
        }
    }

    /// Whether the member was there.
    pub fn remove(&mut self, member: &[u8]) -> bool {
        match self {
            Self::Listpack(pack) => pack.find(member, 1).map(|at| pack.remove(at, 2)).is_some(),
            Self::Skiplist(list) => list.remove(member),
        }
    }

    /// Removes the elements at these ranks, which must exist.
    pub fn remove_range(&mut self, ranks: Range<usize>) {
        match self {
            Self::Listpack(pack) => pack.remove(pack.seek(2 * ranks.start), 2 * ranks.len()),
            Self::Skiplist(list) => list.remove_range(ranks),
        }
    }
}

pub enum Iter<'a> {
    Listpack { entries: listpack::Iter<'a>, reverse: bool },
    Skiplist(skiplist::Iter<'a>),
}

impl<'a> Iter<'a> {
    /// The next member alone, which saves a listpack from parsing its score.
    #[inline]
    pub fn next_member(&mut self) -> Option<Element<'a>> {
        match self {
            Self::Listpack { entries, reverse } => packed::next(entries, *reverse).map(|(member, _)| member),
            Self::Skiplist(nodes) => nodes.next().map(|(member, _)| Element::Bytes(member)),
        }
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = Scored<'a>;

    #[inline]
    fn next(&mut self) -> Option<Scored<'a>> {
        match self {
            Self::Listpack { entries, reverse } => {
                packed::next(entries, *reverse).map(|(member, score)| (member, packed::score(score)))
            }
            Self::Skiplist(nodes) => nodes.next().map(|(member, score)| (Element::Bytes(member), score)),
        }
    }

    fn nth(&mut self, passed: usize) -> Option<Scored<'a>> {
        match self {
            Self::Listpack { entries, reverse: false } => entries.pass(passed.saturating_mul(2)),
            _ => _ = (0..passed).try_for_each(|_| self.next_member().map(drop)),
        }
        self.next()
    }
}
