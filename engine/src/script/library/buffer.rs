//! A string under construction, counted against the budget.

use std::ops::Range;

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val};

use super::frame::{Frame, Text};
use super::numeral;
use crate::script::budget;

/// Every method may collect garbage.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    held: usize,
}

impl Buffer {
    /// The bytes so far, to which the caller may add `extra`.
    pub fn room(&mut self, state: &mut LuaState, extra: usize) -> LuaResult<&mut Vec<u8>> {
        let needed = self.bytes.len().saturating_add(extra);
        if needed > self.held {
            let size = needed.max(self.held + self.held / 2).max(64);
            budget::reserve(state, size - self.held)?;
            self.bytes.try_reserve_exact(size - self.bytes.len()).map_err(|_| budget::trip(budget::Limit::Memory))?;
            budget::hold(std::mem::replace(&mut self.held, size), size);
        }
        budget::spend(extra + 1)?;
        Ok(&mut self.bytes)
    }

    pub fn add(&mut self, state: &mut LuaState, bytes: &[u8]) -> LuaResult<()> {
        self.room(state, bytes.len()).map(|buffer| buffer.extend_from_slice(bytes))
    }

    pub fn add_part(&mut self, state: &mut LuaState, text: Text, part: Range<usize>) -> LuaResult<()> {
        self.room(state, part.len()).map(|buffer| buffer.extend_from_slice(&state.bytes(text)[part]))
    }

    /// Adds a string or a number, and says whether it was one.
    pub fn add_value(&mut self, state: &mut LuaState, value: Val) -> LuaResult<bool> {
        match value {
            Val::Num(number) => self.add(state, numeral::print(number).as_bytes())?,
            Val::Str(text) => {
                // A callback's result is nowhere else.
                state.push(value);
                self.add_part(state, text, 0..state.bytes(text).len())?;
                state.pop();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Adds a string between double quotes. An escape may be six bytes long.
    pub fn add_quoted(
        &mut self,
        state: &mut LuaState,
        text: Text,
        is_special: impl Fn(u8) -> bool,
        escape: fn(u8, &mut Vec<u8>),
    ) -> LuaResult<()> {
        self.add(state, b"\"")?;
        let mut at = 0;
        loop {
            let end = at + state.bytes(text)[at..].iter().take_while(|&&byte| !is_special(byte)).count();
            self.add_part(state, text, at..end)?;
            let Some(&byte) = state.bytes(text).get(end) else { return self.add(state, b"\"") };
            escape(byte, self.room(state, 6)?);
            at = end + 1;
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Pushes the string.
    pub fn finish(self, state: &mut LuaState) -> LuaResult<u32> {
        state.give_bytes(&self.bytes)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        budget::hold(self.held, 0);
    }
}

/// Pushes a part of a string.
pub fn give_part(state: &mut LuaState, text: Text, part: Range<usize>) -> LuaResult<u32> {
    let mut buffer = Buffer::default();
    buffer.add_part(state, text, part)?;
    buffer.finish(state)
}
