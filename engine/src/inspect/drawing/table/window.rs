//! Which buckets to draw. Those that one command touches can lie far apart, so a window may have gaps.

use super::super::{Moment, Subject};
use super::chains::Chains;
use crate::types::dict;
use glasskey_protocol::drawing::table::{Table, TableView};
use glasskey_protocol::drawing::{Before, Drawing};

/// The front of a rehash is shown from a multiple of this, so that the rows hold still for a few writes.
const STRIDE: u32 = 4;

/// Buckets in order, with a line for each and for each gap.
pub struct Rows {
    pub indexes: Vec<u32>,
    size: u32,
    lines: u32,
}

impl Rows {
    fn new(table: Option<&Table>, lines: u32) -> Self {
        let size = table.map_or(0, |table| table.size);
        Self { indexes: (0..if size <= lines { size } else { 0 }).collect(), size, lines }
    }

    /// Adds a bucket, if there is one so high and it fits.
    fn offer(&mut self, index: u32) {
        let Err(at) = self.indexes.binary_search(&index) else { return };
        self.indexes.insert(at, index);
        if index >= self.size || Table::lines(&mut self.indexes.iter().copied(), self.size) > self.lines {
            self.indexes.remove(at);
        }
    }

    fn offer_hash(&mut self, hash: u32) {
        self.offer(hash & self.size.saturating_sub(1));
    }
}

/// The rows of the main table and of the old one.
pub fn choose(subject: &Subject, chains: &dyn Chains, view: &TableView) -> [Rows; 2] {
    let (columns, lines) = view.grid(subject.query.room);
    let lines = columns * lines;
    let [mut main, mut old] = [Some(&view.main), view.old.as_ref()].map(|table| Rows::new(table, lines));
    let probe = view.probe.as_ref().filter(|probe| *probe.name.bytes != *TableView::SCRATCH.as_bytes());
    if let Some(probe) = probe {
        main.offer_hash(probe.hash);
        old.offer_hash(probe.hash);
    }

    let before = match subject.moment {
        Moment::After(execution) if let Before::Drawn(Drawing::Table(before)) = &execution.before => Some(before),
        _ => None,
    };
    let mut front = view.moved;
    if !subject.is_pinned {
        match before.and_then(|before| Some((before, before.old.as_ref()?))) {
            Some((before, drained)) => {
                let left = before.due.and_then(|due| drained.bucket(due));
                left.iter().flat_map(|bucket| &bucket.nodes).for_each(|node| main.offer_hash(node.hash));
                if drained.size == old.size {
                    before.due.into_iter().for_each(|due| old.offer(due));
                    front = if view.moved.saturating_sub(before.moved) < lines { before.moved } else { front };
                }
            }
            None => {
                if let Some(due) = view.due {
                    old.offer(due);
                    chains.walk(true, due as usize, &mut |item| main.offer_hash(dict::hash(item.name)));
                }
            }
        }
    }

    old.offer(view.moved);
    let follows_front = old.size > 0 && !subject.is_pinned;
    let first = if follows_front {
        (front / STRIDE * STRIDE) & (main.size - 1)
    } else {
        let named = probe.map(|probe| view.main.index(probe.hash) as usize);
        subject.window(lines as usize - 2, main.size as usize, named).start as u32
    };
    subject.first.set(first.into());
    let start = if follows_front { front / STRIDE * STRIDE } else { first & old.size.saturating_sub(1) };
    // Forwards, and then backwards if the end of a table has left lines to spare.
    let ahead = |from: u32| (from..from + lines).chain((from.saturating_sub(lines)..from).rev());
    ahead(start).for_each(|index| old.offer(index));
    for index in ahead(first) {
        main.offer(index);
        // The other half of what an old bucket splits into.
        if follows_front && index < old.size {
            main.offer(index + old.size);
        }
    }
    [main, old]
}
