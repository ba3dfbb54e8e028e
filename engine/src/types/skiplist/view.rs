//! Reading a skiplist node by node, for ranges and for drawings.

use super::{Cut, HEADER, Id, Skiplist, optional};
use std::ops::Range;

/// A forward link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub to: Option<Id>,
    /// How many ranks it advances. A link to nothing spans the nodes that are left.
    pub span: u32,
}

/// A node, or the header.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    list: &'a Skiplist,
    id: Id,
}

impl<'a> NodeRef<'a> {
    /// Outlasts changes of score and of neighbours. Only a large list that has lost most of its nodes renumbers them.
    pub fn id(self) -> Id {
        self.id
    }

    pub fn member(self) -> &'a [u8] {
        self.list.nodes[self.id].member()
    }

    pub fn score(self) -> f64 {
        self.list.nodes[self.id].score
    }

    /// Nothing for the first node; the last node for the header.
    pub fn backward(self) -> Option<Id> {
        optional(self.list.nodes[self.id].backward)
    }

    /// Lowest level first.
    pub fn links(self) -> impl ExactSizeIterator<Item = Link> + 'a {
        let node = &self.list.nodes[self.id];
        (0..node.tower.height().min(self.list.levels)).map(move |level| match level {
            0 => Link { to: optional(node.forward), span: optional(node.forward).is_some().into() },
            _ => {
                let lane = self.list.lanes[node.tower.lane(level)];
                Link { to: optional(lane.forward), span: lane.span }
            }
        })
    }
}

impl Skiplist {
    pub fn header(&self) -> NodeRef<'_> {
        self.node(HEADER)
    }

    /// The node that a link or a step names.
    pub fn node(&self, id: Id) -> NodeRef<'_> {
        NodeRef { list: self, id }
    }

    pub fn node_at(&self, rank: usize) -> Option<NodeRef<'_>> {
        (rank < self.len()).then(|| self.node(self.id_at(rank)))
    }

    fn id_at(&self, rank: usize) -> Id {
        match rank {
            0 => self.nodes[HEADER].forward,
            _ if rank + 1 == self.len() => self.nodes[HEADER].backward,
            _ => self.search(Cut::Rank(rank + 1), &mut ())[0].at,
        }
    }

    /// The members and scores at these ranks, which must exist.
    pub fn range(&self, ranks: Range<usize>, reverse: bool) -> Iter<'_> {
        let next =
            if ranks.is_empty() { HEADER } else { self.id_at(if reverse { ranks.end - 1 } else { ranks.start }) };
        Iter { list: self, next, left: ranks.len(), reverse }
    }
}

pub struct Iter<'a> {
    list: &'a Skiplist,
    next: Id,
    left: usize,
    reverse: bool,
}

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a [u8], f64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let node = &self.list.nodes[self.next];
        self.next = if self.reverse { node.backward } else { node.forward };
        Some((node.member(), node.score))
    }
}
