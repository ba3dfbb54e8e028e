//! A number as a row of bits, with a bracket under those that matter.

use crate::Sprite;
use std::ops::Range;

/// Bit 0 is at the right.
pub struct BitRow {
    pub right: i32,
    pub top: i32,
    pub pitch: i32,
}

impl BitRow {
    pub const HEIGHT: i32 = 18;

    /// The left edge of the lowest `bits` bits.
    pub fn edge(&self, bits: u32) -> i32 {
        self.right - bits as i32 * self.pitch
    }

    /// Some bits of `value`, in one box of this class.
    pub fn field(&self, sprite: &mut Sprite, value: u64, bits: Range<u32>, (class, ink): (&'static str, &'static str)) {
        if !bits.is_empty() {
            sprite.rect(class, (self.edge(bits.end), self.top), (bits.len() as i32 * self.pitch, Self::HEIGHT));
        }
        for bit in bits {
            let digit = if value >> bit & 1 == 0 { "0" } else { "1" };
            sprite.text(ink, (self.edge(bit) - self.pitch / 2, self.top + Self::HEIGHT / 2), digit);
        }
    }

    /// A bracket whose bar is `drop` below the row.
    pub fn bracket(&self, sprite: &mut Sprite, class: &'static str, bits: Range<u32>, drop: i32) {
        let (left, right, y) = (self.edge(bits.end) + 1, self.edge(bits.start) - 1, self.top + Self::HEIGHT + drop);
        sprite.path(class, format!("M{left} {}v4H{right}v-4", y - 4));
    }
}
