//! What the bus carries. A message is its kind's name, a space, and the rest in postcard.

use super::state::{Contact, Task};
use super::{Health, Name, Span, State};
use crate::network::Socket;
use serde::{Deserialize, Serialize};

/// How many nodes a heartbeat tells of, besides all the suspects.
const RUMOURS: usize = 3;

/// Each kind's name on the bus and in CLUSTER INFO, in the order of that.
pub const KINDS: [(&str, &str); 10] = [
    ("PING", "ping"),
    ("PONG", "pong"),
    ("MEET", "meet"),
    ("FAIL", "fail"),
    ("PUBLISH", "publish"),
    ("AUTH-REQ", "auth-req"),
    ("AUTH-ACK", "auth-ack"),
    ("UPDATE", "update"),
    ("MFSTART", "mfstart"),
    ("PUBLISHSHARD", "publishshard"),
];

/// How many messages of each kind.
#[derive(Default)]
pub struct Tally {
    pub sent: [u64; KINDS.len()],
    pub received: [u64; KINDS.len()],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rumour {
    pub name: Name,
    pub contact: Contact,
    pub primary: Option<Name>,
    pub health: Health,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gossip {
    pub rumours: Vec<Rumour>,
    /// With the milliseconds for which each is to stay so.
    pub forgotten: Vec<(Name, i64)>,
}

/// A primary's word that these slots are its own.
#[derive(Clone, Serialize, Deserialize)]
pub struct Claim {
    pub owner: Name,
    pub epoch: u64,
    pub spans: Vec<Span>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Body {
    Ping(Gossip),
    Pong(Gossip),
    Meet(Gossip),
    Fail(Name),
    Publish {
        is_sharded: bool,
        channel: Vec<u8>,
        message: Vec<u8>,
    },
    /// If it is manual, the primary need not have failed.
    VoteRequest {
        is_manual: bool,
    },
    Vote,
    Update(Claim),
    StartManual,
}

impl Body {
    /// Its place in [`KINDS`].
    pub fn kind(&self) -> usize {
        match self {
            Self::Ping(_) => 0,
            Self::Pong(_) => 1,
            Self::Meet(_) => 2,
            Self::Fail(_) => 3,
            Self::Publish { is_sharded: false, .. } => 4,
            Self::VoteRequest { .. } => 5,
            Self::Vote => 6,
            Self::Update(_) => 7,
            Self::StartManual => 8,
            Self::Publish { is_sharded: true, .. } => 9,
        }
    }
}

/// What every message says of its sender.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub name: Name,
    pub contact: Contact,
    pub shard: Name,
    pub primary: Option<Name>,
    pub current_epoch: u64,
    /// A replica repeats its primary's.
    pub claim: Claim,
    pub offset: u64,
    pub never_stands: bool,
    /// It holds writes back for a manual failover, so its offset is final.
    pub is_paused: bool,
}

pub fn decode(bytes: &[u8]) -> Option<(Header, Body)> {
    postcard::from_bytes(bytes.splitn(2, |&byte| byte == b' ').nth(1)?).ok()
}

impl State {
    pub(super) fn claim_of(&self, owner: Name) -> Claim {
        let kept = self.owners.of(owner).flat_map(|span| self.disowned.within(span)).filter(|(_, by)| by.is_none());
        Claim { owner, epoch: self.members[&owner].epoch, spans: kept.map(|(span, _)| span).collect() }
    }

    pub(super) fn send_on(&mut self, socket: Socket, body: &Body) {
        let me = self.me();
        let header = Header {
            name: self.myself,
            contact: me.contact.clone(),
            shard: me.shard,
            primary: me.primary,
            current_epoch: self.current_epoch,
            claim: self.claim_of(self.head_of(self.myself)),
            offset: me.offset,
            never_stands: me.never_stands,
            is_paused: self.is_handing_over(),
        };
        let lead = [KINDS[body.kind()].0, " "].concat().into_bytes();
        self.tasks.extend(postcard::to_extend(&(header, body), lead).map(|bytes| Task::Send(socket, bytes)));
        self.tally.sent[body.kind()] += 1;
    }

    /// With no link, it is lost.
    pub(super) fn send(&mut self, to: Name, body: &Body) {
        if let Some(link) = self.members.get(&to).and_then(|member| member.link) {
            self.send_on(link.socket, body);
        }
    }

    pub(super) fn broadcast(&mut self, body: &Body) {
        for name in self.others() {
            if self.members[&name].handshake.is_none() {
                self.send(name, body);
            }
        }
    }

    /// Tells everybody of a change at once, with a PONG that nobody asked for.
    pub(super) fn announce(&mut self) {
        let gossip = self.gossip(None);
        self.broadcast(&Body::Pong(gossip));
    }

    pub(super) fn ping(&mut self, name: Name) {
        let (gossip, now) = (self.gossip(Some(name)), self.now);
        let member = self.member(name);
        member.ping_sent.get_or_insert(now);
        let body = if matches!(member.handshake, Some((_, true))) { Body::Meet(gossip) } else { Body::Ping(gossip) };
        self.send(name, &body);
    }

    pub(super) fn gossip(&mut self, listener: Option<Name>) -> Gossip {
        let (mut told, mut rest) = (Vec::new(), Vec::new());
        for (&name, member) in &self.members {
            let is_news = name != self.myself && Some(name) != listener;
            if is_news && member.is_identified() {
                if member.health == Health::Suspected { &mut told } else { &mut rest }.push(name);
            }
        }
        for _ in 0..RUMOURS.min(rest.len()) {
            told.push(rest.swap_remove(self.random.below(rest.len())));
        }
        let rumours = told.into_iter().map(|name| {
            let member = &self.members[&name];
            Rumour { name, contact: member.contact.clone(), primary: member.primary, health: member.health }
        });
        let forgotten = self.forgotten.iter().map(|(&name, until)| (name, until - self.now));
        Gossip { rumours: rumours.collect(), forgotten: forgotten.collect() }
    }
}
