//! What each lab supplies: its nodes, its picture and its scenarios.

use crate::{Action, Part, Time, World};
use glasskey_drawings::Story;
use glasskey_language::Language;
use std::any::Any;

/// How a lab is being looked at.
#[derive(Clone, Copy)]
pub struct Sight {
    pub language: Language,
    /// The width to fill, in CSS pixels.
    pub room: i32,
    pub picked: Option<Part>,
}

pub trait Lab: Any {
    /// It has no steps: the scenario's narration is its sentence.
    fn picture(&self, world: &World, sight: Sight) -> Story;

    /// Does a [`Action::Knob`]. A link may hold any name and any value.
    fn turn(&mut self, _world: &mut World, _knob: &str, _value: i64) {}

    /// Called after each action, and after each instant at which something happened.
    fn observe(&mut self, _world: &mut World) {}

    /// When to [`observe`](Self::observe) even if nothing happens, which must move it on.
    fn deadline(&self) -> Option<Time> {
        None
    }
}

/// Adds a lab's nodes.
pub type Build = fn(&mut World) -> Box<dyn Lab>;

pub struct Kind {
    /// As it stands in an address.
    pub name: &'static str,
    pub title: fn(Language) -> &'static str,
    /// What it shows and what to try, in a sentence or two.
    pub summary: fn(Language) -> &'static str,
    /// For free play.
    pub build: Build,
    pub scenarios: &'static [Scenario],
}

pub struct Scenario {
    pub name: &'static str,
    pub title: fn(Language) -> &'static str,
    /// In place of the lab's own.
    pub build: Option<Build>,
    pub beats: &'static [Beat],
}

/// A scenario's step: it waits, acts and then speaks. The visitor may have done anything meanwhile.
pub struct Beat {
    pub(crate) wait: Time,
    pub(crate) until: fn(&Bench) -> bool,
    pub(crate) act: fn(&mut Bench),
    pub(crate) say: Option<fn(&Bench, Language) -> String>,
    pub(crate) slowness: u32,
}

impl Beat {
    /// It comes no sooner than this long after the one before. Leave time to read what that one said.
    pub const fn after(wait: Time) -> Self {
        Self { wait, until: |_| true, act: |_| {}, say: None, slowness: 1 }
    }

    pub const fn until(self, until: fn(&Bench) -> bool) -> Self {
        Self { until, ..self }
    }

    pub const fn act(self, act: fn(&mut Bench)) -> Self {
        Self { act, ..self }
    }

    pub const fn say(self, say: fn(&Bench, Language) -> String) -> Self {
        Self { say: Some(say), ..self }
    }

    /// Until the next sentence, which follows too soon to read this one, the run plays so many times slower.
    pub const fn slowed(self, slowness: u32) -> Self {
        Self { slowness, ..self }
    }
}

/// A lab and its world.
pub struct Bench {
    pub world: World,
    pub(crate) lab: Box<dyn Lab>,
}

impl Bench {
    pub fn lab<T: Lab>(&self) -> &T {
        (&*self.lab as &dyn Any).downcast_ref().expect("a scenario knows its lab")
    }

    pub fn parts<T: Lab>(&mut self) -> (&mut T, &mut World) {
        ((&mut *self.lab as &mut dyn Any).downcast_mut().expect("a scenario knows its lab"), &mut self.world)
    }

    pub fn perform(&mut self, action: &Action) {
        match action {
            Action::Knob(knob, value) => self.lab.turn(&mut self.world, knob, *value),
            _ => self.world.perform(action),
        }
        self.lab.observe(&mut self.world);
    }

    pub fn picture(&self, sight: Sight) -> Story {
        self.lab.picture(&self.world, sight)
    }
}
