//! A sentinel's connections to one instance, and what they say of its health.

use super::hello::{CHANNEL, HELLO_PERIOD};
use super::mind::Mind;
use super::settings::Settings;
use crate::line::{Heard, Line};
use crate::network::Socket;
use crate::{Address, Io, News, Time};
use glasskey_engine::Value;
use glasskey_protocol::resp;

pub const PING_PERIOD: Time = 1_000;
/// A connection is not given up as dead before it is this old.
const SHORTEST_LIFE: Time = 15_000;
const MOST_PENDING: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    Ping,
    Info,
    Opinion,
    /// Its effect is learnt from INFO, or not at all.
    Other,
}

struct Wire {
    line: Line<Ask>,
    is_open: bool,
    dialled_at: Time,
}

impl Wire {
    fn new(address: &Address) -> Self {
        Self { line: Line::new(address.clone()), is_open: false, dialled_at: 0 }
    }

    fn send(&mut self, io: &mut Io<'_>, settings: &Settings, commands: &[(&[&str], Ask)]) {
        let mut bytes = Vec::new();
        for (words, _) in commands {
            resp::encode_command(&[&[settings.spelling(words[0])], &words[1..]].concat(), &mut bytes);
        }
        self.line.send_encoded(io, bytes, commands.iter().map(|&(_, ask)| ask));
        if self.line.socket.is_none() {
            self.line.pending.clear();
        }
    }

    fn dial(&mut self, io: &mut Io<'_>, settings: &Settings, login: &[&str], name: &str, first: (&[&str], Ask)) {
        self.dialled_at = io.unix_now();
        let commands = [(login, Ask::Other), (&["CLIENT", "SETNAME", name], Ask::Other), first];
        self.send(io, settings, &commands[usize::from(login.is_empty())..]);
    }

    fn close_if_old(&mut self, io: &mut Io<'_>) {
        if io.unix_now() - self.dialled_at > SHORTEST_LIFE {
            self.line.close(io);
            self.is_open = false;
        }
    }
}

pub struct Link {
    commands: Wire,
    /// Subscribed to hello messages. Another sentinel publishes none.
    hellos: Option<Wire>,
    retried_at: Time,
    /// When the oldest PING without a valid reply was sent.
    pub waits_since: Option<Time>,
    pinged_at: Time,
    /// The last reply to a PING, and the last valid one.
    pub answered_at: Time,
    pub available_at: Time,
    overheard_at: Time,
}

impl Link {
    pub fn new(address: &Address, is_server: bool, now: Time) -> Self {
        Self {
            commands: Wire::new(address),
            hellos: is_server.then(|| Wire::new(address)),
            retried_at: 0,
            waits_since: Some(now),
            pinged_at: 0,
            answered_at: now,
            available_at: now,
            overheard_at: now,
        }
    }

    fn wires(&self) -> impl Iterator<Item = &Wire> {
        [&self.commands].into_iter().chain(&self.hellos)
    }

    pub fn holds(&self, socket: Socket) -> bool {
        self.wires().any(|wire| wire.line.socket == Some(socket))
    }

    pub fn is_connected(&self) -> bool {
        self.wires().all(|wire| wire.is_open)
    }

    pub fn pending(&self) -> usize {
        self.commands.line.pending.len()
    }

    pub fn has_room(&self) -> bool {
        self.is_connected() && self.pending() < MOST_PENDING
    }

    pub fn awaits(&self, ask: Ask) -> bool {
        self.commands.line.pending.iter().any(|&(_, pending)| pending == ask)
    }

    /// For how long it has failed to answer.
    pub fn silence(&self, now: Time) -> Time {
        self.waits_since.or((!self.is_connected()).then_some(self.available_at)).map_or(0, |since| now - since)
    }

    /// In one packet.
    pub fn send(&mut self, io: &mut Io<'_>, settings: &Settings, commands: &[(&[&str], Ask)]) {
        self.commands.send(io, settings, commands);
    }

    /// Forgets its connections, which are then closed and made again.
    pub fn drop_connections(&mut self) {
        [&mut self.commands].into_iter().chain(&mut self.hellos).for_each(|wire| *wire = Wire::new(&wire.line.address));
    }

    /// Connects, pings, and gives up connections that seem dead.
    pub fn tend(&mut self, mind: &Mind, io: &mut Io<'_>, settings: &Settings) {
        if self.wires().any(|wire| wire.line.socket.is_none()) && mind.since(self.retried_at) >= PING_PERIOD {
            self.connect(mind, io, settings);
        }
        let period = settings.down_after.min(PING_PERIOD);
        if self.has_room() && mind.since(self.answered_at) > period && mind.since(self.pinged_at) > period / 2 {
            self.send(io, settings, &[(&["PING"], Ask::Ping)]);
            self.note_ping(mind.now);
        }
        if self.waits_since.is_some_and(|since| mind.since(since.max(self.answered_at)) > settings.down_after / 2) {
            self.commands.close_if_old(io);
        }
        if let Some(hellos) = self.hellos.as_mut().filter(|_| mind.since(self.overheard_at) > 3 * HELLO_PERIOD) {
            hellos.close_if_old(io);
        }
    }

    fn connect(&mut self, mind: &Mind, io: &mut Io<'_>, settings: &Settings) {
        self.retried_at = mind.now;
        let login = if self.hellos.is_some() { settings.login() } else { Vec::new() };
        let name = |purpose| format!("sentinel-{}-{purpose}", &mind.id[..8]);
        if self.commands.line.socket.is_none() {
            self.commands.dial(io, settings, &login, &name("cmd"), (&["PING"], Ask::Ping));
            self.note_ping(mind.now);
        }
        if let Some(hellos) = self.hellos.as_mut().filter(|hellos| hellos.line.socket.is_none()) {
            hellos.dial(io, settings, &login, &name("pubsub"), (&["SUBSCRIBE", CHANNEL], Ask::Other));
        }
    }

    fn note_ping(&mut self, now: Time) {
        self.pinged_at = now;
        self.waits_since.get_or_insert(now);
    }

    pub fn hear(&mut self, socket: Socket, news: News<'_>, now: Time) -> Vec<Heard<Ask>> {
        let wire = match &mut self.hellos {
            Some(hellos) if hellos.line.socket == Some(socket) => {
                self.overheard_at = now;
                hellos
            }
            _ => &mut self.commands,
        };
        wire.is_open = !matches!(news, News::Closed);
        wire.line.hear(news)
    }

    /// A server that is loading, or has lost its own primary, is still there.
    pub fn take_pong(&mut self, reply: &Value, now: Time) {
        self.answered_at = now;
        if let Value::Status(text) | Value::Error(text) = reply
            && ["PONG", "LOADING", "MASTERDOWN"].iter().any(|word| text.starts_with(word.as_bytes()))
        {
            (self.available_at, self.waits_since) = (now, None);
        }
    }
}
