//! An entry's ID: a time in milliseconds, and a sequence number for entries of the same time.

use crate::error::{Error, Result, until_nul};
use crate::number::parse_int;
use crate::types::bytes;
use std::ops::Deref;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub ms: u64,
    pub seq: u64,
}

impl Id {
    pub const MIN: Self = Self { ms: 0, seq: 0 };
    pub const MAX: Self = Self { ms: u64::MAX, seq: u64::MAX };
    pub const INVALID: Error = Error::new("ERR Invalid stream ID specified as stream command argument");
    const LONGEST: usize = 127;

    /// `5-1`, or `5` for `5-0`.
    pub fn parse(word: &[u8]) -> Result<Self> {
        Self::parse_or(word, 0)
    }

    /// The same, or `-` or `+` for the least and the greatest.
    pub fn parse_bound(word: &[u8], missing_seq: u64) -> Result<Self> {
        match until_nul(word) {
            b"-" => Ok(Self::MIN),
            b"+" => Ok(Self::MAX),
            _ => Self::parse_or(word, missing_seq),
        }
    }

    fn parse_or(word: &[u8], missing_seq: u64) -> Result<Self> {
        let (ms, seq) = Self::split(word)?;
        Ok(Self { ms, seq: seq.map_or(Ok(missing_seq), part)? })
    }

    /// XADD's form, in which `5-*` leaves the sequence number open.
    pub fn parse_open(word: &[u8]) -> Result<(u64, Option<u64>)> {
        Ok(match Self::split(word)? {
            (ms, Some(b"*")) => (ms, None),
            (ms, seq) => (ms, Some(seq.map_or(Ok(0), part)?)),
        })
    }

    fn split(word: &[u8]) -> Result<(u64, Option<&[u8]>)> {
        if word.len() > Self::LONGEST {
            return Err(Self::INVALID);
        }
        let mut parts = until_nul(word).splitn(2, |&byte| byte == b'-');
        Ok((part(parts.next().unwrap_or_default())?, parts.next()))
    }

    /// The first ID of a range. `(` leaves out the one that is named.
    pub fn parse_start(word: &[u8]) -> Result<Self> {
        match word {
            [b'(', id @ ..] => Self::parse(id)?.next().ok_or(Error::new("ERR invalid start ID for the interval")),
            _ => Self::parse_bound(word, 0),
        }
    }

    pub fn parse_end(word: &[u8]) -> Result<Self> {
        match word {
            [b'(', id @ ..] => {
                Self::parse_or(id, u64::MAX)?.previous().ok_or(Error::new("ERR invalid end ID for the interval"))
            }
            _ => Self::parse_bound(word, u64::MAX),
        }
    }

    pub fn next(self) -> Option<Self> {
        self.bits().checked_add(1).map(Self::from_bits)
    }

    pub fn previous(self) -> Option<Self> {
        self.bits().checked_sub(1).map(Self::from_bits)
    }

    pub fn bits(self) -> u128 {
        u128::from(self.ms) << 64 | u128::from(self.seq)
    }

    pub fn from_bits(bits: u128) -> Self {
        Self { ms: (bits >> 64) as u64, seq: bits as u64 }
    }

    pub fn text(self) -> IdText {
        let (mut text, mut printer) = (IdText { bytes: [b'-'; 41], len: 0 }, itoa::Buffer::new());
        for (gap, number) in [self.ms, self.seq].into_iter().enumerate() {
            let digits = printer.format(number).as_bytes();
            bytes::copy(&mut text.bytes[text.len + gap..], digits);
            text.len += gap + digits.len();
        }
        text
    }
}

/// Redis refuses a well-formed negative number, and hands anything else to C, which allows spaces, a sign and zeros.
fn part(text: &[u8]) -> Result<u64> {
    if let Some(number) = parse_int(text) {
        return u64::try_from(number).map_err(|_| Id::INVALID);
    }
    let text = &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count()..];
    let digits = text.strip_prefix(b"-").filter(|digits| !digits.starts_with(b"+"));
    let number: Option<u64> = str::from_utf8(digits.unwrap_or(text)).ok().and_then(|digits| digits.parse().ok());
    number.map(|number| if digits.is_some() { number.wrapping_neg() } else { number }).ok_or(Id::INVALID)
}

/// An ID as it is printed, without allocating.
pub struct IdText {
    bytes: [u8; 41],
    len: usize,
}

impl Deref for IdText {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}
