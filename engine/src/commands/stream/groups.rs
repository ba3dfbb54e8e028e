//! XGROUP.

use super::deliveries::NEW_CONSUMER;
use super::{edit_group, no_group, unwatched};
use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::table::subcommand_misused;
use crate::types::Stream;
use crate::types::stream::{Group, Id, Log};

pub const ROWS: &[Command] =
    &[Command::container("xgroup").doc("5.0.0", "That of the subcommand", "Manage consumer groups.").subcommands(&[
        Command::new("xgroup|create", -5, create)
            .flags(WRITE | DENYOOM)
            .keys(&[Keys::at(2, RW | INSERT)])
            .syntax("key group <id|$> [MKSTREAM] [ENTRIESREAD entries-read:int]")
            .doc("5.0.0", "O(1)", "Make a group that reads on from an ID, or from the end with $."),
        Command::new("xgroup|createconsumer", 5, create_consumer)
            .flags(WRITE | DENYOOM)
            .keys(&[Keys::at(2, RW | INSERT)])
            .syntax("key group consumer")
            .doc("6.2.0", "O(1)", "Add a consumer to a group."),
        Command::new("xgroup|delconsumer", 5, delete_consumer)
            .flags(WRITE)
            .keys(&[Keys::at(2, RW | DELETE)])
            .syntax("key group consumer")
            .doc("5.0.0", "O(N) for its N pending entries", "Remove a consumer, and forget its pending entries."),
        Command::new("xgroup|destroy", 4, destroy)
            .flags(WRITE)
            .keys(&[Keys::at(2, RW | DELETE)])
            .syntax("key group")
            .doc("5.0.0", "O(N) for its N pending entries", "Remove a group."),
        Command::new("xgroup|setid", -5, set_id)
            .flags(WRITE)
            .keys(&[Keys::at(2, RW | UPDATE)])
            .syntax("key group <id|$> [ENTRIESREAD entries-read:int]")
            .doc("5.0.0", "O(1)", "Set the ID that a group reads on from."),
        Command::help("xgroup|help", "5.0.0"),
    ])];

const NO_STREAM: Error = Error::new(
    "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM option \
     to create an empty stream automatically.",
);

/// The options of CREATE and SETID.
#[derive(Default)]
struct Options {
    make_stream: bool,
    entries_read: Option<i64>,
}

impl Options {
    fn parse(mut args: Args, is_create: bool) -> Result<Self> {
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            match &*option {
                b"mkstream" if is_create => options.make_stream = true,
                b"entriesread" if !args.is_empty() => {
                    options.entries_read = match args.int()? {
                        ..-1 => return Err(Error::new("ERR value for ENTRIESREAD must be positive or -1")),
                        -1 => None,
                        read => Some(read),
                    };
                }
                _ => return Err(subcommand_misused(&args, "xgroup")),
            }
        }
        Ok(options)
    }

    fn entries_read(&self, log: &Log) -> Option<i64> {
        self.entries_read.map(|read| read.cast_unsigned().min(log.added.cast_unsigned()).cast_signed())
    }
}

/// Fails unless both the stream and the group exist.
fn require_group<'a>(cx: &'a mut Ctx, key: &[u8], name: &[u8]) -> Result<&'a Log> {
    let stream = cx.lookup_as::<Stream>(key, Access::Write)?.ok_or(NO_STREAM)?;
    stream.groups().get(name).map(|_| &stream.log).ok_or_else(|| no_group(key, name))
}

fn create(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, id) = (args.word()?, args.word()?, args.word()?);
    let options = Options::parse(args.clone(), true)?;
    let create = |stream: &mut Stream, limits: &Limits| {
        if args.len() > 3 {
            return Err(subcommand_misused(&args, "xgroup"));
        }
        let id = if until_nul(id) == b"$" { stream.log.last_id } else { Id::parse(id)? };
        if !stream.add_group(name, Group::new(id, options.entries_read(&stream.log))) {
            return Err(Error::new("BUSYGROUP Consumer Group name already exists"));
        }
        stream.producers.start(limits);
        Ok(unwatched((), 1, Event::stream("xgroup-create")))
    };
    let is_new = cx.peek(key).is_none();
    cx.edit(key, options.make_stream.then_some(|| Stream::default().into()), create, |_, ()| {})?.ok_or(NO_STREAM)?;
    if is_new {
        cx.break_watches(key, Event::NONE);
    }
    Ok(out.ok())
}

fn set_id(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, id) = (args.word()?, args.word()?, args.word()?);
    let options = Options::parse(args.clone(), false)?;
    let log = require_group(cx, key, name)?;
    if args.len() > 2 {
        return Err(subcommand_misused(&args, "xgroup"));
    }
    let id = if until_nul(id) == b"$" { log.last_id } else { Id::parse_bound(id, 0)? };
    edit_group(cx, key, name, &mut |group, log| {
        (group.last_id, group.entries_read) = (id, options.entries_read(log));
        unwatched((), 1, Event::stream("xgroup-setid"))
    })?;
    Ok(out.ok())
}

fn destroy(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name) = (args.word()?, args.word()?);
    let destroy = |stream: &mut Stream, _: &Limits| {
        let found = stream.remove_group(name);
        Ok(unwatched(found, found.into(), Event::stream("xgroup-destroy")))
    };
    let found = cx.update(key, destroy)?.ok_or(NO_STREAM)?;
    if found {
        cx.wake(key);
    }
    Ok(out.flag(found))
}

fn create_consumer(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, consumer, now) = (args.word()?, args.word()?, args.word()?, cx.now);
    require_group(cx, key, name)?;
    edit_group(cx, key, name, &mut |group, _| {
        let is_new = group.consumers().get(consumer).is_none() && group.greet(consumer, now).1;
        out.flag(is_new);
        unwatched((), is_new.into(), NEW_CONSUMER)
    })?;
    Ok(Replied)
}

fn delete_consumer(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, consumer) = (args.word()?, args.word()?, args.word()?);
    require_group(cx, key, name)?;
    edit_group(cx, key, name, &mut |group, _| {
        let held = group.remove_consumer(consumer);
        out.count(held.unwrap_or(0));
        unwatched((), held.is_some().into(), Event::stream("xgroup-delconsumer"))
    })?;
    Ok(Replied)
}
