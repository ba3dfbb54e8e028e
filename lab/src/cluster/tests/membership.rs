use super::*;
use crate::Halt;

#[test]
fn one_meet_brings_a_node_to_all_and_one_forget_removes_it() {
    let mut world = cluster(3);
    let new = add(&mut world, "new", &[]);
    ask(&mut world, new, "CLUSTER MEET 10.0.0.1 6379");
    assert!(ask(&mut world, new, "CLUSTER NODES").contains(" handshake "));
    settle(&mut world);
    let forget = format!("CLUSTER FORGET {}", id(&world, new));
    assert_eq!(ask(&mut world, 0, &forget), "OK");
    world.pass(10_000);
    assert!((0..3).all(|node| state(&world, node).members.len() == 3));
}

#[test]
fn meeting_what_is_no_other_node_comes_to_nothing() {
    let mut world = cluster(3);
    for place in ["10.0.0.1 6379", "10.0.0.2 6379", "10.0.0.2 6379 6379", "10.0.0.2 1", "10.0.0.99 6379"] {
        assert_eq!(ask(&mut world, 0, &format!("CLUSTER MEET {place}")), "OK");
    }
    world.pass(5_000);
    assert_eq!(state(&world, 0).members.len(), 3);
    assert_eq!(ask(&mut world, 0, "CLUSTER LINKS").matches("direction").count(), 4);
}

#[test]
fn equal_epochs_become_distinct() {
    let mut world = World::new(5);
    for (index, (first, last)) in shares(4).enumerate() {
        let node = add(&mut world, &format!("node{index}"), &[]);
        ask(&mut world, node, &format!("CLUSTER ADDSLOTSRANGE {first} {last}"));
        ask(&mut world, node, "CLUSTER MEET 10.0.0.1 6379");
    }
    world.pass(15_000);
    let epochs: std::collections::BTreeSet<_> = (0..4).map(|node| state(&world, node).me().epoch).collect();
    assert_eq!(epochs.len(), 4);
}

#[test]
fn a_node_that_is_reset_hard_is_another_node() {
    let mut world = cluster(6);
    ask(&mut world, 0, "SET b 1");
    world.pass(500);
    assert_eq!(ask(&mut world, 3, "CLUSTER RESET HARD"), "OK");
    assert_eq!(ask(&mut world, 3, "DBSIZE"), "(integer) 0");
    world.pass(10_000);
    assert!(ask(&mut world, 0, "CLUSTER NODES").contains(":0@0 slave,noaddr"));
    assert_eq!(state(&world, 3).members.len(), 1);
}

#[test]
fn a_restart_keeps_what_nodes_conf_holds() {
    let mut world = cluster(6);
    let open = format!("CLUSTER SETSLOT 7 MIGRATING {}", id(&world, 1));
    ask(&mut world, 0, &open);
    let saved = |world: &World| {
        let it = state(world, 0);
        (it.myself, it.owners.clone(), it.migrating.clone(), it.current_epoch, it.me().epoch, it.members.len())
    };
    let before = saved(&world);
    (0..6).for_each(|node| world.halt(node, Halt::PowerCut));
    (0..6).for_each(|node| world.start(node));
    settle(&mut world);
    assert_eq!((saved(&world), primary_of(&world, 3)), (before, Some(0)));
}

#[test]
fn a_slot_that_is_taken_loses_its_keys_on_the_replica_too() {
    let mut world = cluster(6);
    ask(&mut world, 0, "SET b 1");
    ask(&mut world, 0, "SET f 1");
    take_slot(&mut world);
    assert_eq!([0, 3].map(|node| ask(&mut world, node, "DBSIZE")), ["(integer) 1"; 2]);
    assert!(world.log.has("slots-lost"));
}

#[test]
fn a_node_claims_the_unassigned_slots_of_the_keys_that_it_loads() {
    let mut world = World::new(1);
    let node = add(&mut world, "alone", &[]);
    create(&mut world, &[node], 1);
    for line in ["SET b 1", "CLUSTER DELSLOTS 3300 3301", "SAVE"] {
        assert_eq!(ask(&mut world, node, line), "OK");
    }
    world.halt(node, Halt::Kill);
    world.start(node);
    assert!(ask(&mut world, node, "CLUSTER NODES").contains("connected 0-3300 3302-16383"));
}

#[test]
fn keys_are_lost_with_their_slot_on_a_node_that_has_no_client() {
    let mut world = cluster(3);
    ask(&mut world, 0, "CONFIG SET notify-keyspace-events KEA appendonly yes");
    ask(&mut world, 0, "SET b 1");
    take_slot(&mut world);
    assert!(!world.nodes[0].has_key(b"b"));
}
