//! Our engines replicating each other on a virtual clock.

use crate::persistence::{digest, fill};
use glasskey_engine::Options;
use glasskey_engine::random::Random;
use glasskey_engine::replication::{Gap, Resync, Step};
use glasskey_tests::differential::replicated;
use glasskey_tests::harness::{Mesh, Session};

/// Every node but the first follows the first.
fn star<const N: usize>(seed: u64) -> (Mesh, [Session; N]) {
    let (mesh, mut nodes) = Mesh::start(seed, &Options::default());
    nodes[1..].iter_mut().for_each(|node| assert_eq!(node.show("", "REPLICAOF 127.0.0.1 0"), "OK"));
    (mesh, nodes)
}

fn step(mesh: &Mesh, node: usize) -> Option<Step> {
    mesh.state(node).primary.map(|primary| primary.step)
}

/// `REPLICATED_SEEDS` makes a longer run.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("REPLICATED_SEEDS").map_or(count, |count| count.parse().unwrap())
}

#[test]
fn generated_cases_reach_the_end_of_a_chain() {
    let outcomes: Vec<_> = seeds(6).map(replicated::play).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(outcomes.into_iter().flatten().sum::<usize>() > 300);
}

#[test]
fn a_full_resync_says_why() {
    let (mesh, [mut primary, mut replica, mut other]) = star(1);
    let reasons = |of: usize, by: usize| (mesh.state(by).replicas.last().unwrap().resync, mesh.state(of).last_resync);
    assert_eq!(reasons(2, 0), (Resync::Full(Gap::OtherHistory), Some(Resync::Full(Gap::OtherHistory))));
    primary.show("", "CONFIG SET repl-backlog-size 16384");
    for (size, resync) in [(16_000, Resync::Partial), (17_000, Resync::Full(Gap::Behind))] {
        mesh.isolate(Some(1));
        replica.show("", "CLIENT KILL TYPE master");
        primary.call("", &["SET", "key", &"x".repeat(size)]);
        mesh.isolate(None);
        mesh.wait(1000);
        assert_eq!(reasons(1, 0), (resync, Some(resync)));
    }
    replica.show("", "REPLICAOF NO ONE");
    primary.show("", "SET lost 1");
    other.show("", "REPLICAOF 127.0.0.1 1");
    assert_eq!(reasons(2, 1).0, Resync::Full(Gap::Diverged));
    assert_eq!(other.show("", "GET lost"), "(nil)");
}

#[test]
fn silence_ends_a_link_and_it_is_dialled_each_second() {
    let (mesh, [mut primary, mut replica]) = star(2);
    mesh.wait(200_000);
    assert_eq!([replica.info("master_total_sync_attempts"), primary.info("connected_slaves")], ["1"; 2]);
    mesh.isolate(Some(1));
    mesh.wait(60_000);
    assert_eq!(step(&mesh, 1), Some(Step::Streaming));
    mesh.wait(11_000);
    let fields = ["master_link_down_since_seconds", "master_current_sync_attempts", "master_last_io_seconds_ago"];
    assert_eq!(fields.map(|field| replica.info(field)), ["10", "11", "-1"]);
    assert_eq!(primary.info("connected_slaves"), "0");
    mesh.isolate(None);
    mesh.wait(1000);
    assert_eq!(mesh.state(1).last_resync, Some(Resync::Partial));
    assert_eq!(replica.info("total_disconnect_time_sec"), "11");
}

#[test]
fn newlines_keep_a_loading_replica_connected() {
    let (mesh, [mut primary]) = star(7);
    primary.send_raw("replica", b"PSYNC ? -1\r\n");
    for _ in 0..3 {
        mesh.wait(50_000);
        primary.send_raw("replica", b"\n");
    }
    assert_eq!(mesh.state(0).replicas.len(), 1);
    mesh.wait(61_000);
    assert!(mesh.state(0).replicas.is_empty());
}

#[test]
fn a_replica_leaves_expiry_and_eviction_to_its_primary() {
    let (mesh, [mut primary, mut replica]) = star(3);
    replica.show("", "CONFIG SET maxmemory 1 maxmemory-policy allkeys-random");
    for line in ["SET saved 1 PX 100", "SET doomed 1 PX 100", "HSETEX hash PX 100 FIELDS 1 a 1"] {
        primary.show("", line);
    }
    mesh.isolate(Some(1));
    primary.show("", "PERSIST saved");
    primary.show("", "HPERSIST hash FIELDS 1 a");
    mesh.wait(5000);
    assert_eq!(["GET saved", "HGET hash a"].map(|line| replica.show("", line)), ["(nil)"; 2]);
    assert_eq!(replica.show("", "DBSIZE"), "(integer) 3");
    mesh.isolate(None);
    mesh.wait(0);
    assert_eq!(["GET saved", "HGET hash a"].map(|line| replica.show("", line)), ["\"1\""; 2]);
    assert_eq!(replica.show("", "DBSIZE"), "(integer) 2");

    replica.show("", "CONFIG SET replica-read-only no");
    replica.show("", "SET own 1 EX 5");
    mesh.wait(7000);
    assert_eq!([replica.info("expired_keys"), replica.info("slave_expires_tracked_keys")], ["1", "0"]);
    assert_eq!(mesh.state(1).offset, mesh.state(0).offset);
    replica.show("", "CONFIG SET replica-ignore-maxmemory no");
    assert_eq!(replica.show("", "DBSIZE"), "(integer) 0");
}

#[test]
fn a_forced_failover_loses_what_the_replica_lacks() {
    let (mesh, [mut old, mut new]) = star(4);
    mesh.isolate(Some(1));
    old.show("", "SET lost 1");
    for ending in ["FAILOVER ABORT", "PING"] {
        assert_eq!(old.show("", "FAILOVER TO 127.0.0.1 1 FORCE TIMEOUT 500"), "OK");
        mesh.wait(499);
        assert_eq!(old.info("master_failover_state"), "waiting-for-sync");
        mesh.wait(u32::from(ending == "PING"));
        old.show("", ending);
    }
    assert_eq!([old.info("role"), old.info("master_failover_state")], ["slave", "failover-in-progress"]);
    new.show("", "CLIENT KILL TYPE master");
    mesh.isolate(None);
    mesh.wait(2000);
    assert_eq!([new.info("role"), old.info("master_link_status")], ["master", "up"]);
    assert_eq!(old.show("", "GET lost"), "(nil)");
}

#[test]
fn a_failover_that_is_refused_leaves_a_primary() {
    let (mesh, [mut old, mut new]) = star(5);
    new.show("", "DEBUG CHANGE-REPL-ID");
    assert_eq!(old.show("", "FAILOVER"), "OK");
    mesh.wait(2000);
    assert_eq!([old.info("role"), old.info("master_failover_state")], ["master", "no-failover"]);
    assert_eq!(old.show("", "SET key 1"), "OK");
    assert_eq!(new.show("", "GET key"), "\"1\"");
}

#[test]
fn a_replica_with_a_journal_reopens_with_its_primarys_data() {
    let (mesh, [mut primary, mut replica]) = Mesh::start(6, &Options { journal: true, ..Options::default() });
    replica.show("", "SET stale 1");
    fill(&mut primary);
    replica.show("", "REPLICAOF 127.0.0.1 0");
    primary.show("", "INCR int");
    let batch = mesh.engine(1, |engine, _| engine.take_journal()).unwrap();
    let (mut copy, engine, _) = crate::persistence::start(Options::default());
    engine.borrow_mut().replay(&batch).unwrap();
    assert_eq!(digest(&mut copy), digest(&mut primary));
}

#[test]
fn any_changes_of_role_end_in_one_history() {
    for seed in seeds(20) {
        let ((mesh, mut nodes), mut random) = (star::<4>(seed), Random::new(seed));
        for turn in 0..60 {
            let (node, other) = (random.below(4), random.below(4));
            let line = match random.below(12) {
                0 => "REPLICAOF NO ONE".into(),
                1 | 2 => format!("REPLICAOF 127.0.0.1 {other}"),
                3 => "CLIENT KILL TYPE master".into(),
                4 => "FAILOVER TIMEOUT 1500".into(),
                5 => {
                    format!("EVAL \"redis.call('select', {other}) redis.call('incr', 'a') redis.call('incr', 'b')\" 0")
                }
                6 => format!("SET brief{other} {turn} PX 700"),
                _ => format!("RPUSH list {turn}"),
            };
            nodes[node].send_raw(&turn.to_string(), format!("{line}\r\n").as_bytes());
            mesh.isolate((random.below(3) == 0).then_some(other));
            mesh.wait(random.below(600) as u32);
        }
        mesh.isolate(None);
        for (index, node) in nodes.iter_mut().enumerate() {
            node.show("", "FAILOVER ABORT");
            node.show("", if index == 0 { "REPLICAOF NO ONE" } else { "REPLICAOF 127.0.0.1 0" });
        }
        mesh.wait(3000);
        let views = [0, 1, 2, 3].map(|node| (mesh.state(node).id, mesh.state(node).offset, digest(&mut nodes[node])));
        assert!(views.iter().all(|view| *view == views[0]), "seed {seed}: {views:#?}");
    }
}
