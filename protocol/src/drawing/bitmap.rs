//! A string read as bits. The window starts at a byte, in every form.

use crate::Bytes;
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

/// The query's `mode`, where 0 leaves the choice to the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    #[default]
    Bits = 1,
    /// The query's `zoom` is a month, counted from January of the year 0, or 0 for the present one.
    Calendar,
    /// The query's `zoom` is one more than the [`BitmapView::scale`] wanted, or 0 for the whole string.
    Map,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BitmapView {
    pub form: Form,
    /// In bytes.
    pub len: u32,
    /// How many bits are 1.
    pub set: u64,
    /// Part of the string is still to be counted, so every count may be off.
    pub is_counting: bool,
    /// The window: its first byte, how many it has room for, and those of them that exist. A map has no `bytes`.
    pub first: u32,
    pub room: u32,
    pub bytes: Bytes,
    /// The bytes in a row of bits, or the cells in a row of the map.
    pub columns: u32,
    /// The map's counts of 1s, each over 2 to the power `scale` bits.
    pub cells: Vec<u32>,
    pub scale: u32,
    /// The whole string in equal parts, if the window does not hold it.
    pub stretches: Vec<Stretch>,
    /// The bits that the command was given, from the first to one past the last. For BITPOS, all that it might search.
    pub span: Option<(u64, u64)>,
    /// What BITFIELD or SETBIT did, in order. Empty if that is too much to list.
    pub fields: Vec<Field>,
    /// The first few sources of the BITOP that made this string.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// One past its last byte.
    pub end: u32,
    pub set: u32,
    /// Its first byte that is not zero, or else its first.
    pub start: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub offset: u64,
    pub width: u32,
    pub is_signed: bool,
    pub verb: Verb,
    pub old: i64,
    pub new: i64,
    pub overflow: Option<Overflow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verb {
    Get,
    Set(i64),
    Add(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overflow {
    Wrap,
    Saturate,
    Fail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operand {
    pub key: Excerpt,
    pub len: u32,
    /// Those in the window.
    pub bytes: Bytes,
}

/// The month, counted from January of the year 0, of a name that ends in `yyyyMM`, `yyyy-MM` or `yyyy:MM`.
pub fn month_of(name: &[u8]) -> Option<u32> {
    let number =
        |digits: &[u8]| digits.iter().try_fold(0, |sum, &digit| Some(sum * 10 + char::from(digit).to_digit(10)?));
    let (rest, month) = name.split_last_chunk::<2>()?;
    let (rest, year) = rest.strip_suffix(b"-").or(rest.strip_suffix(b":")).unwrap_or(rest).split_last_chunk::<4>()?;
    let (year, month) = (number(year)?, number(month)?);
    // Other numbers are more likely to be ids.
    let is_month = (1970..2200).contains(&year) && (1..=12).contains(&month);
    (is_month && !rest.last().is_some_and(u8::is_ascii_digit)).then(|| year * 12 + month - 1)
}
