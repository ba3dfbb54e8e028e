//! A long repeated run. It goes out in batches, one at a time, so that each shares a commit, the page stays smooth and
//! Ctrl-C can say exactly how far it got. Its replies are counted rather than printed.

use super::{Awaited, Session};
use crate::console::scrollback::{Body, Reply, Wire};
use crate::console::{Command, starts_with};
use glasskey_protocol::clock::Anchor;
use glasskey_protocol::message::Status;
use glasskey_protocol::repeat::{Dice, Template};
use glasskey_protocol::resp::{Reader, encode_command};

/// A run of up to this many prints every reply.
pub const SHORT_RUN: u64 = 100;
const LARGEST_BATCH: u64 = 8000;
/// About the most that a batch should send, or be sent.
const BATCH_BYTES: usize = 1 << 20;
/// How much longer than the quickest round trip a batch should take, in milliseconds.
const BATCH_MILLIS: u64 = 50;
/// Replies of one kind are told apart while there are no more than this many different ones, each this short.
const MOST_TOLD_APART: (usize, usize) = (3, 200);

/// Whether a command gets exactly one reply, and leaves the connection as it was.
pub fn is_countable(args: &[Vec<u8>]) -> bool {
    let name = args.first().map(|name| name.to_ascii_lowercase()).unwrap_or_default();
    let odd = "auth hello monitor psync quit replconf reset shutdown sync";
    !(name.ends_with(b"subscribe")
        || odd.split(' ').any(|odd| odd.as_bytes() == name)
        || starts_with(args, &["client", "reply"]))
}

/// The replies of one kind.
#[derive(Debug, PartialEq)]
pub struct Count {
    pub marker: u8,
    pub total: u64,
    /// Each different reply and how often it came; empty once there are too many.
    pub each: Vec<(Wire, u64)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    pub asked: u64,
    pub ran: u64,
    pub millis: u64,
    pub counts: Vec<Count>,
    /// The last reply, if it is short.
    pub last: Vec<u8>,
    /// Which time round first got an error.
    pub first_error: Option<u64>,
}

pub struct Run {
    template: Template,
    summary: Summary,
    error: Option<Reply>,
    began: u64,
    sent: u64,
    batch: Batch,
    quickest: u64,
    stopping: bool,
}

#[derive(Default)]
struct Batch {
    size: u64,
    sent_at: u64,
    /// What `{now}` stood for.
    time: u64,
    /// The dice as they were before it, from which any of its commands can be spelled again.
    dice: Dice,
    received: usize,
}

impl Run {
    pub fn new(template: Template, asked: u64, began: u64) -> Self {
        let (summary, batch) = (Summary { asked, ..Summary::default() }, Batch::default());
        Self { template, summary, error: None, began, sent: 0, batch, quickest: u64::MAX, stopping: false }
    }

    /// How many commands have been sent and not answered.
    pub fn owed(&self) -> u64 {
        self.sent - self.summary.ran
    }

    /// Writes the next batch, once the last is answered.
    pub fn send(&mut self, now: u64, clock: Anchor, dice: &mut Dice, out: &mut Vec<u8>) {
        if self.owed() > 0 {
            return;
        }
        let (first, time, mut args) = (self.sent, clock.read(now as i64) as u64, Vec::new());
        let (end, dice_before) = (self.summary.asked.min(first + self.next_size(now)), *dice);
        while self.sent < end && (self.sent == first || out.len() < BATCH_BYTES) {
            self.sent += 1;
            self.template.fill(self.sent, time, &mut || dice.roll(now), &mut args);
            encode_command(&args, out);
        }
        self.batch = Batch { size: self.sent - first, sent_at: now, time, dice: dice_before, received: 0 };
    }

    /// It starts with one command, since nothing is known of how slow that is or how large its reply.
    fn next_size(&mut self, now: u64) -> u64 {
        let Batch { size, sent_at, received, .. } = self.batch;
        if size == 0 {
            return 1;
        }
        let took = now.saturating_sub(sent_at);
        // A batch that has shrunk to one command shows what any trip takes now, however quick an earlier one was.
        self.quickest = if size == 1 { took } else { self.quickest.min(took) };
        // The quickest trip may be all commit or all command, and only a larger batch can tell which.
        let extra = (took - self.quickest).max(1);
        let in_time = (size * BATCH_MILLIS / extra).max(if extra < BATCH_MILLIS { size + 1 } else { size / 2 });
        let in_room = size * BATCH_BYTES as u64 / received.max(1) as u64;
        (size * if took > 4 * BATCH_MILLIS { 2 } else { 8 }).min(in_time).min(in_room).clamp(1, LARGEST_BATCH)
    }

    /// Counts a reply. Returns whether the run is over.
    pub fn hear(&mut self, wire: &[u8], now: u64, status: &Status) -> bool {
        self.summary.ran += 1;
        self.summary.millis = now.saturating_sub(self.began);
        self.batch.received += wire.len();
        let head = Reader { rest: wire }.peek();
        if head.is_some_and(|head| head.is_error()) && self.error.is_none() {
            self.summary.first_error = Some(self.summary.ran);
            self.error = Some(Reply::new(self.last_answered(), wire, status));
        }
        self.summary.count(head.filter(|head| !head.is_nil()).map_or(b'_', |head| head.marker), wire);
        self.owed() == 0 && (self.stopping || self.sent == self.summary.asked)
    }

    fn last_answered(&self) -> Command {
        let (mut dice, now, mut args) = (self.batch.dice, self.batch.sent_at, Vec::new());
        for i in self.sent - self.batch.size + 1..=self.summary.ran {
            self.template.fill(i, self.batch.time, &mut || dice.roll(now), &mut args);
        }
        args
    }
}

impl Summary {
    fn count(&mut self, marker: u8, wire: &[u8]) {
        let (most, longest) = MOST_TOLD_APART;
        let is_short = wire.len() <= longest && Reader { rest: wire }.skip(1).is_some();
        self.last.clear();
        self.last.extend_from_slice(if is_short { wire } else { b"" });
        let at = self.counts.iter().position(|count| count.marker == marker).unwrap_or_else(|| {
            self.counts.push(Count { marker, total: 0, each: Vec::new() });
            self.counts.len() - 1
        });
        let Count { total, each, .. } = &mut self.counts[at];
        if let Some((_, times)) = each.iter_mut().find(|(known, _)| *known.0 == *wire) {
            *times += 1;
        } else if is_short && (*total == 0 || (1..most).contains(&each.len())) {
            each.push((Wire(wire.into()), 1));
        } else {
            each.clear();
        }
        *total += 1;
    }
}

impl Session {
    /// How a long run is getting on, if there is one.
    pub fn progress(&self) -> Option<&Summary> {
        if let Some(Awaited::Run(run)) = &self.awaited { Some(&run.summary) } else { None }
    }

    /// Asks a long run to end after the batch under way. Returns false if that will not end it: there is none, it is
    /// blocked, or it has been asked before.
    pub fn wind_down(&mut self) -> bool {
        let Some(Awaited::Run(run)) = &mut self.awaited else { return false };
        !self.status.blocked && !std::mem::replace(&mut run.stopping, true)
    }

    pub(super) fn end_run(&mut self) {
        let Some(Awaited::Run(run)) = self.awaited.take_if(|awaited| matches!(awaited, Awaited::Run(_))) else {
            return;
        };
        self.scrollback.answer(Body::Summary(run.summary));
        run.error.into_iter().for_each(|error| self.scrollback.print(Body::Reply(error)));
        if run.stopping {
            self.drop_queue();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{sent, with_lines};
    use super::*;
    use crate::console::scrollback::Note;
    use glasskey_protocol::words;

    /// Answers each batch after `millis` a command, and returns the batches.
    fn serve(session: &mut Session, millis: u64, reply: &dyn Fn(&str) -> String) -> Vec<Vec<String>> {
        let mut batches = Vec::new();
        while let Some(batch) = sent(session) {
            session.now += 100 + millis * batch.lines().count() as u64;
            session.receive(batch.lines().map(reply).collect::<String>().as_bytes(), None);
            batches.push(batch.lines().map(String::from).collect());
        }
        batches
    }

    fn body(session: &Session, at: usize) -> &Body {
        session.scrollback.entries().nth(at).unwrap().body.as_ref().unwrap()
    }

    fn summary(session: &Session) -> &Summary {
        let Body::Summary(summary) = body(session, 0) else { panic!("no summary") };
        summary
    }

    #[test]
    fn a_long_run_is_batched_and_tallied() {
        let mut session = with_lines(&["20000 SET k{i} {rand}"]);
        let reply = |line: &str| match line[5..].split(' ').next().unwrap().parse().unwrap() {
            500 | 600 => "-NO\r\n".into(),
            i @ ..=10 => format!(":{i}\r\n"),
            _ => "+OK\r\n".into(),
        };
        let batches = serve(&mut session, 0, &reply);
        assert_eq!(batches.iter().map(Vec::len).collect::<Vec<_>>(), [1, 8, 64, 512, 4096, 8000, 7319]);
        let (lines, summary) = (batches.concat(), summary(&session));
        assert!(lines.iter().zip(1..).all(|(line, i)| line.starts_with(&format!("SET k{i} "))));
        let draws: std::collections::BTreeSet<_> = lines.iter().map(|line| line.rsplit(' ').next()).collect();
        assert!(draws.len() > 19_600, "{}", draws.len());
        let counts: Vec<_> = summary.counts.iter().map(|count| (count.marker, count.total, count.each.len())).collect();
        assert_eq!(counts, [(b':', 10, 0), (b'+', 19_988, 1), (b'-', 2, 1)]);
        assert_eq!((summary.ran, summary.first_error), (20_000, Some(500)));
        let Body::Reply(error) = body(&session, 1) else { panic!("no error") };
        assert_eq!(words::join(&error.failure.as_ref().unwrap().args), lines[499]);
    }

    #[test]
    fn slow_commands_and_large_replies_go_in_small_batches() {
        let largest = |millis, bytes| {
            let reply = |_: &str| format!("${bytes}\r\n{}\r\n", "x".repeat(bytes));
            serve(&mut with_lines(&["200 GET k"]), millis, &reply).iter().map(Vec::len).max().unwrap()
        };
        assert!(largest(500, 1) <= 2 && largest(0, 300_000) <= 3 && largest(0, 1) > 100);
    }

    #[test]
    fn one_quick_trip_does_not_keep_the_batches_small() {
        for quick in [1, 60] {
            let mut session = with_lines(&["5000 INCR n"]);
            session.advance();
            session.now += quick;
            session.receive(b":1\r\n", None);
            let batches = serve(&mut session, 0, &|_| ":1\r\n".into()).len();
            assert!(batches < 30, "{batches} after {quick} ms");
        }
    }

    #[test]
    fn a_stopped_run_says_exactly_how_many_ran() {
        let mut session = with_lines(&["1000 INCR n", "GET n"]);
        session.advance();
        session.receive(b":1\r\n", None);
        let size = sent(&mut session).unwrap().lines().count();
        assert!(session.wind_down() && !session.wind_down());
        session.receive(&b":2\r\n".repeat(size), None);
        assert_eq!((sent(&mut session), summary(&session).ran), (None, 1 + size as u64));
        assert_eq!(body(&session, 1), &Body::Note(Note::Dropped(1)));
    }
}
