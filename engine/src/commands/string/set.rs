//! SET, and the older commands that are special cases of it.

use super::options::{Dialect, Existence, Lifetime, Options, SET, journal_set, stillborn};
use crate::commands::expiry::Unit;
use crate::commands::prelude::*;

pub const ROWS: &[Command] = &[
    Command::new("set", -3, set)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE | VARIABLE_FLAGS)])
        .syntax(
            "key value [NX|XX|IFEQ ifeq-value|IFNE ifne-value|IFDEQ ifdeq-digest:int|IFDNE ifdne-digest:int] \
             [GET] [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT \
             unix-time-milliseconds:time|KEEPTTL]",
        )
        .doc("1.0.0", "O(1)", "Set a key to a string, whatever it held before."),
    Command::new("setnx", 3, setnx)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, OW | INSERT)])
        .syntax("key value")
        .replaced("2.6.12", "SET with NX")
        .doc("1.0.0", "O(1)", "Set a string only if the key does not exist."),
    Command::new("setex", 4, setex)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE)])
        .syntax("key seconds:int value")
        .replaced("2.6.12", "SET with EX")
        .doc("2.0.0", "O(1)", "Set a string that expires after some seconds."),
    Command::new("psetex", 4, psetex)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE)])
        .syntax("key milliseconds:int value")
        .replaced("2.6.12", "SET with PX")
        .doc("2.6.0", "O(1)", "Set a string that expires after some milliseconds."),
    Command::new("getset", 3, getset)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key value")
        .replaced("6.2.0", "SET with GET")
        .doc("1.0.0", "O(1)", "Set a string and get the one it replaces."),
];

fn set(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, value) = (args.word()?, args.word()?);
    if !args.is_empty() {
        return set_with_options(cx, key, value, args, out);
    }
    cx.slot(key, Access::Write).put(Value::string(value), Ttl::Clear, SET);
    Ok(out.ok())
}

#[inline(never)]
fn set_with_options(cx: &mut Ctx, key: &[u8], value: &[u8], args: Args, out: &mut Reply) -> Outcome {
    let options = Options::parse(args.clone(), Dialect::Set)?;
    let ttl = options.ttl(cx.now, "set")?;
    if options.get {
        out.element_or_null(cx.read_string(key)?);
    }
    let passed = match options.test {
        Some(test) if options.only_if != Some(Existence::Missing) && cx.lookup(key, Access::Quiet).is_some() => {
            test.passes(cx.read_string(key)?)?
        }
        Some(test) => cx.lookup(key, Access::Write).is_none() && test.passes(None)?,
        None => true,
    };
    let outcome = if passed { write(cx, key, value, ttl, options.only_if) } else { Written::Refused };
    match (outcome, ttl) {
        (Written::Stored, Ttl::At(_)) if options.unit() != Some(Unit::UnixMillis) => {
            // With no other option, Redis leaves the name as it was typed.
            journal_set(cx, if args.len() == 2 { args.named(0) } else { b"SET" }, key, value, ttl);
        }
        (Written::Stored, Ttl::Clear | Ttl::Keep) if options.get => journal_without_get(cx, key, value, args),
        _ => {}
    }
    Ok(match outcome {
        _ if options.get => Replied,
        Written::Refused => out.null(),
        Written::Stored | Written::Expired => out.ok(),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Written {
    Refused,
    Stored,
    Expired,
}

fn write(cx: &mut Ctx, key: &[u8], value: &[u8], ttl: Ttl, only_if: Option<Existence>) -> Written {
    let slot = cx.slot(key, Access::Write);
    if only_if.is_some_and(|wanted| wanted != Existence::of(&slot)) {
        return Written::Refused;
    }
    if matches!(ttl, Ttl::At(when) if slot.cx().is_past(when)) {
        stillborn(cx, key);
        return Written::Expired;
    }
    slot.put(Value::string(value), ttl, SET);
    if let Ttl::At(_) = ttl {
        cx.notify(Event::EXPIRE, key);
    }
    Written::Stored
}

fn journal_without_get(cx: &mut Ctx, key: &[u8], value: &[u8], mut options: Args) {
    cx.journal_as(|record| {
        record.word(options.named(0)).word(key).word(value);
        while let Some(option) = options.keyword() {
            match &*option {
                b"get" => {}
                // A test's operand stays, even if it spells GET.
                [b'i', b'f', ..] => _ = record.word(option.raw).words(options.next()),
                _ => _ = record.word(option.raw),
            }
        }
    });
}

fn setnx(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let written = write(cx, args.word()?, args.word()?, Ttl::Clear, Some(Existence::Missing));
    Ok(out.flag(written == Written::Stored))
}

fn setex(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    set_expiring(cx, args, out, Unit::Seconds, "setex")
}

fn psetex(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    set_expiring(cx, args, out, Unit::Millis, "psetex")
}

fn set_expiring(cx: &mut Ctx, mut args: Args, out: &mut Reply, unit: Unit, command: &str) -> Outcome {
    let (key, amount, value) = (args.word()?, args.word()?, args.word()?);
    let ttl = Lifetime::Until(unit, amount).ttl(cx.now, command)?;
    write(cx, key, value, ttl, None);
    journal_set(cx, b"SET", key, value, ttl);
    Ok(out.ok())
}

fn getset(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, value) = (args.word()?, args.word()?);
    let slot = cx.slot(key, Access::Read);
    out.element_or_null(slot.string()?);
    slot.put(Value::string(value), Ttl::Clear, SET);
    journal_set(cx, b"SET", key, value, Ttl::Clear);
    Ok(Replied)
}
