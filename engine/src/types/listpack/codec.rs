//! One entry of a listpack: a tag, the data, and the length of those two written backwards.
//!
//! ```text
//! 0xxxxxxx                 an integer, 0 to 127
//! 10xxxxxx                 a string of up to 63 bytes follows
//! 110xxxxx xxxxxxxx        a signed integer of 13 bits
//! 1110xxxx xxxxxxxx        a string of up to 4,095 bytes follows
//! 11110000 + 4 bytes       a longer string follows
//! 11110001 … 11110100      a signed integer of 2, 3, 4 or 8 bytes follows, lowest byte first
//! ```
//!
//! The back length holds seven bits to a byte. A byte's top bit says that there is another to its left.

use crate::number::parse_int;
use crate::types::{Element, bytes};

const LONG_STRING: u8 = 0xf0;
/// The widths that the tags after `LONG_STRING` stand for.
const INT_WIDTHS: [usize; 4] = [2, 3, 4, 8];

/// The lengths of an entry's three parts. A small integer lies inside its tag, and has no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub tag: usize,
    pub data: usize,
    pub back: usize,
}

impl Layout {
    pub(super) fn of(entry: &[u8]) -> Self {
        let (tag, data) = measure(entry).expect("the listpack is valid");
        Self { tag, data, back: back_width(tag + data) }
    }

    pub fn size(self) -> usize {
        self.tag + self.data + self.back
    }
}

/// The lengths of the tag and the data.
fn measure(entry: &[u8]) -> Option<(usize, usize)> {
    Some(match *entry {
        [0..0x80, ..] => (1, 0),
        [tag @ 0x80..0xc0, ..] => (1, usize::from(tag & 0x3f)),
        [0xc0..0xe0, ..] => (2, 0),
        [tag @ 0xe0..=0xef, low, ..] => (2, usize::from(tag & 0x0f) << 8 | usize::from(low)),
        [LONG_STRING, a, b, c, d, ..] => (5, u32::from_le_bytes([a, b, c, d]) as usize),
        [tag @ 0xf1..=0xf4, ..] => (1, INT_WIDTHS[usize::from(tag - 0xf1)]),
        _ => return None,
    })
}

#[inline]
fn back_width(length: usize) -> usize {
    if length < 0x80 { 1 } else { length.ilog2() as usize / 7 + 1 }
}

#[inline]
fn back_bytes(length: usize) -> impl Iterator<Item = u8> {
    let width = back_width(length);
    (1..width + 1).map(move |nth| (length >> (7 * (width - nth))) as u8 & 0x7f | u8::from(nth > 1) << 7)
}

/// The size of a whole entry by its first byte, or zero where that does not settle it.
static SIZES: [u8; 256] = {
    let (mut sizes, mut tag) = ([0; 256], 0);
    while tag < sizes.len() {
        sizes[tag] = match tag {
            0..0x80 => 2,
            0x80..0xc0 => 2 + (tag as u8 & 0x3f),
            0xc0..0xe0 => 3,
            0xf1..=0xf4 => 2 + INT_WIDTHS[tag - 0xf1] as u8,
            _ => 0,
        };
        tag += 1;
    }
    sizes
};

/// The size of the entry that `bytes` starts with, if it is whole and well formed.
#[inline]
pub fn checked_size(bytes: &[u8]) -> Option<usize> {
    if !matches!(bytes.first()?, 0xe0..=LONG_STRING | 0xf5..) {
        let size = size(bytes, 0);
        return (usize::from(*bytes.get(size - 1)?) == size - 1).then_some(size);
    }
    let (tag, data) = measure(bytes)?;
    let length = tag.checked_add(data)?;
    let back = bytes.get(length..)?.get(..back_width(length))?;
    back_bytes(length).eq(back.iter().copied()).then_some(length + back.len())
}

/// The size of the entry at `at`.
#[inline]
pub fn size(bytes: &[u8], at: usize) -> usize {
    // Each step of a walk waits for this, so the commonest kinds do without the table.
    match bytes[at] {
        tag @ 0x80..0xc0 => usize::from(tag - 0x7e),
        0..0x80 => 2,
        tag => match SIZES[usize::from(tag)] {
            0 => long_size(bytes, at),
            size => size.into(),
        },
    }
}

#[inline(never)]
fn long_size(bytes: &[u8], at: usize) -> usize {
    Layout::of(&bytes[at..]).size()
}

/// The size of the entry that `bytes` ends with.
#[inline]
pub fn last_size(bytes: &[u8]) -> usize {
    let (mut length, mut width) = (0, 0);
    loop {
        let byte = bytes[bytes.len() - 1 - width];
        length |= usize::from(byte & 0x7f) << (7 * width);
        width += 1;
        if byte < 0x80 {
            return length + width;
        }
    }
}

/// The entry that `bytes` starts with, and its size.
// What this calls returns only numbers. An `Element` that came back from a call would stay in memory in every loop.
#[inline(always)]
pub fn read(bytes: &[u8]) -> (Element<'_>, usize) {
    match bytes[0] {
        tag @ 0x80..0xc0 => {
            let len = usize::from(tag & 0x3f);
            (Element::Bytes(&bytes[1..1 + len]), len + 2)
        }
        tag @ 0..0x80 => (Element::Int(tag.into()), 2),
        tag @ 0xe0..=LONG_STRING => {
            let (start, end) = (if tag == LONG_STRING { 5 } else { 2 }, long_length(bytes));
            (Element::Bytes(&bytes[start..end]), end + back_width(end))
        }
        tag => (Element::Int(wide_int(bytes)), SIZES[usize::from(tag)].into()),
    }
}

#[inline(never)]
pub fn read_int(bytes: &[u8]) -> Option<i64> {
    read(bytes).0.int()
}

#[inline(never)]
fn long_length(bytes: &[u8]) -> usize {
    measure(bytes).map(|(tag, data)| tag + data).expect("the listpack is valid")
}

#[inline(never)]
fn wide_int(bytes: &[u8]) -> i64 {
    match *bytes {
        [tag @ ..0xe0, low, ..] => (i16::from_be_bytes([tag, low]) << 3 >> 3).into(),
        [0xf1, a, b, ..] => i16::from_le_bytes([a, b]).into(),
        [0xf2, a, b, c, ..] => (i32::from_le_bytes([0, a, b, c]) >> 8).into(),
        [0xf3, a, b, c, d, ..] => i32::from_le_bytes([a, b, c, d]).into(),
        _ => i64::from_le_bytes(*bytes[1..].first_chunk().expect("the listpack is valid")),
    }
}

/// An element in its shortest form, ready to be written.
pub struct Encoded<'a> {
    tag: u8,
    /// The rest of the tag, or an integer's data: so many of the lowest bytes of `extra`.
    extra_len: usize,
    extra: u64,
    text: &'a [u8],
}

impl<'a> Encoded<'a> {
    #[inline]
    pub fn new(element: &Element<'a>) -> Self {
        let number = match *element {
            Element::Int(number) => number,
            Element::Bytes(text) => match parse_int(text) {
                Some(number) => number,
                None => return Self::string(text),
            },
        };
        let (tag, extra_len) = match number {
            0..128 => (number as u8, 0),
            -4096..4096 => (0xc0 | (number >> 8) as u8 & 0x1f, 1),
            -0x8000..0x8000 => (0xf1, 2),
            -0x80_0000..0x80_0000 => (0xf2, 3),
            -0x8000_0000..0x8000_0000 => (0xf3, 4),
            _ => (0xf4, 8),
        };
        Self { tag, extra_len, extra: number as u64, text: &[] }
    }

    #[inline]
    fn string(text: &'a [u8]) -> Self {
        let (tag, extra_len) = match text.len() {
            len @ 0..64 => (0x80 | len as u8, 0),
            len @ 64..4096 => (0xe0 | (len >> 8) as u8, 1),
            _ => (LONG_STRING, 4),
        };
        Self { tag, extra_len, extra: text.len() as u64, text }
    }

    #[inline]
    pub fn size(&self) -> usize {
        let length = 1 + self.extra_len + self.text.len();
        length + back_width(length)
    }

    /// Writes the entry at the start of `room`, and returns its size.
    #[inline]
    pub fn write(&self, room: &mut [u8]) -> usize {
        let length = 1 + self.extra_len + self.text.len();
        room[0] = self.tag;
        if self.extra_len > 0 {
            bytes::copy(&mut room[1..], &self.extra.to_le_bytes()[..self.extra_len]);
        }
        if !self.text.is_empty() {
            bytes::copy(&mut room[1 + self.extra_len..], self.text);
        }
        match u8::try_from(length) {
            Ok(short @ ..0x80) => room[length] = short,
            _ => write_back(&mut room[length..], length),
        }
        self.size()
    }
}

#[inline(never)]
fn write_back(room: &mut [u8], length: usize) {
    room.iter_mut().zip(back_bytes(length)).for_each(|(slot, byte)| *slot = byte);
}
