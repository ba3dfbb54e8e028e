//! A string as bits.

use super::bounded;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{BitmapView, KeyQuery};

const MAX_BYTES: u32 = 4096;
const STRETCHES: usize = 64;

/// The set bits in each stretch of a string, and where the first of them is.
#[derive(Clone)]
pub struct Census {
    stretch: usize,
    density: Vec<u32>,
    starts: Vec<u32>,
}

impl Census {
    /// A shorter string is counted in well under a millisecond.
    pub const WORTH_KEEPING: usize = 1 << 20;

    pub fn of(string: &[u8]) -> Self {
        let stretch = string.len().div_ceil(STRETCHES).max(1);
        let (mut density, mut starts) = (Vec::new(), Vec::new());
        for (at, bytes) in string.chunks(stretch).enumerate() {
            let (words, rest) = bytes.as_chunks::<8>();
            let zeros = 8 * words.iter().take_while(|word| **word == [0; 8]).count();
            let in_words: u32 = words[zeros / 8..].iter().map(|word| u64::from_ne_bytes(*word).count_ones()).sum();
            density.push(in_words + rest.iter().map(|byte| byte.count_ones()).sum::<u32>());
            let start = bytes[zeros..].iter().position(|&byte| byte != 0).map_or(0, |more| zeros + more);
            starts.push((at * stretch + start) as u32);
        }
        Self { stretch, density, starts }
    }
}

pub fn bitmap(string: &[u8], Census { stretch, density, starts }: Census, query: &KeyQuery) -> BitmapView {
    let window = super::structure::window(query.first, bounded(query.room.bitmap_bytes, MAX_BYTES), string.len(), None);
    let (len, first) = (string.len() as u32, window.start as u32);
    BitmapView { len, first, bytes: Bytes::from(&string[window]), density, stretch: stretch as u32, starts }
}
