//! Which keys each policy evicts, and that a workspace keeps the result.

use glasskey_engine::{Engine, Options};
use glasskey_tests::harness::{Native, Session};

const KEYS: usize = 300;

fn used_memory(session: &mut Session) -> usize {
    let info = session.show("", "INFO memory");
    info.lines().find_map(|line| line.trim().strip_prefix("used_memory:")).unwrap().parse().unwrap()
}

/// Fills a server with four equal families of keys, takes away an eighth of the room, and counts what each lost.
fn losses(policy: &str) -> [usize; 4] {
    const FAMILIES: [&str; 4] = ["kept", "soon", "read", "edit"];
    let session = &mut Session::new(Box::new(Native::new(Options::default())));
    let for_all = |session: &mut Session, line: &str| {
        (0..KEYS).for_each(|n| _ = session.show("", &line.replace('#', &n.to_string())))
    };
    session.show("", &format!("CONFIG SET maxmemory-policy {policy} maxmemory-samples 10"));
    let empty = used_memory(session);
    for line in ["SET kept:# 12345", "SET soon:# 1 EX 1000", "SET read:# 1 EX 9000", "SET edit:# 1 EX 9000"] {
        for_all(session, line);
    }
    session.wait(10_000);
    for_all(session, "GET read:#");
    for_all(session, "INCR edit:#");
    let limit = empty + (used_memory(session) - empty) * 7 / 8;
    session.show("", &format!("CONFIG SET maxmemory {limit}"));
    assert_eq!(used_memory(session) <= limit, policy != "noeviction");
    FAMILIES.map(|family| KEYS - session.call("", &["KEYS", &format!("{family}:*")]).items().len())
}

#[test]
fn each_policy_takes_its_own_victims() {
    for (policy, victims) in [
        ("noeviction", [false, false, false, false]),
        ("allkeys-random", [true, true, true, true]),
        ("volatile-random", [false, true, true, true]),
        ("allkeys-lru", [true, true, false, false]),
        ("volatile-lru", [false, true, false, false]),
        ("allkeys-lfu", [true, true, false, false]),
        ("volatile-lfu", [false, true, false, false]),
        ("allkeys-lrm", [true, true, true, false]),
        ("volatile-lrm", [false, true, true, false]),
        ("volatile-ttl", [false, true, false, false]),
    ] {
        let losses = losses(policy);
        assert_eq!(losses.map(|lost| lost > 0), victims, "{policy}: {losses:?}");
    }
}

#[test]
fn the_journal_keeps_evictions_and_what_debug_made() {
    let native = Native::new(Options { journal: true, ..Options::default() });
    let (engine, now) = (native.engine.clone(), native.now);
    let session = &mut Session::new(Box::new(native));
    for line in [
        "SELECT 2",
        "SET key:1 brief PX 1",
        "DEBUG SLEEP 0.002",
        "CONFIG SET maxmemory 80kb maxmemory-policy allkeys-lru lazyfree-lazy-eviction yes",
        "DEBUG POPULATE 2000",
        "DEBUG SET-SKIP-CHECKSUM-VALIDATION 1",
        r#"RESTORE restored 0 "\x00\x01a\x0b\x00wrongsum""#,
    ] {
        session.wait(5);
        assert_eq!(session.show("", line), "OK");
    }
    assert!(session.show("", "DEBUG POPULATE 9223372036854775807").contains("data limit"));
    assert!(!session.show("", "INFO stats").contains("evicted_keys:0"));
    let digest = session.show("", "DEBUG DIGEST");

    let mut copy = Engine::new(Options { seed: 7, ..Options::default() });
    copy.replay(&engine.borrow_mut().take_journal().unwrap()).unwrap();
    copy.configure("enable-debug-command", "yes").unwrap();
    let client = copy.connect(None);
    copy.receive(client, b"DEBUG DIGEST\r\n", now + 60_000);
    let mut reply = Vec::new();
    copy.drain_output(|output| reply.extend_from_slice(output.bytes));
    assert_eq!(reply, format!("+{digest}\r\n").as_bytes());
}
