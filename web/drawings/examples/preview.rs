//! Shows drawings without building the page: `cargo run -p glasskey-drawings --example preview < script > page.html`.
//!
//! Each line of the script is a command, or one of these:
//!
//! ```text
//! :show  :steps        the last command's story, at its last step or at each
//! :room N  :mode N  :zoom N  :first N  :lens N  :ask COMMAND  :keyspace  :chinese  :dark  :wait MILLISECONDS
//! :repeat N COMMAND    with {i} counting from 0
//! ```

#[path = "../src/stage.rs"]
mod stage;

use glasskey_drawings::*;
use glasskey_language::Language;
use glasskey_protocol::words;
use stage::Stage;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn print(story: &Story, step: usize, room: u32, theme: &str) {
    let Story { title, tint, scene: Scene { width, height, sprites, .. }, .. } = story;
    println!("<div class=glasskey data-theme={theme}><figure class=gk-figure data-type={tint} style=width:{room}px>");
    println!("<header><h3>{title}</h3><span>{}</span></header>", escaped(&story.facts.join(" · ")));
    println!("<svg class=gk-scene width={width} height={height}>");
    for Sprite { x, y, class, shapes, .. } in sprites {
        println!("<g class='{class}' transform='translate({x} {y})'>");
        for Element { tag, attributes, text } in shapes.iter().map(Shape::element) {
            let attributes: String = attributes.iter().map(|(name, value)| format!(" {name}='{value}'")).collect();
            println!("<{tag}{attributes}>{}</{tag}>", escaped(text));
        }
        println!("</g>");
    }
    let sentence = story.steps.get(step).map_or("", String::as_str);
    println!("</svg><p>{}</p><figcaption>{}</figcaption></figure></div>", escaped(sentence), escaped(&story.caption));
}

fn main() {
    println!("<!doctype html><meta charset=utf-8><style>");
    for sheet in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/style")).unwrap() {
        println!("{}", std::fs::read_to_string(sheet.unwrap().path()).unwrap());
    }
    println!(
        "body {{ display: flex; flex-wrap: wrap; gap: 8px }} body > .glasskey {{ all: revert; font: 13px system-ui }}"
    );
    println!("body .gk-figure {{ box-sizing: content-box; color: var(--gk-text) }}</style>");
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
