//! Reading a hash. A command that names a field deletes it if it has expired; one that lists fields passes over it.

use crate::commands::prelude::*;
use crate::commands::sample::{Detail, Pick, Population, Sample};
use crate::commands::scan::{Scan, Scanned};
use crate::keyspace::field_expiry::Reap;
use crate::random::Random;
use crate::types::Hash;
use crate::types::hash::{Field, Table};

pub const ROWS: &[Command] = &[
    Command::new("hget", 3, hget).flags(READONLY | FAST).keys(&[Keys::at(1, RO | ACCESS)]).syntax("key field").doc(
        "2.0.0",
        "O(1)",
        "Read one field of a hash.",
    ),
    Command::new("hmget", -3, hmget)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key field...")
        .doc("2.0.0", "O(1) per field", "Read several fields of a hash."),
    Command::new("hexists", 3, hexists).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key field").doc(
        "2.0.0",
        "O(1)",
        "Ask whether a hash has a field.",
    ),
    Command::new("hstrlen", 3, hstrlen).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key field").doc(
        "3.2.0",
        "O(1)",
        "Measure a field's value, in bytes.",
    ),
    Command::new("hlen", 2, hlen).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "2.0.0",
        "O(1)",
        "Count the fields of a hash.",
    ),
    Command::new("hgetall", 2, |cx, args, out| list_fields(cx, args, out, true, true))
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output_order")
        .syntax("key")
        .doc("2.0.0", "O(N)", "Read every field of a hash, with its value."),
    Command::new("hkeys", 2, |cx, args, out| list_fields(cx, args, out, true, false))
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output_order")
        .syntax("key")
        .doc("2.0.0", "O(N)", "List the names of a hash's fields."),
    Command::new("hvals", 2, |cx, args, out| list_fields(cx, args, out, false, true))
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output_order")
        .syntax("key")
        .doc("2.0.0", "O(N)", "List the values of a hash's fields."),
    Command::new("hscan", -3, hscan)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key cursor:int [MATCH pattern] [COUNT count:int] [NOVALUES]")
        .doc("2.8.0", "O(1) per call, O(N) for a whole pass", "Walk through a hash a few fields at a time."),
    Command::new("hrandfield", -2, hrandfield)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key [count:int [WITHVALUES]]")
        .doc("6.2.0", "O(1) per field returned", "Pick fields at random; a negative count allows repeats."),
];

/// The value that `key field` names.
fn named_value<'a>(cx: &'a mut Ctx, mut args: Args) -> Result<Option<Element<'a>>> {
    let (key, name) = (args.word()?, args.word()?);
    Ok(cx.read_field(key, name)?.map(|field| field.value))
}

fn hget(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Ok(out.element_or_null(named_value(cx, args)?))
}

fn hexists(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Ok(out.flag(named_value(cx, args)?.is_some()))
}

fn hstrlen(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(named_value(cx, args)?.map_or(0, |value| value.text().len())))
}

fn hmget(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let now = cx.field_clock();
    let hash = cx.read_hash(args.word()?, Reap::Named(&mut args.clone()))?;
    let replied = out.array(args.len());
    let live = |name| hash?.get(name).filter(|field| !field.is_expired(now));
    args.for_each(|name| _ = out.element_or_null(live(name).map(|field| field.value)));
    Ok(replied)
}

/// Expired fields count until they are deleted.
fn hlen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read(args.word()?)?.map_or(0, Hash::len)))
}

fn list_fields(cx: &mut Ctx, mut args: Args, out: &mut Reply, names: bool, values: bool) -> Outcome {
    let header = if names && values { Reply::map } else { Reply::array };
    let now = cx.field_clock();
    let Some(hash) = cx.read::<Hash>(args.word()?)? else { return Ok(header(out, 0)) };
    let live = || hash.iter().filter(|field| !field.is_expired(now));
    let replied = header(out, if hash.has_expired_fields(now) { live().count() } else { hash.len() });
    if let (Hash::Listpack(pack), true, true) = (hash, names, values) {
        out.entries(&pack.iter(), pack.len());
        return Ok(replied);
    }
    for field in live() {
        if names {
            out.element(field.name);
        }
        if values {
            out.element(field.value);
        }
    }
    Ok(replied)
}

fn hscan(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, cursor) = (args.word()?, Scan::cursor(args.word()?)?);
    let (now, mark) = (cx.field_clock(), out.mark());
    let Some(hash) = cx.read::<Hash>(key)? else { return Ok(Scan::finish(out, mark, 0, 0)) };
    let scan = Scan::parse(cursor, args, Scanned::Hash)?;
    let mut items = 0;
    let mut visit = |field: Field| {
        if !field.is_expired(now) && scan.matches(&field.name.text()) {
            for element in [field.name, field.value].into_iter().take(if scan.no_values { 1 } else { 2 }) {
                out.element(element);
                items += 1;
            }
        }
    };
    let cursor = if let Hash::Table(table) = hash {
        table.dict().scan_page(scan.cursor, scan.count, |entry| visit(Table::field(entry)))
    } else {
        hash.iter().for_each(visit);
        0
    };
    Ok(Scan::finish(out, mark, cursor, items))
}

fn hrandfield(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, sample) = (args.word()?, Sample::parse(args, Some("withvalues"))?);
    let mut random = cx.random.fork();
    let hash = cx.read_hash(key, Reap::All)?;
    Sample::reply(sample, hash.map(|hash| hash as _), &mut random, out)
}

fn pick(field: Field) -> Pick {
    (field.name, Detail::Value(field.value))
}

impl Population for Hash {
    fn size(&self) -> usize {
        self.len()
    }

    fn is_compact(&self) -> bool {
        !matches!(self, Self::Table(_))
    }

    fn draw(&self, random: &mut Random) -> Option<Pick<'_>> {
        match self {
            Self::Table(table) => table.dict().random(random).map(Table::field).map(pick),
            _ => self.iter().nth(random.below(self.len())).map(pick),
        }
    }

    fn walk<'a>(&'a self, gaps: &mut dyn Iterator<Item = usize>, visit: &mut dyn FnMut(Pick<'a>)) {
        let mut all = self.iter();
        gaps.map_while(|gap| all.nth(gap)).map(pick).for_each(visit);
    }
}
