//! Finding what is pointed at in a scene, and where an arrow key leads from there.

use glasskey_drawings::{Scene, Spot, Sprite};

pub type Point = (i32, i32);

/// How far a grid is searched for its next cell, in pixels.
const REACH: i32 = 96;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }
}

/// A sprite by its key, which outlasts a scene, and for a cell of its grid a point from the sprite's origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub key: String,
    pub cell: Option<Point>,
}

fn cell_at(sprite: &Sprite, (x, y): Point) -> Option<Spot> {
    sprite.spots.as_ref()?(x, y)
}

fn place(sprite: &Sprite, cell: Option<Point>) -> Place {
    Place { key: sprite.key.clone(), cell }
}

/// The first point from `start` this way that is in another cell.
fn next_cell(sprite: &Sprite, start: Point, way: Point) -> Option<Point> {
    let here = cell_at(sprite, start);
    let mut points = (1..REACH).map(|far| (start.0 + far * way.0, start.1 + far * way.1));
    points.find(|&point| cell_at(sprite, point).is_some_and(|spot| Some(spot) != here))
}

impl Place {
    /// What is at a point, where the browser found the sprite `hit`. It finds none in a grid's blank cells.
    pub fn at(scene: &Scene, hit: Option<&str>, (x, y): Point) -> Option<Self> {
        let in_grid = |sprite: &Sprite| {
            let cell = (x - sprite.x, y - sprite.y);
            cell_at(sprite, cell).map(|_| place(sprite, Some(cell)))
        };
        let on = |sprite: &Sprite| in_grid(sprite).or_else(|| sprite.spot.as_ref().map(|_| place(sprite, None)));
        hit.and_then(|key| on(scene.sprite(key)?)).or_else(|| scene.sprites.iter().rev().find_map(in_grid))
    }

    pub fn spot(&self, scene: &Scene) -> Option<Spot> {
        let sprite = scene.sprite(&self.key)?;
        self.cell.map_or_else(|| sprite.spot.clone(), |cell| cell_at(sprite, cell))
    }

    /// A grid tells only what is at a point, so a cell's edges are found by asking.
    pub fn cell_bounds(&self, scene: &Scene) -> Option<Bounds> {
        let (sprite, (x, y)) = (scene.sprite(&self.key)?, self.cell?);
        let here = cell_at(sprite, (x, y));
        let run = |across: i32, down: i32| {
            (1..REACH).take_while(|far| cell_at(sprite, (x + far * across, y + far * down)) == here).count() as i32
        };
        let (x, y) = (x + sprite.x, y + sprite.y);
        Some(Bounds { left: x - run(-1, 0), top: y - run(0, -1), right: x + run(1, 0) + 1, bottom: y + run(0, 1) + 1 })
    }

    /// Where an arrow leads. Left and right go through every sprite in reading order; up and down go to the nearest.
    pub fn toward(scene: &Scene, from: Option<&Self>, way: Point, bounds: &dyn Fn(usize) -> Bounds) -> Option<Self> {
        let sprites = &scene.sprites;
        let from = from.and_then(|from| Some((sprites.iter().position(|sprite| sprite.key == from.key)?, from.cell)));
        if let Some((at, Some(cell))) = from
            && let Some(next) = next_cell(&sprites[at], cell, way)
        {
            return Some(place(&sprites[at], Some(next)));
        }
        let order = |at: usize| {
            let (Sprite { x, y, .. }, Bounds { left, top, .. }) = (&sprites[at], bounds(at));
            if (*x, *y) == (0, 0) { [top, left, at as i32] } else { [*y, *x, at as i32] }
        };
        let cost = |to: usize| match from {
            None => Some(order(to)),
            Some((at, _)) if way.1 == 0 => {
                let (here, there) = (order(at).map(|part| part * way.0), order(to).map(|part| part * way.0));
                (there > here).then_some(there)
            }
            Some((at, _)) => {
                let (here, there) = (bounds(at).centre(), bounds(to).centre());
                let along = (there.1 - here.1) * way.1;
                (along > 2).then_some([along + 2 * (there.0 - here.0).abs(), 0, 0])
            }
        };
        let entry = |at: usize| {
            let sprite = &sprites[at];
            let cell = sprite.spots.as_ref().and_then(|_| first_cell(sprite, bounds(at)));
            (cell.is_some() || sprite.spot.is_some()).then(|| place(sprite, cell))
        };
        let stops = (0..sprites.len()).filter_map(|at| Some((entry(at)?, cost(at)?)));
        stops.min_by_key(|(_, cost)| *cost).map(|(place, _)| place)
    }
}

fn first_cell(sprite: &Sprite, Bounds { left, top, right, bottom }: Bounds) -> Option<Point> {
    let row = |y| (left..right).step_by(3).map(move |x| (x - sprite.x, y - sprite.y));
    (top..bottom).step_by(3).flat_map(row).find(|&point| cell_at(sprite, point).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::rc::Rc;

    #[test]
    fn arrows_reach_every_sprite_and_cross_a_grid_cell_by_cell() {
        let mut scene = Scene::default();
        for (key, x, y) in [("b", 50, 5), ("grid", 10, 40), ("a", 10, 5), ("mute", 30, 5)] {
            scene.sprites.push(Sprite::new(key, x, y));
        }
        [0, 2].into_iter().for_each(|at| scene.sprites[at].hint(["b", "", "a"][at]));
        scene.sprites[1].spots = Some(Rc::new(|x, y| {
            ((0..20).contains(&x) && (0..10).contains(&y)).then(|| Spot { hint: (x / 10).to_string(), act: None })
        }));
        let bounds = |at: usize| {
            let Sprite { x, y, .. } = scene.sprites[at];
            Bounds { left: x, top: y, right: x + 20, bottom: y + 10 }
        };
        let first = Place::toward(&scene, None, (1, 0), &bounds);
        let walk = std::iter::successors(first, |from| Place::toward(&scene, Some(from), (1, 0), &bounds));
        assert_eq!(walk.map(|place| place.spot(&scene).unwrap().hint).collect::<Vec<_>>(), ["a", "b", "0", "1"]);
        let cell = Place::at(&scene, None, (24, 44)).unwrap();
        assert_eq!(cell.cell_bounds(&scene), Some(Bounds { left: 20, top: 40, right: 30, bottom: 50 }));
        assert_eq!(Place::toward(&scene, Some(&cell), (0, -1), &bounds).unwrap().key, "a");
    }
}
