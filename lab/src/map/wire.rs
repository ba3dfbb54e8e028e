//! The line between two cards. It bows round any card in its way, since a line that passed behind one would look like two.

use super::{Map, Point};

/// Between a line and a card.
const GAP: f64 = 3.0;
/// How far the middle of a line may be moved aside, in the order of trying.
const BOWS: [f64; 7] = [18.0, 30.0, 42.0, 54.0, 66.0, 80.0, 96.0];
const SAMPLES: i32 = 16;

type Place = [f64; 2];

fn place((x, y): Point) -> Place {
    [x.into(), y.into()]
}

fn point([x, y]: Place) -> Point {
    (x.round() as i32, y.round() as i32)
}

fn between(from: Place, to: Place, share: f64) -> Place {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// A quadratic curve: its start, its control point and its end.
#[derive(Clone, Copy)]
pub struct Wire([Place; 3]);

impl Wire {
    /// From the edge of one card to the edge of another, within a scene of this size.
    pub fn new(map: &Map<'_>, [from, to]: [Point; 2], bounds: Point) -> Self {
        let straight = Self([place(from), between(place(from), place(to), 0.5), place(to)]);
        let covers = |centre: Point, [x, y]: Place, gap: f64| {
            (x - f64::from(centre.0)).abs() < f64::from(map.size.0) / 2.0 + gap
                && (y - f64::from(centre.1)).abs() < f64::from(map.size.1) / 2.0 + gap
        };
        let is_clear = |wire: &Self| {
            (1..SAMPLES).map(|nth| wire.place(f64::from(nth) / f64::from(SAMPLES))).all(|at| {
                let mut others = map.cards.iter().filter(|card| card.centre != from && card.centre != to);
                (0..2).all(|axis| (GAP..place(bounds)[axis] - GAP).contains(&at[axis]))
                    && !others.any(|card| covers(card.centre, at, 2.0 * GAP))
            })
        };
        let bowed = BOWS
            .into_iter()
            .flat_map(|bow| [bow, -bow])
            .map(|bow| Self([place(from), straight.beside(0.5, 2.0 * bow), place(to)]));
        let whole = [straight].into_iter().chain(bowed).find(is_clear).unwrap_or(straight);
        let edge = |centre, mut inside: f64| {
            let mut outside = 0.5;
            for _ in 0..10 {
                let middle = (inside + outside) / 2.0;
                *if covers(centre, whole.place(middle), GAP) { &mut inside } else { &mut outside } = middle;
            }
            outside
        };
        let (start, end) = (edge(from, 0.0), edge(to, 1.0));
        Self([whole.blend(start, start), whole.blend(start, end), whole.blend(end, end)])
    }

    pub fn reversed(self) -> Self {
        Self([self.0[2], self.0[1], self.0[0]])
    }

    /// With equal shares this is a place on the curve; with two, the control point of the part between them.
    fn blend(&self, first: f64, second: f64) -> Place {
        let [start, control, end] = self.0;
        between(between(start, control, first), between(control, end, first), second)
    }

    fn place(&self, share: f64) -> Place {
        self.blend(share, share)
    }

    /// The way that it runs there, with a length of one.
    pub fn heading(&self, share: f64) -> Place {
        let ([x, y], [to_x, to_y]) = (self.blend(share, 0.0), self.blend(share, 1.0));
        let length = (to_x - x).hypot(to_y - y).max(f64::EPSILON);
        [(to_x - x) / length, (to_y - y) / length]
    }

    fn beside(&self, share: f64, left: f64) -> Place {
        let ([x, y], [across, down]) = (self.place(share), self.heading(share));
        [x + down * left, y - across * left]
    }

    /// A point this share of the way along, and so far to the left of the line.
    pub fn at(&self, share: f64, left: f64) -> Point {
        point(self.beside(share, left))
    }

    pub fn path(&self) -> String {
        let [(x, y), (via_x, via_y), (to_x, to_y)] = self.0.map(point);
        format!("M{x} {y}Q{via_x} {via_y} {to_x} {to_y}")
    }

    /// An arrow's head, at its end.
    pub fn head(&self) -> String {
        let ([x, y], [across, down]) = (self.0[2], self.heading(1.0));
        let barb = |side: f64| [x - 8.0 * across + side * down, y - 8.0 * down - side * across];
        let [(x, y), (left_x, left_y), (right_x, right_y)] = [[x, y], barb(3.5), barb(-3.5)].map(point);
        format!("M{x} {y}L{left_x} {left_y}L{right_x} {right_y}z")
    }
}
