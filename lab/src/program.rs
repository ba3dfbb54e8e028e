//! What runs on a node beside its engine, or without one: a sentinel's mind, the cluster bus, an application.

use crate::log::{Tone, Words};
use crate::network::Socket;
use crate::{Address, Node, NodeId, Time, World};
use glasskey_engine::Value;
use glasskey_engine::random::Random;
use std::any::Any;

/// How often an application looks up while the workload is off.
const IDLE: Time = 200;

pub enum News<'a> {
    /// Another node has connected to the port that the program [listens on](Program::port).
    Accepted,
    Connected,
    /// What the peer sent in one piece. From an engine, that is whole replies.
    Data(&'a [u8]),
    /// Refused, or closed by the peer.
    Closed,
}

/// It outlasts its node's restarts, and so stands for its own files too.
pub trait Program: Any {
    /// The node has started, with a new engine and no sockets. Forget what a real process would not have saved.
    fn start(&mut self, io: &mut Io<'_>);

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>);

    /// When to [`tick`](Self::tick), which must move it on.
    fn deadline(&self) -> Option<Time>;

    fn tick(&mut self, io: &mut Io<'_>);

    fn port(&self) -> Option<u16> {
        None
    }
}

/// All that a program can reach: its own node, and the others only through sockets.
pub struct Io<'a> {
    pub(crate) world: &'a mut World,
    pub id: NodeId,
}

impl Io<'_> {
    pub fn now(&self) -> Time {
        self.world.now
    }

    pub fn unix_now(&self) -> i64 {
        self.world.unix_now()
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.world.random
    }

    pub fn node(&mut self) -> &mut Node {
        &mut self.world.nodes[self.id]
    }

    /// Sets when an application's next request is due, by the workload's rate. False while the workload is off.
    pub fn pace(&self, due: &mut Time) -> bool {
        let interval = 1000u32.checked_div(self.world.workload);
        *due = self.now() + interval.map_or(IDLE, |interval| interval.max(1).into());
        interval.is_some()
    }

    /// Bytes may be sent at once. None if no machine has that address.
    pub fn dial(&mut self, address: &Address) -> Option<Socket> {
        self.world.dial(self.id, &address.ip, address.port, None)
    }

    pub fn send(&mut self, socket: Socket, bytes: Vec<u8>) {
        self.world.send(self.id, socket, bytes);
    }

    pub fn close(&mut self, socket: Socket) {
        self.world.close(self.id, socket);
    }

    /// Runs a command on the node's own engine.
    pub fn call(&mut self, words: &[impl AsRef<[u8]>]) -> Value {
        self.world.call(self.id, words)
    }

    /// What people call the node at this address.
    pub fn name_of(&self, address: &Address) -> String {
        self.world.find(&address.ip).map_or_else(|| address.to_string(), |id| self.world.nodes[id].name.clone())
    }

    pub fn note(&mut self, event: &'static str, tone: Tone, words: Words<'_>) {
        self.world.note(Some(self.id), event, tone, words);
    }
}
