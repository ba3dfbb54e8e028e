//! A leader's steps, one for each beat of its timer. It learns that a command worked only from the next INFO.

use super::choice::Candidate;
use super::group::{Group, Who};
use super::mind::Mind;
use super::text::{seconds, standing};
use crate::log::Tone;
use crate::{Io, Time};

const ELECTION_TIMEOUT: Time = 10_000;
/// How long a replica has to show that it heard whom to follow.
const REPOINT_TIMEOUT: Time = 10_000;

pub const CRASH_AFTER_ELECTION: u8 = 1;
pub const CRASH_AFTER_PROMOTION: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Election,
    Choice,
    Order,
    Promotion,
    Repointing,
}

impl Phase {
    pub(super) fn name(self) -> &'static str {
        ["wait_start", "select_slave", "send_slaveof_noone", "wait_promotion", "reconf_slaves"][self as usize]
    }
}

/// How far a replica has got with following the promoted one.
#[derive(Clone, Copy, PartialEq)]
pub enum Repointing {
    NotYet,
    Sent(Time),
    Syncing,
    Done,
}

pub struct Failover {
    pub epoch: i64,
    pub phase: Phase,
    pub is_forced: bool,
    /// The replicas, once it has chosen among them.
    pub candidates: Vec<Candidate>,
    pub(super) chosen: Option<usize>,
    /// When the phase began.
    since: Time,
}

impl Failover {
    pub(super) fn new(epoch: i64, is_forced: bool, now: Time) -> Self {
        Self { epoch, phase: Phase::Election, is_forced, candidates: Vec::new(), chosen: None, since: now }
    }

    pub(super) fn promoted(&self) -> Option<usize> {
        self.chosen.filter(|_| self.phase == Phase::Repointing)
    }
}

impl Group {
    fn enter(&mut self, mind: &Mind, phase: Phase) {
        self.failover.iter_mut().for_each(|failover| (failover.phase, failover.since) = (phase, mind.now));
    }

    pub(super) fn give_up_failover(&mut self) {
        self.failover = None;
        self.replicas.iter_mut().for_each(|replica| replica.repointing = Repointing::NotYet);
    }

    pub(super) fn advance_failover(&mut self, mind: &mut Mind, io: &mut Io<'_>) {
        let Some(Failover { epoch, phase, is_forced, chosen, since, .. }) = self.failover else { return };
        let is_late = mind.since(since) > self.settings.failover_timeout;
        match (phase, chosen) {
            (Phase::Election, _) => self.count_votes(mind, epoch, is_forced),
            (Phase::Choice, _) | (_, None) => self.choose(mind),
            (Phase::Repointing, Some(index)) => self.repoint(mind, io, index, is_late),
            (Phase::Order, Some(index)) if self.replicas[index].link.is_connected() => {
                self.point(io, index, None);
                let (cited, label) = (self.cite(Who::Replica(index)), &self.replicas[index].label);
                mind.tell("+failover-state-wait-promotion", cited, Tone::Plain, &|text| text.ordered(label));
                self.enter(mind, Phase::Promotion);
            }
            (_, Some(index)) if is_late => {
                let (cited, label) = (self.cite(Who::Primary), &self.replicas[index].label);
                mind.tell("-failover-abort-slave-timeout", cited, Tone::Bad, &|text| text.unpromoted(label));
                self.give_up_failover();
            }
            _ => {}
        }
    }

    fn count_votes(&mut self, mind: &mut Mind, epoch: i64, is_forced: bool) {
        let (votes, needed, cited) = (self.votes_for(&mind.id, epoch), self.votes_needed(), self.cite(Who::Primary));
        if is_forced {
            mind.emit("+elected-leader", cited.clone());
        } else if votes >= needed {
            mind.tell("+elected-leader", cited.clone(), Tone::Good, &|text| text.elected(epoch, votes, self.voters()));
        } else {
            if mind.since(self.attempted_at) > ELECTION_TIMEOUT.min(self.settings.failover_timeout) {
                let wait = seconds((self.holds_back_until() - mind.now) / 1000 * 1000);
                let name = "-failover-abort-not-elected";
                mind.tell(name, cited, Tone::Bad, &|text| text.unelected(epoch, votes, needed, &wait));
                self.give_up_failover();
            }
            return;
        }
        mind.has_crashed |= mind.failures & CRASH_AFTER_ELECTION != 0;
        mind.emit("+failover-state-select-slave", cited);
        self.enter(mind, Phase::Choice);
    }

    fn choose(&mut self, mind: &mut Mind) {
        let candidates = self.candidates(mind.now);
        let Some(index) = candidates.iter().position(Candidate::is_chosen) else {
            mind.tell("-failover-abort-no-good-slave", self.cite(Who::Primary), Tone::Bad, &|text| {
                let faults = candidates.iter().map(|it| text.verdict(&it.label, standing(text.0, it.standing)));
                text.no_replica(&faults.collect::<String>())
            });
            return self.give_up_failover();
        };
        let (cited, chosen) = (self.cite(Who::Replica(index)), &candidates[index]);
        mind.tell("+selected-slave", cited.clone(), Tone::Plain, &|text| {
            text.chose(&chosen.label, standing(text.0, chosen.standing))
        });
        mind.emit("+failover-state-send-slaveof-noone", cited);
        if let Some(failover) = &mut self.failover {
            (failover.candidates, failover.chosen) = (candidates, Some(index));
        }
        self.enter(mind, Phase::Order);
    }

    /// Takes what a replica's INFO shows of the failover's progress.
    pub(super) fn follow_failover(&mut self, mind: &mut Mind, index: usize) {
        let Some(Failover { epoch, phase, chosen: Some(chosen), .. }) = self.failover else { return };
        let (cited, promoted) = (self.cite(Who::Replica(index)), self.replicas[chosen].address.clone());
        let replica = &mut self.replicas[index];
        if replica.report.is_primary {
            if (index, phase) == (chosen, Phase::Promotion) {
                mind.tell("+promoted-slave", cited, Tone::Good, &|text| text.promoted(&replica.label, epoch));
                mind.emit("+failover-state-reconf-slaves", self.cite(Who::Primary));
                mind.has_crashed |= mind.failures & CRASH_AFTER_PROMOTION != 0;
                self.config_epoch = epoch;
                self.enter(mind, Phase::Repointing);
                self.everyone().for_each(|who| self.get_mut(who).0.greeted_at = 0);
            }
            return;
        }
        if matches!(replica.repointing, Repointing::Sent(_)) && replica.report.follows == Some(promoted) {
            replica.repointing = Repointing::Syncing;
            mind.emit("+slave-reconf-inprog", cited.clone());
        }
        if replica.repointing == Repointing::Syncing && replica.report.is_linked {
            replica.repointing = Repointing::Done;
            mind.tell("+slave-reconf-done", cited, Tone::Plain, &|text| text.repointed(&replica.label));
        }
    }

    /// Only `parallel-syncs` replicas resynchronise at once, so that the rest can still serve reads.
    fn repoint(&mut self, mind: &mut Mind, io: &mut Io<'_>, promoted: usize, is_late: bool) {
        let (address, label) = (self.replicas[promoted].address.clone(), self.replicas[promoted].label.clone());
        let others = (0..self.replicas.len()).filter(|&index| index != promoted);
        for index in others.clone() {
            let is_busy = |repointing| matches!(repointing, Repointing::Sent(_) | Repointing::Syncing);
            let busy = self.replicas.iter().filter(|replica| is_busy(replica.repointing)).count();
            let (cited, replica) = (self.cite(Who::Replica(index)), &mut self.replicas[index]);
            match replica.repointing {
                Repointing::Sent(at) if mind.since(at) > REPOINT_TIMEOUT => {
                    replica.repointing = Repointing::Done;
                    mind.emit("-slave-reconf-sent-timeout", cited);
                }
                Repointing::NotYet if replica.link.is_connected() && busy < self.settings.parallel_syncs as usize => {
                    replica.repointing = Repointing::Sent(mind.now);
                    mind.tell("+slave-reconf-sent", cited, Tone::Plain, &|text| text.pointed(&replica.label, &label));
                    self.point(io, index, Some(address.clone()));
                }
                _ => {}
            }
        }
        let is_awaited =
            |index: usize| self.replicas[index].repointing != Repointing::Done && !self.replicas[index].is_down;
        if self.replicas[promoted].is_down || (!is_late && others.clone().any(is_awaited)) {
            return;
        }
        if is_late {
            let cited = self.cite(Who::Primary);
            mind.tell("+failover-end-for-timeout", cited, Tone::Warning, &|text| text.overdue().into());
        }
        mind.emit("+failover-end", self.cite(Who::Primary));
        for index in others.filter(|_| is_late) {
            let replica = &self.replicas[index];
            if matches!(replica.repointing, Repointing::NotYet | Repointing::Syncing) && replica.link.is_connected() {
                self.point(io, index, Some(address.clone()));
                mind.emit("+slave-reconf-sent-be", self.cite(Who::Replica(index)));
            }
        }
        self.switch(mind, &address, None);
    }
}
