//! The append-only file, in Redis's two parts: a base in RDB, and the commands since.
//!
//! The commands are the journal's feed itself. A rewrite makes a new base and notes where the feed stood; when it ends,
//! everything before that point is dropped.

use super::Task;
use crate::Ctx;
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::settings::Fsync;

/// How the files stand to the data.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// They miss some changes, or there are none.
    #[default]
    Broken,
    /// Nothing is being appended, and they hold this count of changes.
    Stopped(u64),
    Following,
}

#[derive(Default)]
pub struct Aof {
    base: Vec<u8>,
    state: State,
    /// Where the feed stood when the rewrite under way began: in its bytes, and in the replication stream.
    cut: (usize, u64),
    /// The size of both parts after the last rewrite.
    rewritten_size: usize,
    /// How much of the replication stream would survive a power cut, and when that last moved.
    synced: u64,
    synced_at: i64,
    /// How many bytes of the commands would survive one.
    durable: usize,
}

impl Ctx {
    pub fn aof_size(&self) -> usize {
        self.disk.aof.base.len() + self.journal.fed(Sink::Aof).len()
    }

    pub fn aof_rewritten_size(&self) -> usize {
        self.disk.aof.rewritten_size
    }

    /// Whether the AOF has this much of the replication stream safe.
    pub fn is_synced(&self, offset: u64) -> bool {
        self.disk.aof.state == State::Following && self.disk.aof.synced >= offset
    }

    /// How much of it that is.
    pub(crate) fn synced_offset(&self) -> u64 {
        if self.is_synced(0) { self.disk.aof.synced } else { 0 }
    }

    /// Whether `appendonly` is on, but the files are not yet those of this data.
    pub fn is_writing_first_aof(&self) -> bool {
        self.settings.durability.append_only && self.disk.aof.state != State::Following
    }

    /// How many bytes of the commands the rewrite under way will replace.
    pub fn aof_cut(&self) -> usize {
        self.disk.aof.cut.0
    }

    /// The base, the commands that belong to it, and how many bytes of those are durable.
    pub(super) fn aof_files(&self) -> (&[u8], &[u8], usize) {
        let (aof, commands) = (&self.disk.aof, self.journal.fed(Sink::Aof));
        let is_ahead = aof.state != State::Following && self.journal.is_open(Sink::Aof);
        let len = if is_ahead { aof.cut.0 } else { commands.len() };
        (&aof.base, &commands[..len], aof.durable.min(len))
    }

    /// Takes over the files that an earlier process left. With `appendonly` on they are loaded, or there are none.
    pub(super) fn resume_aof(&mut self, mut base: Vec<u8>, commands: Vec<u8>, durable: usize) -> Result<()> {
        if self.settings.durability.append_only {
            if base.is_empty() {
                base = self.make_file(Task::Rewrite)?;
            }
            self.journal.open(Sink::Aof);
            (self.disk.aof.state, self.disk.rewrites.scheduled) = (State::Following, false);
        }
        let aof = &mut self.disk.aof;
        (aof.rewritten_size, aof.base, aof.durable, aof.synced) = (base.len(), base, durable, self.journal.offset);
        self.journal.feed(Sink::Aof).bytes = commands;
        self.measure_disk();
        Ok(())
    }

    /// The system has written out its cache unasked. Redis does not know, so WAITAOF goes on waiting.
    pub fn write_back_aof(&mut self) {
        self.disk.aof.durable = self.journal.fed(Sink::Aof).len();
    }

    /// An fsync.
    pub(super) fn sync_aof(&mut self) {
        if self.disk.aof.state == State::Following {
            self.write_back_aof();
            (self.disk.aof.synced, self.disk.aof.synced_at) = (self.journal.offset, self.now);
        }
    }

    /// `appendonly` has changed.
    pub(crate) fn switch_aof(&mut self) {
        if self.settings.durability.append_only {
            return self.disk.schedule(Task::Rewrite);
        }
        self.disk.job.take_if(|job| job.task == Task::Rewrite);
        self.disk.rewrites.scheduled = false;
        self.sync_aof();
        let kept = self.aof_files().1.len();
        self.journal.feed(Sink::Aof).bytes.truncate(kept);
        self.journal.close(Sink::Aof);
        if self.disk.aof.state == State::Following {
            self.disk.aof.state = State::Stopped(self.stats.changes);
        }
    }

    /// The data has changed in a way that is not journalled.
    pub(super) fn outdate_aof(&mut self) {
        if self.disk.aof.state != State::Following {
            self.disk.aof.state = State::Broken;
        }
    }

    /// Redis begins a new file of commands here, and syncs the old one as it closes it.
    pub(super) fn cut_aof(&mut self) {
        self.sync_aof();
        if self.settings.durability.append_only {
            self.journal.open(Sink::Aof);
            self.outdate_aof();
        }
        self.disk.aof.cut = (self.journal.fed(Sink::Aof).len(), self.journal.offset);
    }

    pub(super) fn keep_aof_base(&mut self, base: Vec<u8>, changes: u64) {
        let following = self.journal.is_open(Sink::Aof);
        let (aof, commands) = (&mut self.disk.aof, &mut self.journal.feed(Sink::Aof).bytes);
        *commands = commands.split_off(aof.cut.0);
        aof.durable = aof.durable.saturating_sub(aof.cut.0);
        aof.rewritten_size = base.len() + commands.len();
        aof.state = if following { State::Following } else { State::Stopped(changes) };
        (aof.base, aof.synced) = (base, aof.synced.max(aof.cut.1));
        self.measure_disk();
    }

    pub(super) fn aof_wants_rewrite(&self) -> bool {
        let (settings, aof) = (&self.settings.durability, &self.disk.aof);
        let (size, base) = (self.aof_size() as u64, aof.rewritten_size.max(1) as u64);
        let grown = settings.rewrite_growth > 0 && size * 100 / base >= 100 + settings.rewrite_growth;
        settings.append_only && (aof.state != State::Following || (grown && size > settings.rewrite_size))
    }

    pub fn fsync_deadline(&self) -> Option<i64> {
        let aof = &self.disk.aof;
        let is_clean = aof.synced >= self.journal.offset && aof.durable == self.journal.fed(Sink::Aof).len();
        match self.settings.durability.fsync {
            _ if aof.state != State::Following || is_clean => None,
            Fsync::Always => Some(self.now),
            Fsync::EverySecond => Some(self.after(aof.synced_at, 1000)),
            Fsync::Never => None,
        }
    }

    pub(super) fn tend_aof(&mut self) {
        if self.fsync_deadline().is_some_and(|when| when <= self.now) {
            self.sync_aof();
        }
        // Commands that add no data are never refused, so a log that cannot be rewritten could grow without end.
        if self.aof_size() > self.settings.data_limit {
            self.discard_aof();
        }
        self.measure_disk();
    }

    /// If `appendonly` is on, a rewrite will follow.
    pub(super) fn discard_aof(&mut self) {
        self.disk.job.take_if(|job| job.task == Task::Rewrite);
        self.journal.close(Sink::Aof);
        (self.journal.feed(Sink::Aof).bytes, self.disk.aof) = Default::default();
        self.measure_disk();
    }

    /// The base and the commands, provided that they hold every change. Only between units of the journal.
    pub(super) fn whole_aof(&mut self) -> Result<(&[u8], &[u8])> {
        if self.disk.running() == Some(Task::Rewrite) {
            self.end_job();
        }
        if self.disk.job.is_none() && self.is_writing_first_aof() {
            self.begin_job(Task::Rewrite);
            self.end_job();
        }
        let aof = &self.disk.aof;
        if aof.state != State::Following && aof.state != State::Stopped(self.stats.changes) {
            return Err(Error::new(
                "ERR Error trying to load the AOF files: they do not hold the latest changes, so nothing was loaded. \
                 Run BGREWRITEAOF or turn appendonly on.",
            ));
        }
        Ok((&aof.base, self.journal.fed(Sink::Aof)))
    }
}
