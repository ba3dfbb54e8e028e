//! Finding the places in a circle or a box: read the cells that cover it, and measure the way to each place in them.

use super::{Cell, DEGREE, EARTH_RADIUS, MAX_DEPTH, Point};
use crate::types::sorted_set::Cut;
use crate::types::{Element, SortedSet};
use std::ops::Range;

/// Half the width of the Mercator map, in metres.
const HALF_MAP: f64 = 20_037_726.37;

/// Steps east and north from the centre's cell, in the order that gives an unsorted reply its own.
const NEIGHBOURS: [(i32, i32); 9] = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];

#[derive(Clone, Copy)]
pub enum Shape {
    Circle { radius: f64 },
    Box { width: f64, height: f64 },
}

#[derive(Clone, Copy)]
pub struct Search {
    pub centre: Point,
    pub shape: Shape,
    /// The metres in one unit of the shape's sizes.
    pub unit: f64,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub member: Element<'a>,
    pub score: f64,
    /// In metres.
    pub distance: f64,
}

impl Cell {
    /// The ranks of the places in it.
    pub fn ranks(self, set: &SortedSet) -> Range<usize> {
        let scores = self.scores();
        set.between(Cut::BeforeScore(scores.start), Cut::BeforeScore(scores.end), false, 0)
    }
}

impl Search {
    /// The cells to read, in order: the centre's own, and those of its neighbours that the shape may reach.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> =
            self.block().into_iter().filter_map(|(cell, is_useful)| is_useful.then_some(cell)).collect();
        // On a map two cells wide, the neighbours on either side are one cell.
        cells.dedup();
        cells
    }

    /// The centre's cell and its eight neighbours, and whether the shape may reach each.
    pub fn block(&self) -> [(Cell, bool); 9] {
        let (half_width, half_height, reach) = match self.shape {
            Shape::Circle { radius } => (radius, radius, radius),
            Shape::Box { width, height } => {
                let (x, y) = (width / 2.0, height / 2.0);
                (x, y, (x * x + y * y).sqrt())
            }
        };
        let Point { longitude, latitude } = self.centre;
        let rise = self.unit * half_height / EARTH_RADIUS / DEGREE;
        // The shape spans the most longitude along the edge that is nearer a pole.
        let poleward = if latitude < 0.0 { latitude - rise } else { latitude + rise };
        let run = self.unit * half_width / EARTH_RADIUS / libm::cos(poleward * DEGREE) / DEGREE;
        let (west, east, south, north) = (longitude - run, longitude + run, latitude - rise, latitude + rise);

        let mut home = Cell::around(self.centre, depth_for(reach * self.unit, latitude));
        let falls_short = home.neighbour(0, 1).latitudes().end < north
            || home.neighbour(0, -1).latitudes().start > south
            || home.neighbour(1, 0).longitudes().end < east
            || home.neighbour(-1, 0).longitudes().start > west;
        if falls_short && home.depth > 1 {
            home = Cell::around(self.centre, home.depth - 1);
        }
        let (longitudes, latitudes) = (home.longitudes(), home.latitudes());
        let is_beyond = |(x, y): (i32, i32)| {
            (x < 0 && longitudes.start < west)
                || (x > 0 && longitudes.end > east)
                || (y < 0 && latitudes.start < south)
                || (y > 0 && latitudes.end > north)
        };
        NEIGHBOURS.map(|(x, y)| (home.neighbour(x, y), home.depth == 1 || !is_beyond((x, y))))
    }

    /// The distance in metres to a point, if it is inside the shape.
    pub fn reaches(&self, point: Point) -> Option<f64> {
        match self.shape {
            // No way is shorter than the one along a meridian. The extra metre is more than any rounding.
            Shape::Circle { radius } if point.meridian_distance(self.centre) > radius * self.unit + 1.0 => None,
            Shape::Circle { radius } => Some(self.centre.distance(point)).filter(|&way| way <= radius * self.unit),
            Shape::Box { width, height } => {
                let abreast = Point { latitude: point.latitude, ..self.centre };
                let inside = point.meridian_distance(self.centre) <= height * self.unit / 2.0
                    && point.distance(abreast) <= width * self.unit / 2.0;
                inside.then(|| self.centre.distance(point))
            }
        }
    }

    /// The first `most` places that it finds.
    pub fn run<'a>(&self, set: &'a SortedSet, most: usize) -> Vec<Hit<'a>> {
        let mut hits = Vec::new();
        for cell in self.cells() {
            for (member, score) in set.range(cell.ranks(set), false) {
                hits.extend(self.reaches(Point::from_score(score)).map(|distance| Hit { member, score, distance }));
                if hits.len() == most {
                    return hits;
                }
            }
        }
        hits
    }
}

/// A depth whose cells are wider than `metres`, allowing for their narrowing towards the poles.
fn depth_for(metres: f64, latitude: f64) -> u32 {
    let doublings = std::iter::successors(Some(metres), |metres| Some(metres * 2.0));
    let fitting = doublings.take(32).take_while(|&metres| metres < HALF_MAP).count() as u32;
    let margin = 1 + u32::from(latitude.abs() > 66.0) + u32::from(latitude.abs() > 80.0);
    fitting.saturating_sub(margin).clamp(1, MAX_DEPTH)
}
