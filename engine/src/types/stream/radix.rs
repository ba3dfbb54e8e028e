//! The size of the radix tree in which Redis keeps a stream's listpacks, which XINFO reports.
//!
//! Its keys are first IDs, in 16 bytes. A node holds either one byte for each of its branches, or a run of bytes that all
//! the keys below it share; each key ends in an empty node.

use super::{Id, Node};
use std::collections::VecDeque;

const KEY_BYTES: u32 = 16;

fn shared_bytes(left: Id, right: Id) -> u32 {
    (left.bits() ^ right.bits()).leading_zeros() / 8
}

/// How many nodes the tree of these listpacks gains with one more key.
pub fn nodes_added(packs: &VecDeque<Node>, key: Id) -> usize {
    let count_while = |test: &dyn Fn(Id) -> bool| packs.partition_point(|pack| test(pack.base));
    let base = |index: usize| packs.get(index).map(|pack| pack.base);
    let after = count_while(&|other| other < key);
    let likeness = |index| base(index).map(|other| shared_bytes(other, key));
    let Some(depth) = likeness(after.wrapping_sub(1)).max(likeness(after)) else { return 1 };
    // The depth at which the keys that share so many bytes with the new one part from each other.
    let fork = |bytes: u32| {
        let first = count_while(&|other| other < key && shared_bytes(other, key) < bytes);
        let end = count_while(&|other| other < key || shared_bytes(other, key) >= bytes);
        base(first).zip(base(end.wrapping_sub(1))).map_or(KEY_BYTES, |(first, last)| shared_bytes(first, last))
    };
    let own = 1 + usize::from(depth + 1 < KEY_BYTES);
    if fork(depth) == depth {
        return own;
    }
    // A run becomes a branch, with whatever is left of the run before and after it.
    own + usize::from(depth > 0 && fork(depth - 1) >= depth) + usize::from(fork(depth) > depth + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn nodes(keys: &[[u8; 16]], depth: usize) -> usize {
        let [first, last] = [keys.first(), keys.last()].map(|key| key.map_or(&[][..], |key| &key[depth..]));
        1 + match first.iter().zip(last).take_while(|(a, b)| a == b).count() {
            _ if first.is_empty() => 0,
            0 => keys.chunk_by(|a, b| a[depth] == b[depth]).map(|branch| nodes(branch, depth + 1)).sum(),
            shared => nodes(keys, depth + shared),
        }
    }

    #[test]
    fn the_gains_add_up_to_the_tree() {
        let mut random = Random::new(1);
        for _ in 0..100 {
            let (mut packs, mut keys, mut total) = (VecDeque::new(), Vec::new(), 1);
            for _ in 0..30 {
                let key = std::array::from_fn(|_| if random.below(8) == 0 { random.below(3) as u8 } else { 0 });
                let (Err(at), id) = (keys.binary_search(&key), Id::from_bits(u128::from_be_bytes(key))) else {
                    continue;
                };
                total += nodes_added(&packs, id);
                keys.insert(at, key);
                packs.insert(at, Node::new(id, std::iter::empty()));
                assert_eq!(total, nodes(&keys, 0));
            }
        }
    }
}
