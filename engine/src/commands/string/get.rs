//! Reading a whole string, and perhaps changing its expiry or removing it.

use super::options::{Dialect, Lifetime, Options, delete};
use crate::commands::prelude::*;
use crate::settings::Lazy;

pub const ROWS: &[Command] = &[
    Command::new("get", 2, get).flags(READONLY | FAST).keys(&[Keys::at(1, RO | ACCESS)]).syntax("key").doc(
        "1.0.0",
        "O(1)",
        "Get the string at a key.",
    ),
    Command::new("getex", -2, getex)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax(
            "key [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT \
             unix-time-milliseconds:time|PERSIST]",
        )
        .doc("6.2.0", "O(1)", "Get a string, and set or remove its expiry."),
    Command::new("getdel", 2, getdel).flags(WRITE | FAST).keys(&[Keys::at(1, RW | ACCESS | DELETE)]).syntax("key").doc(
        "6.2.0",
        "O(1)",
        "Get a string and delete its key.",
    ),
];

fn get(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.element_or_null(cx.read_string(args.word()?)?))
}

fn getex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let lifetime = Options::parse(args, Dialect::GetEx)?.lifetime.unwrap_or(Lifetime::Keep);
    let slot = cx.slot(key, Access::Read);
    let Some(value) = slot.string()? else { return Ok(out.null()) };
    let ttl = lifetime.ttl(slot.cx().now, "getex")?;
    out.element(value);
    match ttl {
        Ttl::At(when) if slot.cx().is_past(when) => delete(cx, key, cx.settings.lazy_expiry),
        Ttl::At(when) => {
            slot.set_expiry(Some(when), Event::EXPIRE);
            cx.journal_as(|record| _ = record.word(b"PEXPIREAT").word(key).int(when));
        }
        Ttl::Clear if slot.object().is_some_and(|object| object.expiry().is_some()) => {
            slot.set_expiry(None, Event::PERSIST);
            cx.journal_as(|record| _ = record.word(b"PERSIST").word(key));
        }
        Ttl::Clear | Ttl::Keep => {}
    }
    Ok(Replied)
}

fn getdel(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    out.element_or_null(cx.read_string(key)?);
    delete(cx, key, Lazy::default());
    Ok(Replied)
}
