//! A workspace's dealings with its store: loading it, committing to it, and going back to it when a commit fails.

use super::history::Chore;
use super::{Phase, Workspace};
use crate::store::{Fault, Loaded, Loader, Outcome, Room, Transaction, Verdict, Writer};
use glasskey_engine::{Ban, Error};
use glasskey_protocol::message::{Event, Storage};
use glasskey_protocol::view::View;
use std::rc::Rc;

/// A commit that takes longer than this many milliseconds is shown as under way.
const NOTICEABLE: i64 = 200;
/// After a failed commit, background work rests this long: its writes would fail too, and each failure is a reload. A
/// store that could not be read is left alone as long.
const REST: i64 = 5_000;

const FULL: &str = "the browser's storage is full. Reads, deletes and export still work";
const EXHAUSTED: &str = "the browser's storage is too full even for a delete. Reads and export still work";
const DAMAGED: &str = "the saved data is damaged, so it is open only for reading and export";

pub(super) fn not_saved(reason: &str) -> Error {
    format!("ERR not saved, so nothing was changed: {reason}").into()
}

/// Whose the transaction in flight is.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Load,
    Write,
    /// Only finds out whether the store is still ours.
    Verify,
    History(Chore),
}

#[derive(Default)]
pub struct Durability {
    in_flight: Option<Purpose>,
    /// Another tab says it has claimed the store; and the transaction in flight will show whether it has.
    suspected: bool,
    verifying: bool,
    /// When the commit under way will be shown as such.
    noticeable_at: Option<i64>,
    pub rest_until: i64,
    in_memory: bool,
}

impl Durability {
    pub fn is_busy(&self) -> bool {
        self.in_flight.is_some()
    }
}

impl Workspace {
    /// Saves a change that is in no journal, such as an import, by switching to a new snapshot. Every later reply waits
    /// for that. Then `saved` is sent; or else the data goes back to what was committed, and `failed` makes an event of
    /// the reason.
    pub(super) fn checkpoint(&mut self, saved: Event, failed: impl FnOnce(&str) -> Event + 'static) {
        self.outbox.hold_or(saved, Box::new(failed));
        self.note_unwatched_write();
        match (&self.phase, &mut self.writer) {
            (Phase::Saved, Some(writer)) if writer.is_claimed() && !writer.is_new() => writer.checkpoint(),
            (Phase::Saved | Phase::Damaged(_), _) => {
                self.undo_held(&not_saved(if matches!(self.phase, Phase::Saved) { EXHAUSTED } else { DAMAGED }));
                return self.load(false);
            }
            _ => {}
        }
        self.collect();
    }

    /// Says, before the store has loaded, that its disk is only memory.
    pub fn store_in_memory(&mut self) {
        self.durability.in_memory = true;
    }

    fn active_writer(&self) -> Option<&Writer> {
        self.writer.as_ref().filter(|_| matches!(self.phase, Phase::Saved))
    }

    pub(super) fn requests_wait(&self) -> bool {
        matches!(self.phase, Phase::Loading(..))
            || self.active_writer().is_some_and(|writer| writer.is_undecided() || self.stored_history.is_reading())
    }

    pub(super) fn replies_wait(&self) -> bool {
        let Durability { suspected, verifying, .. } = self.durability;
        let is_clearing = self.stored_history.is_clearing();
        self.active_writer()
            .is_some_and(|writer| suspected || verifying || is_clearing || writer.is_behind(&self.engine))
    }

    pub(super) fn remains(&self) -> View {
        if let Phase::Damaged(bytes) = &self.phase { View::Remains(bytes.clone().into()) } else { View::Unavailable }
    }

    /// Another tab says that it has claimed the store. Only the store can tell whose claim came last.
    pub fn suspect(&mut self) {
        self.durability.suspected = true;
    }

    fn retry_at(&self) -> Option<i64> {
        matches!((&self.phase, &self.storage), (Phase::Shut, Some(Storage::Unreadable { .. })))
            .then_some(self.durability.rest_until)
    }

    pub(super) fn store_deadline(&self) -> Option<i64> {
        let writer = self.active_writer().filter(|_| !self.durability.is_busy()).and_then(Writer::deadline);
        [self.durability.noticeable_at, writer, self.retry_at()].into_iter().flatten().min()
    }

    pub(super) fn tend_store(&mut self, now: i64) {
        if self.durability.noticeable_at.take_if(|when| now >= *when).is_some() {
            self.report(Storage::Saving);
        }
        if self.retry_at().is_some_and(|when| now >= when) {
            self.load(false);
        }
    }

    /// The driver runs it, and then calls `completed`.
    pub fn next_transaction(&mut self) -> Option<Rc<Transaction>> {
        let shown = matches!(self.storage, Some(Storage::Saving | Storage::Full { .. }));
        if !shown && self.active_writer().is_some_and(|writer| writer.is_behind(&self.engine)) {
            self.durability.noticeable_at.get_or_insert_with(|| (self.clock)() + NOTICEABLE);
        }
        if !self.durability.is_busy()
            && let Some((transaction, chore)) = self.next_history_chore()
        {
            self.durability.in_flight = Some(Purpose::History(chore));
            return Some(transaction.into());
        }
        let Self { durability, engine, clock, .. } = self;
        let (transaction, purpose) = match (&self.phase, &mut self.writer) {
            _ if durability.is_busy() => return None,
            (Phase::Loading(loader, _), _) => (loader.next(), Purpose::Load),
            (Phase::Saved, Some(writer)) if durability.suspected && writer.is_idle() && !writer.is_behind(engine) => {
                (Rc::default(), Purpose::Verify)
            }
            (Phase::Saved, Some(writer)) => {
                let (transaction, covers) = writer.next(engine, clock())?;
                if covers {
                    self.outbox.cover();
                }
                (transaction, Purpose::Write)
            }
            _ => return None,
        };
        durability.verifying = std::mem::take(&mut durability.suspected);
        durability.in_flight = Some(purpose);
        Some(transaction)
    }

    /// Decodes what has been read of the store. A driver that calls it once the next read is under way overlaps the two.
    pub fn digest(&mut self) {
        if let Phase::Loading(loader, _) = &mut self.phase {
            loader.digest(&mut self.engine);
        }
    }

    pub fn completed(&mut self, outcome: Outcome) {
        let now = (self.clock)();
        self.durability.verifying = false;
        let tries_again = self.durability.in_flight == Some(Purpose::Write) && self.history_makes_room(&outcome);
        match (self.durability.in_flight.take(), &mut self.phase, &mut self.writer) {
            _ if tries_again => {}
            (Some(Purpose::Load), Phase::Loading(loader, began), _) => {
                let millis = (now - *began).max(0) as u64;
                if let Some(loaded) = loader.completed(outcome, &mut self.engine, now) {
                    self.loaded(loaded, millis);
                }
            }
            (Some(Purpose::Write), Phase::Saved, Some(writer)) => {
                let verdict = writer.completed(outcome, &mut self.engine, now);
                self.carry_out(verdict, now);
            }
            (Some(Purpose::Verify | Purpose::History(_)), Phase::Saved, _) if matches!(outcome, Err(Fault::Fenced)) => {
                self.carry_out(Verdict::Fenced, now);
            }
            (Some(Purpose::History(chore)), Phase::Saved, _) => self.end_history_chore(chore, outcome),
            _ => {}
        }
        if self.is_running() {
            self.collect();
        }
        // They claim nothing: two tabs with commands waiting would take the store from each other for ever.
        while self.is_running()
            && !self.requests_wait()
            && let Some(request) = self.waiting.pop_front()
        {
            self.serve(request);
        }
    }

    /// `claimed` says that the store is ours already, unless another tab has taken it since.
    pub(super) fn load(&mut self, claimed: bool) {
        self.engine.clear((self.clock)());
        self.phase = Phase::Loading(Box::new(Loader::new(claimed)), (self.clock)());
        self.durability.noticeable_at = None;
    }

    fn loaded(&mut self, loaded: Loaded, millis: u64) {
        self.engine.refuse_commands(None);
        match loaded {
            Loaded::Sound(mut writer) => {
                writer.spent(millis);
                if self.durability.in_memory {
                    writer.go_bare();
                }
                self.writer.iter().for_each(|earlier| writer.succeed(earlier));
                (self.writer, self.phase) = (Some(*writer), Phase::Saved);
                let failed = matches!(self.storage, Some(Storage::Failed { .. }));
                self.follow_room(!failed);
                self.resume_history();
                if !failed {
                    self.engine.tick((self.clock)());
                }
            }
            Loaded::Damaged(damage, remains) => {
                self.phase = Phase::Damaged(remains);
                self.engine.ban(Some((Ban::Changes, not_saved(DAMAGED))));
                self.report(Storage::Damaged { reason: damage.cause(), damage });
                self.engine.tick((self.clock)());
            }
            Loaded::Failed(Fault::Fenced) => self.shut(Storage::Elsewhere),
            Loaded::Failed(fault @ Fault::Newer(_)) => self.shut(Storage::Newer { reason: fault.reason() }),
            Loaded::Failed(fault) => self.shut(Storage::Unreadable { reason: fault.reason() }),
        }
    }

    /// Refuses what there is no room for, and says so; or, if all is `saved`, says that.
    fn follow_room(&mut self, saved: bool) {
        let (ban, reason) = match self.writer.as_ref().map(Writer::room) {
            Some(Room::Full) => (Ban::Growth, FULL),
            Some(Room::Exhausted) => (Ban::Changes, EXHAUSTED),
            _ => {
                self.engine.ban(None);
                if saved || matches!(self.storage, Some(Storage::Full { .. })) {
                    self.report(Storage::Saved);
                }
                return;
            }
        };
        self.engine.ban(Some((ban, not_saved(reason))));
        self.report(Storage::Full { deletes: ban == Ban::Growth });
    }

    fn carry_out(&mut self, verdict: Verdict, now: i64) {
        let (error, reason) = match verdict {
            Verdict::Pending => return self.follow_room(false),
            Verdict::Saved => {
                self.durability.noticeable_at = None;
                self.follow_room(true);
                return self.outbox.release_covered();
            }
            Verdict::Claimed => {
                self.outbox.release_all();
                return self.load(true);
            }
            Verdict::Fenced => {
                self.undo_held(&not_saved(&Fault::Fenced.reason()));
                return self.shut(Storage::Elsewhere);
            }
            Verdict::Undone(reason) => (not_saved(&reason), reason),
            Verdict::Unknown(reason) => {
                (format!("ERR outcome unknown: storage did not say whether it saved this: {reason}").into(), reason)
            }
        };
        self.undo_held(&error);
        if self.writer.as_ref().is_some_and(|writer| writer.is_new() && writer.room() != Room::Exhausted) {
            return self.shut(Storage::Unreadable { reason });
        }
        self.durability.rest_until = now + REST;
        self.report(Storage::Failed { reason });
        self.load(true);
    }

    /// Answers the held commands with an error. Their data is undone by the reload that follows.
    fn undo_held(&mut self, error: &Error) {
        for client in self.outbox.refuse_all(error) {
            self.rewind(client);
        }
    }

    fn shut(&mut self, storage: Storage) {
        let now = (self.clock)();
        self.engine.clear(now);
        let refusal = match &storage {
            Storage::Unreadable { reason } | Storage::Newer { reason } => {
                format!("ERR the workspace could not be opened: {reason}").into()
            }
            _ => not_saved(&Fault::Fenced.reason()),
        };
        self.engine.refuse_commands(Some(refusal));
        (self.phase, self.durability.noticeable_at, self.durability.rest_until) = (Phase::Shut, None, now + REST);
        self.report(storage);
    }
}
