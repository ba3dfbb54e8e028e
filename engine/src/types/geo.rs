//! Places as the scores of a sorted set.
//!
//! Halve the map by longitude and by latitude, 26 times over, and note each time which half holds the place. The 52
//! bits are its geohash, which a double holds exactly.
//!
//! ```text
//!  ┌────┬────┐     ┌────┬────┬────┬────┐
//!  │ 01 │ 11 │     │0101│0111│1101│1111│     Places in one cell share a prefix,
//!  ├────┼────┤  ▶  │0100│0110│1100│1110│     so a cell is a range of scores,
//!  │ 00 │ 10 │     │0001│0011│1001│1011│     and a search reads nine ranges at most.
//!  └────┴────┘     │0000│0010│1000│1010│
//!                  └────┴────┴────┴────┘
//! ```
//!
//! The order of the arithmetic decides the last digit of a reply, so formulas here are not to be simplified.

mod nearest;
mod search;
mod trigonometry;

use glasskey_protocol::drawing::geo::MAX_LATITUDE;
pub use nearest::sort_nearest;
pub use search::{Hit, Search, Shape};
use std::ops::Range;
use trigonometry::{Careful, Quick, Trigonometry};

const MAX_LONGITUDE: f64 = 180.0;
pub const MAX_DEPTH: u32 = 26;
/// In metres.
const EARTH_RADIUS: f64 = 6_372_797.560_856;
const DEGREE: f64 = std::f64::consts::PI / 180.0;

/// In degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub longitude: f64,
    pub latitude: f64,
}

impl Point {
    pub fn is_on_map(self) -> bool {
        self.longitude.abs() <= MAX_LONGITUDE && self.latitude.abs() <= MAX_LATITUDE
    }

    pub fn score(self) -> u64 {
        Cell::around(self, MAX_DEPTH).hash()
    }

    /// The middle of the score's cell. ZADD can give a member any score; those that are no geohash are read as x86 does.
    pub fn from_score(score: f64) -> Self {
        let hash = match score {
            ..0.0 => (score as i64).cast_unsigned(),
            _ if score < u64::MAX as f64 => score as u64,
            _ => 0,
        };
        let cell = Cell { column: even_bits(hash >> 1), row: even_bits(hash), depth: MAX_DEPTH };
        let middle = |span: Range<f64>, max: f64| ((span.start + span.end) / 2.0).clamp(-max, max);
        Self { longitude: middle(cell.longitudes(), MAX_LONGITUDE), latitude: middle(cell.latitudes(), MAX_LATITUDE) }
    }

    /// The standard geohash, whose map reaches the poles. There are bits for ten of its eleven letters.
    pub fn geohash(self) -> [u8; 11] {
        let row = slice(self.latitude, 90.0, MAX_DEPTH);
        let hash = Cell { row, ..Cell::around(self, MAX_DEPTH) }.hash();
        let letter = |nth: usize| if nth < 10 { (hash >> (47 - 5 * nth)) as usize % 32 } else { 0 };
        std::array::from_fn(|nth| b"0123456789bcdefghjkmnpqrstuvwxyz"[letter(nth)])
    }

    /// In metres over a sphere, by the haversine formula.
    pub fn distance(self, to: Self) -> f64 {
        self.haversine::<Quick>(to)
    }

    /// The same, more slowly, for when the last bit will be seen.
    pub fn careful_distance(self, to: Self) -> f64 {
        self.haversine::<Careful>(to)
    }

    /// Halfway along the shortest way to another point, with a longitude on this side of the antimeridian.
    pub fn halfway(self, to: Self) -> Self {
        let (turn, from, to) = ((to.longitude - self.longitude) * DEGREE, self.latitude * DEGREE, to.latitude * DEGREE);
        let (x, y) = (Quick::cos(from) + Quick::cos(to) * Quick::cos(turn), Quick::cos(to) * Quick::sin(turn));
        let z = Quick::sin(from) + Quick::sin(to);
        let angle =
            |opposite: f64, square: f64| Quick::asin((opposite / square.sqrt().max(1e-300)).clamp(-1.0, 1.0)) / DEGREE;
        let east = angle(y, x * x + y * y);
        let east = if x < 0.0 { 180f64.copysign(y) - east } else { east };
        Self { longitude: self.longitude + east, latitude: angle(z, x * x + y * y + z * z) }
    }

    fn haversine<T: Trigonometry>(self, to: Self) -> f64 {
        let across = T::sin((to.longitude * DEGREE - self.longitude * DEGREE) / 2.0);
        if across == 0.0 {
            return self.meridian_distance(to);
        }
        let (from, to) = (self.latitude * DEGREE, to.latitude * DEGREE);
        let along = T::sin((to - from) / 2.0);
        let haversine = along * along + T::cos(from) * T::cos(to) * across * across;
        2.0 * EARTH_RADIUS * T::asin(haversine.sqrt().min(1.0))
    }

    fn meridian_distance(self, to: Self) -> f64 {
        EARTH_RADIUS * (to.latitude * DEGREE - self.latitude * DEGREE).abs()
    }
}

/// A square of the map after `depth` halvings, counted from the south-west. As in Redis, a place on the very east or
/// north edge is in a cell just off the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: u32,
    pub row: u32,
    pub depth: u32,
}

impl Cell {
    pub fn around(point: Point, depth: u32) -> Self {
        let (column, row) = (slice(point.longitude, MAX_LONGITUDE, depth), slice(point.latitude, MAX_LATITUDE, depth));
        Self { column, row, depth }
    }

    pub fn hash(self) -> u64 {
        spread(self.column) << 1 | spread(self.row)
    }

    pub fn scores(self) -> Range<f64> {
        let score = |hash: u64| (hash << (2 * (MAX_DEPTH - self.depth))) as f64;
        score(self.hash())..score(self.hash() + 1)
    }

    pub fn longitudes(self) -> Range<f64> {
        span(self.column, MAX_LONGITUDE, self.depth)
    }

    pub fn latitudes(self) -> Range<f64> {
        span(self.row, MAX_LATITUDE, self.depth)
    }

    /// The map wraps round both ways.
    fn neighbour(self, east: i32, north: i32) -> Self {
        let shift = |at: u32, by: i32| if by == 0 { at } else { at.wrapping_add_signed(by) % (1 << self.depth) };
        Self { column: shift(self.column, east), row: shift(self.row, north), ..self }
    }
}

/// Which of the slices of `-max..max` holds an angle.
fn slice(angle: f64, max: f64, depth: u32) -> u32 {
    ((angle + max) / (2.0 * max) * f64::from(1 << depth)) as u32
}

#[inline]
fn span(slice: u32, max: f64, depth: u32) -> Range<f64> {
    let edge = |slice: u32| f64::from(slice) / f64::from(1 << depth) * (2.0 * max) - max;
    edge(slice)..edge(slice.wrapping_add(1))
}

/// Runs of 1, 2, 4... ones, each with as many zeros above it.
const STRIPES: [u64; 6] = [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65_537, 0xffff_ffff];

/// Puts a zero before each bit.
fn spread(bits: u32) -> u64 {
    let step = |bits: u64, step: usize| (bits | bits << (1 << step)) & STRIPES[step];
    step(step(step(step(step(bits.into(), 4), 3), 2), 1), 0)
}

#[inline]
fn even_bits(bits: u64) -> u32 {
    let step = |bits: u64, step: usize| (bits | bits >> (1 << step)) & STRIPES[step + 1];
    step(step(step(step(step(bits & STRIPES[0], 0), 1), 2), 3), 4) as u32
}
