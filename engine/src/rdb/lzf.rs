//! LZF compression: runs of literal bytes, and copies of what came shortly before.
//!
//! ```text
//! 000LLLLL                      L + 1 literal bytes follow
//! LLLddddd dddddddd             copy L + 2 bytes from d + 1 back
//! 111ddddd LLLLLLLL dddddddd    copy L + 9 bytes
//! ```
//!
//! Many outputs would be valid. The choices here give the one that Redis does, so that DUMP prints the same bytes.

use std::cell::Cell;

const LONGEST_RUN: usize = 32;
const LONGEST_COPY: usize = 264;
/// No input unpacks to more than this many times its size.
pub const BEST_RATIO: u64 = LONGEST_COPY as u64 / 3;
const FURTHEST: usize = 1 << 13;
/// What the longest run and the longest copy take together.
const ROOM: usize = 1 + LONGEST_RUN + 3;

type Slots = [u32; 1 << 16];

/// Where each 16-bit hash of three bytes was last seen. Positions count on from one input to the next, so that a short
/// string does not pay to clear 65,536 slots.
struct LastSeen {
    slots: Box<Slots>,
    /// The position of the present input's first byte, which like all before it stands for "nowhere".
    start: u32,
}

thread_local! {
    static SEEN: Cell<Option<LastSeen>> = const { Cell::new(None) };
}

impl LastSeen {
    fn new() -> Self {
        Self { slots: vec![0; 1 << 16].try_into().expect("it has that length"), start: 0 }
    }
}

/// Nothing, unless compressing saves a few bytes.
pub fn compress(input: &[u8]) -> Option<Vec<u8>> {
    let len = u32::try_from(input.len()).ok()?;
    let mut seen = SEEN.take().filter(|seen| seen.start.checked_add(len).is_some()).unwrap_or_else(LastSeen::new);
    let output = compress_with(input, &mut seen.slots, seen.start);
    seen.start += len;
    SEEN.set(Some(seen));
    output
}

/// Notes the three bytes at a position, which are the lowest of `bytes`. Returns the last position with the same hash.
#[inline]
fn note(slots: &mut Slots, bytes: u32, position: u32) -> u32 {
    let (first, second, third) = (bytes & 0xff, bytes >> 8 & 0xff, bytes >> 16 & 0xff);
    let hash = (first << 8 | second).wrapping_sub((second << 8 | third) * 5);
    std::mem::replace(&mut slots[usize::from(hash as u16)], position)
}

/// The next place from `at` on whose three bytes were seen shortly before, and where; or else where the search ended.
#[inline]
fn find_copy(input: &[u8], mut at: usize, slots: &mut Slots, start: u32) -> Result<(usize, usize), usize> {
    while let Some(&[a, b, c]) = input.get(at..at + 3) {
        let earlier = note(slots, u32::from_le_bytes([a, b, c, 0]), start + at as u32).saturating_sub(start) as usize;
        // The hash and the third byte settle the other two.
        if earlier != 0 && at - earlier <= FURTHEST && input[earlier + 2] == c {
            return Ok((at, earlier));
        }
        at += 1;
    }
    Err(at)
}

#[inline(never)]
fn compress_with(input: &[u8], slots: &mut Slots, start: u32) -> Option<Vec<u8>> {
    // The first `size` bytes of `output` stand for the first `written` of `input`.
    let (mut output, mut size, mut written) = (vec![0; input.len().min(FURTHEST) + ROOM], 0, 0);
    let end = loop {
        let (at, earlier) = match find_copy(input, written, slots, start) {
            Ok(found) => found,
            Err(end) => break end,
        };
        // A copy leaves the last two bytes alone, except at these lengths.
        let longest = match input.len() - at - 2 {
            LONGEST_COPY.. => LONGEST_COPY,
            17 | 18 => 19,
            room => room.max(3),
        };
        let len = common_prefix(&input[at..][..longest], &input[earlier..][..longest]);
        let run = at - written;
        // Which way a test of a length goes is a toss of a coin, so a run and a copy are written at their longest.
        if let (Some(room), Some(bytes), ..=LONGEST_RUN) =
            (output[size..].first_chunk_mut::<ROOM>(), input[written..].first_chunk::<LONGEST_RUN>(), run)
        {
            room[0] = (run as u8).wrapping_sub(1);
            room[1..][..LONGEST_RUN].copy_from_slice(bytes);
            size += run + usize::from(run > 0);
        } else {
            size = literals(&mut output, size, &input[written..at]);
        }
        let ([high, low], is_long) = (((at - earlier - 1) as u16).to_be_bytes(), usize::from(len >= 9));
        let copy = &mut output[size..size + 3];
        (copy[0], copy[1]) = (((len - 2).min(7) as u8) << 5 | high, len.wrapping_sub(9) as u8);
        copy[1 + is_long] = low;
        (size, written) = (size + 2 + is_long, at + len);
        if let Some(&[a, b, c, d, _]) = input[written - 2..].first_chunk() {
            let bytes = u32::from_le_bytes([a, b, c, d]);
            note(slots, bytes, start + written as u32 - 2);
            note(slots, bytes >> 8, start + written as u32 - 1);
        }
    };
    let pending = end - written;
    if size + pending + pending / LONGEST_RUN + 8 > input.len() {
        return None;
    }
    size = literals(&mut output, size, &input[written..]);
    output.truncate(size);
    Some(output)
}

/// They are of one length.
#[inline]
fn common_prefix(new: &[u8], old: &[u8]) -> usize {
    let mut len = 0;
    while let (Some(&new), Some(&old)) = (new[len..].first_chunk(), old[len..].first_chunk()) {
        match u64::from_le_bytes(new) ^ u64::from_le_bytes(old) {
            0 => len += 8,
            difference => return len + difference.trailing_zeros() as usize / 8,
        }
    }
    while len < new.len() && new[len] == old[len] {
        len += 1;
    }
    len
}

/// Writes from `size` on, leaving room for a copy. Returns where it ended.
#[inline(never)]
fn literals(output: &mut Vec<u8>, mut size: usize, bytes: &[u8]) -> usize {
    let needed = size + bytes.len() + bytes.len() / LONGEST_RUN + ROOM;
    if output.len() < needed {
        output.resize(needed + FURTHEST, 0);
    }
    for run in bytes.chunks(LONGEST_RUN) {
        output[size] = run.len() as u8 - 1;
        output[size + 1..][..run.len()].copy_from_slice(run);
        size += 1 + run.len();
    }
    size
}

/// Nothing, unless the input unpacks to exactly `len` bytes.
///
/// In wasm a copy of a fixed size is a few instructions, and any other is a call out. So where there is room it copies
/// whole blocks, and what comes next overwrites the excess.
pub fn decompress(mut input: &[u8], len: usize) -> Option<Vec<u8>> {
    const BLOCK: usize = 16;
    let (mut output, mut at) = (vec![0; len], 0);
    while let Some(&control) = input.split_off_first() {
        let high = usize::from(control & 0x1f);
        let count = match control >> 5 {
            0 => {
                match (input.first_chunk::<LONGEST_RUN>(), output[at..].first_chunk_mut()) {
                    (Some(run), Some(room)) => *room = *run,
                    _ => output.get_mut(at..=at + high)?.copy_from_slice(input.get(..=high)?),
                }
                (input, at) = (&input[high + 1..], at + high + 1);
                continue;
            }
            7 => 9 + usize::from(*input.split_off_first()?),
            short => 2 + usize::from(short),
        };
        let distance = 1 + (high << 8 | usize::from(*input.split_off_first()?));
        let end = at + count;
        let from = at.checked_sub(distance).filter(|_| end <= len)?;
        if distance >= count.min(BLOCK) && end + BLOCK <= len {
            while at < end {
                let block: [u8; BLOCK] = *output[at - distance..].first_chunk()?;
                *output[at..].first_chunk_mut()? = block;
                at += BLOCK;
            }
            at = end;
        } else if count <= BLOCK {
            (at..end).for_each(|to| output[to] = output[to - distance]);
            at = end;
        }
        // A copy may overlap its own output, which repeats the pattern.
        while at < end {
            let step = (end - at).min(at - from);
            output.copy_within(from..from + step, at);
            at += step;
        }
    }
    (at == len).then_some(output)
}
