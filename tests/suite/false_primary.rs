//! The engine as the replica of a primary played by hand, which may be slow, old or broken.

use crate::persistence::{digest, fill, start};
use glasskey_engine::random::Random;
use glasskey_engine::replication::{Gap, Resync, Step};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::resp::encode_command;
use glasskey_tests::harness::Replica;

const ID: &str = "0123456789abcdef0123456789abcdef01234567";
const GREETINGS: &str = "+PONG\r\n+OK\r\n+OK\r\n";

struct Follower {
    engine: Engine,
    link: ClientId,
    now: i64,
}

fn commands(lines: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    lines.split(", ").for_each(|line| encode_command(&line.split(' ').collect::<Vec<_>>(), &mut bytes));
    bytes
}

/// A file of every type, and its data's digest.
fn sample() -> (Vec<u8>, String) {
    let mut session = start(Options::default()).0;
    fill(&mut session);
    let mut replica = Replica::connect(&mut session);
    replica.send(&mut session, "SYNC");
    (replica.file(&mut session), digest(&mut session))
}

fn full_resync(file: &[u8], is_marked: bool) -> Vec<u8> {
    let (header, mark) = if is_marked { (format!("EOF:{ID}"), ID) } else { (file.len().to_string(), "") };
    [format!("{GREETINGS}\n\n+FULLRESYNC {ID} 100\r\n\n\n${header}\r\n").as_bytes(), file, mark.as_bytes()].concat()
}

impl Follower {
    /// It holds one key of its own.
    fn new(settings: &[(&str, &str)]) -> Follower {
        let mut engine = Engine::new(Options { data_limit: 1 << 20, ..Options::default() });
        let client = engine.connect(None);
        engine.receive(client, b"SET own 1\r\n", 0);
        for (name, value) in [("enable-debug-command", "yes"), ("replicaof", "primary 7000")].iter().chain(settings) {
            engine.configure(name, value).unwrap();
        }
        engine.allow_dialling();
        let mut follower = Follower { engine, link: 0, now: 1_700_000_000_000 };
        follower.connect();
        follower
    }

    fn connect(&mut self) {
        self.now += 1000;
        self.engine.tick(self.now);
        let dial = self.engine.next_dial().expect("another attempt");
        assert_eq!((&*dial.host, dial.port), ("primary", 7000));
        self.link = dial.client;
        self.engine.dialled(self.link, Default::default(), self.now);
    }

    fn exchange(&mut self, client: ClientId, bytes: &[u8]) -> Vec<u8> {
        self.engine.receive(client, bytes, self.now);
        let mut sent = Vec::new();
        self.engine.drain_output(|output| sent.extend(output.bytes.iter().filter(|_| output.client == client)));
        sent
    }

    fn hear(&mut self, bytes: impl AsRef<[u8]>) -> Vec<u8> {
        self.exchange(self.link, bytes.as_ref())
    }

    fn ask(&mut self, line: &str) -> String {
        let client = self.engine.connect(None);
        String::from_utf8_lossy(&self.exchange(client, &commands(line))).trim_end().into()
    }

    fn step(&self) -> Step {
        self.engine.replication().primary.unwrap().step
    }
}

#[test]
fn the_handshake_is_the_one_that_redis_makes() {
    let settings = [("masteruser", "u"), ("masterauth", "pw"), ("replica-announce-ip", "here"), ("port", "7001")];
    let mut follower = Follower::new(&settings);
    assert_eq!(follower.hear(""), commands("PING"));
    let introduction =
        "AUTH u pw, REPLCONF listening-port 7001, REPLCONF ip-address here, REPLCONF capa eof capa psync2";
    assert_eq!(follower.hear("-NOAUTH who?\r\n"), commands(introduction));
    assert_eq!(follower.hear("+OK\r\n-ERR what?\r\n+OK\r\n"), b"");
    assert!(!follower.ask("CLIENT LIST").contains("flags=M"));
    assert_eq!(follower.hear("+OK\r\n"), commands("PSYNC ? -1"));
    assert_eq!(follower.hear("-ERR unknown command\r\n"), commands("SYNC"));
    let file = sample().0;
    let stream = [format!("${}\r\n", file.len()).into(), file, commands("INCR int, REPLCONF GETACK *")];
    assert_eq!(follower.hear(stream.concat()), b"");
    assert_eq!(follower.ask("GET int"), "$2\r\n13");
}

#[test]
fn either_transfer_may_come_a_byte_at_a_time_or_all_at_once() {
    let (file, digest) = sample();
    for (is_marked, size) in [(false, 1), (true, 1), (true, 39), (false, usize::MAX), (true, usize::MAX)] {
        let mut follower = Follower::new(&[]);
        let bytes = [full_resync(&file, is_marked), commands("PING")].concat();
        bytes.chunks(size).for_each(|piece| _ = follower.hear(piece));
        assert_eq!(follower.ask("DEBUG DIGEST"), format!("+{digest}"));
        let state = follower.engine.replication();
        assert_eq!((&*state.id, state.offset, state.backlog), (ID, 114, Some((100, 114))));
        assert_eq!(state.last_resync, Some(Resync::Full(Gap::NoHistory)));
    }
}

#[test]
fn half_a_transaction_is_neither_applied_nor_counted() {
    let mut follower = Follower::new(&[]);
    follower.hear(full_resync(&sample().0, false));
    follower.hear(commands("SELECT 3, MULTI, SELECT 4, INCR a"));
    assert_eq!(follower.engine.key_counts()[4], 0);
    follower.engine.disconnect(follower.link);
    follower.connect();
    assert!(follower.hear(GREETINGS).ends_with(&commands(&format!("PSYNC {ID} 124"))));
    follower.hear("+CONTINUE\r\n");
    let stream = commands("INCR b, MULTI, SELECT 4, INCR a, EXEC");
    let acknowledgement = follower.hear([&stream[..], &commands("REPLCONF GETACK *")].concat());
    assert_eq!(acknowledgement, commands(&format!("REPLCONF ACK {}", 123 + stream.len())));
    assert_eq!(follower.engine.key_counts()[3..5], [1, 1]);
}

#[test]
fn a_bad_handshake_or_file_keeps_the_old_data() {
    let (file, mut random) = (sample().0, Random::new(1));
    let verdicts = ["+CONTINUE", "+FULLRESYNC short 1", &format!("+FULLRESYNC {ID} {}", i64::MAX), "-LOADING wait"];
    let headers = ["$-1", "$0", "$99999999999999", "$EOF:short", "-ERR no", "*3"];
    let mut attempts: Vec<Vec<u8>> = vec!["HTTP/1.1 400\r\n".into(), vec![b'+'; 5000]];
    attempts.extend(verdicts.map(|verdict| format!("{GREETINGS}{verdict}\r\n").into()));
    attempts.extend(headers.map(|header| format!("{GREETINGS}+FULLRESYNC {ID} 1\r\n{header}\r\n").into()));
    attempts.push([format!("{GREETINGS}+FULLRESYNC {ID} 1\r\n$EOF:{ID}\r\n").into(), vec![0; 2 << 20]].concat());
    for _ in 0..40 {
        let (mut flipped, at) = (file.clone(), 1 + random.below(file.len() - 1));
        flipped[at] ^= 1 << random.below(8);
        attempts.extend([full_resync(&flipped, at % 2 == 0), full_resync(&file[..at], at % 2 == 1)]);
    }
    let mut follower = Follower::new(&[]);
    for (index, bytes) in attempts.iter().enumerate() {
        follower.hear(bytes);
        assert_eq!((follower.step(), follower.engine.key_counts()[0]), (Step::Waiting, 1), "attempt {index}");
        assert!(follower.engine.replication().link_error.is_some());
        follower.connect();
    }
}

#[test]
fn a_stream_cannot_run_the_server() {
    let mut follower = Follower::new(&[]);
    follower.hear(full_resync(&sample().0, true));
    let lines = "SHUTDOWN, REPLICAOF NO ONE, CONFIG SET requirepass x, SYNC, SUBSCRIBE a, NONSENSE, GET, LPOP int";
    follower.hear(commands(&format!("{lines}, BLPOP nothing 0, INCR int")));
    assert_eq!((follower.step(), follower.ask("GET int")), (Step::Streaming, "$2\r\n13".into()));
    assert!(follower.ask("INFO stats").contains("unexpected_error_replies:8"));
}

#[test]
fn a_stream_that_cannot_be_followed_asks_for_a_full_resync() {
    let file = sample().0;
    let too_much = commands("MULTI, SETRANGE large 2000000 x, EXEC");
    for bytes in [b"DEL int\r\n".to_vec(), b"*1\r\n:1\r\n".to_vec(), commands("SELECT 16, DEL int"), too_much] {
        let mut follower = Follower::new(&[]);
        follower.hear([full_resync(&file, false), bytes].concat());
        assert_eq!((follower.step(), follower.ask("GET int")), (Step::Waiting, "$2\r\n12".into()));
        follower.connect();
        assert!(follower.hear(GREETINGS).ends_with(&commands("PSYNC ? -1")));
    }
}

#[test]
fn a_damaged_stream_never_panics() {
    let (file, mut random) = (sample().0, Random::new(2));
    let stream = commands("SELECT 9, MULTI, SET a 1 PXAT 5, RPUSH l a, EXEC, XADD s 1-1 a 1, REPLCONF GETACK *, PING");
    for _ in 0..60 {
        let (mut follower, mut damaged) = (Follower::new(&[]), stream.clone());
        damaged[random.below(stream.len())] = b"*$-019\r\nx"[random.below(9)];
        follower.hear([full_resync(&file, false), damaged].concat());
        assert_eq!(follower.ask("GET int"), "$2\r\n12");
    }
}

#[test]
fn without_dialling_the_setting_is_only_kept() {
    let mut engine = Engine::new(Options::default());
    assert!(engine.configure("replicaof", "primary 70000").is_err());
    engine.configure("replicaof", "primary 7000").unwrap();
    engine.tick(1_000_000);
    assert_eq!((engine.next_dial(), engine.replication().primary), (None, None));
}
