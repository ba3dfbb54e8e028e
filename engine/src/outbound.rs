//! Connections that the server opens itself. Each is one of its clients, whose bytes go to whatever asked for it.

use crate::clients::ClientId;
use crate::{Ctx, Engine};
use std::collections::VecDeque;

/// A connection that the engine wants its host to open.
///
/// Its bytes flow as any client's do, through [`Engine::receive`] and [`Engine::drain_output`]. The host calls
/// [`Engine::dialled`] once it is connected, and keeps any output that comes sooner. If it is refused, fails or is closed
/// by the peer, the host calls [`Engine::disconnect`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dial {
    /// The client that stands for it.
    pub client: ClientId,
    /// A name or an address, as the user gave it.
    pub host: String,
    /// The TCP port.
    pub port: u16,
}

/// What an outbound connection is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A replica's link to its primary.
    Primary,
    /// To the target of a MIGRATE.
    Migration,
}

#[derive(Default)]
pub struct Dialler {
    pub is_allowed: bool,
    wanted: VecDeque<Dial>,
}

impl Ctx {
    /// Asks the host for a connection. Only if [`Dialler::is_allowed`]. Write to it with `clients.output`, and end it
    /// with [`hang_up`](Self::hang_up).
    pub fn dial(&mut self, purpose: Purpose, host: &str, port: u16) -> ClientId {
        let client = self.clients.add(None);
        if let Some(own) = self.clients.get_mut(client) {
            own.outbound = Some(purpose);
            own.traffic.note(0, self.now);
        }
        self.dialler.wanted.push_back(Dial { client, host: host.into(), port });
        client
    }

    /// The current client is now connected.
    fn greet_peer(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Primary => self.greet_primary(),
            Purpose::Migration => self.migration.note_connected(self.real),
        }
    }

    /// Takes what the current client's peer has sent, and returns how much of it was used. The rest comes again.
    #[cold]
    pub(crate) fn hear_peer(&mut self, purpose: Purpose, input: &[u8]) -> usize {
        match purpose {
            Purpose::Primary => glasskey_protocol::later(|| self.hear_primary(input)),
            Purpose::Migration => self.migration.hear(self.clients.current().id, input, self.real),
        }
    }

    /// A client is leaving, at either end's wish. This may come more than once.
    pub(crate) fn release_peer(&mut self, id: ClientId) {
        match self.clients.get(id).and_then(|client| client.outbound) {
            Some(Purpose::Primary) => self.lose_primary(id),
            Some(Purpose::Migration) => self.migration.lose(id),
            None => {}
        }
    }
}

impl Engine {
    /// Promises to open the connections that [`next_dial`](Self::next_dial) asks for. Without this, the commands that
    /// need one are refused.
    pub fn allow_dialling(&mut self) {
        if !std::mem::replace(&mut self.cx.dialler.is_allowed, true) {
            self.cx.adopt_replicaof();
        }
    }

    /// The next connection to open. After each input, take them all before [`drain_output`](Self::drain_output).
    pub fn next_dial(&mut self) -> Option<Dial> {
        self.cx.dialler.wanted.pop_front()
    }

    /// Says that a [`Dial`] is connected, with the peer's address and then our own.
    pub fn dialled(&mut self, client: ClientId, addresses: [String; 2], now: i64) {
        self.advance(now);
        if self.cx.clients.enter(client)
            && let Some(purpose) = self.cx.client().outbound.filter(|_| !self.cx.clients.current().closing)
        {
            self.cx.client().socket = Some(addresses);
            self.cx.greet_peer(purpose);
        }
        self.resume();
    }
}
