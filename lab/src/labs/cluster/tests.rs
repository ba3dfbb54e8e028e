use super::scenarios::{ALL, is_settled, lost};
use super::*;
use crate::chaos::{self, seeds};
use crate::{Action, Run};
use glasskey_engine::random::Random;
use glasskey_language::Language;

fn played(name: &str, seed: u32) -> World {
    let mut run = Run::new(&KIND, ALL.iter().find(|scenario| scenario.name == name), seed);
    assert!(run.pass_until(150_000, &|run| run.beats_left() == 0), "{name}, seed {seed}");
    run.bench.world
}

/// Each reply's first word, past `(error)`.
fn replies(world: &World) -> Vec<&str> {
    let commands = world.log.entries.iter().filter(|entry| entry.event == "command");
    let replies = commands.filter_map(|entry| entry.text(Language::English).split(" → ").nth(1));
    replies.filter_map(|reply| reply.trim_start_matches("(error) ").split(' ').next()).collect()
}

fn shares(world: &World) -> Vec<u16> {
    views(world).filter(|(_, view)| view.me().is_primary()).map(|(_, view)| view.owners.count(view.myself)).collect()
}

#[test]
fn keys_are_redirected_refused_and_tagged() {
    assert_eq!(replies(&played("slots", 1)), ["MOVED", "CROSSSLOT", "OK"]);
    assert_eq!(replies(&played("down", 1)), ["CLUSTERDOWN", "OK", "OK", "OK", "OK", "\"paid\""]);
}

#[test]
fn a_client_corrects_its_map() {
    let world = played("moved", 1);
    assert_eq!(router(&world).map[0], ((0, 5460), world.nodes[3].address.clone()));
    assert!((10..35).contains(&router(&world).moved));
}

#[test]
fn resharding_evens_the_shares_and_loses_nothing() {
    for seed in seeds(1) {
        let world = played("reshard", seed);
        assert_eq!(replies(&world), ["OK", "OK", "OK", "OK", "ASK", "MOVED"], "seed {seed}");
        assert_eq!((shares(&world), lost(&world)), (vec![4096; 4], 0), "seed {seed}");
    }
}

#[test]
fn a_failover_keeps_the_slots_served_and_a_minority_loses_writes() {
    for seed in seeds(1) {
        let world = played("failover", seed);
        assert_eq!(crate::replication::primary_of(&world, 1), Some(4), "seed {seed}");
        assert!(lost(&played("partition", seed)) > 0, "seed {seed}");
    }
}

#[test]
fn a_move_that_a_fault_interrupts_can_be_finished() {
    for seed in seeds(3) {
        let (mut run, mut random) = (Run::new(&KIND, None, seed), Random::new(seed.into()));
        let press = |run: &mut Run, knob: &str| run.perform(Action::Knob(knob.into(), 0));
        run.pass(2_000);
        press(&mut run, "move");
        run.pass(random.below(4_000) as Time);
        chaos::shake(&mut run, &mut random, &[0, 1, 2, 3, 4, 5, TOOL], 3, 4_000);
        chaos::heal(&mut run);
        run.pass(10_000);
        assert!(
            run.pass_until(60_000, &|run| is_settled(&run.bench.world) && admin::is_fit(&run.bench.world)),
            "seed {seed}"
        );
        press(&mut run, "rebalance");
        assert!(run.pass_until(120_000, &|run| !mover(&run.bench.world).is_busy()), "seed {seed}");
        run.pass(2_000);
        let world = &run.bench.world;
        for (id, view) in views(world) {
            let open: Vec<_> = view.migrating.keys().chain(view.importing.keys()).collect();
            assert!(open.is_empty(), "seed {seed}: node {id} has {open:?} open");
        }
        assert_eq!(shares(world).iter().sum::<u16>(), cluster::SLOTS, "seed {seed}");
    }
}
