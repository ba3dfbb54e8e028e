//! The two chunks that say which others are the snapshot and the journal.

use super::{Chunk, HEAD, JOURNAL, Key, SNAPSHOTS, TIP, chunk};
use glasskey_engine::DATABASES;
use std::ops::Range;

#[derive(Clone)]
pub struct Head {
    pub snapshot: Range<Key>,
    /// The journal's first key.
    pub journal: Key,
    /// Not in version 1.
    pub census: Option<Census>,
}

/// What the snapshot holds, so that what a damaged slice held can be told.
#[derive(Clone)]
pub struct Census {
    pub position: u64,
    pub time: i64,
    pub keys: [u64; DATABASES],
}

impl Head {
    pub fn write(&self, put: &mut Vec<Chunk>) {
        let mut numbers = vec![self.snapshot.start, self.snapshot.end, self.journal];
        if let Some(Census { position, time, keys }) = &self.census {
            numbers.extend([*position, time.cast_unsigned()].iter().chain(keys));
        }
        chunk::write(put, &mut { HEAD }, &numbers, &[]);
    }

    pub fn read(payload: &[u8]) -> Option<Self> {
        let ([start, end, journal], rest) = chunk::numbers(payload)?;
        let census = chunk::numbers(rest).and_then(|([position, time], rest)| {
            Some(Census { position, time: time.cast_signed(), keys: chunk::numbers(rest)?.0 })
        });
        let in_range = SNAPSHOTS.contains(&start) && (start + 1..SNAPSHOTS.end).contains(&end);
        (in_range && JOURNAL.contains(&journal)).then_some(Self { snapshot: start..end, journal, census })
    }
}

/// Written with each commit, so that a lost end of the journal is noticed.
pub struct Tip {
    /// The key after the journal's last.
    pub journal_end: Key,
    /// By database. Empty ones at the end may be left out.
    pub keys: Vec<u64>,
}

impl Tip {
    pub fn write(&self, put: &mut Vec<Chunk>) {
        let mut numbers = [&[self.journal_end][..], &self.keys].concat();
        while numbers.pop_if(|keys| *keys == 0).is_some() {}
        chunk::write(put, &mut { TIP }, &numbers, &[]);
    }

    pub fn read(payload: &[u8]) -> Option<Self> {
        let mut numbers = payload.as_chunks().0.iter().map(|&number| u64::from_le_bytes(number));
        Some(Self { journal_end: numbers.next()?, keys: numbers.collect() })
    }
}
