//! The conversation between the page and the labs' worker, which draws. It crosses as postcard bytes.

use crate::interned::{self, Name};
use crate::{Scene, Story};
use glasskey_protocol::lab::{Action, Halt, NodeId, Part, Time};
use serde::{Deserialize, Serialize};

/// In percent.
pub const SPEEDS: [u32; 7] = [10, 25, 50, 100, 200, 500, 1000];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// The one order that is answered, and the only way in which time passes.
    Look(Look),
    Play,
    Pause,
    /// On to the next message or event.
    Step,
    /// On to what the scenario says next.
    Skip,
    Speed(u32),
    /// Pauses at this time. What was done after it happens again, unless something else is done first.
    Seek(Time),
    /// From the beginning, without the visitor's actions, and with this seed.
    Restart(u32),
    Do(Action),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// Real milliseconds since the last look.
    pub elapsed: u32,
    pub is_chinese: bool,
    pub room: i32,
    pub picked: Option<Part>,
    /// The two nodes whose link is wanted.
    pub pair: (NodeId, NodeId),
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// Counts the addresses opened.
    pub opening: u32,
    /// The first time, and when the language has changed.
    pub labs: Option<Vec<Listing>>,
    pub showing: Showing,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub title: String,
    pub summary: String,
    /// The name and the title of each.
    pub scenarios: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub enum Showing {
    /// No lab is open. There is a picture of each so far, and looking again brings another.
    Gallery(Vec<Poster>),
    /// Why the address opens nothing.
    Refusal(String),
    Lab(Box<Frame>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Poster {
    #[serde(deserialize_with = "interned::one")]
    pub tint: Name,
    pub scene: Scene,
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// Places in the listing.
    pub lab: usize,
    pub scenario: Option<usize>,
    pub clock: Clock,
    /// None on the way to another time.
    pub moment: Option<Moment>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub now: Time,
    /// The furthest that the run has been.
    pub reach: Time,
    /// How far the timeline goes.
    pub span: Time,
    /// The time that it is on its way to.
    pub goal: Option<Time>,
    pub is_playing: bool,
    pub speed: u32,
    pub seed: u32,
    /// Whether a scenario has more to say.
    pub has_more: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub story: Story,
    pub narration: String,
    /// A limit that has been met.
    pub notice: Option<String>,
    pub workload: u32,
    pub nodes: Vec<Machine>,
    /// The delay of [`Look::pair`]'s link, and whether it is cut.
    pub link: (u32, bool),
    /// The latest, if they are not what they were at the last look.
    pub events: Option<Vec<Line>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    pub address: String,
    pub halt: Option<Halt>,
    /// An application has none.
    pub has_server: bool,
    pub is_sentinel: bool,
    pub is_clustered: bool,
}

/// An entry of the event log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub serial: u32,
    pub at: Time,
    pub node: String,
    pub event: String,
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
    /// What the visitor or the scenario did.
    Action,
    /// The scenario's narration.
    Story,
}
