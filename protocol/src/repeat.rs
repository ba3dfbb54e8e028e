//! redis-cli's repeat prefix, as in `5 INCR n`, and the placeholders that are filled in under one.

use crate::words::{self, SplitError};

/// What may stand in an unquoted word of a repeated command.
pub const PLACEHOLDERS: [&str; 3] = ["{i}", "{rand}", "{now}"];
/// `{rand}` is a whole number below this.
pub const RANDOM_BOUND: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat<'a> {
    /// None for a number that redis-cli refuses: zero, a negative one, or one past 64 bits.
    pub count: Option<u64>,
    /// The rest of the line, from its first word.
    pub command: &'a str,
}

/// The repeat prefix of a line that has one. A number alone is a command; followed by only a space, it is a prefix
/// whose command is still to be typed.
pub fn split(line: &str) -> Option<Repeat<'_>> {
    let (word, rest) = line.trim_ascii_start().split_once(|c: char| c.is_ascii_whitespace())?;
    let number = ['"', '\''].iter().find_map(|&quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word);
    let digits = number.strip_prefix(['+', '-']).unwrap_or(number);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| Repeat {
        count: number.parse::<i64>().ok().filter(|&count| count > 0).map(i64::unsigned_abs),
        command: rest.trim_ascii_start(),
    })
}

/// The line without its repeat prefix, if it has one.
pub fn command(line: &str) -> &str {
    split(line).map_or(line, |repeat| repeat.command)
}

/// A linear congruential generator, whose high bits are random enough for sample data.
#[derive(Clone, Copy, Default)]
pub struct Dice {
    state: u64,
    /// With one, the rolls do not depend on the time.
    pub seed: Option<u64>,
}

impl Dice {
    pub fn roll(&mut self, now: u64) -> u32 {
        self.state = (self.state ^ self.seed.unwrap_or(now)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 32) as u32
    }
}

/// A repeated command, ready to be spelled out many times.
pub struct Template {
    /// Each word, and whether it has anything to fill in.
    words: Vec<(Vec<u8>, bool)>,
}

impl Template {
    pub fn new(command: &str) -> Result<Self, SplitError> {
        let words = words::split(command.as_bytes())?.into_iter().map(|word| {
            let spelled = &command[word.span];
            (word.bytes, !spelled.ends_with(['"', '\'']) && PLACEHOLDERS.iter().any(|name| spelled.contains(name)))
        });
        Ok(Self { words: words.collect() })
    }

    /// Writes the words of run number `i` over `args`, whose allocations it reuses. Each `{rand}` is a new draw.
    pub fn fill(&self, i: u64, now: u64, random: &mut dyn FnMut() -> u32, args: &mut Vec<Vec<u8>>) {
        args.resize_with(self.words.len(), Vec::new);
        for ((word, varies), arg) in self.words.iter().zip(args) {
            arg.clear();
            let mut rest = &word[..];
            while *varies && let Some(brace) = rest.iter().position(|&byte| byte == b'{') {
                arg.extend_from_slice(&rest[..brace]);
                rest = &rest[brace..];
                let Some(which) = PLACEHOLDERS.iter().position(|name| rest.starts_with(name.as_bytes())) else {
                    arg.push(b'{');
                    rest = &rest[1..];
                    continue;
                };
                let number = match which {
                    0 => i,
                    1 => u64::from(random() % RANDOM_BOUND),
                    _ => now,
                };
                crate::resp::push_decimal(number, arg);
                rest = &rest[PLACEHOLDERS[which].len()..];
            }
            arg.extend_from_slice(rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_redis_cli_reads_them() {
        for line in ["2 INCR n", " +2  INCR n", "02\tINCR n", "\"2\" INCR n"] {
            assert_eq!(split(line), Some(Repeat { count: Some(2), command: "INCR n" }), "{line}");
        }
        for line in ["0 INCR n", "-1 INCR n", "9223372036854775808 INCR n"] {
            assert_eq!(split(line), Some(Repeat { count: None, command: "INCR n" }), "{line}");
        }
        assert_eq!(split("4294967298 ").unwrap().count, Some(4_294_967_298));
        for line in ["5", "2x INCR n", "2.5 INCR n", "- PING", "INCR 2", ""] {
            assert_eq!((split(line), command(line)), (None, line));
        }
    }

    #[test]
    fn only_unquoted_placeholders_are_filled() {
        let template = Template::new("MSET {user}:{i} {rand}-{rand} {{i}} {now} \"{i}\" a'{i}' {I} 键{i}{").unwrap();
        let (mut args, mut draw) = (Vec::new(), RANDOM_BOUND);
        let mut random = || {
            draw += 1;
            draw
        };
        template.fill(7, 99, &mut random, &mut args);
        assert_eq!(words::join(&args), "MSET {user}:7 1-2 {7} 99 {i} a{i} {I} 键7{");
    }
}
