//! Clients that are blocked or subscribed.

use super::*;
use crate::Halt;

#[test]
fn a_message_reaches_every_node_once() {
    let mut world = cluster(6);
    (0..6).for_each(|node| type_in(&mut world, node, "SUBSCRIBE news"));
    assert_eq!(ask(&mut world, 0, "PUBLISH news hi"), "(integer) 1");
    world.pass(1_000);
    assert_eq!(heard(&mut world), (0..6).map(|node| (node, "message news hi".into())).collect::<Vec<_>>());
}

#[test]
fn a_shard_channel_stays_in_its_shard_and_closes_when_its_slot_leaves() {
    let mut world = cluster(6);
    [0, 3].into_iter().for_each(|node| type_in(&mut world, node, "SSUBSCRIBE b"));
    ask(&mut world, 3, "SPUBLISH b hi");
    world.pass(1_000);
    assert_eq!(heard(&mut world), [0, 3].map(|node| (node, "smessage b hi".into())));
    assert!(ask(&mut world, 3, "CLUSTER INFO").contains("publishshard_sent:1\\r"));
    take_slot(&mut world);
    assert_eq!(heard(&mut world), [0, 3].map(|node| (node, "sunsubscribe b :0".into())));
}

#[test]
fn a_blocked_client_is_sent_on_or_told_that_the_cluster_is_down() {
    let mut world = cluster(3);
    type_in(&mut world, 0, "BLPOP b 0");
    type_in(&mut world, 1, "BLPOP c 0");
    take_slot(&mut world);
    assert_eq!(heard(&mut world), [(0, "-MOVED 3300 10.0.0.2:6379".into())]);
    world.halt(2, Halt::Kill);
    world.pass(10_000);
    assert_eq!(heard(&mut world), [(1, "-CLUSTERDOWN The cluster is down".into())]);
}
