//! Running a library's code, which may do little but call `redis.register_function`.

use super::api::{self, fail};
use super::budget::{self, Limit};
use super::values::*;
use super::vm::{Room, TABLE_KEY_LIMIT, Vm, protect};
use super::{flags, readonly};
use crate::error::{Error, Result};
use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val};
use std::cell::RefCell;

/// How long a library's code may run, in microseconds.
pub const LOAD_TIME: u64 = 500_000;

pub const BAD_NAME: &str =
    "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long";

pub fn is_valid_name(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub struct Function {
    pub name: Vec<u8>,
    pub description: Option<Vec<u8>>,
    pub flags: u32,
    pub(super) callback: Val,
}

/// What a library registered.
pub struct Registered {
    pub functions: Vec<Function>,
    /// Each callback by its name in lower case. Whoever keeps this table keeps them.
    pub(super) callbacks: TableRef,
}

thread_local! {
    static LOADING: RefCell<Option<Registered>> = const { RefCell::new(None) };
}

/// How much a library's code may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub stopwatch: fn() -> u64,
    pub room: Room,
}

/// All that a library's code can see. It can change none of it, so one serves for every library.
fn loading_globals(vm: &mut Vm) -> TableRef {
    let state = vm.state();
    let redis = api::redis_table(state, &[&[("register_function", register_function)]]);
    readonly::forbid_missing(state, redis);
    let redis = readonly::seal(state, redis);
    let globals = record(state, "redis", Val::Table(redis));
    readonly::forbid_missing(state, globals);
    vm.keep(Val::Table(globals));
    *vm.loading_globals.insert(globals)
}

pub fn run_library(vm: &mut Vm, code: &[u8], allowance: Allowance) -> Result<Registered> {
    let chunk = vm.compile(code, "@user_function", "ERR Error compiling function: ", allowance.room)?;
    let few_globals = vm.loading_globals.unwrap_or_else(|| loading_globals(vm));
    let (globals, state) = (vm.globals, vm.state());
    let callbacks = table(state, 0, 0);
    LOADING.set(Some(Registered { functions: Vec::new(), callbacks }));
    state.push(Val::Table(callbacks));
    readonly::show(state, state.global, few_globals);
    budget::begin(state, allowance.stopwatch, LOAD_TIME, allowance.room.limit);
    let result = protect(state, chunk, &[]);
    readonly::show(state, state.global, globals);
    state.pop();

    let failed = |why: &[u8]| Err(Error::join(&[b"ERR Error registering functions: ", why]));
    match (budget::tripped(), result, LOADING.take()) {
        (Some(Limit::Time), ..) => failed(b"ERR FUNCTION LOAD timeout"),
        (Some(Limit::Memory), ..) => failed(allowance.room.exceeded().text()),
        (Some(Limit::TableKey), ..) => failed(&[b"ERR stopped at the ", TABLE_KEY_LIMIT.as_bytes()].concat()),
        (_, Err(failure), _) => failed(&failure.text),
        (.., Some(registered)) if !registered.functions.is_empty() => Ok(registered),
        _ => Err(Error::new("ERR No functions registered")),
    }
}

fn register_function(state: &mut LuaState) -> LuaResult<u32> {
    let added = LOADING.with_borrow_mut(|loading| {
        let loading = loading.as_mut().ok_or("redis.register_function can only be called on FUNCTION LOAD command")?;
        let function = match *arguments(state) {
            [Val::Table(fields)] => from_fields(state, fields)?,
            [_] => Err("calling redis.register_function with a single argument is only applicable to Lua table \
                        (representing named arguments).")?,
            [name, callback] => Function {
                name: owned(state, name).ok_or("first argument to redis.register_function must be a string")?,
                callback: callable(callback).ok_or("second argument to redis.register_function must be a function")?,
                description: None,
                flags: 0,
            },
            _ => Err("wrong number of arguments to redis.register_function")?,
        };
        if !is_valid_name(&function.name) {
            return Err(BAD_NAME);
        }
        let key = string(state, &function.name.to_ascii_lowercase());
        if !state.get(loading.callbacks, key).is_nil() {
            return Err("Function already exists in the library");
        }
        set(state, loading.callbacks, key, function.callback);
        // The copies live outside Lua's heap. Holding one there too makes the budget count it.
        if let Some(description) = &function.description {
            let copy = string(state, &[&function.name[..], description].concat());
            set_item(state, loading.callbacks, loading.functions.len(), copy);
        }
        loading.functions.push(function);
        Ok(0)
    });
    added.map_err(|fault| fail(state, fault))
}

fn owned(state: &LuaState, value: Val) -> Option<Vec<u8>> {
    text(state, value).map(|text| text.into_owned())
}

fn callable(value: Val) -> Option<Val> {
    matches!(value, Val::Function(_)).then_some(value)
}

fn from_fields(state: &LuaState, fields: TableRef) -> Result<Function, &'static str> {
    let (mut name, mut callback, mut description, mut flags) = (None, None, None, 0);
    for (key, value) in entries(state, fields) {
        let key = text(state, key).ok_or("named argument key given to redis.register_function is not a string")?;
        match &key.to_ascii_lowercase()[..] {
            b"function_name" => {
                let fault = "function_name argument given to redis.register_function must be a string";
                name = Some(owned(state, value).ok_or(fault)?);
            }
            b"description" => {
                let fault = "description argument given to redis.register_function must be a string";
                description = Some(owned(state, value).ok_or(fault)?);
            }
            b"callback" => {
                let fault = "callback argument given to redis.register_function must be a function";
                callback = Some(callable(value).ok_or(fault)?);
            }
            b"flags" => flags = read_flags(state, value)?,
            _ => return Err("unknown argument given to redis.register_function"),
        }
    }
    let name = name.ok_or("redis.register_function must get a function name argument")?;
    let callback = callback.ok_or("redis.register_function must get a callback argument")?;
    Ok(Function { name, description, flags, callback })
}

fn read_flags(state: &LuaState, list: Val) -> Result<u32, &'static str> {
    let Val::Table(list) = list else {
        return Err("flags argument to redis.register_function must be a table representing function flags");
    };
    let flag = |name| flags::named(&bytes(state, name)?.to_ascii_lowercase());
    let mut names = (0..).map_while(|index| item(state, list, index));
    names.try_fold(0, |flags, name| Some(flags | flag(name)?)).ok_or("unknown flag given")
}
