//! A large hash: a dict of its fields, and a heap that knows which of them expires next.
//!
//! ```text
//! an entry's value    │ 0 │ value │    or    │ 8 │ expiry, 8 bytes │ value │
//! the heap            (expiry, serial number, hash of the field's name), soonest on top
//! ```
//!
//! A field that never expires pays one byte. The heap holds no names, because the hash leads to the bucket and the
//! time picks out the field. Changing a field leaves its old item in the heap, to be dropped when it reaches the top.

use super::Field;
use crate::types::dict::{self, Node, Place};
use crate::types::{Dict, Element, Entry, bytes};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The sizes of a `Table` and of an item in its heap in wasm32.
const OWN_SIZE: usize = 48;
const ITEM_SIZE: usize = 16;

#[derive(Clone, Default)]
pub struct Table {
    dict: Dict<Entry>,
    /// The top item is never stale.
    schedule: BinaryHeap<Reverse<(i64, u32, u32)>>,
    /// Makes fields with the same time expire in the order that they were given it.
    serial: u32,
    /// How many fields have an expiry time.
    expiring: usize,
    /// The sum of the entries' allocations.
    bytes: usize,
}

fn entry(name: &[u8], value: &[u8], expiry: Option<i64>) -> Entry {
    match expiry {
        None => Entry::new((), name, &[&[0], value]),
        Some(expiry) => Entry::new((), name, &[&[8], &expiry.to_le_bytes(), value]),
    }
}

/// An entry's expiry time and value.
#[inline]
fn parts(entry: &Entry) -> (Option<i64>, &[u8]) {
    let stored = entry.value();
    let (expiry, value) = stored[1..].split_at(stored[0].into());
    (expiry.try_into().ok().map(i64::from_le_bytes), value)
}

impl Table {
    pub(super) fn with_capacity(fields: usize) -> Self {
        Self { dict: Dict::with_capacity(fields), ..Self::default() }
    }

    /// Read its entries with [`Self::field`].
    #[inline]
    pub fn dict(&self) -> &Dict<Entry> {
        &self.dict
    }

    #[inline]
    pub fn field(entry: &Entry) -> Field<'_> {
        let (expiry, value) = parts(entry);
        Field { name: Element::Bytes(entry.key()), value: Element::Bytes(value), expiry }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.dict.len()
    }

    #[inline]
    pub(super) fn memory(&self) -> usize {
        OWN_SIZE + self.dict.memory() + self.bytes + ITEM_SIZE * self.schedule.len()
    }

    #[inline]
    pub(super) fn next_expiry(&self) -> Option<i64> {
        self.schedule.peek().map(|&Reverse((expiry, ..))| expiry)
    }

    pub(super) fn write(&mut self, name: &[u8], value: &[u8], keep_expiry: bool) -> bool {
        let place = match self.dict.find(name) {
            Ok(place) => place,
            Err(vacancy) => {
                let new = entry(name, value, None);
                self.bytes += new.memory();
                self.dict.insert(vacancy, new);
                return true;
            }
        };
        let current = self.dict.at_mut(place);
        let (expiry, old) = parts(current);
        if old.len() == value.len() && (keep_expiry || expiry.is_none()) {
            let start = current.value().len() - value.len();
            bytes::copy(&mut current.value_mut()[start..], value);
        } else {
            self.replace(place, entry(name, value, expiry.filter(|_| keep_expiry)));
        }
        false
    }

    pub(super) fn set_expiry(&mut self, name: &[u8], expiry: Option<i64>) {
        let Ok(place) = self.dict.find(name) else { return };
        let (old, value) = parts(self.dict.at(place));
        if old != expiry {
            self.serial = self.serial.wrapping_add(1);
            self.schedule.extend(expiry.map(|expiry| Reverse((expiry, self.serial, place.hash()))));
            self.replace(place, entry(name, value, expiry));
        }
    }

    pub(super) fn remove(&mut self, name: &[u8]) -> bool {
        self.dict.remove(name).map(|old| self.forget(&old)).is_some()
    }

    pub(super) fn remove_expired(&mut self, now: i64, limit: usize, removed: &mut dyn FnMut(&[u8])) {
        for _ in 0..limit {
            let Some(place) = self.soonest().filter(|_| self.next_expiry() < Some(now)) else { break };
            let old = self.dict.take(place);
            self.forget(&old);
            removed(old.key());
        }
    }

    /// The field that the top of the heap stands for, unless that is stale.
    fn soonest(&self) -> Option<Place> {
        let &Reverse((expiry, _, hash)) = self.schedule.peek()?;
        self.dict.find_by(hash, |entry| parts(entry).0 == Some(expiry) && dict::hash(entry.key()) == hash)
    }

    fn replace(&mut self, place: Place, new: Entry) {
        self.bytes += new.memory();
        self.expiring += usize::from(parts(&new).0.is_some());
        let old = self.dict.replace(place, new);
        self.forget(&old);
    }

    /// Accounts for an entry that has left the dict.
    fn forget(&mut self, old: &Entry) {
        self.bytes -= old.memory();
        if parts(old).0.is_none() {
            return;
        }
        self.expiring -= 1;
        if self.expiring == 0 {
            self.schedule = BinaryHeap::new();
        } else if self.schedule.len() - self.expiring > self.dict.len() {
            // With more stale items than fields, the edits that left them have paid for a pass over the dict.
            let item = |entry| Some(Reverse((parts(entry).0?, 0, dict::hash(entry.key()))));
            self.schedule = self.dict.iter().filter_map(item).collect();
        }
        while self.soonest().is_none() && self.schedule.pop().is_some() {}
        if self.schedule.len() * 4 < self.schedule.capacity() {
            self.schedule.shrink_to(self.schedule.len() * 2);
        }
    }
}
