//! The one search: from the top of the header, go right while that stays before the goal, otherwise go down.

use super::{HEADER, Id, MAX_LEVELS, NULL, Skiplist, optional};
use std::ops::Deref;

/// A gap between two neighbours in a sorted set. Every search looks for one, and a range lies between two.
#[derive(Clone, Copy, Debug)]
pub enum Cut<'a> {
    Start,
    End,
    /// After this many elements.
    Rank(usize),
    BeforeScore(f64),
    AfterScore(f64),
    /// Cuts by member alone make sense only where the scores are all equal.
    BeforeMember(&'a [u8]),
    AfterMember(&'a [u8]),
    /// Just before this element, or where it would go.
    Before(f64, &'a [u8]),
}

impl Cut<'_> {
    pub fn is_by_member(&self) -> bool {
        matches!(self, Self::BeforeMember(_) | Self::AfterMember(_))
    }

    /// Whether the cut lies after the element of this rank. The score and the member are fetched only if they matter.
    #[inline(always)]
    pub fn is_after<M>(&self, rank: usize, score: impl FnOnce() -> f64, member: impl FnOnce() -> M) -> bool
    where
        M: Deref<Target = [u8]>,
    {
        match *self {
            Self::Start => false,
            Self::End => true,
            Self::Rank(count) => rank < count,
            Self::BeforeScore(goal) => score() < goal,
            Self::AfterScore(goal) => score() <= goal,
            Self::BeforeMember(goal) => *member() < *goal,
            Self::AfterMember(goal) => *member() <= *goal,
            Self::Before(goal, tie_breaker) => {
                let score = score();
                score < goal || (score == goal && *member() < *tie_breaker)
            }
        }
    }
}

/// One link that a search looked along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub level: usize,
    pub from: Id,
    pub to: Option<Id>,
    /// Whether the search went right; otherwise it went down.
    pub followed: bool,
}

/// Watches a search. Commands pass `()`, which compiles to nothing.
pub trait Probe {
    fn record(&mut self, step: Step);
}

impl Probe for () {
    #[inline(always)]
    fn record(&mut self, _: Step) {}
}

impl Probe for Vec<Step> {
    fn record(&mut self, step: Step) {
        self.push(step);
    }
}

/// The last link before a cut on one level, and how many nodes there are up to the one it leaves.
#[derive(Clone, Copy, Default)]
pub(super) struct Stop {
    /// A node on level 0, and a lane above it.
    pub at: u32,
    pub passed: u32,
}

/// Where a search went down, by level: exactly the links that an insert or a removal at the cut must change.
pub(super) type Path = [Stop; MAX_LEVELS];

impl Skiplist {
    /// How many elements lie before the cut.
    pub fn rank_of_cut(&self, cut: Cut, probe: &mut impl Probe) -> usize {
        self.search(cut, probe)[0].passed as usize
    }

    #[inline]
    pub fn is_searchable(&self, cut: Cut) -> bool {
        let header = &self.nodes[HEADER];
        !cut.is_by_member() || self.nodes[header.forward].score == self.nodes[header.backward].score
    }

    /// The rank of a cut, without a trace. Where a cut by member meets unequal scores, a search would end wherever the
    /// heights of the nodes led it; bisecting the ranks gives one answer for every seed, so a journal replays anywhere.
    pub fn count_before(&self, cut: Cut) -> usize {
        if self.is_searchable(cut) {
            return self.rank_of_cut(cut, &mut ());
        }
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            let before =
                self.node_at(middle).is_some_and(|node| cut.is_after(middle, || node.score(), || node.member()));
            (low, high) = if before { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// The path to where a node is, or belongs. Every write comes this way, so it has a copy of the loop to itself.
    #[inline(never)]
    pub(super) fn path_to(&self, id: Id) -> Path {
        self.descend(Cut::Before(self.nodes[id].score, self.nodes[id].member()), &mut ())
    }

    #[inline(never)]
    pub(super) fn search(&self, cut: Cut, probe: &mut impl Probe) -> Path {
        self.descend(cut, probe)
    }

    #[inline(always)]
    fn descend(&self, cut: Cut, probe: &mut impl Probe) -> Path {
        let mut path = Path::default();
        let (mut from, mut tower, mut passed) = (HEADER, self.nodes[HEADER].tower, 0);
        for level in (1..self.levels).rev() {
            let mut lane = self.lanes[tower.lane(level)];
            while report(
                probe,
                level,
                from,
                lane.forward,
                self.precedes(lane.forward, passed + lane.span, lane.score, cut),
            ) {
                (from, tower, passed) = (lane.forward, lane.tower, passed + lane.span);
                lane = self.lanes[tower.lane(level)];
            }
            path[level] = Stop { at: tower.lane(level), passed };
        }
        let mut to = self.nodes[from].forward;
        loop {
            let node = &self.nodes[to];
            if !report(probe, 0, from, to, self.precedes(to, passed + 1, node.score, cut)) {
                path[0] = Stop { at: from, passed };
                return path;
            }
            (from, to, passed) = (to, node.forward, passed + 1);
        }
    }

    /// Whether the node that is `position`th in the list comes before the cut.
    #[inline(always)]
    fn precedes(&self, id: Id, position: u32, score: f64, cut: Cut) -> bool {
        id != NULL && cut.is_after(position as usize - 1, || score, || self.nodes[id].member())
    }
}

#[inline(always)]
fn report(probe: &mut impl Probe, level: usize, from: Id, to: Id, followed: bool) -> bool {
    probe.record(Step { level, from, to: optional(to), followed });
    followed
}
