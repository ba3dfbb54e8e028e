//! Copying and comparing short strings, which is most of what a command does.
//!
//! In wasm the usual ways are slow. A copy is a call out to the runtime, which costs more than moving a few words, and
//! the compiler's `memcmp` takes a byte at a time. Here a string is two words that overlap:
//!
//! ```text
//! │ u s e r : 1 0 0 0 4 2 │
//! └───────────────┘
//!       └───────────────┘
//! ```

use std::ptr;

/// Past this, the runtime's own copy is quicker.
const SHORT: usize = 64;

/// # Safety
/// Both must be valid for `len` bytes, and apart.
#[inline]
pub(super) unsafe fn copy_raw(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: each arm moves pieces that lie within `len`.
    unsafe {
        let piece = |at: usize, size: usize| ptr::copy_nonoverlapping(from.add(at), to.add(at), size);
        if len > 16 {
            copy_longer(from, to, len);
        } else if len >= 8 {
            piece(0, 8);
            piece(len - 8, 8);
        } else if len >= 4 {
            piece(0, 4);
            piece(len - 4, 4);
        } else if len > 0 {
            piece(0, 1);
            piece(len / 2, 1);
            piece(len - 1, 1);
        }
    }
}

/// # Safety
/// As for [`copy_raw`], with more than 16 bytes.
#[inline(never)]
unsafe fn copy_longer(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: each piece lies within `len`.
    unsafe {
        if len > SHORT {
            return ptr::copy_nonoverlapping(from, to, len);
        }
        let piece = |at: usize| ptr::copy_nonoverlapping(from.add(at), to.add(at), 16);
        piece(0);
        piece(len - 16);
        if len > 32 {
            piece(16);
            piece(len - 32);
        }
    }
}

/// Copies `from` to the start of `to`.
#[inline(never)]
pub fn copy(to: &mut [u8], from: &[u8]) {
    // SAFETY: the slices have one length, and a mutable one overlaps no other.
    unsafe { copy_raw(from.as_ptr(), to[..from.len()].as_mut_ptr(), from.len()) }
}

#[inline(never)]
pub fn append(to: &mut Vec<u8>, text: &[u8]) {
    to.reserve(text.len());
    // SAFETY: the room was reserved, and is filled before it is counted.
    unsafe {
        copy_raw(text.as_ptr(), to.as_mut_ptr().add(to.len()), text.len());
        to.set_len(to.len() + text.len());
    }
}

/// Appends the lowest `head_len` bytes of `head`, then `text`, then `tail`, with one test for room.
#[inline]
pub fn append_framed(to: &mut Vec<u8>, (head, head_len): (u64, usize), text: &[u8], tail: [u8; 2]) {
    let (len, head_len) = (to.len(), head_len.min(size_of_val(&head)));
    let most = size_of_val(&head) + text.len() + tail.len();
    if to.capacity() - len < most {
        grow(to, most);
    }
    // SAFETY: there is room for the whole head and the rest, and what is counted has been written.
    unsafe {
        let end = to.as_mut_ptr().add(len);
        end.cast::<u64>().write_unaligned(head.to_le());
        copy_raw(text.as_ptr(), end.add(head_len), text.len());
        end.add(head_len + text.len()).cast::<[u8; 2]>().write(tail);
        to.set_len(len + head_len + text.len() + tail.len());
    }
}

#[cold]
#[inline(never)]
fn grow(bytes: &mut Vec<u8>, more: usize) {
    bytes.reserve(more);
}

/// The difference of the first bytes that differ, or zero.
///
/// # Safety
/// Both must be valid for `len` bytes.
// In wasm this takes the place of the compiler's own, so every `==` and `cmp` of bytes comes here.
#[cfg(any(target_arch = "wasm32", test))]
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: each word and byte lies within `len`.
    unsafe {
        let difference = |at: usize| i32::from(*left.add(at)) - i32::from(*right.add(at));
        let mut at = 0;
        if len < 8 {
            while at < len {
                if difference(at) != 0 {
                    return difference(at);
                }
                at += 1;
            }
            return 0;
        }
        loop {
            let word = |text: *const u8| u64::from_le(text.add(at).cast::<u64>().read_unaligned());
            match word(left) ^ word(right) {
                0 if at == len - 8 => return 0,
                0 => at = (at + 8).min(len - 8),
                bits => return difference(at + bits.trailing_zeros() as usize / 8),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn every_length_is_copied_whole() {
        for len in 0..=2 * SHORT {
            let text: Vec<u8> = (1..=len as u8).collect();
            let mut room = vec![0; len + 1];
            copy(&mut room, &text);
            append(&mut room, &text);
            append_framed(&mut room, (0x03_0201, 2), &text, [8, 9]);
            assert_eq!(room, [&text[..], &[0], &text, &[1, 2], &text, &[8, 9]].concat());
        }
    }

    #[test]
    fn the_first_difference_decides() {
        let mut random = Random::new(1);
        for len in (1..40).cycle().take(2_000) {
            let left: Vec<u8> = (0..len).map(|_| random.bits() as u8).collect();
            let mut right = left.clone();
            (0..random.below(3)).for_each(|_| right[random.below(len)] = random.bits() as u8);
            // SAFETY: both have `len` bytes.
            let difference = unsafe { memcmp(left.as_ptr(), right.as_ptr(), len) };
            assert_eq!(difference.cmp(&0), left.cmp(&right));
        }
    }
}
