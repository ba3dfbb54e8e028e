//! A library function's view of the interpreter: arguments, counted from 1 and converted as C would, tables and results.

use rilua::vm::gc::arena::GcRef;
use rilua::vm::state::LuaState;
use rilua::vm::string::LuaString;
use rilua::vm::table::Table;
use rilua::{LuaResult, Val, runtime_error};

use super::{errors, numeral};
use crate::script::budget;

pub type TableRef = GcRef<Table>;
pub type Text = GcRef<LuaString>;

/// How many values a library function may have on the stack.
const MAX_VALUES: usize = 8000;
/// A table access, in the budget's steps.
pub const ACCESS: usize = 16;

/// What C sees of a string.
pub fn until_nul(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(|&byte| byte == 0).unwrap_or(text.len())]
}

/// A key that could be a position in an array.
pub fn key_as_index(key: Val) -> Option<f64> {
    if let Val::Num(index) = key { Some(index).filter(|&index| index >= 1.0 && index.floor() == index) } else { None }
}

pub trait Frame {
    fn lua(&self) -> &LuaState;
    fn lua_mut(&mut self) -> &mut LuaState;

    fn count(&self) -> usize {
        self.lua().top - self.lua().base
    }

    /// Drops arguments, or adds nils.
    fn set_count(&mut self, count: usize) {
        while self.count() < count {
            self.lua_mut().push(Val::Nil);
        }
        self.lua_mut().top = self.lua().base + count;
    }

    fn has_room(&self, values: usize) -> bool {
        values.saturating_add(self.count()) <= MAX_VALUES
    }

    fn need_room(&self, values: usize, purpose: &str) -> LuaResult<()> {
        if self.has_room(values) { Ok(()) } else { Err(runtime_error(format!("stack overflow ({purpose})"))) }
    }

    fn require(&self, holds: bool, n: usize, fault: &str) -> LuaResult<()> {
        if holds { Ok(()) } else { Err(self.lua().arg_error(n, fault)) }
    }

    fn arg(&self, n: usize) -> Val {
        if n <= self.count() { self.lua().stack_get(self.lua().base + n - 1) } else { Val::Nil }
    }

    fn any(&self, n: usize) -> LuaResult<Val> {
        self.require(n <= self.count(), n, "value expected").map(|()| self.arg(n))
    }

    fn to_number(&self, value: Val) -> LuaResult<Option<f64>> {
        Ok(match value {
            Val::Num(number) => Some(number),
            Val::Str(text) => {
                budget::spend(self.bytes(text).len())?;
                numeral::parse(self.bytes(text))
            }
            _ => None,
        })
    }

    fn number(&self, n: usize) -> LuaResult<f64> {
        self.to_number(self.arg(n))?.ok_or_else(|| self.lua().type_error(n, "number"))
    }

    fn long(&self, n: usize) -> LuaResult<i64> {
        self.number(n).map(numeral::to_long)
    }

    fn long_or(&self, n: usize, default: i64) -> LuaResult<i64> {
        if self.arg(n).is_nil() { Ok(default) } else { self.long(n) }
    }

    fn int(&self, n: usize) -> LuaResult<i32> {
        Ok(self.long(n)? as i32)
    }

    fn int_or(&self, n: usize, default: i32) -> LuaResult<i32> {
        Ok(self.long_or(n, default.into())? as i32)
    }

    /// A string, or a number as one.
    fn as_text(&mut self, value: Val) -> Option<Text> {
        match value {
            Val::Str(text) => Some(text),
            Val::Num(number) => Some(self.lua_mut().gc.intern_string(numeral::print(number).as_bytes())),
            _ => None,
        }
    }

    fn text(&mut self, n: usize) -> LuaResult<Text> {
        let text = self.as_text(self.arg(n)).ok_or_else(|| self.lua().type_error(n, "string"))?;
        let slot = self.lua().base + n - 1;
        self.lua_mut().stack_set(slot, Val::Str(text));
        Ok(text)
    }

    fn text_or(&mut self, n: usize, default: &str) -> LuaResult<Text> {
        if self.arg(n).is_nil() {
            self.set_count(self.count().max(n));
            let state = self.lua_mut();
            state.stack[state.base + n - 1] = Val::Str(state.gc.intern_string(default.as_bytes()));
        }
        self.text(n)
    }

    /// The position of a string argument among `names`.
    fn choice(&mut self, n: usize, names: &[&str]) -> LuaResult<usize> {
        let word = self.text(n)?;
        let word = until_nul(self.bytes(word));
        let position = names.iter().position(|name| name.as_bytes() == word);
        let word = word[..word.len().min(errors::LONGEST_QUOTATION)].to_vec();
        position.map_or_else(|| errors::invalid(self.lua_mut(), n, "option", &word), Ok)
    }

    fn table(&self, n: usize) -> LuaResult<TableRef> {
        if let Val::Table(table) = self.arg(n) { Ok(table) } else { Err(self.lua().type_error(n, "table")) }
    }

    fn callback(&self, n: usize) -> LuaResult<Val> {
        if let Val::Function(_) = self.arg(n) { Ok(self.arg(n)) } else { Err(self.lua().type_error(n, "function")) }
    }

    /// Those of the running function.
    fn upvalues(&mut self) -> &mut [Val] {
        let state = self.lua_mut();
        let Val::Function(running) = state.stack_get(state.ci().func) else { return &mut [] };
        let closure = state.gc.closures.get_mut(running).and_then(|closure| closure.as_rust_mut());
        closure.map_or(&mut [], |closure| &mut closure.upvalues)
    }

    fn bytes(&self, text: Text) -> &[u8] {
        self.lua().gc.string_arena.get(text).map_or(&[], LuaString::data)
    }

    fn length(&self, table: TableRef) -> i32 {
        let gc = &self.lua().gc;
        gc.tables.get(table).map_or(0, |table| table.len(&gc.string_arena)).try_into().unwrap_or(i32::MAX)
    }

    fn get(&self, table: TableRef, key: Val) -> Val {
        let gc = &self.lua().gc;
        gc.tables.get(table).map_or(Val::Nil, |table| table.get(key, &gc.string_arena))
    }

    fn item(&self, table: TableRef, index: i32) -> Val {
        self.lua().gc.tables.get(table).map_or(Val::Nil, |table| table.get_int(index.into()))
    }

    fn entry_after(&self, table: TableRef, key: Val) -> LuaResult<Option<(Val, Val)>> {
        let gc = &self.lua().gc;
        let Some(table) = gc.tables.get(table) else { return Ok(None) };
        // A table that has been emptied is searched to its end.
        budget::spend(ACCESS + table.estimated_memory() / 4096)?;
        table.next(key, &gc.string_arena)
    }

    fn metatable(&self, value: Val) -> Option<TableRef> {
        let gc = &self.lua().gc;
        match value {
            Val::Table(table) => gc.tables.get(table)?.metatable(),
            _ => gc.type_metatables[rilua::vm::metatable::type_tag(value)],
        }
    }

    fn set_metatable(&mut self, table: TableRef, metatable: Option<TableRef>) {
        if let Some(table) = self.lua_mut().gc.tables.get_mut(table) {
            table.set_metatable(metatable);
        }
    }

    fn field(&mut self, table: TableRef, name: &str) -> Val {
        let name = self.lua_mut().gc.intern_string(name.as_bytes());
        self.get(table, Val::Str(name))
    }

    fn metafield(&mut self, value: Val, name: &str) -> Val {
        self.metatable(value).map_or(Val::Nil, |metatable| self.field(metatable, name))
    }

    /// A raw assignment, whose growth is counted.
    fn set(&mut self, table: TableRef, key: Val, value: Val) -> LuaResult<()> {
        let state = self.lua_mut();
        let Some(table) = state.gc.tables.get_mut(table) else { return Ok(()) };
        let before = table.estimated_memory();
        let outcome = table.raw_set(key, value, &state.gc.string_arena);
        let growth = table.estimated_memory().saturating_sub(before);
        state.gc.gc_state.track_alloc(growth);
        outcome.map_err(|error| errors::unplaced(state, error))?;
        budget::spend(ACCESS + growth)
    }

    fn set_item(&mut self, table: TableRef, index: i32, value: Val) -> LuaResult<()> {
        self.set(table, Val::Num(index.into()), value)
    }

    fn set_field(&mut self, table: TableRef, name: &str, value: Val) -> LuaResult<()> {
        let name = self.lua_mut().gc.intern_string(name.as_bytes());
        self.set(table, Val::Str(name), value)
    }

    /// A new table, kept from the collector by being on the stack.
    fn push_table(&mut self) -> TableRef {
        let table = self.lua_mut().gc.alloc_table(Table::new());
        self.lua_mut().push(Val::Table(table));
        table
    }

    /// Calls the first value with the others, for one result.
    fn call(&mut self, values: &[Val]) -> LuaResult<Val> {
        let state = self.lua_mut();
        let slot = state.top;
        state.give(values)?;
        state.call_function(slot, 1)?;
        Ok(state.pop())
    }

    fn give(&mut self, values: &[Val]) -> LuaResult<u32> {
        values.iter().for_each(|&value| self.lua_mut().push(value));
        Ok(values.len() as u32)
    }

    fn give_number(&mut self, number: f64) -> LuaResult<u32> {
        self.give(&[Val::Num(number)])
    }

    fn give_bytes(&mut self, text: &[u8]) -> LuaResult<u32> {
        budget::spend(text.len())?;
        budget::reserve(self.lua_mut(), text.len())?;
        let text = budget::new_string(self.lua_mut(), text);
        self.give(&[text])
    }
}

impl Frame for LuaState {
    fn lua(&self) -> &LuaState {
        self
    }

    fn lua_mut(&mut self) -> &mut LuaState {
        self
    }
}
