//! Lays JSON out afresh by moving only its white space, so that numbers, escapes and keys stay as they were written.

/// Deeper levels are indented no further, or `[[[[…` would grow with the square of its length.
const DEEPEST_INDENT: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Value,
    Key,
    Colon,
    Comma,
}

/// The tokens of `text`, or the offset at which it stops being JSON. If it `is_cut`, it may end anywhere.
pub fn tokens(text: &str, is_cut: bool) -> Result<Vec<&str>, usize> {
    let (mut tokens, mut open, mut expected, mut rest) = (Vec::new(), Vec::new(), Expected::Value, text);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let at = text.len() - rest.len();
        let Some(&first) = rest.as_bytes().first() else {
            return if is_cut || (open.is_empty() && expected == Expected::Comma) { Ok(tokens) } else { Err(at) };
        };
        let length = match first {
            b'{' | b'}' | b'[' | b']' | b':' | b',' => Some(1),
            b'"' => string_length(rest.as_bytes()).map_err(|offset| at + offset)?,
            _ => rest.find([' ', '\t', '\r', '\n', ',', ']', '}']).or((!is_cut).then_some(rest.len())),
        };
        let Some(length) = length else {
            let fits = expected == Expected::Value && (first == b'"' || begins_literal(rest))
                || expected == Expected::Key && first == b'"';
            tokens.push(rest);
            return if is_cut && fits { Ok(tokens) } else { Err(at) };
        };
        let (token, just_opened) = (&rest[..length], matches!(tokens.last(), Some(&("{" | "["))));
        expected = match (first, expected) {
            (b'{' | b'[', Expected::Value) => {
                open.push(if first == b'{' { b'}' } else { b']' });
                if first == b'{' { Expected::Key } else { Expected::Value }
            }
            (b'}' | b']', _) if (just_opened || expected == Expected::Comma) && open.pop() == Some(first) => {
                Expected::Comma
            }
            (b'"', Expected::Key) => Expected::Colon,
            (b':', Expected::Colon) => Expected::Value,
            (b',', Expected::Comma) if open.last() == Some(&b'}') => Expected::Key,
            (b',', Expected::Comma) if !open.is_empty() => Expected::Value,
            (_, Expected::Value) if first == b'"' || is_literal(token) => Expected::Comma,
            _ => return Err(at),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

/// None if the string is never closed.
fn string_length(bytes: &[u8]) -> Result<Option<usize>, usize> {
    let mut at = 1;
    loop {
        at += match &bytes[at.min(bytes.len())..] {
            [] | [b'\\'] => return Ok(None),
            [b'"', ..] => return Ok(Some(at + 1)),
            [b'\\', b'u', digits @ ..] if digits.iter().take(4).all(u8::is_ascii_hexdigit) => 6,
            [b'\\', escaped, ..] if b"\"\\/bfnrt".contains(escaped) => 2,
            [b'\\' | ..b' ', ..] => return Err(at),
            _ => 1,
        };
    }
}

fn is_literal(token: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let parts = [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)];
    matches!(token, "true" | "false" | "null")
        || (parts.into_iter().all(is_digits) && (whole == "0" || !whole.starts_with('0')))
}

fn begins_literal(start: &str) -> bool {
    ["true", "false", "null"].iter().any(|word| word.starts_with(start))
        || is_literal(start)
        || is_literal(&[start, "0"].concat())
}

pub fn indented(tokens: &[&str]) -> String {
    let (mut text, mut depth, mut before) = (String::new(), 0, "");
    for &token in tokens {
        let (opened, closes) = (matches!(before, "{" | "["), matches!(token, "}" | "]"));
        depth = depth + usize::from(opened) - usize::from(closes);
        if opened != closes || before == "," {
            text.push('\n');
            text.extend(std::iter::repeat_n(' ', 2 * depth.min(DEEPEST_INDENT)));
        } else if before == ":" {
            text.push(' ');
        }
        text.push_str(token);
        before = token;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::garbling::{garbled, on_small_stack};
    use glasskey_engine::random::Random;
    use serde::de::IgnoredAny;

    #[test]
    fn only_white_space_moves() {
        let text = r#"{"z":123456789012345678,"a":[1.10,-0,1E+400,{}],"z":"\u00e9 ,:[臺\"","e":[]}"#;
        let laid_out = indented(&tokens(text, false).unwrap());
        assert!(laid_out.starts_with("{\n  \"z\": 123456789012345678,\n  \"a\": [\n    1.10,\n"), "{laid_out}");
        assert!(laid_out.ends_with("  \"e\": []\n}"));
        assert_eq!(tokens(&laid_out, false).unwrap().concat(), text);
        for end in (1..text.len()).filter(|&end| text.is_char_boundary(end)) {
            assert_eq!(tokens(&text[..end], true).unwrap().concat(), text[..end]);
            assert!(tokens(&text[..end], false).is_err());
        }
    }

    #[test]
    fn what_is_not_json_is_refused_where_it_goes_wrong() {
        let faults = ["", "[1,]", "{\"a\" 1}", "[1}", "01", "1 2", "{1:2}", "\"\\q\"", "\"\n\"", "]", "1,2", "[1.]"];
        assert_eq!(faults.map(|text| tokens(text, false)), [0, 3, 5, 2, 0, 2, 1, 1, 1, 0, 1, 1].map(Err));
    }

    #[test]
    fn the_token_that_is_cut_must_suit_its_place() {
        assert_eq!(["[1 \"a", "{1", "[INFO"].map(|text| tokens(text, true)), [3, 1, 1].map(Err));
        assert_eq!(tokens("\"a long str", true), Ok(vec!["\"a long str"]));
    }

    #[test]
    fn deep_and_long_texts_stay_in_proportion() {
        on_small_stack(|| {
            let many = |part: &str| part.repeat(200_000);
            let texts = [
                many("[") + &many("]"),
                many("{\"\":") + "0" + &many("}"),
                format!("[{}0]", many("0,")),
                format!("[\"{}\",{}{}]", many("\\u00e9"), many(" "), many("9")),
            ];
            for text in texts {
                assert!(indented(&tokens(&text, false).unwrap()).len() < 60 * text.len());
                assert!(indented(&tokens(&text[..text.len() / 2], true).unwrap()).len() < 60 * text.len());
            }
        });
    }

    fn document(depth: u32, random: &mut Random) -> String {
        const LEAVES: [&str; 8] = ["0", "-12.50e+3", "1E9", "true", "null", r#""""#, r#""臺 ]:""#, r#""\\\"\u00e9\n""#];
        let (kind, count) = (random.below(if depth == 0 { 1 } else { 3 }), random.below(4));
        let mut items = |key| (0..count).map(|_| format!("{key}{}", document(depth - 1, random))).collect::<Vec<_>>();
        match kind {
            1 => format!("[{}]", items("").join(", ")),
            2 => format!("{{{}}}", items("\"k\" :").join(",\r\n")),
            _ => LEAVES[random.below(LEAVES.len())].into(),
        }
    }

    #[test]
    fn garbled_texts_are_judged_as_another_parser_judges_them() {
        let (mut random, mut accepted) = (Random::new(1), 0);
        for _ in 0..20_000 {
            let whole = document(3, &mut random);
            let start = &whole[..whole.floor_char_boundary(random.below(whole.len()))];
            assert!(tokens(start, true).is_ok(), "{start}");

            let text = garbled(&whole, "{}[]:,\"\\ue+-.01 \t\0\u{a0}é😀", &mut random);
            assert_eq!(tokens(&text, false).is_ok(), serde_json::from_str::<IgnoredAny>(&text).is_ok(), "{text}");
            accepted += usize::from(tokens(&text, false).is_ok());
            for is_cut in [false, true] {
                match tokens(&text, is_cut) {
                    Ok(found) => assert_eq!(tokens(&indented(&found), is_cut), Ok(found), "{text}"),
                    Err(at) => assert!(text.is_char_boundary(at), "{text}"),
                }
            }
        }
        assert!((2_000..18_000).contains(&accepted), "{accepted}");
    }
}
