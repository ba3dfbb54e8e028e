//! SENTINEL and its subcommands.

use super::State;
use super::choice::Candidate;
use super::failover::{CRASH_AFTER_ELECTION, CRASH_AFTER_PROMOTION};
use super::group::{Group, Who};
use super::mind::Mind;
use super::settings::{Settings, text};
use crate::Address;
use crate::log::Tone;
use glasskey_engine::commands::prelude::{Args, Command, Error, Outcome, Replied, Reply, Result, int_arg_in};
use glasskey_engine::{glob, table};
use std::net::IpAddr;

pub type Handler = fn(&mut State, Args<'_>, &mut Reply) -> Outcome;

const fn row(name: &'static str, arity: i32, syntax: &'static str, since: &'static str) -> Command {
    Command { arity, syntax, since, complexity: "O(N) for N known instances", ..Command::container(name) }
}

pub const SENTINEL: Command = row("sentinel", -2, "", "2.8.4").summary("Ask this sentinel, or configure it.");

pub const SUBCOMMANDS: &[(Command, Handler)] = &[
    (
        row("sentinel|ckquorum", 3, "master-name", "2.8.4")
            .summary("Check that enough sentinels can be reached for both the quorum and a majority."),
        check_quorum,
    ),
    (
        row("sentinel|failover", 3, "master-name", "2.8.4").summary("Fail over now, without the others' agreement."),
        fail_over,
    ),
    (row("sentinel|flushconfig", 2, "", "2.8.4").summary("Save the sentinel's state."), |_, _, out| Ok(out.ok())),
    (
        row("sentinel|get-master-addr-by-name", 3, "master-name", "2.8.4").summary("Get the primary's address."),
        primary_address,
    ),
    (
        row("sentinel|info-cache", -3, "master-name...", "3.2.0").summary("Get the last INFO of each server."),
        cached_info,
    ),
    (
        row("sentinel|is-master-down-by-addr", 6, "ip port:int current-epoch:int runid", "2.8.4")
            .summary("Ask whether this sentinel finds a primary down. With a run id in place of *, ask for its vote."),
        give_opinion,
    ),
    (row("sentinel|master", 3, "master-name", "2.8.4").summary("Describe one primary."), primary),
    (row("sentinel|masters", 2, "", "2.8.4").summary("Describe every primary that is watched."), primaries),
    (row("sentinel|monitor", 6, "name ip port:int quorum:int", "2.8.4").summary("Start watching a primary."), monitor),
    (row("sentinel|myid", 2, "", "6.2.0").summary("Get this sentinel's id."), |it, _, out| Ok(out.str(&it.mind.id))),
    (
        row("sentinel|pending-scripts", 2, "", "2.8.4").summary("List the waiting scripts. A lab runs none."),
        |_, _, out| Ok(out.array(0)),
    ),
    (row("sentinel|remove", 3, "master-name", "2.8.4").summary("Stop watching a primary."), remove),
    (row("sentinel|replicas", 3, "master-name", "5.0.0").summary("Describe a primary's replicas."), replicas),
    (
        row("sentinel|reset", 3, "pattern:pattern", "2.8.4")
            .summary("Forget the replicas, the sentinels and any failover of the primaries that match."),
        reset,
    ),
    (row("sentinel|sentinels", 3, "master-name", "2.8.4").summary("Describe a primary's other sentinels."), sentinels),
    (
        row(
            "sentinel|set",
            -5,
            "master-name <QUORUM count:int|DOWN-AFTER-MILLISECONDS milliseconds:int|FAILOVER-TIMEOUT milliseconds:int|\
             PARALLEL-SYNCS count:int|AUTH-PASS password|AUTH-USER username|RENAME-COMMAND old new|\
             MASTER-REBOOT-DOWN-AFTER-PERIOD milliseconds:int>...",
            "2.8.4",
        )
        .summary("Change how this sentinel watches a primary."),
        set,
    ),
    (
        row("sentinel|simulate-failure", -3, "<CRASH-AFTER-ELECTION|CRASH-AFTER-PROMOTION|HELP>...", "3.2.0")
            .summary("Make this sentinel crash in the middle of its next failover."),
        simulate_failure,
    ),
    (
        row("sentinel|slaves", 3, "master-name", "2.8.0")
            .summary("Describe a primary's replicas.")
            .replaced("5.0.0", "SENTINEL REPLICAS"),
        replicas,
    ),
    (Command::help("sentinel|help", "6.2.0"), help),
];

impl State {
    fn place_of(&self, name: &[u8]) -> Result<usize> {
        let place = self.groups.iter().position(|group| group.name == text(name));
        place.ok_or(Error::new("ERR No such master with that name"))
    }

    fn named(&mut self, args: &mut Args<'_>) -> Result<(&mut Mind, &mut Group)> {
        let place = self.place_of(args.word()?)?;
        Ok((&mut self.mind, &mut self.groups[place]))
    }
}

fn help(_: &mut State, args: Args, out: &mut Reply) -> Outcome {
    table::list_subcommands(&[&SUBCOMMANDS.iter().map(|&(row, _)| row).collect::<Vec<_>>()], &args, out)
}

fn primaries(state: &mut State, _: Args, out: &mut Reply) -> Outcome {
    out.array(state.groups.len());
    state.groups.iter().for_each(|group| _ = group.describe(Who::Primary, state.mind.now, out));
    Ok(Replied)
}

fn primary(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (mind, group) = state.named(&mut args)?;
    Ok(group.describe(Who::Primary, mind.now, out))
}

fn list(state: &mut State, mut args: Args, out: &mut Reply, wanted: fn(Who) -> bool) -> Outcome {
    let (mind, group) = state.named(&mut args)?;
    let listed: Vec<_> = group.everyone().filter(|&who| wanted(who) && group.get(who).report.is_announced).collect();
    out.array(listed.len());
    listed.into_iter().for_each(|who| _ = group.describe(who, mind.now, out));
    Ok(Replied)
}

fn replicas(state: &mut State, args: Args, out: &mut Reply) -> Outcome {
    list(state, args, out, |who| matches!(who, Who::Replica(_)))
}

fn sentinels(state: &mut State, args: Args, out: &mut Reply) -> Outcome {
    list(state, args, out, |who| matches!(who, Who::Sentinel(_)))
}

fn primary_address(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let Ok((_, group)) = state.named(&mut args) else { return Ok(out.null_array()) };
    let Address { ip, port } = &group.announced().address;
    Ok(out.strs(Reply::array, &[ip, &port.to_string()]))
}

fn cached_info(state: &mut State, args: Args, out: &mut Reply) -> Outcome {
    let asked = state.groups.iter().filter(|group| args.clone().any(|name| group.name == text(name)));
    out.array(2 * asked.clone().count());
    for group in asked {
        out.str(&group.name);
        out.array(1 + group.replicas.len());
        for report in [&group.primary].into_iter().chain(&group.replicas).map(|server| &server.report) {
            out.array(2);
            out.int(if report.at == 0 { 0 } else { state.mind.since(report.at) });
            match &report.text {
                Some(info) => out.str(info),
                None => out.null(),
            };
        }
    }
    Ok(Replied)
}

fn give_opinion(State { mind, groups }: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (ip, port, epoch, candidate) = (text(args.word()?), args.int()?, args.int()?, text(args.word()?));
    let is_meant = |address: &Address| address.ip.eq_ignore_ascii_case(&ip) && i64::from(address.port) == port;
    let group = groups.iter_mut().find(|group| is_meant(&group.primary.address));
    out.array(3);
    out.flag(group.as_ref().is_some_and(|group| group.primary.is_down));
    let Some(group) = group.filter(|_| candidate != "*") else {
        out.str("*");
        return Ok(out.int(0));
    };
    group.cast_vote(mind, epoch, &candidate);
    out.str(group.vote.as_deref().unwrap_or("*"));
    Ok(out.int(group.vote_epoch))
}

fn check_quorum(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (_, group) = state.named(&mut args)?;
    let usable = 1 + group.sentinels.iter().filter(|sentinel| !sentinel.is_down).count();
    let needs = [
        (group.settings.quorum as usize, "the specified quorum for this master"),
        (group.majority(), "the majority and authorize a failover"),
    ];
    let unmet = needs.iter().filter(|&&(needed, _)| usable < needed);
    let unmet: String = unmet.map(|(_, need)| format!(". Not enough available Sentinels to reach {need}")).collect();
    if !unmet.is_empty() {
        return Err(Error::join(&[format!("NOQUORUM {usable} usable Sentinels{unmet}").as_bytes()]));
    }
    Ok(out.status(&format!("OK {usable} usable Sentinels. Quorum and failover authorization can be reached")))
}

fn fail_over(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (mind, group) = state.named(&mut args)?;
    if group.failover.is_some() {
        return Err(Error::new("INPROG Failover already in progress"));
    }
    if !group.candidates(mind.now).iter().any(Candidate::is_chosen) {
        return Err(Error::new("NOGOODSLAVE No suitable replica to promote"));
    }
    group.stand(mind, true);
    Ok(out.ok())
}

fn monitor(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (name, ip, port, quorum) = (args.word()?, text(args.word()?), args.word()?, args.word()?);
    let number = |word, error| int_arg_in(word, i64::MIN..=i64::MAX).map_err(|_| Error::new(error));
    let (quorum, port) = (number(quorum, "ERR Invalid quorum")?, number(port, "ERR Invalid port")?);
    if quorum <= 0 {
        return Err(Error::new("ERR Quorum must be 1 or greater."));
    }
    if name.iter().any(u8::is_ascii_control) {
        return Err(Error::new("ERR Master name must not contain control characters"));
    }
    ip.parse::<IpAddr>().map_err(|_| Error::new("ERR Invalid IP address or hostname specified"))?;
    let port = port.try_into().map_err(|_| Error::new("ERR Invalid port number."))?;
    if state.place_of(name).is_ok() {
        return Err(Error::new("ERR Duplicate master name."));
    }
    let quorum = quorum as u32;
    let group = Group::new(&state.mind, text(name), Address { ip, port }, Settings::new(quorum));
    let payload = format!("{} quorum {quorum}", group.cite(Who::Primary));
    state.mind.tell("+monitor", payload, Tone::Plain, &|text| text.monitors(&group.primary.label, quorum));
    state.groups.push(group);
    Ok(out.ok())
}

fn remove(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let group = state.groups.remove(state.place_of(args.word()?)?);
    state.mind.emit("-monitor", group.cite(Who::Primary));
    Ok(out.ok())
}

fn reset(State { mind, groups }: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (pattern, mut count) = (args.word()?, 0);
    for group in groups.iter_mut().filter(|group| glob::matches(pattern, group.name.as_bytes())) {
        *group = group.afresh(mind, &group.announced().address);
        mind.tell("+reset-master", group.cite(Who::Primary), Tone::Plain, &|text| text.forgot().into());
        count += 1;
    }
    Ok(out.count(count))
}

/// The options before a bad one stay set.
fn set(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    let (mind, group) = state.named(&mut args)?;
    while let Some(option) = args.next() {
        let shown = group.settings.set(option, &mut args)?;
        if option.to_ascii_lowercase().starts_with(b"auth-") {
            group.replicas.iter_mut().chain([&mut group.primary]).for_each(|server| server.link.drop_connections());
        }
        mind.emit("+set", format!("{} {} {shown}", group.cite(Who::Primary), text(option)));
    }
    Ok(out.ok())
}

fn simulate_failure(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    state.mind.failures = 0;
    while let Some(failure) = args.keyword() {
        state.mind.failures |= match &*failure {
            b"crash-after-election" => CRASH_AFTER_ELECTION,
            b"crash-after-promotion" => CRASH_AFTER_PROMOTION,
            b"help" => return Ok(out.strs(Reply::array, &["crash-after-election", "crash-after-promotion"])),
            _ => return Err(Error::new("ERR Unknown failure simulation specified")),
        };
    }
    Ok(out.ok())
}
