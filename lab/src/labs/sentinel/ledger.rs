//! What became of the application's writes. One is lost if it was acknowledged, and the primary does not have it.

use super::APP;
use crate::app::{App, Fate, order_key};
use crate::{NodeId, Time, World};

/// Counting afresh looks at every write, so it is done no more often than this.
const RECOUNT_PERIOD: Time = 1_000;

#[derive(Default)]
pub struct Ledger {
    pub acknowledged: usize,
    /// Refused or unanswered, from the first that was acknowledged.
    pub failed: usize,
    /// The orders' numbers, rising.
    pub lost: Vec<usize>,
    /// How many orders are in those figures, and how many have been looked for on the primary.
    settled: usize,
    checked: usize,
    /// The primary that was looked at, and how many keys it had.
    seen: (NodeId, usize),
    recounted_at: Time,
}

pub fn fates(world: &World) -> &[Fate] {
    world.nodes[APP].program::<App>().map_or(&[], |app| &app.fates)
}

impl Ledger {
    pub fn follow(&mut self, world: &World, primary: NodeId) {
        let (fates, node) = (fates(world), &world.nodes[primary]);
        for fate in fates[self.settled..].iter().take_while(|fate| **fate != Fate::Pending) {
            self.settled += 1;
            match fate {
                Fate::Acknowledged { .. } => self.acknowledged += 1,
                _ => self.failed += usize::from(self.acknowledged > 0),
            }
        }
        let Some(keys) = node.context().map(|cx| cx.keyspace.keys(0).len()) else { return };
        if primary != self.seen.0 || keys < self.seen.1 {
            if world.now - self.recounted_at < RECOUNT_PERIOD {
                return;
            }
            (self.lost, self.checked, self.recounted_at) = (Vec::new(), 0, world.now);
        }
        let is_lost = |&number: &usize| {
            matches!(fates[number - 1], Fate::Acknowledged { .. }) && !node.has_key(order_key(number).as_bytes())
        };
        self.lost.extend((self.checked + 1..=self.settled).filter(is_lost));
        (self.checked, self.seen) = (self.settled, (primary, keys));
    }
}
