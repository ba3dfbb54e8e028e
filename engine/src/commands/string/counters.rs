//! Strings as numbers.

use super::options::journal_set;
use crate::commands::prelude::*;
use crate::number::{LongDouble, parse_int};

pub const INCRBY: Event = Event::string("incrby");
pub const INCRBYFLOAT: Event = Event::string("incrbyfloat");

pub const ROWS: &[Command] = &[
    Command::new("incr", 2, incr)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key")
        .doc("1.0.0", "O(1)", "Add one to an integer. A missing key counts as 0."),
    Command::new("decr", 2, decr)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key")
        .doc("1.0.0", "O(1)", "Subtract one from an integer. A missing key counts as 0."),
    Command::new("incrby", 3, incrby)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key increment:int")
        .doc("1.0.0", "O(1)", "Add an amount to an integer. A missing key counts as 0."),
    Command::new("decrby", 3, decrby)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key decrement:int")
        .doc("1.0.0", "O(1)", "Subtract an amount from an integer. A missing key counts as 0."),
    Command::new("incrbyfloat", 3, incrbyfloat)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key increment:float")
        .doc("2.6.0", "O(1)", "Add a decimal amount to a number. A missing key counts as 0."),
];

fn incr(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    add(cx, args.word()?, 1, out)
}

fn decr(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    add(cx, args.word()?, -1, out)
}

fn incrby(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    add(cx, args.word()?, args.int()?, out)
}

fn decrby(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    add(cx, args.word()?, args.int()?.checked_neg().ok_or(Error::new("ERR decrement would overflow"))?, out)
}

fn add(cx: &mut Ctx, key: &[u8], amount: i64, out: &mut Reply) -> Outcome {
    let slot = cx.slot(key, Access::Write);
    let sum = int_value(slot.string()?)?.checked_add(amount).ok_or(Error::OVERFLOW)?;
    slot.revise(Value::Int(sum), Ttl::Keep, INCRBY);
    Ok(out.int(sum))
}

#[inline]
pub fn int_value(value: Option<Element<'_>>) -> Result<i64> {
    value.map_or(Some(0), Element::int).ok_or(Error::NOT_INTEGER)
}

pub fn float_value(value: Option<Element<'_>>) -> Result<LongDouble> {
    match value {
        None => Ok(LongDouble::ZERO),
        Some(Element::Int(number)) => Ok(number.into()),
        Some(Element::Bytes(text)) => LongDouble::parse(text).ok_or(Error::NOT_FLOAT),
    }
}

fn incrbyfloat(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let slot = cx.slot(key, Access::Write);
    let sum = float_value(slot.string()?)? + float_value(args.next().map(Element::Bytes))?;
    if !sum.is_finite() {
        return Err(Error::new("ERR increment would produce NaN or Infinity"));
    }
    let text = sum.format();
    slot.revise(Value::Text((*text).into()), Ttl::Keep, INCRBYFLOAT);
    journal_float(cx, key, &text, Ttl::Keep);
    Ok(out.bulk(&text))
}

/// A sum is journalled as its result. A whole one is stored as text, which SET would store as an integer.
pub fn journal_float(cx: &mut Ctx, key: &[u8], text: &[u8], ttl: Ttl) {
    journal_set(cx, b"SET", key, text, ttl);
    if parse_int(text).is_some() {
        cx.journal_encoding(key);
    }
}
