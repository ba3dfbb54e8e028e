//! Key names in tree order, which the keyspace's hash table cannot give.
//!
//! A folder is a run of neighbours, so there are no tree nodes. Each name instead records how many folders it shares
//! with the name before it: among the names of a folder at depth `d`, one that shares at most `d` starts a new row.
//! Names are packed into chunks that tally those numbers, so rows are counted and skipped a chunk at a time.

use super::work::{self, Work};
use glasskey_protocol::view::{MAX_DEPTH, MAX_PATH, folders};
use std::cmp::Ordering;
use std::ops::Range;

const CHUNK_NAMES: usize = if cfg!(test) { 8 } else { 256 };
const CHUNK_BYTES: usize = 32 * 1024;

/// Byte order, except that `user:9` precedes `user:10`, and that in each folder the names with a further colon come
/// first. A folder's own path precedes all that is in it.
#[inline]
pub fn order(left: &[u8], right: &[u8]) -> Ordering {
    let common = common_len(left, right);
    let goes_deeper = |name: &[u8]| name.get(common..name.len().min(MAX_PATH)).is_some_and(has_colon);
    let deeper = goes_deeper(right).cmp(&goes_deeper(left));
    if deeper.is_ne() {
        let is_path = common == left.len().min(right.len()) && matches!(left[..common], [] | [.., b':']);
        if !is_path && folders(&left[..common]).count() < MAX_DEPTH {
            return deeper;
        }
    }
    let is_digit = |name: &[u8], at: usize| name.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = common;
    while is_digit(left, end) && is_digit(right, end) {
        end += 1;
    }
    let in_number = end > common || is_digit(left, common.wrapping_sub(1));
    let by_length = if in_number { is_digit(left, end).cmp(&is_digit(right, end)) } else { Ordering::Equal };
    let weight = |name: &[u8]| name.get(common).map_or(0, |&byte| if byte == b':' { 1 } else { u32::from(byte) + 2 });
    by_length.then(weight(left).cmp(&weight(right)))
}

/// Eight bytes at a time, since a sort asks this of every pair.
#[inline]
fn has_colon(bytes: &[u8]) -> bool {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = bytes.as_chunks();
    let in_word = |word: &[u8; 8]| {
        let zero_at_colons = u64::from_le_bytes(*word) ^ (ONES * b':' as u64);
        zero_at_colons.wrapping_sub(ONES) & !zero_at_colons & (ONES << 7) != 0
    };
    words.iter().any(in_word) || rest.contains(&b':')
}

#[inline]
pub fn common_len(left: &[u8], right: &[u8]) -> usize {
    let mut common = 0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        match u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right) {
            0 => common += 8,
            differing => return common + differing.trailing_zeros() as usize / 8,
        }
    }
    common + left[common..].iter().zip(&right[common..]).take_while(|(left, right)| left == right).count()
}

fn shared_folders(before: &[u8], name: &[u8]) -> u8 {
    folders(&before[..common_len(before, name)]).count() as u8
}

/// Names, end to end.
#[derive(Default)]
pub struct Names {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn start(&self, slot: usize) -> usize {
        slot.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    pub fn name(&self, slot: usize) -> &[u8] {
        &self.bytes[self.start(slot)..self.ends[slot] as usize]
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|slot| self.name(slot))
    }

    pub fn push(&mut self, name: &[u8]) {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len() as u32);
    }

    /// In [`order`], each once.
    pub fn sorted(&self) -> Vec<&[u8]> {
        let mut names: Vec<_> = self.iter().collect();
        names.sort_unstable_by(|left, right| order(left, right));
        names.dedup();
        names
    }
}

#[derive(Default)]
struct Chunk {
    names: Names,
    shared: Vec<u8>,
    tally: [u16; MAX_DEPTH + 1],
}

impl Chunk {
    fn len(&self) -> usize {
        self.names.len()
    }

    fn name(&self, slot: usize) -> &[u8] {
        self.names.name(slot)
    }

    /// What it shares is left to be counted.
    fn insert(&mut self, slot: usize, name: &[u8]) {
        let (start, Names { bytes, ends }) = (self.names.start(slot), &mut self.names);
        let end = bytes.len();
        bytes.extend_from_slice(name);
        bytes.copy_within(start..end, start + name.len());
        bytes[start..start + name.len()].copy_from_slice(name);
        ends.insert(slot, start as u32);
        ends[slot..].iter_mut().for_each(|end| *end += name.len() as u32);
        self.shared.insert(slot, 0);
        self.tally[0] += 1;
    }

    fn remove(&mut self, slot: usize) {
        let (start, Names { bytes, ends }) = (self.names.start(slot), &mut self.names);
        let len = bytes.drain(start..ends.remove(slot) as usize).len();
        ends[slot..].iter_mut().for_each(|end| *end -= len as u32);
        self.tally[usize::from(self.shared.remove(slot))] -= 1;
    }

    /// Chunks of similar length with no room to spare. What each one's first name shares is left to be counted.
    fn pack(mut names: &[&[u8]]) -> Vec<Self> {
        let (mut chunks, most) = (Vec::new(), names.len().div_ceil(names.len().div_ceil(CHUNK_NAMES)));
        while !names.is_empty() {
            let (mut len, mut bytes) = (0, 0);
            while len < most.min(names.len()) && (len == 0 || bytes + names[len].len() <= CHUNK_BYTES / 2) {
                (len, bytes) = (len + 1, bytes + names[len].len());
            }
            let room = Names { bytes: Vec::with_capacity(bytes), ends: Vec::with_capacity(len) };
            let mut chunk = Self { names: room, shared: Vec::with_capacity(len), ..Self::default() };
            let mut before = &[][..];
            for name in &names[..len] {
                let shared = shared_folders(std::mem::replace(&mut before, name), name);
                chunk.names.push(name);
                chunk.shared.push(shared);
                chunk.tally[usize::from(shared)] += 1;
            }
            chunks.push(chunk);
            names = &names[len..];
        }
        chunks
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
        self.chunks[at].insert(slot, name);
        self.len += 1;
        self.relate(at, slot);
        self.relate(at, slot + 1);
        let chunk = &self.chunks[at];
        if chunk.len() > CHUNK_NAMES || (chunk.names.bytes.len() > CHUNK_BYTES && chunk.len() > 1) {
            self.replace(at, Chunk::pack(&chunk.names.iter().collect::<Vec<_>>()));
        }
    }

    /// Puts `chunks` in the place of one.
    fn replace(&mut self, at: usize, chunks: Vec<Chunk>) {
        let end = at + chunks.len();
        self.chunks.splice(at..=at, chunks);
        (at..=end).for_each(|at| self.relate(at, 0));
    }

    /// Adds those of `names` that it lacks. They are in order, so this is far quicker than adding each.
    pub fn merge(&mut self, mut names: &[&[u8]], work: &mut Work) {
        while let Some(first) = names.first() {
            let (at, slot, _) = self.locate(first);
            if self.chunks.is_empty() {
                self.chunks.push(Chunk::default());
            }
            let belongs = |name: &&[u8]| self.chunks.get(at + 1).is_none_or(|next| order(name, next.name(0)).is_lt());
            let (here, later) = names.split_at(names.partition_point(belongs));
            let mut old = self.chunks[at].names.iter().peekable();
            let mut merged: Vec<_> = old.by_ref().take(slot).collect();
            for &name in here {
                while let Some(earlier) = old.next_if(|old| order(old, name).is_lt()) {
                    merged.push(earlier);
                }
                old.next_if_eq(&name);
                merged.push(name);
            }
            merged.extend(old);
            merged.iter().for_each(|name| work.spend(work::COPY, name));
            self.len += merged.len() - self.chunks[at].len();
            self.replace(at, Chunk::pack(&merged));
            names = later;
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
        let shared = shared_folders(before, chunk.name(slot));
        let chunk = &mut self.chunks[at];
        chunk.tally[usize::from(chunk.shared[slot])] -= 1;
        chunk.tally[usize::from(shared)] += 1;
        chunk.shared[slot] = shared;
    }

    /// The names from `name` on.
    pub fn from(&self, name: &[u8]) -> impl Iterator<Item = &[u8]> + use<'_> {
        let (at, slot, _) = self.locate(name);
        self.chunks[at..].iter().flat_map(|chunk| chunk.names.iter()).skip(slot)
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
