//! The built-in modules, which the real server here lacks. The expected replies are those of the modules' own tests,
//! or are worked out from their documented rules.

use glasskey_engine::random::Random;
use glasskey_engine::rdb::payload;
use glasskey_engine::{Engine, Options};
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::{Native, Session};
use std::cell::RefCell;
use std::rc::Rc;

const FULL: &str = "ERR non scaling filter is full";

struct Server {
    session: Session,
    engine: Rc<RefCell<Engine>>,
}

/// A reply on one line, with a bulk string in quotes.
fn brief(value: &Value) -> String {
    let list = |items: &mut dyn Iterator<Item = &Value>| items.map(brief).collect::<Vec<_>>().join(" ");
    match value {
        Value::Status(text) | Value::Error(text) => String::from_utf8_lossy(text).into(),
        Value::Bulk(text) => format!("'{}'", text.escape_ascii()),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Array(items) => format!("[{}]", list(&mut items.iter())),
        Value::Map(pairs) => format!("{{{}}}", list(&mut pairs.iter().flat_map(|(key, value)| [key, value]))),
        other => format!("{other:?}"),
    }
}

impl Server {
    fn new() -> Self {
        Self::with(Options { journal: true, data_limit: 1 << 20, ..Options::default() }, 0)
    }

    fn with(options: Options, later: i64) -> Self {
        let mut native = Native::new(options);
        native.now = 1_800_000_000_000 + later;
        native.engine.borrow_mut().tick(native.now);
        Self { engine: native.engine.clone(), session: Session::new(Box::new(native)) }
    }

    fn call(&mut self, line: &str) -> Value {
        self.session.call("", &line.split(' ').collect::<Vec<_>>())
    }

    fn send(&mut self, line: &str, data: &[u8]) -> String {
        brief(&self.session.call("", &line.split(' ').map(str::as_bytes).chain([data]).collect::<Vec<_>>()))
    }

    /// Each line is a command, an arrow and its reply.
    fn check(&mut self, lines: &str) {
        for (command, reply) in lines.lines().map(|line| line.trim().split_once(" -> ").unwrap()) {
            assert_eq!(brief(&self.call(command)), reply, "{command}");
        }
    }

    fn check_info(&mut self, key: &str, figures: &str) {
        let info = self.call(&format!("BF.INFO {key}"));
        assert_eq!(info.items().chunks(2).map(|pair| brief(&pair[1])).collect::<Vec<_>>().join(" "), figures);
    }

    /// Adds the numbers below `count`, and returns those that were not taken for new.
    fn add_numbers(&mut self, key: &str, count: usize) -> Vec<usize> {
        let items: String = (0..count).map(|number| format!(" {number}")).collect();
        let replies = self.call(&format!("BF.MADD {key}{items}"));
        (0..count).filter(|&at| replies.items()[at] != Value::Integer(1)).collect()
    }

    fn chunks(&mut self, key: &str) -> Vec<(String, Vec<u8>)> {
        let mut chunks: Vec<(String, Vec<u8>)> = Vec::new();
        loop {
            let reply = self.call(&format!("BF.SCANDUMP {key} {}", chunks.last().map_or("0", |chunk| &chunk.0)));
            match (brief(&reply.items()[0]), reply.items()[1].bytes().unwrap()) {
                (iterator, []) if iterator == "0" => return chunks,
                (iterator, data) => chunks.push((iterator, data.to_vec())),
            }
        }
    }

    /// Rebuilds the data from the journal and from a snapshot, under another seed, a later clock and no data limit.
    fn check_durable(&mut self) {
        let digest = self.call("DEBUG DIGEST");
        let [mut replayed, mut loaded] = [(); 2].map(|()| Self::with(Options { seed: 99, ..Options::default() }, 50));
        let mut engine = self.engine.borrow_mut();
        replayed.engine.borrow_mut().replay(&engine.take_journal().unwrap()).unwrap();
        engine.begin_snapshot();
        while let Some(slice) = engine.next_slice(1 << 16) {
            loaded.engine.borrow_mut().load_slice(&slice.bytes).unwrap();
        }
        assert_eq!([replayed.call("DEBUG DIGEST"), loaded.call("DEBUG DIGEST")], [digest.clone(), digest]);
    }
}

#[test]
fn filters_are_sized_as_redisbloom_sizes_them() {
    let mut server = Server::new();
    server.check(&format!(
        "BF.ADD usual foo -> 1
        BF.INFO usual -> [Capacity 100 Size 240 Number of filters 1 Number of items inserted 1 Expansion rate 2]
        BF.RESERVE strict 0.001 100 -> OK
        BF.INSERT fixed CAPACITY 3 NONSCALING ITEMS a b c -> [1 1 1]
        BF.INSERT fixed ITEMS a b c d d -> [0 0 0 {FULL}]
        BF.ADD fixed d -> {FULL}
        BF.ADD fixed a -> 0
        BF.INSERT big ERROR 0.001 CAPACITY 50000 ITEMS foo -> [1]
        BF.DEBUG big -> ['size:1' 'bytes:98880 bits:791040 hashes:11 hashwidth:64 capacity:50000 size:1 ratio:0.0005']
        BF.RESERVE tiny 0.000125 1 -> OK
        BF.DEBUG tiny -> ['size:0' 'bytes:8 bits:64 hashes:14 hashwidth:64 capacity:1 size:0 ratio:6.25e-05']
        TYPE big -> MBbloom--
        SCAN 0 MATCH big TYPE MBbloom-- COUNT 100 -> ['0' ['big']]
        OBJECT ENCODING big -> 'raw'
        CONFIG SET bf-error-rate 0.9 bf-initial-size 7 bf-expansion-factor 0 -> OK
        CONFIG GET bf-error-rate -> ['bf-error-rate' '0.25']
        BF.ADD configured a -> 1"
    ));
    server.check_info("strict", "100 296 1 0 2");
    server.check_info("fixed", "3 104 1 3 Nil");
    server.check_info("configured", "7 104 1 1 Nil");
    server.check_durable();
}

#[test]
fn filters_grow_and_err_as_redisbloom_does() {
    let mut server = Server::new();
    for (growth, layers) in [(1, 23), (2, 5), (4, 4)] {
        server.call(&format!("BF.RESERVE by{growth} 0.01 4 EXPANSION {growth}"));
        server.add_numbers(&format!("by{growth}"), 100);
        server.check(&format!("BF.INFO by{growth} filters -> [{layers}]"));
    }
    let layers = |server: &mut Server, key: &str| -> Vec<String> {
        let figures = |line: &Value| [0, 2, 5].map(|at| brief(line).split(' ').nth(at).unwrap().to_owned()).join(" ");
        server.call(&format!("BF.DEBUG {key}")).items()[1..].iter().map(figures).collect()
    };
    server.check("BF.RESERVE small 0.01 10 -> OK\nBF.RESERVE large 0.001 100 -> OK");
    assert_eq!(server.add_numbers("small", 100), [70]);
    let expected = [(16, 8, 10), (32, 9, 20), (72, 10, 40), (160, 11, 29)];
    assert_eq!(layers(&mut server, "small"), expected.map(|(b, h, n)| format!("'bytes:{b} hashes:{h} size:{n}")));
    assert_eq!(server.add_numbers("large", 4000), [1579, 3631, 3780]);
    assert!(matches!(&layers(&mut server, "large")[..], [_, _, _, _, _, last] if last.ends_with("size:897")));
    server.check("BF.CARD small -> 99\nBF.CARD large -> 3997\nBF.MEXISTS large 0 3999 x -> [1 1 0]");
    server.check_durable();
}

#[test]
fn filter_commands_refuse_in_redisblooms_words() {
    let wrong_type = "WRONGTYPE Operation against a key holding the wrong kind of value";
    let mut server = Server::new();
    server.check(&format!(
        "SET text a -> OK
        BF.RESERVE f x x -> ERR bad error rate
        BF.RESERVE f 1 x -> ERR error rate must be in the range (0.000000, 1.000000)
        BF.RESERVE f 0.1 x -> ERR bad capacity
        BF.RESERVE f 0.1 0 -> ERR capacity must be in the range [1, 1073741824]
        BF.RESERVE f 0.1 9 EXPANSION -> ERR no expansion
        BF.RESERVE expansion 0.1 9 -> ERR bad expansion
        BF.RESERVE f 0.1 9 NONSCALING EXPANSION -1 -> Nonscaling filters cannot expand
        BF.RESERVE f 0.1 9 EXPANSION 32769 -> ERR expansion must be in the range [0, 32768]
        BF.RESERVE f 0.1 9 a b c d -> ERR wrong number of arguments for 'bf.reserve' command
        BF.RESERVE f 5e-324 9 -> ERR could not create filter
        BF.RESERVE f 0.1 9 ignored -> OK
        BF.RESERVE f 0.1 9 -> ERR item exists
        BF.RESERVE text 0.1 9 -> {wrong_type}
        BF.MADD text a -> {wrong_type}
        BF.CARD text -> {wrong_type}
        GET f -> {wrong_type}
        BF.EXISTS text a -> 0
        BF.MEXISTS missing a b -> [0 0]
        BF.CARD missing -> 0
        BF.INSERT f CAPACITY 0 ITEMS a -> Bad capacity
        BF.INSERT f er 2 ITEMS a -> Bad error rate
        BF.INSERT f e -1 ITEMS a -> Bad expansion
        BF.INSERT f what ITEMS a -> Unknown argument received
        BF.INSERT f NOCREATE ITEMS -> ERR wrong number of arguments for 'bf.insert' command
        BF.INSERT f NOCREATE CAPACITY -> ERR wrong number of arguments for 'bf.insert' command
        BF.INSERT missing NOCREATE ITEMS a -> ERR not found
        BF.INSERT f noc c 5 i a a -> [1 0]
        BF.INFO missing what -> ERR not found
        BF.INFO f what -> Invalid information value
        BF.DEBUG missing -> ERR not found
        BF.SCANDUMP missing x -> ERR not found
        BF.SCANDUMP f x -> Second argument must be numeric
        BF.SCANDUMP f -1 -> [0 '']
        BF.LOADCHUNK missing x a -> ERR Second argument must be numeric
        BF.LOADCHUNK missing 2 a -> ERR not found
        BF.LOADCHUNK missing 1 a -> ERR received bad data
        BF.LOADCHUNK f 1 abc -> ERR received bad data
        BF.LOADCHUNK f 999 abc -> ERR invalid offset - no link found
        BF.LOADCHUNK f 10 abc -> ERR invalid chunk - Too big for current filter"
    ));
    server.call("HELLO 3");
    server
        .check("BF.MADD f a b -> [false true]\nBF.EXISTS f b -> true\nBF.INFO f ITEMS -> {Number of items inserted 2}");
}

#[test]
fn a_filter_cannot_pass_the_data_limit_even_in_replay() {
    let mut server = Server::new();
    let oom = "OOM command not allowed: it would pass this workspace's data limit of 1048576 bytes";
    server.check(&format!(
        "BF.RESERVE huge 0.0001 1073741824 -> {oom}
        BF.INSERT huge CAPACITY 1000000 ITEMS a -> {oom}
        EXISTS huge -> 0
        BF.INSERT steep ERROR 1e-100 CAPACITY 2 EXPANSION 32768 ITEMS a b c a d -> [1 1 {oom} 0 {oom}]
        BF.ADD steep c -> {oom}
        BF.RESERVE strict 2e-323 1 EXPANSION 1 -> OK
        BF.MADD strict a b c a -> [1 1 ERR problem inserting into filter 0]"
    ));
    server.check_durable();
}

#[test]
fn filters_travel_in_chunks_and_in_dumps() {
    let mut server = Server::new();
    server.call("BF.ADD one foo");
    let chunks = server.chunks("one");
    assert_eq!(chunks.iter().map(|(at, data)| (&at[..], data.len())).collect::<Vec<_>>(), [("1", 73), ("145", 144)]);
    let set: Vec<_> = (0..1152).filter(|bit| chunks[1].1[bit / 8] >> (bit % 8) & 1 == 1).collect();
    assert_eq!(set, [21, 25, 145, 269, 475, 599, 723, 847]);
    let start = b"\x07\x81\x30\x16\xe5\xa2\x89\xbe\xf8\x04\x02\x01\x02\x01\x02\x05\x02\x02\x02\x40\x64\x04";
    assert!(server.call("DUMP one").bytes().unwrap().starts_with(start));

    server.add_numbers("many", 1000);
    let (chunks, dump) = (server.chunks("many"), server.call("DUMP many"));
    for (iterator, data) in &chunks {
        assert_eq!(server.send(&format!("BF.LOADCHUNK loaded {iterator}"), data), "OK");
    }
    assert_eq!(server.send("RESTORE restored 0", dump.bytes().unwrap()), "OK");
    server.check("COPY many copied -> 1");
    for key in ["loaded", "restored", "copied"] {
        assert_eq!(server.chunks(key), chunks);
    }
    server.check_durable();
}

#[test]
fn damaged_filters_are_refused_or_work() {
    let (mut server, mut random, mut accepted) = (Server::new(), Random::new(1), 0);
    server.call("BF.INSERT f CAPACITY 2 ITEMS a b c d");
    let (header, dump) = (server.chunks("f").remove(0).1, server.call("DUMP f").bytes().unwrap().to_vec());
    for round in 0..1500 {
        let mut bytes = if round % 2 == 0 { header.clone() } else { dump[..dump.len() - 10].to_vec() };
        let at = random.below(bytes.len());
        let end = bytes.len().min(at + [1, 1, 8][random.below(3)]);
        bytes[at..end].fill([0, 1, 0xff, random.bits() as u8][random.below(4)]);
        let reply = match round % 2 {
            0 => server.send(&format!("BF.LOADCHUNK f{round} 1"), &bytes),
            _ => server.send(&format!("RESTORE f{round} 0"), &payload::seal(bytes)),
        };
        if reply == "OK" && brief(&server.call(&format!("TYPE f{round}"))) == "MBbloom--" {
            accepted += 1;
            let added = server.call(&format!("BF.MADD f{round} u v w x y z"));
            for (item, _) in "uvwxyz".chars().zip(added.items()).filter(|(_, reply)| matches!(reply, Value::Integer(_)))
            {
                server.check(&format!("BF.EXISTS f{round} {item} -> 1"));
            }
            assert!(server.call(&format!("BF.DEBUG f{round}")).items().len() > 1);
        }
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
    server.check_durable();
}

/// It shares this file's check of the journal.
#[test]
fn an_addition_that_meets_corruption_is_saved_as_far_as_it_went() {
    let mut server = Server::new();
    // There are registers for the first element, at 8436, but not for the second, at 12711.
    assert_eq!(server.send("SET h", b"HYLL\x01\0\0\0\0\0\0\0\0\0\0\0\x67\0"), "OK");
    server.check("PFADD h c a -> INVALIDOBJ Corrupted HLL object detected\nPFDEBUG DECODE h -> 'Z:8436 v:1,1 Z:1548'");
    server.check_durable();
}

#[test]
fn throttling_follows_redis_cell() {
    let mut server = Server::new();
    server.check(
        "CL.THROTTLE user123 15 30 60 -> [0 16 15 -1 2]
        GET user123 -> '1800000002000000000'
        PTTL user123 -> 2000
        CL.THROTTLE once 0 1 2 1 -> [0 1 0 -1 2]
        CL.THROTTLE once 0 1 2 1 -> [1 1 0 2 2]",
    );
    server.session.wait(2000);
    server.check("CL.THROTTLE once 0 1 2 1 -> [0 1 0 -1 2]");
    for (wait, quantity, reply) in [
        (0, 6, "1 5 5 -1 0"),
        (0, 1, "0 5 4 -1 1"),
        (0, 1, "0 5 3 -1 2"),
        (0, 1, "0 5 2 -1 3"),
        (0, 1, "0 5 1 -1 4"),
        (0, 1, "0 5 0 -1 5"),
        (0, 1, "1 5 0 1 5"),
        (3000, 1, "0 5 2 -1 3"),
        (100, 1, "0 5 1 -1 4"),
        (900, 1, "0 5 1 -1 4"),
        (4000, 1, "0 5 4 -1 1"),
        (1500, 1, "0 5 4 -1 1"),
        (0, 0, "0 5 4 -1 1"),
        (0, 2, "0 5 2 -1 3"),
        (0, 5, "1 5 2 3 3"),
        (0, -1, "0 5 3 -1 2"),
    ] {
        server.session.wait(wait);
        server.check(&format!("CL.THROTTLE k 4 1 1 {quantity} -> [{reply}]"));
    }
    server
        .check("CL.THROTTLE back 4 1 1 -> [0 5 4 -1 1]\nCL.THROTTLE back 4 1 1 -3 -> [0 5 7 -1 -2]\nEXISTS back -> 0");
    server.check_durable();
}

#[test]
fn throttling_refuses_what_makes_no_sense() {
    let (mut server, cell) = (Server::new(), "Cell error: Store error:");
    server.check(&format!(
        "CL.THROTTLE k 1 -> {cell} Usage: cl.throttle <key> <max_burst> <count per period> <period> [<quantity>]
        CL.THROTTLE k 1 x 1 -> {cell} Couldn't parse as integer: x
        CL.THROTTLE k 1 0 1 -> {cell} Zero rates are not supported
        CL.THROTTLE k 1 1 0 -> {cell} Zero rates are not supported
        CL.THROTTLE k 1 2000000000 1 -> {cell} Zero rates are not supported
        SET text hello -> OK
        CL.THROTTLE text 1 1 1 -> ERR value is not an integer or out of range"
    ));
    let edges = [i64::MIN, -1, 0, 1, 5_000_000, i64::MAX];
    for nth in 0..edges.len().pow(4) {
        let [burst, count, period, quantity] = [1, 6, 36, 216].map(|place| edges[nth / place % 6]);
        let reply = server.call(&format!("CL.THROTTLE k{} {burst} {count} {period} {quantity}", nth % 7));
        assert!(reply.items().len() == 5 || brief(&reply).starts_with(cell), "{reply:?}");
    }
    server.session.wait(1000);
    server.check_durable();
}

#[test]
fn filters_and_limits_survive_the_servers_own_files() {
    let mut server = Server::new();
    server.check("CONFIG SET appendonly yes -> OK\nCL.THROTTLE k 4 1 100 -> [0 5 4 -1 100]");
    server.add_numbers("f", 300);
    let digest = server.call("DEBUG DIGEST");
    for line in ["DEBUG LOADAOF", "DEBUG RELOAD", "BGREWRITEAOF", "DEBUG LOADAOF"] {
        assert!(matches!(server.call(line), Value::Status(_)), "{line}");
        server.session.wait(200);
        assert_eq!(server.call("DEBUG DIGEST"), digest, "{line}");
    }
}

#[test]
fn modules_are_listed_and_missing_ones_are_named() {
    let mut server = Server::new();
    let lacks = "which Glasskey does not have)";
    server.check(&format!(
        "MODULE LIST -> [['name' 'bf' 'ver' 80800 'path' '' 'args' []] ['name' 'redis-cell' 'ver' 500 'path' '' 'args' []]]
        COMMAND LIST FILTERBY MODULE redis-cell -> ['cl.throttle']
        json.get a -> ERR unknown command 'json.get', with args beginning with: 'a' (this command belongs to the RedisJSON module, {lacks}
        VSIM -> ERR unknown command 'VSIM' (this command belongs to the vectorset module, {lacks}
        VSIMS -> ERR unknown command 'VSIMS'"
    ));
    assert_eq!(server.call("HELLO").items().last(), Some(&server.call("MODULE LIST")));
    assert!(brief(&server.call("INFO modules")).contains("module:name=bf,ver=80800,"));
    assert_eq!(server.call("ACL CAT bloom").items().len(), 11);
    for line in ["MODULE LOAD x", "MODULE LOADEX x", "MODULE UNLOAD bf"] {
        assert!(brief(&server.call(line)).starts_with("ERR modules cannot be loaded"));
    }
}
