//! DUMP and RESTORE between our engine and a real server, in both directions, on seeded values.

use glasskey_engine::random::Random;
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::{Session, Target};
use std::collections::BTreeSet;

type Words = Vec<Vec<u8>>;

const THRESHOLDS: [(&str, [&str; 3]); 9] = [
    ("hash-max-listpack-entries", ["512", "512", "4"]),
    ("hash-max-listpack-value", ["64", "9000", "8"]),
    ("set-max-intset-entries", ["512", "512", "4"]),
    ("set-max-listpack-entries", ["128", "128", "4"]),
    ("set-max-listpack-value", ["64", "9000", "8"]),
    ("zset-max-listpack-entries", ["128", "128", "4"]),
    ("zset-max-listpack-value", ["64", "9000", "8"]),
    ("stream-node-max-entries", ["100", "0", "3"]),
    ("list-max-listpack-size", ["-2", "-1", "3"]),
];

fn words(line: &str) -> Words {
    line.split(' ').map(Into::into).collect()
}

fn number(random: &mut Random) -> Vec<u8> {
    (random.bits() as i64 >> random.below(64)).to_string().into()
}

/// Text that repeats parts of itself, so that there is something to compress.
fn text(random: &mut Random, longest: usize) -> Vec<u8> {
    let (len, mut text) = (random.below(longest), Vec::new());
    while text.len() < len {
        let start = random.below(text.len());
        match random.below(6) {
            0 => text.extend_from_within(start..text.len().min(start + random.below(len / 4 + 8))),
            _ => text.push(b'a' + random.below(26) as u8),
        }
    }
    text
}

/// Commands that make `key`.
fn recipe(random: &mut Random) -> Vec<Words> {
    let (kind, longest) = (random.below(9), [0, 6, 50, 300, 12_000][random.below(5)]);
    let count = 1 + random.below(if longest > 50 { 5 } else { 20 });
    let mut commands = Vec::new();
    for _ in 0..count {
        let is_number = longest == 0 || random.below(4) == 0;
        let item = if is_number { number(random) } else { text(random, longest) };
        let score = ["-inf", "0", "1.5", "7", "1e100", "-0.1"][random.below(6)];
        let command = match kind {
            0 | 1 => "SET key".into(),
            2 => "RPUSH key".into(),
            3 => "SADD key".into(),
            4 => format!("ZADD key {score}"),
            5 => format!("HSET key f{}", random.below(30)),
            8 => format!("XADD key 4102444800000-* {}", ["a", "a", "7", "a 1 b"][random.below(4)]),
            7 => format!("ARSET key {} {score} 1.04 3.0", random.bits() >> 1 >> random.below(63)),
            _ => {
                format!("HSETEX key PXAT {} FIELDS 1 f{}", 4_000_000_000_000 + (random.bits() >> 30), random.below(30))
            }
        };
        commands.push([words(&command), vec![item]].concat());
    }
    commands.extend((kind == 6 && random.below(2) == 0).then(|| words("HSET key lasting 1")));
    commands.extend((kind == 7 && random.below(2) == 0).then(|| words("ARINSERT key next")));
    if kind == 8 {
        let id = format!("4102444800000-{}", random.below(count));
        let sequels = [
            format!("XGROUP CREATE key g {id}"),
            format!("XNACK key g FAIL IDS 2 {id} 4102444800000 FORCE"),
            "XADD key IDMPAUTO shop * name ann city Oslo".into(),
            format!("XTRIM key MINID {id}"),
            format!("XDEL key {id}"),
        ];
        commands.extend(sequels.iter().filter(|_| random.below(3) > 0).map(|line| words(line)));
    }
    commands
}

struct Pair([Session; 2]);

impl Pair {
    /// The reply that both servers give.
    fn agree(&mut self, command: &Words) -> Value {
        let [real, ours] = self.0.each_mut().map(|server| server.call("", command));
        assert_eq!(real, ours, "{}", command.join(&b' ').escape_ascii());
        real
    }

    fn configure(&mut self, random: &mut Random) {
        let settings = THRESHOLDS.map(|(name, values)| format!("{name} {}", values[random.below(3)]));
        self.agree(&words(&format!("CONFIG SET {}", settings.join(" "))));
    }

    fn encoding(&mut self, key: &str) -> String {
        String::from_utf8_lossy(self.agree(&words(&format!("OBJECT ENCODING {key}"))).bytes().unwrap()).into()
    }
}

/// All that a key holds, in an order that does not depend on its encoding.
fn contents(server: &mut Session, key: &str) -> Vec<Value> {
    let fields: Vec<_> = (0..30).map(|field| format!("f{field}")).collect();
    let mut ask = |line: String| server.call("", &words(&line));
    let mut members = ask(format!("SMEMBERS {key}")).items().to_vec();
    members.sort();
    let reads = [
        format!("GET {key}"),
        format!("LRANGE {key} 0 -1"),
        format!("ZRANGE {key} 0 -1 WITHSCORES"),
        format!("ARSCAN {key} 0 {}", i64::MAX),
        format!("ARNEXT {key}"),
        format!("XINFO STREAM {key} FULL COUNT 0"),
        format!("HMGET {key} lasting {}", fields.join(" ")),
        format!("HPEXPIRETIME {key} FIELDS 31 lasting {}", fields.join(" ")),
    ];
    members.into_iter().chain(reads.map(ask)).collect()
}

#[test]
fn payloads_pass_between_the_servers() {
    let mut pair = Pair([Target::Redis.start(), Target::Native.start()]);
    let (mut codes, mut encodings) = (BTreeSet::new(), BTreeSet::new());
    let (mut compressed, mut compressed_alike) = (0, 0);
    for seed in 0..400 {
        println!("seed {seed}");
        let mut random = Random::new(seed);
        let compress = seed % 4 != 0;
        pair.agree(&words("DEL key"));
        pair.agree(&words(&format!("CONFIG SET rdbcompression {}", if compress { "yes" } else { "no" })));
        pair.configure(&mut random);
        recipe(&mut random).iter().for_each(|command| _ = pair.agree(command));
        let original = contents(&mut pair.0[0], "key");
        let payloads = pair.0.each_mut().map(|server| server.call("", &["DUMP", "key"]).bytes().unwrap().to_vec());
        assert_eq!(payloads[0][0], payloads[1][0]);
        codes.insert(payloads[0][0]);
        match &pair.encoding("key")[..] {
            "hashtable" => {}
            _ if compress => {
                compressed += 1;
                compressed_alike += usize::from(payloads[0] == payloads[1]);
            }
            _ => assert_eq!(payloads[0], payloads[1]),
        }
        pair.configure(&mut random);
        for payload in payloads {
            let reply = pair.agree(&[words("RESTORE copy 0"), vec![payload], words("REPLACE")].concat());
            assert_eq!(reply, Value::Status(b"OK".into()));
            encodings.insert(pair.encoding("copy"));
            pair.0.iter_mut().for_each(|server| assert_eq!(contents(server, "copy"), original));
        }
    }
    assert_eq!(Vec::from_iter(codes), [0, 2, 4, 5, 11, 16, 17, 18, 20, 24, 25, 27, 28]);
    assert_eq!(encodings.len(), 11);
    // Redis does not clear its compressor's table between strings, and now and then a leftover changes its output.
    assert!(compressed_alike * 100 >= compressed * 90, "{compressed_alike} of {compressed}");
}
