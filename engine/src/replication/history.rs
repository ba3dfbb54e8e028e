//! Which history of the data a server holds, and whose it can therefore continue.
//!
//! ```text
//! previous id ━━━━━━━━━━━━━━┳╍╍╍╍╍╍╍╍  what the old primary wrote afterwards is another history
//!                 promotion ┗━━━━━━━━━━━━━  id
//! ```

use super::state::Gap;
use super::token;
use crate::journal::Sink;
use crate::number::parse_int;
use crate::random::Random;
use crate::{Ctx, DATABASES};

/// A place in a history, and the database that the stream had selected there.
#[derive(Clone, Default)]
pub struct Bookmark {
    pub id: String,
    pub offset: u64,
    pub db: usize,
}

pub(super) fn is_id(word: &[u8]) -> bool {
    word.len() == 40 && word.iter().all(u8::is_ascii_alphanumeric)
}

impl Bookmark {
    /// An offset that leaves the stream room to grow.
    pub(super) fn offset(word: &[u8]) -> Option<u64> {
        parse_int(word).filter(|offset| (0..i64::MAX / 2).contains(offset)).map(i64::cast_unsigned)
    }

    /// Takes in one of an RDB file's facts.
    pub(crate) fn note(&mut self, name: &[u8], value: &[u8]) {
        match (name, Self::offset(value)) {
            (b"repl-id", _) if is_id(value) => self.id = String::from_utf8_lossy(value).into(),
            (b"repl-offset", Some(offset)) => self.offset = offset,
            (b"repl-stream-db", Some(db)) if db < DATABASES as u64 => self.db = db as usize,
            _ => {}
        }
    }
}

impl Ctx {
    /// The time goes into it, because a server restarted with the same seed does not have the same history.
    pub(super) fn fresh_id(&mut self) -> String {
        token(&mut Random::new(self.replication.random.bits() ^ self.now.cast_unsigned()))
    }

    /// Begins a history that no other server shares.
    pub fn change_replication_id(&mut self) {
        (self.replication.id, self.replication.previous) = (self.fresh_id(), None);
    }

    /// Goes on under another id. Replicas learn it by connecting again, which costs them only a partial resync.
    pub(super) fn branch_history(&mut self, id: String) {
        self.replication.previous = Some((std::mem::replace(&mut self.replication.id, id), self.journal.offset));
        while let Some(replica) = self.replication.replicas.last() {
            self.hang_up(replica.id);
        }
    }

    /// The data is now what it was at this place, so the backlog starts there.
    pub(super) fn join_history(&mut self, bookmark: Bookmark) {
        self.end_history();
        (self.replication.id, self.journal.offset) = (bookmark.id, bookmark.offset);
        self.journal.open(Sink::Replicas);
        self.journal.relay(b"", bookmark.db);
        self.clients.iter_mut().for_each(|client| client.link.written = 0);
    }

    /// At start-up, takes up the history of the RDB file just loaded. A primary may have got further before it went
    /// down, so it goes on under a new id.
    pub(crate) fn resume_history(&mut self) {
        let bookmark = std::mem::take(&mut self.replication.loaded);
        if bookmark.id.is_empty() {
            return;
        }
        self.join_history(bookmark);
        self.replication.is_resumable = true;
        if !self.is_replica() {
            let id = self.fresh_id();
            self.branch_history(id);
            self.journal.open(Sink::Replicas);
            self.replication.beat_at = self.now;
        }
    }

    /// Why a replica that has this much of this history cannot carry on from the backlog.
    pub(super) fn gap(&self, id: &[u8], has: i64) -> Option<Gap> {
        let is = |own: &String| id.eq_ignore_ascii_case(own.as_bytes());
        let end = self.journal.offset as i64;
        Some(match &self.replication.previous {
            _ if id.starts_with(b"?") => Gap::NoHistory,
            Some((previous, fork)) if is(previous) && has > *fork as i64 => Gap::Diverged,
            previous if !is(&self.replication.id) && !previous.iter().any(|(id, _)| is(id)) => Gap::OtherHistory,
            _ if has > end => Gap::Ahead,
            _ if self.backlog().is_none_or(|kept| has < end - kept as i64) => Gap::Behind,
            _ => return None,
        })
    }
}
