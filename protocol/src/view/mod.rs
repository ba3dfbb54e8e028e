//! Read-only, bounded views of the engine, which the page pulls. Looking changes nothing.

mod activity;
mod clients;
mod element;
mod key;
mod memory;
mod names;
mod pubsub;
mod tree;

pub use activity::*;
pub use clients::*;
pub use element::*;
pub use key::*;
pub use memory::*;
pub use names::*;
pub use pubsub::*;
pub use tree::*;

use crate::drawing::{DrawingQuery, DrawingView};
use crate::{Bytes, compact};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// The command table, for hints and completion.
    Commands,
    Tree(#[serde(with = "compact")] TreeQuery),
    Memory(#[serde(with = "compact")] MemoryQuery),
    Key(#[serde(with = "compact")] KeyQuery),
    Drawing(#[serde(with = "compact")] Box<DrawingQuery>),
    Element(#[serde(with = "compact")] ElementQuery),
    Names(#[serde(with = "compact")] NamesQuery),
    PubSub,
    /// With any number, which a page changes to ask again.
    Clients(u32),
    Activity(#[serde(with = "compact")] ActivityQuery),
    /// The chunks of a damaged store that could not be used.
    Remains,
    /// How far the journal has got, which tells whether anything has been written.
    Position,
    /// The clock, as an answer that stays the same until the clock is changed.
    Anchor,
    /// What decides the levels of skiplists.
    Seed,
    /// The steps that an undo and a redo would take, or `all` of them. The first look begins the history.
    History {
        all: bool,
    },
    /// Which databases have a key of this name.
    Homes(Bytes),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    /// There is nothing to show: the workspace is not open in this tab.
    Unavailable,
    Commands(#[serde(with = "compact")] Vec<CommandDoc>),
    Tree(#[serde(with = "compact")] TreeView),
    Memory(#[serde(with = "compact::later")] Box<MemoryView>),
    /// None if there is no such key.
    Key(#[serde(with = "compact::later")] Option<Box<KeyView>>),
    Drawing(#[serde(with = "compact::later")] Box<DrawingView>),
    Element(#[serde(with = "compact::later")] Box<ElementView>),
    Names(#[serde(with = "compact")] NamesView),
    PubSub(#[serde(with = "compact::later")] Box<PubSubView>),
    Clients(#[serde(with = "compact::later")] Box<ClientsView>),
    Activity(#[serde(with = "compact::later")] ActivityView),
    /// Each chunk as its key in 8 bytes, its length in 4, both little-endian, and itself.
    Remains(Bytes),
    Position(u64),
    History(#[serde(with = "compact")] Box<crate::history::HistoryView>),
    /// Or why it could not be changed.
    Clock(Result<crate::clock::ClockReading, String>),
    Anchor(crate::clock::Anchor),
    Seed(u32),
    Homes(Vec<u32>),
}

impl View {
    /// Whether asking again would bring more, even if nothing changes.
    pub fn is_partial(&self) -> bool {
        match self {
            Self::Key(Some(key)) => key.page.is_stale,
            Self::Drawing(view) => view.is_partial,
            Self::Tree(tree) => tree.busy,
            Self::Memory(view) => view.progress.is_some(),
            _ => false,
        }
    }
}

/// The start of a name or a value, and its true length.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Excerpt {
    pub bytes: Bytes,
    pub len: u32,
}

impl Excerpt {
    /// The most bytes kept, unless a view says otherwise.
    pub const LIMIT: usize = 512;

    pub fn new(whole: &[u8]) -> Self {
        Self::cut(whole, Self::LIMIT)
    }

    pub fn cut(whole: &[u8], limit: usize) -> Self {
        Self { bytes: Bytes::from(&whole[..whole.len().min(limit)]), len: whole.len() as u32 }
    }

    pub fn is_cut(&self) -> bool {
        self.bytes.len() < self.len as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandDoc {
    /// Lower case; a subcommand is `object|encoding`.
    pub name: String,
    pub group: String,
    /// The arguments, in the notation that `syntax::parse` reads.
    pub syntax: String,
    pub summary: String,
    pub complexity: String,
    pub since: String,
    /// For a deprecated command, the newer form.
    pub replaced_by: Option<String>,
}
