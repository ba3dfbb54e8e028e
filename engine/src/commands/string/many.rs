//! Reading and writing several strings at once.

use super::options::{Dialect, Existence, Options, SET};
use crate::commands::expiry::Unit;
use crate::commands::prelude::*;
use crate::number::parse_int;

pub const ROWS: &[Command] = &[
    Command::new("mget", -2, mget)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS).through(-1)])
        .tips("request_policy:multi_shard")
        .syntax("key...")
        .doc("1.0.0", "O(1) per key", "Get the strings at several keys."),
    Command::new("mset", -3, mset)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE).through(-1).step(2)])
        .tips("request_policy:multi_shard response_policy:all_succeeded")
        .syntax("<key value>...")
        .doc("1.0.1", "O(1) per key", "Set several strings at once."),
    Command::new("msetnx", -3, msetnx)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | INSERT).through(-1).step(2)])
        .syntax("<key value>...")
        .doc("1.0.1", "O(1) per key", "Set several strings, but only if none of the keys exists."),
    Command::new("msetex", -4, msetex)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE).counted().step(2)])
        .tips("request_policy:multi_shard response_policy:all_succeeded")
        .syntax(
            "numkeys:int <key value>... [NX|XX] [EX seconds:int|PX milliseconds:int|EXAT \
             unix-time-seconds:time|PXAT unix-time-milliseconds:time|KEEPTTL]",
        )
        .doc("8.4.0", "O(1) per key", "Set several strings at once, with one expiry and one condition for all."),
];

fn mget(cx: &mut Ctx, keys: Args, out: &mut Reply) -> Outcome {
    out.array(keys.len());
    for key in keys {
        out.element_or_null(cx.read_string(key).unwrap_or_default());
    }
    Ok(Replied)
}

fn mset(cx: &mut Ctx, pairs: Args, out: &mut Reply) -> Outcome {
    write_all(cx, whole_pairs(pairs, "mset")?, Ttl::Clear, None);
    Ok(out.ok())
}

fn msetnx(cx: &mut Ctx, pairs: Args, out: &mut Reply) -> Outcome {
    Ok(out.flag(write_all(cx, whole_pairs(pairs, "msetnx")?, Ttl::Clear, Some(Existence::Missing))))
}

fn whole_pairs<'a>(pairs: Args<'a>, command: &str) -> Result<Args<'a>> {
    if pairs.len().is_multiple_of(2) { Ok(pairs) } else { Err(Error::arity(command)) }
}

fn msetex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let mut sent = args.clone();
    let count = parse_int(args.word()?).filter(|count| (1..=i32::MAX.into()).contains(count));
    let count = count.ok_or(Error::new("ERR invalid numkeys value"))? as usize;
    let pairs = args.split(count * 2).ok_or(Error::new("ERR wrong number of key-value pairs"))?;
    let options = Options::parse(args, Dialect::MSetEx)?;
    let ttl = options.ttl(cx.now, "msetex")?;
    let written = write_all(cx, pairs, ttl, options.only_if);
    if let (true, Ttl::At(when), Some(Unit::Seconds | Unit::Millis)) = (written, ttl, options.unit()) {
        cx.journal_as(|record| {
            record.word(sent.named(0)).words(sent.by_ref().take(1 + count * 2));
            // The option may be repeated, and one left relative would clash with the PXAT.
            while let Some(option) = sent.next() {
                match Unit::from_option(&Keyword::new(option)).and_then(|_| sent.next()) {
                    Some(_) => record.word(b"PXAT").int(when),
                    None => record.word(option),
                };
            }
        });
    }
    Ok(out.flag(written))
}

/// Unlike SET, this stores a value whose time has passed, and announces an expiry before the value.
fn write_all(cx: &mut Ctx, pairs: Args, ttl: Ttl, only_if: Option<Existence>) -> bool {
    if let Some(wanted) = only_if
        && pairs.clone().pairs().any(|(key, _)| Existence::of(&cx.slot(key, Access::Write)) != wanted)
    {
        return false;
    }
    for (key, value) in pairs.pairs() {
        let event = if let Ttl::At(_) = ttl { Event::EXPIRE } else { Event::NONE };
        cx.slot(key, Access::Write).put(Value::string(value), ttl, event);
        cx.notify(SET, key);
    }
    true
}
