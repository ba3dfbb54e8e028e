//! One console's conversation with the server, with no I/O. Like redis-cli it echoes a command only when the one
//! before is answered, so that each appears at the prompt it really met.

mod entering;
mod recovery;
mod redirects;
mod run;

use super::click::{Click, Group};
use super::scrollback::{Body, Echo, MOST_TOKENS_READ, Note, Reply, Scrollback};
use super::{Command, command, starts_with};
use glasskey_protocol::clock::Anchor;
use glasskey_protocol::message::Status;
use glasskey_protocol::repeat::Dice;
use glasskey_protocol::resp::{self, Reader, Token, Value, encode_command};
pub use redirects::FOLLOWED_RUN;
use run::Run;
pub use run::{Count, SHORT_RUN, Summary};
use std::collections::VecDeque;
use std::rc::Rc;
use yew::Callback;

pub enum Job {
    /// A command line, echoed and run.
    Line(String),
    Click(Click),
    /// One time round a short repeated run, which has been echoed.
    Again(Command),
    /// A visible SELECT, unless the console is in this database already.
    Select(u32),
    /// Ends the queue unless the console is in this database, since what follows was meant for it.
    Insist(u32),
    /// Finds out, unseen, whether any of these keys exists. An error is printed instead, and ends the queue.
    Exists(Vec<String>, Callback<Found>),
    /// Lines that make one key, run only if it does not exist. It is the second word of the first command.
    Create(String),
    Print(Body),
    /// Leaves, unseen, a transaction whose EXEC or DISCARD was cut off.
    Discard,
    /// Called once the jobs before it are done.
    Then(Callback<()>),
}

impl Job {
    pub fn line(&self) -> Option<&str> {
        match self {
            Self::Line(line) | Self::Click(Click { echo: line, is_cut: false, .. }) => Some(line),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub db: u32,
    pub any: bool,
}

enum Awaited {
    /// QUIT has been answered. A command sent before the connection closes would be lost with it.
    Hangup,
    Command(Command, Option<Rc<Group>>),
    Run(Box<Run>),
    Unseen(Rc<Group>),
    Discard,
    /// The engine was replaced, and the next is loading.
    Engine(recovery::Gap),
    Exists(Callback<Found>),
    Vacancy {
        key: String,
        line: String,
    },
}

/// What CLIENT REPLY has told the server to leave unanswered.
#[derive(Default, PartialEq)]
enum Silence {
    #[default]
    None,
    Next,
    All,
}

#[derive(Default)]
pub struct Session {
    pub scrollback: Scrollback,
    pub status: Status,
    /// Unix time in milliseconds, which the owner keeps up to date.
    pub now: u64,
    /// The workspace's, for `{now}`.
    pub clock: Anchor,
    /// The visitor has typed a WATCH that still stands, and that a click's EXEC would end.
    pub is_watching: bool,
    pub route: redirects::Route,
    queue: VecDeque<Job>,
    /// Commands that were sent behind the awaited one, each with the line still to be echoed for it.
    ahead: VecDeque<(Option<String>, Command)>,
    awaited: Option<Awaited>,
    silence: Silence,
    /// The last accepted AUTH or HELLO with a password, for the next connection.
    credentials: Option<Command>,
    /// Replies to [`Session::greeting`] that are still to come.
    unseen: usize,
    /// An error has been printed since the last echo. Those that follow it need no advice.
    has_failed: bool,
    pub dice: Dice,
}

impl Session {
    pub fn prompt(&self) -> String {
        let db = if self.status.db == 0 { String::new() } else { format!("[{}]", self.status.db) };
        let transaction = if self.status.transaction { "(TX)" } else { "" };
        let subscribed = if self.status.subscribed { "(subscribed mode)" } else { "" };
        let server = self.route.away.as_deref().or(self.route.home.as_deref()).unwrap_or("redis");
        format!("{server}{db}{transaction}{subscribed}> ")
    }

    /// The prompt, with the states that no echo could have met or that no transcript has.
    pub fn live_prompt(&self) -> String {
        match self.status {
            Status { blocked: true, .. } => self.prompt().replace('>', "(blocked)>"),
            Status { monitoring: true, .. } => self.prompt().replace('>', "(monitor)>"),
            _ => self.prompt(),
        }
    }

    /// Whether a command sent now would simply run and be answered.
    pub fn is_free(&self) -> bool {
        !(self.status.transaction || self.status.is_listening() || self.status.blocked)
            && self.silence == Silence::None
            && self.progress().is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    /// Whether the awaited reply is to a command that was not echoed.
    pub fn is_probing(&self) -> bool {
        matches!(self.awaited, Some(Awaited::Exists(_) | Awaited::Vacancy { .. } | Awaited::Unseen(_)))
    }

    pub fn queued(&self) -> impl Iterator<Item = &str> {
        self.queue.iter().filter_map(|job| match job {
            Job::Line(line) | Job::Click(Click { echo: line, .. }) => Some(line.as_str()),
            _ => None,
        })
    }

    pub fn enqueue(&mut self, jobs: Vec<Job>) {
        self.queue.extend(jobs);
    }

    /// Works through the queue, and returns the RESP that there is for the server.
    pub fn advance(&mut self) -> Vec<u8> {
        let mut out = Vec::new();
        while self.awaited.is_none()
            && let Some(job) = self.queue.pop_front()
        {
            self.begin(job, &mut out);
        }
        if !out.is_empty() {
            self.send_ahead(&mut out);
        }
        if let Some(Awaited::Run(run)) = &mut self.awaited {
            run.send(self.now, self.clock, &mut self.dice, &mut out);
        }
        out
    }

    fn begin(&mut self, job: Job, out: &mut Vec<u8>) {
        if matches!(job, Job::Click(_) | Job::Exists(..) | Job::Create(_)) {
            self.go_home();
        }
        let mut unseen = |awaited, args: Command| {
            encode_command(&args, out);
            Some(awaited)
        };
        match job {
            Job::Line(line) => self.enter(line, out),
            Job::Click(Click { group: Some(group), .. }) if group.is_abandoned(self.status.transaction) => {}
            Job::Click(Click { args, is_unseen: true, group: Some(group), .. }) => {
                self.awaited = unseen(Awaited::Unseen(group), args);
            }
            Job::Click(Click { args, echo, is_cut, group, .. }) => {
                self.echo(&echo, is_cut);
                self.send(args, group, out);
            }
            Job::Again(args) => self.send(args, None, out),
            Job::Select(db) | Job::Insist(db) if db == self.status.db => {}
            Job::Select(db) => {
                self.queue.push_front(Job::Insist(db));
                self.enter(format!("SELECT {db}"), out);
            }
            Job::Insist(_) => self.drop_queue(),
            Job::Exists(keys, then) => {
                let exists = ["EXISTS".into()].into_iter().chain(keys.into_iter().map(Vec::from)).collect();
                self.awaited = unseen(Awaited::Exists(then), exists);
            }
            Job::Create(line) => {
                let key = glasskey_protocol::repeat::command(&line).split(' ').nth(1).unwrap_or_default().to_owned();
                let exists = command(&[&"EXISTS", &key]);
                self.awaited = unseen(Awaited::Vacancy { key, line }, exists);
            }
            Job::Discard => self.awaited = unseen(Awaited::Discard, command(&[&"DISCARD"])),
            Job::Then(then) => then.emit(()),
            Job::Print(body) => self.scrollback.print(body),
        }
    }

    fn echo(&mut self, line: &str, is_cut: bool) {
        self.has_failed = false;
        self.scrollback.echo(Echo { prompt: self.prompt(), line: line.into(), is_cut });
    }

    fn send(&mut self, args: Command, group: Option<Rc<Group>>, out: &mut Vec<u8>) {
        encode_command(&args, out);
        self.awaited = self.will_be_answered(&args).then_some(Awaited::Command(args, group));
    }

    fn will_be_answered(&mut self, args: &Command) -> bool {
        let asks = |mode| args.len() == 3 && starts_with(args, &["client", "reply", mode]) && !self.status.transaction;
        let (silence, answered) = match self.silence {
            _ if asks("on") || args.len() == 1 && starts_with(args, &["reset"]) => (Silence::None, true),
            Silence::All => (Silence::All, false),
            _ if asks("off") => (Silence::All, false),
            _ if asks("skip") => (Silence::Next, false),
            Silence::Next => (Silence::None, false),
            Silence::None => (Silence::None, true),
        };
        self.silence = silence;
        answered
    }

    /// The commands that give a new connection the user, protocol and database of the last.
    pub fn greeting(&mut self) -> Vec<Command> {
        let hello = self.status.resp3.then(|| command(&[&"HELLO", &"3"]));
        let select = (self.status.db != 0).then(|| command(&[&"SELECT", &self.status.db.to_string()]));
        let asking = std::mem::take(&mut self.route.is_asking).then(|| command(&[&"ASKING"]));
        let commands: Vec<_> = [self.credentials.clone(), hello, select, asking].into_iter().flatten().collect();
        self.unseen = commands.len();
        commands
    }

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

    /// The connection is gone. Unless QUIT ended it, queued commands go too: they were written to follow what it
    /// was doing.
    pub fn disconnected(&mut self, why: Note) {
        let why = match (why, &self.awaited) {
            (Note::Closed, Some(Awaited::Command(..))) => Note::Unanswered,
            (why, _) => why,
        };
        let unconfirmed = self.give_up();
        self.scrollback.answer(Body::Note(why));
        self.report(unconfirmed, 0);
        if self.status.transaction {
            self.scrollback.print(Body::Note(Note::TransactionLost));
        }
        if !matches!(self.awaited, Some(Awaited::Hangup)) {
            self.drop_queue();
        }
        self.status = Status { db: self.status.db, resp3: self.status.resp3, ..Status::default() };
        // The node that it was sent to may be gone for good.
        self.route.away = None;
        (self.awaited, self.silence, self.unseen, self.is_watching) = (None, Silence::None, 0, false);
    }

    /// Ends a long run, and stops expecting what was sent ahead. Returns how many such commands may have run.
    fn give_up(&mut self) -> u64 {
        let owed = match &self.awaited {
            // Nothing runs behind a command that is blocked.
            Some(Awaited::Run(run)) if !self.status.blocked => run.owed(),
            _ => 0,
        };
        self.end_run();
        owed + self.ahead.drain(..).count() as u64
    }

    /// Empties the queue, and returns how many commands it held.
    fn take_queue(&mut self) -> usize {
        self.queue.drain(..).filter(|job| matches!(job, Job::Line(_) | Job::Click(_) | Job::Again(_))).count()
    }

    fn drop_queue(&mut self) {
        let dropped = self.take_queue();
        self.report(0, dropped);
    }

    fn report(&mut self, unconfirmed: u64, dropped: usize) {
        if unconfirmed > 0 {
            self.scrollback.print(Body::Note(Note::Unconfirmed(unconfirmed)));
        }
        if dropped > 0 {
            self.scrollback.print(Body::Note(Note::Dropped(dropped)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glasskey_protocol::words;

    pub(super) fn with_lines(lines: &[&str]) -> Session {
        let mut session = Session::default();
        session.enqueue(lines.iter().map(|&line| Job::Line(line.into())).collect());
        session
    }

    /// The commands that it sends next, a line each.
    pub(super) fn sent(session: &mut Session) -> Option<String> {
        let (out, mut lines) = (session.advance(), Vec::new());
        let mut rest = &out[..];
        while let Ok(Some((command, length))) = resp::parse(rest) {
            lines.push(words::join(&command.items().iter().filter_map(Value::bytes).collect::<Vec<_>>()));
            rest = &rest[length..];
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    #[test]
    fn each_command_waits_for_the_last_and_meets_its_prompt() {
        let mut session = with_lines(&["SELECT 3", "GET k"]);
        assert_eq!(sent(&mut session).unwrap(), "SELECT 3");
        assert_eq!(sent(&mut session), None);
        session.receive(b"+OK\r\n", Some(&Status { db: 3, ..Status::default() }));
        assert_eq!(sent(&mut session).unwrap(), "GET k");
        let prompts: Vec<_> = session.scrollback.entries().map(|entry| entry.echo.clone().unwrap().prompt).collect();
        assert_eq!(prompts, ["redis> ", "redis[3]> "]);
    }

    #[test]
    fn a_click_does_not_run_in_another_database_than_its_own() {
        for (reply, db, next) in [("+OK\r\n", 1, Some("DEL k".into())), ("-NOPERM\r\n", 0, None)] {
            let mut session = Session::default();
            session.enqueue(vec![Job::Select(1), Job::Click(Click::new(command(&[&"DEL", &"k"]), None))]);
            assert_eq!(sent(&mut session).unwrap(), "SELECT 1");
            session.receive(reply.as_bytes(), Some(&Status { db, ..Status::default() }));
            assert_eq!(sent(&mut session), next);
        }
    }

    #[test]
    fn a_typed_watch_stands_until_its_transaction_ends() {
        let mut session = Session::default();
        let lines = ["WATCH k", "EXEC", "MULTI", "EXEC", "WATCH k", "UNWATCH"];
        let watching = lines.map(|line| {
            session.enqueue(vec![Job::Line(line.into())]);
            session.advance();
            session.receive(b"+OK\r\n", Some(&Status { transaction: line == "MULTI", ..Status::default() }));
            session.is_watching
        });
        assert_eq!(watching, [true, true, true, false, true, false]);
    }

    #[test]
    fn a_click_hears_once_how_its_commands_fared() {
        use crate::console::{Outcome, Refusal};
        let outcome = |is_transaction, replies: &[&str]| {
            let heard: Rc<std::cell::RefCell<Vec<Outcome>>> = Rc::default();
            let ear = heard.clone();
            let group = Group::new(3, is_transaction, Callback::from(move |outcome| ear.borrow_mut().push(outcome)));
            let mut session = Session::default();
            let click = |name| Job::Click(Click::new(command(&[&name]), Some(group.clone())));
            session.enqueue(["A", "B", "C"].map(click).into());
            drop(group);
            for (at, reply) in replies.iter().enumerate() {
                assert!(sent(&mut session).is_some());
                let status = Status { transaction: is_transaction && at < 2, ..Status::default() };
                session.receive(reply.replace(';', "\r\n").as_bytes(), Some(&status));
            }
            let goes_on = sent(&mut session).is_some();
            session.disconnected(Note::Closed);
            (heard.take(), goes_on)
        };
        let refused = |text: &str| vec![Err(Refusal::Error(text.into()))];
        assert_eq!(outcome(false, &[":1;"; 3]), (vec![Ok(vec![Value::Integer(1); 3])], false));
        assert_eq!(outcome(false, &["-NO;"]), (refused("NO"), false));
        assert_eq!(outcome(false, &[":1;"]), (vec![Err(Refusal::Unanswered)], true));
        assert_eq!(outcome(true, &["+OK;", "+QUEUED;", "*1;:1;"]), (vec![Ok(vec![Value::Integer(1)])], false));
        assert_eq!(outcome(true, &["+OK;", "+QUEUED;", "*1;-NO;"]), (refused("NO"), false));
        assert_eq!(outcome(true, &["+OK;", "-NO;", "-EXECABORT;"]), (refused("NO"), false));
    }

    #[test]
    fn a_message_is_not_taken_for_a_reply() {
        for (resp3, marker) in [(false, "*"), (true, ">")] {
            let mut session = with_lines(&["PING"]);
            session.status = Status { subscribed: true, resp3, ..Status::default() };
            session.advance();
            session.receive(format!("{marker}3\r\n+message\r\n+c\r\n+hi\r\n").as_bytes(), None);
            assert!(session.is_waiting());
            session.receive(b"+PONG\r\n", None);
            assert!(!session.is_waiting());
        }
    }

    #[test]
    fn a_monitors_line_is_not_taken_for_a_reply() {
        let mut session = with_lines(&["PING"]);
        session.status = Status { monitoring: true, ..Status::default() };
        session.advance();
        session.receive(b"+1.000000 [0 local:2] \"GET\" \"k\"\r\n", None);
        assert!(session.is_waiting());
        session.receive(b"+PONG\r\n", None);
        assert!(!session.is_waiting() && !session.is_free());
    }

    #[test]
    fn silenced_commands_are_not_waited_for() {
        let mut session = with_lines(&["CLIENT REPLY SKIP", "A", "client reply off", "B", "CLIENT REPLY ON", "C"]);
        assert_eq!(sent(&mut session).unwrap().lines().last().unwrap(), "CLIENT REPLY ON");
    }

    #[test]
    fn the_rest_of_a_lost_transaction_never_runs() {
        let mut session = with_lines(&["MULTI", "GET a", "INCR b", "EXEC"]);
        session.advance();
        session.receive(b"+OK\r\n", Some(&Status { transaction: true, ..Status::default() }));
        session.advance();
        session.disconnected(Note::Closed);
        assert_eq!(sent(&mut session), None);
        assert_eq!(session.scrollback.entries().last().unwrap().body, Some(Body::Note(Note::Dropped(2))));
    }

    #[test]
    fn commands_after_quit_wait_for_the_next_connection() {
        let mut session = with_lines(&["QUIT", "PING"]);
        session.advance();
        session.receive(b"+OK\r\n", None);
        assert_eq!(sent(&mut session), None);
        session.disconnected(Note::Closed);
        assert_eq!(sent(&mut session).unwrap(), "PING");
    }

    #[test]
    fn a_new_connection_is_put_back_as_it_was_unseen() {
        let mut session = with_lines(&["HELLO 3 AUTH ann pw SETNAME x", "AUTH wrong"]);
        session.advance();
        session.receive(b"%0\r\n", Some(&Status { db: 2, resp3: true, ..Status::default() }));
        session.advance();
        session.receive(b"-WRONGPASS\r\n", None);
        session.disconnected(Note::Interrupted);
        let greeting: Vec<_> = session.greeting().iter().map(|args| words::join(args)).collect();
        assert_eq!(greeting, ["AUTH ann pw", "HELLO 3", "SELECT 2"]);
        session.receive(b"+OK\r\n%0\r\n+OK\r\n", None);
        assert_eq!(session.scrollback.entries().count(), 3);
    }
}
