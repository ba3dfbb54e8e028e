//! A sequence of strings and integers packed into one run of bytes, in Redis's own format.
//!
//! ```text
//! ┌─────────────┬───────┬─────────────────┬───────┬─────┐
//! │ total bytes │ count │ "abc"           │ 7     │ end │
//! │ 0e 00 00 00 │ 02 00 │ 83  61 62 63 04 │ 07 01 │ ff  │
//! └─────────────┴───────┴─────────────────┴───────┴─────┘
//!                         tag data     └ the length so far, so that the entry can be read from its right
//! ```
//!
//! There are no pointers, so an entry costs two bytes beyond its data. The price is that a search reads from one end
//! and an edit moves everything after it, which is why every type leaves this encoding once it is large.
//!
//! A position is the offset of an entry in [`Listpack::as_bytes`]. An edit keeps the positions up to its own.
//!
//! Unlike Redis, a large listpack keeps spare room before its header as well as after its end. A push or a pop at the
//! front then moves the six bytes of the header instead of all the entries.

mod codec;
#[cfg(test)]
mod tests;

use super::{Element, Text};
use codec::Encoded;
pub use codec::Layout;
use std::ops::Range;

const HEADER: usize = 6;
const END: u8 = 0xff;
/// Moving up to this many bytes is so quick that room at the front would be wasted.
const SHORT_MOVE: usize = 256;

#[derive(Clone, Debug)]
pub struct Listpack {
    buffer: Box<[u8]>,
    /// Where in the buffer the header is.
    start: u32,
    /// The header's own count stops at 65,535, which stands for "go and count".
    len: u32,
}

impl Default for Listpack {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Listpack {
    /// The position of the first entry.
    pub const FIRST: usize = HEADER;
    /// The size of an empty listpack.
    pub const OVERHEAD: usize = HEADER + 1;

    /// An empty listpack with room for this many bytes of entries.
    pub fn with_capacity(bytes: usize) -> Self {
        let mut pack =
            Self { buffer: vec![END; (Self::OVERHEAD + bytes).next_multiple_of(8)].into(), start: 0, len: 0 };
        pack.write_header(Self::OVERHEAD);
        pack
    }

    /// Checks every byte of framing, so the input may come from anywhere.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[a, b, c, d, low, high], [entries @ .., END]) = bytes.split_first_chunk()? else { return None };
        let (mut rest, mut len) = (entries, 0);
        while !rest.is_empty() {
            rest = &rest[codec::checked_size(rest)?..];
            len += 1;
        }
        let count = u16::from_le_bytes([low, high]);
        let agrees =
            u32::from_le_bytes([a, b, c, d]) as usize == bytes.len() && (count == u16::MAX || len == count.into());
        agrees.then(|| Self { buffer: bytes.into(), start: 0, len })
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.body()[..self.size()]
    }

    /// The length of [`Self::as_bytes`].
    #[inline]
    pub fn size(&self) -> usize {
        u32::from_le_bytes(*self.body().first_chunk().expect("there is a header")) as usize
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The allocation, spare room included.
    #[inline]
    pub fn memory(&self) -> usize {
        self.buffer.len()
    }

    /// The position after the last entry.
    #[inline]
    pub fn end(&self) -> usize {
        self.size() - 1
    }

    #[inline]
    pub fn get(&self, at: usize) -> Element<'_> {
        codec::read(&self.body()[at..]).0
    }

    /// How the bytes of an entry divide, for a drawing.
    pub fn layout(&self, at: usize) -> Layout {
        Layout::of(&self.body()[at..])
    }

    /// The position after the entry at `at`.
    #[inline]
    pub fn next(&self, at: usize) -> usize {
        at + codec::size(self.body(), at)
    }

    /// The position before `at`, which may be the end.
    #[inline]
    pub fn prev(&self, at: usize) -> Option<usize> {
        (at > HEADER).then(|| at - codec::last_size(&self.body()[..at]))
    }

    /// The position `count` entries after `at`, or the end if there are fewer.
    pub fn skip(&self, mut at: usize, count: usize) -> usize {
        let body = self.body();
        for _ in 0..count {
            if body[at] == END {
                break;
            }
            at += codec::size(body, at);
        }
        at
    }

    #[inline]
    pub fn is_nearer_start(&self, index: usize) -> bool {
        index <= self.len() / 2
    }

    /// The position of the entry with this index, or the end if there is none. Walks from the nearer end.
    pub fn seek(&self, index: usize) -> usize {
        if self.is_nearer_start(index) {
            return self.skip(HEADER, index);
        }
        (index..self.len()).fold(self.end(), |at, _| at - codec::last_size(&self.body()[..at]))
    }

    /// The position of the first entry equal to `needle`, passing over `skip` entries after each one compared.
    pub fn find(&self, needle: &[u8], skip: usize) -> Option<usize> {
        let (body, number) = (self.body(), crate::number::parse_int(needle));
        let (mut at, mut passing) = (HEADER, 0);
        while body[at] != END {
            if passing > 0 {
                (at, passing) = (at + codec::size(body, at), passing - 1);
                continue;
            }
            let (element, size) = codec::read(&body[at..]);
            let found = match element {
                // Names in one collection tend to share a prefix, so the last byte rules most of them out.
                Element::Bytes(bytes) => {
                    bytes.len() == needle.len() && bytes.last() == needle.last() && bytes == needle
                }
                Element::Int(stored) => number == Some(stored),
            };
            if found {
                return Some(at);
            }
            (at, passing) = (at + size, skip);
        }
        None
    }

    /// Whether no two groups of `stride` entries begin alike.
    pub fn is_distinct(&self, stride: usize) -> bool {
        // A hash table of hashes and positions, at most half full. No entry is at position zero.
        let mut seen = vec![(0, 0); (2 * self.len().div_ceil(stride)).next_power_of_two()];
        let (mask, mut at, end) = (seen.len() - 1, HEADER, self.end());
        while at < end {
            let hash = match codec::read(&self.body()[at..]).0 {
                Element::Bytes(text) => super::dict::hash(text),
                Element::Int(number) => super::dict::hash(&Text::digits(number)),
            };
            let mut slot = hash as usize & mask;
            while let (other_hash, other @ 1..) = seen[slot] {
                if other_hash == hash && self.get(other) == self.get(at) {
                    return false;
                }
                slot = (slot + 1) & mask;
            }
            seen[slot] = (hash, at);
            at = self.skip(at, stride);
        }
        true
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        self.between(HEADER..self.end())
    }

    /// The entries from one position up to another.
    #[inline]
    pub fn between(&self, positions: Range<usize>) -> Iter<'_> {
        Iter { position: positions.start, rest: &self.body()[positions] }
    }

    #[inline]
    pub fn push_back(&mut self, element: Element) {
        self.insert(self.end(), &[element]);
    }

    #[inline]
    pub fn push_front(&mut self, element: Element) {
        self.insert(HEADER, &[element]);
    }

    /// Puts `elements` before the entry at `at`. Text that spells an integer is stored as one.
    #[inline]
    pub fn insert(&mut self, at: usize, elements: &[Element]) {
        self.splice(at, 0, elements);
    }

    #[inline]
    pub fn replace(&mut self, at: usize, element: Element) {
        self.splice(at, 1, &[element]);
    }

    /// Removes up to `count` entries, starting with the one at `at`.
    #[inline]
    pub fn remove(&mut self, at: usize, count: usize) {
        self.splice(at, count, &[]);
    }

    /// Puts `elements` in the place of up to `count` entries, starting with the one at `at`.
    pub fn splice(&mut self, at: usize, count: usize, elements: &[Element]) {
        let mut until = at;
        for _ in 0..count {
            if self.body()[until] == END {
                break;
            }
            until = self.next(until);
            self.len -= 1;
        }
        self.len += elements.len() as u32;
        let mut size = 0;
        for element in elements {
            size += Encoded::new(element).size();
        }
        let (room, mut written) = (self.make_room(at..until, size), 0);
        for element in elements {
            written += Encoded::new(element).write(&mut room[written..]);
        }
    }

    /// Keeps the groups of `stride` entries that `keep` approves, in one pass.
    pub fn retain(&mut self, stride: usize, keep: &mut dyn FnMut(Iter) -> bool) {
        let (start, end) = (self.start as usize, self.end());
        let (mut read, mut written) = (HEADER, HEADER);
        while read < end {
            let group = read..self.skip(read, stride);
            read = group.end;
            if keep(self.between(group.clone())) {
                self.buffer[start..].copy_within(group.clone(), written);
                written += group.len();
            } else {
                self.len -= self.between(group).count() as u32;
            }
        }
        self.make_room(written..end, 0);
    }

    /// Moves the entries from `at` onwards to a new listpack.
    pub fn split_off(&mut self, at: usize) -> Self {
        let moved = at..self.end();
        let mut tail = Self::with_capacity(moved.len());
        tail.len = self.between(moved.clone()).count() as u32;
        tail.make_room(HEADER..HEADER, moved.len()).copy_from_slice(&self.body()[moved.clone()]);
        self.len -= tail.len;
        self.make_room(moved, 0);
        tail
    }

    /// Copies the entries of `other` to the end.
    pub fn append(&mut self, other: &Self) {
        let entries = &other.body()[HEADER..other.end()];
        self.len += other.len;
        self.make_room(self.end()..self.end(), entries.len()).copy_from_slice(entries);
    }

    /// Gives up the spare room.
    pub fn shrink_to_fit(&mut self) {
        self.reallocate(0, self.size());
    }

    /// Everything from the header on, which saves reading the size.
    #[inline]
    fn body(&self) -> &[u8] {
        &self.buffer[self.start as usize..]
    }

    #[inline]
    fn write_header(&mut self, size: usize) {
        let size = u32::try_from(size).expect("a listpack is under 4 GiB");
        let header = &mut self.buffer[self.start as usize..][..HEADER];
        header[..4].copy_from_slice(&size.to_le_bytes());
        header[4..].copy_from_slice(&u16::try_from(self.len).unwrap_or(u16::MAX).to_le_bytes());
    }

    /// Swaps the bytes in `old` for `new` bytes, which the caller must fill, and brings the header up to date.
    #[inline]
    fn make_room(&mut self, old: Range<usize>, new: usize) -> &mut [u8] {
        let old_size = self.size();
        let size = old_size - old.len() + new;
        let roomy = size + size / 8;
        if old.start == HEADER && old_size - old.end > SHORT_MOVE {
            if self.start as usize + old_size < size {
                self.reallocate(roomy - old_size, roomy);
            }
            self.start = (self.start as usize + old_size - size) as u32;
        } else if new != old.len() {
            if self.body().len() < size {
                self.reallocate(0, roomy);
            }
            let body = &mut self.buffer[self.start as usize..];
            if old.end + 1 == old_size {
                body[size - 1] = END;
            } else {
                body.copy_within(old.end..old_size, old.start + new);
            }
        }
        self.write_header(size);
        if self.buffer.len() > 2 * size + 64 {
            self.reallocate(0, roomy);
        }
        &mut self.buffer[self.start as usize + old.start..][..new]
    }

    #[inline(never)]
    fn reallocate(&mut self, start: usize, capacity: usize) {
        let capacity = capacity.next_multiple_of(8);
        let mut buffer = Vec::with_capacity(capacity);
        buffer.resize(start, 0);
        buffer.extend_from_slice(self.as_bytes());
        buffer.resize(capacity, 0);
        (self.buffer, self.start) = (buffer.into(), start as u32);
    }
}

impl<'a> FromIterator<Element<'a>> for Listpack {
    fn from_iter<I: IntoIterator<Item = Element<'a>>>(elements: I) -> Self {
        let mut pack = Self::default();
        elements.into_iter().for_each(|element| pack.push_back(element));
        pack
    }
}

#[derive(Clone, Debug, Default)]
pub struct Iter<'a> {
    position: usize,
    rest: &'a [u8],
}

impl<'a> Iter<'a> {
    /// Visits up to `most` entries in a loop of the caller's own, and returns how many more it could have.
    #[inline]
    pub fn visit(&self, mut most: usize, mut visit: impl FnMut(Element<'a>)) -> usize {
        let mut rest = self.rest;
        while most > 0 && !rest.is_empty() {
            let (element, size) = codec::read(rest);
            visit(element);
            (rest, most) = (&rest[size..], most - 1);
        }
        most
    }

    /// The position of the entry that `next` will yield.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// The position of the entry that `next_back` last yielded.
    #[inline]
    pub fn back_position(&self) -> usize {
        self.position + self.rest.len()
    }

    /// Passes over up to `count` entries without reading them.
    #[inline]
    pub fn pass(&mut self, count: usize) {
        let (mut size, mut left) = (0, count);
        while left > 0 && size < self.rest.len() {
            (size, left) = (size + codec::size(self.rest, size), left - 1);
        }
        self.advance(size);
    }

    /// The next entry, if it is or spells an integer.
    #[inline]
    pub fn next_int(&mut self) -> Option<i64> {
        let (number, size) = match *self.rest.first()? {
            small @ ..0x80 => (Some(small.into()), 2),
            _ => (codec::read_int(self.rest), codec::size(self.rest, 0)),
        };
        self.advance(size);
        number
    }

    #[inline]
    fn advance(&mut self, size: usize) {
        (self.rest, self.position) = (&self.rest[size..], self.position + size);
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (element, size) = codec::read(self.rest);
        self.advance(size);
        Some(element)
    }
}

impl<'a> DoubleEndedIterator for Iter<'a> {
    #[inline]
    fn next_back(&mut self) -> Option<Element<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (rest, last) = self.rest.split_at(self.rest.len() - codec::last_size(self.rest));
        self.rest = rest;
        Some(codec::read(last).0)
    }
}
