//! Deleting entries by ID.

use super::{parse_ids, unwatched};
use crate::commands::counts::at_least;
use crate::commands::prelude::*;
use crate::types::Stream;
use crate::types::stream::References;

pub const ROWS: &[Command] = &[
    Command::new("xdel", -3, xdel).flags(WRITE | FAST).keys(&[Keys::at(1, RW | DELETE)]).syntax("key id...").doc(
        "5.0.0",
        "O(1) per ID",
        "Delete entries from a stream.",
    ),
    Command::new("xdelex", -5, xdelex)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | DELETE)])
        .syntax("key [KEEPREF|DELREF|ACKED] IDS numids:int id...")
        .doc("8.2.0", "O(1) per ID", "Delete entries, choosing what happens where they are still pending."),
    Command::new("xackdel", -6, xackdel)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE | DELETE)])
        .syntax("key group [KEEPREF|DELREF|ACKED] IDS numids:int id...")
        .doc("8.2.0", "O(1) per ID", "Acknowledge entries and delete them."),
];

const XDEL: Event = Event::stream("xdel");

/// What XDELEX and XACKDEL reply for each ID.
const MISSING: i64 = -1;
const DELETED: i64 = 1;
const REFERENCED: i64 = 2;

fn xdel(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let deleted = cx.update(args.word()?, |stream: &mut Stream, _| {
        Ok(Edit::counted(parse_ids(args)?.into_iter().filter(|&id| stream.log.delete(id)).count(), XDEL))
    })?;
    Ok(out.count(deleted.unwrap_or(0)))
}

pub fn parse_options(mut args: Args<'_>) -> Result<(References, Args<'_>)> {
    let (mut references, mut ids) = (None, None);
    while let Some(option) = args.keyword() {
        if *option == *b"ids" && !args.is_empty() {
            let len = at_least(1, args.word()?, Error::new("ERR Number of IDs must be a positive integer"))?;
            let mismatch = Error::new("ERR The `numids` parameter must match the number of arguments");
            ids = Some(args.split(len).ok_or(mismatch)?);
        } else if references.replace(References::named(&option).ok_or(Error::SYNTAX)?).is_some() {
            return Err(Error::SYNTAX);
        }
    }
    Ok((references.unwrap_or_default(), ids.ok_or(Error::new("ERR IDS option is required"))?))
}

fn xdelex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let exists = cx.lookup_as::<Stream>(key, Access::Write)?.is_some();
    delete(cx, key, None, exists, args, out)
}

fn xackdel(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, group) = (args.word()?, args.word()?);
    let exists = cx.read::<Stream>(key)?.is_some_and(|stream| stream.groups().get(group).is_some());
    delete(cx, key, Some(group), exists, args, out)
}

/// With a `group`, only the entries that are pending in it, which are acknowledged first.
fn delete(cx: &mut Ctx, key: &[u8], group: Option<&[u8]>, exists: bool, args: Args, out: &mut Reply) -> Outcome {
    let (references, ids) = parse_options(args.clone())?;
    out.array(ids.len());
    if !exists {
        ids.for_each(|_| _ = out.int(MISSING));
        return Ok(Replied);
    }
    let edit = |stream: &mut Stream, _: &Limits| {
        let (memory, mut acknowledged, mut deleted) = (stream.memory(), 0, 0);
        for id in parse_ids(ids)? {
            let was_pending =
                group.map(|name| stream.edit_group(name, |group, _| group.acknowledge(id)).flatten().is_some());
            acknowledged += usize::from(was_pending == Some(true));
            out.int(match was_pending {
                Some(false) => MISSING,
                _ if !stream.release(id, references) => REFERENCED,
                _ if stream.log.delete(id) => {
                    deleted += 1;
                    DELETED
                }
                Some(true) => DELETED,
                None => MISSING,
            });
        }
        Ok(match acknowledged.max(deleted) {
            0 if stream.memory() != memory => Edit::unannounced(true),
            changes if deleted == 0 => unwatched(false, changes, Event::NONE),
            changes => Edit::changes(false, changes, XDEL),
        })
    };
    // Redis tells no replica when DELREF drops only references to entries that were already gone.
    if cx.edit_as(key, Access::Quiet, None, edit, |_, _| {})? == Some(true) {
        cx.journal_exactly(&mut args.whole(), &mut |_| {});
    }
    Ok(Replied)
}
