use crate::test_console::TestConsole;
use crate::{Act, Control, Shape, Story};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::table::TableView;
use glasskey_protocol::resp::Value;
use std::collections::BTreeSet;

/// How to add, delete, look up, scan and list, in a set, a hash and the keyspace. `#` is the name.
const FAMILIES: [[&str; 5]; 3] = [
    ["SADD t #", "SREM t #", "SISMEMBER t #", "SSCAN t #", "SMEMBERS t"],
    ["HSET t # v", "HDEL t #", "HEXISTS t #", "HSCAN t # NOVALUES", "HKEYS t"],
    ["SET # v", "DEL #", "EXISTS #", "SCAN #", "KEYS *"],
];

struct Bench {
    console: TestConsole,
    family: [&'static str; 5],
    seed: u64,
}

impl Bench {
    fn all() -> impl Iterator<Item = Self> {
        FAMILIES.into_iter().map(|family| {
            let mut console = TestConsole::new();
            console.run("CONFIG SET hash-max-listpack-entries 0 set-max-listpack-entries 0 activerehashing no");
            let mut bench = Self { console, family, seed: 7 };
            bench.run(0, "keep");
            bench
        })
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) % bound
    }

    fn line(&mut self, line: &str) -> Value {
        let reply = self.console.run(line);
        self.console.query.key = (self.family != FAMILIES[2]).then(|| b"t".to_vec().into());
        reply
    }

    fn run(&mut self, verb: usize, name: &str) -> Value {
        self.line(&self.family[verb].replace('#', name))
    }

    /// One of a long run of writes that fills and empties the table by turns.
    fn churn(&mut self, round: u64, names: u64) {
        let name = format!("n{}", self.below(names));
        self.run(usize::from(round % (5 * names) >= names), &name);
    }

    fn view(&mut self) -> TableView {
        let Some(Drawing::Table(view)) = self.console.view().drawing else { panic!("not a table") };
        *view
    }

    /// Whether there was such a button.
    fn press(&mut self, label: &str) -> bool {
        let commands = self.console.story().controls.into_iter().find_map(|control| match control {
            Control::Button(text, Act::Run(commands)) if text.starts_with(label) => Some(commands),
            _ => None,
        });
        for command in commands.iter().flatten() {
            self.line(str::from_utf8(&command.join(&b' ')).unwrap());
        }
        commands.is_some()
    }
}

fn names(reply: &Value) -> Vec<String> {
    reply.items().iter().map(|name| String::from_utf8(name.bytes().unwrap().into()).unwrap()).collect()
}

fn drawn(story: &Story, class: &str) -> BTreeSet<String> {
    story.scene.sprites.iter().flat_map(|sprite| sprite.texts(class)).map(String::from).collect()
}

#[test]
fn the_drawn_buckets_hold_exactly_the_members_each_where_its_hash_leads() {
    for mut bench in Bench::all() {
        bench.console.query.room = 900;
        let mut rehashes = 0;
        for round in 0..300 {
            bench.churn(round, 15);
            let (view, story) = (bench.view(), bench.console.story());
            assert_eq!(drawn(&story, "gk-name"), names(&bench.run(4, "")).into_iter().collect());
            for table in view.old.iter().chain([&view.main]) {
                let is_home =
                    |at: u32| table.buckets[at as usize].nodes.iter().all(|node| table.index(node.hash) == at);
                assert!((0..table.size).all(is_home));
            }
            rehashes += usize::from(view.old.is_some());
        }
        assert!(rehashes > 10);
    }
}

#[test]
fn a_search_has_a_step_for_each_comparison_and_ends_as_the_command_replies() {
    for mut bench in Bench::all() {
        for round in 0..400 {
            bench.churn(round, 80);
            let name = format!("n{}", bench.below(80));
            let is_there = bench.run(2, &name) == Value::Integer(1);
            let (probe, steps) = (bench.view().probe.unwrap(), bench.console.story().steps);
            let count = |words: &str| steps[..steps.len() - 1].iter().filter(|step| step.contains(words)).count();
            assert_eq!((probe.is_found, count(": found.")), (is_there, usize::from(is_there)), "{steps:?}");
            assert_eq!(count("” is not “") + count(": found."), probe.comparisons as usize, "{steps:?}");
        }
    }
}

#[test]
fn the_traced_buckets_give_the_reply_and_the_cursor_of_a_scan() {
    for mut bench in Bench::all() {
        let (mut cursor, mut both_tables) = ("0".to_owned(), 0);
        for round in 0..600 {
            bench.churn(round, 100);
            let options = format!("COUNT {} MATCH {}", 1 + bench.below(4), ["*", "*1*"][bench.below(2) as usize]);
            let reply = bench.line(&format!("{} {options}", bench.family[3].replace('#', &cursor)));
            cursor = String::from_utf8(reply.items()[0].bytes().unwrap().into()).unwrap();
            let (call, replied) = (bench.view().scan.unwrap(), names(&reply.items()[1]));
            assert_eq!((call.next, call.returned as usize), (cursor.parse().ok(), replied.len()));
            let returned = call.visits.iter().flat_map(|(_, bucket)| &bucket.nodes).filter(|node| node.is_marked);
            let returned: Vec<_> = returned.map(|node| str::from_utf8(&node.name.bytes).unwrap()).collect();
            if call.visits.len() as u32 == call.visited {
                assert_eq!(returned, replied);
            }
            if call.visited <= 14 {
                assert_eq!(drawn(&bench.console.story(), "gk-returned"), replied.into_iter().collect());
            }
            both_tables += usize::from(call.visits.iter().any(|(in_old, _)| *in_old));
        }
        assert!(both_tables > 20);
    }
}

#[test]
fn the_controls_grow_a_table_scan_it_and_finish_its_rehash_without_changing_it() {
    for mut bench in Bench::all() {
        assert!(bench.press("Add 4 "));
        assert!(bench.console.story().steps.last().unwrap().contains("grows from 4 buckets to 8"));
        let members = |bench: &mut Bench| names(&bench.run(4, "")).into_iter().collect::<BTreeSet<_>>();
        let (before, mut seen) = (members(&mut bench), BTreeSet::new());
        let mut goes_on = bench.press("Start a scan");
        while goes_on {
            seen.extend(drawn(&bench.console.story(), "gk-returned"));
            goes_on = bench.press("Next call");
        }
        assert_eq!(seen, before);
        bench.run(2, "keep");
        let presses = (0..5).take_while(|_| bench.press("Advance")).count();
        assert!((1..=2).contains(&presses) && bench.view().old.is_none());
        assert!(bench.console.story().steps.concat().contains("The rehash is over"));
        assert_eq!(members(&mut bench), before);
    }
}

#[test]
fn a_write_says_which_bucket_it_moved_and_shows_where_its_entries_went() {
    for mut bench in Bench::all() {
        (1..65).for_each(|number| _ = bench.run(0, &format!("n{number}")));
        for number in 65..85 {
            let before = bench.view();
            let due = before.due.unwrap();
            bench.run(0, &format!("n{number}"));
            let story = bench.console.story();
            assert!(story.steps.last().unwrap().contains(&format!("moved old bucket {due},")), "{:?}", story.steps);
            for node in &before.old.unwrap().bucket(due).unwrap().nodes {
                let (line, name) =
                    (format!("new bucket {}:", node.hash & 127), str::from_utf8(&node.name.bytes).unwrap());
                assert!(story.outline.iter().any(|text| text.starts_with(&line) && text.contains(name)));
            }
        }
    }
}

#[test]
fn a_table_that_replaces_another_is_not_said_to_have_grown() {
    let mut bench = Bench::all().next().unwrap();
    bench.line("SADD other a b c d e f g h i");
    bench.line("RENAME other t");
    assert!(bench.console.story().steps.concat().starts_with("After RENAME, the key holds a table of 9 members"));
}

#[test]
fn background_work_is_owned_up_to() {
    let mut bench = Bench::all().last().unwrap();
    bench.line("CONFIG SET activerehashing yes");
    assert!(bench.press("Add 4 "));
    bench.console.engine.tick(bench.console.now + 1000);
    assert!(bench.console.story().steps.last().unwrap().contains("already complete. Background work"));
}

#[test]
fn a_large_table_stays_within_its_room() {
    let mut bench = Bench::all().last().unwrap();
    for line in ["DEBUG POPULATE 40000", "GET key:7", "SCAN 0 COUNT 50000", "SCAN 9 COUNT 30", "DEL key:9"] {
        bench.line(line);
        for room in [290, 520, 1500] {
            bench.console.query.room = room;
            for Story { scene, .. } in bench.console.steps() {
                let shapes =
                    scene.sprites.iter().flat_map(|sprite| sprite.shapes.iter().map(move |shape| (sprite, shape)));
                assert!(shapes.clone().count() < 700 && scene.height < 700);
                for (sprite, shape) in shapes {
                    if let Shape::Box { x, y, width, height, .. } = shape {
                        assert!(sprite.x + x + width <= room as i32 && sprite.y + y + height <= scene.height, "{line}");
                    }
                }
            }
        }
    }
}
