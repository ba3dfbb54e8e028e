//! Tables that scripts cannot change.
//!
//! Redis patches its Lua for this. Here a script is handed an empty stand-in, whose metatable sends reads to the
//! contents and refuses writes. The few functions that bypass metatables are wrapped to know a stand-in.
//!
//! ```text
//! stand-in {} ── metatable { __index, CONTENTS } ──▶ contents { call = ..., pcall = ... }
//! ```

use super::values::*;
use rilua::vm::closure::Closure;
use rilua::vm::state::LuaState;
use rilua::{LuaResult, RustFn, Val};

/// A key that no script can make.
const CONTENTS: Val = Val::LightUserdata(usize::MAX);
const REFUSAL: &str = "Attempt to modify a readonly table";

/// A stand-in for `contents`, whose own tables become read-only too.
pub fn seal(state: &mut LuaState, contents: TableRef) -> TableRef {
    for (key, value) in entries(state, contents) {
        if let Val::Table(inner) = value
            && contents_of(state, value).is_none()
        {
            let inner = seal(state, inner);
            set(state, contents, key, Val::Table(inner));
        }
    }
    let refuse = function(state, |_| Err(rilua::runtime_error(REFUSAL)), &[]);
    let (stand_in, metatable) = (table(state, 0, 0), record(state, "__newindex", refuse));
    state.set_metatable(stand_in, Some(metatable));
    show(state, stand_in, contents);
    stand_in
}

/// Gives a stand-in other contents.
pub fn show(state: &mut LuaState, stand_in: TableRef, contents: TableRef) {
    if let Some(metatable) = state.metatable(Val::Table(stand_in)) {
        set_field(state, metatable, "__index", Val::Table(contents));
        set(state, metatable, CONTENTS, Val::Table(contents));
    }
}

/// Makes it an error to read a name that `contents` lacks.
pub fn forbid_missing(state: &mut LuaState, contents: TableRef) {
    let missing = function(state, missing, &[]);
    let metatable = record(state, "__index", missing);
    state.set_metatable(contents, Some(metatable));
}

fn missing(state: &mut LuaState) -> LuaResult<u32> {
    Err(rilua::runtime_error(match text(state, state.arg(2)) {
        Some(name) => {
            format!("Script attempted to access nonexistent global variable '{}'", String::from_utf8_lossy(&name))
        }
        None => "Second argument to luaProtectedTableError must be a string or number".into(),
    }))
}

fn contents_of(state: &LuaState, value: Val) -> Option<Val> {
    Some(state.get(state.metatable(value)?, CONTENTS)).filter(|contents| !contents.is_nil())
}

/// Teaches the standard functions about stand-ins, and closes the way to the `string` table through a string.
pub fn install(state: &mut LuaState, globals: TableRef) {
    let wrappers: [(&str, RustFn); 5] =
        [("next", read), ("rawget", read), ("rawset", write), ("setmetatable", write), ("getmetatable", metatable)];
    wrappers.into_iter().for_each(|(name, wrapper)| wrap(state, globals, name, wrapper));
    if let Val::Table(library) = field(state, Val::Table(globals), "table") {
        wrap(state, library, "foreach", read);
        wrap(state, library, "insert", write);
    }
    let next = field(state, Val::Table(globals), "next");
    let pairs = function(state, pairs, &[next]);
    set_field(state, globals, "pairs", pairs);

    let any_string = string(state, b"");
    if let Some(metatable) = state.metatable(any_string) {
        let methods = field(state, Val::Table(metatable), "__index");
        let view = record(state, "__index", methods);
        let stand_in = seal(state, view);
        set_field(state, metatable, "__metatable", Val::Table(stand_in));
        let sealed_methods = field(state, Val::Table(view), "__index");
        set_field(state, globals, "string", sealed_methods);
    }
}

/// Replaces a host function with `wrapper`, which can go on to it with [`original`].
fn wrap(state: &mut LuaState, library: TableRef, name: &str, wrapper: RustFn) {
    let original = field(state, Val::Table(library), name);
    let wrapper = function(state, wrapper, &[original]);
    set_field(state, library, name, wrapper);
}

/// Runs the wrapped function in the wrapper's own frame, so that its errors name it and its caller.
fn original(state: &mut LuaState) -> LuaResult<u32> {
    let (original, frame) = (state.upvalues()[0], state.ci().func);
    state.stack[frame] = original;
    let body = closure(state, original).and_then(Closure::as_rust).map(|original| original.func);
    body.map_or(Ok(0), |body| body(state))
}

fn read(state: &mut LuaState) -> LuaResult<u32> {
    if let Some(contents) = contents_of(state, state.arg(1)) {
        state.stack[state.base] = contents;
    }
    original(state)
}

fn write(state: &mut LuaState) -> LuaResult<u32> {
    if contents_of(state, state.arg(1)).is_some() {
        let refusal = string(state, REFUSAL.as_bytes());
        return Err(throw(state, refusal));
    }
    original(state)
}

fn metatable(state: &mut LuaState) -> LuaResult<u32> {
    let Some(contents) = contents_of(state, state.arg(1)) else { return original(state) };
    let shown = state.metatable(contents).map_or(Val::Nil, |metatable| Val::Table(seal(state, metatable)));
    state.give(&[shown])
}

/// The library's own gives a `next` that knows no stand-ins.
fn pairs(state: &mut LuaState) -> LuaResult<u32> {
    let (table, next) = (state.table(1)?, state.upvalues()[0]);
    state.give(&[next, Val::Table(table), Val::Nil])
}
