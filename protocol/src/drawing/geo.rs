//! A sorted set's places on a map, and what a command does with them.

use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

/// Where the map ends, north and south.
pub const MAX_LATITUDE: f64 = 85.051_128_78;

/// What the query's `mode` frames during a search: its nine cells, which is the default, its shape, or every place.
pub const FRAME_SHAPE: u32 = 1;
pub const FRAME_ALL: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeoView {
    pub len: u32,
    pub frame: Bounds,
    /// Every place in or near the frame, unless there are too many. Then `density` counts them instead.
    pub places: Vec<Place>,
    pub density: Vec<Patch>,
    /// The first few members that the command names, and whether each is there.
    pub named: Vec<(Excerpt, Option<Place>)>,
    pub task: Task,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Task {
    #[default]
    None,
    Add,
    Position,
    /// With the first named place's standard geohash.
    Hash(String),
    /// In metres, with the shortest way.
    Distance(f64, Vec<Point>),
    Search(Search),
}

/// Longitude and latitude, in degrees.
pub type Point = (f64, f64);

/// In degrees. Longitudes run past 180 where that keeps an area in one piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub member: Excerpt,
    pub point: Point,
    pub score: f64,
}

/// A geohash cell, and exactly how many places it holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub bounds: Bounds,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub centre: Point,
    /// In metres: a circle's radius, or a box's width and height.
    pub size: (f64, Option<f64>),
    /// The shape's eastern edge from south to north, as degrees from the centre's meridian and a latitude.
    pub edge: Vec<Point>,
    /// How many times the map is halved to make the cells.
    pub depth: u32,
    /// In the order that they are read, and then those that are not.
    pub cells: Vec<Cell>,
    /// One in every `stride` of the places that are measured.
    pub candidates: Vec<Candidate>,
    pub stride: u32,
    /// COUNT, and whether the first that are found will do.
    pub most: Option<u32>,
    pub is_any: bool,
    pub is_farthest: bool,
    /// False while the cells' figures are still being worked out.
    pub is_counted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub bounds: Bounds,
    /// The range of scores, less its end.
    pub scores: (u64, u64),
    /// The shape cannot reach it.
    pub is_useless: bool,
    pub count: u32,
    /// Fewer than `count` only if ANY has ended the search.
    pub measured: u32,
    pub inside: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub place: Place,
    pub cell: u32,
    /// From the centre, in metres.
    pub distance: f64,
    pub is_inside: bool,
    /// It is inside, but COUNT leaves it out. That is not worked out for a sample.
    pub is_surplus: bool,
}

/// The size of the map in pixels, in a drawing that is `room` wide.
pub fn map_size(room: u32) -> (i32, i32) {
    let width = room.clamp(200, 1500) as i32 - 54;
    (width, (width * 3 / 4).clamp(220, 340).max(width * 2 / 5))
}

/// How much narrower than at the equator a degree of longitude is. The series spares the page a library of cosines.
pub fn narrowing(latitude: f64) -> f64 {
    let angle = latitude.to_radians();
    [90.0, 56.0, 30.0, 12.0, 2.0].iter().fold(1.0, |rest, divisor| 1.0 - angle * angle / divisor * rest)
}

impl Bounds {
    pub const WORLD: Self = Self { west: -180.0, south: -MAX_LATITUDE, east: 180.0, north: MAX_LATITUDE };

    pub fn at((longitude, latitude): Point) -> Self {
        Self { west: longitude, south: latitude, east: longitude, north: latitude }
    }

    pub fn width(self) -> f64 {
        self.east - self.west
    }

    pub fn height(self) -> f64 {
        self.north - self.south
    }

    pub fn middle(self) -> Point {
        ((self.west + self.east) / 2.0, (self.south + self.north) / 2.0)
    }

    pub fn shifted(self, degrees: f64) -> Self {
        Self { west: self.west + degrees, east: self.east + degrees, ..self }
    }

    /// Moved by whole turns, to lie as near as it can to a longitude.
    pub fn near(self, longitude: f64) -> Self {
        self.shifted(((longitude - self.middle().0) / 360.0).round() * 360.0)
    }

    pub fn with(self, other: Self) -> Self {
        let (west, south) = (self.west.min(other.west), self.south.min(other.south));
        Self { west, south, east: self.east.max(other.east), north: self.north.max(other.north) }
    }

    pub fn meets(self, other: Self) -> bool {
        let other = other.near(self.middle().0);
        other.west <= self.east && self.west <= other.east && other.south <= self.north && self.south <= other.north
    }

    /// Enlarged by `margin` and then to fill the map, at one scale both ways along its middle, but never past the world.
    pub fn framed(self, room: u32, margin: f64) -> Self {
        let (width, height) = map_size(room);
        let (longitude, latitude) = self.middle();
        let ratio = |latitude| f64::from(width) / f64::from(height) / narrowing(latitude);
        let tall = (self.height().max(self.width() / ratio(latitude)) * margin).clamp(1e-6, 2.0 * MAX_LATITUDE);
        let latitude = latitude.max(tall / 2.0 - MAX_LATITUDE).min(MAX_LATITUDE - tall / 2.0);
        let wide = (tall * ratio(latitude)).max(self.width() * margin).min(360.0);
        let (west, south) = (longitude - wide / 2.0, latitude - tall / 2.0);
        Self { west, south, east: west + wide, north: south + tall }
    }
}
