use super::*;
use crate::sentinel::{Merit, Phase, Standing};
use crate::{Run, chaos};
use glasskey_engine::random::Random;
use glasskey_language::Language;
use std::cell::RefCell;
use std::collections::BTreeMap;

fn watch(run: &Run) -> &Watch {
    run.bench.lab()
}

fn begin(name: &str, seed: u32) -> Run {
    Run::new(&KIND, KIND.scenarios.iter().find(|scenario| scenario.name == name), seed)
}

fn play_until(run: &mut Run, beats_left: usize) {
    assert!(run.pass_until(120_000, &|run| run.beats_left() == beats_left));
}

fn merit(run: &Run) -> Option<(&str, Standing)> {
    watch(run).inquiry.chosen().map(|chosen| (&*chosen.label, chosen.standing))
}

/// By the application's own count, which the ledger must match.
fn lost(run: &Run) -> usize {
    let nodes = &run.bench.world.nodes;
    let missing = nodes[APP].program::<App>().unwrap().missing_from(&[&nodes[watch(run).primary]]);
    assert_eq!(missing, watch(run).ledger.lost);
    missing.len()
}

#[test]
fn a_failover_ends_with_the_old_primary_as_a_replica() {
    let mut run = begin("failover", 1);
    play_until(&mut run, 0);
    assert_eq!(upstream(&run.bench.world, 0), Some(watch(&run).primary));
    assert!(run.bench.world.log.has("+convert-to-slave"));
    assert!(watch(&run).ledger.failed >= 30);
    assert_eq!(lost(&run), 0);
}

#[test]
fn one_sentinel_changes_nothing_and_two_replace_a_healthy_primary() {
    let mut run = begin("alone", 1);
    run.pass(14_000);
    assert!(run.bench.world.log.has("+sdown") && !run.bench.world.log.has("+odown"));
    assert_eq!(watch(&run).ledger.failed, 0);
    play_until(&mut run, 0);
    assert_ne!(watch(&run).primary, 0);
    assert!(lost(&run) > 0);
}

#[test]
fn a_quorum_without_a_majority_promotes_nothing() {
    let mut run = begin("majority", 1);
    play_until(&mut run, 2);
    let log = &run.bench.world.log;
    assert!(log.has("+odown") && log.has("-failover-abort-not-elected") && !log.has("+elected-leader"));
    play_until(&mut run, 0);
    assert_eq!(watch(&run).inquiry.bids[0].votes, 3);
}

#[test]
fn offset_decides_unless_priority_does() {
    let mut run = begin("choice", 1);
    play_until(&mut run, 4);
    assert_eq!((merit(&run), lost(&run)), (Some(("redis-3", Standing::Chosen(Merit::Offset))), 0));
    play_until(&mut run, 0);
    assert_eq!(merit(&run), Some(("redis-1", Standing::Chosen(Merit::Priority))));
    assert!(lost(&run) >= 60);
}

#[test]
fn min_replicas_bounds_what_a_split_brain_loses() {
    let mut run = begin("split-brain", 1);
    play_until(&mut run, 0);
    let (before, after) = (watch(&run).lost_before, lost(&run) - watch(&run).lost_before);
    assert!(before > 150 && (1..=40).contains(&after), "{before} and then {after}");
    assert!(!run.bench.world.log.has("-failover-abort-not-elected"), "a split vote would blur the lesson");
    let lesson = run.narration.as_ref().unwrap().text(Language::English);
    assert!(lesson.contains(&format!("{before} without the setting, {after} with it")));
}

#[test]
fn sentinels_join_and_are_retired() {
    let mut run = Run::new(&KIND, None, 1);
    for count in [5, 3, 5] {
        run.perform(Action::Knob("sentinels".into(), count as i64));
        run.pass(6_000);
        let known: Vec<_> = beliefs(&run.bench.world).map(|(_, it)| (it.voters(), it.replicas.len())).collect();
        assert_eq!(known, vec![(count, 2); count]);
        assert_eq!(quorum(&run.bench.world), count / 2 + 1);
    }
}

/// Every sentinel names one primary, which the other servers follow.
fn has_settled(run: &Run) -> bool {
    let (world, primary) = (&run.bench.world, watch(run).primary);
    let agrees = |group: &Group| {
        group.primary.address == world.nodes[primary].address && !group.primary.is_down && group.failover.is_none()
    };
    beliefs(world).all(|(_, group)| agrees(&group))
        && SERVERS.into_iter().all(|id| upstream(world, id) == (id != primary).then_some(primary))
}

#[test]
fn an_epoch_has_one_leader_and_after_healing_all_agree() {
    let mut elections = 0;
    for seed in chaos::seeds(6) {
        let (mut run, mut random) = (Run::new(&KIND, None, seed), Random::new(seed.into()));
        run.perform(Action::Workload(4));
        run.perform(Action::Knob("sentinels".into(), [3, 5][random.below(2)]));
        run.perform(Action::Knob("hesitation".into(), [0, HESITATION, HESITATION][random.below(3)]));
        run.perform(Action::Knob("quorum".into(), 1 + random.below(3) as i64));
        run.pass(4_000);
        let leaders = RefCell::new(BTreeMap::new());
        let pass_until = |run: &mut Run, longest, is_done: fn(&Run) -> bool| {
            run.pass_until(longest, &|run| {
                for (id, group) in beliefs(&run.bench.world) {
                    if let Some(failover) = group.failover.as_ref().filter(|it| it.phase > Phase::Election) {
                        assert_eq!(*leaders.borrow_mut().entry(failover.epoch).or_insert(id), id, "seed {seed}");
                    }
                }
                is_done(run)
            })
        };
        let nodes: Vec<_> = (0..run.bench.world.nodes.len()).collect();
        for _ in 0..14 {
            run.perform(match random.below(8) {
                0 => Action::Knob("kill".into(), 0),
                1 => Action::Knob("partition".into(), 0),
                2 => Action::Knob("repair".into(), 0),
                _ => chaos::fault(&mut random, &nodes),
            });
            pass_until(&mut run, random.below(7_000) as Time, |_| false);
        }
        chaos::heal(&mut run);
        run.perform(Action::Workload(0));
        // What was held up on a cut link may yet unsettle them, so the calm must last.
        let stays_settled = (0..10).any(|_| {
            pass_until(&mut run, 60_000, has_settled) && !pass_until(&mut run, 6_000, |run| !has_settled(run))
        });
        assert!(stays_settled, "seed {seed} did not settle");
        let [first, others @ ..] = SERVERS.map(|id| run.bench.world.call(id, &["DEBUG", "DIGEST"]));
        assert!(first.bytes().is_some() && others.iter().all(|other| *other == first), "seed {seed}");
        elections += leaders.borrow().len();
    }
    println!("{elections} leaders were elected");
}
