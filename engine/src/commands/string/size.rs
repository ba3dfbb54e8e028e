//! How long a string may grow, and which part of it a range means. Bitmaps are strings, and share both.

use crate::commands::prelude::*;
use crate::types::Text;
use std::ops::Range;

pub const TOO_LONG: Error = Error::new("ERR string exceeds maximum allowed size (proto-max-bulk-len)");

/// No allocation can be larger in wasm32.
const ADDRESSABLE: u64 = i32::MAX as u64;

/// `proto-max-bulk-len`. The journal holds only what was once allowed.
#[inline]
pub fn max_len(cx: &Ctx) -> u64 {
    if cx.replaying || cx.obeys() { ADDRESSABLE } else { cx.settings.proto_max_bulk_len }
}

/// Checks that the workspace has room for a key's string to be padded to `len` bytes.
#[inline]
pub fn reserve_len(cx: &Ctx, key: &[u8], len: u64) -> Result<usize> {
    // Only a workspace that is nearly full pays for a look at the key.
    if cx.reserve(len + key.len() as u64).is_err() {
        reserve_growth(cx, key, len)?;
    }
    if len > ADDRESSABLE { Err(TOO_LONG) } else { Ok(len as usize) }
}

#[cold]
fn reserve_growth(cx: &Ctx, key: &[u8], len: u64) -> Result<()> {
    let Some(object) = cx.peek(key) else { return cx.reserve(len + key.len() as u64) };
    let held = object.string().map(length).ok_or(Error::WRONG_TYPE)?;
    cx.reserve(len.saturating_sub(held as u64))
}

/// Most reads take a missing key for an empty string.
#[inline]
pub fn text_or_empty(value: Option<Element<'_>>) -> Text<'_> {
    value.map_or(Text::Borrowed(&[]), Element::text)
}

pub fn length(value: Element<'_>) -> usize {
    value.text().len()
}

/// Both ends are included, and a negative one counts from the end.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: i64,
    pub end: i64,
}

impl Span {
    pub const WHOLE: Self = Self { start: 0, end: -1 };

    /// Unlike in a list, an end before the beginning is moved up to it, so `0 -100` is the first of five bytes.
    pub fn clamp(self, len: u64) -> Range<u64> {
        let index = |at: i64| u64::try_from(at).unwrap_or_else(|_| len.saturating_add_signed(at));
        let end = len.min(index(self.end) + 1);
        index(self.start).min(end)..end
    }

    /// The same, but `-100 -200` is empty, though both ends would be moved to the beginning.
    pub fn select(self, len: u64) -> Range<u64> {
        if self.end < self.start && self.start < 0 { 0..0 } else { self.clamp(len) }
    }
}
