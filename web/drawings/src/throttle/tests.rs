use crate::test_console::TestConsole;
use crate::{Act, Control, Occasion, Story, tell};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::resp::Value;

fn hint<'a>(story: &'a Story, key: &str) -> &'a str {
    &story.scene.sprite(key).unwrap().spot.as_ref().unwrap().hint
}

/// The last view, as the page draws it this much later.
fn aged(console: &mut TestConsole, age: i64) -> Story {
    let view = console.view();
    tell(Occasion { age: age as f64, ..Occasion::new(console.language, &console.query) }, &view).unwrap()
}

fn numbers(text: &str) -> Vec<f64> {
    text.replace(',', "").split(' ').filter_map(|word| word.trim_end_matches('.').parse().ok()).collect()
}

#[test]
fn the_drawn_level_predicts_the_next_reply() {
    let (mut random, mut refusals) = (Random::new(1), 0);
    for _ in 0..30 {
        let (mut console, burst, quantity) = (TestConsole::new(), 2 + random.below(12), 1 + random.below(3));
        let call = format!("CL.THROTTLE api {burst} {} {} {quantity}", 1 + random.below(9), 5 + random.below(20));
        console.run(&call);
        for _ in 0..25 {
            let age = [0, 100 * random.below(10), 100 * random.below(100)][random.below(3)] as i64;
            let story = aged(&mut console, age);
            let [level, size, room] = numbers(hint(&story, "funnel"))[..] else { panic!("three figures") };
            console.now += age;
            let reply = console.run(&call);
            let reply: Vec<_> = reply
                .items()
                .iter()
                .map(|item| if let Value::Integer(n) = item { *n as f64 } else { panic!() })
                .collect();
            let fits = level + quantity as f64 <= size;
            assert_eq!((reply[0] == 0.0, reply[1]), (fits, size), "{call} at {level}");
            assert_eq!(reply[2], if fits { room - quantity as f64 } else { room }, "{call}");
            assert_eq!(hint(&story, "forecast").contains("allowed"), fits);
            if !fits {
                // The reply ignores a fraction of under a millisecond, and the drawing does not.
                let wait = numbers(hint(&story, "forecast"))[0];
                assert!((wait - 0.1).ceil() <= reply[3] && reply[3] <= wait.ceil(), "{call}: {wait} s");
                refusals += 1;
            }
            let steps = console.steps();
            assert_eq!(numbers(hint(&steps[0], "funnel"))[0], level);
            assert_eq!(numbers(hint(&steps[2], "reply 4"))[0], reply[4]);
        }
    }
    assert!(refusals > 50);
}

#[test]
fn the_funnel_outlasts_reads_and_the_key_itself() {
    let mut console = TestConsole::new();
    console.run("CL.THROTTLE api 4 1 2 3");
    assert!(console.story().is_live);
    let stored = String::from_utf8(console.run("GET api").bytes().unwrap().to_vec()).unwrap();
    assert!(hint(&console.story(), "stored").contains(&stored));
    console.run("TTL api");
    assert_eq!(hint(&console.story(), "funnel"), "The level is 3 of 5, with room for 2.");
    assert!(aged(&mut console, 5999).is_live && !aged(&mut console, 6000).is_live);

    console.now += 7000;
    assert_eq!(console.run("EXISTS api"), Value::Integer(0));
    let story = console.story();
    assert_eq!((hint(&story, "funnel"), story.is_live), ("The level is 0 of 5, with room for 5.", false));
    let Control::Button(_, Act::Run(commands)) = &story.controls[0] else { panic!("a button") };
    assert_eq!(commands[0].join(&b' '), b"CL.THROTTLE api 4 1 2 3");

    console.run("SET api 7");
    assert_eq!(console.view().lens, Lens::Structure);
}

#[test]
fn odd_limits_are_drawn() {
    for terms in [
        "0 1 1 5",
        "-1 1 1",
        "-5 1 1",
        "3 -1 1",
        "3 1 1 -2",
        "3 1 1 0",
        "9000000000 1000000000 1",
        "1 1 1 9223372036854775807",
    ] {
        let mut console = TestConsole::new();
        console.run(&format!("CL.THROTTLE api {terms}"));
        assert!(console.steps().iter().all(|story| story.title == "Rate limiter"), "{terms}");
    }
}

#[test]
fn large_numbers_are_grouped() {
    let mut console = TestConsole::new();
    console.run("CL.THROTTLE api 149999 100000 3600 100000");
    let story = console.story();
    assert_eq!(story.facts, ["holds 150,000", "100,000 per 3,600 s"]);
    assert_eq!(hint(&story, "funnel"), "The level is 100,000 of 150,000, with room for 50,000.");
}
