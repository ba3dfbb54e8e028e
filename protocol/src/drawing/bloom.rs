//! A Bloom filter's layers, and the bits that items probe in them.

use super::{DrawingQuery, Execution};
use crate::Bytes;
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

/// The layers that are drawn together.
pub const WINDOW: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BloomView {
    pub layer_count: u32,
    /// A window onto them, oldest first.
    pub layers: Vec<Layer>,
    pub items: u64,
    pub memory: u64,
    /// None if it does not scale.
    pub expansion: Option<u32>,
    /// The rate of false positives that it was made for.
    pub promised: f64,
    /// The rate that its bits imply, once they have been counted.
    pub expected: Option<f64>,
    /// The first few of the command's items, or the false positive that was found.
    pub trials: Vec<Trial>,
    pub hunt: Option<Hunt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub index: u32,
    pub bit_count: u64,
    pub hashes: u32,
    pub items: u64,
    pub capacity: u64,
    /// The bits that are set, once they have been counted.
    pub ones: Option<u64>,
    /// The bits in a cell.
    pub span: u64,
    /// How full each cell is, from 0 to 255, as far as they have been counted.
    pub cells: Bytes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub item: Excerpt,
    pub hash: (u64, u64),
    /// For each layer of the window, the item's bits and whether each is set.
    pub probes: Vec<Vec<(u64, bool)>>,
    /// The newest layer in which all are set.
    pub found: Option<u32>,
    /// The layer that the command put it in.
    pub added: Option<u32>,
    /// Its name was made up from the filter's present bits, so it cannot have set any of them.
    pub is_stranger: bool,
}

/// A search for a false positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hunt {
    pub tried: u64,
    pub found: u32,
    pub is_over: bool,
}

/// A query's `zoom` while it asks for a hunt. It names the last command, so that the next one calls the hunt off.
pub fn hunt_mark(execution: Option<&Execution>) -> u32 {
    execution.map_or(0, |execution| execution.serial as u32)
}

/// Which round of the hunt a query asks for, counting from 1.
pub fn hunt_round(query: &DrawingQuery, execution: Option<&Execution>) -> Option<u32> {
    Some(query.mode).filter(|&round| round > 0 && query.zoom == hunt_mark(execution))
}
