//! A string read as bits. Bit 0 is the highest bit of the first byte, and past the end every bit is zero.
//!
//! ```text
//! byte   │ 0               │ 1                     │
//! offset │ 0 1 2 3 4 5 6 7 │ 8 9 10 11 12 13 14 15 │
//! "a"    │ 0 1 1 0 0 0 0 1 │
//! ```
//!
//! Offsets are `u64`: a string of 512 MB has more bits than a 32-bit `usize` can count.

mod logic;
mod population;
#[cfg(test)]
mod tests;

use super::Text;
use super::vector::Vector;
use logic::{Bitmap, Gate};
use std::ops::Range;

#[inline]
fn mask(offset: u64) -> u8 {
    0x80 >> (offset % 8)
}

/// The bytes from the one that holds this bit.
#[inline]
fn tail(bitmap: &[u8], offset: u64) -> &[u8] {
    &bitmap[(offset / 8).min(bitmap.len() as u64) as usize..]
}

#[inline]
pub fn get(bitmap: &[u8], offset: u64) -> bool {
    tail(bitmap, offset).first().is_some_and(|byte| byte & mask(offset) != 0)
}

/// Sets a bit within the bitmap, and returns what it was.
#[inline]
pub fn replace(bitmap: &mut [u8], offset: u64, bit: bool) -> bool {
    let byte = &mut bitmap[(offset / 8) as usize];
    let old = *byte & mask(offset) != 0;
    *byte = if bit { *byte | mask(offset) } else { *byte & !mask(offset) };
    old
}

/// Enough bytes to hold any field that begins at this bit.
fn window(bitmap: &[u8], offset: u64) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(tail(bitmap, offset)).for_each(|(to, from)| *to = *from);
    u128::from_be_bytes(bytes)
}

/// From 1 to 64 bits, as an unsigned number.
pub fn read_field(bitmap: &[u8], offset: u64, width: u32) -> u64 {
    (window(bitmap, offset) << (offset % 8) >> (128 - width)) as u64
}

/// Writes the low `width` bits of `value` to a field within the bitmap.
pub fn write_field(bitmap: &mut [u8], offset: u64, width: u32, value: u64) {
    let place = |bits: u64| u128::from(bits) << (128 - width) >> (offset % 8);
    let bytes = (window(bitmap, offset) & !place(u64::MAX) | place(value)).to_be_bytes();
    bitmap[(offset / 8) as usize..].iter_mut().zip(bytes).for_each(|(to, from)| *to = from);
}

/// The bytes that a range touches.
fn covering<'a>(bitmap: &'a [u8], range: &Range<u64>) -> &'a [u8] {
    if range.is_empty() { &[] } else { &bitmap[(range.start / 8) as usize..range.end.div_ceil(8) as usize] }
}

/// How many bits are set in a range within the bitmap.
pub fn count(bitmap: &[u8], range: Range<u64>) -> u64 {
    let bytes = covering(bitmap, &range);
    let Some((first, last)) = bytes.first().zip(bytes.last()) else { return 0 };
    let (before, after) = (first & !(0xff >> (range.start % 8)), last & (mask(range.end - 1) - 1));
    population::count(bytes) - u64::from(before.count_ones() + after.count_ones())
}

/// The first such bit in a range within the bitmap.
pub fn find(bitmap: &[u8], range: Range<u64>, bit: bool) -> Option<u64> {
    let dull = if bit { 0 } else { 0xff };
    let (first, rest) = covering(bitmap, &range).split_first()?;
    let (index, wanted) = match (first ^ dull) & 0xff >> (range.start % 8) {
        0 => first_other(rest, dull).map(|index| (index + 1, rest[index] ^ dull))?,
        wanted => (0, wanted),
    };
    Some((range.start / 8 + index as u64) * 8 + u64::from(wanted.leading_zeros())).filter(|&found| found < range.end)
}

fn first_other(bytes: &[u8], dull: u8) -> Option<usize> {
    const BLOCK: usize = 128;
    let (mut skipped, dulls) = (0, Vector::all(dull));
    while let Some(block) = bytes[skipped..].first_chunk::<BLOCK>() {
        let odd = |nth: usize| Vector::new(block.as_chunks().0[nth]).xor(dulls);
        if odd(0).or(odd(1)).or(odd(2).or(odd(3))).or(odd(4).or(odd(5)).or(odd(6).or(odd(7)))).any() {
            break;
        }
        skipped += BLOCK;
    }
    Some(skipped + bytes[skipped..].iter().position(|&byte| byte != dull)?)
}

/// Which bits [`combine`] keeps.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    And,
    Or,
    Xor,
    Not,
    /// Those set in the first source and in no other.
    Diff,
    /// Those set in another source but not in the first.
    Diff1,
    /// Those set in the first source and in another.
    AndOr,
    /// Those set in exactly one source.
    One,
}

/// Combines bitmaps, the longest of which has `len` bytes.
pub fn combine(operator: Operator, sources: &mut dyn Iterator<Item = Text<'_>>, len: usize) -> Vec<u8> {
    let first = sources.next().unwrap_or(Text::Borrowed(&[]));
    let (mut result, mut repeated) = (Bitmap::new(&first, len), Bitmap::new(&[], 0));
    let gate = match operator {
        Operator::And => Gate::And,
        Operator::Diff => Gate::Without,
        Operator::Or | Operator::Diff1 | Operator::AndOr => Gate::Or,
        Operator::Xor | Operator::One | Operator::Not => Gate::Xor,
    };
    let is_among_others = matches!(operator, Operator::Diff1 | Operator::AndOr);
    let second = if is_among_others { sources.next() } else { None };
    if is_among_others {
        result = Bitmap::new(second.as_deref().unwrap_or_default(), len);
    }
    for source in sources {
        if let Operator::One = operator {
            let mut both = Bitmap::new(&result, 0);
            both.merge(Gate::And, &source);
            repeated.merge(Gate::Or, &both);
        }
        result.merge(gate, &source);
    }
    match operator {
        Operator::Not => result.merge(Gate::Not, &first),
        Operator::Diff1 => result.merge(Gate::Without, &first),
        Operator::AndOr => result.merge(Gate::And, &first),
        _ => result.merge(Gate::Without, &repeated),
    }
    result.finish()
}
