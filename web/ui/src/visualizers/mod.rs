//! Drawings of the engine's structures. Each is a pure layout from a view to shapes, and a thin part that puts
//! those in the shared [`toolkit`]'s frame.

pub mod bitmap;
pub mod listpack;
pub mod pubsub;
pub mod skiplist;
pub mod toolkit;
