//! Bits by byte, with their offsets, and each byte in hex and as a character.

use super::steps::{bits_of, kind_of};
use super::{Sheet, map};
use crate::label::clip;
use crate::{Scene, Sprite, Story};
use glasskey_language::readable::{hex, number};
use std::ops::Range;

/// Between two bytes of a row, and around the picture.
const GAP: i32 = 14;
const MARGIN: i32 = 6;
/// Above a row of bits, for its bytes' labels.
const HEAD: i32 = 21;
/// Offsets from here on are too long to write under a bit.
const LONG_OFFSET: u64 = 10_000;

/// `0x68 'h'`.
pub fn spelled(byte: u8) -> String {
    match byte {
        b' '..=b'~' => format!("0x{} '{}'", hex(byte), char::from(byte)),
        _ => format!("0x{}", hex(byte)),
    }
}

struct Grid {
    bits: Range<u64>,
    /// Bits in a row.
    columns: u64,
    pitch: i32,
    top: i32,
    row_height: i32,
}

impl Grid {
    fn place(&self, offset: u64) -> (i32, i32) {
        let (row, column) = ((offset - self.bits.start) / self.columns, (offset - self.bits.start) % self.columns);
        (MARGIN + column as i32 * self.pitch + column as i32 / 8 * GAP, self.top + row as i32 * self.row_height + HEAD)
    }

    /// The corner and width of each row's part of a range.
    fn pieces(&self, range: &Range<u64>) -> Vec<((i32, i32), i32)> {
        let rows = self.bits.clone().step_by(self.columns as usize);
        let parts = rows.map(|row| range.start.max(row)..range.end.min(row + self.columns));
        let piece = |part: Range<u64>| {
            let corner = self.place(part.start);
            (corner, self.place(part.end - 1).0 + self.pitch - 3 - corner.0)
        };
        parts.filter(|part| !part.is_empty()).map(piece).collect()
    }
}

pub fn draw(sheet: &Sheet, story: &mut Story) {
    let Sheet { occasion, view, frame, text } = *sheet;
    let has_fields = occasion.execution.is_some_and(|execution| execution.command.starts_with("bitfield"))
        && !view.fields.is_empty();
    // Reading the first bit past the end shows it, even if it begins a row.
    let reach = frame.found.into_iter().chain(view.fields.iter().map(|field| bits_of(field).end - 1)).max();
    let past = reach.map_or(0, |bit| (bit / 8 + 1).saturating_sub(view.first.into()).min(view.room.into()) as u32);
    let is_near = past <= view.bytes.len() as u32 + view.columns && frame.found.is_none_or(|_| !view.fields.is_empty());
    let count = (view.bytes.len() as u32).max(if is_near { past } else { 0 }).max(1).next_multiple_of(view.columns);
    let columns = view.columns as i32;
    let pitch = ((occasion.room() - 2 * MARGIN - (columns - 1) * GAP + 3) / (8 * columns)).clamp(18, 44);
    let (side, width) = (pitch - 3, 2 * MARGIN + 8 * columns * pitch + (columns - 1) * GAP - 3);
    let mut sprites = Vec::new();
    let grid = Grid {
        bits: 8 * u64::from(view.first)..8 * (u64::from(view.first) + u64::from(count)),
        columns: 8 * u64::from(view.columns),
        pitch,
        top: map::overview(sheet, width, &mut sprites),
        row_height: HEAD + side + if has_fields { 50 } else { 27 },
    };

    let mut light = Sprite::new("light", 0, 0);
    for ((x, y), width) in frame.lit.iter().flat_map(|range| grid.pieces(range)) {
        light.rect("gk-lit gk-round", (x - 3, y - 4), (width + 6, side + 21));
    }
    sprites.push(light);
    for index in grid.bits.start / 8..grid.bits.end / 8 {
        let ((x, y), is_stored) = (grid.place(8 * index), index < frame.len.into());
        let (value, is_far) = (frame.byte(view, index), grid.bits.end > LONG_OFFSET);
        let mut label = Sprite::new(format!("byte {index}"), x, y - 13);
        let place = if is_far { text.bit_at(&number(8 * index)) } else { text.byte_at(&number(index)) };
        label.text("gk-heading gk-start", (0, 0), place);
        match is_stored {
            true => label.text("gk-end gk-ink gk-bold", (8 * pitch - 3, 0), spelled(value)),
            false => label.text("gk-end gk-note", (8 * pitch - 3, 0), text.unwritten()),
        }
        if is_stored {
            let bits: String =
                (8 * index..8 * index + 8).map(|at| if frame.bit(view, at) { '1' } else { '0' }).collect();
            story.outline.push(text.byte_line(&number(index), &bits, &spelled(value)));
            label.hint(text.byte_line(&number(index), &bits, &value.to_string()));
        }
        sprites.push(label);
        for offset in 8 * index..8 * index + 8 {
            let mut bit = sheet.bit(offset, grid.place(offset), (side, side));
            let class = if frame.is_lit(offset) { "gk-small gk-lit-offset" } else { "gk-small gk-muted" };
            bit.text(class, (side / 2, side + 9), if is_far { format!("+{}", offset % 8) } else { offset.to_string() });
            if frame.found == Some(offset) {
                bit.rect("gk-trail gk-bit", (-1, -1), (side + 2, side + 2));
            }
            sprites.push(bit);
        }
    }
    if has_fields {
        sprites.push(brackets(sheet, &grid));
    }
    let height = grid.top + (count / view.columns) as i32 * grid.row_height - 4;
    story.scene = Scene { width, height, sprites, sight: None };
    story.caption = text.caption().into();
    story.legend = vec![("gk-solid", text.one()), ("gk-blank", text.zero())];
}

/// A bracket under each field worked so far, with its value. Where two overlap, the later is shown.
fn brackets(&Sheet { view, frame, .. }: &Sheet, grid: &Grid) -> Sprite {
    let mut sprite = Sprite::new("fields", 0, grid.pitch + 18);
    let done = &view.fields[..frame.done];
    for (at, field) in done.iter().enumerate() {
        let bits = bits_of(field);
        if done[at + 1..].iter().any(|later| later.offset < bits.end && bits.start < bits_of(later).end) {
            continue;
        }
        let (pieces, is_lit) = (grid.pieces(&bits), frame.is_lit(bits.start));
        let widest = pieces.iter().map(|&(_, width)| width).max();
        let mut is_named = false;
        for &((x, y), width) in &pieces {
            sprite.path(if is_lit { "gk-line" } else { "gk-thin" }, format!("M{x} {y}v4h{width}v-4"));
            if Some(width) == widest && !std::mem::replace(&mut is_named, true) {
                let (room, kind, value) = ((width + 2) as usize / 7, kind_of(field), field.new.to_string());
                let change = (field.old != field.new).then(|| format!("{kind}: {} → {value}", field.old));
                let mut labels = change.into_iter().chain([format!("{kind} = {value}")]);
                let label = labels.find(|label| label.chars().count() <= room).unwrap_or_else(|| clip(&value, room));
                sprite.text(if is_lit { "gk-marked" } else { "" }, (x + width / 2, y + 14), label);
            }
        }
    }
    sprite
}
