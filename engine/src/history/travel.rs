//! The history as a host sees it.

use super::{History, Keepsake, LULL, Step};
use crate::error::Result;
use crate::{Ban, ClockChange, Engine};
use glasskey_protocol::history::{self as view, Change, HistoryView, LARGE_DATA, Obstacle, Travel};
use std::rc::Rc;

impl Step {
    fn recalled(before: Rc<Keepsake>, more: Option<u32>) -> Self {
        Self { before, after: None, more, focus: None, is_grave: true, open_to: None, is_lumped: more.is_none() }
    }

    fn view(&self) -> view::Step {
        let Keepsake { id, time, change, ref line, .. } = *self.before;
        view::Step { id, change, line: line.clone(), time, more: self.more, focus: self.focus.clone() }
    }
}

impl History {
    /// How many steps are done at the end of it.
    fn destination(&self, travel: Travel) -> Option<usize> {
        Some(match travel {
            Travel::Undo | Travel::UndoAlone => self.done.saturating_sub(1),
            Travel::Redo => self.steps.len().min(self.done + 1),
            Travel::After(id) => self.steps.iter().position(|step| step.before.id == id)? + 1,
            Travel::Start => 0,
            Travel::Present => self.steps.len(),
            Travel::Forget | Travel::Gather(_) => self.done,
        })
    }
}

impl Engine {
    /// Begins a history, from what [`keepsakes`](Self::keepsakes) gave before the data was loaded. The engine must keep a
    /// journal. [`clear`](Self::clear) ends it.
    pub fn keep_history(&mut self, [undo, redo]: [Option<Rc<Keepsake>>; 2], now: i64) {
        let cx = &mut self.cx;
        cx.run_at(now);
        cx.history.is_on = true;
        cx.history.steps = undo.map(|before| Step::recalled(before, None)).into_iter().collect();
        cx.history.done = cx.history.steps.len();
        if redo.is_some() {
            cx.begin_recording();
            let before = cx.moment().map(|moment| cx.keepsake(moment, Change::Earlier, String::new()));
            cx.history.steps.extend(before.map(|before| Step::recalled(before, Some(0))));
        }
        cx.history.present = redo;
        cx.tend_recording();
    }

    /// What should outlast a reload: the moment before the last flush, import or jump of the clock; and the present,
    /// while the workspace is in the past.
    pub fn keepsakes(&self) -> [Option<Rc<Keepsake>>; 2] {
        let history = &self.cx.history;
        [history.last_grave().map(|index| history.steps[index].before.clone()), history.present.clone()]
    }

    /// Says how long some writes took, so that the history can avoid running slow ones again.
    pub fn note_write_time(&mut self, millis: u64) {
        self.cx.history.millis += millis;
    }

    /// The steps on either side, and `all` the others.
    pub fn history(&self, all: bool) -> HistoryView {
        let History { steps, done, is_owed, .. } = &self.cx.history;
        HistoryView {
            undo: steps[..*done].last().map(Step::view),
            redo: steps.get(*done).map(Step::view),
            undone: (steps.len() - done) as u32,
            steps: steps.iter().filter(|_| all).map(Step::view).collect(),
            is_coarse: self.cx.journal.recording.is_none() && !is_owed,
            ..HistoryView::default()
        }
    }

    /// [`change_clock`](Self::change_clock), as one step with all that it sets off.
    pub fn change_clock_as_step(&mut self, change: ClockChange, now: i64) -> Result<()> {
        let jumps = matches!(change, ClockChange::Advance(_) | ClockChange::Set(_) | ClockChange::Reset);
        self.cx.run_at(now);
        let (before, reading) = (self.cx.begin_step(jumps || self.cx.history.is_owed), self.clock(now));
        let was_on = std::mem::take(&mut self.cx.history.is_on);
        let outcome = self.change_clock(change, now);
        self.cx.history.is_on = was_on;
        if self.clock(now) != reading {
            let change = match change {
                _ if jumps => Change::ClockJump,
                ClockChange::Pause => Change::ClockPause,
                ClockChange::Resume => Change::ClockResume,
                _ => Change::ClockRate,
            };
            self.cx.end_change(before, change);
            self.tick(now);
        }
        self.cx.tend_recording();
        outcome
    }

    /// True if the data has changed. The journal does not hear of that, so a saved workspace must store a new snapshot.
    pub fn travel(&mut self, travel: Travel, now: i64) -> std::result::Result<bool, Obstacle> {
        self.cx.run_at(now);
        let outcome = self.go(travel);
        self.cx.tend_recording();
        self.tick(now);
        outcome
    }

    fn go(&mut self, travel: Travel) -> std::result::Result<bool, Obstacle> {
        let cx = &mut self.cx;
        let done = cx.history.destination(travel).ok_or(Obstacle::Gone)?;
        if travel == Travel::Forget {
            (cx.history.done, cx.journal.recording) = (0, None);
            cx.drop_future();
            return Ok(false);
        } else if let Travel::Gather(begins) = travel {
            cx.history.gathering = begins.then_some(cx.real + LULL);
            cx.history.steps.iter_mut().for_each(|step| step.open_to = None);
            return Ok(false);
        } else if done == cx.history.done {
            return Ok(false);
        } else if matches!(cx.ban, Some((Ban::Changes, _))) {
            return Err(Obstacle::ReadOnly);
        } else if cx.is_paused() || cx.migration.is_under_way() {
            return Err(Obstacle::Paused);
        } else if cx.history.gathering.is_some_and(|until| cx.real < until) {
            return Err(Obstacle::Loading);
        } else if cx.history.present.is_none() && cx.keyspace.memory() > LARGE_DATA {
            return Err(Obstacle::TooLarge);
        } else if travel == Travel::UndoAlone && cx.history.steps[done].is_lumped {
            return Err(Obstacle::Lumped(cx.history.steps[done].before.id));
        }
        let present = match cx.history.present.clone() {
            Some(present) => present,
            None => {
                let moment = cx.begin_step(true).ok_or(Obstacle::Gone)?;
                cx.keepsake(moment, Change::Earlier, String::new())
            }
        };
        // Keys may have expired between two steps. An undo leaves them so, and going to a step shows what it made.
        let steps = &cx.history.steps;
        let is_undo = matches!(travel, Travel::Undo | Travel::UndoAlone);
        let after = steps[..done].last().and_then(|step| step.after.as_ref()).filter(|_| !is_undo);
        let moment = steps.get(done).map_or(&present.moment, |next| after.unwrap_or(&next.before.moment)).clone();
        cx.return_to(&moment).map_err(|_| Obstacle::Gone)?;
        cx.history.steps.iter_mut().for_each(|step| step.open_to = None);
        cx.history.is_owed = true;
        (cx.history.done, cx.history.present) = (done, Some(present).filter(|_| done < cx.history.steps.len()));
        if cx.history.present.is_some() {
            // A blocked client that was served would write, and that would be the end of the redo.
            cx.blocking.forget_ready();
        }
        Ok(true)
    }
}
