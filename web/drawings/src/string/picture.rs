//! The object's fields in a row, and under them its value, enlarged.

use super::steps::{Frame, Part};
use super::{Text, encoding};
use crate::Sprite;
use crate::label::{clip, columns};
use glasskey_language::readable::{counted, hex, name, number};
use glasskey_protocol::drawing::string::{Storage, StringView};
use glasskey_protocol::words::is_visible;

const FIELD: i32 = 34;
const CELL: i32 = 42;

/// One of the object's fields.
struct Slot {
    label: &'static str,
    content: String,
    hint: String,
    /// In bytes.
    size: usize,
    width: i32,
    class: &'static str,
}

/// The sprites, and where they end.
pub fn draw(text: Text, key: &[u8], frame: &Frame, width: i32) -> (Vec<Sprite>, i32) {
    let (view, mut sprites) = (&frame.view, Vec::new());
    let (left, right, y) = object(text, key, frame, width, &mut sprites);
    let count = if let Storage::Int(_) = view.storage { 8 } else { view.count as i32 };
    let in_row = count.clamp(1, view.columns as i32);
    let pitch = ((width - 4) / in_row).min(44);
    let (from, span) = ((width - in_row * pitch) / 2, in_row * pitch);
    let mut link = Sprite::new("link", 0, y);
    let top = if view.storage == Storage::Raw {
        link.arrow("gk-line", &[((left + right) / 2, -FIELD / 2), ((left + right) / 2, 43)]);
        link.dot("gk-solid", ((left + right) / 2, -FIELD / 2), 3);
        sprites.push(link);
        sprites.push(sds(text, frame, width, y + 44, (from, span)));
        y + 128
    } else {
        link.path("gk-funnel", format!("M{left} 0H{right}L{} 50H{from}z", from + span));
        sprites.insert(0, link);
        y + 50
    };

    let mut note = Sprite::new("note", width / 2, top);
    if let Storage::Int(value) = view.storage {
        let mut cell = Sprite::new("integer", from, top);
        cell.rect(if frame.lit.is_empty() { "gk-box" } else { "gk-lit" }, (0, 0), (span, CELL + 8));
        cell.text("gk-large gk-bold", (span / 2, 17), value.to_string());
        for (at, byte) in (0..).zip(value.to_le_bytes()) {
            cell.text("gk-small gk-muted", (at * pitch + pitch / 2, CELL - 2), hex(byte));
            cell.line("gk-thin", (at * pitch, CELL - 8), (at * pitch, CELL + 8));
        }
        note.text("gk-note", (0, CELL + 20), text.low_first());
        sprites.extend([cell, note]);
        return (sprites, top + CELL + 24);
    }
    if count == 0 {
        note.text("gk-note", (0, 14), text.empty());
        sprites.push(note);
    }
    cells(text, frame, (from, top), pitch, &mut sprites);
    (sprites, top + ((count + in_row - 1) / in_row).max(1) * (CELL + 20) - 6)
}

/// Gives the left, right and bottom of the last field.
fn object(text: Text, key: &[u8], frame: &Frame, width: i32, sprites: &mut Vec<Sprite>) -> (i32, i32, i32) {
    let view = &frame.view;
    let (label, content, size) = match view.storage {
        Storage::Int(value) => (text.value(), value.to_string(), 8),
        Storage::Embstr => (text.value(), name(&view.bytes), view.len as usize),
        Storage::Raw => (text.pointer(), String::new(), 4),
    };
    let hint = if view.storage == Storage::Raw { text.pointer_hint().into() } else { content.clone() };
    let class = |part, usual| if frame.part == part { "gk-lit" } else { usual };
    let slot = |label, content: String, hint: &str, size, class| {
        let width = (7 * columns(&content).min(20) as i32 + 14).max(56);
        Slot { label, content, hint: hint.into(), size, width, class }
    };
    let lengths = format!("{}, {}", key.len(), size + if view.expiry.is_some() { 8 } else { 0 });
    let lengths_class = if view.storage == Storage::Raw { "gk-grey" } else { class(Part::Length, "gk-grey") };
    let mut slots = vec![
        slot(text.next(), "→".into(), text.next_hint(), 4, "gk-grey"),
        slot(text.header(), encoding(view).into(), text.header_hint(), 4, class(Part::Header, "gk-grey")),
        slot(text.lengths(), lengths, text.lengths_hint(), if key.len() < 255 { 2 } else { 10 }, lengths_class),
        slot(text.key(), name(key), &clip(&name(key), 200), key.len(), "gk-blank"),
    ];
    let expiry = class(Part::Expiry, "gk-blank");
    slots.extend(view.expiry.map(|when| slot(text.expiry(), when.to_string(), &text.expiry_hint(when), 8, expiry)));
    slots.push(slot(label, content, &hint, size, class(Part::Value, "gk-box")));

    let mut heading = Sprite::new("object", 2, 8);
    heading.text("gk-heading gk-start", (0, 0), text.object(&counted(text.0, view.block, text.byte())));
    sprites.push(heading);
    // On a phone the block is folded after its header.
    let (head, tail) = slots.split_at(if width < 400 { 3 } else { 0 });
    let (mut y, mut last) = (20, (0, 0));
    for row in [head, tail].into_iter().filter(|row| !row.is_empty()) {
        let (total, least) = (row.iter().map(|slot| slot.width).sum::<i32>(), 48 * row.len() as i32);
        let (mut x, mut used) = (2, 0);
        for (slot, at) in row.iter().zip(1..) {
            used += slot.width;
            let end = 2 + 48 * at + (used - 48 * at) * (width - 4 - least) / (total - least);
            let (mut sprite, width) = (Sprite::new(format!("field {}", slot.label), x, y), end - x);
            sprite.text("gk-note", (width / 2, 8), slot.label);
            sprite.rect(slot.class, (0, 17), (width, FIELD));
            let ink = if slot.class == "gk-grey" { "" } else { "gk-bold" };
            sprite.text(ink, (width / 2, 17 + FIELD / 2), clip(&slot.content, (width as usize - 6) / 7));
            let (class, across) =
                if slot.label == text.pointer() { ("gk-small gk-muted gk-start", 5) } else { ("gk-small gk-muted", 0) };
            sprite.text(class, (width / 2 + across, FIELD + 26), format!("{} B", slot.size));
            sprite.hint(&slot.hint);
            sprites.push(sprite);
            (last, x) = ((x, end), end);
        }
        y += FIELD + 36;
    }
    (last.0, last.1, y - 19)
}

/// The buffer to scale, with the part of it that the cells enlarge.
fn sds(text: Text, Frame { view, part, .. }: &Frame, width: i32, y: i32, (from, span): (i32, i32)) -> Sprite {
    let (capacity, inner) = (view.len + view.spare, width - 4);
    let x = |byte: u32| (i64::from(byte) * i64::from(inner) / i64::from(capacity.max(1))) as i32;
    let mut sprite = Sprite::new("sds", 2, y);
    let left = x(view.first).min(inner - 2);
    let right = x(view.first + view.count).max(left + 2);
    sprite.path("gk-funnel", format!("M{left} 54H{right}L{} 84H{}z", from + span - 2, from - 2));
    sprite.rect(if *part == Part::Length { "gk-lit gk-round" } else { "gk-grey gk-round" }, (0, 0), (inner, 28));
    sprite.text("gk-heading gk-start", (8, 14), text.sds());
    let figures = [text.length(&number(view.len)), text.spare(&number(view.spare)), text.capacity(&number(capacity))];
    let all = figures.join("   ");
    let fits = 7 * columns(&all) as i32 <= inner - 52;
    sprite.text("gk-end", (inner - 8, 14), if fits { all } else { figures[..2].join("  ") });
    sprite.rect("gk-blank gk-dashed", (0, 38), (inner, 16));
    sprite.rect("gk-solid", (0, 38), (x(view.len), 16));
    sprite.hint(text.sds_hint());
    sprite
}

/// The character that `bytes` begin with, if it can be seen.
fn character(bytes: &[u8]) -> Option<char> {
    let first = bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    if first == ' ' { Some('␣') } else { is_visible(first).then_some(first) }
}

/// A cell for each byte. One character's bytes are tied together, with the character over them.
fn cells(text: Text, Frame { view, lit, .. }: &Frame, (left, top): (i32, i32), pitch: i32, sprites: &mut Vec<Sprite>) {
    let bytes = &view.bytes[..view.bytes.len().min(view.len.saturating_sub(view.first) as usize)];
    let place = |at: u32| (left + (at % view.columns) as i32 * pitch, top + (at / view.columns) as i32 * (CELL + 20));
    let (mut letters, mut next) = (Sprite::new("letters", 0, 0), 0);
    for at in 0..view.count {
        let (index, (x, y)) = (view.first + at, place(at));
        let mut cell = Sprite::new(format!("byte {index}"), x, y);
        if index < 1000 {
            cell.text("gk-small gk-muted", (pitch / 2, CELL + 9), index.to_string());
        } else if at % 4 == 0 {
            cell.text("gk-small gk-muted gk-start", (0, CELL + 9), number(index));
        }
        if let Some(&byte) = bytes.get(at as usize) {
            cell.rect(if lit.contains(&index) { "gk-lit" } else { "gk-box" }, (0, 0), (pitch, CELL));
            cell.text("gk-small", (pitch / 2, CELL - 9), hex(byte));
            cell.hint(text.byte_hint(&number(index), &hex(byte)));
            if at >= next {
                let letter = character(&bytes[at as usize..]);
                let len = letter.filter(|_| !byte.is_ascii()).map_or(1, char::len_utf8) as u32;
                let width = len.min(view.columns - at % view.columns) as i32 * pitch;
                if len > 1 {
                    letters.rect("gk-blank gk-round", (x + 3, y + 3), (width - 6, 22));
                }
                let class = if letter.is_some() { "gk-large gk-bold" } else { "gk-muted" };
                letters.text(class, (x + width / 2, y + 14), letter.unwrap_or('·'));
                next = at + len;
            }
        } else {
            cell.rect("gk-thin gk-dashed", (0, 0), (pitch, CELL));
            cell.hint(text.spare_hint(&number(index)));
        }
        sprites.push(cell);
    }
    sprites.push(letters);
}

/// The three encodings, and when each is chosen.
pub fn encodings(text: Text, view: &StringView, width: i32, y: i32) -> Sprite {
    let rules = [
        ("int", text.when_int().into()),
        ("embstr", text.when_embstr(view.embeddable)),
        ("raw", text.when_raw().into()),
    ];
    let (mut sprite, pitch) = (Sprite::new("encodings", 2, y), (width + 1) / 3);
    for (at, (name, rule)) in (0..).zip(rules) {
        let is_chosen = name == encoding(view);
        let (x, middle) = (at * pitch, at * pitch + (pitch - 5) / 2);
        sprite.rect(if is_chosen { "gk-box gk-round" } else { "gk-rule gk-round" }, (x, 0), (pitch - 5, 40));
        match is_chosen {
            true => sprite.text("gk-bold gk-ink", (middle, 13), format!("✓ {name}")),
            false => sprite.text("gk-muted", (middle, 13), name),
        }
        sprite.text("gk-note", (middle, 28), rule);
    }
    sprite
}
