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

pub use address::{OpenLesson, PREFIX, open};
pub use class::{Class, resume, use_class};
pub use list::Lessons;
pub use pane::pane;
pub use sharing::Sharing;

use crate::controls::Icon;

strings! {
    title: "Lessons", "课程";
    lesson: "Lesson", "本课";
    opening: "Opening the lesson", "正在打开课程";
    refused: "The lesson could not be opened", "无法打开课程";
}

pub const ICON: Icon =
    Icon("M8 4.2C6.5 3 4.5 2.8 2 3v9.5c2.5-.2 4.5 0 6 1.2 1.5-1.2 3.5-1.4 6-1.2V3c-2.5-.2-4.5 0-6 1.2v9.5");
