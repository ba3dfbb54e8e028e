//! What we send to a replica against what the real server sends, and our counters against its INFO.

use glasskey_protocol::words::join;
use glasskey_tests::harness::{Replica, Target, script};
use std::fs;

/// Transcripts in which nothing is picked at random.
const SCRIPTS: &[&str] = &[
    "array",
    "hyperloglog",
    "geo",
    "eviction",
    "eval-effects",
    "dump",
    "keys-effects",
    "sort",
    "list",
    "set-algebra",
    "set-events",
    "sorted-set",
    "sorted-set-pops",
    "hash",
    "hash-lazy-expiry",
    "transactions",
    "function",
    "string-set",
    "string-counters",
    "string-parts",
    "string-events",
    "bitmap",
    "bitmap-fields",
    "stream",
    "stream-trim",
    "stream-groups",
    "stream-producers",
];
const COUNTERS: &[&str] = &["rdb_changes_since_last_save", "keyspace_hits", "keyspace_misses", "expired_keys"];
/// The real server's clock runs while ours stands still.
const DRIFT_MS: u64 = 60_000;

#[test]
fn a_replica_gets_the_same_stream() {
    for name in SCRIPTS {
        let text = fs::read_to_string(format!("{}/scripts/{name}.redis", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let [(real, real_counters), (ours, our_counters)] =
            [Target::Redis, Target::Native].map(|to| play(name, &text, to));
        for (real, ours) in real.iter().zip(&ours) {
            assert!(is_same_record(real, ours), "{name}\nreal: {real}\nours: {ours}");
        }
        assert_eq!((real.len(), real_counters), (ours.len(), our_counters), "{name}");
    }
}

/// Returns the stream, and the counters afterwards.
fn play(name: &str, text: &str, target: Target) -> (Vec<String>, Vec<String>) {
    let session = &mut target.start();
    let mut replica = Replica::connect(session);
    replica.send(session, "SYNC");
    replica.file(session);
    assert_eq!(script::check(name, text, session), [""; 0]);
    let counters: Vec<_> = COUNTERS.iter().map(|counter| format!("{counter}:{}", session.info(counter))).collect();
    (replica.commands(session).iter().map(|words| join(words)).collect(), counters)
}

fn is_same_record(real: &str, ours: &str) -> bool {
    let date = |word: &str| word.parse::<u64>().ok().filter(|_| word.len() == 13);
    let is_same = |(real, ours): (&str, &str)| {
        real == ours || date(real).zip(date(ours)).is_some_and(|(real, ours)| real.abs_diff(ours) < DRIFT_MS)
    };
    real.split(' ').count() == ours.split(' ').count() && real.split(' ').zip(ours.split(' ')).all(is_same)
}
