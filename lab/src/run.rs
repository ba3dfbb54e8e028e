//! One playing of a lab. What happens depends on its seed and its deeds, and not on how time is cut into frames.

use crate::log::{Entry, Tone};
use crate::{Beat, Bench, Deed, Kind, Scenario, Time, World};

pub struct Run {
    pub bench: Bench,
    pub deeds: Vec<(Time, Deed)>,
    /// What the scenario last said.
    pub narration: Option<Entry>,
    /// That sentence's [`Beat::slowed`].
    pub slowness: u32,
    /// The world's time once the lab was set up, which for a cluster takes some. The run's own times count from it.
    pub began: Time,
    /// Those still to come.
    beats: &'static [Beat],
    /// When the next one's wait ends, until it has.
    beat_due: Option<Time>,
}

impl Run {
    /// Without a scenario it is free play.
    pub fn new(kind: &Kind, scenario: Option<&Scenario>, seed: u32) -> Self {
        let mut world = World::new(seed);
        let lab = scenario.and_then(|scenario| scenario.build).unwrap_or(kind.build)(&mut world);
        let beats = scenario.map_or(&[][..], |scenario| scenario.beats);
        let (began, beat_due) = (world.now, beats.first().map(|beat| world.now + beat.wait));
        let bench = Bench { world, lab };
        let mut run = Self { bench, deeds: Vec::new(), narration: None, slowness: 1, began, beats, beat_due };
        run.pass(0);
        run
    }

    pub fn now(&self) -> Time {
        self.bench.world.now - self.began
    }

    pub fn beats_left(&self) -> usize {
        self.beats.len()
    }

    pub fn perform(&mut self, deed: Deed) {
        self.bench.perform(&deed);
        self.deeds.push((self.now(), deed));
        self.play_beats();
        self.pass(0);
    }

    /// When something next happens.
    pub fn deadline(&self) -> Option<Time> {
        let deadlines = [self.bench.world.deadline(), self.bench.lab.deadline(), self.beat_due];
        deadlines.into_iter().flatten().min().map(|when| (when - self.began).max(self.now()))
    }

    pub fn pass(&mut self, millis: Time) {
        let end = self.now() + millis;
        while let Some(next) = self.deadline().filter(|&next| next <= end) {
            let Bench { world, lab } = &mut self.bench;
            world.step(self.began + next);
            lab.observe(world);
            self.play_beats();
        }
        self.bench.world.now = self.began + end;
    }

    /// Lets time pass until this is so, for so long at most. Returns whether it is.
    pub fn pass_until(&mut self, longest: Time, is_done: &dyn Fn(&Self) -> bool) -> bool {
        let end = self.now() + longest;
        while !is_done(self) && self.now() < end {
            self.pass(self.deadline().map_or(end, |next| next.min(end)) - self.now());
        }
        is_done(self)
    }

    fn play_beats(&mut self) {
        while let [beat, rest @ ..] = self.beats {
            let now = self.bench.world.now;
            self.beat_due.take_if(|due| *due <= now);
            if self.beat_due.is_some() || !(beat.until)(&self.bench) {
                return;
            }
            (beat.act)(&mut self.bench);
            if let Some(say) = beat.say {
                let entry = Entry::new(now, None, "story", Tone::Story, &|language| say(&self.bench, language));
                self.bench.world.log.push(entry.clone());
                (self.narration, self.slowness) = (Some(entry), beat.slowness);
            }
            (self.beats, self.beat_due) = (rest, rest.first().map(|next| now + next.wait));
        }
    }
}
