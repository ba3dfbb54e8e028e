//! A command's reply as a Lua value.

use super::values::*;
use crate::number::{parse_int, parse_loose_double};
use rilua::Val;
use rilua::vm::state::LuaState;

/// Takes one value from the front of `reply`, which the engine itself wrote.
pub fn convert(state: &mut LuaState, reply: &mut &[u8]) -> Val {
    let end = reply.iter().position(|&byte| byte == b'\r').unwrap_or(reply.len());
    let Some((&marker, line)) = reply[..end].split_first() else { return Val::Nil };
    *reply = reply.get(end + 2..).unwrap_or_default();
    let number = || parse_int(line).unwrap_or(0);
    let (name, value) = match marker {
        b':' => return Val::Num(number() as f64),
        b'$' | b'*' if line == b"-1" => return Val::Bool(false),
        b'$' => return string(state, blob(reply, number())),
        b'#' => return Val::Bool(line == b"t"),
        b'-' => return command_error(state, line),
        b'*' | b'>' => return items(state, reply, number() as usize),
        b'+' => ("ok", string(state, line)),
        b'(' => ("big_number", string(state, line)),
        b',' => ("double", Val::Num(parse_loose_double(line).unwrap_or(f64::NAN))),
        b'%' => ("map", fields(state, reply, number() as usize, convert)),
        b'~' => ("set", fields(state, reply, number() as usize, |_, _| Val::Bool(true))),
        b'=' => {
            let (format, text) = blob(reply, number()).split_at(4);
            let (format, text) = (string(state, &format[..3]), string(state, text));
            let verbatim = record(state, "format", format);
            set_field(state, verbatim, "string", text);
            ("verbatim_string", Val::Table(verbatim))
        }
        _ => return Val::Nil,
    };
    Val::Table(record(state, name, value))
}

fn blob<'a>(reply: &mut &'a [u8], len: i64) -> &'a [u8] {
    let (blob, rest) = reply.split_at(len as usize);
    *reply = &rest[2..];
    blob
}

fn items(state: &mut LuaState, reply: &mut &[u8], len: usize) -> Val {
    let items = table(state, len, 0);
    for index in 0..len {
        let item = convert(state, reply);
        set_item(state, items, index, item);
    }
    Val::Table(items)
}

fn fields(state: &mut LuaState, reply: &mut &[u8], len: usize, value: fn(&mut LuaState, &mut &[u8]) -> Val) -> Val {
    let fields = table(state, 0, len);
    for _ in 0..len {
        let (key, value) = (convert(state, reply), value(state, reply));
        set(state, fields, key, value);
    }
    Val::Table(fields)
}

/// `{err = text}`. A single word is a message, and gets the code `ERR`.
pub fn error_table(state: &mut LuaState, text: &[u8]) -> TableRef {
    let (code, mut message) = match text.iter().position(|&byte| byte == b' ') {
        Some(space) => text.split_at(space + 1),
        None => (&b"ERR "[..], text),
    };
    while let [b'\r' | b'\n', rest @ ..] | [rest @ .., b'\r' | b'\n'] = message {
        message = rest;
    }
    let text = string(state, &[code, message].concat());
    record(state, "err", text)
}

/// Marks an error that INFO has counted already.
const COUNTED: &str = "ignore_error_stats_update";

pub fn is_counted(state: &mut LuaState, error: Val) -> bool {
    field(state, error, COUNTED) == Val::Bool(true)
}

fn command_error(state: &mut LuaState, text: &[u8]) -> Val {
    let error = error_table(state, text);
    set_field(state, error, COUNTED, Val::Bool(true));
    Val::Table(error)
}
