//! A chained hash table: some of its buckets, and the way that a command took through them.

use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    #[default]
    Keyspace,
    Hash,
    Set,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableView {
    pub holder: Holder,
    pub len: u32,
    /// Where new entries go.
    pub main: Table,
    /// The table that a rehash is draining.
    pub old: Option<Table>,
    /// The rehash index: the old buckets before it have been moved.
    pub moved: u32,
    /// The old bucket that the next write will move, unless it meets only empty ones.
    pub due: Option<u32>,
    /// Where the window starts in the main table.
    pub first: u32,
    /// How many buckets have chains of 0, 1, 2, 3 and more entries, leaving out those that have been moved.
    pub lengths: [u32; 5],
    /// The table is large, and `lengths` and the loads come from a sample.
    pub is_sampled: bool,
    pub probe: Option<Probe>,
    pub scan: Option<Scan>,
    /// Background work moves this table's rehash along.
    pub has_background: bool,
    /// DEBUG has stopped it from resizing.
    pub holds_size: bool,
    /// Whether it holds [`TableView::SCRATCH`].
    pub has_scratch: bool,
    /// From this number on, enough [samples](TableView::sample) are absent to make it grow, if a few would.
    pub spare: Option<u32>,
}

impl TableView {
    /// Added and removed again, to move a rehash along without changing the data.
    pub const SCRATCH: &str = "(scratch)";

    pub fn sample(number: u32) -> String {
        format!("new:{number}")
    }

    /// The insert that finds as many entries as buckets is the one that starts a rehash.
    pub fn inserts_to_grow(&self) -> u32 {
        self.main.size.saturating_sub(self.len) + 1
    }

    /// How many columns each table is drawn in, and the lines in each. A line is a bucket, or a gap between two.
    pub fn grid(&self, room: u32) -> (u32, u32) {
        let columns = (room / 230).clamp(1, 4);
        match self.old {
            None => (columns.min(self.main.size.div_ceil(16)).max(1), 16),
            Some(_) => (1, if columns == 1 { 9 } else { 16 }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// A power of two, or 0 before the first entry.
    pub size: u32,
    /// Those to draw, in order.
    pub buckets: Vec<Bucket>,
    /// For each of some equal stretches of the table, its mean chain in sixteenths of an entry.
    pub loads: Vec<u8>,
}

impl Table {
    /// The lines that it takes to draw these buckets, in order, and the gaps around them.
    pub fn lines(indexes: &mut dyn Iterator<Item = u32>, size: u32) -> u32 {
        let (lines, next) =
            indexes.fold((0, 0), |(lines, next), index| (lines + 1 + u32::from(index > next), index + 1));
        lines + u32::from(next < size)
    }

    pub fn index(&self, hash: u32) -> u32 {
        hash & self.size.saturating_sub(1)
    }

    pub fn bucket(&self, index: u32) -> Option<&Bucket> {
        self.buckets.iter().find(|bucket| bucket.index == index)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub index: u32,
    pub len: u32,
    /// The start of its chain.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: Excerpt,
    pub hash: u32,
    /// A field's value, or a key's type.
    pub value: Option<Excerpt>,
    /// The command names it, or the scan returns it.
    pub is_marked: bool,
}

/// The search for the first name in a command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub name: Excerpt,
    pub hash: u32,
    /// With the chain in the main table, and then with that in the old one.
    pub comparisons: u32,
    pub is_found: bool,
    /// How many names the command has.
    pub names: u32,
}

/// One call of SCAN, HSCAN or SSCAN.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    pub cursor: u64,
    pub count: u32,
    /// None if the call is too long to follow to its end.
    pub next: Option<u64>,
    /// The first buckets that it visits, and whether each is in the old table.
    pub visits: Vec<(bool, Bucket)>,
    /// The buckets, their entries, and those of them that pass its filters.
    pub visited: u32,
    pub seen: u32,
    pub returned: u32,
}
