//! The libraries that a script sees, apart from the `redis` table.
//!
//! rilua has standard libraries of its own, but they know nothing of the [`budget`] and word their errors differently.

mod base;
mod bit;
mod buffer;
mod cjson;
mod cmsgpack;
mod compile;
mod coroutine;
mod errors;
mod format;
mod frame;
mod hexadecimal;
mod math;
mod numeral;
pub(super) mod operators;
mod pattern;
mod search;
mod string;
mod structs;
mod table;
#[cfg(test)]
mod tests;

use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::state::LuaState;
use rilua::vm::table::Table;
use rilua::{Lua, LuaApiMut, LuaResult, RustFn, Val};

pub use compile::compile;
pub use errors::{close_upvalues, error_value, throw};
pub use numeral::print as print_number;

use super::budget;
pub use frame::{Frame, TableRef};

type Functions = &'static [(&'static str, RustFn)];

/// How deep JSON and MessagePack may nest, whatever a script asks for: both are read and written by recursion.
const MAX_NESTING: usize = 1000;

/// Fills the globals of a `Lua::new_empty()`, and puts it under the [`budget`].
pub fn install(lua: &mut Lua) -> LuaResult<()> {
    let state = lua.state_mut();
    budget::install(state);
    base::install(state)?;
    for (name, library) in [
        ("bit", library(state, bit::FUNCTIONS)?),
        ("cjson", cjson::open(state)?),
        ("cmsgpack", cmsgpack::open(state)?),
        ("coroutine", library(state, coroutine::FUNCTIONS)?),
        ("math", math::open(state)?),
        ("os", library(state, &[("clock", |state| state.give_number(budget::stopwatch() as f64 / 1e6))])?),
        ("string", string::open(state)?),
        ("struct", library(state, structs::FUNCTIONS)?),
        ("table", library(state, table::FUNCTIONS)?),
    ] {
        state.set_field(state.global, name, Val::Table(library))?;
    }
    Ok(())
}

pub fn function(state: &mut LuaState, func: RustFn, upvalues: &[Val]) -> Val {
    let closure = RustClosure { upvalues: upvalues.to_vec(), ..RustClosure::new(func, "") };
    Val::Function(state.gc.alloc_closure(Closure::Rust(closure)))
}

fn register(state: &mut LuaState, table: TableRef, functions: Functions, upvalues: &[Val]) -> LuaResult<()> {
    functions.iter().try_for_each(|&(name, func)| {
        let value = function(state, func, upvalues);
        state.set_field(table, name, value)
    })
}

fn library(state: &mut LuaState, functions: Functions) -> LuaResult<TableRef> {
    let table = state.gc.alloc_table(Table::new());
    register(state, table, functions, &[])?;
    Ok(table)
}

fn describe(state: &mut LuaState, table: TableRef, fields: &[(&str, &str)]) -> LuaResult<()> {
    fields.iter().try_for_each(|(name, text)| {
        let text = state.create_string(text.as_bytes());
        state.set_field(table, name, text)
    })
}
