//! An interpreter with Redis's globals. EVAL has one and functions have another, each made when first needed.

use super::api::{self, Functions};
use super::budget::{self, Limit};
use super::from_reply::is_counted;
use super::run::{self, Buffers, Run};
use super::to_reply::Converter;
use super::values::*;
use super::{library, readonly};
use crate::Ctx;
use crate::error::{Error, Result};
use crate::resp::{Args, Replied, Reply};
use crate::settings::Settings;
use crate::table::Outcome;
use rilua::vm::closure::Closure;
use rilua::vm::state::LuaState;
use rilua::{Lua, LuaApi, LuaApiMut, LuaError, Val};

/// A script or function to call.
pub struct Call<'a> {
    pub function: Val,
    /// The SHA-1 or name that its errors quote.
    pub name: &'a [u8],
    pub flags: u32,
}

/// What a command gives it.
pub struct Input<'a> {
    pub keys: Args<'a>,
    pub args: Args<'a>,
    pub read_only: bool,
}

/// An error that nothing caught.
pub struct Failure {
    pub text: Vec<u8>,
    /// `@user_script:3`
    place: String,
    /// INFO has counted it already.
    counted: bool,
}

impl Failure {
    fn in_script(&self, name: &[u8]) -> Error {
        Error::join(&[&self.text, b" script: ", name, b", on ", self.place.as_bytes(), b"."])
    }
}

pub const TABLE_KEY_LIMIT: &str = "limit on numbers as a table's keys: write those from 2^32 up as strings";

#[cold]
fn stopped(limit: Limit, settings: &Settings) -> String {
    let limit = match limit {
        Limit::Time => format!("time limit of {} ms (script-time-limit)", settings.script_time_limit),
        Limit::Memory => format!("memory limit of {} bytes", settings.script_memory_limit()),
        Limit::TableKey => TABLE_KEY_LIMIT.into(),
    };
    format!("ERR Script stopped at the {limit}. Its earlier writes stand.")
}

pub struct Vm {
    lua: Lua,
    /// What the read-only `_G` shows.
    pub globals: TableRef,
    /// What it shows while a library's code runs.
    pub loading_globals: Option<TableRef>,
    /// The names `KEYS` and `ARGV`. A function gets those lists as arguments instead.
    list_names: Option<[Val; 2]>,
    buffers: Buffers,
}

impl Vm {
    pub fn for_eval() -> Box<Self> {
        let mut vm = Self::new(&[api::COMMANDS, api::EVAL_ONLY]);
        let state = vm.lua.state_mut();
        let handle = |state: &mut LuaState| {
            let error = api::handle_error(state, state.arg(1));
            state.give(&[error])
        };
        let handler = function(state, handle, &[]);
        set_field(state, vm.globals, "__redis__err__handler", handler);
        let names = [b"KEYS", b"ARGV"].map(|name| string(state, name));
        names.into_iter().for_each(|name| vm.keep(name));
        vm.list_names = Some(names);
        vm
    }

    pub fn new(functions: &[Functions]) -> Box<Self> {
        let mut lua = Lua::new_empty();
        library::install(&mut lua).expect("the libraries are installed in an empty interpreter");
        let state = lua.state_mut();
        let globals = state.global;
        let redis = api::redis_table(state, functions);
        set_field(state, globals, "redis", Val::Table(redis));
        readonly::install(state, globals);
        readonly::forbid_missing(state, globals);
        set_field(state, globals, "_G", Val::Nil);
        state.global = readonly::seal(state, globals);
        set_field(state, globals, "_G", Val::Table(state.global));
        let mut vm =
            Box::new(Self { lua, globals, loading_globals: None, list_names: None, buffers: Buffers::default() });
        vm.keep(Val::Table(globals));
        vm
    }

    pub fn state(&mut self) -> &mut LuaState {
        self.lua.state_mut()
    }

    pub fn memory(&self) -> usize {
        budget::used(self.lua.state())
    }

    /// Saves a value from the collector until it is [released](Self::release).
    pub fn keep(&mut self, value: Val) {
        let state = self.state();
        set(state, state.registry, value, Val::Bool(true));
    }

    pub fn release(&mut self, value: Val) {
        let state = self.state();
        set(state, state.registry, value, Val::Nil);
    }

    /// Runs a script or function, and replies with its result.
    pub fn run(&mut self, cx: &mut Ctx, call: Call<'_>, input: Input<'_>, out: &mut Reply) -> Outcome {
        let flags = run::admit(cx, call.flags, input.read_only)?;
        let command = input.args.named(0);
        let state = self.lua.state_mut();
        budget::begin(state, cx.stopwatch, cx.settings.script_time_limit * 1000, cx.settings.script_memory_limit());
        let lists = [list(state, input.keys), list(state, input.args)];
        let mut arguments = &lists[..];
        if let Some(names) = self.list_names {
            names.into_iter().zip(lists).for_each(|(name, list)| set(state, self.globals, name, list));
            arguments = &[];
        }
        let result = Run::new(cx, &mut self.buffers, flags).lend(|| protect(state, call.function, arguments));
        self.buffers.reply.clear();
        let booleans = self.buffers.reply.resp3();
        let mut converter = Converter { state, out, booleans, calls: &mut cx.meters.calls, failed: false };
        converter.out.enforce_limit(true);
        let written = result.map(|value| converter.write(value, 0));
        if let Some(limit) = budget::tripped() {
            _ = budget::collect(converter.state);
            let text = stopped(limit, &cx.settings).into_bytes();
            return Err(match written {
                Ok(_) => Error::join(&[&text]),
                Err(failure) => Failure { text, ..failure }.in_script(call.name),
            });
        }
        written.unwrap_or_else(|failure| Ok(converter.error(&failure.in_script(call.name), failure.counted)))?;
        if converter.failed
            && let Some(row) = crate::table::find(command)
        {
            cx.meters.calls.of(row).failed += 1;
        }
        Ok(Replied)
    }

    /// Compiles code that is to be kept. Lua's complaint comes after `prefix`.
    pub fn compile(&mut self, code: &[u8], name: &str, prefix: &str, room: Room) -> Result<Val> {
        let state = self.state();
        budget::begin(state, || 0, u64::MAX, room.limit);
        budget::reserve(state, room.held.saturating_add(code.len())).map_err(|_| room.exceeded())?;
        library::compile(state, code, name).map_err(|message| Error::join(&[prefix.as_bytes(), &message]))
    }
}

/// The memory that an interpreter may use, and how much of it the sources kept for it take.
#[derive(Clone, Copy)]
pub struct Room {
    pub limit: usize,
    pub held: usize,
}

impl Room {
    pub fn exceeded(self) -> Error {
        format!("ERR Scripts would pass their memory limit of {} bytes", self.limit).into()
    }
}

/// Calls a function from outside Lua, and leaves the interpreter ready for the next.
pub fn protect(state: &mut LuaState, function: Val, arguments: &[Val]) -> Result<Val, Failure> {
    let bottom = state.top;
    state.push(function);
    arguments.iter().for_each(|&argument| state.push(argument));
    let result = match state.call_function(bottom, 1) {
        Ok(()) => Ok(state.stack[bottom]),
        Err(error) => Err(unwind(state, &error)),
    };
    state.top = bottom;
    result
}

/// rilua leaves the failed calls on the stack, which is how their place can be read.
#[cold]
fn unwind(state: &mut LuaState, error: &LuaError) -> Failure {
    let (place, thrown) = (place(state, &error.to_string()), library::error_value(state, error));
    library::close_upvalues(state, 0);
    (state.ci, state.base, state.ci_overflow) = (0, state.call_stack[0].base, false);
    (state.n_ccalls, state.call_depth) = (0, 0);
    let error = api::handle_error(state, thrown);
    let (counted, error) = (is_counted(state, error), field(state, error, "err"));
    let text = text(state, error).map_or_else(|| b"ERR unknown error".into(), |text| text.into_owned());
    Failure { text, place, counted }
}

/// The source and line of the function that failed, or of its caller if that is a host function.
fn place(state: &LuaState, message: &str) -> String {
    for (depth, frame) in state.call_stack[..=state.ci].iter().rev().take(2).enumerate() {
        if let Some(Closure::Lua(function)) = closure(state, state.stack_get(frame.func)) {
            let proto = &function.proto;
            // Not every instruction saves its position before it fails, but its message has the line.
            let stated = message.strip_prefix(&rilua::error::chunkid(&proto.source)).filter(|_| depth == 0);
            let stated = stated.and_then(|rest| rest.split(':').nth(1)?.parse().ok());
            let line = stated.or(proto.line_info.get(frame.saved_pc.saturating_sub(1)).copied());
            return format!("{}:{}", proto.source, line.unwrap_or(0));
        }
    }
    "=[C]:-1".into()
}
