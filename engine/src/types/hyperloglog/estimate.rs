//! From registers to a count, by the improved estimator in Otmar Ertl's "New cardinality estimation algorithms for
//! HyperLogLog sketches". It needs only how many registers hold each value, and no table of corrections.

use super::{REGISTERS, TOSSES};
use crate::types::vector::Vector;

/// How many registers hold each value.
pub struct Histogram([u32; 64]);

impl Default for Histogram {
    fn default() -> Self {
        Self([0; 64])
    }
}

/// While no register is higher, the estimate's sum of 2^-value over 2^14 registers fits a double's 53 bits exactly.
const EXACT: usize = 39;

impl Histogram {
    pub fn add(&mut self, value: u8, times: usize) {
        self.0[usize::from(value % 64)] += times as u32;
    }

    /// One with the same estimate as these registers. A register adds 2^-value to a sum, so one that holds 7 is as good
    /// as two that hold 8, and vectors can count the values up to 16 as so many eights and sixteens.
    pub fn like(registers: &[u8; REGISTERS]) -> Self {
        let halving = Vector::new([128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0]).held();
        let (is_zero, sixteen) = (Vector::new(1u128.to_le_bytes()).held(), Vector::all(16).held());
        let (one, nine) = (Vector::all(1).held(), Vector::all(9).held());
        let mut histogram = Self::default();
        // So few that a 16-bit total cannot overflow.
        for run in registers.as_chunks().0.as_chunks::<128>().0 {
            let (mut zeros, mut eights, mut sixteens) = (Vector::ZERO, Vector::ZERO, Vector::ZERO);
            for bytes in run {
                let values = Vector::new(*bytes);
                if values.max(sixteen).xor(sixteen).any() {
                    histogram.add_each(bytes);
                    continue;
                }
                zeros = zeros.plus_pairs(is_zero.pick(values));
                eights = eights.plus_pairs(halving.pick(values.minus(one)));
                sixteens = sixteens.plus_pairs(halving.pick(values.minus(nine)));
            }
            histogram.add(0, zeros.total() as usize);
            histogram.add(8, eights.total() as usize);
            histogram.add(16, sixteens.total() as usize);
        }
        if histogram.0[EXACT + 1..].iter().any(|&count| count > 0) {
            histogram = Self::default();
            histogram.add_each(registers);
        }
        histogram
    }

    #[inline]
    fn add_each(&mut self, values: &[u8]) {
        for &value in values {
            self.add(value, 1);
        }
    }

    pub fn estimate(&self) -> i64 {
        const M: f64 = REGISTERS as f64;
        const ALPHA: f64 = 0.5 / std::f64::consts::LN_2;
        let holding = |value: usize| f64::from(self.0[value]);
        let saturated = M * tau((M - holding(TOSSES + 1)) / M);
        let sum = (1..=TOSSES).rfold(saturated, |sum, value| (sum + holding(value)) * 0.5);
        let count = libm::round(ALPHA * M * M / (sum + M * sigma(holding(0) / M)));
        // Only forged registers count so high, and this is what x86 makes of it.
        if count < i64::MAX as f64 { count as i64 } else { i64::MIN }
    }
}

/// Adds terms until they no longer show.
fn converge(mut sum: f64, term: &mut dyn FnMut() -> f64) -> f64 {
    loop {
        let next = sum + term();
        if next == sum {
            return sum;
        }
        sum = next;
    }
}

/// The correction for the share of registers that are still zero.
fn sigma(mut x: f64) -> f64 {
    if x == 1.0 {
        return f64::INFINITY;
    }
    let mut weight = 0.5;
    converge(x, &mut || {
        (x, weight) = (x * x, weight * 2.0);
        x * weight
    })
}

/// The correction for the share of registers that can still rise.
fn tau(mut x: f64) -> f64 {
    if x == 0.0 || x == 1.0 {
        return 0.0;
    }
    let mut weight = 1.0;
    let sum = converge(1.0 - x, &mut || {
        (x, weight) = (x.sqrt(), weight * 0.5);
        -((1.0 - x) * (1.0 - x) * weight)
    });
    sum / 3.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn counting_by_vectors_gives_the_same_estimate() {
        let mut random = Random::new(1);
        for least in 0..50 {
            let registers =
                std::array::from_fn(|_| least * random.below(2) as u8 + random.bits().trailing_zeros() as u8 % 14);
            let mut singly = Histogram::default();
            singly.add_each(&registers);
            assert_eq!(Histogram::like(&registers).estimate(), singly.estimate(), "{least}");
        }
    }
}
