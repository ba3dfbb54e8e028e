//! Lua 5.1 scripts, on the rilua interpreter.

pub mod budget;
pub mod library;
