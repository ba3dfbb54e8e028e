//! How a record is stored: in one or more checksummed chunks under consecutive keys.
//!
//! ```text
//! ┌─────────┬──────┬─────┬─────────┬──────────┐
//! │ version │ more │ key │ payload │ checksum │    little-endian; XXH32 of all before it
//! │    1    │  1   │  8  │         │    4     │    more: the record goes on in the next chunk
//! └─────────┴──────┴─────┴─────────┴──────────┘
//! ```

use super::Key;
use xxhash_rust::xxh32::xxh32;

const VERSION: u8 = 1;
/// Browsers limit the size of one value.
const MAX_PAYLOAD: usize = if cfg!(test) { 700 } else { 4 << 20 };

/// Appends the chunks of a record that is `numbers` and then `bytes`, and moves `key` past them.
pub fn write(put: &mut Vec<(Key, Vec<u8>)>, key: &mut Key, mut numbers: &[u64], mut bytes: &[u8]) {
    loop {
        let (payload, rest) = bytes.split_at(bytes.len().min(MAX_PAYLOAD));
        let mut chunk = Vec::with_capacity(14 + 8 * numbers.len() + payload.len());
        chunk.extend([VERSION, u8::from(!rest.is_empty())]);
        [*key].iter().chain(numbers).for_each(|number| chunk.extend(number.to_le_bytes()));
        chunk.extend_from_slice(payload);
        chunk.extend(xxh32(&chunk, 0).to_le_bytes());
        put.push((*key, chunk));
        *key += 1;
        (numbers, bytes) = (&[], rest);
        if rest.is_empty() {
            return;
        }
    }
}

/// The payload of the chunk that should have this key, and whether its record goes on.
pub fn read(chunk: &[u8], key: Key) -> Result<(&[u8], bool), String> {
    let sound = chunk.split_last_chunk().filter(|(body, checksum)| xxh32(body, 0).to_le_bytes() == **checksum);
    let Some(([version, more, rest @ ..], _)) = sound else { return Err(format!("chunk {key:#x} is damaged")) };
    if *version != VERSION {
        return Err(format!("it was saved by a newer Glasskey, in format {version}"));
    }
    match numbers(rest) {
        Some(([own_key], payload)) if own_key == key => Ok((payload, *more != 0)),
        _ => Err(missing(key)),
    }
}

pub fn missing(key: Key) -> String {
    format!("chunk {key:#x} is missing")
}

/// Splits the numbers off the front of a record.
pub fn numbers<const N: usize>(record: &[u8]) -> Option<([u64; N], &[u8])> {
    let (numbers, rest) = record.split_at_checked(8 * N)?;
    Some((std::array::from_fn(|index| u64::from_le_bytes(numbers.as_chunks().0[index])), rest))
}
