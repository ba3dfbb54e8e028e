//! DEBUG: switches for looking inside and for testing.

use super::prelude::*;
use crate::settings::parse_memory;
use crate::table;

pub const ROWS: &[Command] = &[Command::new("debug", -2, debug)
    .flags(ADMIN | NOSCRIPT | LOADING | STALE | PROTECTED)
    .syntax("<SET-ACTIVE-EXPIRE enabled:int|QUICKLIST-PACKED-THRESHOLD size>")
    .doc("1.0.0", "That of the subcommand", "Look inside the server, or change how it behaves for a test.")];

fn debug(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    match (&*Keyword::new(args.word()?), args.len()) {
        (b"set-active-expire", 1) => cx.settings.active_expiry = args.int().is_ok_and(|enabled| enabled != 0),
        (b"quicklist-packed-threshold", 1) => {
            const LARGEST: i64 = 4095 << 20;
            let size = parse_memory(args.word()?).filter(|size| (0..=LARGEST).contains(size));
            let size =
                size.ok_or(Error::new("ERR argument must be a memory value bigger than 1 and smaller than 4gb"))?;
            cx.settings.limits.list_packed_threshold = size as usize;
        }
        (b"digest", 0) => return Ok(out.status(&cx.digest().hex())),
        (b"digest-value", _) => return digest_value(cx, args, out),
        _ => return Err(table::subcommand_misused(&args, "debug")),
    }
    Ok(out.ok())
}

fn digest_value(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    out.array(args.len());
    for key in args {
        let mut digest = crate::persistence::digest::Digest::default();
        cx.keys().get(key).map(|object| digest.value(object));
        out.status(&digest.hex());
    }
    Ok(Replied)
}
