//! Commands about whole databases, and the time.

use super::connection::db_index;
use super::prelude::*;
use crate::DATABASES;
use crate::number::parse_int;

pub const ROWS: &[Command] = &[
    Command::new("dbsize", 1, |cx, _, out| Ok(out.count(cx.keys().len())))
        .flags(READONLY | FAST)
        .acl(acl::KEYSPACE)
        .tips("request_policy:all_shards response_policy:agg_sum")
        .doc("1.0.0", "O(1)", "Count the keys in this database."),
    Command::new("flushdb", -1, |cx, args, out| flush(cx, args, out, cx.db..cx.db + 1))
        .flags(WRITE)
        .acl(acl::DANGEROUS | acl::KEYSPACE)
        .tips(ALL_SHARDS)
        .syntax("[ASYNC|SYNC]")
        .doc("1.0.0", "O(N) for N keys", "Delete every key in this database."),
    Command::new("flushall", -1, |cx, args, out| flush(cx, args, out, 0..DATABASES))
        .flags(WRITE)
        .acl(acl::DANGEROUS | acl::KEYSPACE)
        .tips(ALL_SHARDS)
        .syntax("[ASYNC|SYNC]")
        .doc("1.0.0", "O(N) for N keys", "Delete every key in every database."),
    Command::new("swapdb", 3, swapdb)
        .flags(WRITE | FAST)
        .acl(acl::DANGEROUS | acl::KEYSPACE)
        .syntax("index1:int index2:int")
        .doc("4.0.0", "O(N) for N watched or awaited keys", "Exchange the contents of two databases."),
    Command::new("time", 1, time).flags(LOADING | STALE | FAST).tips("nondeterministic_output").doc(
        "2.6.0",
        "O(1)",
        "Get the server's time, in Unix seconds and microseconds.",
    ),
];

fn flush(cx: &mut Ctx, mut args: Args, out: &mut Reply, dbs: std::ops::Range<usize>) -> Outcome {
    // There is one thread, so ASYNC frees at once too.
    let waits = !args.flag("async");
    _ = waits && args.flag("sync");
    args.end()?;
    dbs.clone().for_each(|db| cx.flush(db));
    if dbs.len() == DATABASES {
        cx.flush_disk();
    }
    cx.invalidate_everything();
    // Redis answers once the memory is free, by when the client's own invalidation has gone out.
    if waits && cx.may_block {
        cx.client().push_first(out);
    }
    Ok(out.ok())
}

fn swapdb(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.vet_in_mode(&args)?;
    let mut number =
        |error| args.next().and_then(parse_int).filter(|&n| i32::try_from(n).is_ok()).ok_or(Error::new(error));
    let (first, second) = (number("ERR invalid first DB index")?, number("ERR invalid second DB index")?);
    cx.swap(db_index(first)?, db_index(second)?);
    Ok(out.ok())
}

fn time(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    out.array(2);
    out.digits(cx.now / 1000);
    Ok(out.digits(cx.now % 1000 * 1000))
}
