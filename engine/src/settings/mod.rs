//! The configuration: what CONFIG reads and writes, and the typed values that the engine uses.

pub mod bloom;
mod change;
mod format;
mod groups;
mod parameter;
mod parameters;
mod special;

pub use change::{Phase, is_password};
pub use format::parse_memory;
pub use groups::{ClientSettings, Durability, Fsync};
pub use parameter::Parameter;
pub use parameters::PARAMETERS;

use crate::types::Limits;

/// What a key's access history measures, by `maxmemory-policy`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ranking {
    #[default]
    Recency,
    Frequency,
    Modification,
}

/// Which key `maxmemory-policy` evicts next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Victim {
    #[default]
    None,
    Random,
    SoonestToExpire,
    /// The last by [`Ranking`].
    Coldest,
}

/// A `lazyfree` switch. There is one thread to free memory, so all it changes is what replicas are sent.
#[derive(Clone, Copy, Default)]
pub struct Lazy(bool);

impl Lazy {
    pub fn command(self) -> &'static [u8] {
        if self.0 { b"UNLINK" } else { b"DEL" }
    }
}

#[derive(Clone, Default)]
pub struct Settings {
    pub limits: Limits,
    pub clients: ClientSettings,
    pub notify_classes: u32,
    pub ranking: Ranking,
    pub maxmemory: u64,
    pub victim: Victim,
    pub evicts_only_volatile: bool,
    pub eviction_samples: usize,
    pub lazy_eviction: Lazy,
    pub lazy_expiry: Lazy,
    pub lazy_server_del: Lazy,
    /// In microseconds. Negative turns the slow log off.
    pub slow_log_threshold: i64,
    pub slow_log_len: usize,
    pub slow_log_words: usize,
    pub slow_log_word_len: usize,
    /// In milliseconds. Zero turns the latency monitor off.
    pub spike_threshold: u64,
    pub latency_tracking: bool,
    pub lfu_log_factor: u32,
    pub lfu_decay_time: u32,
    pub proto_max_bulk_len: u64,
    pub query_buffer_limit: u64,
    pub active_rehashing: bool,
    pub rdb_compression: bool,
    pub debug_enabled: bool,
    pub durability: Durability,
    /// In milliseconds.
    pub script_time_limit: u64,
    /// How many times a second background work may run.
    pub hz: i64,
    /// These four are set by DEBUG, not by CONFIG.
    pub active_expiry: bool,
    pub expired_are_alive: bool,
    pub background_paused: bool,
    pub skip_checksums: bool,
    /// Set by REPLICAOF.
    pub is_replica: bool,
    /// Set by the host, in bytes.
    pub data_limit: usize,
    /// Each parameter's number, and its value as CONFIG GET prints it.
    values: Vec<(i64, Vec<u8>)>,
}

impl Settings {
    pub fn new(seed: u32, data_limit: usize) -> Self {
        let limits = Limits { seed, ..Limits::default() };
        let values = vec![(0, Vec::new()); PARAMETERS.len()];
        let mut settings = Self { limits, data_limit, active_expiry: true, values, ..Self::default() };
        (0..PARAMETERS.len()).for_each(|index| settings.apply_default(index));
        settings
    }

    pub fn expires_actively(&self) -> bool {
        self.active_expiry && !self.expired_are_alive && !self.background_paused && !self.is_replica
    }

    pub fn rehashes_actively(&self) -> bool {
        self.active_rehashing && !self.background_paused
    }

    pub fn reply_limit(&self) -> usize {
        self.data_limit / 2
    }

    pub fn push_limit(&self) -> usize {
        self.reply_limit().max(64 << 20)
    }

    pub fn script_memory_limit(&self) -> usize {
        self.data_limit / 2
    }

    /// Every parameter with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Parameter, &[u8])> {
        PARAMETERS.iter().zip(self.values.iter().map(|(_, text)| &text[..]))
    }

    /// A parameter's value as CONFIG GET prints it. This searches the table, so it is not for hot paths.
    pub fn text(&self, name: &str) -> &[u8] {
        &self.value(name).1
    }

    /// A parameter's number: 1 for `yes`, and a choice's index. It is found as [`text`](Self::text) is.
    pub fn number(&self, name: &str) -> i64 {
        self.value(name).0
    }

    fn value(&self, name: &str) -> &(i64, Vec<u8>) {
        &self.values[index_of(name)]
    }

    pub(crate) fn set_primary(&mut self, primary: Option<(&str, u16)>) {
        self.is_replica = primary.is_some();
        self.values[index_of("replicaof")].1 =
            primary.map_or(Vec::new(), |(host, port)| format!("{host} {port}").into());
    }

    fn apply(&mut self, index: usize, value: &[u8]) -> Result<(), String> {
        let parameter = &PARAMETERS[index];
        self.values[index] = parameter.format.parse(value, &self.values[index].1)?;
        if let Some(apply) = parameter.apply {
            apply(self, self.values[index].0);
        }
        Ok(())
    }

    fn apply_default(&mut self, index: usize) {
        self.apply(index, PARAMETERS[index].default.as_bytes()).expect("a default is valid");
    }
}

fn index_of(name: &str) -> usize {
    PARAMETERS.iter().position(|parameter| parameter.name == name).expect("a parameter's name")
}
