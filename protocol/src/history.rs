//! Undo and redo: a workspace's recent changes, and the ways of moving among them.

use crate::message::Focus;
use serde::{Deserialize, Serialize};

/// The most steps that are kept.
pub const MOST_STEPS: usize = 200;
/// Up to this many bytes of data, every change is a step.
pub const SMALL_DATA: usize = 16_000_000;
/// Up to this many, a flush, an import or a jump of the clock still is, and so are a console's writes after one.
pub const LARGE_DATA: usize = 128_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Travel {
    /// To just before the last step that is done.
    Undo,
    /// The same, unless that step has [taken in](Obstacle::Lumped) later changes.
    UndoAlone,
    Redo,
    /// To just after the step with this id.
    After(u32),
    /// To before the first step.
    Start,
    Present,
    /// Stays, and drops every step.
    Forget,
    /// Stays. From true to false, a console's writes in a row are one step: the loading of a data set.
    Gather(bool),
}

/// A store keeps these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Command = 0,
    Import = 1,
    ClockJump = 2,
    ClockRate = 3,
    SettingsReset = 4,
    /// All that had been undone when the workspace was last loaded.
    Earlier = 5,
    DataSet = 6,
    ClockPause = 7,
    ClockResume = 8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub id: u32,
    pub change: Change,
    /// The start of a command, without its passwords.
    pub line: String,
    /// Real time, in Unix milliseconds.
    pub time: i64,
    /// How many later changes it takes in. None if they are all those before a reload, which nobody counted.
    pub more: Option<u32>,
    /// Only if it has a key.
    pub focus: Option<Focus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    /// The present could not be kept for a redo.
    TooLarge,
    Paused,
    /// The store takes no changes.
    ReadOnly,
    /// The step has left the history, or cannot be rebuilt.
    Gone,
    /// A data set is being loaded, whose rest would follow.
    Loading,
    /// The step with this id cannot be parted from later changes that have nothing to do with it.
    Lumped(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HistoryView {
    pub undo: Option<Step>,
    pub redo: Option<Step>,
    /// How many steps are undone. Unless it is 0, the workspace is in the past.
    pub undone: u32,
    /// Oldest first, if they were asked for.
    pub steps: Vec<Step>,
    /// There is too much data for each change to be a step.
    pub is_coarse: bool,
    /// The store could not take its part of the history, so a reload will lose it.
    pub is_unsaved: bool,
    /// Why a [`Travel`] went nowhere.
    pub obstacle: Option<Obstacle>,
}
