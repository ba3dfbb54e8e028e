//! The configuration: what CONFIG reads and writes, and the typed values that the engine uses.

mod format;
mod parameters;

pub use format::parse_memory;
pub use parameters::{PARAMETERS, Parameter};

use crate::error::{Error, Result};
use crate::types::Limits;

/// What a key's access history measures, by `maxmemory-policy`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ranking {
    #[default]
    Recency,
    Frequency,
    Modification,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub limits: Limits,
    pub notify_classes: u32,
    pub ranking: Ranking,
    pub lfu_log_factor: u32,
    pub lfu_decay_time: u32,
    pub proto_max_bulk_len: u64,
    pub query_buffer_limit: u64,
    pub active_rehashing: bool,
    pub rdb_compression: bool,
    pub debug_enabled: bool,
    /// Set by DEBUG, not by CONFIG.
    pub active_expiry: bool,
    /// Set by the host, in bytes.
    pub data_limit: usize,
    /// Each parameter's value as CONFIG GET prints it.
    texts: Vec<Vec<u8>>,
}

/// Who is changing a parameter. Some can be set only at start-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    StartUp,
    Running,
}

impl Settings {
    pub fn new(seed: u32, data_limit: usize) -> Self {
        let limits = Limits { seed, ..Limits::default() };
        let texts = vec![Vec::new(); PARAMETERS.len()];
        let mut settings = Self { limits, data_limit, active_expiry: true, texts, ..Self::default() };
        settings.apply_defaults(Phase::StartUp);
        settings
    }

    /// Puts back the default of everything that CONFIG SET can change.
    pub fn reset(&mut self) {
        self.apply_defaults(Phase::Running);
    }

    fn apply_defaults(&mut self, phase: Phase) {
        for (index, parameter) in PARAMETERS.iter().enumerate() {
            if phase == Phase::StartUp || !parameter.fixed {
                self.apply(index, parameter.default.as_bytes()).expect("a default is valid");
            }
        }
    }

    pub fn reply_limit(&self) -> usize {
        self.data_limit / 2
    }

    /// Every parameter with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Parameter, &[u8])> {
        PARAMETERS.iter().zip(self.texts.iter().map(Vec::as_slice))
    }

    /// Sets each name to its value, or changes nothing.
    pub fn set(&mut self, pairs: &[(&[u8], &[u8])], phase: Phase) -> Result<()> {
        let failed = |name: &[u8], why: &str| {
            Error::join(&[b"ERR CONFIG SET failed (possibly related to argument '", name, b"') - ", why.as_bytes()])
        };
        let mut indexes = Vec::new();
        for &(name, _) in pairs {
            let Some(index) = PARAMETERS.iter().position(|parameter| parameter.is_named(name)) else {
                return Err(Error::join(&[
                    b"ERR Unknown option or number of arguments for CONFIG SET - '",
                    name,
                    b"'",
                ]));
            };
            if PARAMETERS[index].fixed && phase == Phase::Running {
                return Err(failed(name, "can't set immutable config"));
            }
            // A parameter and its alias may be given together.
            if pairs[..indexes.len()].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return Err(failed(name, "duplicate parameter"));
            }
            indexes.push(index);
        }
        let mut changed = self.clone();
        for (&index, &(name, value)) in indexes.iter().zip(pairs) {
            changed.apply(index, value).map_err(|why| failed(&name.to_ascii_lowercase(), &why))?;
        }
        *self = changed;
        Ok(())
    }

    fn apply(&mut self, index: usize, value: &[u8]) -> Result<(), String> {
        let parameter = &PARAMETERS[index];
        let (number, text) = parameter.format.parse(value)?;
        (parameter.apply)(self, number);
        self.texts[index] = text;
        Ok(())
    }
}
