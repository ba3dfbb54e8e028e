//! A run of bytes in hexadecimal, divided into parts that each mean one thing.

use crate::Sprite;
use glasskey_language::readable::{hex, number};

pub const HEIGHT: i32 = 21;

#[derive(Clone, Copy, Default)]
pub struct Part<'a> {
    /// Of its box.
    pub class: &'static str,
    pub bytes: &'a [u8],
    /// Bytes that follow these and are only counted, as `+12`.
    pub unseen: u32,
    /// Written under it.
    pub label: &'a str,
}

impl<'a> Part<'a> {
    pub fn new(class: &'static str, bytes: &'a [u8]) -> Self {
        Self { class, bytes, ..Self::default() }
    }

    /// The start of `len` bytes, in at most `room` cells.
    pub fn within(class: &'static str, bytes: &'a [u8], len: u32, room: usize) -> Self {
        let is_whole = len as usize <= room.min(bytes.len());
        let shown = if is_whole { len as usize } else { room.saturating_sub(count_cells(len)).min(bytes.len()) };
        Self { unseen: len - shown as u32, ..Self::new(class, &bytes[..shown]) }
    }

    pub fn labelled(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    pub fn cells(&self) -> i32 {
        (self.bytes.len() + count_cells(self.unseen)) as i32
    }
}

fn count_cells(unseen: u32) -> usize {
    if unseen == 0 { 0 } else { (number(unseen).len() + 3) / 3 }
}

/// Draws the parts side by side from a top left corner, `pitch` to a byte (18 at least), and returns their width.
pub fn run(sprite: &mut Sprite, (left, top): (i32, i32), pitch: i32, parts: &[Part]) -> i32 {
    let (mut x, middle) = (left, top + HEIGHT / 2 + 1);
    for part in parts.iter().filter(|part| part.cells() > 0) {
        let (width, seen) = (part.cells() * pitch, part.bytes.len() as i32);
        sprite.rect(part.class, (x, top), (width, HEIGHT));
        let ticks = (1..part.cells().min(seen + 1)).map(|cell| format!("M{} {}v-4", x + cell * pitch, top + HEIGHT));
        sprite.path("gk-thin", ticks.collect());
        for (cell, &byte) in (0..).zip(part.bytes) {
            sprite.text("gk-hex", (x + cell * pitch + pitch / 2, middle), hex(byte));
        }
        if part.unseen > 0 {
            let centre = x + (seen * pitch + width) / 2;
            sprite.text("gk-small gk-muted", (centre, middle), ["+", &number(part.unseen)].concat());
        }
        if !part.label.is_empty() {
            sprite.text("gk-note", (x + width / 2, top + HEIGHT + 9), part.label);
        }
        x += width;
    }
    x - left
}
