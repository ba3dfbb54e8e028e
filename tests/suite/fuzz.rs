//! Short, seeded runs of the differential fuzzer. `bin/fuzz.rs` makes longer ones.

use glasskey_engine::{Engine, Options};
use glasskey_tests::differential::{self, Plan};
use glasskey_tests::harness::{Native, Session, Target, process};

#[test]
fn native() {
    agrees(Plan { commands: 6000, jobs: 2, ..Plan::default() });
}

#[test]
fn access_rules_and_key_positions() {
    let differences = differential::access::differences(0..12);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn wasm() {
    agrees(Plan { seed: 1000, commands: 2000, target: Target::Wasm, ..Plan::default() });
}

#[test]
fn finds_and_shrinks_a_planted_difference() {
    let odd = process::redis();
    let target = Target::Port(odd.port);
    target.start().call("", &["CONFIG", "SET", "maxmemory-policy", "allkeys-lfu"]);
    let plan = Plan { only: vec!["object|freq".into()], failures: 1, target, ..Plan::default() };
    let mut report = String::new();
    differential::run(&plan, &mut |failure| report = failure);
    let commands: Vec<_> = report.lines().filter(|line| line.contains("> ")).collect();
    assert!(matches!(commands[..], [_fill, last] if last.contains("OBJECT FREQ")), "{report}");
}

#[test]
fn finds_a_difference_that_only_a_probe_shows() {
    let odd = process::redis();
    let target = Target::Port(odd.port);
    target.start().call("", &["ACL", "SETUSER", "default", "-lrange"]);
    let plan = Plan { only: vec!["llen".into()], failures: 1, target, ..Plan::default() };
    let mut report = String::new();
    let summary = differential::run(&plan, &mut |failure| report = failure);
    assert!(report.contains("rpush leaves a different lrange"), "{report}");
    assert!(summary.overall.never_succeeded.is_empty() && summary.overall.never_failed.is_empty());
}

#[test]
fn a_repeated_expiry_option_replays() {
    let native = Native::new(Options { journal: true, ..Options::default() });
    let engine = native.engine.clone();
    Session::new(Box::new(native)).call("", &["MSETEX", "1", "k", "v", "EX", "100", "NX", "EX", "200"]);
    let batch = engine.borrow_mut().take_journal().unwrap();
    assert!(Engine::new(Options::default()).replay(&batch).is_ok());
}

fn agrees(plan: Plan) {
    let mut failures = Vec::new();
    let summary = differential::run(&plan, &mut |failure| failures.push(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(summary.compared >= plan.commands);
}
