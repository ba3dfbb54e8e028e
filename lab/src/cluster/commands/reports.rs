//! What a node says of the cluster.

use crate::cluster::message::KINDS;
use crate::cluster::slots::{len, print};
use crate::cluster::{Health, Member, Name, State};
use glasskey_engine::commands::prelude::*;
use std::fmt::{Display, Write};

/// The lab has no atomic slot migration, so these counters stay at zero.
const IDLE_MIGRATION: [&str; 7] = [
    "active_tasks",
    "active_trim_running",
    "active_trim_current_job_keys",
    "active_trim_current_job_trimmed",
    "stats_active_trim_started",
    "stats_active_trim_completed",
    "stats_active_trim_cancelled",
];

pub fn info(state: &State, out: &mut Reply) -> Replied {
    let mut text = String::new();
    let mut field = |name: &str, value: &dyn Display| _ = write!(text, "{name}:{value}\r\n");
    let slots = |health| {
        state
            .members
            .iter()
            .filter(|(_, it)| it.health == health)
            .map(|(&name, _)| state.owners.count(name))
            .sum::<u16>()
    };
    field("cluster_state", &if state.is_ok() { "ok" } else { "fail" });
    field(
        "cluster_slots_assigned",
        &state.owners.runs().filter(|run| run.1.is_some()).map(|run| len(run.0)).sum::<u16>(),
    );
    field("cluster_slots_ok", &slots(Health::Ok));
    field("cluster_slots_pfail", &slots(Health::Suspected));
    field("cluster_slots_fail", &slots(Health::Failed));
    field("cluster_known_nodes", &state.members.len());
    field("cluster_size", &state.voters().count());
    field("cluster_current_epoch", &state.current_epoch);
    field("cluster_my_epoch", &state.members[&state.head_of(state.myself)].epoch);
    for (way, counts) in [("sent", state.tally.sent), ("received", state.tally.received)] {
        for ((_, kind), count) in KINDS.iter().zip(counts).filter(|&(_, count)| count > 0) {
            field(&format!("cluster_stats_messages_{kind}_{way}"), &count);
        }
        field(&format!("cluster_stats_messages_{way}"), &counts.iter().sum::<u64>());
    }
    field("total_cluster_links_buffer_limit_exceeded", &0);
    IDLE_MIGRATION.iter().for_each(|name| field(&format!("cluster_slot_migration_{name}"), &0));
    out.verbatim(text.as_bytes())
}

fn ip(state: &State, name: Name) -> &str {
    if name == state.myself && !state.knows_own_ip { "" } else { &state.members[&name].contact.ip }
}

/// A line of CLUSTER NODES.
fn describe(state: &State, name: Name) -> String {
    let (member, is_myself, head) = (&state.members[&name], name == state.myself, state.head_of(name));
    let flags = [
        ("myself", is_myself),
        ("master", member.is_primary()),
        ("slave", member.primary.is_some()),
        ("fail?", member.health == Health::Suspected),
        ("fail", member.health == Health::Failed),
        ("handshake", member.handshake.is_some()),
        ("noaddr", member.contact.ip.is_empty()),
        ("nofailover", member.never_stands),
    ];
    let flags: Vec<_> = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect();
    let mut words = vec![
        format!("{name} {}:{}@{}", ip(state, name), member.contact.port, member.contact.bus_port),
        flags.join(","),
        if head == name { "-".into() } else { head.to_string() },
        format!("{} {} {}", member.ping_sent.unwrap_or(0), member.pong_at, state.members[&head].epoch),
        if is_myself || member.is_connected() { "connected" } else { "disconnected" }.into(),
    ];
    words.extend(state.owners.of(name).map(print));
    if is_myself {
        let mut open: std::collections::BTreeMap<_, _> =
            state.importing.iter().map(|(slot, from)| (slot, ("-<-", from))).collect();
        open.extend(state.migrating.iter().map(|(slot, to)| (slot, ("->-", to))));
        words.extend(open.into_iter().map(|(slot, (arrow, other))| format!("[{slot}{arrow}{other}]")));
    }
    words.join(" ")
}

pub fn nodes(state: &State, out: &mut Reply) -> Replied {
    out.verbatim(state.members.keys().map(|&name| describe(state, name) + "\n").collect::<String>().as_bytes())
}

pub fn replicas(state: &State, primary: Name, out: &mut Reply) -> Outcome {
    if state.members[&primary].primary.is_some() {
        return Err(Error::new("ERR The specified node is not a master"));
    }
    out.array(state.replicas_of(primary).count());
    state.replicas_of(primary).for_each(|(name, _)| _ = out.str(&describe(state, name)));
    Ok(Replied)
}

fn health(member: &Member) -> &'static str {
    match member.health {
        Health::Failed => "fail",
        _ if member.primary.is_some() && member.offset == 0 => "loading",
        _ => "online",
    }
}

pub fn slots(state: &State, out: &mut Reply) -> Replied {
    let runs = || state.owners.runs().filter_map(|(span, owner)| Some((span, owner?)));
    out.array(runs().count());
    for ((first, last), owner) in runs() {
        let replicas = state.replicas_of(owner).filter(|(_, it)| health(it) == "online").map(|(name, _)| name);
        let servers: Vec<_> = [owner].into_iter().chain(replicas).collect();
        out.array(2 + servers.len());
        out.int(first.into());
        out.int(last.into());
        for name in servers {
            out.array(4);
            out.str(ip(state, name));
            out.int(state.members[&name].contact.port.into());
            out.str(&name.to_string());
            out.map(0);
        }
    }
    Replied
}

pub fn shards(state: &State, out: &mut Reply) -> Replied {
    let members = || state.members.iter().filter(|(_, it)| it.handshake.is_none());
    let shards: std::collections::BTreeSet<_> = members().map(|(_, member)| member.shard).collect();
    out.array(shards.len());
    for shard in shards {
        let (primaries, replicas): (Vec<_>, Vec<_>) =
            members().filter(|(_, it)| it.shard == shard).partition(|(_, it)| it.is_primary());
        let spans: Vec<_> = primaries.iter().flat_map(|&(&name, _)| state.owners.of(name)).collect();
        out.map(2);
        out.str("slots");
        out.array(2 * spans.len());
        spans.into_iter().flat_map(|(first, last)| [first, last]).for_each(|slot| _ = out.int(slot.into()));
        out.str("nodes");
        out.array(primaries.len() + replicas.len());
        for (&name, member) in primaries.into_iter().chain(replicas) {
            out.map(7);
            out.field("id", name.to_string().as_bytes());
            out.int_field("port", member.contact.port.into());
            out.field("ip", ip(state, name).as_bytes());
            out.field("endpoint", ip(state, name).as_bytes());
            out.field("role", if member.is_primary() { b"master" } else { b"replica" });
            out.int_field("replication-offset", member.offset as i64);
            out.field("health", health(member).as_bytes());
        }
    }
    Replied
}

pub fn links(state: &State, out: &mut Reply) -> Replied {
    let mut links = Vec::new();
    for (&name, member) in &state.members {
        links.extend(member.link.map(|link| ("to", name, link.created)));
        links.extend(
            state.inbound.values().filter(|(from, _)| *from == Some(name)).map(|&(_, since)| ("from", name, since)),
        );
    }
    out.array(links.len());
    for (direction, name, created) in links {
        out.map(6);
        out.field("direction", direction.as_bytes());
        out.field("node", name.to_string().as_bytes());
        out.int_field("create-time", created);
        out.field("events", b"r");
        out.int_field("send-buffer-allocated", 0);
        out.int_field("send-buffer-used", 0);
    }
    Replied
}
