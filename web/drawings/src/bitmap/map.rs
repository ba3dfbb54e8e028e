//! How densely the bits are set: a strip for the whole string, and a grid that zooms down to single bits.

use super::{Sheet, Text, flip};
use crate::{Act, Control, SHADES, Scene, Shape, Spot, Sprite, Story};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::bitmap::Form;
use std::rc::Rc;

const STRIP: i32 = 22;
const ROWS: u32 = 16;

/// Of 2 to the power `scale` bits.
fn extent(text: Text, scale: u32) -> String {
    match scale {
        ..13 => counted(text.0, 1u32 << scale, text.bit()),
        13..23 => format!("{} KiB", 1 << (scale - 13)),
        _ => format!("{} MiB", 1 << (scale - 23)),
    }
}

/// Draws the strip, if the window leaves anything out, and gives the height that it takes.
pub fn overview(&Sheet { view, frame, text, .. }: &Sheet, width: i32, sprites: &mut Vec<Sprite>) -> i32 {
    let (stretches, bits) = (view.stretches.clone(), 8 * u64::from(view.len));
    if stretches.is_empty() {
        return 0;
    }
    let (count, inner) = (stretches.len() as i32, width - 4);
    let x = |bit: u64| (bit.min(bits) * inner as u64 / bits) as i32;
    let most = stretches.iter().map(|stretch| stretch.set).max().unwrap_or(0).max(1);
    let mut strip = Sprite::new("strip", 2, 18);
    strip.text("gk-heading gk-start", (0, -10), text.whole_string());
    strip.text("gk-note gk-end", (inner, -10), counted(text.0, bits, text.bit()));
    strip.rect("gk-void", (0, 0), (inner, STRIP));
    for range in frame.lit.iter().filter(|range| range.start < range.end.min(bits)) {
        let left = x(range.start).min(inner - 3);
        strip.rect("gk-lit", (left, 0), ((x(range.end) - left).max(3), STRIP));
    }
    let mut bars = String::new();
    for (at, stretch) in (0..).zip(&stretches).filter(|(_, stretch)| stretch.set > 0) {
        // One bit must show beside a million.
        let height = 3 + (u64::from(stretch.set) * (STRIP as u64 - 5) / u64::from(most)) as i32;
        let (left, right) = (at * inner / count, (at + 1) * inner / count);
        bars += &format!("M{left} {STRIP}v-{height}H{}V{STRIP}z", right - 1);
    }
    strip.path(SHADES[6], bars);
    strip.spots = Some(Rc::new(move |x, y| {
        let at = usize::try_from(x * count / inner).ok().filter(|_| (0..=STRIP).contains(&y))?;
        let (stretch, start) = (stretches.get(at)?, at.checked_sub(1).map_or(0, |before| stretches[before].end));
        let (first, last) = (number(8 * u64::from(start)), number(8 * u64::from(stretch.end) - 1));
        Some(Spot {
            hint: text.run_hint(&first, &last, &number(stretch.set)),
            act: Some(Act::Go(stretch.start.into())),
        })
    }));
    sprites.push(strip);

    let left = x(8 * u64::from(view.first)).min(inner - 4);
    let span = (x(8 * (u64::from(view.first) + u64::from(view.room))) - left).max(4);
    let mut lens = Sprite::new("lens", 2, 18);
    lens.path("gk-funnel", format!("M{left} {}h{span}L{inner} {}H0z", STRIP + 2, STRIP + 22));
    lens.path("gk-line", format!("M{left} -2h{span}V{}h-{span}z", STRIP + 2));
    sprites.push(lens);
    STRIP + 44
}

/// The view at a scale, around a bit.
fn zoom(scale: u32, columns: u32, bit: u64) -> Act {
    let half = u64::from(columns * ROWS / 2) << scale;
    Act::View { mode: Form::Map as u32, zoom: scale + 1, first: Some(bit.saturating_sub(half) / 8) }
}

pub fn draw(sheet: &Sheet, story: &mut Story) {
    let Sheet { occasion, view, frame, text } = *sheet;
    let (scale, columns, first) = (view.scale, view.columns, 8 * u64::from(view.first));
    let (bits, rows) = (8 * u64::from(view.len), (view.cells.len() as u32).div_ceil(columns).max(1));
    let start = move |cell: u64| first + (cell << scale);
    // A phone has no room beside the grid, so there only its two ends are labelled.
    let is_narrow = occasion.room() < 420;
    let gutter = if is_narrow { 1 } else { number(start(((rows - 1) * columns).into())).len() as i32 * 6 + 10 };
    let pitch = ((occasion.room() - gutter - 1) / columns as i32).clamp(5, 24);
    let (width, mut sprites) = (gutter + columns as i32 * pitch + 1, Vec::new());
    let top = overview(sheet, width, &mut sprites) + 22;
    let mut grid = Sprite::new("grid", gutter, top);
    let (right, bottom) = (columns as i32 * pitch - 1, rows as i32 * pitch);
    grid.text("gk-heading gk-start", (-gutter, -11), text.bit_at(&number(first)));
    grid.text("gk-heading gk-end", (right, -11), text.each_cell(&extent(text, scale)));

    let most = view.cells.iter().copied().max().unwrap_or(0).max(1);
    let shade = |&count: &u32| 1 + (u64::from(count) * 5).div_ceil(most.into()) as u8;
    grid.raster((0, 0), columns as usize, pitch, &view.cells.iter().map(shade).collect::<Vec<_>>());
    // The palest shade stands for no bits at all, which must not look like a few.
    for shape in &mut grid.shapes {
        if let Shape::Path { class, .. } = shape
            && *class == SHADES[1]
        {
            *class = "gk-void";
        }
    }
    for row in (0..rows).filter(|row| !is_narrow && (pitch >= 12 || row % 2 == 0)) {
        let y = row as i32 * pitch + pitch / 2;
        grid.text("gk-small gk-muted gk-end", (-6, y), number(start((row * columns).into())));
    }
    for range in &frame.lit {
        let cell = |bit: u64| (bit.saturating_sub(first) >> scale).min(view.cells.len() as u64) as i32;
        let (from, to) = (cell(range.start), cell(range.end + (1 << scale) - 1));
        if from < to && !range.is_empty() && range.end > first {
            grid.path("gk-trail", outline(from, to - 1, columns as i32, pitch));
        }
    }
    let (cells, key) = (view.cells.clone(), occasion.key().to_vec());
    grid.spots = Some(Rc::new(move |x, y| {
        let cell = ((0..=right).contains(&x) && y >= 0).then(|| y / pitch * columns as i32 + x / pitch)? as u64;
        let (count, offset) = (*cells.get(cell as usize)?, start(cell));
        let (hint, act) = match scale {
            0 => (text.bit_hint(offset, count as u8, 1 - count as u8), flip(&key, offset, count == 1)),
            _ => {
                let last = number(start(cell + 1).min(bits) - 1);
                (text.run_hint(&number(offset), &last, &number(count)), closer(scale, columns, offset))
            }
        };
        Some(Spot { hint, act: Some(act) })
    }));
    sprites.push(grid);

    let mut key = Sprite::new("key", width - 1, top + bottom + 8);
    let (label, swatch) = (number(most), 14);
    let left = -6 * label.len() as i32 - 6 * swatch - 4;
    key.text("gk-small gk-muted gk-end", (0, 6), label);
    (1..7).for_each(|at| {
        key.rect(if at == 1 { "gk-void" } else { SHADES[at] }, (left + (at as i32 - 1) * swatch, 0), (swatch - 1, 12))
    });
    key.text("gk-small gk-muted gk-end", (left - 4, 6), "0");
    key.text("gk-note gk-end", (left - 18, 6), text.ones_in_cell());
    sprites.push(key);
    story.scene = Scene { width, height: top + bottom + 24, sprites, sight: None };
    story.caption = text.map_caption().into();
    for (row, cells) in (0..).zip(view.cells.chunks(columns as usize)) {
        let (from, to) = (start(row * u64::from(columns)), start((row + 1) * u64::from(columns)).min(bits));
        let set: u64 = cells.iter().map(|&count| u64::from(count)).sum();
        story.outline.push(text.run_hint(&number(from), &number(to - 1), &number(set)));
    }

    // The keyboard cannot point at a cell, so the button goes to the fullest.
    let fullest = view.cells.iter().position(|&count| count == most).unwrap_or(0) as u64;
    if scale > 0 {
        story.controls.push(Control::Button(text.zoom_in().into(), closer(scale, columns, start(fullest))));
    }
    if !view.stretches.is_empty() {
        let act = zoom(scale + columns.ilog2(), columns, first + 4 * u64::from(view.room));
        story.controls.push(Control::Button(text.zoom_out().into(), act));
    }
}

/// The view in which the cell that starts at a bit fills a row.
fn closer(scale: u32, columns: u32, bit: u64) -> Act {
    zoom(scale.saturating_sub(columns.ilog2()), columns, bit)
}

/// Around a run of cells in reading order, from `first` to `last`.
fn outline(first: i32, last: i32, columns: i32, pitch: i32) -> String {
    let (left, top) = (first % columns * pitch, first / columns * pitch);
    let (right, bottom) = ((last % columns + 1) * pitch - 1, (last / columns + 1) * pitch - 1);
    let (edge, under, over) = (columns * pitch - 1, top + pitch - 1, bottom - pitch + 1);
    match last / columns - first / columns {
        0 => format!("M{left} {top}H{right}V{bottom}H{left}z"),
        1 if right < left => format!("M{edge} {top}H{left}V{under}H{edge}M0 {over}H{right}V{bottom}H0"),
        _ => format!("M{left} {top}H{edge}V{over}H{right}V{bottom}H0V{under}H{left}z"),
    }
}
