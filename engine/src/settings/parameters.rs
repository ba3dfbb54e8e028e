//! The parameters that CONFIG knows.

use super::format::Format::{self, Choice, Events, Int, Memory, Switch};
use super::{Ranking, Settings};
use crate::DATABASES;

pub struct Parameter {
    pub name: &'static str,
    /// Its older name, which still works.
    pub alias: Option<&'static str>,
    pub default: &'static str,
    /// It can be set only at start-up.
    pub fixed: bool,
    pub(super) format: Format,
    pub(super) apply: fn(&mut Settings, i64),
}

impl Parameter {
    const fn new(name: &'static str, default: &'static str, format: Format, apply: fn(&mut Settings, i64)) -> Self {
        Self { name, alias: None, default, fixed: false, format, apply }
    }

    const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    const fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.alias)
    }

    pub fn is_named(&self, name: &[u8]) -> bool {
        self.names().any(|own| own.as_bytes().eq_ignore_ascii_case(name))
    }
}

const COUNT: Format = Int(0, i64::MAX);
const SMALL_COUNT: Format = Int(0, i32::MAX as i64);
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

fn ranking(policy: &str) -> Ranking {
    match policy.rsplit('-').next() {
        Some("lfu") => Ranking::Frequency,
        Some("lrm") => Ranking::Modification,
        _ => Ranking::Recency,
    }
}

pub static PARAMETERS: &[Parameter] = &[
    Parameter::new("hash-max-listpack-entries", "512", COUNT, |s, n| s.limits.hash_max_listpack_entries = size(n))
        .alias("hash-max-ziplist-entries"),
    Parameter::new("hash-max-listpack-value", "64", SIZE, |s, n| s.limits.hash_max_listpack_value = size(n))
        .alias("hash-max-ziplist-value"),
    Parameter::new("set-max-intset-entries", "512", COUNT, |s, n| s.limits.set_max_intset_entries = size(n)),
    Parameter::new("set-max-listpack-entries", "128", COUNT, |s, n| s.limits.set_max_listpack_entries = size(n)),
    Parameter::new("set-max-listpack-value", "64", COUNT, |s, n| s.limits.set_max_listpack_value = size(n)),
    Parameter::new("zset-max-listpack-entries", "128", COUNT, |s, n| s.limits.zset_max_listpack_entries = size(n))
        .alias("zset-max-ziplist-entries"),
    Parameter::new("zset-max-listpack-value", "64", SIZE, |s, n| s.limits.zset_max_listpack_value = size(n))
        .alias("zset-max-ziplist-value"),
    Parameter::new("list-max-listpack-size", "-2", Int(i32::MIN as i64, i32::MAX as i64), |s, n| {
        s.limits.list_max_listpack_size = n as i32;
    })
    .alias("list-max-ziplist-size"),
    Parameter::new("list-compress-depth", "0", SMALL_COUNT, |s, n| s.limits.list_compress_depth = size(n)),
    Parameter::new("notify-keyspace-events", "", Events, |s, n| s.notify_classes = n as u32),
    Parameter::new("maxmemory-policy", "noeviction", Choice(POLICIES), |s, n| s.ranking = ranking(POLICIES[size(n)])),
    Parameter::new("lfu-log-factor", "10", SMALL_COUNT, |s, n| s.lfu_log_factor = n as u32),
    Parameter::new("lfu-decay-time", "1", SMALL_COUNT, |s, n| s.lfu_decay_time = n as u32),
    Parameter::new("proto-max-bulk-len", "536870912", BUFFER, |s, n| s.proto_max_bulk_len = n as u64),
    Parameter::new("client-query-buffer-limit", "1073741824", BUFFER, |s, n| s.query_buffer_limit = n as u64),
    Parameter::new("activerehashing", "yes", Switch, |s, n| s.active_rehashing = n == 1),
    Parameter::new("rdbcompression", "yes", Switch, |s, n| s.rdb_compression = n == 1),
    Parameter::new("databases", "16", Int(DATABASES as i64, DATABASES as i64), |_, _| {}).fixed(),
    Parameter::new("enable-debug-command", "no", Choice(&["no", "yes", "local"]), |s, n| s.debug_enabled = n != 0)
        .fixed(),
];
