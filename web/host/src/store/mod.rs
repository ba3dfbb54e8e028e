//! A saved workspace: a snapshot plus the journal since, as numbered chunks in one ordered table.
//!
//! ```text
//! key 0            the owner's epoch, checked by every transaction
//! key 1            the head: which chunks are the snapshot, and where the journal begins
//! key 2            the tip: where the journal ends, and how many keys each database then has
//! keys from 2^16   the reserve
//! keys from 2^32   snapshot slices
//! keys from 2^48   journal batches
//! keys from 2^52   keepsakes, for undo and redo
//! ```
//!
//! Nothing here does I/O: it makes [`Transaction`]s for a disk to run, one at a time, and is told how they ended.

pub mod chunk;
mod compaction;
mod delivery;
mod head;
pub mod keepsakes;
mod loader;
mod reading;
mod reserve;
mod writer;

pub use loader::{Loaded, Loader};
pub use writer::{Room, Verdict, Writer};

use std::ops::Range;

/// Below 2^53, so that JavaScript holds it exactly.
pub type Key = u64;

pub type Chunk = (Key, Vec<u8>);

pub const OWNER: Key = 0;
pub const HEAD: Key = 1;
pub const TIP: Key = 2;
pub const RESERVE: Range<Key> = 1 << 16..1 << 32;
pub const SNAPSHOTS: Range<Key> = 1 << 32..1 << 48;
pub const JOURNAL: Range<Key> = 1 << 48..1 << 52;
pub const KEEPSAKES: Range<Key> = 1 << 52..(1 << 52) + (1 << 40);

/// Done whole or not at all, and durably.
#[derive(Default)]
pub struct Transaction {
    /// Takes the store by raising its epoch. Otherwise it must still have the epoch of this disk's last claim.
    pub claim: bool,
    /// Runs whoever owns the store, and leaves the epoch alone.
    pub unfenced: bool,
    pub delete: Vec<Range<Key>>,
    pub put: Vec<Chunk>,
    /// Returns the first so many chunks in this range.
    pub read: Option<(Range<Key>, u32)>,
}

impl Transaction {
    fn reading(keys: Range<Key>, limit: u32) -> Self {
        Self { read: Some((keys, limit)), ..Self::default() }
    }

    fn deleting(keys: Range<Key>) -> Self {
        Self { delete: vec![keys], ..Self::default() }
    }
}

/// Why a transaction did not complete. After any but `Failed`, it is known to have done nothing.
#[derive(Clone, Debug)]
pub enum Fault {
    /// Another tab has claimed the store.
    Fenced,
    /// The browser will not open a store here.
    Denied(String),
    /// A newer Glasskey has saved it, as this shows.
    Newer(String),
    /// There is no room for it.
    Full(String),
    /// It may have been done all the same.
    Failed(String),
}

impl Fault {
    pub fn reason(self) -> String {
        match self {
            Self::Fenced => "another tab took over the workspace".into(),
            Self::Newer(sign) => format!("it was saved by a newer Glasskey ({sign})"),
            Self::Denied(reason) | Self::Full(reason) | Self::Failed(reason) => reason,
        }
    }
}

pub type Outcome = Result<Vec<Chunk>, Fault>;
