//! One console's conversation with the server, with no I/O. Like redis-cli it echoes a command only when the one
//! before is answered, so that each appears at the prompt it really met.

mod entering;
mod recovery;
mod redirects;
mod replies;
mod run;
#[cfg(test)]
mod tests;

use super::click::{Click, Group};
use super::scrollback::{Body, Echo, Note, Scrollback};
use super::{Command, command, starts_with};
use glasskey_protocol::clock::Anchor;
use glasskey_protocol::message::Status;
use glasskey_protocol::repeat::Dice;
use glasskey_protocol::resp::encode_command;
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
        let comment = std::mem::take(&mut self.scrollback.comment);
        self.scrollback.echo(Echo { prompt: self.prompt(), line: line.into(), is_cut, comment });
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
