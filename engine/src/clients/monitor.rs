//! MONITOR: a line for each command that any client runs.

use super::{ClientId, secrets};
use crate::Ctx;
use crate::resp::Args;
use crate::table::Row;
use glasskey_protocol::words::{self, Escapes};

impl Ctx {
    /// Makes the current client a monitor. False if it already was.
    pub fn start_monitoring(&mut self) -> bool {
        let client = self.clients.current_mut();
        let (id, is_new) = (client.id, !std::mem::replace(&mut client.monitoring, true));
        self.clients.monitors.extend(is_new.then_some(id));
        self.clients.observed = true;
        is_new
    }

    pub(crate) fn stop_monitoring(&mut self, id: ClientId) {
        if self.clients.get_mut(id).is_some_and(|client| std::mem::take(&mut client.monitoring)) {
            self.clients.monitors.retain(|&other| other != id);
        }
    }

    /// Shows a command to the monitors. Dispatch does so after the command, unless it is an administrator's or has
    /// `SKIP_MONITOR`: a script shows itself, before the commands that it calls.
    pub fn show_monitors(&mut self, row: &Row, words: Args<'_>) {
        if self.clients.monitors.is_empty() || self.replaying {
            return;
        }
        let limit = self.settings.push_limit();
        // An escaped byte takes four.
        let line = (words.size() <= limit / 4).then(|| self.monitor_line(row, words));
        for index in 0..self.clients.monitors.len() {
            let (id, size) = (self.clients.monitors[index], line.as_ref().map_or(usize::MAX, String::len));
            self.clients.output_for_push(id, size, limit).zip(line.as_ref()).map(|(out, line)| out.status(line));
        }
    }

    fn monitor_line(&self, row: &Row, words: Args<'_>) -> String {
        let source = if self.scripts.running { "lua".into() } else { self.clients.current().address() };
        let mut line = format!("{}.{:03}000 [{} {source}]", self.now / 1000, self.now % 1000, self.db);
        for word in secrets::redacted(row, words) {
            line.push(' ');
            line.push_str(&words::double_quoted(word, Escapes::Ascii));
        }
        line
    }
}
