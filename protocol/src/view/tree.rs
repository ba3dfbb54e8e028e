//! A database's keys as a tree by `:`, one window of rows at a time.

use super::{Excerpt, KeyInfo};
use crate::Bytes;
use serde::{Deserialize, Serialize};

/// Colons beyond this many stay in a key's name.
pub const MAX_DEPTH: usize = 8;
/// Colons beyond this offset stay in a key's name, so a folder's path is never cut.
pub const MAX_PATH: usize = 256;

/// The paths of the folders that hold `key`, outermost first. Each ends in a colon.
pub fn folders(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..key.len().min(MAX_PATH)).filter(|&at| key[at] == b':').take(MAX_DEPTH).map(|at| &key[..=at])
}

/// Whether a filter is a pattern, rather than text to find.
pub fn is_glob(filter: &[u8]) -> bool {
    filter.iter().any(|byte| b"*?[".contains(byte))
}

/// The characters that a filter's field takes. As a pattern for SCAN, they stay within the engine's pattern limit.
pub const LONGEST_FILTER: &str = "4000";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeQuery {
    /// Tells one page's key browser from another's. The host fills it in.
    pub viewer: u32,
    pub db: u32,
    /// A glob pattern as KEYS takes it, or else text to find anywhere in a key, in either case.
    pub filter: Bytes,
    /// Only keys of which TYPE says this; empty for all.
    pub kind: String,
    /// Only keys that have a TTL, or only those that have none.
    pub expires: Option<bool>,
    /// A list of keys, with no folders.
    pub flat: bool,
    /// Folders opened (true) or closed; a later entry wins. The others are open if they are small.
    pub toggled: Vec<(Bytes, bool)>,
    pub first: u32,
    pub count: u32,
    /// A place and the row it had. If it has moved, the window moves with it.
    pub anchor: Option<(Place, u32)>,
    /// A place whose row is wanted.
    pub find: Option<Place>,
    /// A row whose key is wanted whole, however long.
    pub uncut: Option<u32>,
}

impl TreeQuery {
    /// Looks at no database, which frees the indexes that were kept for `viewer`.
    pub fn away(viewer: u32) -> Self {
        Self { viewer, db: u32::MAX, ..Self::default() }
    }
}

/// Names a row, wherever it moves to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub path: Bytes,
    pub folder: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeView {
    pub db: u32,
    /// The number of keys in each database.
    pub databases: Vec<u32>,
    /// How many keys pass the filter.
    pub matches: u32,
    /// False while keys are still being read: each time it is asked, the engine reads some more.
    pub complete: bool,
    /// How many keys have been searched, while there are more to search or those found are being sorted.
    pub searched: Option<u32>,
    /// Whether the engine has work left, if only on the index of all keys, which makes later filters quick.
    pub busy: bool,
    pub total_rows: u32,
    /// The row number of `rows[0]`.
    pub first: u32,
    pub rows: Vec<Row>,
    /// The row that the anchor has now.
    pub anchor: Option<u32>,
    /// The row of `find`; or of the closed folder that hides it; or of what follows it, if it is gone.
    pub found: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// A key, or the prefix that a folder's keys share.
    pub path: Excerpt,
    /// How many folders it is inside.
    pub depth: u32,
    /// Its place among its folder's rows, from 0, and their number.
    pub position: u32,
    pub siblings: u32,
    /// If it has just changed, a number that is new with each change.
    pub change: Option<u32>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Folder { keys: u32, open: bool },
    Key(KeyInfo),
}

impl Row {
    pub fn place(&self) -> Place {
        Place { path: self.path.bytes.clone(), folder: matches!(self.content, Content::Folder { .. }) }
    }

    /// The path of the folder it is in; empty at the top.
    pub fn parent(&self) -> &[u8] {
        folders(&self.path.bytes).take(self.depth as usize).last().unwrap_or_default()
    }
}
