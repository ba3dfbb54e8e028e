//! The keys in a slot. Redis keeps a table for each slot, where this looks through them all.

use super::{as_slot, misused, slot_arg, slots};
use crate::cluster::ownership::delete_keys;
use crate::cluster::{SLOTS, State, slot};
use glasskey_engine::commands::prelude::*;
use glasskey_engine::types::dict::Node;

fn all(cx: &Ctx) -> impl Iterator<Item = &[u8]> {
    cx.keyspace.keys(0).iter().map(Node::key)
}

pub fn in_slot(cx: &Ctx, wanted: u16) -> impl Iterator<Item = &[u8]> {
    all(cx).filter(move |key| slot(key) == wanted)
}

pub fn count(state: &State, cx: &Ctx, mut args: Args<'_>, out: &mut Reply) -> Outcome {
    let slot = as_slot(args.int()?).ok_or(Error::new("ERR Invalid slot"))?;
    Ok(out.count(if state.shows(slot) { in_slot(cx, slot).count() } else { 0 }))
}

pub fn list(state: &State, cx: &Ctx, mut args: Args<'_>, out: &mut Reply) -> Outcome {
    let (slot, most) = (args.int()?, args.int()?);
    let slot = as_slot(slot).filter(|_| most >= 0).ok_or(Error::new("ERR Invalid slot or number of keys"))?;
    let most = if state.shows(slot) { usize::try_from(most).unwrap_or(usize::MAX) } else { 0 };
    let mark = out.mark();
    let found = in_slot(cx, slot).take(most).map(|key| out.bulk(key)).count();
    Ok(out.head(mark, |out| out.array(found)))
}

/// How many slots to list, and whether the fullest come first.
fn parse_order(mut args: Args<'_>) -> Result<(usize, bool)> {
    if !args.flag("key-count") {
        return Err(Error::new("ERR Unrecognized sort metric for ORDERBY."));
    }
    let (mut limit, mut is_descending) = (None, None);
    while let Some(option) = args.keyword() {
        let is_repeated = match &*option {
            b"limit" => {
                let bounds = Error::new("ERR Limit has to lie in between 1 and 16384 (maximum number of slots).");
                limit.replace(int_arg_in(args.word()?, 1..=SLOTS.into()).map_err(|_| bounds)? as usize).is_some()
            }
            b"asc" | b"desc" => is_descending.replace(&*option == b"desc").is_some(),
            _ => return Err(Error::SYNTAX),
        };
        if is_repeated {
            return Err(Error::new("ERR Multiple filters of the same type are disallowed."));
        }
    }
    Ok((limit.unwrap_or(SLOTS.into()), is_descending.unwrap_or(true)))
}

pub fn stats(state: &State, cx: &Ctx, mut args: Args<'_>, out: &mut Reply) -> Outcome {
    let mut counts = vec![0; SLOTS.into()];
    all(cx).for_each(|key| counts[usize::from(slot(key))] += 1);
    let mut listed: Vec<_> = (0..SLOTS).zip(counts).filter(|&(slot, _)| state.covers(slot)).collect();
    if args.len() == 3 && args.flag("slotsrange") {
        let (first, last) = (slot_arg(args.word()?)?, slot_arg(args.word()?)?);
        if first > last {
            return Err(format!("ERR Start slot number {first} is greater than end slot number {last}").into());
        }
        listed.retain(|(slot, _)| (first..=last).contains(slot));
    } else if args.flag("orderby") {
        let (limit, is_descending) = parse_order(args)?;
        listed.sort_by_key(|&(_, keys): &(u16, i64)| if is_descending { -keys } else { keys });
        listed.truncate(limit);
    } else {
        return Err(misused(&args));
    }
    out.array(listed.len());
    for (slot, keys) in listed {
        out.array(2);
        out.int(slot.into());
        out.map(1);
        out.int_field("key-count", keys);
    }
    Ok(Replied)
}

pub fn trim(state: &State, cx: &mut Ctx, mut args: Args<'_>) -> Result<()> {
    if !args.flag("ranges") {
        return Err(Error::new("ERR missing ranges argument"));
    }
    if args.int()?.checked_mul(2) != Some(args.len() as i64) {
        return Err(Error::new("ERR invalid number of ranges"));
    }
    let mut doomed = vec![false; SLOTS.into()];
    for (first, last) in args.pairs() {
        let (first, last) = slots::span_arg(first, last)?;
        if let Some(slot) = (first..=last).find(|&slot| std::mem::replace(&mut doomed[usize::from(slot)], true)) {
            return Err(format!("ERR Slot {slot} specified multiple times").into());
        }
    }
    if let Some(own) = (0..SLOTS).find(|&slot| doomed[usize::from(slot)] && state.covers(slot)) {
        return Err(format!("ERR the slot {own} is served by this node").into());
    }
    delete_keys(cx, &|slot| doomed[usize::from(slot)]);
    Ok(())
}
