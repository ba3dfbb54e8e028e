//! Finding out why a server is slow or large.

mod hot_keys;
mod latency;
mod memory;
mod slow_log;

use crate::table::Command;

pub const ROWS: &[&[Command]] = &[hot_keys::ROWS, latency::ROWS, memory::ROWS, slow_log::ROWS];
