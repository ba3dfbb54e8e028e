//! A machine, and the process on it.

use crate::disk::Drive;
use crate::network::{Socket, Traffic};
use crate::{Halt, NodeId, Program, Time};
use glasskey_engine::{ClientId, Ctx, Engine};
use std::any::Any;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub ip: String,
    pub port: u16,
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.ip, self.port)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Server,
    Sentinel,
    /// It has a program and no engine.
    Client,
}

/// An open socket.
#[derive(Clone, Copy)]
pub struct End {
    pub peer: NodeId,
    pub traffic: Traffic,
    /// None if it is the program's.
    pub client: Option<ClientId>,
}

pub struct Node {
    /// It is the node's host name too.
    pub name: String,
    pub address: Address,
    pub purpose: Purpose,
    /// Its redis.conf, which is read at each start.
    pub conf: Vec<(String, String)>,
    pub drive: Drive,
    /// How it went down, while it is.
    pub halt: Option<Halt>,
    /// While it is up, unless it is a client.
    pub engine: Option<Engine>,
    pub ends: BTreeMap<Socket, End>,
    pub(crate) program: Option<Box<dyn Program>>,
    /// When the engine next has work.
    pub(crate) due: Option<Time>,
}

impl Node {
    pub fn is_up(&self) -> bool {
        self.halt.is_none()
    }

    /// The engine's state, to be looked at.
    pub fn context(&self) -> Option<&Ctx> {
        self.engine.as_ref().map(Engine::context)
    }

    /// Whether database 0 holds this key, expired or not.
    pub fn has_key(&self, key: &[u8]) -> bool {
        self.context().is_some_and(|cx| cx.keyspace.keys(0).get(key).is_some())
    }

    pub fn program<T: Program>(&self) -> Option<&T> {
        (self.program.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn program_mut<T: Program>(&mut self) -> Option<&mut T> {
        (self.program.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn socket_of(&self, client: ClientId) -> Option<Socket> {
        self.ends.iter().find(|(_, end)| end.client == Some(client)).map(|(&socket, _)| socket)
    }
}
