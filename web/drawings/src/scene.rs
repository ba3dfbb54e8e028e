//! A picture as plain data.

use crate::Act;
use crate::interned::{self, Name};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Coordinates are in CSS pixels from the sprite's origin; the class decides the looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Box {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        #[serde(deserialize_with = "interned::one")]
        class: Name,
    },
    Dot {
        x: i32,
        y: i32,
        radius: i32,
        #[serde(deserialize_with = "interned::one")]
        class: Name,
    },
    Path {
        path: String,
        #[serde(deserialize_with = "interned::one")]
        class: Name,
    },
    /// Centred on its point, unless the class says otherwise.
    Text {
        x: i32,
        y: i32,
        text: String,
        #[serde(deserialize_with = "interned::one")]
        class: Name,
    },
}

/// A shape as SVG.
pub struct Element<'a> {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: &'a str,
}

impl Shape {
    pub fn element(&self) -> Element<'_> {
        let (tag, class, numbers, text): (_, _, &[(&'static str, i32)], &str) = match *self {
            Self::Box { x, y, width, height, class } => {
                ("rect", class, &[("x", x), ("y", y), ("width", width), ("height", height)], "")
            }
            Self::Dot { x, y, radius, class } => ("circle", class, &[("cx", x), ("cy", y), ("r", radius)], ""),
            // A length of 1 lets the style sheet move a dash along any path.
            Self::Path { class, .. } if class.contains("gk-flight") => ("path", class, &[("pathLength", 1)], ""),
            Self::Path { class, .. } => ("path", class, &[], ""),
            Self::Text { x, y, ref text, class } => ("text", class, &[("x", x), ("y", y)], text),
        };
        let mut attributes = vec![("class", class.to_owned())];
        attributes.extend(numbers.iter().map(|&(name, number)| (name, number.to_string())));
        if let Self::Path { path, .. } = self {
            attributes.push(("d", path.clone()));
        }
        Element { tag, attributes, text }
    }
}

/// What a part of a drawing says while it is pointed at, and does when it is clicked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub hint: String,
    pub act: Option<Act>,
}

pub type Grid = dyn Fn(i32, i32) -> Option<Spot>;

/// Shapes that move as one. When a scene is redrawn, a sprite slides from where the one with its key was.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sprite {
    /// No other sprite of the scene has it.
    pub key: String,
    pub x: i32,
    pub y: i32,
    #[serde(deserialize_with = "interned::one")]
    pub class: Name,
    /// With an act the sprite is a button, which the hint names.
    pub spot: Option<Spot>,
    /// For a grid of too many cells to be sprites: the spot at a point, from the sprite's origin.
    #[serde(skip)]
    pub spots: Option<Rc<Grid>>,
    pub shapes: Vec<Shape>,
}

impl Sprite {
    pub fn new(key: impl Into<String>, x: i32, y: i32) -> Self {
        Self { key: key.into(), x, y, ..Self::default() }
    }

    pub fn hint(&mut self, hint: impl Into<String>) {
        self.spot = Some(Spot { hint: hint.into(), act: None });
    }

    pub fn button(&mut self, hint: impl Into<String>, act: Act) {
        self.spot = Some(Spot { hint: hint.into(), act: Some(act) });
    }

    pub fn rect(&mut self, class: &'static str, (x, y): (i32, i32), (width, height): (i32, i32)) {
        self.shapes.push(Shape::Box { x, y, width, height, class });
    }

    pub fn dot(&mut self, class: &'static str, (x, y): (i32, i32), radius: i32) {
        self.shapes.push(Shape::Dot { x, y, radius, class });
    }

    pub fn path(&mut self, class: &'static str, path: String) {
        self.shapes.push(Shape::Path { path, class });
    }

    pub fn text(&mut self, class: &'static str, (x, y): (i32, i32), text: impl Into<String>) {
        self.shapes.push(Shape::Text { x, y, text: text.into(), class });
    }

    pub fn line(&mut self, class: &'static str, (x, y): (i32, i32), (to_x, to_y): (i32, i32)) {
        self.path(class, format!("M{x} {y}L{to_x} {to_y}"));
    }

    /// An arrow through these points, with its tip at the last.
    pub fn arrow(&mut self, class: &'static str, points: &[(i32, i32)]) {
        let [.., (from_x, from_y), (x, y)] = *points else { return };
        let (across, down) = (f64::from(x - from_x), f64::from(y - from_y));
        let length = (across * across + down * down).sqrt().max(1.0);
        let barb = |side: f64| {
            let part = |along: f64, aside: f64| ((3.0 * side * aside - 5.0 * along) / length).round() as i32;
            (x + part(across, down), y + part(down, -across))
        };
        let stroke = |points: &[(i32, i32)]| points.iter().map(|(x, y)| format!(" {x} {y}")).collect::<String>();
        self.path(class, format!("M{}M{}", stroke(points), stroke(&[barb(1.0), (x, y), barb(-1.0)])));
    }

    /// A grid from `origin`, row by row, as one path for each shade. A cell's shade is its index in [`SHADES`], and 0 is
    /// left blank. Cells are `pitch` apart and, if there is room to see it, have a gap between them.
    pub fn raster(&mut self, (left, top): (i32, i32), columns: usize, pitch: i32, shades: &[u8]) {
        let gap = i32::from(pitch >= 5);
        let mut paths = vec![String::new(); SHADES.len()];
        for (row, cells) in shades.chunks(columns).enumerate() {
            let mut x = left;
            for run in cells.chunk_by(|one, next| gap == 0 && one == next) {
                let (y, width, height) = (top + row as i32 * pitch, run.len() as i32 * pitch - gap, pitch - gap);
                if run[0] > 0 {
                    paths[usize::from(run[0]).min(SHADES.len() - 1)] += &format!("M{x} {y}h{width}v{height}h-{width}z");
                }
                x += width + gap;
            }
        }
        SHADES.into_iter().zip(paths).skip(1).for_each(|(class, path)| self.path(class, path));
    }

    /// The texts of one class, in order.
    pub fn texts(&self, wanted: &str) -> Vec<&str> {
        let texts = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, class, .. } if class.split(' ').any(|class| class == wanted) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }
}

/// From nothing to the figure's full colour.
pub const SHADES: [&str; 7] = ["", "gk-shade-1", "gk-shade-2", "gk-shade-3", "gk-shade-4", "gk-shade-5", "gk-shade-6"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    /// The same at every step of a story, so that the page does not jump.
    pub width: i32,
    pub height: i32,
    /// Back to front. Sprites that stay must keep their order, as a browser restarts the motion of one that it moves.
    pub sprites: Vec<Sprite>,
    /// The point to keep in sight, when the scene is larger than its frame.
    pub sight: Option<(i32, i32)>,
}

impl Scene {
    pub fn sprite(&self, key: &str) -> Option<&Sprite> {
        self.sprites.iter().find(|sprite| sprite.key == key)
    }
}
