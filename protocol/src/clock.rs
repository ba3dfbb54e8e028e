//! Moving and reading a workspace's clock.

use serde::{Deserialize, Serialize};

/// Times are Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ClockChange {
    Pause,
    Resume,
    /// By this many milliseconds.
    Advance(i64),
    /// To this time, which may be in the past.
    Set(i64),
    /// Back to real time, and running.
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockReading {
    /// Unix milliseconds.
    pub time: i64,
    /// The milliseconds that pass for each real one: 0 while it is paused.
    pub rate: u32,
}
