//! An unordered set of strings, in the smallest of three encodings that suits what it has held.
//!
//! ```text
//!  intset ───a member that is not an integer───▶ listpack ───too many, or too long───▶ hashtable
//!     └────────────────────────────────too many integers───────────────────────────────────▲
//! ```
//!
//! The compact encodings save the pointers of a hash table and pay with slower searches and edits, so `Limits` keeps
//! them small. Removing members never moves a set back; only building it afresh can.

use super::dict::{self, Node};
use super::{Dict, Element, Encoding, Entry, Intset, Limits, Listpack, intset, listpack};
use crate::number::parse_int;
use crate::random::Random;
use std::collections::BinaryHeap;

#[derive(Clone)]
pub enum Set {
    Intset(Intset),
    Listpack(Listpack),
    Hashtable(Box<Table>),
}

/// A hash table of members, and the memory that they take.
#[derive(Clone)]
pub struct Table {
    dict: Dict<Entry>,
    entry_bytes: usize,
}

impl Table {
    pub fn dict(&self) -> &Dict<Entry> {
        &self.dict
    }

    #[inline]
    fn insert(&mut self, member: &[u8]) -> bool {
        let Err(vacancy) = self.dict.find(member) else { return false };
        let entry = Entry::new((), member, &[]);
        self.entry_bytes += entry.memory();
        self.dict.insert(vacancy, entry);
        true
    }
}

impl Default for Set {
    fn default() -> Self {
        Self::Intset(Intset::default())
    }
}

impl Set {
    /// An empty set that is a hash table from the start.
    pub fn hashtable(capacity: usize) -> Self {
        Self::Hashtable(Box::new(Table { dict: Dict::with_capacity(capacity), entry_bytes: 0 }))
    }

    /// Refuses a listpack that holds a member twice.
    pub fn from_listpack(pack: Listpack) -> Option<Self> {
        pack.is_distinct(1).then_some(Self::Listpack(pack))
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Intset(numbers) => numbers.len(),
            Self::Listpack(pack) => pack.len(),
            Self::Hashtable(table) => table.dict.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Intset(_) => Encoding::Intset,
            Self::Listpack(_) => Encoding::Listpack,
            Self::Hashtable(_) => Encoding::Hashtable,
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        const TABLE: usize = 28;
        match self {
            Self::Intset(numbers) => numbers.memory(),
            Self::Listpack(pack) => pack.memory(),
            Self::Hashtable(table) => TABLE + table.dict.memory() + table.entry_bytes,
        }
    }

    pub fn contains(&self, member: Element) -> bool {
        match self {
            Self::Intset(numbers) => member.int().is_some_and(|number| numbers.search(number).is_ok()),
            Self::Listpack(pack) => pack.find(&member.text(), 0).is_some(),
            Self::Hashtable(table) => table.dict.find(&member.text()).is_ok(),
        }
    }

    pub fn iter(&self) -> Iter<'_> {
        match self {
            Self::Intset(numbers) => Iter::Intset(numbers.iter()),
            Self::Listpack(pack) => Iter::Listpack(pack.iter()),
            Self::Hashtable(table) => Iter::Hashtable(table.dict.iter()),
        }
    }

    pub fn random(&self, random: &mut Random) -> Option<Element<'_>> {
        match self {
            _ if self.is_empty() => None,
            Self::Intset(numbers) => Some(Element::Int(numbers.get(random.below(numbers.len())))),
            Self::Listpack(pack) => Some(pack.get(pack.seek(random.below(pack.len())))),
            Self::Hashtable(table) => table.dict.random(random).map(|entry| Element::Bytes(entry.key())),
        }
    }

    /// Chooses the encoding for `count` members to come, before knowing how many of them are new. So 200 copies of one
    /// word make a hash table of one.
    #[inline]
    pub fn prepare(&mut self, first: &[u8], count: usize, limits: &Limits) {
        if self.is_empty() && (parse_int(first).is_none() || count > limits.set_max_intset_entries) {
            *self = Self::Listpack(Listpack::default());
        }
        let room = match self {
            Self::Intset(_) => limits.set_max_intset_entries,
            Self::Listpack(_) => limits.set_max_listpack_entries,
            Self::Hashtable(_) => return,
        };
        if count > room {
            *self = self.to_hashtable(count);
        }
    }

    /// Whether the member is new.
    pub fn insert(&mut self, member: &[u8], limits: &Limits) -> bool {
        let fits = |len, longest| len < limits.set_max_listpack_entries && longest <= limits.set_max_listpack_value;
        match self {
            Self::Hashtable(table) => return table.insert(member),
            Self::Listpack(pack) if pack.find(member, 0).is_some() => return false,
            Self::Listpack(pack) if fits(pack.len(), member.len()) => pack.push_back(Element::Bytes(member)),
            Self::Intset(numbers) if let Some(number) = parse_int(member) => {
                let added = numbers.insert(number);
                if added && numbers.len() > limits.set_max_intset_entries {
                    *self = self.to_hashtable(self.len());
                }
                return added;
            }
            Self::Intset(numbers) if fits(numbers.len(), member.len().max(longest_spelling(numbers))) => {
                *self = Self::Listpack(numbers.iter().map(Element::Int).chain([Element::Bytes(member)]).collect());
            }
            _ => {
                *self = self.to_hashtable(self.len() + 1);
                return self.insert(member, limits);
            }
        }
        true
    }

    /// Adds some members of `source`. A hash table's order depends on its past, which a snapshot does not keep, so as
    /// many as a compact set could hold go in sorted: a replay then builds the very same set.
    pub fn extend_from(&mut self, source: &Self, members: &mut dyn Iterator<Item = Element>, limits: &Limits) {
        if matches!(source, Self::Hashtable(_)) && !matches!(self, Self::Hashtable(_)) {
            let room = limits.set_max_intset_entries.max(limits.set_max_listpack_entries);
            let first: BinaryHeap<_> = members.take(room).map(|member| member.text().to_vec()).collect();
            first.into_sorted_vec().iter().for_each(|member| _ = self.insert(member, limits));
        }
        for member in members {
            match (&mut *self, member) {
                (Self::Intset(numbers), Element::Int(number)) if numbers.len() < limits.set_max_intset_entries => {
                    numbers.insert(number)
                }
                _ => self.insert(&member.text(), limits),
            };
        }
    }

    /// Whether the member was there.
    pub fn remove(&mut self, member: &[u8]) -> bool {
        match self {
            Self::Intset(numbers) => parse_int(member).is_some_and(|number| numbers.remove(number)),
            Self::Listpack(pack) => pack.find(member, 0).map(|at| pack.remove(at, 1)).is_some(),
            Self::Hashtable(table) => {
                table.dict.remove(member).map(|gone| table.entry_bytes -= gone.memory()).is_some()
            }
        }
    }

    /// Removes a member picked at random, and returns it as the key of an entry.
    pub fn pop(&mut self, random: &mut Random) -> Option<Entry> {
        if let Self::Hashtable(table) = self {
            let entry = table.dict.take(table.dict.find(table.dict.random(random)?.key()).ok()?);
            table.entry_bytes -= entry.memory();
            return Some(entry);
        }
        let entry = Entry::new((), &self.random(random)?.text(), &[]);
        self.remove(entry.key());
        Some(entry)
    }

    /// Adds the members to a new set: an intset comes out as narrow as it can be, and a hash table may come out a
    /// listpack, though never an intset.
    pub fn rebuild(&mut self, limits: &Limits) {
        let fresh = match self {
            Self::Intset(_) => Self::default(),
            Self::Listpack(_) => return,
            Self::Hashtable(_) => Self::Listpack(Listpack::default()),
        };
        let old = std::mem::replace(self, fresh);
        self.extend_from(&old, &mut old.iter(), limits);
    }

    /// Becomes an intset, unless it is one, if every member is an integer and there are few enough.
    pub fn shrink_to_intset(&mut self, limits: &Limits) {
        let may_shrink = !matches!(self, Self::Intset(_)) && self.len() <= limits.set_max_intset_entries;
        if may_shrink && self.iter().all(|member| member.int().is_some()) {
            let mut numbers = Intset::default();
            self.iter().filter_map(Element::int).for_each(|number| _ = numbers.insert(number));
            *self = Self::Intset(numbers);
        }
    }

    #[cold]
    pub fn to_hashtable(&self, capacity: usize) -> Self {
        let mut table = Table { dict: Dict::with_capacity(capacity), entry_bytes: 0 };
        self.iter().for_each(|member| _ = table.insert(&member.text()));
        Self::Hashtable(Box::new(table))
    }
}

fn longest_spelling(numbers: &Intset) -> usize {
    let length = |index| Element::Int(numbers.get(index)).text().len();
    numbers.len().checked_sub(1).map_or(0, |last| length(0).max(length(last)))
}

pub enum Iter<'a> {
    Intset(intset::Iter<'a>),
    Listpack(listpack::Iter<'a>),
    Hashtable(dict::Iter<'a, Entry>),
}

impl<'a> Iterator for Iter<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        match self {
            Self::Intset(numbers) => numbers.next().map(Element::Int),
            Self::Listpack(elements) => elements.next(),
            Self::Hashtable(entries) => entries.next().map(|entry| Element::Bytes(entry.key())),
        }
    }

    fn nth(&mut self, passed: usize) -> Option<Element<'a>> {
        match self {
            Self::Intset(numbers) => numbers.pass(passed),
            Self::Listpack(elements) => elements.pass(passed),
            Self::Hashtable(entries) => entries.pass(passed),
        }
        self.next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn agrees_with_a_model_in_every_encoding() {
        let limits = Limits { set_max_intset_entries: 12, set_max_listpack_entries: 16, ..Limits::default() };
        let (mut random, mut seen) = (Random::new(1), BTreeSet::new());
        for _ in 0..40 {
            let (mut set, mut model) = (Set::default(), BTreeSet::new());
            for _ in 0..100 {
                let member = format!("{}{}", if random.below(20) == 0 { "0" } else { "" }, random.below(30));
                let member = member.into_bytes();
                assert_eq!(set.contains(Element::new(&member)), model.contains(&member));
                match random.below(3) {
                    0 => assert_eq!(set.remove(&member), model.remove(&member)),
                    _ => assert_eq!(set.insert(&member, &limits), model.insert(member)),
                }
                assert_eq!(set.iter().map(|member| member.text().to_vec()).collect::<BTreeSet<_>>(), model);
                assert_eq!(set.random(&mut random).is_some_and(|member| set.contains(member)), !model.is_empty());
                seen.insert(set.encoding().name());
            }
        }
        assert_eq!(Vec::from_iter(seen), ["hashtable", "intset", "listpack"]);
    }

    #[test]
    fn a_listpack_with_a_repeated_member_is_refused() {
        let from = |members: [i64; 2]| Set::from_listpack(members.into_iter().map(Element::Int).collect());
        assert!(from([1, 2]).is_some() && from([1, 1]).is_none());
    }
}
