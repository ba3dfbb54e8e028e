//! BITOP, set out like a sum: the sources in rows, a rule, and the result.

use super::steps::bit_in;
use super::{Sheet, digit, map};
use crate::label::clip;
use crate::{Occasion, Scene, Sprite, Story};
use glasskey_language::readable::{counted, excerpt, name, number};

const GAP: i32 = 8;
const MARGIN: i32 = 5;

pub fn operator(occasion: &Occasion) -> String {
    // Like any keyword, it is read only as far as a zero byte.
    let word = occasion.words.get(1).and_then(|word| word.split(|&byte| byte == 0).next());
    name(word.unwrap_or_default()).to_uppercase()
}

pub fn draw(sheet: &Sheet, story: &mut Story) {
    let Sheet { occasion, view, frame, text } = *sheet;
    let (bytes, first) = (view.bytes.len().max(1) as i32, 8 * u64::from(view.first));
    let pitch = ((occasion.room() - 2 * MARGIN - (bytes - 1) * GAP + 2) / (8 * bytes)).clamp(12, 36);
    let (size, width) =
        ((pitch - 2, (pitch - 2).clamp(22, 30)), 2 * MARGIN + 8 * bytes * pitch + (bytes - 1) * GAP - 2);
    let left = |bit: i32| MARGIN + bit * pitch + bit / 8 * GAP;
    let mut sprites = Vec::new();
    let top = map::overview(sheet, width, &mut sprites);
    let (operator, row_height) = (operator(occasion), size.1 + 26);
    let unseen = occasion.words.len().saturating_sub(3 + view.operands.len());
    let rule = top + 8 + view.operands.len() as i32 * row_height + if unseen > 0 { 18 } else { 0 };
    let height = rule + row_height + 22;

    let mut light = Sprite::new("light", 0, 0);
    for bits in &frame.lit {
        for row in (0..view.operands.len() as i32).map(|row| top + row * row_height).chain([rule + 4]) {
            light.rect(
                "gk-lit gk-round",
                (left((bits.start - first) as i32) - 3, row + 18),
                (8 * pitch + 4, size.1 + 6),
            );
        }
    }
    sprites.push(light);
    let mut row = |key: String, y: i32, sign: &str, label: &str, len: u32, bytes: &[u8]| {
        let (mut sprite, length) = (Sprite::new(key, 0, y), counted(text.0, len, text.byte()));
        let indent = if sign.is_empty() { 0 } else { sign.len() as i32 * 7 + 7 };
        let room = (width - 2 * MARGIN - indent - 6 * length.len() as i32 - 8) / 7;
        sprite.text("gk-start gk-marked", (MARGIN, 9), sign);
        sprite.text("gk-start gk-bold", (MARGIN + indent, 9), clip(label, room.max(3) as usize));
        sprite.text("gk-end gk-note", (width - MARGIN, 9), length);
        let bits = (0..8 * view.bytes.len() as u64).map(|bit| if bit_in(bytes, bit) { '1' } else { '0' });
        story.outline.push(format!("{sign} {label}: {}", bits.collect::<String>()).trim_start().into());
        sprite
    };
    for (at, operand) in view.operands.iter().enumerate() {
        let sign = if at > 0 || operator == "NOT" { &operator } else { "" };
        let y = top + at as i32 * row_height;
        let mut sprite = row(format!("source {at}"), y, sign, &excerpt(&operand.key), operand.len, &operand.bytes);
        for bit in 0..8 * bytes {
            let (is_set, is_stored) = (bit_in(&operand.bytes, bit as u64), bit / 8 < operand.bytes.len() as i32);
            digit(&mut sprite, (left(bit), 21), size, is_set, is_stored, false);
        }
        sprites.push(sprite);
    }
    let mut result = row("result".into(), rule + 4, "=", &name(occasion.key()), view.len, &view.bytes);
    result.line("gk-line", (0, -4), (width, -4));
    if unseen > 0 {
        result.text("gk-note", (width / 2, -18), text.more_sources(unseen));
    }
    for bit in (0..8 * bytes).filter(|bit| first + 48 < 100 || bit % 8 == 0) {
        let (offset, y) = (first + bit as u64, size.1 + 33);
        match first + 48 < 100 {
            true => result.text("gk-small gk-muted", (left(bit) + size.0 / 2, y), offset.to_string()),
            false => result.text("gk-small gk-muted gk-start", (left(bit), y), number(offset)),
        }
    }
    sprites.push(result);
    for (bit, offset) in (0..8 * bytes).zip(first..) {
        let mut sprite = sheet.bit(offset, (left(bit), rule + 25), size);
        // A column that is still to be worked has no value yet.
        if offset / 8 >= frame.len.into() {
            sprite.shapes.pop();
        }
        sprites.push(sprite);
    }
    story.scene = Scene { width, height, sprites, sight: None };
    story.caption = text.stack_caption().into();
    story.legend = vec![("gk-solid", text.one()), ("gk-blank", text.zero()), ("gk-thin gk-dashed", text.unwritten())];
}
