//! Acting on a string only if it still has a known value, or a known digest.

use super::options::delete;
use crate::commands::prelude::*;
use crate::settings::Lazy;
use xxhash_rust::xxh3::xxh3_64;

pub const ROWS: &[Command] = &[
    Command::new("digest", 2, digest).flags(READONLY | FAST).keys(&[Keys::at(1, RO | ACCESS)]).syntax("key").doc(
        "8.4.0",
        "O(N) for N bytes",
        "Get a string's XXH3 hash, in hexadecimal.",
    ),
    Command::new("delex", -2, delex)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | DELETE | VARIABLE_FLAGS)])
        .syntax("key [IFEQ ifeq-value|IFNE ifne-value|IFDEQ ifdeq-digest:int|IFDNE ifdne-digest:int]")
        .doc(
            "8.4.0",
            "O(1); O(N) to compare or digest N bytes",
            "Delete a key, optionally only if its value or digest passes a test.",
        ),
];

/// IFEQ, IFNE, IFDEQ or IFDNE, with its operand.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    by_digest: bool,
    wants_equal: bool,
    operand: &'a [u8],
}

impl<'a> Test<'a> {
    /// From a lower-case option.
    pub fn new(option: &[u8], operand: &'a [u8]) -> Option<Self> {
        let (by_digest, wants_equal) = match option {
            b"ifeq" => (false, true),
            b"ifne" => (false, false),
            b"ifdeq" => (true, true),
            b"ifdne" => (true, false),
            _ => return None,
        };
        Some(Self { by_digest, wants_equal, operand })
    }

    pub fn is_same_option(self, other: Self) -> bool {
        (self.by_digest, self.wants_equal) == (other.by_digest, other.wants_equal)
    }

    /// A missing key equals nothing. Whatever the error says, only a digest's length is checked.
    pub fn passes(self, value: Option<Element<'_>>) -> Result<bool> {
        let equal = match value {
            None => false,
            Some(value) if !self.by_digest => value == Element::Bytes(self.operand),
            Some(value) if self.operand.len() == 16 => digest_of(value).eq_ignore_ascii_case(self.operand),
            Some(_) => return Err(Error::new("ERR must be exactly 16 hexadecimal characters")),
        };
        Ok(equal == self.wants_equal)
    }
}

fn digest_of(value: Element<'_>) -> [u8; 16] {
    let hash = xxh3_64(&value.text());
    std::array::from_fn(|place| b"0123456789abcdef"[(hash >> (60 - 4 * place) & 15) as usize])
}

fn digest(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(match cx.read_string(args.word()?)? {
        Some(value) => out.bulk(&digest_of(value)),
        None => out.null(),
    })
}

fn delex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let Some(option) = args.keyword() else {
        return Ok(out.flag(cx.slot(key, Access::Quiet).remove(Event::DEL).is_some()));
    };
    let (Some(operand), None) = (args.next(), args.next()) else { return Err(Error::arity("delex")) };
    let value =
        cx.read_string(key).map_err(|_| Error::new("ERR Key should be of string type if conditions are specified"))?;
    if value.is_none() {
        return Ok(out.flag(false));
    }
    let test =
        Test::new(&option, operand).ok_or(Error::new("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE"))?;
    let passed = test.passes(value)?;
    if passed {
        delete(cx, key, Lazy::default());
    }
    Ok(out.flag(passed))
}
