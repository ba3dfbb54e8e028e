//! DEBUG: switches for looking inside and for testing.

use super::prelude::*;
use crate::table;

pub const ROWS: &[Command] = &[Command::new("debug", -2, debug)
    .flags(ADMIN | NOSCRIPT | LOADING | STALE | PROTECTED)
    .syntax("SET-ACTIVE-EXPIRE enabled:int")
    .doc("1.0.0", "That of the subcommand", "Look inside the server, or change how it behaves for a test.")];

fn debug(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    match (&*Keyword::new(args.word()?), args.len()) {
        (b"set-active-expire", 1) => cx.settings.active_expiry = args.int().is_ok_and(|enabled| enabled != 0),
        _ => return Err(table::subcommand_misused(&args, "debug")),
    }
    Ok(out.ok())
}
