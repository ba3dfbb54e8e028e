//! A window onto the structure that holds a key, and the last command that touched it.

pub mod algebra;
pub mod array;
pub mod bitmap;
pub mod bloom;
pub mod geo;
pub mod hyperloglog;
pub mod intset;
pub mod listpack;
pub mod packed;
pub mod quicklist;
pub mod skiplist;
pub mod stream;
pub mod string;
pub mod table;
pub mod throttle;

use crate::Bytes;
use crate::resp::{self, Value};
use crate::view::Peer;
use serde::{Deserialize, Serialize};

/// Asking makes the engine watch the key, and note the commands that touch it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawingQuery {
    pub db: u32,
    /// None for the database's own table of keys.
    pub key: Option<Bytes>,
    /// The drawing's width in pixels, from which each structure works out how much of itself to send.
    pub room: u32,
    /// Which of its forms a drawing takes, and how closely it looks. Each drawing gives them their meaning.
    pub mode: u32,
    pub zoom: u32,
    pub aim: Aim,
}

/// Where the visitor has pointed a drawing. It holds until a console's next command on the key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// The [`DrawingView::turn`] in which it was taken.
    pub turn: u64,
    pub lens: Option<Lens>,
    /// Where the window starts, in the drawing's own unit.
    pub first: Option<u64>,
    /// A command to explain in place of the last one, without running it.
    pub ask: Vec<Bytes>,
}

/// A way to look at a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lens {
    /// As its encoding lays it out.
    #[default]
    Structure,
    Bitmap,
    HyperLogLog,
    Geo,
    Throttle,
    Algebra,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawingView {
    /// Changes with each command that a console runs on the key.
    pub turn: u64,
    /// The lenses that suit the key, and the one in use.
    pub lenses: Vec<Lens>,
    pub lens: Lens,
    /// None if there is no such key.
    pub drawing: Option<Drawing>,
    /// None if no command has touched the key since the watch began, or if something else has changed it since.
    pub execution: Option<Execution>,
    /// Asking again would bring more.
    pub is_partial: bool,
}

/// A command that succeeded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    /// Tells one execution from another.
    pub serial: u64,
    /// Its name in the command table: `zadd`, `object|encoding`.
    pub command: String,
    /// Its name as it was sent, and its arguments without passwords. Of one longer than [`Self::LONGEST`], the start.
    pub words: Vec<Bytes>,
    pub is_cut: bool,
    /// In RESP; empty if that is longer than [`Execution::LONGEST`].
    pub reply: Bytes,
    pub client: Peer,
    /// Unix milliseconds.
    pub time: i64,
    /// It changed something.
    pub wrote: bool,
    pub before: Before,
}

impl Execution {
    /// In bytes.
    pub const LONGEST: usize = 64 << 10;

    pub fn reply(&self) -> Option<Value> {
        Some(resp::parse(&self.reply).ok()??.0)
    }
}

/// The key as a command that may write found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Before {
    /// The command only reads, or was one of a flood.
    Unseen,
    Missing,
    /// Drawn for that command, so it holds the path that the command took.
    Drawn(Drawing),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Drawing {
    Algebra(Box<algebra::AlgebraView>),
    Array(Box<array::ArrayView>),
    Bitmap(Box<bitmap::BitmapView>),
    Bloom(Box<bloom::BloomView>),
    Geo(Box<geo::GeoView>),
    HyperLogLog(Box<hyperloglog::HyperLogLogView>),
    Intset(Box<intset::IntsetView>),
    Listpack(Box<listpack::ListpackView>),
    Quicklist(Box<quicklist::QuicklistView>),
    Skiplist(Box<skiplist::SkiplistView>),
    Stream(Box<stream::StreamView>),
    String(Box<string::StringView>),
    Table(Box<table::TableView>),
    Throttle(Box<throttle::ThrottleView>),
}
