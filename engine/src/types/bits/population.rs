//! Counting the set bits of many bytes.

#[cfg(not(target_arch = "wasm32"))]
pub use count_by_words as count;
#[cfg(target_arch = "wasm32")]
pub use vectors::count;

pub fn count_by_words(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u64::from_ne_bytes(*word));
    words.chain(rest.iter().map(|&byte| byte.into())).map(|word| u64::from(word.count_ones())).sum()
}

/// A population count is slower than plain logic, so this makes fewer. Each of a vector's 128 columns is a two-bit
/// counter, with its bits in `ones` and `twos`, and only what they carry out is counted: one vector in four.
#[cfg(target_arch = "wasm32")]
mod vectors {
    use core::arch::wasm32::{u64x2, u64x2_extract_lane, v128, v128_and, v128_or, v128_xor};

    pub fn count(bytes: &[u8]) -> u64 {
        let (blocks, rest) = bytes.as_chunks::<256>();
        let (mut ones, mut twos, mut fours) = (u64x2(0, 0), u64x2(0, 0), 0);
        for block in blocks {
            for [a, b, c, d] in block.as_chunks().0.as_chunks().0 {
                let carries = (add(&mut ones, load(a), load(b)), add(&mut ones, load(c), load(d)));
                fours += population(add(&mut twos, carries.0, carries.1));
            }
        }
        4 * fours + 2 * population(twos) + population(ones) + super::count_by_words(rest)
    }

    fn load(bytes: &[u8; 16]) -> v128 {
        let halves = bytes.as_chunks().0;
        u64x2(u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]))
    }

    /// A full adder in every column. Returns the carries.
    fn add(sum: &mut v128, left: v128, right: v128) -> v128 {
        let odd = v128_xor(left, right);
        let carries = v128_or(v128_and(left, right), v128_and(odd, *sum));
        *sum = v128_xor(odd, *sum);
        carries
    }

    fn population(vector: v128) -> u64 {
        (u64x2_extract_lane::<0>(vector).count_ones() + u64x2_extract_lane::<1>(vector).count_ones()).into()
    }
}
