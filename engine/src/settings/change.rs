//! Changing the settings, and telling whatever depends on them.

use super::{PARAMETERS, Settings};
use crate::Ctx;
use crate::error::{Error, Result};
use std::mem::take;

/// Who is changing a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The host, which may set anything.
    StartUp,
    /// A snapshot, whose values come one at a time and were checked together when they were set.
    Loading,
    Running,
}

/// Whether this is `requirepass`, which is never saved. The default user keeps its hash.
pub fn is_password(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b"requirepass")
}

impl Settings {
    /// Sets the parameters at `indexes` to the values in `pairs`. Stops at the first that is refused, and says why.
    fn apply_all(&mut self, indexes: &[usize], pairs: &[(&[u8], &[u8])], phase: Phase) -> Result<(), (usize, String)> {
        for (nth, &index) in indexes.iter().enumerate() {
            self.apply(index, pairs[nth].1).map_err(|why| (nth, why))?;
            let guard = PARAMETERS[index].guard.filter(|_| phase != Phase::Loading);
            guard.map_or(Ok(()), |guard| guard(self)).map_err(|why| (nth, why.into()))?;
        }
        for (nth, &index) in indexes.iter().enumerate().filter(|_| phase == Phase::Running) {
            PARAMETERS[index].check.map_or(Ok(()), |check| check(self)).map_err(|why| (nth, why.into()))?;
        }
        Ok(())
    }
}

impl Ctx {
    /// Sets each name to its value, or changes nothing.
    pub(crate) fn configure(&mut self, pairs: &[(&[u8], &[u8])], phase: Phase) -> Result<()> {
        let failed = |name: &[u8], why: &str| match phase {
            Phase::StartUp => Error::join(&[b"Cannot start with the setting '", name, b"': ", why.as_bytes()]),
            _ => {
                Error::join(&[b"ERR CONFIG SET failed (possibly related to argument '", name, b"') - ", why.as_bytes()])
            }
        };
        let running = phase == Phase::Running;
        let mut indexes = Vec::new();
        for &(name, _) in pairs {
            let Some(index) = PARAMETERS.iter().position(|parameter| parameter.is_named(name)) else {
                let unknown = b"ERR Unknown option or number of arguments for CONFIG SET - '";
                return Err(if running {
                    Error::join(&[unknown, name, b"'"])
                } else {
                    failed(name, "no such setting")
                });
            };
            if running && PARAMETERS[index].fixed {
                return Err(failed(name, "can't set immutable config"));
            }
            let guarded = running && PARAMETERS[index].protected && !self.replaying;
            if guarded && self.settings.number("enable-protected-configs") == 0 {
                return Err(failed(name, "can't set protected config"));
            }
            // A parameter and its alias may be given together.
            if pairs[..indexes.len()].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return Err(failed(name, "duplicate parameter"));
            }
            indexes.push(index);
        }
        // The texts are too many to copy, so those that change are set aside.
        let values = take(&mut self.settings.values);
        let (before, settings) = (self.settings.clone(), &mut self.settings);
        let old: Vec<_> = indexes.iter().map(|&index| (index, values[index].clone())).collect();
        settings.values = values;
        if let Err((nth, why)) = settings.apply_all(&indexes, pairs, phase) {
            *settings = Settings { values: take(&mut settings.values), ..before };
            old.into_iter().for_each(|(index, value)| settings.values[index] = value);
            return Err(failed(&pairs[nth].0.to_ascii_lowercase(), &why));
        }
        indexes.retain(|&index| old.iter().any(|(at, value)| *at == index && *value != settings.values[index]));
        while let Some(&index) = indexes.iter().min() {
            indexes.retain(|&other| other != index);
            PARAMETERS[index].react.inspect(|react| react(self));
        }
        // Even if the text is the same: it does not outlive a reload, and the user's hash does.
        pairs.iter().filter(|(name, _)| is_password(name)).for_each(|(_, password)| self.require_password(password));
        Ok(())
    }

    /// Puts back the default of everything that CONFIG SET can change.
    pub(crate) fn reset_settings(&mut self) {
        let mut defaults = self.settings.clone();
        (0..PARAMETERS.len()).filter(|&index| !PARAMETERS[index].fixed).for_each(|index| defaults.apply_default(index));
        self.adopt_settings(defaults);
    }

    /// Takes another server's seed, and everything of its that CONFIG SET can change.
    pub(crate) fn take_settings(&mut self, other: &Settings) {
        let mut settings = self.settings.clone();
        settings.limits.seed = other.limits.seed;
        for (index, (_, value)) in other.iter().enumerate().filter(|(_, (parameter, _))| !parameter.fixed) {
            settings.apply_default(index);
            _ = settings.apply(index, value);
        }
        self.adopt_settings(settings);
    }

    fn adopt_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        for (index, parameter) in PARAMETERS.iter().enumerate() {
            if let Some(react) = parameter.react.filter(|_| old.values[index] != self.settings.values[index]) {
                react(self);
            }
        }
    }
}
