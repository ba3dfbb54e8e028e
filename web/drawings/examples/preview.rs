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
#[path = "../src/test_console.rs"]
mod test_console;

use glasskey_drawings::*;
use glasskey_language::Language;
use glasskey_protocol::words;
use sheet::print;
use test_console::TestConsole;

fn main() {
    sheet::begin(concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/style"));
    let (mut console, mut theme) = (TestConsole::new(), "light");
    for line in std::io::stdin().lines().map(Result::unwrap).filter(|line| !line.trim().is_empty()) {
        let (name, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let number = || rest.parse::<u32>().unwrap();
        if matches!(name, ":first" | ":lens" | ":ask") {
            console.query.aim.turn = console.view().turn;
        }
        match name {
            ":show" => {
                let story = console.story();
                print(&story, story.steps.len().saturating_sub(1), console.query.room, theme);
            }
            ":steps" => {
                console.steps().iter().enumerate().for_each(|(at, step)| print(step, at, console.query.room, theme))
            }
            ":room" => console.query.room = number(),
            ":mode" => console.query.mode = number(),
            ":zoom" => console.query.zoom = number(),
            ":first" => console.query.aim.first = Some(number().into()),
            ":lens" => console.query.aim.lens = Some(console.view().lenses[number() as usize]),
            ":ask" => {
                console.query.aim.ask =
                    words::arguments(rest.as_bytes()).unwrap().into_iter().map(Into::into).collect();
            }
            ":keyspace" => console.query.key = None,
            ":chinese" => console.language = Language::Chinese,
            ":dark" => theme = "dark",
            ":wait" => console.now += i64::from(number()),
            ":repeat" => {
                let (count, command) = rest.split_once(' ').unwrap();
                (0..count.parse().unwrap()).for_each(|i: u32| _ = console.run(&command.replace("{i}", &i.to_string())));
            }
            _ => _ = console.run(&line),
        }
        console.view();
    }
}
