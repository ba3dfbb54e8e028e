//! What a visitor can do in a lab.

use crate::Bytes;
use serde::{Deserialize, Serialize};

/// Virtual milliseconds since a run began.
pub type Time = i64;
/// A node's place among its lab's nodes.
pub type NodeId = usize;

/// With its seed, a run is nothing but its actions and their times. Links hold them by number, so a new kind goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Start(NodeId),
    Halt(NodeId, Halt),
    Cut(NodeId, NodeId),
    Heal(NodeId, NodeId),
    /// Sets a link's delay each way, in milliseconds.
    Delay(NodeId, NodeId, u32),
    /// Cuts every link of a node.
    Isolate(NodeId),
    HealAll,
    /// Sets the background workload's commands a second.
    Workload(u32),
    /// Runs a command on a node, and logs it with its reply.
    Run(NodeId, Vec<Bytes>),
    /// Sets, or presses, a control of the lab's own.
    Knob(String, i64),
    /// Opens a console on a node, under a number of the page's choosing.
    Connect {
        console: u32,
        node: NodeId,
        label: Option<String>,
    },
    Send {
        console: u32,
        bytes: Bytes,
    },
    Disconnect {
        console: u32,
    },
}

impl Action {
    /// From a command as it would be typed.
    pub fn run(node: NodeId, line: &str) -> Self {
        Self::Run(node, crate::words::arguments(line.as_bytes()).into_iter().flatten().map(Bytes::from).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Halt {
    /// As SHUTDOWN does.
    Stop,
    /// As `kill -9` does: the system closes its connections, and still writes out what it was given.
    Kill,
    /// The machine falls silent, and loses what was not yet on its disk.
    PowerCut,
}

/// What can be picked in a lab's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Node(NodeId),
    /// The lower id is first.
    Link(NodeId, NodeId),
}
