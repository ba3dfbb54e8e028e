//! Finds commands in a byte stream without copying them.

use super::args::{Args, Request, Span};
use crate::error::{Error, Result};
use crate::number::parse_int;
use glasskey_protocol::words;

/// The longest inline command or length line.
const MAX_LINE: usize = 64 * 1024;
const STRANGER_WORDS: usize = 10;
const STRANGER_BYTES: u64 = 16 << 10;

/// Remembers how far it has read into an unfinished command, so that one arriving in many pieces is read once.
#[derive(Default)]
pub struct Parser {
    /// The client has yet to log in, and so may send only small commands.
    pub(crate) stranger: bool,
    spans: Vec<Span>,
    /// Arguments still to come; zero between commands.
    missing: usize,
    at: usize,
    inline: Request,
}

pub enum Parsed<'a> {
    /// The command's words (none for a blank line), and how many bytes it took.
    Command(Args<'a>, usize),
    /// Call again with the same bytes and more.
    Partial,
}

impl Parser {
    /// Reads the command at the start of `input`. After an error the connection must close.
    #[inline]
    pub fn parse<'a>(&'a mut self, input: &'a [u8], max_bulk: u64) -> Result<Parsed<'a>> {
        if self.missing == 0 {
            match input.first() {
                None => return Ok(Parsed::Partial),
                Some(b'*') => {}
                Some(_) => return self.parse_inline(input),
            }
            let Some((count, next)) = length_line(input, 0, "ERR Protocol error: too big mbulk count string")? else {
                return Ok(Parsed::Partial);
            };
            let count = count.filter(|&count| count <= i32::MAX.into());
            self.missing = count.ok_or(Error::new("ERR Protocol error: invalid multibulk length"))?.max(0) as usize;
            if self.stranger && self.missing > STRANGER_WORDS {
                return Err(Error::new("ERR Protocol error: unauthenticated multibulk length"));
            }
            self.at = next;
            self.spans.clear();
        }
        while self.missing > 0 {
            let Some((len, start)) = length_line(input, self.at, "ERR Protocol error: too big bulk count string")?
            else {
                return Ok(Parsed::Partial);
            };
            if input[self.at] != b'$' {
                return Err(Error::join(&[
                    b"ERR Protocol error: expected '$', got '",
                    &input[self.at..=self.at],
                    b"'",
                ]));
            }
            let len = len.and_then(|len| u64::try_from(len).ok()).filter(|&len| len <= max_bulk);
            let len = len.ok_or(Error::new("ERR Protocol error: invalid bulk length"))?;
            if len > STRANGER_BYTES && self.stranger {
                return Err(Error::new("ERR Protocol error: unauthenticated bulk length"));
            }
            if ((input.len() - start) as u64) < len + 2 {
                return Ok(Parsed::Partial);
            }
            let end = start + len as usize;
            self.spans.push((start, end));
            self.at = end + 2;
            self.missing -= 1;
        }
        Ok(Parsed::Command(Args::new(input, &self.spans), self.at))
    }

    fn parse_inline(&mut self, input: &[u8]) -> Result<Parsed<'_>> {
        let Some(end) = input.iter().position(|&byte| byte == b'\n') else {
            let too_long = input.len() > MAX_LINE;
            return if too_long {
                Err(Error::new("ERR Protocol error: too big inline request"))
            } else {
                Ok(Parsed::Partial)
            };
        };
        let words =
            words::split(&input[..end]).map_err(|_| Error::new("ERR Protocol error: unbalanced quotes in request"))?;
        self.inline.clear();
        words.iter().for_each(|word| self.inline.push(&word.bytes));
        Ok(Parsed::Command(self.inline.args(), end + 1))
    }
}

/// Reads the line at `at`, such as `$12\r\n`: its number if it has one, and where the next line starts.
#[inline]
fn length_line(input: &[u8], at: usize, too_long: &'static str) -> Result<Option<(Option<i64>, usize)>> {
    match input[at..] {
        [b'$' | b'*', digit @ b'0'..=b'9', b'\r', _, ..] => Ok(Some((Some((digit - b'0').into()), at + 4))),
        [b'$' | b'*', tens @ b'1'..=b'9', ones @ b'0'..=b'9', b'\r', _, ..] => {
            Ok(Some((Some(((tens - b'0') * 10 + (ones - b'0')).into()), at + 5)))
        }
        _ => any_length_line(input, at, too_long),
    }
}

fn any_length_line(input: &[u8], at: usize, too_long: &'static str) -> Result<Option<(Option<i64>, usize)>> {
    let line = &input[at..];
    match line.iter().position(|&byte| byte == b'\r') {
        Some(end) if end + 2 <= line.len() => Ok(Some((line.get(1..end).and_then(parse_int), at + end + 2))),
        None if line.len() > MAX_LINE => Err(Error::new(too_long)),
        _ => Ok(None),
    }
}
