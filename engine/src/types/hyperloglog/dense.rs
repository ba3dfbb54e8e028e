//! Every register, in six bits: four to each three bytes, lowest bits first.
//!
//! ```text
//!  byte 0     byte 1     byte 2
//! │bbaaaaaa│ │ccccbbbb│ │ddddddcc│
//! ```

use super::{Observation, REGISTERS};
use crate::types::vector::Vector;

pub const SIZE: usize = REGISTERS * 6 / 8;
pub type Packed = [u8; SIZE];

/// Two bytes that hold the whole register, and where it starts in them.
#[inline]
fn locate(index: usize) -> (usize, usize) {
    let bit = index % REGISTERS * 6;
    let byte = (bit / 8).min(SIZE - 2);
    (byte, bit - byte * 8)
}

#[inline]
pub fn get(packed: &Packed, index: usize) -> u8 {
    let (byte, shift) = locate(index);
    (u16::from_le_bytes([packed[byte], packed[byte + 1]]) >> shift) as u8 & 63
}

#[inline]
pub fn raise(packed: &mut Packed, Observation { index, value }: Observation) -> bool {
    let old = get(packed, index);
    if value > old {
        let (byte, shift) = locate(index);
        let [low, high] = (u16::from(old ^ value) << shift).to_le_bytes();
        packed[byte] ^= low;
        packed[byte + 1] ^= high;
    }
    value > old
}

/// Sixteen registers take this many bytes.
const STRIDE: usize = 12;
/// An index that picks a zero.
const NONE: u8 = 16;

/// The bits of each register, once the four that share three bytes have four bytes to themselves.
#[inline]
fn places() -> [Vector; 4] {
    let place = |nth: usize| Vector::new((u128::MAX / u128::from(u32::MAX) * (63 << (8 * nth))).to_le_bytes()).held();
    [place(0), place(1), place(2), place(3)]
}

pub fn pack(registers: &[u8; REGISTERS], packed: &mut [u8]) {
    let gather = Vector::new([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, NONE, NONE, NONE, NONE]).held();
    let places = places();
    for (&wide, bytes) in registers.as_chunks().0.iter().zip(packed.as_chunks_mut::<STRIDE>().0) {
        let part = |nth: usize| Vector::new(wide).and(places[nth]).down(2 * nth as u32);
        bytes.copy_from_slice(&part(0).or(part(1)).or(part(2).or(part(3))).pick(gather).bytes()[..STRIDE]);
    }
}

pub fn merge(packed: &Packed, registers: &mut [u8; REGISTERS]) {
    let spread = Vector::new([0, 1, 2, NONE, 3, 4, 5, NONE, 6, 7, 8, NONE, 9, 10, 11, NONE]).held();
    let places = places();
    // A vector reads four bytes too many, which the last stride does not have.
    let mut last = [0; 16];
    last[..STRIDE].copy_from_slice(&packed[SIZE - STRIDE..]);
    let mut at = 0;
    for own in registers.as_chunks_mut().0 {
        let groups = Vector::new(*packed[at..].first_chunk().unwrap_or(&last)).pick(spread);
        let part = |nth: usize| groups.up(2 * nth as u32).and(places[nth]);
        *own = part(0).or(part(1)).or(part(2).or(part(3))).max(Vector::new(*own)).bytes();
        at += STRIDE;
    }
}
