//! What a console has printed. The oldest entries go first, so that neither the page nor its memory keeps growing.

use super::Command;
use super::script::Fault;
use super::session::Summary;
use glasskey_protocol::format::{self, Options, prints_raw};
use glasskey_protocol::message::{Cause, Status};
use glasskey_protocol::resp::{self, Reader, Token, Value, encode_command};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many rows of a reply show before it folds.
pub const FOLD_ROWS: usize = 250;
/// A reply with more tokens than this is not read to its end as it arrives, unless others follow it.
pub const MOST_TOKENS_READ: usize = 5000;
const MOST_ENTRIES: usize = 400;
const MOST_ROWS: usize = 3000;
const MOST_BYTES: usize = 48 << 20;
/// More pushes than this between two frames are a flood, of which only the last few get entries of their own.
const FLOOD: usize = 50;
const LAST_OF_FLOOD: usize = 5;
/// A flood's entry stops growing here, and another begins.
const FLOOD_BYTES: usize = 4 << 20;

/// Something the console itself has to say.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Closed,
    /// It closed while a command was waiting for its reply.
    Unanswered,
    Interrupted,
    TransactionLost,
    /// The engine was replaced, and this is what that meant for the console.
    Replaced(Cause, Effect),
    /// No engine could be started for a command.
    NoEngine,
    /// This many queued commands were not run.
    Dropped(usize),
    /// This many were sent ahead of their turn, and never answered.
    Unconfirmed(u64),
    /// A repeat count that redis-cli refuses.
    BadCount,
    /// A long run of a command whose replies cannot be counted.
    Uncountable,
    /// Too long a run for a console that follows redirects.
    Unfollowable,
    /// To this slot's node.
    Redirected(u16, String),
    /// A click had commands to run, and no console was free for them.
    AllBusy,
    /// Sample data left this key of the visitor's alone.
    Kept(String),
    /// What came of commands that were not shown.
    Summary(String),
}

/// In redis-cli's words, so that it reads the same in a transcript.
pub fn redirected(slot: u16, address: &str) -> String {
    format!("-> Redirected to slot [{slot}] located at {address}")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Its command left no trace in the data.
    NothingKept,
    /// The same, of one that was blocked.
    WaitEnded,
    Unknown,
    RunEnded,
    TransactionSpoiled,
    StillListening,
}

/// A command that was answered with an error, or an EXEC with one among its replies.
#[derive(Debug, PartialEq)]
pub struct Failure {
    /// As they were sent: with no repeat prefix, and with placeholders filled in.
    pub args: Command,
    pub reply: Value,
    /// The console's database, protocol and so on when it sent the command, and the failed calls that followed.
    pub status: Status,
}

impl Failure {
    fn of(args: Command, wire: &Wire, status: &Status) -> Option<Rc<Self>> {
        let may_fail = wire.head()?.is_error() || status.transaction;
        let (reply, _) = resp::parse(may_fail.then(|| Reader { rest: &wire.0 }.skip(MOST_TOKENS_READ))??).ok()??;
        let failed = reply.items().iter().chain([&reply]).any(|reply| matches!(reply, Value::Error(_)));
        failed.then(|| Rc::new(Self { args, reply, status: status.clone() }))
    }
}

/// RESP as it arrived. It is read only as far as it is shown.
#[derive(Clone, Debug, Default)]
pub struct Wire(pub Rc<[u8]>);

/// It never changes, so a render need not compare its contents.
impl PartialEq for Wire {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Wire {
    pub fn head(&self) -> Option<Token<'_>> {
        Reader { rest: &self.0 }.peek()
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// Empty for a reply that follows another to the same command.
    pub request: Wire,
    pub wire: Wire,
    pub raw: bool,
    pub failure: Option<Rc<Failure>>,
}

impl Reply {
    pub fn new(args: Command, wire: &[u8], status: &Status) -> Self {
        let (mut request, wire, raw) = (Vec::new(), Wire(wire.into()), prints_raw(&args));
        if !args.is_empty() {
            encode_command(&args, &mut request);
        }
        let failure = Failure::of(args, &wire, status);
        Self { request: Wire(request.into()), wire, raw, failure }
    }
}

#[derive(Debug, PartialEq)]
pub enum Body {
    Reply(Reply),
    /// Something that no command of this console asked for, such as a published message.
    Push(Wire),
    /// This many pushes, which came too fast to read.
    Flood(usize, Wire),
    /// The end of a long repeated run.
    Summary(Summary),
    Fault(Fault),
    Help(String),
    /// A line of an example's text that is not run.
    Comment(String),
    Note(Note),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Echo {
    pub prompt: String,
    pub line: Rc<str>,
    /// The line leaves out part of what a click sent.
    pub is_cut: bool,
    /// What an example wrote after the command.
    pub comment: String,
}

#[derive(Debug)]
pub struct Entry {
    pub id: u32,
    pub echo: Option<Echo>,
    pub body: Option<Body>,
    /// About how many are drawn while it is folded.
    rows: usize,
    bytes: usize,
}

/// Entries never change, so a render need not compare their contents.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Default)]
pub struct Scrollback {
    entries: VecDeque<Rc<Entry>>,
    last_id: u32,
    rows: usize,
    bytes: usize,
    /// The pushes that have no entry yet, and where each starts.
    pushes: (Vec<u8>, Vec<usize>),
    /// Whether entries have made way for others since it was cleared.
    pub has_dropped: bool,
    /// The rows of output so far, however many are kept.
    pub printed: u64,
    /// For the next echo.
    pub comment: String,
}

impl Scrollback {
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Rc<Entry>> {
        self.entries.iter()
    }

    pub fn is_unused(&self) -> bool {
        self.last_id == 0
    }

    pub fn clear(&mut self) {
        *self = Self { last_id: self.last_id, printed: self.printed, ..Self::default() };
    }

    pub fn echo(&mut self, echo: Echo) {
        self.flush();
        self.add(None, Some(echo), None);
    }

    /// Adds an entry of its own.
    pub fn print(&mut self, body: Body) {
        self.flush();
        self.add(None, None, Some(body));
    }

    /// Puts `body` under the last line entered, unless something has been printed since.
    pub fn answer(&mut self, body: Body) {
        self.flush();
        let asked = self.entries.pop_back_if(|last| last.body.is_none()).inspect(|asked| self.forget(asked));
        self.add(asked.as_ref().map(|asked| asked.id), asked.and_then(|asked| asked.echo.clone()), Some(body));
    }

    /// Keeps a push for the next [`Scrollback::flush`].
    pub fn push(&mut self, wire: &[u8]) {
        self.pushes.1.push(self.pushes.0.len());
        self.pushes.0.extend_from_slice(wire);
        // A page that is out of sight draws no frames.
        if self.pushes.0.len() > FLOOD_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let (wire, starts) = std::mem::take(&mut self.pushes);
        let folded = if starts.len() > FLOOD { starts.len() - LAST_OF_FLOOD } else { 0 };
        if folded > 0 {
            self.flood(folded, &wire[..starts[folded]]);
        }
        for at in folded..starts.len() {
            let end = starts.get(at + 1).copied().unwrap_or(wire.len());
            self.add(None, None, Some(Body::Push(Wire(wire[starts[at]..end].into()))));
        }
    }

    /// A flood that lasts for many frames is still one entry, or it would wash everything else away.
    fn flood(&mut self, mut count: usize, wire: &[u8]) {
        let is_push = |entry: &&Rc<Entry>| matches!(entry.body, Some(Body::Push(_)));
        let since = self.entries().rev().take(FLOOD + LAST_OF_FLOOD).take_while(is_push).count();
        let goes_on = |&at: &usize| {
            matches!(self.entries[at].body, Some(Body::Flood(..))) && self.entries[at].bytes < FLOOD_BYTES
        };
        let from = self.entries.len().checked_sub(since + 1).filter(goes_on).unwrap_or(self.entries.len());
        let earlier = self.entries.split_off(from);
        let mut parts: Vec<&[u8]> = Vec::new();
        for entry in &earlier {
            self.forget(entry);
            let (more, part) = match &entry.body {
                Some(Body::Flood(more, part)) => (*more, part),
                Some(Body::Push(part)) => (1, part),
                _ => continue,
            };
            count += more;
            parts.push(&part.0);
        }
        parts.push(wire);
        self.add(earlier.front().map(|first| first.id), None, Some(Body::Flood(count, Wire(parts.concat().into()))));
    }

    fn add(&mut self, id: Option<u32>, echo: Option<Echo>, body: Option<Body>) {
        let rows_of = |wire: &Wire, raw| format::rows(&wire.0, Options { raw, ..Options::default() }, FOLD_ROWS);
        let (rows, bytes) = match &body {
            None => (0, 0),
            Some(Body::Reply(Reply { request, wire, raw, .. })) => {
                (rows_of(wire, *raw), request.0.len() + wire.0.len())
            }
            Some(Body::Push(wire)) => (rows_of(wire, false), wire.0.len()),
            Some(Body::Flood(_, wire)) => (FLOOD, wire.0.len()),
            Some(Body::Help(topic)) => (if topic.starts_with('@') { FOLD_ROWS } else { 10 }, 0),
            Some(_) => (1, 0),
        };
        self.printed += rows as u64;
        let line = echo.as_ref().map_or("", |echo| &echo.line);
        let (rows, bytes) = (rows + line.len().div_ceil(80).min(25), bytes + line.len());
        self.rows += rows;
        self.bytes += bytes;
        self.last_id += u32::from(id.is_none());
        self.entries.push_back(Rc::new(Entry { id: id.unwrap_or(self.last_id), echo, body, rows, bytes }));
        while self.entries.len() > 1
            && (self.entries.len() > MOST_ENTRIES || self.rows > MOST_ROWS || self.bytes > MOST_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.forget(&oldest);
            self.has_dropped = true;
        }
    }

    fn forget(&mut self, entry: &Entry) {
        self.rows -= entry.rows;
        self.bytes -= entry.bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_after(count: usize, wire: &[u8]) -> (usize, bool) {
        let mut scrollback = Scrollback::default();
        for _ in 0..count {
            scrollback.echo(Echo {
                prompt: "redis> ".into(),
                line: "GET k".into(),
                is_cut: false,
                comment: String::new(),
            });
            scrollback.answer(Body::Push(Wire(wire.into())));
        }
        (scrollback.entries().count(), scrollback.has_dropped)
    }

    #[test]
    fn entries_rows_and_bytes_are_each_bounded() {
        assert_eq!(kept_after(3, b"_\r\n"), (3, false));
        assert_eq!(kept_after(1000, b"_\r\n"), (MOST_ENTRIES, true));
        assert_eq!(kept_after(50, &b":1\r\n".repeat(1000)), (MOST_ROWS / (FOLD_ROWS + 1), true));
        let string = format!("${0}\r\n{1}\r\n", MOST_BYTES / 2, "x".repeat(MOST_BYTES / 2));
        assert_eq!(kept_after(2, string.as_bytes()), (1, true));
    }

    #[test]
    fn a_flood_is_one_entry_that_loses_nothing() {
        let (mut scrollback, mut sent) = (Scrollback::default(), Vec::new());
        for size in [3, 1000, 20, 1000] {
            for number in 0..size {
                let push = format!(":{number}\r\n");
                scrollback.push(push.as_bytes());
                sent.extend(push.bytes());
            }
            scrollback.flush();
        }
        let parts = scrollback.entries().map(|entry| match &entry.body {
            Some(Body::Flood(count, wire)) => (*count, &*wire.0),
            Some(Body::Push(wire)) => (1, &*wire.0),
            other => panic!("{other:?}"),
        });
        let (counts, wires): (Vec<_>, Vec<_>) = parts.unzip();
        assert_eq!(counts, [1, 1, 1, 2015, 1, 1, 1, 1, 1]);
        assert_eq!(wires.concat(), sent);
    }
}
