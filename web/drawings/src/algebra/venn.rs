//! One, two or three circles, and the regions that they make.

use crate::Sprite;

type Point = (i32, i32);

/// Circles of one radius, each through the others' centres. A region is named by its circles, a bit for each.
pub struct Venn {
    pub radius: i32,
    pub centres: Vec<Point>,
    pub height: i32,
}

impl Venn {
    pub fn new(circles: usize, width: i32) -> Self {
        // Taller circles would make full screen shrink the picture, and its type with it.
        let most = [90, 150, 126][circles - 1];
        let radius = ((width - 4) / 3).min(most) / 2 * 2;
        let (middle, drop) = (width / 2, radius * 866 / 1000);
        let mut centres = vec![(middle - radius / 2, radius), (middle + radius / 2, radius), (middle, radius + drop)];
        centres.truncate(circles);
        if circles == 1 {
            centres[0].0 = middle;
        }
        Self { radius, centres, height: 2 * radius + if circles == 3 { drop } else { 0 } }
    }

    /// From the back to the front, so that each covers what it takes from those before it.
    pub fn regions(&self) -> impl Iterator<Item = usize> + use<'_> {
        [1, 2, 4, 3, 5, 6, 7].into_iter().filter(|mask| mask >> self.centres.len() == 0)
    }

    /// All that a region's circles share.
    pub fn paint(&self, sprite: &mut Sprite, class: &'static str, mask: usize) {
        let radius = self.radius;
        let own: Vec<Point> = (0..3).filter(|at| mask >> at & 1 == 1).map(|at| self.centres[at]).collect();
        let corners = match own[..] {
            [centre] => return sprite.dot(class, centre, radius),
            [(x, y), (other_x, other_y)] => {
                let tip = |side: i32| {
                    let part = |sum: i32, across: i32| (sum * 500 + side * across * 866 + 500).div_euclid(1000);
                    (part(x + other_x, other_y - y), part(y + other_y, x - other_x))
                };
                vec![tip(1), tip(-1)]
            }
            _ => own,
        };
        let mut path = format!("M{} {}", corners[0].0, corners[0].1);
        for (x, y) in corners[1..].iter().chain(&corners[..1]) {
            path += &format!("A{radius} {radius} 0 0 1 {x} {y}");
        }
        sprite.path(class, path);
    }

    /// The middle of a region's text, and the columns and lines that fit there.
    pub fn room(&self, mask: usize) -> (Point, usize, usize) {
        // In hundredths of the radius, from the first circle's centre.
        let (x, y, width, height) = match (self.centres.len(), mask) {
            (1, _) => (0, 0, 130, 140),
            (2, 1) => (-47, 0, 76, 100),
            (2, 2) => (147, 0, 76, 100),
            (2, _) => (50, 0, 72, 100),
            (_, 1) => (-42, -34, 74, 66),
            (_, 2) => (142, -34, 74, 66),
            (_, 4) => (50, 140, 96, 66),
            (_, 3) => (50, -39, 58, 44),
            (_, 5) => (-14, 68, 52, 44),
            (_, 6) => (114, 68, 52, 44),
            _ => (50, 27, 62, 56),
        };
        let scaled = |hundredths: i32| hundredths * self.radius / 100;
        let (left, top) = self.centres[0];
        ((left + scaled(x), top + scaled(y)), scaled(width) as usize / 7, scaled(height) as usize / 14)
    }
}
