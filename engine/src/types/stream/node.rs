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

#[inline]
fn count(parts: &mut Iter) -> Option<usize> {
    usize::try_from(parts.next_int()?).ok()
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
        parts.pass(shared);
        parts.next_int().filter(|&end| end == 0)?;
        let mut found = [0, 0];
        while parts.position() < pack.end() {
            let (flags, ..) = (parts.next_int()?, parts.next_int()?, parts.next_int()?);
            let is_same = flags & SAME_FIELDS != 0;
            let body = if is_same { shared } else { count(&mut parts)?.checked_mul(2)? };
            parts.pass(body);
            parts.next_int().filter(|&parts| parts == body as i64 + 3 + i64::from(!is_same))?;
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
    fn names(&self) -> (Iter<'_>, usize) {
        let mut parts = self.pack.iter();
        parts.pass(2);
        let (len, first) = (count(&mut parts).unwrap_or(0), parts.position());
        parts.pass(len);
        (self.pack.between(first..parts.position()), len)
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
        let (mut walk, mut doomed) = (self.walk(), Vec::new());
        walk.pass_while(&mut |id, at, flags| {
            flags & DELETED != 0 || judge(id).map(|goes| doomed.extend(goes.then_some((at, flags)))).is_some()
        });
        // From the back, since flags that came from a file may be spelt at another length.
        doomed.iter().rev().for_each(|&(at, flags)| self.pack.replace(at, Element::Int(flags | DELETED)));
        let doomed = doomed.len();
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
    /// Goes on to the first entry that is not before `start`.
    pub fn seek(&mut self, start: Id) {
        self.pass_while(&mut |id, _, _| id < start);
    }

    /// Passes over the entries that `passes`, which is shown each one's ID, position and flags.
    fn pass_while(&mut self, passes: &mut dyn FnMut(Id, usize, i64) -> bool) {
        let mut parts = self.node.pack.between(self.front..self.back);
        while let Some((id, flags, _, body)) = self.head(&mut parts)
            && passes(id, self.front, flags)
        {
            parts.pass(body + 1);
            self.front = parts.position();
        }
    }

    /// Reads up to an entry's body. Returns its ID, its flags, and how many fields and parts the body has.
    #[inline(always)]
    fn head(&self, parts: &mut Iter) -> Option<(Id, i64, usize, usize)> {
        let (base, flags) = (self.node.base, parts.next_int()?);
        let ms = base.ms.wrapping_add_signed(parts.next_int()?);
        let id = Id { ms, seq: base.seq.wrapping_add_signed(parts.next_int()?) };
        Some(match flags & SAME_FIELDS {
            0 => count(parts).map(|len| (id, flags, len, 2 * len))?,
            _ => (id, flags, self.shared, self.shared),
        })
    }

    fn entry(&self, at: usize) -> Option<Entry<'a>> {
        let mut parts = self.node.pack.between(at..self.back);
        let ((id, flags, len, body), start) = (self.head(&mut parts)?, parts.position());
        parts.pass(body);
        let names = if flags & SAME_FIELDS == 0 { Iter::default() } else { self.names.clone() };
        Some(Entry { id, len, flags, names, body: self.node.pack.between(start..parts.position()) })
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Entry<'a>;

    #[inline]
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
