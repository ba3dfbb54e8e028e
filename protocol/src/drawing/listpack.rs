//! A small list, set, hash or sorted set, as the bytes of its listpack.

use super::packed::{Limit, Offer, Pack};
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    #[default]
    List,
    Set,
    Hash,
    /// A hash with a column of expiry times: `listpackex`.
    TimedHash,
    SortedSet,
}

impl Holder {
    /// The entries in a row: an element, a member or a field, with what belongs to it.
    pub fn columns(self) -> usize {
        match self {
            Self::List | Self::Set => 1,
            Self::Hash | Self::SortedSet => 2,
            Self::TimedHash => 3,
        }
    }
}

/// How a command reached its row, in the listpack as it found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    /// What it compared each row with. None if it counted its way to an index.
    pub name: Option<Excerpt>,
    pub is_from_end: bool,
    /// The rows that it passed over.
    pub passed: u32,
    pub is_found: bool,
    /// How many more names the command has, each with a walk of its own.
    pub others: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListpackView {
    pub holder: Holder,
    /// In rows.
    pub len: u32,
    pub pack: Pack,
    pub limits: Vec<Limit>,
    pub offer: Option<Offer>,
    pub walk: Option<Walk>,
    /// The rows that the command names or returns.
    pub named: Vec<Range<u32>>,
    /// All the bytes of a small listpack that a command is about to edit. They stay in the engine, to be compared.
    #[serde(skip)]
    pub whole: Vec<u8>,
}
