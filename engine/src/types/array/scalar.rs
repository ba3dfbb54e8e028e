//! What Redis makes of an array's value. It packs some numbers into a pointer, less two bits for a tag, and that shows
//! in DUMP and in the last digits of a sum.

use crate::number::{format_double, parse_double, parse_int};

const TAG_BITS: u32 = 2;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i64),
    Float(f64),
    Text,
}

impl Scalar {
    /// A value is a number only if it fits, and prints back as it came.
    pub fn of(value: &[u8]) -> Self {
        if let Some(number) = parse_int(value) {
            return if number << TAG_BITS >> TAG_BITS == number { Self::Int(number) } else { Self::Text };
        }
        let is_decimal = value.contains(&b'.') && value.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
        let number = if is_decimal { parse_double(value) } else { None };
        number
            .filter(|&number| number.to_bits() & TAG_MASK == 0 && Self::print(number) == value)
            .map_or(Self::Text, Self::Float)
    }

    /// A packed float's text. A whole number ends in `.0`, which keeps it apart from an integer.
    pub fn print(number: f64) -> Vec<u8> {
        let mut text = format_double(f64::from_bits(number.to_bits() & !TAG_MASK)).to_vec();
        if text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-')) {
            text.extend_from_slice(b".0");
        }
        text
    }
}
