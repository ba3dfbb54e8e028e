//! How the lab's clients find their primary, and the client that reads its own writes from a replica.

use crate::app::{PATIENCE, Redirect, Route};
use crate::line::{Heard, Line};
use crate::network::Socket;
use crate::{Address, Io, News, Program, Time};
use glasskey_engine::Value;
use glasskey_protocol::resp;

pub const KEY: &str = "balance";
/// The timeout of a WAIT or WAITAOF.
pub const LONGEST_WAIT: Time = 4_000;
/// Between one read and the next write.
const REST: Time = 800;

/// Keeps to one server. If that turns out to be a replica, it asks whose, with ROLE.
pub struct Finder {
    pub address: Address,
    question: Option<Line<()>>,
}

impl Finder {
    pub fn new(address: Address) -> Self {
        Self { address, question: None }
    }
}

impl Route for Finder {
    fn target(&mut self, _: &mut Io<'_>, _: &[u8]) -> Option<Address> {
        Some(self.address.clone())
    }

    fn failed(&mut self, io: &mut Io<'_>, at: &Address, error: Option<&[u8]>) -> Option<Redirect> {
        if *at == self.address && self.question.is_none() && error?.starts_with(b"READONLY") {
            self.question.insert(Line::new(at.clone())).send(io, &["ROLE"], ());
        }
        None
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.question.as_mut().filter(|line| line.socket == Some(socket)) else { return };
        let Some(heard) = line.hear(news).pop() else { return };
        if let Heard::Reply((), Value::Array(role)) = heard
            && let [_, Value::Bulk(host), Value::Integer(port), ..] = &role[..]
        {
            let address = Address { ip: String::from_utf8_lossy(host).into(), port: *port as u16 };
            self.address = Some(address).filter(|it| io.name_of(it) != it.to_string()).unwrap_or(line.address.clone());
        }
        line.close(io);
        self.question = None;
    }

    fn reset(&mut self) {
        self.question = None;
    }
}

/// What the reader does between its write and its read.
#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    None,
    Wait,
    WaitAof,
}

#[derive(Clone, Copy)]
enum Asked {
    Set,
    Wait,
    Get,
}

/// Since its care last changed.
#[derive(Default)]
pub struct Tally {
    pub fresh: usize,
    pub stale: usize,
    /// What it last read, and had written by then.
    pub last: Option<(u64, u64)>,
    /// How many replicas the last wait counted, and how long after the write was sent.
    pub wait: Option<(i64, Time)>,
}

/// Writes the next number to the primary, and as soon as that is answered reads it from a replica.
pub struct Reader {
    pub finder: Finder,
    pub care: Care,
    pub tally: Tally,
    /// To the primary, and to the replica.
    lines: [Line<Asked>; 2],
    written: u64,
    began: Time,
    due: Time,
}

impl Reader {
    pub fn new(primary: Address, replica: Address) -> Self {
        let (finder, lines) = (Finder::new(primary.clone()), [primary, replica].map(Line::new));
        Self { finder, care: Care::None, tally: Tally::default(), lines, written: 0, began: 0, due: 0 }
    }

    /// Abandons the round under way, which would be counted under the wrong care.
    pub fn change_care(&mut self, io: &mut Io<'_>, care: Care) {
        self.lines.iter_mut().filter(|line| !line.pending.is_empty()).for_each(|line| _ = line.close(io));
        (self.care, self.tally, self.due) = (care, Tally::default(), io.now());
    }

    fn write(&mut self, io: &mut Io<'_>) {
        (self.written, self.began) = (self.written + 1, io.now());
        let (mut bytes, timeout) = (Vec::new(), LONGEST_WAIT.to_string());
        resp::encode_command(&["SET", KEY, &self.written.to_string()], &mut bytes);
        self.lines[0].send_encoded(io, bytes, [Asked::Set]);
        match self.care {
            Care::None => {}
            Care::Wait => self.lines[0].send(io, &["WAIT", "2", &timeout], Asked::Wait),
            Care::WaitAof => self.lines[0].send(io, &["WAITAOF", "1", "2", &timeout], Asked::Wait),
        }
    }

    fn take(&mut self, io: &mut Io<'_>, asked: Asked, reply: &Value) {
        match (asked, reply) {
            (_, Value::Error(error)) => {
                self.finder.failed(io, &self.lines[0].address, Some(error));
                self.lines[0].close(io);
                self.due = io.now() + REST;
            }
            (Asked::Set, _) if self.care != Care::None => {}
            (Asked::Get, _) => {
                let text = if let Value::Bulk(text) = reply { &text[..] } else { b"" };
                let read = String::from_utf8_lossy(text).parse().unwrap_or(0);
                *if read == self.written { &mut self.tally.fresh } else { &mut self.tally.stale } += 1;
                (self.tally.last, self.due) = (Some((read, self.written)), io.now() + REST);
            }
            _ => {
                let count = if let Value::Array(counts) = reply { counts.last() } else { Some(reply) };
                if let Some(&Value::Integer(count)) = count {
                    self.tally.wait = Some((count, io.now() - self.began));
                }
                self.lines[1].send(io, &["GET", KEY], Asked::Get);
            }
        }
    }
}

impl Program for Reader {
    fn start(&mut self, io: &mut Io<'_>) {
        self.lines = self.lines.each_ref().map(|line| Line::new(line.address.clone()));
        self.finder.reset();
        self.due = io.now();
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some(line) = self.lines.iter_mut().find(|line| line.socket == Some(socket)) else {
            return self.finder.hear(io, socket, news);
        };
        for heard in line.hear(news) {
            match heard {
                Heard::Reply(asked, reply) => {
                    self.take(io, asked, &reply);
                    if matches!(reply, Value::Error(_)) {
                        break;
                    }
                }
                _ => self.due = io.now() + REST,
            }
        }
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }

    /// A round has ended, or has taken too long.
    fn tick(&mut self, io: &mut Io<'_>) {
        self.lines.iter_mut().filter(|line| !line.pending.is_empty()).for_each(|line| _ = line.close(io));
        if self.lines[0].address != self.finder.address {
            self.lines[0].close(io);
            self.lines[0] = Line::new(self.finder.address.clone());
        }
        if io.pace(&mut self.due) {
            self.due = io.now() + LONGEST_WAIT + PATIENCE;
            self.write(io);
        }
    }
}
