use super::{Server, about};
use glasskey_protocol::view::{Item, KeyQuery, Query, TopicKind, View};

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
