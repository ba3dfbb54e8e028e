use super::steps::{pairs, without};
use crate::test_console::TestConsole;
use crate::{Act, Control, Scene, Shape, Story};
use glasskey_engine::random::Random;
use glasskey_language::readable::number;
use glasskey_protocol::drawing::skiplist::{SkiplistView, Task};
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::resp::Value;

/// Members `m0`, `m1`... with scores below `spread`, so that some tie.
fn filled(len: usize, spread: usize) -> TestConsole {
    let (mut console, mut random) = (TestConsole::new(), Random::new(len as u64));
    console.run("CONFIG SET zset-max-listpack-entries 0");
    let pairs: String = (0..len).map(|nth| format!(" {} m{nth}", random.below(spread))).collect();
    console.run(&format!("ZADD z{pairs}"));
    console.run("ZCARD z");
    console
}

fn now(console: &mut TestConsole) -> SkiplistView {
    let Some(Drawing::Skiplist(view)) = console.view().drawing else { panic!("not a skiplist") };
    *view
}

fn before(console: &mut TestConsole) -> SkiplistView {
    let Before::Drawn(Drawing::Skiplist(view)) = console.view().execution.unwrap().before else { panic!("not seen") };
    *view
}

fn figure(text: &str) -> i64 {
    text.replace(',', "").parse().unwrap()
}

/// The nodes that are drawn, and those that the bands say they hide.
fn accounted(scene: &Scene) -> i64 {
    let count = |sprite: &crate::Sprite| match sprite.key.split(' ').next() {
        Some("node") => 1,
        Some("band") => figure(sprite.texts("gk-upright")[0].trim_end_matches(" more")),
        _ => 0,
    };
    scene.sprites.iter().map(count).sum()
}

fn last(story: &Story) -> &str {
    story.steps.last().unwrap()
}

#[test]
fn the_spans_that_are_drawn_add_up_to_the_rank() {
    let mut random = Random::new(1);
    for len in [1, 3, 18, 200, 3000] {
        let mut console = filled(len, len / 2 + 1);
        for _ in 0..12 {
            console.query.room = [290, 520, 1500][random.below(3)];
            let member = random.below(len);
            let Value::Integer(rank) = console.run(&format!("ZRANK z m{member}")) else { panic!() };
            let story = console.story();
            let sum = story.scene.sprite("tally").unwrap().texts("gk-marked")[0];
            let (terms, total) = sum.split_once(" = ").unwrap_or((sum, sum));
            assert_eq!(figure(total), rank);
            assert!(terms.starts_with('…') || terms.split(" + ").map(figure).sum::<i64>() == rank, "{sum}");

            let Value::Integer(reversed) = console.run(&format!("ZREVRANK z m{member}")) else { panic!() };
            assert!(last(&console.story()).contains(&format!("= {}.", number(reversed as u64))));
        }
    }
}

#[test]
fn a_traced_range_is_the_reply() {
    let mut random = Random::new(2);
    for (len, spread) in [(9, 5), (300, 100), (300, 1)] {
        let mut console = filled(len, spread);
        let Value::Array(all) = console.run("ZRANGE z 0 -1") else { panic!() };
        for _ in 0..60 {
            let [a, b, offset] = [spread + 2, spread + 2, 5].map(|most| random.below(most));
            let [i, j] = [len; 2].map(|most| random.below(most));
            let line = match random.below(7) {
                0 => format!("ZRANGE z {i} -{j}"),
                1 => format!("ZREVRANGE z {i} {j}"),
                2 => format!("ZRANGEBYSCORE z ({a} +inf"),
                3 => format!("ZRANGE z {a} {b} BYSCORE REV LIMIT {offset} 7"),
                4 => format!("ZRANGEBYLEX z [m{i} (m{j}"),
                5 => format!("ZREVRANGEBYLEX z + [m{j} LIMIT {offset} 20"),
                _ => format!("ZREVRANGEBYSCORE z {a} -inf"),
            };
            let (reply, trace) = (console.run(&line), now(&mut console).trace);
            let mut traced = all[trace.start as usize..trace.end as usize].to_vec();
            if trace.is_reverse {
                traced.reverse();
            }
            assert_eq!((trace.task, Value::Array(traced)), (Task::Read, reply), "{line}");

            let (count, ends) = (console.run(&format!("ZCOUNT z {a} {b}")), now(&mut console).trace.searches);
            assert_eq!(count, Value::Integer(ends[1].passed.saturating_sub(ends[0].passed).into()));
        }
    }
}

#[test]
fn every_step_of_a_write_accounts_for_every_node_and_fits() {
    let mut random = Random::new(3);
    for len in [2, 12, 40, 1500] {
        let mut console = filled(len, 1000);
        for round in 0..24 {
            console.query.room = [290, 520, 900][random.below(3)];
            console.run(&format!("ZADD z 1 a{round} 500 b{round} 999 c{round} 2000 d{round}"));
            let old = i64::from(now(&mut console).len);
            let (score, member) = (random.below(1000), random.below(len));
            let line = match round % 8 {
                0 => format!("ZADD z {score} new{round}"),
                1 => format!("ZINCRBY z {score} b{round}"),
                2 => format!("ZREM z nobody m{member} a{round}"),
                3 => "ZPOPMIN z 2".into(),
                4 => "BZMPOP 0 1 z MAX COUNT 2".into(),
                5 => format!("ZREMRANGEBYSCORE z {score} ({}", score + 200),
                6 => "ZREMRANGEBYRANK z 1 2".into(),
                _ => format!("ZADD z GT {score} b{round}"),
            };
            console.run(&line);
            let (new, steps) = (i64::from(now(&mut console).len), console.steps());
            assert!(steps.len() > 1, "{line}");
            assert_eq!((accounted(&steps[0].scene), accounted(&steps[steps.len() - 1].scene)), (old, new), "{line}");
            for Story { scene, .. } in &steps {
                assert_eq!(scene.height, steps[0].scene.height);
                for sprite in &scene.sprites {
                    let right = |shape: &Shape| if let Shape::Box { x, width, .. } = shape { x + width } else { 0 };
                    assert!(
                        sprite.shapes.iter().all(|shape| sprite.x + right(shape) <= scene.width),
                        "{line}: {}",
                        sprite.key
                    );
                }
            }
        }
    }
}

#[test]
fn the_coins_give_the_height_and_the_search_gives_the_place() {
    let (mut console, mut tallest) = (filled(50, 100), 0);
    for nth in 0..80 {
        console.run(&format!("ZADD z {nth} new{nth}"));
        let (sought, view) = (before(&mut console).trace, now(&mut console));
        let node = view.node(view.trace.end).unwrap();
        assert_eq!(pairs(sought.lookup.unwrap().coins).len(), node.links.len());
        // A move's second search is worked out from the list after it, as this one can be.
        assert_eq!(without(&view, node.position).unwrap().trace.searches[0].hops, sought.searches[0].hops);
        assert_eq!(console.run(&format!("ZRANK z new{nth}")), Value::Integer(sought.searches[0].passed.into()));
        tallest = tallest.max(node.links.len());
    }
    assert!(tallest > 2);
}

#[test]
fn a_score_is_answered_by_the_hash_table_alone() {
    let mut console = filled(140, 1000);
    for nth in 0..140 {
        let Value::Bulk(score) = console.run(&format!("ZSCORE z m{nth}")) else { panic!() };
        let (view, story) = (now(&mut console), console.story());
        let bucket = &view.table.buckets[(view.trace.lookup.unwrap().bucket - view.table.first) as usize];
        assert!(bucket.entries.iter().any(|entry| entry.member.bytes[..] == *format!("m{nth}").as_bytes()));
        assert!(view.trace.searches.is_empty());
        assert!(last(&story).contains(&format!("the score is {}.", score.escape_ascii())));
    }
}

#[test]
fn the_form_traces_without_running_and_refuses_a_bad_score() {
    let mut console = filled(30, 100);
    let Some(Control::Form(_, buttons)) = console.story().controls.pop() else { panic!() };
    assert!((buttons[1].act)(&["".into(), "nan".into()]).is_err());
    let Ok(Act::Ask(words)) = (buttons[1].act)(&["".into(), " 50 ".into()]) else { panic!() };
    let Value::Integer(below) = console.run("ZCOUNT z -inf (50") else { panic!() };
    console.run("ZCARD z");
    (console.query.aim.turn, console.query.aim.ask) =
        (console.view().turn, words.into_iter().map(Into::into).collect());
    assert!(last(&console.story()).contains(&format!("= {below}.")));
}
