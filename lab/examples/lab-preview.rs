//! Shows labs without building the page: `cargo run -p glasskey-lab --example lab-preview < script > page.html`.
//!
//! ```text
//! lab NAME [SCENARIO]   seed N   pass MILLISECONDS   beat   run NODE COMMAND   knob NAME VALUE   kill NODE   start NODE
//! show   log   room N   pick NODE   chinese   english   dark   light
//! ```
//!
//! `beat` goes on to the scenario's next beat. `log` prints the event log on standard error.

#[path = "../../web/drawings/examples/support/sheet.rs"]
mod sheet;

use glasskey_lab::labs::KINDS;
use glasskey_lab::{Action, Halt, Part, Run, Sight};
use glasskey_language::Language;

fn main() {
    sheet::begin(concat!(env!("CARGO_MANIFEST_DIR"), "/../web/ui/style"));
    let mut sight = Sight { language: Language::English, room: 760, picked: None };
    let (mut run, mut theme, mut seed) = (Run::new(&KINDS[0], None, 1), "light", 1);
    for line in std::io::stdin().lines().map(Result::unwrap).filter(|line| !line.trim().is_empty()) {
        let mut words = line.splitn(3, ' ');
        let [name, first, rest] = [(); 3].map(|()| words.next().unwrap_or_default());
        let node = || run.bench.world.find(first).expect("a node's name");
        match name {
            "lab" => {
                let kind = KINDS.iter().find(|kind| kind.name == first).expect("a lab's name");
                run = Run::new(kind, kind.scenarios.iter().find(|scenario| scenario.name == rest), seed);
            }
            "seed" => seed = first.parse().unwrap(),
            "pass" => run.pass(first.parse().unwrap()),
            "beat" => {
                let left = run.beats_left();
                run.pass_until(120_000, &|run| run.beats_left() < left);
            }
            "run" => run.perform(Action::run(node(), rest)),
            "knob" => run.perform(Action::Knob(first.into(), rest.parse().unwrap())),
            "kill" => run.perform(Action::Halt(node(), Halt::Kill)),
            "start" => run.perform(Action::Start(node())),
            "show" => {
                let mut story = run.bench.picture(sight);
                story.steps.extend(run.narration.iter().map(|entry| entry.text(sight.language).into()));
                sheet::print(&story, 0, sight.room as u32, theme);
            }
            "log" => {
                for entry in &run.bench.world.log.entries {
                    let node = entry.node.map_or("", |id| &run.bench.world.nodes[id].name);
                    eprintln!("{:>7} {node:6} {:16} {}", entry.at, entry.event, entry.text(sight.language));
                }
            }
            "room" => sight.room = first.parse().unwrap(),
            "pick" => sight.picked = Some(Part::Node(node())),
            "chinese" => sight.language = Language::Chinese,
            "english" => sight.language = Language::English,
            "dark" => theme = "dark",
            "light" => theme = "light",
            _ => panic!("unknown line: {line}"),
        }
    }
}
