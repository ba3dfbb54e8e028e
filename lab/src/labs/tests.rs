//! What holds for every lab and every scenario.

use super::KINDS;
use crate::{Action, Halt, Kind, Run, Scenario, Sight, Time};
use glasskey_language::Language;

/// No scenario takes longer.
const LONGEST: Time = 150_000;

fn scenarios() -> impl Iterator<Item = (&'static Kind, &'static Scenario)> {
    KINDS.iter().flat_map(|kind| kind.scenarios.iter().map(move |scenario| (kind, scenario)))
}

#[test]
fn every_scenario_ends_alike_however_its_time_is_cut_and_whoever_looks() {
    for (kind, scenario) in scenarios() {
        let name = format!("{} {}", kind.name, scenario.name);
        let [mut whole, mut watched] = [(); 2].map(|()| Run::new(kind, Some(scenario), 1));
        assert!(whole.pass_until(LONGEST, &|run| run.beats_left() == 0), "{name} does not end");
        assert!(!whole.bench.world.log.has("stop"), "{name} stalls");
        for frame in 0.. {
            watched.pass((whole.now() - watched.now()).min(777));
            let (language, room) = ([Language::English, Language::Chinese][frame % 2], [290, 760, 1300][frame % 3]);
            let scene = watched.bench.picture(Sight { language, room, picked: None }).scene;
            assert!(scene.width <= room, "{name} is {} wide in {room}", scene.width);
            let mut keys: Vec<_> = scene.sprites.iter().map(|sprite| &sprite.key).collect();
            keys.sort();
            assert_eq!(keys.windows(2).find(|pair| pair[0] == pair[1]), None, "{name} repeats a key");
            if watched.now() == whole.now() {
                break;
            }
        }
        assert_eq!(watched.bench.world.log.entries, whole.bench.world.log.entries, "{name}");
    }
}

#[test]
fn every_scenario_begins_at_zero_and_leaves_time_to_read() {
    let mut hurried = Vec::new();
    for (kind, scenario) in scenarios() {
        let mut run = Run::new(kind, Some(scenario), 1);
        assert_eq!(run.now(), 0);
        while run.beats_left() > 0 {
            let (said, slowness, since) = (run.narration.clone(), run.slowness, run.now());
            run.pass_until(LONGEST, &|run| run.narration != said || run.beats_left() == 0);
            let (text, shown) = (said.as_ref().map_or("", |it| it.text(Language::English)), run.now() - since);
            // Five words a second.
            if shown * Time::from(slowness) < 200 * text.split_whitespace().count() as Time {
                hurried.push(format!("{} {}: {shown} ms for {text}", kind.name, scenario.name));
            }
        }
    }
    assert!(hurried.is_empty(), "{hurried:#?}");
}

#[test]
fn a_scenario_stops_and_says_so_once_a_visitor_upsets_it() {
    let send = |line: &str| {
        let mut bytes = Vec::new();
        glasskey_protocol::resp::encode_command(&line.split(' ').collect::<Vec<_>>(), &mut bytes);
        Action::Send { console: 1, bytes: bytes.into() }
    };
    for ((kind, scenario), action) in
        scenarios().zip([Action::Halt(1, Halt::Kill), send("config SET hz 5")].iter().cycle())
    {
        let mut run = Run::new(kind, Some(scenario), 1);
        run.perform(Action::Connect { console: 1, node: 1, label: None });
        run.perform(send("CONFIG GET hz"));
        assert!(run.beats_left() > 0);
        run.perform(action.clone());
        assert_eq!((run.beats_left(), run.narration.unwrap().event), (0, "stop"));
    }
}
