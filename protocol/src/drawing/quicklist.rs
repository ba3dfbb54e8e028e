//! A long list, as a window onto its chain of nodes, with one of them opened.

use super::packed::{Limit, Pack};
use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub len: u32,
    pub size: u32,
    pub is_plain: bool,
    pub first: Excerpt,
    pub last: Excerpt,
}

/// What has just happened to a chain. The numbers are those of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Event {
    #[default]
    Nothing,
    /// An element went into a node that was there.
    Placed,
    /// An element went into a new node.
    Opened,
    /// It became itself and the next.
    Split(u32),
    /// It took in the next.
    Merged(u32),
}

/// The chain at one moment, around one element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub event: Event,
    /// The elements and the nodes of the whole list.
    pub len: u32,
    pub node_count: u32,
    pub nodes: Vec<Node>,
    /// The nodes before the window, and the elements in them.
    pub first_node: u32,
    pub first_index: u32,
    /// The element, the node that it is in, and its place there.
    pub index: u32,
    pub open: u32,
    pub offset: u32,
    pub pack: Pack,
}

/// How a command reached the frame's element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Route {
    /// It did not: the window merely rests there.
    #[default]
    Resting,
    /// At an end of the list.
    End { is_tail: bool },
    /// By the nodes' counts from one end of the list, then along the node from one of its ends.
    Counted { is_from_tail: bool, is_from_end: bool },
    /// By comparing every element from the head.
    Searched,
    /// The last command put it there.
    Written,
    /// The command's index or pivot is not in the list.
    Missed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QuicklistView {
    pub frame: Frame,
    pub route: Route,
    /// What a node may hold.
    pub most_size: u32,
    pub most_len: Option<u32>,
    /// The length and size of evenly spaced nodes, or of all of them if they are few.
    pub overview: Vec<(u32, u32)>,
    /// What a lone node must be within for the list to be a listpack again. It measures the head node.
    pub limits: Vec<Limit>,
    /// Before a command writes: its edit, made on a copy of the nodes that it can reach.
    pub rehearsal: Vec<Frame>,
}
