//! Listing pending entries, acknowledging them and giving them back.

use super::{edit_group, find_group, parse_ids, reply_id, unwatched};
use crate::commands::prelude::*;
use crate::number::parse_int;
use crate::types::Stream;
use crate::types::stream::{Group, Id};

pub const ROWS: &[Command] = &[
    Command::new("xack", -4, xack).flags(WRITE | FAST).keys(&[Keys::at(1, RW | UPDATE)]).syntax("key group id...").doc(
        "5.0.0",
        "O(1) per ID",
        "Acknowledge entries, so that they are no longer pending.",
    ),
    Command::new("xnack", -7, xnack)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key group <SILENT|FAIL|FATAL> IDS numids:int id... [RETRYCOUNT count:int] [FORCE]")
        .doc("8.8.0", "O(1) per ID", "Give pending entries back, for any consumer to claim at once."),
    Command::new("xpending", -3, xpending)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key group [[IDLE min-idle-time:int] start end count:int [consumer]]")
        .doc("5.0.0", "O(N) for N entries looked at", "Show the entries that were delivered but not acknowledged."),
];

fn xack(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name) = (args.word()?, args.word()?);
    let mut acknowledged = 0;
    if cx.read::<Stream>(key)?.is_some_and(|stream| stream.groups().get(name).is_some()) {
        let ids = parse_ids(args)?;
        edit_group(cx, key, name, &mut |group, _| {
            acknowledged = ids.iter().filter_map(|&id| group.acknowledge(id)).count();
            unwatched((), acknowledged, Event::NONE)
        })?;
    }
    Ok(out.count(acknowledged))
}

/// XNACK's words after the group.
pub struct Release {
    pub ids: Vec<Id>,
    recount: fn(i64) -> i64,
    count: Option<i64>,
    force: bool,
}

impl Release {
    pub fn parse(mut args: Args) -> Result<Self> {
        let recount: fn(i64) -> i64 = match &*Keyword::new(args.word()?) {
            b"silent" => |count| count.max(1) - 1,
            b"fail" => |count| count,
            b"fatal" => |_| i64::MAX,
            _ => return Err(Error::new("ERR mode must be SILENT, FAIL, or FATAL")),
        };
        let (mut ids, mut count, mut force) = (None, None, false);
        while let Some(option) = args.keyword() {
            match (&*option, args.is_empty()) {
                (b"ids", false) => {
                    let len = parse_int(args.word()?).filter(|len| (1..=i32::MAX.into()).contains(len));
                    let len = len.ok_or(Error::new("ERR numids must be a positive integer"))? as usize;
                    ids = Some(args.split(len).ok_or(Error::new("ERR number of IDs doesn't match numids"))?);
                }
                (b"retrycount", false) => match args.int()? {
                    ..0 => return Err(Error::new("ERR Invalid RETRYCOUNT value, must be >= 0")),
                    given => count = Some(given),
                },
                (b"force", _) => force = true,
                _ => return Err(Error::join(&[b"ERR Unrecognized XNACK option '", option.raw, b"'"])),
            }
        }
        let ids = parse_ids(ids.ok_or(Error::new("ERR syntax error, expected IDS keyword"))?)?;
        Ok(Self { ids, recount, count, force })
    }
}

fn xnack(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name) = (args.word()?, args.word()?);
    find_group(cx, key, name, Access::Write)?;
    let (Release { ids, recount, count, force }, mut released) = (Release::parse(args)?, 0);
    edit_group(cx, key, name, &mut |group, log| {
        for &id in &ids {
            let forced = || (force && log.get(id).is_some()).then_some(0);
            if let Some(old) = group.pending().get(&id).map(|pending| pending.count).or_else(forced) {
                group.assign(id, None, 0, count.unwrap_or(recount(old)));
                released += 1;
            }
        }
        unwatched((), released, Event::NONE)
    })?;
    if released > 0 {
        cx.wake(key);
    }
    Ok(out.count(released))
}

/// XPENDING's least idle time, first and last IDs and count. Leaves `args` at the consumer.
pub fn parse_listing(args: &mut Args) -> Result<(i64, Id, Id, i64)> {
    let least = if args.flag("idle") { args.int()? } else { 0 };
    let (start, end, count) = (args.word()?, args.word()?, args.int()?);
    Ok((least, Id::parse_start(start)?, Id::parse_end(end)?, count))
}

fn xpending(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, now) = (args.word()?, args.word()?, cx.now);
    match args.len() {
        0 => return Ok(summarise(find_group(cx, key, name, Access::Read)?, out)),
        3..=6 => {}
        _ => return Err(Error::SYNTAX),
    }
    let (least, start, end, count) = parse_listing(&mut args)?;
    let group = find_group(cx, key, name, Access::Read)?;
    let consumer = args.next().map(|name| group.consumers().get(name));
    if count <= 0 || matches!(consumer, Some(None)) {
        return Ok(out.array(0));
    }
    let (mark, mut len) = (out.mark(), 0);
    let within = group.pending_from(start, consumer.flatten()).take_while(|&(id, _)| id <= end);
    for (id, pending) in within.filter(|(_, pending)| pending.has_waited(least, now)).take(super::most(count)) {
        out.array(4);
        reply_id(out, id);
        out.bulk(pending.owner.as_deref().unwrap_or_default());
        out.int(if pending.owner.is_some() { pending.idle(now).max(0) } else { -1 });
        out.int(pending.count);
        len += 1;
    }
    Ok(out.head(mark, |out| out.array(len)))
}

fn summarise(group: &Group, out: &mut Reply) -> Replied {
    out.array(4);
    out.count(group.pending().len());
    for end in [group.pending().iter().next(), group.pending().iter().next_back()] {
        match end {
            Some(&(id, _)) => reply_id(out, id),
            None => out.null(),
        };
    }
    if group.pending().is_empty() {
        return out.null_array();
    }
    let holders = group.consumers().iter().filter(|(_, consumer)| !consumer.pending().is_empty());
    out.array(holders.clone().count());
    for (name, consumer) in holders {
        out.array(2);
        out.bulk(name);
        out.digits(consumer.pending().len() as i64);
    }
    Replied
}
