//! Failure detection: one node's suspicion, the majority's verdict, and whether the cluster can serve at all.

use super::message::Body;
use super::{Health, Name, State, slots};
use crate::log::Tone;
use glasskey_engine::Ctx;

/// A primary that has just started may have been replaced, and waits this long to hear of it.
const STARTING_DELAY: i64 = 2_000;
/// So does one that was among a minority, for the node timeout within these bounds.
const REJOINING_DELAY: (i64, i64) = (500, 5_000);

/// Why a node refuses to serve keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    Starting,
    /// So many slots have no owner.
    Unassigned(u16),
    /// This owner of slots is marked FAIL.
    Failed(Name),
    Minority {
        reachable: usize,
        voters: usize,
    },
}

impl State {
    pub(super) fn find_suspects(&mut self) {
        let (now, timeout) = (self.now, self.timeout);
        for name in self.others() {
            let member = self.member(name);
            member.reports.retain(|_, at| now - *at <= 2 * timeout);
            let is_silent = member.ping_sent.is_some_and(|sent| now - sent.max(member.heard_at) > timeout);
            if is_silent && member.health == Health::Ok && member.is_identified() {
                member.health = Health::Suspected;
                let other = self.label(name);
                self.note("pfail", Tone::Warning, &|text, me| text.suspects(me, &other, timeout));
                self.count_reports(name);
            }
        }
    }

    pub(super) fn take_report(&mut self, reporter: Name, name: Name, is_unreachable: bool) {
        let now = self.now;
        if is_unreachable {
            self.member(name).reports.insert(reporter, now);
            self.count_reports(name);
        } else {
            self.member(name).reports.remove(&reporter);
        }
    }

    fn count_reports(&mut self, name: Name) {
        let member = &self.members[&name];
        let (agreed, quorum) = (member.reports.len() + usize::from(self.me().is_primary()), self.quorum());
        if member.health == Health::Suspected && agreed >= quorum {
            let other = self.mark_failed(name);
            self.note("fail", Tone::Bad, &|text, me| text.fails(me, &other, agreed, quorum));
            self.broadcast(&Body::Fail(name));
        }
    }

    fn mark_failed(&mut self, name: Name) -> String {
        let now = self.now;
        let member = self.member(name);
        (member.health, member.failed_at) = (Health::Failed, now);
        self.label(name)
    }

    pub(super) fn take_verdict(&mut self, sender: Name, name: Name) {
        if name != self.myself && self.members.get(&name).is_some_and(|member| member.health != Health::Failed) {
            let (other, teller) = (self.mark_failed(name), self.label(sender));
            self.note("fail-received", Tone::Warning, &|text, me| text.told_of_failure(me, &other, &teller));
        }
    }

    pub(super) fn take_pong(&mut self, name: Name) {
        let (now, patience, has_slots) = (self.now, 2 * self.timeout, self.is_voter(name));
        let member = self.member(name);
        (member.pong_at, member.ping_sent) = (now, None);
        // A failed primary's replicas are given time to replace it.
        if member.health == Health::Ok
            || (member.health == Health::Failed && has_slots && now - member.failed_at <= patience)
        {
            return;
        }
        let (health, other) = (std::mem::take(&mut member.health), self.label(name));
        match health {
            Health::Failed if has_slots => {
                self.note("fail-cleared", Tone::Good, &|text, me| text.kept_slots(me, &other))
            }
            Health::Failed => self.note("fail-cleared", Tone::Good, &|text, me| text.back(me, &other, "FAIL")),
            _ => self.note("pfail-cleared", Tone::Good, &|text, me| text.back(me, &other, "PFAIL")),
        }
    }

    fn gap_in_coverage(&self) -> Option<Outage> {
        let unassigned = self.owners.runs().filter(|(_, owner)| owner.is_none()).map(|(span, _)| slots::len(span));
        let failed = || self.voters().find(|(_, it)| it.health == Health::Failed).map(|(name, _)| Outage::Failed(name));
        Some(unassigned.sum()).filter(|&count| count > 0).map(Outage::Unassigned).or_else(failed)
    }

    /// Decides `cluster_state`.
    pub(super) fn judge_cluster(&mut self, cx: &Ctx) {
        let is_waiting = self.me().is_primary() && !self.is_ok();
        if is_waiting && self.now - self.started_at < STARTING_DELAY {
            return;
        }
        let (voters, reachable) =
            self.voters().fold((0, 0), |(all, up), (_, it)| (all + 1, up + usize::from(it.health == Health::Ok)));
        let outage = if reachable <= voters / 2 {
            self.outnumbered_at = self.now;
            Some(if voters == 0 { Outage::Unassigned(slots::SLOTS) } else { Outage::Minority { reachable, voters } })
        } else {
            self.gap_in_coverage().filter(|_| cx.settings.number("cluster-require-full-coverage") == 1)
        };
        let delay = self.timeout.clamp(REJOINING_DELAY.0, REJOINING_DELAY.1);
        if outage.is_none() && is_waiting && self.now - self.outnumbered_at < delay {
            return;
        }
        let was_ok = std::mem::replace(&mut self.outage, outage).is_none();
        match outage {
            None if !was_ok => self.note("cluster-ok", Tone::Good, &|text, me| text.serves(me)),
            Some(outage) if was_ok => {
                let failed = if let Outage::Failed(name) = outage { self.label(name) } else { String::new() };
                self.note("cluster-down", Tone::Bad, &|text, me| match outage {
                    Outage::Minority { reachable, voters } => text.outnumbered(me, reachable, voters),
                    Outage::Unassigned(count) => text.uncovered(me, count),
                    _ => text.owner_failed(me, &failed),
                });
            }
            _ => {}
        }
    }
}
