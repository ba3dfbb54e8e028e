//! A key's 24 bits of access history, which OBJECT IDLETIME and OBJECT FREQ report.
//!
//! Under an LFU policy they are the minute of the last use (16 bits) and a logarithmic count of uses (8 bits).
//! Otherwise they are the second of the last use; under an LRM policy, of the last change.

use crate::Ctx;
use crate::settings::Ranking;
use crate::types::Object;

const SECONDS: i64 = 1 << 24;
/// A new key's count, so that it is not the first to be evicted.
const FIRST_COUNT: u32 = 5;

impl Ctx {
    /// The history of a key last used `idle` seconds ago.
    #[inline]
    pub fn access_by_idle(&self, idle: i64) -> u32 {
        ((self.now / 1000 - idle.min(SECONDS - 1)) & (SECONDS - 1)) as u32
    }

    /// The history of a key with this count now.
    pub fn access_by_count(&self, count: u32) -> u32 {
        u32::from(self.minute()) << 8 | count
    }

    fn minute(&self) -> u16 {
        (self.now / 60_000) as u16
    }

    pub fn idle_seconds(&self, object: &Object) -> i64 {
        (self.now / 1000 - i64::from(object.access())) & (SECONDS - 1)
    }

    pub fn frequency(&self, object: &Object) -> u32 {
        self.decayed(object.access())
    }

    fn decayed(&self, access: u32) -> u32 {
        let idle_minutes = u32::from(self.minute().wrapping_sub((access >> 8) as u16));
        (access & 0xff).saturating_sub(idle_minutes.checked_div(self.settings.lfu_decay_time).unwrap_or(0))
    }

    #[inline]
    pub(super) fn first_access(&self) -> u32 {
        match self.settings.ranking {
            Ranking::Frequency => self.access_by_count(FIRST_COUNT),
            Ranking::Recency | Ranking::Modification => self.access_by_idle(0),
        }
    }

    /// The history after one more use.
    #[inline]
    pub(super) fn next_access(&mut self, access: u32) -> u32 {
        match self.settings.ranking {
            Ranking::Recency => self.access_by_idle(0),
            Ranking::Modification => access,
            Ranking::Frequency => self.count_use(access),
        }
    }

    fn count_use(&mut self, access: u32) -> u32 {
        let count = self.decayed(access);
        let odds = f64::from(count.saturating_sub(FIRST_COUNT)) * f64::from(self.settings.lfu_log_factor) + 1.0;
        let rises = count < 255 && self.background_random.unit() * odds < 1.0;
        self.access_by_count(count + u32::from(rises))
    }
}
