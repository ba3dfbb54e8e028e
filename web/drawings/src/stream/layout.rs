//! Where each row, gap, node and column goes. It is the same at every step.

use super::film::{Film, UNKNOWN};
use crate::label::columns;
use glasskey_protocol::drawing::stream::{Action, COLUMN, Node, State, StreamView};
use std::ops::Range;

/// Left of the nodes, for the time axis.
pub const AXIS: i32 = 14;
pub const GAP: i32 = 20;
pub const NODE_HEAD: i32 = 19;
pub const BAR: i32 = 20;
const LANE_HEAD: i32 = 50;
const LANE_GAP: i32 = 8;

/// What is left out before a row.
#[derive(Default)]
pub struct Gap {
    /// The rank of its first live entry.
    pub first: u32,
    pub live: u32,
    pub deleted: u32,
    /// In each group.
    pub pending: Vec<u32>,
}

/// One before each row, and one after the last.
pub fn gaps(view: &StreamView) -> Vec<Gap> {
    let gap = |at: usize| {
        let (above, below) = (at.checked_sub(1).map(|at| &view.rows[at]), view.rows.get(at));
        let through = |state, count: u32| count + u32::from(above.is_some_and(|row| row.state == state));
        let first = through(State::Live, above.map_or(0, |row| row.rank));
        let deleted = through(State::Deleted, above.map_or(0, |row| row.deleted));
        let pending = view.groups.iter().map(|group| {
            let from = above.map_or(0, |row| group.ranks[at - 1].saturating_add(group.hold(row.id).is_some().into()));
            let to = group.ranks.get(at).copied().unwrap_or(group.pending);
            if to == UNKNOWN || group.columns.is_empty() { 0 } else { to.saturating_sub(from) }
        });
        Gap {
            first,
            live: below.map_or(view.len, |row| row.rank).saturating_sub(first),
            deleted: below.map_or(view.deleted, |row| row.deleted).saturating_sub(deleted),
            pending: pending.collect(),
        }
    };
    (0..=view.rows.len()).map(gap).collect()
}

impl Gap {
    pub fn is_empty(&self) -> bool {
        self.live + self.deleted == 0 && self.pending.iter().all(|&count| count == 0)
    }
}

/// A node's frame, around some rows.
pub struct Frame {
    pub node: Node,
    pub rows: Range<usize>,
    pub top: i32,
    pub bottom: i32,
}

#[derive(Default)]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    /// The right edge of the nodes, and the width of an ID.
    pub right: i32,
    pub id_width: i32,
    /// A row's height. A tall one has its fields under its ID.
    pub pitch: i32,
    pub is_tall: bool,
    pub column: i32,
    /// The left edge of each group's columns.
    pub lanes: Vec<i32>,
    /// Where the heads of the columns begin, and where the timeline begins and ends.
    pub head: i32,
    pub top: i32,
    pub bottom: i32,
    /// The middle of each row, and of each gap that there is.
    pub rows: Vec<i32>,
    pub gaps: Vec<Option<i32>>,
    pub frames: Vec<Frame>,
    /// What the gaps hold at this step.
    pub skipped: Vec<Gap>,
}

impl Layout {
    pub fn new(film: &Film) -> Self {
        let (view, room) = (film.end, film.occasion.room().max(260));
        let mut layout = Self::default();
        let open = view.groups.iter().filter(|group| !group.columns.is_empty());
        let count: i32 = open.clone().map(|group| group.columns.len() as i32).sum();
        let between = open.count() as i32 * LANE_GAP;
        layout.column = ((room - 340 - between) / count.max(1)).clamp(COLUMN as i32, 110);
        layout.right = (room - 1 - between - count * layout.column).clamp(110, 640);
        layout.width = layout.right;
        for group in &view.groups {
            layout.lanes.push(layout.width + LANE_GAP);
            if !group.columns.is_empty() {
                layout.width += LANE_GAP + group.columns.len() as i32 * layout.column;
            }
        }
        layout.width += 1;
        let inside = layout.right - AXIS - 18;
        let longest = view.rows.iter().map(|row| columns(&row.id.to_string())).max().unwrap_or(0);
        layout.id_width = (longest.max(3) as i32 * 7).min(inside);
        layout.is_tall = inside - layout.id_width < 80;
        layout.pitch = if layout.is_tall { 33 } else { 24 };

        let (early, late) = (gaps(&film.start), gaps(view));
        let is_windowed = early.iter().chain(&late).any(|gap| gap.live > 0);
        let bars = view.groups.len() as i32 + i32::from(is_windowed) + i32::from(view.next_group.is_some());
        layout.head = if bars > 0 { bars * BAR + 10 } else { 0 };
        layout.top = layout.head + if count > 0 { LANE_HEAD } else { 18 };
        layout.stack(film, &mut |at| !early[at].is_empty() || !late[at].is_empty());
        layout.skipped = if film.beat.is_over { late } else { early };
        layout.height = layout.bottom + 2 + if view.waiting_count > 0 { 26 } else { 0 };
        layout
    }

    fn stack(&mut self, film: &Film, has_gap: &mut dyn FnMut(usize) -> bool) {
        let (view, mut y) = (film.end, self.top + 4);
        let node_of = |at: usize| view.rows.get(at)?.node.or(film.start.rows[at].node);
        let mut open: Option<Frame> = None;
        for at in 0..=view.rows.len() {
            let node = node_of(at);
            if let Some(frame) = open.take_if(|frame| node.is_none_or(|node| node.base != frame.node.base)) {
                // What follows the last row is in that row's node, if that is the last.
                if at == view.rows.len() && frame.node.number == view.nodes && has_gap(at) {
                    self.gaps.push(Some(y + GAP / 2));
                    y += GAP;
                }
                self.frames.push(Frame { bottom: y + 2, rows: frame.rows.start..at, ..frame });
                y += 7;
            }
            let mut opening = node.filter(|_| open.is_none());
            let mut begin = |node: Node, y: &mut i32| {
                open = Some(Frame { node, rows: at..at, top: *y, bottom: *y });
                *y += NODE_HEAD;
            };
            if let Some(node) = opening.take_if(|node| at == 0 && node.number == 1 && node.base < view.rows[0].id) {
                begin(node, &mut y);
            }
            if self.gaps.len() == at {
                self.gaps.push(has_gap(at).then_some(y + GAP / 2 - if opening.is_some() { 2 } else { 0 }));
                y += if has_gap(at) { GAP } else { 0 };
            }
            if let Some(node) = opening {
                begin(node, &mut y);
            }
            if at < view.rows.len() {
                self.rows.push(y + self.pitch / 2);
                y += self.pitch;
            }
        }
        let foot = if matches!(view.action, Action::Add(..)) && !self.is_tall { 22 } else { 0 };
        self.bottom = y + if view.rows.is_empty() { 44 } else { foot.max(if view.groups.is_empty() { 4 } else { 14 }) };
    }
}
