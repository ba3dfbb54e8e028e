//! A HyperLogLog's registers, and what elements and other keys ask of them.

use crate::Bytes;
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

pub const REGISTERS: usize = 1 << 14;
/// The registers in the close-up.
pub const CLOSE_UP: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HyperLogLogView {
    /// The string's length, or 0 for a missing key that a union names.
    pub size: u32,
    /// A byte for each. None at all if the string is corrupt.
    pub registers: Bytes,
    /// What follows the header.
    pub body: Bytes,
    /// The sparse encoding's opcodes; none if it is dense.
    pub runs: Vec<Run>,
    /// `hll-sparse-max-bytes`.
    pub sparse_limit: u64,
    pub estimate: i64,
    /// The count in the header, unless it is stale.
    pub cached: Option<i64>,
    /// Where the close-up starts.
    pub first: u32,
    /// The first few elements of a PFADD.
    pub throws: Vec<Throw>,
    /// The estimate if they were added.
    pub estimate_with: i64,
    /// The keys of a PFMERGE, or of a PFCOUNT of several.
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub value: u8,
    pub len: u16,
    /// In bytes.
    pub size: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    pub element: Excerpt,
    pub hash: u64,
    pub index: u16,
    pub value: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub key: Excerpt,
    /// The last source stands for this many more keys too.
    pub more: u32,
    pub registers: Bytes,
    pub estimate: i64,
    /// Of its union with the sources before it.
    pub estimate_so_far: i64,
    /// The same without the first, which after a PFMERGE holds them all.
    pub estimate_without_first: i64,
}
