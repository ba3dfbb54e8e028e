//! The global functions.

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::Buffer;
use super::frame::{Frame, until_nul};
use super::{Functions, compile, describe, errors, function, numeral, register};
use crate::script::budget;

const FUNCTIONS: Functions = &[
    ("collectgarbage", collectgarbage),
    ("gcinfo", |state| state.give_number((budget::used(state) / 1024) as f64)),
    ("getmetatable", getmetatable),
    ("load", load),
    ("loadstring", loadstring),
    ("next", next),
    ("rawequal", |state| state.give(&[Val::Bool(state.any(1)? == state.any(2)?)])),
    ("rawget", |state| state.give(&[state.get(state.table(1)?, state.any(2)?)])),
    ("rawset", rawset),
    ("select", select),
    ("setmetatable", setmetatable),
    ("tonumber", tonumber),
    ("tostring", tostring),
    ("type", |state| state.give_bytes(state.any(1)?.type_name().as_bytes())),
    ("unpack", unpack),
];

/// What compiling takes for each byte of source, at worst.
const COMPILER_BYTES: usize = 64;

pub fn install(state: &mut LuaState) -> LuaResult<()> {
    let globals = state.global;
    register(state, globals, FUNCTIONS, &[])?;
    register(state, globals, errors::FUNCTIONS, &[])?;
    let (by_key, by_index) = (function(state, next, &[]), function(state, next_item, &[]));
    register(state, globals, &[("pairs", iterate)], &[by_key, Val::Nil])?;
    register(state, globals, &[("ipairs", iterate)], &[by_index, Val::Num(0.0)])?;
    state.set_field(globals, "_G", Val::Table(globals))?;
    describe(state, globals, &[("_VERSION", "Lua 5.1")])
}

fn iterate(state: &mut LuaState) -> LuaResult<u32> {
    let (table, step, start) = (state.table(1)?, state.upvalues()[0], state.upvalues()[1]);
    state.give(&[step, Val::Table(table), start])
}

fn next(state: &mut LuaState) -> LuaResult<u32> {
    match state.entry_after(state.table(1)?, state.arg(2)).map_err(|error| errors::unplaced(state, error))? {
        Some((key, value)) => state.give(&[key, value]),
        None => state.give(&[Val::Nil]),
    }
}

fn next_item(state: &mut LuaState) -> LuaResult<u32> {
    let index = state.int(2)?.wrapping_add(1);
    match state.item(state.table(1)?, index) {
        Val::Nil => Ok(0),
        value => state.give(&[Val::Num(index.into()), value]),
    }
}

fn rawset(state: &mut LuaState) -> LuaResult<u32> {
    state.set(state.table(1)?, state.any(2)?, state.any(3)?)?;
    state.give(&[state.arg(1)])
}

fn getmetatable(state: &mut LuaState) -> LuaResult<u32> {
    let value = state.any(1)?;
    match state.metafield(value, "__metatable") {
        Val::Nil => state.give(&[state.metatable(value).map_or(Val::Nil, Val::Table)]),
        mask => state.give(&[mask]),
    }
}

fn setmetatable(state: &mut LuaState) -> LuaResult<u32> {
    let (table, metatable) = (state.table(1)?, state.table(2).ok());
    state.require(metatable.is_some() || (state.count() > 1 && state.arg(2).is_nil()), 2, "nil or table expected")?;
    if !state.metafield(Val::Table(table), "__metatable").is_nil() {
        return Err(runtime_error("cannot change a protected metatable"));
    }
    state.set_metatable(table, metatable);
    state.give(&[Val::Table(table)])
}

fn select(state: &mut LuaState) -> LuaResult<u32> {
    let count = state.count() as i64;
    if matches!(state.arg(1), Val::Str(text) if state.bytes(text).starts_with(b"#")) {
        return state.give_number((count - 1) as f64);
    }
    let index = i64::from(state.int(1)?);
    let index = if index < 0 { count + index } else { index.min(count) };
    state.require(index >= 1, 1, "index out of range")?;
    Ok((count - index) as u32)
}

fn unpack(state: &mut LuaState) -> LuaResult<u32> {
    let table = state.table(1)?;
    let (first, last) = (state.int_or(2, 1)?, state.int_or(3, state.length(table))?);
    let count = usize::try_from((i64::from(last) - i64::from(first) + 1).max(0)).unwrap_or(usize::MAX);
    if count > 0 && !state.has_room(count) {
        return Err(runtime_error("too many results to unpack"));
    }
    (first..=last).for_each(|index| state.push(state.item(table, index)));
    Ok(count as u32)
}

fn tonumber(state: &mut LuaState) -> LuaResult<u32> {
    let number = match state.int_or(2, 10)? {
        10 => state.to_number(state.any(1)?)?,
        base => {
            let text = state.text(1)?;
            state.require((2..=36).contains(&base), 2, "base out of range")?;
            numeral::parse_in_base(state.bytes(text), base as u32)
        }
    };
    state.give(&[number.map_or(Val::Nil, Val::Num)])
}

fn tostring(state: &mut LuaState) -> LuaResult<u32> {
    let value = state.any(1)?;
    let text = match (state.metafield(value, "__tostring"), value) {
        (Val::Nil, Val::Str(_) | Val::Num(_)) => Val::Str(state.text(1)?),
        (Val::Nil, Val::LightUserdata(0)) => return state.give_bytes(b"userdata: (nil)"),
        (Val::Nil, _) => return state.give_bytes(value.to_string().as_bytes()),
        (method, _) => state.call(&[method, value])?,
    };
    state.give(&[text])
}

/// The collector cannot be stopped or tuned, since the memory limit rests on it, and a step is a whole cycle.
fn collectgarbage(state: &mut LuaState) -> LuaResult<u32> {
    const OPTIONS: &[&str] = &["collect", "step", "count", "stop", "restart", "setpause", "setstepmul"];
    state.text_or(1, "collect")?;
    let (option, setting) = (OPTIONS[state.choice(1, OPTIONS)?], state.int_or(2, 0)? as u32);
    let result = match option {
        "collect" => budget::collect(state).map(|_| Val::Num(0.0))?,
        "step" => budget::collect(state).map(|_| Val::Bool(true))?,
        "count" => Val::Num(budget::used(state) as f64 / 1024.0),
        "setpause" | "setstepmul" => {
            let (registry, setting) = (state.registry, Val::Num((setting as i32).into()));
            let old = state.field(registry, option);
            state.set_field(registry, option, setting)?;
            if old.is_nil() { Val::Num(200.0) } else { old }
        }
        _ => Val::Num(0.0),
    };
    state.give(&[result])
}

fn loadstring(state: &mut LuaState) -> LuaResult<u32> {
    let text = state.text(1)?;
    let name = if state.arg(2).is_nil() { text } else { state.text(2)? };
    let name = errors::excerpt(until_nul(state.bytes(name)));
    let mut source = Buffer::default();
    source.add_value(state, Val::Str(text))?;
    give_chunk(state, source.bytes(), &name)
}

fn load(state: &mut LuaState) -> LuaResult<u32> {
    let name = state.text_or(2, "=(load)")?;
    let (name, reader) = (errors::excerpt(until_nul(state.bytes(name))), state.callback(1)?);
    let (slot, reading) = (state.top, function(state, read_source, &[]));
    state.give(&[reading, reader])?;
    match errors::protected_call(state, slot, 1, &mut |_, value| value) {
        Ok(()) => {
            let (mut source, text) = (Buffer::default(), state.pop());
            source.add_value(state, text)?;
            give_chunk(state, source.bytes(), &name)
        }
        Err(value) => budget::check(state).and_then(|()| state.give(&[Val::Nil, value])),
    }
}

fn read_source(state: &mut LuaState) -> LuaResult<u32> {
    let mut source = Buffer::default();
    loop {
        let (piece, length) = (state.call(&[state.arg(1)])?, source.bytes().len());
        if !piece.is_nil() && !source.add_value(state, piece)? {
            let message = state.text_or(2, "reader function must return a string")?;
            return errors::throw_at(state, 2, message, state.bytes(message).len());
        }
        if source.bytes().len() == length {
            return source.finish(state);
        }
    }
}

fn give_chunk(state: &mut LuaState, source: &[u8], name: &str) -> LuaResult<u32> {
    budget::reserve(state, source.len().saturating_mul(COMPILER_BYTES))?;
    let outcome = compile(state, source, name);
    budget::check(state)?;
    match outcome {
        Ok(function) => state.give(&[function]),
        Err(message) => Ok(state.give(&[Val::Nil])? + state.give_bytes(&message)?),
    }
}
