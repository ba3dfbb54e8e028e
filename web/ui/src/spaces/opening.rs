//! What a workspace is opened from, and with.

use crate::selection::Selection;
use glasskey_protocol::lesson::{Both, Lesson};
use std::rc::Rc;
use web_sys::Blob;

/// How a workspace first appears.
#[derive(Clone, Default, PartialEq)]
pub struct Opening {
    pub selection: Selection,
    /// Text to leave at the prompt.
    pub draft: String,
    /// Commands to run at once, as if typed.
    pub run: Vec<String>,
    /// Where the panes are tabs, the keys' one is in front.
    pub shows_keys: bool,
    pub lesson: Option<Rc<OpenLesson>>,
}

/// A lesson that is open.
#[derive(PartialEq)]
pub struct OpenLesson {
    /// What its progress is kept under.
    pub name: String,
    /// In the course.
    pub number: Option<usize>,
    /// The name and the title of the lesson after it.
    pub next: Option<(String, Both<String>)>,
    pub lesson: Lesson,
}

impl Opening {
    pub fn in_database(db: Option<u32>) -> Self {
        Self { run: db.filter(|&db| db > 0).map(|db| format!("SELECT {db}")).into_iter().collect(), ..Self::default() }
    }
}

/// Where a link's bytes are.
#[derive(Clone, PartialEq)]
pub enum LinkSource {
    Fragment(String),
    File(Blob),
}
