//! A Venn diagram of the operands of an intersection, a union or a difference.

mod steps;
#[cfg(test)]
mod tests;
mod text;
mod venn;

use crate::label::{clip, columns};
use crate::{Act, Command, Control, Occasion, Scene, Sprite, Story};
use glasskey_language::readable::{counted, excerpt, name, number};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::algebra::{AlgebraView, Circle, Operation, Region};
use steps::Frame;
use text::Text;
use venn::Venn;

const LETTERS: [&str; 3] = ["A", "B", "C"];
/// The height of a circle's label, and of the result.
const LABEL: i32 = 40;
const RESULT: i32 = 52;

fn circle_name(text: Text, circle: &Circle, room: usize) -> String {
    let key = clip(&excerpt(&circle.key), room);
    if circle.more == 0 { key } else { text.and_more(&key, circle.more) }
}

pub fn story(occasion: &Occasion, now: &AlgebraView) -> Story {
    let text = Text(occasion.language);
    let found = match occasion.before() {
        Some(Drawing::Algebra(before)) if before.is_counted && occasion.execution.is_some() => Some(&**before),
        _ => None,
    };
    let view = found.unwrap_or(now);
    let (steps, mut frames): (Vec<_>, Vec<_>) = steps::plot(occasion, view, found.is_some()).into_iter().unzip();
    let frame = frames.swap_remove(occasion.step_of(steps.len()));
    let width = occasion.room().clamp(280, 800);
    let venn = Venn::new(view.circles.len(), width);
    let bottom = LABEL + venn.height + if view.circles.len() == 3 { LABEL } else { 8 };
    let mut scene = Scene { width, height: bottom + RESULT + 4, ..Scene::default() };
    let mut outline = Vec::new();

    let mut rims = Sprite { class: "gk-overlay", ..Sprite::new("rims", 0, LABEL) };
    for mask in venn.regions() {
        let (region, is_lit) = (&view.regions[mask], frame.lit >> mask & 1 == 1);
        let mut sprite = Sprite::new(format!("region-{mask}"), 0, LABEL);
        venn.paint(&mut sprite, if is_lit { "gk-lit" } else { "gk-blank" }, mask);
        let letters: Vec<_> = (0..3).filter(|at| mask >> at & 1 == 1).map(|at| LETTERS[at]).collect();
        let name = text.only_in(&letters.join(", "));
        let hint = text.region(&name, &counted(text.0, region.count, text.member())) + " " + &listed(&[region], 120);
        outline.push(if is_lit { format!("✓ {hint}") } else { hint.clone() });
        sprite.hint(hint);
        scene.sprites.push(sprite);
    }
    for (at, &centre) in venn.centres.iter().enumerate() {
        rims.dot("gk-coloured", centre, venn.radius);
        outline.insert(at, label(&mut scene, text, view, &venn, at));
    }
    frame.circle.into_iter().for_each(|at| rims.dot("gk-trail", venn.centres[at], venn.radius));
    scene.sprites.push(rims);
    scene.sprites.extend(venn.regions().map(|mask| members(view, &venn, mask, frame.lit >> mask & 1 == 1)));
    scene.sprites.push(result(text, view, &frame, width, bottom));
    let count = counted(text.0, steps::total(view, frame.lit), text.member());
    outline.push(text.region(&frame.formula, &count));
    Story {
        title: text.title(),
        tint: if view.is_sorted { "zset" } else { "set" },
        facts: vec![occasion.command(), counted(text.0, view.keys.len() as u64, text.key())],
        steps,
        scene,
        caption: text.caption().into(),
        legend: vec![("gk-lit", text.in_result()), ("gk-blank", text.left_out())],
        controls: controls(occasion, view),
        outline,
        ..Story::default()
    }
}

/// `{a, b, …}`, in at most `room` columns.
fn listed(regions: &[&Region], room: usize) -> String {
    let (mut list, mut left) = (String::new(), regions.iter().map(|region| region.count).sum::<u64>());
    for member in regions.iter().flat_map(|region| &region.members).map(|member| clip(&excerpt(member), 20)) {
        if columns(&list) + columns(&member) + if left > 1 { 5 } else { 2 } > room {
            break;
        }
        left = left.saturating_sub(1);
        list = list + &member + if left > 0 { ", " } else { "" };
    }
    format!("{{{list}{}}}", if left > 0 { "…" } else { "" })
}

/// Returns the same as a line of text.
fn label(scene: &mut Scene, text: Text, view: &AlgebraView, venn: &Venn, at: usize) -> String {
    let width = scene.width;
    let (circle, is_paired) = (&view.circles[at], at < 2 && view.circles.len() > 1);
    let (x, y) = match at {
        _ if is_paired => (width / 2 + (at as i32 * 2 - 1) * (venn.radius * 4 / 5).max(width / 4).min(venn.radius), 10),
        0 => (width / 2, 10),
        _ => (width / 2, LABEL + venn.height + 12),
    };
    let room = if is_paired { (width / 2 - (x - width / 2).abs()).min((x - width / 2).abs()) * 2 } else { width - 110 };
    let size = match circle.len {
        _ if circle.more > 0 && view.operation == Operation::Intersection => text.in_all().into(),
        _ if circle.more > 0 => text.in_any().into(),
        Some(len) => counted(text.0, len, text.member()),
        None => text.missing().into(),
    };
    let mut sprite = Sprite::new(format!("label-{at}"), x, y);
    let named = |room| match circle_name(text, circle, room) {
        name if name == LETTERS[at] => name,
        name => format!("{} = {name}", LETTERS[at]),
    };
    let (short, line) = (named(room as usize / 7 - 5), text.region(&named(80), &size));
    sprite.text("gk-ink gk-bold", (0, 0), &short);
    if circle.len.is_some() {
        sprite.button(text.open(&short, &clip(&excerpt(&circle.key), 80)), Act::Open(circle.key.bytes.clone()));
    }
    let mut note = Sprite::new(format!("size-{at}"), x, y);
    note.text("gk-note", (0, 15), size);
    scene.sprites.extend([sprite, note]);
    line
}

/// A region's count, over as many of its members as fit.
fn members(view: &AlgebraView, venn: &Venn, mask: usize, is_lit: bool) -> Sprite {
    let (region, ((x, y), room, lines)) = (&view.regions[mask], venn.room(mask));
    let mut sprite = Sprite { class: "gk-overlay", ..Sprite::new(format!("members-{mask}"), x, LABEL + y) };
    let rows = wrapped(region, room, lines.saturating_sub(1));
    let count = [if is_lit { "✓" } else { "" }, &number(region.count), if view.is_counted { "" } else { "…" }].concat();
    let (class, pitch) = if count.chars().count() < room { ("gk-bold", 7) } else { ("gk-small gk-bold", 6) };
    let (top, wide) = (-7 * rows.len() as i32 - 2, count.chars().count() as i32 * pitch + 12);
    // In a box, since members may be numbers too.
    sprite.rect(
        if region.count == 0 { "gk-blank gk-round" } else { "gk-box gk-round" },
        (-wide / 2, top - 9),
        (wide, 18),
    );
    sprite.text(class, (0, top), count);
    for (row, y) in rows.into_iter().zip((top + 19..).step_by(14)) {
        sprite.text("", (0, y), row);
    }
    sprite
}

/// As many of a region's members as fit in these columns and lines.
fn wrapped(region: &Region, room: usize, lines: usize) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for nth in 0..region.count.min(region.members.len() as u64 + 1) {
        let member =
            region.members.get(nth as usize).map_or("…".into(), |member| clip(&excerpt(member), room.max(3) - 1));
        let is_last = nth + 1 == region.count || nth == region.members.len() as u64;
        let (word, is_full) = (member + if is_last { "" } else { "," }, rows.len() == lines);
        match rows.last_mut() {
            Some(row) if columns(row) + 1 + columns(&word) <= room => *row += &format!(" {word}"),
            Some(row) if is_full => {
                *row += "…";
                break;
            }
            _ if is_full => break,
            _ => rows.push(word),
        }
    }
    rows
}

fn result(text: Text, view: &AlgebraView, frame: &Frame, width: i32, y: i32) -> Sprite {
    let mut sprite = Sprite::new("result", 1, y + 2);
    let (width, count) = (width - 2, counted(text.0, steps::total(view, frame.lit), text.member()));
    let room = (width as usize - 20) / 7;
    let mut formula = frame.formula.clone();
    if let Some(key) = view.destination.as_ref().filter(|_| frame.circle.is_none()) {
        formula =
            format!("{formula} → {}", clip(&name(key), room.saturating_sub(columns(&formula) + columns(&count) + 4)));
    }
    sprite.rect("gk-grey gk-round", (0, 0), (width, RESULT - 4));
    sprite.text("gk-bold gk-start", (10, 15), formula);
    sprite.text("gk-marked gk-end", (width - 10, 15), if view.is_counted { count } else { "…".into() });
    let lit = view.regions.iter().enumerate().filter(|(mask, _)| frame.lit >> mask & 1 == 1);
    sprite.text("gk-start", (10, 33), listed(&lit.map(|(_, region)| region).collect::<Vec<_>>(), room));
    sprite
}

/// The form of an operation that only replies.
fn reading(view: &AlgebraView, operation: usize, keys: &[Bytes]) -> Command {
    let name = [if view.is_sorted { "Z" } else { "S" }, ["INTER", "UNION", "DIFF"][operation]].concat();
    let mut words = vec![name.into_bytes()];
    words.extend(view.is_sorted.then(|| keys.len().to_string().into_bytes()));
    words.extend(keys.iter().map(|key| key.to_vec()));
    words
}

fn controls(occasion: &Occasion, view: &AlgebraView) -> Vec<Control> {
    let (text, current) = (Text(occasion.language), view.operation as usize);
    let option = |operation: Operation| {
        let words = reading(view, operation as usize, &view.keys);
        (format!("{} {}", steps::symbol(operation), name(&words[0])), Act::Ask(words))
    };
    let options = [Operation::Intersection, Operation::Union, Operation::Difference].map(option);
    let mut controls = vec![Control::Choice(text.operation(), options.into(), current)];
    if view.operation == Operation::Difference && view.circles.len() > 1 {
        let rotated = [&view.keys[1..], &view.keys[..1]].concat();
        controls.push(Control::Button(text.rotate().into(), Act::Ask(reading(view, current, &rotated))));
    }
    if occasion.execution.is_none() {
        let words = reading(view, current, &view.keys);
        controls.push(Control::Button(text.run(&name(&words[0])), Act::Run(vec![words])));
    }
    controls
}
