//! Carrying a value between servers.

use crate::commands::prelude::*;
use crate::rdb::file::Usage;
use crate::rdb::{Damage, Reader, payload};

pub const ROWS: &[Command] = &[
    Command::new("dump", 2, dump)
        .flags(READONLY)
        .acl(acl::KEYSPACE)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key")
        .doc("2.6.0", "O(N) in the size of the value", "Get a key's value in the binary form that RESTORE takes."),
    RESTORE.doc("2.6.0", "O(N) in the size of the value", "Make a key from what DUMP returned."),
    Command { name: "restore-asking", ..RESTORE }.flags(WRITE | DENYOOM | ASKING).doc(
        "3.0.0",
        "O(N) in the size of the value",
        "RESTORE, as one cluster node sends it to another.",
    ),
];

const RESTORE: Command = Command::new("restore", -4, restore)
    .flags(WRITE | DENYOOM)
    .acl(acl::DANGEROUS | acl::KEYSPACE)
    .keys(&[Keys::at(1, OW | UPDATE)])
    .syntax("key ttl:int serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds:int] [FREQ frequency:int]");

fn dump(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let compress = cx.settings.rdb_compression;
    let Some(object) = cx.lookup(args.word()?, Access::Read) else { return Ok(out.null()) };
    Ok(out.bulk(&payload::dump(object.value(), compress)))
}

#[derive(Default)]
struct Options {
    replace: bool,
    absolute: bool,
    idle: Option<i64>,
    frequency: Option<u8>,
}

impl Options {
    fn parse(mut args: Args) -> Result<Self> {
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            match &*option {
                b"replace" => options.replace = true,
                b"absttl" => options.absolute = true,
                b"idletime" if options.frequency.is_none() => {
                    let idle = Some(args.int()?).filter(|&idle| idle >= 0);
                    options.idle = Some(idle.ok_or(Error::new("ERR Invalid IDLETIME value, must be >= 0"))?);
                }
                b"freq" if options.idle.is_none() => {
                    let count = u8::try_from(args.int()?).ok();
                    options.frequency =
                        Some(count.ok_or(Error::new("ERR Invalid FREQ value, must be >= 0 and <= 255"))?);
                }
                _ => return Err(Error::SYNTAX),
            }
        }
        Ok(options)
    }

    /// The access history that was asked for, if the policy keeps that kind.
    fn access(&self, cx: &Ctx) -> Option<u32> {
        let idle = self.idle.map(|idle| Usage::IdleSeconds(idle as u64));
        cx.access_by_usage(idle.or(self.frequency.map(Usage::Frequency))?)
    }
}

fn restore(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, ttl, bytes) = (args.word()?, args.word()?, args.word()?);
    let options = Options::parse(args.clone())?;
    if cx.lookup(key, Access::Write).is_some() && !options.replace {
        return Err(Error::new("BUSYKEY Target key name already exists."));
    }
    let expiry = match int_arg(ttl)? {
        ..0 => return Err(Error::new("ERR Invalid TTL value, must be >= 0")),
        0 => None,
        when if options.absolute => Some(when),
        // In Redis a sum that overflows is a time long past.
        delay => Some(delay.wrapping_add(cx.now)),
    };
    let value = unpack(cx, bytes)?;
    if expiry.is_some_and(|when| cx.is_past(when)) {
        cx.stats.expired_keys += 1;
        if cx.slot(key, Access::Quiet).remove(Event::DEL).is_some() {
            cx.journal_removal(cx.settings.lazy_server_del, key);
        }
        return Ok(out.ok());
    }
    let ttl = expiry.map_or(Ttl::Clear, Ttl::At);
    cx.slot(key, Access::Quiet).supplant(value, ttl, &[(Event::generic("restore"), key)]);
    if let Some(access) = options.access(cx) {
        cx.slot(key, Access::Quiet).set_access(access);
    }
    if let Some(when) = expiry.filter(|_| !options.absolute) {
        cx.journal_as(|record| {
            _ = record.words([args.named(0), key]).int(when).word(bytes).words(args).word(b"ABSTTL")
        });
    }
    Ok(out.ok())
}

/// As in Redis, nothing checks that the value ends where the version begins. Fields that have expired are kept, so the
/// result does not depend on the clock.
fn unpack<'a>(cx: &Ctx, bytes: &'a [u8]) -> Result<Value<'a>> {
    if !payload::is_sealed(bytes, cx.ignores_checksums()) {
        return Err(Error::new("ERR DUMP payload version or checksum are wrong"));
    }
    let mut reader = Reader::new(bytes, cx.room());
    match reader.byte().and_then(|code| reader.value(code, &cx.settings.limits, None)) {
        Ok(value) => cx.reserve(value.memory() as u64).map(|()| value),
        Err(Damage::TooLarge) => Err(cx.full()),
        Err(_) => Err(Error::new("ERR Bad data format")),
    }
}
