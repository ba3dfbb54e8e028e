//! INFO's counters, and DEBUG PROTOCOL's bytes, against the real server.

use glasskey_tests::harness::{Session, Target};

const COMMANDS: &[&str] = &[
    "CONFIG RESETSTAT",
    "SET a 1",
    "SET empty ''",
    "SETRANGE long 2000 x",
    "RPUSH list a b c",
    "GET",
    "NOSUCH",
    "LPUSH a x",
    "OBJECT NOSUCH",
    "OBJECT ENCODING a",
    "MULTI",
    "INCR list",
    "EXEC",
    "MULTI",
    "GET",
    "EXEC",
    "EVAL \"redis.call('lpush', 'a', 1)\" 0",
    "EVAL \"redis.pcall('lpush', 'a', 1)\" 0",
    "EVAL \"return redis.pcall('lpush', 'a', 1)\" 0",
    "EVAL \"redis.call('get')\" 0",
    "EVAL \"return redis.error_reply('MINE x')\" 0",
    "SET number 999",
    "INCR number",
    "SET grown abc",
    "APPEND grown defgh",
    "RPUSH shrunk 1 2 3 4",
    "LPOP shrunk",
    "ZADD moved 1 a 2 b",
    "MOVE moved 1",
    "HSET replaced a 1",
    "SET replaced text",
    "SADD emptied a",
    "SREM emptied a",
    "BLPOP nothing 0.01",
    "CONFIG SET maxmemory 1",
    "SET a 2",
    "CONFIG SET maxmemory 0",
];

/// Without the timings, in order of name.
fn counters(session: &mut Session) -> Vec<String> {
    let info = session.call("", &["INFO", "commandstats", "errorstats", "keyspace", "keysizes", "cluster"]);
    let untimed = |line: &str| {
        line.split(',')
            .filter(|part| !part.starts_with("usec") && !part.starts_with("slowlog"))
            .collect::<Vec<_>>()
            .join(",")
    };
    // The harness sends PING to learn that the real server has caught up.
    let lines = str::from_utf8(info.bytes().unwrap()).unwrap().lines().filter(|line| !line.starts_with("cmdstat_ping"));
    let mut lines: Vec<_> = lines.map(untimed).collect();
    lines.sort();
    lines
}

#[test]
fn calls_errors_and_sizes_are_counted_alike() {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| {
        let session = &mut target.start();
        for line in COMMANDS {
            session.send_raw("", format!("{line}\r\n").as_bytes());
            session.wait(if line.starts_with("BLPOP") { 20 } else { 0 });
            session.expect("", 1);
        }
        counters(session)
    });
    assert_eq!(real, ours);
}

#[test]
fn every_field_that_we_report_is_one_of_redis() {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| {
        let info = target.start().call("", &["INFO"]);
        let lines = str::from_utf8(info.bytes().unwrap()).unwrap().lines();
        lines.map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    });
    let invented: Vec<_> = ours.iter().filter(|name| !real.contains(name) && !name.starts_with("glasskey_")).collect();
    assert!(invented.is_empty() && ours.len() > 100, "{invented:?}");
}

#[test]
fn every_type_of_resp3_is_sent_alike() {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| {
        let session = &mut target.start();
        session.call("", &["HELLO", "3"]);
        for name in "string integer double bignum null array set map attrib push verbatim true false".split(' ') {
            session.send_raw("", format!("DEBUG PROTOCOL {name}\r\n").as_bytes());
        }
        session.expect("", 14).values
    });
    assert_eq!(real, ours);
}

#[test]
fn counting_error_codes_stops_at_the_same_point() {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| {
        let session = &mut target.start();
        [0..128, 128..131].map(|codes| {
            codes
                .for_each(|code| _ = session.call("", &["EVAL", "return {err = ARGV[1]}", "0", &format!("E{code} x")]));
            session.show("", "INFO errorstats")
        })
    });
    assert_eq!(real, ours);
}

#[test]
fn a_console_is_shown_what_redis_prints_on_its_terminal() {
    let mut engine = glasskey_engine::Engine::new(Default::default());
    engine.configure("enable-debug-command", "yes").unwrap();
    let (console, mut shown) = (engine.connect(Some("console".into())), String::new());
    engine.receive(console, b"RPUSH l ab 7\r\nDEBUG LISTPACK l\r\nDEBUG STRINGMATCH-TEST\r\nDEBUG SEGFAULT\r\n", 0);
    engine.drain_output(|output| shown += str::from_utf8(output.bytes).unwrap());
    for part in ["2 entries, 13 bytes", "4 bytes, str ab", "2 bytes, int 7", "test passed", "PANIC work only in"] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
}
