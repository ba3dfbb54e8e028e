//! The bytes that are drawn of a listpack or an intset, against those in a real server's DUMP.

use glasskey_engine::random::Random;
use glasskey_engine::{Engine, Options};
use glasskey_protocol::drawing::packed::Fate;
use glasskey_protocol::drawing::{Drawing, DrawingQuery};
use glasskey_protocol::resp::encode_command;
use glasskey_protocol::view::{Query, View};
use glasskey_tests::harness::Target;

fn drawn(engine: &mut Engine) -> Option<Vec<u8>> {
    let query = DrawingQuery { key: Some(b"k".to_vec().into()), room: 1500, ..DrawingQuery::default() };
    let View::Drawing(view) = engine.inspect(&Query::Drawing(query.into()), 0) else { panic!("not a drawing") };
    let mut bytes = Vec::new();
    match view.drawing? {
        Drawing::Listpack(view) => {
            bytes.extend_from_slice(&view.pack.header);
            for piece in view.pack.pieces.into_iter().filter(|piece| piece.fate != Fate::Removed) {
                let entry = piece.entry.expect("the window holds everything");
                bytes.extend([&entry.tag[..], &entry.data.bytes[..], &entry.back[..]].concat());
            }
            bytes.push(0xff);
        }
        Drawing::Intset(view) => {
            bytes.extend_from_slice(&view.header);
            view.members.iter().filter(|it| it.fate != Fate::Removed).for_each(|it| bytes.extend_from_slice(&it.bytes));
        }
        _ => panic!("not a compact encoding"),
    }
    Some(bytes)
}

#[test]
fn the_drawn_bytes_are_the_real_servers() {
    const VALUES: [&str; 8] = ["7", "-300", "5000", "70000", "-9000000000", "a", "007", "臺南"];
    let families: [(usize, &[&str]); 5] = [
        (8, &["RPUSH k $", "LPUSH k $", "LINSERT k AFTER $ $", "LREM k -1 $", "LMOVE k k LEFT RIGHT"]),
        (8, &["SADD k a $", "SREM k $"]),
        (5, &["SADD k $", "SREM k $"]),
        (8, &["HSET k $ $", "HSET k $ $", "HDEL k $", "HEXPIREAT k 9000000000 FIELDS 1 $"]),
        (8, &["ZADD k 3 $", "ZINCRBY k 1.5 $", "ZREM k $"]),
    ];
    let (mut real, mut engine, mut random) = (Target::Redis.start(), Engine::new(Options::default()), Random::new(1));
    let console = engine.connect(Some("Console".into()));
    real.show("", "CONFIG SET rdbcompression no");
    for (values, lines) in families {
        for step in 0..20 {
            let line = if step == 0 { "DEL k" } else { lines[random.below(lines.len())] };
            let filled = line.split(' ').map(|word| if word == "$" { VALUES[random.below(values)] } else { word });
            let (words, mut request) = (filled.collect::<Vec<_>>(), Vec::new());
            encode_command(&words, &mut request);
            engine.receive(console, &request, 0);
            real.call("", &words);
            // A dump of one listpack or intset ends with its bytes, a version and a checksum.
            match (real.call("", &["DUMP", "k"]).bytes(), drawn(&mut engine)) {
                (Some(dump), Some(bytes)) => assert!(dump[..dump.len() - 10].ends_with(&bytes), "{words:?}"),
                (dump, bytes) => assert!(dump.is_none() && bytes.is_none(), "{words:?}"),
            }
        }
    }
}
