//! Giving slots out, and moving them.

use super::{keys, known, slot_arg};
use crate::cluster::{Name, SLOTS, Span, State};
use crate::log::Tone;
use glasskey_engine::commands::prelude::*;

pub fn span_arg(first: &[u8], last: &[u8]) -> Result<Span> {
    match (slot_arg(first)?, slot_arg(last)?) {
        (first, last) if first <= last => Ok((first, last)),
        (first, last) => Err(format!("ERR start slot number {first} is greater than end slot number {last}").into()),
    }
}

/// Takes all of the spans or gives them all up, or else changes nothing.
fn change_spans(state: &mut State, spans: Vec<Result<Span>>, owner: Option<Name>) -> Result<()> {
    let mut seen = vec![false; SLOTS.into()];
    for span in &spans {
        let (first, last) = span.clone()?;
        for slot in first..=last {
            let fault = match (state.owners.get(slot), owner) {
                (Some(_), Some(_)) => "is already busy",
                (None, None) => "is already unassigned",
                _ if std::mem::replace(&mut seen[usize::from(slot)], true) => "specified multiple times",
                _ => continue,
            };
            return Err(format!("ERR Slot {slot} {fault}").into());
        }
    }
    spans.into_iter().flatten().for_each(|span| state.assign(span, owner));
    state.importing.retain(|&slot, _| !seen[usize::from(slot)]);
    Ok(())
}

pub fn change(state: &mut State, args: Args<'_>, owner: Option<Name>) -> Result<()> {
    let slots = args.map(slot_arg).collect::<Result<Vec<_>>>()?;
    change_spans(state, slots.into_iter().map(|slot| Ok((slot, slot))).collect(), owner)
}

pub fn change_ranges(state: &mut State, args: Args<'_>, owner: Option<Name>) -> Result<()> {
    if !args.len().is_multiple_of(2) {
        return Err(Error::arity(if owner.is_some() { "cluster|addslotsrange" } else { "cluster|delslotsrange" }));
    }
    change_spans(state, args.pairs().map(|(first, last)| span_arg(first, last)).collect(), owner)
}

pub fn flush(state: &mut State, cx: &Ctx) -> Result<()> {
    if !cx.keyspace.keys(0).is_empty() {
        return Err(Error::new("ERR DB must be empty to perform CLUSTER FLUSHSLOTS."));
    }
    state.hand_over(state.myself, None);
    Ok(())
}

fn require_primary(state: &State, name: Name) -> Result<Name> {
    if state.members[&name].is_primary() { Ok(name) } else { Err(Error::new("ERR Target node is not a master")) }
}

/// The other end of a migration.
fn partner(state: &State, word: &[u8]) -> Result<Name> {
    require_primary(state, known(state, word).map_err(|_| Error::join(&[b"ERR I don't know about node ", word]))?)
}

pub fn set(state: &mut State, cx: &mut Ctx, mut args: Args<'_>) -> Result<()> {
    if !state.me().is_primary() {
        return Err(Error::new("ERR Please use SETSLOT only with masters."));
    }
    let slot = slot_arg(args.word()?)?;
    let is_own = state.owners.get(slot) == Some(state.myself);
    match (&*Keyword::new(args.word()?), args.len()) {
        (b"migrating", 1) if !is_own => return Err(format!("ERR I'm not the owner of hash slot {slot}").into()),
        (b"migrating", 1) => _ = state.migrating.insert(slot, partner(state, args.word()?)?),
        (b"importing", 1) if is_own => return Err(format!("ERR I'm already the owner of hash slot {slot}").into()),
        (b"importing", 1) => _ = state.importing.insert(slot, partner(state, args.word()?)?),
        (b"stable", 0) => _ = (state.migrating.remove(&slot), state.importing.remove(&slot)),
        (b"node", 1) => give(state, cx, slot, require_primary(state, known(state, args.word()?)?)?)?,
        _ => return Err(Error::new("ERR Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP")),
    }
    Ok(())
}

fn give(state: &mut State, cx: &mut Ctx, slot: u16, owner: Name) -> Result<()> {
    let is_leaving = state.owners.get(slot) == Some(state.myself) && owner != state.myself;
    if is_leaving || state.migrating.contains_key(&slot) {
        if keys::in_slot(cx, slot).next().is_none() {
            state.migrating.remove(&slot);
        } else if is_leaving {
            let cause = "while I still hold keys for this hash slot";
            return Err(format!("ERR Can't assign hashslot {slot} to a different node {cause}.").into());
        }
    }
    state.assign((slot, slot), Some(owner));
    if is_leaving && !state.owners.has_any(state.myself) && cx.settings.number("cluster-allow-replica-migration") == 1 {
        let heir = state.label(owner);
        state.note("demoted", Tone::Plain, &|text, me| text.emptied(me, &heir));
        state.follow(cx, owner);
    }
    if owner == state.myself && state.importing.remove(&slot).is_some() {
        if state.bump_epoch() {
            let epoch = state.me().epoch;
            state.note("epoch", Tone::Plain, &|text, me| text.imported(me, slot, epoch));
        }
        state.has_news = true;
    }
    Ok(())
}
