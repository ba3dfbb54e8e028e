//! A node's redis.conf.

use crate::{Node, Purpose};
use glasskey_engine::settings::Settings;
use glasskey_engine::{Engine, Error, Options};

/// The most data that one node may hold.
const DATA_LIMIT: usize = 32 << 20;
/// Redis's own default, which a workspace does without.
const SAVE_RULES: &str = "3600 1 300 100 60 10000";

impl Node {
    /// The value that a line of the file gives a parameter.
    pub fn conf_value(&self, name: &str) -> Option<&str> {
        self.conf.iter().rev().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// Edits the file, which changes nothing until the next start.
    pub fn edit_conf(&mut self, name: &str, value: &str) {
        self.conf.retain(|(own, _)| own != name);
        self.conf.push((name.into(), value.into()));
    }

    /// An empty engine, with the settings that hold where the file is silent and then these.
    pub(super) fn configured(&self, seed: u32, lines: &[(String, String)]) -> Result<Engine, Error> {
        let stopwatch = crate::stopwatch::read;
        let mut engine = Engine::new(Options { seed, stopwatch, data_limit: DATA_LIMIT, ..Options::default() });
        engine.allow_dialling();
        // Each rewind runs a script again.
        engine.read_setting("script-time-limit", "500")?;
        let rules = if self.purpose == Purpose::Server { SAVE_RULES } else { "" };
        let own = [("port", &*self.address.port.to_string()), ("enable-debug-command", "yes"), ("save", rules)];
        for (name, value) in own.into_iter().chain(lines.iter().map(|(name, value)| (&**name, &**value))) {
            engine.read_setting(name, value)?;
        }
        self.drive.users.iter().try_for_each(|user| engine.read_user(user))?;
        Ok(engine)
    }

    /// CONFIG REWRITE: a line for each parameter that had one, or that is not at its default.
    pub(super) fn rewrite_conf(&mut self, settings: &Settings) {
        let Ok(plain) = self.configured(0, &[]) else { return };
        let is_clustered = settings.number("cluster-enabled") == 1;
        let lines = settings.iter().zip(plain.context().settings.iter()).filter(|((parameter, value), (_, usual))| {
            match parameter.name {
                // A machine's address is not its process's to change.
                "port" => false,
                "replicaof" => !value.is_empty() && !is_clustered,
                _ => value != usual || parameter.names().any(|name| self.conf_value(name).is_some()),
            }
        });
        let lines = lines.map(|((parameter, value), _)| (parameter.name.into(), String::from_utf8_lossy(value).into()));
        self.conf = lines.collect();
    }
}
