//! String commands.

mod bounded;
mod compare;
mod counters;
mod get;
mod lcs;
mod many;
mod options;
mod parts;
mod set;
pub mod size;

use super::prelude::*;

pub const ROWS: &[&[Command]] =
    &[get::ROWS, set::ROWS, many::ROWS, compare::ROWS, counters::ROWS, bounded::ROWS, parts::ROWS, lcs::ROWS];
