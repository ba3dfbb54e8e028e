//! Drawings of the engine's structures. Each is a pure function from a view and a step to a [`Story`], which the page's
//! one figure component shows.

#[macro_use]
extern crate glasskey_language;

mod algebra;
mod array;
mod binary;
mod bitmap;
mod bloom;
pub mod bytes;
pub mod clients;
mod conversion;
mod gauge;
mod geo;
mod hyperloglog;
mod interned;
mod intset;
pub mod label;
mod listpack;
pub mod peer;
pub mod pubsub;
mod quicklist;
pub mod remote;
mod scene;
mod skiplist;
mod story;
mod stream;
mod string;
mod table;
mod telling;
#[cfg(test)]
mod test_console;
#[cfg(test)]
mod test_server;
mod throttle;

pub use scene::*;
pub use story::*;
pub use telling::{Occasion, tell};
