//! Holds Glasskey to the behaviour of a real redis-server. `README.md` explains the tools.

pub mod differential;
pub mod harness;
