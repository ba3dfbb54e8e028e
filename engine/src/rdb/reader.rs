//! Reading lengths and strings from bytes that may come from anywhere.

use super::values::{Begun, Layout, Source};
use super::{Damage, Result, code, lzf, signed, tag};
use crate::types::{Encoding, Limits, Text, Value};
use std::borrow::Cow;

#[derive(Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    size: usize,
    pub(super) limit: usize,
    /// How much more the present string or value may unpack to.
    room: usize,
}

impl<'a> Reader<'a> {
    /// `limit` bounds the memory of any one string or value.
    pub fn new(bytes: &'a [u8], limit: usize) -> Self {
        Self { rest: bytes, size: bytes.len(), limit, room: limit }
    }

    pub(super) fn resuming(bytes: &'a [u8], position: usize, limit: usize) -> Self {
        Self { rest: &bytes[position..], ..Self::new(bytes, limit) }
    }

    /// A copy to look ahead with, which fails at a compressed string.
    pub(super) fn without_unpacking(&self) -> Self {
        Self { room: 0, ..*self }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.size - self.rest.len()
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or(Damage::Truncated)
    }

    pub fn length(&mut self) -> Result<u64> {
        Ok(match self.byte()? {
            short @ ..0x40 => short.into(),
            high @ 0x40..0x80 => u16::from_be_bytes([high & 0x3f, self.byte()?]).into(),
            tag::LENGTH_32 => u32::from_be_bytes(self.array()?).into(),
            tag::LENGTH_64 => u64::from_be_bytes(self.array()?),
            _ => return Err(Damage::Length),
        })
    }

    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.room = self.limit;
        self.part()
    }

    /// Reads a value into the encoding that Redis would give it under these `limits`. With `keep`, which is the encoding
    /// that it was written from, thresholds play no part.
    pub fn value(&mut self, type_code: u8, limits: &Limits, keep: Option<Encoding>) -> Result<Value<'a>> {
        self.room = self.limit;
        let layout = Layout { code: type_code, source: keep.map_or(Source::Payload, Source::Snapshot) };
        if type_code == code::STRING {
            return layout.string(self);
        }
        match layout.begin(self, limits)? {
            Begun::Whole(value) => Ok(value),
            Begun::Collection(mut collection) => {
                collection.advance(self, limits, usize::MAX)?;
                collection.finish(self, limits)
            }
        }
    }

    /// Passes over a string without unpacking it.
    pub(super) fn skip_string(&mut self) -> Result<()> {
        if self.rest.first() != Some(&tag::LZF) {
            return self.part().map(drop);
        }
        let (_, packed, _) = (self.byte()?, self.length()?, self.length()?);
        self.take(packed).map(drop)
    }

    /// A string within a value.
    #[inline]
    pub(super) fn part(&mut self) -> Result<Cow<'a, [u8]>> {
        match *self.rest {
            [len @ ..0x40, ref rest @ ..] if let Some((text, rest)) = rest.split_at_checked(len.into()) => {
                self.rest = rest;
                Ok(Cow::Borrowed(text))
            }
            _ => self.any_part(),
        }
    }

    #[inline(never)]
    fn any_part(&mut self) -> Result<Cow<'a, [u8]>> {
        if let Some(number) = self.integer()? {
            return Ok(Text::digits(number).to_vec().into());
        }
        if self.rest.first() != Some(&tag::LZF) {
            let len = self.length()?;
            return self.take(len).map(Cow::Borrowed);
        }
        self.byte()?;
        let (packed, len) = (self.length()?, self.length()?);
        let packed = self.take(packed)?;
        if !(1..=packed.len() as u64 * lzf::BEST_RATIO).contains(&len) {
            return Err(Damage::Compression);
        }
        let len = usize::try_from(len).ok().filter(|&len| len <= self.room).ok_or(Damage::TooLarge)?;
        self.room -= len;
        lzf::decompress(packed, len).map(Cow::Owned).ok_or(Damage::Compression)
    }

    /// The next string, if it is stored as an integer.
    #[inline]
    pub(super) fn integer(&mut self) -> Result<Option<i64>> {
        let Some(&tag @ tag::INT_8..=tag::INT_32) = self.rest.first() else { return Ok(None) };
        Ok(Some(signed(&self.take(1 + (1 << (tag - tag::INT_8)))?[1..])))
    }

    /// The size of a collection. Each element takes a byte at least.
    pub(super) fn count(&mut self) -> Result<usize> {
        usize::try_from(self.length()?).ok().filter(|&count| count <= self.rest.len()).ok_or(Damage::Truncated)
    }

    #[inline]
    pub(super) fn take(&mut self, len: u64) -> Result<&'a [u8]> {
        usize::try_from(len).ok().and_then(|len| self.rest.split_off(..len)).ok_or(Damage::Truncated)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&array, rest) = self.rest.split_first_chunk().ok_or(Damage::Truncated)?;
        self.rest = rest;
        Ok(array)
    }
}
