//! LZF compression: runs of literal bytes, and copies of what came shortly before.
//!
//! ```text
//! 000LLLLL                      L + 1 literal bytes follow
//! LLLddddd dddddddd             copy L + 2 bytes from d + 1 back
//! 111ddddd LLLLLLLL dddddddd    copy L + 9 bytes
//! ```
//!
//! Many outputs would be valid. The choices here give the one that Redis does, so that DUMP prints the same bytes.

use crate::types::bytes::append_framed;
use std::cell::Cell;

const LONGEST_RUN: usize = 32;
const LONGEST_COPY: usize = 264;
/// No input unpacks to more than this many times its size.
pub const BEST_RATIO: u64 = LONGEST_COPY as u64 / 3;
const FURTHEST: usize = 1 << 13;

/// Where each 16-bit hash of three bytes was last seen. Positions count on from one input to the next, so that a short
/// string does not pay to clear 65,536 slots.
struct Sightings {
    slots: Box<[u32; 1 << 16]>,
    /// The position of the present input's first byte, which like all before it stands for "nowhere".
    start: u32,
}

thread_local! {
    static SEEN: Cell<Option<Sightings>> = const { Cell::new(None) };
}

impl Sightings {
    fn new() -> Self {
        Self { slots: vec![0; 1 << 16].try_into().expect("it has that length"), start: 0 }
    }

    /// Notes the three bytes at `at`, which are the lowest of `bytes`, and returns the last position with the same hash, or zero.
    #[inline]
    fn note(&mut self, bytes: u32, at: usize) -> usize {
        let slot = &mut self.slots[usize::from((bytes >> 8).wrapping_sub(bytes.wrapping_mul(5)) as u16)];
        std::mem::replace(slot, self.start + at as u32).saturating_sub(self.start) as usize
    }
}

/// Nothing, unless compressing saves a few bytes.
pub fn compress(input: &[u8]) -> Option<Vec<u8>> {
    let len = u32::try_from(input.len()).ok()?;
    let mut seen = SEEN.take().filter(|seen| seen.start.checked_add(len).is_some()).unwrap_or_else(Sightings::new);
    let output = compress_with(input, &mut seen);
    seen.start += len;
    SEEN.set(Some(seen));
    output
}

fn compress_with(input: &[u8], seen: &mut Sightings) -> Option<Vec<u8>> {
    let then = |bytes: u32, at: usize| bytes << 8 | u32::from(input[at]);
    let mut output = Vec::with_capacity(input.len().min(FURTHEST));
    let (mut written, mut at) = (0, 0);
    let mut bytes = u16::from_be_bytes(*input.first_chunk()?).into();
    while at + 2 < input.len() {
        bytes = then(bytes, at + 2);
        let earlier = seen.note(bytes, at);
        // The hash and the third byte settle the other two.
        if earlier == 0 || at - earlier > FURTHEST || input[earlier + 2] != bytes as u8 {
            at += 1;
            continue;
        }
        // A copy leaves the last two bytes alone, except at these lengths.
        let longest = match input.len() - at - 2 {
            17 | 18 => 19,
            room => room.clamp(3, LONGEST_COPY),
        };
        let len = common_prefix(&input[at..][..longest], &input[earlier..]);
        let [high, low] = ((at - earlier - 1) as u16).to_be_bytes();
        let copy = if len < 9 { [(len as u8 - 2) << 5 | high, low] } else { [7 << 5 | high, (len - 9) as u8] };
        let mut run = &input[written..at];
        if run.len() > LONGEST_RUN {
            literals(&mut output, run.split_off(..run.len() / LONGEST_RUN * LONGEST_RUN)?);
        }
        append_framed(&mut output, ((run.len() as u64).wrapping_sub(1), run.len().min(1)), run, copy);
        if len >= 9 {
            output.push(low);
        }
        at += len;
        written = at;
        if at + 2 < input.len() {
            bytes = then(then(then(0, at - 2), at - 1), at);
            seen.note(bytes, at - 2);
            bytes = then(bytes, at + 1);
            seen.note(bytes, at - 1);
        }
    }
    let pending = at - written;
    if output.len() + pending + pending / LONGEST_RUN + 8 > input.len() {
        return None;
    }
    literals(&mut output, &input[written..]);
    Some(output)
}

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

fn literals(output: &mut Vec<u8>, bytes: &[u8]) {
    for run in bytes.chunks(LONGEST_RUN) {
        output.push(run.len() as u8 - 1);
        output.extend_from_slice(run);
    }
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
