//! Joining a cluster, leaving it, and changing roles.

use super::{is_spelt, known, misused};
use crate::cluster::slots::ALL;
use crate::cluster::state::{BUS_OFFSET, Contact};
use crate::cluster::{Health, Name, State};
use crate::log::Tone;
use glasskey_engine::commands::prelude::*;
use glasskey_engine::number::parse_int;
use std::net::IpAddr;

/// How long gossip may not bring back a forgotten node.
const BAN: i64 = 60_000;
/// Each is dialled until it times out.
const MOST_HANDSHAKES: usize = 100;

pub fn meet(state: &mut State, mut args: Args<'_>) -> Result<()> {
    if args.len() > 3 {
        return Err(misused(&args));
    }
    let number = |kind: &[u8], word| {
        parse_int(word).ok_or_else(|| Error::join(&[b"ERR Invalid ", kind, b" port specified: ", word]))
    };
    let (host, spelt_port) = (args.word()?, args.word()?);
    let port = number(b"base", spelt_port)?;
    let bus_port = args.next().map_or(Ok(port.saturating_add(BUS_OFFSET.into())), |word| number(b"bus", word))?;
    let ip = str::from_utf8(host).ok().and_then(|host| host.parse::<IpAddr>().ok());
    let (Some(ip), Ok(port @ 1..), Ok(bus_port @ 1..)) = (ip, u16::try_from(port), u16::try_from(bus_port)) else {
        return Err(Error::join(&[b"ERR Invalid node address specified: ", host, b":", spelt_port]));
    };
    if state.members.values().filter(|member| member.handshake.is_some()).count() >= MOST_HANDSHAKES {
        return Err(format!("ERR A lab's node can be meeting at most {MOST_HANDSHAKES} others at once").into());
    }
    state.begin_handshake(Contact { ip: ip.to_string(), port, bus_port, label: ip.to_string() }, true);
    Ok(())
}

pub fn forget(state: &mut State, word: &[u8]) -> Result<()> {
    match known(state, word) {
        Err(_) if state.forgotten.keys().any(|name| is_spelt(name, word)) => {}
        Err(error) => return Err(error),
        Ok(name) if name == state.myself => return Err(Error::new("ERR I tried hard but I can't forget myself...")),
        Ok(name) if Some(name) == state.me().primary => return Err(Error::new("ERR Can't forget my master!")),
        Ok(name) => {
            state.remove(name);
            state.forgotten.insert(name, state.now + BAN);
        }
    }
    Ok(())
}

pub fn replicate(state: &mut State, cx: &mut Ctx, primary: Name) -> Result<()> {
    if primary == state.myself {
        return Err(Error::new("ERR Can't replicate myself"));
    }
    // A node in a handshake is about to lose the name that it has.
    if !state.members[&primary].is_primary() {
        return Err(Error::new("ERR I can only replicate a master, not a replica."));
    }
    if state.me().is_primary() && (state.owners.has_any(state.myself) || !cx.keyspace.keys(0).is_empty()) {
        return Err(Error::new("ERR To set a master the node must be empty and without assigned slots."));
    }
    state.follow(cx, primary);
    state.announce();
    Ok(())
}

/// Which of these words is the one argument, if there is one.
fn option(mut args: Args<'_>, words: [&'static str; 2]) -> Result<Option<&'static str>> {
    match args.len() {
        0 => Ok(None),
        1 => words.into_iter().find(|word| args.flag(word)).map(Some).ok_or(Error::SYNTAX),
        _ => Err(misused(&args)),
    }
}

pub fn failover(state: &mut State, cx: &mut Ctx, args: Args<'_>) -> Result<()> {
    let option = option(args, ["force", "takeover"])?;
    let primary = state.me().primary.ok_or(Error::new("ERR You should send CLUSTER FAILOVER to a replica"))?;
    let member = &state.members[&primary];
    if option.is_none() && (member.health == Health::Failed || !member.is_connected()) {
        return Err(Error::new("ERR Master is down or failed, please use CLUSTER FAILOVER FORCE"));
    }
    if option == Some("takeover") {
        state.bump_epoch();
        let (old, epoch) = (state.label(primary), state.me().epoch);
        state.note("takeover", Tone::Warning, &|text, me| text.takes_over(me, &old, epoch));
        state.take_over(cx, primary);
    } else {
        state.begin_manual(primary, option.is_some());
    }
    Ok(())
}

pub fn reset(state: &mut State, cx: &mut Ctx, args: Args<'_>) -> Result<()> {
    let is_hard = option(args, ["hard", "soft"])? == Some("hard");
    if state.me_mut().primary.take().is_some() {
        cx.become_primary();
        cx.flush(0);
    } else if !cx.keyspace.keys(0).is_empty() {
        return Err(Error::new("ERR CLUSTER RESET can't be called with master nodes containing keys"));
    }
    state.end_manual(cx);
    state.others().into_iter().for_each(|name| state.remove(name));
    state.assign(ALL, None);
    state.migrating.clear();
    state.importing.clear();
    state.forgotten.clear();
    state.election = None;
    state.me_mut().shard = Name::new(&mut state.random);
    if is_hard {
        (state.current_epoch, state.last_vote_epoch, state.me_mut().epoch) = (0, 0, 0);
        state.myself = Name::new(&mut state.random);
        let me = state.members.pop_first();
        state.members.extend(me.map(|(_, member)| (state.myself, member)));
    }
    Ok(())
}

pub fn set_epoch(state: &mut State, epoch: i64) -> Result<()> {
    let epoch = u64::try_from(epoch).map_err(|_| format!("ERR Invalid config epoch specified: {epoch}"))?;
    if state.members.len() > 1 {
        return Err(Error::new(
            "ERR The user can assign a config epoch only when the node does not know any other node.",
        ));
    }
    if state.me().epoch != 0 {
        return Err(Error::new("ERR Node config epoch is already non-zero"));
    }
    (state.me_mut().epoch, state.current_epoch) = (epoch, state.current_epoch.max(epoch));
    Ok(())
}
