//! Characters that pass for a space, a quote or a sign, or for nothing, and that Redis takes as part of a word. Web
//! pages, phones and input methods put them in. Between straight quotes they are data, and are never reported.

use super::is_cjk;
use crate::words::straightened;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Space,
    Invisible,
    Quote,
    Dash,
    /// A full-width letter, digit or sign in a word that is otherwise ASCII.
    FullWidth,
}

impl Class {
    pub fn of(character: char) -> Option<Self> {
        Some(match character {
            _ if character.is_ascii() => return None,
            _ if character.is_whitespace() => Self::Space,
            _ if straightened(character).is_some() => Self::Quote,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' => {
                Self::Invisible
            }
            '\u{2010}'..='\u{2015}' | '−' => Self::Dash,
            '！'..='～' | '。' => Self::FullWidth,
            _ => return None,
        })
    }

    /// Whether it changes where words begin and end, or cannot be seen. The others may well be meant.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Space | Self::Invisible | Self::Quote)
    }
}

/// The ASCII for a full-width character. Any other stays as it is.
pub fn narrowed(character: char) -> char {
    match character {
        '。' => '.',
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Oddity {
    pub character: char,
    pub class: Class,
    /// Its byte in the text, and that of its replacement in the mended text.
    pub at: usize,
    pub mended_at: usize,
}

/// Replaces the odd characters of one command, and lists them. Full-width ones in arguments stay unless `narrow`.
pub fn mend(text: &str, narrow: bool) -> (String, Vec<Oddity>) {
    let mut mender = Mender { text, at: 0, out: String::with_capacity(text.len()), found: Vec::new() };
    let mut is_name = true;
    while let Some(first) = mender.peek() {
        match Class::of(first) {
            Some(Class::Space) => mender.replace(" "),
            Some(Class::Invisible) => mender.replace(""),
            Some(Class::Quote) => mender.curly_quotation(first),
            _ if first.is_ascii_whitespace() => mender.keep(),
            _ => mender.word(std::mem::take(&mut is_name) || narrow),
        }
    }
    (mender.out, mender.found)
}

struct Mender<'a> {
    text: &'a str,
    at: usize,
    out: String,
    found: Vec<Oddity>,
}

impl<'a> Mender<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn keep(&mut self) {
        self.keep_to(self.at + self.peek().map_or(0, char::len_utf8));
    }

    fn keep_to(&mut self, end: usize) {
        self.out.push_str(&self.text[self.at..end]);
        self.at = end;
    }

    fn replace(&mut self, with: &str) {
        let Some(character) = self.peek() else { return };
        if let Some(class) = Class::of(character) {
            self.found.push(Oddity { character, class, at: self.at, mended_at: self.out.len() });
        }
        self.out.push_str(with);
        self.at += character.len_utf8();
    }

    fn replace_with(&mut self, character: char) {
        self.replace(character.encode_utf8(&mut [0; 4]));
    }

    fn word(&mut self, narrow: bool) {
        let is_end = |c: char| c.is_ascii_whitespace() || c == '"' || c == '\'' || Class::of(c) == Some(Class::Space);
        let word = self.rest().split(is_end).next().unwrap_or_default();
        let (start, end) = (self.at, self.at + word.len());
        let is_latin = word.chars().all(|c| c.is_ascii() || Class::of(c).is_some());
        while let Some(character) = self.peek().filter(|_| self.at < end) {
            let after = &self.rest()[character.len_utf8()..];
            let leads = self.at == start || self.at == start + 1 && word.starts_with('(');
            match Class::of(character) {
                // Emoji and Persian are spelled with joiners.
                Some(Class::Invisible) if is_latin || !matches!(character, '\u{200c}' | '\u{200d}') => self.replace(""),
                Some(Class::Dash) if leads && after.starts_with(|c: char| c.is_ascii_alphanumeric()) => {
                    let is_option = !after.starts_with(|c: char| c.is_ascii_digit()) && !after.starts_with("inf");
                    self.replace(if character == '—' && is_option { "--" } else { "-" });
                }
                Some(Class::FullWidth) if narrow && is_latin => self.replace_with(narrowed(character)),
                _ => self.keep(),
            }
        }
        if let Some(quote @ ('"' | '\'')) = self.peek() {
            self.straight_quotation(quote);
        }
    }

    fn straight_quotation(&mut self, quote: char) {
        self.keep();
        let mut characters = self.rest().char_indices();
        while let Some((at, character)) = characters.next() {
            if character == quote {
                return self.keep_to(self.at + at + 1);
            } else if character == '\\' && (quote == '"' || self.rest()[at + 1..].starts_with('\'')) {
                characters.next();
            }
        }
        // It is never closed, unless by the only curly quote in it.
        let mut curly = self.rest().char_indices().filter(|&(_, c)| straightened(c) == Some(quote));
        if let (Some((at, _)), None) = (curly.next(), curly.next())
            && self.closing(quote) == Some(self.at + at)
        {
            self.keep_to(self.at + at);
            return self.replace_with(quote);
        }
        self.keep_to(self.text.len());
    }

    /// The next quote of this family that ends a word.
    fn closing(&self, quote: char) -> Option<usize> {
        let rest = self.rest();
        let closes = |&(at, c): &(usize, char)| {
            (c == quote || straightened(c) == Some(quote))
                && !rest[..at].ends_with('\\')
                && rest[at + c.len_utf8()..].chars().next().is_none_or(char::is_whitespace)
        };
        rest.char_indices().find(closes).map(|(at, _)| self.at + at)
    }

    fn curly_quotation(&mut self, opening: char) {
        let quote = straightened(opening).unwrap_or('"');
        // In Chinese a quotation may begin a longer word.
        let word = self.rest().split(char::is_whitespace).next().unwrap_or_default();
        let is_phrase = word.matches(|c| straightened(c).is_some()).count() == 2 && word.ends_with(is_cjk);
        if is_phrase {
            return self.word(false);
        }
        self.replace_with(quote);
        let end = self.closing(quote).unwrap_or(self.text.len());
        // Whatever curled the outer quotes did the same to those of the JSON or Lua between them.
        let inner = &self.text[self.at..end];
        let is_code =
            inner.match_indices(|c| straightened(c).is_some()).any(|(at, _)| inner[..at].ends_with(['(', '{', '[']));
        while let Some(character) = self.peek().filter(|_| self.at < end) {
            let plain = straightened(character).filter(|_| is_code).unwrap_or(character);
            if plain == quote && !self.out.ends_with('\\') {
                self.out.push('\\');
            }
            if plain == character { self.keep() } else { self.replace_with(plain) }
        }
        if self.peek().is_some() {
            self.replace_with(quote);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mends_what_pages_phones_and_input_methods_put_in() {
        for (text, mended) in [
            ("SET\u{a0}k\u{3000}v\u{202f}NX", "SET k v NX"),
            ("\u{feff}GET\u{200b} us\u{ad}er\u{200d}:1\u{200e}", "GET user:1"),
            ("SET k “a\u{a0}b” NX", "SET k \"a\u{a0}b\" NX"),
            ("MSET a ‘it’s’ b ＂你好＂ c ”x” d “5″", "MSET a 'it’s' b \"你好\" c \"x\" d \"5\""),
            ("MSET a “x\" b \"y”", "MSET a \"x\" b \"y\""),
            ("SET j ‘{“id”:5}’", "SET j '{\"id\":5}'"),
            ("SET j “{“id”:5}”", r#"SET j "{\"id\":5}""#),
            ("EVAL “return redis.call(‘get’,KEYS[1])” 1 k", "EVAL \"return redis.call('get',KEYS[1])\" 1 k"),
            ("ZRANGE z (–5 −inf —raw", "ZRANGE z (-5 -inf --raw"),
            ("ＳＥＴ user：1 １。５", "SET user:1 1.5"),
            ("GET “a", "GET \"a"),
        ] {
            assert_eq!(mend(text, true).0, mended);
        }
    }

    #[test]
    fn data_is_left_alone() {
        for text in [
            "SET k \"a\u{a0}\\\"\u{3000}“b” \u{200b}\" NX",
            "SET k 'it\\'s\u{a0}–1：'",
            "SET k it’s 1914–1918 — 你好，世界！ 他说“好” “好”的",
            "SET family 👨\u{200d}👩\u{200d}👧",
            "SET k \"he said “no”",
        ] {
            assert_eq!(mend(text, true), (text.into(), vec![]));
        }
        assert_eq!(mend("ＧＥＴ user：1", false).0, "GET user：1");
    }
}
