//! Making and reading Lua values. Garbage is collected only inside [`budget`](super::budget), so a new value is safe
//! until the next call to that, or into Lua.

use rilua::Val;
use rilua::vm::closure::Closure;
use rilua::vm::state::LuaState;
use rilua::vm::table::Table;
use std::borrow::Cow;

pub use super::budget::new_string as string;
pub use super::library::{Frame, TableRef, function, throw};

pub fn bytes(state: &LuaState, value: Val) -> Option<&[u8]> {
    let Val::Str(text) = value else { return None };
    Some(state.gc.string_arena.get(text)?.data())
}

/// A string, or a number as Lua prints it.
pub fn text(state: &LuaState, value: Val) -> Option<Cow<'_, [u8]>> {
    match value {
        Val::Num(number) => Some(super::library::print_number(number).into_bytes().into()),
        _ => bytes(state, value).map(Cow::from),
    }
}

pub fn closure(state: &LuaState, value: Val) -> Option<&Closure> {
    let Val::Function(closure) = value else { return None };
    state.gc.closures.get(closure)
}

/// The running host function's arguments.
pub fn arguments(state: &LuaState) -> &[Val] {
    &state.stack[state.base..state.top]
}

pub fn table(state: &mut LuaState, items: usize, fields: usize) -> TableRef {
    state.gc.alloc_table(Table::with_sizes(items, fields))
}

/// A table with one field, such as `{ok = "OK"}`.
pub fn record(state: &mut LuaState, name: &str, value: Val) -> TableRef {
    let record = table(state, 0, 1);
    set_field(state, record, name, value);
    record
}

pub fn list(state: &mut LuaState, words: crate::resp::Args<'_>) -> Val {
    let list = table(state, words.len(), 0);
    for (index, word) in words.enumerate() {
        let word = string(state, word);
        set_item(state, list, index, word);
    }
    Val::Table(list)
}

/// Unlike [`Frame::set`] it cannot fail, so it serves outside a script too. A key that no table can have is passed over.
pub fn set(state: &mut LuaState, table: TableRef, key: Val, value: Val) {
    if let Some(table) = state.gc.tables.get_mut(table) {
        _ = table.raw_set(key, value, &state.gc.string_arena);
    }
}

/// Nil unless `value` is a table with this field.
pub fn field(state: &mut LuaState, value: Val, name: &str) -> Val {
    let Val::Table(table) = value else { return Val::Nil };
    state.field(table, name)
}

pub fn set_field(state: &mut LuaState, table: TableRef, name: &str, value: Val) {
    let name = string(state, name.as_bytes());
    set(state, table, name, value);
}

/// Counts from zero.
pub fn item(state: &LuaState, table: TableRef, index: usize) -> Option<Val> {
    Some(state.gc.tables.get(table)?.get_int(index as i64 + 1)).filter(|item| !item.is_nil())
}

pub fn set_item(state: &mut LuaState, table: TableRef, index: usize, value: Val) {
    set(state, table, Val::Num((index + 1) as f64), value);
}

/// Every key with its value, in the order of `next`.
pub fn entries(state: &LuaState, table: TableRef) -> Vec<(Val, Val)> {
    let next = |key| state.gc.tables.get(table)?.next(key, &state.gc.string_arena).ok()?;
    std::iter::successors(next(Val::Nil), |&(key, _)| next(key)).collect()
}
