//! A frame of longitude and latitude, with its grid and its scale.

use super::Text;
use crate::Sprite;
use crate::label::columns;
use glasskey_language::readable::number;
use glasskey_protocol::drawing::geo::{Bounds, Point, map_size, narrowing};

/// The map's corner in the scene, and the room under it for longitudes and the scale.
pub const LEFT: i32 = 50;
pub const TOP: i32 = 6;
pub const BELOW: i32 = 40;
/// In a degree of latitude.
const METRES: f64 = 111_226.3;

#[derive(Clone, Copy)]
pub struct Map {
    pub frame: Bounds,
    pub width: i32,
    pub height: i32,
}

/// With at most this many decimals, and no needless zeros.
pub fn decimal(value: f64, decimals: u32) -> String {
    let unit = 10u64.pow(decimals);
    let scaled = (value.abs() * unit as f64).round() as u64;
    let fraction = (unit + scaled % unit).to_string();
    let sign = if value < 0.0 && scaled > 0 { "-" } else { "" };
    [sign, &number(scaled / unit), ".", fraction[1..].trim_end_matches('0')].concat().trim_end_matches('.').into()
}

pub fn distance(metres: f64) -> String {
    let (value, unit) = if metres < 999.5 { (metres, " m") } else { (metres / 1000.0, " km") };
    if value > 1e12 { "∞".into() } else { decimal(value, u32::from(value < 1000.0) + u32::from(value < 10.0)) + unit }
}

pub fn coordinates((longitude, latitude): Point) -> String {
    [&decimal(longitude, 6), ", ", &decimal(latitude, 6)].concat()
}

/// The width of an area along its middle, and its height.
pub fn sides(bounds: Bounds) -> [String; 2] {
    [bounds.width() * narrowing(bounds.middle().1), bounds.height()].map(|degrees| distance(degrees * METRES))
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
pub fn round_below(most: f64) -> f64 {
    let mut power = 1e9;
    while power > most && power > 1e-9 {
        power /= 10.0;
    }
    [5.0 * power, 2.0 * power].into_iter().find(|&step| step <= most).unwrap_or(power)
}

impl Map {
    pub fn new(frame: Bounds, room: u32) -> Self {
        let (width, height) = map_size(room);
        Self { frame, width, height }
    }

    pub fn sprite(&self, key: &str) -> Sprite {
        Sprite::new(key, LEFT, TOP)
    }

    /// Held to the frame's edge, if it lies outside.
    pub fn pixel(&self, (longitude, latitude): Point) -> (i32, i32) {
        let scale = |share: f64, size: i32| (share.clamp(0.0, 1.0) * f64::from(size)).round() as i32;
        let frame = self.frame;
        (
            scale((longitude - frame.west) / frame.width(), self.width),
            scale((frame.north - latitude) / frame.height(), self.height),
        )
    }

    /// None if it is out of the picture.
    pub fn find(&self, point: Point) -> Option<(i32, i32)> {
        self.frame.meets(Bounds::at(point)).then(|| self.pixel(Bounds::at(point).near(self.frame.middle().0).middle()))
    }

    pub fn point(&self, x: i32, y: i32) -> Point {
        let (frame, share) = (self.frame, |at: i32, size: i32| f64::from(at) / f64::from(size));
        let point =
            (frame.west + frame.width() * share(x, self.width), frame.north - frame.height() * share(y, self.height));
        Bounds::at(point).near(0.0).middle()
    }

    /// The corner and the size of each part of an area that shows. One that leaves at a side may come back at the other.
    pub fn boxes(&self, area: Bounds) -> Vec<((i32, i32), (i32, i32))> {
        let part = |turn: f64| {
            let area = area.near(self.frame.middle().0).shifted(turn);
            let ((x, y), (right, bottom)) = (self.pixel((area.west, area.north)), self.pixel((area.east, area.south)));
            (right > x && bottom > y).then_some(((x, y), (right - x, bottom - y)))
        };
        [0.0, -360.0, 360.0].into_iter().filter_map(part).collect()
    }

    /// A path through points, in each turn of the globe where any of it shows.
    pub fn path(&self, points: &[Point], end: &str) -> String {
        let Some(bounds) = points.iter().map(|&point| Bounds::at(point)).reduce(Bounds::with) else {
            return String::new();
        };
        // In tenths of a pixel, or a circle would wobble.
        let (mut path, fine) = (String::new(), Self { width: 10 * self.width, height: 10 * self.height, ..*self });
        for turn in [0.0, -360.0, 360.0].map(|turn| turn + bounds.near(self.frame.middle().0).west - bounds.west) {
            if bounds.west + turn < self.frame.east && bounds.east + turn > self.frame.west {
                path += "M";
                for (x, y) in points.iter().map(|point| fine.pixel((point.0 + turn, point.1))) {
                    path += &format!(" {}.{} {}.{}", x / 10, x % 10, y / 10, y % 10);
                }
                path += end;
            }
        }
        path
    }

    pub fn metres_wide(&self) -> f64 {
        self.frame.width() * narrowing(self.frame.middle().1) * METRES
    }

    pub fn grid(&self, text: Text) -> Sprite {
        let (frame, mut sprite) = (self.frame, self.sprite("grid"));
        let compass: Vec<_> = text.compass().split(' ').collect();
        let mut lines = String::new();
        for (low, high, most, is_latitude) in
            [(frame.west, frame.east, self.width / 70, false), (frame.south, frame.north, self.height / 40, true)]
        {
            let step = match round_below(2.4 * (high - low) / f64::from(most)) {
                50.0.. if is_latitude => 30.0,
                100.0.. => 90.0,
                50.0.. => 60.0,
                step => step,
            };
            for nth in (low / step).ceil() as i64..=(high / step).floor() as i64 {
                let angle = nth as f64 * step;
                let (x, y) = self.pixel((angle, angle));
                let named = if is_latitude { angle } else { Bounds::at((angle, 0.0)).near(0.0).west };
                let side = compass[2 * usize::from(is_latitude) + usize::from(named > 0.0)];
                let side = if named == 0.0 || named.abs() == 180.0 { "" } else { side };
                let label = [&decimal(named.abs(), 7), "°", side].concat();
                let half = columns(&label) as i32 * 3;
                if is_latitude {
                    lines += &format!("M0 {y}h{}", self.width);
                    // A long one stands inside the frame, where there is room for it.
                    let (class, at) = if 2 * half < LEFT - 2 {
                        ("gk-note gk-end", (-4, y))
                    } else {
                        ("gk-note gk-start gk-halo", (4 - LEFT, y))
                    };
                    sprite.text(class, at, label);
                } else {
                    lines += &format!("M{x} 0v{}", self.height);
                    sprite.text("gk-note", (x.min(self.width - half), self.height + 10), label);
                }
            }
        }
        sprite.path("gk-rule", lines);
        sprite.rect("gk-thin", (0, 0), (self.width, self.height));
        let metres = round_below(self.metres_wide() / 3.0);
        let (length, y) = ((metres / self.metres_wide() * f64::from(self.width)).round() as i32, self.height + 30);
        sprite.path("gk-line", format!("M0 {}v4h{length}v-4", y - 3));
        sprite.text("gk-start gk-small", (length + 6, y), distance(metres));
        sprite
    }
}
