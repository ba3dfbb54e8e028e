//! The spellings of a floating-point number that C's `strtod` knows, less NaN, which Redis never takes.

use rustc_apfloat::ieee::X87DoubleExtended;
use rustc_apfloat::{Float, Round, StatusAnd};

pub struct Literal<'a> {
    pub negative: bool,
    /// Everything after the sign.
    pub magnitude: &'a str,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Infinity,
    Decimal(Digits<'a>),
    Hexadecimal(Digits<'a>),
}

/// `whole.fraction`, times ten (or two, in hexadecimal) to the `exponent`.
pub struct Digits<'a> {
    pub whole: &'a str,
    pub fraction: &'a str,
    pub exponent: i32,
}

impl<'a> Literal<'a> {
    pub fn scan(text: &'a [u8]) -> Option<Self> {
        let (negative, magnitude) = split_sign(str::from_utf8(text).ok()?);
        let form = match magnitude.as_bytes() {
            [b'0', b'x' | b'X', ..] => Form::Hexadecimal(Digits::scan(&magnitude[2..], 16, b'p')?),
            word if word.eq_ignore_ascii_case(b"inf") || word.eq_ignore_ascii_case(b"infinity") => Form::Infinity,
            _ => Form::Decimal(Digits::scan(magnitude, 10, b'e')?),
        };
        Some(Self { negative, magnitude, form })
    }
}

impl<'a> Digits<'a> {
    fn scan(text: &'a str, radix: u32, marker: u8) -> Option<Self> {
        let (whole, rest) = split_digits(text, radix);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
        let exponent = match rest.as_bytes() {
            [] => 0,
            [first, ..] if first.to_ascii_lowercase() == marker => scan_exponent(&rest[1..])?,
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then_some(Self { whole, fraction, exponent })
    }

    /// The digits on both sides of the point.
    pub fn all(&self) -> impl Iterator<Item = u8> + Clone {
        self.whole.bytes().chain(self.fraction.bytes())
    }

    pub fn is_zero(&self) -> bool {
        self.all().all(|digit| digit == b'0')
    }

    /// The value in 80 bits, for any number of digits and any exponent.
    #[cold]
    pub fn to_extended(&self, hexadecimal: bool, round: Round) -> Option<StatusAnd<X87DoubleExtended>> {
        // The library keeps an exponent in 16 bits, so it gets the point just before the first significant digit.
        const OUT_OF_RANGE: i64 = 20_000;
        let zeros = self.all().take_while(|&digit| digit == b'0').count();
        let digits: String = self.all().skip(zeros).map(char::from).collect();
        let (prefix, marker, weight) = if hexadecimal { ("0x", 'p', 4) } else { ("", 'e', 1) };
        let exponent = i64::from(self.exponent) + weight * (self.whole.len() as i64 - zeros as i64);
        let exponent = exponent.clamp(-OUT_OF_RANGE, OUT_OF_RANGE);
        X87DoubleExtended::from_str_r(&format!("{prefix}0.{digits}0{marker}{exponent}"), round).ok()
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.as_bytes() {
        [sign @ (b'+' | b'-'), ..] => (*sign == b'-', &text[1..]),
        _ => (false, text),
    }
}

#[inline]
fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn scan_exponent(text: &str) -> Option<i32> {
    let (negative, text) = split_sign(text);
    let (digits, rest) = split_digits(text, 10);
    let size = digits.bytes().fold(0i32, |size, digit| size.saturating_mul(10).saturating_add((digit - b'0').into()));
    (!digits.is_empty() && rest.is_empty()).then_some(if negative { -size } else { size })
}
