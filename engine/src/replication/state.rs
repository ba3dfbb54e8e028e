//! Replication as plain data, for whoever draws or explains it.

use crate::Engine;
use crate::clients::ClientId;

/// How far a replica's link has got. In the handshake, each step is named for the reply that it awaits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    /// Between attempts.
    #[default]
    Waiting,
    Connecting,
    Ping,
    Auth,
    Port,
    Address,
    Capabilities,
    Psync,
    /// The RDB file is being made or sent.
    Transfer,
    Streaming,
}

impl Step {
    /// What ROLE calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "connect",
            Self::Connecting => "connecting",
            Self::Transfer => "sync",
            Self::Streaming => "connected",
            _ => "handshake",
        }
    }
}

/// Why a resync could not be partial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gap {
    /// The replica had nothing to continue from.
    #[default]
    NoHistory,
    /// Its id is neither of the primary's.
    OtherHistory,
    /// It has the primary's previous id, but went on under it after the promotion. Only the primary can tell this.
    Diverged,
    /// The backlog no longer has what it missed.
    Behind,
    /// It has more than the primary ever sent.
    Ahead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resync {
    Partial,
    Full(Gap),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrimaryState {
    pub host: String,
    pub port: u16,
    pub step: Step,
    /// The connection, while there is one.
    pub client: Option<ClientId>,
    /// The bytes of the file that have come, and its length if that is known.
    pub transfer: (usize, Option<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplicaState {
    pub client: ClientId,
    pub host: String,
    pub port: i32,
    pub sent: u64,
    pub acked: u64,
    /// How it began. The primary knows the reason exactly, where the replica must infer it.
    pub resync: Resync,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplicationState {
    /// None on a primary.
    pub primary: Option<PrimaryState>,
    pub replicas: Vec<ReplicaState>,
    pub id: String,
    pub offset: u64,
    /// The id before the last promotion, and the offset up to which the two histories are one.
    pub previous: Option<(String, u64)>,
    /// The least and the greatest offset from which a replica can resync partly.
    pub backlog: Option<(u64, u64)>,
    /// How many resyncs it has finished as a replica, and how the last went.
    pub resyncs: u64,
    pub last_resync: Option<Resync>,
    /// Why the link to the primary last went down, until it is up again.
    pub link_error: Option<String>,
    /// As INFO has it.
    pub failover: &'static str,
}

impl Engine {
    #[doc(hidden)]
    pub fn replication(&self) -> ReplicationState {
        let (cx, own, offset) = (&self.cx, &self.cx.replication, self.cx.journal.offset);
        let primary = cx.upstream().map(|link| PrimaryState {
            host: link.host.clone(),
            port: link.port,
            step: link.step,
            client: link.client,
            transfer: link.transfer.progress(),
        });
        let replicas = cx.replicas().map(|(replica, host, port)| ReplicaState {
            client: replica.id,
            host: host.into(),
            port,
            sent: replica.sent,
            acked: replica.acked,
            resync: replica.resync,
        });
        ReplicationState {
            primary,
            replicas: replicas.collect(),
            id: own.id.clone(),
            offset,
            previous: own.previous.clone(),
            backlog: cx.backlog().map(|kept| (offset - kept as u64, offset)),
            resyncs: own.resyncs,
            last_resync: own.last_resync,
            link_error: own.link_error.clone(),
            failover: cx.failover_state(),
        }
    }
}
