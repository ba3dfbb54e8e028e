//! The DEBUG subcommands that change how the server behaves.

use crate::commands::prelude::*;
use crate::settings::parse_memory;

pub const ROWS: &[Command] = &[
    Command::new("set-active-expire", 3, set_active_expire)
        .syntax("enabled:int")
        .summary("With 0, an expired key stays until something looks it up."),
    Command::new("quicklist-packed-threshold", 3, packed_threshold)
        .syntax("size")
        .summary("Give a list element of this size a node of its own. 0 restores the default."),
];

fn set_active_expire(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    cx.settings.active_expiry = args.int().is_ok_and(|enabled| enabled != 0);
    Ok(out.ok())
}

fn packed_threshold(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const LARGEST: i64 = 4095 << 20;
    let size = parse_memory(args.word()?).filter(|size| (0..=LARGEST).contains(size));
    let size = size.ok_or(Error::new("ERR argument must be a memory value bigger than 1 and smaller than 4gb"))?;
    cx.settings.limits.list_packed_threshold = size as usize;
    Ok(out.ok())
}
