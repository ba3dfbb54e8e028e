//! Where a database's memory goes: by type, by prefix, and to its biggest keys. Every figure is a sum of what
//! MEMORY USAGE says.

use super::{Excerpt, KeyInfo};
use crate::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryQuery {
    /// As in [`TreeQuery`](super::TreeQuery).
    pub viewer: u32,
    pub db: u32,
    /// One of the [prefixes](MemoryView::folders) to look in; empty for the whole database.
    pub prefix: Bytes,
    /// Only keys of which TYPE says this; empty for all.
    pub kind: String,
    /// Only keys that have a TTL, or only those that have none.
    pub expires: Option<bool>,
    /// A count that takes more than one look is not repeated after changes until this number is new.
    pub round: u32,
    /// Which of the biggest keys is wanted whole, however long.
    pub uncut: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryView {
    /// The number of keys in each database.
    pub databases: Vec<u32>,
    /// The memory of each database's keys.
    pub weights: Vec<u32>,
    /// In thousandths, while counting. The figures are those of the last count, or in the first, those so far.
    pub progress: Option<u32>,
    /// Whether keys have changed since the count began.
    pub stale: bool,
    pub total: Usage,
    /// The part of the total that has a TTL.
    pub expiring: Usage,
    /// The heaviest prefixes in this one, heaviest first: folders, and beginnings such as `rate_limit_` that several
    /// keys with no further colon share.
    pub folders: Vec<(Bytes, Usage)>,
    /// How many other folders there are, and their keys.
    pub other_folders: u32,
    pub others: Usage,
    /// The keys that are in none of the folders.
    pub loose: Usage,
    pub biggest: Vec<(Excerpt, KeyInfo)>,
}

/// The types that some keys have, heaviest first.
pub type Usage = Vec<Share>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub kind: String,
    pub keys: u32,
    pub memory: u32,
}
