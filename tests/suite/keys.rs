//! What a transcript cannot show of the generic commands: the journal, the data limit, and a scan of many pages.

use glasskey_engine::resp::Request;
use glasskey_engine::{Options, table};
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::{Native, Session, Target};
use std::collections::BTreeSet;

fn call(session: &mut Session, line: &str) -> Value {
    session.call("", &line.split(' ').collect::<Vec<_>>())
}

#[test]
fn the_journal_holds_absolute_times_and_plain_removals() {
    let mut native = Native::new(Options { journal: true, ..Options::default() });
    native.now = 1_000_000;
    let engine = native.engine.clone();
    let mut session = Session::new(Box::new(native));
    let unchecked = "\0\x01v\x0e\0\0\0\0\0\0\0\0\0";
    for (line, journalled) in [
        ("restore k 500 PAYLOAD replace", "restore k 1000500 PAYLOAD replace ABSTTL"),
        ("expire k 7 gt", "PEXPIREAT k 1007000 gt"),
        ("pexpireat k 2000000", "pexpireat k 2000000"),
        ("expire k 7 nx", ""),
        ("copy k other", "copy k other"),
        ("rename k k", ""),
        ("pexpire k 0", "DEL k"),
        ("restore k 1 PAYLOAD absttl", ""),
        ("restore other 1 PAYLOAD absttl replace", "DEL other"),
    ] {
        call(&mut session, &line.replace("PAYLOAD", unchecked));
        let batch = engine.borrow_mut().take_journal().map(|batch| batch.bytes).unwrap_or_default();
        let batch = String::from_utf8(batch).unwrap().replace(unchecked, "PAYLOAD");
        // A batch begins by setting the clock and the database.
        let words: Vec<_> = batch.lines().filter(|line| !line.starts_with(['*', '$'])).skip(4).collect();
        assert_eq!(words.join(" "), journalled, "{line}");
    }
}

#[test]
fn a_short_command_cannot_pass_the_data_limit() {
    let mut session = Session::new(Box::new(Native::new(Options { data_limit: 100_000, ..Options::default() })));
    call(&mut session, "SETRANGE big 60000 x");
    call(&mut session, "RPUSH names big big");
    let payload = call(&mut session, "DUMP big");
    let restored = session.call("", &[b"RESTORE", &b"more"[..], b"0", payload.bytes().unwrap()]);
    for reply in
        [restored, call(&mut session, "COPY big more"), call(&mut session, "SORT names ALPHA GET * STORE more")]
    {
        assert!(matches!(&reply, Value::Error(text) if text.starts_with(b"OOM")), "{reply:?}");
    }
    assert!(matches!(call(&mut session, "SORT names ALPHA GET *"), Value::Error(_)));
    assert_eq!(call(&mut session, "DBSIZE"), Value::Integer(2));
}

#[test]
fn a_scan_meets_every_lasting_key_while_the_table_grows_and_shrinks() {
    let mut session = Target::Native.start();
    let lasting: BTreeSet<_> = (0..100).map(|nth| format!("lasting{nth}")).collect();
    lasting.iter().for_each(|key| _ = call(&mut session, &format!("SET {key} v")));
    let (mut cursor, mut seen, mut pages) = ("0".to_owned(), BTreeSet::new(), 0);
    let text = |value: &Value| String::from_utf8_lossy(value.bytes().unwrap()).into_owned();
    while pages == 0 || cursor != "0" {
        let page = call(&mut session, &format!("SCAN {cursor} MATCH lasting* COUNT 5"));
        cursor = text(&page.items()[0]);
        seen.extend(page.items()[1].items().iter().map(text));
        let passing: String = (0..400).map(|nth| format!(" passing{}:{nth} v", pages % 3)).collect();
        call(&mut session, &format!("{}{passing}", if pages % 6 < 3 { "MSET" } else { "DEL" }));
        pages += 1;
    }
    assert!(pages > 12);
    assert_eq!(seen, lasting);
}

#[test]
fn sort_names_the_keys_that_redis_says_it_does() {
    let mut real = Target::Redis.start();
    for line in
        ["SORT a", "SORT a STORE", "SORT a STORE b GET store STORE c BY store x", "SORT a LIMIT store x STORE store y"]
    {
        let words: Request = line.split(' ').map(str::as_bytes).collect();
        let found = table::find(b"sort").unwrap().find_keys(words.args());
        let found: Vec<_> = found.iter().map(|(key, _)| Value::Bulk(key.to_vec())).collect();
        assert_eq!(found, call(&mut real, &format!("COMMAND GETKEYS {line}")).items());
    }
}
