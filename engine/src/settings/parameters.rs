//! Every parameter that Redis has. One with no `apply`, `react` or `consulted` is inert: it is checked, kept and
//! reported, and changes nothing.

use super::format::Format::{self, Bytes, Choice, Custom, Events, Int, Memory, Switch, Text};
use super::parameter::{Parameter, row};
use super::{Fsync, Lazy, Ranking, Settings, Victim, bloom, special};

use crate::{Ctx, DATABASES};

const COUNT: Format = Int(0, i64::MAX);
const SMALL_COUNT: Format = Int(0, i32::MAX as i64);
const POSITIVE: Format = Int(1, i32::MAX as i64);
const SIGNED: Format = Int(i32::MIN as i64, i32::MAX as i64);
const PORT: Format = Int(0, 65535);
const ACCESS: Format = Choice(&["no", "yes", "local"]);
const SIZE: Format = Memory(0, i64::MAX);
const BUFFER: Format = Memory(1 << 20, i64::MAX);

const POLICIES: &[&str] = &[
    "volatile-lru",
    "volatile-lfu",
    "volatile-random",
    "volatile-ttl",
    "volatile-lrm",
    "allkeys-lru",
    "allkeys-lfu",
    "allkeys-random",
    "allkeys-lrm",
    "noeviction",
];

/// No structure is larger than this, so a threshold past it is the same as this on every platform.
fn size(number: i64) -> usize {
    number.min(i32::MAX.into()) as usize
}

fn apply_policy(settings: &mut Settings, index: i64) {
    let (keys, rule) = POLICIES[size(index)].split_once('-').unwrap_or_default();
    settings.evicts_only_volatile = keys == "volatile";
    (settings.victim, settings.ranking) = match rule {
        "lru" => (Victim::Coldest, Ranking::Recency),
        "lfu" => (Victim::Coldest, Ranking::Frequency),
        "lrm" => (Victim::Coldest, Ranking::Modification),
        "ttl" => (Victim::SoonestToExpire, Ranking::Recency),
        "random" => (Victim::Random, Ranking::Recency),
        _ => (Victim::None, Ranking::Recency),
    };
}

pub static PARAMETERS: &[Parameter] = &[
    row("acl-pubsub-default", "resetchannels", Choice(&["allchannels", "resetchannels"]))
        .apply(|s, n| s.clients.all_channels = n == 0),
    row("aclfile", "", Text).fixed(),
    row("acllog-max-len", "128", COUNT).apply(|s, n| s.clients.acl_log_length = size(n)),
    row("active-defrag-cycle-max", "25", Int(1, 99)),
    row("active-defrag-cycle-min", "1", Int(1, 99)),
    row("active-defrag-ignore-bytes", "104857600", Memory(1, i64::MAX)),
    row("active-defrag-max-scan-fields", "1000", Int(1, i64::MAX)),
    row("active-defrag-threshold-lower", "10", Int(0, 1000)),
    row("active-defrag-threshold-upper", "100", Int(0, 1000)),
    row("active-expire-effort", "1", Int(1, 10)),
    row("activedefrag", "no", Switch),
    row("activerehashing", "yes", Switch).apply(|s, n| s.active_rehashing = n == 1),
    row("always-show-logo", "no", Switch).fixed(),
    row("aof-disable-auto-gc", "no", Switch).hidden(),
    row("aof-load-corrupt-tail-max-size", "0", COUNT),
    row("aof-load-truncated", "yes", Switch),
    row("aof-rewrite-cpulist", "", Text).alias("aof_rewrite_cpulist").fixed(),
    row("aof-rewrite-incremental-fsync", "yes", Switch),
    row("aof-timestamp-enabled", "no", Switch),
    row("aof-use-rdb-preamble", "yes", Switch),
    row("appenddirname", "appendonlydir", Text).fixed(),
    row("appendfilename", "appendonly.aof", Text).fixed(),
    row("appendfsync", "everysec", Choice(&["everysec", "always", "no"]))
        .apply(|s, n| s.durability.fsync = Fsync::ALL[size(n)]),
    row("appendonly", "no", Switch).apply(|s, n| s.durability.append_only = n == 1).react(Ctx::switch_aof),
    row("array-slice-size", "4096", Int(256, 65536)).apply(|s, n| s.limits.array_slice_size = size(n)).guard(|s| {
        s.limits.array_slice_size.is_power_of_two().then_some(()).ok_or("array-slice-size must be a power of two")
    }),
    row("array-sparse-kmax", "10", Int(0, 256)).apply(|s, n| s.limits.array_sparse_kmax = size(n)).guard(|s| {
        s.limits.sparse_bounds().ok_or("array-sparse-kmax must be greater than array-sparse-kmin when non-zero")
    }),
    row("array-sparse-kmin", "5", Int(0, 256))
        .apply(|s, n| s.limits.array_sparse_kmin = size(n))
        .guard(|s| s.limits.sparse_bounds().ok_or("array-sparse-kmin must be less than array-sparse-kmax")),
    row("auto-aof-rewrite-min-size", "67108864", SIZE).apply(|s, n| s.durability.rewrite_size = n as u64),
    row("auto-aof-rewrite-percentage", "100", SMALL_COUNT).apply(|s, n| s.durability.rewrite_growth = n as u64),
    row("bf-error-rate", "0.01", Custom(bloom::parse_error_rate)).consulted(),
    row("bf-expansion-factor", "2", Int(0, bloom::MAX_GROWTH)).consulted(),
    row("bf-initial-size", "100", Int(1, bloom::MAX_CAPACITY)).consulted(),
    row("bgsave-cpulist", "", Text).alias("bgsave_cpulist").fixed(),
    row("bind", "* -::*", Text),
    row("bind-source-addr", "", Text),
    row("bio-cpulist", "", Text).alias("bio_cpulist").fixed(),
    row("busy-reply-threshold", "5000", COUNT).alias("lua-time-limit"),
    row(
        "client-output-buffer-limit",
        "normal 0 0 0 slave 268435456 67108864 60 pubsub 33554432 8388608 60",
        Custom(special::output_limits),
    )
    .apply(|s, _| s.read_output_limits()),
    row("client-query-buffer-limit", "1073741824", BUFFER).apply(|s, n| s.query_buffer_limit = n as u64),
    row("cluster-allow-pubsubshard-when-down", "yes", Switch),
    row("cluster-allow-reads-when-down", "no", Switch),
    row("cluster-allow-replica-migration", "yes", Switch),
    row("cluster-announce-bus-port", "0", PORT),
    row("cluster-announce-hostname", "", Custom(special::hostname)),
    row("cluster-announce-human-nodename", "", Custom(special::node_name)),
    row("cluster-announce-ip", "", Custom(special::host)),
    row("cluster-announce-port", "0", PORT),
    row("cluster-announce-tls-port", "0", PORT),
    row("cluster-compatibility-sample-ratio", "0", Int(0, 100)),
    row("cluster-config-file", "nodes.conf", Text).fixed(),
    row("cluster-enabled", "no", Switch).fixed(),
    row("cluster-link-sendbuf-limit", "0", Bytes),
    row("cluster-migration-barrier", "1", SMALL_COUNT),
    row("cluster-node-timeout", "15000", COUNT),
    row("cluster-ping-interval", "0", COUNT).hidden(),
    row("cluster-port", "0", PORT).fixed(),
    row("cluster-preferred-endpoint-type", "ip", Choice(&["ip", "hostname", "unknown-endpoint"])),
    row("cluster-replica-no-failover", "no", Switch).alias("cluster-slave-no-failover"),
    row("cluster-replica-validity-factor", "10", SMALL_COUNT).alias("cluster-slave-validity-factor"),
    row("cluster-require-full-coverage", "yes", Switch),
    row("cluster-slot-migration-handoff-max-lag-bytes", "1048576", SIZE),
    row("cluster-slot-migration-max-archived-tasks", "32", POSITIVE).hidden(),
    row("cluster-slot-migration-sync-buffer-drain-timeout", "60000", COUNT).hidden(),
    row("cluster-slot-migration-write-pause-timeout", "10000", COUNT),
    row("cluster-slot-stats-enabled", "no", Custom(special::slot_stats))
        .check(|s| special::untracked(s.number("cluster-slot-stats-enabled"))),
    row("crash-log-enabled", "yes", Switch),
    row("crash-memcheck-enabled", "yes", Switch),
    row("daemonize", "no", Switch).fixed(),
    row("databases", "16", Int(DATABASES as i64, DATABASES as i64)).fixed().consulted(),
    row("dbfilename", "dump.rdb", Text).protected(),
    row("dir", "/", Text).protected(),
    row("disable-thp", "yes", Switch).fixed(),
    row("dynamic-hz", "yes", Switch),
    row("enable-debug-command", "no", ACCESS).fixed().apply(|s, n| s.debug_enabled = n != 0),
    row("enable-module-command", "no", ACCESS).fixed(),
    row("enable-protected-configs", "no", ACCESS).fixed().consulted(),
    row("hash-max-listpack-entries", "512", COUNT)
        .alias("hash-max-ziplist-entries")
        .apply(|s, n| s.limits.hash_max_listpack_entries = size(n)),
    row("hash-max-listpack-value", "64", SIZE)
        .alias("hash-max-ziplist-value")
        .apply(|s, n| s.limits.hash_max_listpack_value = size(n)),
    row("hide-user-data-from-log", "no", Switch),
    row("hll-sparse-max-bytes", "3000", SIZE).apply(|s, n| s.limits.hll_sparse_max_bytes = size(n)),
    row("hz", "10", Custom(special::hz)).apply(|s, n| s.hz = n),
    row("ignore-warnings", "", Text),
    row("io-threads", "1", Int(1, 128)).fixed(),
    row("jemalloc-bg-thread", "yes", Switch),
    row("key-load-delay", "0", SIGNED).hidden(),
    row("key-memory-histograms", "no", Switch).check(|s| special::untracked(s.number("key-memory-histograms"))),
    row("latency-monitor-threshold", "0", COUNT).apply(|s, n| s.spike_threshold = n as u64).react(Ctx::tune_meters),
    row("latency-tracking", "yes", Switch).apply(|s, n| s.latency_tracking = n == 1),
    row("latency-tracking-info-percentiles", "50 99 99.9", Custom(special::percentiles)).consulted(),
    row("lazyexpire-nested-arbitrary-keys", "yes", Switch).hidden(),
    row("lazyfree-lazy-eviction", "no", Switch).apply(|s, n| s.lazy_eviction = Lazy(n == 1)),
    row("lazyfree-lazy-expire", "no", Switch).apply(|s, n| s.lazy_expiry = Lazy(n == 1)),
    row("lazyfree-lazy-server-del", "no", Switch).apply(|s, n| s.lazy_server_del = Lazy(n == 1)),
    row("lazyfree-lazy-user-del", "no", Switch),
    row("lazyfree-lazy-user-flush", "no", Switch),
    row("lfu-decay-time", "1", SMALL_COUNT).apply(|s, n| s.lfu_decay_time = n as u32),
    row("lfu-log-factor", "10", SMALL_COUNT).apply(|s, n| s.lfu_log_factor = n as u32),
    row("list-compress-depth", "0", SMALL_COUNT),
    row("list-max-listpack-size", "-2", SIGNED)
        .alias("list-max-ziplist-size")
        .apply(|s, n| s.limits.list_max_listpack_size = n as i32),
    row("loading-process-events-interval-bytes", "524288", Int(1024, 2147483647)).hidden(),
    row("locale-collate", "", Custom(special::locale)),
    row("logfile", "", Text).fixed(),
    row("loglevel", "notice", Choice(&["debug", "verbose", "notice", "warning", "nothing"])),
    row("lookahead", "16", POSITIVE),
    row("lua-enable-deprecated-api", "no", Switch).fixed().hidden(),
    row("masterauth", "", Text).consulted(),
    row("masteruser", "", Text).consulted(),
    row("max-new-connections-per-cycle", "10", Int(1, 1000)),
    row("max-new-tls-connections-per-cycle", "1", Int(1, 1000)),
    row("maxclients", "10000", Int(1, 4294967295)).consulted(),
    row("maxmemory", "0", Bytes).apply(|s, n| s.maxmemory = n as u64),
    row("maxmemory-clients", "0", Custom(special::memory_or_percent)).apply(|s, n| s.clients.memory = n),
    row("maxmemory-eviction-tenacity", "10", Int(0, 100)),
    row("maxmemory-policy", "noeviction", Choice(POLICIES)).apply(apply_policy).react(Ctx::forget_candidates),
    row("maxmemory-samples", "5", Int(1, 64)).apply(|s, n| s.eviction_samples = size(n)),
    row("min-replicas-max-lag", "10", SMALL_COUNT)
        .alias("min-slaves-max-lag")
        .apply(|s, n| s.durability.max_lag_seconds = n),
    row("min-replicas-to-write", "0", SMALL_COUNT)
        .alias("min-slaves-to-write")
        .apply(|s, n| s.durability.min_replicas = size(n)),
    row("no-appendfsync-on-rewrite", "no", Switch),
    row("notify-keyspace-events", "", Events).apply(|s, n| s.notify_classes = n as u32),
    row("oom-score-adj", "no", Choice(&["no", "yes", "relative", "absolute"])),
    row("oom-score-adj-values", "0 200 800", Custom(special::oom_scores)),
    row("pidfile", "", Text).fixed(),
    row("port", "6379", PORT).consulted(),
    row("prefetch-batch-max-size", "16", Int(0, 128)).hidden(),
    row("proc-title-template", "{title} {listen-addr} {server-mode}", Custom(special::title_template)),
    row("propagation-error-behavior", "ignore", Choice(&["ignore", "panic", "panic-on-replicas"])),
    row("protected-mode", "yes", Switch).consulted(),
    row("proto-max-bulk-len", "536870912", BUFFER).apply(|s, n| s.proto_max_bulk_len = n as u64),
    row("rdb-del-sync-files", "no", Switch),
    row("rdb-key-save-delay", "0", SIGNED).hidden().apply(|s, n| s.durability.key_delay_micros = n),
    row("rdb-save-incremental-fsync", "yes", Switch),
    row("rdbchecksum", "yes", Switch).fixed().consulted(),
    row("rdbcompression", "yes", Switch).apply(|s, n| s.rdb_compression = n == 1),
    row("repl-backlog-size", "1048576", Custom(special::backlog_size))
        .apply(|s, n| s.durability.backlog_size = size(n)),
    row("repl-backlog-ttl", "3600", COUNT).apply(|s, n| s.durability.backlog_seconds = n),
    row("repl-disable-tcp-nodelay", "no", Switch),
    row("repl-diskless-load", "disabled", Choice(&["disabled", "on-empty-db", "swapdb", "flushdb"])).consulted(),
    row("repl-diskless-sync", "yes", Switch).consulted(),
    row("repl-diskless-sync-delay", "5", SMALL_COUNT),
    row("repl-diskless-sync-max-replicas", "0", SMALL_COUNT),
    row("repl-ping-replica-period", "10", POSITIVE)
        .alias("repl-ping-slave-period")
        .apply(|s, n| s.durability.ping_seconds = n),
    row("repl-rdb-channel", "yes", Switch).hidden(),
    row("repl-timeout", "60", POSITIVE).apply(|s, n| s.durability.timeout_seconds = n),
    row("replica-announce-ip", "", Text).alias("slave-announce-ip").consulted(),
    row("replica-announce-port", "0", PORT).alias("slave-announce-port").consulted(),
    row("replica-announced", "yes", Switch).consulted(),
    row("replica-full-sync-buffer-limit", "0", SIZE),
    row("replica-ignore-disk-write-errors", "no", Switch),
    row("replica-ignore-maxmemory", "yes", Switch)
        .alias("slave-ignore-maxmemory")
        .apply(|s, n| s.durability.ignores_maxmemory = n == 1),
    row("replica-lazy-flush", "no", Switch).alias("slave-lazy-flush"),
    row("replica-priority", "100", SMALL_COUNT).alias("slave-priority").consulted(),
    row("replica-read-only", "yes", Switch).alias("slave-read-only").apply(|s, n| s.durability.read_only = n == 1),
    row("replica-serve-stale-data", "yes", Switch)
        .alias("slave-serve-stale-data")
        .apply(|s, n| s.durability.serves_stale = n == 1),
    row("replicaof", "", Custom(special::primary)).alias("slaveof").fixed().react(Ctx::adopt_replicaof),
    row("requirepass", "", Text).consulted(),
    row("sanitize-dump-payload", "no", Choice(&["no", "yes", "clients"])),
    row("save", "", Custom(special::save_points)).react(Ctx::adopt_save_rules),
    // Glasskey's own. Redis never ends a script by itself: past `busy-reply-threshold` it only lets others in.
    row("script-time-limit", "5000", POSITIVE).hidden().apply(|s, n| s.script_time_limit = n as u64),
    row("server-cpulist", "", Text).alias("server_cpulist").fixed(),
    row("set-max-intset-entries", "512", COUNT).apply(|s, n| s.limits.set_max_intset_entries = size(n)),
    row("set-max-listpack-entries", "128", COUNT).apply(|s, n| s.limits.set_max_listpack_entries = size(n)),
    row("set-max-listpack-value", "64", COUNT).apply(|s, n| s.limits.set_max_listpack_value = size(n)),
    row("set-proc-title", "yes", Switch).fixed(),
    row("shutdown-on-sigint", "default", Custom(special::shutdown_flags)),
    row("shutdown-on-sigterm", "default", Custom(special::shutdown_flags)),
    row("shutdown-timeout", "10", SMALL_COUNT),
    row("slowlog-entry-max-argc", "32", Int(2, 2147483647)).apply(|s, n| s.slow_log_words = size(n)),
    row("slowlog-entry-max-string-len", "128", Int(1, i64::MAX)).apply(|s, n| s.slow_log_word_len = size(n)),
    row("slowlog-log-slower-than", "10000", Int(-1, i64::MAX))
        .apply(|s, n| s.slow_log_threshold = n)
        .react(Ctx::tune_meters),
    row("slowlog-max-len", "128", COUNT).apply(|s, n| s.slow_log_len = size(n)),
    row("socket-mark-id", "0", Int(0, 4294967295)).fixed(),
    row("stop-writes-on-bgsave-error", "yes", Switch),
    row("stream-idmp-duration", "100", Int(1, 86400)).apply(|s, n| s.limits.stream_idmp_duration = n),
    row("stream-idmp-maxsize", "100", Int(1, 10000)).apply(|s, n| s.limits.stream_idmp_maxsize = n),
    row("stream-node-max-bytes", "4096", SIZE).apply(|s, n| s.limits.stream_node_max_bytes = size(n)),
    row("stream-node-max-entries", "100", COUNT).apply(|s, n| s.limits.stream_node_max_entries = size(n)),
    row("supervised", "no", Choice(&["upstart", "systemd", "auto", "no"])).fixed(),
    row("syslog-enabled", "no", Switch).fixed(),
    row(
        "syslog-facility",
        "local0",
        Choice(&["user", "local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7"]),
    )
    .fixed(),
    row("syslog-ident", "redis", Text).fixed(),
    row("tcp-backlog", "511", SMALL_COUNT).fixed(),
    row("tcp-keepalive", "300", SMALL_COUNT),
    row("timeout", "0", SMALL_COUNT).apply(|s, n| s.clients.timeout = n),
    row("tls-auth-clients", "yes", Choice(&["no", "yes", "optional"])),
    row("tls-auth-clients-user", "off", Choice(&["CN", "off"])),
    row("tls-ca-cert-dir", "", Text),
    row("tls-ca-cert-file", "", Text),
    row("tls-cert-file", "", Text),
    row("tls-ciphers", "", Text),
    row("tls-ciphersuites", "", Text),
    row("tls-client-cert-file", "", Text),
    row("tls-client-key-file", "", Text),
    row("tls-client-key-file-pass", "", Text),
    row("tls-cluster", "no", Switch).check(special::without_tls),
    row("tls-dh-params-file", "", Text),
    row("tls-key-file", "", Text),
    row("tls-key-file-pass", "", Text),
    row("tls-port", "0", PORT).check(special::without_tls),
    row("tls-prefer-server-ciphers", "no", Switch),
    row("tls-protocols", "", Text),
    row("tls-replication", "no", Switch).check(special::without_tls),
    row("tls-session-cache-size", "20480", SMALL_COUNT),
    row("tls-session-cache-timeout", "300", SMALL_COUNT),
    row("tls-session-caching", "yes", Switch),
    row("tracking-table-max-keys", "1000000", COUNT).apply(|s, n| s.clients.tracked_keys = size(n)),
    row("unixsocket", "", Text).fixed(),
    row("unixsocketperm", "0", Text).fixed(),
    row("use-exit-on-panic", "no", Switch).hidden(),
    row("vset-force-single-threaded-execution", "no", Switch),
    row("watchdog-period", "0", SMALL_COUNT).hidden(),
    row("zset-max-listpack-entries", "128", COUNT)
        .alias("zset-max-ziplist-entries")
        .apply(|s, n| s.limits.zset_max_listpack_entries = size(n)),
    row("zset-max-listpack-value", "64", SIZE)
        .alias("zset-max-ziplist-value")
        .apply(|s, n| s.limits.zset_max_listpack_value = size(n)),
];
