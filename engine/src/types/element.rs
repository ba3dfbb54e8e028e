//! A string as the compact encodings hold it: text, or the integer that the text spells.

use crate::number::parse_int;
use std::ops::Deref;

/// A borrowed value. `Bytes` may also spell an integer, where a structure stores only text.
#[derive(Clone, Copy, Debug)]
pub enum Element<'a> {
    Int(i64),
    Bytes(&'a [u8]),
}

impl<'a> Element<'a> {
    /// The integer that `bytes` spells, or else the bytes.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        parse_int(bytes).map_or(Self::Bytes(bytes), Self::Int)
    }

    #[inline]
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Bytes(bytes) => parse_int(bytes),
        }
    }

    #[inline]
    pub fn text(self) -> Text<'a> {
        match self {
            Self::Int(number) => Text::digits(number),
            Self::Bytes(bytes) => Text::Borrowed(bytes),
        }
    }
}

impl PartialEq for Element<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::Int(number), other) | (other, Self::Int(number)) => other.int() == Some(number),
        }
    }
}

impl Eq for Element<'_> {}

/// An element's bytes, without allocating for an integer.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    Borrowed(&'a [u8]),
    Digits { buffer: [u8; 20], len: u8 },
}

impl Text<'_> {
    pub fn digits(number: i64) -> Self {
        let mut printer = itoa::Buffer::new();
        let digits = printer.format(number).as_bytes();
        let mut buffer = [0; 20];
        super::bytes::copy(&mut buffer, digits);
        Self::Digits { buffer, len: digits.len() as u8 }
    }
}

impl Deref for Text<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Digits { buffer, len } => &buffer[..usize::from(*len)],
        }
    }
}
