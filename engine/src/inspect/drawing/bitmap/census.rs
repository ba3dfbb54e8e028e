//! How many bits are set in each block of a long string, kept so that a write costs one block's count and not all.

use super::super::string::named_bytes;
use super::trace::named_bits;
use crate::Ctx;
use crate::resp::Args;
use crate::types::bits;
use std::ops::Range;

/// In bytes.
const BLOCK: usize = 4096;
const BLOCK_BITS: u64 = 8 * BLOCK as u64;
/// The blocks counted in one look: 16 MB, a few milliseconds' work.
const SLICE: usize = 4096;
/// Marks a count that may be out of date. It serves as an estimate until its turn comes.
const STALE: u32 = 1 << 31;

#[derive(Default)]
pub struct Census {
    /// Of whole blocks only. What is left over is counted at each look.
    counts: Vec<u32>,
    /// Counting goes round from where it stopped, so that a flood of writes starves no part of the string.
    next: usize,
}

impl Census {
    /// For when any part may have changed.
    pub fn doubt(&mut self) {
        self.doubt_bytes(0..u64::MAX);
    }

    fn doubt_bytes(&mut self, bytes: Range<u64>) {
        let block = |at: u64| at.min(self.counts.len() as u64) as usize;
        let blocks = block(bytes.start / BLOCK as u64)..block(bytes.end.div_ceil(BLOCK as u64));
        self.counts[blocks].iter_mut().for_each(|count| *count |= STALE);
    }

    /// Just before a command that names `key` may write.
    pub fn foresee(&mut self, cx: &Ctx, key: &[u8], command: &str, words: Args) {
        let object = crate::inspect::living(cx, cx.db, key);
        let Some(string) = object.and_then(|object| object.string()) else { return self.counts.clear() };
        match command {
            "setbit" | "bitfield" => named_bits(cx, command, words)
                .into_iter()
                .for_each(|at| self.doubt_bytes(at.start / 8..at.end.div_ceil(8))),
            "setrange" | "append" => {
                self.doubt_bytes(named_bytes(command, words, string.text().len() as u64, false).unwrap_or_default())
            }
            "expire" | "pexpire" | "expireat" | "pexpireat" | "persist" | "getex" => {}
            "bitop" if words.get(2) != Some(key) => {}
            _ => self.counts.clear(),
        }
    }

    /// Counts a slice of what is in doubt. False if more remains.
    pub fn catch_up(&mut self, string: &[u8]) -> bool {
        let (blocks, mut budget) = (string.as_chunks::<BLOCK>().0, SLICE);
        self.counts.resize(blocks.len(), STALE);
        for _ in 0..blocks.len() {
            self.next %= blocks.len();
            if self.counts[self.next] >= STALE {
                if budget == 0 {
                    return false;
                }
                budget -= 1;
                self.counts[self.next] = bits::count(&blocks[self.next], 0..BLOCK_BITS) as u32;
            }
            self.next += 1;
        }
        true
    }

    /// The 1s in a range of bits, which may run past the end.
    pub fn count(&self, string: &[u8], range: Range<u64>) -> u64 {
        let end = range.end.min(8 * string.len() as u64);
        let (first, last) = (range.start.div_ceil(BLOCK_BITS), end / BLOCK_BITS);
        if first >= last {
            return bits::count(string, range.start..end);
        }
        let whole: u64 = self.counts[first as usize..last as usize].iter().map(|count| u64::from(count & !STALE)).sum();
        whole + bits::count(string, range.start..first * BLOCK_BITS) + bits::count(string, last * BLOCK_BITS..end)
    }

    /// The first of these bytes that is not zero, as far as the counts tell.
    pub fn first_set(&self, string: &[u8], bytes: Range<usize>) -> Option<usize> {
        let blocks = bytes.start / BLOCK..bytes.end.div_ceil(BLOCK);
        // Only the first block's 1s can all lie before the range, so two that have any are enough to search.
        let likely = blocks.filter(|&block| self.counts.get(block).is_none_or(|count| count & !STALE > 0)).take(2);
        let within = |at: usize| 8 * at.clamp(bytes.start, bytes.end) as u64;
        let mut found =
            likely.filter_map(|block| bits::find(string, within(block * BLOCK)..within((block + 1) * BLOCK), true));
        found.next().map(|bit| (bit / 8) as usize)
    }
}
