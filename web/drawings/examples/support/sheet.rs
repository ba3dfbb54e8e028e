//! Prints stories as one HTML page.

use glasskey_drawings::{Element, Scene, Shape, Sprite, Story};

/// `styles` is the directory of the style sheets.
pub fn begin(styles: &str) {
    println!("<!doctype html><meta charset=utf-8><style>");
    for sheet in std::fs::read_dir(styles).unwrap() {
        println!("{}", std::fs::read_to_string(sheet.unwrap().path()).unwrap());
    }
    println!(
        "body {{ display: flex; flex-wrap: wrap; gap: 8px }} body > .glasskey {{ all: revert; font: 13px system-ui }}"
    );
    println!("body .gk-figure {{ box-sizing: content-box; color: var(--gk-text) }}</style>");
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub fn print(story: &Story, step: usize, room: u32, theme: &str) {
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
