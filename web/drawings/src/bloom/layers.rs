//! One layer's bits, and the probes that point into them.

use super::text::Text;
use crate::{Spot, Sprite, gauge};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::bloom::Layer;
use std::rc::Rc;

const HEADING: i32 = 20;
const PROBES: i32 = 42;
const FOOT: i32 = 30;
/// The narrowest that a probe's box may be.
const CHIP: i32 = 14;

/// Where a layer's cells go.
#[derive(Clone, Copy)]
pub struct Plan {
    width: i32,
    pitch: i32,
    across: i32,
    /// Where the cells start and end.
    top: i32,
    bottom: i32,
}

impl Plan {
    /// The largest cells that fit in `height`.
    pub fn new(layer: &Layer, width: i32, height: i32, is_probed: bool) -> Self {
        let (cells, top) = (layer.bit_count.div_ceil(layer.span) as i32, HEADING + if is_probed { PROBES } else { 0 });
        let plan = |pitch: i32| {
            let across = width / pitch;
            Self { width, pitch, across, top, bottom: top + (cells + across - 1) / across * pitch }
        };
        let is_snug = |plan: &Self| plan.bottom - top <= height && width % plan.pitch <= 4;
        (3..=32).rev().map(plan).find(is_snug).unwrap_or(plan(2))
    }

    pub fn height(self) -> i32 {
        self.bottom + FOOT
    }

    fn middle(self, cell: u64) -> (i32, i32) {
        let (cell, half) = (cell as i32, (self.pitch - 1) / 2);
        (cell % self.across * self.pitch + half, self.top + cell / self.across * self.pitch + half)
    }
}

pub fn percent(part: u64, whole: u64) -> String {
    match part * 1000 / whole {
        0 if part > 0 => "<0.1%".into(),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

/// Its load, its shape and its fill.
pub fn facts(text: Text, layer: &Layer) -> [String; 3] {
    let mut shape =
        text.shape(&counted(text.0, layer.bit_count, text.bit()), &counted(text.0, layer.hashes, text.probe()));
    if layer.span > 1 {
        shape += &text.cell_span(&number(layer.span));
    }
    let fill = layer.ones.map_or(text.counting().into(), |ones| text.fill(&percent(ones, layer.bit_count)));
    [text.load(&number(layer.items), &number(layer.capacity)), shape, fill]
}

pub fn unopened(sprite: &mut Sprite, text: Text, plan: Plan, index: u32) {
    sprite.rect("gk-thin gk-dashed gk-round", (0, 2), (plan.width, plan.height() - 14));
    sprite.text("gk-note", (plan.width / 2, plan.height() / 2 - 5), text.unopened(index));
}

pub fn bits(sprite: &mut Sprite, text: Text, plan: Plan, layer: &Layer) {
    let Plan { width, pitch, across, top, bottom } = plan;
    let [load, shape, fill] = facts(text, layer);
    sprite.text("gk-heading gk-start", (0, 8), text.heading(layer.index));
    sprite.text("gk-note gk-end", (width - 54, 8), load);
    gauge::bar(sprite, (width - 48, 4), (48, 8), layer.items, layer.capacity);
    sprite.text("gk-note gk-start", (0, bottom + 9), shape);
    sprite.text("gk-note gk-end", (width, bottom + 9), fill);
    let shades: Vec<u8> = layer.cells.iter().map(|&cell| 1 + cell.div_ceil(51)).collect();
    sprite.raster((0, top), across as usize, pitch, &shades);
    let layer = layer.clone();
    sprite.spots = Some(Rc::new(move |x, y| {
        let cell = (x >= 0 && x < across * pitch && y >= top).then(|| (y - top) / pitch * across + x / pitch)?;
        let (first, fill) = (cell as u64 * layer.span, *layer.cells.get(cell as usize)?);
        let last = (first + layer.span).min(layer.bit_count) - 1;
        let hint = match layer.span {
            1 => text.one_bit(&number(first), fill / 255),
            _ => text.stretch(&number(first), &number(last), &percent(fill.into(), 255)),
        };
        Some(Spot { hint, act: None })
    }));
}

/// A box for each probe, with a line to its bit. Of too many to fit, the latest.
pub fn probes(sprite: &mut Sprite, text: Text, plan: Plan, layer: &Layer, made: &[(u64, bool)], is_written: bool) {
    let count = (layer.hashes as i32).min(plan.width / CHIP);
    let pitch = (plan.width / count).min(120);
    let (left, made) = ((plan.width - pitch * count) / 2, &made[made.len().saturating_sub(count as usize)..]);
    let mut rings = Sprite::default();
    for nth in 0..count {
        let (x, y) = (left + nth * pitch + pitch / 2, HEADING + 13);
        let mut chip = |class| sprite.rect(class, (x - pitch / 2 + 1, HEADING), (pitch - 3, 26));
        let Some(&(bit, was_set)) = made.get(nth as usize) else {
            chip("gk-rule gk-round");
            continue;
        };
        let is_miss = !was_set && !is_written;
        chip(if is_miss { "gk-bad gk-round" } else { "gk-lit gk-round" });
        let value = if was_set {
            "1"
        } else if is_written {
            "0→1"
        } else {
            "0"
        };
        let value = if pitch < 26 { u8::from(!is_miss).to_string() } else { value.into() };
        if (layer.bit_count.ilog10() as i32 + 2) * 6 <= pitch {
            let name =
                if (layer.bit_count.ilog10() as i32 + 7) * 6 <= pitch { text.bit_number(bit) } else { bit.to_string() };
            sprite.text("gk-small", (x, y - 5), name);
            sprite.text("gk-small gk-bold", (x, y + 6), value);
        } else {
            sprite.text("gk-small gk-bold", (x, y), value);
        }
        let (to, radius) = (plan.middle(bit / layer.span), (plan.pitch / 2 + 3).clamp(5, 9));
        sprite.path(
            "gk-pointer",
            format!("M{x} {}C{x} {2} {1} {2} {1} {3}", y + 13, to.0, (y + 13 + to.1 - radius) / 2, to.1 - radius),
        );
        rings.dot("gk-clearing", to, radius);
        rings.dot(if is_miss { "gk-trail gk-miss" } else { "gk-trail" }, to, radius);
    }
    sprite.shapes.append(&mut rings.shapes);
}
