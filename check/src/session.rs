//! Named clients of one server, which connect on first use and receive whole replies.

use glasskey_protocol::format::{self, Escapes, Options};
use glasskey_protocol::repeat::{Dice, Template};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::transcript::{Action, CLOSED, NO_REPLY};
use glasskey_protocol::words;
use std::collections::BTreeMap;

/// How long a reply that is due may take to come.
pub const PATIENCE_MS: u32 = 3000;
const MOST_REPEATS: u64 = 100_000;
const MOST_TIMERS: usize = 10_000;

/// A server's connections, as bytes. The methods panic if the server itself fails.
pub trait Server {
    fn connect(&mut self) -> usize;
    fn send(&mut self, connection: usize, bytes: &[u8]);
    fn close(&mut self, connection: usize);
    /// Returns once the server has acted on everything sent so far.
    fn settle(&mut self);
    /// Appends what has arrived, and returns whether the connection is still open.
    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool;
    /// Like [`read`](Self::read), but for a reply that is due: it waits for something to arrive.
    fn read_reply(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        self.settle();
        self.read(connection, into)
    }
    fn wait(&mut self, milliseconds: u32);
    /// On a virtual clock, while a client waits for a timer: the milliseconds until the next one.
    fn next_timer(&mut self) -> Option<u32> {
        None
    }
}

/// What has reached one client.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrivals {
    pub values: Vec<Value>,
    pub closed: bool,
}

impl Arrivals {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.closed
    }

    pub fn append(&mut self, later: Arrivals) {
        self.values.extend(later.values);
        self.closed |= later.closed;
    }

    /// The lines that a transcript shows under `command`.
    pub fn print(&self, command: &[Vec<u8>], escapes: Escapes) -> Vec<String> {
        let texts = self.values.iter().map(|value| format::plain(value, Options::for_command(command, escapes)));
        let notes = [(self.closed, CLOSED), (self.is_empty(), NO_REPLY)];
        let texts: Vec<_> = texts.chain(notes.iter().filter(|note| note.0).map(|note| note.1.into())).collect();
        texts.iter().flat_map(|text| text.trim_end().lines()).map(|line| line.trim_end().into()).collect()
    }
}

/// The count and the command of words that begin with redis-cli's repeat prefix.
pub fn repeated(words: &[Vec<u8>]) -> Option<(u64, &[Vec<u8>])> {
    let count = str::from_utf8(words.first()?).ok()?.parse().ok().filter(|&count| count <= MOST_REPEATS)?;
    (words.len() > 1).then(|| (count, &words[1..]))
}

pub struct Session {
    server: Box<dyn Server>,
    connections: BTreeMap<String, usize>,
}

impl Session {
    pub fn new(server: Box<dyn Server>) -> Session {
        Session { server, connections: BTreeMap::new() }
    }

    /// For a connection that does not get replies, such as a replica's.
    pub fn server(&mut self) -> &mut dyn Server {
        &mut *self.server
    }

    pub fn clients(&self) -> Vec<String> {
        self.connections.keys().cloned().collect()
    }

    /// Does what a step of a transcript says.
    pub fn perform(&mut self, client: &str, action: &Action) {
        match action {
            Action::Command(args) => self.send(client, args),
            Action::Raw(bytes) => self.send_raw(client, bytes),
            Action::Wait(milliseconds) => self.wait(*milliseconds),
            Action::Close => self.close(client),
            Action::Receive => {}
        }
    }

    /// Lets time pass until something reaches the client, or no timer is left that could bring it.
    pub fn time_out(&mut self, client: &str) -> Arrivals {
        let mut arrivals = self.receive(client);
        for _ in 0..MOST_TIMERS {
            let Some(milliseconds) = self.server.next_timer().filter(|_| arrivals.is_empty()) else { break };
            self.wait(milliseconds);
            arrivals = self.receive(client);
        }
        arrivals
    }

    pub fn send_raw(&mut self, client: &str, bytes: &[u8]) {
        self.begin(client, bytes);
        self.settle();
    }

    /// Sends without waiting for the server to act.
    pub fn begin(&mut self, client: &str, bytes: &[u8]) {
        let connection = *self.connections.entry(client.into()).or_insert_with(|| self.server.connect());
        self.server.send(connection, bytes);
    }

    pub fn settle(&mut self) {
        self.server.settle();
    }

    pub fn send(&mut self, client: &str, args: &[impl AsRef<[u8]>]) {
        let mut bytes = Vec::new();
        resp::encode_command(args, &mut bytes);
        self.send_raw(client, &bytes);
    }

    /// Sends words as a console does: so many times if a number comes first, with `{i}` and `{rand}` filled in.
    pub fn enter(&mut self, client: &str, words: &[Vec<u8>]) {
        const BATCH: usize = 64 << 10;
        let run =
            repeated(words).and_then(|(count, command)| Some((count, Template::new(&words::join(command)).ok()?)));
        let Some((count, template)) = run else { return self.send(client, words) };
        let (mut args, mut bytes, mut dice) = (Vec::new(), Vec::new(), Dice::default());
        for i in 1..=count {
            template.fill(i, 0, &mut || dice.roll(0), &mut args);
            resp::encode_command(&args, &mut bytes);
            if bytes.len() >= BATCH || i == count {
                self.send_raw(client, &std::mem::take(&mut bytes));
            }
        }
    }

    /// The reply to a command that has exactly one.
    pub fn call(&mut self, client: &str, args: &[impl AsRef<[u8]>]) -> Value {
        self.send(client, args);
        let [reply] = self.expect(client, 1).values.try_into().expect("one reply");
        reply
    }

    /// The reply to a line of words, as a transcript shows it.
    pub fn show(&mut self, client: &str, line: &str) -> String {
        let args = words::arguments(line.as_bytes()).expect("balanced quotes");
        format::plain(&self.call(client, &args), Options::for_command(&args, Escapes::Ascii)).trim_end().into()
    }

    /// The value of one of INFO's fields.
    pub fn info(&mut self, field: &str) -> String {
        let info = self.call("probe", &["INFO"]);
        let info = String::from_utf8_lossy(info.bytes().expect("a report"));
        let value = info.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        value.unwrap_or_else(|| panic!("INFO has no {field}")).into()
    }

    /// Like [`receive`](Self::receive), but gives this many values time to come: Redis answers FLUSHALL late.
    pub fn expect(&mut self, client: &str, count: usize) -> Arrivals {
        let mut arrivals = self.receive(client);
        for _ in 0..PATIENCE_MS {
            if arrivals.closed || arrivals.values.len() >= count {
                break;
            }
            self.wait(1);
            arrivals.append(self.receive(client));
        }
        arrivals
    }

    /// Everything that has reached the client since it was last asked.
    pub fn receive(&mut self, client: &str) -> Arrivals {
        self.finish(client, 0)
    }

    /// Waits for this many replies to what was [begun](Self::begin). Other clients may not have heard yet.
    pub fn finish(&mut self, client: &str, replies: usize) -> Arrivals {
        let mut arrivals = Arrivals::default();
        let Some(&connection) = self.connections.get(client) else { return arrivals };
        let (mut bytes, mut used) = (Vec::new(), 0);
        let mut idle_turns = 0;
        loop {
            let known = bytes.len();
            let read = if arrivals.values.len() < replies { Server::read_reply } else { Server::read };
            arrivals.closed = !read(&mut *self.server, connection, &mut bytes);
            while let Some((value, length)) = resp::parse(&bytes[used..]).expect("the server should speak RESP") {
                arrivals.values.push(value);
                used += length;
            }
            if arrivals.values.len() < replies && bytes.len() > known {
                continue;
            }
            if used == bytes.len() {
                break;
            }
            idle_turns = if bytes.len() == known { idle_turns + 1 } else { 0 };
            assert!(idle_turns < PATIENCE_MS, "the server left a reply unfinished");
            self.wait(1);
        }
        if arrivals.closed {
            self.close(client);
        }
        arrivals
    }

    pub fn close(&mut self, client: &str) {
        self.close_each(&[client]);
    }

    pub fn close_each(&mut self, clients: &[impl AsRef<str>]) {
        let open: Vec<_> = clients.iter().filter_map(|client| self.connections.remove(client.as_ref())).collect();
        open.iter().for_each(|&connection| self.server.close(connection));
        if !open.is_empty() {
            self.settle();
        }
    }

    /// Lets time pass, without waiting for the server to act on that.
    pub fn pause(&mut self, milliseconds: u32) {
        self.server.wait(milliseconds);
    }

    pub fn wait(&mut self, milliseconds: u32) {
        self.server.wait(milliseconds);
        self.server.settle();
    }
}
