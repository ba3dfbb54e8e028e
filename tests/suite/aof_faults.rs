//! AOF files that are cut short, damaged, foreign or hostile.

use crate::aof::{Ours, encode};
use glasskey_engine::Options;
use glasskey_engine::random::Random;
use glasskey_engine::rdb::payload;
use glasskey_engine::transfer::File;
use glasskey_protocol::resp;
use glasskey_protocol::transfer::{Cause, Format, ImportOptions, Warning};

const FORGIVING: ImportOptions =
    ImportOptions { replace: true, skip_modules: true, allow_truncated: true, paused_at: None };

#[test]
fn a_tail_that_is_cut_short_is_left_out_only_when_that_is_allowed() {
    let units = ["INCR n", "MULTI\nINCR n\nSET other \"\\x00\\r\\n\"\nEXEC", "INCR n"].map(encode);
    let (aof, mut ours) = (units.concat(), Ours::new());
    let starts = [0, units[0].len(), units[0].len() + units[1].len()];
    for (len, zeros) in (1..aof.len()).flat_map(|len| [(len, 0), (len, 9)]) {
        let (file, whole) =
            ([&aof[..len], &vec![0; zeros]].concat(), starts.iter().rposition(|&at| at <= len).unwrap());
        if starts[whole] == file.len() || len == 1 && zeros > 0 {
            continue;
        }
        ours.show("SET n before");
        let cause = Cause::TruncatedTail { bytes: (file.len() - starts[whole]) as u64 };
        assert_eq!(ours.import(&file), Err(cause.at_byte("", starts[whole])), "{len}");
        assert_eq!(ours.show("GET n"), "\"before\"");
        let report = ours.import_with(&[("f", &file)], FORGIVING).unwrap();
        assert_eq!(report.warnings, [Warning::TruncatedTail { file: "f".into(), byte: starts[whole] as u64 }]);
        assert_eq!(ours.show("INCRBY n 0"), format!("(integer) {whole}"));
    }
    let parts = [("a.1.base.aof", &aof[..aof.len() - 1]), ("a.1.incr.aof", &aof[..])];
    assert_eq!(ours.import_with(&parts, FORGIVING), Err(Cause::Truncated.at_byte("a.1.base.aof", starts[2])));
}

#[test]
fn a_bad_file_gets_the_cause_and_the_byte() {
    let cases: [(&[u8], u64, &str); 11] = [
        (b"*2\n$3\nGET\n$1\nk\n", 0, "must end with CRLF"),
        (b"*2\r\r\n$3\r\r\nGET\r\r\n", 0, "must end with CRLF"),
        (b"*x\r\n", 0, "count of words is malformed"),
        ("*2\r\n$3\r\nGET\r\n$2\r\n臺南\r\n".as_bytes(), 0, "length in bytes"),
        (b"*2\r\n$3\r\nGET\r\n*1\r\n$4\r\nPING\r\n", 0, "expected '$', got '*'"),
        (b"\x89garbage\r\n", 0, "a command should begin here"),
        (&encode("MULTI\nLPUSH k x\nEXEC"), 15, "LPUSH k x failed: WRONGTYPE"),
        (&encode("SELECT 16"), 0, "DB index is out of range"),
        (&encode("GET"), 0, "wrong number of arguments"),
        (&encode("@user default on nopass"), 0, "unknown command '@user'"),
        (&encode("@pad k 2000000000"), 0, "unknown command '@pad'"),
    ];
    let (start, mut ours) = (encode("SET k v"), Ours::new());
    for (bytes, byte, cause) in cases {
        let failure = ours.import_with(&[("", &[&start, bytes, &start].concat())], FORGIVING).unwrap_err();
        assert!(failure.to_string().contains(cause), "{failure}");
        assert_eq!(failure.byte, Some(start.len() as u64 + byte), "{failure}");
    }
    assert_eq!(ours.show("DBSIZE"), "(integer) 0");
}

#[test]
fn a_pipe_may_have_blank_lines_and_typed_commands() {
    let mut ours = Ours::new();
    ours.import(["\u{feff}\r\n".as_bytes(), &encode("INCR n"), b"\nINCRBY n 2\r\n", &encode("INCR n"), b" "].concat())
        .unwrap();
    assert_eq!(ours.show("GET n"), "\"4\"");
}

#[test]
fn commands_that_we_lack_are_listed_and_skipped_when_asked() {
    let mut aof = encode(
        "MSET kept 1 renamed 1\njson.set doc $ {}\nJSON.SET doc $ []\nPEXPIREAT doc 4102444800000\nRENAME doc renamed\n\
         SELECT 2\nMULTI\nVADD doc VALUES 1 1 a\nEXEC",
    );
    let json = payload::seal(b"\x07\x81\x45\xe2\x52\x38\xdf\x91\x2c\x03\x05\x02{}\x00".into());
    resp::encode_command(&[&b"RESTORE"[..], b"restored", b"0", &json], &mut aof);
    let ours = Ours::new();
    let failure = ours.import(&aof).unwrap_err();
    let Cause::Modules(lacking) = failure.cause else { panic!("{failure}") };
    let listed: Vec<_> =
        lacking.keys.iter().map(|key| format!("{} {} {}", key.db, key.key.escape_ascii(), key.module)).collect();
    assert_eq!(listed, ["0 doc JSON.SET", "0 renamed RENAME", "2 doc VADD", "2 restored ReJSON-RL"]);
    assert_eq!(failure.byte, Some(encode("MSET kept 1 renamed 1").len() as u64));
    let report = ours.import_with(&[("", &aof)], FORGIVING).unwrap();
    assert_eq!((report.keys, report.skipped), (1, *lacking));
}

#[test]
fn a_file_reaches_nothing_but_its_own_data() {
    let lines = "CONFIG SET requirepass x\nACL SETUSER default off\nFLUSHALL\nBLPOP none 0\nWAIT 9 0\nDEBUG SLEEP 999\n\
                 XREAD BLOCK 0 STREAMS none $\nSUBSCRIBE c\nMONITOR\nCLIENT REPLY OFF\nSHUTDOWN\nEVAL \"redis.call('SET', 'a', 1)\" 0";
    for file in [encode(lines), lines.into()] {
        let mut ours = Ours::new();
        ours.show("SET mine 1");
        ours.show("CONFIG SET min-replicas-to-write 1");
        let report = ours.import(file).unwrap();
        let [Warning::Note { text }] = &report.warnings[..] else { panic!("{:?}", report.warnings) };
        assert!(
            text.ends_with(": CONFIG SET, ACL SETUSER, DEBUG, SUBSCRIBE, MONITOR, CLIENT REPLY, SHUTDOWN."),
            "{text}"
        );
        assert_eq!(ours.session.show("new", "DBSIZE"), "(integer) 2");
    }
}

#[test]
fn the_limits_hold() {
    let mut ours = Ours::with(Options { data_limit: 8 << 20, ..Options::default() });
    assert_eq!(ours.show("CONFIG SET script-time-limit 20"), "OK");
    let library = "FUNCTION LOAD \"#!lua name=l\\nlocal s = 'x' while true do s = s .. s end\"";
    for (lines, cause) in [
        ("SETBIT k 4000000000 1", "data limit"),
        ("SETRANGE a 5000000 x\nCOPY a b", "data limit"),
        ("BF.RESERVE f 0.0001 1000000000", "data limit"),
        ("CONFIG SET script-time-limit 99999999\nEVAL \"redis.call('SET', 'a', 1) while true do end\" 0", "time limit"),
        ("EVAL \"redis.call('SET', 'a', 1) redis.call('SETBIT', 'k', 4000000000, 1)\" 0", "data limit"),
        (library, "limit"),
    ] {
        for file in [encode(lines), lines.into()] {
            let failure = ours.import(file).expect_err(lines).to_string();
            assert!(failure.contains(cause), "{failure}");
        }
    }
}

#[test]
fn a_transaction_of_slow_commands_takes_a_step_for_each() {
    thread_local!(static CLOCK: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    let stopwatch = || CLOCK.replace(CLOCK.get() + 10_000);
    let engine = glasskey_engine::Engine::new(Options { stopwatch, ..Options::default() });
    let lines = ["MULTI\n", &"EVAL 'return 1' 0\n".repeat(50), "EXEC"].concat();
    for bytes in [encode(&lines), lines.into()] {
        let mut import = engine.begin_import(vec![File { name: String::new(), bytes }], FORGIVING).unwrap();
        assert!(std::iter::from_fn(|| import.step(0).unwrap()).count() >= 50);
    }
}

#[test]
fn mutated_files_never_panic() {
    let mut ours = Ours::new();
    let mut random = Random::new(1);
    for index in 0..30 {
        for command in glasskey_tests::differential::samples::recipe(&mut random) {
            if command.iter().all(|word| word.len() < 30) {
                ours.session.call("", &command);
            }
        }
        ours.show(&format!("RENAME key k{index}"));
    }
    let manifest = b"file \"a.1.base.aof\" seq 1 type b\nfile a.1.incr.aof seq 1 type i\n";
    let samples: [&[u8]; 6] = [
        &ours.export(Format::Aof),
        &ours.export(Format::Script),
        include_bytes!("../fixtures/aof/redis-6.2.aof"),
        include_bytes!("../fixtures/aof/valkey-9.1.aof"),
        b"> MULTI\nOK\n(TX)> EVAL 'a\n' 0\nbob> WATCH k\n@close bob\n> DISCARD\n# 1\n> INFO\n# Server\n\n> quit",
        manifest,
    ];
    let (target, mut imported) = (Ours::with(Options { data_limit: 4 << 20, ..Options::default() }), 0);
    for round in 0..3000 {
        let mut file = samples[round % samples.len()].to_vec();
        for _ in 0..=random.below(3) {
            let at = random.below(file.len());
            match random.below(5) {
                0 => file[at] = random.bits() as u8,
                1 => file.insert(at, b"*$#\r\n\"'9-\0"[random.below(10)]),
                2 => file.truncate(at + 1),
                3 => _ = file.drain(at + 1..file.len().min(at + 1 + random.below(40))),
                _ => file.extend_from_within(at..),
            }
        }
        let files = [("", &file[..]), ("a.1.base.aof", samples[4]), ("a.1.incr.aof", b"")];
        let count = if round % samples.len() == 5 { 3 } else { 1 };
        imported += usize::from(target.import_with(&files[..count], FORGIVING).is_ok());
    }
    assert!((100..2900).contains(&imported), "{imported}");
}
