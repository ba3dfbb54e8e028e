//! MIGRATE, against a target that is played by hand. Each expectation is what Redis 8.8 did with the same target.

use glasskey_engine::{ClientId, Engine, Options};
use std::collections::BTreeMap;

const OK: &str = "+OK\r\n";
const UNREAD: &str = "-IOERR error or timeout reading to target instance\r\n";

struct Source {
    engine: Engine,
    now: i64,
    caller: ClientId,
    other: ClientId,
    /// The last connection that it asked for, and how many there have been.
    target: ClientId,
    dials: usize,
    unread: BTreeMap<ClientId, String>,
}

impl Source {
    /// With the keys `a` and `b`.
    fn new() -> Self {
        let mut engine = Engine::new(Options { journal: true, ..Options::default() });
        engine.allow_dialling();
        let (caller, other) = (engine.connect(None), engine.connect(None));
        let mut source = Self { engine, now: 1_000, caller, other, target: 0, dials: 0, unread: BTreeMap::new() };
        source.ask("MSET a 1 b 2");
        source
    }

    fn read(&mut self, client: ClientId) -> String {
        while let Some(dial) = self.engine.next_dial() {
            (self.target, self.dials) = (dial.client, self.dials + 1);
        }
        self.engine.drain_output(|output| {
            self.unread.entry(output.client).or_default().push_str(&String::from_utf8_lossy(output.bytes));
        });
        self.unread.remove(&client).unwrap_or_default()
    }

    fn send(&mut self, client: ClientId, line: &str) -> String {
        self.engine.receive(client, format!("{line}\r\n").as_bytes(), self.now);
        self.read(client)
    }

    fn ask(&mut self, line: &str) -> String {
        self.send(self.other, line)
    }

    fn connect(&mut self) {
        self.engine.dialled(self.target, Default::default(), self.now);
    }

    /// Returns the words that reach the target, without the payloads.
    fn migrate(&mut self, rest: &str) -> String {
        assert_eq!(self.send(self.caller, &format!("MIGRATE there 6379 {rest}")), "");
        self.connect();
        let sent = self.read(self.target);
        let words = sent.split("\r\n").filter(|word| word.starts_with(|first: char| first.is_ascii_alphanumeric()));
        words.collect::<Vec<_>>().join(" ")
    }

    /// Returns what the caller is then told.
    fn answer(&mut self, replies: &str) -> String {
        self.engine.receive(self.target, replies.as_bytes(), self.now);
        self.read(self.caller)
    }

    fn wait(&mut self) -> String {
        self.now = self.engine.deadline().expect("something to wait for");
        self.engine.tick(self.now);
        self.read(self.caller)
    }

    fn hang_up(&mut self) -> String {
        self.engine.disconnect(self.target);
        self.wait()
    }

    fn keys(&mut self) -> String {
        ["a", "b"].into_iter().filter(|key| self.ask(&format!("EXISTS {key}")) == ":1\r\n").collect()
    }
}

#[test]
fn keys_go_as_restores_and_the_connection_is_kept_for_a_while() {
    let mut source = Source::new();
    source.ask("PEXPIRE b 500000");
    let sent = source.migrate("'' 3 200 COPY REPLACE AUTH2 ann secret KEYS a missing b");
    assert_eq!(sent, "AUTH ann secret SELECT 3 RESTORE a 0 REPLACE RESTORE b 500000 REPLACE");
    assert_eq!([source.answer("+OK\r\n+OK\r\n+O"), source.answer("K\r\n+OK\r\n")], ["", OK]);
    assert_eq!(source.keys(), "ab");

    source.engine.take_journal();
    assert_eq!(source.migrate("a 3 200"), "RESTORE a 0");
    assert_eq!([source.answer(OK), source.keys()], [OK, "b"]);
    assert!(source.engine.take_journal().expect("a deletion").bytes.ends_with(b"*2\r\n$3\r\nDEL\r\n$1\r\na\r\n"));
    assert_eq!((source.dials, &*source.ask("MIGRATE there 6379 a 3 200")), (1, "+NOKEY\r\n"));

    assert!(source.ask("INFO stats").contains("migrate_cached_sockets:1"));
    source.engine.tick(source.now + 10_000);
    assert!(source.ask("INFO stats").contains("migrate_cached_sockets:0"));
}

#[test]
fn only_what_the_target_took_is_deleted() {
    let refused = |error: &str| format!("-ERR Target instance replied with error: {error}\r\n");
    for (options, replies, told, left) in [
        ("", "+OK\r\n-BUSYKEY taken\r\n+OK\r\n", refused("BUSYKEY taken"), "a"),
        ("", "-ERR no such db\r\n+OK\r\n+OK\r\n", refused("ERR no such db"), "ab"),
        ("AUTH x", "-WRONGPASS no\r\n-NOAUTH\r\n+OK\r\n-ERR other\r\n", refused("WRONGPASS no"), "ab"),
        ("", "+OK\r\n-ERR first\r\n", refused("ERR first"), "ab"),
        ("", "+OK\r\n+OK\r\n", UNREAD.into(), "b"),
        ("", "", UNREAD.into(), "ab"),
    ] {
        let mut source = Source::new();
        source.migrate(&format!("'' 0 200 {options} KEYS a b"));
        let reply = Some(source.answer(replies)).filter(|reply| !reply.is_empty()).unwrap_or_else(|| source.wait());
        assert_eq!([reply, source.keys()], [&told, left]);
        assert_eq!(source.migrate(&format!("{} 0 200", &left[..1])), format!("SELECT 0 RESTORE {} 0", &left[..1]));
    }
}

#[test]
fn a_closed_connection_is_tried_once_more() {
    let mut source = Source::new();
    source.migrate("a 0 0");
    assert_eq!(source.hang_up(), "");
    source.connect();
    assert_eq!([source.answer(&OK.repeat(2)), source.keys()], [OK, "b"]);

    source.migrate("b 0 0");
    assert_eq!([source.hang_up(), source.hang_up()], ["", "-IOERR error or timeout writing to target instance\r\n"]);
    source.send(source.caller, "MIGRATE there 6379 b 0 0");
    assert_eq!(source.wait(), "-IOERR error or timeout connecting to the client\r\n");
    assert_eq!((source.now, &*source.keys()), (2_000, "b"));
}

#[test]
fn no_write_comes_between_the_copy_and_the_deletion() {
    for caller_leaves in [false, true] {
        let mut source = Source::new();
        source.migrate("a 0 200");
        assert_eq!(source.ask("INCR a"), "");
        if caller_leaves {
            source.engine.disconnect(source.caller);
        }
        source.answer(&OK.repeat(2));
        assert_eq!([source.read(source.other), source.keys()], [":1\r\n", "ab"]);
    }
}

#[test]
fn a_transaction_or_a_script_cannot_wait_for_a_target() {
    let mut source = Source::new();
    for line in ["MULTI\r\nMIGRATE there 1 a 0 0\r\nEXEC", "EVAL \"redis.call('MIGRATE', 'there', 1, 'a', 0, 0)\" 0"] {
        assert!(source.ask(line).contains("cannot do inside MULTI or a script"));
    }
    assert_eq!((source.dials, &*source.keys()), (0, "ab"));
}
