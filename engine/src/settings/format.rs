//! How parameters' values are spelled.

use crate::keyspace::notify;
use crate::number::parse_int;

/// A value as a number, and as CONFIG GET prints it; or why it is refused.
pub type Parsed = Result<(i64, Vec<u8>), String>;

#[derive(Clone, Copy)]
pub enum Format {
    /// `yes` or `no`.
    Switch,
    /// An integer between these, inclusive.
    Int(i64, i64),
    /// A number of bytes between these, with an optional unit: `64`, `1kb`, `300mb`.
    Memory(i64, i64),
    /// One of these words; its number is its index.
    Choice(&'static [&'static str]),
    /// The letters of keyspace notifications.
    Events,
    /// Any number of bytes that fits 64 bits. Its number stops at `i64::MAX`.
    Bytes,
    /// Anything. Its number is its length.
    Text,
    Custom(fn(&[u8], &[u8]) -> Parsed),
}

impl Format {
    pub fn parse(self, value: &[u8], old: &[u8]) -> Parsed {
        let choose = |words: &[&str]| {
            let index = words.iter().position(|word| word.as_bytes().eq_ignore_ascii_case(value))?;
            Some((index as i64, words[index].into()))
        };
        let between = |number: i64, min, max| {
            if (min..=max).contains(&number) {
                Ok((number, number.to_string().into()))
            } else {
                Err(format!("argument must be between {min} and {max} inclusive"))
            }
        };
        match self {
            Self::Switch => Ok(choose(&["no", "yes"]).ok_or("argument must be 'yes' or 'no'")?),
            Self::Int(min, max) => {
                between(parse_int(value).ok_or("argument couldn't be parsed into an integer")?, min, max)
            }
            Self::Memory(min, max) => between(parse_memory(value).ok_or("argument must be a memory value")?, min, max),
            Self::Choice(words) => {
                choose(words).ok_or_else(|| format!("argument(s) must be one of the following: {}", words.join(", ")))
            }
            Self::Bytes => {
                let bytes = parse_memory(value).ok_or("argument must be a memory value")?.cast_unsigned();
                Ok((bytes.try_into().unwrap_or(i64::MAX), bytes.to_string().into()))
            }
            Self::Text => Ok((value.len() as i64, value.into())),
            Self::Custom(parse) => parse(value, old),
            Self::Events => {
                let classes = notify::parse_classes(value)
                    .ok_or("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.")?;
                Ok((classes.into(), notify::print_classes(classes)))
            }
        }
    }
}

/// A value past `i64::MAX` comes out negative, and so out of every range.
pub fn parse_memory(value: &[u8]) -> Option<i64> {
    let (digits, unit) = value.split_at(value.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let scale: u64 = match &*unit.to_ascii_lowercase() {
        b"" | b"b" => 1,
        b"k" => 1_000,
        b"kb" => 1 << 10,
        b"m" => 1_000_000,
        b"mb" => 1 << 20,
        b"g" => 1_000_000_000,
        b"gb" => 1 << 30,
        _ => return None,
    };
    let number =
        digits.iter().fold(0u64, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()));
    Some(number.wrapping_mul(scale).cast_signed())
}
