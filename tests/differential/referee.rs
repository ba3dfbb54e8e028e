//! Sends commands to the real server and to ours, and compares all that every client receives.
//!
//! A round trip costs far more than a command. So one client's commands wait here until another client speaks or an
//! answer is needed, and then go in one write. What the other clients receive piles up, in order, until a sweep.

use super::generate::{Command, LISTENER, command};
use super::leeway::{self, Leeway, name};
use super::{Coverage, Failure, scripted, subjects};
use crate::harness::{Arrivals, Session, script};
use glasskey_engine::table::flags;
use glasskey_protocol::format;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::transcript::CLOSED;
use glasskey_protocol::words::join;
use std::collections::BTreeSet;

pub type Verdict<T = ()> = Result<T, Box<Failure>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Finds whether a case has a difference.
    Pipelined,
    /// Looks at every client after every command, and so finds the command to blame.
    Stepwise,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// One of the case's commands, which counts as compared.
    Step,
    /// It prepares for a step, or tidies up after one.
    Aside,
    /// It looks at the data, and is left out of the transcript unless the servers disagree on it.
    Probe,
}

/// How far the messages that a command causes may differ.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Messages {
    Exact,
    Shuffled,
    Any,
}

impl Messages {
    fn allow(self, real: &Arrivals, ours: &Arrivals) -> bool {
        real == ours || self == Messages::Any || self == Messages::Shuffled && sorted(real) == sorted(ours)
    }
}

pub struct Referee<'a> {
    pub real: &'a mut Session,
    ours: &'a mut Session,
    coverage: &'a mut Coverage,
    /// What was sent, as a transcript without replies.
    log: &'a mut String,
    pub pace: Pace,
    /// The command to blame for a difference.
    pub culprit: &'static str,
    /// A probe has seen a hash table.
    pub scrambled: bool,
    /// The clients that had no reply at the last sweep.
    pub blocked: BTreeSet<&'static str>,
    /// The clients that may receive messages between their replies.
    pub subscribers: BTreeSet<&'static str>,
    /// The client that spoke last, and its commands that are still to be sent.
    pub speaker: &'static str,
    waiting: Vec<(Role, Command)>,
    /// Connections kept from the last case, as a RESET is cheaper than a new one.
    used: Vec<String>,
    is_swept: bool,
}

impl<'a> Referee<'a> {
    pub fn new(servers: &'a mut [Session; 2], pace: Pace, coverage: &'a mut Coverage, log: &'a mut String) -> Self {
        let [real, ours] = servers;
        let (culprit, scrambled, blocked, subscribers, speaker, waiting) = Default::default();
        let used = real.clients();
        Referee {
            real,
            ours,
            coverage,
            log,
            pace,
            culprit,
            scrambled,
            blocked,
            subscribers,
            speaker,
            waiting,
            used,
            is_swept: true,
        }
    }

    /// For commands with one reply each, whose messages to others must be exact. They are compared by the next sweep.
    pub fn post(&mut self, client: &'static str, role: Role, commands: Vec<Command>) -> Verdict {
        if self.pace == Pace::Stepwise {
            return self.ask(client, role, commands).map(drop);
        }
        self.enqueue(client, role, commands)
    }

    /// Like [`post`](Self::post), but compares them now, and returns each server's replies.
    pub fn ask(&mut self, client: &'static str, role: Role, commands: Vec<Command>) -> Verdict<[Arrivals; 2]> {
        let count = commands.len();
        let shown =
            (self.pace == Pace::Stepwise && role == Role::Probe).then(|| transcript(client, &mut commands.iter()));
        self.enqueue(client, role, commands)?;
        let mut replies = self.flush()?;
        replies.iter_mut().for_each(|all| drop(all.values.drain(..all.values.len() - count)));
        if self.pace == Pace::Stepwise {
            self.sweep().map_err(|failure| failure.after(&shown.unwrap_or_default()))?;
        }
        Ok(replies)
    }

    fn enqueue(&mut self, client: &'static str, role: Role, commands: Vec<Command>) -> Verdict {
        if client != self.speaker {
            self.flush()?;
        }
        if role != Role::Probe {
            *self.log += &transcript(client, &mut commands.iter());
        }
        self.speaker = client;
        if self.used.extract_if(.., |name| name == client).count() > 0 {
            self.waiting.push((Role::Probe, command("RESET")));
        }
        self.waiting.extend(commands.into_iter().map(|args| (role, args)));
        Ok(())
    }

    fn flush(&mut self) -> Verdict<[Arrivals; 2]> {
        let (client, sent, mut bytes) = (self.speaker, std::mem::take(&mut self.waiting), Vec::new());
        if sent.is_empty() {
            return Ok(Default::default());
        }
        for (role, args) in &sent {
            match role {
                Role::Probe => resp::encode_command(args, &mut bytes),
                _ => resp::encode_command(&scripted::wrap(client, args), &mut bytes),
            }
        }
        self.is_swept = false;
        self.real.begin(client, &bytes);
        self.ours.begin(client, &bytes);
        let [mut real, mut ours] = [self.real.finish(client, sent.len()), self.ours.finish(client, sent.len())];
        if [&real, &ours].iter().any(|all| all.closed || all.values.len() != sent.len()) {
            return Err(self.failure("does not reply once", client, &real, &ours));
        }
        for (at, (role, args)) in sent.iter().enumerate() {
            if client == scripted::RESP3_CLIENT && *role != Role::Probe {
                [&mut real, &mut ours].into_iter().for_each(|all| scripted::order_tables(&mut all.values[at]));
            }
            let replies = [&real.values[at], &ours.values[at]];
            if replies[0] != replies[1] && !leeway::of(args, self.scrambled).allows(replies[0], replies[1]) {
                let [real, ours] = replies.map(|reply| Arrivals { values: vec![reply.clone()], closed: false });
                if *role != Role::Probe {
                    return Err(self.failure("replies differently", client, &real, &ours));
                }
                let probes = sent[..=at].rsplit(|(role, _)| *role != Role::Probe).next().unwrap_or_default();
                let failure = self.failure(&format!("leaves a different {}", name(args)), client, &real, &ours);
                return Err(failure.after(&transcript(client, &mut probes.iter().map(|(_, args)| args))));
            }
            self.scrambled |= *role == Role::Probe && replies[0].bytes() == Some(b"hashtable");
            self.count(*role, args, replies[0]);
        }
        Ok([real, ours])
    }

    /// For a command that may have any number of replies, or messages in any order. `queue` is what an EXEC will run.
    pub fn observe(
        &mut self,
        client: &'static str,
        role: Role,
        args: &Command,
        queue: &[Command],
    ) -> Verdict<[Arrivals; 2]> {
        let is_shuffled = queue.iter().chain([args]).any(leeway::shuffles_messages);
        let messages = if is_shuffled { Messages::Shuffled } else { Messages::Exact };
        let may_block = may_block(args);
        self.enqueue(client, role, Vec::new())?;
        // Earlier messages must not share this command's leeway, nor be taken for its reply.
        if may_block && !self.subscribers.contains(client) { self.flush().map(drop) } else { self.sweep() }?;
        *self.log += &transcript(client, &mut [args].into_iter());
        self.is_swept = true;
        self.real.send(client, &scripted::wrap(client, args));
        self.ours.send(client, &scripted::wrap(client, args));
        let [real, ours] = self.receive(client, usize::from(!may_block));
        let agrees = |pair: (&Value, &Value)| match pair {
            (Value::Array(real), Value::Array(ours)) if !queue.is_empty() => {
                let leeway = |at: usize| queue.get(at).map_or(Leeway::None, leeway::in_transaction);
                real.len() == ours.len() && (0..real.len()).all(|at| leeway(at).allows(&real[at], &ours[at]))
            }
            (real, ours) => leeway::of(args, self.scrambled).allows(real, ours),
        };
        let is_alike = real.values.len() == ours.values.len() && real.values.iter().zip(&ours.values).all(agrees);
        if real.closed != ours.closed || !is_alike && !messages.allow(&real, &ours) {
            return Err(self.failure("replies differently", client, &real, &ours));
        }
        // Which keys such a sort looks up, and so which are reported missing, depends on its order.
        let by_chance = leeway::sorts_by_chance(args, self.scrambled)
            || queue.iter().any(|args| leeway::sorts_by_chance(args, true));
        self.hear_others(if by_chance { Messages::Any } else { messages })?;
        match reply(&real) {
            Some(reply) => self.count(role, args, reply),
            None => _ = self.blocked.insert(client),
        }
        Ok([real, ours])
    }

    /// Sends what is waiting, and compares what has reached everyone.
    pub fn sweep(&mut self) -> Verdict {
        self.flush()?;
        if std::mem::replace(&mut self.is_swept, true) {
            return Ok(());
        }
        self.real.settle();
        self.ours.settle();
        self.hear_others(Messages::Exact)
    }

    fn hear_others(&mut self, messages: Messages) -> Verdict {
        for other in self.real.clients() {
            let [mut real, mut ours] = self.receive(&other, 0);
            // A long backlog arrives in several pieces.
            if self.pace == Pace::Pipelined && messages == Messages::Exact && real.values.len() != ours.values.len() {
                let due = real.values.len().max(ours.values.len());
                real.append(self.real.expect(&other, due - real.values.len()));
                ours.append(self.ours.expect(&other, due - ours.values.len()));
                [&mut real, &mut ours].into_iter().for_each(|all| leeway::order_patterns(&mut all.values));
            }
            let woke = !real.is_empty() && self.blocked.remove(&other[..]);
            let differs_by_clock = woke
                && matches!((&real.values[..], &ours.values[..]), ([real], [ours]) if Leeway::Deliveries.allows(real, ours));
            if !differs_by_clock && !messages.allow(&real, &ours) {
                let what = if other == LISTENER { "notifies differently" } else { "differs for another client" };
                return Err(self.failure(what, &other, &real, &ours));
            }
        }
        Ok(())
    }

    /// Hangs up if the client is still blocked.
    pub fn release(&mut self, client: &str) -> Verdict {
        if self.blocked.contains(client) {
            self.sweep()?;
        }
        if self.blocked.remove(client) {
            *self.log += &format!("@close {client}\n");
            self.real.close(client);
            self.ours.close(client);
        }
        Ok(())
    }

    /// Compares what is left, and hangs up the clients that the next case would notice.
    pub fn end(&mut self) -> Verdict {
        self.sweep()?;
        let noticeable = Vec::from_iter(self.blocked.union(&self.subscribers).copied());
        self.real.close_each(&noticeable);
        self.ours.close_each(&noticeable);
        Ok(())
    }

    pub fn wait(&mut self, milliseconds: u32) -> Verdict {
        self.flush()?;
        *self.log += &format!("@wait {milliseconds}\n");
        self.real.pause(milliseconds);
        self.ours.pause(milliseconds);
        self.is_swept = false;
        Ok(())
    }

    fn count(&mut self, role: Role, args: &Command, reply: &Value) {
        if role == Role::Step && !is_queued(reply) {
            self.coverage.count(name(args), matches!(reply, Value::Error(_)));
        }
    }

    fn receive(&mut self, client: &str, due: usize) -> [Arrivals; 2] {
        [self.real.expect(client, due), self.ours.expect(client, due)].map(|mut arrivals| {
            leeway::order_patterns(&mut arrivals.values);
            if client == scripted::RESP3_CLIENT {
                arrivals.values.iter_mut().for_each(scripted::order_tables);
            }
            arrivals
        })
    }

    pub fn failure(&self, what: &str, client: &str, real: &Arrivals, ours: &Arrivals) -> Box<Failure> {
        let [shown, printed] = [real, ours].map(one_line_each);
        let detail = if shown == printed {
            format!("real: {real:?}\nours: {ours:?}")
        } else {
            let shown: Vec<_> = shown.iter().map(String::as_str).collect();
            format!("What `{client}>` gets (- real, + ours):\n{}", script::diff(&shown, &printed))
        };
        Box::new(Failure { title: format!("{} {what}", self.culprit), detail, transcript: self.log.clone() })
    }
}

impl Failure {
    fn after(mut self: Box<Self>, lines: &str) -> Box<Self> {
        self.transcript += lines;
        self
    }
}

pub fn may_block(args: &Command) -> bool {
    let is_asked_to = |name: &str| !name.starts_with("xread") || leeway::has(args, "BLOCK");
    subjects::called(args).is_some_and(|subject| subject.row.is(flags::BLOCKING) && is_asked_to(subject.row.name))
}

/// The command's own reply, among any pushes.
pub fn reply(arrivals: &Arrivals) -> Option<&Value> {
    arrivals.values.iter().rfind(|value| !matches!(value, Value::Push(_))).or(arrivals.values.last())
}

pub fn is_queued(reply: &Value) -> bool {
    matches!(reply, Value::Status(text) if text == b"QUEUED")
}

fn transcript(client: &str, commands: &mut dyn Iterator<Item = &Command>) -> String {
    commands.map(|args| format!("{client}> {}\n", join(&scripted::wrap(client, args)))).collect()
}

fn one_line_each(arrivals: &Arrivals) -> Vec<String> {
    let lines = arrivals.values.iter().map(|value| format::plain(value, Default::default()).replace('\n', "  "));
    lines.chain(arrivals.closed.then(|| CLOSED.into())).collect()
}

fn sorted(arrivals: &Arrivals) -> Vec<&Value> {
    let mut values: Vec<_> = arrivals.values.iter().collect();
    values.sort();
    values
}
