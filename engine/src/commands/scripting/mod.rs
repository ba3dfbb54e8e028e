//! Lua scripts and functions.

mod eval;
mod function;

use super::prelude::*;
use crate::script::Input;

pub const ROWS: &[&[Command]] = &[eval::ROWS, function::ROWS];

const RUNS: u32 = NOSCRIPT | STALE | SKIP_MONITOR | NO_MANDATORY_KEYS;
const COST: &str = "That of the script";

/// The row of a command that runs a script.
const fn runner(name: &'static str, handler: crate::table::Handler) -> Command {
    Command::new(name, -3, handler).flags(RUNS).keys(const { &[Keys::at(2, RW | ACCESS | UPDATE).counted()] })
}

const fn read_only_runner(name: &'static str, handler: crate::table::Handler) -> Command {
    Command::new(name, -3, handler).flags(READONLY | RUNS).keys(const { &[Keys::at(2, RO | ACCESS).counted()] })
}

/// A script ends before the next command is read, so there is never one to kill.
const fn kill(name: &'static str) -> Command {
    Command::new(name, 2, |_, _, _| Err(Error::new("NOTBUSY No scripts in execution right now.")))
        .flags(NOSCRIPT | ALLOW_BUSY)
        .tips("request_policy:all_shards response_policy:one_succeeded")
}

/// MONITOR shows a script before the commands that it calls.
fn announce(cx: &mut Ctx, args: &Args<'_>) {
    if !cx.clients.monitors.is_empty()
        && let Some(row) = crate::table::find(args.named(0))
    {
        cx.show_monitors(row, args.whole());
    }
}

fn input(key_count: i64, mut args: Args<'_>, read_only: bool) -> Result<Input<'_>> {
    if key_count < 0 {
        return Err(Error::new("ERR Number of keys can't be negative"));
    }
    let keys = usize::try_from(key_count).ok().and_then(|count| args.split(count));
    let keys = keys.ok_or(Error::new("ERR Number of keys can't be greater than number of args"))?;
    Ok(Input { keys, args, read_only })
}

/// Whether the rest is nothing, ASYNC or SYNC. There is one thread, so they all mean the same.
fn is_flush_mode(mut args: Args) -> bool {
    _ = args.flag("async") || args.flag("sync");
    args.is_empty()
}
