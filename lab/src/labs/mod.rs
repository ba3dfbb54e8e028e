//! The labs, each with its nodes, its picture and its scenarios.

pub mod eviction;
pub mod pipelining;
#[cfg(test)]
mod tests;

use crate::Kind;

pub const KINDS: &[Kind] = &[eviction::KIND, pipelining::KIND];
