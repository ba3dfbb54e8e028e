//! `string.find`, `match`, `gmatch` and `gsub`.

use std::ops::Range;

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::{Buffer, give_part};
use super::frame::{Frame, Text, until_nul};
use super::pattern::{Capture, Matcher};
use super::string::absolute;
use super::{function, numeral};
use crate::script::budget;

struct Search {
    text: Text,
    pattern: Text,
    /// The pattern's items: what follows a `^` and comes before a NUL.
    items: Range<usize>,
    matcher: Matcher,
}

impl Search {
    fn new(state: &LuaState, text: Text, pattern: Text, may_anchor: bool) -> Self {
        let bytes = until_nul(state.bytes(pattern));
        let items = usize::from(may_anchor && bytes.starts_with(b"^"))..bytes.len();
        Self { text, pattern, items, matcher: Matcher::default() }
    }

    fn from_arguments(state: &mut LuaState) -> LuaResult<Self> {
        let (text, pattern) = (state.text(1)?, state.text(2)?);
        Ok(Self::new(state, text, pattern, true))
    }

    fn is_anchored(&self) -> bool {
        self.items.start > 0
    }

    fn next(&mut self, state: &LuaState, from: usize) -> LuaResult<Option<Range<usize>>> {
        let text = state.bytes(self.text);
        let last = if self.is_anchored() { from } else { text.len() };
        self.matcher.search(text, &state.bytes(self.pattern)[self.items.clone()], from..last + 1)
    }

    /// Where the third argument says to start.
    fn start(&self, state: &LuaState) -> LuaResult<usize> {
        let length = state.bytes(self.text).len();
        Ok((absolute(state.long_or(3, 1)?, length) - 1).clamp(0, length as i64) as usize)
    }

    /// Pushes the first `count` captures.
    fn give(&self, state: &mut LuaState, count: usize) -> LuaResult<u32> {
        for index in 0..count {
            match self.matcher.capture(index)? {
                Capture::Text(part) => give_part(state, self.text, part)?,
                Capture::Position(at) => state.give_number((at + 1) as f64)?,
            };
        }
        Ok(count as u32)
    }

    fn give_match(&self, state: &mut LuaState) -> LuaResult<u32> {
        self.give(state, self.matcher.count().max(1))
    }

    /// Adds a replacement string, with its `%1` and the like filled in.
    fn expand(&self, state: &mut LuaState, template: Text, found: &Range<usize>, out: &mut Buffer) -> LuaResult<()> {
        let mut at = 0;
        while at < state.bytes(template).len() {
            let percent = numeral::skip(state.bytes(template), at, &|byte| byte != b'%');
            out.add_part(state, template, at..percent)?;
            match state.bytes(template)[percent..] {
                [] => {}
                [_, b'0', ..] => out.add_part(state, self.text, found.clone())?,
                [_, digit @ b'1'..=b'9', ..] => match self.matcher.capture((digit - b'1').into())? {
                    Capture::Text(part) => out.add_part(state, self.text, part)?,
                    Capture::Position(at) => out.add(state, (at + 1).to_string().as_bytes())?,
                },
                [_, other, ..] => out.add(state, &[other])?,
                // Lua reads the NUL that ends the string.
                [_] => out.add(state, &[0])?,
            }
            at = percent + 2;
        }
        Ok(())
    }

    fn replace(&self, state: &mut LuaState, with: Val, found: &Range<usize>, out: &mut Buffer) -> LuaResult<()> {
        let slot = state.top;
        let value = match with {
            Val::Str(template) => return self.expand(state, template, found, out),
            Val::Table(_) => self.give(state, 1).and_then(|_| state.gettable(with, state.stack[slot]))?,
            _ => {
                state.push(with);
                self.give_match(state)?;
                state.call_function(slot, 1)?;
                state.stack[slot]
            }
        };
        state.top = slot;
        if !value.is_truthy() {
            out.add_part(state, self.text, found.clone())?;
        } else if !out.add_value(state, value)? {
            return Err(runtime_error(format!("invalid replacement value (a {})", value.type_name())));
        }
        Ok(())
    }
}

pub fn find(state: &mut LuaState) -> LuaResult<u32> {
    let mut search = Search::from_arguments(state)?;
    let (from, needle) = (search.start(state)?, state.bytes(search.pattern));
    let is_plain = state.arg(4).is_truthy() || !until_nul(needle).iter().any(|byte| b"^$*+?.([%-".contains(byte));
    let found =
        if is_plain { find_plain(state.bytes(search.text), needle, from)? } else { search.next(state, from)? };
    let Some(found) = found else { return state.give(&[Val::Nil]) };
    state.give(&[found.start + 1, found.end].map(|position| Val::Num(position as f64)))?;
    Ok(2 + search.give(state, search.matcher.count())?)
}

fn find_plain(text: &[u8], needle: &[u8], from: usize) -> LuaResult<Option<Range<usize>>> {
    for start in from..(text.len() + 1).saturating_sub(needle.len()) {
        if needle.first().is_none_or(|&first| text[start] == first) {
            budget::spend(needle.len())?;
            if text[start..].starts_with(needle) {
                return Ok(Some(start..start + needle.len()));
            }
        }
    }
    Ok(None)
}

pub fn first_match(state: &mut LuaState) -> LuaResult<u32> {
    let mut search = Search::from_arguments(state)?;
    match search.next(state, search.start(state)?)? {
        Some(_) => search.give_match(state),
        None => state.give(&[Val::Nil]),
    }
}

pub fn gmatch(state: &mut LuaState) -> LuaResult<u32> {
    let upvalues = [Val::Str(state.text(1)?), Val::Str(state.text(2)?), Val::Num(0.0)];
    let iterator = function(state, next_match, &upvalues);
    state.give(&[iterator])
}

fn next_match(state: &mut LuaState) -> LuaResult<u32> {
    let [Val::Str(text), Val::Str(pattern), Val::Num(from)] = *state.upvalues() else { return Ok(0) };
    let mut search = Search::new(state, text, pattern, false);
    let Some(found) = search.next(state, from as usize)? else { return Ok(0) };
    state.upvalues()[2] = Val::Num(found.end.max(found.start + 1) as f64);
    search.give_match(state)
}

pub fn gsub(state: &mut LuaState) -> LuaResult<u32> {
    let mut search = Search::from_arguments(state)?;
    let (text, length) = (search.text, state.bytes(search.text).len());
    let most = state.int_or(4, i32::MAX)?.min(if search.is_anchored() { 1 } else { i32::MAX });
    let with = match state.arg(3) {
        Val::Str(_) | Val::Num(_) => Val::Str(state.text(3)?),
        with @ (Val::Function(_) | Val::Table(_)) => with,
        _ => return Err(state.arg_error(3, "string/function/table expected")),
    };
    let (mut out, mut copied, mut from, mut count) = (Buffer::default(), 0, 0, 0);
    while count < most
        && let Some(found) = search.next(state, from)?
    {
        out.add_part(state, text, copied..found.start)?;
        search.replace(state, with, &found, &mut out)?;
        (copied, from, count) = (found.end, found.end.max(found.start + 1), count + 1);
    }
    out.add_part(state, text, copied..length)?;
    Ok(out.finish(state)? + state.give_number(count.into())?)
}
