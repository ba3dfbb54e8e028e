//! Flow control for the connections that stand for sockets. Each end says how much it has taken, so that neither a
//! long pipeline nor a program that never reads piles bytes up in the tab.

use super::Workspace;
use glasskey_engine::ClientId;
use glasskey_protocol::message::{Connection, Event, SOCKET_STEP};

const STEP: usize = SOCKET_STEP as usize;

#[derive(Default)]
struct Socket {
    client: Connection,
    id: ClientId,
    /// The input that its sender has not been told is dealt with.
    untaken: usize,
    /// The output that is not known to be delivered, and how much of it the engine was last told is unread.
    undelivered: usize,
    unread: usize,
    is_finished: bool,
}

#[derive(Default)]
pub struct Sockets(Vec<Socket>);

impl Sockets {
    fn with(&mut self, client: Connection, change: &dyn Fn(&mut Socket)) {
        self.0.iter_mut().find(|socket| socket.client == client).map(change);
    }

    pub fn has(&self, client: Connection) -> bool {
        self.0.iter().any(|socket| socket.client == client)
    }

    pub fn received(&mut self, client: Connection, bytes: usize) {
        self.with(client, &|socket| socket.untaken = socket.untaken.saturating_add(bytes));
    }

    pub fn sent(&mut self, client: Connection, bytes: usize) {
        self.with(client, &|socket| socket.undelivered = socket.undelivered.saturating_add(bytes));
    }

    pub fn delivered(&mut self, client: Connection, bytes: u32) {
        self.with(client, &|socket| socket.undelivered = socket.undelivered.saturating_sub(bytes as usize));
    }

    pub fn finish(&mut self, client: Connection) {
        self.with(client, &|socket| socket.is_finished = true);
    }

    pub fn forget(&mut self, client: Connection) {
        self.0.retain(|socket| socket.client != client);
    }
}

impl Workspace {
    pub(super) fn accept(&mut self, client: Connection, addresses: [String; 2], now: i64) {
        let id = self.engine.accept(addresses, now);
        self.engine.show_program(id);
        self.connections.push((client, id));
        self.sockets.0.push(Socket { client, id, ..Socket::default() });
    }

    pub(super) fn close_socket(&mut self, client: Connection) {
        self.disconnect(client);
        self.outbox.hold(Event::Closed { client });
    }

    /// After the engine's output has been taken. What this says waits for the commit, so a slow disk slows the sender.
    pub(super) fn tend_sockets(&mut self) {
        let mut ended = Vec::new();
        for socket in &mut self.sockets.0 {
            let Socket { client, id, .. } = *socket;
            // Less than a step may have been delivered with nothing said.
            let unread = socket.undelivered.saturating_sub(STEP);
            if std::mem::replace(&mut socket.unread, unread) != unread {
                self.engine.report_unread(id, unread);
            }
            if socket.is_finished && !self.engine.is_behind(id) {
                ended.push(client);
            } else if socket.untaken >= STEP && !self.engine.is_behind(id) && !self.engine.is_held(id) {
                self.outbox.hold(Event::Taken { client, bytes: std::mem::take(&mut socket.untaken) as u32 });
            }
        }
        ended.into_iter().for_each(|client| self.close_socket(client));
    }
}
