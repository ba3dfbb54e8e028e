//! ACL LOG: what was refused lately.

use super::Reason;
use crate::Ctx;
use std::collections::VecDeque;

/// A refusal like one of the latest few, and this soon after it, is counted in the same entry.
const GROUPING_MILLIS: i64 = 60_000;
const GROUPING_DEPTH: usize = 10;

/// Where a refused command came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    TopLevel,
    Multi,
    Lua,
}

impl Context {
    pub fn name(self) -> &'static str {
        ["toplevel", "multi", "lua"][self as usize]
    }
}

pub struct Entry {
    pub id: i64,
    pub count: i64,
    pub reason: Reason,
    pub context: Context,
    pub object: Vec<u8>,
    pub user: Vec<u8>,
    pub client: Vec<u8>,
    pub created: i64,
    pub updated: i64,
}

#[derive(Default)]
pub struct Log {
    /// Newest first.
    pub entries: VecDeque<Entry>,
    next_id: i64,
}

impl Ctx {
    pub(super) fn context(&self) -> Context {
        if self.clients.current().transaction.is_some() { Context::Multi } else { Context::TopLevel }
    }

    pub(super) fn log_denial(&mut self, reason: Reason, context: Context, object: &[u8], user: &[u8]) {
        self.stats.denials[reason as usize] += 1;
        let (now, client) = (self.now, self.clients.current().describe(self.now, Default::default()));
        let Log { entries, next_id } = &mut self.acl.log;
        let alike = entries.iter().take(GROUPING_DEPTH).position(|entry| {
            (entry.reason, entry.context, &*entry.object, &*entry.user) == (reason, context, object, user)
                && (now - entry.updated).abs() <= GROUPING_MILLIS
        });
        let (id, count, created) = match alike.and_then(|index| entries.remove(index)) {
            Some(entry) => (entry.id, entry.count + 1, entry.created),
            None => (std::mem::replace(next_id, *next_id + 1), 1, now),
        };
        let (object, user) = (object.into(), user.into());
        entries.push_front(Entry { id, count, reason, context, object, user, client, created, updated: now });
        entries.truncate(self.settings.clients.acl_log_length);
    }
}
