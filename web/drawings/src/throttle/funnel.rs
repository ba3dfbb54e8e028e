//! A limiter's arithmetic, in nanoseconds. What is in the funnel is a debt of time.

use glasskey_language::readable::number;
use glasskey_protocol::drawing::throttle::ThrottleView;

pub struct Funnel {
    /// How many requests it holds.
    pub size: i128,
    /// What one request takes to drain, and what this call's quantity does.
    pub interval: i128,
    pub cost: i128,
}

impl Funnel {
    pub fn new(view: &ThrottleView) -> Self {
        let interval = i128::from(view.interval.max(1));
        Self { size: (i128::from(view.burst) + 1).max(0), interval, cost: interval * i128::from(view.quantity.max(0)) }
    }

    /// The debt of a full funnel.
    pub fn brim(&self) -> i128 {
        self.size * self.interval
    }

    /// In requests.
    pub fn level(&self, debt: i128) -> f64 {
        debt as f64 / self.interval as f64
    }

    /// How many more requests fit.
    pub fn room(&self, debt: i128) -> i128 {
        (self.brim() - debt).max(0) / self.interval
    }

    /// How long until another call like the last would fit. None if it never would.
    pub fn wait(&self, debt: i128) -> Option<i128> {
        let cost = self.cost.max(self.interval);
        (cost <= self.brim()).then(|| (debt + cost - self.brim()).max(0))
    }
}

pub fn nanoseconds(millis: i64) -> i128 {
    i128::from(millis) * 1_000_000
}

pub fn debt(stored: Option<i64>, now: i128) -> i128 {
    stored.map_or(0, |stored| (i128::from(stored) - now).max(0))
}

/// A count, with its thousands grouped.
pub fn whole(count: impl Into<i128>) -> String {
    let count = count.into();
    [if count < 0 { "-" } else { "" }, &number(count.unsigned_abs() as u64)].concat()
}

/// To one decimal place, rounded up so that a funnel that is a drop too full looks it.
pub fn amount(level: f64) -> String {
    decimal((level * 10.0 - 1e-9).ceil() as u64, 1)
}

/// To a tenth of a second, rounded up, for a time that is running.
pub fn seconds(nanoseconds: i128) -> String {
    decimal((nanoseconds.clamp(0, u64::MAX.into()) as u64).div_ceil(100_000_000), 1)
}

/// In seconds, to the millisecond or as finely as it takes to show something.
pub fn exactly(nanoseconds: i128) -> String {
    let nanoseconds = nanoseconds.clamp(0, u64::MAX.into()) as u64;
    if nanoseconds < 1_000_000 { decimal(nanoseconds, 9) } else { decimal((nanoseconds / 500_000).div_ceil(2), 3) }
}

fn decimal(units: u64, places: u32) -> String {
    let (one, width) = (10u64.pow(places), places as usize);
    let digits = format!("{}.{:0width$}", number(units / one), units % one);
    digits.trim_end_matches('0').trim_end_matches('.').into()
}
