//! A differential fuzzer: the same generated commands go to a real redis-server and to Glasskey.

pub mod access;
mod duel;
mod durability;
mod generate;
mod leeway;
mod scripted;
mod shrink;
mod subjects;
mod words;

use crate::harness::{Session, Target, script};
use duel::Duel;
use generate::Step;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

pub struct Plan {
    /// The first case's seed; each later case takes the next number.
    pub seed: u64,
    /// How many commands to compare.
    pub commands: usize,
    /// Groups, commands or containers; all if empty.
    pub only: Vec<String>,
    pub skip: Vec<String>,
    pub target: Target,
    /// The value of `notify-keyspace-events`.
    pub events: String,
    /// The run ends after this many distinct failures.
    pub failures: usize,
}

impl Default for Plan {
    fn default() -> Plan {
        let (only, skip, events) = (Vec::new(), Vec::new(), "AKEmnocSTIV".into());
        Plan { seed: 1, commands: 20_000, only, skip, target: Target::Native, events, failures: 5 }
    }
}

pub struct Failure {
    /// The command and the kind of difference. Failures with one title are reported once.
    title: String,
    detail: String,
    transcript: String,
}

/// How often each command succeeded and failed, with both servers agreeing.
#[derive(Default)]
pub struct Coverage(BTreeMap<&'static str, [usize; 2]>);

impl Coverage {
    fn count(&mut self, command: &'static str, failed: bool) {
        self.0.entry(command).or_default()[usize::from(failed)] += 1;
    }

    fn total(&self) -> usize {
        self.0.values().flatten().sum()
    }
}

pub struct Summary {
    pub compared: usize,
    pub cases: u64,
    pub failures: usize,
    pub never_succeeded: Vec<&'static str>,
    pub never_failed: Vec<&'static str>,
}

/// `report` gets each distinct failure as soon as it is shrunk.
pub fn run(plan: &Plan, report: &mut dyn FnMut(String)) -> Summary {
    let is_in = |names: &[String], subject: &subjects::Subject| names.iter().any(|name| subject.is_named(name));
    let wanted = |subject: &&_| (plan.only.is_empty() || is_in(&plan.only, subject)) && !is_in(&plan.skip, subject);
    let pool: Vec<_> = subjects::subjects().iter().filter(wanted).collect();
    assert!(!pool.is_empty(), "no command in the table matches {:?}", plan.only);
    let mut arena = Arena { target: plan.target, servers: None };
    let mut coverage = Coverage::default();
    let (mut titles, mut cases) = (Vec::new(), 0);
    // Counting cases as well ends a run in which every case fails at its first command.
    while coverage.total().max(cases as usize * 10) < plan.commands && titles.len() < plan.failures {
        let seed = plan.seed.wrapping_add(cases);
        cases += 1;
        let steps = generate::case(seed, &pool, &plan.events);
        if let Some(failure) = arena.play(&steps, &mut coverage).filter(|failure| !titles.contains(&failure.title)) {
            titles.push(failure.title.clone());
            let failure = shrink::shrink(steps, failure, &mut |steps| arena.play(steps, &mut Coverage::default()));
            report(describe(&failure, seed));
        }
    }
    let never = |outcome: usize| {
        let names = pool.iter().map(|subject| subject.row.name);
        names.filter(|name| coverage.0.get(name).is_none_or(|counts| counts[outcome] == 0)).collect()
    };
    Summary {
        compared: coverage.total(),
        cases,
        failures: titles.len(),
        never_succeeded: never(0),
        never_failed: never(1),
    }
}

fn describe(Failure { title, detail, transcript }: &Failure, seed: u64) -> String {
    let recorded = panic::catch_unwind(|| script::record("case", transcript, &mut Target::Redis.start()));
    // Notifications can bury the commands, and `record` can add the replies later.
    let recorded = recorded.ok().and_then(Result::ok).filter(|text| text.lines().count() < 40);
    let transcript = recorded.as_ref().unwrap_or(transcript);
    let detail: String = detail.lines().map(|line| format!("# {line}\n")).collect();
    format!("# Seed {seed}: {title}\n{transcript}\n{detail}")
}

struct Arena {
    target: Target,
    /// The real server and ours, kept between cases unless one of them dies.
    servers: Option<(Session, Session)>,
}

impl Arena {
    fn play(&mut self, steps: &[Step], coverage: &mut Coverage) -> Option<Failure> {
        let target = self.target;
        let (mut real, mut ours) = self.servers.take().unwrap_or_else(|| (Target::Redis.start(), target.start()));
        if target == Target::Native {
            // Its virtual clock must start each case level with the real server's.
            ours = target.start();
        }
        let mut log = String::new();
        let play = || {
            let sent = Duel::new(&mut real, &mut ours, coverage, &mut log).play(steps)?;
            log.clear();
            if target == Target::Native { durability::play(&sent, &mut log) } else { Ok(()) }
        };
        match panic::catch_unwind(AssertUnwindSafe(play)) {
            Ok(verdict) => {
                self.servers = Some((real, ours));
                verdict.err().map(|failure| *failure)
            }
            Err(cause) => {
                let cause =
                    cause.downcast_ref::<String>().map(|text| &text[..]).or(cause.downcast_ref::<&str>().copied());
                Some(Failure {
                    title: format!("a crash: {}", cause.unwrap_or_default()),
                    detail: String::new(),
                    transcript: log,
                })
            }
        }
    }
}
