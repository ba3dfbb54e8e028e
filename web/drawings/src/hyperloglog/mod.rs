//! A HyperLogLog: a hash choosing a register, the registers and their bytes, and the estimate that they make.

mod estimate;
mod registers;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use crate::gauge::bar;
use crate::{Act, Control, Field, Occasion, Scene, Sprite, Story, Submit, command};
use glasskey_language::readable::{hex, number};
use glasskey_protocol::drawing::hyperloglog::{CLOSE_UP, HyperLogLogView, REGISTERS};
use std::rc::Rc;
use steps::{Frame, Reading};
use text::Text;

/// A scene that is filled from the top down.
struct Sheet {
    text: Text,
    width: i32,
    scene: Scene,
}

impl Sheet {
    const MARGIN: i32 = 1;

    fn new(occasion: &Occasion) -> Self {
        // Whole pixels for the cells of the close-up and of the grid.
        let room = occasion.room() - 2 * Self::MARGIN;
        let width = if room >= 512 { room.min(768) / 256 * 256 } else { room.max(288) / 32 * 32 };
        let scene = Scene { width: width + 2 * Self::MARGIN, ..Scene::default() };
        Self { text: Text(occasion.language), width, scene }
    }

    fn row(&mut self, key: &str, height: i32) -> Sprite {
        self.scene.height += height;
        Sprite::new(key, Self::MARGIN, self.scene.height - height)
    }

    fn add(&mut self, sprite: Sprite) {
        self.scene.sprites.push(sprite);
    }
}

/// Forged registers can make PFCOUNT overflow.
fn count(estimate: i64) -> String {
    u64::try_from(estimate).map_or_else(|_| estimate.to_string(), number)
}

pub fn story(occasion: &Occasion, view: &HyperLogLogView) -> Story {
    let (text, mut sheet) = (Text(occasion.language), Sheet::new(occasion));
    let size = text.bytes(&number(view.size));
    let story = Story { title: text.title(), tint: "string", caption: text.caption().into(), ..Story::default() };
    if view.registers.is_empty() {
        wreck(&mut sheet, view);
        let steps = vec![text.not_sound().to_owned()];
        return Story {
            facts: vec![text.corrupt().into(), size],
            outline: steps.clone(),
            steps,
            scene: sheet.scene,
            ..story
        };
    }
    let (steps, mut frames): (Vec<_>, Vec<_>) = steps::plot(occasion, view).into_iter().unzip();
    let step = occasion.step_of(steps.len());
    let frame = if frames.is_empty() { Frame::of(view) } else { frames.swap_remove(step) };
    let lit = frame.throw.filter(|&(_, reading)| reading >= Reading::Index).map(|(throw, _)| usize::from(throw.index));
    let first = match frame.throw {
        Some((throw, _))
            if step + 1 < steps.len() && usize::from(throw.index).wrapping_sub(view.first as usize) >= CLOSE_UP =>
        {
            usize::from(throw.index).saturating_sub(CLOSE_UP / 2).min(REGISTERS - CLOSE_UP)
        }
        _ => view.first as usize,
    };
    let mut tally = [0; 64];
    frame.registers.iter().for_each(|&value| tally[usize::from(value % 64)] += 1);

    if let Some((throw, reading)) = frame.throw {
        registers::hash(&mut sheet, throw, reading);
    }
    registers::grid(&mut sheet, &frame, &tally, first, lit);
    registers::close_up(&mut sheet, &frame, first, lit);
    if frame.sources.is_empty() {
        registers::storage(&mut sheet, frame.stored, first, lit);
    }
    registers::sources(&mut sheet, &frame, first);
    charts(&mut sheet, &frame, tally);
    if frame.sources.is_empty() {
        gauge(&mut sheet, frame.stored);
    }

    let [low, high] = estimate::band(frame.estimate);
    let mut outline = vec![text.band(&count(frame.estimate), &low, &high)];
    outline.extend((0..64).filter(|&value| tally[value] > 0).map(|value| text.bar(&number(tally[value]), value)));
    outline.extend(registers::outline(text, &frame, first));
    let encoding = if view.runs.is_empty() { text.dense() } else { text.sparse() };
    Story {
        facts: if view.size == 0 { Vec::new() } else { vec![text.about(&count(view.estimate)), encoding.into(), size] },
        steps,
        scene: sheet.scene,
        legend: vec![("gk-solid", text.above_zero()), ("gk-lit", text.touched())],
        controls: controls(occasion, view),
        outline,
        ..story
    }
}

/// Side by side, if there is room.
fn charts(sheet: &mut Sheet, frame: &Frame, tally: [u32; 64]) {
    let is_wide = sheet.width >= 448;
    let width = if is_wide { sheet.width / 2 - 12 } else { sheet.width };
    let mut histogram = sheet.row("histogram", if is_wide { 0 } else { estimate::HEIGHT - 10 });
    estimate::histogram(&mut histogram, sheet.text, width, frame, tally);
    sheet.add(histogram);
    let mut bell = sheet.row("estimate", estimate::HEIGHT);
    bell.x += sheet.width - width;
    // Part of the way through a PFADD, it is still the estimate from before.
    bell.class = if frame.stored.is_none() && frame.throw.is_some() { "gk-dim" } else { "" };
    estimate::bell(&mut bell, sheet.text, width, frame);
    sheet.add(bell);
}

fn gauge(sheet: &mut Sheet, stored: Option<&HyperLogLogView>) {
    let (text, width, mut gauge) = (sheet.text, sheet.width, sheet.row("gauge", 32));
    let Some(view) = stored else { return };
    if view.runs.is_empty() {
        gauge.text("gk-heading gk-start", (0, 12), text.dense_size());
    } else {
        let (size, limit) = (u64::from(view.size), view.sparse_limit);
        gauge.text("gk-heading gk-start", (0, 12), text.sparse_size(&number(size), &number(limit)));
        gauge.text("gk-note gk-end", (width, 12), text.then_dense());
        bar(&mut gauge, (0, 23), (width, 7), size, limit);
    }
    sheet.add(gauge);
}

fn wreck(sheet: &mut Sheet, view: &HyperLogLogView) {
    let (mut header, pitch) = (sheet.row("header", 60), sheet.width / 16);
    header.text("gk-heading gk-start", (0, 8), sheet.text.its_start());
    for (&byte, x) in view.body.iter().zip((0..).step_by(pitch as usize)) {
        header.rect("gk-bad", (x, 20), (pitch, 22));
        header.text("", (x + pitch / 2, 31), hex(byte));
        if byte.is_ascii_graphic() {
            header.text("gk-muted", (x + pitch / 2, 52), char::from(byte));
        }
    }
    sheet.add(header);
}

fn controls(occasion: &Occasion, view: &HyperLogLogView) -> Vec<Control> {
    let (text, key) = (Text(occasion.language), occasion.key());
    let submit = |label, act: fn(crate::Command) -> Act| {
        let key = key.to_vec();
        Submit { label, act: Rc::new(move |fields| Ok(act(command(&[&"PFADD", &key, &fields[0]])))) }
    };
    let field = Field { label: text.element_field(), example: format!("id:{}", view.estimate.saturating_add(1)) };
    let server =
        "for i = 1, 1000 do redis.call('PFADD', KEYS[1], ARGV[1] .. i) end return redis.call('PFCOUNT', KEYS[1])";
    let server = command(&[&"EVAL", &server, &"1", &key, &format!("crowd-{}:", view.estimate)]);
    vec![
        Control::Form(
            vec![field],
            vec![submit(text.try_it(), Act::Ask), submit(text.add(), |add| Act::Run(vec![add]))],
        ),
        Control::Button(text.count().into(), Act::Run(vec![command(&[&"PFCOUNT", &key])])),
        Control::Button(text.add_many().into(), Act::Run(vec![server])),
        Control::Pager {
            first: view.first.into(),
            count: CLOSE_UP as u64,
            len: REGISTERS as u64,
            unit: text.registers(),
        },
    ]
}
