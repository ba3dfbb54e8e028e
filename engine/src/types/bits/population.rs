//! Counting the set bits of many bytes.

pub fn count(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u64::from_ne_bytes(*word));
    words.chain(rest.iter().map(|&byte| byte.into())).map(|word| u64::from(word.count_ones())).sum()
}
