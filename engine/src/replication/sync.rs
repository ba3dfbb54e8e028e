//! How a connection becomes a replica, and what it may say afterwards.

use super::{Gap, Replica, Resync, token};
use crate::Ctx;
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::persistence::Contents;
use crate::resp::{Args, Reply};
use crate::table::Row;

impl Ctx {
    /// Carries on from a replica's next byte, if that is of this history and still in the backlog. If not, says why.
    pub fn resync_partly(&mut self, id: &[u8], next_byte: i64, out: &mut Reply) -> Option<Gap> {
        let has = next_byte.saturating_sub(1);
        if let Some(gap) = self.gap(id, has) {
            self.stats.durability.refused_partial_syncs += u64::from(gap != Gap::NoHistory);
            return Some(gap);
        }
        self.stats.durability.partial_syncs += 1;
        let psync2 = self.client().link.psync2;
        out.status(&if psync2 { format!("CONTINUE {}", self.replication.id) } else { "CONTINUE".into() });
        self.attach(has as u64, Resync::Partial, true, false);
        None
    }

    /// Sends all the data as an RDB file, and then the stream from this point on.
    pub fn resync_fully(&mut self, psync: bool, gap: Gap, out: &mut Reply) -> Result<()> {
        let (client, whole) = (self.clients.current(), self.whole_contents());
        let (id, link, is_console) = (client.id, &client.link, client.label.is_some());
        let filtered = link.no_keys || link.no_functions;
        if filtered && !link.reads_marked {
            return Err(Error::new("ERR Filtered replica requires EOF capability"));
        }
        let contents = Contents {
            keys: !link.no_keys,
            functions: !link.no_functions,
            compress: whole.compress && !link.no_compression,
            checksum: whole.checksum && !link.no_checksum,
            for_replica: true,
            ..whole
        };
        let marked = link.reads_marked && (filtered || self.settings.number("repl-diskless-sync") == 1);
        if self.backlog().is_none() {
            self.change_replication_id();
        }
        // A replica cannot add a SELECT to the stream that it passes on, so its file names the database.
        if !self.is_replica() {
            self.journal.open(Sink::Replicas);
        }
        let file = self.write_rdb(&contents, usize::MAX)?;
        let counters = &mut self.stats.durability;
        counters.full_syncs += 1;
        counters.forks += 1;
        counters.bytes_replicated += file.len() as u64;
        if psync {
            out.status(&format!("FULLRESYNC {} {}", self.replication.id, self.journal.offset));
        }
        if is_console {
            // A console reads nothing but RESP, which the other two forms are not.
            out.bulk(&file);
        } else {
            let mark = if marked { token(&mut self.replication.random) } else { String::new() };
            let header = if marked { format!("$EOF:{mark}\r\n") } else { format!("${}\r\n", file.len()) };
            [header.as_bytes(), &file, mark.as_bytes()].into_iter().for_each(|part| out.unframed(part));
        }
        self.client().link.file_size = file.len();
        self.attach(self.journal.offset, Resync::Full(gap), psync, marked && !is_console);
        if self.client().link.file_only {
            self.hang_up(id);
        }
        Ok(())
    }

    fn attach(&mut self, sent: u64, resync: Resync, acknowledges: bool, held: bool) {
        let (client, replication) = (self.clients.current_mut(), &mut self.replication);
        client.link.is_replica = true;
        if replication.replicas.is_empty() {
            replication.beat_at = self.now;
        }
        let replica =
            Replica { id: client.id, acked: 0, synced: 0, heard_at: self.now, acknowledges, sent, held, resync };
        replication.replicas.push(replica);
    }

    /// The current client has applied this much of the stream, and has that much in its AOF.
    pub fn acknowledge(&mut self, applied: i64, synced: i64) {
        let id = self.client().id;
        self.client().link.file_size = 0;
        if let Some(replica) = self.replication.replicas.iter_mut().find(|replica| replica.id == id) {
            replica.acked = replica.acked.max(applied.max(0) as u64);
            replica.synced = replica.synced.max(synced.max(0) as u64);
            (replica.heard_at, replica.held) = (self.now, false);
        }
    }

    /// Runs a replica's command. A reply would be taken for part of the stream, so one that asks for any is dropped.
    #[cold]
    pub(crate) fn hear_replica(&mut self, row: Option<&'static Row>, words: Args<'_>) {
        let mut reply = Reply::default();
        let row = row.filter(|row| row.accepts(words.len()));
        let row = row.filter(|row| matches!(row.name, "replconf" | "sync" | "psync"));
        if row.inspect(|row| self.run(row, words, &mut reply)).is_none() || !reply.bytes().is_empty() {
            self.hang_up(self.clients.current().id);
        }
    }
}
