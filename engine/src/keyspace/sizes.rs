//! How many of a database's keys have each rough size, for INFO. It follows every change, so asking visits no key.

use crate::types::{Element, Kind, Object};

/// The kinds that are counted are the first so many.
const KINDS: usize = Kind::Hash as usize + 1;

/// By kind, then by how many bits the length has.
#[derive(Default)]
pub struct Sizes(pub [[u32; 32]; KINDS]);

/// Where a key is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bin {
    kind: u8,
    bits: u8,
}

impl Default for Bin {
    /// Nowhere.
    fn default() -> Self {
        Self { kind: KINDS as u8, bits: 0 }
    }
}

impl Bin {
    #[inline]
    pub fn new(kind: Kind, len: usize) -> Self {
        Self { kind: kind as u8, bits: (usize::BITS - len.leading_zeros()).min(31) as u8 }
    }

    /// That of the string which spells it.
    pub fn of_number(number: i64) -> Self {
        // With its sign, the shortest text in a bin has 2, 4, 8 or 16 bytes.
        let len = match number {
            0..10 => 1,
            -99..1_000 => 2,
            -999_999..10_000_000 => 4,
            -99_999_999_999_999..1_000_000_000_000_000 => 8,
            _ => 16,
        };
        Self::new(Kind::String, len)
    }

    #[inline]
    pub fn of(object: &Object) -> Self {
        match object.string() {
            Some(Element::Bytes(text)) => Self::new(Kind::String, text.len()),
            Some(Element::Int(number)) => Self::of_number(number),
            None => Self::new(object.kind(), object.structure_len()),
        }
    }
}

impl Sizes {
    #[inline]
    pub fn shift(&mut self, from: Bin, to: Bin) {
        if let Some(counts) = self.0.get_mut(usize::from(from.kind)) {
            counts[usize::from(from.bits)] -= 1;
        }
        if let Some(counts) = self.0.get_mut(usize::from(to.kind)) {
            counts[usize::from(to.bits)] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_counted_as_its_text() {
        for edge in (0..19).flat_map(|power| [10i64.pow(power), -10i64.pow(power)]) {
            for number in edge - 1..=edge + 1 {
                assert!(Bin::of_number(number) == Bin::new(Kind::String, number.to_string().len()), "{number}");
            }
        }
    }
}
