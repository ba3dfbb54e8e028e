//! HyperLogLog commands.

use super::prelude::*;
use crate::types::hyperloglog::{self, Corrupt, Editor, HyperLogLog, Observation, Registers, self_test};
use crate::types::{Encoding, Object, Sds};

pub const ROWS: &[Command] = &[
    Command::new("pfadd", -2, pfadd)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key [element...]")
        .doc("2.8.9", "O(1) per element", "Add elements to a HyperLogLog, which counts them without keeping them."),
    Command::new("pfcount", -2, pfcount)
        .flags(READONLY)
        .keys(&[Keys::at(1, RW | ACCESS).through(-1)])
        .syntax("key...")
        .doc("2.8.9", "O(1) per key", "Estimate how many distinct elements some HyperLogLogs have seen between them."),
    Command::new("pfmerge", -2, pfmerge)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | INSERT), Keys::at(2, RO | ACCESS).through(-1)])
        .syntax("destkey:key [sourcekey:key...]")
        .doc("2.8.9", "O(1) per key", "Add to a HyperLogLog everything that others have seen."),
    Command::new("pfdebug", 3, pfdebug)
        .flags(WRITE | DENYOOM | ADMIN)
        .keys(&[Keys::at(2, RW | ACCESS)])
        .syntax("subcommand key")
        .doc("2.8.9", "O(1)", "Look inside a HyperLogLog: ENCODING, DECODE, GETREG or TODENSE."),
    Command::new("pfselftest", 1, pfselftest).flags(ADMIN).doc(
        "2.8.9",
        "O(1)",
        "Check the HyperLogLog's registers, encodings and accuracy.",
    ),
];

const PFADD: Event = Event::string("pfadd");
const INVALID: Error = Error::new("WRONGTYPE Key is not a valid HyperLogLog string value.");

impl From<Corrupt> for Error {
    fn from(_: Corrupt) -> Self {
        Self::new("INVALIDOBJ Corrupted HLL object detected")
    }
}

#[inline]
fn view(object: &Object) -> Result<HyperLogLog<'_>> {
    match object.string().ok_or(Error::WRONG_TYPE)? {
        Element::Bytes(bytes) => HyperLogLog::new(bytes).ok_or(INVALID),
        Element::Int(_) => Err(INVALID),
    }
}

/// Edits a key that has been looked up and found to be a HyperLogLog, or missing. An edit makes a string `raw`, which
/// must not happen to one that is refused.
fn edit(cx: &mut Ctx, key: &[u8], change: &mut dyn FnMut(&mut Editor) -> Result<Edit<()>>) -> Result<()> {
    let create = || Value::Raw(hyperloglog::EMPTY.to_vec().into());
    let change =
        |text: &mut Sds, limits: &Limits| change(&mut Editor::new(text, limits.hll_sparse_max_bytes).ok_or(INVALID)?);
    cx.edit_as(key, Access::Quiet, Some(create), change, |_, _| {}).map(drop)
}

fn pfadd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let found = cx.lookup(key, Access::Write);
    let mut elements = args.map(Observation::of).peekable();
    if let Some(object) = found {
        let log = view(object)?;
        while elements.next_if(|&seen| log.plainly_covers(seen)).is_some() {}
        if elements.peek().is_none() && object.encoding() == Encoding::Raw {
            return Ok(out.flag(false));
        }
    }
    let (mut changes, mut outcome) = (usize::from(found.is_none()), Ok(()));
    edit(cx, key, &mut |log| {
        outcome = elements.try_for_each(|seen| log.observe(seen).map(|rose| changes += usize::from(rose)));
        if changes > 0 {
            log.forget_count();
        }
        Ok(if outcome.is_err() && changes > 0 { Edit::unannounced(()) } else { Edit::changes((), changes, PFADD) })
    })?;
    if outcome.is_err() && changes > 0 {
        journal_whole(cx, key);
    }
    outcome?;
    Ok(out.flag(changes > 0))
}

/// Redis keeps what PFADD did before it met corruption, and tells no replica. A saved workspace must have it too.
#[cold]
fn journal_whole(cx: &mut Ctx, key: &[u8]) {
    let text = cx.peek(key).and_then(Object::string).map(|text| text.text().to_vec()).unwrap_or_default();
    cx.journal_as(|record| _ = record.words([b"SET", key, &text, b"KEEPTTL"]));
    cx.journal_encoding(key);
}

fn pfcount(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 1 {
        let mut union = Registers::default();
        merge_all(cx, args, &mut union)?;
        return Ok(out.int(union.count()));
    }
    let key = args.word()?;
    let Some(object) = cx.lookup(key, Access::Read) else { return Ok(out.int(0)) };
    let log = view(object)?;
    let cached = log.cached_count();
    let count = cached.map_or_else(|| log.count(), Ok);
    if cached.is_none() || object.encoding() != Encoding::Raw {
        edit(cx, key, &mut |log| {
            log.cache_count(count?);
            Ok(Edit::changes((), usize::from(cached.is_none()), Event::NONE))
        })?;
    }
    Ok(out.int(count?))
}

/// Whether any of the keys is dense.
fn merge_all(cx: &mut Ctx, keys: Args, union: &mut Registers) -> Result<bool> {
    let mut dense = false;
    for key in keys {
        if let Some(log) = cx.lookup(key, Access::Read).map(view).transpose()? {
            dense |= log.is_dense();
            union.merge(log)?;
        }
    }
    Ok(dense)
}

fn pfmerge(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (key, mut union) = (args.named(1), Registers::default());
    let dense = merge_all(cx, args, &mut union)?;
    let held = cx.lookup(key, Access::Write).map_or(0, Object::memory);
    cx.reserve(hyperloglog::DENSE_SIZE.saturating_sub(held) as u64)?;
    edit(cx, key, &mut |log| Ok(Edit::changed(log.become_union(&union, dense)?, PFADD)))?;
    Ok(out.ok())
}

fn pfdebug(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (subcommand, key) = (Keyword::new(args.word()?), args.word()?);
    if &*subcommand == b"simd" {
        // There is one way to merge here, so this chooses nothing.
        return match &*Keyword::new(key) {
            b"on" => Ok(out.status("enabled")),
            b"off" => Ok(out.status("disabled")),
            _ => Err(Error::new("ERR Argument must be ON or OFF")),
        };
    }
    view(cx.lookup(key, Access::Write).ok_or(Error::new("ERR The specified key does not exist"))?)?;
    let mut converted = false;
    edit(cx, key, &mut |log| {
        converted = matches!(&*subcommand, b"getreg" | b"todense") && log.make_dense()?;
        Ok(Edit::changes((), converted.into(), Event::NONE).keeping_watch())
    })?;
    let log = view(cx.peek(key).ok_or(Error::NO_KEY)?)?;
    match &*subcommand {
        b"todense" => Ok(out.flag(converted)),
        b"encoding" => Ok(out.status(if log.is_dense() { "dense" } else { "sparse" })),
        b"getreg" => {
            let mut registers = Registers::default();
            registers.merge(log)?;
            out.array(registers.0.len());
            registers.0.iter().for_each(|&value| _ = out.int(value.into()));
            Ok(Replied)
        }
        b"decode" => {
            let mut text = String::new();
            for run in log.runs().ok_or(Error::new("ERR HLL encoding is not sparse"))? {
                text += &match run.value {
                    0 => format!("{}:{} ", if run.size == 1 { "z" } else { "Z" }, run.len),
                    value => format!("v:{value},{} ", run.len),
                };
            }
            Ok(out.str(text.trim_ascii_end()))
        }
        _ => Err(Error::join(&[b"ERR Unknown PFDEBUG subcommand '", subcommand.raw, b"'"])),
    }
}

fn pfselftest(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let outcome = self_test::run(&mut cx.random, cx.settings.limits.hll_sparse_max_bytes);
    outcome.map_err(|fault| Error::join(&[b"TESTFAILED ", fault.as_bytes()]))?;
    Ok(out.ok())
}
