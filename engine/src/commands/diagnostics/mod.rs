//! Finding out why a server is slow or large.

pub mod hot_keys;
pub mod latency;
pub mod memory;
pub mod slow_log;
