//! What the end of a transaction means for the store, and for the commands that are waiting.

use super::{Job, LONGEST_REST, Room, SHORTEST_REST, Writer};
use crate::store::delivery::Fate;
use crate::store::reserve::PIECE;
use crate::store::{Fault, Outcome};
use glasskey_engine::Engine;

pub enum Verdict {
    Pending,
    /// Everything up to the last transaction that covered the engine is in the store.
    Saved,
    /// It is not and will not be, so the data must be loaded again.
    Undone(String),
    /// It may or may not be.
    Unknown(String),
    Fenced,
    /// A store that had no room for a claim is now ours. It may have changed since it was read.
    Claimed,
}

impl Writer {
    pub fn completed(&mut self, outcome: Outcome, engine: &mut Engine, now: i64) -> Verdict {
        let Some((job, delivery)) = &mut self.delivery else { return Verdict::Pending };
        let (job, cost, had_reserve) = (*job, delivery.cost(), delivery.leaves.is_some());
        let squeezed = matches!(outcome, Err(Fault::Full(_)));
        let fate = delivery.completed(outcome, &mut self.reserve, now);
        let earlier = self.room;
        if squeezed && matches!(self.room, Room::Ample | Room::Untried) {
            self.room = Room::Tight;
        }
        let Some(fate) = fate else { return Verdict::Pending };
        self.delivery = None;
        let verdict = match (job, fate) {
            (_, Fate::Landed) => self.landed(job),
            (_, Fate::Fenced) => Verdict::Fenced,
            (_, Fate::Unknown(reason)) => Verdict::Unknown(reason),
            (Job::Commit, Fate::NoRoom(reason)) => self.commit_did_not_fit(reason, cost, had_reserve, engine),
            (Job::Commit, Fate::Failed(reason)) => Verdict::Undone(reason),
            (Job::Slice, Fate::NoRoom(reason)) if self.is_new() => {
                self.room = Room::Exhausted;
                Verdict::Undone(reason)
            }
            (Job::Slice, Fate::NoRoom(reason) | Fate::Failed(reason)) => self.abandon_compaction(reason, engine, now),
            // A smaller step may fit, or there may be something to compact.
            (_, Fate::NoRoom(_)) if earlier == Room::Ample || self.should_compact(engine, now) => Verdict::Pending,
            (_, fate) => {
                if self.is_undecided() {
                    self.room = if matches!(fate, Fate::NoRoom(_)) { Room::Full } else { Room::Ample };
                }
                let length = self.rest.map_or(SHORTEST_REST, |(length, _)| LONGEST_REST.min(2 * length));
                self.rest = Some((length, now + length));
                Verdict::Pending
            }
        };
        let whole = self.compaction.is_none() && self.reserve >= self.wanted_reserve(engine, 0);
        if whole && matches!(verdict, Verdict::Pending | Verdict::Saved) && self.claimed {
            (self.room, self.demand) = (Room::Ample, 0);
        }
        if self.is_undecided() {
            self.rest = None;
        }
        verdict
    }

    fn landed(&mut self, job: Job) -> Verdict {
        match job {
            Job::Commit => return Verdict::Saved,
            Job::Claim => return Verdict::Claimed,
            Job::Sweep => self.littered = false,
            Job::Trim => {}
            Job::Grow(larger) => {
                (self.reserve, self.rest) = (larger, None);
                self.room = match self.room {
                    Room::Untried => Room::Ample,
                    Room::Exhausted => Room::Full,
                    room => room,
                };
            }
            Job::Slice => {
                let Some(done) = self.compaction.take_if(|compaction| compaction.finished) else {
                    return Verdict::Pending;
                };
                self.journal_cost -= done.replaces;
                self.snapshot = Some(done.snapshot);
                (self.journal_millis, self.setback, self.rest, self.littered) = (0, None, None, false);
                if done.is_checkpoint {
                    return Verdict::Saved;
                }
            }
        }
        Verdict::Pending
    }

    fn commit_did_not_fit(&mut self, reason: String, cost: u64, had_reserve: bool, engine: &mut Engine) -> Verdict {
        let size = self.size(engine);
        let written = self.compaction.as_ref().map_or(0, |compaction| compaction.snapshot.cost);
        // A snapshot has the same changes, and may use the reserve because it gives room back.
        if size + PIECE <= self.reserve.bytes() + written {
            (self.checkpoint_due, self.littered) = (true, true);
            return Verdict::Pending;
        }
        if had_reserve {
            self.room = Room::Exhausted;
        } else if 2 * cost < size {
            // Otherwise loading the data again costs little more than the write itself did.
            self.demand = cost;
        }
        Verdict::Undone(reason)
    }

    fn abandon_compaction(&mut self, reason: String, engine: &mut Engine, now: i64) -> Verdict {
        let (data, was_checkpoint) = (engine.data_size() as u64, self.in_checkpoint());
        engine.abandon_snapshot();
        (self.compaction, self.littered) = (None, true);
        self.setback = Some((data, now + LONGEST_REST + (data / 1_000) as i64));
        if was_checkpoint { Verdict::Undone(reason) } else { Verdict::Pending }
    }
}
