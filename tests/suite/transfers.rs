//! Imports and exports among everything else that a server does.

use crate::persistence::{digest, start};
use glasskey_engine::random::Random;
use glasskey_engine::transfer::File;
use glasskey_engine::{ClockChange, Engine, Options};
use glasskey_protocol::transfer::{Cause, ExportOptions, Failure, Format, ImportOptions, Report};
use std::cell::RefCell;

fn import(engine: &RefCell<Engine>, bytes: &[u8], replace: bool, now: i64) -> Result<Report, Failure> {
    let file = File { name: String::new(), bytes: bytes.into() };
    engine.borrow_mut().import(vec![file], ImportOptions { replace, ..ImportOptions::default() }, now)
}

fn some_write(random: &mut Random) -> String {
    let [key, other, db] = [40, 40, 3].map(|bound| random.below(bound));
    match random.below(60) {
        0 => "FLUSHDB".into(),
        1 => format!("SWAPDB 0 {db}"),
        2..8 => format!("SELECT {db}"),
        8..14 => format!("DEL s{key} l{other}"),
        14..18 => format!("RENAME s{key} s{other}"),
        18..22 => format!("MOVE l{key} {db}"),
        22..40 => format!("RPUSH l{key} {other}"),
        _ => format!("INCRBY s{key} {other}"),
    }
}

#[test]
fn an_export_and_a_snapshot_each_keep_their_moment() {
    let (mut session, engine, now) = start(Options::default());
    let mut random = Random::new(4);
    let (mut export, mut snapshot, mut checked) = (None, None, [0, 0]);
    for _ in 0..12_000 {
        session.show("", &some_write(&mut random));
        match random.below(200) {
            0..2 => {
                let format = [Format::Rdb, Format::Aof, Format::Script, Format::Container][random.below(4)];
                export = Some((digest(&mut session), Vec::new()));
                engine.borrow_mut().begin_export(ExportOptions { format, public: false }, now).unwrap();
            }
            2..4 => {
                snapshot = Some((digest(&mut session), Vec::new()));
                engine.borrow_mut().begin_snapshot();
            }
            4 => _ = import(&engine, b"SET s1 7\nRPUSH new a\nSELECT 2\nSET s2 8", random.below(4) == 0, now).unwrap(),
            _ => {}
        }
        let piece = engine.borrow_mut().next_piece(1);
        if let Some((piece, (expected, file))) = piece.zip(export.as_mut()) {
            file.extend(piece.bytes);
            if piece.report.is_some() {
                let (mut copy, engine, _) = start(Options::default());
                import(&engine, file, false, now).unwrap();
                assert_eq!(digest(&mut copy), *expected);
                checked[0] += 1;
            }
        }
        let slice = engine.borrow_mut().next_slice(1);
        if let Some((slice, (expected, slices))) = slice.zip(snapshot.as_mut()) {
            slices.push(slice.bytes);
            if slice.last {
                let (mut copy, engine, _) = start(Options::default());
                slices.iter().for_each(|slice| engine.borrow_mut().load_slice(slice).unwrap());
                assert_eq!(digest(&mut copy), *expected);
                checked[1] += 1;
            }
        }
    }
    assert!(checked.iter().all(|&count| count > 30), "{checked:?}");
}

#[test]
fn an_export_has_the_keys_that_a_resize_moves_behind_it() {
    let (mut session, engine, now) = start(Options::default());
    let each = |step: &str| format!("EVAL \"for n = 1, 20000 do redis.call({step}) end\" 0");
    session.show("", &each("'SET', 'kept' .. n, n"));
    let (expected, mut file) = (digest(&mut session), Vec::new());
    engine.borrow_mut().begin_export(ExportOptions { format: Format::Rdb, public: false }, now).unwrap();
    let grow = each("'MSET', 'a' .. n, 1, 'b' .. n, 1, 'c' .. n, 1");
    let shrink = each("'DEL', 'a' .. n, 'b' .. n, 'c' .. n, 'kept' .. n % 10000");
    for resize in [grow, shrink] {
        file.extend(engine.borrow_mut().next_piece(100_000).unwrap().bytes);
        assert_eq!(session.show("", &resize), "(nil)");
    }
    file.extend(std::iter::from_fn(|| engine.borrow_mut().next_piece(100_000)).flat_map(|piece| piece.bytes));
    let (mut copy, engine, _) = start(Options::default());
    import(&engine, &file, false, now).unwrap();
    assert_eq!(digest(&mut copy), expected);
}

#[test]
fn an_import_breaks_only_the_watches_on_what_it_changes() {
    for (replace, broken) in [(false, [true, true, false, false]), (true, [true, true, true, false])] {
        let (mut session, engine, now) = start(Options::default());
        session.show("", "MSET both 1 ours 1");
        let keys = ["both", "theirs", "ours", "neither"];
        for key in keys {
            session.show(key, &format!("WATCH {key}"));
            session.show(key, "MULTI");
        }
        import(&engine, b"MSET both 2 theirs 2", replace, now).unwrap();
        assert_eq!(keys.map(|key| session.show(key, "EXEC") == "(nil)"), broken);
    }
}

#[test]
fn caches_and_the_servers_own_aof_follow_an_import() {
    let (mut session, engine, now) = start(Options::default());
    session.show("", "CONFIG SET appendonly yes");
    for line in ["HELLO 3", "CLIENT TRACKING on", "GET k"] {
        session.show("cache", line);
    }
    session.wait(100);
    import(&engine, b"SET k 1", false, now + 100).unwrap();
    session.wait(1);
    assert!(session.receive("cache").print(&[], Default::default()).concat().contains("invalidate"));
    assert_eq!(session.show("", "INCR k"), "(integer) 2");
    assert_eq!(session.show("", "DEBUG LOADAOF"), "OK");
    assert_eq!(session.show("", "GET k"), "\"2\"");
}

#[test]
fn a_function_that_another_library_has_fails_the_whole_import() {
    let load = |name| {
        format!(r##"FUNCTION LOAD "#!lua name={name}\nredis.register_function('f', function() return '{name}' end)""##)
    };
    let (mut session, engine, now) = start(Options::default());
    session.show("", &load("ours"));
    let file = format!("SET k 1\n{}", load("theirs"));
    assert!(matches!(import(&engine, file.as_bytes(), false, now).unwrap_err().cause, Cause::Command { .. }));
    assert_eq!([session.show("", "FCALL f 0"), session.show("", "EXISTS k")], ["\"ours\"", "(integer) 0"]);
    assert_eq!(import(&engine, file.as_bytes(), true, now).unwrap().libraries, 1);
    assert_eq!(session.show("", "FCALL f 0"), "\"theirs\"");
}

#[test]
fn an_old_rdb_can_be_opened_as_it_was_when_saved() {
    const DAY: i64 = 86_400_000;
    let (mut session, engine, now) = start(Options::default());
    // An export's times are real, whatever the clock shows.
    engine.borrow_mut().change_clock(ClockChange::Advance(9 * DAY), now).unwrap();
    for line in ["SET kept 1", "SET cached 1 EX 60", "HSETEX h EX 30 FIELDS 1 f v"] {
        session.show("", line);
    }
    let mut bytes = Vec::new();
    engine.borrow_mut().begin_export(ExportOptions::default(), now).unwrap();
    while let Some(piece) = engine.borrow_mut().next_piece(100) {
        bytes.extend(piece.bytes);
    }
    let (mut session, engine, _) = start(Options::default());
    session.wait(DAY as u32);
    let report = import(&engine, &bytes, true, now + DAY).unwrap();
    assert_eq!((report.keys, report.saved_at), (1, Some((now / 1000) as u32)));

    let options = ImportOptions { replace: true, paused_at: report.saved_at, ..ImportOptions::default() };
    let report = engine.borrow_mut().import(vec![File { name: String::new(), bytes }], options, now + DAY).unwrap();
    assert_eq!((report.keys, report.expired), (3, 0));
    session.wait(DAY as u32);
    assert_eq!(session.show("", "PEXPIRETIME cached"), format!("(integer) {}", now + 60_000));
    assert_eq!(session.show("", "HPEXPIRETIME h FIELDS 1 f"), format!("1) (integer) {}", now + 30_000));
}
