//! A score as 26 halvings of the world.

use super::map::{LEFT, Map, sides};
use super::{Text, name_of};
use crate::Sprite;
use glasskey_protocol::drawing::geo::{Bounds, Place};

pub const DEPTH: u32 = 26;
/// The height of the rows of bits and the score.
pub const HEIGHT: i32 = 62;

#[derive(Clone, Copy)]
pub struct Geohash(u64);

/// The quarter that two bits name: longitude's, then latitude's.
fn quarter(cell: Bounds, bits: u64) -> Bounds {
    let (longitude, latitude) = cell.middle();
    let cell = if bits & 2 == 0 { Bounds { east: longitude, ..cell } } else { Bounds { west: longitude, ..cell } };
    if bits & 1 == 0 { Bounds { north: latitude, ..cell } } else { Bounds { south: latitude, ..cell } }
}

impl Geohash {
    pub fn of(place: &Place) -> Option<Self> {
        let bits = place.score as u64;
        (bits as f64 == place.score && bits >> (2 * DEPTH) == 0).then_some(Self(bits))
    }

    /// The bits of the halving that comes after `depth` others.
    fn pair(self, depth: u32) -> u64 {
        self.0 >> (2 * (DEPTH - 1 - depth)) & 3
    }

    pub fn cell(self, depth: u32) -> Bounds {
        (0..depth).fold(Bounds::WORLD, |cell, depth| quarter(cell, self.pair(depth)))
    }

    pub fn sentence(self, text: Text, place: &Place, depth: u32) -> String {
        let (pair, size) = (self.pair(depth), sides(self.cell(depth + 1)).join(" × "));
        let quarter = text.quarters().split(' ').nth(pair as usize).unwrap_or_default();
        text.halved(depth + 1, &name_of(&place.member), quarter, pair >> 1, pair & 1, &size)
    }

    /// The four quarters of the cell that is being halved, each with its bits.
    pub fn quarters(self, map: &Map, depth: u32) -> Sprite {
        let mut sprite = map.sprite("cells");
        for bits in [1, 2, 3, 0].map(|other| other ^ self.pair(depth)) {
            let is_chosen = bits == self.pair(depth);
            for ((x, y), size) in map.boxes(quarter(self.cell(depth), bits)) {
                sprite.rect(if is_chosen { "gk-cell-read gk-trail" } else { "gk-link" }, (x, y), size);
                let class = if is_chosen { "gk-large gk-halo gk-marked" } else { "gk-large gk-halo gk-muted" };
                sprite.text(class, (x + (size.0 / 2).min(16), y + 13), ["00", "01", "10", "11"][bits as usize]);
            }
        }
        sprite
    }

    /// The cells that hold the place, one inside another, as far as they can be seen.
    pub fn nest(self, map: &Map) -> Sprite {
        let mut sprite = map.sprite("cells");
        for cell in (1..=DEPTH).map(|depth| self.cell(depth)).filter(|cell| cell.height() < map.frame.height()) {
            for (corner, size) in map.boxes(cell).into_iter().filter(|(_, size)| size.1 > 8) {
                sprite.rect("gk-cell-read", corner, size);
            }
        }
        sprite
    }

    /// The first `known` pairs, in two rows that are staggered as the bits lie in the score.
    pub fn bits(self, text: Text, map: &Map, top: i32, known: u32, is_stepping: bool) -> Sprite {
        let mut sprite = Sprite::new("bits", LEFT, top);
        let pitch = (2 * map.width / (2 * DEPTH as i32 + 1)).min(26);
        for (row, name) in [text.longitude(), text.latitude()].into_iter().enumerate() {
            let (left, y) = (row as i32 * pitch / 2, row as i32 * 19);
            sprite.text("gk-note gk-end", (-4, y + 8), name);
            for depth in 0..DEPTH {
                let (x, is_set) = (left + depth as i32 * pitch, self.pair(depth) >> (1 - row) & 1 == 1);
                let class = match () {
                    _ if is_stepping && depth + 1 == known => "gk-lit",
                    _ if depth < known && is_set => "gk-box",
                    _ => "gk-blank",
                };
                sprite.rect(class, (x, y), (pitch, 16));
                if depth < known {
                    sprite.text("gk-small gk-bit", (x + pitch / 2, y + 8), if is_set { "1" } else { "0" });
                }
            }
        }
        let unknown = 2 * (DEPTH - known);
        let least = self.0 >> unknown << unknown;
        sprite.text("gk-note gk-end", (-4, 49), text.score());
        sprite.text("gk-start gk-bold", (0, 49), if unknown == 0 { least.to_string() } else { format!("≥ {least}") });
        sprite
    }
}
