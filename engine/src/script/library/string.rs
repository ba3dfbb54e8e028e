//! The `string` library, apart from patterns and `format`.

use std::ops::Range;

use rilua::vm::metatable::type_tag;
use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::{Buffer, give_part};
use super::frame::{Frame, TableRef};
use super::{Functions, format, library, search};

const FUNCTIONS: Functions = &[
    ("byte", byte),
    ("char", char),
    ("dump", dump),
    ("find", search::find),
    ("format", format::format),
    ("gmatch", search::gmatch),
    ("gsub", search::gsub),
    ("len", |state| state.text(1).and_then(|text| state.give_number(state.bytes(text).len() as f64))),
    ("lower", |state| transform(state, <[u8]>::make_ascii_lowercase)),
    ("match", search::first_match),
    ("rep", rep),
    ("reverse", |state| transform(state, <[u8]>::reverse)),
    ("sub", sub),
    ("upper", |state| transform(state, <[u8]>::make_ascii_uppercase)),
];

pub fn open(state: &mut LuaState) -> LuaResult<TableRef> {
    let (string, metatable) = (library(state, FUNCTIONS)?, library(state, &[])?);
    let gmatch = state.field(string, "gmatch");
    state.set_field(string, "gfind", gmatch)?;
    state.set_field(metatable, "__index", Val::Table(string))?;
    let tag = type_tag(Val::Str(state.gc.intern_string(b"")));
    state.gc.type_metatables[tag] = Some(metatable);
    Ok(string)
}

/// A position counted from 1, or back from the end if negative.
pub fn absolute(position: i64, length: usize) -> i64 {
    if position < 0 { (position + length as i64 + 1).max(0) } else { position }
}

fn span(first: i64, last: i64, length: usize) -> Range<usize> {
    let end = absolute(last, length).min(length as i64);
    (absolute(first, length) - 1).clamp(0, end) as usize..end as usize
}

fn sub(state: &mut LuaState) -> LuaResult<u32> {
    let text = state.text(1)?;
    give_part(state, text, span(state.long(2)?, state.long_or(3, -1)?, state.bytes(text).len()))
}

fn byte(state: &mut LuaState) -> LuaResult<u32> {
    let (text, first) = (state.text(1)?, state.long_or(2, 1)?);
    let part = span(first, state.long_or(3, first)?, state.bytes(text).len());
    state.need_room(part.len(), "string slice too long")?;
    part.clone().for_each(|index| state.push_number(state.bytes(text)[index].into()));
    Ok(part.len() as u32)
}

fn char(state: &mut LuaState) -> LuaResult<u32> {
    let byte = |n| u8::try_from(state.int(n)?).map_err(|_| state.arg_error(n, "invalid value"));
    let bytes = (1..=state.count()).map(byte).collect::<LuaResult<Vec<u8>>>()?;
    state.give_bytes(&bytes)
}

fn transform(state: &mut LuaState, change: fn(&mut [u8])) -> LuaResult<u32> {
    let (text, mut copy) = (state.text(1)?, Buffer::default());
    copy.add_value(state, Val::Str(text))?;
    change(copy.room(state, 0)?);
    copy.finish(state)
}

fn rep(state: &mut LuaState) -> LuaResult<u32> {
    let (text, times) = (state.text(1)?, state.int(2)?.max(0) as usize);
    let (length, mut repeated) = (state.bytes(text).len().saturating_mul(times), Buffer::default());
    let bytes = repeated.room(state, length)?;
    if length > 0 {
        bytes.extend_from_slice(state.bytes(text));
    }
    while bytes.len() < length {
        bytes.extend_from_within(..bytes.len().min(length - bytes.len()));
    }
    repeated.finish(state)
}

/// Nothing here can load bytecode, so a dump is only the header that says it is some.
fn dump(state: &mut LuaState) -> LuaResult<u32> {
    match state.callback(1)? {
        Val::Function(function) if state.gc.closures.get(function).is_some_and(|closure| closure.is_lua()) => {
            state.give_bytes(b"\x1bLuaQ\0\x01\x04\x08\x04\x08\0")
        }
        _ => Err(runtime_error("unable to dump given function")),
    }
}
