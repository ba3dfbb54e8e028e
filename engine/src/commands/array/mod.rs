//! Array commands.

mod aggregate;
mod grep;
mod read;
mod regex;
mod write;

use super::prelude::*;

use crate::number::parse_unsigned;
use crate::types::array::LAST_INDEX;

pub const ROWS: &[&[Command]] = &[write::ROWS, read::ROWS, aggregate::ROWS, grep::ROWS];

const BAD_INDEX: Error = Error::new("ERR invalid array index");
const READS: &[Keys] = &[Keys::at(1, RO | ACCESS)];

fn position(word: &[u8]) -> Result<u64> {
    parse_unsigned(word).ok_or(BAD_INDEX)
}

pub fn index(word: &[u8]) -> Result<u64> {
    Some(position(word)?).filter(|&index| index <= LAST_INDEX).ok_or(BAD_INDEX)
}

/// Two indexes, in the order given.
fn range(args: &mut Args) -> Result<(u64, u64)> {
    Ok((index(args.word()?)?, index(args.word()?)?))
}

fn limit(word: &[u8]) -> Result<usize> {
    match int_arg(word)? {
        ..=0 => Err(Error::new("ERR LIMIT must be positive")),
        limit => Ok(usize::try_from(limit).unwrap_or(usize::MAX)),
    }
}

/// Replies with a list of indexes, or of pairs of an index and its value.
fn list(out: &mut Reply, found: &mut dyn Iterator<Item = (u64, &[u8])>, with_values: bool) -> Replied {
    let (mark, mut count) = (out.mark(), 0);
    for (index, value) in found {
        if with_values {
            out.array(2);
            out.unsigned(index);
            out.bulk(value);
        } else {
            out.unsigned(index);
        }
        count += 1;
    }
    out.head(mark, |out| out.array(count))
}
