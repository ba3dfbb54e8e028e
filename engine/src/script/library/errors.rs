//! Raising and catching errors.

use rilua::vm::callinfo::LUA_MULTRET;
use rilua::vm::state::{LuaState, MAXCALLS};
use rilua::{LuaApiMut, LuaError, LuaResult, Val, runtime_error};

use super::Functions;
use super::buffer::Buffer;
use super::frame::{Frame, Text, until_nul};
use crate::script::budget;

pub const FUNCTIONS: Functions = &[("assert", assert), ("error", error), ("pcall", pcall), ("xpcall", xpcall)];

pub const TOO_DEEP: &str = "C stack overflow";
/// The most bytes of a user's word that a message repeats.
pub const LONGEST_QUOTATION: usize = 1024;

/// Raises any value, to which rilua adds no position.
pub fn throw(state: &mut LuaState, value: Val) -> LuaError {
    state.error_object = Some(value);
    runtime_error("")
}

/// An error that has no position in Lua, which raises it in the core on a library function's behalf.
pub fn unplaced(state: &mut LuaState, error: LuaError) -> LuaError {
    let LuaError::Runtime(error) = error else { return error };
    let message = caught(state, &error.message);
    throw(state, message)
}

/// One of rilua's messages as a value. A script must not go on with a table that has lost entries.
fn caught(state: &mut LuaState, message: &str) -> Val {
    if message == "table overflow" {
        budget::trip(budget::Limit::TableKey);
    }
    state.create_string(message.as_bytes())
}

/// Says that argument `n` has no place for a word, which need not be UTF-8.
pub fn invalid<T>(state: &mut LuaState, n: usize, what: &str, word: &[u8]) -> LuaResult<T> {
    let frame = state.arg_error(n, &format!("invalid {what} '")).to_string();
    raise(state, &[frame.trim_end_matches(')').as_bytes(), word, b"')"])
}

/// Raises the first `length` bytes of a string, after the position of the function at `level`.
pub fn throw_at(state: &mut LuaState, level: i32, text: Text, length: usize) -> LuaResult<u32> {
    let mut message = Buffer::default();
    message.add(state, position(state, level).as_bytes())?;
    message.add_part(state, text, 0..length)?;
    message.finish(state)?;
    let message = state.pop();
    Err(throw(state, message))
}

/// Raises a message that need not be UTF-8, at the caller's position.
pub fn raise<T>(state: &mut LuaState, parts: &[&[u8]]) -> LuaResult<T> {
    let message = state.create_string(&[position(state, 1).as_bytes(), &parts.concat()].concat());
    Err(throw(state, message))
}

/// A user's word, for a message.
pub fn excerpt(word: &[u8]) -> String {
    String::from_utf8_lossy(&word[..word.len().min(LONGEST_QUOTATION)]).into_owned()
}

/// `chunk:line: ` for the function `level` calls up, if it is in Lua and a tail call has not replaced it.
fn position(state: &LuaState, mut level: i32) -> String {
    let mut index = state.ci;
    while level > 0 && index > 0 {
        level = (level - 1).saturating_sub(state.call_stack[index].tail_calls);
        index -= 1;
    }
    let frame = &state.call_stack[index];
    let (0, true, Val::Function(function)) = (level, frame.is_lua, state.stack_get(frame.func)) else {
        return String::new();
    };
    let place = state.gc.closures.get(function).and_then(|closure| closure.as_lua()).and_then(|closure| {
        let line = closure.proto.line_info.get(frame.saved_pc.saturating_sub(1))?;
        Some(format!("{}:{line}: ", rilua::error::chunkid(&closure.proto.source)))
    });
    place.unwrap_or_default()
}

/// The value of an error that has just been caught, while the frames that raised it are still there.
pub fn error_value(state: &mut LuaState, error: &LuaError) -> Val {
    state.error_object.take().unwrap_or_else(|| {
        let mut message = error.to_string();
        // rilua leaves the position off a few messages, and has one wording for both of Lua's stacks.
        if message.starts_with("table index is ") || message.starts_with("loop in ") {
            message.insert_str(0, &position(state, 0));
        } else if !state.ci_overflow && message.ends_with("stack overflow") {
            message = position(state, 0) + TOO_DEEP;
        }
        caught(state, &message)
    })
}

/// Calls the function at `slot` with the values above it, and leaves its results there. After an error, `handle` sees
/// the value and the frames that raised it; then the stack is cut back to `slot`.
pub fn protected_call(
    state: &mut LuaState,
    slot: usize,
    results: i32,
    handle: &mut dyn FnMut(&mut LuaState, Val) -> Val,
) -> Result<(), Val> {
    let (frame, overflowed) = (state.ci, state.ci_overflow);
    let Err(error) = state.call_function(slot, results) else { return Ok(()) };
    let value = error_value(state, &error);
    while state.top < state.ci().top {
        state.push(Val::Nil);
    }
    let value = handle(state, value);
    close_upvalues(state, slot);
    (state.ci, state.top) = (frame, slot);
    state.base = state.ci().base;
    state.ci_overflow = overflowed && frame + 1 >= MAXCALLS;
    Err(value)
}

/// rilua's own takes quadratic time, which shows when a deep recursion is unwound at once.
pub fn close_upvalues(state: &mut LuaState, slot: usize) {
    let upvalues = &mut state.gc.upvalues;
    let is_above = |open: &&_| upvalues.get(**open).is_some_and(|upvalue| upvalue.stack_index() >= Some(slot));
    let count = state.open_upvalues.iter().take_while(is_above).count();
    for open in state.open_upvalues.drain(..count) {
        if let Some(upvalue) = upvalues.get_mut(open) {
            upvalue.close(&state.stack);
        }
    }
}

fn assert(state: &mut LuaState) -> LuaResult<u32> {
    if state.any(1)?.is_truthy() {
        return Ok(state.count() as u32);
    }
    let message = state.text_or(2, "assertion failed!")?;
    throw_at(state, 1, message, until_nul(state.bytes(message)).len())
}

fn error(state: &mut LuaState) -> LuaResult<u32> {
    let (value, level) = (state.arg(1), state.int_or(2, 1)?);
    if level > 0 && matches!(value, Val::Str(_) | Val::Num(_)) {
        let text = state.text(1)?;
        return throw_at(state, level, text, state.bytes(text).len());
    }
    Err(throw(state, value))
}

/// Returns `true` and the results above the stack's base, or `false` and the error, unless the script is over.
pub fn report(state: &mut LuaState, outcome: Result<(), Val>) -> LuaResult<u32> {
    match outcome {
        Ok(()) => {
            state.push(Val::Bool(true));
            state.stack[state.base..state.top].rotate_right(1);
            Ok(state.count() as u32)
        }
        Err(value) => budget::check(state).and_then(|()| state.give(&[Val::Bool(false), value])),
    }
}

fn pcall(state: &mut LuaState) -> LuaResult<u32> {
    if state.count() == 0 {
        // Redis calls the status that it was going to return.
        state.push(Val::Bool(true));
    }
    // Scripts written before errors were tables expect a string here.
    let outcome = protected_call(state, state.base, LUA_MULTRET, &mut |state, value| match value {
        Val::Table(table) => match state.field(table, "err") {
            message @ (Val::Str(_) | Val::Num(_)) => message,
            _ => value,
        },
        _ => value,
    });
    report(state, outcome)
}

fn xpcall(state: &mut LuaState) -> LuaResult<u32> {
    let handler = state.any(2)?;
    state.set_count(2);
    state.stack.swap(state.base, state.base + 1);
    let outcome = protected_call(state, state.base + 1, LUA_MULTRET, &mut |state, mut value| {
        // An error in the handler goes to the handler, until Lua runs out of C stack.
        for _ in 0..200 {
            if budget::check(state).is_err() || !matches!(handler, Val::Function(_)) {
                break;
            }
            let slot = state.top;
            state.push(handler);
            state.push(value);
            match protected_call(state, slot, 1, &mut |_, value| value) {
                Ok(()) => return state.pop(),
                Err(next) => value = next,
            }
        }
        state.create_string(b"error in error handling")
    });
    if outcome.is_err() {
        return report(state, outcome);
    }
    state.stack[state.base] = Val::Bool(true);
    Ok(state.count() as u32)
}
