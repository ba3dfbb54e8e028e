//! Who serves which slots, and who follows whom. Of two claims to a slot, the one with the higher epoch wins.

use super::message::{Body, Claim, Header};
use super::slots::{self, Slots};
use super::{Health, Name, Span, State, slot};
use crate::log::Tone;
use crate::network::Socket;
use glasskey_engine::Ctx;
use glasskey_engine::types::dict::Node as _;

/// How long a primary is without replicas before it is lent one, so that a failover has time to settle.
const ORPHAN_DELAY: i64 = 5_000;

/// Deletes the keys whose slots these are, and returns how many.
pub fn delete_keys(cx: &mut Ctx, is_doomed: &dyn Fn(u16) -> bool) -> usize {
    let keys = cx.keyspace.keys(0).iter().map(|object| object.key()).filter(|key| is_doomed(slot(key)));
    let keys: Vec<_> = keys.map(<[u8]>::to_vec).collect();
    cx.discard_keys(&keys);
    keys.len()
}

impl State {
    pub(super) fn assign(&mut self, span: Span, owner: Option<Name>) {
        self.owners.set(span, owner);
        self.disowned.set(span, None);
    }

    pub(super) fn hand_over(&mut self, from: Name, to: Option<Name>) {
        self.owners.of(from).collect::<Vec<_>>().into_iter().for_each(|span| self.assign(span, to));
    }

    /// Makes a newly started engine what nodes.conf says that it is.
    pub(super) fn resume_role(&mut self, cx: &mut Ctx) {
        match self.me().primary {
            Some(primary) => self.follow(cx, primary),
            None => {
                cx.become_primary();
                // Keys that it has loaded make their slots its own, if they are nobody's.
                for own in cx.keyspace.keys(0).iter().map(|object| slot(object.key())) {
                    if self.owners.get(own).is_none() {
                        self.assign((own, own), Some(self.myself));
                    }
                }
            }
        }
    }

    pub(super) fn follow(&mut self, cx: &mut Ctx, primary: Name) {
        let member = self.member(primary);
        member.was_replicated = true;
        let (shard, address) = (member.shard, member.address());
        let me = self.me_mut();
        (me.primary, me.shard) = (Some(primary), shard);
        self.migrating.clear();
        self.importing.clear();
        self.election = None;
        cx.follow_primary(&address.ip, address.port);
        self.end_manual(cx);
    }

    /// Believes what a node says of its own role.
    pub(super) fn take_role(&mut self, cx: &mut Ctx, header: &Header) {
        let sender = &self.members[&header.name];
        if let Some(primary) = header.primary.filter(|_| self.is_voter(header.name)) {
            let heir = self.members.get(&primary).filter(|heir| heir.shard == sender.shard);
            // It spoke before the failover that we have since heard of from somebody else.
            if heir.is_some() && header.claim.epoch < sender.epoch {
                return;
            }
            let heir = heir.map(|_| primary).filter(|&heir| heir != self.myself);
            self.hand_over(header.name, heir);
            if let Some(heir) = heir.map(|heir| self.member(heir)) {
                (heir.primary, heir.epoch) = (None, heir.epoch.max(header.claim.epoch));
            }
        }
        let sender = self.member(header.name);
        (sender.primary, sender.shard) = (header.primary, header.shard);
        if let Some(primary) = header.primary.and_then(|primary| self.members.get_mut(&primary)) {
            primary.was_replicated = true;
        }
        if self.me().primary == Some(header.name) {
            self.me_mut().shard = header.shard;
            let head = self.head_of(header.name);
            if head != header.name && head != self.myself {
                let (old, new) = (self.label(header.name), self.label(head));
                self.note("follow", Tone::Plain, &|text, me| text.follows_on(me, &old, &new));
                self.follow(cx, head);
            }
        }
    }

    /// The parts of a span that a claim wins, with who had each.
    fn won_by(&self, claim: &Claim, span: Span) -> Vec<(Span, Option<Name>)> {
        let mut won = Vec::new();
        for (run, owner) in self.owners.within(span).filter(|&(_, owner)| owner != Some(claim.owner)) {
            let is_outranked = owner.is_none_or(|owner| self.members[&owner].epoch < claim.epoch);
            for ((mut first, last), _) in self.disowned.within(run).filter(|(_, by)| is_outranked || by.is_some()) {
                // A slot that is being imported changes hands only by SETSLOT.
                for (&imported, _) in self.importing.range(first..=last) {
                    won.extend((first < imported).then(|| ((first, imported - 1), owner)));
                    first = imported + 1;
                }
                won.extend((first <= last).then_some(((first, last), owner)));
            }
        }
        won
    }

    pub(super) fn take_claim(&mut self, cx: &mut Ctx, claim: &Claim) {
        let (head, mut lost) = (self.head_of(self.myself), Slots::default());
        for (span, owner) in claim.spans.iter().flat_map(|&span| self.won_by(claim, span)).collect::<Vec<_>>() {
            self.assign(span, Some(claim.owner));
            lost.set(span, owner);
        }
        self.note_disowned(claim);
        if !lost.has_any(head) {
            return;
        }
        let (winner, loser, epoch) = (self.label(claim.owner), self.label(head), claim.epoch);
        let is_failover = self.members[&claim.owner].shard == self.me().shard;
        if !self.owners.has_any(head) && (is_failover || cx.settings.number("cluster-allow-replica-migration") == 1) {
            if head == self.myself {
                self.note("demoted", Tone::Warning, &|text, me| text.demoted(me, &winner, epoch));
            } else {
                self.note("follow", Tone::Plain, &|text, me| text.follows_winner(me, &loser, &winner, epoch));
            }
            self.follow(cx, claim.owner);
        } else if head == self.myself {
            let keys = delete_keys(cx, &|slot| lost.get(slot) == Some(head));
            // The end of an orderly migration is no news.
            if keys > 0
                || lost.of(head).any(|span| self.migrating.range(span.0..=span.1).count() < slots::len(span).into())
            {
                let count = lost.count(head);
                self.note("slots-lost", Tone::Warning, &|text, me| text.slots_lost(me, count, &winner, epoch, keys));
            }
        }
    }

    fn note_disowned(&mut self, claim: &Claim) {
        if self.disowned.has_any(claim.owner) || !self.owners.of(claim.owner).eq(claim.spans.iter().copied()) {
            self.owners.of(claim.owner).for_each(|span| self.disowned.set(span, Some(claim.owner)));
            for (run, owner) in claim.spans.iter().flat_map(|&span| self.owners.within(span)) {
                if owner == Some(claim.owner) {
                    self.disowned.set(run, None);
                }
            }
        }
    }

    /// A node that holds one of a claim's slots under a higher epoch.
    pub(super) fn outranker(&self, claim: &Claim) -> Option<Name> {
        let runs = claim.spans.iter().flat_map(|&span| self.owners.within(span));
        let held = runs.filter(|&(run, _)| self.disowned.within(run).any(|(_, by)| by.is_none()));
        held.filter_map(|(_, owner)| owner).find(|owner| self.members[owner].epoch > claim.epoch)
    }

    /// Answers a claim that is out of date with the one that beat it.
    pub(super) fn correct(&mut self, socket: Socket, claim: &Claim) {
        if let Some(owner) = self.outranker(claim).filter(|&owner| owner != claim.owner) {
            self.send_on(socket, &Body::Update(self.claim_of(owner)));
        }
    }

    pub(super) fn take_update(&mut self, cx: &mut Ctx, sender: Name, claim: &Claim) {
        if claim.owner != self.myself && self.members.get(&claim.owner).is_some_and(|it| it.epoch < claim.epoch) {
            let (teller, owner) = (self.label(sender), self.label(claim.owner));
            self.note("update", Tone::Plain, &|text, me| text.updated(me, &teller, &owner, claim.epoch));
            let member = self.member(claim.owner);
            (member.primary, member.epoch) = (None, claim.epoch);
            self.take_claim(cx, claim);
        }
    }

    /// Two primaries with one epoch could never settle a dispute, so the one with the lower id moves on.
    pub(super) fn settle_collision(&mut self, header: &Header) {
        let shared = header.claim.epoch;
        if self.me().is_primary() && self.me().epoch == shared && self.myself < header.name {
            let (epoch, other) = (self.take_new_epoch(), &header.contact.label);
            self.note("collision", Tone::Plain, &|text, me| text.collision(me, other, shared, epoch));
        }
    }

    fn sound_replicas(&self, primary: Name) -> impl Iterator<Item = Name> {
        self.replicas_of(primary).filter(|(_, it)| it.health != Health::Failed).map(|(name, _)| name)
    }

    /// Replica migration: of the replicas of the best-served primaries, the one with the lowest id goes to a primary
    /// that has lost all of its own.
    pub(super) fn adopt_orphan(&mut self, cx: &mut Ctx) {
        let Some(primary) = self.me().primary else { return };
        let served: Vec<_> = self.voters().map(|(name, _)| (name, self.sound_replicas(name).count())).collect();
        let (now, mut orphan) = (self.now, None);
        for &(name, replicas) in &served {
            let member = self.member(name);
            let is_orphan = replicas == 0 && member.was_replicated && member.health != Health::Failed;
            member.orphaned_at = is_orphan.then(|| member.orphaned_at.unwrap_or(now));
            orphan = orphan.or(member.orphaned_at.filter(|since| now - since > ORPHAN_DELAY).map(|_| name));
        }
        let Some(orphan) = orphan.filter(|_| self.is_ok()) else { return };
        let most = served.iter().map(|&(_, replicas)| replicas).max().unwrap_or(0);
        let spare = served.iter().filter(|it| it.1 == most).flat_map(|&(name, _)| self.sound_replicas(name)).min();
        if spare == Some(self.myself)
            && most as i64 > cx.settings.number("cluster-migration-barrier").max(1)
            && cx.settings.number("cluster-allow-replica-migration") == 1
        {
            let (old, new) = (self.label(primary), self.label(orphan));
            self.note("replica-migration", Tone::Plain, &|text, me| text.migrates(me, &old, &new));
            self.follow(cx, orphan);
        }
    }
}
