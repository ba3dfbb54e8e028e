//! What each scenario comes to, and that replicas converge whatever befell them.

use super::scenarios::{missing, tally};
use super::{A, B, C, D, KIND, Replication, SERVERS, ip, target};
use crate::log::Tone;
use crate::replication::{key_count, primary_of, state};
use crate::{Action, NodeId, Run, Sight, chaos};
use glasskey_engine::random::Random;
use glasskey_engine::replication::Step;
use glasskey_language::Language;

fn play(name: &str) -> Run {
    let mut run = Run::new(&KIND, KIND.scenarios.iter().find(|scenario| scenario.name == name), 1);
    assert!(run.pass_until(70_000, &|run| run.beats_left() == 0), "{name} does not end");
    run
}

fn events(run: &Run, node: NodeId) -> Vec<&'static str> {
    let entries = run.bench.world.log.entries.iter();
    entries.filter(|entry| entry.node == Some(node) && entry.tone != Tone::Action).map(|entry| entry.event).collect()
}

fn said(run: &Run, words: &str) -> bool {
    run.bench.world.log.entries.iter().any(|entry| entry.text(Language::English).contains(words))
}

#[test]
fn a_new_replica_shakes_hands_and_loses_its_own_keys() {
    let run = play("handshake");
    assert_eq!(events(&run, C), ["replicaof", "handshake", "PSYNC", "link-up"]);
    assert_eq!(events(&run, A), ["+FULLRESYNC"]);
    assert!(!run.bench.world.nodes[C].has_key(b"mine") && key_count(&run.bench.world, C) > 100);
}

#[test]
fn only_a_break_that_outlasts_the_backlog_costs_a_full_resync() {
    let run = play("backlog");
    let resyncs: Vec<_> = events(&run, A).into_iter().filter(|event| event.starts_with('+')).collect();
    assert_eq!(resyncs, ["+CONTINUE", "+FULLRESYNC", "+CONTINUE"]);
    assert!(said(&run, "because C needs bytes that have left the backlog"));
}

#[test]
fn reads_are_stale_until_the_writer_waits() {
    let run = play("stale");
    let entries = run.bench.world.log.entries.iter();
    let counts = entries.filter_map(|entry| entry.text(Language::English).strip_prefix("Stale reads: "));
    let counts: Vec<_> = counts.map(|text| (text.starts_with('0'), text.contains("of 0."))).collect();
    assert_eq!(counts, [(false, false), (true, false), (true, false)]);
    assert!(said(&run, "READONLY You can't write"));
    assert_eq!(tally(&run.bench).wait.map(|(count, _)| count), Some(1));
}

#[test]
fn a_lonely_primary_soon_refuses_writes() {
    let mut run = Run::new(&KIND, Some(&KIND.scenarios[3]), 1);
    assert!(run.pass_until(70_000, &|run| said(run, "A now answers NOREPLICAS")));
    assert!((1..=16).contains(&missing(&run.bench, &[B, C, D])));
    assert!(run.pass_until(70_000, &|run| run.beats_left() == 0));
    let refused = run.bench.lab::<Replication>().orders.refused;
    run.pass(3_000);
    assert_eq!(run.bench.lab::<Replication>().orders.refused, refused);
}

#[test]
fn a_failover_loses_nothing_and_needs_no_full_resync() {
    let run = play("failover");
    assert_eq!(SERVERS.map(|id| primary_of(&run.bench.world, id)), [Some(B), None, Some(A), Some(B)]);
    assert_eq!((missing(&run.bench, &[B]), run.bench.lab::<Replication>().observer.full), (0, 0));
    assert_eq!(target(&run.bench.world), B);
}

#[test]
fn a_primary_that_restarts_empty_empties_its_replicas() {
    let run = play("empty-primary");
    assert!(missing(&run.bench, &SERVERS) > 25);
    assert!(SERVERS.iter().all(|&id| !run.bench.world.nodes[id].has_key(b"order:1")));
}

/// A change of role or of setting, or a write whose effect a replica could get wrong.
fn meddle(random: &mut Random) -> Action {
    let [node, other] = [(); 2].map(|()| SERVERS[random.below(SERVERS.len())]);
    let writes = [
        "SADD pool a b c d e f",
        "SPOP pool 2",
        "SET brief 1 PX 1500",
        "INCR brief",
        "XADD log * a 1",
        "HSETEX session PX 900 FIELDS 1 a 1",
        "COPY pool pool DB 3 REPLACE",
        "EVAL \"redis.call('SELECT', 5) return redis.call('INCRBYFLOAT', 'n', 0.1)\" 0",
        "FLUSHDB",
        "SAVE",
        "CLIENT KILL TYPE replica",
    ];
    match random.below(12) {
        0 => Action::run(node, "REPLICAOF NO ONE"),
        1 | 2 => Action::run(node, &format!("REPLICAOF {} 6379", ip(other))),
        3 => Action::run(node, "FAILOVER"),
        4 => Action::run(node, &format!("FAILOVER TO {} 6379 FORCE TIMEOUT 500", ip(other))),
        5 => Action::Knob("target".into(), node as i64),
        6 => Action::Knob(["backlog", "replicas", "care"][random.below(3)].into(), random.below(3) as i64),
        _ => Action::run(node, writes[random.below(writes.len())]),
    }
}

#[test]
fn after_any_faults_and_changes_of_role_replicas_converge() {
    for seed in chaos::seeds(100) {
        let (mut run, mut random) = (Run::new(&KIND, None, seed), Random::new(seed.into()));
        for _ in 0..14 {
            chaos::shake(&mut run, &mut random, &[A, B, C, D, super::APP], 1, 4_000);
            (0..3).for_each(|_| run.perform(meddle(&mut random)));
            run.pass(random.below(2_000) as i64);
            run.bench.picture(Sight { language: Language::English, room: 760, picked: None });
        }
        chaos::heal(&mut run);
        run.perform(Action::Workload(0));
        run.pass(10_000);
        // A ring of replicas has no primary, and a failover may wait for a replica that has left: both need an operator.
        for id in SERVERS {
            run.perform(Action::run(id, "FAILOVER ABORT"));
        }
        for id in SERVERS {
            let world = &run.bench.world;
            if std::iter::successors(primary_of(world, id), |&it| primary_of(world, it)).take(4).any(|it| it == id) {
                run.perform(Action::run(id, "REPLICAOF NO ONE"));
            }
        }
        run.pass(20_000);
        let world = &mut run.bench.world;
        for id in SERVERS {
            let Some(primary) = primary_of(world, id) else { continue };
            let step = state(world, id).and_then(|state| state.primary).map(|link| link.step);
            assert_eq!(step, Some(Step::Streaming), "seed {seed}, node {id}");
            let [own, wanted] = [id, primary].map(|id| world.call(id, &["DEBUG", "DIGEST"]));
            assert_eq!(own, wanted, "seed {seed}, node {id}");
        }
    }
}
