//! What a transcript cannot show of connections: whatever needs a client's id or a long wait, and MONITOR, which would
//! see the harness's own PINGs.

use glasskey_engine::{Engine, Options};
use glasskey_protocol::resp::Value;
use glasskey_protocol::words;
use glasskey_tests::harness::{Session, Target};

/// Runs a scene on the real server and on ours, and expects the same lines from both.
fn compare(scene: fn(&mut Session) -> Vec<String>) {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| scene(&mut target.start()));
    assert_eq!(ours, real);
    assert!(!real.is_empty());
}

fn send(session: &mut Session, client: &str, line: &str) {
    session.send(client, &words::arguments(line.as_bytes()).unwrap());
}

fn heard(session: &mut Session, client: &str) -> String {
    session.receive(client).print(&[], words::Escapes::Ascii).join("\n")
}

fn id(session: &mut Session, client: &str) -> String {
    session.show(client, "CLIENT ID").replace("(integer) ", "")
}

#[test]
fn a_monitor_sees_what_it_sees_in_redis() {
    compare(|session| {
        send(session, "m", "MONITOR");
        for line in [
            r#"SET k "a \"b\"\n\xff""#,
            "SELECT 2",
            "GET",
            "CONFIG GET databases",
            "AUTH ann secret",
            "HELLO 2 AUTH default secret SETNAME auth",
            "MULTI",
            "get n",
            "MONITOR",
            "EXEC",
            r#"EVAL "redis.call('select', 3) return redis.call('get', KEYS[1])" 1 k"#,
            "SELECT 0",
            "LPOP k",
            "BLPOP q 0",
        ] {
            send(session, "", line);
        }
        session.show("w", "RPUSH q job");
        ["GET k", "MONITOR", "RESET"].into_iter().for_each(|line| send(session, "m", line));
        session.show("w", "GET k");
        let lines = heard(session, "m");
        let lines = lines.lines().filter(|line| !line.ends_with("\"PING\""));
        // Leaves out the time and the address.
        let brief = |line: &str| {
            let (source, words) = line.split_once(" [")?.1.split_once("] ")?;
            Some(format!("{} {words}", if source.ends_with("lua") { source } else { &source[..1] }))
        };
        lines.map(|line| brief(line).unwrap_or(line.into())).collect()
    });
}

#[test]
fn a_client_is_unblocked_and_killed_by_its_id() {
    compare(|session| {
        let (bob, mut seen) = (id(session, "bob"), Vec::new());
        for how in ["", "TIMEOUT", "ERROR"] {
            send(session, "bob", "BLPOP q 0");
            send(session, "bob", "PING");
            seen.extend([session.show("", &format!("CLIENT UNBLOCK {bob} {how}")), heard(session, "bob")]);
        }
        seen.push(session.show("", &format!("CLIENT UNBLOCK {bob}")));
        let line = session.show("", &format!("CLIENT LIST ID {bob}"));
        seen.extend(line.split(' ').map(|field| field.split('=').next().unwrap().to_string()));
        let address = line.split(' ').find_map(|field| field.strip_prefix("addr=")).unwrap();
        seen.extend([session.show("", &format!("CLIENT KILL {address}")), heard(session, "bob")]);
        let ann = id(session, "ann");
        seen.extend([session.show("", &format!("CLIENT KILL ID {ann}")), heard(session, "ann")]);
        seen
    });
}

#[test]
fn invalidations_follow_a_redirect() {
    compare(|session| {
        let mut seen = Vec::new();
        for (own, other) in [(2, 2), (2, 3), (3, 2), (3, 3)] {
            session.show("", &format!("HELLO {own}"));
            session.show("to", &format!("HELLO {other}"));
            let to = id(session, "to");
            session.show("to", "SUBSCRIBE __redis__:invalidate");
            seen.push(session.show("", &format!("CLIENT TRACKING ON REDIRECT {to} REDIRECT {to}")));
            session.show("", &format!("CLIENT TRACKING ON REDIRECT {to}"));
            session.show("", "GET a");
            ["SET a 1", "FLUSHALL"].into_iter().for_each(|line| _ = session.show("w", line));
            seen.push(heard(session, "to"));
            session.close("to");
            session.show("", "GET a");
            session.show("w", "SET a 1");
            seen.extend(
                [heard(session, ""), session.show("", "CLIENT TRACKINGINFO")]
                    .map(|text| text.replace(&format!("(integer) {to}"), "ID")),
            );
            session.show("", "RESET");
        }
        seen
    });
}

#[test]
fn the_tracking_table_keeps_to_its_limit() {
    let mut session = Target::Native.start();
    for line in ["HELLO 3", "CLIENT TRACKING ON", "MGET a b c d e"] {
        session.show("", line);
    }
    session.show("w", "CONFIG SET tracking-table-max-keys 2");
    assert_eq!(session.receive("").values.len(), 3);
    assert!(session.show("w", "INFO stats").contains("tracking_total_keys:2"));
}

#[test]
fn idle_and_surplus_clients_are_closed() {
    let mut session = Target::Native.start();
    session.show("idle", "CONFIG SET timeout 10 maxclients 3");
    session.show("sub", "SUBSCRIBE c");
    send(&mut session, "blocked", "BLPOP q 0");
    send(&mut session, "surplus", "PING");
    assert_eq!(heard(&mut session, "surplus"), "(error) ERR max number of clients reached\n(connection closed)");
    session.wait(10_000);
    assert!(!session.receive("idle").closed);
    session.wait(1_000);
    assert_eq!(["idle", "sub", "blocked"].map(|client| session.receive(client).closed), [true, false, false]);
}

#[test]
fn a_subscriber_that_does_not_read_is_dropped() {
    for (unread, later, dropped) in [(0, 9_000, false), (600, 1_000, false), (600, 9_000, true), (2_000, 0, true)] {
        let mut engine = Engine::new(Options::default());
        engine.configure("client-output-buffer-limit", "pubsub 1000 500 2").unwrap();
        let [subscriber, publisher] = [(); 2].map(|()| engine.accept(["10.0.0.2:7".into(), "10.0.0.1:1".into()], 0));
        engine.receive(subscriber, b"SUBSCRIBE c\r\n", 0);
        engine.report_unread(subscriber, unread);
        let mut closed = false;
        for now in [0, later] {
            engine.receive(publisher, b"PUBLISH c m\r\n", now);
            engine.drain_output(|output| closed |= output.closed);
        }
        assert_eq!(closed, dropped, "{unread} bytes for {later} ms");
    }
}

#[test]
fn a_pause_holds_back_expiry() {
    let mut session = Target::Native.start();
    session.show("", "SET k v PX 100");
    session.show("", "CLIENT PAUSE 5000 WRITE");
    session.wait(4_000);
    assert_eq!(session.call("", &["DBSIZE"]), Value::Integer(1));
    session.wait(1_200);
    assert_eq!(session.call("", &["DBSIZE"]), Value::Integer(0));
}

#[test]
fn the_largest_client_is_evicted_unless_it_asked_not_to_be() {
    let mut session = Target::Native.start();
    session.show("", "CONFIG SET maxmemory-clients 1mb");
    session.show("spared", "CLIENT NO-EVICT ON");
    for (client, size) in [("spared", 600_000), ("large", 500_000)] {
        session.show(client, "MULTI");
        session.send(client, &["SET", "k", &"x".repeat(size)]);
    }
    assert_eq!(["", "spared", "large"].map(|client| session.receive(client).closed), [false, false, true]);
}

#[test]
fn a_wait_longer_than_the_idle_timeout_is_answered() {
    for wait in ["CLIENT PAUSE 5000 WRITE\r\n", "BLPOP none 5\r\n"] {
        let mut engine = Engine::new(Options::default());
        engine.configure("timeout", "1").unwrap();
        let (client, mut heard) = (engine.connect(None), Vec::new());
        engine.receive(client, [wait, "INCR n\r\n"].concat().as_bytes(), 0);
        engine.tick(5001);
        engine.drain_output(|output| heard.extend(output.bytes.iter().filter(|_| !output.closed)));
        assert!(heard.ends_with(b":1\r\n"), "{wait}");
    }
}
