pub mod cluster;
pub mod eviction;
pub mod persistence;
pub mod pipelining;
pub mod replication;
pub mod sentinel;
#[cfg(test)]
mod tests;

use crate::Kind;

pub const KINDS: &[Kind] =
    &[persistence::KIND, eviction::KIND, replication::KIND, sentinel::KIND, cluster::KIND, pipelining::KIND];
