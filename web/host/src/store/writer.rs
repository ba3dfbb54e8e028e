//! Deciding what the store does next: commit the journal, compact it, or tend the reserve.

mod verdict;

pub use verdict::Verdict;

use super::compaction::{Compaction, SLICE, Snapshot};
use super::delivery::Delivery;
use super::head::Tip;
use super::reserve::{PIECE, Reserve};
use super::{JOURNAL, Key, SNAPSHOTS, Transaction, chunk, keepsakes};
use glasskey_engine::Engine;
use std::rc::Rc;

/// The store is compacted when it is this much more than one and a half times the data.
pub const SLACK: u64 = if cfg!(test) { 2_000 } else { 256 << 10 };
/// Or when its journal took this many milliseconds to run, and one more for each `DATA_PER_MS` bytes of data: a short
/// journal of slow commands makes reopening slow too.
const SLOW_JOURNAL: u64 = 500;
const DATA_PER_MS: u64 = 20_000;
/// A journal takes twice as long to load as a snapshot of the same keys, so one that is past this cost is also compacted
/// when it outgrows the snapshot; or an eighth of it, once nothing has been committed for `LULL` milliseconds.
const LONG_JOURNAL: u64 = 16 * SLACK;
const LULL: i64 = 1_000;
/// After a chore fails, chores rest for twice as long as the last time, between these many milliseconds.
const SHORTEST_REST: i64 = 250;
const LONGEST_REST: i64 = 8_000;
/// How many times to pause for room: what must be saved waits longer than a chore that keeps commands waiting.
const LONG_PATIENCE: u8 = 12;
const SHORT_PATIENCE: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Room {
    #[default]
    Ample,
    /// It opened with too small a reserve. Commands wait for one try at adding to it.
    Untried,
    /// Something did not fit. Commands wait while the store finds out whether compacting makes room.
    Tight,
    /// There is no room for the whole reserve. Only commands that add no data may run.
    Full,
    /// There is none even without the reserve. No command may change anything, and expiries stay uncommitted.
    Exhausted,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Commit,
    Slice,
    /// Deletes the slices of an unfinished snapshot.
    Sweep,
    Grow(Reserve),
    Trim,
    Claim,
}

#[derive(Default)]
pub struct Writer {
    /// None in a new store.
    snapshot: Option<Snapshot>,
    next_journal: Key,
    journal_cost: u64,
    journal_millis: u64,
    /// When it will have been `LULL` since the last commit. None once it has.
    lull_at: Option<i64>,
    reserve: Reserve,
    room: Room,
    claimed: bool,
    /// The disk has no quota and loses nothing, so it needs no reserve and no tip.
    bare: bool,
    /// The cost of a commit that did not fit. The store is full until such a one would.
    demand: u64,
    compaction: Option<Compaction>,
    checkpoint_due: bool,
    littered: bool,
    /// The keepsakes to delete along with the next change that is saved.
    pub discards: [bool; 2],
    /// After a failed compaction: the size of the data, and when to try again if it has not shrunk.
    setback: Option<(u64, i64)>,
    delivery: Option<(Job, Delivery)>,
    /// The cost of the last commit, until a chore has had its turn. Chores keep pace with it.
    lead: u64,
    /// How long chores rest, and until when.
    rest: Option<(i64, i64)>,
}

/// What the loader found.
#[derive(Default)]
pub struct Found {
    pub snapshot: Option<Snapshot>,
    pub next_journal: Key,
    pub journal_cost: u64,
    pub reserve: Reserve,
    pub room: Room,
}

fn discard(slots: &mut [bool; 2], transaction: &mut Transaction) {
    transaction.delete.extend((0..2).filter(|&slot| std::mem::take(&mut slots[slot])).map(keepsakes::keys));
}

impl Writer {
    /// It is claimed unless its room is exhausted.
    pub(super) fn new(Found { snapshot, next_journal, journal_cost, reserve, room }: Found, engine: &Engine) -> Self {
        let (littered, claimed) = (snapshot.is_some(), room != Room::Exhausted);
        let next_journal = next_journal.max(JOURNAL.start);
        let mut writer =
            Self { snapshot, next_journal, journal_cost, reserve, room, claimed, littered, ..Self::default() };
        if room == Room::Ample && !writer.is_new() && reserve < writer.wanted_reserve(engine, 0) {
            writer.room = Room::Untried;
        }
        writer
    }

    pub fn go_bare(&mut self) {
        (self.bare, self.room) = (true, Room::Ample);
    }

    /// Takes over from the writer of before a reload, so as not to repeat what had no room.
    pub fn succeed(&mut self, earlier: &Self) {
        (self.setback, self.demand) = (earlier.setback, earlier.demand);
        if self.claimed && earlier.room != Room::Ample {
            self.room = earlier.room;
        }
    }

    /// The store has nothing in it yet, not even an empty snapshot.
    pub fn is_new(&self) -> bool {
        self.snapshot.is_none()
    }

    pub fn is_claimed(&self) -> bool {
        self.claimed
    }

    /// No transaction is being seen through.
    pub fn is_idle(&self) -> bool {
        self.delivery.is_none()
    }

    pub fn room(&self) -> Room {
        self.room
    }

    /// Whether commands must wait. A first snapshot is empty, so that a store with slices always has a head.
    pub fn is_undecided(&self) -> bool {
        matches!(self.room, Room::Untried | Room::Tight) || (self.is_new() && self.room != Room::Exhausted)
    }

    /// Notes time spent on commands that were journalled, or on loading them.
    pub fn spent(&mut self, millis: u64) {
        self.journal_millis += millis;
    }

    /// The engine has changed without a journal.
    pub fn checkpoint(&mut self) {
        self.checkpoint_due = true;
    }

    /// Whether the engine has changes that replies must wait for.
    pub fn is_behind(&self, engine: &Engine) -> bool {
        let committing = matches!(self.delivery, Some((Job::Commit, _)));
        committing
            || self.checkpoint_due
            || self.in_checkpoint()
            || (engine.has_journal() && self.room != Room::Exhausted)
    }

    fn in_checkpoint(&self) -> bool {
        self.compaction.as_ref().is_some_and(|compaction| compaction.is_checkpoint)
    }

    /// When `next` may have work that it has none of now.
    pub fn deadline(&self) -> Option<i64> {
        match &self.delivery {
            Some((_, delivery)) => Some(delivery.not_before),
            None => self.rest.map(|(_, until)| until).filter(|&until| until != i64::MIN).or(self.lull_at),
        }
        .filter(|&when| when != i64::MIN)
    }

    /// The next transaction, and whether it begins to save all that the engine has done so far.
    pub fn next(&mut self, engine: &mut Engine, now: i64) -> Option<(Rc<Transaction>, bool)> {
        let mut covers = false;
        self.lull_at.take_if(|when| !(now + 1..=now + LULL).contains(when));
        if self.delivery.is_none() {
            covers = self.checkpoint_due || (self.is_new() && self.is_undecided() && self.compaction.is_none());
            if covers {
                self.checkpoint_due = false;
                engine.take_journal();
                self.begin_compaction(engine, true, now);
            }
            self.delivery = self.plan(engine, now);
            covers |= matches!(self.delivery, Some((Job::Commit, _)));
        }
        Some((self.delivery.as_mut()?.1.next(self.reserve, now)?, covers))
    }

    /// Commits and chores take turns.
    fn plan(&mut self, engine: &mut Engine, now: i64) -> Option<(Job, Delivery)> {
        let can_commit = engine.has_journal() && self.room != Room::Exhausted && !self.in_checkpoint();
        if !can_commit || self.lead > 0 {
            let chore = self.chore(engine, can_commit, now);
            if chore.is_some() || !can_commit {
                return chore;
            }
        }
        let (batch, mut transaction) = (engine.take_journal()?, Transaction::default());
        chunk::write(&mut transaction.put, &mut self.next_journal, &[batch.start, batch.end], &batch.bytes);
        discard(&mut self.discards, &mut transaction);
        self.lead = chunk::cost(&transaction.put);
        self.journal_cost += self.lead;
        if !self.bare {
            Tip { journal_end: self.next_journal, keys: engine.key_counts().into() }.write(&mut transaction.put);
            self.lull_at = (self.journal_cost > LONG_JOURNAL).then_some(now + LULL);
        }
        self.consider_compacting(engine, now);
        // A large write that ate the reserve would leave no room to compact, even after it was deleted again.
        let mut delivery = Delivery::new(transaction, true);
        if self.lead <= PIECE || self.room == Room::Full {
            (delivery.leaves, delivery.patience) = (Some(0), LONG_PATIENCE);
        }
        Some((Job::Commit, delivery))
    }

    fn chore(&mut self, engine: &mut Engine, busy: bool, now: i64) -> Option<(Job, Delivery)> {
        let lead = std::mem::take(&mut self.lead);
        let plain = |job, transaction| Some((job, Delivery::new(transaction, false)));
        let resting = self.is_resting(now);
        if !busy && !resting {
            self.consider_compacting(engine, now);
        }
        // So the journal grows by no more than a quarter of the data while it is being compacted.
        let budget = SLICE.max(4 * lead);
        let wanted = self.wanted_reserve(engine, budget);
        if !resting && self.reserve.pieces > wanted.pieces + 1 {
            self.reserve = wanted;
            self.lead = lead;
            return plain(Job::Trim, wanted.trim());
        }
        if let Some(compaction) = &mut self.compaction {
            let mut transaction = compaction.advance(engine, budget);
            if compaction.finished && compaction.is_checkpoint {
                discard(&mut self.discards, &mut transaction);
            }
            let mut delivery = Delivery::new(transaction, compaction.finished);
            // The last piece is kept for the switch, and for a claim should this page be killed.
            (delivery.leaves, delivery.patience) = (Some(u64::from(!compaction.finished)), SHORT_PATIENCE);
            return Some((Job::Slice, delivery));
        }
        if resting {
            return None;
        }
        if !self.claimed {
            return plain(Job::Claim, Transaction { claim: true, ..Transaction::default() });
        }
        if self.littered && !busy {
            return plain(Job::Sweep, Transaction::deleting(self.first_free()..SNAPSHOTS.end));
        }
        let lags = 4 * self.reserve.bytes() < 3 * wanted.bytes();
        if self.reserve >= wanted || (busy && !lags) {
            return None;
        }
        let step = if self.room == Room::Ample { SLICE.max(2 * lead) } else { 1 };
        let larger = Reserve { pieces: Reserve::holding(self.reserve.bytes() + step).pieces.min(wanted.pieces) };
        let mut delivery = Delivery::new(self.reserve.grow_to(larger), false);
        delivery.patience = if self.is_undecided() { SHORT_PATIENCE } else { 0 };
        Some((Job::Grow(larger), delivery))
    }

    fn is_resting(&mut self, now: i64) -> bool {
        let Some((length, until)) = &mut self.rest else { return false };
        let resting = (now + 1..=now + *length).contains(until);
        if !resting {
            *until = i64::MIN;
        }
        resting
    }

    fn first_free(&self) -> Key {
        self.snapshot.as_ref().map_or(SNAPSHOTS.start, |snapshot| snapshot.head.snapshot.end)
    }

    /// The most that a snapshot would cost: the data as it is in memory, and what else the last one held.
    fn size(&self, engine: &Engine) -> u64 {
        engine.data_size() as u64 + self.snapshot.as_ref().map_or(0, |last| last.cost.saturating_sub(last.data))
    }

    /// A snapshot under way takes the reserve's place, and so do the slices that it is about to write.
    fn wanted_reserve(&self, engine: &Engine, next_slices: u64) -> Reserve {
        if self.bare {
            return Reserve::default();
        }
        let size = self.size(engine);
        let written = self.compaction.as_ref().map_or(0, |compaction| compaction.snapshot.cost + next_slices);
        Reserve::holding(size.saturating_sub(written) + self.demand.min(size) + PIECE)
    }

    /// Only when the engine's journal has been taken.
    fn consider_compacting(&mut self, engine: &mut Engine, now: i64) {
        let data = engine.data_size() as u64;
        let outdated = |under_way: &Compaction| !under_way.is_checkpoint && 2 * data + SLACK < under_way.snapshot.data;
        if self.compaction.as_ref().map_or_else(|| self.should_compact(engine, now), outdated) {
            self.begin_compaction(engine, false, now);
        }
    }

    fn should_compact(&self, engine: &Engine, now: i64) -> bool {
        let Some(last) = self.snapshot.as_ref().filter(|_| self.room != Room::Exhausted) else { return false };
        let (data, size) = (engine.data_size() as u64, self.size(engine));
        let wasteful = last.cost + self.journal_cost > size + size / 2 + SLACK;
        let slow = self.journal_millis > SLOW_JOURNAL + data / DATA_PER_MS;
        let bearable = LONG_JOURNAL.max(if self.lull_at.is_some() { last.cost } else { last.cost / 8 });
        let long = self.journal_cost > bearable && !self.bare && self.room == Room::Ample;
        let makes_room = matches!(self.room, Room::Tight | Room::Full)
            && self.journal_cost + last.data.saturating_sub(data) >= (size / 16).max(PIECE / 4);
        let may_fit = self.setback.is_none_or(|(then, retry_at)| data < then - then / 8 || now >= retry_at);
        (wasteful || slow || long || makes_room) && may_fit
    }

    fn begin_compaction(&mut self, engine: &mut Engine, is_checkpoint: bool, now: i64) {
        let (first, journal) = (self.first_free(), self.next_journal);
        self.compaction = Some(Compaction::begin(engine, first, journal, self.journal_cost, is_checkpoint, now));
    }
}
