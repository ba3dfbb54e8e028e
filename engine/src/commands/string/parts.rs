//! Reading and writing part of a string.

use super::size::{Span, TOO_LONG, length, max_len, reserve_len, text_or_empty};
use crate::commands::prelude::*;
use crate::types::Sds;

pub const ROWS: &[Command] = &[
    Command::new("strlen", 2, strlen).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "2.2.0",
        "O(1)",
        "Get the length of a string in bytes.",
    ),
    Command::new("getrange", 4, getrange)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start:int end:int")
        .doc("2.4.0", "O(N) for N bytes returned", "Get the bytes of a string between two offsets."),
    Command::new("substr", 4, getrange)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start:int end:int")
        .replaced("2.0.0", "GETRANGE")
        .doc("1.0.0", "O(N) for N bytes returned", "Get the bytes of a string between two offsets."),
    Command::new("append", 3, append)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key value")
        .doc("2.0.0", "O(1) amortised, for a short value", "Add bytes to the end of a string, creating it if need be."),
    Command::new("setrange", 4, setrange)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key offset:int value")
        .doc(
            "2.2.0",
            "O(N) for N bytes written or padded",
            "Overwrite part of a string, padding it with zeros if need be.",
        ),
];

fn strlen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read_string(args.word()?)?.map_or(0, length)))
}

fn getrange(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, span) = (args.word()?, Span { start: args.int()?, end: args.int()? });
    let text = text_or_empty(cx.read_string(key)?);
    let range = span.select(text.len() as u64);
    Ok(out.bulk(&text[range.start as usize..range.end as usize]))
}

fn append(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const APPEND: Event = Event::string("append");
    let (key, tail, max_len) = (args.word()?, args.word()?, max_len(cx));
    let len = cx.update(key, |text: &mut Sds, _| {
        if text.len() as u64 + tail.len() as u64 > max_len {
            return Err(TOO_LONG);
        }
        text.append(tail);
        Ok(Edit::changed(text.len(), APPEND))
    })?;
    // A new key is encoded as SET would encode it.
    if len.is_none() {
        cx.slot(key, Access::Write).put(Value::string(tail), Ttl::Clear, APPEND);
    }
    Ok(out.count(len.unwrap_or(tail.len())))
}

fn setrange(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let offset = u64::try_from(args.int()?).map_err(|_| Error::new("ERR offset is out of range"))?;
    let patch = args.word()?;
    let end = offset + patch.len() as u64;
    if patch.is_empty() || end > max_len(cx) {
        let len = cx.slot(key, Access::Write).string()?.map_or(0, length);
        return if patch.is_empty() { Ok(out.count(len)) } else { Err(TOO_LONG) };
    }
    let end = reserve_len(cx, key, end)?;
    let len = cx.upsert(key, |text: &mut Sds, _| {
        text.grow(end);
        text[end - patch.len()..end].copy_from_slice(patch);
        Ok(Edit::changed(text.len(), Event::string("setrange")))
    })?;
    Ok(out.count(len))
}
