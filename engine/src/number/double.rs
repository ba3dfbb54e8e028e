//! Scores and other doubles, as text.

use super::literal::{Digits, Form, Literal};
use super::{grisu, parse_int};
use crate::types::bytes;
use rustc_apfloat::ieee::{Double, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::ops::Deref;

/// Reads what ZADD takes as a score: a decimal or hexadecimal number or an infinity, with no spaces. A number too
/// large or too small for a double is usually refused.
#[inline]
pub fn parse_double(text: &[u8]) -> Option<f64> {
    match parse_int(text) {
        Some(number) => Some(number as f64),
        None => read(text).and_then(|(value, in_range)| in_range.then_some(value)),
    }
}

/// Reads the bound of a score range, where Redis asks only that `strtod` stop at a NUL: leading spaces are skipped, the
/// empty string is zero, and a number out of range becomes zero or an infinity.
pub fn parse_loose_double(text: &[u8]) -> Option<f64> {
    let text = text.split(|&byte| byte == 0).next()?;
    if text.is_empty() {
        return Some(0.0);
    }
    let spaces = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
    read(&text[spaces..]).map(|(value, _)| value)
}

/// The nearest double, and whether the number was within range.
fn read(text: &[u8]) -> Option<(f64, bool)> {
    // Rust and C agree on how an ordinary decimal is spelled.
    if let Some(value) = str::from_utf8(text).ok()?.parse().ok().filter(|value: &f64| value.is_normal()) {
        return Some((value, true));
    }
    let literal = Literal::scan(text)?;
    let checked = |value: f64, digits: &Digits| (value, value.is_finite() && (value != 0.0 || digits.is_zero()));
    let (value, in_range) = match &literal.form {
        Form::Infinity => (f64::INFINITY, true),
        Form::Decimal(digits) if escapes_range_check(digits) => (literal.magnitude.parse().ok()?, true),
        Form::Decimal(digits) => checked(literal.magnitude.parse().ok()?, digits),
        Form::Hexadecimal(digits) => checked(glasskey_protocol::later(|| read_hexadecimal(digits))?, digits),
    };
    Some((if literal.negative { -value } else { value }, in_range))
}

/// Redis reads short numbers with a table of powers of ten, and that path never looks at the result: `2e308` is taken
/// as infinity, though `1e309` is refused.
fn escapes_range_check(digits: &Digits) -> bool {
    let last_place = i64::from(digits.exponent) - digits.fraction.len() as i64;
    digits.all().skip_while(|&digit| digit == b'0').count() <= 19 && (-342..=308).contains(&last_place)
}

#[cold]
fn read_hexadecimal(digits: &Digits) -> Option<f64> {
    // Cutting off and marking the loss in the last bit keeps the second rounding right.
    let wide = digits.to_extended(true, Round::TowardZero)?;
    let wide = X87DoubleExtended::from_bits(wide.value.to_bits() | u128::from(wide.status.contains(Status::INEXACT)));
    let narrow: Double = wide.convert(&mut false).value;
    Some(f64::from_bits(narrow.to_bits() as u64))
}

/// The integer that Redis prints, and stores in a listpack, in place of this value.
#[inline]
pub fn whole_number(value: f64) -> Option<i64> {
    let whole = value as i64;
    (whole as f64 == value && whole.unsigned_abs() <= 1 << 62).then_some(whole)
}

/// A printed double.
#[derive(Clone, Copy)]
pub struct DoubleText {
    bytes: [u8; 31],
    len: u8,
}

impl DoubleText {
    #[inline]
    fn push(&mut self, parts: &[&[u8]]) {
        for part in parts {
            bytes::copy(&mut self.bytes[usize::from(self.len)..], part);
            self.len += part.len() as u8;
        }
    }

    /// Redis chooses between plain and scientific notation by rules of its own, which are not those of `%g`.
    fn push_positive(&mut self, value: f64) {
        const ZEROS: &[u8] = b"0000000";
        let (digits, last_place) = grisu::decimal(value);
        let mut printer = itoa::Buffer::new();
        let digits = printer.format(digits).as_bytes();
        let whole_digits = digits.len() as i32 + last_place;
        let first_place = whole_digits - 1;
        if (0..=7).contains(&last_place) {
            self.push(&[digits, &ZEROS[..last_place as usize]]);
        } else if last_place < 0 && (last_place > -7 || first_place.abs() < 4) {
            match usize::try_from(whole_digits) {
                Ok(point @ 1..) => self.push(&[&digits[..point], b".", &digits[point..]]),
                _ => self.push(&[b"0.", &ZEROS[..-whole_digits as usize], digits]),
            }
        } else {
            self.push(&[&digits[..1], if digits.len() > 1 { b"." } else { b"" }, &digits[1..]]);
            self.push(&[
                if first_place < 0 { b"e" } else { b"e+" },
                itoa::Buffer::new().format(first_place).as_bytes(),
            ]);
        }
    }
}

impl Deref for DoubleText {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }
}

/// Prints a double as Redis does in a reply.
pub fn format_double(value: f64) -> DoubleText {
    format(value, whole_number(value))
}

/// The same, but a round number may be scientific too: `1e+8`.
pub fn format_shortest(value: f64) -> DoubleText {
    format(value, (value == 0.0).then_some(0))
}

#[inline]
fn format(value: f64, whole: Option<i64>) -> DoubleText {
    let mut text = DoubleText { bytes: [0; 31], len: 0 };
    if value.is_nan() {
        text.push(&[b"nan"]);
        return text;
    }
    if value.is_sign_negative() {
        text.push(&[b"-"]);
    }
    match whole {
        Some(whole) => text.push(&[itoa::Buffer::new().format(whole.unsigned_abs()).as_bytes()]),
        None if value.is_infinite() => text.push(&[b"inf"]),
        None => text.push_positive(value.abs()),
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn scores_are_strict_and_bounds_are_loose() {
        for (text, value) in [("+1", 1.0), ("1.", 1.0), (".5", 0.5), ("0x1.8", 1.5), ("-Infinity", f64::NEG_INFINITY)] {
            assert_eq!(parse_double(text.as_bytes()), Some(value), "{text}");
        }
        for (text, value) in [("", 0.0), (" 1", 1.0), ("1\0x", 1.0), ("1e-400", 0.0), ("0x1p1024", f64::INFINITY)] {
            assert_eq!((parse_double(text.as_bytes()), parse_loose_double(text.as_bytes())), (None, Some(value)));
        }
        assert_eq!((parse_double(b"2e308"), parse_double(b"1e309")), (Some(f64::INFINITY), None));
        for text in ["nan", "1 ", " ", ".", "1e", "+-1", "0x", "0x1p", "infin", "1_0"] {
            assert_eq!((parse_double(text.as_bytes()), parse_loose_double(text.as_bytes())), (None, None), "{text}");
        }
    }

    #[test]
    fn notation_and_digits_are_those_of_redis() {
        for (value, text) in [
            (-0.0, "-0"),
            (4e18, "4000000000000000000"),
            (5e18, "5e+18"),
            (1e23, "99999999999999990000000"),
            (0.000015, "0.000015"),
            (0.00012345, "1.2345e-4"),
            (1234.5678912, "1234.5678912"),
            (-12345.6789123, "-1.23456789123e+4"),
            (5e-324, "5e-324"),
            (f64::MAX, "1.7976931348623157e+308"),
        ] {
            assert_eq!(str::from_utf8(&format_double(value)), Ok(text));
        }
    }

    #[test]
    fn what_is_printed_reads_back() {
        let mut random = Random::new(1);
        for value in (0..20_000).map(|_| f64::from_bits(random.bits())).filter(|value| !value.is_nan()) {
            assert_eq!(parse_double(&format_double(value)), Some(value));
        }
    }
}
