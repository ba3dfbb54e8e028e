//! The engine as a primary: for a real replica, for redis-cli, and for a replica played by hand.

use crate::persistence::{digest, fill};
use glasskey_protocol::resp::Value;
use glasskey_protocol::words::join;
use glasskey_tests::harness::{Relay, Replica, Session, Target, process};
use std::process::{Command, Stdio};

fn await_replica(relay: &mut Relay, ours: &mut Session, words: &[&str]) -> Value {
    ours.send("filler", words);
    let mut replies = Vec::new();
    relay.run_until(ours, |ours| {
        replies = ours.receive("filler").values;
        !replies.is_empty()
    });
    replies.remove(0)
}

#[test]
fn a_real_replica_follows_and_resumes() {
    for diskless in ["yes", "no"] {
        let (mut ours, mut real, mut relay) = (Target::Native.start(), Target::Redis.start(), Relay::listen());
        ours.show("", &format!("CONFIG SET repl-diskless-sync {diskless}"));
        fill(&mut ours);
        assert_eq!(real.show("", &format!("REPLICAOF 127.0.0.1 {}", relay.port())), "OK");
        relay.run_until(&mut ours, |_| real.info("master_link_status") == "up");
        assert_eq!(digest(&mut real), digest(&mut ours));

        ours.show("", "FLUSHALL");
        fill(&mut ours);
        ours.show("filler", "SPOP numbers");
        assert_eq!(await_replica(&mut relay, &mut ours, &["WAIT", "1", "0"]), Value::Integer(1));
        assert_eq!(digest(&mut real), digest(&mut ours));

        assert_eq!(ours.show("", "CLIENT KILL TYPE replica"), "(integer) 1");
        ours.show("filler", "SET missed 1");
        assert_eq!(await_replica(&mut relay, &mut ours, &["WAIT", "1", "0"]), Value::Integer(1));
        assert_eq!(digest(&mut real), digest(&mut ours));
        assert_eq!(["sync_full", "sync_partial_ok"].map(|field| ours.info(field)), ["1", "1"]);
        assert_eq!(real.info("master_replid"), ours.info("master_replid"));
    }
}

#[test]
fn redis_cli_fetches_a_file() {
    let (mut ours, mut relay, server) = (Target::Native.start(), Relay::listen(), process::redis());
    let mut real = Target::Port(server.port).start();
    fill(&mut ours);
    for (option, expected) in [("--rdb", digest(&mut ours)), ("--functions-rdb", digest(&mut real))] {
        let mut cli = Command::new("redis-cli");
        cli.args(["-h", "127.0.0.1", "-p", &relay.port().to_string(), option]).arg(server.folder.join("dump.rdb"));
        let mut cli = cli.stderr(Stdio::null()).spawn().unwrap();
        relay.run_until(&mut ours, |_| cli.try_wait().unwrap().is_some());
        assert!(cli.wait().unwrap().success());
        assert_eq!(real.show("", "DEBUG RELOAD NOSAVE"), "OK");
        assert_eq!(digest(&mut real), expected);
        assert_eq!(real.show("", "FCALL seven 0"), "(integer) 7");
    }
    assert_eq!(ours.info("connected_slaves"), "0");
}

/// Returns the replica, and the id that it was given.
fn attach(session: &mut Session) -> (Replica, String) {
    let mut replica = Replica::connect(session);
    replica.call(session, "REPLCONF listening-port 6380 ip-address somewhere");
    let reply = replica.call(session, "PSYNC ? -1");
    replica.file(session);
    (replica, reply.split(' ').nth(1).unwrap().into())
}

#[test]
fn the_backlog_decides_between_partial_and_full() {
    for target in [Target::Redis, Target::Native] {
        let session = &mut target.start();
        session.show("", "CONFIG SET repl-backlog-size 16384 repl-ping-replica-period 3600");
        let (first, id) = attach(session);
        first.close(session);
        for line in ["SET a 1", "SELECT 2", "MULTI", "PUBLISH news hi", "INCR b", "EXEC", "SPUBLISH news hi"] {
            session.show("", line);
        }
        let resume = |session: &mut Session, next: &str| {
            let mut replica = Replica::connect(session);
            replica.call(session, "REPLCONF capa psync2");
            (replica.call(session, &format!("PSYNC {id} {next}")), replica)
        };
        let (reply, mut replica) = resume(session, "1");
        assert_eq!(reply, format!("+CONTINUE {id}"));
        let commands: Vec<_> = replica.commands(session).iter().map(|words| join(words)).collect();
        assert_eq!(
            commands.join(", "),
            "SELECT 0, SET a 1, MULTI, SELECT 2, PUBLISH news hi, INCR b, EXEC, SPUBLISH news hi"
        );
        replica.send(session, "GET a");
        assert!(!replica.is_open(session));
        let next = session.info("master_repl_offset").parse::<u64>().unwrap() + 1;
        assert!(resume(session, &next.to_string()).0.starts_with("+CONTINUE"));
        for beyond in [(next + 1).to_string(), "0".into(), i64::MIN.to_string()] {
            assert!(resume(session, &beyond).0.starts_with("+FULLRESYNC"), "{target:?} {beyond}");
        }
        let next = session.info("master_repl_offset").parse::<u64>().unwrap() + 1;
        session.show("", "DEBUG CHANGE-REPL-ID");
        assert!(resume(session, &next.to_string()).0.starts_with("+FULLRESYNC"));
        assert_eq!(session.info("sync_partial_err"), "4");
    }
}

#[test]
fn acknowledgements_end_waits() {
    for target in [Target::Redis, Target::Native] {
        let session = &mut target.start();
        let (mut replica, _) = attach(session);
        session.show("", "SET a 1");
        let offset = session.info("master_repl_offset");
        assert_eq!(session.show("", "WAIT 1 10"), "(integer) 0");
        assert_eq!(join(replica.commands(session).last().unwrap()), "REPLCONF GETACK *");
        session.send("", &["WAIT", "1", "0"]);
        replica.send(session, &format!("REPLCONF ACK {offset}"));
        assert_eq!(session.expect("", 1).values, [Value::Integer(1)]);
        assert_eq!(session.show("", "WAITAOF 0 1 10"), "1) (integer) 0\n2) (integer) 0");
        replica.send(session, &format!("REPLCONF ACK {offset} FACK {offset}"));
        assert_eq!(session.show("", "WAITAOF 0 1 0"), "1) (integer) 0\n2) (integer) 1");
        assert!(
            session.show("", "ROLE").ends_with(&format!("\"somewhere\"\n      2) \"6380\"\n      3) \"{offset}\""))
        );
        assert!(session.show("", "FAILOVER FORCE").contains("requires both"));
        assert!(session.show("", "FAILOVER TO somewhere 1").contains("is not a replica"));

        let id = session.show("", "CLIENT ID").replace("(integer) ", "");
        session.send("", &["WAIT", "2", "0"]);
        session.show("probe", &format!("CLIENT UNBLOCK {id}"));
        assert_eq!(session.expect("", 1).values, [Value::Integer(1)]);
    }
}

#[test]
fn a_silent_replica_stops_counting_and_is_then_dropped() {
    let session = &mut Target::Native.start();
    session.show("", "CONFIG SET min-replicas-to-write 1 repl-backlog-ttl 100");
    let (mut replica, id) = attach(session);
    session.wait(10_000);
    assert_eq!(session.info("master_repl_offset"), "*1\r\n$4\r\nping\r\n".len().to_string());
    assert_eq!(session.show("", "SET a 1"), "OK");
    session.wait(1_000);
    assert!(session.show("", "SET a 1").contains("NOREPLICAS"));
    session.wait(50_000);
    assert!(!replica.is_open(session));
    assert_eq!(session.info("repl_backlog_active"), "1");
    session.wait(100_000);
    assert_eq!(session.info("repl_backlog_active"), "0");
    assert_ne!(session.info("master_replid"), id);
}

#[test]
fn a_replica_that_missed_too_much_starts_again() {
    let session = &mut Target::Native.start();
    session.show("", "CONFIG SET repl-backlog-size 20000");
    let (_replica, id) = attach(session);
    (0..10).for_each(|_| _ = session.call("", &["SET", "a", &"a".repeat(9_000)]));
    let first: u64 = session.info("repl_backlog_first_byte_offset").parse().unwrap();
    assert_eq!(session.info("repl_backlog_histlen"), "20000");
    for (next, reply) in [(first, "+CONTINUE"), (first - 1, "+FULLRESYNC")] {
        assert!(Replica::connect(session).call(session, &format!("PSYNC {id} {next}")).starts_with(reply));
    }
}

#[test]
fn what_would_dial_out_says_so() {
    let session = &mut Target::Native.start();
    session.show("", "SET key 1");
    let _replica = attach(session);
    for line in ["REPLICAOF 127.0.0.1 0", "MIGRATE 127.0.0.1 0 key 0 1", "FAILOVER"] {
        assert!(session.show("", line).ends_with("Glasskey cannot make. Nothing was changed."), "{line}");
    }
    assert_eq!(session.show("", "EXISTS key"), "(integer) 1");
}
