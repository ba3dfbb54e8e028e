//! Applying the primary's stream.

use super::state::Step;
use crate::Ctx;
use crate::clients::may_write;
use crate::error::{Error, Result};
use crate::resp::{Args, Parsed, Reply};
use crate::table::flags::NOT_QUEUED;
use crate::table::{self, Row};

/// The command that `words` name, if a primary has any reason to send it. It may not, say, shut its replica down.
fn resolve(words: &Args<'_>) -> Result<&'static Row> {
    let row = table::resolve(words)?;
    let frames = matches!(
        row.name,
        "select" | "multi" | "exec" | "discard" | "ping" | "replconf" | "script|load" | "script|flush"
    );
    if !(frames || may_write(row)) || row.name == "migrate" {
        return Err(Error::join(&[b"ERR '", row.name.as_bytes(), b"' has no place in a replication stream"]));
    }
    if row.accepts(words.len()) { Ok(row) } else { Err(Error::arity(row.name)) }
}

impl Ctx {
    /// Whether the command under way comes from the primary.
    #[inline]
    pub fn obeys(&self) -> bool {
        self.loading && self.clients.current().link.is_primary
    }

    /// Returns how many bytes it ran or queued. The offset counts only those that it ran.
    pub(super) fn apply_stream(&mut self, input: &[u8]) -> usize {
        let (mut parser, mut out, mut used) = (std::mem::take(&mut self.client().parser), Reply::default(), 0);
        while used < input.len() && !self.client().is_held() && !self.client().closing {
            let rest = &input[used..];
            match parser.parse(rest, self.settings.data_limit as u64) {
                Ok(Parsed::Command(words, len)) if rest[0] == b'*' || words.is_empty() => {
                    if !words.is_empty() && !self.obey(words, &mut out) {
                        break;
                    }
                    self.relay(&rest[..len]);
                    used += len;
                }
                Ok(Parsed::Partial) => break,
                _ => self.distrust_link("the primary's stream is not RESP"),
            }
        }
        self.client().parser = parser;
        let unapplied = self.upstream().map_or(0, |upstream| upstream.unapplied.len());
        if (input.len() - used + unapplied) / 2 > self.settings.data_limit {
            self.distrust_link(&self.oversized());
        }
        used
    }

    /// False if the command is held back by a pause, or could not be stored.
    fn obey(&mut self, words: Args<'_>, out: &mut Reply) -> bool {
        let row = match resolve(&words) {
            Ok(row) => row,
            Err(error) => {
                self.client().transaction.iter_mut().for_each(|transaction| transaction.spoiled = true);
                self.count_rejection(None, &error);
                self.stats.durability.stream_errors += 1;
                return true;
            }
        };
        self.client().last_command = Some(row);
        if self.is_paused() && self.postpone(row, &words) {
            return false;
        }
        self.observe_request();
        if let Some(transaction) = self.client().transaction.as_mut().filter(|_| !row.is(NOT_QUEUED)) {
            transaction.queue.push((row, words.collect()));
            return true;
        }
        if self.is_over_maxmemory() {
            self.evict();
        }
        let errors = self.meters.calls.errors;
        (self.db, self.may_block, self.loading, self.scripts.full) = (self.client().db, false, true, false);
        out.clear();
        out.begin(self.settings.reply_limit());
        self.call(row, words, out);
        self.loading = false;
        self.journal.end_unit(true);
        self.catch_up();
        self.serve_blocked();
        if self.meters.calls.errors > errors {
            self.stats.durability.stream_errors += 1;
            // Going on without this write, or in another database, would pass off other data as the primary's.
            let full = self.full();
            let is_grave = |text: &&[u8]| text.starts_with(full.text()) || text.starts_with(b"ERR DB index");
            let errors = out.bytes().split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"-"));
            if let Some(error) = errors.map(<[u8]>::trim_ascii_end).find(is_grave) {
                self.distrust_link(&format!("the primary's command failed: {}", String::from_utf8_lossy(error)));
                // The rest of its transaction has run, so even if promoted it has no history to offer.
                self.change_replication_id();
                return false;
            }
        }
        true
    }

    /// Puts a command's own bytes in the backlog, and so on their way to our replicas, once its transaction is whole.
    fn relay(&mut self, bytes: &[u8]) {
        let (client, Some(upstream)) = (self.clients.current(), &mut self.replication.upstream) else { return };
        if client.transaction.is_some() {
            upstream.unapplied.extend_from_slice(bytes);
        } else {
            self.journal.relay(&std::mem::take(&mut upstream.unapplied), client.db);
            self.journal.relay(bytes, client.db);
        }
    }

    /// How much of the stream has arrived, applied or not.
    pub fn read_offset(&self) -> u64 {
        let waiting = self
            .upstream()
            .filter(|upstream| upstream.step == Step::Streaming)
            .and_then(|upstream| Some(upstream.unapplied.len() + self.clients.get(upstream.client?)?.input.len()));
        self.journal.offset + waiting.unwrap_or(0) as u64
    }
}
