//! Reading entries by ID.

use super::{most, reply_entries};
use crate::commands::prelude::*;
use crate::types::Stream;
use crate::types::stream::Id;

pub const ROWS: &[Command] = &[
    Command::new("xlen", 2, xlen).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "5.0.0",
        "O(1)",
        "Count a stream's entries.",
    ),
    Command::new("xrange", -4, |cx, args, out| range(cx, args, out, false))
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start end [COUNT count:int]")
        .doc("5.0.0", "O(log N + M) for M entries returned", "Get the entries between two IDs, oldest first."),
    Command::new("xrevrange", -4, |cx, args, out| range(cx, args, out, true))
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key end start [COUNT count:int]")
        .doc("5.0.0", "O(log N + M) for M entries returned", "Get the entries between two IDs, newest first."),
];

fn xlen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read::<Stream>(args.word()?)?.map_or(0, |stream| stream.log.len())))
}

/// The words after the key: the least ID, the greatest and the count.
pub fn parse(mut args: Args, reverse: bool) -> Result<(Id, Id, i64)> {
    let (first, second) = (args.word()?, args.word()?);
    let (start, end) = if reverse { (second, first) } else { (first, second) };
    let (start, end, mut count) = (Id::parse_start(start)?, Id::parse_end(end)?, i64::MAX);
    while args.flag("count") {
        count = args.int()?;
    }
    args.end()?;
    Ok((start, end, count))
}

fn range(cx: &mut Ctx, mut args: Args, out: &mut Reply, reverse: bool) -> Outcome {
    let (key, (start, end, count)) = (args.word()?, parse(args, reverse)?);
    Ok(match cx.read::<Stream>(key)? {
        None => out.array(0),
        Some(_) if count <= 0 => out.null_array(),
        Some(stream) => reply_entries(out, &mut stream.log.range(start, end, reverse), most(count)),
    })
}
