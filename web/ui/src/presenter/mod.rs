//! Presenter mode. `look` is the mode itself, which any pane may read and set, and `clicker` its keys.

mod clicker;
mod look;

pub use clicker::{Way, use_clicker};
pub use look::{Presenting, use_drawing_steps, use_look, use_presenting};
