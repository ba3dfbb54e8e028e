//! Redis's own persistence, on a simulated disk: `dump.rdb` and the append-only file.
//!
//! The disk is in memory and counts toward the data limit. A saved workspace does not depend on it.
//!
//! A background save is made at once, which is the moment that a fork would have kept. Its [`Job`] then holds the
//! bytes for as long as the child would have run, and only then do they reach the disk.

mod aof;
pub mod digest;
mod files;
mod loader;
mod reload;
mod restart;
pub mod rewrite;

pub use files::Contents;
pub use loader::Loaded;
pub(crate) use loader::{Loader, STRIDE};
pub use restart::{Configuration, Files, FilesView};

use crate::Ctx;
use crate::error::{Error, Result};
use crate::number::parse_int;

/// The least time that a job takes, in milliseconds.
const SHORTEST_JOB: i64 = 10;
/// After a failure, a job that nobody asked for waits this long, and twice as long after each further one.
const RETRY: i64 = 5_000;

/// What INFO counts.
#[derive(Clone, Default)]
pub struct Counters {
    pub saves: u64,
    pub rewrites: u64,
    pub forks: u64,
    pub full_syncs: u64,
    pub partial_syncs: u64,
    pub refused_partial_syncs: u64,
    pub bytes_replicated: u64,
    /// As a replica: the bytes that came from the primary, and its commands that failed here.
    pub bytes_followed: u64,
    pub stream_errors: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Save,
    Rewrite,
}

pub struct Job {
    pub task: Task,
    pub began: i64,
    pub keys: usize,
    /// The bytes of memory that have been copied since the fork, by a lab's model.
    pub copied: usize,
    file: Result<Vec<u8>>,
    /// The count of changes that the file holds.
    changes: u64,
}

impl Job {
    /// Of the file that it will leave.
    pub fn size(&self) -> usize {
        self.file.as_ref().map_or(0, Vec::len)
    }
}

/// How one kind of job has fared.
#[derive(Default)]
pub struct History {
    pub scheduled: bool,
    /// In a row.
    pub failures: u32,
    pub last_millis: Option<i64>,
    pub last_copied: usize,
    retry_at: i64,
}

#[derive(Default)]
pub struct Disk {
    rdb: Option<Vec<u8>>,
    aof: aof::Aof,
    /// The bytes that the files take.
    pub used: usize,
    pub job: Option<Job>,
    pub saves: History,
    pub rewrites: History,
    /// In Unix seconds. The server's start counts as a save.
    last_save: Option<i64>,
    saved_changes: u64,
    /// The `save` rules: seconds and changes.
    pub rules: Vec<[i64; 2]>,
    pub last_load: Loaded,
    /// A lab makes each job take at least this many milliseconds, so that it can be watched.
    pub slowness: i64,
    /// The server is a lab's: the next will start from these files, and there is a configuration file among them.
    is_real: bool,
    pub has_saved_to_exit: bool,
    rewritten: Option<Box<Configuration>>,
    /// Nothing can be due until a command says otherwise.
    resting: bool,
}

impl Disk {
    fn history(&mut self, task: Task) -> &mut History {
        if task == Task::Save { &mut self.saves } else { &mut self.rewrites }
    }

    pub fn running(&self) -> Option<Task> {
        self.job.as_ref().map(|job| job.task)
    }

    /// Runs the task as soon as no other is running, and no transaction.
    pub fn schedule(&mut self, task: Task) {
        let history = self.history(task);
        (history.scheduled, history.retry_at) = (true, 0);
        self.resting = false;
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }
}

impl Ctx {
    pub fn last_save(&self) -> i64 {
        self.disk.last_save.unwrap_or(self.now / 1000)
    }

    pub fn unsaved_changes(&self) -> u64 {
        self.stats.changes.saturating_sub(self.disk.saved_changes)
    }

    pub(crate) fn adopt_save_rules(&mut self) {
        let numbers: Vec<_> = self.settings.text("save").split(|&byte| byte == b' ').filter_map(parse_int).collect();
        (self.disk.rules, self.disk.resting) = (numbers.as_chunks().0.to_vec(), false);
    }

    /// Writes `dump.rdb`, unless there is no room for it.
    pub fn save(&mut self) -> Result<()> {
        let file = self.make_file(Task::Save)?;
        self.keep_rdb(file, self.stats.changes);
        Ok(())
    }

    /// SHUTDOWN. Unless it is forced, it fails where data would be lost.
    pub fn shut_down(&mut self, saves: bool, is_forced: bool) -> Result<()> {
        let is_unsafe = self.disk.is_real && self.is_writing_first_aof() && self.disk.running() == Some(Task::Rewrite);
        let refusal = Err(Error::new("ERR Errors trying to SHUTDOWN. Check logs."));
        if is_unsafe && !is_forced {
            return refusal;
        }
        self.disk.has_saved_to_exit = saves && self.save().is_ok();
        if saves && !self.disk.has_saved_to_exit && !is_forced {
            return refusal;
        }
        self.sync_aof();
        self.hang_up_all(&|_| true);
        self.shut_down = true;
        Ok(())
    }

    /// CONFIG REWRITE.
    pub fn rewrite_settings(&mut self) -> Result<()> {
        if !self.disk.is_real {
            return Err(Error::new("ERR The server is running without a config file"));
        }
        self.disk.rewritten =
            Some(Configuration { settings: self.settings.clone(), users: self.acl.saved().collect() }.into());
        Ok(())
    }

    /// The file that it replaces does not count against it.
    fn make_file(&self, task: Task) -> Result<Vec<u8>> {
        let other = if task == Task::Save { self.aof_size() } else { self.rdb_size() };
        let room = self.settings.data_limit.saturating_sub(self.keyspace.memory() + other);
        let for_replica =
            task == Task::Save && self.backlog().is_some() && (!self.is_replica() || self.replication.is_resumable);
        self.write_rdb(&Contents { aof_base: task == Task::Rewrite, for_replica, ..self.whole_contents() }, room)
    }

    fn keep_rdb(&mut self, file: Vec<u8>, changes: u64) {
        let disk = &mut self.disk;
        (disk.rdb, disk.saved_changes, disk.last_save) = (Some(file), changes, Some(self.now / 1000));
        disk.saves.failures = 0;
        self.measure_disk();
    }

    fn rdb_size(&self) -> usize {
        self.disk.rdb.as_ref().map_or(0, Vec::len)
    }

    fn measure_disk(&mut self) {
        self.disk.used = self.rdb_size() + self.aof_size();
    }

    /// FLUSHALL abandons a save of the old data, and with `save` rules it empties the file too.
    pub fn flush_disk(&mut self) {
        self.disk.job.take_if(|job| job.task == Task::Save);
        if self.disk.has_rules() && !self.replaying {
            self.disk.saves.failures += u32::from(self.save().is_err());
        }
    }

    /// Only with no job running, and between units of the journal: a file must not hold half of one.
    pub fn begin_job(&mut self, task: Task) {
        let counters = &mut self.stats.durability;
        counters.forks += 1;
        *(if task == Task::Save { &mut counters.saves } else { &mut counters.rewrites }) += 1;
        let file = glasskey_protocol::later(|| self.make_file(task));
        if task == Task::Rewrite && file.is_ok() {
            self.cut_aof();
        }
        let keys = self.keyspace.key_count();
        self.disk.job = Some(Job { task, began: self.now, keys, copied: 0, file, changes: self.stats.changes });
        (self.disk.history(task).scheduled, self.disk.resting) = (false, false);
    }

    /// When a delay that began `then` ends. If the clock has been set back since, it ends at once.
    pub(crate) fn after(&self, then: i64, delay: i64) -> i64 {
        if then > self.now { self.now } else { then.saturating_add(delay) }
    }

    pub fn job_end(&self, job: &Job) -> i64 {
        let delay = job.keys as i64 * self.settings.durability.key_delay_micros / 1000;
        self.after(job.began, delay.max(SHORTEST_JOB).max(self.disk.slowness))
    }

    fn end_job(&mut self) {
        let Some(job) = self.disk.job.take() else { return };
        let history = self.disk.history(job.task);
        (history.last_millis, history.last_copied) = (Some((self.now - job.began).max(0)), job.copied);
        history.failures = if job.file.is_ok() { 0 } else { history.failures + 1 };
        history.retry_at = if job.file.is_ok() { 0 } else { self.now + (RETRY << (history.failures - 1).min(9)) };
        match (job.task, job.file) {
            (Task::Save, Ok(file)) => self.keep_rdb(file, job.changes),
            (Task::Rewrite, Ok(file)) => self.keep_aof_base(file, job.changes),
            (_, Err(_)) => {}
        }
    }

    /// The job that comes next if nothing more changes, and when.
    fn next_job(&self) -> Option<(i64, Task)> {
        let disk = &self.disk;
        let rewrite = (disk.rewrites.scheduled || self.aof_wants_rewrite()).then_some(disk.rewrites.retry_at);
        let met = disk.rules.iter().filter(|&&[_, changes]| self.unsaved_changes() >= changes as u64);
        let ruled = met.map(|&[seconds, _]| seconds.saturating_add(self.last_save() + 1).saturating_mul(1000)).min();
        let save = if disk.saves.scheduled { Some(0) } else { ruled.map(|when| when.max(disk.saves.retry_at)) };
        let jobs = [rewrite.map(|when| (when, Task::Rewrite)), save.map(|when| (when, Task::Save))];
        jobs.into_iter().flatten().min_by_key(|&(when, _)| when)
    }

    #[inline]
    pub(crate) fn disk_deadline(&self) -> Option<i64> {
        if self.disk.resting {
            return None;
        }
        let job = self.disk.job.as_ref().map(|job| self.job_end(job)).or_else(|| Some(self.next_job()?.0));
        [job, self.fsync_deadline()].into_iter().flatten().min()
    }

    /// Called between commands.
    #[inline]
    pub(crate) fn tend_disk(&mut self) {
        if !self.disk.resting {
            self.do_disk_work();
        }
    }

    fn do_disk_work(&mut self) {
        self.disk.last_save = Some(self.last_save());
        if self.disk.job.as_ref().is_some_and(|job| self.job_end(job) <= self.now) {
            self.end_job();
        }
        self.tend_aof();
        if let Some((_, task)) = self.next_job().filter(|&(when, _)| when <= self.now && self.disk.job.is_none()) {
            self.begin_job(task);
        }
        self.disk.resting = self.disk.job.is_none() && !self.disk.has_rules() && !self.settings.durability.append_only;
    }

    /// Loses the files, along with the data that they describe.
    pub(crate) fn clear_disk(&mut self) {
        self.discard_aof();
        self.disk = Disk::default();
    }
}
