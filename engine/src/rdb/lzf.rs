//! LZF compression: runs of literal bytes, and copies of what came shortly before.
//!
//! ```text
//! 000LLLLL                      L + 1 literal bytes follow
//! LLLddddd dddddddd             copy L + 2 bytes from d + 1 back
//! 111ddddd LLLLLLLL dddddddd    copy L + 9 bytes
//! ```
//!
//! Many outputs would be valid. The choices here give the one that Redis does, so that DUMP prints the same bytes.

const LONGEST_RUN: usize = 32;
const LONGEST_COPY: usize = 264;
/// No input unpacks to more than this many times its size.
pub const BEST_RATIO: u64 = LONGEST_COPY as u64 / 3;
const FURTHEST: usize = 1 << 13;

/// Where each 16-bit hash of three bytes was last seen. It is sized to the input, so that a short string does not pay
/// to clear 65,536 slots. Position zero stands for "nowhere".
struct Sightings<'a> {
    input: &'a [u8],
    slots: Vec<u32>,
}

impl Sightings<'_> {
    #[inline]
    fn hash(&self, at: usize) -> usize {
        let pair = |at: usize| u16::from_be_bytes([self.input[at], self.input[at + 1]]);
        pair(at).wrapping_sub(pair(at + 1).wrapping_mul(5)).into()
    }

    /// Notes the three bytes at `at`, and returns the last position with the same hash.
    #[inline]
    fn note(&mut self, at: usize) -> usize {
        let (hash, mask) = (self.hash(at), self.slots.len() - 1);
        let mut slot = hash.wrapping_mul(0x9e37) & mask;
        while self.slots[slot] != 0 && self.hash(self.slots[slot] as usize) != hash {
            slot = (slot + 1) & mask;
        }
        std::mem::replace(&mut self.slots[slot], at as u32) as usize
    }
}

/// Nothing, unless compressing saves a few bytes.
pub fn compress(input: &[u8]) -> Option<Vec<u8>> {
    let mut seen = Sightings { input, slots: vec![0; 2 * input.len().min(1 << 15).next_power_of_two()] };
    let mut output = Vec::with_capacity(input.len().min(FURTHEST));
    let (mut written, mut at) = (0, 0);
    while at + 2 < input.len() {
        let earlier = seen.note(at);
        if earlier == 0 || at - earlier > FURTHEST || input[earlier..][..3] != input[at..][..3] {
            at += 1;
            continue;
        }
        // A copy leaves the last two bytes alone, except at these lengths.
        let longest = match input.len() - at - 2 {
            17 | 18 => 19,
            room => room.clamp(3, LONGEST_COPY),
        };
        let len = input[at..][..longest].iter().zip(&input[earlier..]).take_while(|(new, old)| new == old).count();
        literals(&mut output, &input[written..at]);
        let [high, low] = ((at - earlier - 1) as u16).to_be_bytes();
        match len - 2 {
            short @ ..7 => output.extend_from_slice(&[(short as u8) << 5 | high, low]),
            long => output.extend_from_slice(&[7 << 5 | high, (long - 7) as u8, low]),
        }
        at += len;
        written = at;
        if at + 2 < input.len() {
            seen.note(at - 2);
            seen.note(at - 1);
        }
    }
    let pending = at - written;
    if output.len() + pending + pending / LONGEST_RUN + 8 > input.len() {
        return None;
    }
    literals(&mut output, &input[written..]);
    Some(output)
}

fn literals(output: &mut Vec<u8>, bytes: &[u8]) {
    for run in bytes.chunks(LONGEST_RUN) {
        output.push(run.len() as u8 - 1);
        output.extend_from_slice(run);
    }
}

/// Nothing, unless the input unpacks to exactly `len` bytes.
pub fn decompress(mut input: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut output = Vec::with_capacity(len);
    while let Some(&control) = input.split_off_first() {
        let (room, high) = (len - output.len(), usize::from(control & 0x1f));
        let mut left = match control >> 5 {
            0 => {
                output.extend_from_slice(input.split_off(..=high).filter(|run| run.len() <= room)?);
                continue;
            }
            7 => 9 + usize::from(*input.split_off_first()?),
            short => 2 + usize::from(short),
        };
        let distance = 1 + (high << 8 | usize::from(*input.split_off_first()?));
        let from = output.len().checked_sub(distance).filter(|_| left <= room)?;
        // A copy may overlap its own output, which repeats the pattern.
        while left > 0 {
            let step = left.min(output.len() - from);
            output.extend_from_within(from..from + step);
            left -= step;
        }
    }
    (output.len() == len).then_some(output)
}
