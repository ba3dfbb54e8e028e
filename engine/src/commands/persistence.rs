//! Saving to the simulated disk, and shutting down.

use super::prelude::*;
use crate::persistence::Task;

const SAVING: u32 = ADMIN | NOSCRIPT | NO_ASYNC_LOADING;
const ALL_KEYS: &str = "O(N) for N keys";
const BUSY_SAVING: Error = Error::new("ERR Background save already in progress");

pub const ROWS: &[Command] = &[
    Command::new("save", 1, save).flags(SAVING | NO_MULTI).doc(
        "1.0.0",
        ALL_KEYS,
        "Write all the data to an RDB file, while every client waits.",
    ),
    Command::new("bgsave", -1, bgsave).flags(SAVING).syntax("[SCHEDULE]").doc(
        "1.0.0",
        ALL_KEYS,
        "Write all the data to an RDB file in the background.",
    ),
    Command::new("lastsave", 1, |cx, _, out| Ok(out.int(cx.last_save())))
        .flags(LOADING | STALE | FAST)
        .acl(acl::ADMIN | acl::DANGEROUS)
        .tips("nondeterministic_output")
        .doc("1.0.0", "O(1)", "Get the time of the last RDB file, in Unix seconds."),
    Command::new("bgrewriteaof", 1, bgrewriteaof).flags(SAVING).doc(
        "1.0.0",
        ALL_KEYS,
        "Replace the append-only file's history with the data as it is now, in the background.",
    ),
    Command::new("shutdown", -1, shutdown)
        .flags(ADMIN | NOSCRIPT | LOADING | STALE | NO_MULTI | ALLOW_BUSY)
        .syntax("[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]")
        .doc("1.0.0", "O(N) to save N keys", "Close every connection and stop the server. A workspace keeps its data."),
];

fn save(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if cx.disk.running() == Some(Task::Save) {
        return Err(BUSY_SAVING);
    }
    cx.stats.durability.saves += 1;
    cx.save()?;
    Ok(out.ok())
}

/// Returns whether it began now.
fn begin_or_schedule(cx: &mut Ctx, task: Task) -> bool {
    let now = cx.disk.job.is_none() && cx.may_block;
    if now {
        cx.begin_job(task)
    } else {
        cx.disk.schedule(task)
    }
    now
}

fn bgsave(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let may_wait = args.flag("schedule") || !cx.may_block;
    args.end()?;
    match cx.disk.running() {
        Some(Task::Save) => Err(BUSY_SAVING),
        Some(Task::Rewrite) if !may_wait => Err(Error::new(
            "ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE SCHEDULE in order to \
             schedule a BGSAVE whenever possible.",
        )),
        _ => Ok(out.status(match begin_or_schedule(cx, Task::Save) {
            true => "Background saving started",
            false => "Background saving scheduled",
        })),
    }
}

fn bgrewriteaof(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if cx.disk.running() == Some(Task::Rewrite) {
        return Err(Error::new("ERR Background append only file rewriting already in progress"));
    }
    Ok(out.status(match begin_or_schedule(cx, Task::Rewrite) {
        true => "Background append only file rewriting started",
        false => "Background append only file rewriting scheduled",
    }))
}

fn shutdown(cx: &mut Ctx, mut args: Args, _: &mut Reply) -> Outcome {
    let [mut save, mut no_save, mut now, mut force, mut abort] = [false; 5];
    while let Some(option) = args.keyword() {
        match &*option {
            b"save" => save = true,
            b"nosave" => no_save = true,
            b"now" => now = true,
            b"force" => force = true,
            b"abort" => abort = true,
            _ => return Err(Error::SYNTAX),
        }
    }
    if (save && no_save) || (abort && (save || no_save || now || force)) {
        return Err(Error::SYNTAX);
    }
    if abort {
        return Err(Error::new("ERR No shutdown in progress."));
    }
    cx.shut_down(save || (cx.disk.has_rules() && !no_save), force)?;
    Ok(Replied)
}
