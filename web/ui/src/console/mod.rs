//! The consoles: each is a client of the workspace, with redis-cli's manners.

mod runner;

pub use runner::{Command, Runner, command, use_runner};
