//! The engine as a replica, over real sockets. Each test also runs on real servers alone, which are its specification.

use crate::persistence::{digest, fill};
use glasskey_tests::harness::{Hosted, Session, Target, process};
use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::thread;

const REAL: bool = true;
const OURS: bool = false;
const PATIENCE_MS: u32 = 30_000;

struct Node {
    session: Session,
    port: u16,
    _server: Box<dyn Any>,
}

impl Deref for Node {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Node {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Node {
    fn start(is_real: bool) -> Node {
        let (port, server): (_, Box<dyn Any>) = if is_real {
            let server = process::redis();
            (server.port, Box::new(server))
        } else {
            let server = Hosted::start();
            (server.port, Box::new(server))
        };
        let mut session = Target::Port(port).start();
        session.show("", "CONFIG SET repl-diskless-sync-delay 0 repl-ping-replica-period 3600");
        Node { session, port, _server: server }
    }

    fn until(&mut self, field: &str, value: &str) {
        self.until_it(field, &|now| now == value);
    }

    fn until_it(&mut self, field: &str, holds: &dyn Fn(&str) -> bool) {
        for _ in 0..PATIENCE_MS / 10 {
            let info = self.show("probe", "INFO");
            if info.lines().filter_map(|line| line.split_once(':')).any(|(name, now)| name == field && holds(now)) {
                return;
            }
            self.wait(10);
        }
        panic!("waited in vain on {field}:\n{}", self.show("probe", "INFO replication"));
    }

    fn follow(&mut self, primary: &mut Node) {
        assert_eq!(self.show("", &format!("REPLICAOF 127.0.0.1 {}", primary.port)), "OK");
        self.catch_up(primary);
    }

    fn catch_up(&mut self, primary: &mut Node) {
        self.until("master_link_status", "up");
        self.until("master_replid", &primary.info("master_replid"));
        self.until("master_repl_offset", &primary.info("master_repl_offset"));
        self.until("master_link_status", "up");
        assert_eq!(digest(self), digest(primary));
    }

    fn syncs(&mut self) -> [String; 2] {
        ["sync_full", "sync_partial_ok"].map(|field| self.info(field))
    }
}

/// Plays one story with each cast at once, as most of its time is spent waiting.
fn each<const N: usize, R: Send>(casts: &[[bool; N]], story: fn([Node; N]) -> R) -> Vec<R> {
    thread::scope(|scope| {
        let runs: Vec<_> = casts.iter().map(|cast| scope.spawn(move || story(cast.map(Node::start)))).collect();
        runs.into_iter().zip(casts).map(|(run, cast)| run.join().unwrap_or_else(|_| panic!("{cast:?}"))).collect()
    })
}

#[test]
fn a_chain_resyncs_and_survives_a_promotion() {
    each(&[[REAL; 3], [REAL, OURS, REAL], [OURS, REAL, OURS]], |[mut head, mut middle, mut tail]| {
        middle.show("", "SET stale 1");
        middle.show("", "CONFIG SET repl-diskless-sync no");
        fill(&mut head);
        middle.follow(&mut head);
        assert!(middle.show("", "FUNCTION LIST").contains("seven"));

        // The tail joins while the stream is in another database, and no SELECT follows.
        head.show("", "SELECT 5");
        head.show("", "SET early 1");
        middle.catch_up(&mut head);
        tail.follow(&mut middle);
        head.show("", "SET late 1");
        tail.catch_up(&mut head);

        head.show("", "FLUSHALL");
        fill(&mut head);
        for line in ["SPOP numbers", "INCRBYFLOAT f 1.5", "XADD s IDMP p m * a 1", "XADD s IDMP p m * a 1", "PFADD h a"]
        {
            head.show("", line);
        }
        head.show("", "EVAL \"redis.call('incr', 'a') redis.call('select', 3) redis.call('incr', 'b')\" 0");
        tail.catch_up(&mut head);

        assert_eq!(middle.show("", "CLIENT KILL TYPE master"), "(integer) 1");
        head.show("", "SET missed 1");
        tail.catch_up(&mut head);
        assert_eq!([head.syncs(), middle.syncs()], [["1", "1"], ["1", "0"]]);
        assert_eq!(middle.info("unexpected_error_replies"), "0");

        let (id, offset) = (head.info("master_replid"), head.info("master_repl_offset"));
        let role = format!("slave\n127.0.0.1\n{}\nconnected\n{offset}", head.port);
        let words = middle.show("", "ROLE").replace("(integer) ", "").replace('"', "");
        assert_eq!(words.lines().map(|line| &line[3..]).collect::<Vec<_>>().join("\n"), role);
        middle.show("", "REPLICAOF NO ONE");
        assert_eq!(middle.info("master_replid2"), id);
        assert_eq!(middle.info("second_repl_offset"), (offset.parse::<u64>().unwrap() + 1).to_string());
        middle.show("", "SET promoted 1");
        head.follow(&mut middle);
        tail.catch_up(&mut middle);
        assert_eq!(middle.syncs(), ["1", "2"]);
        assert_eq!([head.info("master_replid2"), tail.info("master_replid2")], [&*id; 2]);
    });
}

#[test]
fn failover_swaps_roles_with_a_partial_resync() {
    each(&[[REAL; 2], [REAL, OURS], [OURS, REAL]], |[mut old, mut new]| {
        fill(&mut old);
        new.follow(&mut old);
        old.show("", "SET first 1");
        new.catch_up(&mut old);
        // A paused replica applies nothing, so the failover has to wait.
        new.show("", "CLIENT PAUSE 1000000 WRITE");
        old.show("", "SET last 1");
        assert_eq!(old.show("", "FAILOVER TIMEOUT 50"), "OK");
        old.until("master_failover_state", "no-failover");
        assert_eq!([old.show("", "FAILOVER"), old.show("", "FAILOVER ABORT")], ["OK"; 2]);
        assert_eq!(old.show("", &format!("FAILOVER TO 127.0.0.1 {}", new.port)), "OK");
        assert_eq!(old.info("master_failover_state"), "waiting-for-sync");
        assert_eq!(old.show("", "FAILOVER"), "(error) ERR FAILOVER already in progress.");
        assert_eq!(old.show("", "REPLICAOF NO ONE"), "(error) ERR REPLICAOF not allowed while failing over.");
        assert_eq!(old.show("", "PSYNC ? -1"), "(error) NOMASTERLINK Can't SYNC while failing over");
        old.show("", "CLIENT UNPAUSE");
        old.send("writer", &["SET", "held", "1"]);
        old.until("blocked_clients", "1");

        new.show("", "CLIENT UNPAUSE");
        new.until("role", "master");
        old.until("master_failover_state", "no-failover");
        assert!(old.expect("writer", 1).print(&[], Default::default())[0].contains("READONLY"));
        new.show("", "SET after 1");
        old.catch_up(&mut new);
        assert_eq!(new.show("", "GET last"), "\"1\"");
        assert_eq!(new.syncs(), ["0", "1"]);
    });
}

#[test]
fn passwords_and_the_replicas_own_aof() {
    each(&[[REAL; 2], [REAL, OURS]], |[mut primary, mut replica]| {
        primary.show("", "ACL SETUSER copier on >secret +psync +replconf +ping");
        replica.show("", "CONFIG SET masteruser copier masterauth wrong appendonly yes appendfsync always");
        replica.show("", &format!("REPLICAOF 127.0.0.1 {}", primary.port));
        primary.until_it("acl_access_denied_auth", &|count| count != "0");
        assert_eq!(replica.info("master_link_status"), "down");
        replica.show("", "CONFIG SET masterauth secret");
        replica.catch_up(&mut primary);
        fill(&mut primary);
        primary.send("filler", &["WAITAOF", "0", "1", "0"]);
        primary.until("blocked_clients", "0");
        assert_eq!(primary.expect("filler", 1).print(&[], Default::default()), ["1) (integer) 0", "2) (integer) 1"]);
        replica.show("", "REPLICAOF NO ONE");
        assert_eq!(replica.show("", "DEBUG LOADAOF"), "OK");
        assert_eq!(digest(&mut replica), digest(&mut primary));
    });
}

/// Each is sent to a replica: first while its link is up, and then while it is down.
const QUESTIONS: &str = r##"GET kept
    SET kept 2
    GET gone
    EXISTS gone
    TTL gone
    TYPE gone
    KEYS g*
    SCAN 0 MATCH g* COUNT 1000
    PFCOUNT gone
    HGET fields gone
    HMGET fields gone kept
    HEXISTS fields gone
    HGETALL fields
    HTTL fields FIELDS 1 gone
    HLEN fields
    SORT_RO names BY nosort GET *->gone
    DBSIZE
    PING
    PUBLISH news 1
    WAIT x 0
    WAITAOF 0 0 0
    WAITAOF 2 0 0
    FAILOVER
    PSYNC nobody 1 FAILOVER
    BLPOP names 1
    FUNCTION FLUSH
    EVAL "return 1" 0
    EVAL "return redis.call('get', 'kept')" 0
    EVAL "return redis.call('del', 'kept')" 0
    EVAL "#!lua\nreturn 1" 0
    EVAL_RO "#!lua\nreturn 1" 0
    EVAL "#!lua flags=no-writes\nreturn 1" 0
    EVAL "#!lua flags=no-writes,allow-stale\nreturn redis.call('get', 'kept')" 0
    EVAL "#!lua flags=no-writes,allow-stale\nreturn redis.call('echo', 'a')" 0
    MULTI
    DEL kept
    EXEC
    MULTI
    GET kept
    EXEC
    CONFIG SET replica-read-only no min-replicas-to-write 1 maxmemory 1
    SET local 1
    MULTI
    DEL local
    EXEC
    MULTI
    DEL local
    CONFIG SET replica-read-only yes
    EXEC
    CONFIG SET replica-read-only yes min-replicas-to-write 0 maxmemory 0
    CONFIG SET replicaof "127.0.0.1 1"
    DBSIZE"##;

#[test]
fn a_replica_answers_as_a_real_one_does() {
    let transcripts = each(&[[REAL; 2], [REAL, OURS]], |[mut primary, mut replica]| {
        let mut said = Vec::new();
        primary.show("", "DEBUG SET-ACTIVE-EXPIRE 0");
        replica.send("waiter", &["BLPOP", "nothing", "0"]);
        replica.until("blocked_clients", "1");
        replica.follow(&mut primary);
        said.extend(replica.expect("waiter", 2).print(&[], Default::default()));
        replica.call("listener", &["SUBSCRIBE", "loud"]);
        replica.send("reader", &["XREAD", "BLOCK", "0", "STREAMS", "stream", "$"]);
        replica.until("blocked_clients", "1");
        // Held back, the times reach the replica when they have passed, however fast the machine is.
        replica.show("", "CLIENT PAUSE 1000000 WRITE");
        let lines = "SET kept 1, SET gone 1 PX 200, HSET fields kept 1 gone 2, HPEXPIRE fields 200 FIELDS 1 gone, \
                     RPUSH names fields, XADD stream 1-1 a 1, PUBLISH loud hello";
        lines.split(", ").for_each(|line| _ = primary.show("", line));
        primary.wait(250);
        replica.show("", "CLIENT UNPAUSE");
        replica.catch_up(&mut primary);
        said.extend(["listener", "reader"].map(|name| replica.expect(name, 1).print(&[], Default::default())).concat());
        let link = replica.show("", "CLIENT LIST TYPE master");
        said.extend(link.split(' ').filter(|it| it.starts_with("flags=") || it.starts_with("user=")).map(Into::into));
        let again = format!("REPLICAOF 127.0.0.1 {}", primary.port);
        for _ in ["up", "down"] {
            for line in QUESTIONS.lines().chain(["CONFIG GET replicaof", &again]) {
                let reply = replica.show("", line);
                said.push(format!("{line} -> {reply}").replace(&primary.port.to_string(), "PORT"));
            }
            said.push(replica.show("", "HELLO").contains("\"replica\"").to_string());
            let info = replica.show("", "INFO replication");
            said.extend(info.lines().map(|line| line.split(':').next().unwrap().into()));
            replica.show("", "CONFIG SET replica-serve-stale-data no masterauth wrong");
            replica.show("", "CLIENT KILL TYPE master");
            replica.until("master_link_status", "down");
        }
        replica.show("", "CONFIG SET replica-serve-stale-data yes");
        said.push(replica.show("", "PSYNC ? -1"));
        said
    });
    let differences: Vec<_> = transcripts[0].iter().zip(&transcripts[1]).filter(|(real, ours)| real != ours).collect();
    assert!(differences.is_empty() && transcripts[0].len() == transcripts[1].len(), "{differences:#?}");
}
