//! What the fuzzer knows besides the command table: which commands it may send, and the kinds of key.

use glasskey_engine::table::{self, Row, flags};
use glasskey_protocol::syntax::{self, Node};
use std::sync::LazyLock;

/// A kind of value. A new type needs a row here, and words for its arguments in `words.rs`.
pub struct Family {
    /// As TYPE names it.
    pub type_name: &'static str,
    /// The groups whose commands prefer these keys.
    pub groups: &'static [&'static str],
    pub keys: [&'static str; 2],
    /// The command that fills a key.
    pub fill: &'static str,
    /// The commands that show all of a key. `$key` and `$members` (a count, then the usual members) are filled in.
    pub reads: &'static [&'static str],
}

impl Family {
    pub fn of(key: &str) -> &'static Family {
        FAMILIES.iter().find(|family| family.keys.contains(&key)).expect("every key has a family")
    }
}

pub const FAMILIES: &[Family] = &[
    Family {
        type_name: "string",
        groups: &["string", "bitmap"],
        keys: ["s1", "s2"],
        fill: "set",
        reads: &["GET $key"],
    },
    Family { type_name: "list", groups: &["list"], keys: ["l1", "l2"], fill: "rpush", reads: &["LRANGE $key 0 -1"] },
    Family {
        type_name: "hash",
        groups: &["hash"],
        keys: ["h1", "h2"],
        fill: "hset",
        reads: &["HGETALL $key", "HPEXPIRETIME $key FIELDS $members"],
    },
    Family { type_name: "set", groups: &["set"], keys: ["t1", "t2"], fill: "sadd", reads: &["SMEMBERS $key"] },
    Family {
        type_name: "zset",
        groups: &["sorted-set"],
        keys: ["z1", "z2"],
        fill: "zadd",
        reads: &["ZRANGE $key 0 -1 WITHSCORES"],
    },
    Family {
        type_name: "array",
        groups: &["array"],
        keys: ["a1", "a2"],
        fill: "armset",
        reads: &["ARSCAN $key 0 18446744073709551614", "ARNEXT $key", "ARINFO $key FULL"],
    },
    Family {
        type_name: "stream",
        groups: &["stream"],
        keys: ["x1", "x2"],
        fill: "xadd",
        reads: &["XINFO STREAM $key FULL COUNT 0"],
    },
    // These two are read as the strings and sorted sets that they are.
    Family { type_name: "string", groups: &["hyperloglog"], keys: ["p1", "p2"], fill: "pfadd", reads: &[] },
    Family { type_name: "zset", groups: &["geo"], keys: ["g1", "g2"], fill: "geoadd", reads: &[] },
];

/// Each encoding threshold, with its default first and then values that a few commands cross.
pub const THRESHOLDS: &[(&str, &[&str])] = &[
    ("array-slice-size", &["4096", "256", "65536"]),
    ("array-sparse-kmax", &["10", "0", "3", "6"]),
    ("array-sparse-kmin", &["5", "0", "1", "2"]),
    ("hash-max-listpack-entries", &["512", "0", "2", "5"]),
    ("hash-max-listpack-value", &["64", "0", "3", "19"]),
    ("hll-sparse-max-bytes", &["3000", "0", "25", "40"]),
    ("list-max-listpack-size", &["-2", "-1", "0", "1", "2", "5"]),
    ("list-compress-depth", &["0", "1", "2"]),
    ("set-max-intset-entries", &["512", "0", "2", "5"]),
    ("set-max-listpack-entries", &["128", "0", "3", "6"]),
    ("set-max-listpack-value", &["64", "0", "3", "19"]),
    ("stream-node-max-bytes", &["4096", "0", "40", "90"]),
    ("stream-node-max-entries", &["100", "0", "1", "2", "3"]),
    ("zset-max-listpack-entries", &["128", "0", "2", "5"]),
    ("zset-max-listpack-value", &["64", "0", "3", "19"]),
];

/// Their commands describe or reconfigure the server, but for [`DATA_COMMANDS`]; transcripts cover them.
const SERVER_GROUPS: &[&str] = &["server", "cluster", "scripting"];
const DATA_COMMANDS: &[&str] = &["dbsize", "flushall", "flushdb", "swapdb"];
/// MIGRATE dials out, and the others stall, silence or number a connection.
const NEVER: &[&str] = &["migrate", "wait", "waitaof", "client|reply", "client|tracking", "client|id", "client|info"];

pub struct Subject {
    pub row: &'static Row,
    pub grammar: Node,
}

impl Subject {
    fn new(row: &'static Row) -> Subject {
        Subject { row, grammar: syntax::parse(row.syntax).expect("the table's syntax should parse") }
    }

    pub fn family(&self) -> Option<&'static Family> {
        FAMILIES.iter().find(|family| family.groups.contains(&self.row.group.name))
    }
}

/// Every command in the table that can be compared.
pub fn subjects() -> &'static [Subject] {
    static ALL: LazyLock<Vec<Subject>> = LazyLock::new(|| {
        let is_safe = |row: &&Row| {
            !row.is(flags::ADMIN | flags::MODULE) && !NEVER.contains(&row.name) && row.subcommands.is_empty()
        };
        let is_about_data = |row: &&Row| !SERVER_GROUPS.contains(&row.group.name) || DATA_COMMANDS.contains(&row.name);
        let mut all: Vec<_> = table::rows().iter().filter(is_safe).filter(is_about_data).map(Subject::new).collect();
        all.sort_by_key(|subject| subject.row.name);
        all
    });
    &ALL
}

pub fn subject(name: &str) -> Option<&'static Subject> {
    subjects().binary_search_by_key(&name, |subject| subject.row.name).ok().map(|at| &subjects()[at])
}

/// The subject that these words call.
pub fn called(args: &[Vec<u8>]) -> Option<&'static Subject> {
    static BY_ROW: LazyLock<Vec<Option<&Subject>>> =
        LazyLock::new(|| table::rows().iter().map(|row| subject(row.name)).collect());
    BY_ROW[row_of(args)?.id]
}

pub fn row_of(args: &[Vec<u8>]) -> Option<&'static Row> {
    let row = table::find(args.first()?)?;
    let Some(word) = args.get(1).filter(|_| !row.subcommands.is_empty()) else { return Some(row) };
    row.children().iter().find(|child| child.name.as_bytes()[row.name.len() + 1..].eq_ignore_ascii_case(word))
}

pub fn all_keys() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().flat_map(|family| family.keys)
}

pub fn keys_in(args: &[Vec<u8>]) -> impl Iterator<Item = &'static str> {
    all_keys().filter(|key| args.iter().any(|arg| arg == key.as_bytes()))
}
