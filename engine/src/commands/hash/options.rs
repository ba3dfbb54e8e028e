//! The `FIELDS count field...` block and the times that go with it. Redis has three parsers for the block, each with
//! its own errors.

use crate::commands::expiry::{Unit, invalid_expire_time};
use crate::commands::prelude::*;
use crate::types::Hash;
use crate::types::hash::LATEST_EXPIRY;

pub const REPEATED_FIELDS: Error = Error::new("ERR FIELDS keyword specified multiple times");
pub const MISSING_FIELDS: Error = Error::new("ERR missing FIELDS argument");
pub const TOO_FEW_WORDS: Error = Error::new("ERR wrong number of arguments");

#[cold]
pub fn unknown(option: &Keyword) -> Error {
    Error::join(&[b"ERR unknown argument: ", option.raw])
}

/// Lets a key of the wrong type win over a mistake in the arguments, for the commands that look it up first.
pub fn after_type_check<T>(cx: &mut Ctx, key: &[u8], parsed: Result<T>) -> Result<T> {
    if parsed.is_err() {
        cx.lookup_as::<Hash>(key, Access::Write)?;
    }
    parsed
}

/// A block that must be all that is left.
pub fn final_block(mut args: Args) -> Result<Args> {
    if !args.flag("fields") {
        return Err(Error::new("ERR Mandatory argument FIELDS is missing or not at the right position"));
    }
    match args.int() {
        Ok(count) if count == args.len() as i64 && count > 0 => Ok(args),
        Ok(1..) => Err(Error::new("ERR The `numfields` parameter must match the number of arguments")),
        _ => Err(Error::new("ERR Number of fields must be a positive integer")),
    }
}

/// A block among other options, after its keyword: a count, and `width` words for each field.
pub fn inner_block<'a>(args: &mut Args<'a>, width: usize, bad_count: &'static str) -> Result<Args<'a>> {
    let count = args.int().ok().filter(|count| (1..=i32::MAX.into()).contains(count)).ok_or(Error::new(bad_count))?;
    args.split(count as usize * width).ok_or(TOO_FEW_WORDS)
}

/// A field's expiry time, in Unix milliseconds.
pub fn deadline(word: &[u8], unit: Unit, now: i64, command: &str) -> Result<i64> {
    let amount = int_arg(word)?;
    if amount < 0 {
        return Err(Error::new("ERR invalid expire time, must be >= 0"));
    }
    unit.deadline(amount, now).filter(|&when| when <= LATEST_EXPIRY).ok_or_else(|| invalid_expire_time(command))
}
