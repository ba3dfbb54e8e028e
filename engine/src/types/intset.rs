//! A set of integers as one sorted array, in Redis's own format.
//!
//! ```text
//! ┌─────────────┬─────────────┬───────┬───────┬───────┐
//! │ width       │ count       │ -1    │ 5     │ 300   │
//! │ 02 00 00 00 │ 03 00 00 00 │ ff ff │ 05 00 │ 2c 01 │
//! └─────────────┴─────────────┴───────┴───────┴───────┘
//! ```
//!
//! Every member has the same width, so a lookup is a binary search. The width is 2, 4 or 8 bytes: the first member that
//! needs more widens them all, and they never narrow again.

use super::bytes;
use std::cmp::Ordering;
use std::slice::ChunksExact;

const HEADER: usize = 8;

#[derive(Clone, Debug)]
pub struct Intset(Vec<u8>);

impl Default for Intset {
    fn default() -> Self {
        Self(vec![2, 0, 0, 0, 0, 0, 0, 0])
    }
}

#[inline]
fn decode(bytes: &[u8]) -> i64 {
    match *bytes {
        [a, b] => i16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
        _ => i64::from_le_bytes(bytes.try_into().expect("the width is 2, 4 or 8")),
    }
}

fn width_of(number: i64) -> usize {
    match (i16::try_from(number), i32::try_from(number)) {
        (Ok(_), _) => 2,
        (_, Ok(_)) => 4,
        _ => 8,
    }
}

impl Intset {
    /// Checks the header and the order, so the input may come from anywhere.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[width @ (2 | 4 | 8), 0, 0, 0, a, b, c, d], members) = bytes.split_first_chunk()? else { return None };
        let whole = u64::from(u32::from_le_bytes([a, b, c, d])) * u64::from(width) == members.len() as u64;
        let ascending = Iter(members.chunks_exact(width.into())).is_sorted_by(|left, right| left < right);
        (whole && ascending).then(|| Self(bytes.to_vec()))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The size of each member in bytes.
    #[inline]
    pub fn width(&self) -> usize {
        self.0[0].into()
    }

    #[inline]
    pub fn len(&self) -> usize {
        (self.0.len() - HEADER) >> self.width().trailing_zeros()
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == HEADER
    }

    pub fn memory(&self) -> usize {
        self.0.capacity()
    }

    #[inline]
    pub fn get(&self, index: usize) -> i64 {
        decode(&self.0[HEADER + index * self.width()..][..self.width()])
    }

    pub fn iter(&self) -> Iter<'_> {
        Iter(self.0[HEADER..].chunks_exact(self.width()))
    }

    /// The index of `number`, or else the index it would have.
    pub fn search(&self, number: i64) -> Result<usize, usize> {
        self.search_with(number, |_, _, _| {})
    }

    /// Shows `probe` the start, the middle and the end of each range that is left.
    #[inline]
    pub fn search_with(&self, number: i64, mut probe: impl FnMut(usize, usize, usize)) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            probe(low, middle, high);
            match self.get(middle).cmp(&number) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// Whether the number is new.
    pub fn insert(&mut self, number: i64) -> bool {
        // Numbers often come in order: from a counter, or from another intset.
        let is_greatest = self.is_empty() || self.get(self.len() - 1) < number;
        let Err(index) = (if is_greatest { Err(self.len()) } else { self.search(number) }) else { return false };
        if width_of(number) > self.width() {
            self.widen(width_of(number));
        }
        let (width, size) = (self.width(), self.0.len());
        if self.0.capacity() < size + width {
            self.0.reserve_exact((size / 8).max(8));
        }
        let at = HEADER + index * width;
        let member = &number.to_le_bytes()[..width];
        bytes::append(&mut self.0, member);
        if !is_greatest {
            self.0.copy_within(at..size, at + width);
            bytes::copy(&mut self.0[at..], member);
        }
        self.resized();
        true
    }

    /// Whether the number was there.
    pub fn remove(&mut self, number: i64) -> bool {
        let Ok(index) = self.search(number) else { return false };
        let (at, width) = (HEADER + index * self.width(), self.width());
        self.0.copy_within(at + width.., at);
        self.0.truncate(self.0.len() - width);
        self.resized();
        true
    }

    /// From the last member to the first, so that none is overwritten before it has been read.
    #[cold]
    fn widen(&mut self, width: usize) {
        let len = self.len();
        self.0.reserve_exact(HEADER + (len + 1) * width - self.0.len());
        self.0.resize(HEADER + len * width, 0);
        for index in (0..len).rev() {
            let number = self.get(index);
            self.0[HEADER + index * width..][..width].copy_from_slice(&number.to_le_bytes()[..width]);
        }
        self.0[0] = width as u8;
    }

    fn resized(&mut self) {
        let len = self.len() as u32;
        self.0[4..HEADER].copy_from_slice(&len.to_le_bytes());
        if self.0.capacity() > 2 * self.0.len() {
            self.0.shrink_to_fit();
        }
    }
}

/// The members, smallest first.
#[derive(Clone)]
pub struct Iter<'a>(ChunksExact<'a, u8>);

impl Iter<'_> {
    pub fn pass(&mut self, count: usize) {
        if count > 0 {
            self.0.nth(count - 1);
        }
    }
}

impl Iterator for Iter<'_> {
    type Item = i64;

    #[inline]
    fn next(&mut self) -> Option<i64> {
        self.0.next().map(decode)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use std::collections::BTreeSet;

    #[test]
    fn the_bytes_are_those_of_redis() {
        let mut set = Intset::default();
        [300, -1, 5].into_iter().for_each(|number| _ = set.insert(number));
        assert_eq!(set.as_bytes(), b"\x02\0\0\0\x03\0\0\0\xff\xff\x05\0\x2c\x01");
        set.insert(-32_769);
        set.remove(-32_769);
        assert_eq!(set.as_bytes(), b"\x04\0\0\0\x03\0\0\0\xff\xff\xff\xff\x05\0\0\0\x2c\x01\0\0");
    }

    #[test]
    fn damaged_bytes_are_refused() {
        for bytes in [
            &b"\x02\0\0\0"[..],
            b"\x03\0\0\0\x01\0\0\0abc",
            b"\x02\0\0\0\x02\0\0\0ab",
            b"\x08\0\0\0\0\0\0\x20",
            b"\x02\0\0\0\x02\0\0\0\x02\0\x01\0",
            b"\x02\0\0\0\x02\0\0\0\x01\0\x01\0",
        ] {
            assert!(Intset::from_bytes(bytes).is_none(), "{bytes:?}");
        }
    }

    #[test]
    fn agrees_with_a_sorted_set_through_every_width() {
        let mut random = Random::new(1);
        let (mut set, mut model) = (Intset::default(), BTreeSet::new());
        for step in 0..3_000 {
            let number = (random.below(64) as i64 - 32) << (step / 1_000 * 25);
            match random.below(3) {
                0 => assert_eq!(set.remove(number), model.remove(&number)),
                _ => assert_eq!(set.insert(number), model.insert(number)),
            }
            assert!(Intset::from_bytes(set.as_bytes()).unwrap().iter().eq(model.iter().copied()));
        }
        assert_eq!((set.width(), set.len()), (8, model.len()));
    }
}
