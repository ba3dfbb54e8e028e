//! What a link to a run holds: `#lab=LAB/SCENARIO&run=` and these bytes, which the page deflates.
//!
//! ```text
//! │ the version, 1 │ in postcard: the lab, the scenario, the seed, the time, and each action after its time │
//! ```

use crate::{Action, Time};
use serde::{Deserialize, Serialize};

const VERSION: u8 = 1;

/// An hour.
pub const LONGEST_RUN: Time = 3_600_000;
pub const MOST_ACTIONS: usize = 10_000;
/// Of all a run's actions together.
pub const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub lab: String,
    /// Empty for free play.
    pub scenario: String,
    pub seed: u32,
    pub time: Time,
    pub actions: Vec<(Time, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer,
    TooLarge,
}

pub fn weight(action: &Action) -> usize {
    postcard::to_allocvec(action).map_or(0, |bytes| bytes.len())
}

impl Record {
    pub fn write(&self) -> Vec<u8> {
        postcard::to_allocvec(&(VERSION, self)).expect("a record is plain data")
    }

    pub fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let record: Self = match bytes {
            [VERSION, rest @ ..] => match postcard::take_from_bytes(rest) {
                Ok((record, [])) => record,
                // A kind of action that this version does not have.
                Err(postcard::Error::SerdeDeCustom) => return Err(Unreadable::Newer),
                _ => return Err(Unreadable::Damaged),
            },
            [] | [0, ..] => return Err(Unreadable::Damaged),
            _ => return Err(Unreadable::Newer),
        };
        let times = || record.actions.iter().map(|&(at, _)| at);
        if record.time < 0 || ![0].into_iter().chain(times()).is_sorted() {
            return Err(Unreadable::Damaged);
        }
        let bytes: usize = record.actions.iter().map(|(_, action)| weight(action)).sum();
        if times().chain([record.time]).any(|at| at > LONGEST_RUN) || times().len() > MOST_ACTIONS || bytes > MOST_BYTES
        {
            return Err(Unreadable::TooLarge);
        }
        Ok(record)
    }
}
