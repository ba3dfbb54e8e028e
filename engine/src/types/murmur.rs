//! MurmurHash2, which is part of the stored formats of HyperLogLogs and Bloom filters.

pub const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;

/// The variant known as MurmurHash64A.
#[inline]
pub fn hash64(bytes: &[u8], seed: u64) -> u64 {
    let fold = |word: u64| word ^ (word >> 47);
    let (words, tail) = bytes.as_chunks();
    let mut hash = seed ^ (bytes.len() as u64).wrapping_mul(MULTIPLIER);
    for &word in words {
        let mixed = fold(u64::from_le_bytes(word).wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER);
        hash = (hash ^ mixed).wrapping_mul(MULTIPLIER);
    }
    if !tail.is_empty() {
        hash = (hash ^ little_endian(tail)).wrapping_mul(MULTIPLIER);
    }
    fold(fold(hash).wrapping_mul(MULTIPLIER))
}

pub fn hash32(bytes: &[u8], seed: u32) -> u32 {
    let scale = |word: u32| word.wrapping_mul(MULTIPLIER as u32);
    let fold = |word: u32, shift: u32| word ^ (word >> shift);
    let (words, tail) = bytes.as_chunks();
    let mut hash = seed ^ bytes.len() as u32;
    for &word in words {
        hash = scale(hash) ^ scale(fold(scale(u32::from_le_bytes(word)), 24));
    }
    if !tail.is_empty() {
        hash = scale(hash ^ little_endian(tail) as u32);
    }
    fold(scale(fold(hash, 13)), 15)
}

#[inline]
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SMHasher's check: hash each prefix of 0, 1, 2... under its own seed, then hash the hashes.
    fn verification(hash: &dyn Fn(&[u8], u32) -> Vec<u8>) -> u64 {
        let key: Vec<u8> = (0..=255).collect();
        let hashes: Vec<u8> = (0..256).flat_map(|len| hash(&key[..len], 256 - len as u32)).collect();
        little_endian(&hash(&hashes, 0)[..4])
    }

    #[test]
    fn both_widths_give_the_published_check_values() {
        assert_eq!(verification(&|bytes, seed| hash32(bytes, seed).to_le_bytes().into()), 0x2786_4c1e);
        assert_eq!(verification(&|bytes, seed| hash64(bytes, seed.into()).to_le_bytes().into()), 0x1f0d_3804);
    }
}
