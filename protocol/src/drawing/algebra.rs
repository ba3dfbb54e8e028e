//! The operands of an intersection, a union or a difference, and how they overlap.

use crate::Bytes;
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    #[default]
    Intersection,
    Union,
    Difference,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AlgebraView {
    pub operation: Operation,
    /// The command is one of those for sorted sets.
    pub is_sorted: bool,
    /// The operands as they were named.
    pub keys: Vec<Bytes>,
    pub destination: Option<Bytes>,
    /// One to three.
    pub circles: Vec<Circle>,
    /// By the circles that they are in, a bit for each.
    pub regions: Vec<Region>,
    /// False while the regions are still being counted.
    pub is_counted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Circle {
    pub key: Excerpt,
    /// None if there is no such key.
    pub len: Option<u64>,
    /// The third circle takes in this many more keys: it is the intersection of them all in an intersection, and
    /// otherwise their union.
    pub more: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub count: u64,
    /// The first few.
    pub members: Vec<Excerpt>,
}
