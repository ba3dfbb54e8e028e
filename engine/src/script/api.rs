//! The `redis` table.

use super::budget;
use super::from_reply::error_table;
use super::run::{self, REPL_ALL, REPL_AOF, REPL_REPLICA};
use super::values::*;
use crate::REDIS_VERSION;
use crate::error::until_nul;
use rilua::vm::state::LuaState;
use rilua::{LuaError, LuaResult, RustFn, Val};

pub type Functions = &'static [(&'static str, RustFn)];

/// What scripts and functions both have.
pub const COMMANDS: Functions = &[
    ("call", run::call),
    ("pcall", run::pcall),
    ("setresp", setresp),
    ("sha1hex", sha1hex),
    ("error_reply", error_reply),
    ("status_reply", status_reply),
    ("set_repl", set_repl),
    ("acl_check_cmd", acl_check_cmd),
];

/// What only EVAL has. Effects are always replicated, and no debugger is ever attached.
pub const EVAL_ONLY: Functions = &[
    ("replicate_commands", |state| state.give(&[Val::Bool(true)])),
    ("breakpoint", |state| state.give(&[Val::Bool(false)])),
    ("debug", |_| Ok(0)),
];

const LOG_LEVELS: [&str; 4] = ["LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"];
const AUDIENCES: [(&str, u8); 5] = [
    ("REPL_NONE", 0),
    ("REPL_AOF", REPL_AOF),
    ("REPL_SLAVE", REPL_REPLICA),
    ("REPL_REPLICA", REPL_REPLICA),
    ("REPL_ALL", REPL_ALL),
];

/// A `redis` table with the log, the version and these functions.
pub fn redis_table(state: &mut LuaState, functions: &[Functions]) -> TableRef {
    let log = function(state, log, &[]);
    let redis = record(state, "log", log);
    for (level, name) in LOG_LEVELS.into_iter().enumerate() {
        set_field(state, redis, name, Val::Num(level as f64));
    }
    let version = string(state, REDIS_VERSION.as_bytes());
    set_field(state, redis, "REDIS_VERSION", version);
    let number = REDIS_VERSION.split('.').fold(0, |number, part| number << 8 | part.parse().unwrap_or(0u32));
    set_field(state, redis, "REDIS_VERSION_NUM", Val::Num(number.into()));
    for &(name, body) in functions.iter().copied().flatten() {
        let body = function(state, body, &[]);
        set_field(state, redis, name, body);
        if name == "set_repl" {
            AUDIENCES.into_iter().for_each(|(name, bits)| set_field(state, redis, name, Val::Num(bits.into())));
        }
    }
    redis
}

/// Throws `{err = "ERR <message>"}`.
pub fn fail(state: &mut LuaState, message: &str) -> LuaError {
    let error = error_table(state, &[b"ERR ", message.as_bytes()].concat());
    throw(state, Val::Table(error))
}

/// An error as a table.
pub fn handle_error(state: &mut LuaState, error: Val) -> Val {
    if let Val::Table(_) = error {
        return error;
    }
    let message = text(state, error).map_or_else(|| error.to_string().into_bytes(), |text| text.into_owned());
    let message = string(state, &[b"ERR ", &message[..]].concat());
    Val::Table(record(state, "err", message))
}

/// The only argument as a whole number, or 0 if it is not a number.
fn choice(state: &mut LuaState, name: &str) -> LuaResult<i64> {
    if arguments(state).len() != 1 {
        return Err(fail(state, &format!("redis.{name}() requires one argument.")));
    }
    Ok(state.long(1).unwrap_or(0))
}

fn setresp(state: &mut LuaState) -> LuaResult<u32> {
    let version @ (2 | 3) = choice(state, "setresp")? else { return Err(fail(state, "RESP version must be 2 or 3.")) };
    run::with(state, |run, _| {
        run.buffers.reply.set_resp3(version == 3);
        Ok(0)
    })
}

fn set_repl(state: &mut LuaState) -> LuaResult<u32> {
    let Ok(audience @ ..=REPL_ALL) = u8::try_from(choice(state, "set_repl")?) else {
        return Err(fail(state, "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE."));
    };
    run::with(state, |run, _| {
        run.set_audience(audience);
        Ok(0)
    })
}

fn sha1hex(state: &mut LuaState) -> LuaResult<u32> {
    let &[value] = arguments(state) else { return Err(fail(state, "wrong number of arguments")) };
    let source = text(state, value).unwrap_or_default();
    budget::spend(source.len())?;
    let digest = super::sha1(&source);
    let digest = string(state, &digest);
    state.give(&[digest])
}

/// A table made from the only argument, a string. A misuse is itself returned, not thrown.
fn reply(state: &mut LuaState, make: fn(&mut LuaState, Val) -> TableRef) -> LuaResult<u32> {
    let table = match *arguments(state) {
        [text @ Val::Str(_)] => make(state, text),
        _ => error_table(state, b"ERR wrong number or type of arguments"),
    };
    state.give(&[Val::Table(table)])
}

fn status_reply(state: &mut LuaState) -> LuaResult<u32> {
    reply(state, |state, text| record(state, "ok", text))
}

fn error_reply(state: &mut LuaState) -> LuaResult<u32> {
    reply(state, |state, text| {
        let text = until_nul(bytes(state, text).unwrap_or_default()).to_vec();
        error_table(state, text.strip_prefix(b"-").unwrap_or(&text))
    })
}

/// The engine has no log file, so the message goes nowhere.
fn log(state: &mut LuaState) -> LuaResult<u32> {
    let fault = match state.long(1) {
        _ if arguments(state).len() < 2 => "redis.log() requires two arguments or more.",
        Ok(0..=3) => return Ok(0),
        Ok(_) => "Invalid log level.",
        Err(_) => "First argument must be a number (log level).",
    };
    Err(fail(state, fault))
}

fn acl_check_cmd(state: &mut LuaState) -> LuaResult<u32> {
    let allowed = run::with(state, |run, state| {
        let request = run.read_command(state)?.map_err(|error| {
            let error = error_table(state, error.text());
            throw(state, Val::Table(error))
        })?;
        let words = request.args();
        let row = crate::table::resolve(&words);
        let row = row.map_err(|_| fail(state, "Invalid command passed to redis.acl_check_cmd()"))?;
        if !row.accepts(words.len()) {
            return Err(fail(state, "Wrong number of args for redis.acl_check_cmd()"));
        }
        Ok(run.cx.may_run(row, &words))
    })?;
    state.give(&[Val::Bool(allowed)])
}
