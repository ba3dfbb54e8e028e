//! The patterns of KEYS, SCAN, PSUBSCRIBE and CONFIG GET: `*`, `?`, `[a-c]`, `[^a]` and `\`.
//!
//! Backtracking needs no preparation, but can take the pattern's length times the text's. A [`Glob`] reads each byte of
//! the text once. It keeps a bit for each place in the pattern that the text so far can have reached, and a byte moves
//! them all on together; a place with a star also keeps its bit.
//!
//! ```text
//! pattern    a * b c          places  0 a 1* b 2 c 3
//! "ab"                                .   1    1   .
//! "abc"                               .   1    .   1   the last bit is set, so it matches
//! ```

use crate::error::Result;

/// Redis gives up, with no match, after passing this many stars.
const MAX_STARS: usize = 1000;
/// A byte of text costs a step for each 64 bytes of the pattern.
const LONGEST: usize = 16 << 10;

/// Refuses a pattern that would be slow to match.
pub fn check(pattern: &[u8]) -> Result<()> {
    if pattern.len() > LONGEST {
        return Err(format!("ERR pattern is longer than the pattern limit of {LONGEST} bytes").into());
    }
    Ok(())
}

/// For a pattern that is tried on one text, or on a few short ones.
pub fn matches(pattern: &[u8], text: &[u8]) -> bool {
    // Preparing a pattern costs about as much as backtracking over 256 bytes can.
    if pattern.len() > 16 && text.len() > 256 {
        Glob::unchecked(pattern, false).matches(text)
    } else {
        backtrack(pattern, text)
    }
}

/// A pattern that is ready for many texts, or long ones.
#[derive(Clone, PartialEq)]
pub struct Glob {
    /// How many bytes of text it needs, which is also the number of its last place.
    len: usize,
    /// For each byte, the places that it leads on from. Like `stars`, each is a word for every 64 places.
    steps: Vec<u64>,
    stars: Vec<u64>,
}

impl Glob {
    pub fn new(pattern: &[u8], any_case: bool) -> Result<Self> {
        check(pattern).or_else(|error| if has_too_many_stars(pattern) { Ok(()) } else { Err(error) })?;
        Ok(Self::unchecked(pattern, any_case))
    }

    /// For a pattern whose length is bounded elsewhere.
    pub fn unchecked(pattern: &[u8], any_case: bool) -> Self {
        // An empty class accepts nothing.
        let pattern = if has_too_many_stars(pattern) { b"[]" } else { pattern };
        let len = items(pattern).filter(|item| *item != b"*").count();
        let words = len / 64 + 1;
        let (mut steps, mut stars, mut place) = (vec![0; 256 * words], vec![0; words], 0);
        for item in items(pattern) {
            let (word, bit) = (place / 64, 1 << (place % 64));
            let mut accept = |byte: u8| steps[usize::from(byte) * words + word] |= bit;
            match *item {
                [b'*'] => {
                    stars[word] |= bit;
                    continue;
                }
                [b'?' | b'[', ..] => {
                    (0..=255).filter(|&byte| match_one(item, byte, any_case).is_some()).for_each(accept)
                }
                [.., literal] if any_case => {
                    accept(literal.to_ascii_lowercase());
                    accept(literal.to_ascii_uppercase());
                }
                _ => accept(item[item.len() - 1]),
            }
            place += 1;
        }
        Self { len, steps, stars }
    }

    /// Matches whatever has `part` in it, in any case.
    pub fn containing(part: &[u8]) -> Self {
        let escaped = part.iter().flat_map(|&byte| [b'\\', byte]);
        Self::unchecked(&[b'*'].into_iter().chain(escaped).chain([b'*']).collect::<Vec<_>>(), true)
    }

    /// As in Redis, only the empty pattern matches empty text; KEYS and SCAN treat a lone `*` as no filter at all.
    pub fn matches(&self, text: &[u8]) -> bool {
        let last = 1 << (self.len % 64);
        match self.stars[..] {
            _ if text.len() < self.len => false,
            [stars] if text.is_empty() => stars == 0,
            [stars] => {
                let mut places = 1;
                for &byte in text {
                    places = (places & self.steps[usize::from(byte)]) << 1 | places & stars;
                    if places == 0 || places & stars & last != 0 {
                        break;
                    }
                }
                places & last != 0
            }
            _ => self.reach(text)[self.len / 64] & last != 0,
        }
    }

    /// The places that all of `text` leads to.
    fn reach(&self, text: &[u8]) -> Vec<u64> {
        let mut places = vec![0; self.stars.len()];
        places[0] = 1;
        for &byte in text {
            let (steps, mut carry, mut any) = (&self.steps[usize::from(byte) * places.len()..], 0, 0);
            for ((word, steps), stars) in places.iter_mut().zip(steps).zip(&self.stars) {
                let moving = *word & steps;
                *word = moving << 1 | carry | *word & stars;
                (carry, any) = (moving >> 63, any | *word);
            }
            if any == 0 {
                break;
            }
        }
        places
    }
}

/// A pattern's stars, and its parts that each accept one byte.
fn items(mut pattern: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let rest = match pattern {
            [] => return None,
            [b'[', b'^', class @ ..] | [b'[', class @ ..] => match_class(class, 0, false).1,
            [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
        };
        pattern.split_off(..pattern.len() - rest.len())
    })
}

/// A run of stars counts once, and not at all at the end.
fn has_too_many_stars(pattern: &[u8]) -> bool {
    let mut previous = &b""[..];
    let mut follows_star = |item| std::mem::replace(&mut previous, item) == b"*" && item != b"*";
    pattern.len() > MAX_STARS && items(pattern).filter(|&item| follows_star(item)).count() > MAX_STARS
}

fn backtrack(pattern: &[u8], text: &[u8]) -> bool {
    if text.is_empty() {
        return pattern.is_empty();
    }
    let (mut pattern, mut text) = (pattern, text);
    // Only the last star ever needs to swallow more, which keeps the worst case polynomial.
    let mut retry: Option<(&[u8], &[u8])> = None;
    let mut stars = 0;
    while let Some((&byte, text_rest)) = text.split_first() {
        if pattern.first() == Some(&b'*') {
            pattern = &pattern[pattern.iter().take_while(|&&byte| byte == b'*').count()..];
            stars += 1;
            if pattern.is_empty() || stars > MAX_STARS {
                return pattern.is_empty();
            }
            retry = Some((pattern, text_rest));
        } else if let Some(rest) = match_one(pattern, byte, false) {
            (pattern, text) = (rest, text_rest);
        } else if let Some((after_star, [_, later @ ..])) = retry {
            (pattern, text) = retry.replace((after_star, later)).unwrap_or_default();
        } else {
            return false;
        }
    }
    pattern.iter().all(|&byte| byte == b'*')
}

fn fold(byte: u8, any_case: bool) -> u8 {
    if any_case { byte.to_ascii_lowercase() } else { byte }
}

/// The rest of the pattern, if its first item accepts `byte`.
#[inline]
fn match_one(pattern: &[u8], byte: u8, any_case: bool) -> Option<&[u8]> {
    match pattern {
        [] => None,
        [b'?', rest @ ..] => Some(rest),
        [b'[', b'^', class @ ..] => {
            Some(match_class(class, byte, any_case)).filter(|(found, _)| !found).map(|(_, rest)| rest)
        }
        [b'[', class @ ..] => {
            Some(match_class(class, byte, any_case)).filter(|(found, _)| *found).map(|(_, rest)| rest)
        }
        [b'\\', literal, rest @ ..] | [literal, rest @ ..] => {
            (fold(*literal, any_case) == fold(byte, any_case)).then_some(rest)
        }
    }
}

/// Whether the class lists `byte`, and the pattern after it. A class left open runs to the pattern's end.
fn match_class(mut class: &[u8], byte: u8, any_case: bool) -> (bool, &[u8]) {
    let mut found = false;
    loop {
        let (from, to, rest) = match class {
            [] => return (found, class),
            [b'\\', literal, rest @ ..] => (literal, literal, rest),
            [b']', rest @ ..] => return (found, rest),
            [from, b'-', to, rest @ ..] => (from, to, rest),
            [literal, rest @ ..] => (literal, literal, rest),
        };
        // Redis compares signed chars, and takes a range either way round.
        // An escaped letter keeps its case.
        let (from, to) = (from.cast_signed(), to.cast_signed());
        let any_case = any_case && !matches!(class, [b'\\', _, ..]);
        let folded = |it: i8| fold(it.cast_unsigned(), any_case).cast_signed();
        found |= (folded(from.min(to))..=folded(from.max(to))).contains(&folded(byte.cast_signed()));
        class = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::{Glob, backtrack, matches};
    use crate::random::Random;

    #[test]
    fn each_kind_of_item() {
        for (pattern, yes, no) in [
            ("u*:?", "user:1", "user:12"),
            ("*a*b", "xaxbab", "xaxba"),
            ("[c-a]x", "bx", "dx"),
            ("[^a-c]", "d", "a"),
            (r"\*[\]]", "*]", "a]"),
            ("a[bc", "ac", "a["),
            ("a**", "a", ""),
            ("a\\", "a\\", "a"),
        ] {
            assert!(matches(pattern.as_bytes(), yes.as_bytes()), "{pattern} {yes}");
            assert!(!matches(pattern.as_bytes(), no.as_bytes()), "{pattern} {no}");
        }
    }

    #[test]
    fn many_stars_do_not_explode() {
        assert!(!matches(format!("{}b", "a*".repeat(60)).as_bytes(), &[b'a'; 200]));
    }

    #[test]
    fn a_prepared_pattern_agrees_with_backtracking() {
        let (mut random, mut matched) = (Random::new(1), 0);
        for round in 0..6000 {
            let mut pick = |letters: &[u8], most| -> Vec<u8> {
                (0..random.below(most)).map(|_| letters[random.below(letters.len())]).collect()
            };
            // The padding moves the rest across the end of a word.
            let padding = vec![b'a'; [0, 60, 125][round % 3]];
            let pattern = [padding.clone(), pick(b"aab***??[]^-\\\xff", 8)].concat();
            let text = [padding, pick(b"aab*]-\\\xff", 6)].concat();
            let expected = backtrack(&pattern, &text);
            assert_eq!(Glob::unchecked(&pattern, false).matches(&text), expected, "{pattern:?} {text:?}");
            matched += usize::from(expected);
        }
        assert!(matched > 300, "{matched}");
    }

    #[test]
    fn both_ways_give_up_at_the_same_star() {
        for (stars, end, expected) in [(1000, "", true), (1000, "*", true), (1001, "", false)] {
            let (pattern, text) = ("**a".repeat(stars) + end, [b'a'; 1002]);
            assert_eq!([backtrack, matches].map(|way| way(pattern.as_bytes(), &text)), [expected; 2]);
        }
    }

    #[test]
    fn a_part_is_found_in_any_case_and_has_no_wildcards() {
        let glob = Glob::containing(b"a*B");
        assert_eq!([&b"xA*by"[..], b"a*b", b"axb", b""].map(|text| glob.matches(text)), [true, true, false, false]);
    }
}
