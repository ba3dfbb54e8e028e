use super::Server;
use crate::inspect::index::order;
use crate::random::Random;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Content, Place, Query, Row, TreeQuery, TreeView, View, folders};

fn glance(server: &mut Server, query: &TreeQuery) -> TreeView {
    let View::Tree(view) = server.look(Query::Tree(query.clone())) else { panic!("not a tree") };
    view
}

fn settled(server: &mut Server, query: &TreeQuery) -> TreeView {
    (0..1000).map(|_| glance(server, query)).find(|view| view.complete).expect("the index catches up")
}

/// Every row, fetched a few at a time.
fn rows(server: &mut Server, query: &TreeQuery) -> Vec<Row> {
    let mut rows = Vec::new();
    loop {
        let view = settled(server, &TreeQuery { first: rows.len() as u32, count: 131, ..query.clone() });
        rows.truncate(view.first as usize);
        rows.extend(view.rows);
        if rows.len() == view.total_rows as usize {
            return rows;
        }
    }
}

fn outline(server: &mut Server, query: &TreeQuery) -> Vec<String> {
    let line = |row: &Row| "  ".repeat(row.depth as usize) + &row.path.bytes.escape_ascii().to_string();
    rows(server, query).iter().map(line).collect()
}

fn name(random: &mut Random) -> Vec<u8> {
    (0..random.below(7)).map(|_| b":::ab019\xff"[random.below(9)]).collect()
}

#[test]
fn the_tree_equals_keys_under_random_changes() {
    let (mut server, mut random) = (Server::new(), Random::new(3));
    server.run("DEBUG SET-ACTIVE-EXPIRE 0");
    for round in 0..40 {
        let filter = ["", "", "*1*", "a?*", "1*", ":1*"][random.below(6)];
        let mut query =
            TreeQuery { filter: Bytes::from(filter), count: 30, flat: round % 3 == 0, ..TreeQuery::default() };
        let (changes, looks) = ([3, 40, 700][random.below(3)], random.below(2) == 0);
        for _ in 0..changes {
            let key = name(&mut random);
            match random.below(1500) {
                0 => server.run(["FLUSHDB", "SWAPDB 0 1"][round % 2]),
                1..600 => server.call(&[&b"DEL"[..], &key]),
                600..700 => server.call(&[&b"PSETEX"[..], &key, b"1", b"v"]),
                _ => server.call(&[&b"SET"[..], &key, b"v"]),
            };
            if looks && random.below(20) == 0 {
                glance(&mut server, &query);
            }
        }
        server.now += 2;
        let mut keys = server.list(&format!("KEYS {}", if filter.is_empty() { "*" } else { filter }));
        keys.sort_by(|left, right| order(left, right));
        query.toggled = keys.iter().flat_map(|key| folders(key)).map(|path| (Bytes::from(path), true)).collect();
        query.toggled.sort();
        query.toggled.dedup();
        // The first reading meets the keys that have expired unreaped.
        rows(&mut server, &query);
        let rows = rows(&mut server, &query);
        let shown = rows.iter().filter(|row| matches!(row.content, Content::Key(_))).map(|row| &row.path.bytes);
        assert!(shown.eq(&keys), "round {round}");
        for (number, row) in rows.iter().enumerate().step_by(61) {
            if let Content::Folder { keys: count, .. } = row.content {
                assert_eq!(count as usize, keys.iter().filter(|key| key.starts_with(&row.path.bytes)).count());
            }
            let view = glance(&mut server, &TreeQuery { find: Some(row.place()), ..query.clone() });
            assert_eq!(view.found, Some(number as u32));
        }
    }
}

#[test]
fn a_few_keys_are_all_in_sight_in_natural_order() {
    let mut server = Server::new();
    server.run(r#"MSET user:10 v user:9 v user v user: v user2 v :a v a::b v a::c v "" v "\xff" v lone:key:1 v"#);
    let expected = [
        "",
        ":a",
        "a:",
        "  a::",
        "    a::b",
        "    a::c",
        "lone:key:1",
        "user:",
        "  user:",
        "  user:9",
        "  user:10",
        "user",
        "user2",
        "\\xff",
    ];
    assert_eq!(outline(&mut server, &TreeQuery::default()), expected);
    let filtered = TreeQuery { filter: Bytes::from("ER:1"), ..TreeQuery::default() };
    assert_eq!(outline(&mut server, &filtered), ["user:10"]);
}

#[test]
fn a_large_folder_starts_closed_and_the_window_keeps_to_its_anchor() {
    let mut server = Server::new();
    server.run("MSET small:1 v small:2 v");
    for n in 100..400 {
        server.run(&format!("SET big:{n} v"));
    }
    assert_eq!(outline(&mut server, &TreeQuery::default()), ["big:", "small:", "  small:1", "  small:2"]);
    let anchor = Some((Place { path: Bytes::from("big:200"), folder: false }, 101));
    let query =
        TreeQuery { toggled: vec![(Bytes::from("big:"), true)], first: 101, count: 5, anchor, ..TreeQuery::default() };
    server.run("MSET big:1 v big:2 v big:201 w");
    let view = settled(&mut server, &query);
    assert_eq!((view.first, view.anchor, &view.rows[0].path.bytes[..]), (103, Some(103), &b"big:200"[..]));
    assert!(view.rows.iter().map(|row| row.change.is_some()).eq([false, true, false, false, false]));
}

#[test]
fn one_change_does_not_start_the_reading_again() {
    let (mut server, query) = (Server::new(), TreeQuery::default());
    for n in 0..500 {
        server.run(&format!("SET k{n} v"));
    }
    assert!(!glance(&mut server, &query).complete);
    settled(&mut server, &query);
    server.run("RENAME k1 other");
    let view = glance(&mut server, &query);
    assert_eq!((view.complete, view.matches), (true, 500));
}

#[test]
fn a_long_key_is_cut_unless_asked_for() {
    let mut server = Server::new();
    let key = "long:".repeat(20_000);
    server.run(&format!("SET {key} v"));
    let path =
        |server: &mut Server, uncut| settled(server, &TreeQuery { uncut, ..TreeQuery::default() }).rows.remove(0).path;
    assert!(path(&mut server, None).is_cut());
    assert_eq!(path(&mut server, Some(0)).bytes, key.as_bytes());
}

#[test]
fn key_browsers_that_take_turns_each_get_to_the_end() {
    let mut server = Server::new();
    for db in [1, 0] {
        server.run(&format!("SELECT {db}"));
        server.run("DEBUG POPULATE 1000");
    }
    let queries = [(1, 0, "key:1*"), (2, 0, "key:22*"), (3, 1, "")].map(|(viewer, db, filter)| TreeQuery {
        viewer,
        db,
        filter: Bytes::from(filter),
        ..TreeQuery::default()
    });
    let round = |server: &mut Server| {
        queries
            .each_ref()
            .map(|query| Some(glance(server, query)).filter(|view| view.complete).map(|view| view.matches))
    };
    assert!((0..200).any(|_| round(&mut server) == [Some(111), Some(11), Some(1000)]));
    server.run("DEL key:1 key:22");
    assert_eq!(round(&mut server), [Some(110), Some(10), Some(1000)]);
}

#[test]
fn a_type_filter_follows_a_key_that_changes_its_type() {
    let mut server = Server::new();
    for line in ["DEBUG POPULATE 300", "SADD a:1 m", "SADD a:2 m", "RPUSH a:3 m"] {
        server.run(line);
    }
    let query = TreeQuery { kind: "set".into(), flat: true, ..TreeQuery::default() };
    assert_eq!(outline(&mut server, &query), ["a:1", "a:2"]);
    server.run("SUNIONSTORE a:3 a:1");
    server.run("SET a:1 v");
    assert_eq!(outline(&mut server, &query), ["a:2", "a:3"]);
    assert_eq!(outline(&mut server, &TreeQuery { filter: Bytes::from("*3"), ..query }), ["a:3"]);
}

#[test]
fn a_search_says_how_far_it_has_got_and_finds_a_whole_name_at_once() {
    let mut server = Server::new();
    server.run("DEBUG POPULATE 5000");
    for indexed in [false, true] {
        let query = TreeQuery { filter: Bytes::from("key:4999"), count: 9, ..TreeQuery::default() };
        let views: Vec<_> = (0..40).map(|_| glance(&mut server, &query)).take_while(|view| !view.complete).collect();
        assert!(views.iter().all(|view| view.rows.len() == 1 && view.searched.is_some_and(|keys| keys <= 5000)));
        assert!(views.len() > 1 && views.is_sorted_by_key(|view| view.searched));
        assert_eq!(views.len() < 10, indexed);
        assert_eq!(settled(&mut server, &TreeQuery::default()).matches, 5000);
    }
}

#[test]
fn keys_that_come_and_go_during_the_first_reading_are_followed() {
    let (mut server, mut random) = (Server::new(), Random::new(5));
    server.run("DEBUG POPULATE 2000");
    let query = TreeQuery { flat: true, count: 5, ..TreeQuery::default() };
    while glance(&mut server, &query).searched.is_some() {
        server.run(&format!("DEL key:{}", random.below(2000)));
        server.run(&format!("SET key:{} v", random.below(3000)));
    }
    let mut keys = server.list("KEYS *");
    keys.sort_by(|left, right| order(left, right));
    assert_eq!(settled(&mut server, &query).matches as usize, keys.len());
    assert!(rows(&mut server, &query).iter().map(|row| &row.path.bytes).eq(&keys));
}

#[test]
fn a_closed_folder_flashes_for_its_keys() {
    let mut server = Server::new();
    server.run("MSET a:1 v a:2 v b:1 v b:2 v");
    let query = TreeQuery { toggled: vec![(Bytes::from("a:"), false)], ..TreeQuery::default() };
    rows(&mut server, &query);
    server.run("MSET a:1 w b:2 w");
    assert!(rows(&mut server, &query).iter().map(|row| row.change.is_some()).eq([true, false, false, true]));
    server.now += 1000;
    assert!(rows(&mut server, &query).iter().all(|row| row.change.is_none()));
}

#[test]
fn the_order_is_total_and_keeps_each_folder_together_behind_its_path() {
    let mut random = Random::new(9);
    let stems = [vec![], b":".repeat(7), b"a".repeat(253)];
    let mut names: Vec<_> = (0..400).map(|n| [&stems[n % 3][..], &name(&mut random)].concat()).collect();
    names.extend(names.clone().iter().flat_map(|name| folders(name).map(Vec::from)));
    names.sort_by(|left, right| order(left, right));
    names.dedup();
    for (at, name) in names.iter().enumerate() {
        assert!(names[at + 1..].iter().all(|later| order(name, later).is_lt() && order(later, name).is_gt()));
        if folders(name).last() == Some(name) {
            let inside = |other: &&Vec<u8>| other.starts_with(name);
            assert_eq!(names[at..].iter().take_while(inside).count(), names.iter().filter(inside).count());
        }
    }
}

#[test]
fn folders_come_before_plain_keys_and_typing_finds_either() {
    let mut server = Server::new();
    server.run("MSET 0a v 1b v zebra v app:a v app:z:1 v app:z:2 v web:1 v web:2 v");
    let rows = [
        "app:",
        "  app:z:",
        "    app:z:1",
        "    app:z:2",
        "  app:a",
        "web:",
        "  web:1",
        "  web:2",
        "0a",
        "1b",
        "zebra",
    ];
    assert_eq!(outline(&mut server, &TreeQuery::default()), rows);
    for (typed, row) in [("w", "web:"), ("ze", "zebra"), ("1", "1b"), ("app:z", "  app:z:"), ("app:a", "  app:a")] {
        let find = Some(Place { path: Bytes::from(typed), folder: false });
        let found = glance(&mut server, &TreeQuery { find, ..TreeQuery::default() }).found;
        assert_eq!(rows[found.unwrap() as usize], row);
    }
    let filtered = TreeQuery { filter: Bytes::from("app:[az]*"), flat: true, ..TreeQuery::default() };
    assert_eq!(outline(&mut server, &filtered), ["app:z:1", "app:z:2", "app:a"]);
}

#[test]
fn a_filter_for_keys_with_no_ttl_follows_each_change_of_one() {
    let mut server = Server::new();
    for line in ["MSET a v b v", "SET c v EX 100", "SET d v EX 100"] {
        server.run(line);
    }
    outline(&mut server, &TreeQuery::default());
    let query = TreeQuery { expires: Some(false), ..TreeQuery::default() };
    assert_eq!(outline(&mut server, &query), ["a", "b"]);
    for line in ["EXPIRE a 100", "PERSIST c", "GETEX d PERSIST"] {
        server.run(line);
    }
    assert_eq!(outline(&mut server, &query), ["b", "c", "d"]);
}
