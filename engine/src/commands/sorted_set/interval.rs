//! The three ways to name a stretch of a sorted set: by rank, by score and by member.

use crate::commands::counts::span;
use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::number::parse_loose_double;
use crate::types::SortedSet;
use crate::types::sorted_set::Cut;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Rank,
    Score,
    Member,
}

#[derive(Clone, Copy)]
pub enum Interval<'a> {
    /// Inclusive, and counted from the far end if negative.
    Ranks(i64, i64),
    Cuts(Cut<'a>, Cut<'a>),
}

/// The LIMIT option. A negative offset leaves nothing, and a negative count everything.
#[derive(Clone, Copy)]
pub struct Limit {
    pub offset: i64,
    pub count: i64,
}

impl Limit {
    pub const NONE: Self = Self { offset: 0, count: -1 };
}

impl<'a> Interval<'a> {
    pub fn parse(by: By, min: &'a [u8], max: &'a [u8]) -> Result<Self> {
        Ok(match by {
            By::Rank => Self::Ranks(int_arg(min)?, int_arg(max)?),
            By::Score => Self::Cuts(score_cut(min, false)?, score_cut(max, true)?),
            By::Member => Self::Cuts(member_cut(min, false)?, member_cut(max, true)?),
        })
    }

    /// The ranks that it covers, from the lowest. If `reverse`, positions and the limit count from the highest.
    pub fn ranks(self, set: &SortedSet, reverse: bool, limit: Limit) -> Range<usize> {
        match self {
            Self::Ranks(start, stop) => {
                let Range { start, end } = span(start, stop, set.len());
                if reverse { set.len() - end..set.len() - start } else { start..end }
            }
            Self::Cuts(min, max) => {
                let size = |number| usize::try_from(number).unwrap_or(usize::MAX);
                let Range { start, end } = set.between(min, max, reverse, size(limit.offset));
                let count = size(limit.count).min(end - start);
                if reverse { end - count..end } else { start..start + count }
            }
        }
    }
}

/// An inclusive bound cuts after its score if it is the upper one, and before it if the lower; `(` swaps that.
fn score_cut(word: &[u8], upper: bool) -> Result<Cut<'static>> {
    let (number, after) = word.strip_prefix(b"(").map_or((word, upper), |number| (number, !upper));
    let score = parse_loose_double(number).ok_or(Error::new("ERR min or max is not a float"))?;
    Ok(if after { Cut::AfterScore(score) } else { Cut::BeforeScore(score) })
}

fn member_cut(word: &[u8], upper: bool) -> Result<Cut<'_>> {
    match word {
        [bracket @ (b'[' | b'('), member @ ..] if (*bracket == b'[') == upper => Ok(Cut::AfterMember(member)),
        [b'[' | b'(', member @ ..] => Ok(Cut::BeforeMember(member)),
        _ if until_nul(word) == b"-" => Ok(Cut::Start),
        _ if until_nul(word) == b"+" => Ok(Cut::End),
        _ => Err(Error::new("ERR min or max not valid string range item")),
    }
}
