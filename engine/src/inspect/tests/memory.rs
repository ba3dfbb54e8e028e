use super::Server;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{MemoryQuery, MemoryView, Query, Usage, View};

fn glance(server: &mut Server, query: &MemoryQuery) -> MemoryView {
    let View::Memory(view) = server.look(Query::Memory(query.clone())) else { panic!("not a memory view") };
    *view
}

fn counted(server: &mut Server, query: &MemoryQuery) -> MemoryView {
    (0..2000).map(|_| glance(server, query)).find(|view| view.progress.is_none()).expect("the count ends")
}

fn sum(usage: &Usage) -> (u32, u32) {
    usage.iter().fold((0, 0), |(keys, memory), share| (keys + share.keys, memory + share.memory))
}

/// The keys that match, and what MEMORY USAGE says of them.
fn usage(server: &mut Server, pattern: &str) -> (u32, u32) {
    let keys = server.list(&format!("KEYS {pattern}"));
    let each = |key: &Vec<u8>| server.text(&format!("MEMORY USAGE {}", key.escape_ascii())).parse::<u32>().unwrap();
    (keys.len() as u32, keys.iter().map(each).sum())
}

#[test]
fn every_figure_agrees_with_memory_usage() {
    let mut server = Server::new();
    for n in 0..300 {
        server.run(&format!("HSET user:{}:profile f{n} v", n % 7));
        server.run(&format!("RPUSH user:{n} {n}"));
        server.run(&format!("SET lone{n}:x v"));
    }
    server.run("SETRANGE zz:blob 100000 x");
    server.run("MSET plain v user v user: v");
    let view = counted(&mut server, &MemoryQuery::default());
    assert_eq!(sum(&view.total), usage(&mut server, "*"));
    assert!(view.total.iter().map(|share| &share.kind).eq(["string", "list", "hash"]));
    assert_eq!((view.folders.len(), view.other_folders, sum(&view.loose).0), (24, 278, 2));
    assert_eq!([&view.folders[0].0[..], &view.folders[1].0], [&b"zz:"[..], b"user:"]);
    for (path, share) in &view.folders {
        assert_eq!(sum(share), usage(&mut server, &format!("{}*", path.escape_ascii())));
    }
    let parts = view.folders.iter().map(|(_, usage)| usage).chain([&view.others, &view.loose]);
    assert_eq!(sum(&parts.flatten().cloned().collect()), sum(&view.total));
    let (name, info) = &view.biggest[0];
    assert_eq!((&name.bytes[..], info.len, &*info.encoding), (&b"zz:blob"[..], 100_001, "raw"));
    assert!(view.biggest.len() == 50 && view.biggest.iter().rev().is_sorted_by_key(|(_, info)| info.memory));

    let inside = MemoryQuery { prefix: Bytes::from("user:"), ..MemoryQuery::default() };
    let view = counted(&mut server, &inside);
    assert_eq!((sum(&view.total), view.folders.len(), sum(&view.loose).0), (usage(&mut server, "user:*"), 7, 301));
    let hashes = counted(&mut server, &MemoryQuery { kind: "hash".into(), ..inside });
    assert_eq!(sum(&hashes.total), usage(&mut server, "*profile"));
}

#[test]
fn a_short_count_follows_each_change_and_a_long_one_waits_to_be_asked() {
    let (mut server, query) = (Server::new(), MemoryQuery::default());
    assert_eq!(sum(&glance(&mut server, &query).total).0, 0);
    server.run("SET k v");
    assert_eq!(sum(&glance(&mut server, &query).total).0, 1);
    server.run("DEBUG POPULATE 999");
    assert_eq!(sum(&counted(&mut server, &query).total).0, 1000);
    server.run("DEL k");
    let view = glance(&mut server, &query);
    assert_eq!((view.stale, view.progress, sum(&view.total).0), (true, None, 1000));
    let again = MemoryQuery { round: 1, ..query };
    let view = glance(&mut server, &again);
    assert!(view.progress.is_some_and(|done| done < 200) && sum(&view.total).0 == 1000);
    let view = counted(&mut server, &again);
    assert_eq!((view.stale, sum(&view.total).0), (false, 999));
}

#[test]
fn names_with_no_colon_are_grouped_by_what_they_share() {
    let mut server = Server::new();
    for n in 0..60 {
        server.run(&format!("MSET celery-task-meta-{n} v com.shop.{}.{n} v {n}f-9c v", ["cart", "user"][n % 2]));
        server.run(&format!("MSET rate_limit_{n} v rate_limit:{n} v app:job_{n} v"));
    }
    let prefixes = |server: &mut Server, prefix: &str| {
        let view = counted(server, &MemoryQuery { prefix: Bytes::from(prefix), ..MemoryQuery::default() });
        let mut found = Vec::new();
        for (path, share) in &view.folders {
            assert_eq!(sum(share), usage(server, &format!("{}*", path.escape_ascii())));
            found.push(path.escape_ascii().to_string());
        }
        found.sort();
        (found.join(" "), sum(&view.loose).0)
    };
    assert_eq!(prefixes(&mut server, ""), ("app: celery-task-meta- com.shop. rate_limit: rate_limit_".into(), 60));
    assert_eq!(prefixes(&mut server, "com.shop."), ("com.shop.cart. com.shop.user.".into(), 0));
    assert_eq!(prefixes(&mut server, "app:"), ("app:job_".into(), 0));
    assert_eq!(prefixes(&mut server, "rate_limit_"), (String::new(), 60));
}

#[test]
fn keys_with_a_ttl_and_other_databases_are_weighed_too() {
    let mut server = Server::new();
    for line in ["SELECT 5", "RPUSH far a b c"] {
        server.run(line);
    }
    let far = usage(&mut server, "*").1;
    for line in ["SELECT 0", "MSET kept:1 v kept:2 v", "SET brief v EX 100"] {
        server.run(line);
    }
    let view = counted(&mut server, &MemoryQuery::default());
    assert_eq!((view.weights[0], view.weights[5]), (sum(&view.total).1, far));
    assert_eq!(sum(&view.expiring), usage(&mut server, "brief"));
    let lasting = counted(&mut server, &MemoryQuery { expires: Some(false), ..MemoryQuery::default() });
    assert_eq!((sum(&lasting.total), lasting.biggest.len()), (usage(&mut server, "kept*"), 2));
}
