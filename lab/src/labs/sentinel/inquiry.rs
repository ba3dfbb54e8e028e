//! How far the sentinels have got with replacing the primary, or how they last did it.

use super::{beliefs, state};
use crate::sentinel::{Candidate, Group, Phase};
use crate::{NodeId, World};

/// A sentinel's attempt to lead a failover.
pub struct Bid {
    pub by: NodeId,
    pub epoch: i64,
    pub votes: usize,
    pub needed: usize,
    pub phase: Phase,
    pub is_forced: bool,
    pub is_abandoned: bool,
    pub candidates: Vec<Candidate>,
}

#[derive(Default)]
pub struct Inquiry {
    /// How many find the primary down, and the most that any of them knows to agree.
    pub suspecting: usize,
    pub agreeing: usize,
    pub is_agreed: bool,
    /// Those of the latest epoch, the one that has got furthest first.
    pub bids: Vec<Bid>,
    /// The old primary, once there is a new one.
    pub deposed: Option<NodeId>,
}

impl Inquiry {
    pub fn chosen(&self) -> Option<&Candidate> {
        self.bids.first()?.candidates.iter().find(|candidate| candidate.is_chosen())
    }

    pub fn close(&mut self, deposed: NodeId, epoch: i64) {
        self.deposed = Some(deposed);
        self.bids.retain(|bid| bid.epoch == epoch);
    }

    pub fn follow(&mut self, world: &World, primary: NodeId) {
        let address = &world.nodes[primary].address;
        let is_troubled = |group: &Group| {
            let is_failing_over = group.failover.as_ref().is_some_and(|failover| failover.phase < Phase::Repointing);
            group.primary.address == *address && (group.primary.is_down || is_failing_over)
        };
        let troubled: Vec<_> = beliefs(world).filter(|(_, group)| is_troubled(group)).collect();
        match (troubled.is_empty(), self.deposed) {
            (true, Some(_)) => return,
            (true, None) | (false, Some(_)) => *self = Self::default(),
            (false, None) => {}
        }
        self.suspecting = troubled.iter().filter(|(_, group)| group.primary.is_down).count();
        self.agreeing = troubled.iter().map(|(_, group)| group.agreeing()).max().unwrap_or(0);
        self.is_agreed = troubled.iter().any(|(_, group)| group.objectively_down.is_some());
        self.bids.iter_mut().for_each(|bid| bid.is_abandoned = true);
        for (by, group) in troubled {
            let (Some(failover), Some(own)) = (&group.failover, state(world, by)) else { continue };
            self.bids.retain(|bid| bid.by != by);
            self.bids.push(Bid {
                by,
                epoch: failover.epoch,
                votes: group.votes_for(&own.mind.id, failover.epoch),
                needed: group.votes_needed(),
                phase: failover.phase,
                is_forced: failover.is_forced,
                is_abandoned: false,
                candidates: failover.candidates.clone(),
            });
        }
        let rank = |bid: &Bid| (!bid.is_abandoned && bid.phase > Phase::Election, bid.epoch, bid.phase, bid.votes);
        self.bids.sort_by(|one, other| rank(other).cmp(&rank(one)).then(one.by.cmp(&other.by)));
        let epoch = self.bids.first().map(|bid| bid.epoch);
        self.bids.retain(|bid| Some(bid.epoch) == epoch);
    }
}
