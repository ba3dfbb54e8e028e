//! What the drawings share: shapes, a frame with a caption and hover detail, and a pager.

mod figure;
mod pager;
mod scene;

pub use figure::Figure;
pub use glasskey_drawings::label::{clip, columns, two_lines};
pub use pager::{Unit, pager, stepper};
#[cfg(test)]
pub use scene::Shape;
pub use scene::{Scene, Sprite};
