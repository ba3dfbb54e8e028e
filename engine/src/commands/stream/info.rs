//! XINFO.

use super::{most, no_group, reply_entries, reply_entry, reply_id};
use crate::commands::prelude::*;
use crate::table::subcommand_misused;
use crate::types::Stream;
use crate::types::stream::{Consumer, Group, Id, Log};

pub const ROWS: &[Command] =
    &[Command::container("xinfo").doc("5.0.0", "That of the subcommand", "Look inside a stream.").subcommands(&[
        Command::new("xinfo|consumers", 4, consumers)
            .flags(READONLY)
            .keys(&[Keys::at(2, RO | ACCESS)])
            .tips("nondeterministic_output")
            .syntax("key group")
            .doc("5.0.0", "O(N) for N consumers", "List a group's consumers, and how long each has been idle."),
        Command::new("xinfo|groups", 3, groups).flags(READONLY).keys(&[Keys::at(2, RO | ACCESS)]).syntax("key").doc(
            "5.0.0",
            "O(N) for N groups",
            "List a stream's groups, and how far behind each is.",
        ),
        Command::new("xinfo|stream", -3, stream)
            .flags(READONLY)
            .keys(&[Keys::at(2, RO | ACCESS)])
            .syntax("key [FULL [COUNT count:int]]")
            .doc(
                "5.0.0",
                "O(1); with FULL, O(N) for what is returned",
                "Describe a stream; with FULL, its entries and groups too.",
            ),
        Command::help("xinfo|help", "5.0.0"),
    ])];

/// How many of each thing FULL shows, unless told.
const SAMPLE: i64 = 10;

/// Begins a field of a map.
fn field<'a>(out: &'a mut Reply, name: &str) -> &'a mut Reply {
    out.str(name);
    out
}

fn find<'a>(cx: &'a mut Ctx, key: &[u8]) -> Result<&'a Stream> {
    cx.read(key)?.ok_or(Error::NO_KEY)
}

fn consumers(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, now) = (args.word()?, args.word()?, cx.now);
    let group = find(cx, key)?.groups().get(name).ok_or_else(|| no_group(key, name))?;
    out.array(group.consumers().len());
    for (name, consumer) in group.consumers().iter() {
        out.map(4);
        field(out, "name").bulk(name);
        field(out, "pending").count(consumer.pending().len());
        field(out, "idle").int(now.saturating_sub(consumer.seen).max(0));
        field(out, "inactive").int(if consumer.active == -1 { -1 } else { now.saturating_sub(consumer.active) });
    }
    Ok(Replied)
}

fn groups(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let stream = find(cx, args.word()?)?;
    out.array(stream.groups().len());
    for (name, group) in stream.groups().iter() {
        out.map(6);
        field(out, "name").bulk(name);
        field(out, "consumers").count(group.consumers().len());
        field(out, "pending").count(group.pending().len());
        progress(group, &stream.log, out);
    }
    Ok(Replied)
}

fn progress(group: &Group, log: &Log, out: &mut Reply) {
    reply_id(field(out, "last-delivered-id"), group.last_id);
    for (name, number) in [("entries-read", group.entries_read), ("lag", group.lag(log))] {
        out.str(name);
        match number {
            Some(number) => out.int(number),
            None => out.null(),
        };
    }
}

fn stream(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let now = cx.now;
    let stream = find(cx, args.word()?)?;
    let sample = match args.len() {
        0 => None,
        1 if args.flag("full") => Some(SAMPLE),
        3 if args.flag("full") && args.flag("count") => Some(args.int()?),
        _ => return Err(subcommand_misused(&args, "xinfo")),
    };
    let Stream { log, producers, .. } = stream;
    out.map(if sample.is_some() { 15 } else { 16 });
    field(out, "length").count(log.len());
    field(out, "radix-tree-keys").count(log.nodes().len());
    field(out, "radix-tree-nodes").count(log.radix_nodes());
    reply_id(field(out, "last-generated-id"), log.last_id);
    reply_id(field(out, "max-deleted-entry-id"), log.max_deleted_id);
    field(out, "entries-added").int(log.added);
    reply_id(field(out, "recorded-first-entry-id"), log.first_id());
    let ((duration, size), (senders, messages)) = (producers.window(), producers.tracked(now));
    field(out, "idmp-duration").int(duration);
    field(out, "idmp-maxsize").int(size);
    field(out, "pids-tracked").count(senders);
    field(out, "iids-tracked").count(messages);
    field(out, "iids-added").int(producers.added);
    field(out, "iids-duplicates").int(producers.duplicates);
    if let Some(sample) = sample {
        return Ok(contents(stream, most(if sample < 0 { SAMPLE } else { sample }), out));
    }
    field(out, "groups").count(stream.groups().len());
    for (name, entry) in [("first-entry", log.first()), ("last-entry", log.last())] {
        out.str(name);
        match entry {
            Some(entry) => reply_entry(out, entry),
            None => out.null(),
        };
    }
    Ok(Replied)
}

fn contents(stream: &Stream, most: usize, out: &mut Reply) -> Replied {
    reply_entries(field(out, "entries"), &mut stream.log.range(Id::MIN, Id::MAX, false), most);
    field(out, "groups").array(stream.groups().len());
    for (name, group) in stream.groups().iter() {
        out.map(8);
        field(out, "name").bulk(name);
        progress(group, &stream.log, out);
        field(out, "pel-count").count(group.pending().len());
        field(out, "nacked-count").count(group.released().count());
        pending(group, None, most, out);
        field(out, "consumers").array(group.consumers().len());
        for (name, consumer) in group.consumers().iter() {
            out.map(5);
            field(out, "name").bulk(name);
            field(out, "seen-time").int(consumer.seen);
            field(out, "active-time").int(consumer.active);
            field(out, "pel-count").count(consumer.pending().len());
            pending(group, Some(consumer), most, out);
        }
    }
    Replied
}

/// A group's list names each entry's consumer, and a consumer's own does not.
fn pending(group: &Group, consumer: Option<&Consumer>, most: usize, out: &mut Reply) {
    field(out, "pending").array(consumer.map_or(group.pending().len(), |consumer| consumer.pending().len()).min(most));
    for (id, pending) in group.pending_from(Id::MIN, consumer).take(most) {
        out.array(3 + usize::from(consumer.is_none()));
        reply_id(out, id);
        if consumer.is_none() {
            out.bulk(pending.owner.as_deref().unwrap_or_default());
        }
        out.int(pending.time);
        out.int(pending.count);
    }
}
