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

use crate::types::Element;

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
    (length | 1).ilog2() as usize / 7 + 1
}

#[inline]
fn back_bytes(length: usize) -> impl Iterator<Item = u8> {
    let width = back_width(length);
    (1..width + 1).map(move |nth| (length >> (7 * (width - nth))) as u8 & 0x7f | u8::from(nth > 1) << 7)
}

/// The size of the entry that `bytes` starts with, if it is whole and well formed.
pub fn checked_size(bytes: &[u8]) -> Option<usize> {
    let (tag, data) = measure(bytes)?;
    let length = tag.checked_add(data)?;
    let back = bytes.get(length..)?.get(..back_width(length))?;
    back_bytes(length).eq(back.iter().copied()).then_some(length + back.len())
}

/// The size of the entry that `bytes` starts with.
#[inline]
pub fn size(bytes: &[u8]) -> usize {
    match bytes[0] {
        0..0x80 => 2,
        tag @ 0x80..0xc0 => usize::from(tag & 0x3f) + 2,
        0xc0..0xe0 => 3,
        _ => Layout::of(bytes).size(),
    }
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
#[inline]
pub fn read(bytes: &[u8]) -> (Element<'_>, usize) {
    match bytes[0] {
        tag @ 0..0x80 => (Element::Int(tag.into()), 2),
        tag @ 0x80..0xc0 => {
            let len = usize::from(tag & 0x3f);
            (Element::Bytes(&bytes[1..1 + len]), len + 2)
        }
        tag @ 0xc0..0xe0 => (Element::Int((i16::from_be_bytes([tag, bytes[1]]) << 3 >> 3).into()), 3),
        _ => read_wide(bytes),
    }
}

fn read_wide(bytes: &[u8]) -> (Element<'_>, usize) {
    let layout = Layout::of(bytes);
    let data = &bytes[layout.tag..][..layout.data];
    if bytes[0] <= LONG_STRING {
        return (Element::Bytes(data), layout.size());
    }
    // Filling from the top lets the shift extend the sign.
    let top = data.iter().fold(0, |bits: u64, &byte| bits >> 8 | u64::from(byte) << 56);
    (Element::Int(top as i64 >> (64 - 8 * data.len())), layout.size())
}

/// An element in its shortest form, ready to be written.
pub struct Encoded<'a> {
    /// The tag, and an integer's data, lowest byte first.
    head: u128,
    head_len: usize,
    text: &'a [u8],
}

impl<'a> Encoded<'a> {
    #[inline]
    pub fn new(element: Element<'a>) -> Self {
        match element {
            Element::Int(number) => Self::int(number),
            Element::Bytes(text) => element.int().map_or_else(|| Self::string(text), Self::int),
        }
    }

    #[inline]
    fn string(text: &'a [u8]) -> Self {
        let (head, head_len) = match text.len() {
            len @ 0..64 => (0x80 | len as u128, 1),
            len @ 64..4096 => ((0xe000 | len as u16).swap_bytes().into(), 2),
            len => (u128::from(LONG_STRING) | (len as u128) << 8, 5),
        };
        Self { head, head_len, text }
    }

    fn int(number: i64) -> Self {
        let (head, head_len) = match number {
            0..128 => (number as u128, 1),
            -4096..4096 => ((0xc000 | number as u16 & 0x1fff).swap_bytes().into(), 2),
            _ => {
                let fits = |width: &usize| matches!(number >> (8 * width - 1), 0 | -1);
                let kind = INT_WIDTHS.iter().take_while(|width| !fits(width)).count();
                ((0xf1 + kind as u128) | (number as u128) << 8, 1 + INT_WIDTHS[kind])
            }
        };
        Self { head, head_len, text: &[] }
    }

    #[inline]
    pub fn size(&self) -> usize {
        let length = self.head_len + self.text.len();
        length + back_width(length)
    }

    /// Writes the entry at the start of `room`, and returns what is left of it.
    #[inline]
    pub fn write<'r>(&self, room: &'r mut [u8]) -> &'r mut [u8] {
        let length = self.head_len + self.text.len();
        let (entry, rest) = room.split_at_mut(self.size());
        match self.head_len {
            1 => entry[0] = self.head as u8,
            len => entry[..len].copy_from_slice(&self.head.to_le_bytes()[..len]),
        }
        entry[self.head_len..length].copy_from_slice(self.text);
        entry[length..].iter_mut().zip(back_bytes(length)).for_each(|(slot, byte)| *slot = byte);
        rest
    }
}
