//! A replica's bid to replace its primary, and the other primaries' votes.

use super::message::{Body, Header};
use super::text::Text;
use super::{Health, Name, State};
use crate::log::Tone;
use glasskey_engine::Ctx;

/// The wait for the FAIL to reach everybody. Up to as much again is added at random, so that replicas do not tie.
const DELAY: i64 = 500;
/// The further wait for each replica that has more data.
const DELAY_PER_RANK: i64 = 1_000;
const SHORTEST_ELECTION: i64 = 2_000;

#[derive(Clone, Debug, Default)]
pub struct Election {
    /// When it asks for votes, in Unix milliseconds.
    pub begins: i64,
    /// How many of its primary's replicas have more data.
    pub rank: usize,
    /// Once it has asked.
    pub epoch: Option<u64>,
    pub votes: Vec<Name>,
    /// It has run out of time, or may not be held because the replica's data is too old.
    pub is_over: bool,
}

impl State {
    fn rank(&self, primary: Name) -> usize {
        self.replicas_of(primary).filter(|(_, it)| !it.never_stands && it.offset > self.me().offset).count()
    }

    /// Whether it has been without its primary for longer than `cluster-replica-validity-factor` allows.
    fn is_stale(&self, cx: &Ctx) -> bool {
        let factor = cx.settings.number("cluster-replica-validity-factor");
        let heartbeat = cx.settings.number("repl-ping-replica-period") * 1000;
        let down_for = || Some(cx.now - cx.upstream()?.changed_at?);
        let age = if cx.is_cut_off() { down_for() } else { cx.primary_silence() };
        factor > 0 && age.is_none_or(|age| age - self.timeout - heartbeat > self.timeout.saturating_mul(factor))
    }

    pub(super) fn tend_election(&mut self, cx: &mut Ctx) {
        let Some(primary) = self.me().primary.filter(|&primary| self.owners.has_any(primary)) else { return };
        let is_manual = self.may_stand_by_request();
        if !is_manual && (self.members[&primary].health != Health::Failed || self.me().never_stands) {
            return;
        }
        let (now, length, old) = (self.now, (2 * self.timeout).max(SHORTEST_ELECTION), self.label(primary));
        if !is_manual && self.is_stale(cx) {
            if self.election.replace(Election { is_over: true, ..Election::default() }).is_none_or(|it| it.begins > 0) {
                self.note("election-barred", Tone::Bad, &|text, me| text.too_stale(me, &old));
            }
            return;
        }
        let (rank, quorum) = (if is_manual { 0 } else { self.rank(primary) }, self.quorum());
        let mut election = match self.election.take().filter(|it| now - it.begins <= 2 * length) {
            Some(election) => election,
            None if is_manual => Election { begins: now, ..Election::default() },
            None => self.plan_election(primary, rank),
        };
        match election.epoch {
            _ if election.is_over => {}
            _ if now - election.begins > length => {
                election.is_over = true;
                let votes = election.votes.len();
                self.note("election-expired", Tone::Bad, &|text, me| text.expired(me, votes, quorum));
            }
            None if rank > election.rank => {
                election.begins += (rank - election.rank) as i64 * DELAY_PER_RANK;
                election.rank = rank;
            }
            None if now >= election.begins => {
                self.current_epoch += 1;
                let epoch = *election.epoch.insert(self.current_epoch);
                self.note("election", Tone::Plain, &|text, me| text.stands(me, epoch, &old, quorum));
                self.broadcast(&Body::VoteRequest { is_manual });
            }
            Some(epoch) if election.votes.len() >= quorum => {
                let (votes, voters) = (election.votes.len(), self.voters().count());
                self.note("elected", Tone::Good, &|text, me| text.elected(me, epoch, votes, voters, &old));
                self.me_mut().epoch = self.me().epoch.max(epoch);
                return self.take_over(cx, primary);
            }
            _ => {}
        }
        self.election = Some(election);
    }

    fn plan_election(&mut self, primary: Name, rank: usize) -> Election {
        let delay = DELAY + self.random.below(DELAY as usize) as i64 + rank as i64 * DELAY_PER_RANK;
        let (old, offset) = (self.label(primary), self.me().offset);
        self.note("election-delayed", Tone::Plain, &|text, me| text.waits(me, &old, delay, rank, offset));
        // Its fellow replicas rank themselves by its offset.
        let pong = Body::Pong(self.gossip(None));
        self.replicas_of(primary)
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|to| self.send(to, &pong));
        Election { begins: self.now + delay, rank, ..Election::default() }
    }

    pub(super) fn take_over(&mut self, cx: &mut Ctx, primary: Name) {
        let me = self.me_mut();
        (me.primary, me.was_replicated) = (None, true);
        self.election = None;
        cx.become_primary();
        self.hand_over(primary, Some(self.myself));
        self.end_manual(cx);
        self.judge_cluster(cx);
        self.announce();
    }

    pub(super) fn take_vote(&mut self, cx: &mut Ctx, header: &Header) {
        let is_voter = self.is_voter(header.name);
        if let Some(election) = self.election.as_mut().filter(|it| is_voter && it.epoch == Some(header.current_epoch)) {
            election.votes.push(header.name);
            self.tend_election(cx);
        }
    }

    pub(super) fn consider_vote(&mut self, header: &Header, is_manual: bool) {
        if !self.is_voter(self.myself) {
            return;
        }
        let (primary, epoch, current) = (header.claim.owner, header.current_epoch, self.current_epoch);
        let (candidate, old) = (&header.contact.label, self.label(primary));
        let known = self.members.get(&primary).filter(|_| self.members[&header.name].primary == Some(primary));
        let refusal: &dyn Fn(Text) -> String = match known {
            _ if epoch < current => &|text| text.epoch_is_past(current),
            _ if self.last_vote_epoch == current => &|text| text.has_voted().into(),
            None => &|text| text.is_no_replica(&old),
            Some(member) if member.health != Health::Failed && !is_manual => &|text| text.has_not_failed(&old),
            Some(member) if self.now - member.voted_at < 2 * self.timeout => &|text| text.voted_lately(&old),
            _ if self.outranker(&header.claim).is_some() => &|text| text.claim_is_stale().into(),
            _ => {
                (self.last_vote_epoch, self.member(primary).voted_at) = (epoch, self.now);
                self.note("vote", Tone::Plain, &|text, me| text.votes(me, candidate, epoch));
                return self.send(header.name, &Body::Vote);
            }
        };
        self.note("vote-denied", Tone::Warning, &|text, me| text.denies(me, candidate, epoch, &refusal(text)));
    }
}
