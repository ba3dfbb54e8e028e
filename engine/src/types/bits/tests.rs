//! Each operation against its definition, one bit at a time.

use super::*;
use crate::random::Random;

/// Long stretches of zeros, of ones or of noise, with a few odd bytes.
fn bitmap(random: &mut Random, max_len: usize) -> Vec<u8> {
    let (style, len) = (random.below(3), random.below(max_len));
    let mut byte = |_| if style == 2 || random.below(400) == 0 { random.below(256) as u8 } else { [0, 0xff][style] };
    (0..len).map(&mut byte).collect()
}

#[test]
fn ranges_are_counted_and_searched() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let bitmap = bitmap(&mut random, 2500);
        let [one, other] = [(); 2].map(|()| random.below(bitmap.len() * 8 + 1) as u64);
        let range = one.min(other)..one.max(other);
        assert_eq!(count(&bitmap, range.clone()), range.clone().filter(|&at| get(&bitmap, at)).count() as u64);
        for bit in [false, true] {
            assert_eq!(find(&bitmap, range.clone(), bit), range.clone().find(|&at| get(&bitmap, at) == bit));
        }
    }
}

#[test]
fn a_field_is_its_bits_and_no_others() {
    let mut random = Random::new(2);
    for (width, offset) in (1..=64).flat_map(|width| (0..17).map(move |offset| (width, offset))) {
        let end = offset + u64::from(width);
        let mut written: Vec<u8> = (0..end.div_ceil(8)).map(|_| random.below(256) as u8).collect();
        let mut expected = written.clone();
        let value = u64::from_le_bytes([(); 8].map(|()| random.below(256) as u8));
        write_field(&mut written, offset, width, value);
        (offset..end).for_each(|at| _ = replace(&mut expected, at, value >> (end - 1 - at) & 1 == 1));
        assert_eq!(written, expected);
        assert_eq!(read_field(&written, offset, width), value & u64::MAX >> (64 - width));
    }
}

#[test]
fn sources_of_any_lengths_are_combined() {
    use Operator::*;
    let mut random = Random::new(3);
    for operator in [And, Or, Xor, Not, Diff, Diff1, AndOr, One].repeat(30) {
        let others = if let Not = operator { 0 } else { 1 + random.below(4) };
        let sources: Vec<_> = (0..=others).map(|_| bitmap(&mut random, 70)).collect();
        let len = sources.iter().map(Vec::len).max().unwrap();
        let result = combine(operator, &mut sources.iter().map(|source| Text::Borrowed(source)), len);
        assert_eq!(result.len(), len);
        for at in 0..len as u64 * 8 {
            let (first, set) = (get(&sources[0], at), sources.iter().filter(|source| get(source, at)).count());
            let expected = match operator {
                And => set == sources.len(),
                Or => set > 0,
                Xor => set % 2 == 1,
                Not => !first,
                Diff => first && set == 1,
                Diff1 => !first && set > 0,
                AndOr => first && set > 1,
                One => set == 1,
            };
            assert_eq!(get(&result, at), expected, "{operator:?}, bit {at}");
        }
    }
}
