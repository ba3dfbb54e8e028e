//! The time and memory that one script may use.
//!
//! Nothing can interrupt the engine from outside, so a script must stop itself. The interpreter calls [`check`] every
//! so many instructions, and library functions [`spend`] time and [`reserve`] memory as they work. Once a limit has
//! tripped every check fails, and `pcall`, `xpcall` and coroutines check before they report an error.
//!
//! Garbage is collected only here, a whole cycle at a time. rilua's own incremental collector stays off: it forgets the
//! sizes of strings and tables after each cycle, and can sweep a string that was interned again in the middle of one.

use std::cell::Cell;

use rilua::vm::callinfo::CallInfo;
use rilua::vm::closure::{Closure, RustClosure};
use rilua::vm::gc::collector::{EST_CLOSURE_SIZE, EST_STRING_SIZE, EST_TABLE_SIZE};
use rilua::vm::proto::{Proto, ProtoRef};
use rilua::vm::state::{LuaState, MASK_COUNT};
use rilua::{LuaError, LuaResult, Val};

use super::library::operators;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Limit {
    Time,
    Memory,
    /// In wasm, rilua sizes a table by the low 32 bits of its keys. If that leaves it too small, entries are lost.
    TableKey,
}

/// Instructions between checks, while every string is short.
const PERIOD: usize = 1000;
/// Bytes that instructions may copy or compare between checks.
const BYTES_PER_PERIOD: usize = 64 << 20;
/// Steps of library work, each about a byte's worth, between readings of the stopwatch.
const STEPS_PER_READING: usize = 50_000;
/// A heap smaller than this is not worth collecting.
const SMALL_HEAP: usize = 1 << 20;
/// What an object costs beyond rilua's estimate: its slot and the allocator's rounding.
const OVERHEAD: usize = 48;
/// And a string's place in the table that interns it.
const BUCKET: usize = 48;

struct Budget {
    stopwatch: Cell<fn() -> u64>,
    deadline: Cell<u64>,
    memory: Cell<usize>,
    steps: Cell<usize>,
    /// Bytes in the library's unfinished strings.
    held: Cell<usize>,
    tripped: Cell<Option<Limit>>,
}

thread_local! {
    // Host functions are plain `fn` pointers, and a thread runs one script at a time.
    static BUDGET: Budget = const {
        Budget {
            stopwatch: Cell::new(|| 0),
            deadline: Cell::new(u64::MAX),
            memory: Cell::new(usize::MAX),
            steps: Cell::new(0),
            held: Cell::new(0),
            tripped: Cell::new(None),
        }
    };
}

pub(super) fn install(state: &mut LuaState) {
    let hook = RustClosure::new(hook, "");
    state.hook.hook_func = Val::Function(state.gc.alloc_closure(Closure::Rust(hook)));
    state.hook.hook_mask = MASK_COUNT;
    state.hook.base_hook_count = PERIOD as i32;
    state.hook.hook_count = PERIOD as i32;
    state.gc.gc_state.gc_threshold = usize::MAX;
    begin(state, || 0, u64::MAX, usize::MAX);
}

fn hook(state: &mut LuaState) -> LuaResult<u32> {
    check_time()?;
    reserve(state, 0)?;
    if state.hook.base_hook_count == 1 {
        operators::refuse_slow_conversion(state)?;
    }
    Ok(0)
}

/// Starts a call that may take `microseconds` and hold `bytes`.
pub fn begin(state: &mut LuaState, stopwatch: fn() -> u64, microseconds: u64, bytes: usize) {
    BUDGET.with(|budget| {
        budget.stopwatch.set(stopwatch);
        budget.deadline.set(stopwatch().saturating_add(microseconds));
        budget.memory.set(bytes);
        budget.steps.set(0);
        budget.tripped.set(None);
    });
    // Whatever made an earlier script check so often is garbage by now.
    if state.hook.base_hook_count < PERIOD as i32 / 10 {
        state.gc.gc_state.track_alloc(state.gc.gc_state.total_bytes + SMALL_HEAP);
    }
    collect_soon(state);
}

/// The limit that ended the latest call. Its error says nothing useful, so ask this first.
pub fn tripped() -> Option<Limit> {
    BUDGET.with(|budget| budget.tripped.get())
}

pub fn stopwatch() -> u64 {
    BUDGET.with(|budget| budget.stopwatch.get())()
}

pub(super) fn trip(limit: Limit) -> LuaError {
    BUDGET.with(|budget| budget.tripped.set(budget.tripped.get().or(Some(limit))));
    LuaError::Memory
}

/// Fails if the time is up or a limit has tripped. It never collects garbage.
pub fn check(state: &mut LuaState) -> LuaResult<()> {
    collect_soon(state);
    check_time()
}

/// The same, by a reading of the stopwatch that has just been taken.
pub fn check_at(state: &mut LuaState, reading: u64) -> LuaResult<()> {
    collect_soon(state);
    check_reading(|| reading)
}

fn collect_soon(state: &mut LuaState) {
    if is_due(state, 0) {
        state.hook.hook_count = 1;
    }
}

fn check_time() -> LuaResult<()> {
    check_reading(stopwatch)
}

fn check_reading(reading: impl FnOnce() -> u64) -> LuaResult<()> {
    if tripped().is_some() || reading() > BUDGET.with(|budget| budget.deadline.get()) {
        return Err(trip(Limit::Time));
    }
    Ok(())
}

/// Accounts for work done outside the interpreter's loop, and now and then fails as [`check`] does.
pub fn spend(steps: usize) -> LuaResult<()> {
    let total = BUDGET.with(|budget| {
        let total = budget.steps.get().saturating_add(steps);
        budget.steps.set(if total < STEPS_PER_READING { total } else { 0 });
        total
    });
    if total < STEPS_PER_READING { Ok(()) } else { check_time() }
}

/// Fails unless `bytes` more would fit. It may collect garbage: every value still wanted must be reachable from the
/// stack, the globals or the registry.
pub fn reserve(state: &mut LuaState, bytes: usize) -> LuaResult<()> {
    if is_due(state, bytes) {
        let limit = BUDGET.with(|budget| budget.memory.get());
        if bytes > limit || collect(state)?.saturating_add(bytes) > limit {
            return Err(trip(Limit::Memory));
        }
    }
    Ok(())
}

/// Counts `new` bytes outside the interpreter's heap in place of `old`.
pub(super) fn hold(old: usize, new: usize) {
    BUDGET.with(|budget| budget.held.set(budget.held.get() - old + new));
}

/// Interns a string, and checks more often while one exists that would make single instructions slow. It never
/// collects garbage.
pub fn new_string(state: &mut LuaState, text: &[u8]) -> Val {
    expect_work(state, work_on(text));
    collect_soon(state);
    Val::Str(state.gc.intern_string(text))
}

/// The most that one instruction can spend on a string, in bytes.
fn work_on(text: &[u8]) -> usize {
    if operators::is_slow_to_convert(text) { BYTES_PER_PERIOD } else { text.len() }
}

fn expect_work(state: &mut LuaState, bytes: usize) {
    if bytes > BYTES_PER_PERIOD / PERIOD {
        let hook = &mut state.hook;
        hook.base_hook_count = hook.base_hook_count.min((BYTES_PER_PERIOD / bytes).max(1) as i32);
        hook.hook_count = hook.hook_count.min(hook.base_hook_count);
    }
}

pub(super) fn stack_size(stack: &[Val], calls: &[CallInfo]) -> usize {
    size_of_val(stack) + size_of_val(calls)
}

/// The heap as of the last collection, and all that was allocated since.
pub fn used(state: &LuaState) -> usize {
    let outside = stack_size(&state.stack, &state.call_stack) + BUDGET.with(|budget| budget.held.get());
    state.gc.gc_state.total_bytes.saturating_add(outside)
}

fn is_due(state: &LuaState, bytes: usize) -> bool {
    let (live, limit) = (state.gc.gc_state.estimate, BUDGET.with(|budget| budget.memory.get()));
    // A third of the room that is left, since rilua counts a short string at about a third of its cost.
    let room = (limit.saturating_sub(live) / 3).max(limit / 16);
    bytes > limit || used(state).saturating_add(bytes) > live.saturating_add(live.max(SMALL_HEAP).min(room))
}

/// Collects all garbage, and returns the bytes that remain.
pub fn collect(state: &mut LuaState) -> LuaResult<usize> {
    // A deep recursion leaves its stack behind. rilua wants twice what is in use, and a frame has up to 256 registers.
    let frames = &state.call_stack[..=state.ci];
    let needed = 2 * frames.iter().fold(state.top, |top, frame| top.max(frame.top)) + 256;
    state.stack.truncate(needed);
    state.stack.shrink_to(2 * needed);
    state.call_stack.truncate(state.ci + 1);
    state.full_gc()?;

    let gc = &state.gc;
    let (mut size, mut work) = (gc.count_blocks() * OVERHEAD, 0);
    for (_, string, _) in &gc.string_arena {
        size += EST_STRING_SIZE + BUCKET + string.len();
        work = work.max(work_on(string.data()));
    }
    for (_, table, _) in &gc.tables {
        size += EST_TABLE_SIZE + table.estimated_memory();
        // A full table can be rehashed every few instructions, but that is rare and large tables are not.
        work = work.max(table.estimated_memory() / 32);
    }
    for (_, closure, _) in &gc.closures {
        size += EST_CLOSURE_SIZE;
        size += closure.as_lua().map_or(0, |lua| size_of_val(&lua.upvalues[..]) + share_of_code(&lua.proto));
    }
    for thread in gc.threads.iter().map(|(_, thread, _)| thread).chain(&state.saved_threads) {
        size += size_of_val(thread) + stack_size(&thread.stack, &thread.call_stack);
    }
    state.gc.gc_state.total_bytes = size;
    state.gc.gc_state.gc_threshold = usize::MAX;
    state.gc.gc_state.estimate = used(state);
    state.hook.base_hook_count = PERIOD as i32;
    expect_work(state, work);
    check_time()?;
    Ok(used(state))
}

/// A function's compiled code, divided among those who hold it.
pub(super) fn share_of_code(proto: &ProtoRef) -> usize {
    let own = size_of::<Proto>() + proto.source.len() + 8 * proto.code.len() + size_of_val(&proto.constants[..]);
    let names = proto.local_vars.iter().map(|local| OVERHEAD + local.name.len());
    (own + names.chain(proto.protos.iter().map(share_of_code)).sum::<usize>()) / ProtoRef::strong_count(proto)
}
