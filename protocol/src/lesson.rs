//! A lesson, once its Markdown has been read. Nothing in it can be markup, or name a thing to fetch.

use crate::format::{Escapes, Options, plain};
use crate::resp::Value;
use crate::transcript::Match;
use crate::transcript::cue::Cue;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most bytes in a lesson's file.
pub const LARGEST: usize = 256_000;

/// In English, and in Chinese.
pub type Both<T> = [T; 2];
pub type Prose = Both<Vec<Node>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Element(Tag, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tag {
    Paragraph,
    Heading,
    Quotation,
    Listing,
    Bullets,
    /// From this number.
    Numbers(u64),
    Item,
    Table,
    Row,
    Header,
    Cell,
    Emphasis,
    Strong,
    Code,
    Break,
    /// To a web page, or to a fragment of this one.
    Link(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: Both<String>,
    pub is_paused: bool,
    /// At least one.
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub title: Both<String>,
    pub parts: Vec<Part>,
    /// Of all its `redis` fences.
    pub cues: Vec<Cue>,
    pub exercise: Option<Exercise>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Prose(Prose),
    /// Among the page's cues.
    Commands(Range<usize>),
    Question(Question),
    /// The same program in several languages, each after its name.
    Programs(Vec<(String, String)>),
    /// A question, and its answer.
    Interview(Prose, Prose),
    /// Where the page's exercise stands.
    Exercise,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub asked: Prose,
    pub options: Vec<Prose>,
    pub right: usize,
    pub why: Prose,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub setup: Vec<Cue>,
    pub hints: Vec<Prose>,
    pub solution: Vec<Cue>,
    pub wrong: Vec<Vec<Cue>>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub command: Vec<Vec<u8>>,
    /// With none, the command only prepares for a later one.
    pub reply: Vec<String>,
    pub matching: Match,
    /// What it is there to find out, unless that is the same as for the check before it.
    pub expectation: Option<Prose>,
}

impl Check {
    pub fn printed(&self, reply: &Value, escapes: Escapes) -> String {
        plain(reply, Options::for_command(&self.command, escapes))
    }

    pub fn accepts(&self, reply: &Value) -> bool {
        let shown: Vec<_> = self.reply.iter().map(String::as_str).collect();
        let is_like = |escapes| {
            let printed = self.printed(reply, escapes);
            self.matching.accepts(&shown, &printed.trim_end().lines().map(str::trim_end).collect::<Vec<_>>())
        };
        shown.is_empty() && self.matching != Match::Any || is_like(Escapes::Readable) || is_like(Escapes::Ascii)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    pub why: Both<String>,
}
