//! What is drawn, against what the commands reply.

use crate::test_console::TestConsole;
use glasskey_protocol::drawing::{Drawing, Lens};
use glasskey_protocol::resp::Value;

#[test]
fn the_drawing_agrees_with_object_encoding_strlen_and_memory_usage() {
    let mut console = TestConsole::new();
    for key in ["k", "user:1", "article:read:id1"] {
        for len in 0..50 {
            let set = format!("SET {key} \"{}\"", if len % 3 == 0 { "7" } else { "x" }.repeat(len));
            let edits = ["APPEND {} 1", "SETRANGE {} 60 é", "EXPIRE {} 99", "GETRANGE {} 1 -2", "INCRBYFLOAT f{} 2"];
            for line in [set, edits[len % 5].replace("{}", key)] {
                console.run(&line);
                (console.query.aim.turn, console.query.aim.lens) = (console.view().turn, Some(Lens::Structure));
                let (story, Some(Drawing::String(view))) = (console.story(), console.view().drawing) else {
                    panic!("{line}")
                };
                let key = line.split(' ').nth(1).unwrap();
                let encoding = console.run(&format!("OBJECT ENCODING {key}"));
                let drawn = story.scene.sprite("encodings").unwrap().texts("gk-ink")[0].trim_start_matches("✓ ");
                assert_eq!(Some(drawn.as_bytes()), encoding.bytes(), "{line}");
                assert_eq!(console.run(&format!("STRLEN {key}")), Value::Integer(view.len.into()));
                assert_eq!(console.run(&format!("MEMORY USAGE {key}")), Value::Integer(view.memory.into()));
                let fields = story.scene.sprites.iter().filter(|sprite| sprite.key.starts_with("field"));
                let sizes =
                    fields.map(|field| field.texts("gk-small")[0].trim_end_matches(" B").parse::<u32>().unwrap());
                assert!(view.block.abs_diff(sizes.sum()) < 4, "{line}");
            }
        }
    }
}

#[test]
fn growth_is_told_as_a_reallocation_or_a_write_in_place() {
    let mut console = TestConsole::new();
    for (line, said) in [
        ("SET greeting hello", "13 bytes, within 41"),
        ("APPEND greeting !", "twice the length needed, 12 bytes"),
        ("APPEND greeting !!!", "in place, with no reallocation: the string is 9 bytes, with 3 bytes to spare"),
        ("APPEND greeting !!!!", "twice the length needed, 26 bytes"),
        ("SETRANGE greeting 2000000 x", "1 MiB to spare, at 3,048,577 bytes"),
        ("SET greeting 41", "int"),
        ("INCR greeting", "turned 41 into 42"),
    ] {
        console.run(line);
        let sentence = console.story().steps.pop().unwrap();
        assert!(sentence.contains(said), "{line}: {sentence}");
    }
}
