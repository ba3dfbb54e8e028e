//! Seeded faults under a workload, and what must hold during them and once they are healed.

use super::*;
use crate::cluster::SLOTS;
use crate::{Kind, Lab, Run, Sight, chaos};
use glasskey_engine::random::Random;
use std::collections::BTreeSet;

const KEYS: usize = 12;
const FAULTS: usize = 14;

/// It watches every vote and every victory.
#[derive(Default)]
struct VoteAuditor {
    entries_read: usize,
    votes: BTreeSet<(NodeId, u64)>,
    /// By epoch and shard. As in Redis, two shards can share an epoch: a replica that has just won has a vote of its
    /// own, though its old primary may have used one. The epochs are then told apart as any collision is.
    victories: BTreeSet<(u64, String)>,
    breaches: Vec<String>,
}

impl Lab for VoteAuditor {
    fn picture(&self, _: &World, _: Sight) -> glasskey_drawings::Story {
        unreachable!("nobody draws it")
    }

    fn observe(&mut self, world: &mut World) {
        let unread = world.log.count - std::mem::replace(&mut self.entries_read, world.log.count);
        for entry in world.log.entries.iter().rev().take(unread) {
            let is_sound = match (entry.event, entry.node) {
                ("vote", Some(node)) => self.votes.insert((node, state(world, node).last_vote_epoch)),
                ("elected", Some(node)) => {
                    let winner = state(world, node);
                    self.victories.insert((winner.me().epoch, winner.me().shard.to_string()))
                }
                _ => true,
            };
            if !is_sound {
                self.breaches.push(entry.text(glasskey_language::Language::English).into());
            }
        }
    }
}

const KIND: Kind = Kind {
    name: "simulation",
    title: |_| "",
    summary: |_| "",
    build: |world| {
        let size = 6 + world.random.below(3);
        form(world, size, &[]);
        Box::<VoteAuditor>::default()
    },
    scenarios: &[],
};

fn key(random: &mut Random) -> String {
    format!("key:{}", random.below(KEYS))
}

/// Every node is offered each write, so any that believes it owns the slot takes it.
fn work(run: &mut Run, random: &mut Random, millis: usize) {
    for _ in 0..=millis / 500 {
        let (key, world) = (key(random), &mut run.bench.world);
        (0..world.nodes.len()).for_each(|node| _ = world.call(node, &["INCR", &key]));
        run.pass(500);
    }
}

/// The commands that move a key's slot from a node that claims it to another primary.
fn plan_move(world: &World, random: &mut Random) -> Vec<(NodeId, String)> {
    let (key, nodes) = (key(random), 0..world.nodes.len());
    let slot = slot(key.as_bytes());
    let owns = |&node: &NodeId| state(world, node).owners.get(slot) == Some(state(world, node).myself);
    let others: Vec<_> = nodes.clone().filter(|node| state(world, *node).me().is_primary() && !owns(node)).collect();
    let (Some(from), false) = (nodes.into_iter().find(owns), others.is_empty()) else { return Vec::new() };
    let to = others[random.below(others.len())];
    let set = |node, action, other| (node, format!("CLUSTER SETSLOT {slot} {action} {}", id(world, other)));
    let migrate = (from, format!("MIGRATE {} 6379 {key} 0 1000 REPLACE", world.nodes[to].address.ip));
    vec![set(from, "NODE", to), set(to, "NODE", to), migrate, set(from, "MIGRATING", to), set(to, "IMPORTING", from)]
}

/// Sends a move's next commands. As redis-cli does, it gives up at the first error and leaves the slot open.
fn go_on_moving(run: &mut Run, random: &mut Random, steps: &mut Vec<(NodeId, String)>) {
    for _ in 0..=random.below(5) {
        let Some((node, line)) = steps.pop() else { return *steps = plan_move(&run.bench.world, random) };
        if line.starts_with("MIGRATE") {
            type_in(&mut run.bench.world, node, &line);
            run.pass(1_200);
            if !matches!(&heard(&mut run.bench.world)[..], [(_, reply)] if reply.starts_with('+')) {
                steps.clear();
            }
            run.perform(Action::Disconnect { console: node as u32 });
        } else if ask(&mut run.bench.world, node, &line) != "OK" {
            steps.clear();
        }
    }
}

fn close_open_slots(world: &mut World) {
    for node in 0..world.nodes.len() {
        let open: Vec<_> =
            state(world, node).importing.keys().chain(state(world, node).migrating.keys()).copied().collect();
        open.into_iter().for_each(|slot| _ = ask(world, node, &format!("CLUSTER SETSLOT {slot} STABLE")));
    }
}

/// Returns how many elections were won, and whether any slot moved.
fn simulate(seed: u32, moves_slots: bool) -> [usize; 2] {
    let (mut run, mut random, mut steps) = (Run::new(&KIND, None, seed), Random::new(!u64::from(seed)), Vec::new());
    let nodes: Vec<_> = (0..run.bench.world.nodes.len()).collect();
    for _ in 0..FAULTS {
        run.perform(chaos::fault(&mut random, &nodes));
        if moves_slots {
            go_on_moving(&mut run, &mut random, &mut steps);
        }
        let gap = random.below(6_000);
        work(&mut run, &mut random, gap);
    }
    chaos::heal(&mut run);
    close_open_slots(&mut run.bench.world);
    // It must stay settled for longer than any old message or election lasts.
    let (end, mut calm) = (run.now() + 120_000, 0);
    while calm < 10 && run.now() < end {
        run.pass(1_000);
        calm = if is_settled(&run.bench.world, &nodes) { calm + 1 } else { 0 };
    }

    let (auditor, world) = run.bench.parts::<VoteAuditor>();
    assert!(auditor.breaches.is_empty(), "seed {seed}: {:?}\n{}", auditor.breaches, story(world));
    if calm < 10 {
        let views: Vec<_> = nodes.iter().map(|&node| ask(world, node, "CLUSTER NODES").replace("\\n", "\n")).collect();
        panic!("seed {seed} never settled\n{}{}", story(world), views.join("\n"));
    }
    let claimed = nodes.iter().map(|&node| state(world, node)).map(|it| it.owners.count(it.myself));
    assert_eq!(claimed.sum::<u16>(), SLOTS, "seed {seed}");
    let mut epochs = BTreeSet::new();
    for primary in nodes.iter().map(|&node| state(world, node)).filter(|it| it.owners.count(it.myself) > 0) {
        assert!(epochs.insert(primary.me().epoch), "seed {seed}: two primaries still share an epoch");
    }
    for &node in &nodes {
        let head = primary_of(world, node).unwrap_or(node);
        assert_eq!(primary_of(world, head), None, "seed {seed}");
        assert_eq!(ask(world, node, "DEBUG DIGEST"), ask(world, head, "DEBUG DIGEST"), "seed {seed}, node {node}");
    }
    [auditor.victories.len(), usize::from(state(world, 0).owners.runs().count() > 3)]
}

fn simulate_all(moves_slots: bool) -> [usize; 2] {
    let totals = chaos::seeds(20).map(|seed| simulate(seed, moves_slots));
    totals.fold([0; 2], |sum, each| [sum[0] + each[0], sum[1] + each[1]])
}

#[test]
fn a_shard_has_one_winner_in_an_epoch_and_a_healed_cluster_agrees() {
    let [elections, _] = simulate_all(false);
    println!("{elections} elections were won");
    assert!(elections > 0 || chaos::seeds(20).len() < 20);
}

#[test]
fn the_same_holds_while_slots_move() {
    let [elections, resharded] = simulate_all(true);
    println!("{elections} elections were won, and {resharded} runs ended with slots moved");
    assert!(resharded > 0 || chaos::seeds(20).len() < 20);
}
