//! The sections of INFO about the disk and replicas.

use super::Report;
use super::numbers::Hundredths;
use crate::Ctx;
use crate::persistence::{History, Task};
use crate::replication::{Step, Upstream};

fn status(history: &History) -> &'static str {
    if history.failures == 0 { "ok" } else { "err" }
}

fn seconds(millis: Option<i64>) -> i64 {
    millis.map_or(-1, |millis| millis / 1000)
}

fn zeros(report: &mut Report, names: &str) {
    names.split(' ').for_each(|name| report.field(name, &0));
}

pub fn persistence(cx: &Ctx, report: &mut Report) {
    let (disk, counters) = (&cx.disk, &cx.stats.durability);
    let elapsed = |task| disk.job.as_ref().filter(|job| job.task == task).map(|job| cx.now - job.began);
    let copied = disk.job.as_ref().map_or(0, |job| job.copied);
    zeros(report, "loading async_loading");
    report.field("current_cow_peak", &copied);
    report.field("current_cow_size", &copied);
    zeros(report, "current_cow_size_age");
    report.field("current_fork_perc", &"0.00");
    zeros(report, "current_save_keys_processed");
    report.field("current_save_keys_total", &disk.job.as_ref().map_or(0, |job| job.keys));
    report.field("rdb_changes_since_last_save", &cx.unsaved_changes());
    report.field("rdb_bgsave_in_progress", &u8::from(elapsed(Task::Save).is_some()));
    report.field("rdb_last_save_time", &cx.last_save());
    report.field("rdb_last_bgsave_status", &status(&disk.saves));
    report.field("rdb_last_bgsave_time_sec", &seconds(disk.saves.last_millis));
    report.field("rdb_current_bgsave_time_sec", &seconds(elapsed(Task::Save)));
    report.field("rdb_saves", &counters.saves);
    report.field("rdb_saves_consecutive_failures", &disk.saves.failures);
    report.field("rdb_last_cow_size", &disk.saves.last_copied);
    report.field("rdb_last_load_keys_expired", &disk.last_load.expired);
    report.field("rdb_last_load_keys_loaded", &disk.last_load.kept);
    report.field("aof_enabled", &u8::from(cx.settings.durability.append_only));
    report.field("aof_rewrite_in_progress", &u8::from(elapsed(Task::Rewrite).is_some()));
    report.field("aof_rewrite_scheduled", &u8::from(disk.rewrites.scheduled));
    report.field("aof_last_rewrite_time_sec", &seconds(disk.rewrites.last_millis));
    report.field("aof_current_rewrite_time_sec", &seconds(elapsed(Task::Rewrite)));
    report.field("aof_last_bgrewrite_status", &status(&disk.rewrites));
    report.field("aof_rewrites", &counters.rewrites);
    report.field("aof_rewrites_consecutive_failures", &disk.rewrites.failures);
    report.field("aof_last_write_status", &"ok");
    report.field("aof_last_cow_size", &disk.rewrites.last_copied);
    zeros(report, "module_fork_in_progress module_fork_last_cow_size");
    if cx.settings.durability.append_only {
        report.field("aof_current_size", &cx.aof_size());
        report.field("aof_base_size", &cx.aof_rewritten_size());
        report.field("aof_pending_rewrite", &u8::from(disk.rewrites.scheduled));
        zeros(report, "aof_buffer_length aof_pending_bio_fsync aof_delayed_fsync");
    }
}

pub fn stats(cx: &Ctx, report: &mut Report) {
    let counters = &cx.stats.durability;
    report.field("total_net_repl_input_bytes", &counters.bytes_followed);
    report.field("total_net_repl_output_bytes", &counters.bytes_replicated);
    report.field("sync_full", &counters.full_syncs);
    report.field("sync_partial_ok", &counters.partial_syncs);
    report.field("sync_partial_err", &counters.refused_partial_syncs);
    report.field("migrate_cached_sockets", &cx.migration.cached_sockets());
    report.field("total_forks", &counters.forks);
    report.field("slave_expires_tracked_keys", &cx.replication.local_keys.len());
    report.field("unexpected_error_replies", &counters.stream_errors);
}

fn link(cx: &Ctx, upstream: &Upstream, report: &mut Report) {
    let (own, is_up, silence) = (&cx.replication, upstream.step == Step::Streaming, cx.primary_silence());
    let since = upstream.changed_at.map(|then| cx.now - then);
    report.field("master_host", &upstream.host.replace(['\r', '\n'], " "));
    report.field("master_port", &upstream.port);
    report.field("master_link_status", &if is_up { "up" } else { "down" });
    report.field("master_last_io_seconds_ago", &seconds(silence.filter(|_| is_up)));
    report.field("master_sync_in_progress", &u8::from(upstream.step == Step::Transfer));
    let known = |offset| if is_up || own.is_resumable { offset } else { 1 };
    report.field("slave_read_repl_offset", &known(cx.read_offset()));
    report.field("slave_repl_offset", &known(cx.journal.offset));
    zeros(report, "replica_full_sync_buffer_size replica_full_sync_buffer_peak");
    report.field("master_current_sync_attempts", &upstream.attempts);
    report.field("master_total_sync_attempts", &own.attempts);
    if upstream.step == Step::Transfer {
        let (read, total) = upstream.transfer.progress();
        let (read, total) = (read as u64, total.unwrap_or(0) as u64);
        report.field("master_sync_total_bytes", &total);
        report.field("master_sync_read_bytes", &read);
        report.field("master_sync_left_bytes", &(total as i64 - read as i64));
        report.field("master_sync_perc", &Hundredths(read * 100, total));
        report.field("master_sync_last_io_seconds_ago", &seconds(silence));
    }
    if is_up {
        report.field("master_link_up_since_seconds", &seconds(since));
        zeros(report, "master_client_io_thread");
    } else {
        report.field("master_link_down_since_seconds", &seconds(since));
    }
    report.field("total_disconnect_time_sec", &((own.downtime + since.filter(|_| !is_up).unwrap_or(0)) / 1000));
    report.field("slave_priority", &cx.settings.number("replica-priority"));
    report.field("slave_read_only", &u8::from(cx.settings.durability.read_only));
    report.field("replica_announced", &cx.settings.number("replica-announced"));
}

pub fn replication(cx: &Ctx, report: &mut Report) {
    report.field("role", &if cx.is_replica() { "slave" } else { "master" });
    cx.upstream().inspect(|upstream| link(cx, upstream, report));
    report.field("connected_slaves", &cx.replication.replicas.len());
    cx.good_replicas().inspect(|good| report.field("min_slaves_good_slaves", good));
    for (index, (replica, ip, port)) in cx.replicas().enumerate() {
        let (offset, lag) = (replica.acked, replica.lag(cx.now));
        let facts = format_args!("ip={ip},port={port},state=online,offset={offset},lag={lag},io-thread=0");
        report.field(&format!("slave{index}"), &facts);
    }
    report.field("master_failover_state", &cx.failover_state());
    report.field("master_replid", &cx.replication.id);
    let previous = cx.replication.previous.as_ref();
    report.field("master_replid2", &previous.map_or("0".repeat(40), |(id, _)| id.clone()));
    report.field("master_repl_offset", &cx.journal.offset);
    report.field("second_repl_offset", &previous.map_or(-1, |(_, fork)| *fork as i64 + 1));
    report.field("repl_backlog_active", &u8::from(cx.backlog().is_some()));
    report.field("repl_backlog_size", &cx.settings.number("repl-backlog-size"));
    report.field("repl_backlog_first_byte_offset", &cx.backlog().map_or(0, |kept| cx.journal.offset + 1 - kept as u64));
    report.field("repl_backlog_histlen", &cx.backlog().unwrap_or(0));
}
