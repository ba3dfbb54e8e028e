//! Giving a store's chunks to an engine, in order, and keeping account of those that are not sound.
//!
//! Slices stand alone, so every sound one is loaded. Batches build on each other, so none is applied after a flaw.

use super::chunk::{self, Piece, Unread};
use super::head::Head;
use super::{Chunk, JOURNAL, Key, SNAPSHOTS};
use crate::growth::in_bulk;
use glasskey_engine::salvage::{Salvage, lacks_keys, survey};
use glasskey_engine::{Engine, Slice};
use glasskey_protocol::damage::{Cut, Damage, Flaw, Harm, Part};

/// The most flaws that a report lists.
const LISTED: usize = 100;

/// Why reading cannot go on.
pub enum Halt {
    Newer(String),
    /// The batch that ends at this key failed part way, so the data must be loaded again without it.
    Unplayable(Key, String),
}

#[derive(Default)]
pub struct Reading {
    /// None if it is lost. The snapshot is then the slices up to the beginning of another.
    pub head: Option<Head>,
    pub unplayable: Option<(Key, String)>,
    /// The key that should come next, if that is known.
    pub next: Option<Key>,
    /// The chunks so far of a record that goes on, and their payloads.
    record: (Vec<Chunk>, Vec<u8>),
    /// The cost of the chunks since the snapshot or the journal began.
    pub cost: u64,
    /// The snapshot's first slice has been loaded, and the first of another has been met.
    began: bool,
    in_litter: bool,
    snapshot_flawed: bool,
    /// How many units of the journal the engine has, if that is known.
    position: Option<u64>,
    /// The chunk that held the end of the last batch applied, and that batch if it was longer.
    last_applied: Option<(Chunk, Vec<u8>)>,
    damage: Damage,
    salvage: Salvage,
    /// Every chunk that is not in the engine, as its key in 8 bytes, its length in 4 and itself.
    unused: Vec<u8>,
}

impl Reading {
    pub fn is_sound(&self) -> bool {
        self.damage.flaws.is_empty()
    }

    pub fn flaw(&mut self, first: Key, last: Key, harm: Harm) {
        let part = match first {
            key if key >= JOURNAL.start => Part::Journal,
            key if key >= SNAPSHOTS.start => Part::Snapshot,
            _ => Part::Head,
        };
        self.snapshot_flawed |= part == Part::Snapshot;
        if part == Part::Journal {
            self.damage.cut.get_or_insert(Cut { writes: 1, ..Cut::default() });
        }
        let (first, last, listed) = (first as f64, last as f64, self.damage.flaws.len());
        match self.damage.flaws.last_mut() {
            Some(run) if (run.part, run.last + 1.0, &run.harm) == (part, first, &harm) => run.last = last,
            _ if listed < LISTED => self.damage.flaws.push(Flaw { part, first, last, harm }),
            _ => {}
        }
    }

    pub fn set_aside(&mut self, (key, bytes): &Chunk) {
        self.unused.extend(key.to_le_bytes().iter().chain(&(bytes.len() as u32).to_le_bytes()));
        self.unused.extend_from_slice(bytes);
    }

    /// Notes the chunks that should have come before this key and did not.
    fn reach(&mut self, key: Key, engine: &Engine) {
        if let Some(next) = self.next.filter(|&next| next < key) {
            self.flaw(next, key - 1, Harm::Missing);
            self.drop_record(&[], engine);
        }
    }

    /// Gives up on the record under way, whose next bytes may have been these.
    fn drop_record(&mut self, remains: &[u8], engine: &Engine) {
        let (chunks, mut record) = std::mem::take(&mut self.record);
        chunks.iter().for_each(|chunk| self.set_aside(chunk));
        record.extend_from_slice(remains);
        if self.next.is_some_and(|next| next >= JOURNAL.start) {
            self.salvage.skip(record.get(16..).unwrap_or_default());
        } else if !record.is_empty() {
            self.salvage.read_names(engine, &record);
        }
    }

    pub fn take(&mut self, chunk: Chunk, engine: &mut Engine) -> Result<(), Halt> {
        let key = chunk.0;
        if self.in_litter && key < JOURNAL.start {
            return Ok(());
        }
        self.reach(key, engine);
        self.next = Some(key + 1);
        self.cost += chunk::cost(std::slice::from_ref(&chunk));
        let Piece { payload, goes_on, continues } = match chunk::read(&chunk) {
            Ok(piece) => piece,
            Err(Unread::Newer(format)) => return Err(Halt::Newer(format)),
            Err(Unread::Garbled) => {
                self.flaw(key, key, Harm::Garbled);
                self.drop_record(chunk::remains(&chunk.1), engine);
                self.set_aside(&chunk);
                return Ok(());
            }
        };
        let first = self.record.0.is_empty();
        if first && continues {
            // Without a head, only this shows that the chunk before it is missing.
            if self.damage.flaws.last().is_none_or(|flaw| flaw.part == Part::Head) {
                self.flaw(key - 1, key - 1, Harm::Missing);
            }
            self.set_aside(&chunk);
            return Ok(());
        }
        if first && key < JOURNAL.start && Slice::is_first(payload) && (self.began || self.snapshot_flawed) {
            self.in_litter = true;
            return Ok(());
        }
        if goes_on || !first {
            self.record.1.extend_from_slice(payload);
        }
        if goes_on {
            self.record.0.push(chunk);
            return Ok(());
        }
        let (earlier, whole) = std::mem::take(&mut self.record);
        let record = if first { payload } else { &whole };
        let used = in_bulk(|| {
            if key < JOURNAL.start { self.load(key, record, engine) } else { self.replay(key, record, engine) }
        })?;
        if !used {
            earlier.iter().chain([&chunk]).for_each(|chunk| self.set_aside(chunk));
        } else if key >= JOURNAL.start {
            self.last_applied = Some((chunk, whole));
        }
        Ok(())
    }

    fn load(&mut self, key: Key, slice: &[u8], engine: &mut Engine) -> Result<bool, Halt> {
        if let Some(format) = Slice::newer_format(slice).filter(|_| self.is_sound()) {
            return Err(Halt::Newer(format!("its snapshot has format {format}")));
        }
        let loaded = engine.load_slice(slice);
        if let Err(error) = &loaded {
            self.flaw(key, key, Harm::Unusable(error.reason()));
            self.salvage.read_names(engine, slice);
        }
        self.began |= loaded.is_ok() && Slice::is_first(slice);
        Ok(loaded.is_ok())
    }

    pub fn end_snapshot(&mut self, engine: &Engine) {
        let end = self.head.as_ref().map(|head| head.snapshot.end);
        self.finish_at(end, engine);
        let census = self.head.as_ref().and_then(|head| head.census.as_ref());
        self.position = if self.began { Some(engine.position()) } else { census.map(|census| census.position) };
        self.damage.settings_lost = !self.began;
        self.snapshot_flawed |= !self.began || (self.head.is_none() && lacks_keys(engine));
        if self.snapshot_flawed {
            self.salvage.count_lost(engine, census.map(|census| &census.keys));
        }
        self.next = self.head.as_ref().map(|head| head.journal);
    }

    /// There are no more chunks in the snapshot or journal, which was to go on until `end`.
    pub fn finish_at(&mut self, end: Option<Key>, engine: &Engine) {
        let unfinished = self.next.filter(|_| !self.record.0.is_empty()).map(|next| next + 1);
        if let Some(end) = end.max(unfinished) {
            self.reach(end, engine);
        }
    }

    fn replay(&mut self, key: Key, record: &[u8], engine: &mut Engine) -> Result<bool, Halt> {
        let Some(([start, end], batch)) = chunk::numbers(record) else {
            self.flaw(key, key, Harm::Unusable("it is too short".into()));
            return Ok(false);
        };
        if let Some((_, reason)) = self.unplayable.take_if(|(unplayable, _)| *unplayable == key) {
            self.flaw(key, key, Harm::Unusable(reason));
        }
        let position = *self.position.get_or_insert(start);
        // In version 1, a first snapshot could take in the first batch.
        if start == 0 && end == position {
            return Ok(true);
        }
        if self.damage.cut.is_none() && start != position {
            self.flaw(key, key, Harm::Unusable("it does not follow from the chunks before it".into()));
        }
        if let Some(cut) = &mut self.damage.cut {
            cut.writes = cut.writes.max(end.saturating_sub(position) as u32);
            self.salvage.skip(batch);
            return Ok(false);
        }
        let replayed =
            if self.snapshot_flawed { self.salvage.replay(engine, batch) } else { engine.replay_to(end, batch) };
        replayed.map_err(|error| Halt::Unplayable(key, error.reason()))?;
        self.position = Some(end);
        Ok(true)
    }

    /// The report, and the chunks that are not in the engine.
    pub fn into_damage(mut self) -> (Damage, Vec<u8>) {
        if let Some(cut) = &mut self.damage.cut {
            let replayed = self.last_applied.as_ref().and_then(|((_, chunk), whole)| {
                survey(if whole.is_empty() { chunk::remains(chunk) } else { whole }.get(16..)?, &mut |_, _| {})
            });
            cut.applied_until = replayed.or(self.head.and_then(|head| Some(head.census?.time))).map(|time| time as f64);
        }
        self.salvage.report(&mut self.damage, self.snapshot_flawed);
        (self.damage, self.unused)
    }
}
