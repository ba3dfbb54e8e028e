//! List commands.

mod call;
mod elements;
mod ends;
mod moves;

use super::prelude::*;
use crate::types::End;
pub use call::Call;

pub const ROWS: &[&[Command]] = &[ends::ROWS, moves::ROWS, elements::ROWS];

/// Reads LEFT or RIGHT.
fn parse_end(word: &[u8]) -> Result<End> {
    match &*Keyword::new(word) {
        b"left" => Ok(End::Head),
        b"right" => Ok(End::Tail),
        _ => Err(Error::SYNTAX),
    }
}

fn pushed(end: End) -> Event {
    Event::list(if end == End::Head { "lpush" } else { "rpush" })
}

fn popped(end: End) -> Event {
    Event::list(if end == End::Head { "lpop" } else { "rpop" })
}

/// A user's count of elements. One too large to hold is more than any list has.
fn amount(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
