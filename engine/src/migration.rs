//! A MIGRATE under way, and the connections that are kept for the next one.
//!
//! Redis does nothing else until the target has answered, which is what makes a move atomic. The engine cannot wait, so
//! it returns to its host and holds every client's input, and its own background work, until then. Its timeouts are in
//! real time, or a paused clock would hold them for ever.

use crate::Ctx;
use crate::clients::ClientId;
use crate::error::Error;
use crate::keyspace::{Access, Event};
use crate::outbound::Purpose;
use crate::resp::Request;
use crate::types::Text;

const MOST_SOCKETS: usize = 64;
/// How long an unused connection is kept.
const SOCKET_LIFE: i64 = 10_000;
const LONGEST_LINE: usize = 1023;

const NOT_CONNECTED: Error = Error::new("IOERR error or timeout connecting to the client");
const NOT_WRITTEN: Error = Error::new("IOERR error or timeout writing to target instance");
const NOT_READ: Error = Error::new("IOERR error or timeout reading to target instance");

/// What a MIGRATE asks for.
pub struct Order {
    pub host: String,
    pub port: u16,
    pub target_db: i64,
    /// The longest silence, in milliseconds.
    pub timeout: i64,
    pub is_copy: bool,
    /// An AUTH command, or nothing.
    pub login: Vec<u8>,
    pub keys: Request,
    /// A RESTORE for each key.
    pub restores: Vec<u8>,
}

struct Socket {
    client: ClientId,
    host: String,
    port: u16,
    /// What it is known to have selected.
    db: Option<i64>,
    expires: i64,
}

struct Move {
    order: Order,
    caller: ClientId,
    db: usize,
    /// None once it has closed.
    socket: Option<Socket>,
    is_connected: bool,
    /// How much the host last had yet to write.
    unsent: usize,
    may_retry: bool,
    gives_up: i64,
    /// How many replies, to AUTH and SELECT, are yet to come before the keys'.
    preamble: usize,
    /// One of those was an error, so the keys may have gone astray.
    is_astray: bool,
    /// Whether each key so far was restored.
    answers: Vec<bool>,
    refusal: Option<Error>,
    held: Vec<ClientId>,
}

#[derive(Default)]
pub struct Migration {
    current: Option<Box<Move>>,
    /// Least recently used first.
    idle: Vec<Socket>,
}

impl Migration {
    /// While this is so, the server does nothing else.
    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.current.is_some()
    }

    pub fn cached_sockets(&self) -> usize {
        self.idle.len()
    }

    /// In real time.
    #[inline]
    pub(crate) fn deadline(&self, real: i64) -> Option<i64> {
        match &self.current {
            Some(current) => Some(if current.socket.is_some() { current.gives_up } else { real }),
            None => self.idle.first().map(|socket| socket.expires),
        }
    }

    pub(crate) fn note_connected(&mut self, real: i64) {
        if let Some(current) = &mut self.current {
            (current.is_connected, current.gives_up) = (true, real.saturating_add(current.order.timeout));
        }
    }

    pub(crate) fn lose(&mut self, id: ClientId) {
        self.idle.retain(|socket| socket.client != id);
        self.current.iter_mut().for_each(|current| _ = current.socket.take_if(|socket| socket.client == id));
    }

    /// Takes a target's replies, which are lines, and returns how many bytes that was.
    pub(crate) fn hear(&mut self, id: ClientId, input: &[u8], real: i64) -> usize {
        let is_awaited = |current: &&mut Box<Move>| current.socket.as_ref().is_some_and(|socket| socket.client == id);
        let Some(current) = self.current.as_mut().filter(is_awaited) else { return input.len() };
        let mut used = 0;
        while !current.is_answered() {
            let rest = &input[used..input.len().min(used + LONGEST_LINE)];
            let end = rest.iter().position(|&byte| byte == b'\n').map(|end| end + 1);
            let Some(len) = end.or((rest.len() == LONGEST_LINE).then_some(LONGEST_LINE)) else { return used };
            current.take_reply(&rest[..len]);
            (used, current.gives_up) = (used + len, real.saturating_add(current.order.timeout));
        }
        input.len()
    }
}

impl Move {
    fn is_answered(&self) -> bool {
        self.answers.len() == self.order.keys.args().len()
    }

    fn take_reply(&mut self, line: &[u8]) {
        let error = line.strip_prefix(b"-");
        if let (Some(error), None) = (error, &self.refusal) {
            self.refusal = Some(Error::join(&[b"ERR Target instance replied with error: ", error]));
        }
        if self.preamble > 0 {
            self.preamble -= 1;
            self.is_astray |= error.is_some();
        } else {
            self.answers.push(error.is_none() && !self.is_astray);
        }
    }

    /// As in Redis, the target's error counts once a key has been answered, and wins over a failure after that.
    fn error(&mut self) -> Option<Error> {
        let failure = match (self.is_connected, &self.socket) {
            (false, Some(_)) => NOT_CONNECTED,
            (false, None) => NOT_WRITTEN,
            _ if self.socket.is_some() && self.unsent > 0 => NOT_WRITTEN,
            _ => NOT_READ,
        };
        self.refusal.take().filter(|_| !self.answers.is_empty()).or((!self.is_answered()).then_some(failure))
    }
}

impl Ctx {
    /// Sends the keys on their way. The current client must be blocked, and is answered when they have arrived.
    pub(crate) fn begin_migration(&mut self, order: Order) {
        let mut current = Box::new(Move {
            order,
            caller: self.client().id,
            db: self.db,
            socket: None,
            is_connected: false,
            unsent: 0,
            may_retry: true,
            gives_up: 0,
            preamble: 0,
            is_astray: false,
            answers: Vec::new(),
            refusal: None,
            held: Vec::new(),
        });
        self.send_keys(&mut current);
        self.migration.current = Some(current);
    }

    fn send_keys(&mut self, current: &mut Move) {
        let (order, idle) = (&current.order, &mut self.migration.idle);
        let kept = idle.iter().position(|socket| socket.host == order.host && socket.port == order.port);
        let kept = kept.map(|index| idle.remove(index));
        current.is_connected = kept.is_some();
        let socket = kept.unwrap_or_else(|| {
            let client = self.dial(Purpose::Migration, &order.host, order.port);
            Socket { client, host: order.host.clone(), port: order.port, db: None, expires: 0 }
        });
        let (mut opening, selects) = (order.login.clone(), socket.db != Some(order.target_db));
        if selects {
            Request::from_iter([b"SELECT", &*Text::digits(order.target_db)]).args().write(&mut opening);
        }
        if let Some(out) = self.clients.output(socket.client) {
            out.unframed(&opening);
            out.unframed(&order.restores);
        }
        current.preamble = usize::from(!order.login.is_empty()) + usize::from(selects);
        (current.socket, current.gives_up) = (Some(socket), self.real.saturating_add(order.timeout));
        (current.is_astray, current.refusal) = (false, None);
    }

    /// Holds the current client's input until the move ends. A replica's is only acknowledgements, which change no key.
    #[cold]
    pub(crate) fn hold_for_migration(&mut self) -> bool {
        let client = self.clients.current_mut();
        let is_exempt = client.link.is_replica || client.outbound == Some(Purpose::Migration);
        let Some(current) = self.migration.current.as_mut().filter(|_| !is_exempt) else { return false };
        if !client.is_held() {
            client.postponed = true;
            current.held.push(client.id);
        }
        true
    }

    /// Ends a move that has been answered or has failed, and closes the connections that are no longer worth keeping.
    #[inline]
    pub(crate) fn tend_migration(&mut self) {
        if self.migration.is_under_way() || !self.migration.idle.is_empty() {
            glasskey_protocol::later(|| self.review_migration());
        }
    }

    #[cold]
    fn review_migration(&mut self) {
        if let Some(mut current) = self.migration.current.take() {
            let peer = current.socket.as_ref().and_then(|socket| self.clients.get(socket.client));
            let unsent = peer.map_or(0, |peer| peer.traffic.unread);
            if std::mem::replace(&mut current.unsent, unsent) > unsent {
                current.gives_up = self.real.saturating_add(current.order.timeout);
            }
            // A kept connection may have died unnoticed, so one that closes with no key answered gets a second try.
            if current.socket.is_none() && current.answers.is_empty() && std::mem::take(&mut current.may_retry) {
                self.send_keys(&mut current);
            }
            if !current.is_answered() && current.socket.is_some() && self.real < current.gives_up {
                return self.migration.current = Some(current);
            }
            self.end_migration(*current);
        }
        while let Some(oldest) = self.migration.idle.first()
            && (oldest.expires <= self.real || self.migration.idle.len() > MOST_SOCKETS)
        {
            let oldest = self.migration.idle.remove(0);
            self.hang_up(oldest.client);
        }
    }

    fn end_migration(&mut self, mut current: Move) {
        let error = current.error();
        match current.socket.take() {
            Some(socket) if current.is_answered() => {
                let db = error.is_none().then_some(current.order.target_db);
                self.migration.idle.push(Socket { db, expires: self.real + SOCKET_LIFE, ..socket });
            }
            Some(socket) => self.hang_up(socket.client),
            None => {}
        }
        // The target has the keys even if whoever asked has gone.
        let is_orphan = !self.clients.enter(current.caller);
        if is_orphan {
            self.clients.enter_unnumbered();
        }
        if !current.order.is_copy {
            self.remove_moved(&current);
        }
        if is_orphan {
            self.clients.remove(0);
        } else if self.client().blocked.is_some() {
            self.give_up(current.caller, error);
        }
        self.serve_blocked();
        self.let_go(current.held);
    }

    fn remove_moved(&mut self, current: &Move) {
        self.db = current.db;
        let mut deletion = vec![&b"DEL"[..]];
        for (key, _) in current.order.keys.args().zip(&current.answers).filter(|(_, is_restored)| **is_restored) {
            self.slot(key, Access::Quiet).remove(Event::DEL);
            deletion.push(key);
        }
        self.call = Default::default();
        if deletion.len() > 1 {
            self.journal.record(current.db, &deletion);
        }
        if self.journal.end_unit(true) {
            self.client().link.written = self.journal.offset;
        }
    }
}
