//! Setting, counting and deleting fields.

use crate::commands::prelude::*;
use crate::number::LongDouble;
use crate::types::{Hash, Text};
use std::ops::Deref;

pub const ROWS: &[Command] = &[
    Command::new("hset", -4, hset)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key <field value>...")
        .doc("2.0.0", "O(1) per field", "Set fields of a hash, making it if need be."),
    Command::new("hmset", -4, hmset)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key <field value>...")
        .replaced("4.0.0", "HSET")
        .doc("2.0.0", "O(1) per field", "Set fields of a hash, and answer OK."),
    Command::new("hsetnx", 4, hsetnx)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key field value")
        .doc("2.0.0", "O(1)", "Set a field unless it is already there."),
    Command::new("hincrby", 4, hincrby)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key field increment:int")
        .doc("2.0.0", "O(1)", "Add a whole number to a field, starting from 0."),
    Command::new("hincrbyfloat", 4, hincrbyfloat)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key field increment:float")
        .doc("2.6.0", "O(1)", "Add a decimal number to a field, starting from 0."),
    Command::new("hdel", -3, hdel).flags(WRITE | FAST).keys(&[Keys::at(1, RW | DELETE)]).syntax("key field...").doc(
        "2.0.0",
        "O(1) per field",
        "Remove fields from a hash; the key goes with the last one.",
    ),
];

const SET: Event = Event::hash("hset");

fn hset(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(set_pairs(cx, args, "hset")?))
}

fn hmset(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    set_pairs(cx, args, "hmset").map(|_| out.ok())
}

/// Returns how many fields are new. One that has expired but is still there is not.
fn set_pairs(cx: &mut Ctx, mut args: Args, command: &str) -> Result<usize> {
    let (key, count) = (args.word()?, args.len() / 2);
    if args.len() != 2 * count {
        return Err(Error::arity(command));
    }
    let added = cx.upsert(key, |hash: &mut Hash, limits| {
        hash.reserve(count, limits);
        let added = args.clone().pairs().filter(|(name, value)| hash.insert(name, value, limits)).count();
        Ok(Edit::changes(added, count, SET))
    })?;
    cx.notify_subkeys(SET, key, &mut args.step_by(2));
    Ok(added)
}

/// Gives a field the value that `compute` makes of its present one, if it makes any, and returns that. The field keeps
/// its expiry time.
fn revise<V: Deref<Target = [u8]>>(
    cx: &mut Ctx,
    key: &[u8],
    name: &[u8],
    event: Event,
    compute: impl FnOnce(Option<Element>) -> Result<Option<V>>,
) -> Result<Option<V>> {
    cx.reap_field(key, name);
    let value = cx.upsert(key, |hash: &mut Hash, limits| {
        let Some(value) = compute(hash.get(name).map(|field| field.value))? else { return Ok(Edit::unchanged(None)) };
        hash.update(name, &value, limits);
        Ok(Edit::changed(Some(value), event))
    })?;
    cx.notify_subkeys(event, key, &mut value.iter().map(|_| name));
    Ok(value)
}

fn hsetnx(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, value) = (args.word()?, args.word()?, args.word()?);
    let set = revise(cx, key, name, SET, |old| Ok(old.is_none().then_some(value)))?;
    Ok(out.flag(set.is_some()))
}

fn hincrby(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name, mut sum) = (args.word()?, args.word()?, args.int()?);
    revise(cx, key, name, Event::hash("hincrby"), |old| {
        let old = old.map_or(Some(0), Element::int).ok_or(Error::new("ERR hash value is not an integer"))?;
        sum = sum.checked_add(old).ok_or(Error::OVERFLOW)?;
        Ok(Some(Text::digits(sum)))
    })?;
    Ok(out.int(sum))
}

fn hincrbyfloat(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, name) = (args.word()?, args.word()?);
    let increment = LongDouble::parse(args.word()?).ok_or(Error::NOT_FLOAT)?;
    if !increment.is_finite() {
        return Err(Error::new("ERR value is NaN or Infinity"));
    }
    let sum = revise(cx, key, name, Event::hash("hincrbyfloat"), |old| {
        let old = old.map_or(Some(LongDouble::ZERO), |old| LongDouble::parse(&old.text()));
        let sum = old.ok_or(Error::new("ERR hash value is not a float"))? + increment;
        if !sum.is_finite() {
            return Err(Error::new("ERR increment would produce NaN or Infinity"));
        }
        Ok(Some(sum.format()))
    })?;
    let sum = sum.as_deref().unwrap_or_default();
    // The sum is journalled, because another machine might round it differently.
    cx.journal_as(|record| _ = record.words([b"HSETEX", key, b"KEEPTTL", b"FIELDS", b"1", name, sum]));
    Ok(out.bulk(sum))
}

fn hdel(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const DELETED: Event = Event::hash("hdel");
    let key = args.word()?;
    let lists_names = cx.notifies_subkeys(DELETED);
    let delete = |hash: &mut Hash, _: &Limits| {
        let (len, mut names) = (hash.len(), Vec::new());
        names.extend(args.filter(|name| hash.remove(name) && lists_names));
        Ok(Edit::changes((len - hash.len(), names), len - hash.len(), DELETED))
    };
    let deleted =
        cx.edit(key, None, delete, |cx, (_, names)| cx.notify_subkeys(DELETED, key, &mut names.iter().copied()))?;
    Ok(out.count(deleted.map_or(0, |(count, _)| count)))
}
