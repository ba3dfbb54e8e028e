//! The words that stand for a command's arguments: mostly ones that collide, some at the edges, a few wrong.

use super::generate::{Command, command};
use super::subjects::{FAMILIES, Subject};
use glasskey_engine::random::Random;
use glasskey_protocol::syntax::Kind;

/// A word that starts with this is a command, whose reply from the real server takes its place.
const ASK: &str = "\0ask ";
pub const NO_ANSWER: &[u8] = b"0123456789abcdef";

pub fn question(word: &[u8]) -> Option<Command> {
    word.strip_prefix(ASK.as_bytes()).map(|line| command(&String::from_utf8_lossy(line)))
}

pub const MEMBERS: &str = "a b c d aa 1 2 3 -7 300";
const INTEGER_MEMBERS: &str = "1 2 3 -7 300 0 70000 -5000000000 9223372036854775807";
const ODD_STRINGS: &str = "_ A ab 01 +1 -0 1.5 1e2 3.0 4096 -4097 65536 10000 a\0b 臺南 a\r\nb 0x10 inf";
const SMALL_INTEGERS: &str = "0 0 1 1 1 2 2 3 4 5 7 8 10 17 100 -1 -1 -1 -2 -2 -3 -5 -9 -100";
const EDGE_INTEGERS: &str = "127 128 255 -128 -129 32768 2147483647 2147483648 -2147483648 -2147483649 4294967295 \
    4294967296 4294967297 -4294967295 4611686018427387904 -4611686018427387904 9223372036854775806 \
    9223372036854775807 -9223372036854775807 -9223372036854775808";
const JUNK: &str = "_ x - + ( [ 1.0 01 +1 -0 1e1 1\t \t1 1\0 nan 9223372036854775808 -9223372036854775809 \
    18446744073709551615 18446744073709551616 a\r\nb";
const FLOATS: &str = "0 1 1 2 2 3 -1 1.5 2.5 -2.5 0.1 10 100";
const EDGE_FLOATS: &str = "inf -inf +inf Infinity -0 1e308 -1e308 1e309 5e-324 1e-400 1e17 1e21 1e-7 .5 5. 0x1p4 \
    9007199254740993 3.141592653589793 1e4932 1e5000";
const LONGITUDES: &str = "13.361389 13.361389 13.3614 15.087269 12.5 0 -0.001 -122.27652 116.4";
const LATITUDES: &str = "38.115556 38.115556 38.1156 37.502669 41.9 0 -0.001 -33.87";
const GLOBS: &str = r"* * ? a* *1 [ab] [^a]* [a-c]* ?? \a s* [ a _ *[1-2]";
const SORT_PATTERNS: &str = "s* s* h*->a h*->1 # nosort * l* h*-> s1";
const ARRAY_INDEXES: &str = "40 70 250 255 256 300 4090 4095 4096 4097 8192 65535 524288 8388607 8388608 4294967296 \
    1099511627776 9223372036854775807 9223372036854775808 18446744073709551613 18446744073709551614 -1";
/// There is no `$`, which Redis may find at a NUL, and no bare anchor, which it may insist on even under `?`.
const REGEX_PARTS: &str = r"a a b A 1 . . * + ? | ( ) (a|b) (a*) (?i) (?:aa|1) (^a) (^.) [a-c] [^a] [[:digit:]] [ {2} {0,1} {1,} \d \w \W (\<a)";
const STREAM_IDS: &str = "0 1 1-1 1-2 2 2-1 2-2 3 3-1 4 5 6 9";
const EDGE_STREAM_IDS: &str = "- + $ > 0-1 0-* 1- 01-+1 1--0 1-1-1 300-200 4102444800000 18446744073709551615 \
    6-18446744073709551615 18446744073709551615-18446744073709551615";
const CHANNELS: &str = "a b aa ab _";
/// Far from any clock, and few, so that GT and LT meet equal times.
pub const FUTURE_SECONDS: u64 = 4_102_444_800;

pub struct Words {
    pub random: Random,
    /// Every score is 0, which ranges by member need.
    flat_scores: bool,
    /// Members are integers, so that sets stay intsets.
    integer_members: bool,
    /// Members seldom repeat, so that a key can grow past the default thresholds.
    pub distinct_members: bool,
}

impl Words {
    pub fn new(mut random: Random) -> Words {
        let (flat_scores, integer_members) = (random.below(3) == 0, random.below(4) == 0);
        Words { random, flat_scores, integer_members, distinct_members: false }
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.random.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.below(items.len())]
    }

    /// One of the words of a pool, where `_` is the empty word.
    fn any_of(&mut self, pool: &str) -> String {
        self.pick(&pool.split(' ').collect::<Vec<_>>()).replace('_', "")
    }

    fn mostly(&mut self, usual: &str, edges: &str) -> String {
        let pool = if self.chance(85) { usual } else { edges };
        self.any_of(pool)
    }

    pub fn junk(&mut self) -> String {
        self.mostly(JUNK, EDGE_INTEGERS)
    }

    pub fn key(&mut self, subject: &Subject) -> &'static str {
        let any = self.pick(FAMILIES);
        let family = subject.family().filter(|_| self.chance(88)).unwrap_or(any);
        self.pick::<&str>(&family.keys)
    }

    /// `tokens` are the literal words of the same command.
    pub fn argument(&mut self, subject: &Subject, tokens: &[&str], name: &str, kind: Kind) -> Vec<u8> {
        let (command, group) = (subject.row.name, subject.row.group.name);
        let word = match (name, kind) {
            (_, Kind::Key) => self.key(subject).into(),
            _ if !self.distinct_members && self.chance(2) => self.junk(),
            ("index" | "start" | "end", _) if group == "array" => self.array_index(command),
            ("pattern", _) if command == "argrep" && self.chance(60) => self.regex(),
            ("value", _) if group == "array" && self.chance(25) => self.float(),
            _ if group == "stream" && !matches!(name, "field" | "value" | "milliseconds") => {
                self.stream_argument(command, tokens, name)
            }
            (_, Kind::Pattern) => self.any_of(if command.starts_with("sort") { SORT_PATTERNS } else { GLOBS }),
            (_, Kind::Time) => self.time(name.contains("milli")),
            ("seconds" | "milliseconds" | "ttl", _) => self.duration(name != "seconds"),
            ("timeout", _) => self.mostly("0 0 900 900.5", "-1 -0 inf 1e18 9223372036854775 9223372036854775807"),
            ("db" | "destination-db" | "index1" | "index2", _) => self.database(),
            ("index", _) if command == "select" => self.database(),
            ("protover", _) => self.mostly("2 3", "1 4 -1"),
            ("username", _) => self.any_of("default nobody"),
            ("cursor", _) => self.mostly("0", "1 -1 7 18446744073709551615"),
            ("count", _) if command.ends_with("scan") => self.mostly("1000", SMALL_INTEGERS),
            ("type", _) => self.mostly("string list hash set zset array", "STRING stream none"),
            ("channel" | "shardchannel", _) => self.any_of(CHANNELS),
            ("serialized-value", _) => format!("{ASK}DUMP {}", self.key(subject)),
            _ if name.ends_with("digest") => format!("{ASK}DIGEST {}", self.key(subject)),
            ("bit", _) => self.mostly("0 1", "2 -1"),
            ("value", _) if command == "setbit" => self.mostly("0 1", "2 -1"),
            ("encoding", _) => self.mostly("u1 u4 u8 i1 i5 i8 i16 u32 u63 i63 i64", "u64 i65 u0 I8 U8 i x8 i-1"),
            ("offset", _) if command.starts_with("bitfield") => self.any_of("_ _ #") + &self.offset(),
            ("offset", _) if group != "sorted-set" => self.offset(),
            ("min" | "max" | "start" | "stop", Kind::String | Kind::Float) if group == "sorted-set" => {
                self.bound(command, tokens)
            }
            ("longitude", _) => self.mostly(LONGITUDES, "180 -180 179.9999 -179.9999 180.0000001 inf"),
            ("latitude", _) => self.mostly(LATITUDES, "85.05112878 -85.05112878 84 -70 85.06 -1e30"),
            ("radius" | "width" | "height", _) => self.mostly("0 1 150 200.5 3000 20000 500000 9000000", EDGE_FLOATS),
            ("score", _) if self.flat_scores => "0".into(),
            ("lowerbound" | "upperbound", _) if !tokens.contains(&"BYFLOAT") => self.integer(),
            ("lowerbound" | "upperbound" | "weight", _) | (_, Kind::Float) => self.float(),
            ("increment", _) if command == "zincrby" => self.float(),
            (_, Kind::Integer) => self.integer(),
            ("value", _) if self.chance(15) => return (0..self.random.below(40)).map(|_| self.byte()).collect(),
            ("value", _) if self.chance(20) => self.mostly(EDGE_INTEGERS, EDGE_FLOATS),
            _ => self.member(),
        };
        word.into()
    }

    fn stream_argument(&mut self, command: &str, tokens: &[&str], name: &str) -> String {
        match name {
            "group" => self.mostly("g", "h h h h _"),
            "consumer" => self.any_of("ann ann ann bob bob cy _"),
            "pid" | "iid" => self.mostly("p q", "r s _"),
            "stream-id" => format!("{FUTURE_SECONDS}000-{}", self.random.below(3)),
            "min-idle-time" => self.mostly("0 0 300000", "-1 9223372036854775807 3000000000000"),
            "ms" => self.mostly("0 200000 400000", "-1 9223372036854775807"),
            "unix-time-milliseconds" => self.any_of("0 5 5 1000 -1 9223372036854775807"),
            "threshold" if tokens.contains(&"MAXLEN") => self.mostly("0 1 2 3 4 6 9", EDGE_INTEGERS),
            "id" if command == "xadd" => match self.random.below(100) {
                ..10 => format!("{FUTURE_SECONDS}000-*"),
                10..75 => format!("{}-*", 3 + self.random.below(4)),
                _ => self.stream_id(),
            },
            "id" if command == "xreadgroup" && self.chance(75) => ">".into(),
            "id" if command == "xread" && self.chance(40) => self.any_of("$ +"),
            "start" if self.chance(50) => "-".into(),
            "end" if self.chance(50) => "+".into(),
            "start" | "end" => self.any_of("_ _ (") + &self.stream_id(),
            _ if name.ends_with("id") || matches!(name, "threshold") => self.stream_id(),
            _ => self.integer(),
        }
    }

    fn stream_id(&mut self) -> String {
        self.mostly(STREAM_IDS, EDGE_STREAM_IDS)
    }

    fn byte(&mut self) -> u8 {
        let any = self.random.bits() as u8;
        *self.pick(&[0, 0xff, b'a', any, any])
    }

    fn integer(&mut self) -> String {
        self.mostly(SMALL_INTEGERS, EDGE_INTEGERS)
    }

    fn offset(&mut self) -> String {
        if self.chance(70) { self.random.below(70).to_string() } else { self.integer() }
    }

    fn array_index(&mut self, command: &str) -> String {
        match self.random.below(100) {
            ..50 if command == "argrep" => self.any_of("- +"),
            _ if self.distinct_members => self.random.below(600).to_string(),
            ..75 => self.random.below(20).to_string(),
            // A range with millions of places is refused, and one with thousands is only slow.
            _ if command == "argetrange" => self.any_of("40 255 256 300 8388608 18446744073709551614"),
            _ => self.any_of(ARRAY_INDEXES),
        }
    }

    fn regex(&mut self) -> String {
        (0..=self.random.below(4)).map(|_| self.any_of(REGEX_PARTS)).collect()
    }

    fn float(&mut self) -> String {
        self.mostly(FLOATS, EDGE_FLOATS)
    }

    fn database(&mut self) -> String {
        self.mostly("0 0 1", "-1 16 2147483648 4294967296")
    }

    pub fn member(&mut self) -> String {
        match self.random.below(100) {
            _ if self.distinct_members => {
                format!("{}{}", if self.integer_members { "" } else { "m" }, self.random.below(100_000))
            }
            ..97 if self.integer_members => self.any_of(INTEGER_MEMBERS),
            ..82 => self.any_of(MEMBERS),
            82..91 => self.any_of(ODD_STRINGS),
            91..95 => self.any_of(INTEGER_MEMBERS),
            _ => "x".repeat(*self.pick(&[19, 20, 36, 41, 44, 45, 63, 64, 65, 65, 300, 2000, 4090, 8200])),
        }
    }

    /// Long, and seldom the same twice: which of two equal durations ends later depends on the clock.
    fn duration(&mut self, in_milliseconds: bool) -> String {
        if self.chance(15) {
            return self
                .any_of("0 0 -1 -100 9223372036854775 9223372036854776 9223372036854775807 -9223372036854775808");
        }
        ((100 + self.random.below(1_000_000)) * if in_milliseconds { 20_000 } else { 20 }).to_string()
    }

    fn time(&mut self, in_milliseconds: bool) -> String {
        if self.chance(20) {
            return self.any_of(
                "0 1 -1 1000 281474976710 281474976710655 281474976710656 70368744177663 70368744177664 \
                9223372036854775 9223372036854776 9223372036854775807 -9223372036854775808",
            );
        }
        let seconds = FUTURE_SECONDS + self.random.below(3) as u64;
        if in_milliseconds { seconds * 1000 + self.pick(&[0, 0, 1, 499, 500, 999]) } else { seconds }.to_string()
    }

    fn bound(&mut self, command: &str, tokens: &[&str]) -> String {
        if command.contains("lex") || tokens.contains(&"BYLEX") {
            if self.chance(35) { self.any_of("- +") } else { self.any_of("[ (") + &self.member() }
        } else if command.contains("score") || command == "zcount" || tokens.contains(&"BYSCORE") {
            self.any_of("_ _ (") + &if self.chance(35) { self.any_of("-inf +inf") } else { self.float() }
        } else {
            self.integer()
        }
    }
}
