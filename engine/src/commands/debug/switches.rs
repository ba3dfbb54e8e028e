//! The DEBUG subcommands that change how the server behaves.

use crate::commands::prelude::*;
use crate::settings::parse_memory;
use crate::table::Handler;

pub const ROWS: &[Command] = &[
    switch("set-active-expire", |cx, args, out| set(&mut cx.settings.active_expiry, args, out))
        .summary("With 0, an expired key stays until something looks it up."),
    switch("set-allow-access-expired", |cx, args, out| set(&mut cx.settings.expired_are_alive, args, out))
        .summary("With 1, nothing expires, even when it is looked up."),
    switch("pause-cron", |cx, args, out| set(&mut cx.settings.background_paused, args, out))
        .summary("With 1, stop expiring and rehashing in the background."),
    switch("set-skip-checksum-validation", |cx, args, out| set(&mut cx.settings.skip_checksums, args, out))
        .summary("With 1, RESTORE accepts any checksum."),
    switch("dict-resizing", dict_resizing)
        .summary("With 0, the tables of keys keep their size, and their chains grow."),
    Command::new("quicklist-packed-threshold", 3, packed_threshold)
        .syntax("size")
        .summary("Give a list element of this size a node of its own. 0 restores the default."),
];

const fn switch(name: &'static str, handler: Handler) -> Command {
    Command::new(name, 3, handler).syntax("on:int")
}

fn set(switch: &mut bool, mut args: Args, out: &mut Reply) -> Outcome {
    *switch = args.int().is_ok_and(|on| on != 0);
    Ok(out.ok())
}

fn dict_resizing(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let mut resizing = true;
    let replied = set(&mut resizing, args, out);
    cx.keyspace.hold_table_sizes(!resizing);
    replied
}

fn packed_threshold(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const LARGEST: i64 = 4095 << 20;
    let size = parse_memory(args.word()?).filter(|size| (0..=LARGEST).contains(size));
    let size = size.ok_or(Error::new("ERR argument must be a memory value bigger than 1 and smaller than 4gb"))?;
    cx.settings.limits.list_packed_threshold = size as usize;
    Ok(out.ok())
}
