//! Which keys cost the most, in time and in traffic, while HOTKEYS is tracking.

use crate::resp::Args;
use crate::table::Row;
use crate::{Ctx, NameMap};

/// How many keys a tally follows. Up to this many, its totals are exact.
const FOLLOWED: usize = 4096;

/// Totals by key, in bounded memory: when it is full, it forgets the lighter half.
#[derive(Default)]
pub struct Tally(NameMap<u64>);

impl Tally {
    fn add(&mut self, key: &[u8], weight: u64) {
        if let Some(total) = self.0.get_mut(key) {
            *total += weight;
            return;
        }
        if self.0.len() == FOLLOWED {
            self.0 = self.heaviest(FOLLOWED / 2).into_iter().map(|(total, key)| (key.into(), total)).collect();
        }
        self.0.insert(key.into(), weight);
    }

    /// Heaviest first.
    pub fn heaviest(&self, count: usize) -> Vec<(u64, &[u8])> {
        let mut heap: std::collections::BinaryHeap<_> = self.0.iter().map(|(key, &total)| (total, &**key)).collect();
        std::iter::from_fn(|| heap.pop()).take(count).collect()
    }
}

#[derive(Default)]
pub struct HotKeys {
    pub by_time: Option<Tally>,
    pub by_bytes: Option<Tally>,
    /// How many keys to report.
    pub count: usize,
    /// One command in this many is tallied.
    pub sample: usize,
    /// Unix milliseconds.
    pub start: i64,
    pub end: i64,
    /// By a command. It stays stopped if the clock is set back.
    pub stopped: bool,
    /// The totals of all the commands that name a key.
    pub micros: u64,
    pub bytes: u64,
}

impl HotKeys {
    pub fn is_active(&self, now: i64) -> bool {
        !self.stopped && now < self.end
    }
}

/// The bytes that a client sends for these words.
fn request_size(words: &Args<'_>) -> u64 {
    let header = |len: usize| 4 + u64::from(len.max(1).ilog10());
    header(words.len()) + words.clone().map(|word| header(word.len()) + word.len() as u64 + 2).sum::<u64>()
}

impl Ctx {
    /// Shares a command's cost evenly among its keys.
    pub(super) fn note_hot_keys(&mut self, row: &Row, words: &Args<'_>, micros: u64, reply_size: usize) {
        let Some(hot) = &mut self.meters.hot_keys else { return };
        if !hot.is_active(self.now) {
            return self.tune_meters();
        }
        let keys = row.find_keys(words.clone());
        // A script's cost goes to the keys that it declares.
        if keys.is_empty() || self.scripts.running {
            return;
        }
        let bytes = request_size(words) + reply_size as u64;
        hot.micros += micros;
        hot.bytes += bytes;
        if self.background_random.below(hot.sample) != 0 {
            return;
        }
        // Most commands end within one step of the stopwatch, and would otherwise weigh nothing.
        for (tally, cost) in [(&mut hot.by_time, micros), (&mut hot.by_bytes, bytes)] {
            if let Some(tally) = tally {
                keys.iter().for_each(|(key, _)| tally.add(key, (cost / keys.len() as u64).max(1)));
            }
        }
    }
}
