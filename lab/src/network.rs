//! Ordered byte streams between nodes, as TCP gives them.
//!
//! A cut link loses nothing by itself: what is sent waits, and goes once the link heals, unless its sender has given up
//! on the connection by then. What is sent in one piece arrives in one piece.

use crate::{NodeId, Time};
use glasskey_engine::random::Random;
use std::collections::BTreeMap;

/// Far slower than a real network's, so that a message can be seen on its way.
pub const USUAL_DELAY: u32 = 150;

/// One end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Socket(u32);

impl Socket {
    pub fn peer(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The port that its connection was dialled from.
    pub fn source_port(self) -> u16 {
        (32_768 + self.0 / 2 % 28_000) as u16
    }
}

/// Who dialled a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traffic {
    Client,
    /// A server: a replica, or one that migrates keys.
    Data,
    /// A sentinel, or the cluster bus.
    Control,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Payload {
    /// To this port.
    Open(u16),
    Opened,
    Data(Vec<u8>),
    Close,
}

#[derive(Clone, Debug)]
pub struct Packet {
    pub serial: u64,
    pub from: NodeId,
    pub to: NodeId,
    /// The sender's end.
    pub socket: Socket,
    pub traffic: Traffic,
    pub payload: Payload,
    pub sent: Time,
    pub arrives: Time,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub delay: u32,
    pub is_cut: bool,
    /// When the last packet each way arrives. None may overtake it.
    last: [Time; 2],
}

pub struct Network {
    /// The delay of each link that has none of its own.
    pub delay: u32,
    /// A packet takes up to this many hundredths longer than the delay.
    pub jitter: u32,
    links: BTreeMap<(NodeId, NodeId), Link>,
    flying: BTreeMap<(Time, u64), Packet>,
    waiting: Vec<Packet>,
    unpowered: Vec<NodeId>,
    serial: u64,
    sockets: u32,
    random: Random,
}

pub fn pair(one: NodeId, other: NodeId) -> (NodeId, NodeId) {
    (one.min(other), one.max(other))
}

impl Network {
    pub(crate) fn new(random: Random) -> Self {
        let (links, flying, waiting, unpowered) = Default::default();
        Self { delay: USUAL_DELAY, jitter: 10, links, flying, waiting, unpowered, serial: 0, sockets: 0, random }
    }

    pub fn link(&self, one: NodeId, other: NodeId) -> Link {
        self.links.get(&pair(one, other)).copied().unwrap_or(Link { delay: self.delay, is_cut: false, last: [0; 2] })
    }

    fn link_mut(&mut self, one: NodeId, other: NodeId) -> &mut Link {
        let link = self.link(one, other);
        self.links.entry(pair(one, other)).or_insert(link)
    }

    /// In order of arrival.
    pub fn flying(&self) -> impl Iterator<Item = &Packet> {
        self.flying.values()
    }

    /// Those that a cut link or a machine without power holds up.
    pub fn waiting(&self) -> &[Packet] {
        &self.waiting
    }

    pub fn set_delay(&mut self, one: NodeId, other: NodeId, delay: u32) {
        self.link_mut(one, other).delay = delay;
    }

    pub fn set_cut(&mut self, one: NodeId, other: NodeId, is_cut: bool, now: Time) {
        self.link_mut(one, other).is_cut = is_cut;
        self.reroute(now);
    }

    pub(crate) fn set_power(&mut self, node: NodeId, is_on: bool, now: Time) {
        self.unpowered.retain(|&other| other != node);
        if !is_on {
            self.unpowered.push(node);
            self.waiting.retain(|packet| packet.from != node);
        }
        self.reroute(now);
    }

    fn is_blocked(&self, packet: &Packet) -> bool {
        self.link(packet.from, packet.to).is_cut || self.unpowered.contains(&packet.to)
    }

    fn reroute(&mut self, now: Time) {
        let (stopped, flying) = std::mem::take(&mut self.flying).into_iter().partition(|(_, it)| self.is_blocked(it));
        self.flying = flying;
        let stopped: BTreeMap<_, _> = stopped;
        let waiting = std::mem::take(&mut self.waiting);
        stopped.into_values().chain(waiting).for_each(|packet| self.launch(packet, now));
    }

    /// The dialler's end of a new connection.
    pub(crate) fn socket(&mut self) -> Socket {
        self.sockets += 2;
        Socket(self.sockets)
    }

    pub(crate) fn send(
        &mut self,
        [from, to]: [NodeId; 2],
        socket: Socket,
        traffic: Traffic,
        payload: Payload,
        now: Time,
    ) {
        if payload == Payload::Close {
            let unsent: Vec<_> = self.waiting.extract_if(.., |packet| packet.socket == socket).collect();
            if unsent.iter().any(|packet| matches!(packet.payload, Payload::Open(_))) {
                return;
            }
        }
        self.serial += 1;
        self.launch(Packet { serial: self.serial, from, to, socket, traffic, payload, sent: now, arrives: now }, now);
    }

    fn launch(&mut self, packet: Packet, now: Time) {
        if self.is_blocked(&packet) {
            return self.waiting.push(packet);
        }
        let delay = if packet.from == packet.to { 0 } else { self.link(packet.from, packet.to).delay };
        let jitter = self.random.below((delay * self.jitter / 100) as usize + 1);
        let last = &mut self.link_mut(packet.from, packet.to).last[usize::from(packet.from < packet.to)];
        // At least a millisecond, so that no exchange can go on for ever within one instant.
        *last = (*last).max(now + (Time::from(delay) + jitter as Time).max(1));
        let arrives = *last;
        self.flying.insert((arrives, packet.serial), Packet { sent: now, arrives, ..packet });
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.flying.first_key_value().map(|(&(arrives, _), _)| arrives)
    }

    pub(crate) fn arrival(&mut self, now: Time) -> Option<Packet> {
        self.flying.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }
}
