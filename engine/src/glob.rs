//! The patterns of KEYS, SCAN, PSUBSCRIBE and CONFIG GET: `*`, `?`, `[a-c]`, `[^a]` and `\`.

/// Redis gives up, with no match, after passing this many stars.
const MAX_STARS: usize = 1000;

/// As in Redis, only the empty pattern matches empty text; KEYS and SCAN treat a lone `*` as no filter at all.
pub fn matches(pattern: &[u8], text: &[u8]) -> bool {
    search(pattern, text, false)
}

pub fn matches_in_any_case(pattern: &[u8], text: &[u8]) -> bool {
    search(pattern, text, true)
}

fn search(pattern: &[u8], text: &[u8], any_case: bool) -> bool {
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
        } else if let Some(rest) = match_one(pattern, byte, any_case) {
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
    use super::matches;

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
}
