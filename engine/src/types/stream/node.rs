//! A run of entries in one listpack, in Redis's own format.
//!
//! ```text
//! header             │ live │ deleted │ n │ field 1 … field n │ 0 │
//! the same fields    │ flags │ Δms │ Δseq │ value 1 … value n │ parts │
//! other fields       │ flags │ Δms │ Δseq │ m │ field 1 │ value 1 … field m │ value m │ parts │
//! ```
//!
//! Entries tend to be alike, so the header names the first one's fields and each ID is a difference from the first
//! one's. `parts` counts what came before it in the entry, for walking backward. Deleting only sets a flag; the bytes
//! go when the whole node does.

use super::Id;
use crate::types::listpack::Iter;
use crate::types::{Element, Listpack};

const DELETED: i64 = 1;
const SAME_FIELDS: i64 = 2;

#[derive(Clone)]
pub struct Node {
    /// The ID of its first entry, which may have been deleted.
    pub base: Id,
    pack: Listpack,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub id: Id,
    /// How many fields it has.
    pub len: usize,
    flags: i64,
    /// The header's fields, if it has those.
    names: Iter<'a>,
    body: Iter<'a>,
}

impl<'a> Entry<'a> {
    pub fn is_live(&self) -> bool {
        self.flags & DELETED == 0
    }

    pub fn shares_fields(&self) -> bool {
        self.flags & SAME_FIELDS != 0
    }

    /// Each field and its value.
    pub fn fields(mut self) -> impl Iterator<Item = (Element<'a>, Element<'a>)> {
        std::iter::from_fn(move || Some((self.names.next().or_else(|| self.body.next())?, self.body.next()?)))
    }
}

fn number(parts: &mut Iter) -> Option<i64> {
    parts.next()?.int()
}

fn count(parts: &mut Iter) -> Option<usize> {
    usize::try_from(number(parts)?).ok()
}

impl Node {
    /// A node with no entry yet, for entries with the fields of these fields and values.
    pub fn new<'a>(base: Id, words: impl ExactSizeIterator<Item = &'a [u8]>) -> Self {
        let mut pack = Listpack::default();
        pack.insert(Listpack::FIRST, &[0, 0, words.len() as i64 / 2].map(Element::Int));
        words.step_by(2).for_each(|name| pack.push_back(Element::Bytes(name)));
        pack.push_back(Element::Int(0));
        Self { base, pack }
    }

    /// Checks the layout, so the listpack may come from anywhere.
    pub fn from_listpack(base: Id, pack: Listpack) -> Option<Self> {
        let mut parts = pack.iter();
        let (counts, shared) = ([count(&mut parts)?, count(&mut parts)?], count(&mut parts)?);
        parts.nth(shared)?.int().filter(|&end| end == 0)?;
        let mut found = [0, 0];
        while parts.position() < pack.end() {
            let (flags, ..) = (number(&mut parts)?, number(&mut parts)?, number(&mut parts)?);
            let is_same = flags & SAME_FIELDS != 0;
            let body = if is_same { shared } else { count(&mut parts)?.checked_mul(2)? };
            parts.nth(body)?.int().filter(|&parts| parts == body as i64 + 3 + i64::from(!is_same))?;
            found[(flags & DELETED) as usize] += 1;
        }
        (found == counts && found != [0, 0]).then_some(Self { base, pack })
    }

    pub fn pack(&self) -> &Listpack {
        &self.pack
    }

    /// How many entries are live, and how many deleted.
    #[inline]
    pub fn counts(&self) -> (usize, usize) {
        let mut parts = self.pack.iter();
        (count(&mut parts).unwrap_or(0), count(&mut parts).unwrap_or(0))
    }

    pub fn live(&self) -> usize {
        self.counts().0
    }

    /// The header's field names and how many they are.
    #[inline]
    fn names(&self) -> (Iter<'_>, usize) {
        let at = self.pack.skip(Listpack::FIRST, 2);
        let (len, first) = (self.pack.get(at).int().unwrap_or(0) as usize, self.pack.next(at));
        (self.pack.between(first..self.pack.skip(first, len)), len)
    }

    /// `words` are fields and values.
    #[inline]
    pub fn push<'a>(&mut self, id: Id, words: impl ExactSizeIterator<Item = &'a [u8]> + Clone) {
        let ((names, shared), len) = (self.names(), words.len() / 2);
        let is_same = len == shared && names.zip(words.clone().step_by(2)).all(|(a, b)| a == Element::Bytes(b));
        let [ms, seq] = [id.ms.wrapping_sub(self.base.ms), id.seq.wrapping_sub(self.base.seq)].map(u64::cast_signed);
        let head = [if is_same { SAME_FIELDS } else { 0 }, ms, seq, len as i64].map(Element::Int);
        let before = self.pack.len();
        self.pack.insert(self.pack.end(), &head[..4 - usize::from(is_same)]);
        for (index, word) in words.enumerate() {
            if !is_same || index % 2 == 1 {
                self.pack.push_back(Element::Bytes(word));
            }
        }
        self.pack.push_back(Element::Int((self.pack.len() - before) as i64));
        self.pack.replace(Listpack::FIRST, Element::Int(self.live() as i64 + 1));
    }

    /// Gives up spare room, once no more entries will come.
    pub fn seal(&mut self) {
        self.pack.shrink_to_fit();
    }

    /// Every entry, deleted or not.
    pub fn walk(&self) -> Walk<'_> {
        let (names, shared) = self.names();
        Walk { node: self, front: self.pack.next(names.back_position()), back: self.pack.end(), names, shared }
    }

    /// Deletes the live entries that `judge` says to, until it says neither. Returns how many.
    pub fn delete(&mut self, judge: &mut dyn FnMut(Id) -> Option<bool>) -> usize {
        let (mut from, mut doomed) = (self.walk().front, 0);
        while let Some((at, flags)) = (Walk { front: from, ..self.walk() }).find_doomed(judge) {
            self.pack.replace(at, Element::Int(flags | DELETED));
            (from, doomed) = (at, doomed + 1);
        }
        let (live, deleted) = self.counts();
        self.pack.splice(
            Listpack::FIRST,
            2,
            &[live - doomed, deleted + doomed].map(|count| Element::Int(count as i64)),
        );
        doomed
    }
}

pub struct Walk<'a> {
    node: &'a Node,
    names: Iter<'a>,
    shared: usize,
    front: usize,
    back: usize,
}

impl<'a> Walk<'a> {
    /// The position and flags of the next live entry that `judge` says to delete.
    fn find_doomed(&mut self, judge: &mut dyn FnMut(Id) -> Option<bool>) -> Option<(usize, i64)> {
        loop {
            let (at, entry) = (self.front, self.next()?);
            if entry.is_live() && judge(entry.id)? {
                return Some((at, entry.flags));
            }
        }
    }

    fn entry(&self, at: usize) -> Option<Entry<'a>> {
        let Node { base, pack } = self.node;
        let mut parts = pack.between(at..self.back);
        let (flags, ms, seq) = (number(&mut parts)?, number(&mut parts)?, number(&mut parts)?);
        let id = Id { ms: base.ms.wrapping_add_signed(ms), seq: base.seq.wrapping_add_signed(seq) };
        let (names, len, width) = match flags & SAME_FIELDS {
            0 => (Iter::default(), count(&mut parts)?, 2),
            _ => (self.names.clone(), self.shared, 1),
        };
        let body = pack.between(parts.position()..pack.skip(parts.position(), len * width));
        Some(Entry { id, len, flags, names, body })
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        let entry = self.entry(self.front)?;
        self.front = self.node.pack.next(entry.body.back_position());
        Some(entry)
    }
}

impl DoubleEndedIterator for Walk<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let mut parts = self.node.pack.between(self.front..self.back);
        let count = parts.next_back()?.int()?;
        parts.nth_back(count as usize - 1);
        let entry = self.entry(parts.back_position());
        self.back = parts.back_position();
        entry
    }
}
