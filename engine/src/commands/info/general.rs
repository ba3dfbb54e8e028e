//! The sections of INFO about the server as a whole.

use super::Report;
use crate::clients::pubsub::Topic;
use crate::{Ctx, DATABASES, REDIS_VERSION};

pub fn server(_: &Ctx, report: &mut Report) {
    report.field("redis_version", &REDIS_VERSION);
    report.field("glasskey_version", &env!("CARGO_PKG_VERSION"));
    report.field("redis_mode", &"standalone");
}

pub fn memory(cx: &Ctx, report: &mut Report) {
    report.field("used_memory", &cx.keyspace.memory());
}

pub fn stats(cx: &Ctx, report: &mut Report) {
    report.field("total_connections_received", &cx.stats.connections);
    report.field("total_commands_processed", &cx.stats.commands);
    report.field("expired_subkeys", &cx.stats.expired_fields);
    report.field("expired_keys", &cx.stats.expired_keys);
    report.field("keyspace_hits", &cx.stats.hits);
    report.field("keyspace_misses", &cx.stats.misses);
    report.field("pubsub_channels", &cx.pubsub.roster(Topic::Channel).len());
    report.field("pubsub_patterns", &cx.pubsub.roster(Topic::Pattern).len());
    report.field("pubsubshard_channels", &cx.pubsub.roster(Topic::Shard).len());
}

pub fn keyspace(cx: &Ctx, report: &mut Report) {
    for db in (0..DATABASES).filter(|&db| !cx.keyspace.keys(db).is_empty()) {
        let (keys, expires) = (cx.keyspace.keys(db).len(), cx.keyspace.volatile(db));
        let subexpiry = cx.keyspace.volatile_hashes(db);
        report.field(&format!("db{db}"), &format_args!("keys={keys},expires={expires},subexpiry={subexpiry}"));
    }
}
