//! Reading a skiplist node by node, for ranges and for drawings.

use super::{Cut, HEADER, Id, NULL, Skiplist, optional};
use std::ops::Range;

/// How many nodes `visit` fetches together.
const RUN: usize = 128;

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

    /// The search that ends on the node of a rank. The header links to the first and the last, which need none.
    #[inline]
    pub fn cut_to(&self, rank: usize) -> Option<Cut<'static>> {
        (rank != 0 && rank + 1 != self.len()).then_some(Cut::Rank(rank + 1))
    }

    fn id_at(&self, rank: usize) -> Id {
        match self.cut_to(rank) {
            Some(cut) => self.search(cut, &mut ())[0].at,
            None if rank == 0 => self.nodes[HEADER].forward,
            None => self.nodes[HEADER].backward,
        }
    }

    /// The members and scores at these ranks, which must exist.
    pub fn range(&self, ranks: Range<usize>, reverse: bool) -> Iter<'_> {
        let next =
            if ranks.is_empty() { HEADER } else { self.id_at(if reverse { ranks.end - 1 } else { ranks.start }) };
        Iter { list: self, next, left: ranks.len(), reverse }
    }

    /// The same as `range`, and faster for a long one. Following level 0 waits for one cache miss after another; here
    /// level 1 cuts a run of nodes into stretches, which are walked side by side so that their misses overlap.
    pub fn visit(&self, mut ranks: Range<usize>, reverse: bool, visit: &mut dyn FnMut(&[u8], f64)) {
        while !ranks.is_empty() {
            let len = ranks.len().min(RUN);
            let first = if reverse { ranks.end - len } else { ranks.start };
            ranks = if reverse { ranks.start..first } else { first + len..ranks.end };
            let mut ids = [NULL; RUN];
            self.find_run(first, &mut ids[..len]);
            let mut elements = [(&[][..], 0.0); RUN];
            for (element, &id) in elements.iter_mut().zip(&ids[..len]) {
                *element = (self.nodes[id].member(), self.nodes[id].score);
            }
            if reverse {
                elements[..len].reverse();
            }
            elements[..len].iter().for_each(|&(member, score)| visit(member, score));
        }
    }

    /// Fills `ids`, which begin as `NULL`, with the nodes from rank `first` on.
    fn find_run(&self, first: usize, ids: &mut [Id]) {
        let (mut stretches, mut open) = ([0; RUN], 0);
        let (mut at, mut id) = (0, self.id_at(first));
        let mut tower = self.nodes[id].tower;
        while at < ids.len() && id != NULL {
            ids[at] = id;
            if tower.height() == 1 {
                (at, id) = (at + 1, self.nodes[id].forward);
                tower = self.nodes[id].tower;
            } else {
                (stretches[open], open) = (at, open + 1);
                let lane = self.lanes[tower.lane(1)];
                (at, id, tower) = (at + lane.span as usize, lane.forward, lane.tower);
            }
        }
        while open > 0 {
            for index in 0..std::mem::take(&mut open) {
                let at = stretches[index];
                if ids.get(at + 1) == Some(&NULL) {
                    ids[at + 1] = self.nodes[ids[at]].forward;
                    (stretches[open], open) = (at + 1, open + 1);
                }
            }
        }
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
