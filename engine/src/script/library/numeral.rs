//! Numbers to and from text and integers, as C does it on x86-64.

use super::frame::until_nul;
use crate::number::parse_loose_double;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Where the run of bytes that starts at `from` ends.
pub fn skip(text: &[u8], from: usize, belongs: &dyn Fn(u8) -> bool) -> usize {
    from + text[from..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// A cast to `long`: what does not fit becomes the lowest value.
pub fn to_long(number: f64) -> i64 {
    if number.abs() < -(i64::MIN as f64) { number as i64 } else { i64::MIN }
}

/// A cast to `unsigned long`.
pub fn to_unsigned(number: f64) -> u64 {
    let half = -(i64::MIN as f64);
    if number >= half { to_long(number - half) as u64 ^ 1 << 63 } else { to_long(number) as u64 }
}

/// The number that `text` starts with, and its length, as `strtod` finds them.
pub fn parse_prefix(text: &[u8]) -> Option<(f64, usize)> {
    let after_sign = |at: usize| at + usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let has = |at: usize, word: &[u8]| text.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let digits = |from: usize, radix: u32, marker: &[u8]| {
        let is_digit = |byte| char::from(byte).is_digit(radix);
        let point = skip(text, from, &is_digit);
        let end = if has(point, b".") { skip(text, point + 1, &is_digit) } else { point };
        let power = after_sign(end + 1);
        let has_power = has(end, marker) && text.get(power).is_some_and(u8::is_ascii_digit);
        let whole = if has_power { skip(text, power, &|byte| byte.is_ascii_digit()) } else { end };
        (point > from || end > point + 1).then_some(whole)
    };
    let start = after_sign(0);
    if has(start, b"nan") {
        let close = has(start + 3, b"(").then(|| skip(text, start + 4, &|it| it.is_ascii_alphanumeric() || it == b'_'));
        let end = close.filter(|&close| has(close, b")")).map_or(start + 3, |close| close + 1);
        return Some((f64::NAN.copysign(if text[0] == b'-' { -1.0 } else { 1.0 }), end));
    }
    let end = if has(start, b"inf") {
        start + if has(start, b"infinity") { 8 } else { 3 }
    } else {
        has(start, b"0x").then(|| digits(start + 2, 16, b"p")).flatten().or_else(|| digits(start, 10, b"e"))?
    };
    Some((parse_loose_double(&text[..end])?, end))
}

/// A string as `tonumber` reads it.
pub fn parse(text: &[u8]) -> Option<f64> {
    let text = &text[skip(text, 0, &is_space)..];
    let (number, end) = parse_prefix(text)?;
    is_blank(&text[end..]).then_some(number)
}

/// The same in another base, as `strtoul` reads it.
pub fn parse_in_base(text: &[u8], base: u32) -> Option<f64> {
    let text = &text[skip(text, 0, &is_space)..];
    let mut digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    if let (16, [b'0', b'x' | b'X', rest @ ..]) = (base, digits) {
        digits = rest;
    }
    let end = skip(digits, 0, &|byte| char::from(byte).is_digit(base));
    let size = u64::from_str_radix(str::from_utf8(&digits[..end]).ok()?, base);
    let number = size.map_or(u64::MAX, |size| if text[0] == b'-' { size.wrapping_neg() } else { size });
    (end > 0 && is_blank(&digits[end..])).then_some(number as f64)
}

fn is_blank(text: &[u8]) -> bool {
    until_nul(text).iter().all(|&byte| is_space(byte))
}

/// A number as `tostring` prints it.
pub fn print(number: f64) -> String {
    print_rounded(number, 14)
}

/// `%.{precision}g`.
pub fn print_rounded(number: f64, precision: usize) -> String {
    let whole = number as i64;
    if precision == 14 && whole as f64 == number && (1..100_000_000_000_000).contains(&whole.unsigned_abs()) {
        return itoa::Buffer::new().format(whole).to_owned();
    }
    let digits = magnitude(number, b'g', precision, false);
    if number.is_sign_negative() { format!("-{digits}") } else { digits }
}

/// `%e`, `%f` or `%g` without the sign. `alternate` is the `#` flag.
pub fn magnitude(number: f64, style: u8, precision: usize, alternate: bool) -> String {
    let number = number.abs();
    if !number.is_finite() {
        return if number.is_nan() { "nan" } else { "inf" }.to_owned();
    }
    let scientific = |decimals: usize| {
        let mut digits = format!("{number:.decimals$e}");
        let power = digits.split_off(digits.find('e').unwrap_or(0));
        (digits, power[1..].parse::<i32>().ok())
    };
    let (mut digits, power) = match style {
        b'f' => (format!("{number:.precision$}"), None),
        b'e' => scientific(precision),
        _ => match scientific(precision.max(1) - 1) {
            (_, Some(power)) if (-4..precision.max(1) as i32).contains(&power) => {
                (format!("{number:.*}", (precision.max(1) as i32 - 1 - power) as usize), None)
            }
            other => other,
        },
    };
    match (digits.contains('.'), alternate) {
        (false, true) => digits.push('.'),
        (true, false) if style == b'g' => digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len()),
        _ => {}
    }
    match power {
        Some(power) => format!("{digits}e{power:+03}"),
        None => digits,
    }
}
