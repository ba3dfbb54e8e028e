//! What a script returns, as a reply.

use super::budget;
use super::from_reply::is_counted;
use super::values::*;
use crate::error::{Error, Result, until_nul};
use crate::meters::calls::Calls;
use crate::resp::{Replied, Reply};
use glasskey_protocol::resp::MAX_DEPTH;
use rilua::Val;
use rilua::vm::state::LuaState;

pub struct Converter<'a> {
    pub state: &'a mut LuaState,
    pub out: &'a mut Reply,
    /// The script chose RESP3, in which `false` is not a null.
    pub booleans: bool,
    pub calls: &'a mut Calls,
    /// The reply is an error, or holds one.
    pub failed: bool,
}

/// What a table stands for.
enum Shape {
    Written,
    Array,
    Map(TableRef),
    Set(TableRef),
}

/// As a C cast does on x86, which is what scripts have seen.
fn truncate(number: f64) -> i64 {
    if number.abs() < -(i64::MIN as f64) { number as i64 } else { i64::MIN }
}

impl Converter<'_> {
    pub fn write(&mut self, value: Val, depth: usize) -> Result<Replied> {
        Ok(match value {
            Val::Str(_) => self.out.bulk(bytes(self.state, value).unwrap_or_default()),
            Val::Num(number) => self.out.int(truncate(number)),
            Val::Bool(truth) if self.booleans => self.out.boolean(truth),
            Val::Bool(true) => self.out.int(1),
            Val::Table(_) if depth == MAX_DEPTH => self.error(&Error::new("ERR reached lua stack limit"), false),
            Val::Table(table) => return self.table(table, depth + 1),
            _ => self.out.null(),
        })
    }

    /// Replies with an error. INFO has `counted` it already if it came from a command.
    pub fn error(&mut self, error: &Error, counted: bool) -> Replied {
        self.failed = true;
        if !counted {
            self.calls.count_error(error);
        }
        self.out.error(error)
    }

    fn table(&mut self, table: TableRef, depth: usize) -> Result<Replied> {
        // A table that holds itself twice is a reply without end.
        self.out.room_for(0)?;
        match self.shape(table) {
            Shape::Written => {}
            Shape::Array => {
                let len = (0..).take_while(|&index| item(self.state, table, index).is_some()).count();
                spend(len)?;
                self.out.array(len);
                for index in 0..len {
                    self.write(item(self.state, table, index).unwrap_or(Val::Nil), depth)?;
                }
            }
            Shape::Map(fields) => self.fields(fields, true, depth)?,
            Shape::Set(fields) => self.fields(fields, false, depth)?,
        }
        Ok(Replied)
    }

    fn fields(&mut self, table: TableRef, with_values: bool, depth: usize) -> Result<()> {
        let entries = entries(self.state, table);
        spend(entries.len())?;
        if with_values {
            self.out.map(entries.len())
        } else {
            self.out.set(entries.len())
        };
        for (key, value) in entries {
            self.write(key, depth)?;
            if with_values {
                self.write(value, depth)?;
            }
        }
        Ok(())
    }

    /// Looks for the fields with a meaning, in Redis's order. Kept out of line, so that the recursion's frames are small.
    #[inline(never)]
    fn shape(&mut self, table: TableRef) -> Shape {
        let Self { state, out, .. } = self;
        if state.gc.tables.get(table).is_none_or(|table| table.hash_size() == 0) {
            return Shape::Array;
        }
        let names = ["err", "ok", "double", "big_number", "verbatim_string", "map", "set"];
        let [error, status, double, big, verbatim, map, set] = names.map(|name| field(state, Val::Table(table), name));
        let [format, text] = ["format", "string"].map(|name| field(state, verbatim, name));
        if let Some(error) = bytes(state, error) {
            let (error, counted) = (Error::join(&[error]), is_counted(state, Val::Table(table)));
            self.error(&error, counted);
        } else if let Some(status) = bytes(state, status) {
            out.line(b'+', until_nul(status));
        } else if let Val::Num(number) = double {
            out.double(number);
        } else if let Some(digits) = bytes(state, big) {
            out.big_number(digits);
        } else if let Some((format, text)) = bytes(state, format).zip(bytes(state, text)) {
            out.verbatim_as(std::array::from_fn(|at| *until_nul(format).get(at).unwrap_or(&b' ')), text);
        } else {
            return match (map, set) {
                (Val::Table(fields), _) => Shape::Map(fields),
                (_, Val::Table(fields)) => Shape::Set(fields),
                _ => Shape::Array,
            };
        }
        Shape::Written
    }
}

/// The caller asks the budget which limit tripped, and words the error.
fn spend(elements: usize) -> Result<()> {
    budget::spend(16 * (elements + 1)).map_err(|_| Error::new("ERR the script ran out of time"))
}
