//! HyperLogLogs and geo searches against the real server, on more data than the fuzzer's keys hold.

use glasskey_engine::random::Random;
use glasskey_engine::types::hyperloglog::HyperLogLog;
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::{Session, Target};

struct Both {
    real: Session,
    ours: Session,
    random: Random,
}

impl Both {
    fn new() -> Self {
        Self { real: Target::Redis.start(), ours: Target::Native.start(), random: Random::new(1) }
    }

    fn call(&mut self, words: &[&[u8]]) -> Value {
        let (real, ours) = (self.real.call("", words), self.ours.call("", words));
        assert!(real == ours, "{:.300}\nreal {real:?}\nours {ours:?}", words.join(&b' ').escape_ascii().to_string());
        real
    }

    fn say(&mut self, line: &str) -> Value {
        self.call(&line.split_whitespace().map(str::as_bytes).collect::<Vec<_>>())
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len())]
    }

    fn add_elements(&mut self, key: &str, count: usize) {
        let elements: String =
            (0..count).map(|_| format!(" {}", self.random.bits() >> self.random.below(48))).collect();
        self.say(&format!("PFADD {key}{elements}"));
    }

    fn point_near(&mut self, (longitude, latitude): (f64, f64), spread: f64) -> String {
        let [east, north] = [(); 2].map(|()| (self.random.unit() - 0.5) * spread);
        let longitude = (longitude + east + 540.0) % 360.0 - 180.0;
        format!("{longitude} {}", (latitude + north).clamp(-85.051_128_78, 85.051_128_78))
    }
}

#[test]
fn hyperloglogs_have_the_same_bytes_as_they_grow_and_merge() {
    let mut both = Both::new();
    for (key, limit, batch) in [("few", 3000, 20), ("usual", 3000, 150), ("crowded", 100_000, 1000), ("dense", 0, 3000)]
    {
        both.say(&format!("CONFIG SET hll-sparse-max-bytes {limit}"));
        for _ in 0..16 {
            both.add_elements(key, batch);
            for line in ["GET $", "PFCOUNT $", "GET $", "PFCOUNT $ few", "PFMERGE $-union $ few", "GET $-union"] {
                both.say(&line.replace('$', key));
            }
        }
    }
}

#[test]
fn damaged_hyperloglogs_get_the_same_replies() {
    let mut both = Both::new();
    for _ in 0..400 {
        both.say("DEL h union");
        let count = both.pick(&[0, 3, 40]);
        both.add_elements("h", count);
        if both.random.below(8) == 0 {
            both.say("PFDEBUG TODENSE h");
        }
        let mut bytes = both.say("GET h").bytes().unwrap().to_vec();
        let (at, byte) = (both.random.below(bytes.len()), both.random.bits() as u8);
        match both.random.below(5) {
            0 => bytes.truncate(at),
            1 => bytes.push(byte),
            2 => bytes[at..].fill(byte),
            _ => bytes[at] = byte,
        }
        both.call(&[b"SET", b"h", &bytes]);
        // Adding to half a run makes Redis write past the string's end, and read that byte back later.
        let runs = HyperLogLog::new(&bytes).and_then(HyperLogLog::runs);
        let is_cut = runs.is_some_and(|runs| 16 + runs.map(|run| run.size).sum::<usize>() > bytes.len());
        for _ in 0..if is_cut { 1 } else { 3 } {
            match both.pick(&["", "", "PFCOUNT h", "PFCOUNT h h", "PFMERGE union h", "PFDEBUG DECODE h", "PFMERGE h"]) {
                "" => both.add_elements("h", if is_cut { 1 } else { 4 }),
                line => _ = both.say(line),
            }
            both.say("MGET h union");
            both.say("OBJECT ENCODING h");
        }
    }
}

#[test]
fn searches_find_the_same_places_in_the_same_order() {
    let mut both = Both::new();
    let (mut found, mut inexact) = (0, 0);
    for round in 0..60 {
        let anywhere = (both.random.unit() * 360.0 - 180.0, both.random.unit() * 170.0 - 85.0);
        let centre =
            (both.pick(&[anywhere.0, 180.0, 0.0]), both.pick(&[anywhere.1, anywhere.1, 85.0, -81.0, 67.0, 0.0]));
        let spread = both.pick(&[0.0001, 0.01, 1.0, 20.0, 300.0]);
        // Several members share each place, so that sorting meets ties.
        let places: Vec<String> = (0..both.pick(&[5, 40, 200])).map(|_| both.point_near(centre, spread)).collect();
        let members: String =
            (0..150).map(|nth| format!(" {} m{nth}", places[both.random.below(places.len())])).collect();
        both.say(&format!("GEOADD g{round}{members}"));
        both.say(&format!("GEOHASH g{round} m0 m1 m2"));
        for nth in 0..25 {
            let (unit, metres) = both.pick(&[("m", 1.0), ("km", 1000.0), ("ft", 0.3), ("mi", 1609.0)]);
            let [a, b] = [(); 2].map(|()| both.random.unit().powi(2) * spread * 111_000.0 / metres);
            let shape = if nth % 2 == 0 { format!("BYRADIUS {a}") } else { format!("BYBOX {a} {b}") };
            let from = match nth % 3 {
                0 => format!("FROMMEMBER m{nth}"),
                _ => format!("FROMLONLAT {}", both.point_near(centre, spread)),
            };
            let order = both.pick(&["", "ASC", "DESC"]);
            let count = both.pick(&["", "", "COUNT 1", "COUNT 9", "COUNT 50", "COUNT 9 ANY"]);
            let query = format!("g{round} {from} {shape} {unit} {order} {count}");
            found += both.say(&format!("GEOSEARCH {query} WITHDIST WITHCOORD WITHHASH")).items().len();
            both.say(&format!("GEODIST g{round} m0 m{nth} {unit}"));
            both.say(&format!("GEOSEARCHSTORE ways {query} STOREDIST"));
            let [real, ours] = [&mut both.real, &mut both.ours].map(stored_distances);
            for (real, ours) in real.into_iter().zip(ours) {
                assert!((real - ours).abs() <= real * 1e-12, "{query}: {real} {ours}");
                inexact += usize::from(real != ours);
            }
        }
    }
    // The C library does not always round correctly.
    assert!(found > 10_000 && inexact < found / 200, "{inexact} of {found}");
}

fn stored_distances(session: &mut Session) -> Vec<f64> {
    let reply = session.call("", &["ZRANGE", "ways", "0", "-1", "WITHSCORES"]);
    reply.items().chunks(2).map(|pair| str::from_utf8(pair[1].bytes().unwrap()).unwrap().parse().unwrap()).collect()
}
