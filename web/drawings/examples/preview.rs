//! Shows drawings without building the page: `cargo run -p glasskey-drawings --example preview < script > page.html`.
//!
//! Each line of the script is a command, or one of these:
//!
//! ```text
//! :show  :steps        the last command's story, at its last step or at each
//! :room N  :mode N  :zoom N  :first N  :lens N  :ask COMMAND  :keyspace  :chinese  :dark  :wait MILLISECONDS
//! :repeat N COMMAND    with {i} counting from 0
//! ```

#[path = "support/sheet.rs"]
mod sheet;
#[path = "../src/stage.rs"]
mod stage;

use glasskey_drawings::*;
use glasskey_language::Language;
use glasskey_protocol::words;
use sheet::print;
use stage::Stage;

fn main() {
    sheet::begin(concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/style"));
    let (mut stage, mut theme) = (Stage::new(), "light");
    for line in std::io::stdin().lines().map(Result::unwrap).filter(|line| !line.trim().is_empty()) {
        let (name, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let number = || rest.parse::<u32>().unwrap();
        if matches!(name, ":first" | ":lens" | ":ask") {
            stage.query.aim.turn = stage.view().turn;
        }
        match name {
            ":show" => {
                let story = stage.story();
                print(&story, story.steps.len().saturating_sub(1), stage.query.room, theme);
            }
            ":steps" => {
                stage.steps().iter().enumerate().for_each(|(at, step)| print(step, at, stage.query.room, theme))
            }
            ":room" => stage.query.room = number(),
            ":mode" => stage.query.mode = number(),
            ":zoom" => stage.query.zoom = number(),
            ":first" => stage.query.aim.first = Some(number().into()),
            ":lens" => stage.query.aim.lens = Some(stage.view().lenses[number() as usize]),
            ":ask" => {
                stage.query.aim.ask = words::arguments(rest.as_bytes()).unwrap().into_iter().map(Into::into).collect();
            }
            ":keyspace" => stage.query.key = None,
            ":chinese" => stage.language = Language::Chinese,
            ":dark" => theme = "dark",
            ":wait" => stage.now += i64::from(number()),
            ":repeat" => {
                let (count, command) = rest.split_once(' ').unwrap();
                (0..count.parse().unwrap()).for_each(|i: u32| _ = stage.run(&command.replace("{i}", &i.to_string())));
            }
            _ => _ = stage.run(&line),
        }
        stage.view();
    }
}
