//! Coroutines, which share their resumer's budget and its allowance of native stack.

use rilua::vm::callinfo::LUA_MULTRET;
use rilua::vm::closure::Upvalue;
use rilua::vm::execute::execute;
use rilua::vm::gc::arena::GcRef;
use rilua::vm::state::{LuaState, LuaThread, MAXCCALLS};
use rilua::{LuaApiMut, LuaError, LuaResult, ThreadStatus, Val, runtime_error};

use super::frame::Frame;
use super::{Functions, errors, function};
use crate::script::budget;

type Thread = GcRef<LuaThread>;

pub const FUNCTIONS: Functions = &[
    ("create", |state| create(state).and_then(|thread| state.give(&[thread]))),
    ("resume", resume),
    ("running", |state| state.give(&[state.current_thread.map_or(Val::Nil, Val::Thread)])),
    ("status", |state| state.give_bytes(status(state, thread(state, state.arg(1))?).as_bytes())),
    ("wrap", wrap),
    ("yield", suspend),
];

fn create(state: &mut LuaState) -> LuaResult<Val> {
    let is_lua = |body| state.gc.closures.get(body).is_some_and(|closure| closure.is_lua());
    state.require(matches!(state.arg(1), Val::Function(body) if is_lua(body)), 1, "Lua function expected")?;
    let thread = LuaThread::new(state.arg(1), state.global);
    state.gc.gc_state.track_alloc(budget::stack_size(&thread.stack, &thread.call_stack));
    Ok(Val::Thread(state.gc.alloc_thread(thread)))
}

fn thread(state: &LuaState, value: Val) -> LuaResult<Thread> {
    if let Val::Thread(thread) = value { Ok(thread) } else { Err(state.arg_error(1, "coroutine expected")) }
}

fn status(state: &LuaState, thread: Thread) -> &'static str {
    match state.gc.threads.get(thread).map(|thread| thread.status) {
        _ if state.current_thread == Some(thread) => "running",
        Some(ThreadStatus::Initial | ThreadStatus::Suspended) => "suspended",
        Some(ThreadStatus::Running | ThreadStatus::Normal) => "normal",
        Some(ThreadStatus::Dead) | None => "dead",
    }
}

fn resume(state: &mut LuaState) -> LuaResult<u32> {
    let outcome = switch_to(state, thread(state, state.arg(1))?, state.base + 1);
    budget::check(state)?;
    errors::report(state, outcome)
}

fn wrap(state: &mut LuaState) -> LuaResult<u32> {
    let thread = create(state)?;
    let wrapper = function(state, resume_wrapped, &[thread]);
    state.give(&[wrapper])
}

fn resume_wrapped(state: &mut LuaState) -> LuaResult<u32> {
    let wrapped = state.upvalues()[0];
    let outcome = switch_to(state, thread(state, wrapped)?, state.base);
    budget::check(state)?;
    let Err(value) = outcome else { return Ok(state.count() as u32) };
    let Some(message) = state.as_text(value) else { return Err(errors::throw(state, value)) };
    state.push(Val::Str(message));
    errors::throw_at(state, 1, message, state.bytes(message).len())
}

fn suspend(state: &mut LuaState) -> LuaResult<u32> {
    if state.saved_threads.last().is_none_or(|resumer| state.call_depth != resumer.call_depth + 1) {
        return Err(runtime_error("attempt to yield across metamethod/C-call boundary"));
    }
    Err(LuaError::Yield(state.count() as u32))
}

/// Runs a coroutine with the values from `first` up, and replaces the whole frame with what it yields or returns.
fn switch_to(state: &mut LuaState, thread: Thread, first: usize) -> Result<(), Val> {
    match status(state, thread) {
        "suspended" if state.call_depth + 1 < MAXCCALLS => {}
        "suspended" => return Err(state.create_string(errors::TOO_DEEP.as_bytes())),
        other => return Err(state.create_string(format!("cannot resume {other} coroutine").as_bytes())),
    }
    let arguments = state.stack[first..state.top].to_vec();

    // An open upvalue is an index into whichever stack is running, so the resumer's are closed while it waits.
    let mut resumer = state.save_thread_state();
    for &open in &resumer.open_upvalues {
        if let Some(upvalue) = state.gc.upvalues.get_mut(open) {
            resumer.suspended_upvals.extend(upvalue.stack_index().map(|index| (open, index)));
            upvalue.close(&resumer.stack);
        }
    }
    let closed = state.gc.threads.get_mut(thread).map(|thread| std::mem::take(&mut thread.suspended_upvals));
    state.load_thread_by_ref(thread, ThreadStatus::Running);
    reopen(state, closed.unwrap_or_default());
    (state.hook, state.call_depth) = (resumer.hook.clone(), resumer.call_depth + 1);
    state.saved_threads.push(resumer);
    let outer = state.current_thread.replace(thread);
    let stack_before = budget::stack_size(&state.stack, &state.call_stack);

    let (status, outcome) = match run(state, &arguments) {
        Ok(()) => (ThreadStatus::Dead, Ok(state.stack[..state.top].to_vec())),
        Err(LuaError::Yield(_)) => (ThreadStatus::Suspended, Ok(state.stack[state.base..state.top].to_vec())),
        Err(error) => (ThreadStatus::Dead, Err(errors::error_value(state, &error))),
    };

    let growth = budget::stack_size(&state.stack, &state.call_stack).saturating_sub(stack_before);
    state.gc.gc_state.track_alloc(growth);
    state.current_thread = outer;
    if let Some(mut resumer) = state.saved_threads.pop() {
        let closed = std::mem::take(&mut resumer.suspended_upvals);
        state.save_and_restore_by_ref(thread, status, LuaThread { hook: state.hook.clone(), ..resumer });
        reopen(state, closed);
    }
    state.set_count(0);
    outcome.map(|results| results.into_iter().for_each(|value| state.push(value)))
}

/// rilua would do this itself, but in quadratic time.
fn reopen(state: &mut LuaState, closed: Vec<(GcRef<Upvalue>, usize)>) {
    for (upvalue, slot) in closed {
        if let Some(upvalue) = state.gc.upvalues.get_mut(upvalue) {
            let value = std::mem::replace(upvalue, Upvalue::new_open(slot)).get(&state.stack);
            state.stack_set(slot, value);
        }
    }
}

fn run(state: &mut LuaState, arguments: &[Val]) -> LuaResult<()> {
    if state.ci == 0 {
        state.give(arguments)?;
        state.precall(0, LUA_MULTRET)?;
        return execute(state);
    }
    state.set_count(0);
    state.give(arguments)?;
    let mut fixed_results = state.poscall(state.base);
    // `execute` returns with the frame that it started in. The hook and metamethods work above `top`, which must
    // therefore cover the caller's registers again.
    while state.ci > 0 {
        if fixed_results {
            state.top = state.ci().top;
            state.ensure_stack(0);
        }
        fixed_results = state.ci().num_results != LUA_MULTRET;
        execute(state)?;
    }
    Ok(())
}
