//! The two moments of the undo history that outlast a reload, each one record in a range of its own.
//!
//! The loader never reads them, so nothing that is wrong with them can keep the data from opening.

use super::{Chunk, KEEPSAKES, Key, Transaction, chunk};
use glasskey_engine::Keepsake;
use std::ops::Range;
use std::rc::Rc;

/// The state before the last flush, import or jump of the clock; and the present, while the workspace is in the past.
pub type Pair = [Option<Rc<Keepsake>>; 2];
pub const UNDO: usize = 0;
pub const REDO: usize = 1;

const SLOT: Key = 1 << 32;
pub const PAGE: u32 = 8;

pub fn keys(slot: usize) -> Range<Key> {
    let start = KEEPSAKES.start + slot as Key * SLOT;
    start..start + SLOT
}

pub fn write(slot: usize, keepsake: &Keepsake) -> Transaction {
    let mut transaction = Transaction::deleting(keys(slot));
    chunk::write(&mut transaction.put, &mut keys(slot).start, &[], &keepsake.to_bytes());
    transaction
}

pub fn delete_all() -> Transaction {
    Transaction::deleting(KEEPSAKES)
}

pub fn read_after(chunks: &[Chunk]) -> Transaction {
    Transaction::reading(chunks.last().map_or(KEEPSAKES.start, |(key, _)| key + 1)..KEEPSAKES.end, PAGE)
}

/// None unless it is whole and sound.
pub fn parse(slot: usize, chunks: &[Chunk]) -> Option<Rc<Keepsake>> {
    let mut record = Vec::new();
    for (expected, chunk) in keys(slot).zip(chunks.iter().filter(|(key, _)| keys(slot).contains(key))) {
        let piece = chunk::read(chunk).ok().filter(|_| chunk.0 == expected)?;
        record.extend_from_slice(piece.payload);
        if !piece.goes_on {
            return Keepsake::from_bytes(slot as u32 + 1, &record).map(Rc::new);
        }
    }
    None
}
