//! The labs, each with its nodes, its picture and its scenarios.

pub mod cluster;
pub mod eviction;
pub mod pipelining;
pub mod replication;
#[cfg(test)]
mod tests;

use crate::Kind;

pub const KINDS: &[Kind] = &[eviction::KIND, replication::KIND, cluster::KIND, pipelining::KIND];
