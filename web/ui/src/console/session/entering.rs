//! What a line comes to: something the console answers itself, a command, or a repeated one.

use super::run::{Run, SHORT_RUN, is_countable};
use super::{Awaited, FOLLOWED_RUN, Job, Session, Silence};
use crate::console::script::Fault;
use crate::console::scrollback::{Body, Note};
use crate::console::{Command, starts_with};
use glasskey_protocol::repeat::{self, Repeat, Template};
use glasskey_protocol::resp::encode_command;
use glasskey_protocol::words;

/// Writes that need not wait for each other's commits: they never block, leave the prompt as it is, and take little
/// time. A read has no commit to wait for.
const QUICK_WRITES: &str = "append arinsert armset arset bf.add bf.madd decr decrby del expire expireat geoadd hdel \
    hexpire hincrby hincrbyfloat hmset hset hsetex hsetnx incr incrby incrbyfloat lpush lrem lset ltrim mset msetnx \
    persist pexpire pexpireat pfadd psetex rename rpush sadd set setbit setex setnx setrange srem unlink xadd xdel \
    zadd zincrby zrem";
const MOST_AHEAD: usize = 100;
/// A short run is spelled out all at once.
const SHORT_RUN_BYTES: u64 = 4 << 20;

fn is_quick_write(args: &Command) -> bool {
    QUICK_WRITES.split(' ').any(|name| starts_with(args, &[name]))
}

fn arguments(line: &str) -> Result<Command, Fault> {
    let split = || words::arguments(line.as_bytes()).map_err(|error| Fault::in_quotes(line, error));
    Fault::odd_space(line).map_or_else(split, Err)
}

impl Session {
    pub(super) fn enter(&mut self, line: String, out: &mut Vec<u8>) {
        self.echo(&line, false);
        let repeat = repeat::split(&line).filter(|repeat| !repeat.command.is_empty());
        match (arguments(&line), repeat) {
            (Err(fault), _) => self.scrollback.answer(Body::Fault(fault)),
            (_, Some(Repeat { count: None, .. })) => self.scrollback.answer(Body::Note(Note::BadCount)),
            (Ok(args), _) if args.is_empty() => {}
            (Ok(args), _) if args.len() == 1 && starts_with(&args, &["clear"]) => self.scrollback.clear(),
            (Ok(args), _) if let Some(topic) = help_topic(&args[usize::from(repeat.is_some())..]) => {
                self.scrollback.answer(Body::Help(topic));
            }
            (Ok(args), Some(Repeat { count: Some(count), command })) => self.repeat(count, command, &args[1..]),
            (Ok(args), None) => self.send(args, None, out),
        }
    }

    fn repeat(&mut self, count: u64, command: &str, args: &[Vec<u8>]) {
        let Ok(template) = Template::new(command) else { return };
        let is_countable = is_countable(args) && self.silence == Silence::None;
        let most = if self.route.follows { FOLLOWED_RUN } else { SHORT_RUN };
        if count <= most && (count * command.len() as u64 <= SHORT_RUN_BYTES || !is_countable) {
            let time = self.clock.read(self.now as i64) as u64;
            for i in (1..=count).rev() {
                let mut args = Vec::new();
                template.fill(i, time, &mut || self.dice.roll(self.now), &mut args);
                self.queue.push_front(Job::Again(args));
            }
        } else if self.route.follows {
            self.scrollback.answer(Body::Note(Note::Unfollowable));
        } else if is_countable {
            self.awaited = Some(Awaited::Run(Box::new(Run::new(template, count, self.now))));
        } else {
            self.scrollback.answer(Body::Note(Note::Uncountable));
        }
    }

    /// Sends, behind a quick write, those that come straight after it. Each is still echoed in its turn.
    pub(super) fn send_ahead(&mut self, out: &mut Vec<u8>) {
        let leads = matches!(&self.awaited, Some(Awaited::Command(args, None)) if is_quick_write(args));
        // A transaction's commands are only queued, so there is no commit to share.
        while leads && self.is_free() && !self.route.follows && self.ahead.len() < MOST_AHEAD {
            let next = match self.queue.front() {
                Some(Job::Line(line)) => arguments(line).ok().map(|args| (Some(line.clone()), args)),
                Some(Job::Again(args)) => Some((None, args.clone())),
                _ => None,
            };
            let Some(next) = next.filter(|(_, args)| is_quick_write(args)) else { return };
            self.queue.pop_front();
            encode_command(&next.1, out);
            self.ahead.push_back(next);
        }
    }
}

fn help_topic(args: &[Vec<u8>]) -> Option<String> {
    (starts_with(args, &["help"]) || starts_with(args, &["?"])).then(|| words::join(&args[1..]))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{sent, with_lines};
    use super::*;
    use crate::console::copying::transcript;
    use glasskey_protocol::format::Escapes;

    fn printed(session: &Session) -> String {
        transcript(&session.scrollback, Escapes::Readable)
    }

    #[test]
    fn writes_share_a_commit_and_are_echoed_in_turn() {
        let mut session = with_lines(&["SET a 1", "incr a", "BLPOP l 0", "SET b 2"]);
        assert_eq!(sent(&mut session).unwrap(), "SET a 1\nincr a");
        assert_eq!(printed(&session), "redis> SET a 1\n");
        session.receive(b"+OK\r\n:2\r\n", None);
        assert_eq!(sent(&mut session).unwrap(), "BLPOP l 0");
        assert_eq!(printed(&session), "redis> SET a 1\nOK\nredis> incr a\n(integer) 2\nredis> BLPOP l 0\n");
    }

    #[test]
    fn what_was_sent_ahead_is_never_said_not_to_have_run() {
        let mut session = with_lines(&["SET a 1", "SET b 2", "SET c 3", "GET a"]);
        session.advance();
        session.disconnected(Note::Closed);
        let notes: Vec<_> = session.scrollback.entries().filter_map(|entry| entry.body.as_ref()).collect();
        assert_eq!(notes, [Note::Unanswered, Note::Unconfirmed(2), Note::Dropped(1)].map(Body::Note).each_ref());
    }

    #[test]
    fn a_short_run_prints_each_reply() {
        let mut session = with_lines(&["3 SADD {s} m{i} \"{i}\" {now}", "SADD s {i}"]);
        session.now = 77;
        let expected = "SADD {s} m1 {i} 77\nSADD {s} m2 {i} 77\nSADD {s} m3 {i} 77\nSADD s {i}";
        assert_eq!(sent(&mut session).unwrap(), expected);
        session.receive(b":3\r\n-NO\r\n-NO\r\n", None);
        assert!(printed(&session).ends_with("{now}\n(integer) 3\n(error) NO\n(error) NO\nredis> SADD s {i}\n"));
        let advised = session.scrollback.entries().filter_map(|entry| match &entry.body {
            Some(Body::Reply(reply)) => Some(words::join(&reply.failure.as_ref()?.args)),
            _ => None,
        });
        assert_eq!(advised.collect::<Vec<_>>(), ["SADD {s} m2 {i} 77"]);
    }

    #[test]
    fn some_runs_are_refused() {
        for (line, note) in [
            ("0 PING", Note::BadCount),
            ("-1 PING", Note::BadCount),
            ("101 SUBSCRIBE a b", Note::Uncountable),
            ("101 client reply off", Note::Uncountable),
        ] {
            let mut session = with_lines(&[line]);
            assert_eq!(sent(&mut session), None);
            assert_eq!(session.scrollback.entries().last().unwrap().body, Some(Body::Note(note)));
        }
        assert_eq!(sent(&mut with_lines(&["5 "])).unwrap(), "5");
    }
}
