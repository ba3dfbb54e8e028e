use crate::test_console::TestConsole;
use crate::{Act, Control, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::stream::StreamView;
use glasskey_protocol::resp::{self, Value};

fn word(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        value => String::from_utf8_lossy(value.bytes().unwrap_or(b"unknown")).into(),
    }
}

fn field(map: &Value, name: &str) -> String {
    word(&map.items().chunks(2).find(|pair| word(&pair[0]) == name).unwrap()[1])
}

fn view(console: &mut TestConsole) -> StreamView {
    let Some(Drawing::Stream(view)) = console.view().drawing else { panic!("not a stream") };
    *view
}

/// The rest of the key and the hint of each sprite whose key starts so.
fn parts<'a>(story: &'a Story, start: &str) -> Vec<(&'a str, &'a str)> {
    let sprites = story.scene.sprites.iter();
    sprites.filter_map(|sprite| Some((sprite.key.strip_prefix(start)?, &*sprite.spot.as_ref()?.hint))).collect()
}

fn lit(story: &Story) -> Vec<&str> {
    let is_lit = |shape: &crate::Shape| shape.element().attributes[0].1.contains("gk-lit");
    let sprites = story.scene.sprites.iter().filter(|sprite| sprite.shapes.iter().any(is_lit));
    sprites.filter_map(|sprite| sprite.key.strip_prefix("entry ")).collect()
}

/// What the commands say of stream `s` and its group `g`.
struct Truth {
    ids: Vec<String>,
    pending: Vec<Vec<String>>,
    group: Value,
}

impl Truth {
    fn of(console: &mut TestConsole) -> Self {
        Self {
            ids: console.run("XRANGE s - +").items().iter().map(|entry| word(&entry.items()[0])).collect(),
            pending: console
                .run("XPENDING s g - + 1000")
                .items()
                .iter()
                .map(|row| row.items().iter().map(word).collect())
                .collect(),
            group: console.run("XINFO GROUPS s").items()[0].clone(),
        }
    }

    fn check(&self, story: &Story, line: &str) {
        // Each live entry is where XRANGE has it, counting those that the gaps stand for.
        let mut rank = 0;
        for sprite in &story.scene.sprites {
            let hint = sprite.spot.as_ref().map_or("", |spot| &spot.hint);
            if let Some((count, _)) = hint.strip_prefix("Not shown: ").and_then(|rest| rest.split_once(" more")) {
                rank += count.parse::<usize>().unwrap();
            } else if let Some(id) = sprite.key.strip_prefix("entry ") {
                let is_live =
                    ["gk-box", "gk-lit"].iter().any(|class| sprite.shapes[0].element().attributes[0].1.contains(class));
                assert_eq!(self.ids.iter().position(|other| other == id), is_live.then_some(rank), "{line}: {id}");
                rank += usize::from(is_live);
                let chip = story.scene.sprite(&format!("hold 0 {id}")).map(|chip| &chip.spot.as_ref().unwrap().hint);
                let expected = self.pending.iter().find(|row| row[0] == id).map(|row| {
                    let idle = super::idle(Default::default(), row[2].parse().unwrap());
                    let (owner, idle) = if row[1].is_empty() { ("nobody", "free") } else { (&*row[1], &*idle) };
                    format!("Acknowledge {id}. Held by {owner}, idle {idle}, delivery count {}.", row[3])
                });
                assert_eq!(chip, expected.as_ref(), "{line}");
            }
        }
        assert_eq!(rank, self.ids.len(), "{line}");
        let [id, lag, pending] = ["last-delivered-id", "lag", "pending"].map(|name| field(&self.group, name));
        let (expected, drawn) =
            (format!("Group g has read up to {id}: lag {lag}, {pending} pending"), parts(story, "group 0")[0].1);
        assert!(drawn.starts_with(&expected), "{line}: {drawn} is not {expected}");
    }
}

fn any_command(random: &mut Random, truth: &Truth) -> String {
    let mut pick = |ids: Vec<&String>| ids.get(random.below(ids.len() + 1)).map_or("7-7".into(), |id| id.to_string());
    let [id, other] = [0; 2].map(|_| pick(truth.ids.iter().collect()));
    let held = pick(truth.pending.iter().map(|row| &row[0]).collect());
    let (who, count) = (["ann", "bo", "cy", "di", "ed", "flo"][random.below(6)], 1 + random.below(8));
    let (most, sign) = (truth.ids.len().saturating_sub(random.below(9)), ["=", "~"][random.below(2)]);
    match random.below(36) {
        0 => format!("XADD s MAXLEN {sign} {most} * n 1"),
        1 => format!("XTRIM s MAXLEN {sign} {most}"),
        2 => format!("XDEL s {id} {other} {id}"),
        3 => format!("XACKDEL s g IDS 2 {held} {id}"),
        4 => format!("XDELEX s DELREF IDS 1 {held}"),
        5 | 6 => format!("XREADGROUP GROUP g {who} COUNT {count} STREAMS s >"),
        7 => format!("XREADGROUP GROUP g {who} COUNT {count} STREAMS s 0"),
        8 => format!("XREADGROUP GROUP g {who} COUNT {count} CLAIM 5000 STREAMS s >"),
        9 | 10 => format!("XACK s g {held} {id}"),
        11 => format!("XCLAIM s g {who} 3000 {held} {id}"),
        12 => format!("XAUTOCLAIM s g {who} 3000 0 COUNT {count}"),
        13 => format!("XNACK s g FAIL IDS 1 {held}"),
        14 => format!("XGROUP DELCONSUMER s g {who}"),
        15 => format!("XGROUP SETID s g {id}"),
        16 => format!("XRANGE s {id} + COUNT {count}"),
        17 => format!("XTRIM s MAXLEN {most} ACKED"),
        _ => "XADD s * n 1".into(),
    }
}

#[test]
fn the_first_step_and_the_last_agree_with_xrange_xpending_and_xinfo() {
    for seed in 0..8 {
        let (mut console, mut random) = (TestConsole::new(), Random::new(seed));
        console.query.room = [290, 520, 1200][seed as usize % 3];
        console.run(&format!("CONFIG SET stream-node-max-entries {}", 3 + seed * 2));
        console.run("XGROUP CREATE s g 0 MKSTREAM");
        for _ in 0..200 {
            console.now += 1000 * random.below(3) as i64;
            let before = Truth::of(&mut console);
            let line = any_command(&mut random, &before);
            console.run(&line);
            let (steps, nodes) = (console.steps(), view(&mut console).nodes);
            Truth::of(&mut console).check(steps.last().unwrap(), &line);
            if steps.len() > 1 {
                before.check(&steps[0], &line);
            }
            assert_eq!(nodes.to_string(), field(&console.run("XINFO STREAM s"), "radix-tree-keys"));
            let size = |story: &Story| (story.scene.width, story.scene.height);
            assert!(steps.iter().all(|step| size(step) == size(&steps[0])), "{line}");
            assert!(size(&steps[0]).0 <= console.query.room as i32, "{line}");
        }
    }
}

fn filled(len: usize) -> TestConsole {
    let mut console = TestConsole::new();
    (1..=len).for_each(|ms| _ = console.run(&format!("XADD s {ms} n {ms}")));
    console.view();
    console
}

#[test]
fn a_read_lights_what_it_returned() {
    let mut console = filled(9);
    console.run("XDEL s 4");
    for (line, expected) in [
        ("XRANGE s (2 6", &["3-0", "5-0", "6-0"][..]),
        ("XREVRANGE s 8 - COUNT 2", &["7-0", "8-0"]),
        ("XREAD COUNT 5 STREAMS s 2", &["3-0", "5-0", "6-0", "7-0", "8-0"]),
        ("XREAD STREAMS s +", &["9-0"]),
        ("XRANGE s 6 2", &[]),
    ] {
        console.run(line);
        assert_eq!(lit(&console.story()), expected, "{line}");
    }
}

#[test]
fn xadd_says_how_its_id_was_made() {
    let mut console = TestConsole::new();
    for (id, reason) in [
        ("5-1", "was given"),
        ("5-*", "first free"),
        ("*", "starts at 0"),
        ("*", "same millisecond"),
        ("9999999999999-0", "was given"),
        ("*", "behind"),
    ] {
        let made = word(&console.run(&format!("XADD s {id} a 1")));
        let story = console.story();
        assert!(story.steps[0].contains(reason) && story.steps[0].contains(&made), "{}", story.steps[0]);
    }
}

#[test]
fn an_approximate_trim_frees_only_whole_nodes() {
    let mut console = filled(350);
    console.run("XTRIM s MAXLEN ~ 120");
    assert!(console.story().steps[1].starts_with("Trimming removed 200 entries and freed 2 nodes. Some that are past"));
    console.run("XTRIM s MAXLEN 120");
    let story = console.story();
    assert_eq!(story.steps[1], "Trimming removed 30 entries but freed no node, so their bytes stay.");
    assert_eq!(story.facts, ["120 entries", "2 nodes", "30 deleted"]);
}

#[test]
fn a_claim_moves_an_entry_to_another_column() {
    let mut console = filled(2);
    console.run("XGROUP CREATE s g 0");
    console.run("XREADGROUP GROUP g ann COUNT 1 STREAMS s >");
    console.now += 60_000;
    console.run("XREADGROUP GROUP g ann STREAMS s >");
    console.view();
    console.run("XCLAIM s g bo 30000 1 2");
    let steps = console.steps();
    let x = |step: usize, key| steps[step].scene.sprite(key).unwrap().x;
    assert_eq!(
        [x(0, "hold 0 1-0"), x(1, "hold 0 1-0"), x(3, "hold 0 2-0")],
        ["column 0 0", "column 0 1", "column 0 0"].map(|key| x(0, key))
    );
    assert_eq!(steps[0].steps[1], "1-0 has been idle with ann for 60s, so it goes to bo. Its delivery count is 2.");
    assert_eq!(steps[0].steps[2], "2-0 has been idle for only 0 ms, so it stays with ann.");
}

#[test]
fn a_claimed_entry_ahead_of_the_position_is_not_told_as_new() {
    let mut console = filled(2);
    console.run("XGROUP CREATE s g 0");
    console.run("XREADGROUP GROUP g ann STREAMS s >");
    console.run("XGROUP SETID s g 0");
    console.now += 60_000;
    console.view();
    console.run("XREADGROUP GROUP g bo COUNT 1 CLAIM 5000 STREAMS s >");
    assert_eq!(
        console.story().steps[1],
        "1-0 has been idle with ann for 60s, so it goes to bo. Its delivery count is 2."
    );
}

/// Clicks a sprite that asks or moves the window.
fn click(console: &mut TestConsole, key: &str) {
    let story = console.story();
    console.query.aim.turn = console.view().turn;
    match story.scene.sprite(key).unwrap().spot.clone().unwrap().act {
        Some(Act::Ask(words)) => console.query.aim.ask = words.into_iter().map(Into::into).collect(),
        Some(Act::Go(first)) => console.query.aim.first = Some(first),
        _ => panic!("{key} does nothing"),
    }
}

#[test]
fn every_group_consumer_and_stretch_can_be_reached() {
    let mut console = filled(3000);
    (0..10).for_each(|group| _ = console.run(&format!("XGROUP CREATE s g{group} 0")));
    (10..30).for_each(|who| _ = console.run(&format!("XREADGROUP GROUP g0 c{who} COUNT 100 STREAMS s >")));
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..20 {
        let story = console.story();
        let columns = parts(&story, "column 0 ");
        seen.extend(
            columns.iter().filter_map(|(_, hint)| hint.strip_prefix("Consumer ")).map(|hint| hint[..3].to_owned()),
        );
        assert!(story.scene.height <= 620 && story.scene.sprites.len() < 80);
        click(&mut console, &format!("column 0 {}", columns.len() - 1));
    }
    assert_eq!(seen.len(), 20);
    for first in ["g4", "g8", "g0"] {
        click(&mut console, "more groups");
        assert!(parts(&console.story(), "group 0")[0].1.contains(first));
    }
    console.query.aim.first = Some(1500);
    assert_eq!(parts(&console.story(), "entry ")[1].0, "1501-0");
    click(&mut console, "gap 8");
    assert_eq!(parts(&console.story(), "entry ")[1].0, "1508-0");
}

#[test]
fn a_blocked_reader_is_shown_until_it_is_served() {
    let mut console = filled(1);
    let (reader, mut request) = (console.engine.connect(Some("Console 2".into())), Vec::new());
    resp::encode_command(&["XREAD", "BLOCK", "0", "STREAMS", "s", "$"], &mut request);
    console.engine.receive(reader, &request, console.now);
    assert_eq!(parts(&console.story(), "waiting"), [("", "blocked, waiting: Console 2")]);
    console.run("XADD s 2 n 2");
    assert!(console.story().scene.sprite("waiting").is_none());
}

#[test]
fn controls_keep_a_binary_name() {
    let mut console = filled(1);
    console.run(r#"XGROUP CREATE s "\xff" 0"#);
    console.run(r#"XREADGROUP GROUP "\xff" "\xfe" STREAMS s >"#);
    let Control::Form(fields, buttons) = &console.story().controls[2] else { panic!("a form") };
    let typed: Vec<_> = fields.iter().map(|field| field.example.clone()).collect();
    let Ok(Act::Run(commands)) = (buttons[1].act)(&typed) else { panic!("a command") };
    assert_eq!(commands[0].join(&b' '), b"XREADGROUP GROUP \xff \xfe COUNT 1 STREAMS s 0");
    assert!((buttons[2].act)(&typed).is_err(), "it holds the only pending entry");
    assert!((buttons[3].act)(&typed).is_ok());
}
