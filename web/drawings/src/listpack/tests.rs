//! The three compact drawings against the commands, through conversions in both directions.

use crate::test_console::TestConsole;
use crate::{Act, Control};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::packed::{Fate, Measure};
use glasskey_protocol::words::join;

fn encoding(console: &mut TestConsole) -> String {
    String::from_utf8_lossy(console.run("OBJECT ENCODING k").bytes().unwrap_or_default()).into()
}

#[test]
fn the_drawing_follows_random_edits() {
    let families: [&[&str]; 5] = [
        &[
            "RPUSH k $ $",
            "LPUSH k $",
            "RPOP k 3",
            "LPOP k",
            "LINSERT k AFTER $ $",
            "LINSERT k BEFORE $ $",
            "LREM k -1 $",
            "LTRIM k 1 -2",
            "LMOVE k k LEFT RIGHT",
            "LINDEX k #",
        ],
        &["SADD k $", "SADD k # $", "SREM k $", "SPOP k", "SISMEMBER k $"],
        &["SADD k #", "SADD k -#00000", "SREM k # #", "SPOP k", "SISMEMBER k #"],
        &["HSET k $ $", "HSET k $ $ $ $", "HDEL k $", "HEXPIRE k 1# FIELDS 1 $", "HPERSIST k FIELDS 1 $", "HGET k $"],
        &["ZADD k # $", "ZINCRBY k #.5 $", "ZREM k $", "ZPOPMIN k", "ZRANGE k 0 # WITHSCORES"],
    ];
    let (mut console, mut random, mut conversions) = (TestConsole::new(), Random::new(1), 0);
    console.run("CONFIG SET list-max-listpack-size 4 set-max-listpack-entries 6 hash-max-listpack-entries 6 zset-max-listpack-entries 6");
    for round in 0..30 {
        let (family, mut last) = (families[round % 5], String::new());
        console.run("DEL k");
        for _ in 0..30 {
            let letters: Vec<_> = family[random.below(family.len())]
                .chars()
                .map(|letter| match letter {
                    '$' => ["a", "b", "c", "d", "7", "300", "pear", "-70000"][random.below(8)].into(),
                    '#' => (1 + random.below(9)).to_string(),
                    other => other.to_string(),
                })
                .collect();
            let line = letters.concat();
            console.run(&line);
            let view = console.view();
            let story = view.drawing.as_ref().map(|_| console.story());
            let now = encoding(&mut console);
            if let Some(Drawing::Listpack(_) | Drawing::Intset(_) | Drawing::Quicklist(_)) = view.drawing {
                let crate::Story { title, facts, .. } = story.as_ref().unwrap();
                let variant = facts.iter().find(|fact| *fact == "listpackex");
                assert_eq!(variant.cloned().unwrap_or(title.to_lowercase()), now, "{line}");
            }
            if let Some(Drawing::Listpack(view)) = &view.drawing {
                for (header, absent) in [(&view.pack.header, Fate::Removed), (&view.pack.old_header, Fate::Added)] {
                    let size: u32 = view.pack.pieces.iter().filter(|it| it.fate != absent).map(|it| it.size).sum();
                    assert!(header.is_empty() || header[..4] == (size + 7).to_le_bytes(), "{line}");
                }
            }
            if let Some(story) = story.filter(|_| !last.is_empty() && last[..4] != now[..4]) {
                assert!(story.steps.last().unwrap().contains("became a"), "{line}: {:?}", story.steps);
                conversions += 1;
            }
            last = now;
        }
    }
    assert!(conversions > 10, "{conversions}");
}

#[test]
fn the_gauge_predicts_the_conversion() {
    for (add, is_long) in [
        ("RPUSH k m", true),
        ("SADD k m", true),
        ("SADD k m", false),
        ("SADD k 1", false),
        ("HSET k m", false),
        ("ZADD k 1 m", true),
    ] {
        let mut console = TestConsole::new();
        console.run("CONFIG SET set-max-intset-entries 9 hash-max-listpack-entries 9");
        for nth in 0.. {
            let limits = match console.view().drawing {
                Some(Drawing::Listpack(view)) => view.limits,
                Some(Drawing::Intset(view)) => view.limits[..1].to_vec(),
                _ => Vec::new(),
            };
            let tail = if is_long { "x".repeat(nth) } else { nth.to_string() };
            let broken = limits.iter().find(|limit| match limit.measure {
                Measure::Count => limit.used == limit.most,
                Measure::Longest => tail.len() as u64 + 1 > limit.most,
                Measure::Size => limit.used + tail.len() as u64 + 1 > limit.most,
            });
            console.run(&format!("{add}{tail}{}", if add.starts_with('H') { " v" } else { "" }));
            let is_compact = matches!(console.view().drawing, Some(Drawing::Listpack(_) | Drawing::Intset(_)));
            assert_eq!(is_compact, broken.is_none(), "{add} {nth}");
            if let Some(limit) = broken {
                assert!(console.story().steps.last().unwrap().contains(&limit.setting));
                break;
            }
        }
    }
}

#[test]
fn the_control_converts_and_changes_nothing_else() {
    for (make, next) in [
        ("RPUSH k a b", "quicklist"),
        ("SADD k a b", "hashtable"),
        ("SADD k 1 2", "hashtable"),
        ("HSET k f v", "hashtable"),
        ("HSETEX k EX 99 FIELDS 1 f v", "hashtable"),
        ("ZADD k 1 a", "skiplist"),
    ] {
        let mut console = TestConsole::new();
        let state = |console: &mut TestConsole| [console.run("DEBUG DIGEST"), console.run("CONFIG GET *-max-*")];
        console.run(make);
        let (controls, before) = (console.story().controls, state(&mut console));
        let Some(Control::Button(_, Act::Run(commands))) = controls.last() else { panic!("{make}") };
        commands.iter().for_each(|command| _ = console.run(&join(command)));
        assert!(console.story().steps.last().unwrap().contains("became a"), "{make}");
        assert_eq!((encoding(&mut console).as_str(), state(&mut console)), (next, before), "{make}");
    }
}

#[test]
fn a_rehearsal_ends_where_the_edit_does() {
    let (mut console, mut random, mut told) = (TestConsole::new(), Random::new(2), String::new());
    console.run("CONFIG SET list-max-listpack-size 4");
    console.run("DEBUG QUICKLIST-PACKED-THRESHOLD 20");
    console.run("RPUSH k 0 1 2 3 4 5 6 7 8 9");
    for nth in 10..150 {
        let (value, at) = (if nth % 10 == 0 { format!("{nth:020}") } else { nth.to_string() }, random.below(nth));
        let lines = [
            format!("LINSERT k AFTER {at} {value}"),
            format!("LINSERT k BEFORE {at} {value}"),
            format!("LPUSH k {value}"),
            format!("LSET k {} {value}", at / 4),
        ];
        console.run(&lines[random.below(4)]);
        told += &console.story().steps.concat();
        let view = console.view();
        if let (Some(Drawing::Quicklist(now)), glasskey_protocol::drawing::Before::Drawn(Drawing::Quicklist(was))) =
            (view.drawing, view.execution.unwrap().before)
            && let Some(last) = was.rehearsal.last()
        {
            assert_eq!((&last.nodes, &last.pack, last.index), (&now.frame.nodes, &now.frame.pack, now.frame.index));
        }
    }
    assert!(["splits in two", "they merge", "plain node", "new node opens"].iter().all(|phrase| told.contains(phrase)));
}

#[test]
fn a_quicklist_pager_names_the_elements_drawn_and_skips_none() {
    let mut console = TestConsole::new();
    console.run("CONFIG SET list-max-listpack-size 40");
    console.run(&(0..100).fold("RPUSH k".into(), |line, at| format!("{line} item:{at}")));
    console.run("LINDEX k 20");
    let mut next = None;
    while next != Some(100) {
        let story = console.story();
        let crate::Control::Pager { first, count, .. } = story.controls[0] else { panic!("no pager") };
        for at in [first, first + count - 1] {
            let label = format!("[{at}]");
            let mut shapes = story.scene.sprites.iter().flat_map(|sprite| &sprite.shapes);
            assert!(shapes.any(|shape| shape.element().text == label), "{label}");
        }
        assert!(next.is_none_or(|next| (first..first + count).contains(&next)));
        next = Some(first + count);
        (console.query.aim.turn, console.query.aim.first) = (console.view().turn, next);
    }
}
