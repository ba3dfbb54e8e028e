//! INFO.

use super::prelude::*;
use crate::clients::pubsub::Topic;
use crate::{DATABASES, REDIS_VERSION};
use std::fmt::{Display, Write};

pub const ROWS: &[Command] = &[Command::new("info", -1, info)
    .flags(LOADING | STALE)
    .acl(acl::DANGEROUS)
    .tips("nondeterministic_output request_policy:all_shards response_policy:special")
    .syntax("[section...]")
    .doc("1.0.0", "O(1)", "Get facts and counters about the server.")];

struct Report(String);

impl Report {
    fn field(&mut self, name: &str, value: &dyn Display) {
        _ = write!(self.0, "{name}:{value}\r\n");
    }
}

type Section = fn(&Ctx, &mut Report);

const SECTIONS: &[(&str, Section)] = &[
    ("Server", |_, report| {
        report.field("redis_version", &REDIS_VERSION);
        report.field("glasskey_version", &env!("CARGO_PKG_VERSION"));
        report.field("redis_mode", &"standalone");
    }),
    ("Clients", |cx, report| {
        report.field("connected_clients", &cx.clients.iter().len());
        report.field("blocked_clients", &cx.clients.iter().filter(|client| client.blocked.is_some()).count());
        report.field("pubsub_clients", &cx.clients.iter().filter(|client| client.subscriptions.any()).count());
    }),
    ("Memory", |cx, report| report.field("used_memory", &cx.keyspace.memory())),
    ("Persistence", |cx, report| {
        report.field("loading", &0);
        report.field("rdb_changes_since_last_save", &cx.stats.changes);
    }),
    ("Stats", |cx, report| {
        report.field("total_connections_received", &cx.stats.connections);
        report.field("total_commands_processed", &cx.stats.commands);
        report.field("expired_subkeys", &cx.stats.expired_fields);
        report.field("expired_keys", &cx.stats.expired_keys);
        report.field("keyspace_hits", &cx.stats.hits);
        report.field("keyspace_misses", &cx.stats.misses);
        report.field("pubsub_channels", &cx.pubsub.roster(Topic::Channel).len());
        report.field("pubsub_patterns", &cx.pubsub.roster(Topic::Pattern).len());
        report.field("pubsubshard_channels", &cx.pubsub.roster(Topic::Shard).len());
    }),
    ("Replication", |_, report| report.field("role", &"master")),
    ("Keyspace", |cx, report| {
        for db in (0..DATABASES).filter(|&db| !cx.keyspace.keys(db).is_empty()) {
            let (keys, expires) = (cx.keyspace.keys(db).len(), cx.keyspace.volatile(db));
            let subexpiry = cx.keyspace.volatile_hashes(db);
            report.field(&format!("db{db}"), &format_args!("keys={keys},expires={expires},subexpiry={subexpiry}"));
        }
    }),
];

fn info(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let asked = |name: &str| args.clone().any(|word| word.eq_ignore_ascii_case(name.as_bytes()));
    let all = args.is_empty() || ["default", "all", "everything"].into_iter().any(asked);
    let mut report = Report(String::new());
    for (title, section) in SECTIONS.iter().filter(|(title, _)| all || asked(title)) {
        _ = write!(report.0, "{}# {title}\r\n", if report.0.is_empty() { "" } else { "\r\n" });
        section(cx, &mut report);
    }
    Ok(out.verbatim(report.0.as_bytes()))
}
