//! Fractions as INFO prints them, in integer arithmetic, which keeps the formatting of floats out of the download.

use std::fmt::{Display, Formatter, Result};

/// A quotient to two decimal places. Dividing by zero gives zero.
pub struct Hundredths(pub u64, pub u64);

impl Display for Hundredths {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let hundredths = (self.0.saturating_mul(100).saturating_add(self.1 / 2)).checked_div(self.1).unwrap_or(0);
        write!(formatter, "{}.{:02}", hundredths / 100, hundredths % 100)
    }
}

/// Bytes in the largest unit that they fill: `512B`, `1.50M`.
pub struct HumanSize(pub u64);

impl Display for HumanSize {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        match self.0.max(1).ilog2() / 10 {
            unit @ 1..=5 => {
                let scaled = Hundredths(self.0 >> (10 * (unit - 1)), 1024);
                write!(formatter, "{scaled}{}", ['K', 'M', 'G', 'T', 'P'][unit as usize - 1])
            }
            _ => write!(formatter, "{}B", self.0),
        }
    }
}
