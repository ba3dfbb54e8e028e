use super::count;
use crate::test_console::TestConsole;
use crate::{Shape, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::hyperloglog::HyperLogLogView;
use glasskey_protocol::drawing::{Drawing, Lens};
use glasskey_protocol::resp::Value;

fn view(console: &mut TestConsole) -> HyperLogLogView {
    let Some(Drawing::HyperLogLog(view)) = console.view().drawing else { panic!("not a HyperLogLog") };
    *view
}

fn drawn_estimate(story: &Story) -> String {
    story.scene.sprite("estimate").unwrap().texts("gk-large")[0].into()
}

fn counted(console: &mut TestConsole, line: &str) -> String {
    let Value::Integer(reply) = console.run(line) else { panic!("not a count") };
    count(reply)
}

fn add(console: &mut TestConsole, key: &str, elements: std::ops::Range<usize>) {
    console.run(&elements.fold(format!("PFADD {key}"), |line, nth| format!("{line} e{nth}")));
}

#[test]
fn the_estimate_is_what_pfcount_replies_and_the_registers_are_what_pfdebug_lists() {
    let (mut console, mut random, mut added) = (TestConsole::new(), Random::new(1), 0);
    for _ in 0..12 {
        let more = 1 + random.below(added + 8);
        add(&mut console, "k", added..added + more);
        added += more;
        let story = console.story();
        assert_eq!(console.run("PFDEBUG ENCODING k").bytes().unwrap(), story.facts[1].as_bytes());
        assert_eq!(counted(&mut console, "PFCOUNT k"), drawn_estimate(&story));
    }
    let drawn = view(&mut console).registers.iter().map(|&value| Value::Integer(value.into())).collect();
    assert_eq!(console.run("PFDEBUG GETREG k"), Value::Array(drawn));
}

#[test]
fn the_drawn_bits_name_the_register_that_rises() {
    let mut console = TestConsole::new();
    for nth in 0..20 {
        console.run(&format!("PFADD k{nth} e{nth}"));
        let story = console.story();
        let digits = story.scene.sprite("hash").unwrap().shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, x, .. } if text.len() == 1 => Some((x, text.as_str())),
            _ => None,
        });
        let digits: std::collections::BTreeMap<_, _> = digits.collect();
        let hash = u64::from_str_radix(&digits.into_values().collect::<String>(), 2).unwrap();
        let value = (hash >> 14).trailing_zeros() + 1;
        assert_eq!(story.scene.sprite("close-up").unwrap().texts("gk-bold"), [value.to_string()]);
        let Value::Array(registers) = console.run(&format!("PFDEBUG GETREG k{nth}")) else { panic!() };
        assert_eq!(registers[hash as usize % 16_384], Value::Integer(value.into()));
    }
}

#[test]
fn a_trial_foretells_pfadd_and_writes_nothing() {
    let mut console = TestConsole::new();
    add(&mut console, "k", 0..300);
    for nth in 295..305 {
        let stored = console.run("GET k");
        console.query.aim.turn = console.view().turn;
        console.query.aim.ask = ["PFADD", "k", &format!("e{nth}")].map(|word| word.as_bytes().to_vec().into()).into();
        let (sentence, foreseen) = (console.story().steps.pop().unwrap(), view(&mut console).estimate_with);
        assert_eq!(console.run("GET k"), stored);
        assert_eq!(console.run(&format!("PFADD k e{nth}")), Value::Integer(sentence.contains("would rise").into()));
        assert_eq!(view(&mut console).estimate, foreseen);
    }
    assert_eq!(view(&mut console).cached, None);
}

#[test]
fn the_opcodes_are_those_that_pfdebug_decodes() {
    let mut console = TestConsole::new();
    add(&mut console, "k", 0..400);
    let runs = view(&mut console).runs.into_iter().map(|run| match (run.value, run.size) {
        (0, 1) => format!("z:{}", run.len),
        (0, _) => format!("Z:{}", run.len),
        (value, _) => format!("v:{value},{}", run.len),
    });
    assert_eq!(console.run("PFDEBUG DECODE k").bytes().unwrap(), runs.collect::<Vec<_>>().join(" ").as_bytes());
}

#[test]
fn a_conversion_is_explained() {
    let mut console = TestConsole::new();
    console.run("CONFIG SET hll-sparse-max-bytes 22");
    console.run("PFADD k a");
    assert!(!console.story().steps.concat().contains("dense"));
    console.run("PFADD k b");
    assert!(console.story().steps.pop().unwrap().ends_with("hll-sparse-max-bytes (22), so the key became dense."));
}

#[test]
fn each_step_of_a_union_counts_what_pfcount_does() {
    let mut console = TestConsole::new();
    for nth in 0..6 {
        add(&mut console, &format!("k{nth}"), nth * 100..nth * 400 + 150);
    }
    for (line, stages) in [
        ("PFCOUNT none k1 k2", &["none", "k1", "k1 k2", "k1 k2"][..]),
        ("PFCOUNT k0 k1 k2 k3 k4 k5", &["k0", "k0 k1", "k0 k1 k2", "k0 k1 k2 k3 k4 k5", "k0 k1 k2 k3 k4 k5"]),
        ("PFMERGE new k1 k2", &["k1", "k1 k2", "k1 k2"]),
        ("PFMERGE k0 k5", &["k0", "k0 k5", "k0 k5"]),
    ] {
        let counts: Vec<_> = stages.iter().map(|keys| counted(&mut console, &format!("PFCOUNT {keys}"))).collect();
        console.run(line);
        assert_eq!(console.steps().iter().map(drawn_estimate).collect::<Vec<_>>(), counts, "{line}");
    }
}

#[test]
fn a_damaged_string_is_drawn_as_such_or_counted_as_pfcount_counts_it() {
    let (mut console, mut random, mut corrupt) = (TestConsole::new(), Random::new(2), 0);
    for round in 0..60 {
        console.run("DEL k");
        add(&mut console, "k", 0..4);
        if round % 3 == 0 {
            console.run("PFDEBUG TODENSE k");
        }
        console.run(&format!(r#"SETRANGE k {} "\x{:02x}""#, 4 + random.below(30), random.below(256)));
        let story = console.story();
        assert_eq!(console.view().lens, Lens::HyperLogLog);
        let Value::Integer(reply) =
            console.run(r#"EVAL "return tonumber(redis.pcall('PFCOUNT', 'k', 'none')) or -1" 0"#)
        else {
            panic!()
        };
        assert_eq!(story.facts[0], if reply < 0 { "corrupt".into() } else { format!("about {}", count(reply)) });
        corrupt += usize::from(reply < 0);
        console.query.key = Some(b"k".to_vec().into());
    }
    assert!((10..60).contains(&corrupt));
}
