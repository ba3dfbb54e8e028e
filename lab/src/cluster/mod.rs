//! Redis Cluster. Each node has one [`State`], which its engine consults to route a command and its bus keeps up to date.
//!
//! The messages and the rules are those of the cluster specification. The bytes on the bus are our own.

mod bus;
mod commands;
mod election;
mod failure;
mod forbidden;
mod gossip;
mod manual;
mod message;
mod ownership;
mod routing;
mod setup;
mod slots;
mod state;
#[cfg(test)]
mod tests;
mod text;

pub use election::Election;
pub use failure::Outage;
pub use setup::{NODE_TIMEOUT, add, create, is_settled, shares};
pub use slots::{SLOTS, Slots, Span, hash_tag, slot};
pub use state::{Health, Member, Name, State};

use crate::Node;
use std::cell::Ref;

/// What a cluster's node believes, or while it is down what it last did. Drop it before the world goes on.
pub fn view(node: &Node) -> Option<Ref<'_, State>> {
    node.program::<bus::Bus>().map(|bus| bus.state.borrow())
}
