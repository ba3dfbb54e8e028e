//! The typed values that concern clients, persistence and replication.

use super::Settings;

#[derive(Clone, Default)]
pub struct ClientSettings {
    /// In seconds; zero for never.
    pub timeout: i64,
    /// By [`Class`](crate::clients::Class): the hard and soft limits in bytes, and the seconds for the soft one. Zero is none.
    pub output_limits: [[u64; 3]; 4],
    /// What all clients may take together: bytes, or if negative a percentage of `maxmemory`. Zero is no limit.
    pub memory: i64,
    pub tracked_keys: usize,
    pub acl_log_length: usize,
    /// Whether a new user may use every channel.
    pub all_channels: bool,
}

impl Settings {
    pub(super) fn read_output_limits(&mut self) {
        let text = String::from_utf8_lossy(self.text("client-output-buffer-limit")).into_owned();
        let numbers = text.split(' ').filter_map(|word| word.parse().ok());
        self.clients.output_limits.as_flattened_mut().iter_mut().zip(numbers).for_each(|(limit, n)| *limit = n);
    }
}

/// The parameters of persistence and replication that are read after every command.
#[derive(Clone, Default)]
pub struct Durability {
    pub append_only: bool,
    pub fsync: Fsync,
    pub rewrite_growth: u64,
    pub rewrite_size: u64,
    pub key_delay_micros: i64,
    pub backlog_size: usize,
    pub backlog_seconds: i64,
    pub ping_seconds: i64,
    pub timeout_seconds: i64,
    pub min_replicas: usize,
    pub max_lag_seconds: i64,
    /// These three apply to a replica.
    pub read_only: bool,
    pub serves_stale: bool,
    pub ignores_maxmemory: bool,
}

/// `appendfsync`, in the order of its choices.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fsync {
    #[default]
    EverySecond,
    Always,
    Never,
}

impl Fsync {
    pub const ALL: [Self; 3] = [Self::EverySecond, Self::Always, Self::Never];
}
