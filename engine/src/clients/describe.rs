//! What CLIENT LIST says of a connection.

use super::Client;
use super::pubsub::Topic;
use super::tracking::Mode;
use crate::error::until_nul;
use crate::resp::Args;
use crate::types::bytes::append;
use std::io::Write;

/// The kinds of client that CLIENT LIST, CLIENT KILL and the output limits tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Normal,
    Replica,
    PubSub,
    Primary,
}

/// Round figures, so that a client's size is the same on every platform.
const CLIENT_OVERHEAD: usize = 1024;
const NAME_OVERHEAD: usize = 64;

/// A connection's history. Times are Unix milliseconds.
#[derive(Default)]
pub struct Traffic {
    /// When it connected, and when it last sent anything. A host that did not say leaves it to the first bytes.
    pub times: Option<(i64, i64)>,
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub reads: u64,
    /// The commands it sent, and those that were run for it, inside transactions and scripts too.
    pub requests: u64,
    pub calls: u64,
    /// What the host has taken and the other end has not yet read.
    pub unread: usize,
    /// Since when that has been over the soft limit.
    pub slow_since: Option<i64>,
}

impl Traffic {
    #[inline]
    pub(crate) fn note(&mut self, bytes: usize, now: i64) {
        self.times.get_or_insert((now, now)).1 = now;
        self.bytes_in += bytes as u64;
        self.reads += u64::from(bytes > 0);
    }

    /// Its age, and how long it has been idle, in seconds.
    pub fn seconds(&self, now: i64) -> (i64, i64) {
        let (connected, active) = self.times.unwrap_or((now, now));
        ((now - connected).max(0) / 1000, (now - active).max(0) / 1000)
    }
}

impl Client {
    /// Its end of the socket. A connection with no socket is `local:<id>`.
    pub fn address(&self) -> String {
        self.socket.as_ref().map_or_else(|| format!("local:{}", self.id), |[remote, _]| remote.clone())
    }

    /// The server's end.
    pub fn local_address(&self) -> &str {
        self.socket.as_ref().map_or("local:0", |[_, local]| local)
    }

    pub fn class(&self) -> Class {
        if self.link.is_replica {
            Class::Replica
        } else if self.link.is_primary {
            Class::Primary
        } else if self.subscriptions.any() {
            Class::PubSub
        } else {
            Class::Normal
        }
    }

    /// The bytes that it has been sent and has not read.
    pub fn backlog(&self) -> usize {
        self.out.bytes().len() + self.traffic.unread
    }

    fn queued_bytes(&self) -> usize {
        self.transaction.iter().flat_map(|transaction| &transaction.queue).map(|(_, words)| words.args().size()).sum()
    }

    /// The bytes that it is holding: what it has sent and been sent, and the names that it has asked about.
    pub fn memory(&self) -> usize {
        let topics = Topic::ALL.into_iter().flat_map(|topic| self.subscriptions.names(topic));
        let prefixes = self.tracking.iter().flat_map(|tracking| &tracking.prefixes).map(Vec::as_slice);
        let names: usize =
            topics.chain(prefixes).chain(self.watches.keys()).map(|name| name.len() + NAME_OVERHEAD).sum();
        CLIENT_OVERHEAD + self.name.len() + self.input.len() + self.queued_bytes() + self.backlog() + names
    }

    fn flags(&self) -> String {
        let tracking = self.tracking.as_ref();
        let flags = [
            ('O', self.monitoring),
            ('S', self.link.is_replica),
            ('M', self.link.is_primary),
            ('P', self.subscriptions.any()),
            ('x', self.transaction.is_some()),
            ('b', self.is_held()),
            ('t', tracking.is_some()),
            ('R', tracking.is_some_and(|tracking| tracking.broken_redirect)),
            ('B', tracking.is_some_and(|tracking| tracking.mode == Mode::Broadcast)),
            ('d', self.watches.is_broken()),
            ('c', self.closing),
            ('r', self.reads_replica),
            ('e', self.no_evict),
            ('T', self.no_touch),
        ];
        let flags: String = flags.into_iter().filter_map(|(letter, set)| set.then_some(letter)).collect();
        if flags.is_empty() { "N".into() } else { flags }
    }

    /// `running` is the command that it is in the middle of, if any.
    pub fn describe(&self, now: i64, running: Args<'_>) -> Vec<u8> {
        let (id, traffic, mut line) = (self.id, &self.traffic, Vec::with_capacity(512));
        let field = |line: &mut Vec<u8>, name: &[u8], value: &[u8]| {
            line.push(b' ');
            append(line, name);
            line.push(b'=');
            append(line, value);
        };
        let numbers = |line: &mut Vec<u8>, names: &str, values: &[i64]| {
            for (name, &value) in names.as_bytes().split(|&byte| byte == b' ').zip(values) {
                field(line, name, itoa::Buffer::new().format(value).as_bytes());
            }
        };
        let text = |line: &mut Vec<u8>, name: &str, value: &[u8]| field(line, name.as_bytes(), until_nul(value));
        _ = write!(line, "id={id} addr={} laddr={} fd={id}", self.address(), self.local_address());
        text(&mut line, "name", &self.name);
        let (age, idle) = traffic.seconds(now);
        numbers(&mut line, "age idle", &[age, idle]);
        text(&mut line, "flags", self.flags().as_bytes());
        let [channels, patterns, shards] = Topic::ALL.map(|topic| self.subscriptions.names(topic).count());
        numbers(&mut line, "db sub psub ssub", &[self.db, channels, patterns, shards].map(|n| n as i64));
        let queue = self.transaction.as_ref().map(|transaction| &transaction.queue);
        numbers(
            &mut line,
            "multi watch",
            &[queue.map_or(-1, |queue| queue.len() as i64), self.watches.keys().count() as i64],
        );
        let mut request = Vec::new();
        if !running.is_empty() {
            running.clone().write(&mut request);
        }
        let (room, arguments) = (self.input.capacity() - self.input.len(), running.map(<[u8]>::len).sum());
        let sizes = [self.input.len() + request.len(), room, arguments, self.queued_bytes()];
        numbers(&mut line, "qbuf qbuf-free argv-mem multi-mem", &sizes.map(|n| n as i64));
        let (buffer, output, unread) = (self.out.capacity(), self.out.bytes().len(), traffic.unread);
        let sizes = [buffer, buffer, output, (unread > 0).into(), unread, 0, unread, self.memory()];
        numbers(&mut line, "rbs rbp obl oll omem omem-shared omem-unshared tot-mem", &sizes.map(|n| n as i64));
        text(&mut line, "events", if unread > 0 { b"rw" } else { b"r" });
        text(&mut line, "cmd", self.last_command.map_or("NULL", |row| row.name).as_bytes());
        text(&mut line, "user", &self.login.user);
        numbers(&mut line, "redir resp", &[self.redirect(), 2 + i64::from(self.resp3())]);
        text(&mut line, "lib-name", &self.lib_name);
        text(&mut line, "lib-ver", &self.lib_version);
        let totals = [0, traffic.bytes_in, traffic.bytes_out, traffic.calls, traffic.reads];
        numbers(&mut line, "io-thread tot-net-in tot-net-out tot-cmds read-events", &totals.map(u64::cast_signed));
        let pipelines = [traffic.requests, traffic.reads].map(u64::cast_signed);
        numbers(&mut line, "avg-pipeline-len-sum avg-pipeline-len-cnt", &pipelines);
        line
    }
}
