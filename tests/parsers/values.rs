//! What must hold of any data that a parser has accepted: it can be shown, exported, changed and saved.

use crate::server::{DATA_LIMIT, NOW, Server};
use glasskey_drawings::{Occasion, tell};
use glasskey_engine::transfer::File;
use glasskey_language::Language;
use glasskey_protocol::drawing::DrawingQuery;
use glasskey_protocol::resp::Value;
use glasskey_protocol::transfer::Format;
use glasskey_protocol::view::{KeyQuery, Part, Query, Room, View};

/// Reads and writes that trust a value's structure.
fn uses(kind: &[u8]) -> &'static str {
    match kind {
        b"string" => "GETRANGE $ 1 -2; PFCOUNT $; PFADD $ z; BITCOUNT $; INCR $; INCRBYFLOAT $ 1; APPEND $ z",
        b"list" => {
            "LRANGE $ 0 -1; LPOS $ a RANK -1; LINDEX $ 2; SORT $ ALPHA; LINSERT $ BEFORE a z; LREM $ -1 1; LSET $ -1 z
            LPUSH $ y; RPUSH $ y; LTRIM $ 1 -2; RPOP $ 2; LMOVE $ $ LEFT RIGHT; LPOP $ 1000"
        }
        b"set" => "SSCAN $ 0; SINTER $ $; SADD $ 5 4294967296; SADD $ z; SREM $ 1 a; SRANDMEMBER $ -3; SPOP $ 1000",
        b"zset" => {
            "ZREVRANGE $ 0 -1 WITHSCORES; ZINCRBY $ 1 a; ZRANK $ b; ZCOUNT $ 0 5; ZLEXCOUNT $ [a [c; GEOPOS $ a
            GEOSEARCH $ FROMLONLAT 0 0 BYRADIUS 9000 km; ZUNIONSTORE $ 2 $ $; ZREMRANGEBYSCORE $ 0 2; ZPOPMAX $ 1000"
        }
        b"hash" => {
            "HRANDFIELD $ -3 WITHVALUES; HPTTL $ FIELDS 2 a b; HEXPIRE $ 99 FIELDS 2 a b; HINCRBY $ b 1
            HSETEX $ EX 9 FIELDS 1 z 1; HPERSIST $ FIELDS 1 c; HSCAN $ 0; HDEL $ a b c"
        }
        b"array" => "ARINFO $ FULL; ARNEXT $; ARINSERT $ z; ARLASTITEMS $ 2; AROP $ 0 99 SUM; ARRING $ 3 y; ARDEL $ 1",
        b"stream" => {
            "XINFO STREAM $ FULL; XINFO STREAM $; XINFO GROUPS $; XREVRANGE $ + -; XPENDING $ g; XPENDING $ g - + 9
            XINFO CONSUMERS $ g; XREADGROUP GROUP g c STREAMS $ 0; XCLAIM $ g d 0 1-1 2-1; XAUTOCLAIM $ g c 0 0
            XREADGROUP GROUP g c CLAIM 0 STREAMS $ >; XNACK $ g SILENT IDS 1 1-1; XACK $ g 1-1; XADD $ * a 1
            XADD $ IDMP shop first * a 1; XADD $ IDMPAUTO shop * a 1; XREADGROUP GROUP g c STREAMS $ >; XDEL $ 2-1
            XGROUP DELCONSUMER $ g c; XTRIM $ MINID 2; XTRIM $ MAXLEN ~ 1; XTRIM $ MAXLEN 0 DELREF; XINFO GROUPS $"
        }
        _ => "BF.INFO $; BF.DEBUG $; BF.CARD $; BF.MADD $ v w x y z; BF.EXISTS $ a; BF.SCANDUMP $ 0; BF.SCANDUMP $ 1",
    }
}

#[derive(Debug, PartialEq)]
pub struct Key {
    db: usize,
    name: Vec<u8>,
    kind: Vec<u8>,
    /// Its time to live, and its value or a digest of that.
    facts: [Value; 2],
}

/// Every key, in order.
pub fn contents(server: &mut Server) -> Vec<Key> {
    let mut keys = Vec::new();
    for (db, _) in server.engine.key_counts().into_iter().enumerate().filter(|&(_, count)| count > 0) {
        server.ask("SELECT $", &[db.to_string().as_bytes()]);
        let mut names = server.ask("KEYS *", &[]).items().to_vec();
        names.sort();
        for name in names.iter().filter_map(Value::bytes) {
            let kind = server.ask("TYPE $", &[name]).bytes().unwrap().to_vec();
            let value = match &kind[..] {
                b"hash" => fields(server, name),
                b"zset" => scores(server, name),
                // A digest hashes the empty places too.
                b"array" => server.ask("ARSCAN $ 0 18446744073709551614", &[name]),
                _ => server.ask("DEBUG DIGEST-VALUE $", &[name]),
            };
            // A hash is gone with the last of its fields.
            if value == Value::Array(Vec::new()) {
                continue;
            }
            keys.push(Key { db, name: name.into(), kind, facts: [server.ask("PTTL $", &[name]), value] });
        }
    }
    keys
}

/// As in Redis, a listpack drops the sign of a score of -0.
fn scores(server: &mut Server, key: &[u8]) -> Value {
    let mut words = server.ask("ZRANGE $ 0 -1 WITHSCORES", &[key]).items().to_vec();
    let zeros = words.iter_mut().skip(1).step_by(2).filter(|score| score.bytes() == Some(b"-0"));
    zeros.for_each(|score| *score = Value::Bulk(b"0".into()));
    Value::Array(words)
}

fn fields(server: &mut Server, key: &[u8]) -> Value {
    let mut pairs = server.ask("HGETALL $", &[key]).items().as_chunks::<2>().0.to_vec();
    pairs.sort();
    let timed = |[field, value]: [Value; 2]| {
        let time = server.ask("HPTTL $ FIELDS 1 $", &[key, field.bytes().unwrap()]);
        // As in Redis, a field in its last millisecond is there for some commands and not for others.
        (time.items() != [Value::Integer(-2)]).then(|| Value::Array(vec![field, value, time]))
    };
    Value::Array(pairs.into_iter().filter_map(timed).collect())
}

/// An import either fails, says why and changes nothing, or gives sound data.
pub fn check_import(files: Vec<File>, pick: usize) {
    let mut server = Server::new();
    server.ask("SET mine 1", &[]);
    let before = (server.engine.key_counts(), server.engine.data_size());
    match server.import(files) {
        Ok(_) => {
            server.unlock();
            check(&mut server, pick);
        }
        Err(failure) => {
            assert!(!failure.to_string().is_empty());
            assert_eq!((server.engine.key_counts(), server.engine.data_size()), before);
            assert_eq!(server.ask("GET mine", &[]), Value::Bulk(b"1".into()));
        }
    }
}

/// `pick` chooses a key, a format to export in, and where among the key's uses to begin.
pub fn check(server: &mut Server, pick: usize) {
    let keys = contents(server);
    if keys.is_empty() {
        return;
    }
    let format = [Format::Rdb, Format::Aof, Format::Script, Format::Container][pick % 4];
    let mut copy = Server::with_limit(4 * DATA_LIMIT.max(server.engine.data_size()));
    if let Err(failure) = copy.import_one(&server.export(format, false)) {
        panic!("an export as {format:?} does not import: {failure}");
    }
    assert_eq!(contents(&mut copy), keys, "an export as {format:?} differs");

    let Key { db, name, kind, .. } = &keys[pick / 4 % keys.len()];
    show(server, DrawingQuery { db: *db as u32, key: Some(name.clone().into()), room: 520, ..Default::default() });
    let uses: Vec<_> = uses(kind).split([';', '\n']).chain(["MEMORY USAGE $", "OBJECT IDLETIME $"]).collect();
    check_saving(server, |server| {
        server.ask("SELECT $", &[db.to_string().as_bytes()]);
        let skipped = (pick >> 16) % (2 * uses.len());
        uses.iter().skip(skipped.saturating_sub(uses.len())).for_each(|line| _ = server.ask(line, &[name]));
    });
}

/// A snapshot from before some work, and the journal of that work, rebuild the data.
pub fn check_saving(server: &mut Server, work: impl FnOnce(&mut Server)) {
    let mut reopened = Server::with_limit(4 * DATA_LIMIT);
    server.engine.take_journal();
    server.engine.begin_snapshot();
    while let Some(slice) = server.engine.next_slice(1 << 16) {
        reopened.engine.load_slice(&slice.bytes).unwrap_or_else(|error| panic!("a snapshot does not load: {error}"));
    }
    work(server);
    if let Some(batch) = server.engine.take_journal() {
        reopened.engine.replay(&batch).unwrap_or_else(|error| panic!("the journal does not replay: {error}"));
    }
    assert_eq!(contents(&mut reopened), contents(server), "the reopened data differs");
}

/// Asks for all that the inspector shows of a key, and draws it through each of its lenses.
pub fn show(server: &mut Server, mut query: DrawingQuery) {
    let (db, key) = (query.db, query.key.clone().unwrap_or_default());
    for part in [Part::Value, Part::Groups, Part::Consumers, Part::Pending] {
        let room = Room { page_elements: 20, page_bytes: 200 };
        let query = KeyQuery { db, key: key.clone(), part, group: b"g".to_vec().into(), room, ..KeyQuery::default() };
        server.engine.inspect(&Query::Key(query), NOW);
    }
    let mut draw = |query: &DrawingQuery| {
        let View::Drawing(view) = server.engine.inspect(&Query::Drawing(query.clone().into()), NOW) else {
            return None;
        };
        tell(Occasion { now: NOW, ..Occasion::new(Language::English, query) }, &view);
        Some(view)
    };
    let Some(view) = draw(&query) else { return };
    for &lens in view.lenses.iter().filter(|&&lens| lens != view.lens) {
        (query.aim.turn, query.aim.lens) = (view.turn, Some(lens));
        draw(&query);
    }
}
