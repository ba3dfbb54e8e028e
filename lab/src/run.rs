//! One playing of a lab. What happens depends on its seed and its actions, and not on how time is cut into frames.

use crate::actions::upsets;
use crate::log::{Entry, Tone};
use crate::{Action, Beat, Bench, Kind, Scenario, Time, World};

/// A scenario gives up on a step that is this late.
const PATIENCE: Time = 60_000;

strings! {
    taken_over: "You have changed the run, so the scenario stops here and free play goes on. Restart to see it as written.",
        "你改变了这次运行，场景到此为止，接下来是自由探索。要看原来的场景，请重新开始。";
    stalled: "What the scenario was waiting for has not come, so it stops here. Restart to see it as written.",
        "场景等待的事情没有发生，因此到此为止。要看原来的场景，请重新开始。";
}

pub struct Run {
    pub bench: Bench,
    pub actions: Vec<(Time, Action)>,
    /// What the scenario last said.
    pub narration: Option<Entry>,
    /// That sentence's [`Beat::slowed`].
    pub slowness: u32,
    /// The world's time once the lab was set up, which for a cluster takes some. The run's own times count from it.
    pub began: Time,
    /// Those still to come.
    beats: &'static [Beat],
    /// When the next one's wait ends.
    beat_due: Time,
}

impl Run {
    /// Without a scenario it is free play.
    pub fn new(kind: &Kind, scenario: Option<&Scenario>, seed: u32) -> Self {
        let mut world = World::new(seed);
        let lab = scenario.and_then(|scenario| scenario.build).unwrap_or(kind.build)(&mut world);
        let beats = scenario.map_or(&[][..], |scenario| scenario.beats);
        let (began, beat_due) = (world.now, world.now + beats.first().map_or(0, |beat| beat.wait));
        let bench = Bench { world, lab };
        let mut run = Self { bench, actions: Vec::new(), narration: None, slowness: 1, began, beats, beat_due };
        run.pass(0);
        run.bench.lab.observe(&mut run.bench.world);
        run.play_beats();
        run.pass(0);
        run
    }

    pub fn now(&self) -> Time {
        self.bench.world.now - self.began
    }

    pub fn beats_left(&self) -> usize {
        self.beats.len()
    }

    pub fn perform(&mut self, action: Action) {
        if !self.beats.is_empty() && upsets(&action) {
            self.give_up(Text::taken_over);
        }
        self.bench.perform(&action);
        self.actions.push((self.now(), action));
        self.play_beats();
        self.pass(0);
    }

    /// When something next happens.
    pub fn deadline(&self) -> Option<Time> {
        let beat = [self.beat_due, self.beat_due + PATIENCE].into_iter().find(|&due| due > self.bench.world.now);
        let deadlines =
            [self.bench.world.deadline(), self.bench.lab.deadline(), beat.filter(|_| self.beats_left() > 0)];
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
            if now >= self.beat_due + PATIENCE {
                return self.give_up(Text::stalled);
            } else if now < self.beat_due || !(beat.until)(&self.bench) {
                return;
            }
            (beat.act)(&mut self.bench);
            if let Some(say) = beat.say {
                let entry = Entry::new(now, None, "story", Tone::Story, &|language| say(&self.bench, language));
                self.narrate(entry, beat.slowness);
            }
            (self.beats, self.beat_due) = (rest, now + rest.first().map_or(0, |next| next.wait));
        }
    }

    fn narrate(&mut self, entry: Entry, slowness: u32) {
        self.bench.world.log.push(entry.clone());
        (self.narration, self.slowness) = (Some(entry), slowness);
    }

    /// Its sentences were written for a run that went as planned, and might be false of this one.
    fn give_up(&mut self, why: fn(Text) -> &'static str) {
        self.beats = &[];
        self.narrate(Entry::new(self.bench.world.now, None, "stop", Tone::Story, &|it| why(Text(it)).into()), 1);
    }
}
