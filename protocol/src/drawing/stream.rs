//! Some of a stream's entries, the nodes that hold them, and what its groups have made of them.

use crate::view::{Excerpt, Peer};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The width of a consumer's column, and the least that an entry needs besides its ID, in pixels.
pub const COLUMN: u32 = 72;
pub const ENTRIES: u32 = 122;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StreamView {
    /// The engine's clock, in Unix milliseconds.
    pub now: i64,
    /// Live entries, and deleted ones that still take room.
    pub len: u32,
    pub deleted: u32,
    pub nodes: u32,
    pub last_id: Id,
    /// In ID order.
    pub rows: Vec<Row>,
    /// The ranks that the window moves along: its first, and how many.
    pub window: (u32, u32),
    /// Some of the groups, in the order of their names; how many there are; and the next that is left out.
    pub groups: Vec<Group>,
    pub group_count: u32,
    pub next_group: Option<Excerpt>,
    /// The first few clients that are blocked on the key, and how many are.
    pub waiting: Vec<Peer>,
    pub waiting_count: u32,
    pub action: Action,
    /// The first few entries that the command dealt with, in the order in which it did.
    pub named: Vec<Id>,
    /// The run of entries that it read.
    pub span: Option<Span>,
    /// The group and the consumer that were last named.
    pub group: Option<Excerpt>,
    pub consumer: Option<Excerpt>,
}

/// Milliseconds, and a sequence number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(pub u64, pub u64);

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.0, self.1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Live,
    /// Flagged, with its bytes still in its node.
    Deleted,
    /// Only its ID is left, in a pending list or in the command.
    #[default]
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: Id,
    pub state: State,
    /// How many live entries come before it, and how many deleted ones.
    pub rank: u32,
    pub deleted: u32,
    pub node: Option<Node>,
    /// The first few, and how many it has.
    pub fields: Vec<(Excerpt, Excerpt)>,
    pub field_count: u32,
    /// It stores only values, since its fields are those in its node's header.
    pub shares_fields: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// From 1.
    pub number: u32,
    pub base: Id,
    pub live: u32,
    pub deleted: u32,
    pub bytes: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: Excerpt,
    pub last_id: Id,
    /// How many live entries there are up to `last_id`.
    pub passed: u32,
    /// None where deletions keep Redis from knowing.
    pub lag: Option<i64>,
    pub pending: u32,
    pub consumer_count: u32,
    /// None for a group that is only listed.
    pub columns: Vec<Column>,
    /// The rows that are pending, and for each row how many pending entries come before it.
    pub holds: Vec<Hold>,
    pub ranks: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub holder: Holder,
    pub pending: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    /// With when it last asked for entries, unless it has just been removed.
    Consumer(Excerpt, Option<i64>),
    /// How many holders have no column of their own, and the next consumer among them.
    Others(u32, Option<Excerpt>),
    /// For what XNACK gave back, and for a group with no consumer.
    Nobody,
}

/// A pending entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub id: Id,
    pub owner: Option<Excerpt>,
    /// When it was last delivered, and how often it has been.
    pub time: i64,
    pub count: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub first: Id,
    pub last: Id,
    pub count: u32,
}

/// What a command sets out to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Action {
    #[default]
    Other,
    Add(Numbering, Option<Trim>),
    Trim(Trim),
    Delete,
    Range {
        is_reversed: bool,
    },
    Read,
    /// XREADGROUP of new entries. With CLAIM, it first takes those that have been idle for the `least` time.
    Deliver {
        no_ack: bool,
        least: Option<i64>,
    },
    History,
    Claim {
        least: i64,
    },
    Acknowledge,
    Release,
    List,
}

/// How much of an ID was left to XADD.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Numbering {
    Whole,
    Sequence,
    Given,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trim {
    pub threshold: Threshold,
    /// It may only free whole nodes.
    pub is_approximate: bool,
    /// It leaves what a group has not finished with.
    pub is_respectful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Threshold {
    MaxLen(u64),
    MinId(Id),
}

impl StreamView {
    pub fn row(&self, id: Id) -> Option<&Row> {
        self.rows.iter().find(|row| row.id == id)
    }

    pub fn group(&self, name: &Excerpt) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == *name)
    }
}

impl Group {
    pub fn hold(&self, id: Id) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.id == id)
    }
}

impl Action {
    pub fn trim(self) -> Option<Trim> {
        match self {
            Self::Add(_, trim) => trim,
            Self::Trim(trim) => Some(trim),
            _ => None,
        }
    }
}
