//! The `table` library.

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::Functions;
use super::buffer::Buffer;
use super::frame::{ACCESS, Frame, TableRef};
use crate::script::budget;

pub const FUNCTIONS: Functions = &[
    ("concat", concat),
    ("foreach", foreach),
    ("foreachi", foreachi),
    ("getn", |state| state.give_number(state.length(state.table(1)?).into())),
    ("insert", insert),
    ("maxn", maxn),
    ("remove", remove),
    ("setn", |state| state.table(1).and(Err(runtime_error("'setn' is obsolete")))),
    ("sort", sort),
];

fn concat(state: &mut LuaState) -> LuaResult<u32> {
    let count = state.count();
    let separator = state.text_or(2, "")?;
    if count == 0 {
        state.set_count(0);
    }
    let table = state.table(1)?;
    let (first, last) = (state.int_or(3, 1)?, state.int_or(4, state.length(table))?);
    let mut joined = Buffer::default();
    for index in first..=last {
        let item = state.item(table, index);
        if !joined.add_value(state, item)? {
            let kind = item.type_name();
            return Err(runtime_error(format!("invalid value ({kind}) at index {index} in table for 'concat'")));
        }
        if index < last {
            joined.add_value(state, Val::Str(separator))?;
        }
    }
    joined.finish(state)
}

fn foreach(state: &mut LuaState) -> LuaResult<u32> {
    let (table, visit, mut last) = (state.table(1)?, state.callback(2)?, Val::Nil);
    while let Some((key, value)) = state.entry_after(table, last)? {
        // The visitor may remove the key from the table.
        state.push(key);
        match state.call(&[visit, key, value])? {
            Val::Nil => last = state.pop(),
            result => return state.give(&[result]),
        }
    }
    Ok(0)
}

fn foreachi(state: &mut LuaState) -> LuaResult<u32> {
    let (table, visit) = (state.table(1)?, state.callback(2)?);
    for index in 1..=state.length(table) {
        budget::spend(ACCESS)?;
        match state.call(&[visit, Val::Num(index.into()), state.item(table, index)])? {
            Val::Nil => {}
            result => return state.give(&[result]),
        }
    }
    Ok(0)
}

fn maxn(state: &mut LuaState) -> LuaResult<u32> {
    let (table, mut last, mut highest) = (state.table(1)?, Val::Nil, 0f64);
    while let Some((key, _)) = state.entry_after(table, last)? {
        if let Val::Num(number) = key {
            highest = highest.max(number);
        }
        last = key;
    }
    state.give_number(highest)
}

/// A table with holes can seem far longer than it is, and each move into a hole makes an entry.
fn move_item(state: &mut LuaState, table: TableRef, from: i32, to: i32) -> LuaResult<()> {
    state.set_item(table, to, state.item(table, from))?;
    budget::reserve(state, 0)
}

fn insert(state: &mut LuaState) -> LuaResult<u32> {
    let table = state.table(1)?;
    let end = state.length(table).wrapping_add(1);
    let position = match state.count() {
        2 => end,
        3 => state.int(2)?,
        _ => return Err(runtime_error("wrong number of arguments to 'insert'")),
    };
    for index in (position..end).rev() {
        move_item(state, table, index, index + 1)?;
    }
    state.set_item(table, position, state.arg(state.count())).map(|()| 0)
}

fn remove(state: &mut LuaState) -> LuaResult<u32> {
    let table = state.table(1)?;
    let last = state.length(table);
    let position = state.int_or(2, last)?;
    if !(1..=last).contains(&position) {
        return Ok(0);
    }
    state.push(state.item(table, position));
    for index in position..last {
        move_item(state, table, index + 1, index)?;
    }
    state.set_item(table, last, Val::Nil).map(|()| 1)
}

fn sort(state: &mut LuaState) -> LuaResult<u32> {
    let table = state.table(1)?;
    let order = if state.arg(2).is_nil() { None } else { Some(state.callback(2)?) };
    let mut pending = vec![(1, state.length(table))];
    let mut sorter = Sorter { state, table, order };
    while let Some((low, high)) = pending.pop() {
        if let Some(split) = sorter.partition(low, high)? {
            let (left, right) = ((low, split - 1), (split.saturating_add(1), high));
            pending.extend(if split - low < high - split { [right, left] } else { [left, right] });
        }
    }
    Ok(0)
}

/// A quicksort on the median of three. Scripts can see the order of its comparisons, and where it leaves equal items,
/// so both are Lua's.
struct Sorter<'a> {
    state: &'a mut LuaState,
    table: TableRef,
    order: Option<Val>,
}

impl Sorter<'_> {
    fn less(&mut self, a: Val, b: Val) -> LuaResult<bool> {
        budget::spend(ACCESS)?;
        match (self.order, a, b) {
            (Some(order), ..) => Ok(self.state.call(&[order, a, b])?.is_truthy()),
            (None, Val::Str(a), Val::Str(b)) => {
                let (a, b) = (self.state.bytes(a), self.state.bytes(b));
                budget::spend(a.len().min(b.len())).map(|()| a < b)
            }
            _ => self.state.api_lessthan(a, b).map_err(|error| match a.type_name() {
                kind if error.to_string() == format!("attempt to compare {kind} with {kind}") => {
                    runtime_error(format!("attempt to compare two {kind} values"))
                }
                _ => error,
            }),
        }
    }

    fn at(&self, index: i32) -> Val {
        self.state.item(self.table, index)
    }

    fn swap(&mut self, i: i32, j: i32) -> LuaResult<()> {
        let (a, b) = (self.at(i), self.at(j));
        self.state.set_item(self.table, i, b)?;
        self.state.set_item(self.table, j, a)
    }

    /// Puts two items in order, and says whether that moved them.
    fn arrange(&mut self, i: i32, j: i32) -> LuaResult<bool> {
        let reversed = self.less(self.at(j), self.at(i))?;
        if reversed {
            self.swap(i, j)?;
        }
        Ok(reversed)
    }

    /// Returns the pivot's final place, or nothing if the range is now sorted.
    fn partition(&mut self, low: i32, high: i32) -> LuaResult<Option<i32>> {
        if low >= high {
            return Ok(None);
        }
        let middle = low.midpoint(high);
        self.arrange(low, high)?;
        if high - low > 1 && !self.arrange(low, middle)? {
            self.arrange(middle, high)?;
        }
        if high - low <= 2 {
            return Ok(None);
        }
        let pivot = self.at(middle);
        self.state.push(pivot);
        self.swap(middle, high - 1)?;
        let (mut up, mut down) = (low, high - 1);
        loop {
            up = self.scan(up, 1, high, pivot)?;
            down = self.scan(down, -1, low, pivot)?;
            if down < up {
                break;
            }
            self.swap(up, down)?;
        }
        self.state.pop();
        self.swap(high - 1, up).map(|()| Some(up))
    }

    /// Steps towards `end` as far as the first item that does not belong on this side of the pivot.
    fn scan(&mut self, mut index: i32, step: i32, end: i32, pivot: Val) -> LuaResult<i32> {
        loop {
            index = index.saturating_add(step);
            let (a, b) = if step > 0 { (self.at(index), pivot) } else { (pivot, self.at(index)) };
            if !self.less(a, b)? {
                return Ok(index);
            }
            if index.cmp(&end) == step.cmp(&0) {
                return Err(runtime_error("invalid order function for sorting"));
            }
        }
    }
}
