//! Hexadecimal literals. rilua's lexer leaves them to `strtod`, and the one that it has in wasm knows only decimals.

use super::numeral::{parse, skip};
use std::ops::Range;

/// Each one in `source`, outside its strings and comments, with a decimal of the same value.
pub fn literals(source: &[u8]) -> Vec<(Range<usize>, String)> {
    let (mut at, mut found) = (0, Vec::new());
    let has_any = source.array_windows().any(|pair| matches!(pair, [b'0', b'x' | b'X']));
    while has_any && at < source.len() {
        at = match source[at..] {
            [b'-', b'-', ..] => {
                past_long_string(source, at + 2).unwrap_or_else(|| skip(source, at, &|byte| !b"\r\n".contains(&byte)))
            }
            [b'[', ..] => past_long_string(source, at).unwrap_or(at + 1),
            [quote @ (b'"' | b'\''), ..] => {
                let mut end = at + 1;
                while let Some(&byte) = source.get(end).filter(|&&byte| byte != quote) {
                    end += 1 + usize::from(byte == b'\\');
                }
                end + 1
            }
            [b'.', b'.', b'.', ..] => at + 3,
            [b'.', b'.', ..] => at + 2,
            [b'0', b'x' | b'X', ..] => {
                let end = past_word(source, at);
                found.extend(parse(&source[at..end]).map(|number| (at..end, decimal(number))));
                end
            }
            [b'.' | b'0'..=b'9', ..] => {
                past_word(source, skip(source, at, &|byte| byte.is_ascii_digit() || byte == b'.'))
            }
            _ => past_word(source, at).max(at + 1),
        };
    }
    found
}

pub fn respell(source: &[u8], literals: &[(Range<usize>, String)]) -> Vec<u8> {
    let (mut at, mut respelt) = (0, Vec::new());
    for (place, decimal) in literals {
        respelt.extend([&source[at..place.start], decimal.as_bytes()].concat());
        at = place.end;
    }
    respelt.extend_from_slice(&source[at..]);
    respelt
}

/// A syntax error ends by quoting a token, which must be as its author wrote it.
pub fn restore(message: Vec<u8>, source: &[u8], literals: &[(Range<usize>, String)]) -> Vec<u8> {
    let restored = literals.iter().find_map(|(place, decimal)| {
        let start = message.strip_suffix(format!("'{decimal}'").as_bytes())?;
        Some([start, b"'", &source[place.clone()], b"'"].concat())
    });
    restored.unwrap_or(message)
}

/// With an exponent, so that a `..` after it is not taken for a decimal point.
fn decimal(number: f64) -> String {
    if number.is_finite() { format!("{number:e}") } else { "1e999".into() }
}

fn past_word(source: &[u8], at: usize) -> usize {
    skip(source, at, &|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// None if none opens at `at`.
fn past_long_string(source: &[u8], at: usize) -> Option<usize> {
    let level = |at: usize, bracket: u8| {
        let end = (source.get(at) == Some(&bracket)).then(|| skip(source, at + 1, &|byte| byte == b'='))?;
        (source.get(end) == Some(&bracket)).then_some(end - at)
    };
    let opened = level(at, b'[')?;
    let close = (at..source.len()).find(|&close| level(close, b']') == Some(opened));
    Some(close.map_or(source.len(), |close| close + opened + 1))
}
