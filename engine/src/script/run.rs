//! A script under way, and the commands that it calls.

use super::budget::{self, Limit};
use super::flags::{ALLOW_OOM, ALLOW_STALE, NO_CLUSTER, NO_WRITES, UNDECLARED, needs_room};
use super::from_reply;
use super::values::*;
use crate::Ctx;
use crate::acl::Context;
use crate::clients::may_write;
use crate::error::{Error, Result};
use crate::journal::{Sink, Sinks};
use crate::keyspace::eviction::OUT_OF_MEMORY;
use crate::number::format_double;
use crate::replication::PRIMARY_DOWN;
use crate::resp::{Args, Reply, Request};
use crate::table::flags::{DENYOOM, FAST, NOSCRIPT, STALE, WRITE};
use crate::table::{self, Row};
use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val};
use std::cell::Cell;
use std::ptr::NonNull;

pub const REPL_AOF: u8 = 1;
pub const REPL_REPLICA: u8 = 2;
pub const REPL_ALL: u8 = REPL_AOF | REPL_REPLICA;

/// Kept between scripts, so that a call allocates nothing.
#[derive(Default)]
pub struct Buffers {
    request: Request,
    pub reply: Reply,
}

pub struct Run<'a> {
    pub cx: &'a mut Ctx,
    pub buffers: &'a mut Buffers,
    flags: u32,
    /// It has begun to write, and so is not stopped halfway by `maxmemory`.
    wrote: bool,
    /// The sinks that were getting nothing before it began.
    muted: Sinks,
    /// What the journal held when it began.
    journal_start: usize,
}

thread_local! {
    // Host functions are plain `fn` pointers, so this is how they reach the engine.
    static CURRENT: Cell<Option<NonNull<Run<'static>>>> = const { Cell::new(None) };
}

/// Sets the slot when it is dropped, as it is by a panic too.
struct Restore(Option<NonNull<Run<'static>>>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// Hands `action` the script under way.
pub fn with<T>(state: &mut LuaState, action: impl FnOnce(&mut Run<'_>, &mut LuaState) -> LuaResult<T>) -> LuaResult<T> {
    let taken = Restore(CURRENT.take());
    let mut run = taken.0.ok_or_else(|| rilua::runtime_error("no script is running"))?;
    // SAFETY: the slot is filled only while `Run::lend` holds the one mutable borrow of the run, and it is empty while
    // this reference lives. `action` must accept any lifetime, so it can keep nothing.
    action(unsafe { run.as_mut() }, state)
}

impl<'a> Run<'a> {
    pub fn new(cx: &'a mut Ctx, buffers: &'a mut Buffers, flags: u32) -> Self {
        buffers.reply.set_resp3(false);
        Self { journal_start: cx.journal.unit_size(), muted: cx.journal.muted, cx, buffers, flags, wrote: false }
    }

    /// Lets host functions reach the engine during `action`. Its commands never block, and its SELECT ends with it.
    pub fn lend<T>(&mut self, action: impl FnOnce() -> T) -> T {
        let (db, may_block) = (self.cx.db, std::mem::take(&mut self.cx.may_block));
        self.cx.scripts.running = true;
        let outer = Restore(CURRENT.replace(Some(NonNull::from(&mut *self).cast())));
        let result = action();
        drop(outer);
        (self.cx.db, self.cx.may_block, self.cx.scripts.running) = (db, may_block, false);
        (self.cx.client().db, self.cx.journal.muted) = (db, self.muted);
        result
    }

    /// Chooses who hears of its writes from now on. A saved workspace always does, or it would lose them.
    pub fn set_audience(&mut self, audience: u8) {
        let unless = |wanted, sink: Sink| if audience & wanted == 0 { sink.bit() } else { 0 };
        self.cx.journal.muted = self.muted | unless(REPL_AOF, Sink::Aof) | unless(REPL_REPLICA, Sink::Replicas);
    }

    /// Reads the running host function's arguments as a command. The outer error is the budget's.
    pub fn read_command(&mut self, state: &mut LuaState) -> LuaResult<Result<Request>> {
        if arguments(state).is_empty() {
            return Ok(Err(Error::new("ERR Please specify at least one argument for this redis lib call")));
        }
        // One long string can be passed thousands of times.
        let lengths = arguments(state).iter().filter_map(|&word| bytes(state, word)).map(<[u8]>::len);
        let size = lengths.fold(0, usize::saturating_add);
        budget::reserve(state, size)?;
        budget::spend(size)?;
        let mut request = std::mem::take(&mut self.buffers.request);
        request.clear();
        for &argument in arguments(state) {
            match (argument, bytes(state, argument)) {
                (Val::Num(number), _) if number.is_nan() && number.is_sign_negative() => request.push(b"-nan"),
                // Redis prints a whole number as an integer, which has no negative zero.
                (Val::Num(number), _) => request.push(&format_double(number + 0.0)),
                (_, Some(word)) => request.push(word),
                _ => return Ok(Err(Error::new("ERR Lua redis lib command arguments must be strings or integers"))),
            }
        }
        Ok(Ok(request))
    }

    /// The checks that come before a script's command, in Redis's order.
    fn admit(&mut self, row: &'static Row, words: &Args<'_>) -> Result<&'static Row> {
        if !row.accepts(words.len()) {
            return Err(Error::new("ERR Wrong number of args calling Redis command from script"));
        }
        if row.is(NOSCRIPT) {
            return Err(Error::new("ERR This Redis command is not allowed from script"));
        }
        if self.cx.is_stale() && !row.is(STALE) {
            return Err(Error::new("ERR Can not execute the command on a stale replica"));
        }
        self.cx.authorize_in(Some(Context::Lua), row, words)?;
        if self.flags & NO_WRITES != 0 && may_write(row) {
            return Err(Error::new("ERR Write commands are not allowed from read-only scripts."));
        }
        if row.is(WRITE) {
            self.cx.require_writable()?;
        }
        if row.is(DENYOOM) && !self.wrote && self.flags & ALLOW_OOM == 0 && self.cx.scripts.full {
            return Err(OUT_OF_MEMORY);
        }
        // A script that has begun to write may finish, or it would be half applied.
        if !self.wrote {
            self.cx.admit_by_store(row, words)?;
        }
        if let Some(mode) = &self.cx.mode {
            mode.admit_in_script(self.cx, row, words, self.flags)?;
        }
        self.wrote |= row.is(WRITE);
        Ok(row)
    }

    /// Leaves the reply in the buffer. Returns whether the command is one that may have taken long.
    fn execute(&mut self, words: Args<'_>) -> bool {
        let known = table::resolve(&words).ok();
        let admitted = known.ok_or(Error::new("ERR Unknown Redis command called from script"));
        let admitted = admitted.and_then(|row| self.admit(row, &words));
        let Self { cx, buffers: Buffers { reply, .. }, .. } = self;
        reply.begin(cx.settings.reply_limit());
        let row = match admitted {
            Ok(row) => row,
            Err(error) => {
                cx.count_rejection(known, &error);
                reply.error(&error);
                return false;
            }
        };
        cx.call(row, words, reply);
        !row.is(FAST)
    }

    /// `redis.pcall`: the value, and whether it is an error.
    fn call(&mut self, state: &mut LuaState) -> LuaResult<(Val, bool)> {
        let request = match self.read_command(state)? {
            Ok(request) => request,
            Err(error) => return Ok((Val::Table(from_reply::error_table(state, error.text())), true)),
        };
        self.buffers.reply.clear();
        let slow = self.execute(request.args());
        if request.args().size() <= KEPT_REQUEST {
            self.buffers.request = request;
        }
        // Its writes wait in the journal until it ends.
        if self.cx.journal.unit_size() - self.journal_start > self.cx.settings.script_memory_limit() {
            return Err(budget::trip(Limit::Memory));
        }
        let mut reply = self.buffers.reply.bytes();
        if slow { budget::check_at(state, self.cx.meters.lap) } else { budget::spend(reply.len()) }?;
        budget::reserve(state, reply.len())?;
        let failed = reply.starts_with(b"-");
        Ok((from_reply::convert(state, &mut reply), failed))
    }
}

/// The buffer of a larger command is let go.
const KEPT_REQUEST: usize = 1 << 16;

pub fn call(state: &mut LuaState) -> LuaResult<u32> {
    match with(state, |run, state| run.call(state))? {
        (error, true) => Err(throw(state, error)),
        (value, false) => state.give(&[value]),
    }
}

pub fn pcall(state: &mut LuaState) -> LuaResult<u32> {
    let (value, _) = with(state, |run, state| run.call(state))?;
    state.give(&[value])
}

/// The flags that a script runs under, if it may run at all.
pub fn admit(cx: &Ctx, declared: u32, read_only: bool) -> Result<u32> {
    if declared & NO_CLUSTER != 0 && cx.mode_name() == "cluster" {
        return Err(Error::new("ERR Can not run script on cluster, 'no-cluster' flag is set."));
    }
    if cx.is_stale() && declared & ALLOW_STALE == 0 {
        return Err(PRIMARY_DOWN);
    }
    if cx.scripts.full && needs_room(declared) {
        return Err(OUT_OF_MEMORY);
    }
    if declared & (UNDECLARED | NO_WRITES) == 0 {
        if read_only {
            return Err(Error::new("ERR Can not execute a script with write flag using *_ro command."));
        }
        cx.require_writable()?;
    }
    Ok(if read_only { declared | NO_WRITES } else { declared })
}
