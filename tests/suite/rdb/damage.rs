//! Files that are damaged, too new or too large.

use super::bytes::{file, key, length, library, listpack, string, text, ziplist};
use super::{ADD, Ours, REPLACE, modules, old};
use crate::persistence::fill;
use glasskey_engine::Options;
use glasskey_engine::random::Random;
use glasskey_protocol::resp::Value;
use glasskey_protocol::transfer::{Cause, ImportOptions};

#[test]
fn a_bad_file_gets_the_cause_and_the_byte() {
    let of = |records: &[&[u8]]| file("REDIS0014", records);
    let (sound, gigabytes) = (text("a", "1"), length(3 << 30));
    let mut wrong_sum = of(&[&sound]);
    *wrong_sum.last_mut().unwrap() = 1;
    let out_of_order = b"\x02\0\0\0\x02\0\0\0\x02\0\x01\0";
    let miscounted = listpack(&["2", "0", "1", "a", "0", "2", "0", "0", "y", "4"]);
    let mut ours = Ours::new();
    ours.show("SET mine 1");
    for (bytes, expected) in [
        (b"REDIS00".to_vec(), "7: the file ends too soon"),
        (of(&[&sound])[..12].to_vec(), "12: the file ends too soon"),
        (of(&[&sound])[..20].to_vec(), "15: the file ends too soon"),
        (wrong_sum, "15: the checksum is wrong"),
        (file("REDIS0015", &[]), "0: format version 15 is newer than Glasskey reads"),
        (file("VALKEY081", &[]), "0: format version 81 is newer than Glasskey reads"),
        (file("REDIS0000", &[]), "0: there is no format version 0"),
        (of(&[&sound, b"\xfe\x10"]), "14: the file has database 16, and Glasskey has 0 to 15"),
        (of(&[b"\xfe", &length(1 << 32)]), "9: the file has database 4294967296, and Glasskey has 0 to 15"),
        (of(&[&sound, &sound]), "14: key a: it appears twice in one database"),
        (of(&[&sound, b"\x63"]), "14: a value has an unknown type, 99"),
        (of(&[b"\xf6"]), "9: a preview of Redis 7.0 saved this function, and no release of Redis reads it"),
        (of(&[&key(0, "k", &[&gigabytes])]), "17: the file ends too soon"),
        (of(&[&key(5, "k", &[&gigabytes])]), "17: the file ends too soon"),
        (of(&[&key(0, "k", &[b"\xc3\x02", &gigabytes, b"\0a"])]), "21: key k: a compressed string is malformed"),
        (of(&[&key(2, "a b", &[&[2], b"\x01x\x01x"])]), "19: key \"a b\": a member or a field appears twice"),
        (of(&[&key(3, "k", &[&[1], b"\x01x\xfd"])]), "16: key k: a score is not a number"),
        (of(&[&key(11, "k", &[&string(out_of_order)])]), "25: key k: a packed structure is malformed"),
        (of(&[&key(16, "k", &[&listpack(&["odd"])])]), "25: key k: a packed structure is malformed"),
        (of(&[&key(13, "k", &[&ziplist(&["a", "1", "a", "2"])])]), "34: key k: a packed structure is malformed"),
        (of(&[&key(18, "k", &[&[2, 1, 0], &[1], &string("a")])]), "15: key k: a packed structure is malformed"),
        (of(&[&key(15, "k", &[&[1], &string([0; 16]), &miscounted])]), "60: key k: a packed structure is malformed"),
        (of(&[&library("return 1")]), "9: a library of functions does not load: ERR Missing library metadata"),
    ] {
        assert_eq!(ours.import(&bytes, REPLACE).unwrap_err().to_string(), format!("dump.rdb: at byte {expected}"));
    }
    let endless = of(&[&library("#!lua name=endless\nwhile true do end")]);
    assert!(ours.import(&endless, REPLACE).unwrap_err().to_string().contains("timeout"));
    assert_eq!(ours.show("KEYS *"), "1) \"mine\"");
}

/// An export as commands could not make it again.
#[test]
fn a_stream_that_no_command_could_make_is_refused() {
    let is_taken = |entry: u8, fields: &[&str], pending: u8, [producer, message]: [&str; 2], recorded: u8| {
        let id = |seq: u8| u128::from(seq).to_be_bytes();
        let (count, parts) = ((fields.len() / 2).to_string(), (fields.len() + 4).to_string());
        let node = listpack(&[&["1", "0", "0", "0", "0", "0", "0", &count], fields, &[&parts]].concat());
        let log = [&[1][..], &string(id(entry)), &node, &[1, 0, 1, 0, entry, 0, 0, 1]].concat();
        let consumers = [&[1][..], &string("c"), &[0; 16], &[1], &id(pending)].concat();
        let groups = [&[1][..], &string("g"), &[0, 1, 1, 1], &id(pending), &[0; 8], &[1], &consumers].concat();
        let producers = [&[9, 9, 1][..], &string(producer), &[1], &string(message), &[0, recorded, 1, 0]].concat();
        Ours::new().import(&file("REDIS0014", &[&key(26, "k", &[&log, &groups, &producers])]), ADD).is_ok()
    };
    assert!(is_taken(1, &["f", "v"], 1, ["p", "m"], 1));
    assert!(!is_taken(0, &["f", "v"], 1, ["p", "m"], 1));
    assert!(!is_taken(1, &[], 1, ["p", "m"], 1));
    assert!(!is_taken(1, &["f", "v"], 0, ["p", "m"], 1));
    assert!(!is_taken(1, &["f", "v"], 1, ["", "m"], 1));
    assert!(!is_taken(1, &["f", "v"], 1, ["p", ""], 1));
    assert!(!is_taken(1, &["f", "v"], 1, ["p", "m"], 0));
}

#[test]
fn data_past_the_limit_is_refused_where_it_gets_there() {
    let ours = Ours::with(Options { data_limit: 200_000, ..Options::default() });
    let numbers = || (0..100_000u32).map(|number| [&[0xc2][..], &number.to_le_bytes()].concat());
    let keys: Vec<_> = numbers().flat_map(|name| [&[0][..], &name, &[0]].concat()).collect();
    let members: Vec<_> = numbers().flatten().collect();
    let packed = [&b"\0a"[..], &b"\xe0\xff\0".repeat(1000)].concat();
    for (records, bytes) in [
        (keys, 1000..100_000),
        (key(2, "set", &[&length(100_000), &members]), 9..10),
        (text("plain", &"a".repeat(200_001)), 9..10),
        (key(0, "packed", &[b"\xc3", &length(packed.len() as u64), &length(264_001), &packed]), 9..10),
    ] {
        let failure = ours.import(&file("REDIS0014", &[&records]), ADD).unwrap_err();
        assert_eq!(failure.cause, Cause::DataTooLarge { limit: 200_000 });
        assert!(bytes.contains(&failure.byte.unwrap()), "{failure}");
    }
    // A database's size is only a hint.
    let boastful = file("REDIS0014", &[b"\xfb", &length(u64::MAX), &length(u64::MAX), &text("a", "1")]);
    assert_eq!(ours.import(&boastful, ADD).unwrap().keys, 1);
}

/// Reads and writes that trust a value's structure. Those of other types only get an error.
const USES: &str = "GETRANGE $ 1 -2; PFCOUNT $; PFADD $ z; PTTL $; MEMORY USAGE $; DUMP $; SORT $ ALPHA
    LRANGE $ 0 -1; LINSERT $ BEFORE a z; LREM $ -1 1; LSET $ -1 z; RPOP $ 2; LPOP $ 1000
    SADD $ 5 z; SREM $ 1 a; SRANDMEMBER $ -3; SPOP $ 1000
    ZREVRANGE $ 0 -1 WITHSCORES; ZINCRBY $ 1 a; ZRANK $ b; ZCOUNT $ 0 5; ZLEXCOUNT $ [a [c; ZPOPMAX $ 1000
    HGETALL $; HPTTL $ FIELDS 2 a b; HEXPIRE $ 99 FIELDS 2 a b; HINCRBY $ b 1; HPERSIST $ FIELDS 1 c; HDEL $ a b c
    ARINFO $ FULL; ARINSERT $ z; ARLASTITEMS $ 2; ARDEL $ 3; BF.INFO $; BF.MADD $ v w x y z
    XINFO STREAM $ FULL; XINFO GROUPS $; XREVRANGE $ + -; XPENDING $ partway - + 9; XINFO CONSUMERS $ partway
    XAUTOCLAIM $ partway cy 0 0; XREADGROUP GROUP partway cy CLAIM 0 STREAMS $ >; XACK $ partway 1-1
    XREADGROUP GROUP behind cy STREAMS $ >; XADD $ IDMP shop first * a 1; XDEL $ 2-1; XTRIM $ MINID 2; XTRIM $ MAXLEN 0";

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let (at, from) = (random.below(bytes.len()), random.below(bytes.len()));
    match random.below(10) {
        0..3 => bytes[at] ^= 1 << random.below(8),
        3 | 4 => bytes[at] = [0, 1, 0x3f, 0x7f, 0x80, 0x81, 0xc3, 0xf0, 0xfe, 0xff][random.below(10)],
        5 => bytes[at] = random.below(30) as u8,
        6 => bytes[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
        7 => _ = bytes.splice(at..=at, [&[0x81][..], &(u64::MAX >> random.below(3)).to_be_bytes()].concat()),
        8 => _ = bytes.splice(at..at, bytes[from..].iter().take(1 + random.below(20)).copied().collect::<Vec<_>>()),
        _ => _ = bytes.remove(at),
    }
}

#[test]
fn a_mutated_file_changes_nothing_or_gives_sound_values() {
    let mut ours = Ours::new();
    fill(&mut ours.session);
    ours.show("BF.RESERVE seen 0.1 2");
    ours.show("BF.MADD seen a b c");
    ours.show("CONFIG SET rdbcompression no");
    let small: Vec<_> = old::layouts().into_iter().map(|(_, key)| key).filter(|key| key.len() < 200).collect();
    let mut originals = vec![ours.export(), file("REDIS0012", &[&small.concat()]), modules::with_modules()];
    originals.extend(["6.2.6", "7.4.7-cluster", "8.6.2"].map(old::fixture));
    let before = ours.show("DEBUG DIGEST");
    let options = ImportOptions { skip_modules: true, ..REPLACE };
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..600 {
        let (mut random, mut bytes) = (Random::new(seed), originals[seed as usize % originals.len()].clone());
        // With its checksum, no change would get past the end.
        bytes.last_chunk_mut::<8>().unwrap().fill(0);
        (0..=random.below(2)).for_each(|_| mutate(&mut bytes, &mut random));
        println!("seed {seed}");
        let mut fresh = Ours::new();
        if fresh.import(&bytes, options).is_err() {
            ours.import(&bytes, options).unwrap_err();
            refused += 1;
            continue;
        }
        accepted += 1;
        let digest = fresh.show("DEBUG DIGEST");
        fresh.import(&fresh.export(), REPLACE).unwrap();
        assert_eq!(fresh.show("DEBUG DIGEST"), digest);
        fresh.import(&bytes, options).unwrap();
        for key in fresh.session.call("", &["KEYS", "*"]).items().iter().filter_map(Value::bytes) {
            for line in USES.split(['\n', ';']) {
                let words = line.split_whitespace().map(|word| if word == "$" { key } else { word.as_bytes() });
                fresh.session.call("", &words.collect::<Vec<_>>());
            }
        }
    }
    assert_eq!(ours.show("DEBUG DIGEST"), before);
    assert_eq!(ours.show("FCALL seven 0"), "(integer) 7");
    assert!(accepted > 50 && refused > 50, "{accepted} and {refused}");
}
