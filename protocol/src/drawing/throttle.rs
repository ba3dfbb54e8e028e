//! A rate limiter: the one number that its key stores, and the limit that the last call gave.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThrottleView {
    /// The engine's clock, in Unix milliseconds.
    pub now: i64,
    /// When the funnel will be empty, in Unix nanoseconds. None if there is no key.
    pub empty_at: Option<i64>,
    /// False if a command such as PERSIST has changed its expiry.
    pub expires_when_empty: bool,
    /// The call's `max_burst`, `count`, `period` and `quantity`. The key stores none of them.
    pub burst: i64,
    pub count: i64,
    pub period: i64,
    pub quantity: i64,
    /// The nanoseconds that one request takes to drain.
    pub interval: i64,
}
