//! The bounds on a Bloom filter's parameters, in settings and in commands alike.

use super::format::Parsed;
use crate::number::{format_double, parse_double};

pub const MAX_CAPACITY: i64 = 1 << 30;
pub const MAX_GROWTH: i64 = 1 << 15;

/// A rate above a quarter is taken for a quarter.
pub fn error_rate(rate: f64) -> Option<f64> {
    (rate > 0.0 && rate < 1.0).then_some(rate.min(0.25))
}

/// Its number is the rate's bits.
pub(super) fn parse_error_rate(value: &[u8], _: &[u8]) -> Parsed {
    let rate = parse_double(value).and_then(error_rate).ok_or("argument must be a number between 0 and 1 exclusive")?;
    Ok((rate.to_bits().cast_signed(), format_double(rate).to_vec()))
}
