//! The commands that only a cluster's node has. The engine's table has checked their arity and the user's rights.

mod keys;
mod members;
mod reports;
mod slots;

use super::{Name, SLOTS, State, slot};
use glasskey_engine::commands::prelude::*;
use glasskey_engine::number::parse_int;
use glasskey_engine::table;

pub fn serve(state: &mut State, cx: &mut Ctx, mut args: Args<'_>, out: &mut Reply) -> Outcome {
    let command = Keyword::new(args.named(0));
    match &*command {
        // The count falls before each command that follows.
        b"asking" => cx.client().asking = 2,
        b"readonly" | b"readwrite" => cx.client().reads_replica = &*command == b"readonly",
        b"trimslots" => keys::trim(state, cx, args)?,
        _ => match &*Keyword::new(args.named(1)) {
            b"help" => {
                return table::list_subcommands(
                    &[table::find(b"cluster").map_or(&[], |row| row.subcommands)],
                    &args,
                    out,
                );
            }
            b"info" => return Ok(reports::info(state, out)),
            b"nodes" => return Ok(reports::nodes(state, out)),
            b"slots" => return Ok(reports::slots(state, out)),
            b"shards" => return Ok(reports::shards(state, out)),
            b"links" => return Ok(reports::links(state, out)),
            b"replicas" | b"slaves" => return reports::replicas(state, known(state, args.word()?)?, out),
            b"myid" => return Ok(out.str(&state.myself.to_string())),
            b"myshardid" => return Ok(out.str(&state.me().shard.to_string())),
            b"count-failure-reports" => return Ok(out.count(state.members[&known(state, args.word()?)?].reports.len())),
            b"keyslot" => return Ok(out.int(slot(args.word()?).into())),
            b"countkeysinslot" => return keys::count(state, cx, args, out),
            b"getkeysinslot" => return keys::list(state, cx, args, out),
            b"slot-stats" => return keys::stats(state, cx, args, out),
            b"bumpepoch" => {
                let verdict = if state.bump_epoch() { "BUMPED" } else { "STILL" };
                return Ok(out.status(&format!("{verdict} {}", state.me().epoch)));
            }
            b"addslots" => slots::change(state, args, Some(state.myself))?,
            b"delslots" => slots::change(state, args, None)?,
            b"addslotsrange" => slots::change_ranges(state, args, Some(state.myself))?,
            b"delslotsrange" => slots::change_ranges(state, args, None)?,
            b"flushslots" => slots::flush(state, cx)?,
            b"setslot" => slots::set(state, cx, args)?,
            b"meet" => members::meet(state, args)?,
            b"forget" => members::forget(state, args.word()?)?,
            b"replicate" => members::replicate(state, cx, known(state, args.word()?)?)?,
            b"failover" => members::failover(state, cx, args)?,
            b"reset" => members::reset(state, cx, args)?,
            b"set-config-epoch" => members::set_epoch(state, args.int()?)?,
            // Every change is already kept across a restart.
            b"saveconfig" => {}
            _ => {
                return Err(Error::new(
                    "ERR This lab has no atomic slot migration. Move slots with CLUSTER SETSLOT and MIGRATE.",
                ));
            }
        },
    }
    Ok(out.ok())
}

fn is_spelt(name: &Name, word: &[u8]) -> bool {
    name.to_string().as_bytes() == word
}

fn known(state: &State, word: &[u8]) -> Result<Name> {
    state
        .members
        .keys()
        .copied()
        .find(|name| is_spelt(name, word))
        .ok_or_else(|| Error::join(&[b"ERR Unknown node ", word]))
}

fn as_slot(number: i64) -> Option<u16> {
    u16::try_from(number).ok().filter(|&slot| slot < SLOTS)
}

fn slot_arg(word: &[u8]) -> Result<u16> {
    parse_int(word).and_then(as_slot).ok_or(Error::new("ERR Invalid or out of range slot"))
}

fn misused(args: &Args<'_>) -> Error {
    table::subcommand_misused(args, "cluster")
}
