//! The order in which a database's keys expire.
//!
//! It is a heap of times, each with its key's hash, which is enough to find the key again; keys are neither copied nor
//! pointed to. When a key goes or gets another time, its old item is left behind, and is dropped when it surfaces or
//! when such items outnumber the rest.

use crate::random::Random;
use crate::types::dict::{self, Node, Place};
use crate::types::{Dict, Object};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Reads the time that a heap is ordered by.
pub type TimeOf = fn(&Object) -> Option<i64>;

#[derive(Default)]
pub struct Deadlines {
    heap: BinaryHeap<Reverse<(i64, u32)>>,
    /// How many keys have a time.
    live: usize,
}

fn find(keys: &Dict<Object>, time_of: TimeOf, (when, hash): (i64, u32)) -> Option<Place> {
    keys.find_by(hash, |object| time_of(object) == Some(when) && dict::hash(object.key()) == hash)
}

impl Deadlines {
    pub fn live(&self) -> usize {
        self.live
    }

    pub fn memory(&self) -> usize {
        self.heap.len() * size_of::<(i64, u32)>()
    }

    /// No key's time is earlier than this.
    pub fn earliest(&self) -> Option<i64> {
        self.heap.peek().map(|&Reverse((when, _))| when)
    }

    /// `count` keys with an expiry, picked at random; or all of them, if there are no more.
    pub fn sample<'a>(&self, keys: &'a Dict<Object>, count: usize, random: &mut Random) -> Vec<&'a Object> {
        let items = self.heap.as_slice();
        let current = |at: usize| Some(keys.at(find(keys, Object::expiry, items[at].0)?));
        if self.live <= count {
            return (0..items.len()).filter_map(current).collect();
        }
        std::iter::repeat_with(|| random.below(items.len())).filter_map(current).take(count).collect()
    }

    /// Notes that a key's time has changed, as it already has in `keys`.
    #[inline]
    pub fn update(&mut self, keys: &Dict<Object>, time_of: TimeOf, hash: u32, before: Option<i64>, after: Option<i64>) {
        if before != after {
            self.live = self.live + usize::from(after.is_some()) - usize::from(before.is_some());
            self.add(keys, time_of, after.map(|when| (when, hash)));
        }
    }

    fn add(&mut self, keys: &Dict<Object>, time_of: TimeOf, item: Option<(i64, u32)>) {
        if self.live == 0 {
            self.heap.clear();
            self.heap.shrink_to(64);
        }
        if let Some(item) = item {
            self.heap.push(Reverse(item));
        }
        if self.heap.len() > 2 * self.live + 64 {
            self.heap.retain(|&Reverse(item)| find(keys, time_of, item).is_some());
            // A key that goes back and forth between two times leaves copies of a current item.
            if self.heap.len() > self.live + self.live / 2 {
                let mut items = std::mem::take(&mut self.heap).into_sorted_vec();
                items.dedup();
                self.heap = items.into();
            }
            self.heap.shrink_to(4 * self.live);
        }
    }

    /// A key whose time is before `now`, or `None` after dropping an item left behind. The caller must remove the key
    /// or change its time.
    pub fn due(&mut self, keys: &Dict<Object>, time_of: TimeOf, now: i64) -> Option<Place> {
        let &Reverse(item) = self.heap.peek().filter(|Reverse((when, _))| *when < now)?;
        let place = find(keys, time_of, item);
        if place.is_none() {
            self.heap.pop();
        }
        place
    }
}
