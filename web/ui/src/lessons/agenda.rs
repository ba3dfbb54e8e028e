//! What has been done on each page of a lesson, and what is queued for its consoles. It has no I/O.

use crate::console::play::Trouble;
use glasskey_protocol::lesson::Page;
use std::collections::VecDeque;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum Task {
    /// Gives a page's clients new connections.
    Assign(usize),
    /// Plays one of a page's cues.
    Cue {
        page: usize,
        cue: usize,
        is_repeat: bool,
    },
    /// Wipes what catching up has printed.
    Clear,
    Solution,
    SetUp,
    Check,
}

/// What the visitor has done on a page.
#[derive(Clone, Default)]
pub struct Work {
    /// How many of its cues have been run, or are queued.
    pub ran: usize,
    /// By the place of its part: the option that was picked, or the language.
    pub picks: Vec<(usize, usize)>,
    pub hints: usize,
    pub shows_solution: bool,
    /// Of each check, when they were last run: None if it was met, and otherwise the start of its reply.
    pub verdict: Option<Vec<Option<String>>>,
    pub trouble: Option<Trouble>,
    pub is_set_up: bool,
}

#[derive(Default)]
pub struct Agenda {
    pub work: Vec<Work>,
    pub queue: VecDeque<Task>,
    /// The page whose clients the consoles are.
    pub assigned: Option<usize>,
}

impl Agenda {
    pub fn new(pages: usize) -> Self {
        Self { work: vec![Work::default(); pages], ..Self::default() }
    }

    /// Queues a page's cues in this range, after its earlier ones that were skipped.
    pub fn run(&mut self, page: usize, cues: Range<usize>) {
        let ran = self.work[page].ran;
        self.queue.extend((cues.start.min(ran)..cues.end).map(|cue| Task::Cue { page, cue, is_repeat: cue < ran }));
        self.work[page].ran = cues.end.max(ran);
    }

    /// Drops the queue, and brings the server to where a page expects it, by the cues that earlier ones have not run.
    pub fn arrive(&mut self, pages: &[Page], now: usize) {
        self.give_up();
        for (page, Page { cues, .. }) in pages[..now].iter().enumerate() {
            let skipped = self.work[page].ran..cues.len();
            let is_assigned = self.queue.is_empty() && self.assigned == Some(page);
            self.queue.extend((!skipped.is_empty() && !is_assigned).then_some(Task::Assign(page)));
            self.run(page, skipped);
        }
        let wipe = (!self.queue.is_empty()).then_some(Task::Clear);
        self.queue.extend([Task::Assign(now)].into_iter().chain(wipe));
    }

    /// Drops the queue. A cue that has never been played counts as skipped again.
    pub fn give_up(&mut self) {
        for task in self.queue.drain(..) {
            if let Task::Cue { page, cue, is_repeat: false } = task {
                self.work[page].ran = cue.min(self.work[page].ran);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::play::{Cue, CueKind};

    /// The cues that a turn to the second page plays, when the first had three and these were still queued.
    fn caught_up(played: usize, queued: Range<usize>) -> Vec<usize> {
        let cue = Cue { client: String::new(), line: 1, kind: CueKind::Enter("INCR n".into()) };
        let (pages, mut agenda) = ([Page { cues: vec![cue; 3], ..Page::default() }, Page::default()], Agenda::new(2));
        agenda.run(0, 0..played);
        agenda.queue.clear();
        agenda.run(0, queued);
        agenda.arrive(&pages, 1);
        assert_eq!(agenda.work[0].ran, 3);
        agenda
            .queue
            .iter()
            .filter_map(|task| if let Task::Cue { cue, .. } = task { Some(*cue) } else { None })
            .collect()
    }

    #[test]
    fn a_turn_plays_what_was_skipped_or_still_queued() {
        assert_eq!(caught_up(0, 0..0), [0, 1, 2]);
        assert_eq!(caught_up(1, 2..3), [1, 2]);
    }

    #[test]
    fn a_repeat_that_is_given_up_leaves_the_cues_after_it_as_played() {
        assert!(caught_up(3, 0..1).is_empty());
        assert_eq!(caught_up(2, 0..3), [2]);
    }
}
