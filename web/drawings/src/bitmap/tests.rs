//! What is drawn, against what the commands reply.

use super::calendar::Month;
use crate::test_console::TestConsole;
use crate::{Act, Story};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::bitmap::month_of;
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::{Query, View};

/// The offsets of the bits that are lit and show this digit.
fn lit(story: &Story, digit: &str) -> Vec<i64> {
    let bits = story.scene.sprites.iter().filter(|sprite| sprite.texts("gk-large") == [digit]);
    bits.flat_map(|sprite| sprite.texts("gk-lit-offset")).map(|offset| offset.parse().unwrap()).collect()
}

#[test]
fn lit_bits_agree_with_bitcount_and_bitpos() {
    let mut console = TestConsole::new();
    console.run(r#"SET b "\x00\xffa\x10\x00z""#);
    for (unit, ends) in [("BYTE", [-9, -3, -1, 0, 2, 7]), ("BIT", [-50, -13, -1, 3, 21, 60])] {
        for (start, end) in ends.into_iter().flat_map(|start| ends.map(|end| (start, end))) {
            let count = console.run(&format!("BITCOUNT b {start} {end} {unit}"));
            assert_eq!(count, Value::Integer(lit(&console.story(), "1").len() as i64), "{start} {end} {unit}");
            for bit in ["0", "1"] {
                let found = console.run(&format!("BITPOS b {bit} {start} {end} {unit}"));
                let lit = lit(&console.story(), bit);
                assert!(lit.len() <= 1 && found == Value::Integer(*lit.first().unwrap_or(&-1)), "{start} {end} {unit}");
            }
        }
    }
}

#[test]
fn fields_are_told_as_bitfield_replies() {
    let mut console = TestConsole::new();
    for round in 0..60 {
        let (kind, policy) = (["u3", "i8", "u63", "i64", "i1"][round % 5], ["WRAP", "SAT", "FAIL"][round % 3]);
        let line = format!(
            "BITFIELD f OVERFLOW {policy} SET u5 {} {round} INCRBY {kind} 3 {} GET u9 1",
            round % 7,
            90 - 3 * round as i64
        );
        let Value::Array(replies) = console.run(&line) else { panic!("{line}") };
        let told = |reply| if let Value::Integer(value) = reply { value.to_string() } else { "nil".into() };
        let replies: Vec<_> = replies.into_iter().map(told).collect();
        assert!(console.story().steps.pop().unwrap().ends_with(&format!("replied {}.", replies.join(", "))), "{line}");
    }
}

#[test]
fn bitop_shows_its_sources_as_it_found_them() {
    let mut console = TestConsole::new();
    for operator in ["AND", "OR", "XOR", "DIFF", "DIFF1", "ANDOR", "ONE", "NOT"] {
        console.run("MSET a ab b c");
        console.run(&format!("BITOP {operator} a a {}", if operator == "NOT" { "" } else { "b" }));
        let outline = console.story().outline;
        assert!(outline[0].ends_with("a: 0110000101100010"), "{operator}");
        let result: String = console.run("GET a").bytes().unwrap().iter().map(|byte| format!("{byte:08b}")).collect();
        assert_eq!(outline.last(), Some(&format!("= a: {result}")));
    }
}

#[test]
fn a_key_that_ends_in_a_month_opens_as_a_calendar() {
    let mut console = TestConsole::new();
    for offset in [0, 1, 2, 27, 28, 29] {
        console.run(&format!("SETBIT sign:7:202402 {offset} 1"));
    }
    let story = console.story();
    assert_eq!(story.outline, ["February 2024", "Signed in from day 1 to day 3", "Signed in from day 28 to day 29"]);
    let click = story.scene.sprite("day 4").unwrap().spot.clone().unwrap().act;
    assert_eq!(click, Some(super::flip(b"sign:7:202402", 3, false)));
    let months = ["202402", "2100-02", "2027:01"].map(|name| Month(month_of(name.as_bytes()).unwrap()));
    assert_eq!(months.map(|month| (month.days(), month.weekday())), [(29, 3), (28, 0), (31, 4)]);
    assert_eq!(["202413", "user:1202401", "100001"].map(|name| month_of(name.as_bytes())), [None; 3]);
}

#[test]
fn a_long_string_is_counted_once_and_zooms_to_one_bit() {
    let mut console = TestConsole::new();
    console.run("SETBIT big 140000000 1");
    console.query.mode = 3;
    console.view();
    for (line, set) in
        [("SETBIT big 77 1", 2), ("BITFIELD big SET u4 32766 15", 6), ("SETRANGE big 0 ab", 12), ("EXPIRE big 9", 12)]
    {
        console.run(line);
        let View::Drawing(view) = console.engine.inspect(&Query::Drawing(console.query.clone().into()), console.now)
        else {
            panic!()
        };
        let Some(Drawing::Bitmap(bitmap)) = view.drawing else { panic!("{line}") };
        assert_eq!((view.is_partial, bitmap.set, bitmap.cells.iter().sum::<u32>()), (false, set, set as u32), "{line}");
    }
    console.run("SETRANGE big 0 \"\\x00\\x00\"");
    while let Some(crate::Control::Button(_, Act::View { zoom, first, .. })) = console
        .story()
        .controls
        .into_iter()
        .find(|control| matches!(control, crate::Control::Button(name, _) if name == "Finer cells"))
    {
        (console.query.zoom, console.query.aim.first, console.query.aim.turn) = (zoom, first, console.view().turn);
    }
    assert!(console.story().outline.iter().any(|line| line == "Bits 32,736 to 32,767: 2 set"));
}
