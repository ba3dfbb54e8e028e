//! Stores in each format that has been released.

use super::*;

/// A fixture is a store's chunks, each after its length as a little-endian u32. It is never written again.
pub fn from_fixture(mut rest: &[u8]) -> Browser {
    let browser = Browser::new();
    while let Some((len, after)) = rest.split_first_chunk() {
        let chunk;
        (chunk, rest) = after.split_at(u32::from_le_bytes(*len) as usize);
        browser.chunks.borrow_mut().insert(Key::from_le_bytes(*chunk[2..].first_chunk().unwrap()), chunk.to_vec());
    }
    browser
}

pub const FIXTURES: [&[u8]; 2] =
    [include_bytes!("../../../fixtures/store-1.bin"), include_bytes!("../../../fixtures/store-2.bin")];

#[test]
fn a_store_in_each_format_opens_whole() {
    FIXTURES.map(from_fixture).iter().for_each(check_fixture);
}

fn check_fixture(browser: &Browser) {
    let mut tab = browser.open();
    // Keys that begin with `s:` are in its snapshot, and those with `j:` in its journal.
    for from in ["s", "j"] {
        for (encoding, read, expected) in [
            ("int", "PTTL @", ":100000"),
            ("embstr", "GET @", "$1 3"),
            ("raw", "GET @", "$2 12"),
            ("intset", "SMEMBERS @", "*2 $1 1 $1 2"),
            ("listpack", "LRANGE @ 0 -1", "*2 $1 a $6 你好"),
            ("quicklist", "LINDEX @ 1", "$1 b"),
            ("listpackex", "HPTTL @ FIELDS 2 f g", "*2 :200000 :-1"),
            ("hashtable", "HSTRLEN @ f", ":900"),
            ("skiplist", "ZRANGE @ 0 -1 WITHSCORES", "*4 $1 a $4 -inf $1 b $3 1.5"),
            ("stream", "XPENDING @ g", "*4 :1 $3 1-1 $3 1-1 *1 *2 $3 ann $1 1"),
            ("sliced-array", "ARGET @ 5000000000", "$3 far"),
        ] {
            let lines = format!("OBJECT ENCODING @\n{read}").replace('@', &format!("{from}:{encoding}"));
            assert_eq!(tab.run(&lines), format!("${} {encoding} {expected}", encoding.len()));
        }
        let others = "BF.MEXISTS @:bloom in out\nPFCOUNT @:hll\nFCALL @ 0\nACL DRYRUN @ GET mine".replace('@', from);
        assert_eq!(tab.run(&others), "*2 :1 :0 :3 :7 +OK");
    }
    assert_eq!(
        tab.run("DBSIZE\nSELECT 3\nGET far\nCONFIG GET lfu-log-factor"),
        ":26 +OK $4 away *2 $14 lfu-log-factor $1 7"
    );
}
