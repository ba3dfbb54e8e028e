//! One command: its words, without a trailing comment, and whether it is only a template.

use super::odd::{self, Class};
use super::{Vocabulary, is_among, is_cjk, looks};
use crate::hint::hint;
use crate::syntax::{self, Node};
use crate::words::{self, Escapes, SplitError};
use std::borrow::Cow;
use std::ops::Range;

/// Tutorials put a reply or a remark after these, but they may as well be data.
const ARROWS: &str = "=> ==> -> --> <- <-- -- → /* (integer) (nil) (error)";
/// Placeholders may be named so whatever the command.
const PLACEHOLDERS: &str =
    "key keys value val name field member id number seconds bytes password username host port your option options";
/// A longer command is not matched against its grammar.
const MOST_MATCHED: usize = 64;

/// Why a file's line may not mean what it seems to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Quote(SplitError),
    /// It was replaced, but the line would have run with it too.
    Odd(char),
    /// What was taken for a comment could be a hashtag.
    Hashtag,
}

#[derive(Default)]
pub struct Statement {
    text: String,
    /// The arguments end to end; and for each its spelling's place in the text, and where it ends here.
    bytes: Vec<u8>,
    words: Vec<(Range<usize>, usize)>,
    placeholder: Option<Range<usize>>,
    pub doubt: Option<Doubt>,
    pub(super) had_comment: bool,
    pub(super) oddities: Vec<char>,
}

/// What a command's grammar makes of its first few words.
#[derive(Clone, Copy)]
struct Fit {
    may_end: bool,
    takes_data: bool,
}

impl Statement {
    pub fn new(text: &str, vocabulary: Vocabulary) -> Self {
        let mut statement = Self::default();
        statement.set(text, vocabulary);
        statement
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn arguments(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.words.len()).map(|index| self.argument(index))
    }

    /// Where the first thing to fill in is, if this is a template.
    pub fn placeholder(&self) -> Option<Range<usize>> {
        self.placeholder.clone()
    }

    /// Empty past the last.
    pub(super) fn argument(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).and_then(|before| self.words.get(before)).map_or(0, |word| word.1);
        self.words.get(index).map_or(b"", |word| &self.bytes[start..word.1])
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether it is this command, which has no subcommands.
    pub(super) fn is(&self, name: &str) -> bool {
        self.argument(0).eq_ignore_ascii_case(name.as_bytes())
    }

    fn spelling(&self, index: usize) -> &str {
        &self.text[self.words[index].0.clone()]
    }

    /// Takes the place of the last command, whose buffers it keeps.
    pub(super) fn set(&mut self, text: &str, vocabulary: Vocabulary) {
        let (text, mut oddities) = (text.trim_ascii_start(), Vec::new());
        if text.is_ascii() {
            text.clone_into(&mut self.text);
        } else {
            (self.text, oddities) = odd::mend(text, false);
        }
        (self.doubt, self.had_comment, self.placeholder) = (None, false, None);
        self.bytes.clear();
        self.words.clear();
        self.oddities.clear();
        let (mut end, mut may_be_template) = (0, false);
        loop {
            let rest = self.text[end..].trim_ascii_start();
            let may_be_mark = matches!(rest.as_bytes(), [b'#' | b'/' | b'=' | b'-' | b'<' | b'(' | 0xe2, ..]);
            if end > 0 && may_be_mark && self.ends_at(end, vocabulary) {
                self.had_comment = true;
                break;
            }
            match words::read(self.text.as_bytes(), end, &mut self.bytes) {
                Ok(Some(span)) => {
                    may_be_template |= self.text.as_bytes()[span.clone()]
                        .iter()
                        .any(|byte| matches!(byte, b'[' | b'<' | b'|' | b'.' | 0xe2));
                    end = span.end;
                    self.words.push((span, self.bytes.len()));
                }
                Ok(None) => break,
                Err(error) => {
                    (self.doubt, end) = (Some(Doubt::Quote(error)), self.text.len());
                    break;
                }
            }
        }
        // With an odd character at its name, the line could not have been meant as it was.
        let name_end = self.words.first().map_or(0, |word| word.0.end);
        let was_broken = oddities.first().is_some_and(|first| first.mended_at <= name_end);
        for oddity in oddities.iter().filter(|oddity| !self.had_comment || oddity.mended_at <= end) {
            self.oddities.push(oddity.character);
            let is_trailing = oddity.mended_at >= end && oddity.character == '\u{a0}';
            if oddity.class == Class::Quote || !was_broken && !is_trailing {
                self.doubt.get_or_insert(Doubt::Odd(oddity.character));
            }
        }
        self.text.truncate(end);
        if may_be_template {
            self.placeholder = self.find_placeholder(vocabulary);
        }
    }

    /// The command's notation, and how many words come before its arguments.
    fn notation<'a>(&self, vocabulary: Vocabulary<'a>) -> Option<(&'a str, usize)> {
        let at = usize::from(self.argument(0).iter().all(u8::is_ascii_digit));
        let (name, next) = (self.argument(at), self.argument(at + 1));
        let own = vocabulary(name)?;
        let inner = own.is_empty().then(|| vocabulary(&[name, next].join(&b'|'))).flatten();
        Some(inner.map_or((own, at + 1), |inner| (inner, at + 2)))
    }

    /// None for a command that the table lacks.
    fn fit(&self, vocabulary: Vocabulary) -> Option<Fit> {
        let (notation, skipped) = self.notation(vocabulary)?;
        if self.words.len() > MOST_MATCHED {
            return Some(Fit { may_end: true, takes_data: true });
        }
        let end = Node::Token("\n".into());
        let grammar = Node::Sequence(Vec::from_iter(
            syntax::parse(notation).ok().filter(|_| !notation.is_empty()).into_iter().chain([end.clone()]),
        ));
        let next = hint(&grammar, &self.arguments().skip(skipped).collect::<Vec<_>>()).next;
        Some(Fit {
            may_end: next.contains(&&end),
            takes_data: next.iter().any(|node| matches!(node, Node::Argument { .. })),
        })
    }

    /// Whether it is a well-formed command, or a template for one.
    pub fn fits(&self, vocabulary: Vocabulary) -> bool {
        self.placeholder.is_some() || self.fit(vocabulary).is_some_and(|fit| fit.may_end)
    }

    /// Whether a comment comes after the words so far, which end at `end`.
    fn ends_at(&mut self, end: usize, vocabulary: Vocabulary) -> bool {
        let rest = self.text[end..].trim_ascii_start();
        let (word, after) = super::first_word(rest);
        let glued = word.strip_prefix('#').or(word.strip_prefix("//")).map(|text| text.trim_start_matches(['#', '/']));
        let is_arrow = is_among(word, ARROWS);
        // SORT's `GET #` stands for the element itself.
        let last = self.words.len() - 1;
        if glued.is_none() && !is_arrow || word == "#" && last > 1 && self.argument(last).eq_ignore_ascii_case(b"get") {
            return false;
        }
        let gap = &self.text[end..self.text.len() - rest.len()];
        let is_set_apart = gap != " " && !gap.contains('\n');
        let Fit { may_end, takes_data } = self.fit(vocabulary).unwrap_or(Fit { may_end: true, takes_data: true });
        match glued {
            _ if !takes_data => may_end || !after.is_empty() || glued.is_some_and(|text| !text.is_empty()),
            Some("" | "=>") => !after.is_empty() && (may_end || is_set_apart),
            _ if !may_end => false,
            _ if is_set_apart => {
                !after.is_empty() || glued.is_some_and(|text| text.starts_with(is_cjk)) || !self.has_hashtag()
            }
            Some(text) if (text.starts_with(is_cjk) || looks::has_common_words(after)) && !self.has_hashtag() => {
                self.doubt = Some(Doubt::Hashtag);
                true
            }
            _ => false,
        }
    }

    fn has_hashtag(&self) -> bool {
        self.spelling(self.words.len() - 1).starts_with('#')
    }

    /// Brackets alone prove nothing: `[1,2]` and `<b>` are data. What is in them must be named as an argument is.
    fn find_placeholder(&self, vocabulary: Vocabulary) -> Option<Range<usize>> {
        let (notation, skipped) = self.notation(vocabulary)?;
        let is_argument = |name: &str| {
            let name =
                name.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'N' && name.starts_with(char::is_lowercase));
            let mut names = notation.split(|c: char| !c.is_ascii_alphanumeric());
            name.len() > 1 && (is_among(name, PLACEHOLDERS) || names.any(|known| known.eq_ignore_ascii_case(name)))
        };
        let is_named = |text: &str| {
            let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-|.".contains(&byte));
            is_plain && text.split(['_', '-', '|', '.']).any(is_argument)
        };
        let is_dots = |word: &str| matches!(word.trim_end_matches(']'), "..." | ".." | "…");
        let last_bracket = self.words.iter().rposition(|(span, _)| self.text[span.clone()].ends_with(']'));
        (skipped..self.words.len()).find_map(|index| {
            let (word, span) = (self.spelling(index), self.words[index].0.clone());
            if word.ends_with(['"', '\'']) {
                return None;
            }
            if let Some((before, rest)) = word.split_once('<')
                && let Some((name, after)) = rest.split_once('>')
                && (is_named(name) || name.starts_with(is_cjk))
                && !after.contains("</")
            {
                return Some(span.start + before.len()..span.end - after.len());
            }
            if let Some(inner) = word.strip_prefix('[')
                && last_bracket.is_some_and(|last| last >= index)
                && (is_named(inner.trim_matches(['[', ']']))
                    || (index + 1..self.words.len()).take(3).any(|at| self.spelling(at) == "...]"))
            {
                let mut depth = 0;
                let closes = |c| {
                    depth += i32::from(c == '[') - i32::from(c == ']');
                    depth == 0
                };
                return Some(
                    span.start..self.text[span.start..].find(closes).map_or(self.text.len(), |at| span.start + at + 1),
                );
            }
            let is_choice = word.contains('|')
                && notation.contains('|')
                && word
                    .split('|')
                    .all(|token| token.len() > 1 && notation.contains(token) && !token.contains(char::is_lowercase));
            let trails_off = is_dots(word)
                && index > skipped + 1
                && is_named(self.spelling(skipped))
                && is_named(self.spelling(index - 1))
                || is_dots(word)
                    && index == skipped + 1
                    && is_named(self.spelling(skipped))
                    && notation.starts_with("key...");
            (is_choice || trails_off).then_some(span)
        })
    }
}

/// As [`words::quote`], but also quotes a word that a paste or an import could take for a comment, a placeholder or
/// a slip.
#[inline]
pub fn spell(word: &[u8]) -> Cow<'_, str> {
    let is_plain = word.first().is_some_and(u8::is_ascii_alphanumeric)
        && word.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'_' | b'-' | b'.'));
    if is_plain { String::from_utf8_lossy(word) } else { spell_carefully(word).into() }
}

fn spell_carefully(word: &[u8]) -> String {
    let plain = words::quote(word);
    if plain.ends_with(['"', '\'']) {
        return plain;
    }
    let misleads = plain.starts_with(['#', '[', '\\'])
        || plain.starts_with("//")
        || plain.starts_with("..")
        || plain.contains(['<', '|', '…'])
        || is_among(&plain, ARROWS)
        || !plain.is_ascii() && !odd::mend(&plain, false).1.is_empty();
    if misleads { words::double_quoted(word, Escapes::Readable) } else { plain }
}
