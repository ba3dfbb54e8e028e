//! What a page needs in order to carry on with another engine, and a connection in order to outlast a failed commit.

use super::Workspace;
use glasskey_protocol::Bytes;
use glasskey_protocol::message::{Connection, Event};

#[derive(Default)]
pub struct Sessions {
    /// Each connection's session as of the last reply that was let go.
    released: Vec<(Connection, Vec<u8>)>,
    /// The journal's position when consoles were last told it.
    position: Option<u64>,
    has_had_console: bool,
}

impl Sessions {
    /// Notes an event as it leaves.
    pub fn release(&mut self, event: &Event) {
        match event {
            Event::Output { client, session: Some(update), .. } => {
                if let Some((_, session)) = self.released.iter_mut().find(|(own, _)| own == client) {
                    if update.whole {
                        session.clear();
                    }
                    session.extend_from_slice(&update.bytes);
                }
            }
            Event::Closed { client } => self.forget(*client),
            _ => {}
        }
    }

    pub fn forget(&mut self, client: Connection) {
        self.released.retain(|(own, _)| *own != client);
    }
}

impl Workspace {
    pub(super) fn connect(&mut self, client: Connection, label: Option<String>, session: &[Bytes]) {
        if label.is_some() {
            (self.sessions.has_had_console, self.sessions.position) = (true, None);
        }
        let session: Vec<u8> = session.iter().flatten().copied().collect();
        self.connections.push((client, self.engine.resume_connection(label, &session)));
        self.sessions.released.push((client, session));
    }

    /// Comes after the replies that it covers.
    pub(super) fn tell_position(&mut self) {
        let position = self.engine.position();
        if self.sessions.has_had_console && self.sessions.position.replace(position) != Some(position) {
            self.outbox.hold(Event::Position(position));
        }
    }

    /// Undoes what refused commands did to their connection, such as SELECT or SUBSCRIBE.
    /// A socket has no session to go back to, so it is closed.
    pub(super) fn rewind(&mut self, client: Connection) {
        if self.sockets.has(client) {
            return self.close_socket(client);
        }
        let released = self.sessions.released.iter().find(|(own, _)| *own == client);
        if let Some((id, (_, session))) = self.engine_id(client).zip(released) {
            self.engine.rewind_connection(id, session);
        }
    }
}
