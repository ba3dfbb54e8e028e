//! Part of a skiplist and of its hash table, and the way that a command takes through them.
//!
//! A *position* counts the header as 0, so a node's is its rank plus one, and NULL's is the length plus one.

use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SkiplistView {
    pub len: u32,
    /// In order, from the header: the window, the nodes that each search meets, and those around where it ends.
    pub nodes: Vec<Node>,
    /// The window, in ranks.
    pub first: u32,
    pub count: u32,
    /// From the header to the window.
    pub way: Search,
    pub table: Table,
    pub trace: Trace,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: u32,
    pub position: u32,
    pub member: Excerpt,
    pub score: String,
    /// Lowest level first, the position that each link leads to: this one and the link's span.
    pub links: Vec<u32>,
}

/// Some neighbouring buckets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub size: u32,
    pub is_rehashing: bool,
    pub first: u32,
    pub buckets: Vec<Bucket>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub len: u32,
    /// The start of its chain. A member that is looked up takes the last place if it lies deeper.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub member: Excerpt,
    /// The id of its node.
    pub node: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub task: Task,
    pub lookup: Option<Lookup>,
    /// In the order that they are made. A range by score or name has one for each end, and then one by rank.
    pub searches: Vec<Search>,
    /// The ranks that are read, counted or removed. If there are none, `start` is where the command looks.
    pub start: u32,
    pub end: u32,
    pub is_reverse: bool,
    /// A range by name has met unequal scores, so its ends were not searched for.
    pub is_bisected: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    #[default]
    None,
    Score,
    Rank,
    Read,
    Count,
    /// These five are a write's, in the list as it finds it.
    Insert,
    Move,
    Keep,
    Remove,
    Trim,
    /// These two show the list that a write has left: a member in its place, and the gap that it closed.
    Placed,
    Closed,
}

/// A member, sought in the hash table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub member: Excerpt,
    /// Which of the command's members it is.
    pub nth: u32,
    pub is_one_of_many: bool,
    pub hash: u32,
    pub bucket: u32,
    /// Of its node.
    pub position: Option<u32>,
    /// The bits that decide its height, from the lowest.
    pub coins: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub goal: Goal,
    /// Of the goal, as far as it has them.
    pub score: String,
    pub member: Excerpt,
    pub hops: Vec<Hop>,
    /// How many nodes lie before the goal.
    pub passed: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    #[default]
    Rank,
    Element,
    BeforeScore,
    AfterScore,
    BeforeMember,
    AfterMember,
}

/// A link that a search looks along, between two positions. If it is not followed, the search goes down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    pub level: u32,
    pub from: u32,
    pub to: u32,
    pub is_followed: bool,
}

impl SkiplistView {
    pub fn node(&self, position: u32) -> Option<&Node> {
        self.nodes.iter().find(|node| node.position == position)
    }
}
