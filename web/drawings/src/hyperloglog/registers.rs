//! From a hash to a register: its bits, the grid of all registers, the close-up, and the bytes that store that.

use super::Sheet;
use super::count;
use super::steps::{Frame, Reading, source_name};
use super::text::Text;
use crate::binary::BitRow;
use crate::label::{clip, columns};
use crate::{Act, Spot, Sprite};
use glasskey_language::readable::{counted, excerpt, hex, number};
use glasskey_protocol::drawing::hyperloglog::{CLOSE_UP, HyperLogLogView, REGISTERS, Throw};
use std::rc::Rc;

const INDEX_BITS: u32 = 14;
/// Up to this many registers are drawn larger than life, since a lone cell is too small to see.
const FEW: usize = 300;

pub fn hash(sheet: &mut Sheet, throw: &Throw, reading: Reading) {
    let (text, width) = (sheet.text, sheet.width);
    let per_row = if width >= 448 { 64 } else { 32 };
    let (pitch, rows) = (width / per_row as i32, 64 / per_row);
    let mut strip = sheet.row("hash", 58 + rows as i32 * BitRow::HEIGHT);
    let element = clip(&excerpt(&throw.element), (width as usize - 190) / 7);
    strip.text("gk-heading gk-start", (0, 8), text.hash_of(&element));
    strip.text("gk-small gk-muted gk-end", (width, 8), format!("0x{:016x}", throw.hash));
    let run = INDEX_BITS..(INDEX_BITS + u32::from(throw.value)).min(64);
    let (unread, mut row) = (("gk-blank", "gk-muted"), BitRow { right: width, top: 20 - BitRow::HEIGHT, pitch });
    for low in (0..rows).rev().map(|nth| nth * per_row) {
        row.top += BitRow::HEIGHT;
        for (bits, looks) in [
            (run.end..64, unread),
            (0..INDEX_BITS, if reading >= Reading::Index { ("gk-box", "gk-bold") } else { unread }),
            (run.clone(), if reading >= Reading::Zeros { ("gk-lit", "gk-bold") } else { unread }),
        ] {
            let in_row = |bit: u32| bit.saturating_sub(low).min(per_row);
            row.field(&mut strip, throw.hash >> low, in_row(bits.start)..in_row(bits.end), looks);
        }
    }
    let y = row.top + BitRow::HEIGHT + 20;
    if reading >= Reading::Index {
        row.bracket(&mut strip, "gk-coloured", 0..INDEX_BITS, 8);
        strip.text("gk-ink gk-bold gk-end", (width, y), text.chooses(&number(throw.index)));
    }
    if reading >= Reading::Zeros {
        row.bracket(&mut strip, "gk-trail", run.start..run.end.min(per_row), 8);
        let zeros = counted(text.0, throw.value - 1, text.zero());
        strip.text("gk-marked gk-end", (row.edge(INDEX_BITS).min(width - 112) - 4, y), text.zeros(&zeros, throw.value));
    }
    sheet.add(strip);
}

/// Shades are reckoned from the commonest value, so that the grid has contrast at any count.
fn shades(registers: &[u8], tally: &[u32; 64]) -> Vec<u8> {
    let commonest = (1..64).rev().max_by_key(|&value| tally[usize::from(value)]).unwrap_or(1u8);
    registers.iter().map(|&value| if value == 0 { 0 } else { (value + 3).saturating_sub(commonest).max(1) }).collect()
}

/// The whole grid, and lines from the close-up's place in it to where the close-up is drawn.
pub fn grid(sheet: &mut Sheet, frame: &Frame, tally: &[u32; 64], first: usize, lit: Option<usize>) {
    let (text, width) = (sheet.text, sheet.width);
    // A wider grid is a shorter one, which lets full screen enlarge the picture.
    let pitch = 2;
    let across = (width / pitch) as usize;
    let height = REGISTERS.div_ceil(across) as i32 * pitch;
    let mut heading = sheet.row("heading", 20);
    let name = if frame.sources.is_empty() { text.all_registers() } else { text.union_registers() };
    heading.text("gk-heading gk-start", (0, 8), name);
    let used = REGISTERS - tally[0] as usize;
    heading.text("gk-note gk-end", (width, 8), text.in_use(&number(used as u64)));
    sheet.add(heading);

    let place = |index: usize| ((index % across) as i32 * pitch, (index / across) as i32 * pitch);
    let mut grid = sheet.row("grid", height + 18);
    grid.rect("gk-blank", (-1, -1), (width + 2, height + 2));
    if used <= FEW {
        let used = (0..REGISTERS).filter(|&index| frame.registers[index] > 0).map(place);
        grid.path("gk-solid", used.map(|(x, y)| format!("M{x} {y}h{pitch}v{pitch}h-{pitch}z")).collect());
    } else {
        grid.raster((0, 0), across, pitch, &shades(&frame.registers, tally));
    }
    let registers = frame.registers.clone();
    grid.spots = Some(Rc::new(move |x, y| {
        let index = usize::try_from(y / pitch).ok()? * across + usize::try_from(x / pitch).ok()?.min(across - 1);
        let hint = text.holds(&number(index as u64), *registers.get(index)?);
        Some(Spot { hint, act: Some(Act::Go(index.saturating_sub(CLOSE_UP / 2) as u64)) })
    }));
    let mut lens = Sprite { class: "gk-overlay", ..Sprite::new("lens", grid.x, grid.y) };
    let (x, y) = place(first + CLOSE_UP / 2);
    let reach = CLOSE_UP as i32 / 2 * pitch;
    let (left, right, bottom) = ((x - reach).max(0), (x + reach).min(width), y + pitch + 3);
    lens.path("gk-thin", format!("M{left} {height}L0 {0}M{right} {height}L{width} {0}", height + 18));
    lens.path("gk-line gk-dashed", format!("M{left} {bottom}V{height}M{right} {bottom}V{height}"));
    for [rim, ring] in [["gk-clearing"; 2], ["gk-line", "gk-trail"]] {
        lens.rect(rim, (left, y - 3), (right - left, pitch + 6));
        lit.map(place).into_iter().for_each(|(x, y)| lens.dot(ring, (x + pitch / 2, y + pitch / 2), 8));
    }
    sheet.add(grid);
    sheet.add(lens);
}

fn cells(row: &mut Sprite, width: i32, values: &[u8], is_lit: &dyn Fn(usize) -> bool) {
    let pitch = width / CLOSE_UP as i32;
    for (at, &value) in values.iter().enumerate() {
        let (class, ink) = match value {
            _ if is_lit(at) => ("gk-lit", "gk-bold"),
            0 => ("gk-blank", "gk-muted"),
            _ => ("gk-box", ""),
        };
        row.rect(class, (at as i32 * pitch, 0), (pitch, 22));
        row.text(ink, (at as i32 * pitch + pitch / 2, 11), value.to_string());
    }
}

pub fn close_up(sheet: &mut Sheet, frame: &Frame, first: usize, lit: Option<usize>) {
    let mut row = sheet.row("close-up", 22);
    cells(&mut row, sheet.width, &frame.registers[first..first + CLOSE_UP], &|at| Some(first + at) == lit);
    sheet.add(row);
    let (mut indexes, pitch) = (sheet.row("indexes", 20), sheet.width / CLOSE_UP as i32);
    indexes.text("gk-small gk-muted gk-start", (0, 9), number(first as u64));
    indexes.text("gk-small gk-muted gk-end", (sheet.width, 9), number((first + CLOSE_UP - 1) as u64));
    match lit.and_then(|lit| lit.checked_sub(first)).filter(|at| (3..CLOSE_UP - 3).contains(at)) {
        Some(at) => indexes.text("gk-small gk-marked", (at as i32 * pitch + pitch / 2, 9), number((first + at) as u64)),
        None if !frame.sources.is_empty() => indexes.text("gk-note", (sheet.width / 2, 9), sheet.text.highest()),
        None => {}
    }
    sheet.add(indexes);
}

/// The same registers in each key of a union. Those that the union took are lit.
pub fn sources(sheet: &mut Sheet, frame: &Frame, first: usize) {
    let (text, width) = (sheet.text, sheet.width);
    for (nth, source) in frame.sources.iter().enumerate() {
        let mut row = sheet.row(&format!("source-{nth}"), 42);
        row.y += 15;
        row.class = if nth < frame.merged { "" } else { "gk-dim" };
        row.text("gk-start", (0, -9), source_name(text, source, (width as usize - 180) / 7));
        row.text("gk-note gk-end", (width, -9), text.about(&count(source.estimate)));
        let values = &source.registers[first..first + CLOSE_UP];
        let is_taken = |at: usize| nth < frame.merged && values[at] > 0 && values[at] == frame.registers[first + at];
        cells(&mut row, width, values, &is_taken);
        sheet.add(row);
    }
    sheet.scene.height += if frame.sources.is_empty() { 0 } else { 8 };
}

/// The opcodes or the packed bytes of the close-up's registers, each under the registers that it holds.
pub fn storage(sheet: &mut Sheet, stored: Option<&HyperLogLogView>, first: usize, lit: Option<usize>) {
    let (text, width, mut row) = (sheet.text, sheet.width, sheet.row("storage", 58));
    let Some(view) = stored else {
        row.rect("gk-thin gk-dashed", (0, 0), (width, 30));
        row.text("gk-note", (width / 2, 15), text.bytes_later());
        return sheet.add(row);
    };
    let pitch = width / CLOSE_UP as i32;
    // Places are in bits of the dense form, six to a register.
    let mut piece = |start: usize, end: usize, lines: [&[String]; 2], hint: String| {
        let x = |bit: usize| (bit.saturating_sub(first * 6).min(CLOSE_UP * 6) as i32) * pitch / 6;
        let (left, wide) = (x(start), x(end) - x(start));
        let is_lit = lit.is_some_and(|lit| start < lit * 6 + 6 && lit * 6 < end);
        let mut sprite = Sprite::new(format!("stored-{start}"), row.x + left, row.y);
        sprite.rect(if is_lit { "gk-lit" } else { "gk-grey" }, (0, 0), (wide, 30));
        for (forms, y) in lines.into_iter().zip(if lines[1].is_empty() { [15, 0] } else { [9, 22] }) {
            let fitting = forms.iter().find(|form| columns(form) as i32 * 6 + 3 <= wide);
            fitting.into_iter().for_each(|form| sprite.text("gk-small", (wide / 2, y), form));
        }
        sprite.hint(hint);
        sheet.add(sprite);
    };
    let (mut index, mut at) = (0, 0);
    for run in &view.runs {
        let (len, size) = (usize::from(run.len), usize::from(run.size));
        if index < first + CLOSE_UP && index + len > first {
            let bytes = view.body.iter().skip(at).take(size).map(|&byte| hex(byte)).collect::<Vec<_>>().join(" ");
            let name = if run.value > 0 { "VAL" } else { ["ZERO", "XZERO"][size - 1] };
            let times = number(run.len);
            let hint = text.run(name, &bytes, &times, run.value);
            let meaning = [format!("{name}: {times} × {}", run.value), name.into(), name[..1].into()];
            piece(index * 6, (index + len) * 6, [&[bytes, "…".into()], &meaning], hint);
        }
        (index, at) = (index + len, at + size);
    }
    if view.runs.is_empty() {
        for at in first * 6 / 8..((first + CLOSE_UP) * 6).div_ceil(8) {
            let byte = view.body[at];
            piece(at * 8, at * 8 + 8, [&[hex(byte)], &[]], format!("0x{} = {byte:08b}", hex(byte)));
        }
    }
    row.text("gk-note", (width / 2, 40), if view.runs.is_empty() { text.as_bits() } else { text.as_runs() });
    sheet.add(row);
}

pub fn outline(text: Text, frame: &Frame, first: usize) -> Vec<String> {
    let held = (first..first + CLOSE_UP).filter(|&index| frame.registers[index] > 0);
    held.map(|index| text.holds(&number(index as u64), frame.registers[index])).collect()
}
