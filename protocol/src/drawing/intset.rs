//! A small set of integers, as the bytes of its sorted array.

use super::packed::{Fate, Limit, Offer};
use crate::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub fate: Fate,
    pub value: i64,
    pub bytes: Bytes,
}

/// One comparison of a binary search: with the member at `middle`, of those from `low` up to `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub low: u32,
    pub middle: u32,
    pub high: u32,
    pub value: i64,
}

/// In the set as the command found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// None if the command's first member is not an integer.
    pub number: Option<i64>,
    pub probes: Vec<Probe>,
    /// Where the number is, or would be.
    pub index: u32,
    pub is_found: bool,
    /// How many more members the command names.
    pub others: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IntsetView {
    pub header: Bytes,
    pub len: u32,
    /// The window, with what the last command took from it still in place.
    pub members: Vec<Member>,
    pub first: u32,
    pub change: Option<Change>,
    /// The intset's own, and then those of the listpack that a word would make of it.
    pub limits: Vec<Limit>,
    pub offer: Option<Offer>,
    pub search: Option<Search>,
    /// All the bytes of a small intset that a command is about to edit. They stay in the engine, to be compared.
    #[serde(skip)]
    pub whole: Vec<u8>,
}

/// The set as the last command found it, and what that did to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub header: Bytes,
    pub len: u32,
    /// How many members there were before the window.
    pub first: u32,
    pub added: u32,
    pub removed: u32,
    /// The members that stayed, and come after one that did not or is new.
    pub moved: u32,
}
