//! Our journal against what the real server sends to a replica, and our counters against its INFO.

use glasskey_engine::Options;
use glasskey_protocol::resp;
use glasskey_protocol::words::join;
use glasskey_tests::harness::{Native, Session, Target, process, script};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

/// Transcripts in which nothing is picked at random.
const SCRIPTS: &[&str] =
    &["array", "string-set", "string-counters", "string-parts", "string-events", "bitmap", "bitmap-fields"];
const COUNTERS: &[&str] = &["rdb_changes_since_last_save:", "keyspace_hits:", "keyspace_misses:", "expired_keys:"];
/// The real server's clock runs while ours stands still.
const DRIFT_MS: u64 = 60_000;

#[test]
fn the_journal_is_what_a_replica_gets() {
    for name in SCRIPTS {
        let text = fs::read_to_string(format!("{}/scripts/{name}.redis", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let server = process::redis();
        let mut redis = Target::Port(server.port).start();
        redis.call("probe", &["CONFIG", "SET", "repl-diskless-sync-delay", "0"]);
        let mut replica = attach_replica(server.port);
        let real_counters = play(name, &text, &mut redis);
        redis.call("probe", &["CLIENT", "KILL", "TYPE", "replica"]);
        let mut stream = Vec::new();
        replica.read_to_end(&mut stream).unwrap();

        let native = Native::new(Options { journal: true, ..Options::default() });
        let engine = native.engine.clone();
        let our_counters = play(name, &text, &mut Session::new(Box::new(native)));
        let (real, ours) = (records(&stream), records(&engine.borrow_mut().take_journal().unwrap().bytes));

        for (real, ours) in real.iter().zip(&ours) {
            assert!(is_same_record(real, ours), "{name}\nreal: {real}\nours: {ours}");
        }
        assert_eq!((real.len(), real_counters), (ours.len(), our_counters), "{name}");
    }
}

/// A connection that has read the snapshot, and so gets only commands.
fn attach_replica(port: u16) -> BufReader<TcpStream> {
    let mut replica = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
    replica.get_mut().write_all(b"SYNC\r\n").unwrap();
    let header = replica.by_ref().lines().map(Result::unwrap).find(|line| !line.is_empty()).unwrap();
    replica.read_exact(&mut vec![0; header[1..].parse().unwrap()]).unwrap();
    replica
}

/// Returns the counters afterwards.
fn play(name: &str, text: &str, session: &mut Session) -> Vec<String> {
    assert_eq!(script::check(name, text, session), [""; 0]);
    let info = session.call("probe", &["INFO"]);
    let info = str::from_utf8(info.bytes().unwrap()).unwrap();
    COUNTERS.iter().map(|counter| info.lines().find(|line| line.starts_with(counter)).unwrap().into()).collect()
}

/// Leaves out the journal's private records, and a master's heartbeat.
fn records(mut stream: &[u8]) -> Vec<String> {
    let mut records = Vec::new();
    while let Some((record, len)) = resp::parse(stream).unwrap() {
        let words: Vec<_> = record.items().iter().map(|word| word.bytes().unwrap().to_vec()).collect();
        if !matches!(&words[0].to_ascii_lowercase()[..], [b'@', ..] | b"config" | b"ping") {
            records.push(join(&words));
        }
        stream = &stream[len..];
    }
    records
}

fn is_same_record(real: &str, ours: &str) -> bool {
    let date = |word: &str| word.parse::<u64>().ok().filter(|_| word.len() == 13);
    let is_same = |(real, ours): (&str, &str)| {
        real == ours || date(real).zip(date(ours)).is_some_and(|(real, ours)| real.abs_diff(ours) < DRIFT_MS)
    };
    real.split(' ').count() == ours.split(' ').count() && real.split(' ').zip(ours.split(' ')).all(is_same)
}
