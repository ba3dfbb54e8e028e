//! Sorted-set commands.

mod add;
mod algebra;
mod intent;
mod interval;
mod members;
mod pop;
mod range;

pub use add::zadd;
pub use algebra::sort_by_score;
pub use intent::{Intent, Stretch};

use super::prelude::*;
use crate::types::SortedSet;
use crate::types::sorted_set::Scored;

pub const ROWS: &[&[Command]] = &[add::ROWS, members::ROWS, range::ROWS, pop::ROWS, algebra::ROWS];

#[inline]
fn write_scored((member, score): Scored, out: &mut Reply) {
    out.element(member);
    out.double(score);
}

fn reply_with_scores(elements: &mut dyn Iterator<Item = Scored>, len: usize, out: &mut Reply) -> Replied {
    out.pairs(len);
    for element in elements {
        out.pair();
        write_scored(element, out);
    }
    Replied
}

pub fn store(cx: &mut Ctx, key: &[u8], set: SortedSet, event: Event, out: &mut Reply) -> Outcome {
    cx.reserve(set.memory() as u64)?;
    let replied = out.count(set.len());
    cx.store(key, set, event);
    Ok(replied)
}
