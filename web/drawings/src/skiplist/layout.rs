//! Which nodes get a column, and where.
//!
//! A long list's path meets too many nodes to stand side by side. Then the towers are cut off at the highest level
//! whose part of the path fits, and each level above gets a row to a scale of its own.

use super::steps::Beat;
use glasskey_protocol::drawing::skiplist::Node;
use std::ops::Range;

/// Room for the names of the rows.
pub const MARGIN: i32 = 50;
/// The height of a level that has a row to itself.
pub const ROW: i32 = 36;
/// From this width on, a node's labels lie flat.
pub const FLAT: i32 = 40;
const NARROWEST: i32 = 22;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Header(&'a Node),
    /// In the window.
    Node(&'a Node),
    /// On the way to it.
    Stair(&'a Node),
    Skipped(u32),
    Null,
}

pub struct Column<'a> {
    pub part: Part<'a>,
    /// The last position that it covers.
    pub position: u32,
    pub x: i32,
    /// Half the width of its box.
    pub half: i32,
}

impl<'a> Column<'a> {
    pub fn node(&self) -> Option<&'a Node> {
        match self.part {
            Part::Header(node) | Part::Node(node) | Part::Stair(node) => Some(node),
            Part::Skipped(_) | Part::Null => None,
        }
    }
}

pub struct Layout<'a> {
    pub columns: Vec<Column<'a>>,
    /// How many levels the towers show, and how many more lie above them.
    pub levels: u32,
    pub rows: u32,
    /// The ends of the link above the towers that the search went down from.
    pub bounds: [u32; 2],
    pub pitch: i32,
    /// The height of a level of towers.
    pub cell: i32,
}

impl<'a> Layout<'a> {
    pub fn new(beat: &Beat<'a>, room: i32) -> Self {
        let (view, hops) = (beat.view, &beat.search.hops);
        let all = hops.first().map_or(1, |hop| hop.level + 1);
        let first = match beat.search.passed {
            passed if (view.first..=view.first + view.count).contains(&passed) => view.first,
            passed => passed.saturating_sub(view.count / 2).min(view.len - view.count),
        };
        let window = first + 1..first + 1 + view.count;
        let mut levels = all;
        loop {
            let above = hops.iter().rfind(|hop| hop.level == levels);
            let bounds = above.map_or([0, view.len + 1], |hop| [hop.from, hop.to]);
            let mut kept = bounds.to_vec();
            if !beat.marked.is_empty() {
                kept.extend([beat.marked.start, beat.marked.end - 1]);
            }
            if let Some(hop) = hops[..beat.hops].last().filter(|hop| beat.is_hop && hop.level < levels) {
                kept.extend([hop.from, hop.to]);
            }
            let essential = kept.len();
            kept.extend(hops.iter().rev().filter(|hop| hop.level < levels).map(|hop| hop.to));
            let spare = |kept: &[u32]| (room - place(beat, &window, kept, 0, 0).1) / view.count.max(1) as i32;
            // A single level hardly looks like a skiplist, so it is the last resort.
            let least = if levels > 2 { FLAT + 2 } else { NARROWEST + 6 };
            if spare(&kept) < least && levels > 1 && view.count < view.len {
                levels -= 1;
                continue;
            }
            while spare(&kept) < NARROWEST && kept.len() > essential {
                kept.pop();
            }
            let pitch = spare(&kept).clamp(NARROWEST, 92);
            let (columns, width) = place(beat, &window, &kept, pitch, 0);
            let slack = ((room - width) / columns.len() as i32).clamp(0, 24);
            return Self {
                columns: place(beat, &window, &kept, pitch, slack).0,
                levels,
                rows: all - levels,
                bounds,
                pitch,
                cell: if levels < all { 24 } else { (168 / levels as i32).clamp(26, 42) },
            };
        }
    }

    /// From the top of the picture to the foot of the towers.
    pub fn height(&self) -> i32 {
        22 + self.cell * self.levels as i32 + if self.rows > 0 { ROW * self.rows as i32 + 18 } else { 0 }
    }

    /// The middle of a level, from the foot.
    pub fn lane(&self, level: u32) -> i32 {
        -self.cell / 2 - self.cell * level as i32
    }

    /// The column of a position: its node, the band that hides it, or NULL.
    pub fn at(&self, position: u32) -> &Column<'a> {
        &self.columns[self.columns.partition_point(|column| column.position < position).min(self.columns.len() - 1)]
    }
}

/// The columns, each with `slack` added to its width, and where they end.
fn place<'a>(beat: &Beat<'a>, window: &Range<u32>, kept: &[u32], pitch: i32, slack: i32) -> (Vec<Column<'a>>, i32) {
    let (mut columns, mut left, end) = (Vec::<Column>::new(), MARGIN, beat.view.len + 1);
    let mut add = |part, position: u32| {
        let next = columns.last().map_or(1, |last| last.position + 1);
        let skipped = (position > next).then(|| (Part::Skipped(position - next), position - 1));
        let own = (position < end || kept.contains(&end)).then_some((part, position));
        for (part, position) in skipped.into_iter().chain(own) {
            let (width, half) = match part {
                Part::Header(_) => (26, 9),
                Part::Node(_) => (pitch, if pitch < FLAT { 6 } else { (pitch / 4).clamp(11, 19) }),
                Part::Stair(_) => (17, 5),
                Part::Skipped(_) => (13, 6),
                Part::Null => (28, 2),
            };
            columns.push(Column { part, position, x: left + (width + slack) / 2, half });
            left += width + slack;
        }
    };
    for node in &beat.view.nodes {
        match node.position {
            0 if kept.contains(&0) => add(Part::Header(node), 0),
            position if window.contains(&position) => add(Part::Node(node), position),
            position if kept.contains(&position) => add(Part::Stair(node), position),
            _ => {}
        }
    }
    add(Part::Null, end);
    (columns, left)
}
