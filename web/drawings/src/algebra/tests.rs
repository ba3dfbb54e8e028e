use crate::test_console::TestConsole;
use crate::{Shape, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::resp::Value;

/// The count and the members written in each region that is lit.
fn lit(story: &Story) -> (i64, Vec<String>) {
    let (mut count, mut members) = (0, Vec::new());
    for mask in 1..8 {
        let Some(region) = story.scene.sprite(&format!("region-{mask}")) else { continue };
        if matches!(region.shapes[0], Shape::Dot { class: "gk-lit", .. } | Shape::Path { class: "gk-lit", .. }) {
            let label = story.scene.sprite(&format!("members-{mask}")).unwrap();
            let Shape::Text { text, .. } = &label.shapes[1] else { panic!("no count") };
            count += text.replace(['✓', ','], "").parse::<i64>().unwrap();
            let words = label.texts("").into_iter().flat_map(|row| row.split([',', ' ', '…']));
            members.extend(words.filter(|word| !word.is_empty()).map(String::from));
        }
    }
    (count, members)
}

fn members(reply: Value) -> Vec<String> {
    let Value::Array(members) = reply else { panic!("not a list") };
    members.iter().map(|member| String::from_utf8(member.bytes().unwrap().into()).unwrap()).collect()
}

fn summary(console: &mut TestConsole) -> String {
    console.story().steps.pop().unwrap()
}

#[test]
fn the_lit_regions_are_the_reply() {
    let (mut console, mut random) = (TestConsole::new(), Random::new(1));
    for round in 0..150 {
        console.run("FLUSHALL");
        console.run(&format!("CONFIG SET set-max-listpack-entries {}", random.below(16)));
        for key in 0..5 {
            let prefix = ["", "", "m"][round % 3];
            (0..random.below(24)).for_each(|_| _ = console.run(&format!("SADD k{key} {prefix}{}", random.below(14))));
        }
        let keys: String = (0..=random.below(6)).map(|_| format!(" k{}", random.below(6))).collect();
        let name = ["SINTER", "SUNION", "SDIFF"][random.below(3)];
        let reply = members(console.run(&format!("{name}{keys}")));
        let (count, shown) = lit(&console.story());
        assert_eq!(count, reply.len() as i64, "{name}{keys}");
        assert_eq!(shown.is_empty(), reply.is_empty());
        assert!(shown.iter().all(|member| reply.contains(member)), "{name}{keys}");

        let stored = console.run(&format!("{name}STORE k{}{keys}", random.below(6)));
        assert_eq!(Value::Integer(lit(&console.story()).0), stored, "{name}STORE{keys}");
        assert!(!summary(&mut console).contains("changed since"));
    }
}

#[test]
fn each_step_is_the_result_so_far() {
    let mut console = TestConsole::new();
    for line in ["SADD a 1 2 3 4 5", "SADD b 2 3 4 6", "SADD c 3 5 7"] {
        console.run(line);
    }
    for (line, counts) in
        [("SINTER a b c", [3, 1, 1, 1]), ("SUNION a b c", [5, 6, 7, 7]), ("SDIFF a b c", [5, 2, 1, 1])]
    {
        console.run(line);
        assert_eq!(console.steps().iter().map(|step| lit(step).0).collect::<Vec<_>>(), counts);
    }
    console.run("SINTERCARD 2 a b LIMIT 2");
    assert!(summary(&mut console).ends_with("3 members: what is in every set. LIMIT stopped the count at 2."));
    console.run("SINTER a b");
    console.run("SADD b 1");
    console.query.key = Some(b"a".to_vec().into());
    assert!(summary(&mut console).ends_with("The sets have changed since the command found 3."));
}

#[test]
fn large_sets_are_counted_in_slices() {
    let mut console = TestConsole::new();
    for (key, step) in [("a", 2), ("b", 3), ("c", 5)] {
        console.run(&(0..12_000).fold(format!("SADD {key}"), |line, nth| format!("{line} {}", nth * step)));
    }
    for name in ["SINTER", "SUNION", "SDIFF"] {
        let reply = console.run(&format!("{name}STORE result a b c"));
        assert_eq!(Value::Integer(lit(&console.story()).0), reply);
    }
    console.run("SDIFFSTORE b a b c");
    assert!(summary(&mut console).ends_with("The command overwrote b, which is drawn as it is now."));
}

#[test]
fn sorted_sets_are_offered_the_diagram() {
    let mut console = TestConsole::new();
    for line in ["ZADD y 1 a 2 b 3 c", "SADD z b c d"] {
        console.run(line);
    }
    for (line, count) in [("ZINTER 2 y z WITHSCORES", 2), ("ZUNION 2 y z WEIGHTS 1 2", 4), ("ZDIFF 2 y z", 1)] {
        console.run("ZCARD y");
        console.view();
        console.run(line);
        let view = console.view();
        assert_eq!((view.lens, view.lenses), (Lens::Structure, vec![Lens::Structure, Lens::Algebra]));
        (console.query.aim.turn, console.query.aim.lens) = (view.turn, Some(Lens::Algebra));
        assert_eq!(lit(&console.story()).0, count);
    }
}
