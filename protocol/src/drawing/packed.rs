//! What the drawings of the compact encodings share: a window onto a listpack's bytes, and the limits of an encoding.

use crate::Bytes;
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

/// What the last command did to an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    #[default]
    Kept,
    Added,
    Removed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in its row: a hash's field is 0, and its value 1.
    pub column: u8,
    pub tag: Bytes,
    pub data: Excerpt,
    pub back: Bytes,
    pub integer: Option<i64>,
}

/// An entry, or a stretch of them outside the window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub fate: Fate,
    /// The rows that begin in it, and its bytes.
    pub rows: u32,
    pub size: u32,
    pub entry: Option<Entry>,
}

/// A whole listpack, with what the last command took from it still in place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// Empty for a quicklist's plain node, which is one entry of data alone.
    pub header: Bytes,
    /// As the last command found it; empty unless the pieces tell what that command did.
    pub old_header: Bytes,
    pub pieces: Vec<Piece>,
    /// The rows in the window.
    pub first: u32,
    pub shown: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// Elements, members or fields.
    #[default]
    Count,
    /// The bytes of the longest string.
    Longest,
    /// The bytes of the whole listpack.
    Size,
}

/// One condition for staying in an encoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    pub setting: String,
    /// As CONFIG GET gives it.
    pub value: i64,
    pub measure: Measure,
    pub used: u64,
    pub most: u64,
}

/// What a command offers to put into a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub count: u32,
    /// The bytes of all its strings, and of the longest.
    pub size: u64,
    pub longest: u32,
    /// The first of them that is not an integer.
    pub word: Option<Excerpt>,
}
