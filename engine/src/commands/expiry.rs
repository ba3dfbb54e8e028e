//! The four ways to give an expiry: EX, PX, EXAT and PXAT.

use super::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    Millis,
    UnixSeconds,
    UnixMillis,
}

impl Unit {
    /// From a lower-case option.
    pub fn from_option(option: &[u8]) -> Option<Self> {
        match option {
            b"ex" => Some(Self::Seconds),
            b"px" => Some(Self::Millis),
            b"exat" => Some(Self::UnixSeconds),
            b"pxat" => Some(Self::UnixMillis),
            _ => None,
        }
    }

    /// The Unix milliseconds that `amount` of this unit stands for, unless that overflows.
    pub fn deadline(self, amount: i64, now: i64) -> Option<i64> {
        match self {
            Self::Seconds => amount.checked_mul(1000)?.checked_add(now),
            Self::Millis => amount.checked_add(now),
            Self::UnixSeconds => amount.checked_mul(1000),
            Self::UnixMillis => Some(amount),
        }
    }
}

#[cold]
pub fn invalid_expire_time(command: &str) -> Error {
    Error::join(&[b"ERR invalid expire time in '", command.as_bytes(), b"' command"])
}
