//! Counting and finding bits in a range.

use crate::commands::prelude::*;
use crate::commands::string::size::{Span, text_or_empty};
use crate::types::bits;
use std::ops::Range;

pub const ROWS: &[Command] = &[
    Command::new("bitcount", -2, bitcount)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key [start:int end:int [BYTE|BIT]]")
        .doc("2.6.0", "O(N) for N bytes", "Count the bits that are 1."),
    Command::new("bitpos", -3, bitpos)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key bit:int [start:int [end:int [BYTE|BIT]]]")
        .doc("2.8.7", "O(N) for N bytes", "Find the first bit that is 1, or 0."),
];

/// BYTE or BIT, as the bits that one step of a range covers.
#[derive(Clone, Copy)]
struct Unit(u64);

impl Unit {
    fn parse(word: Option<&[u8]>) -> Result<Self> {
        match word.map(Keyword::new).as_deref() {
            None | Some(b"byte") => Ok(Self(8)),
            Some(b"bit") => Ok(Self(1)),
            Some(_) => Err(Error::SYNTAX),
        }
    }

    fn count_in(self, bitmap: &[u8]) -> u64 {
        bitmap.len() as u64 * 8 / self.0
    }

    fn bits(self, range: Range<u64>) -> Range<u64> {
        range.start * self.0..range.end * self.0
    }
}

/// BITCOUNT's arguments after the key.
pub struct Count(Span, Unit);

impl Count {
    pub fn parse(mut args: Args) -> Result<Self> {
        let span = match args.len() {
            0 => Span::WHOLE,
            2 | 3 => Span { start: args.int()?, end: args.int()? },
            _ => return Err(Error::SYNTAX),
        };
        Ok(Self(span, Unit::parse(args.next())?))
    }

    pub fn range(&self, bitmap: &[u8]) -> Range<u64> {
        let Self(span, unit) = self;
        unit.bits(span.select(unit.count_in(bitmap)))
    }
}

/// BITPOS's arguments after the key.
pub struct Search {
    bit: bool,
    start: i64,
    end: Option<i64>,
    unit: Unit,
}

impl Search {
    pub fn parse(mut args: Args) -> Result<Self> {
        let bit = match args.int()? {
            0 => false,
            1 => true,
            _ => return Err(Error::new("ERR The bit argument must be 1 or 0.")),
        };
        if args.len() > 3 {
            return Err(Error::SYNTAX);
        }
        let start = args.next().map_or(Ok(0), int_arg)?;
        let unit = Unit::parse(args.get(1))?;
        Ok(Self { bit, start, end: args.next().map(int_arg).transpose()?, unit })
    }

    pub fn range(&self, bitmap: &[u8]) -> Range<u64> {
        self.unit.bits(Span { start: self.start, end: self.end.unwrap_or(-1) }.clamp(self.unit.count_in(bitmap)))
    }
}

fn bitcount(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, count) = (args.word()?, Count::parse(args)?);
    let bitmap = text_or_empty(cx.read_string(key)?);
    Ok(out.int(bits::count(&bitmap, count.range(&bitmap)) as i64))
}

fn bitpos(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, search @ Search { bit, end, .. }) = (args.word()?, Search::parse(args)?);
    let Some(bitmap) = cx.read_string(key)?.map(Element::text) else { return Ok(out.int(if bit { -1 } else { 0 })) };
    let range = search.range(&bitmap);
    // With no end given, the string is taken to go on in zeros.
    let padding = (!bit && end.is_none() && !range.is_empty()).then_some(range.end);
    Ok(out.int(bits::find(&bitmap, range, bit).or(padding).map_or(-1, |offset| offset as i64)))
}
