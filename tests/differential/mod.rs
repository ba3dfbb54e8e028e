//! A differential fuzzer: the same generated commands go to a real redis-server and to Glasskey.

pub mod access;
mod coverage;
pub mod drawn;
mod duel;
mod durability;
mod generate;
mod leeway;
mod referee;
pub mod replicated;
pub mod samples;
mod scripted;
mod shrink;
mod subjects;
mod words;

pub use coverage::{Coverage, Gaps};

use crate::harness::{Session, Target, script};
use duel::Duel;
use generate::Step;
use glasskey_engine::table::{self, Row};
use referee::{Pace, Referee};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, mpsc};
use std::thread;
use subjects::Subject;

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
    /// How many cases are played at once, each on a pair of servers of its own.
    pub jobs: usize,
}

impl Default for Plan {
    fn default() -> Plan {
        let (only, skip, events) = (Vec::new(), Vec::new(), "AKEmnocSTIV".into());
        Plan { seed: 1, commands: 20_000, only, skip, target: Target::Native, events, failures: 5, jobs: 1 }
    }
}

impl Plan {
    fn includes(&self, row: &Row) -> bool {
        let container = row.name.split('|').next().unwrap_or_default();
        let is_own =
            |name: &String| [row.name, container, row.group.name].iter().any(|own| own.eq_ignore_ascii_case(name));
        (self.only.is_empty() || self.only.iter().any(is_own)) && !self.skip.iter().any(is_own)
    }
}

pub struct Failure {
    /// The command and the kind of difference. Failures with one title are reported once.
    title: String,
    detail: String,
    transcript: String,
}

pub struct Summary {
    pub compared: usize,
    pub cases: u64,
    pub failures: usize,
    /// Of the commands that the fuzzer sends, in this run.
    pub fuzzed: Gaps,
    /// Of all the table's commands, in this run and the transcripts together.
    pub overall: Gaps,
}

/// What the jobs share.
#[derive(Default)]
struct Progress {
    coverage: Coverage,
    titles: Vec<String>,
    cases: u64,
}

/// `report` gets each distinct failure as soon as it is shrunk.
pub fn run(plan: &Plan, report: &mut dyn FnMut(String)) -> Summary {
    let pool: Vec<_> = subjects::subjects().iter().filter(|subject| plan.includes(subject.row)).collect();
    assert!(!pool.is_empty(), "no command in the table matches {:?}", plan.only);
    let mut all_seen = Coverage::of_transcripts();
    let progress = Mutex::new(Progress::default());
    let (sender, failures) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, plan.jobs) {
            let (pool, progress) = (&pool, &progress);
            scope.spawn(move || work(plan, pool, progress, &sender));
        }
        failures.iter().for_each(report);
    });
    let Progress { coverage, titles, cases } = progress.into_inner().expect("no job panics");
    all_seen.add(&coverage);
    let callable = table::rows().iter().filter(|row| row.subcommands.is_empty() || row.arity == -1);
    Summary {
        compared: coverage.total(),
        cases,
        failures: titles.len(),
        fuzzed: coverage.gaps(&pool.iter().map(|subject| subject.row).collect::<Vec<_>>()),
        overall: all_seen.gaps(&callable.filter(|row| plan.includes(row)).collect::<Vec<_>>()),
    }
}

fn work(plan: &Plan, pool: &[&'static Subject], progress: &Mutex<Progress>, reports: &mpsc::Sender<String>) {
    let progress = || progress.lock().expect("no job panics");
    let next_seed = || {
        let Progress { coverage, titles, cases } = &mut *progress();
        // Counting cases as well ends a run in which every case fails at its first command.
        let goes_on = coverage.total().max(*cases as usize * 10) < plan.commands && titles.len() < plan.failures;
        goes_on.then(|| plan.seed.wrapping_add(std::mem::replace(cases, *cases + 1)))
    };
    let is_new = |failure: &Failure| {
        let titles = &mut progress().titles;
        let is_new = titles.len() < plan.failures && !titles.contains(&failure.title);
        titles.extend(is_new.then(|| failure.title.clone()));
        is_new
    };
    let mut arena = Arena { target: plan.target, servers: None };
    while let Some(seed) = next_seed() {
        let (steps, mut coverage) = (generate::case(seed, pool, &plan.events), Coverage::default());
        let suspicion = arena.play(&steps, Pace::Pipelined, &mut coverage);
        progress().coverage.add(&coverage);
        let Some(suspicion) = suspicion else { continue };
        let mut replay = |steps: &[Step]| arena.play(steps, Pace::Stepwise, &mut Coverage::default());
        let failure = match replay(&steps) {
            Some(failure) => is_new(&failure).then(|| shrink::shrink(steps, failure, &mut replay)),
            None => {
                let detail = format!("{}\n{}", suspicion.title, suspicion.detail);
                Some(Failure { title: "a difference that a replay does not show".into(), detail, ..suspicion })
                    .filter(is_new)
            }
        };
        failure.into_iter().for_each(|failure| reports.send(describe(&failure, seed)).expect("the run is listening"));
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
    servers: Option<[Session; 2]>,
}

impl Arena {
    fn play(&mut self, steps: &[Step], pace: Pace, coverage: &mut Coverage) -> Option<Failure> {
        let target = self.target;
        let mut servers = self.servers.take().unwrap_or_else(|| [Target::Redis.start(), target.start()]);
        if target == Target::Native {
            // Its virtual clock must start each case level with the real server's.
            servers[1] = target.start();
        }
        let mut log = String::new();
        let play = || {
            let sent = Duel::new(Referee::new(&mut servers, pace, coverage, &mut log)).play(steps)?;
            log.clear();
            if target == Target::Native { durability::play(&sent, &mut log) } else { Ok(()) }
        };
        match panic::catch_unwind(AssertUnwindSafe(play)) {
            Ok(verdict) => {
                // A case that is replayed, or follows a failure, must owe nothing to the one before.
                if verdict.is_err() || pace == Pace::Stepwise {
                    servers.iter_mut().for_each(|server| server.close_each(&server.clients()));
                }
                self.servers = Some(servers);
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
