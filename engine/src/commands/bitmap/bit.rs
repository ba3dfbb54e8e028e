//! One bit at a time.

use crate::commands::prelude::*;
use crate::commands::string::size::{max_len, reserve_len, text_or_empty};
use crate::number::parse_int;
use crate::types::{Sds, bits};

pub const SETBIT: Event = Event::string("setbit");

pub const ROWS: &[Command] = &[
    Command::new("getbit", 3, getbit)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key offset:int")
        .doc("2.2.0", "O(1)", "Get the bit at an offset."),
    Command::new("setbit", 4, setbit)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key offset:int value:int")
        .doc("2.2.0", "O(1)", "Set the bit at an offset, growing the string if need be."),
];

/// The number of a bit, which must lie within the longest string allowed.
#[inline]
pub fn bit_offset(cx: &Ctx, number: Option<i64>) -> Result<u64> {
    let offset = number.and_then(|number| u64::try_from(number).ok()).filter(|offset| offset / 8 < max_len(cx));
    offset.ok_or(Error::new("ERR bit offset is not an integer or out of range"))
}

fn getbit(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, offset) = (args.word()?, bit_offset(cx, parse_int(args.word()?))?);
    Ok(out.flag(bits::get(&text_or_empty(cx.read_string(key)?), offset)))
}

fn setbit(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, offset) = (args.word()?, bit_offset(cx, parse_int(args.word()?))?);
    let bit = match args.word()? {
        b"0" => false,
        b"1" => true,
        _ => return Err(Error::new("ERR bit is not an integer or out of range")),
    };
    let len = reserve_len(cx, key, offset / 8 + 1)?;
    let old = cx.upsert(key, |bitmap: &mut Sds, _| {
        let grew = bitmap.grow(len);
        let old = bits::replace(bitmap, offset, bit);
        Ok(Edit::changes(old, usize::from(grew || old != bit), SETBIT))
    })?;
    Ok(out.flag(old))
}
