//! Acts out a scene in several consoles, slowly enough to follow.

use super::{Desk, Job};
use crate::timer::after;

/// Between cues, in milliseconds.
const PAUSE: u32 = 600;

struct Performance {
    desk: Desk,
    db: u32,
    /// The console that plays each part.
    cast: Vec<usize>,
    cues: std::vec::IntoIter<(usize, Vec<String>)>,
}

impl Desk {
    /// Each cue is a part, from 0, and the lines that its console enters once the cue before is answered or blocked.
    pub fn perform(&self, db: u32, cues: Vec<(usize, Vec<String>)>) {
        if self.state().is_performing.get() {
            return;
        }
        match self.idle_consoles(cues.iter().map(|(part, _)| part + 1).max().unwrap_or(0)) {
            Some(cast) => Performance { desk: self.clone(), db, cast, cues: cues.into_iter() }.go_on(),
            None => self.enqueue(None, Vec::new()),
        }
    }
}

impl Performance {
    fn go_on(mut self) {
        let state = self.desk.state();
        let mut cast = state.consoles.iter().filter(|console| self.cast.contains(&console.number));
        let is_due = cast.all(|console| !console.session.is_waiting() || console.session.status.blocked);
        drop(state);
        if is_due && let Some((part, lines)) = self.cues.next() {
            let jobs = [Job::Select(self.db)].into_iter().chain(lines.into_iter().map(Job::Line));
            self.desk.enqueue(Some(self.cast[part]), jobs.collect());
        }
        self.desk.state().is_performing.set(self.cues.len() > 0);
        if self.cues.len() > 0 {
            after(PAUSE, move || self.go_on());
        }
    }
}
