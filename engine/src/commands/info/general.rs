//! The sections of INFO about the server as a whole.

use super::{Hundredths, Report};
use crate::clients::pubsub::Topic;
use crate::commands::module::BUILT_IN;
use crate::keyspace::eviction::STARTUP_MEMORY;
use crate::{Ctx, REDIS_VERSION};

pub fn server(cx: &Ctx, report: &mut Report) {
    let uptime = (cx.stopwatch)().saturating_sub(cx.meters.started) / 1_000_000;
    report.field("redis_version", &REDIS_VERSION);
    report.field("glasskey_version", &env!("CARGO_PKG_VERSION"));
    report.field("redis_mode", &cx.mode_name());
    report.field("os", &"WebAssembly");
    report.field("arch_bits", &32);
    report.field("run_id", &sha1_smol::Sha1::from(cx.meters.run.to_le_bytes()).digest());
    report.counts(&[
        ("tcp_port", cx.settings.number("port") as u64),
        ("server_time_usec", cx.now.saturating_mul(1000) as u64),
        ("uptime_in_seconds", uptime),
        ("uptime_in_days", uptime / 86_400),
        ("hz", cx.settings.hz as u64),
        ("configured_hz", cx.settings.hz as u64),
        ("lru_clock", cx.access_by_idle(0).into()),
        ("io_threads_active", 0),
    ]);
    report.field("config_file", &"");
}

pub fn modules(_: &Ctx, report: &mut Report) {
    for (name, version) in BUILT_IN {
        report
            .field("module", &format_args!("name={name},ver={version},api=1,filters=0,usedby=[],using=[],options=[]"));
    }
}

pub fn memory(cx: &Ctx, report: &mut Report) {
    let (used, peak, startup) = (cx.used_memory() as u64, cx.peak_memory() as u64, STARTUP_MEMORY as u64);
    report.size("used_memory", used);
    report.size("used_memory_peak", peak);
    report.field("used_memory_peak_perc", &format_args!("{}%", Hundredths(used * 100, peak)));
    report.counts(&[
        ("used_memory_overhead", startup),
        ("used_memory_startup", startup),
        ("used_memory_dataset", used - startup),
    ]);
    report.size("maxmemory", cx.settings.maxmemory);
    report.field("maxmemory_policy", &String::from_utf8_lossy(cx.settings.text("maxmemory-policy")));
    report.size("glasskey_data_limit", cx.settings.data_limit as u64);
    report.counts(&[
        ("mem_not_counted_for_evict", 0),
        ("active_defrag_running", 0),
        ("lazyfree_pending_objects", 0),
        ("lazyfreed_objects", 0),
    ]);
}

pub fn stats(cx: &Ctx, report: &mut Report) {
    let (stats, calls) = (&cx.stats, &cx.meters.calls);
    let topics = |topic| cx.pubsub.roster(topic).len() as u64;
    report.counts(&[
        ("total_connections_received", stats.connections),
        ("total_commands_processed", stats.commands),
        ("instantaneous_ops_per_sec", cx.command_rate()),
        ("total_net_input_bytes", stats.bytes_received),
        ("total_net_output_bytes", stats.bytes_sent),
        ("expired_subkeys", stats.expired_fields),
        ("expired_subkeys_active", stats.expired_fields_active),
        ("expired_keys", stats.expired_keys),
        ("expired_keys_active", stats.expired_keys_active),
        ("evicted_keys", stats.evicted_keys),
        ("keyspace_hits", stats.hits),
        ("keyspace_misses", stats.misses),
        ("pubsub_channels", topics(Topic::Channel)),
        ("pubsub_patterns", topics(Topic::Pattern)),
        ("pubsubshard_channels", topics(Topic::Shard)),
        ("total_error_replies", calls.errors),
        ("slowlog_commands_count", calls.slow.count),
    ]);
    report.field("slowlog_commands_time_ms_max", &Hundredths(calls.slow.longest, 1000));
    report.field("slowlog_commands_time_ms_sum", &Hundredths(calls.slow.micros, 1000));
}

/// The engine makes no system calls, and counts the time that it was busy as its own.
pub fn cpu(cx: &Ctx, report: &mut Report) {
    report.field("used_cpu_sys", &"0.000000");
    report.field("used_cpu_user", &format_args!("{}.{:06}", cx.meters.busy / 1_000_000, cx.meters.busy % 1_000_000));
}
