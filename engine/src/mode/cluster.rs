//! What a cluster's node must be able to see and do beyond the commands.

use crate::clients::pubsub::Topic;
use crate::error::Error;
use crate::keyspace::{Access, Event};
use crate::resp::{Args, Reply, Request};
use crate::table::{self, Row};
use crate::{ClientId, Ctx};

impl Ctx {
    pub fn replication_offset(&self) -> u64 {
        self.journal.offset
    }

    /// Of the script or function that `words` run, if they run one.
    pub fn script_flags(&self, row: &Row, words: &Args<'_>) -> Option<u32> {
        self.scripts.declared(row, words)
    }

    /// The current client's commands since MULTI.
    pub fn queued(&self) -> Option<&[(&'static Row, Request)]> {
        self.clients.current().transaction.as_ref().map(|transaction| &transaction.queue[..])
    }

    /// Answers EXEC with this very error.
    pub fn refuse_transaction(&mut self, error: &Error, out: &mut Reply) {
        self.client().transaction = None;
        self.unwatch(self.clients.current().id);
        self.count_rejection(table::find(b"exec"), error);
        out.error(error);
    }

    /// Each client that is blocked on keys, with the first of them.
    pub fn blocked_on_keys(&self) -> Vec<(ClientId, Vec<u8>)> {
        let first_keys = self.clients.iter().map(|it| Some((it.id, it.blocked.as_ref()?.keys().next()?.to_vec())));
        first_keys.flatten().collect()
    }

    /// Unsubscribes everybody, and tells them.
    pub fn close_shard_channel(&mut self, channel: &[u8]) {
        for id in self.pubsub.roster(Topic::Shard).get(channel).cloned().unwrap_or_default() {
            let count = self.unsubscribe(id, Topic::Shard, channel);
            if let Some(out) = self.clients.output(id) {
                Topic::Shard.confirm(out, "unsubscribe", Some(channel), count);
            }
        }
    }

    /// Deletes keys of database 0, here and on the replicas.
    pub fn discard_keys(&mut self, keys: &[Vec<u8>]) {
        self.db = 0;
        for key in keys {
            if self.slot(key, Access::Quiet).remove(Event::DEL).is_some() {
                self.journal_removal(self.settings.lazy_server_del, key);
            }
        }
        self.journal.end_unit(false);
        self.catch_up();
        self.tend_replicas();
    }
}
