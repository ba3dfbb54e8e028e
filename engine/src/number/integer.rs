use crate::error::until_nul;

/// Reads an integer in its one canonical spelling: `+1`, `01`, `-0` and ` 1` are not integers to Redis. That is what
/// lets an encoding store the number in place of the text.
#[inline]
pub fn parse_int(text: &[u8]) -> Option<i64> {
    let (negative, digits) = match text {
        [b'1'..=b'9', ..] => (false, text),
        [b'-', b'1'..=b'9', ..] => (true, &text[1..]),
        b"0" => return Some(0),
        _ => return None,
    };
    // Nineteen digits cannot overflow a u64.
    if digits.len() > 19 {
        return None;
    }
    let mut magnitude = 0u64;
    for &byte in digits {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        magnitude = magnitude * 10 + u64::from(digit);
    }
    if negative { 0i64.checked_sub_unsigned(magnitude) } else { i64::try_from(magnitude).ok() }
}

/// Reads an unsigned integer as Redis does. It refuses a plain negative number, and leaves other spellings to
/// `strtoull`, which skips spaces and under which `-02` wraps round.
pub fn parse_unsigned(text: &[u8]) -> Option<u64> {
    if let Some(number) = parse_int(text) {
        return number.try_into().ok();
    }
    let text = str::from_utf8(until_nul(text)).ok()?.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
    match text.strip_prefix('-').filter(|digits| !digits.starts_with('+')) {
        Some(digits) => digits.parse().ok().map(u64::wrapping_neg),
        None => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_int;

    #[test]
    fn only_the_canonical_spelling_is_an_integer() {
        for number in [0, 7, -7, i64::MAX, i64::MIN] {
            assert_eq!(parse_int(number.to_string().as_bytes()), Some(number));
        }
        for text in ["", "-", "-0", "+1", "01", " 1", "1 ", "1.0", "9223372036854775808", "-9223372036854775809"] {
            assert_eq!(parse_int(text.as_bytes()), None, "{text:?}");
        }
    }
}
