//! Set commands.

mod algebra;
mod members;
mod random;
#[cfg(test)]
mod tests;

use super::prelude::*;
pub(super) use algebra::smallest_first;

pub const ROWS: &[&[Command]] = &[members::ROWS, random::ROWS, algebra::ROWS];
