//! What keeps noting commands cheap: it stops when nobody is looking, and thins out in a flood.

use crate::table::{self, Row};

/// Lasts while a page keeps asking.
#[derive(Default)]
pub struct Lease {
    until: i64,
}

impl Lease {
    /// Longer than the minute for which a browser may hold back a hidden tab's timers.
    const LONGEST: u32 = 90_000;

    pub fn renew(&mut self, now: i64, millis: u32) {
        self.until = self.until.max(now + i64::from(millis.min(Self::LONGEST)));
    }

    pub fn has_lapsed(&self, now: i64) -> bool {
        now > self.until
    }
}

#[derive(Default)]
pub struct Sampler {
    /// When the present second began, and its calls of each command by programs and by consoles. Counting them apart
    /// keeps a rare command, or a typed one, from being lost in a flood.
    second: i64,
    counts: Vec<[u32; 2]>,
}

impl Sampler {
    /// In a second, the first `unsampled` calls of each command are all taken. Later ones are taken ever more thinly.
    pub fn takes(&mut self, now: i64, row: &Row, typed: bool, unsampled: u32) -> bool {
        if now.abs_diff(self.second) >= 1000 || self.counts.is_empty() {
            self.second = now;
            self.counts.clear();
            self.counts.resize(table::rows().len(), [0; 2]);
        }
        let count = &mut self.counts[row.id][usize::from(typed)];
        *count += 1;
        *count <= unsampled || count.is_multiple_of(count.next_power_of_two() / 4)
    }
}
