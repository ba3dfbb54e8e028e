//! Key names in tree order, which the keyspace's hash table cannot give.
//!
//! A folder is a run of neighbours, so there are no tree nodes. Each name instead records how many folders it shares
//! with the name before it: among the names of a folder at depth `d`, one that shares at most `d` starts a new row.
//! Names are packed into chunks that tally those numbers, so rows are counted and skipped a chunk at a time.

use glasskey_protocol::view::{MAX_DEPTH, folders};
use std::cmp::Ordering;
use std::ops::Range;

const CHUNK_NAMES: usize = if cfg!(test) { 8 } else { 256 };
const CHUNK_BYTES: usize = 32 * 1024;

/// Byte order, except that `user:9` precedes `user:10` and a folder comes straight after the key of the same name.
pub fn order(left: &[u8], right: &[u8]) -> Ordering {
    let common = common_len(left, right);
    let digits = |name: &[u8]| name[common..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let weight = |name: &[u8]| name.get(common).map(|&byte| (byte != b':', byte));
    let runs = (digits(left), digits(right));
    let in_number = runs.0.min(runs.1) > 0 || left[..common].last().is_some_and(u8::is_ascii_digit);
    let by_length = if in_number { runs.0.cmp(&runs.1) } else { Ordering::Equal };
    by_length.then_with(|| weight(left).cmp(&weight(right)))
}

fn common_len(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    shared: Vec<u8>,
    tally: [u16; MAX_DEPTH + 1],
}

impl Chunk {
    fn len(&self) -> usize {
        self.ends.len()
    }

    fn start(&self, slot: usize) -> usize {
        slot.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    fn name(&self, slot: usize) -> &[u8] {
        &self.bytes[self.start(slot)..self.ends[slot] as usize]
    }

    fn insert(&mut self, slot: usize, name: &[u8], shared: u8) {
        let (start, end) = (self.start(slot), self.bytes.len());
        self.bytes.extend_from_slice(name);
        self.bytes.copy_within(start..end, start + name.len());
        self.bytes[start..start + name.len()].copy_from_slice(name);
        self.ends.insert(slot, start as u32);
        self.ends[slot..].iter_mut().for_each(|end| *end += name.len() as u32);
        self.shared.insert(slot, shared);
        self.tally[usize::from(shared)] += 1;
    }

    fn remove(&mut self, slot: usize) {
        let start = self.start(slot);
        let len = self.bytes.drain(start..self.ends.remove(slot) as usize).len();
        self.ends[slot..].iter_mut().for_each(|end| *end -= len as u32);
        self.tally[usize::from(self.shared.remove(slot))] -= 1;
    }

    fn copy(&self, slots: Range<usize>) -> Self {
        let mut copy = Self::default();
        slots.for_each(|slot| copy.insert(copy.len(), self.name(slot), self.shared[slot]));
        copy
    }

    fn rows(&self, depth: usize) -> usize {
        self.tally[..=depth].iter().copied().map(usize::from).sum()
    }
}

/// No chunk is empty.
#[derive(Default)]
pub struct Index {
    chunks: Vec<Chunk>,
    len: usize,
}

impl Index {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The chunk and slot where `name` is or belongs, and whether it is there.
    fn locate(&self, name: &[u8]) -> (usize, usize, bool) {
        let at = self.chunks.partition_point(|chunk| order(chunk.name(0), name).is_le()).saturating_sub(1);
        let Some(chunk) = self.chunks.get(at) else { return (0, 0, false) };
        let (mut low, mut high) = (0, chunk.len());
        while low < high {
            let middle = low.midpoint(high);
            match order(chunk.name(middle), name) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return (at, middle, true),
                Ordering::Greater => high = middle,
            }
        }
        (at, low, false)
    }

    /// Adds or removes `name`, if need be.
    pub fn set(&mut self, name: &[u8], present: bool) {
        match (self.locate(name), present) {
            ((at, slot, false), true) => self.insert(at, slot, name),
            ((at, slot, true), false) => self.remove(at, slot),
            _ => {}
        }
    }

    fn insert(&mut self, at: usize, slot: usize, name: &[u8]) {
        if self.chunks.is_empty() {
            self.chunks.push(Chunk::default());
        }
        self.chunks[at].insert(slot, name, 0);
        self.len += 1;
        self.relate(at, slot);
        self.relate(at, slot + 1);
        let chunk = &self.chunks[at];
        if chunk.len() > CHUNK_NAMES || (chunk.bytes.len() > CHUNK_BYTES && chunk.len() > 1) {
            let half = chunk.len() / 2;
            let (front, back) = (chunk.copy(0..half), chunk.copy(half..chunk.len()));
            self.chunks[at] = front;
            self.chunks.insert(at + 1, back);
        }
    }

    fn remove(&mut self, at: usize, slot: usize) {
        self.chunks[at].remove(slot);
        self.len -= 1;
        if self.chunks[at].len() == 0 {
            self.chunks.remove(at);
        }
        self.relate(at, slot);
    }

    /// Recounts the folders that a name shares with the one before it. A slot past its chunk is the next chunk's first.
    fn relate(&mut self, at: usize, slot: usize) {
        let past = self.chunks.get(at).is_some_and(|chunk| slot == chunk.len());
        let (at, slot) = if past { (at + 1, 0) } else { (at, slot) };
        let Some(chunk) = self.chunks.get(at) else { return };
        let before = match slot {
            0 => self.chunks[..at].last().map_or(&[][..], |before| before.name(before.len() - 1)),
            _ => chunk.name(slot - 1),
        };
        let shared = folders(&before[..common_len(before, chunk.name(slot))]).count();
        let chunk = &mut self.chunks[at];
        chunk.tally[usize::from(chunk.shared[slot])] -= 1;
        chunk.tally[shared] += 1;
        chunk.shared[slot] = shared as u8;
    }

    /// The names from `name` on.
    pub fn from(&self, name: &[u8]) -> impl Iterator<Item = &[u8]> + use<'_> {
        let (at, slot, _) = self.locate(name);
        self.chunks[at..].iter().flat_map(|chunk| (0..chunk.len()).map(|slot| chunk.name(slot))).skip(slot)
    }

    pub fn ranked(&self) -> Ranked<'_> {
        let starts = self.chunks.iter().scan(0, |next, chunk| Some(std::mem::replace(next, *next + chunk.len())));
        Ranked { index: self, starts: starts.collect() }
    }
}

/// An index read by rank.
pub struct Ranked<'a> {
    index: &'a Index,
    starts: Vec<usize>,
}

impl<'a> Ranked<'a> {
    pub fn len(&self) -> usize {
        self.index.len
    }

    fn chunk_of(&self, rank: usize) -> usize {
        self.starts.partition_point(|&start| start <= rank).saturating_sub(1)
    }

    pub fn name(&self, rank: usize) -> &'a [u8] {
        let at = self.chunk_of(rank);
        self.index.chunks[at].name(rank - self.starts[at])
    }

    /// How many names precede `name`.
    pub fn rank(&self, name: &[u8]) -> usize {
        let (at, slot, _) = self.index.locate(name);
        self.starts.get(at).map_or(0, |start| start + slot)
    }

    /// The chunks that overlap `ranks`: each one's first rank, itself, and its slots in the overlap.
    fn overlap(&self, ranks: Range<usize>) -> impl Iterator<Item = (usize, &Chunk, Range<usize>)> {
        let chunks = self.starts.iter().zip(&self.index.chunks).skip(self.chunk_of(ranks.start));
        chunks.take_while(move |&(&start, _)| start < ranks.end).map(move |(&start, chunk)| {
            (start, chunk, ranks.start.saturating_sub(start)..chunk.len().min(ranks.end - start))
        })
    }

    /// How many rows at `depth` start among `ranks`.
    pub fn rows(&self, ranks: Range<usize>, depth: usize) -> usize {
        let count = |(_, chunk, slots): (usize, &Chunk, Range<usize>)| match slots.len() == chunk.len() {
            true => chunk.rows(depth),
            false => chunk.shared[slots].iter().filter(|&&shared| usize::from(shared) <= depth).count(),
        };
        self.overlap(ranks).map(count).sum()
    }

    /// The rank at which the row at `depth` starts, `skip` rows after the one at `rank`; or the end.
    pub fn skip(&self, rank: usize, depth: usize, mut skip: usize) -> usize {
        for (start, chunk, slots) in self.overlap(rank..self.len()) {
            if slots.start == 0 && chunk.rows(depth) <= skip {
                skip -= chunk.rows(depth);
                continue;
            }
            for slot in slots.filter(|&slot| usize::from(chunk.shared[slot]) <= depth) {
                if skip == 0 {
                    return start + slot;
                }
                skip -= 1;
            }
        }
        self.len()
    }
}
