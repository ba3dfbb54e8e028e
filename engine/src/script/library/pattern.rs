//! Lua's patterns.
//!
//! A pattern is a straight line of items, with no alternatives and no repeated groups. So matching needs no recursion:
//! each repeated item leaves one [`Retry`] behind, and a failure takes up the latest. As in Lua, a malformed item is
//! noticed only when matching reaches it.

use std::ops::Range;

use rilua::{LuaResult, runtime_error};

use super::numeral::is_space;
use crate::script::budget;

const MAX_CAPTURES: usize = 32;
const MAX_RETRIES: usize = 200_000;

#[derive(Clone)]
pub enum Capture {
    Text(Range<usize>),
    /// `()`, counted from 0.
    Position(usize),
}

/// How far a match has come.
#[derive(Clone, Copy, Default)]
struct Progress {
    at: usize,
    item: usize,
    captures: usize,
    /// A bit for each capture that is still open.
    open: u32,
}

/// A repeated item that could match differently. `after` is the progress just past it.
struct Retry {
    after: Progress,
    kind: Repetition,
}

enum Repetition {
    /// It can give bytes back, as far as this position.
    Longest(usize),
    /// It can take more bytes of the class at this place in the pattern.
    Shortest(Range<usize>),
}

#[derive(Default)]
pub struct Matcher {
    now: Progress,
    start: usize,
    captures: Vec<Capture>,
    retries: Vec<Retry>,
}

impl Matcher {
    /// Finds the first match that starts in `starts`.
    pub fn search(&mut self, text: &[u8], pattern: &[u8], starts: Range<usize>) -> LuaResult<Option<Range<usize>>> {
        for start in starts {
            (self.start, self.now) = (start, Progress { at: start, ..Progress::default() });
            self.retries.clear();
            loop {
                if self.now.item == pattern.len() {
                    return Ok(Some(start..self.now.at));
                }
                if !self.step(text, pattern)? && !self.retry(text, pattern)? {
                    break;
                }
            }
        }
        Ok(None)
    }

    pub fn count(&self) -> usize {
        self.now.captures
    }

    /// A capture of the latest match. A pattern that has none captures the whole.
    pub fn capture(&self, index: usize) -> LuaResult<Capture> {
        match self.captures[..self.count()].get(index) {
            Some(_) if self.now.open >> index & 1 == 1 => Err(runtime_error("unfinished capture")),
            Some(capture) => Ok(capture.clone()),
            None if index == 0 => Ok(Capture::Text(self.start..self.now.at)),
            None => Err(runtime_error("invalid capture index")),
        }
    }

    /// Matches one item.
    fn step(&mut self, text: &[u8], pattern: &[u8]) -> LuaResult<bool> {
        let Progress { at, item, open, .. } = self.now;
        let rest = &text[at..];
        let (length, taken) = match pattern[item..] {
            [b'(', b')', ..] => (2, self.add_capture(Capture::Position(at))?),
            [b'(', ..] => (1, self.add_capture(Capture::Text(at..at))?),
            [b')', ..] => {
                let index = open.checked_ilog2().ok_or_else(|| runtime_error("invalid pattern capture"))?;
                if let Capture::Text(range) = &mut self.captures[index as usize] {
                    range.end = at;
                }
                self.now.open ^= 1 << index;
                (1, Some(0))
            }
            [b'$'] => (1, rest.is_empty().then_some(0)),
            [b'%', b'b', opener, closer, ..] => (4, balanced(rest, opener, closer)?),
            [b'%', b'b', ..] => return Err(runtime_error("unbalanced pattern")),
            [b'%', b'f', b'[', ..] => {
                let set = &pattern[item + 2..class_end(pattern, item + 2)?];
                let (before, after) = (text[..at].last(), rest.first());
                let is_frontier = !in_class(set, *before.unwrap_or(&0)) && in_class(set, *after.unwrap_or(&0));
                (2 + set.len(), is_frontier.then_some(0))
            }
            [b'%', b'f', ..] => return Err(runtime_error("missing '[' after '%f' in pattern")),
            [b'%', digit @ b'0'..=b'9', ..] => {
                let index = usize::from(digit.wrapping_sub(b'1'));
                if index >= self.count() || open >> index & 1 == 1 {
                    return Err(runtime_error("invalid capture index"));
                }
                let Capture::Text(earlier) = self.capture(index)? else { return Ok(false) };
                budget::spend(earlier.len())?;
                (2, rest.starts_with(&text[earlier.clone()]).then_some(earlier.len()))
            }
            _ => return self.step_class(rest, pattern),
        };
        budget::spend(length)?;
        self.now.item += length;
        self.now.at += taken.unwrap_or(0);
        Ok(taken.is_some())
    }

    fn add_capture(&mut self, capture: Capture) -> LuaResult<Option<usize>> {
        if self.count() == MAX_CAPTURES {
            return Err(runtime_error("too many captures"));
        }
        self.now.open |= u32::from(matches!(capture, Capture::Text(_))) << self.count();
        self.captures.truncate(self.count());
        self.captures.push(capture);
        self.now.captures += 1;
        Ok(Some(0))
    }

    /// Matches a class and the repetition that may follow it.
    fn step_class(&mut self, rest: &[u8], pattern: &[u8]) -> LuaResult<bool> {
        let class = self.now.item..class_end(pattern, self.now.item)?;
        let suffix = pattern.get(class.end).filter(|byte| b"?*+-".contains(byte));
        let (least, most) = match suffix {
            Some(b'?') => (0, 1),
            Some(b'*') => (0, usize::MAX),
            Some(b'+') => (1, usize::MAX),
            Some(_) => (0, 0),
            None => (1, 1),
        };
        let mut taken = 0;
        budget::spend(class.len())?;
        while taken < most && rest.get(taken).is_some_and(|&byte| in_class(&pattern[class.clone()], byte)) {
            budget::spend(class.len())?;
            taken += 1;
        }
        let floor = self.now.at + least;
        (self.now.at, self.now.item) = (self.now.at + taken, class.end + usize::from(suffix.is_some()));
        if most == 0 || taken > least {
            if self.retries.len() == MAX_RETRIES {
                return Err(runtime_error("pattern too complex"));
            }
            let kind = if most == 0 { Repetition::Shortest(class) } else { Repetition::Longest(floor) };
            self.retries.push(Retry { after: self.now, kind });
        }
        Ok(taken >= least)
    }

    /// Goes back to the latest repeated item that can match differently, if there is one.
    fn retry(&mut self, text: &[u8], pattern: &[u8]) -> LuaResult<bool> {
        while let Some(Retry { after, kind }) = self.retries.last_mut() {
            let next = match kind {
                Repetition::Longest(floor) => (after.at > *floor).then(|| after.at - 1),
                Repetition::Shortest(class) => {
                    budget::spend(class.len())?;
                    text.get(after.at).filter(|&&byte| in_class(&pattern[class.clone()], byte)).map(|_| after.at + 1)
                }
            };
            if let Some(next) = next {
                after.at = next;
                self.now = *after;
                return Ok(true);
            }
            self.retries.pop();
        }
        Ok(false)
    }
}

/// The length of `%bxy`.
fn balanced(text: &[u8], opener: u8, closer: u8) -> LuaResult<Option<usize>> {
    if text.first() != Some(&opener) {
        return Ok(None);
    }
    let mut depth = 1;
    let last = text[1..].iter().position(|&byte| {
        depth += if byte == closer { -1 } else { isize::from(byte == opener) };
        depth == 0
    });
    budget::spend(last.unwrap_or(text.len()))?;
    Ok(last.map(|last| last + 2))
}

/// Where the class at `start` ends: a byte, `.`, `%a` or `[...]`.
fn class_end(pattern: &[u8], start: usize) -> LuaResult<usize> {
    match pattern[start..] {
        [b'%'] => Err(runtime_error("malformed pattern (ends with '%')")),
        [b'%', ..] => Ok(start + 2),
        [b'[', ..] => {
            // The first member may be a `]`.
            let mut at = start + 1 + usize::from(pattern.get(start + 1) == Some(&b'^'));
            while let Some(&member) = pattern.get(at) {
                at += if member == b'%' { 2 } else { 1 };
                if pattern.get(at) == Some(&b']') {
                    return Ok(at + 1);
                }
            }
            Err(runtime_error("malformed pattern (missing ']')"))
        }
        _ => Ok(start + 1),
    }
}

fn in_class(class: &[u8], byte: u8) -> bool {
    match *class {
        [b'.'] => true,
        [b'%', name] => in_named_class(name, byte),
        [b'[', b'^', ref members @ .., _] => !in_set(members, byte),
        [b'[', ref members @ .., _] => in_set(members, byte),
        _ => class[0] == byte,
    }
}

fn in_set(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (found, length) = match *members {
            [] => return false,
            [b'%', name, ..] => (in_named_class(name, byte), 2),
            // A range has taken the `%` that escaped this one, so it escapes the closing bracket.
            [b'%'] => (byte == b']', 1),
            [low, b'-', high, ..] => ((low..=high).contains(&byte), 3),
            [member, ..] => (member == byte, 1),
        };
        if found {
            return true;
        }
        members = &members[length..];
    }
}

fn in_named_class(name: u8, byte: u8) -> bool {
    let belongs = match name.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => is_space(byte),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return name == byte,
    };
    belongs == name.is_ascii_lowercase()
}
