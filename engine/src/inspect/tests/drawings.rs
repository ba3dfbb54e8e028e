use super::{Server, about};
use crate::random::Random;
use glasskey_protocol::view::{Drawing, Item, KeyQuery, Lens, Query, SkiplistView, TopicKind, View};

fn skiplist(server: &mut Server, query: KeyQuery) -> SkiplistView {
    let Some(Drawing::Skiplist(view)) = server.key(query).unwrap().drawing else { panic!("not a skiplist") };
    view
}

#[test]
fn spans_add_up_to_zrank() {
    let (mut server, mut random) = (Server::new(), Random::new(1));
    server.run("CONFIG SET zset-max-listpack-entries 0");
    for _ in 0..600 {
        server.run(&format!("ZREM z m{}", random.below(900)));
        let member = format!("m{}", random.below(900));
        server.run(&format!("ZADD z {} {member}", random.below(200)));
        let view = skiplist(&mut server, KeyQuery { follow: Some(member.clone().into_bytes().into()), ..about("z") });
        assert_eq!(view.followed.unwrap().to_string(), server.text(&format!("ZRANK z {member}")));
        assert!(view.nodes.iter().any(|node| Some(node.rank) == view.followed));
        assert!(view.nodes.is_sorted_by(|left, right| left.rank < right.rank));
        let towers = view.nodes.iter().map(|node| (node.rank + 1, &node.links)).chain([(0, &view.header)]);
        for (position, links) in towers {
            for link in links {
                // Whatever is drawn at the end of a span is the node that the link names.
                let landing = view.nodes.iter().find(|node| node.rank + 1 == position + link.span);
                let named = view.nodes.iter().find(|node| Some(node.id) == link.to);
                assert!(link.to.is_none() || landing == named);
            }
        }
        for (at, node) in view.nodes.iter().enumerate() {
            let member = node.member.bytes.escape_ascii();
            assert_eq!(node.rank.to_string(), server.text(&format!("ZRANK z {member}")));
            assert_eq!(node.score, server.text(&format!("ZSCORE z {member}")));
            if node.rank >= view.first {
                assert_eq!(node.backward, at.checked_sub(1).map(|before| view.nodes[before].id));
            }
        }
    }
}

#[test]
fn lit_bits_equal_bitcount_and_getbit() {
    let (mut server, mut random) = (Server::new(), Random::new(2));
    // The longest is long enough for its counts to be kept between looks.
    for bits in [9, 5000, 9_000_000] {
        server.run(&format!("SETBIT b {bits} 1"));
        for _ in 0..12 {
            let bit = random.below(bits);
            server.run(&format!("SETBIT b {bit} {}", random.below(3).min(1)));
            let view = server.key(KeyQuery { lens: Lens::Bits, first: bit as u32 / 8, ..about("b") }).unwrap();
            let Some(Drawing::Bitmap(view)) = view.drawing else { panic!("not a bitmap") };
            assert_eq!(view.set_bits().to_string(), server.text("BITCOUNT b"));
            let lit = view.bytes[bit / 8 - view.first as usize] >> (7 - bit % 8) & 1;
            assert_eq!(lit.to_string(), server.text(&format!("GETBIT b {bit}")));
            let first_set = view.density.iter().position(|&count| count > 0).map(|at| view.starts[at]);
            assert_eq!(first_set, server.text("BITPOS b 1").parse::<u32>().ok().map(|bit| bit / 8));
        }
    }
}

#[test]
fn the_drawn_encoding_is_object_encoding() {
    let mut server = Server::new();
    for n in 0..600 {
        let lines = [
            format!("ZADD k0 {n} m{n}"),
            format!("HSET k1 f{n} v"),
            format!("SADD k2 m{n}"),
            format!("SADD k3 {n}"),
            format!("RPUSH k4 {n:x>30}"),
            format!("HSETEX k5 EX 100 FIELDS 1 f{n} v"),
            format!("SET k6 {:1<n$}", 1),
        ];
        for (at, line) in lines.iter().enumerate() {
            server.run(line);
            let view = server.key(about(&format!("k{at}"))).unwrap();
            let encoding = server.text(&format!("OBJECT ENCODING k{at}"));
            assert_eq!((&view.info.encoding, view.info.kind), (&encoding, server.text(&format!("TYPE k{at}"))));
            assert_eq!(matches!(view.drawing, Some(Drawing::Listpack(_))), encoding.starts_with("listpack"));
            assert_eq!(matches!(view.drawing, Some(Drawing::Skiplist(_))), encoding == "skiplist");
        }
    }
}

#[test]
fn a_listpack_is_given_byte_for_byte() {
    let mut server = Server::new();
    server.run("ZADD z 2.5 bo 300 ann");
    let view = server.key(KeyQuery { follow: Some(b"ann".to_vec().into()), ..about("z") }).unwrap();
    let Some(Drawing::Listpack(pack)) = view.drawing else { panic!("not a listpack") };
    let entries = pack.entries.iter().flat_map(|entry| [&entry.head, &entry.data.bytes, &entry.back]);
    let bytes: Vec<u8> = [&pack.header].into_iter().chain(entries).flatten().copied().collect();
    assert_eq!(bytes, b"\x18\0\0\0\x04\0\x82bo\x03\x832.5\x04\x83ann\x04\xc1\x2c\x02");
    assert_eq!((pack.entries[3].integer.as_deref(), pack.followed, pack.max_len), (Some("300"), Some(1), Some(128)));
}

#[test]
fn the_pages_hold_the_whole_value() {
    let mut server = Server::new();
    for len in [1, 25, 26, 700] {
        for n in 0..len {
            for line in
                ["RPUSH list{len} e{n}", "SADD set{len} e{n}", "HSET hash{len} e{n} {n}", "ZADD zset{len} {n}.5 e{n}"]
            {
                server.run(&line.replace("{len}", &len.to_string()).replace("{n}", &n.to_string()));
            }
        }
        for line in ["LRANGE list# 0 -1", "SMEMBERS set#", "HGETALL hash#", "ZRANGE zset# 0 -1 WITHSCORES"] {
            let line = line.replace('#', &len.to_string());
            let (key, mut next, mut items) = (line.split(' ').nth(1).unwrap(), Some(0), Vec::<Item>::new());
            let mut scanned = false;
            while let Some(page) = next {
                let page = server.key(KeyQuery { page, ..about(key) }).unwrap().page;
                (next, scanned) = (page.next, page.scanned);
                items.extend(page.items);
            }
            let words = items.into_iter().flat_map(|item| [item.name].into_iter().chain(item.value));
            let (mut shown, mut stored): (Vec<_>, _) =
                (words.map(|word| word.bytes.into_vec()).collect(), server.list(&line));
            if scanned {
                shown.sort();
                stored.sort();
            }
            assert_eq!(shown, stored, "{line}");
        }
    }
}

#[test]
fn a_flood_of_messages_is_bounded_and_truly_counted() {
    let mut server = Server::new();
    let channels: String = (0..100).map(|n| format!(" c{n}")).collect();
    for _ in 0..40 {
        let client = server.engine.connect(None);
        server.engine.receive(client, format!("SUBSCRIBE{channels}\r\nPSUBSCRIBE c9?\r\n").as_bytes(), server.now);
    }
    let delivered: u64 = (0..100).map(|n| server.text(&format!("PUBLISH c{n} hi")).parse::<u64>().unwrap()).sum();
    let View::PubSub(view) = server.look(Query::PubSub) else { panic!("not pub/sub") };
    assert_eq!((view.total_messages, view.total_deliveries, view.total_topics), (100, delivered, 101));
    assert!(view.log.len() <= 12 && view.topics.len() <= 8);
    let last = view.log.last().unwrap();
    assert_eq!((last.receivers, last.publisher.as_ref().unwrap().label.as_deref()), (80, Some("Console 1")));
    assert_eq!((&view.topics[0].topic, view.topics[0].total), (&last.channel, 40));
    server.run("PUBLISH c9x only-by-pattern");
    let View::PubSub(view) = server.look(Query::PubSub) else { panic!("not pub/sub") };
    assert_eq!(view.topics[0].topic.kind, TopicKind::Pattern);
}
