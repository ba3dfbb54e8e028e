//! A drawing as plain data, and its SVG.

use yew::prelude::*;

/// Coordinates are in CSS pixels from the sprite's origin; the class decides the looks.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        class: &'static str,
    },
    Path {
        path: String,
        class: &'static str,
    },
    /// Centred on its point, unless the class says otherwise.
    Text {
        x: i32,
        y: i32,
        text: String,
        class: &'static str,
    },
}

/// Shapes that move as one. When a scene is redrawn, a sprite slides from where the one with its key was.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sprite {
    pub key: String,
    pub x: i32,
    pub y: i32,
    pub class: &'static str,
    /// What the frame says while it is pointed at.
    pub hint: Option<String>,
    pub shapes: Vec<Shape>,
}

impl Sprite {
    pub fn new(key: String, x: i32, y: i32) -> Self {
        Self { key, x, y, ..Self::default() }
    }

    pub fn rect(&mut self, class: &'static str, (x, y): (i32, i32), (width, height): (i32, i32)) {
        self.shapes.push(Shape::Box { x, y, width, height, class });
    }

    pub fn path(&mut self, class: &'static str, path: String) {
        self.shapes.push(Shape::Path { path, class });
    }

    pub fn text(&mut self, class: &'static str, (x, y): (i32, i32), text: impl Into<String>) {
        self.shapes.push(Shape::Text { x, y, text: text.into(), class });
    }

    #[cfg(test)]
    pub fn texts(&self, wanted: &str) -> Vec<&str> {
        let texts = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, class, .. } if *class == wanted => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    fn html(&self) -> Html {
        html! {
            <g key={self.key.as_str()} class={classes!("gk-sprite", self.class)} data-hint={self.hint.clone()}
                transform={format!("translate({} {})", self.x, self.y)}>
                {for self.shapes.iter().map(Shape::html)}
            </g>
        }
    }
}

impl Shape {
    fn html(&self) -> Html {
        let at = i32::to_string;
        match self {
            Self::Box { x, y, width, height, class } => {
                html! { <rect class={*class} x={at(x)} y={at(y)} width={at(width)} height={at(height)} rx="3" /> }
            }
            // A length of 1 lets the style sheet move a dash along any path.
            Self::Path { path, class } => {
                html! { <path class={*class} d={path.clone()} pathLength={class.contains("gk-flight").then_some("1")} /> }
            }
            Self::Text { x, y, text, class } => html! { <text class={*class} x={at(x)} y={at(y)}>{text}</text> },
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub width: i32,
    pub height: i32,
    /// Back to front. Sprites that stay must keep their order, as a browser restarts the motion of one that it moves.
    pub sprites: Vec<Sprite>,
    /// The x that scrolling should keep in sight.
    pub sight: Option<i32>,
}

impl Scene {
    /// The scale, in percent, at which to show it in `room` pixels: filling them, unless it would be too small to read.
    pub fn scale(&self, room: i32) -> i32 {
        match room * 100 / self.width.max(1) {
            ..76 => 100,
            fit => fit.min(125),
        }
    }

    /// Screen readers get `description` in place of the shapes.
    pub fn html(&self, room: i32, description: String) -> Html {
        let scaled = |length: i32| (length * self.scale(room) / 100).to_string();
        html! {
            <svg class="gk-scene" role="img" aria-label={description} width={scaled(self.width)} height={scaled(self.height)}
                viewBox={format!("0 0 {} {}", self.width, self.height)}>
                {for self.sprites.iter().map(Sprite::html)}
            </svg>
        }
    }

    #[cfg(test)]
    pub fn sprite(&self, key: &str) -> &Sprite {
        self.sprites.iter().find(|sprite| sprite.key == key).expect("the sprite is drawn")
    }
}
