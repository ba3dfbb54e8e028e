//! The lines and bulk strings that replies and commands are both made of.

use crate::types::bytes::append_framed;

const CRLF: [u8; 2] = *b"\r\n";
/// A number below this is printed without a loop.
const SMALL: usize = 100;

/// `tag` and a small number, as a word's lowest bytes and how many they are.
#[inline]
fn small_header(tag: u8, number: usize) -> (u64, usize) {
    let (tag, tens, ones) = (u32::from(tag), number as u32 / 10, number as u32 % 10);
    if tens == 0 {
        ((tag | (0x30 | ones) << 8).into(), 2)
    } else {
        ((tag | (0x3030 | tens | ones << 8) << 8).into(), 3)
    }
}

/// Appends `tag`, a number and CRLF.
pub fn write_header(bytes: &mut Vec<u8>, tag: u8, number: usize) {
    if number < SMALL {
        append_framed(bytes, small_header(tag, number), b"", CRLF);
    } else {
        write_number(bytes, tag, number as i64);
    }
}

#[inline(never)]
pub(super) fn write_number(bytes: &mut Vec<u8>, tag: u8, number: i64) {
    write_line(bytes, tag, itoa::Buffer::new().format(number).as_bytes());
}

pub(super) fn write_line(bytes: &mut Vec<u8>, tag: u8, text: &[u8]) {
    append_framed(bytes, (tag.into(), 1), text, CRLF);
}

#[inline(never)]
pub fn write_bulk(bytes: &mut Vec<u8>, text: &[u8]) {
    let head = if text.len() < SMALL {
        let (head, len) = small_header(b'$', text.len());
        (head | u64::from(u16::from_le_bytes(CRLF)) << (8 * len), len + CRLF.len())
    } else {
        write_number(bytes, b'$', text.len() as i64);
        (0, 0)
    };
    append_framed(bytes, head, text, CRLF);
}
