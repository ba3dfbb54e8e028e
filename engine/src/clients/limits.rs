//! The connections that the server ends by itself: one too many, an idle one, one that does not read.

use super::{Client, ClientId};
use crate::Ctx;
use crate::error::Error;
use crate::resp::Reply;

/// A smaller `maxmemory-clients` would leave nobody connected to raise it.
const LEAST_CLIENT_MEMORY: u64 = 128 << 10;

impl Client {
    /// When it will have been idle too long. A client that is waiting for something is not idle.
    fn idle_deadline(&self, timeout: i64) -> Option<i64> {
        let waits =
            self.is_held() || self.monitoring || self.outbound.is_some() || self.class() != super::Class::Normal;
        self.traffic.times.filter(|_| !waits && !self.closing).map(|(_, active)| active + timeout * 1000 + 1)
    }
}

impl Ctx {
    /// Turns a new client away if there are too many. A console is let in, so that the limit can be raised again.
    pub(crate) fn enforce_max_clients(&mut self, id: ClientId) {
        let is_console = self.clients.get(id).is_some_and(|client| client.label.is_some());
        if !is_console && self.clients.iter().len() as i64 > self.settings.number("maxclients") {
            self.stats.rejected_connections += 1;
            self.clients.output(id).map(|out| out.error(&Error::new("ERR max number of clients reached")));
            self.hang_up(id);
        } else {
            self.stats.connections += 1;
        }
    }

    #[inline]
    pub(crate) fn idle_deadline(&self) -> Option<i64> {
        let timeout = Some(self.settings.clients.timeout).filter(|&timeout| timeout > 0 && !self.is_paused())?;
        self.clients.iter().filter_map(|client| client.idle_deadline(timeout)).min()
    }

    pub(crate) fn close_idle_clients(&mut self) {
        if self.idle_deadline().is_some_and(|when| when <= self.now) {
            let (timeout, now) = (self.settings.clients.timeout, self.now);
            self.hang_up_all(&|client| client.idle_deadline(timeout).is_some_and(|when| when <= now));
        }
    }

    /// Drops each client that was just sent something and has too much to read, and what it has not read with it.
    #[inline]
    pub(crate) fn enforce_output_limits(&mut self) {
        for index in 0..self.clients.news.len() {
            let id = self.clients.news[index];
            let Some(client) = self.clients.get_mut(id) else { continue };
            let [hard, soft, seconds] = self.settings.clients.output_limits[client.class() as usize];
            let reaches = |limit| limit > 0 && client.backlog().saturating_sub(client.link.file_size) as u64 >= limit;
            let (hard, soft) = (reaches(hard) || client.is_flooded, reaches(soft));
            client.traffic.slow_since = soft.then(|| client.traffic.slow_since.unwrap_or(self.now));
            if hard || client.traffic.slow_since.is_some_and(|since| self.now.abs_diff(since) / 1000 > seconds) {
                self.stats.output_limit_disconnections += u64::from(!client.closing);
                client.out.clear();
                self.hang_up(id);
            }
        }
    }

    /// Drops the largest clients until the rest fit `maxmemory-clients`. A console is spared, like one with NO-EVICT.
    #[cold]
    pub(crate) fn evict_clients(&mut self) {
        let setting = self.settings.clients.memory;
        let limit = u64::try_from(setting).unwrap_or(self.settings.maxmemory / 100 * setting.unsigned_abs());
        let mut total: u64 = self.clients.open().map(|client| client.memory() as u64).sum();
        while limit > 0 && total > limit.max(LEAST_CLIENT_MEMORY) {
            let evictable = self
                .clients
                .open()
                .filter(|client| !client.no_evict && client.label.is_none() && !client.link.is_primary);
            let Some((memory, id)) = evictable.map(|client| (client.memory(), client.id)).max() else { return };
            total -= memory as u64;
            self.stats.evicted_clients += 1;
            self.clients.output(id).map(Reply::clear);
            self.hang_up(id);
        }
    }

    /// Closes the connections that are `doomed`, and returns how many there were.
    pub(crate) fn hang_up_all(&mut self, doomed: &dyn Fn(&Client) -> bool) -> usize {
        let ids: Vec<ClientId> = self.clients.open().filter(|client| doomed(client)).map(|client| client.id).collect();
        ids.iter().for_each(|&id| self.hang_up(id));
        ids.len()
    }
}
