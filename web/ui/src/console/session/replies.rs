//! Matching what the server sends to what the console awaits.

use super::{Awaited, Found, Job, Session};
use crate::console::scrollback::{Body, MOST_TOKENS_READ, Note, Reply};
use crate::console::{Command, starts_with};
use glasskey_protocol::message::Status;
use glasskey_protocol::resp::{self, Reader, Token, Value};
use yew::Callback;

impl Session {
    /// Returns the answer to a [`Job::Exists`], for the caller to deliver once it has let go of the session.
    pub fn receive(&mut self, bytes: &[u8], status: Option<&Status>) -> Option<(Callback<Found>, Found)> {
        let (mut reader, mut found) = (Reader { rest: bytes }, None);
        self.status.failed_calls = status.map(|status| status.failed_calls.clone()).unwrap_or_default();
        let is_listening = self.status.is_listening() || status.is_some_and(Status::is_listening);
        while !reader.rest.is_empty() {
            let is_push = self.is_push(reader).unwrap_or(false);
            let is_last =
                matches!(self.awaited, Some(Awaited::Command(..))) && self.ahead.is_empty() && self.unseen == 0;
            let is_alone = is_last && !is_push && !is_listening;
            let mut quoted = Vec::new();
            let wire = match reader.skip(if is_alone { MOST_TOKENS_READ } else { usize::MAX }) {
                Some(wire) => wire,
                None if is_alone && reader.peek().is_some() => std::mem::take(&mut reader.rest),
                // What SYNC sends is not RESP.
                None => {
                    Value::Bulk(std::mem::take(&mut reader.rest).into()).encode(&mut quoted);
                    &quoted
                }
            };
            if is_push {
                self.scrollback.push(wire);
            } else if self.unseen > 0 {
                self.unseen -= 1;
            } else if let Some(Awaited::Run(run)) = &mut self.awaited {
                if run.hear(wire, self.now, &self.status) {
                    self.end_run();
                }
            } else {
                found = self.take_reply(wire).or(found);
            }
        }
        if let Some(status) = status.filter(|_| !self.route.has_moved) {
            self.status = status.clone();
        }
        found
    }

    fn is_push(&self, mut reader: Reader) -> Option<bool> {
        Some(match reader.token()? {
            Token { marker: b'>', .. } => !reader.token()?.text().ends_with(b"subscribe"),
            // Only a monitor's line begins with the time.
            Token { marker: b'+', line, .. } => self.status.monitoring && line.first()?.is_ascii_digit(),
            Token { marker: b'*', children: 1.., .. } if self.status.subscribed && !self.status.resp3 => {
                reader.token()?.text().ends_with(b"message")
            }
            _ => false,
        })
    }

    fn take_reply(&mut self, wire: &[u8]) -> Option<(Callback<Found>, Found)> {
        let is_zero = wire.starts_with(b":").then(|| wire == b":0\r\n");
        match (self.awaited.take(), is_zero) {
            (Some(Awaited::Exists(then)), Some(none)) => return Some((then, Found { db: self.status.db, any: !none })),
            (Some(Awaited::Vacancy { line, .. }), Some(true)) => {
                line.lines().rev().for_each(|line| self.queue.push_front(Job::Line(line.into())));
            }
            (Some(Awaited::Vacancy { key, .. }), Some(false)) => self.scrollback.print(Body::Note(Note::Kept(key))),
            (Some(Awaited::Unseen(group)), _) => {
                resp::parse(wire).into_iter().flatten().for_each(|(value, _)| group.hear(value));
            }
            (Some(Awaited::Discard), _) => {}
            (Some(Awaited::Command(args, None)), _) if self.follow(&args, wire) => {}
            (Some(Awaited::Command(args, group)), _) => {
                let is = |name| starts_with(&args, &[name]);
                let unwatches =
                    is("unwatch") || is("reset") || self.status.transaction && (is("exec") || is("discard"));
                let watches = is("watch") && group.is_none() && !wire.starts_with(b"-");
                self.is_watching = watches || self.is_watching && !unwatches;
                if let Some(group) = group
                    && let Ok(Some((value, _))) = resp::parse(wire)
                {
                    group.hear(value);
                }
                self.answer(args, wire);
            }
            (awaited, _) => {
                self.scrollback
                    .print(Body::Reply(Reply { failure: None, ..Reply::new(Vec::new(), wire, &self.status) }));
                if awaited.is_some() {
                    self.drop_queue();
                }
            }
        }
        None
    }

    fn answer(&mut self, args: Command, wire: &[u8]) {
        let is_error = Reader { rest: wire }.peek().is_some_and(|token| token.is_error());
        if !is_error {
            self.note_credentials(&args);
            self.awaited = starts_with(&args, &["quit"]).then_some(Awaited::Hangup);
        }
        let mut reply = Reply::new(args, wire, &self.status);
        reply.failure.take_if(|_| std::mem::replace(&mut self.has_failed, true));
        self.scrollback.answer(Body::Reply(reply));
        if let Some((line, args)) = self.ahead.pop_front() {
            line.inspect(|line| self.echo(line, false));
            self.awaited = Some(Awaited::Command(args, None));
        }
    }

    fn note_credentials(&mut self, args: &Command) {
        let auth = args.iter().position(|arg| arg.eq_ignore_ascii_case(b"auth"));
        match auth {
            Some(0) => self.credentials = Some(args.clone()),
            Some(at) if starts_with(args, &["hello"]) => self.credentials = args.get(at..at + 3).map(<[_]>::to_vec),
            _ if starts_with(args, &["reset"]) => self.credentials = None,
            _ => {}
        }
    }
}
