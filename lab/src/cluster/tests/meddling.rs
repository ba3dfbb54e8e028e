//! A visitor may type any command on any node at any moment.

use super::*;
use crate::chaos;
use glasskey_engine::random::Random;

/// `$` stands for any node that it knows, `#` for a slot and `@` for an ip.
const COMMANDS: &[&str] = &[
    "CLUSTER MEET @ 6379",
    "CLUSTER MEET @ 6379",
    "CLUSTER FORGET $",
    "CLUSTER REPLICATE $",
    "CLUSTER REPLICATE $",
    "CLUSTER FAILOVER",
    "CLUSTER FAILOVER FORCE",
    "CLUSTER FAILOVER TAKEOVER",
    "CLUSTER RESET",
    "CLUSTER RESET HARD",
    "CLUSTER BUMPEPOCH",
    "CLUSTER SET-CONFIG-EPOCH 9223372036854775807",
    "CLUSTER ADDSLOTS #",
    "CLUSTER DELSLOTS #",
    "CLUSTER ADDSLOTSRANGE 0 16383",
    "CLUSTER FLUSHSLOTS",
    "CLUSTER SETSLOT # IMPORTING $",
    "CLUSTER SETSLOT # MIGRATING $",
    "CLUSTER SETSLOT # NODE $",
    "CLUSTER SETSLOT # NODE $",
    "TRIMSLOTS RANGES 1 # 16383",
    "CONFIG SET cluster-node-timeout 0",
    "CONFIG SET cluster-node-timeout 9223372036854775807",
    "CONFIG SET cluster-node-timeout 1000",
    "CONFIG SET cluster-require-full-coverage no notify-keyspace-events KEA",
    "EVAL \"return redis.call('cluster', 'failover', 'takeover')\" 0",
    "FLUSHALL",
    "SET b 1",
    "SET c 1",
    "PUBLISH news hi",
];

fn meddle(world: &mut World, random: &mut Random, node: NodeId) {
    let names: Vec<_> = state(world, node).members.keys().map(ToString::to_string).collect();
    let line = COMMANDS[random.below(COMMANDS.len())]
        .replace('$', &names[random.below(names.len())])
        .replace('#', ["0", "3300", "7365", "16383"][random.below(4)])
        .replace('@', &format!("10.0.0.{}", random.below(8)));
    ask(world, node, &line);
}

#[test]
fn no_command_leaves_a_node_at_odds_with_itself() {
    for seed in chaos::seeds(12) {
        let (mut world, mut random) = (World::new(seed), Random::new(seed.into()));
        let nodes = form(&mut world, 3 + seed as usize % 4, &[]);
        for _ in 0..150 {
            let node = nodes[random.below(nodes.len())];
            match random.below(8) {
                0 => world.perform(&chaos::fault(&mut random, &nodes)),
                _ => meddle(&mut world, &mut random, node),
            }
            world.pass(random.below(400) as Time);
            for report in ["NODES", "SLOTS", "SHARDS", "INFO", "LINKS"]
                .into_iter()
                .filter(|_| world.nodes[node].is_up())
                .collect::<Vec<_>>()
            {
                assert!(!ask(&mut world, node, &format!("CLUSTER {report}")).starts_with("(error)"), "seed {seed}");
            }
            let it = state(&world, node);
            let open = it.migrating.values().chain(it.importing.values()).copied();
            let mut named = it.owners.runs().filter_map(|(_, owner)| owner).chain(open).chain(it.me().primary);
            assert!(named.all(|name| it.members.contains_key(&name)), "seed {seed}");
            assert!(
                world.nodes[node].context().is_none_or(|cx| cx.is_replica() == it.me().primary.is_some()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_long_outage_piles_nothing_up() {
    let mut world = cluster(6);
    partition(&mut world, &[0, 4]);
    world.halt(5, crate::Halt::Kill);
    for _ in 0..300 {
        ask(&mut world, 1, "PUBLISH news hi");
        world.pass(1_000);
    }
    assert!(world.network.waiting().len() < 100 && world.nodes.iter().all(|node| node.ends.len() < 20));
}
