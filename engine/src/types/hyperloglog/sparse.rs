//! The registers as runs of equal values, while most of them are zero.
//!
//! ```text
//! 00llllll            1 to 64 zeros
//! 01llllll llllllll   1 to 16,384 zeros
//! 1vvvvvll            1 to 4 registers that hold 1 to 32
//! ```
//!
//! Runs are joined only near a change, so the bytes depend on the order of the elements, just as Redis's do.

use super::{Corrupt, HEADER, Observation, REGISTERS};
use crate::types::Sds;
use std::ops::Range;

const LONG: u8 = 0x40;
const VALUE: u8 = 0x80;
const MAX_VALUE: u8 = 32;
const MAX_VALUES: usize = 4;
const MAX_SHORT_ZEROS: usize = 64;
/// How many steps the joining of runs takes after a change.
const JOIN_STEPS: usize = 5;

#[derive(Clone, Copy)]
pub struct Run {
    pub value: u8,
    pub len: usize,
    /// In bytes.
    pub size: usize,
}

impl Run {
    fn new(value: u8, len: usize) -> Self {
        Self { value, len, size: if len > MAX_SHORT_ZEROS { 2 } else { len.min(1) } }
    }

    /// A second byte that is missing counts as zero, since in Redis a NUL follows every string.
    #[inline]
    fn read(bytes: &[u8], at: usize) -> Option<Self> {
        let first = *bytes.get(at)?;
        let (value, extra, size) = match first {
            ..LONG => (0, first.into(), 1),
            LONG..VALUE => (0, u16::from_be_bytes([first - LONG, bytes.get(at + 1).copied().unwrap_or(0)]), 2),
            VALUE.. => ((first - VALUE) / 4 + 1, (first % 4).into(), 1),
        };
        Some(Self { value, len: usize::from(extra) + 1, size })
    }

    fn write(self, bytes: &mut [u8]) {
        let [high, low] = (self.len.saturating_sub(1) as u16).to_be_bytes();
        match (self.size, self.value) {
            (0, _) => {}
            (1, 0) => bytes[0] = low,
            (1, value) => bytes[0] = VALUE + (value - 1) * 4 + low,
            _ => bytes[..2].copy_from_slice(&[LONG + high, low]),
        }
    }
}

pub struct Runs<'a>(pub(super) &'a [u8]);

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let run = Run::read(self.0, 0)?;
        self.0 = self.0.get(run.size..).unwrap_or_default();
        Some(run)
    }
}

/// Shows each run's registers, with their value.
pub(super) fn visit(body: &[u8], visit: &mut dyn FnMut(Range<usize>, u8)) -> Result<(), Corrupt> {
    let mut first = 0;
    for run in Runs(body) {
        if first + run.len > REGISTERS {
            return Err(Corrupt);
        }
        visit(first..first + run.len, run.value);
        first += run.len;
    }
    if first == REGISTERS { Ok(()) } else { Err(Corrupt) }
}

/// The run that holds a register.
struct Found {
    run: Run,
    at: usize,
    /// Where the run before it is, if there is one, or else this one.
    previous: usize,
    /// How many of its registers come before the one sought.
    offset: usize,
}

/// How many of these bytes are whole runs of one byte, counting from the first, and the registers in them.
#[inline]
fn short_runs(bytes: [u8; 8]) -> (usize, usize) {
    const ONES: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(bytes);
    let long = (word >> 6) & !(word >> 7) & ONES;
    let word = word & long.wrapping_sub(1) & !long;
    let extras = word & (ONES * 0x3f) & !((word >> 7 & ONES) * 0x3c);
    let pairs = (extras + (extras >> 8)) & 0x00ff_00ff_00ff_00ff;
    let count = long.trailing_zeros() as usize / 8;
    (count, count + (pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48) as usize)
}

/// Where a run starts, and its first register. A search for a later register can begin there.
#[derive(Clone, Copy, Default)]
pub(super) struct Bookmark {
    at: usize,
    first: usize,
}

fn find(text: &[u8], index: usize, from: Bookmark) -> Option<Found> {
    let (mut at, mut previous, mut offset) = (HEADER + from.at, HEADER + from.at, index.checked_sub(from.first)?);
    // Strides of up to eight runs, and of one where that is long, until a stride would go too far.
    while let Some(&bytes) = text.get(at..)?.first_chunk() {
        let (size, len, last) = match short_runs(bytes) {
            (0, _) => (2, Run::read(&bytes, 0)?.len, at),
            (count, len) => (count, len, at + count - 1),
        };
        let Some(rest) = offset.checked_sub(len) else { break };
        (at, previous, offset) = (at + size, last, rest);
    }
    loop {
        let run = Run::read(text, at)?;
        let Some(rest) = offset.checked_sub(run.len) else { return Some(Found { run, at, previous, offset }) };
        (at, previous, offset) = (at + run.size, at, rest);
    }
}

/// Whether the register rose; None if it cannot without the string passing `limit`, or at all in this encoding.
pub(super) fn raise(
    text: &mut Sds,
    seen: Observation,
    limit: usize,
    mark: &mut Bookmark,
) -> Result<Option<bool>, Corrupt> {
    if seen.value > MAX_VALUE {
        return Ok(None);
    }
    let ahead = find(text, seen.index, *mark).filter(|found| found.previous < found.at);
    let Found { run, at, previous, offset } =
        ahead.or_else(|| find(text, seen.index, Bookmark::default())).ok_or(Corrupt)?;
    // Nothing below moves the start of the previous run.
    let passed = Run::read(text, previous).filter(|_| previous < at).map_or(0, |run| run.len);
    *mark = Bookmark { at: previous - HEADER, first: seen.index - offset - passed };
    if run.value >= seen.value {
        return Ok(Some(false));
    }
    let (mut pieces, mut size) = ([0; 5], 0);
    for piece in [Run::new(run.value, offset), Run::new(seen.value, 1), Run::new(run.value, run.len - offset - 1)] {
        piece.write(&mut pieces[size..]);
        size += piece.size;
    }
    if size > run.size && text.len() + size - run.size > limit {
        return Ok(None);
    }
    // A run that lacked its last byte leaves the string a byte short still.
    let missing = (at + run.size).saturating_sub(text.len());
    text.splice(at..at + run.size - missing, &pieces[..size - missing]);
    join(text, previous);
    Ok(Some(true))
}

fn join(text: &mut Sds, mut at: usize) {
    for _ in 0..JOIN_STEPS {
        let Some(run) = Run::read(text, at) else { return };
        let fits = |next: &Run| run.value > 0 && next.value == run.value && run.len + next.len <= MAX_VALUES;
        match Run::read(text, at + run.size).filter(fits) {
            Some(next) => {
                Run::new(run.value, run.len + next.len).write(&mut text[at..]);
                text.splice(at + 1..at + 2, &[]);
            }
            None => at += run.size,
        }
    }
}
