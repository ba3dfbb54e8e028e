//! The labs: real engines on a simulated network, in virtual time.
//!
//! A [`World`] has nodes and the links between them. A [`Lab`] sets one up and draws it. A [`Run`] plays a lab's
//! scenario and a visitor's actions; nothing else goes in but a seed, so playing the actions again rewinds it exactly.

#[macro_use]
extern crate glasskey_language;

mod actions;
pub mod app;
#[cfg(test)]
mod chaos;
pub mod cluster;
mod consoles;
pub mod disk;
mod lab;
pub mod labs;
pub mod line;
pub mod log;
pub mod map;
pub mod network;
mod node;
pub mod player;
pub mod plot;
mod program;
pub mod replication;
mod run;
pub mod sentinel;
mod stopwatch;
mod world;

pub use glasskey_protocol::lab::{Action, Halt, NodeId, Part, Time};
pub use lab::{Beat, Bench, Kind, Lab, Scenario, Sight};
pub use node::{Address, Node, Purpose};
pub use program::{Io, News, Program};
pub use run::Run;
pub use world::World;
