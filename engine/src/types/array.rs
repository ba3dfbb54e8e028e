//! A sparse array: values at any 64-bit indexes, with nothing stored for the gaps.
//!
//! ```text
//! index      │ the slice's number                   │ offset, 12 bits │
//!
//! slices     0 ──▶ 0:a 1:b 2:c        7 ──▶ 90:x        2^40 ──▶ 5:y 4095:z
//! ```
//!
//! The indexes are cut into slices of equal size, and only a slice that holds something exists. Redis finds a slice
//! through a flat directory, or, once an index is too high for that, through a sorted list of blocks of slices. Here a
//! B-tree finds it, and the sizes that Redis's directories would have are kept only for ARINFO.

mod scalar;
mod slice;
#[cfg(test)]
mod tests;

pub use scalar::Scalar;
pub use slice::{Layout, Slice};

use super::{Encoding, Limits};

use std::collections::BTreeMap;

/// One less than the largest integer, so that a length fits too.
pub const LAST_INDEX: u64 = u64::MAX - 1;
/// The most slices in a flat directory, and in a block.
const BLOCK: u64 = 2048;
const FEWEST_BLOCKS: usize = 4;

#[derive(Clone, Default)]
pub struct Array {
    slices: BTreeMap<u64, Slice>,
    /// The logarithm of the slice size, which is fixed when the first value comes.
    shift: u32,
    count: usize,
    slice_memory: usize,
    /// The blocks in use, and how many there is room for: none while the directory is flat.
    blocks: usize,
    block_room: usize,
    /// Where ARINSERT and ARRING write next. Past [`LAST_INDEX`] there is nowhere.
    pub cursor: u64,
}

impl Array {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// How many values there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// One more than the highest index in use.
    pub fn span(&self) -> u64 {
        self.slices.last_key_value().map_or(0, |(number, slice)| self.index(*number, slice.last_offset()) + 1)
    }

    pub fn encoding(&self) -> Encoding {
        Encoding::SlicedArray
    }

    pub fn memory(&self) -> usize {
        const HEADER: usize = 40;
        HEADER + self.slice_memory
    }

    pub fn slice_size(&self) -> u64 {
        1 << self.shift
    }

    /// Each slice's layout, and its number of values.
    pub fn layouts(&self) -> impl ExactSizeIterator<Item = (Layout, usize)> {
        self.slices.values().map(|slice| (slice.layout(), slice.len()))
    }

    /// The room in Redis's directory, and how many blocks it lists.
    pub fn directory(&self) -> (u64, usize) {
        let flat = self.slices.last_key_value().map_or(0, |(number, _)| (number + 1).next_power_of_two());
        if self.block_room == 0 { (flat, 0) } else { (self.block_room as u64, self.blocks) }
    }

    /// Those that hold something, by number.
    pub fn slices(&self) -> &BTreeMap<u64, Slice> {
        &self.slices
    }

    pub fn locate(&self, index: u64) -> (u64, u16) {
        (index >> self.shift, (index & (self.slice_size() - 1)) as u16)
    }

    pub fn index(&self, number: u64, offset: u16) -> u64 {
        number << self.shift | u64::from(offset)
    }

    pub fn get(&self, index: u64) -> Option<&[u8]> {
        let (number, offset) = self.locate(index);
        self.slices.get(&number)?.get(offset)
    }

    /// Whether the place was empty.
    pub fn set(&mut self, index: u64, value: &[u8], limits: &Limits) -> bool {
        if self.slices.is_empty() {
            self.shift = limits.array_slice_size.ilog2();
        }
        let ((number, offset), size) = (self.locate(index), 1 << self.shift);
        let slice = match self.slices.get_mut(&number) {
            Some(slice) => slice,
            None => self.add_slice(number),
        };
        let before = slice.memory();
        let is_new = slice.set(offset, value, size, limits);
        self.slice_memory = slice.memory() + self.slice_memory - before;
        self.count += usize::from(is_new);
        is_new
    }

    /// Puts values side by side, and returns how many of the places were empty.
    pub fn set_run(&mut self, first: u64, values: &mut dyn ExactSizeIterator<Item = &[u8]>, limits: &Limits) -> usize {
        let last = first + (values.len() as u64 - 1);
        let mut filled = 0;
        for (index, value) in (first..=last).zip(values) {
            let (number, offset) = self.locate(index);
            if index < last && (index == first || offset == 0) {
                let (size, run) = (1 << self.shift, offsets(number, (number, offset), self.locate(last)));
                self.slices.get_mut(&number).into_iter().for_each(|slice| slice.expect(run, size, limits));
            }
            filled += usize::from(self.set(index, value, limits));
        }
        filled
    }

    fn add_slice(&mut self, number: u64) -> &mut Slice {
        self.blocks += usize::from(self.first_slice(number / BLOCK * BLOCK, number | (BLOCK - 1)).is_none());
        if number >= BLOCK || self.block_room > 0 {
            self.block_room = self.block_room.max(FEWEST_BLOCKS).max(self.blocks.next_power_of_two());
        }
        let slice = self.slices.entry(number).or_default();
        self.slice_memory += slice.memory();
        slice
    }

    fn first_slice(&self, from: u64, to: u64) -> Option<u64> {
        self.slices.range(from..=to).next().map(|(number, _)| *number)
    }

    /// Empties the places from `low` to `high`, and returns how many held a value.
    pub fn remove(&mut self, low: u64, high: u64, limits: &Limits) -> usize {
        let (before, first, last) = (self.count, self.locate(low), self.locate(high));
        let mut from = first.0;
        while from <= last.0
            && let Some(number) = self.first_slice(from, last.0)
            && let Some(slice) = self.slices.get_mut(&number)
        {
            self.slice_memory -= slice.memory();
            self.count -= slice.remove(offsets(number, first, last), limits);
            if slice.len() > 0 {
                self.slice_memory += slice.memory();
            } else {
                self.slices.remove(&number);
                self.blocks -= usize::from(self.first_slice(number / BLOCK * BLOCK, number | (BLOCK - 1)).is_none());
            }
            from = number + 1;
        }
        before - self.count
    }

    /// The values from one index to another, both included, in that direction.
    pub fn walk(&self, from: u64, to: u64) -> impl Iterator<Item = (u64, &[u8])> {
        let (first, last) = (self.locate(from.min(to)), self.locate(from.max(to)));
        let mut values = self.slices.range(first.0..=last.0).flat_map(move |(&number, slice)| {
            slice.within(offsets(number, first, last)).map(move |(offset, value)| (self.index(number, offset), value))
        });
        std::iter::from_fn(move || if from <= to { values.next() } else { values.next_back() })
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.walk(0, LAST_INDEX)
    }

    /// The values after the first `rank` of them.
    pub fn iter_from(&self, mut rank: usize) -> impl Iterator<Item = (u64, &[u8])> {
        let mut start = u64::MAX;
        for (number, slice) in &self.slices {
            if rank < slice.len() {
                start = self.index(*number, 0);
                break;
            }
            rank -= slice.len();
        }
        self.walk(start, u64::MAX).skip(rank)
    }

    /// Every place, filled or not, from `newest` down, and then round from the top.
    pub fn backwards_from(&self, newest: u64) -> impl Iterator<Item = Option<&[u8]>> {
        let top = self.span().saturating_sub(1);
        std::iter::successors(Some(newest), move |index| Some(index.checked_sub(1).unwrap_or(top)))
            .map(|index| self.get(index))
    }

    /// Makes this a ring of `size` places. One that was larger, or was smaller and has wrapped, starts again from
    /// index 0 with its newest values, back to the first gap.
    pub fn fit_ring(&mut self, size: u64, limits: &Limits) {
        let span = self.span();
        if size >= span && (size == span || !(1..span).contains(&self.cursor)) {
            return;
        }
        let newest = self.cursor.checked_sub(1).map_or(span - 1, |last| last % span);
        let most = size.min(self.count as u64) as usize;
        let kept: Vec<_> = self.backwards_from(newest).take(most).map_while(|value| value).collect();
        let mut ring = Self::default();
        for value in kept.into_iter().rev() {
            ring.set(ring.cursor, value, limits);
            ring.cursor += 1;
        }
        *self = ring;
    }
}

/// The offsets of one slice that lie between two places, each a slice's number and an offset.
fn offsets(number: u64, first: (u64, u16), last: (u64, u16)) -> (u16, u16) {
    (if number == first.0 { first.1 } else { 0 }, if number == last.0 { last.1 } else { u16::MAX })
}
