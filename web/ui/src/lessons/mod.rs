//! Lessons: the course's, and a teacher's own. Each is open in a temporary workspace for as long as the address names it.
//!
//! `address` finds a lesson and `class` plays it, by its `agenda`; `pane`, `exercise` and `prose` draw it.

mod address;
mod agenda;
mod class;
mod course;
mod exercise;
mod list;
mod pane;
mod progress;
mod prose;
mod sharing;

pub use address::{PREFIX, open};
pub use class::{Class, resume, use_class};
pub use list::Lessons;
pub use pane::pane;
pub use sharing::sharing;

use crate::controls::Icon;

strings! {
    title: "Lessons", "课程";
    lesson: "Lesson", "本课";
    opening: "Opening the lesson", "正在打开课程";
    refused: "The lesson could not be opened", "无法打开课程";
}

pub const ICON: Icon = Icon("M14.5 10V6L8 2.8 1.5 6 8 9.2 14.5 6M4 7.4v3.8c2 2.2 6 2.2 8 0V7.4");
