//! Lua values to JSON.

use rilua::vm::state::LuaState;
use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::super::buffer::Buffer;
use super::super::frame::{Frame, TableRef, key_as_index};
use super::super::{MAX_NESTING, numeral};
use super::{ARRAY_MARK, NULL, OFF, ON, Settings};

pub fn encode(state: &mut LuaState) -> LuaResult<u32> {
    state.require(state.count() == 1, 1, "expected 1 argument")?;
    let (value, settings) = (state.arg(1), super::settings(state));
    let mut encoder = Encoder { state, settings, out: Buffer::default() };
    encoder.value(value, 0)?;
    encoder.out.finish(state)
}

fn refuse(value: Val, reason: &str) -> LuaError {
    runtime_error(format!("Cannot serialise {}: {reason}", value.type_name()))
}

fn escape(byte: u8, out: &mut Vec<u8>) {
    match super::ESCAPES.iter().find(|(_, meaning)| *meaning == byte) {
        Some(&(letter, _)) => out.extend([b'\\', letter]),
        None => out.extend(format!("\\u{byte:04x}").bytes()),
    }
}

struct Encoder<'a> {
    state: &'a mut LuaState,
    settings: Settings,
    out: Buffer,
}

impl Encoder<'_> {
    fn put(&mut self, text: &str) -> LuaResult<()> {
        self.out.add(self.state, text.as_bytes())
    }

    fn value(&mut self, value: Val, depth: usize) -> LuaResult<()> {
        match value {
            Val::Bool(truth) => self.put(if truth { "true" } else { "false" }),
            Val::Num(number) => self.number(number),
            Val::Str(text) => self.out.add_quoted(
                self.state,
                text,
                |byte| matches!(byte, ..b' ' | b'"' | b'\\' | b'/' | 0x7f),
                escape,
            ),
            Val::Table(table) => {
                // It may be in a weak table.
                self.state.push(value);
                match self.array_length(table, depth + 1)? {
                    Some(length) => self.array(table, length, depth + 1)?,
                    None => self.object(table, depth + 1)?,
                }
                self.state.pop();
                Ok(())
            }
            _ if value.is_nil() || value == NULL => self.put("null"),
            _ => Err(refuse(value, "type not supported")),
        }
    }

    fn number(&mut self, number: f64) -> LuaResult<()> {
        match self.settings.writes_invalid_numbers {
            ON if number.is_nan() => self.put("nan"),
            mode if mode == ON || number.is_finite() => {
                self.put(&numeral::print_rounded(number, self.settings.precision as usize))
            }
            OFF => Err(refuse(Val::Num(number), "must not be NaN or Inf")),
            _ => self.put("null"),
        }
    }

    /// The mark may be inherited, as it is by a read-only metatable. An `__index` function is not asked, since it could
    /// start this recursion again.
    fn is_marked(&mut self, table: TableRef) -> bool {
        let Some(metatable) = self.state.metatable(Val::Table(table)) else { return false };
        let holder =
            match (self.state.field(metatable, ARRAY_MARK), self.state.metafield(Val::Table(metatable), "__index")) {
                (Val::Nil, Val::Table(parent)) => parent,
                _ => metatable,
            };
        self.state.field(holder, ARRAY_MARK).is_truthy()
    }

    /// The length of a table that is to be written as an array.
    fn array_length(&mut self, table: TableRef, depth: usize) -> LuaResult<Option<i32>> {
        if depth > MAX_NESTING.min(self.settings.encode_depth as usize) {
            return Err(runtime_error(format!("Cannot serialise, excessive nesting ({depth})")));
        }
        if self.is_marked(table) {
            return Ok(Some(self.state.length(table)));
        }
        let (mut count, mut highest, mut last) = (0i32, 0, Val::Nil);
        while let Some((key, _)) = self.state.entry_after(table, last)? {
            let Some(index) = key_as_index(key) else { return Ok(None) };
            if index > highest.into() {
                // An index too large for an `int` is forgotten.
                highest = i32::try_from(index as i64).unwrap_or(i32::MIN);
            }
            (count, last) = (count + 1, key);
        }
        let Settings { sparse_ratio, never_sparse, converts_sparse, .. } = self.settings;
        let is_sparse = sparse_ratio > 0 && highest > count.wrapping_mul(sparse_ratio).max(never_sparse);
        if is_sparse && converts_sparse == OFF {
            return Err(refuse(Val::Table(table), "excessively sparse array"));
        }
        Ok((highest > 0 && !is_sparse).then_some(highest))
    }

    fn array(&mut self, table: TableRef, length: i32, depth: usize) -> LuaResult<()> {
        self.put("[")?;
        for index in 1..=length {
            self.put(if index > 1 { "," } else { "" })?;
            self.value(self.state.item(table, index), depth)?;
        }
        self.put("]")
    }

    fn object(&mut self, table: TableRef, depth: usize) -> LuaResult<()> {
        self.put("{")?;
        let mut last = Val::Nil;
        while let Some((key, value)) = self.state.entry_after(table, last)? {
            let quote = match key {
                Val::Num(_) => "\"",
                Val::Str(_) => "",
                _ => return Err(refuse(key, "table key must be a number or string")),
            };
            self.put(if last.is_nil() { "" } else { "," })?;
            self.put(quote)?;
            self.value(key, depth)?;
            self.put(quote)?;
            self.put(":")?;
            self.value(value, depth)?;
            last = key;
        }
        self.put("}")
    }
}
