//! The differential fuzzer's command line.

use glasskey_tests::differential::{self, Plan};
use glasskey_tests::harness::Target;
use std::collections::BTreeSet;
use std::panic;
use std::process::ExitCode;
use std::sync::Mutex;

const USAGE: &str = "usage: fuzz [GROUP or COMMAND]... [--skip GROUP or COMMAND]... [--seed N] [--commands N]
            [--failures N] [--jobs N] [--events FLAGS] [--target native|wasm|redis|PORT]";

fn main() -> ExitCode {
    let Some(plan) = read_plan(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    // Shrinking repeats a panic hundreds of times.
    let seen = Mutex::new(BTreeSet::new());
    panic::set_hook(Box::new(move |panic| {
        if seen.lock().is_ok_and(|mut seen| seen.insert(panic.location().map(ToString::to_string))) {
            eprintln!("{panic}");
        }
    }));
    let summary = differential::run(&plan, &mut |failure| println!("{failure}"));
    println!(
        "{} commands compared in {} cases; {} distinct failures",
        summary.compared, summary.cases, summary.failures
    );
    for (gaps, place) in [(summary.fuzzed, "this run"), (summary.overall, "this run or in a transcript")] {
        println!("never succeeded in {place}: {}", gaps.never_succeeded.join(" "));
        println!("never failed in {place}: {}", gaps.never_failed.join(" "));
    }
    ExitCode::from(u8::from(summary.failures > 0))
}

fn read_plan(mut args: impl Iterator<Item = String>) -> Option<Plan> {
    let mut plan = Plan::default();
    while let Some(arg) = args.next() {
        match &arg[..] {
            "--seed" => plan.seed = args.next()?.parse().ok()?,
            "--commands" => plan.commands = args.next()?.parse().ok()?,
            "--failures" => plan.failures = args.next()?.parse().ok()?,
            "--jobs" => plan.jobs = args.next()?.parse().ok().filter(|&jobs| jobs > 0)?,
            "--events" => plan.events = args.next()?,
            "--skip" => plan.skip.push(args.next()?),
            "--target" => {
                plan.target = match &args.next()?[..] {
                    "native" => Target::Native,
                    "wasm" => Target::Wasm,
                    "redis" => Target::Redis,
                    port => Target::Port(port.parse().ok()?),
                }
            }
            _ if arg.starts_with('-') => return None,
            _ => plan.only.push(arg),
        }
    }
    // Jobs would flush each other's data on a server that they shared.
    (plan.jobs == 1 || !matches!(plan.target, Target::Port(_))).then_some(plan)
}
