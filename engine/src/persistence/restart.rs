//! The seam through which a lab keeps a server's files while it is down, and starts another server from them.

use super::{Disk, Loaded, Task};
use crate::error::Result;
use crate::journal::Sink;
use crate::keyspace::Access;
use crate::resp::Request;
use crate::settings::{Phase, Settings};
use crate::types::dict::Node;
use crate::{Ctx, DATABASES, Engine};

/// What CONFIG REWRITE writes.
pub struct Configuration {
    pub settings: Settings,
    pub users: Vec<Request>,
}

/// What a process leaves behind.
#[derive(Clone, Default)]
pub struct Files {
    pub rdb: Option<Vec<u8>>,
    /// Empty if there is no AOF.
    pub base: Vec<u8>,
    pub commands: Vec<u8>,
    /// How many bytes of the commands are on the disk itself. The rest are in the system's cache.
    pub durable: usize,
}

/// The same, to be looked at.
#[derive(Clone, Copy)]
pub struct FilesView<'a> {
    pub rdb: Option<&'a [u8]>,
    pub base: &'a [u8],
    pub commands: &'a [u8],
    pub durable: usize,
}

impl Files {
    pub fn view(&self) -> FilesView<'_> {
        FilesView { rdb: self.rdb.as_deref(), base: &self.base, commands: &self.commands, durable: self.durable }
    }
}

impl FilesView<'_> {
    /// How many bytes a power cut would take.
    pub fn cached(self) -> usize {
        self.commands.len() - self.durable
    }

    pub fn to_files(self) -> Files {
        let Self { rdb, base, commands, durable } = self;
        Files { rdb: rdb.map(<[u8]>::to_vec), base: base.to_vec(), commands: commands.to_vec(), durable }
    }
}

impl Ctx {
    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    pub fn disk_mut(&mut self) -> &mut Disk {
        &mut self.disk
    }

    /// A replica keeps the expired keys until its primary deletes them. A primary drops them, and its backlog says so.
    fn start_from_rdb(&mut self, file: &[u8]) -> Result<Loaded> {
        let mut loaded = self.load_rdb(file, true)?;
        self.resume_history();
        let stats = std::mem::take(&mut self.stats);
        for db in 0..if self.is_replica() { 0 } else { DATABASES } {
            self.db = db;
            let expired = self.keys().iter().filter(|object| self.is_expired(object));
            for key in expired.map(|object| object.key().to_vec()).collect::<Vec<_>>() {
                self.lookup(&key, Access::Quiet);
                (loaded.kept, loaded.expired) = (loaded.kept - 1, loaded.expired + 1);
            }
        }
        (self.db, self.stats) = (0, stats);
        Ok(loaded)
    }

    /// Without what a job has yet to finish.
    pub fn files(&self) -> FilesView<'_> {
        let (base, commands, durable) = self.aof_files();
        FilesView { rdb: self.disk.rdb.as_deref(), base, commands, durable }
    }
}

impl Engine {
    /// Sets a parameter from a configuration file, whose lines may be in any order.
    #[doc(hidden)]
    pub fn read_setting(&mut self, name: &str, value: &str) -> Result<()> {
        self.cx.configure(&[(name.as_bytes(), value.as_bytes())], Phase::Loading)
    }

    /// Adds one of a [`Configuration`]'s users.
    #[doc(hidden)]
    pub fn read_user(&mut self, user: &Request) -> Result<()> {
        self.cx.restore_user(user.args())
    }

    /// From now on, as [`Options::journal`](crate::Options::journal) does.
    #[doc(hidden)]
    pub fn keep_journal(&mut self) {
        self.cx.journal.open(Sink::Store);
    }

    /// What CONFIG REWRITE wrote, if it has run since the last call.
    #[doc(hidden)]
    pub fn take_configuration(&mut self) -> Option<Box<Configuration>> {
        self.cx.disk.rewritten.take()
    }

    /// Loads the AOF if `appendonly` is on, even if there is none, and otherwise `dump.rdb`. The server must be
    /// configured and empty, and the AOF's last command whole.
    #[doc(hidden)]
    pub fn start_from(&mut self, files: Files, now: i64) -> Result<Loaded> {
        let cx = &mut self.cx;
        cx.set_real_time(now);
        let mut changes = 0;
        let loaded = match &files.rdb {
            _ if cx.settings.durability.append_only && !files.base.is_empty() => {
                let loaded = cx.load_rdb(&files.base, true)?;
                // Redis too passes over a command that fails, and counts the others' changes as unsaved.
                cx.replay_with(&files.commands, &mut |cx, words, out| {
                    _ = cx.replay_record(words, out);
                    changes = cx.stats.changes;
                    Ok(())
                })?;
                loaded
            }
            Some(rdb) if !cx.settings.durability.append_only => cx.start_from_rdb(rdb)?,
            _ => Loaded::default(),
        };
        cx.journal.end_unit(false);
        let disk = &mut cx.disk;
        (disk.rdb, disk.last_load, disk.saved_changes, disk.is_real) = (files.rdb, loaded, cx.stats.changes, true);
        cx.stats.changes += changes;
        cx.resume_aof(files.base, files.commands, files.durable)?;
        Ok(loaded)
    }

    /// What SIGTERM does. Where Redis would refuse, because its first AOF is unfinished, this finishes it.
    #[doc(hidden)]
    pub fn terminate(&mut self, now: i64) {
        let cx = &mut self.cx;
        cx.set_real_time(now);
        if cx.is_writing_first_aof() && cx.disk.running() == Some(Task::Rewrite) {
            cx.end_job();
        }
        _ = cx.shut_down(cx.disk.has_rules(), true);
    }
}
