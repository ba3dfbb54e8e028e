//! The stream at one step of a command: the rows and columns of the present, with what they held at that step.

use super::beats::{Beat, beats};
use crate::Occasion;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::stream::{Action, Column, Group, Hold, Holder, Id, Node, Row, State, StreamView};

/// In place of a count that the earlier view did not give.
pub const UNKNOWN: u32 = u32::MAX;

pub struct Film<'a> {
    pub occasion: &'a Occasion<'a>,
    /// As the command found it, as it is at this step, and as it is now.
    pub start: StreamView,
    pub shown: StreamView,
    pub end: &'a StreamView,
    pub beat: Beat,
    /// The engine's clock.
    pub now: i64,
}

impl<'a> Film<'a> {
    /// With the sentence of each step.
    pub fn new(occasion: &'a Occasion<'a>, end: &'a StreamView) -> (Self, Vec<String>) {
        let nothing = StreamView::default();
        let before = match occasion.before() {
            Some(Drawing::Stream(before)) => Some(&**before),
            _ => occasion.is_new().then_some(&nothing),
        };
        let (steps, beats): (Vec<_>, Vec<_>) = beats(occasion, before, end).into_iter().unzip();
        let beat = beats.get(occasion.step_of(beats.len())).copied().unwrap_or(Beat::OVER);
        let start = before.map_or_else(|| end.clone(), |before| rewind(end, before));
        let shown = if beat.is_over { end.clone() } else { advance(&start, end, &end.named[..beat.done]) };
        let then = occasion.execution.filter(|_| !beat.is_over).map(|execution| execution.time);
        (Self { occasion, start, shown, end, beat, now: then.unwrap_or(end.now + occasion.age as i64) }, steps)
    }

    /// Whether this step is about an entry.
    pub fn is_lit(&self, id: Id) -> bool {
        let is_read = self.end.span.is_some_and(|span| (span.first..=span.last).contains(&id));
        match self.beat.lit {
            Some(lit) => lit == id,
            None => {
                self.beat.is_over
                    && (self.end.named.contains(&id)
                        || (is_read && self.end.row(id).is_some_and(|row| row.state == State::Live)))
            }
        }
    }

    /// Whether the command was about a group.
    pub fn is_chief(&self, group: &Group) -> bool {
        self.end.group.as_ref() == Some(&group.name)
    }
}

/// The column that a pending entry is drawn in.
pub fn column_of(columns: &[Column], hold: &Hold) -> usize {
    let holds = |column: &Column| match &column.holder {
        Holder::Consumer(name, _) => hold.owner.as_ref() == Some(name),
        Holder::Nobody => hold.owner.is_none(),
        Holder::Others(..) => true,
    };
    columns.iter().position(holds).unwrap_or(0)
}

/// How many nodes the command freed, given that XADD may have begun one.
pub fn freed_nodes(before: &StreamView, end: &StreamView) -> u32 {
    let has_begun = end.rows.last().and_then(|row| row.node).is_some_and(|node| node.base > before.last_id);
    (before.nodes + u32::from(has_begun)).saturating_sub(end.nodes)
}

fn rewind(end: &StreamView, before: &StreamView) -> StreamView {
    let added = end.named.first().filter(|&&id| matches!(end.action, Action::Add(..)) && id > before.last_id);
    let removed = (before.len + u32::from(added.is_some())).saturating_sub(end.len);
    let freed = freed_nodes(before, end);
    let row = |row: &Row| match before.row(row.id).filter(|_| added != Some(&row.id)) {
        Some(was) => was.clone(),
        None if added == Some(&row.id) => {
            Row { state: State::Gone, node: None, rank: before.len, deleted: before.deleted, ..row.clone() }
        }
        None => {
            let same = |node: Node| before.rows.iter().filter_map(|row| row.node).find(|was| was.base == node.base);
            let node = row.node.map(|node| {
                same(node).unwrap_or(Node {
                    number: node.number + freed,
                    live: if removed > 0 && row.rank < node.live { UNKNOWN } else { node.live },
                    ..node
                })
            });
            let deleted = (row.deleted + before.deleted).saturating_sub(end.deleted);
            Row { rank: row.rank + removed, deleted, node, ..row.clone() }
        }
    };
    let group = |group: &Group| {
        let Some(was) = before.group(&group.name) else { return group.clone() };
        let at = |id| before.rows.iter().position(|row| row.id == id);
        let is_delivered = |id| end.span.is_some_and(|span| span.first <= id);
        let hold = |row: &Row| match at(row.id) {
            Some(_) => was.hold(row.id).cloned(),
            None => group.hold(row.id).filter(|_| !is_delivered(row.id)).cloned(),
        };
        let column = |column: &Column| {
            let is_same = |other: &&Column| match (&column.holder, &other.holder) {
                (Holder::Consumer(name, _), Holder::Consumer(other, _)) => name == other,
                (one, other) => one == other,
            };
            // Where every holder had a column, one that had none held nothing.
            let was_whole = was.columns.last().is_some_and(|last| !matches!(last.holder, Holder::Others(..)));
            let pending = was.columns.iter().find(is_same).map(|was| was.pending).or(was_whole.then_some(0));
            Column { pending: pending.unwrap_or(UNKNOWN), ..column.clone() }
        };
        Group {
            columns: group.columns.iter().map(column).collect(),
            holds: end.rows.iter().filter_map(hold).collect(),
            ranks: end.rows.iter().map(|row| at(row.id).map_or(UNKNOWN, |at| was.ranks[at])).collect(),
            ..was.clone()
        }
    };
    StreamView {
        rows: end.rows.iter().map(row).collect(),
        groups: end.groups.iter().map(group).collect(),
        len: before.len,
        nodes: before.nodes,
        deleted: before.deleted,
        ..end.clone()
    }
}

/// The stream once the command has dealt with these entries.
fn advance(start: &StreamView, end: &StreamView, done: &[Id]) -> StreamView {
    let mut view = start.clone();
    for &id in done {
        if let Some(at) = end.rows.iter().position(|row| row.id == id) {
            add_or_delete(&mut view, start, end, at);
        }
        for (group, last) in view.groups.iter_mut().zip(&end.groups) {
            for (hold, change) in [(group.hold(id).cloned(), -1), (last.hold(id).cloned(), 1)] {
                let Some(hold) = hold else { continue };
                let at = column_of(&group.columns, &hold);
                let column =
                    group.columns.get_mut(at).map(|column| &mut column.pending).filter(|count| **count != UNKNOWN);
                column
                    .into_iter()
                    .chain([&mut group.pending])
                    .for_each(|count| *count = count.saturating_add_signed(change));
                group.holds.retain(|other| other.id != id);
                if change > 0 {
                    group.holds.insert(group.holds.partition_point(|other| other.id < id), hold);
                }
            }
            if matches!(end.action, Action::Deliver { .. }) && group.last_id < id && id <= last.last_id {
                (group.last_id, group.passed, group.lag) =
                    (id, group.passed + 1, group.lag.map(|lag| lag.saturating_sub(1)));
            }
        }
    }
    view
}

/// Does to one row, and to its node, what the command did.
fn add_or_delete(view: &mut StreamView, start: &StreamView, end: &StreamView, at: usize) {
    let (was, row) = (&start.rows[at], &end.rows[at]);
    let is_new = was.state == State::Gone && row.node.is_some();
    let is_deleted = was.state == State::Live && row.state != State::Live;
    view.len = (view.len + u32::from(is_new)).saturating_sub(is_deleted.into());
    let Some(holder) = was.node.or(row.node).filter(|_| is_new || is_deleted) else { return };
    let mut node = view.rows.iter().filter_map(|row| row.node).find(|node| node.base == holder.base);
    if let Some(node) = &mut node {
        (node.live, node.deleted) =
            if is_new { (node.live + 1, node.deleted) } else { (node.live.saturating_sub(1), node.deleted + 1) };
        node.bytes = if is_new { holder.bytes } else { node.bytes };
    }
    let node = node.unwrap_or(Node { number: start.nodes + 1, ..holder });
    (view.rows[at].state, view.rows[at].node) = (if is_new { State::Live } else { State::Deleted }, Some(node));
    for row in view.rows.iter_mut().filter(|row| row.node.is_some_and(|other| other.base == node.base)) {
        (row.state, row.node) = if node.live == 0 { (State::Gone, None) } else { (row.state, Some(node)) };
    }
}
