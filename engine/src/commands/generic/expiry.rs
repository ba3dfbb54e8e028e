//! Setting, clearing and reading a key's expiry.

use crate::commands::expiry::{Unit, invalid_expire_time};
use crate::commands::prelude::*;

pub const ROWS: &[Command] = &[
    Command::new("expire", -3, |cx, args, out| expire(cx, args, out, Unit::Seconds, "expire"))
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key seconds:int [NX|XX|GT|LT]")
        .doc("1.0.0", "O(1)", "Make a key expire after some seconds."),
    Command::new("pexpire", -3, |cx, args, out| expire(cx, args, out, Unit::Millis, "pexpire"))
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key milliseconds:int [NX|XX|GT|LT]")
        .doc("2.6.0", "O(1)", "Make a key expire after some milliseconds."),
    Command::new("expireat", -3, |cx, args, out| expire(cx, args, out, Unit::UnixSeconds, "expireat"))
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key unix-time-seconds:time [NX|XX|GT|LT]")
        .doc("1.2.0", "O(1)", "Make a key expire at a Unix time in seconds."),
    Command::new("pexpireat", -3, |cx, args, out| expire(cx, args, out, Unit::UnixMillis, "pexpireat"))
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key unix-time-milliseconds:time [NX|XX|GT|LT]")
        .doc("2.6.0", "O(1)", "Make a key expire at a Unix time in milliseconds."),
    Command::new("persist", 2, persist)
        .flags(WRITE | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key")
        .doc("2.2.0", "O(1)", "Remove a key's expiry."),
    Command::new("ttl", 2, |cx, args, out| report(cx, args, out, Unit::Seconds))
        .flags(READONLY | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key")
        .doc("1.0.0", "O(1)", "Get the seconds that a key has left: -1 if it never expires, -2 if it is missing."),
    Command::new("pttl", 2, |cx, args, out| report(cx, args, out, Unit::Millis))
        .flags(READONLY | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key")
        .doc("2.6.0", "O(1)", "Get the milliseconds that a key has left: -1 if it never expires, -2 if it is missing."),
    Command::new("expiretime", 2, |cx, args, out| report(cx, args, out, Unit::UnixSeconds))
        .flags(READONLY | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key")
        .doc("7.0.0", "O(1)", "Get the Unix time in seconds at which a key expires."),
    Command::new("pexpiretime", 2, |cx, args, out| report(cx, args, out, Unit::UnixMillis))
        .flags(READONLY | FAST)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key")
        .doc("7.0.0", "O(1)", "Get the Unix time in milliseconds at which a key expires."),
];

/// Which present expiries a new one may replace. No expiry counts as later than any.
#[derive(Default)]
struct Conditions {
    none: bool,
    some: bool,
    earlier: bool,
    later: bool,
}

impl Conditions {
    fn parse(mut args: Args) -> Result<Self> {
        let mut only = Self::default();
        while let Some(option) = args.keyword() {
            match &*option {
                b"nx" => only.none = true,
                b"xx" => only.some = true,
                b"gt" => only.earlier = true,
                b"lt" => only.later = true,
                _ => return Err(Error::join(&[b"ERR Unsupported option ", option.raw])),
            }
        }
        if only.none && (only.some || only.earlier || only.later) {
            return Err(Error::new("ERR NX and XX, GT or LT options at the same time are not compatible"));
        }
        if only.earlier && only.later {
            return Err(Error::new("ERR GT and LT options at the same time are not compatible"));
        }
        Ok(only)
    }

    fn allow(&self, present: Option<i64>, new: i64) -> bool {
        match present {
            None => !self.some && !self.earlier,
            Some(present) => !self.none && (!self.earlier || present < new) && (!self.later || present > new),
        }
    }
}

fn expire(cx: &mut Ctx, mut args: Args, out: &mut Reply, unit: Unit, name: &str) -> Outcome {
    let (key, amount) = (args.word()?, args.word()?);
    let conditions = Conditions::parse(args.clone())?;
    let when = unit.deadline(int_arg(amount)?, cx.now).ok_or_else(|| invalid_expire_time(name))?;
    let slot = cx.slot(key, Access::Write);
    if !slot.object().is_some_and(|object| conditions.allow(object.expiry(), when)) {
        return Ok(out.flag(false));
    }
    if slot.cx().is_past(when) {
        slot.remove(Event::DEL);
        cx.journal_removal(cx.settings.lazy_expiry, key);
    } else {
        slot.set_expiry(Some(when), Event::EXPIRE);
        if unit != Unit::UnixMillis {
            cx.journal_as(|record| _ = record.word(b"PEXPIREAT").word(key).int(when).words(args));
        }
    }
    Ok(out.flag(true))
}

fn persist(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let slot = cx.slot(args.word()?, Access::Write);
    let expires = slot.object().is_some_and(|object| object.expiry().is_some());
    if expires {
        slot.set_expiry(None, Event::PERSIST);
    }
    Ok(out.flag(expires))
}

fn report(cx: &mut Ctx, mut args: Args, out: &mut Reply, unit: Unit) -> Outcome {
    let Some(object) = cx.lookup(args.word()?, Access::Peek) else { return Ok(out.int(-2)) };
    let Some(when) = object.expiry() else { return Ok(out.int(-1)) };
    let left = when.saturating_sub(cx.now).max(0);
    let nearest_second = |millis: i64| millis / 1000 + i64::from(millis % 1000 >= 500);
    Ok(out.int(match unit {
        Unit::Seconds => nearest_second(left),
        Unit::Millis => left,
        Unit::UnixSeconds => nearest_second(when),
        Unit::UnixMillis => when,
    }))
}
