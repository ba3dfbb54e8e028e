//! A run that can be paused, stepped and wound either way. Going back is playing it again from its seed.

use super::link::{LONGEST_RUN, MOST_ACTIONS, MOST_BYTES, Record, weight};
use crate::labs::KINDS;
use crate::network::Payload;
use crate::{Action, Run, Time};
use glasskey_drawings::remote::{Clock, SPEEDS};
use std::collections::VecDeque;

/// How far a step and a skip go if nothing stops them.
const LONGEST_STEP: Time = 10_000;
const LONGEST_SKIP: Time = 120_000;
/// The timeline grows by this much.
const SPAN: Time = 30_000;

/// Whether work may go on in this slice.
pub type HasTime<'a> = &'a mut dyn FnMut() -> bool;

/// What ends a journey early, when it changes.
type Sign = fn(&Run) -> [u64; 3];

pub struct Tape {
    pub lab: usize,
    pub scenario: Option<usize>,
    seed: u32,
    pub run: Run,
    /// The actions that have been recorded and are yet to be played.
    future: VecDeque<(Time, Action)>,
    reach: Time,
    goal: Option<Time>,
    sign: Option<(Sign, [u64; 3])>,
    pub is_playing: bool,
    speed: u32,
    /// Hundredths of a millisecond that are due to pass.
    owed: Time,
    /// The bytes of the actions played.
    weight: usize,
    /// Since it was last wound, a new action has taken the place of recorded ones.
    pub has_erased: bool,
    /// Counts the times that the run was begun again.
    pub takes: u32,
}

fn begin(lab: usize, scenario: Option<usize>, seed: u32) -> Run {
    Run::new(&KINDS[lab], scenario.map(|at| &KINDS[lab].scenarios[at]), seed)
}

fn traffic(run: &Run) -> [u64; 3] {
    let world = &run.bench.world;
    let messages = || world.network.flying().filter(|packet| matches!(packet.payload, Payload::Data(_)));
    [world.log.count as u64, messages().count() as u64, messages().map(|packet| packet.serial).max().unwrap_or(0)]
}

fn narration(run: &Run) -> [u64; 3] {
    [run.narration.as_ref().map_or(u64::MAX, |entry| entry.at as u64), (run.beats_left() == 0).into(), 0]
}

impl Tape {
    /// None if there is no such lab or scenario.
    pub fn load(record: Record) -> Option<Self> {
        let lab = KINDS.iter().position(|kind| kind.name == record.lab)?;
        let scenario = match &*record.scenario {
            "" => None,
            name => Some(KINDS[lab].scenarios.iter().position(|scenario| scenario.name == name)?),
        };
        Some(Self {
            lab,
            scenario,
            seed: record.seed,
            run: begin(lab, scenario, record.seed),
            reach: record.actions.last().map_or(0, |&(at, _)| at).max(record.time),
            future: record.actions.into(),
            goal: Some(record.time),
            sign: None,
            is_playing: false,
            speed: 100,
            owed: 0,
            weight: 0,
            has_erased: false,
            takes: 0,
        })
    }

    pub fn record(&self) -> Record {
        let kind = &KINDS[self.lab];
        Record {
            lab: kind.name.into(),
            scenario: self.scenario.map_or("", |at| kind.scenarios[at].name).into(),
            seed: self.seed,
            time: self.clock().goal.unwrap_or(self.run.now()),
            actions: self.run.actions.iter().chain(&self.future).cloned().collect(),
        }
    }

    pub fn clock(&self) -> Clock {
        let (now, reach) = (self.run.now(), self.reach);
        let goal = self.goal.map(|goal| if self.sign.is_some() { now } else { goal });
        // Or a thumb that is held at the timeline's end would keep pushing it away.
        let span = ((reach.max(goal.unwrap_or(0)) + SPAN - 1) / SPAN * SPAN).max(2 * SPAN);
        let Self { is_playing, speed, seed, .. } = *self;
        Clock { now, reach, span, goal, is_playing, speed, seed, has_more: self.run.beats_left() > 0 }
    }

    pub fn is_winding(&self) -> bool {
        self.goal.is_some()
    }

    pub fn set_speed(&mut self, speed: u32) {
        self.speed = speed.clamp(SPEEDS[0], SPEEDS[SPEEDS.len() - 1]);
    }

    pub fn seek(&mut self, time: Time) {
        let time = time.clamp(0, LONGEST_RUN);
        if time < self.run.now() {
            self.rewind();
        }
        (self.goal, self.sign, self.is_playing) = (Some(time), None, false);
    }

    fn rewind(&mut self) {
        let played = std::mem::replace(&mut self.run, begin(self.lab, self.scenario, self.seed)).actions;
        played.into_iter().rev().for_each(|action| self.future.push_front(action));
        (self.weight, self.takes, self.has_erased) = (0, self.takes + 1, false);
    }

    pub fn restart(&mut self, seed: u32) {
        self.seed = seed;
        self.rewind();
        (self.future, self.reach, self.goal, self.sign) = Default::default();
    }

    pub fn step(&mut self) {
        self.is_playing = false;
        self.travel(LONGEST_STEP, traffic);
    }

    pub fn skip(&mut self) {
        if self.run.beats_left() > 0 {
            self.travel(LONGEST_SKIP, narration);
        }
    }

    fn travel(&mut self, longest: Time, sign: Sign) {
        (self.goal, self.sign) = (Some((self.run.now() + longest).min(LONGEST_RUN)), Some((sign, sign(&self.run))));
    }

    pub fn has_room_for(&self, action: &Action) -> bool {
        self.run.actions.len() < MOST_ACTIONS && self.weight + weight(action) <= MOST_BYTES
    }

    /// Does something new, in place of the recorded future. False if the run can hold no more.
    pub fn perform(&mut self, action: Action) -> bool {
        let has_room = self.has_room_for(&action);
        if has_room {
            self.has_erased |= !self.future.is_empty();
            (self.future, self.reach) = (VecDeque::new(), self.run.now());
            self.play(action);
        }
        has_room
    }

    fn play(&mut self, action: Action) {
        self.weight += weight(&action);
        self.run.perform(action);
    }

    /// Goes on towards the goal, or else lets these real milliseconds pass. Time that cannot be kept up with is dropped.
    pub fn work(&mut self, elapsed: u32, has_time: HasTime<'_>) {
        let had_more = self.run.beats_left() > 0;
        let is_watched = self.goal.is_none() || self.sign.is_some();
        if self.goal.is_none() && self.is_playing {
            self.owed += Time::from(elapsed) * Time::from(self.speed) / Time::from(self.run.slowness);
        }
        let end = self.goal.unwrap_or(self.run.now() + self.owed / 100).min(LONGEST_RUN);
        self.owed %= 100;
        loop {
            if let Some((_, action)) = self.future.pop_front_if(|(at, _)| *at <= self.run.now()) {
                self.play(action);
            } else {
                // The picture then shows the figures that the scenario's last sentence gives.
                let has_ended = is_watched && had_more && self.run.beats_left() == 0;
                self.is_playing &= !has_ended && self.run.now() < LONGEST_RUN;
                if has_ended || self.run.now() >= end || self.sign.is_some_and(|(sign, was)| sign(&self.run) != was) {
                    (self.goal, self.sign) = (None, None);
                    break;
                }
                let next = [self.run.deadline(), self.future.front().map(|&(at, _)| at)].into_iter().flatten();
                self.run.pass(next.fold(end, Time::min) - self.run.now());
            }
            if !has_time() {
                // An instant is shown only with all its actions done.
                if self.future.front().is_some_and(|&(at, _)| at <= self.run.now()) {
                    self.goal.get_or_insert(self.run.now());
                }
                self.is_playing &= !(is_watched && had_more && self.run.beats_left() == 0);
                break;
            }
        }
        self.reach = self.reach.max(self.run.now());
    }
}
