//! Reading a store into an engine, and claiming it.
//!
//! The claim comes last, so a store that is damaged or newer is left byte for byte as it is. Until then its owner may
//! still write: what it has committed meanwhile is read after the claim, and if it has compacted, loading begins again.

use super::chunk::{self, Unread};
use super::compaction::{SLICE, Snapshot};
use super::head::{Head, Tip};
use super::reading::{Halt, Reading};
use super::reserve::Reserve;
use super::writer::{Found, Room, Writer};
use super::{Chunk, Fault, HEAD, JOURNAL, KEEPSAKES, Key, Outcome, RESERVE, SNAPSHOTS, TIP, Transaction};
use glasskey_engine::Engine;
use glasskey_protocol::damage::{Damage, Harm};
use glasskey_protocol::later;
use std::rc::Rc;

/// How many chunks to read at once. A journal's are mostly tiny and may be large, so its pages are sized as it goes.
const SNAPSHOT_PAGE: u32 = if cfg!(test) { 2 } else { 4 };
const FIRST_JOURNAL_PAGE: u32 = 4 * SNAPSHOT_PAGE;
const LONGEST_JOURNAL_PAGE: u64 = 512;
/// The head, the tip and the first piece of the reserve.
const FRONT: u32 = 3;
const TRIES: u8 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    #[default]
    Front,
    /// From this key.
    Snapshot(Key),
    /// And so many chunks.
    Journal(Key, u32),
    /// Reads the front again, with a claim if all is sound.
    Confirm,
    /// Deletes the reserve and the keepsakes, to make room for the claim.
    Release,
}

#[derive(Default)]
pub struct Loader {
    step: Step,
    claimed: bool,
    /// The owner compacted the store while it was being read, and is stopped before it does so again.
    claims_first: bool,
    /// The front has been read twice with the same head, or after the claim.
    confirmed: bool,
    failures: u8,
    head_chunk: Option<Chunk>,
    tip: Option<Key>,
    /// The key after the last that the journal had when it was read.
    resume_at: Key,
    found: Found,
    reading: Reading,
    /// Read, and not yet given to the engine; and whether they end the snapshot.
    undigested: (Vec<Chunk>, bool),
    halt: Option<Halt>,
}

pub enum Loaded {
    Sound(Box<Writer>),
    /// The engine has what is sound. These bytes are the rest.
    Damaged(Box<Damage>, Vec<u8>),
    Failed(Fault),
}

impl Loader {
    pub fn new(claimed: bool) -> Self {
        Self { claimed, ..Self::default() }
    }

    pub fn next(&self) -> Rc<Transaction> {
        let mut transaction = match self.step {
            Step::Front | Step::Confirm => Transaction::reading(HEAD..JOURNAL.end, FRONT),
            Step::Snapshot(from) => Transaction::reading(from..self.snapshot_end(), SNAPSHOT_PAGE),
            Step::Journal(from, page) => Transaction::reading(from..JOURNAL.end, page),
            Step::Release => Transaction { delete: vec![RESERVE, KEEPSAKES], ..Transaction::default() },
        };
        transaction.claim = self.is_claiming();
        transaction.unfenced = !self.claimed && !transaction.claim;
        Rc::new(transaction)
    }

    fn is_claiming(&self) -> bool {
        (self.step == Step::Confirm || (self.step == Step::Front && self.claims_first))
            && !self.claimed
            && self.reading.is_sound()
            && self.found.room != Room::Exhausted
    }

    fn snapshot_end(&self) -> Key {
        self.reading.head.as_ref().map_or(SNAPSHOTS.end, |head| head.snapshot.end)
    }

    /// Gives the engine what has been read. It is left for later so that the disk can be reading on meanwhile.
    pub fn digest(&mut self, engine: &mut Engine) {
        let (chunks, ends_snapshot) = std::mem::take(&mut self.undigested);
        if self.halt.is_none() {
            self.halt = chunks.into_iter().try_for_each(|chunk| later(|| self.reading.take(chunk, engine))).err();
        }
        if ends_snapshot {
            self.reading.end_snapshot(engine);
            let (cost, data) = (std::mem::take(&mut self.reading.cost), engine.data_size() as u64);
            self.found.snapshot = self.reading.head.clone().map(|head| Snapshot { head, cost, data });
        }
    }

    /// None while there is more to do.
    pub fn completed(&mut self, outcome: Outcome, engine: &mut Engine, now: i64) -> Option<Loaded> {
        self.digest(engine);
        let finished = match outcome {
            Ok(chunks) => self.advance(chunks, engine, now),
            Err(Fault::Full(_)) if self.step == Step::Front && std::mem::take(&mut self.claims_first) => return None,
            Err(Fault::Full(_)) if self.is_claiming() => {
                let released = self.found.room == Room::Full;
                (self.found.room, self.step) =
                    if released { (Room::Exhausted, Step::Confirm) } else { (Room::Full, Step::Release) };
                return None;
            }
            Err(Fault::Failed(_)) if self.failures + 1 < TRIES => {
                self.failures += 1;
                return None;
            }
            Err(fault) => return Some(Loaded::Failed(fault)),
        };
        self.failures = 0;
        match self.halt.take() {
            Some(Halt::Newer(format)) => Some(Loaded::Failed(Fault::Newer(format))),
            Some(Halt::Unplayable(key, reason)) => {
                self.begin_again(engine, now);
                self.reading.unplayable = Some((key, reason));
                None
            }
            None if !finished => None,
            None if self.reading.is_sound() => {
                let (next_journal, journal_cost) = (self.reading.next.unwrap_or_default(), self.reading.cost);
                let found = Found { next_journal, journal_cost, ..std::mem::take(&mut self.found) };
                Some(Loaded::Sound(Box::new(Writer::new(found, engine))))
            }
            None => {
                let (damage, unused) = std::mem::take(&mut self.reading).into_damage();
                Some(Loaded::Damaged(Box::new(damage), unused))
            }
        }
    }

    fn begin_again(&mut self, engine: &mut Engine, now: i64) {
        engine.clear(now);
        *self = Self { found: Found { room: self.found.room, ..Found::default() }, ..Self::new(self.claimed) };
    }

    /// True once the whole store has been read.
    fn advance(&mut self, chunks: Vec<Chunk>, engine: &mut Engine, now: i64) -> bool {
        self.claimed |= self.is_claiming();
        let after = |page: u32| chunks.get(page as usize - 1).map(|(key, _)| key + 1);
        match self.step {
            Step::Front => return self.begin(&chunks, engine),
            Step::Snapshot(_) => {
                let more = after(SNAPSHOT_PAGE).filter(|&key| key < self.snapshot_end());
                let journal = self.reading.head.as_ref().map_or(JOURNAL.start, |head| head.journal);
                self.step = more.map_or(Step::Journal(journal, FIRST_JOURNAL_PAGE), Step::Snapshot);
                self.undigested = (chunks, more.is_none());
            }
            Step::Journal(from, page) => {
                let more = after(page);
                let fitting = u64::from(SNAPSHOT_PAGE * page) * SLICE / chunk::cost(&chunks).max(1);
                let page = fitting.clamp(1, LONGEST_JOURNAL_PAGE) as u32;
                self.step = more.map_or(Step::Confirm, |from| Step::Journal(from, page));
                self.resume_at = chunks.last().map_or(from, |(key, _)| key + 1);
                self.undigested = (chunks, false);
                if more.is_none() {
                    self.digest(engine);
                    self.reading.finish_at(self.tip, engine);
                    return self.confirmed;
                }
            }
            Step::Release => self.step = Step::Confirm,
            Step::Confirm => {
                if chunks.first().filter(|(key, _)| *key == HEAD) != self.head_chunk.as_ref() {
                    self.begin_again(engine, now);
                    self.claims_first = chunks.first().is_some_and(|head| chunk::read(head).is_ok());
                    return false;
                }
                if !self.reading.is_sound() {
                    return true;
                }
                self.read_front(&chunks);
                (self.step, self.confirmed) = (Step::Journal(self.resume_at, FIRST_JOURNAL_PAGE), true);
                return self.head_chunk.is_none();
            }
        }
        false
    }

    fn begin(&mut self, front: &[Chunk], engine: &mut Engine) -> bool {
        self.confirmed = self.claimed;
        self.head_chunk = front.first().filter(|(key, _)| *key == HEAD).cloned();
        let is_new = front.len() < FRONT as usize && front.iter().all(|(key, _)| RESERVE.contains(key));
        if let Some(chunk) = self.head_chunk.clone() {
            self.reading.head = self.parse(&chunk, Head::read);
        } else if !is_new {
            self.reading.flaw(HEAD, HEAD, Harm::Missing);
        }
        // Tables that have their last size from the start spare the journal all its rehashing.
        engine.make_room_for_keys(&self.read_front(front));
        self.reading.next = self.reading.head.as_ref().map(|head| head.snapshot.start);
        self.step = if is_new { Step::Confirm } else { Step::Snapshot(self.reading.next.unwrap_or(SNAPSHOTS.start)) };
        is_new && self.confirmed
    }

    /// Returns how many keys the tip says that each database has.
    fn read_front(&mut self, front: &[Chunk]) -> Vec<u64> {
        let tip = front.iter().find(|(key, _)| *key == TIP).and_then(|chunk| self.parse(chunk, Tip::read));
        self.tip = tip.as_ref().map(|tip| tip.journal_end);
        let piece = front.iter().find(|(key, _)| RESERVE.contains(key));
        self.found.reserve = piece.map(|&(key, _)| Reserve::from_first_key(key)).unwrap_or_default();
        tip.map(|tip| tip.keys).unwrap_or_default()
    }

    fn parse<T>(&mut self, chunk: &Chunk, read: fn(&[u8]) -> Option<T>) -> Option<T> {
        let parsed = match chunk::read(chunk) {
            Ok(piece) => read(piece.payload),
            Err(Unread::Garbled) => None,
            Err(Unread::Newer(format)) => {
                self.halt = Some(Halt::Newer(format));
                None
            }
        };
        if parsed.is_none() {
            self.reading.flaw(chunk.0, chunk.0, Harm::Garbled);
            self.reading.set_aside(chunk);
        }
        parsed
    }
}
