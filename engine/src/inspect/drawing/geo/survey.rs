//! Where the places are. A cell is a range of scores, so two ranks count its places exactly, however many they are.

use super::{bounds, place};
use crate::types::SortedSet;
use crate::types::geo::{Cell, MAX_DEPTH, Point};
use crate::types::sorted_set::Cut;
use glasskey_protocol::drawing::geo::{Bounds, Patch, Place};
use std::ops::Range;

/// The most places that are sent one by one.
const MOST: usize = 400;
/// A cell with no more places than this is read, and not divided.
const FEW: usize = 8;
const WORLD: Cell = Cell { column: 0, row: 0, depth: 0 };

pub struct Survey {
    /// One of these is empty.
    pub places: Vec<Place>,
    pub density: Vec<Patch>,
    frame: Bounds,
    depth: u32,
    count: usize,
}

impl Survey {
    /// With at most `across` cells along either side of the frame.
    pub fn of(set: &SortedSet, frame: Bounds, across: i32) -> Self {
        let share = (frame.width() / Bounds::WORLD.width()).max(frame.height() / Bounds::WORLD.height());
        let depth = (1..=MAX_DEPTH).take_while(|&depth| share * f64::from(1 << depth) <= across.into()).count() as u32;
        let mut survey = Self { places: Vec::new(), density: Vec::new(), frame, depth, count: 0 };
        match set {
            SortedSet::Skiplist(_) if set.len() > MOST => {
                // Scores beyond the map's cells are those of its very edge, or are no geohashes.
                let ranks = WORLD.ranks(set);
                survey.read(set, 0..ranks.start.min(MOST));
                survey.divide(set, WORLD, ranks.clone());
                survey.read(set, ranks.end..set.len().min(ranks.end + MOST));
            }
            _ => survey.read(set, 0..set.len()),
        }
        if survey.count > MOST {
            survey.places.clear()
        } else {
            survey.density.clear()
        }
        survey
    }

    fn divide(&mut self, set: &SortedSet, cell: Cell, ranks: Range<usize>) {
        if ranks.is_empty() || !self.frame.meets(bounds(cell)) {
            return;
        }
        if ranks.len() <= FEW || (cell.depth == self.depth && self.count + ranks.len() <= MOST) {
            return self.read(set, ranks);
        }
        if cell.depth == self.depth {
            return self.add(cell, ranks.len());
        }
        let mut start = ranks.start;
        for quarter in 0..4 {
            let part =
                Cell { column: 2 * cell.column + quarter / 2, row: 2 * cell.row + quarter % 2, depth: cell.depth + 1 };
            let end = set.between(Cut::Start, Cut::BeforeScore(part.scores().end), false, 0).end;
            self.divide(set, part, start..end);
            start = end;
        }
    }

    fn read(&mut self, set: &SortedSet, ranks: Range<usize>) {
        for (member, score) in set.range(ranks, false) {
            let cell = Cell::around(Point::from_score(score), self.depth);
            if self.frame.meets(bounds(cell)) {
                self.add(cell, 1);
                self.places.extend((self.count <= MOST).then(|| place(&member.text(), score)));
            }
        }
    }

    /// Places come in order of score, so those of one cell come together.
    fn add(&mut self, cell: Cell, count: usize) {
        self.count += count;
        match self.density.last_mut().filter(|last| last.bounds == bounds(cell)) {
            Some(last) => last.count += count as u32,
            None => self.density.push(Patch { bounds: bounds(cell), count: count as u32 }),
        }
    }
}

/// An area that holds every place, found by closing in on the cells that are not empty.
pub fn extent(set: &SortedSet) -> Bounds {
    let mut frame = Bounds::WORLD;
    loop {
        let Survey { places, density, .. } = Survey::of(set, frame, 24);
        let around = |meridian: f64| {
            let areas =
                places.iter().map(|place| Bounds::at(place.point)).chain(density.iter().map(|patch| patch.bounds));
            areas.map(|area| area.near(meridian)).reduce(Bounds::with).unwrap_or(frame)
        };
        // Places on both sides of the antimeridian are nearer each other across it.
        let (usual, across) = (around(0.0), around(180.0));
        let found = if across.width() < usual.width().min(240.0) - 1e-6 { across } else { usual };
        if found.width() == 0.0 && found.height() == 0.0 {
            return found.with(Bounds { north: found.north + 0.01, south: found.south - 0.01, ..found });
        }
        if density.is_empty() || found.width() + found.height() >= 0.5 * (frame.width() + frame.height()) {
            return found;
        }
        frame = found;
    }
}
