//! Presenter mode. `mode` is the mode itself, which any pane may read and set, and `clicker` its keys.
//!
//! A prepared script is one user of both: `setup` asks for it, `script` reads it, `talk` steps through it and `strip`
//! shows where it has got to.

mod clicker;
mod mode;
mod script;
mod setup;
mod strip;
mod talk;

pub use clicker::{Way, use_clicker};
pub use mode::{Presenting, use_drawing_steps, use_presenter_mode, use_presenting};
pub use strip::ScriptStrip;

use crate::controls::Icon;

pub const ICON: Icon = Icon("M1.5 2.5h13M2.5 2.5v8h11v-8M8 10.5v1.5M5.5 14 8 12l2.5 2");

strings! {
    title: "Present", "演示";
    stop: "Stop presenting", "结束演示";
}
