//! The 80-bit `long double` of x86, in which INCRBYFLOAT and HINCRBYFLOAT do their sums. Its eleven extra bits are why
//! 0.1 plus 0.2 is 0.3 in Redis.

use super::literal::{Digits, Form, Literal};
use super::{exact, grisu};
use rustc_apfloat::ieee::X87DoubleExtended as Extended;
use rustc_apfloat::{Category, Float, Round};
use std::ops::{Add, Deref, Sub};

/// Redis copies the text into a buffer of this size.
const MAX_TEXT: usize = 5 * 1024;
const DECIMALS: usize = 17;
const SCALE: u64 = 10u64.pow(DECIMALS as u32);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct LongDouble(Extended);

impl LongDouble {
    pub const ZERO: Self = Self(Extended::ZERO);

    /// The largest finite value, or its negative.
    pub fn largest(negative: bool) -> Self {
        Self(if negative { -Extended::largest() } else { Extended::largest() })
    }

    /// Takes the same spellings as [`parse_double`](super::parse_double), over the wider range.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let literal = Literal::scan(text).filter(|_| text.len() < MAX_TEXT)?;
        let read_slowly = |digits: &Digits, hexadecimal| {
            let value = digits.to_extended(hexadecimal, Round::NearestTiesToEven)?.value;
            (value.is_finite() && (!value.is_zero() || digits.is_zero())).then_some(value)
        };
        let value = match &literal.form {
            Form::Infinity => Extended::INFINITY,
            Form::Decimal(digits) => read_quickly(digits).or_else(|| read_slowly(digits, false))?,
            Form::Hexadecimal(digits) => read_slowly(digits, true)?,
        };
        Some(Self(if literal.negative { -value } else { value }))
    }

    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    /// Prints a finite value as INCRBYFLOAT does: no exponent, seventeen decimals at most, no trailing zeros.
    pub fn format(self) -> impl Deref<Target = [u8]> {
        let (mantissa, exponent) = self.binary();
        if exponent < 0 {
            return print_ordinary(self.0.is_negative(), mantissa, exponent.unsigned_abs());
        }
        let mut text = if self.0.is_negative() { vec![b'-'] } else { Vec::new() };
        exact::push_digits(&mut text, mantissa, exponent);
        Printed::Long(text)
    }

    /// Prints as `%.17Lg` does.
    pub fn format_17_digits(self) -> Vec<u8> {
        let ((mantissa, exponent), sign) = (self.binary(), if self.0.is_negative() { "-" } else { "" });
        match self.0.category() {
            Category::NaN => "nan".into(),
            Category::Infinity => [sign, "inf"].concat().into(),
            Category::Zero => [sign, "0"].concat().into(),
            Category::Normal => exact::significant_digits(self.0.is_negative(), mantissa, exponent),
        }
    }

    /// Its whole part, if it lies in the range of an integer.
    pub fn truncate(self) -> Option<i64> {
        let (mantissa, exponent) = self.binary();
        let whole = mantissa.unbounded_shr(exponent.unsigned_abs()).cast_signed();
        let whole = if self.0.is_negative() { whole.wrapping_neg() } else { whole };
        (Self::from(i64::MIN)..=Self::from(i64::MAX)).contains(&self).then_some(whole)
    }

    /// Its magnitude, as a mantissa and a power of two.
    fn binary(self) -> (u64, i32) {
        let bits = self.0.to_bits();
        (bits as u64, ((bits >> 64) as i32 & 0x7fff).max(1) - 16_383 - 63)
    }
}

impl From<i64> for LongDouble {
    fn from(number: i64) -> Self {
        Self(Extended::from_i128(number.into()).value)
    }
}

/// From a finite value.
impl From<f64> for LongDouble {
    fn from(number: f64) -> Self {
        let (mantissa, exponent) = grisu::binary(number.abs());
        let value = Extended::from_u128(mantissa.into()).value.scalbn(exponent);
        Self(if number.is_sign_negative() { -value } else { value })
    }
}

impl Add for LongDouble {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0).value)
    }
}

impl Sub for LongDouble {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).value)
    }
}

/// One division settles a number with up to 38 digits and 26 decimals, which covers all that `format` prints for
/// ordinary values.
fn read_quickly(digits: &Digits) -> Option<Extended> {
    let decimals = u32::try_from(digits.fraction.len() as i64 - i64::from(digits.exponent)).ok()?;
    if decimals > 26 || digits.whole.len() + digits.fraction.len() > 38 {
        return None;
    }
    let number = digits.all().fold(0u128, |number, digit| number * 10 + u128::from(digit - b'0'));
    if decimals == 0 || number == 0 {
        return Some(Extended::from_u128(number).value);
    }
    // The quotient has at least 67 bits, so its last one can stand for the remainder without upsetting the rounding.
    let shift = number.leading_zeros();
    let (dividend, divisor) = (number << shift, u128::from(5u64.pow(decimals)));
    let quotient = dividend / divisor;
    let rounded = Extended::from_u128(quotient | u128::from(quotient * divisor != dividend)).value;
    Some(rounded.scalbn(-((shift + decimals) as i32)))
}

enum Printed {
    Short([u8; 40], usize),
    Long(Vec<u8>),
}

impl Deref for Printed {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(bytes, len) => &bytes[..*len],
            Self::Long(bytes) => bytes,
        }
    }
}

/// Prints `mantissa / 2^shift`.
fn print_ordinary(negative: bool, mantissa: u64, shift: u32) -> Printed {
    let shift = shift.min(127);
    let whole = u128::from(mantissa) >> shift;
    let scaled = (u128::from(mantissa) - (whole << shift)) * u128::from(SCALE);
    let half_to_even = (1 << (shift - 1)) - 1 + (scaled >> shift & 1);
    let fraction = ((scaled + half_to_even) >> shift) as u64;
    let (whole, fraction) = (whole as u64 + fraction / SCALE, fraction % SCALE);

    let (mut bytes, mut printer) = ([b'-'; 40], itoa::Buffer::new());
    let mut len = usize::from(negative && (whole, fraction) != (0, 0));
    let digits = printer.format(whole).as_bytes();
    bytes[len..][..digits.len()].copy_from_slice(digits);
    len += digits.len();
    if fraction != 0 {
        // The leading 1 keeps the zeros after it, and the point takes its place.
        let digits = printer.format(SCALE + fraction).trim_end_matches('0').as_bytes();
        bytes[len..][..digits.len()].copy_from_slice(digits);
        bytes[len] = b'.';
        len += digits.len();
    }
    Printed::Short(bytes, len)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn parse(text: &str) -> Option<LongDouble> {
        LongDouble::parse(text.as_bytes())
    }

    #[test]
    fn sums_print_as_in_redis() {
        for (left, right, sum) in [
            ("0.1", "0.2", "0.3"),
            ("5.0e3", "-0x10", "4984"),
            ("0", "6e-18", "0.00000000000000001"),
            ("0", "-1e-30", "0"),
            ("-0.5", "-0.499999999999999999", "-1"),
            ("123456789012345678901234567890", "0", "123456789012345678899921813504"),
        ] {
            assert_eq!(str::from_utf8(&(parse(left).unwrap() + parse(right).unwrap()).format()), Ok(sum));
        }
        assert_eq!(parse("-1e4932").unwrap().format().len(), 4934);
    }

    #[test]
    fn numbers_out_of_range_are_refused() {
        for text in ["", " 1", "nan", "1.2e4932", "1e-4951", "0x1p-16446", "1e99999999999", &"0".repeat(MAX_TEXT)] {
            assert!(parse(text).is_none(), "{text}");
        }
        assert!(!parse("inf").unwrap().is_finite());
        assert!(parse("0e99999999999") == Some(LongDouble::ZERO));
    }

    #[test]
    fn the_quick_reader_agrees_with_the_library() {
        let mut random = Random::new(1);
        for _ in 0..3_000 {
            let (whole, fraction) = (random.bits() >> 1 >> random.below(63), random.bits() >> 1 >> random.below(63));
            let digits = Digits { whole: &whole.to_string(), fraction: &fraction.to_string(), exponent: -7 };
            let slowly = digits.to_extended(false, Round::NearestTiesToEven).map(|read| read.value.to_bits());
            assert_eq!(read_quickly(&digits).map(Float::to_bits), slowly);
        }
    }
}
