//! What one node believes about the cluster.

use super::manual::Manual;
use super::message::Tally;
use super::text::Text;
use super::{Election, Outage, Slots};
use crate::Address;
use crate::log::{Entry, Tone};
use crate::network::Socket;
use glasskey_engine::Ctx;
use glasskey_engine::random::Random;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The bus listens this far above the port for clients.
pub const BUS_OFFSET: u16 = 10_000;

/// The id of a node or of a shard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name([u32; 5]);

impl Name {
    pub(super) fn new(random: &mut Random) -> Self {
        Self([(); 5].map(|()| random.bits() as u32))
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|part| write!(formatter, "{part:08x}"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    #[default]
    Ok,
    /// PFAIL: this node has had no answer from it.
    Suspected,
    /// FAIL: nor has a majority of the primaries.
    Failed,
}

/// How to reach a node, and what to call it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contact {
    /// Empty once another node has answered in its place.
    pub ip: String,
    pub port: u16,
    pub bus_port: u16,
    /// Its name in the lab.
    pub label: String,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub socket: Socket,
    pub created: i64,
    pub is_connected: bool,
}

/// A node of the cluster, as another sees it. Times are Unix milliseconds.
#[derive(Default)]
pub struct Member {
    pub contact: Contact,
    pub shard: Name,
    /// Whose replica it is. None for a primary.
    pub primary: Option<Name>,
    /// Its config epoch: of two claims to a slot, the one with the higher wins.
    pub epoch: u64,
    pub health: Health,
    /// Its replication offset, as it last told it.
    pub offset: u64,
    /// Since when, and whether we are to say MEET. Until it answers, its name is made up.
    pub handshake: Option<(i64, bool)>,
    /// The primaries that have said it is unreachable, and when.
    pub reports: BTreeMap<Name, i64>,
    pub(super) never_stands: bool,
    pub(super) link: Option<Link>,
    pub(super) dialled_at: i64,
    /// When the unanswered PING was sent.
    pub(super) ping_sent: Option<i64>,
    pub(super) pong_at: i64,
    pub(super) heard_at: i64,
    pub(super) failed_at: i64,
    /// When we last voted for one of its replicas.
    pub(super) voted_at: i64,
    /// It has had a replica, and so should be lent one if it is left with none.
    pub(super) was_replicated: bool,
    pub(super) orphaned_at: Option<i64>,
}

impl Member {
    pub fn address(&self) -> Address {
        Address { ip: self.contact.ip.clone(), port: self.contact.port }
    }

    pub fn is_connected(&self) -> bool {
        self.link.is_some_and(|link| link.is_connected)
    }

    /// Whether both its name and its address are known.
    pub(super) fn is_identified(&self) -> bool {
        self.handshake.is_none() && !self.contact.ip.is_empty()
    }

    pub fn is_primary(&self) -> bool {
        self.primary.is_none() && self.handshake.is_none()
    }
}

/// What the bus has yet to do.
pub(super) enum Task {
    Dial(Name),
    Send(Socket, Vec<u8>),
    Close(Socket),
    Note(Entry),
}

pub struct State {
    pub myself: Name,
    /// With this node itself.
    pub members: BTreeMap<Name, Member>,
    pub owners: Slots,
    /// To whom.
    pub migrating: BTreeMap<u16, Name>,
    /// From whom.
    pub importing: BTreeMap<u16, Name>,
    pub current_epoch: u64,
    pub last_vote_epoch: u64,
    /// Why `cluster_state` is `fail`. None while it is `ok`.
    pub outage: Option<Outage>,
    /// This replica's latest bid to take over.
    pub election: Option<Election>,
    /// The slots whose owners have stopped claiming them. Any claim to one is believed, whatever its epoch.
    pub(super) disowned: Slots,
    pub(super) manual: Option<Manual>,
    /// Nodes that gossip may not bring back, and until when.
    pub(super) forgotten: BTreeMap<Name, i64>,
    /// The links that others dialled: whose each is, once that is known, and since when.
    pub(super) inbound: BTreeMap<Socket, (Option<Name>, i64)>,
    /// A server does not know its own address until another has reached it there.
    pub(super) knows_own_ip: bool,
    pub(super) started_at: i64,
    pub(super) outnumbered_at: i64,
    pub(super) tally: Tally,
    pub(super) tasks: Vec<Task>,
    /// It has gained slots. One announcement serves for all those of a pipeline.
    pub(super) has_news: bool,
    pub(super) random: Random,
    pub(super) now: i64,
    /// `cluster-node-timeout`.
    pub(super) timeout: i64,
}

impl State {
    pub(super) fn new(mut random: Random) -> Self {
        let myself = Name::new(&mut random);
        Self {
            myself,
            members: [(myself, Member { shard: Name::new(&mut random), ..Member::default() })].into(),
            owners: Slots::default(),
            migrating: BTreeMap::new(),
            importing: BTreeMap::new(),
            current_epoch: 0,
            last_vote_epoch: 0,
            outage: Some(Outage::Starting),
            election: None,
            disowned: Slots::default(),
            manual: None,
            forgotten: BTreeMap::new(),
            inbound: BTreeMap::new(),
            knows_own_ip: false,
            started_at: 0,
            outnumbered_at: 0,
            tally: Tally::default(),
            tasks: Vec::new(),
            has_news: false,
            random,
            now: 0,
            timeout: 0,
        }
    }

    /// Keeps only what nodes.conf holds.
    pub(super) fn reload(&mut self, now: i64) {
        let mut old = std::mem::replace(self, Self::new(Random::new(0)));
        let saved = old.members.into_iter().filter(|(_, member)| member.handshake.is_none()).map(|(name, member)| {
            let Member { contact, shard, primary, epoch, health, was_replicated, .. } = member;
            (
                name,
                Member { contact, shard, primary, epoch, health, was_replicated, failed_at: now, ..Member::default() },
            )
        });
        (self.myself, self.members, self.knows_own_ip) = (old.myself, saved.collect(), old.knows_own_ip);
        (self.owners, self.migrating, self.importing) = (old.owners, old.migrating, old.importing);
        (self.current_epoch, self.last_vote_epoch) = (old.current_epoch, old.last_vote_epoch);
        (self.random, self.started_at) = (old.random.fork(), now);
    }

    /// Takes from the engine what the rules depend on.
    pub(super) fn refresh(&mut self, cx: &Ctx, now: i64) {
        // Bounded, so that no multiple of it overflows.
        (self.now, self.timeout) = (now, cx.settings.number("cluster-node-timeout").min(1 << 40));
        self.me_mut().offset = cx.replication_offset();
    }

    pub fn me(&self) -> &Member {
        &self.members[&self.myself]
    }

    pub(super) fn me_mut(&mut self) -> &mut Member {
        self.member(self.myself)
    }

    pub(super) fn member(&mut self, name: Name) -> &mut Member {
        self.members.get_mut(&name).expect("a known node")
    }

    pub fn is_ok(&self) -> bool {
        self.outage.is_none()
    }

    pub fn owner(&self, slot: u16) -> Option<&Member> {
        self.members.get(&self.owners.get(slot)?)
    }

    /// A replica's primary if that is known, and otherwise the node itself.
    pub fn head_of(&self, name: Name) -> Name {
        let primary = self.members.get(&name).and_then(|member| member.primary);
        primary.filter(|primary| self.members.contains_key(primary)).unwrap_or(name)
    }

    pub fn replicas_of(&self, primary: Name) -> impl Iterator<Item = (Name, &Member)> {
        self.members.iter().filter(move |(_, it)| it.primary == Some(primary)).map(|(&name, it)| (name, it))
    }

    /// The primaries that have slots.
    pub fn voters(&self) -> impl Iterator<Item = (Name, &Member)> {
        self.members.iter().map(|(&name, it)| (name, it)).filter(|&(name, _)| self.is_voter(name))
    }

    pub(super) fn is_voter(&self, name: Name) -> bool {
        self.members.get(&name).is_some_and(Member::is_primary) && self.owners.has_any(name)
    }

    /// A majority of the voters.
    pub fn quorum(&self) -> usize {
        self.voters().count() / 2 + 1
    }

    pub(super) fn others(&self) -> Vec<Name> {
        self.members.keys().copied().filter(|&name| name != self.myself).collect()
    }

    pub(super) fn label(&self, name: Name) -> String {
        self.members.get(&name).map_or_else(|| name.to_string()[..8].into(), |member| member.contact.label.clone())
    }

    /// Logs an event. The sentence is given this node's own name.
    pub(super) fn note(&mut self, event: &'static str, tone: Tone, words: &dyn Fn(Text, &str) -> String) {
        let entry = Entry::new(0, None, event, tone, &|language| words(Text(language), &self.me().contact.label));
        self.tasks.push(Task::Note(entry));
    }

    /// Takes a new epoch for its own, without anybody's consent.
    pub(super) fn take_new_epoch(&mut self) -> u64 {
        self.current_epoch += 1;
        self.me_mut().epoch = self.current_epoch;
        self.current_epoch
    }

    /// The same, unless its epoch is already the highest.
    pub(super) fn bump_epoch(&mut self) -> bool {
        let highest = self.members.values().map(|member| member.epoch).fold(self.current_epoch, u64::max);
        let is_needed = self.me().epoch == 0 || self.me().epoch != highest;
        if is_needed {
            self.take_new_epoch();
        }
        is_needed
    }

    pub(super) fn drop_link(&mut self, name: Name) {
        let link = self.member(name).link.take();
        self.tasks.extend(link.map(|link| Task::Close(link.socket)));
    }

    pub(super) fn drop_inbound(&mut self, name: Name) {
        let links = self.inbound.extract_if(.., |_, (from, _)| *from == Some(name));
        self.tasks.extend(links.map(|(socket, _)| Task::Close(socket)));
    }

    pub(super) fn remove(&mut self, name: Name) {
        self.drop_link(name);
        self.drop_inbound(name);
        self.hand_over(name, None);
        self.migrating.retain(|_, to| *to != name);
        self.importing.retain(|_, from| *from != name);
        self.members.remove(&name);
        self.members.values_mut().for_each(|member| _ = member.reports.remove(&name));
    }
}
