//! The labs, each with its nodes, its picture and its scenarios.

#[cfg(test)]
mod tests;

use crate::Kind;

pub const KINDS: &[Kind] = &[];
