//! A workspace's undo history, and the part of it that is stored.
//!
//! A keepsake is written ahead of the change that makes it needed, and deleted in the same transaction as the change
//! that makes it needless. So no crash leaves a state that is neither the data nor a keepsake.

use super::{Phase, Workspace};
use crate::store::keepsakes::{self, PAGE, Pair, REDO, UNDO};
use crate::store::{Chunk, Fault, Outcome, Room, Transaction};
use glasskey_protocol::history::{HistoryView, Travel};
use glasskey_protocol::later;
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::{Query, View};

/// A stored undo is dropped once it is this many milliseconds old.
const WEEK: i64 = 7 * 86_400_000;
/// In place of a keepsake's id: the store may have something.
const UNKNOWN: Option<u32> = Some(0);

#[derive(Clone, Copy, PartialEq)]
pub enum Chore {
    Read,
    Write(usize),
    Clear,
}

#[derive(Default)]
pub struct StoredHistory {
    /// A page has asked for a history.
    is_on: bool,
    /// Requests wait while the keepsakes are read.
    reading: Option<Vec<Chunk>>,
    /// As of the last time that all was saved, which is where a failed commit goes back to.
    settled: Pair,
    /// The ids of those that were last given to the store, and whether it has failed to hold them.
    stored: [Option<u32>; 2],
    lost: [bool; 2],
    must_clear: bool,
    /// The store is known to have none.
    is_clear: bool,
    /// Something was written before there was a history.
    has_written: bool,
}

impl StoredHistory {
    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    /// Replies wait for this, so that what was forgotten is gone.
    pub fn is_clearing(&self) -> bool {
        self.must_clear
    }
}

impl Workspace {
    /// The first request for the history begins it, and waits while the store is read.
    pub(super) fn begin_history(&mut self, request: Request) -> Option<Request> {
        let asks = matches!(request, Request::Travel { .. } | Request::Inspect { query: Query::History { .. }, .. });
        if !asks || self.stored_history.is_on || !matches!(self.phase, Phase::Saved) {
            return Some(request);
        }
        self.stored_history.is_on = true;
        if !self.writer.as_ref().is_some_and(|writer| writer.is_claimed()) {
            self.resume_history();
            return Some(request);
        }
        self.stored_history.reading = Some(Vec::new());
        self.waiting.push_front(request);
        None
    }

    /// After the data has been loaded.
    pub(super) fn resume_history(&mut self) {
        // A deletion that went with a failed commit is to be done again.
        self.stored_history.has_written = false;
        if self.stored_history.is_on && !self.stored_history.is_reading() {
            self.stored_history.stored = self.stored_history.stored.map(|id| id.or(UNKNOWN));
            self.engine.keep_history(self.stored_history.settled.clone(), (self.clock)());
        }
    }

    /// A write ends the redo, even one from a page that keeps no history.
    pub(super) fn note_unwatched_write(&mut self) {
        if let Some(writer) =
            self.writer.as_mut().filter(|_| !self.stored_history.is_on && !self.stored_history.has_written)
        {
            (self.stored_history.has_written, writer.discards[REDO]) = (true, true);
        }
    }

    fn history(&self, all: bool) -> HistoryView {
        let is_unsaved =
            self.engine.keepsakes().iter().zip(self.stored_history.lost).any(|(kept, lost)| lost && kept.is_some());
        HistoryView { is_unsaved, ..self.engine.history(all) }
    }

    pub(super) fn view_history(&self, all: bool) -> View {
        if matches!(self.phase, Phase::Saved) { View::History(self.history(all).into()) } else { View::Unavailable }
    }

    pub(super) fn travel(&mut self, id: u32, travel: Travel) {
        let unavailable = move |_: &str| Event::View { id, view: View::Unavailable };
        if !matches!(self.phase, Phase::Saved) {
            return self.outbox.hold(unavailable(""));
        }
        let outcome = later(|| self.engine.travel(travel, (self.clock)()));
        if travel == Travel::Forget {
            self.stored_history.must_clear = self.writer.as_ref().is_some_and(|writer| writer.is_claimed());
        }
        let view = View::History(HistoryView { obstacle: outcome.err(), ..self.history(false) }.into());
        if outcome == Ok(true) {
            self.checkpoint(Event::View { id, view }, unavailable);
        } else {
            self.outbox.hold(Event::View { id, view });
        }
    }

    /// What must be done before the writer's next transaction.
    pub(super) fn next_history_chore(&mut self) -> Option<(Transaction, Chore)> {
        let Self { stored_history: history, engine, outbox, .. } = self;
        let writer = self.writer.as_mut().filter(|_| matches!(self.phase, Phase::Saved))?;
        if let Some(chunks) = &history.reading {
            return Some((keepsakes::read_after(chunks), Chore::Read));
        } else if history.must_clear {
            return Some((keepsakes::delete_all(), Chore::Clear));
        } else if !history.is_on || !writer.is_idle() {
            return None;
        }
        let (wanted, is_behind) = (engine.keepsakes(), writer.is_behind(engine));
        if !is_behind {
            history.settled = wanted.clone();
        }
        for slot in [REDO, UNDO] {
            let id = wanted[slot].as_ref().map(|keepsake| keepsake.id);
            // An older undo takes the place of a newer only once that one's data is saved.
            if id == history.stored[slot] || (slot == UNDO && is_behind && id.is_some() && id < history.stored[slot]) {
                continue;
            }
            let has_room = writer.room() == Room::Ample && writer.is_claimed();
            let keepsake = wanted[slot].as_ref().filter(|_| has_room);
            (history.stored[slot], history.lost[slot], writer.discards[slot]) = (id, !has_room, keepsake.is_none());
            if let Some(keepsake) = keepsake {
                history.is_clear = false;
                return Some((keepsakes::write(slot, keepsake), Chore::Write(slot)));
            } else if id.is_some() {
                outbox.hold(Event::Changed);
            }
        }
        None
    }

    pub(super) fn end_history_chore(&mut self, chore: Chore, outcome: Outcome) {
        let history = &mut self.stored_history;
        match (chore, outcome) {
            (Chore::Read, outcome) => {
                let (mut chunks, page) =
                    (history.reading.take().unwrap_or_default(), outcome.as_ref().map(Vec::len).ok());
                chunks.extend(outcome.unwrap_or_default());
                if page == Some(PAGE as usize) {
                    history.reading = Some(chunks);
                } else {
                    history.is_clear = page.is_some() && chunks.is_empty();
                    self.recall(&chunks);
                }
            }
            (Chore::Write(_), Ok(_)) => {}
            (Chore::Write(slot), Err(fault)) => {
                history.lost[slot] = true;
                history.must_clear |= matches!(fault, Fault::Full(_));
                self.outbox.hold(Event::Changed);
            }
            (Chore::Clear, _) => {
                (history.must_clear, history.is_clear, history.lost) = (false, true, [true; 2]);
                if history.is_on {
                    self.outbox.hold(Event::Changed);
                }
            }
        }
    }

    fn recall(&mut self, chunks: &[Chunk]) {
        let (history, now) = (&mut self.stored_history, (self.clock)());
        history.settled = [
            keepsakes::parse(UNDO, chunks).filter(|undo| now.saturating_sub(undo.time) < WEEK),
            keepsakes::parse(REDO, chunks).filter(|_| !history.has_written),
        ];
        history.stored = [UNDO, REDO].map(|slot| {
            let has_some = chunks.iter().any(|(key, _)| keepsakes::keys(slot).contains(key));
            history.settled[slot].as_ref().map(|keepsake| keepsake.id).or(UNKNOWN.filter(|_| has_some))
        });
        self.engine.keep_history(history.settled.clone(), now);
    }

    /// True if a transaction that found no room should be tried again, after the history has given up its own.
    pub(super) fn history_makes_room(&mut self, outcome: &Outcome) -> bool {
        let is_ours = self.writer.as_ref().is_some_and(|writer| writer.is_claimed() && !writer.is_new());
        let gives_way = matches!(outcome, Err(Fault::Full(_))) && is_ours && !self.stored_history.is_clear;
        self.stored_history.must_clear |= gives_way;
        gives_way
    }
}
