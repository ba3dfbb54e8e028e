//! Presenter mode. `look` is the mode itself, which any pane may read and set, and `clicker` its keys.
//!
//! A prepared script is one user of both: `setup` asks for it, `script` reads it, `talk` steps through it and `lectern`
//! shows where it has got to.

mod clicker;
mod lectern;
mod look;
mod script;
mod setup;
mod talk;

pub use clicker::{Way, use_clicker};
pub use lectern::Lectern;
pub use look::{Presenting, use_drawing_steps, use_look, use_presenting};

use crate::controls::Icon;

pub const ICON: Icon = Icon("M1.5 2.5h13M2.5 2.5v8h11v-8M8 10.5v1.5M5.5 14 8 12l2.5 2");

strings! {
    title: "Present", "演示";
    stop: "Stop presenting", "结束演示";
}
