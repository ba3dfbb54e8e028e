use super::*;
use crate::Halt;
use crate::cluster::Outage;

fn is_primary(world: &World, node: NodeId) -> bool {
    state(world, node).me().is_primary()
}

#[test]
fn a_replica_takes_over_and_the_old_primary_follows_it() {
    let mut world = cluster(6);
    ask(&mut world, 0, "SET b kept");
    world.pass(500);
    let before = id(&world, 0);
    world.halt(0, Halt::PowerCut);
    wait(&mut world, 10_000, &|world| !state(world, 1).is_ok());
    assert_eq!(ask(&mut world, 1, "GET c"), "(error) CLUSTERDOWN The cluster is down");
    settle(&mut world);
    assert_eq!(ask(&mut world, 1, "GET b"), "(error) MOVED 3300 10.0.0.4:6379");
    assert_eq!(state(&world, 3).me().epoch, 7);

    world.start(0);
    assert_eq!(ask(&mut world, 0, "SET b lost"), "(error) CLUSTERDOWN The cluster is down");
    settle(&mut world);
    assert_eq!((id(&world, 0), primary_of(&world, 0)), (before, Some(3)));
    assert!(world.nodes[0].has_key(b"b"));
}

#[test]
fn the_replica_with_more_data_wins() {
    for (behind, ahead) in [(3, 6), (6, 3)] {
        let mut world = cluster(7);
        world.perform(&Action::Cut(0, behind));
        ask(&mut world, 0, "SET b kept");
        world.pass(500);
        world.halt(0, Halt::PowerCut);
        wait(&mut world, 20_000, &|world| primary_of(world, behind) == Some(ahead));
        settle(&mut world);
        assert!(world.nodes[behind].has_key(b"b"));
    }
}

#[test]
fn a_minority_stops_taking_writes_and_loses_those_that_it_took() {
    let mut world = cluster(6);
    partition(&mut world, &[0]);
    assert_eq!(ask(&mut world, 0, "SET b doomed"), "OK");
    wait(&mut world, 20_000, &|world| is_primary(world, 3));
    assert_eq!(state(&world, 0).outage, Some(Outage::Minority { reachable: 1, voters: 3 }));
    assert_eq!(ask(&mut world, 0, "SET b refused"), "(error) CLUSTERDOWN The cluster is down");
    world.perform(&Action::HealAll);
    settle(&mut world);
    assert_eq!(primary_of(&world, 0), Some(3));
    assert!(!world.nodes[0].has_key(b"b"));
}

#[test]
fn without_a_majority_only_takeover_promotes() {
    let mut world = cluster(6);
    [0, 1].into_iter().for_each(|node| world.halt(node, Halt::Kill));
    world.pass(15_000);
    assert!(!world.log.has("fail"));
    assert!(ask(&mut world, 3, "CLUSTER FAILOVER").contains("please use CLUSTER FAILOVER FORCE"));
    assert_eq!(ask(&mut world, 3, "CLUSTER FAILOVER FORCE"), "OK");
    world.pass(6_000);
    assert!(world.log.has("manual-timeout") && !is_primary(&world, 3));
    assert_eq!(ask(&mut world, 3, "CLUSTER FAILOVER TAKEOVER"), "OK");
    settle(&mut world);
    assert!(is_primary(&world, 3) && is_primary(&world, 4));
}

#[test]
fn a_manual_failover_loses_no_write() {
    let mut world = cluster(6);
    world.network.set_delay(0, 3, 600);
    assert_eq!(ask(&mut world, 3, "CLUSTER FAILOVER"), "OK");
    let mut acknowledged = 0;
    for _ in 0..100 {
        acknowledged += usize::from(ask(&mut world, 0, "INCR b").starts_with("(integer)"));
        world.pass(50);
    }
    assert_eq!(primary_of(&world, 0), Some(3));
    assert!(acknowledged > 10 && !world.log.has("cluster-down"));
    assert_eq!(ask(&mut world, 3, "GET b"), format!("\"{acknowledged}\""));
}

#[test]
fn partial_coverage_is_served_only_if_allowed() {
    for (required, reply) in [("yes", "(error) CLUSTERDOWN The cluster is down"), ("no", "OK")] {
        let mut world = World::new(1);
        form(&mut world, 3, &[("cluster-require-full-coverage", required)]);
        world.halt(0, Halt::Kill);
        world.pass(10_000);
        assert_eq!(ask(&mut world, 1, "SET c 1"), reply);
        world.start(0);
        settle(&mut world);
        assert!(world.log.has("fail-cleared"));
    }
}

#[test]
fn a_replica_that_may_not_stand_does_not() {
    let mut world = cluster(6);
    ask(&mut world, 3, "CONFIG SET cluster-replica-no-failover yes");
    world.halt(0, Halt::Kill);
    world.pass(15_000);
    assert!(!world.log.has("election") && ask(&mut world, 1, "CLUSTER NODES").contains("slave,nofailover"));
    world.halt(3, Halt::Kill);
    world.start(3);
    world.pass(15_000);
    assert_eq!(events(&world, 3).iter().filter(|&&event| event == "election-barred").count(), 1);
    ask(&mut world, 3, "CONFIG SET cluster-replica-validity-factor 0");
    settle(&mut world);
}

#[test]
fn a_stale_primary_is_corrected_by_a_third_node() {
    let mut world = cluster(6);
    world.halt(0, Halt::Kill);
    wait(&mut world, 20_000, &|world| is_primary(world, 3));
    world.perform(&Action::Cut(0, 3));
    world.pass(1_000);
    world.start(0);
    wait(&mut world, 2_000, &|world| primary_of(world, 0) == Some(3));
    assert!(events(&world, 0).contains(&"update"));
}

#[test]
fn a_spare_replica_moves_to_a_primary_that_has_lost_its_own() {
    let mut world = cluster(7);
    world.halt(4, Halt::Kill);
    wait(&mut world, 20_000, &|world| world.log.has("replica-migration"));
    world.pass(20_000);
    let mut primaries = [3, 6].map(|node| primary_of(&world, node));
    primaries.sort();
    assert_eq!(primaries, [Some(0), Some(1)]);
}
