//! Pushing and popping.

use super::{parse_end, popped, pushed};
use crate::commands::counts::{multi_pop, pop_count};
use crate::commands::prelude::*;
use crate::types::{End, List};

pub const ROWS: &[Command] = &[
    Command::new("lpush", -3, |cx, args, out| push(cx, args, out, End::Head))
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key element...")
        .doc("1.0.0", "O(1) per element", "Add elements at the head of a list, making it if need be."),
    Command::new("rpush", -3, |cx, args, out| push(cx, args, out, End::Tail))
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key element...")
        .doc("1.0.0", "O(1) per element", "Add elements at the tail of a list, making it if need be."),
    Command::new("lpushx", -3, |cx, args, out| push_existing(cx, args, out, End::Head))
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key element...")
        .doc("2.2.0", "O(1) per element", "Add elements at the head of a list that already exists."),
    Command::new("rpushx", -3, |cx, args, out| push_existing(cx, args, out, End::Tail))
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key element...")
        .doc("2.2.0", "O(1) per element", "Add elements at the tail of a list that already exists."),
    Command::new("lpop", -2, |cx, args, out| pop(cx, args, out, End::Head))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .syntax("key [count:int]")
        .doc("1.0.0", "O(1) per element", "Take elements off the head of a list."),
    Command::new("rpop", -2, |cx, args, out| pop(cx, args, out, End::Tail))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .syntax("key [count:int]")
        .doc("1.0.0", "O(1) per element", "Take elements off the tail of a list."),
    Command::new("blpop", -3, |cx, args, out| pop_or_block(cx, args, out, End::Head))
        .flags(WRITE | BLOCKING)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).through(-2)])
        .syntax("key... timeout:float")
        .doc("2.0.0", "O(1) per key", "Take the head of the first list that has one, or wait for one."),
    Command::new("brpop", -3, |cx, args, out| pop_or_block(cx, args, out, End::Tail))
        .flags(WRITE | BLOCKING)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).through(-2)])
        .syntax("key... timeout:float")
        .doc("2.0.0", "O(1) per key", "Take the tail of the first list that has one, or wait for one."),
    Command::new("lmpop", -4, lmpop)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).counted()])
        .syntax("numkeys:int key... <LEFT|RIGHT> [COUNT count:int]")
        .doc("7.0.0", "O(1) per key and per element", "Take elements off one end of the first list that has any."),
    Command::new("blmpop", -5, blmpop)
        .flags(WRITE | BLOCKING)
        .keys(&[Keys::at(2, RW | ACCESS | DELETE).counted()])
        .syntax("timeout:float numkeys:int key... <LEFT|RIGHT> [COUNT count:int]")
        .doc(
            "7.0.0",
            "O(1) per key and per element",
            "Take elements off the first list that has any, or wait for some.",
        ),
];

fn extend(list: &mut List, end: End, values: Args, limits: &Limits) -> Result<Edit<usize>> {
    let count = values.len();
    list.extend(end, values, limits);
    Ok(Edit::changes(list.len(), count, pushed(end)))
}

fn push(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let len = cx.upsert(args.word()?, |list, limits| extend(list, end, args, limits))?;
    Ok(out.count(len))
}

fn push_existing(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let len = cx.update(args.word()?, |list, limits| extend(list, end, args, limits))?;
    Ok(out.count(len.unwrap_or(0)))
}

/// Pops one element, or an array of up to `count`, into the reply, after the key's name if `named`. Returns how many,
/// or nothing for a missing key.
fn take(
    cx: &mut Ctx,
    key: &[u8],
    end: End,
    count: Option<usize>,
    named: bool,
    out: &mut Reply,
) -> Result<Option<usize>> {
    cx.update(key, |list: &mut List, limits| {
        if named {
            out.array(2);
            out.bulk(key);
        }
        let taken = count.unwrap_or(1).min(list.len());
        if count.is_some() {
            out.array(taken);
            list.iter_at(end).take(taken).for_each(|element| _ = out.element(element));
        } else {
            out.element_or_null(list.peek(end));
        }
        if taken > 0 {
            list.discard(end, taken, limits);
        }
        Ok(Edit::counted(taken, popped(end)))
    })
}

fn pop(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let key = args.word()?;
    let count = match args.len() {
        0 | 1 => pop_count(args)?,
        _ => return Err(Error::arity(popped(end).name)),
    };
    Ok(match take(cx, key, end, count, false, out)? {
        Some(_) => Replied,
        None if count.is_some() => out.null_array(),
        None => out.null(),
    })
}

/// Pops from the first of `keys` that exists. If none does, waits for one, given a timeout.
fn pop_first(
    cx: &mut Ctx,
    keys: Args,
    out: &mut Reply,
    end: End,
    count: Option<usize>,
    timeout: Option<Timeout>,
) -> Outcome {
    for key in keys.clone() {
        if let Some(taken) = take(cx, key, end, count, true, out)? {
            cx.journal_as(|record| {
                record.word(if end == End::Head { b"LPOP" } else { b"RPOP" }).word(key);
                if count.is_some() {
                    record.int(taken as i64);
                }
            });
            return Ok(Replied);
        }
    }
    Ok(if timeout.is_some_and(|timeout| cx.block(keys, Kind::List, timeout)) { Replied } else { out.null_array() })
}

fn pop_or_block(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let timeout = Timeout::seconds(args.next_back().ok_or(Error::SYNTAX)?, cx.now)?;
    pop_first(cx, args, out, end, None, Some(timeout))
}

fn lmpop(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (keys, end, count) = multi_pop(args, parse_end)?;
    pop_first(cx, keys, out, end, Some(count), None)
}

fn blmpop(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let timeout = args.word()?;
    let (keys, end, count) = multi_pop(args, parse_end)?;
    let timeout = Timeout::seconds(timeout, cx.now)?;
    pop_first(cx, keys, out, end, Some(count), Some(timeout))
}
