//! Finds entries in their nodes, and counts what lies before them.

use super::intent::Read;
use super::shown;
use crate::types::Element;
use crate::types::stream::{Id, Log};
use glasskey_protocol::drawing::stream::{Node, Row, Span, State};
use glasskey_protocol::view::Excerpt;

const FIELDS: usize = 6;
const FIELD_BYTES: usize = 64;

/// A row for each of these IDs, which are in order. Of the nodes that hold none of them, it reads only the counts.
pub fn place(log: &Log, ids: &[Id]) -> Vec<Row> {
    let (mut rows, mut ids) = (Vec::new(), ids.iter().copied().peekable());
    let (mut rank, mut deleted, nodes) = (0, 0, log.nodes());
    let gone = |id, rank, deleted| Row { id: shown(id), rank, deleted, ..Row::default() };
    for (index, node) in nodes.iter().enumerate() {
        let Some(&next) = ids.peek() else { break };
        let (live, dead) = node.counts();
        let (live, dead) = (live as u32, dead as u32);
        if nodes.get(index + 1).is_some_and(|following| following.base <= next) {
            (rank, deleted) = (rank + live, deleted + dead);
            continue;
        }
        let bytes = node.pack().size() as u32;
        let holder = Node { number: index as u32 + 1, base: shown(node.base), live, deleted: dead, bytes };
        for entry in node.walk() {
            // XSETID lets a live entry follow a deleted one with the same ID, or a greater.
            let is_shadow = !entry.is_live() && ids.peek().is_some_and(|&id| id <= entry.id && log.get(id).is_some());
            while let Some(id) = ids.next_if(|&id| id < entry.id && !is_shadow) {
                rows.push(gone(id, rank, deleted));
            }
            if let Some(id) = ids.next_if(|&id| id == entry.id && !is_shadow) {
                let cut = |element: Element| Excerpt::cut(&element.text(), FIELD_BYTES);
                rows.push(Row {
                    state: if entry.is_live() { State::Live } else { State::Deleted },
                    node: Some(holder),
                    fields: entry.clone().fields().take(FIELDS).map(|(name, value)| (cut(name), cut(value))).collect(),
                    field_count: entry.len as u32,
                    shares_fields: entry.shares_fields(),
                    ..gone(id, rank, deleted)
                });
            }
            *(if entry.is_live() { &mut rank } else { &mut deleted }) += 1;
        }
    }
    rows.extend(ids.map(|id| gone(id, rank, deleted)));
    rows
}

/// How many live entries there are up to an ID.
pub fn passed(log: &Log, id: Id) -> u32 {
    place(log, &[id]).iter().map(|row| row.rank + u32::from(row.state == State::Live)).sum()
}

/// The entries that a read returns, found by rank so that they need not be walked.
pub fn span(log: &Log, Read { start, end, most, is_reversed }: Read) -> Option<Span> {
    let (from, to) = (start.previous().map_or(0, |id| passed(log, id)), passed(log, end));
    let count = (to.checked_sub(from)? as usize).min(most) as u32;
    let from = if is_reversed { to - count } else { from };
    let at = |rank: u32| log.iter_from(rank as usize).next().map(|entry| shown(entry.id));
    Some(Span { first: at(from)?, last: at(from + count.checked_sub(1)?)?, count })
}
