//! What SENTINEL SET changes.

use crate::Time;
use glasskey_engine::error::{Error, Result};
use glasskey_engine::resp::{Args, int_arg_in};

#[derive(Clone)]
pub struct Settings {
    /// How many sentinels must find the primary down.
    pub quorum: u32,
    pub down_after: Time,
    pub failover_timeout: Time,
    pub parallel_syncs: u32,
    /// If not 0, a primary that has restarted is down once it has been loading for so long.
    pub reboot_period: Time,
    user: String,
    password: String,
    renames: Vec<(String, String)>,
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

impl Settings {
    pub(super) fn new(quorum: u32) -> Self {
        let (reboot_period, user, password, renames) = Default::default();
        let (down_after, failover_timeout) = (30_000, 180_000);
        Self { quorum, down_after, failover_timeout, parallel_syncs: 1, reboot_period, user, password, renames }
    }

    /// The AUTH to send to a server, or no words.
    pub(super) fn login(&self) -> Vec<&str> {
        let words = ["AUTH", &self.user, &self.password].into_iter();
        words.filter(|word| !word.is_empty() && !self.password.is_empty()).collect()
    }

    /// The name by which the servers know a command.
    pub(super) fn spelling<'a>(&'a self, command: &'a str) -> &'a str {
        self.renames.iter().find(|(old, _)| old.eq_ignore_ascii_case(command)).map_or(command, |(_, new)| new)
    }

    /// Takes one option's values, and returns them as its event shows them.
    pub(super) fn set(&mut self, option: &[u8], args: &mut Args<'_>) -> Result<String> {
        let unknown = || Error::join(&[b"ERR Unknown option or number of arguments for SENTINEL SET '", option, b"'"]);
        let invalid = |value| Error::join(&[b"ERR Invalid argument '", value, b"' for SENTINEL SET '", option, b"'"]);
        let value = args.next().ok_or_else(unknown)?;
        let number = |least| int_arg_in(value, least..=i64::MAX).map_err(|_| invalid(value));
        match &*option.to_ascii_lowercase() {
            // Redis keeps the low 32 bits of these two.
            b"quorum" => self.quorum = number(1)? as u32,
            b"parallel-syncs" => self.parallel_syncs = number(1)? as u32,
            b"down-after-milliseconds" => self.down_after = number(1)?,
            b"failover-timeout" => self.failover_timeout = number(1)?,
            b"master-reboot-down-after-period" => self.reboot_period = number(0)?,
            b"auth-user" => self.user = text(value),
            b"auth-pass" => {
                self.password = text(value);
                return Ok("******".into());
            }
            b"rename-command" => {
                let new = args.next().ok_or_else(unknown)?;
                if value.is_empty() || new.is_empty() {
                    return Err(invalid(b""));
                }
                let (old, new) = (text(value), text(new));
                self.renames.retain(|(other, _)| !other.eq_ignore_ascii_case(&old));
                self.renames.push((old.clone(), new.clone()));
                return Ok(format!("{old} {new}"));
            }
            b"notification-script" | b"client-reconfig-script" => {
                return Err(Error::new(
                    "ERR Reconfiguration of scripts path is denied for security reasons. Check the \
                     deny-scripts-reconfig configuration directive in your Sentinel configuration",
                ));
            }
            _ => return Err(unknown()),
        }
        Ok(text(value))
    }
}
