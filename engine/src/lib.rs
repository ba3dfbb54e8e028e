//! A Redis 8.8-compatible server as a pure state machine.

pub mod number;
pub mod random;
pub mod types;
