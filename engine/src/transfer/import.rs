//! Reading files into a stage, a little at a time, and adopting it in one step.

use super::{File, READERS, Reader, Stage};
use crate::clock::Clock;
use crate::journal::Sink;
use crate::script::Policy;
use crate::{Ctx, DATABASES, Engine};
use glasskey_protocol::history::Change;
use glasskey_protocol::transfer::{Cause, Failure, ImportOptions, Progress, Report};

/// How each kind begins.
const ARCHIVES: [(&str, &[u8]); 6] = [
    ("gzip", b"\x1f\x8b"),
    ("zip", b"PK\x03\x04"),
    ("bzip2", b"BZh91AY"),
    ("xz", b"\xfd7zXZ"),
    ("Zstandard", b"\x28\xb5\x2f\xfd"),
    ("7z", b"7z\xbc\xaf"),
];

/// An import under way. Until it is adopted it has changed nothing, and dropping it cancels it.
pub struct Import {
    files: Vec<File>,
    size: u64,
    /// None once the files have been read.
    reader: Option<Box<dyn Reader>>,
    stage: Box<Stage>,
    /// The workspace's, until the first step. A file's times are real, but its TTLs stand still if this clock does.
    clock: Option<Clock>,
}

fn open(files: &[File]) -> Result<Box<dyn Reader>, Failure> {
    let unreadable = match files {
        [] => return Err(Cause::Empty.into()),
        [file] => {
            if let Some(&(kind, _)) = ARCHIVES.iter().find(|(_, magic)| file.bytes.starts_with(magic)) {
                return Err(Cause::Archive { kind: kind.into() }.in_file(&file.name));
            }
            if file.bytes.is_empty() { Cause::Empty } else { Cause::UnknownFormat }.in_file(&file.name)
        }
        _ => Cause::SeveralFiles.into(),
    };
    READERS.iter().find_map(|open| open(files)).ok_or(unreadable)
}

impl Import {
    /// Does a little of the work. Returns how far it has got, or none when it is ready to be adopted.
    pub fn step(&mut self, now: i64) -> Result<Option<Progress>, Failure> {
        let (stage, total) = (&mut *self.stage, self.size);
        if let Some(clock) = self.clock.take() {
            stage.cx.clock = match stage.options.paused_at {
                Some(second) => Clock::paused(now, i64::from(second) * 1000),
                None => clock.restarted(now),
            };
        }
        stage.cx.set_real_time(now);
        let Some(reader) = &mut self.reader else {
            let (reaped, fields) = (stage.cx.stats.expired_keys, stage.cx.stats.expired_fields_active);
            let more = stage.cx.reap_some();
            stage.report.expired += stage.cx.stats.expired_keys - reaped;
            stage.report.expired_fields += stage.cx.stats.expired_fields_active - fields;
            return Ok(more.then_some(Progress { done: total, total }));
        };
        let read = reader.read(&self.files, stage)?;
        stage.check_room()?;
        if read.is_none() {
            if stage.report.skipped.count > 0 && !stage.options.skip_modules {
                return Err(Cause::Modules(Box::new(std::mem::take(&mut stage.report.skipped))).into());
            }
            (self.reader, self.files) = (None, Vec::new());
        }
        Ok(Some(Progress { done: read.map_or(total, |read| read as u64), total }))
    }
}

impl Engine {
    /// Tells the files' format by their content.
    pub fn begin_import(&self, files: Vec<File>, options: ImportOptions) -> Result<Import, Failure> {
        let stage = Box::new(Stage { cx: self.cx.spare(), options, report: Report::default(), is_whole: false });
        let size = files.iter().map(|file| file.bytes.len() as u64).sum();
        Ok(Import { reader: Some(open(&files)?), files, size, stage, clock: Some(self.cx.clock) })
    }

    /// Takes over all of a finished import, or changes nothing. The journal does not hear of it, so a saved workspace
    /// must then store a new snapshot.
    pub fn adopt(&mut self, import: Import, now: i64) -> Result<Report, Failure> {
        self.cx.set_real_time(now);
        let before = self.cx.begin_step(true);
        let muted = std::mem::replace(&mut self.cx.journal.muted, Sink::ALL);
        let outcome = self.cx.adopt_stage(*import.stage);
        self.cx.journal.muted = muted;
        if outcome.is_ok() {
            self.cx.end_change(before, Change::Import);
        }
        self.tick(now);
        outcome
    }

    /// A whole import at once.
    pub fn import(&mut self, files: Vec<File>, options: ImportOptions, now: i64) -> Result<Report, Failure> {
        let mut import = self.begin_import(files, options)?;
        while import.step(now)?.is_some() {}
        self.adopt(import, now)
    }

    /// Replaces the data with one file's, or changes nothing.
    pub fn load_rdb(&mut self, file: &[u8], now: i64) -> Result<Report, Failure> {
        let options = ImportOptions { replace: true, ..ImportOptions::default() };
        self.import(vec![File { name: String::new(), bytes: file.into() }], options, now)
    }

    /// The most bytes that the files of one import may have.
    pub fn file_limit(&self) -> u64 {
        glasskey_protocol::transfer::file_limit(self.cx.settings.data_limit)
    }
}

impl Ctx {
    fn adopt_stage(&mut self, stage: Stage) -> Result<Report, Failure> {
        let Stage { cx: mut staged, options: ImportOptions { replace, paused_at, .. }, mut report, is_whole } = stage;
        let overlap = if replace { Default::default() } else { self.overlap(&staged) };
        let kept = if replace { 0 } else { self.keyspace.memory() - overlap.memory };
        let limit = self.settings.data_limit as u64;
        if kept as u64 + self.disk.used as u64 + staged.keyspace.memory() as u64 > limit {
            return Err(Cause::DataTooLarge { limit }.into());
        }
        report.keys = staged.keyspace.key_count() as u64;
        report.first_db = (0..DATABASES).find(|&db| !staged.keyspace.keys(db).is_empty()).map(|db| db as u32);
        (report.replaced, report.libraries) = (overlap.alive, staged.scripts.functions.libraries().len() as u64);
        if replace {
            self.scripts.functions = std::mem::take(&mut staged.scripts.functions);
        } else {
            let loaded = self.load_libraries(&staged.library_sources().collect::<Vec<_>>(), Policy::Replace);
            loaded.map_err(|error| Cause::Command { detail: error.to_string() })?;
        }
        if replace && (is_whole || paused_at.is_some()) {
            self.set_clock(staged.clock);
        }
        staged.postpone_keys(self.now.saturating_sub(staged.clock.read(self.real)));
        self.take_keys(&mut staged, replace);
        if replace && is_whole {
            self.take_settings(&staged.settings);
            self.take_users(&mut staged.acl);
        }
        self.stats.changes += report.keys;
        self.restart_logs(crate::persistence::Loaded { kept: report.keys, expired: report.expired });
        Ok(report)
    }
}
