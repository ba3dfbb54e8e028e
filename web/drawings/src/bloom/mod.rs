//! A Bloom filter: its layers, the bits that an item probes, and how often it errs.

mod layers;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use crate::gauge::bar;
use crate::label::{clip, columns};
use crate::{Act, Control, Field, Occasion, Scene, Sprite, Story, Submit, command};
use glasskey_language::readable::{counted, excerpt, number, size};
use glasskey_protocol::drawing::bloom::{BloomView, Trial, WINDOW, hunt_mark};
use layers::Plan;
use std::rc::Rc;
use steps::{Frame, Verdict};
use text::Text;

/// Room for the rings around the outermost bits.
const MARGIN: i32 = 6;

fn odds(text: Text, chance: f64) -> String {
    match chance {
        ..=0.0 => text.never().into(),
        ..1e-12 => text.hardly().into(),
        ..0.11 => text.one_in(&number(chance.recip().round() as u64)),
        _ => layers::percent((chance * 1000.0).round() as u64, 1000),
    }
}

pub fn story(occasion: &Occasion, view: &BloomView) -> Story {
    let (text, language) = (Text(occasion.language), occasion.language);
    let (steps, mut frames): (Vec<_>, Vec<_>) = steps::plot(occasion, view).into_iter().unzip();
    let frame = if frames.is_empty() { Frame::of(view) } else { frames.swap_remove(occasion.step_of(steps.len())) };
    let width = (occasion.room() - 2 * MARGIN).clamp(256, 1024) / 8 * 8;
    let mut scene = Scene { width: width + 2 * MARGIN, ..Scene::default() };
    let mut outline = Vec::new();
    if let Some(trial) = frame.trial {
        scene.sprites.push(item(text, width, trial, frame.verdict));
        scene.height = 46;
    }
    let height = [180, 104, 64][view.layers.len() - 1] * width.max(512) / 512;
    for (at, now) in view.layers.iter().enumerate().rev() {
        let plan = Plan::new(now, width, height, frame.trial.is_some());
        let [mut bits, mut probes] =
            ["layer", "probes"].map(|name| Sprite::new(format!("{name}-{}", now.index), MARGIN, scene.height));
        if let Some(layer) = &frame.layers[at] {
            layers::bits(&mut bits, text, plan, layer);
            if frame.trial.is_some() {
                layers::probes(&mut probes, text, plan, layer, &frame.probes[at], frame.written == Some(at));
            }
            outline.push(format!("{}: {}", text.heading(now.index), layers::facts(text, layer).join(" · ")));
            let is_written = frame.written == Some(at);
            outline.extend(
                frame.probes[at].iter().map(|&(bit, set)| text.one_bit(&number(bit), (set || is_written).into())),
            );
        } else {
            layers::unopened(&mut bits, text, plan, now.index);
        }
        probes.class = "gk-overlay";
        scene.sprites.extend([bits, probes]);
        scene.height += plan.height();
    }
    outline.extend(frame.expected.map(|chance| format!("{}: {}", text.false_positives(), odds(text, chance))));
    scene.sprites.push(gauge(text, width, scene.height, frame.expected, view.promised));
    scene.height += 52;
    Story {
        title: text.title(),
        tint: "MBbloom--",
        facts: vec![
            counted(language, view.items, text.item()),
            counted(language, view.layer_count, text.layer()),
            size(view.memory),
        ],
        steps,
        scene,
        caption: text.caption().into(),
        legend: vec![("gk-shade-6", text.set_bit()), ("gk-shade-1", text.clear_bit()), ("gk-lit", text.probed_bit())],
        controls: controls(occasion, view),
        outline,
        ..Story::default()
    }
}

fn item(text: Text, width: i32, trial: &Trial, verdict: Option<Verdict>) -> Sprite {
    let (mut sprite, is_wide) = (Sprite::new("item", MARGIN, 2), width >= 448);
    let name = clip(&excerpt(&trial.item), (width - if is_wide { 290 } else { 130 }) as usize / 7);
    let end = columns(&name) as i32 * 7 + 16;
    sprite.rect("gk-lit gk-round", (0, 3), (end, 26));
    sprite.text("gk-bold", (end / 2, 16), name);
    if is_wide {
        sprite.arrow("gk-line", &[(end + 4, 16), (end + 22, 16)]);
        sprite.text("gk-small gk-start", (end + 28, 9), format!("h₁ {:016x}", trial.hash.0));
        sprite.text("gk-small gk-start", (end + 28, 23), format!("h₂ {:016x}", trial.hash.1));
    }
    if let Some(verdict) = verdict {
        let (class, label) = match verdict {
            Verdict::Absent => ("gk-grey gk-round", text.surely_not()),
            Verdict::Present => ("gk-good gk-round", text.probably()),
            Verdict::Mistaken => ("gk-bad gk-round", text.falsely()),
            Verdict::Added => ("gk-good gk-round", text.is_added()),
        };
        sprite.rect(class, (width - 108, 3), (108, 26));
        sprite.text("gk-bold", (width - 54, 16), label);
    }
    sprite
}

/// The expected rate, against the rate that was asked for.
fn gauge(text: Text, width: i32, y: i32, expected: Option<f64>, promised: f64) -> Sprite {
    let (mut sprite, mark) = (Sprite::new("error", MARGIN, y), width * 3 / 4);
    sprite.text("gk-heading gk-start", (0, 8), text.false_positives());
    sprite.text("gk-bold gk-end", (width, 8), expected.map_or(text.counting().into(), |chance| odds(text, chance)));
    let filled = (expected.unwrap_or(0.0) / promised * f64::from(mark)).ceil() as u64;
    bar(&mut sprite, (0, 21), (width, 8), filled, width as u64);
    sprite.line("gk-line", (mark, 18), (mark, 34));
    sprite.text("gk-note", (mark, 42), text.made_for(&odds(text, promised)));
    sprite
}

fn controls(occasion: &Occasion, view: &BloomView) -> Vec<Control> {
    let (text, key) = (Text(occasion.language), occasion.key());
    let submit = |label, name: &'static str| {
        let key = key.to_vec();
        Submit { label, act: Rc::new(move |fields| Ok(Act::Run(vec![command(&[&name, &key, &fields[0]])]))) }
    };
    let example = |ahead: u64| format!("item:{}", view.items.wrapping_add(ahead));
    let field = Field { label: text.item_field(), example: example(1) };
    let mut many = command(&[&"BF.MADD", &key]);
    many.extend((1..=25).map(|ahead| example(ahead).into_bytes()));
    let mut controls = vec![
        Control::Form(vec![field], vec![submit(text.test(), "BF.EXISTS"), submit(text.add(), "BF.ADD")]),
        Control::Button(text.add_many(&counted(text.0, 25u8, text.item())), Act::Run(vec![many])),
    ];
    let hunt = |label: &str, mode| {
        Control::Button(label.into(), Act::View { mode, zoom: hunt_mark(occasion.execution), first: None })
    };
    controls.push(match view.hunt {
        None => hunt(text.hunt(), 1),
        Some(state) if state.is_over => hunt(text.hunt_on(), occasion.query.mode.wrapping_add(1)),
        Some(_) => hunt(text.stop(), 0),
    });
    if let Some(trial) = view.trials.first().filter(|_| view.hunt.is_some()) {
        controls.push(Control::Button(
            text.confirm().into(),
            Act::Run(vec![command(&[&"BF.EXISTS", &key, &trial.item.bytes])]),
        ));
    }
    let first = view.layers[0].index.into();
    controls.push(Control::Pager { first, count: WINDOW as u64, len: view.layer_count.into(), unit: text.layers() });
    controls
}
