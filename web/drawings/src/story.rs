//! All that a figure shows, and all that can be done with it, as plain data.

use crate::Scene;
use crate::interned::{self, Name};
use glasskey_protocol::Bytes;
use glasskey_protocol::lab::{Action, Part};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A command's words.
pub type Command = Vec<Vec<u8>>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Story {
    /// The kind of drawing, which its accessible name starts with.
    #[serde(deserialize_with = "interned::one")]
    pub title: Name,
    /// The `data-type` that colours it.
    #[serde(deserialize_with = "interned::one")]
    pub tint: Name,
    /// A few figures, beside the title.
    pub facts: Vec<String>,
    /// A sentence for each step of what the command did. The last step is the present state, and its sentence tells the
    /// whole change. With none, the figure names the command and its reply.
    pub steps: Vec<String>,
    /// The picture at [`Occasion::step`](crate::Occasion::step).
    pub scene: Scene,
    /// What the structure is, and whose layout is shown where ours differs from C Redis's.
    pub caption: String,
    /// Each entry is the class of a box, and what it means.
    #[serde(deserialize_with = "interned::pairs")]
    pub legend: Vec<(Name, Name)>,
    pub controls: Vec<Control>,
    /// The text alternative: what the picture shows, in lines.
    pub outline: Vec<String>,
    pub log: Option<Log>,
    /// The picture depends on [`Occasion::age`](crate::Occasion::age), so it is told again as time passes.
    pub is_live: bool,
    /// Only some seconds that it counts do, so it is told again once a second, and its sprites still slide.
    pub ticks: bool,
}

/// A table under the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    #[serde(deserialize_with = "interned::one")]
    pub name: Name,
    #[serde(deserialize_with = "interned::list")]
    pub columns: Vec<Name>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Runs ordinary commands, echoed in the console.
    Run(Vec<Command>),
    /// Explains a command without running it.
    Ask(Command),
    /// Moves the window.
    Go(u64),
    /// Sets the query's `mode` and `zoom`, and moves the window if a place is given.
    View { mode: u32, zoom: u32, first: Option<u64> },
    /// Inspects another key.
    Open(Bytes),
    /// Runs commands in a console of their own, opened for them.
    Spawn(Vec<Command>),
    /// Acts out a scene. Each cue is a console, counted from 0 among those that are free, and the lines that it enters.
    Perform(Vec<(usize, Vec<String>)>),
    /// Does something in a lab.
    Do(Action),
    /// Picks a lab's node or link.
    Pick(Part),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Control {
    Button(String, Act),
    /// A named row of options, and which is in force.
    Choice(#[serde(deserialize_with = "interned::one")] Name, Vec<(String, Act)>, usize),
    /// Text fields, and buttons that act on what they hold. Enter presses the first.
    #[serde(skip)]
    Form(Vec<Field>, Vec<Submit>),
    /// Moves a window of `count` positions along `len`. It is not shown if the window holds everything.
    #[serde(skip)]
    Pager {
        first: u64,
        count: u64,
        len: u64,
        unit: Name,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub label: &'static str,
    /// Shown while the field is empty, and then used in its place.
    pub example: String,
}

#[derive(Clone)]
pub struct Submit {
    pub label: &'static str,
    pub act: Rc<Reading>,
}

/// From the fields' texts to an act, or to what is wrong with them.
pub type Reading = dyn Fn(&[String]) -> Result<Act, String>;

/// From text and bytes: `command(&[&"SETBIT", &key, &offset.to_string(), &"1"])`.
pub fn command(words: &[&dyn AsRef<[u8]>]) -> Command {
    words.iter().map(|word| word.as_ref().to_vec()).collect()
}
