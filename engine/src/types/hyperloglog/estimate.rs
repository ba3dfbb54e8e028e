//! From registers to a count, by the improved estimator in Otmar Ertl's "New cardinality estimation algorithms for
//! HyperLogLog sketches". It needs only how many registers hold each value, and no table of corrections.

use super::{REGISTERS, TOSSES};

/// Neighbouring registers are often equal. Tallying them in separate lanes keeps each addition from waiting for the last.
pub struct Histogram([[u32; 64]; 8]);

impl Default for Histogram {
    fn default() -> Self {
        Self([[0; 64]; 8])
    }
}

impl Histogram {
    pub fn add(&mut self, value: u8, times: usize) {
        self.0[0][usize::from(value % 64)] += times as u32;
    }

    #[inline]
    pub fn add_eight(&mut self, registers: u64) {
        for (lane, value) in self.0.iter_mut().zip(registers.to_le_bytes()) {
            lane[usize::from(value % 64)] += 1;
        }
    }

    pub fn estimate(&self) -> i64 {
        const M: f64 = REGISTERS as f64;
        const ALPHA: f64 = 0.5 / std::f64::consts::LN_2;
        let holding = |value: usize| f64::from(self.0.iter().map(|lane| lane[value]).sum::<u32>());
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
