//! A search, made again cell by cell.

use super::{Subject, bounds, place};
use crate::commands::geo::{Form, Query, find};
use crate::types::SortedSet;
use crate::types::geo::{Cell, Point, Search, Shape};
use glasskey_protocol::drawing::geo::{self as view, Bounds, Candidate, FRAME_SHAPE, GeoView, MAX_LATITUDE, Task};

/// How many places are measured in one slice, and about how many of them all are sent.
const SLICE: usize = 20_000;
const SAMPLE: usize = 600;
/// How many pieces the shape's edge is drawn in.
const PIECES: i32 = 40;

pub struct Replay<'a> {
    set: &'a SortedSet,
    query: Query<'a>,
    search: Search,
}

/// None unless the command searches this key and leaves it as it was.
pub fn parse<'a>(subject: &'a Subject, set: &'a SortedSet) -> Option<Replay<'a>> {
    let (command, key) = (subject.command, &subject.query.key.as_ref()?[..]);
    let mut args = subject.words.clone();
    let source = args.nth(if command == "geosearchstore" { 2 } else { 1 })?;
    if source != key || !(command.starts_with("geosearch") || command.starts_with("georadius")) {
        return None;
    }
    let query = Query::parse(args, Form::of(command), Some(set)).ok().filter(|query| query.destination != Some(key))?;
    Some(Replay { set, search: query.search()?, query })
}

impl Replay<'_> {
    /// Lays out the cells and the shape, and returns the area to frame.
    pub fn begin(&self, view: &mut GeoView, mode: u32) -> Bounds {
        let Search { centre, shape, unit } = self.search;
        let block = self.search.block();
        let useless = block.iter().filter(|(_, is_useful)| !is_useful).map(|&(cell, _)| (cell, true));
        let mut cells = Vec::new();
        for (cell, is_useless) in self.search.cells().into_iter().map(|cell| (cell, false)).chain(useless) {
            let (scores, count) = (cell.scores(), cell.ranks(self.set).len() as u32);
            let scores = (scores.start as u64, scores.end as u64);
            cells.push(view::Cell { bounds: bounds(cell), scores, is_useless, count, measured: 0, inside: 0 });
        }
        let most = self.query.count.map(|count| count.min(u32::MAX as usize) as u32);
        let total: usize = cells.iter().filter(|cell| !cell.is_useless).map(|cell| cell.count as usize).sum();
        let (edge, home) = (self.edge(), cells[0].bounds);
        let mut frame = Bounds::at((centre.longitude, centre.latitude));
        for &(half, latitude) in &edge {
            frame = frame.with(Bounds {
                west: centre.longitude - half,
                east: centre.longitude + half,
                south: latitude,
                north: latitude,
            });
        }
        if mode != FRAME_SHAPE {
            let (south, north) =
                ((home.south - home.height()).max(-MAX_LATITUDE), (home.north + home.height()).min(MAX_LATITUDE));
            frame = frame.with(Bounds { south, north, ..home.shifted(-home.width()).with(home.shifted(home.width())) });
        }
        view.task = Task::Search(view::Search {
            centre: (centre.longitude, centre.latitude),
            size: match shape {
                Shape::Circle { radius } => (radius * unit, None),
                Shape::Box { width, height } => (width * unit, Some(height * unit)),
            },
            edge,
            depth: block[0].0.depth,
            cells,
            candidates: Vec::new(),
            stride: total.div_ceil(SAMPLE).max(1) as u32,
            most,
            is_any: self.query.any,
            is_farthest: self.query.descending == Some(true),
            is_counted: false,
        });
        frame
    }

    /// Found by bisection with the search's own test, so it bends as the shape does on a globe.
    fn edge(&self) -> Vec<(f64, f64)> {
        let centre = self.search.centre;
        let limit = |mut inside: f64, mut outside: f64, at: &dyn Fn(f64) -> Point| {
            for _ in 0..34 {
                let middle = (inside + outside) / 2.0;
                *if self.search.reaches(at(middle)).is_some() { &mut inside } else { &mut outside } = middle;
            }
            inside
        };
        let [south, north] = [-MAX_LATITUDE, MAX_LATITUDE]
            .map(|end| limit(centre.latitude, end, &|latitude| Point { latitude, ..centre }));
        let point = |piece: i32| {
            // Closer together towards the ends, where a circle turns fastest.
            let along = f64::from(piece) / f64::from(PIECES);
            let latitude = (south + (north - south) * along * along * (3.0 - 2.0 * along)).min(north);
            (limit(0.0, 180.0, &|east| Point { longitude: centre.longitude + east, latitude }), latitude)
        };
        (0..=PIECES).map(point).collect()
    }

    /// Measures another slice of the places in the cells.
    pub fn measure(&self, found: &mut view::Search) {
        if found.is_counted {
            return;
        }
        let enough = found.most.filter(|_| found.is_any).unwrap_or(u32::MAX);
        let (mut inside, mut budget) = (found.cells.iter().map(|cell| cell.inside).sum::<u32>(), SLICE);
        for (nth, (own, cell)) in self.search.cells().into_iter().zip(&mut found.cells).enumerate() {
            let ranks = Cell::ranks(own, self.set);
            let rest = (ranks.start + cell.measured as usize).min(ranks.end)..ranks.end;
            for (member, score) in self.set.range(rest, false) {
                if inside == enough {
                    break;
                } else if budget == 0 {
                    return;
                }
                let point = Point::from_score(score);
                let is_inside = self.search.reaches(point).is_some();
                if cell.measured % found.stride == 0 {
                    let (place, distance) = (place(&member.text(), score), self.search.centre.distance(point));
                    found.candidates.push(Candidate {
                        place,
                        cell: nth as u32,
                        distance,
                        is_inside,
                        is_surplus: false,
                    });
                }
                (cell.measured, cell.inside) = (cell.measured + 1, cell.inside + u32::from(is_inside));
                (inside, budget) = (inside + u32::from(is_inside), budget - 1);
            }
        }
        found.is_counted = true;
        if found.stride == 1 && found.most.is_some_and(|most| most < inside) {
            let kept: Vec<_> = find(self.set, &self.search, &self.query)
                .iter()
                .map(|hit| place(&hit.member.text(), hit.score))
                .collect();
            for candidate in &mut found.candidates {
                candidate.is_surplus = candidate.is_inside && !kept.contains(&candidate.place);
            }
        }
    }
}
