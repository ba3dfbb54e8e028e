//! Arguments that say how many or which, and the tail that LMPOP and ZMPOP share.

use super::prelude::*;
use crate::number::parse_int;
use std::ops::Range;

/// A count of at least `min`; anything else, a number or not, is `error`. No collection is too large for `usize`, so a
/// count that is stands at its maximum.
pub fn at_least(min: i64, word: &[u8], error: Error) -> Result<usize> {
    let count = parse_int(word).filter(|&count| count >= min).ok_or(error)?;
    Ok(usize::try_from(count).unwrap_or(usize::MAX))
}

/// The `numkeys` of LMPOP, ZMPOP and SINTERCARD.
pub fn key_count(word: &[u8]) -> Result<usize> {
    at_least(1, word, Error::new("ERR numkeys should be greater than 0"))
}

/// The optional last argument of SPOP and ZPOPMIN.
pub fn pop_count(mut args: Args) -> Result<Option<usize>> {
    let count = args.next();
    args.end()?;
    count.map(|count| at_least(0, count, Error::NOT_POSITIVE)).transpose()
}

/// The LIMIT of SINTERCARD and ZINTERCARD, where zero means none.
pub fn cardinality_limit(word: &[u8]) -> Result<usize> {
    at_least(0, word, Error::new("ERR LIMIT can't be negative"))
        .map(|limit| if limit == 0 { usize::MAX } else { limit })
}

/// The positions from `start` to `stop` inclusive that exist. A negative one counts from the end.
pub fn span(start: i64, stop: i64, len: usize) -> Range<usize> {
    let len = len as i64;
    let [start, stop] = [start, stop].map(|index| if index < 0 { index + len } else { index });
    let start = start.clamp(0, len);
    start as usize..stop.saturating_add(1).clamp(start, len) as usize
}

/// Reads `numkeys key... end [COUNT count]`.
pub fn multi_pop<End>(mut args: Args<'_>, parse_end: fn(&[u8]) -> Result<End>) -> Result<(Args<'_>, End, usize)> {
    let keys = key_count(args.word()?)?;
    let keys = args.split(keys).ok_or(Error::SYNTAX)?;
    let end = parse_end(args.word()?)?;
    let mut count = 1;
    if args.flag("count") {
        count = at_least(1, args.word()?, Error::new("ERR count should be greater than 0"))?;
    }
    args.end()?;
    Ok((keys, end, count))
}
