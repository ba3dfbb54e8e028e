//! Every register, in six bits: four to each three bytes, lowest bits first.
//!
//! ```text
//!  byte 0     byte 1     byte 2
//! │bbaaaaaa│ │ccccbbbb│ │ddddddcc│
//! ```

use super::{Observation, REGISTERS};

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

/// The registers eight at a time, a byte each. Each step moves the upper half of every group away from the lower.
#[inline]
pub fn words(packed: &Packed) -> impl Iterator<Item = u64> {
    packed.as_chunks().0.iter().map(|&[a, b, c, d, e, f]| {
        let word = u64::from(u32::from_le_bytes([a, b, c, d]) & 0xff_ffff)
            | u64::from(u32::from_le_bytes([c, d, e, f]) >> 8) << 32;
        let word = word & 0x0000_0fff_0000_0fff | (word & 0x00ff_f000_00ff_f000) << 4;
        word & 0x003f_003f_003f_003f | (word & 0x0fc0_0fc0_0fc0_0fc0) << 2
    })
}

pub fn pack(registers: &[u8; REGISTERS], packed: &mut [u8]) {
    for (&word, bytes) in registers.as_chunks().0.iter().zip(packed.as_chunks_mut::<6>().0) {
        let word = u64::from_le_bytes(word);
        let word = word & 0x003f_003f_003f_003f | word >> 2 & 0x0fc0_0fc0_0fc0_0fc0;
        let word = word & 0x0000_0fff_0000_0fff | word >> 4 & 0x00ff_f000_00ff_f000;
        bytes.copy_from_slice(&(word & 0xff_ffff | word >> 32 << 24).to_le_bytes()[..6]);
    }
}

/// Unpacking first leaves a plain loop over bytes, which the compiler runs sixteen at a time.
pub fn merge(packed: &Packed, registers: &mut [u8; REGISTERS]) {
    let mut unpacked = [[0; 8]; REGISTERS / 8];
    unpacked.iter_mut().zip(words(packed)).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    registers.iter_mut().zip(unpacked.as_flattened()).for_each(|(own, &other)| *own = other.max(*own));
}
