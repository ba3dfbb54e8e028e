//! Every decimal digit of a binary fraction, and C's `%g` on top of that.

use super::{format_double, grisu};

/// Appends the digits of `mantissa × 2^exponent`, of which the last `-exponent` come after the point. There can be
/// thousands.
pub fn push_digits(text: &mut Vec<u8>, mantissa: u64, exponent: i32) {
    const BASE: u64 = 1_000_000_000;
    // Halving is multiplying by five and moving the point. The steps keep a factor below the base.
    let (factor, max_step) = if exponent < 0 { (5u64, 12) } else { (2, 29) };
    let mut groups = vec![mantissa % BASE, mantissa / BASE % BASE, mantissa / BASE / BASE];
    let mut left = exponent.unsigned_abs();
    while left > 0 {
        let step = left.min(max_step);
        let (multiplier, mut carry) = (factor.pow(step), 0);
        for group in &mut groups {
            let product = *group * multiplier + carry;
            (*group, carry) = (product % BASE, product / BASE);
        }
        groups.extend((carry > 0).then_some(carry));
        left -= step;
    }
    let mut printer = itoa::Buffer::new();
    for (index, &group) in groups.iter().rev().skip_while(|&&group| group == 0).enumerate() {
        let digits = if index == 0 { printer.format(group) } else { &printer.format(BASE + group)[1..] };
        text.extend_from_slice(digits.as_bytes());
    }
}

/// Rounds digits to the first `kept`, half to even. A carry can make them one more.
fn round_digits(digits: &mut Vec<u8>, kept: usize) {
    digits.resize(digits.len().max(kept + 1), b'0');
    let breaks_tie = digits[kept - 1] % 2 == 1 || digits[kept + 1..].iter().any(|&digit| digit != b'0');
    let rounds_up = digits[kept] + u8::from(breaks_tie) > b'5';
    digits.truncate(kept);
    if rounds_up {
        let nines = digits.iter().rposition(|&digit| digit != b'9').map_or(0, |at| at + 1);
        digits[nines..].fill(b'0');
        match nines.checked_sub(1) {
            Some(at) => digits[at] += 1,
            None => digits.insert(0, b'1'),
        }
    }
}

/// Prints as `%f` does, with at least one decimal.
pub fn format_fixed(value: f64, decimals: usize) -> Vec<u8> {
    if !value.is_finite() {
        return format_double(value).to_vec();
    }
    let (mantissa, exponent) = grisu::binary(value.abs());
    let (mut digits, fraction) = (Vec::new(), exponent.min(0).unsigned_abs() as usize);
    push_digits(&mut digits, mantissa, exponent);
    let mut digits = [vec![b'0'; (fraction + 1).saturating_sub(digits.len())], digits].concat();
    let kept = digits.len() - fraction + decimals;
    round_digits(&mut digits, kept);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    [if value.is_sign_negative() { b"-" } else { &[][..] }, whole, b".", fraction].concat()
}

/// Prints as `%.17g` does, which ZSCAN uses for the scores of a skiplist.
pub fn format_17_digits(value: f64) -> Vec<u8> {
    if !value.is_finite() || (value as i64 as f64 == value && value.abs() < 1e17) {
        return format_double(value).to_vec();
    }
    format_significant(value, 17)
}

/// Prints a finite value other than zero as `%g` does, with this many digits at most.
pub fn format_significant(value: f64, precision: usize) -> Vec<u8> {
    let (mantissa, exponent) = grisu::binary(value.abs());
    general(value < 0.0, mantissa, exponent, precision)
}

/// `%.17g` for `mantissa × 2^exponent`, which is not zero.
pub fn significant_digits(negative: bool, mantissa: u64, exponent: i32) -> Vec<u8> {
    general(negative, mantissa, exponent, 17)
}

fn general(negative: bool, mantissa: u64, exponent: i32, precision: usize) -> Vec<u8> {
    let mut digits = Vec::new();
    push_digits(&mut digits, mantissa, exponent);
    let mut first_place = digits.len() as i32 - 1 + exponent.min(0);
    round_digits(&mut digits, precision);
    first_place += (digits.len() - precision) as i32;

    let plain = (-4..precision as i32).contains(&first_place);
    let digits = "0".repeat(if plain { -first_place.min(0) as usize } else { 0 }) + &String::from_utf8_lossy(&digits);
    let (whole, fraction) = digits.split_at(if plain { first_place.max(0) as usize + 1 } else { 1 });
    let sign = if negative { "-" } else { "" };
    let number = format!("{sign}{whole}.{fraction}");
    let number = number.trim_end_matches('0').trim_end_matches('.');
    if plain { number.into() } else { format!("{number}e{first_place:+03}").into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_notation_is_that_of_printf() {
        for (value, text) in [
            (0.1, "0.10000000000000001"),
            (-100.5, "-100.5"),
            (0.0001, "0.0001"),
            (0.00001, "1.0000000000000001e-05"),
            (1e16, "10000000000000000"),
            (1e17, "1e+17"),
            (1e-14, "1e-14"),
            (5e-324, "4.9406564584124654e-324"),
        ] {
            assert_eq!(str::from_utf8(&format_17_digits(value)), Ok(text));
        }
    }

    #[test]
    fn the_digits_are_rounded_correctly() {
        let significant = |text: &str| text.split('e').next().unwrap().replace('.', "").trim_matches('0').to_owned();
        let mut random = Random::new(1);
        for _ in 0..2_000 {
            for value in [f64::from_bits(random.bits() >> 2), (random.bits() >> 11) as f64 / 8.0] {
                let text = String::from_utf8(format_17_digits(value)).unwrap();
                assert_eq!((text.parse(), significant(&text)), (Ok(value), significant(&format!("{value:.16e}"))));
                assert_eq!(format_fixed(-value, 6), format!("{:.6}", -value).as_bytes());
            }
        }
    }
}
