//! The two counts. A quorum must agree that the primary is down; a majority must vote for who replaces it.
//!
//! Each sentinel has one vote in an epoch, and gives it to the first that asks. Two majorities share a member, so an
//! epoch has one leader at most.

use super::failover::Failover;
use super::group::{Group, Who};
use super::link::Ask;
use super::mind::Mind;
use crate::log::Tone;
use crate::{Io, Time};
use glasskey_engine::Value;

const ASK_PERIOD: Time = 1_000;
/// An answer counts for so long.
const SHELF_LIFE: Time = 5 * ASK_PERIOD;
/// After a split vote, the candidates try again up to so far apart.
const STAGGER: Time = 1_000;

/// What another sentinel last said.
pub struct Opinion {
    /// Of the primary.
    pub is_down: bool,
    pub vote: Option<String>,
    pub vote_epoch: i64,
    pub(super) hello_at: Time,
    given_at: Time,
    asked_at: Time,
}

impl Opinion {
    pub(super) fn new(now: Time) -> Self {
        Self { is_down: false, vote: None, vote_epoch: 0, hello_at: now, given_at: now, asked_at: 0 }
    }

    pub(super) fn take(&mut self, reply: &Value, now: Time) {
        if let [Value::Integer(is_down), Value::Bulk(vote), Value::Integer(epoch)] = reply.items() {
            (self.is_down, self.given_at) = (*is_down == 1, now);
            if vote != b"*" {
                (self.vote, self.vote_epoch) = (Some(super::settings::text(vote)), *epoch);
            }
        }
    }
}

impl Group {
    /// The sentinels that it has ever known, and itself.
    pub fn voters(&self) -> usize {
        self.sentinels.len() + 1
    }

    pub fn majority(&self) -> usize {
        self.voters() / 2 + 1
    }

    pub fn votes_needed(&self) -> usize {
        self.majority().max(self.settings.quorum as usize)
    }

    /// How many it knows to find the primary down, if it does itself.
    pub fn agreeing(&self) -> usize {
        if self.primary.is_down { 1 + self.sentinels.iter().filter(|it| it.opinion.is_down).count() } else { 0 }
    }

    /// The votes that it knows of for this sentinel.
    pub fn votes_for(&self, id: &str, epoch: i64) -> usize {
        let others = self.sentinels.iter().map(|it| (&it.opinion.vote, it.opinion.vote_epoch));
        let votes = others.chain([(&self.vote, self.vote_epoch)]);
        votes.filter(|&(vote, given_in)| vote.as_deref() == Some(id) && given_in == epoch).count()
    }

    /// What people call the sentinel with this id, unless that is this one.
    pub fn label_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.sentinels.iter().find(|sentinel| sentinel.run_id == id).map_or(id, |sentinel| &sentinel.label)
    }

    /// The Unix time before which it will not stand, so that the last leader has time to finish.
    pub fn holds_back_until(&self) -> Time {
        self.attempted_at.saturating_add(self.settings.failover_timeout.saturating_mul(2))
    }

    pub(super) fn count_opinions(&mut self, mind: &mut Mind) {
        let (agreeing, quorum, label) = (self.agreeing(), self.settings.quorum as usize, &self.primary.label);
        let is_agreed = agreeing > 0 && agreeing >= quorum;
        if is_agreed && self.objectively_down.is_none() {
            let payload = format!("{} #quorum {agreeing}/{quorum}", self.cite(Who::Primary));
            mind.tell("+odown", payload, Tone::Bad, &|text| text.agreed(label, agreeing, quorum));
            self.objectively_down = Some(mind.now);
        } else if !is_agreed && self.objectively_down.take().is_some() {
            match self.failover {
                Some(_) => mind.emit("-odown", self.cite(Who::Primary)),
                None => mind.tell("-odown", self.cite(Who::Primary), Tone::Plain, &|text| text.disagreed(label)),
            }
        }
    }

    /// Returns whether it stood.
    pub(super) fn stand_if_due(&mut self, mind: &mut Mind) -> bool {
        if self.objectively_down.is_none() || self.failover.is_some() || mind.now < self.holds_back_until() {
            self.stands_at = None;
            return false;
        }
        let is_due = *self.stands_at.get_or_insert_with(|| mind.soon(mind.hesitation)) <= mind.now;
        if is_due {
            self.stand(mind, false);
        }
        is_due
    }

    /// Begins a failover in a new epoch. A forced one needs nobody's agreement.
    pub(super) fn stand(&mut self, mind: &mut Mind, is_forced: bool) {
        let epoch = mind.epoch.saturating_add(1);
        mind.raise_epoch(epoch);
        mind.tell("+try-failover", self.cite(Who::Primary), Tone::Plain, &|text| match is_forced {
            true => text.forced(epoch),
            false => text.stood(epoch, self.votes_needed(), self.voters()),
        });
        self.failover = Some(Failover::new(epoch, is_forced, mind.now));
        self.attempted_at = mind.soon(STAGGER);
        self.cast_vote(mind, epoch, &mind.id.clone());
    }

    /// Votes for a sentinel, unless it has voted in this epoch or knows of a later one.
    pub(super) fn cast_vote(&mut self, mind: &mut Mind, epoch: i64, id: &str) {
        mind.raise_epoch(epoch);
        if self.vote_epoch >= epoch || mind.epoch > epoch {
            return;
        }
        (self.vote, self.vote_epoch) = (Some(id.into()), epoch);
        let payload = format!("{id} {epoch}");
        if id == mind.id {
            mind.emit("+vote-for-leader", payload);
        } else {
            mind.tell("+vote-for-leader", payload, Tone::Plain, &|text| text.voted(self.label_of(id), epoch));
            self.attempted_at = mind.soon(STAGGER);
        }
    }

    /// One question serves both counts: with a candidate's id in it, it asks for a vote too.
    pub(super) fn ask_for_opinions(&mut self, mind: &Mind, io: &mut Io<'_>, at_once: bool) {
        let (primary, candidate) = (&self.primary, if self.failover.is_some() { &mind.id } else { "*" });
        for sentinel in &mut self.sentinels {
            let opinion = &mut sentinel.opinion;
            if mind.since(opinion.given_at) > SHELF_LIFE {
                (opinion.is_down, opinion.vote) = (false, None);
            }
            if primary.is_down && sentinel.link.has_room() && (at_once || mind.since(opinion.asked_at) >= ASK_PERIOD) {
                let (port, epoch) = (primary.address.port.to_string(), mind.epoch.to_string());
                let words = ["SENTINEL", "is-master-down-by-addr", &primary.address.ip, &port, &epoch, candidate];
                sentinel.link.send(io, &self.settings, &[(&words, Ask::Opinion)]);
                opinion.asked_at = mind.now;
            }
        }
    }
}
