//! Each has a check, which panics if anything is wrong, and seeds.

pub mod aof;
pub mod bloom;
pub mod chunks;
pub mod globs;
pub mod hyperloglog;
pub mod lessons;
pub mod lines;
pub mod links;
pub mod lua;
pub mod rdb;
pub mod resp;
