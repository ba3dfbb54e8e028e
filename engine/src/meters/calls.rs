//! Counts for each command and for each kind of error.

use super::histogram::Histogram;
use crate::NameMap;
use crate::error::Error;
use crate::table::{self, Row};

/// Scripts can make up any number of error codes. Past this many, counting them stops until CONFIG RESETSTAT.
const MOST_CODES: usize = 128;
const TOO_MANY_CODES: &[u8] = b"ERRORSTATS_DISABLED";

#[derive(Clone, Default)]
pub struct CommandCalls {
    pub count: u64,
    pub micros: u64,
    pub rejected: u64,
    pub failed: u64,
    pub slow: SlowCalls,
    pub histogram: Histogram,
}

/// The calls that were slow enough for the slow log.
#[derive(Clone, Copy, Default)]
pub struct SlowCalls {
    pub count: u64,
    pub micros: u64,
    pub longest: u64,
}

impl SlowCalls {
    pub fn add(&mut self, micros: u64) {
        *self = Self { count: self.count + 1, micros: self.micros + micros, longest: self.longest.max(micros) };
    }
}

pub struct Calls {
    /// By row.
    commands: Vec<CommandCalls>,
    pub slow: SlowCalls,
    pub errors: u64,
    /// In alphabetical order.
    pub error_codes: NameMap<u64>,
    codes_overflowed: bool,
}

impl Default for Calls {
    fn default() -> Self {
        Self {
            commands: vec![CommandCalls::default(); table::rows().len()],
            slow: SlowCalls::default(),
            errors: 0,
            error_codes: NameMap::default(),
            codes_overflowed: false,
        }
    }
}

impl Calls {
    #[inline]
    pub fn of(&mut self, row: &Row) -> &mut CommandCalls {
        &mut self.commands[row.id]
    }

    pub fn reset(&mut self) {
        let used =
            self.commands.iter_mut().filter(|calls| calls.count + calls.rejected + calls.failed + calls.slow.count > 0);
        used.for_each(|calls| *calls = CommandCalls::default());
        (self.slow, self.errors, self.error_codes, self.codes_overflowed) = Default::default();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Row, &CommandCalls)> {
        table::rows().iter().zip(&self.commands)
    }

    pub fn count_error(&mut self, error: &Error) {
        self.errors += 1;
        let text = error.text();
        let mut code = text.iter().take(31).position(|&byte| byte == b' ').map_or(&b"ERR"[..], |end| &text[..end]);
        if let Some(count) = self.error_codes.get_mut(code) {
            *count += 1;
        } else if !self.codes_overflowed {
            if self.error_codes.len() == MOST_CODES {
                self.error_codes.clear();
                (self.codes_overflowed, code) = (true, TOO_MANY_CODES);
            }
            self.error_codes.insert_sorted(code.into(), 1);
        }
    }
}
