//! MULTI, EXEC and WATCH.

use super::prelude::*;
use crate::acl::Context;
use crate::clients::Transaction;

const ANY_TIME: u32 = NOSCRIPT | LOADING | STALE | FAST | ALLOW_BUSY;

pub const ROWS: &[Command] = &[
    Command::new("multi", 1, multi).flags(ANY_TIME | NOT_QUEUED).doc(
        "1.2.0",
        "O(1)",
        "Begin a transaction: later commands are queued until EXEC.",
    ),
    Command::new("exec", 1, exec).flags(NOSCRIPT | LOADING | STALE | SKIP_SLOWLOG | NOT_QUEUED).doc(
        "1.2.0",
        "That of the queued commands",
        "Run the queued commands as one atomic step.",
    ),
    Command::new("discard", 1, discard).flags(ANY_TIME | NOT_QUEUED).doc(
        "2.0.0",
        "O(N) for N queued commands",
        "Abandon the transaction.",
    ),
    Command::new("watch", -2, watch)
        .flags(ANY_TIME | NOT_QUEUED)
        .keys(&[Keys::at(1, RO).through(-1)])
        .syntax("key...")
        .doc("2.2.0", "O(1) per key", "Make the next EXEC fail if any of these keys changes first."),
    Command::new("unwatch", 1, unwatch).flags(ANY_TIME).doc("2.2.0", "O(1) per key", "Stop watching all keys."),
];

/// No longer than the error that would stand in for it.
const SHORT_REPLY: usize = 100;

fn multi(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if cx.client().transaction.is_some() {
        return Err(Error::new("ERR MULTI calls can not be nested"));
    }
    cx.client().transaction = Some(Transaction::default());
    Ok(out.ok())
}

fn exec(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let transaction = cx.client().transaction.take().ok_or(Error::new("ERR EXEC without MULTI"))?;
    let (undisturbed, id) = (cx.watches_hold(), cx.client().id);
    cx.unwatch(id);
    if transaction.spoiled {
        return Err(Error::new("EXECABORT Transaction discarded because of previous errors."));
    }
    if !undisturbed {
        return Ok(out.null_array());
    }
    if transaction.growth > 0 {
        cx.reserve(transaction.growth as u64).map_err(|error| error.aborting_exec())?;
    }
    cx.may_block = false;
    out.array(transaction.queue.len());
    let (start, limit) = (out.mark(), cx.settings.data_limit.min(512 << 20));
    for (row, request) in &transaction.queue {
        let (mark, is_overlong) = (out.mark(), out.since(start).len() > limit);
        match cx.authorize_in(Some(Context::Multi), row, &request.args()) {
            Ok(()) => cx.call(row, request.args(), out),
            Err(error) => {
                cx.count_rejection(Some(row), &error);
                out.error(&error);
            }
        }
        // Writes can give the same data again and again. They must all run, so it is their replies that give way.
        if is_overlong && out.since(mark).len() > SHORT_REPLY {
            out.rewind(mark);
            out.error(
                &format!("ERR the command ran, but this transaction's replies have passed the limit of {limit} bytes")
                    .into(),
            );
        }
    }
    Ok(Replied)
}

fn discard(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    cx.client().transaction.take().ok_or(Error::new("ERR DISCARD without MULTI"))?;
    unwatch(cx, args, out)
}

fn watch(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    if cx.client().transaction.is_some() {
        return Err(Error::new("ERR WATCH inside MULTI is not allowed"));
    }
    args.for_each(|key| cx.watch(key));
    Ok(out.ok())
}

fn unwatch(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.unwatch(cx.clients.current().id);
    Ok(out.ok())
}
