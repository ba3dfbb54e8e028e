//! A command's arguments, borrowed from the bytes that carried them.

use crate::error::{Error, Result};
use crate::number::parse_int;
use crate::types::bytes::append;
use std::ops::{Deref, RangeInclusive};

/// An argument's start and end in its buffer.
pub(super) type Span = (usize, usize);

/// A cursor over arguments. It is an iterator, and cheap to clone for a second pass.
#[derive(Clone, Default)]
pub struct Args<'a> {
    bytes: &'a [u8],
    spans: &'a [Span],
    /// All the command's words, wherever the cursor is.
    whole: &'a [Span],
}

impl<'a> Args<'a> {
    pub(super) fn new(bytes: &'a [u8], spans: &'a [Span]) -> Self {
        Self { bytes, spans, whole: spans }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The argument this far ahead of the cursor.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a [u8]> {
        self.spans.get(index).map(|&(start, end)| &self.bytes[start..end])
    }

    /// A word of the whole command as it was sent: 0 is its name, 1 a subcommand's.
    pub fn named(&self, index: usize) -> &'a [u8] {
        self.whole().get(index).unwrap_or_default()
    }

    /// The whole command, wherever the cursor is.
    pub fn whole(&self) -> Self {
        Self::new(self.bytes, self.whole)
    }

    /// The next argument, or a syntax error.
    #[inline]
    pub fn word(&mut self) -> Result<&'a [u8]> {
        self.next().ok_or(Error::SYNTAX)
    }

    pub fn int(&mut self) -> Result<i64> {
        int_arg(self.word()?)
    }

    /// The next argument in lower case, for an option loop: `while let Some(option) = args.keyword()`.
    pub fn keyword(&mut self) -> Option<Keyword<'a>> {
        self.next().map(Keyword::new)
    }

    /// Takes the next argument if it is this lower-case keyword.
    pub fn flag(&mut self, keyword: &str) -> bool {
        let found = self.get(0).is_some_and(|word| *Keyword::new(word) == *keyword.as_bytes());
        if found {
            self.next();
        }
        found
    }

    /// Takes the next `count` arguments, if there are so many.
    pub fn split(&mut self, count: usize) -> Option<Self> {
        let (spans, rest) = self.spans.split_at_checked(count)?;
        self.spans = rest;
        Some(Self { spans, ..*self })
    }

    /// The rest, two at a time. An odd one at the end is left out.
    pub fn pairs(mut self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + Clone {
        std::iter::from_fn(move || Some((self.next()?, self.next()?)))
    }

    /// A syntax error if any argument is left.
    pub fn end(&self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { Err(Error::SYNTAX) }
    }

    /// The bytes from the first remaining argument to the last, framing included.
    #[inline]
    pub fn size(&self) -> usize {
        self.spans.first().zip(self.spans.last()).map_or(0, |(first, last)| last.1 - first.0)
    }

    /// Whether CRLF follows each argument. The parser passes over those two bytes unseen, as Redis does.
    pub fn are_framed(&self) -> bool {
        self.spans.iter().all(|&(_, end)| self.bytes[end..].starts_with(b"\r\n"))
    }

    /// Appends the arguments as a command in RESP.
    pub fn write(self, bytes: &mut Vec<u8>) {
        super::write_header(bytes, b'*', self.len());
        self.for_each(|word| super::write_bulk(bytes, word));
    }
}

impl<'a> Iterator for Args<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let &(start, end) = self.spans.split_off_first()?;
        Some(&self.bytes[start..end])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.spans.len(), Some(self.spans.len()))
    }
}

impl DoubleEndedIterator for Args<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let &(start, end) = self.spans.split_off_last()?;
        Some(&self.bytes[start..end])
    }
}

impl ExactSizeIterator for Args<'_> {}

pub fn int_arg(word: &[u8]) -> Result<i64> {
    parse_int(word).ok_or(Error::NOT_INTEGER)
}

/// An integer, with Redis's usual error for one outside `range`.
pub fn int_arg_in(word: &[u8], range: RangeInclusive<i64>) -> Result<i64> {
    let number = int_arg(word)?;
    if !range.contains(&number) {
        return Err(
            format!("ERR value is out of range, value must between {} and {}", range.start(), range.end()).into()
        );
    }
    Ok(number)
}

/// An argument in lower case, to match on: `match &*option { b"nx" => ..., _ => ... }`.
pub struct Keyword<'a> {
    /// The argument as it was sent, for an error that quotes it.
    pub raw: &'a [u8],
    lower: [u8; 32],
    len: usize,
}

impl<'a> Keyword<'a> {
    /// No keyword is as long as the buffer, so a word that is cut short matches none. As in C, it ends at a NUL.
    pub fn new(raw: &'a [u8]) -> Self {
        let mut keyword = Self { raw, lower: [0; 32], len: 0 };
        while let (Some(to), Some(from @ 1..)) = (keyword.lower.get_mut(keyword.len), raw.get(keyword.len)) {
            *to = from.to_ascii_lowercase();
            keyword.len += 1;
        }
        keyword
    }
}

impl Deref for Keyword<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.lower[..self.len]
    }
}

/// A command that outlives the buffer it came in: queued, blocked, or made by the engine.
#[derive(Clone, Default)]
pub struct Request {
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

impl Request {
    pub fn push(&mut self, word: &[u8]) {
        self.spans.push((self.bytes.len(), self.bytes.len() + word.len()));
        append(&mut self.bytes, word);
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
    }

    /// All its words, the command's name first.
    pub fn args(&self) -> Args<'_> {
        Args::new(&self.bytes, &self.spans)
    }
}

impl<'a> FromIterator<&'a [u8]> for Request {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(words: I) -> Self {
        let mut request = Self::default();
        words.into_iter().for_each(|word| request.push(word));
        request
    }
}
