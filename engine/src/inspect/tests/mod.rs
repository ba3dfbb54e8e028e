//! Ties each view to what commands say.

mod activity;
mod drawings;
mod memory;
mod names;
mod rows;
mod tree;
mod witness;

use crate::{ClientId, Engine, Options};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::view::{KeyQuery, KeyView, Query, Room, TreeQuery, View};
use glasskey_protocol::words;

struct Server {
    engine: Engine,
    client: ClientId,
    now: i64,
}

impl Server {
    fn new() -> Self {
        let mut engine = Engine::new(Options { journal: true, ..Options::default() });
        engine.configure("enable-debug-command", "yes").unwrap();
        let client = engine.connect(Some("Console 1".into()));
        Self { engine, client, now: 1_700_000_000_000 }
    }

    fn call(&mut self, args: &[impl AsRef<[u8]>]) -> Value {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        resp::encode_command(args, &mut request);
        self.engine.receive(self.client, &request, self.now);
        self.engine.drain_output(|output| reply.extend(output.bytes.iter().filter(|_| output.client == self.client)));
        assert_ne!(reply[0], b'-', "{}", reply.escape_ascii());
        resp::parse(&reply).unwrap().unwrap().0
    }

    fn run(&mut self, line: &str) -> Value {
        self.call(&words::arguments(line.as_bytes()).unwrap())
    }

    fn text(&mut self, line: &str) -> String {
        match self.run(line) {
            Value::Integer(number) => number.to_string(),
            reply => String::from_utf8_lossy(reply.bytes().unwrap()).into(),
        }
    }

    fn list(&mut self, line: &str) -> Vec<Vec<u8>> {
        self.run(line).items().iter().map(|item| item.bytes().unwrap().to_vec()).collect()
    }

    fn look(&mut self, query: Query) -> View {
        self.engine.inspect(&query, self.now)
    }

    fn key(&mut self, query: KeyQuery) -> Option<KeyView> {
        let View::Key(view) = self.look(Query::Key(query)) else { panic!("not a key") };
        view.map(|view| *view)
    }
}

fn about(key: &str) -> KeyQuery {
    let room = Room { page_elements: 25, page_bytes: 16 };
    KeyQuery { key: key.as_bytes().to_vec().into(), room, ..KeyQuery::default() }
}

#[test]
fn looking_changes_nothing() {
    let story = |looks: bool| {
        let mut server = Server::new();
        let mut replies = Vec::new();
        server.run("DEBUG SET-ACTIVE-EXPIRE 0");
        server.run("SET brief v PX 5");
        for n in 0..300 {
            for line in [format!("SADD set m{n}"), format!("ZADD zset {n} m{n}"), format!("SET key:{n} v")] {
                server.run(&line);
            }
            server.now += 1000;
            if looks {
                for key in ["set", "zset", "brief", "key:0", "missing"] {
                    server.key(about(key));
                }
                server.look(Query::Tree(TreeQuery { count: 50, ..TreeQuery::default() }));
                server.look(Query::Memory(Default::default()));
                server.look(Query::PubSub);
            }
            let probes = ["OBJECT IDLETIME key:0", "SRANDMEMBER set", "SCAN 0", "DBSIZE", "INFO stats"];
            replies.extend(probes.map(|line| server.run(line)));
        }
        (replies, server.engine.take_journal().unwrap().bytes, server.engine.version())
    };
    assert!(story(true) == story(false));
}

#[test]
fn what_has_expired_is_not_shown_before_it_is_reaped() {
    let mut server = Server::new();
    for line in ["DEBUG SET-ACTIVE-EXPIRE 0", "SET k v PX 100", "HSET h a 1 b 2", "HPEXPIRE h 100 FIELDS 1 a"] {
        server.run(line);
    }
    server.now += 40;
    assert_eq!(server.key(about("k")).unwrap().info.ttl, Some(60.0));
    assert!(server.key(about("h")).unwrap().page.items.iter().map(|item| item.ttl).eq([Some(60.0), None]));
    server.now += 61;
    assert_eq!(server.key(about("k")), None);
    assert_eq!(server.key(about("h")).unwrap().page.items.len(), 1);
    assert_eq!(server.text("DBSIZE"), "2");
}

#[test]
fn extreme_queries_get_bounded_answers() {
    let mut server = Server::new();
    server.run("SETRANGE string 1000000 x");
    for n in 0..1000 {
        server.run(&format!("ZADD zset {n} {n:0>2000}"));
    }
    for most in [0, u32::MAX] {
        let room = Room { page_elements: most, page_bytes: most };
        for key in ["string", "zset"] {
            let view = server.key(KeyQuery { page: most, room, ..about(key) }).unwrap();
            assert!(view.page.bytes.len() <= 1 << 16 && view.page.items.len() <= 200);
            assert!(view.page.items.iter().all(|item| item.name.is_cut() && item.name.len == 2000));
        }
    }
    assert_eq!(server.key(KeyQuery { db: 16, ..about("zset") }), None);
    assert_eq!(server.look(Query::Tree(TreeQuery { db: 16, ..TreeQuery::default() })), View::Unavailable);
}

#[test]
fn a_stream_is_paged_by_position() {
    let mut server = Server::new();
    server.run("CONFIG SET stream-node-max-entries 7");
    (1..=40).for_each(|ms| _ = server.run(&format!("XADD s {ms} name ann age {ms}")));
    server.run("XDEL s 3");
    let view = server.key(KeyQuery { page: 25, ..about("s") }).unwrap();
    let first = &view.page.items[0];
    assert_eq!((view.info.len, view.page.items.len(), view.page.next), (39, 14, None));
    assert_eq!([&first.name.bytes[..], &first.value.as_ref().unwrap().bytes], [&b"27-0"[..], b"name: ann, age: 27"]);
}
