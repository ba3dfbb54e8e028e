//! From an RDB file to a server that has no clients, and that is to be dropped if this fails.

use crate::error::Result;
use crate::rdb::file::{Fault, FileReader, Item};
use crate::script::Policy;

use crate::types::Object;
use crate::types::dict::{self, Node, WARMED};
use crate::{Ctx, DATABASES};
use glasskey_protocol::transfer::{Cause, Report, Warning};

/// About how many bytes of a file are read in one step.
pub(crate) const STRIDE: usize = 32 << 10;

/// How many keys a file held.
#[derive(Clone, Copy, Default)]
pub struct Loaded {
    pub kept: u64,
    pub expired: u64,
}

pub(crate) struct Loader {
    reader: FileReader,
    db: usize,
    keep_expired: bool,
    is_valkey: bool,
    /// How many more keys the databases may claim to have. Each takes a few bytes of the file at least.
    credit: u64,
}

/// A key that has been read and is yet to be loaded.
struct Ahead {
    object: Object,
    access: Option<u32>,
    byte: usize,
}

impl Loader {
    /// The base of an AOF keeps its expired keys, which the commands after it may still use.
    pub fn new(file: &[u8], keep_expired: bool) -> Result<Self, Fault> {
        Ok(Self {
            reader: FileReader::new(file)?,
            db: 0,
            keep_expired,
            is_valkey: false,
            credit: file.len() as u64 / 4,
        })
    }

    /// How many bytes have been read. In an AOF, commands begin where the RDB ends.
    pub fn position(&self) -> usize {
        self.reader.position()
    }

    /// Loads about a [`STRIDE`] of the file, and returns whether that was the end. It notes in `report` the version, the
    /// server, and what it left out.
    pub fn step(&mut self, file: &[u8], cx: &mut Ctx, report: &mut Report) -> Result<bool, Fault> {
        report.version = Some(self.reader.version().into());
        let (end, most) = (self.position() + STRIDE, cx.keyspace.memory().saturating_add(32 * STRIDE));
        let mut keys = Vec::with_capacity(WARMED);
        while self.position() < end && cx.keyspace.memory() < most {
            let item = self.read_keys(file, cx, report, &mut keys)?;
            self.load_keys(cx, &mut keys)?;
            match item {
                Item::Database(number) if number < DATABASES as u64 => self.db = number as usize,
                Item::Database(number) => {
                    let cause = format_args!("the file has database {number}, and Glasskey has 0 to {}", DATABASES - 1);
                    return Err(Fault::damaged(self.reader.record(), &cause));
                }
                Item::Keys(count) => {
                    let count = count.min(self.credit);
                    self.credit -= count;
                    cx.expect_keys(self.db, count);
                }
                Item::Server(name, version) if !self.is_valkey => {
                    self.is_valkey = name == "Valkey";
                    report.server = Some(format!("{name} {version}"));
                }
                Item::SavedAt(time) => report.saved_at = time,
                Item::ModuleKey(key, module) => report.skipped.add(self.db, &key, &module),
                Item::ModuleData(module) => note_module_data(report, module),
                Item::Library(source) => return self.library(&source, cx, report).map(|()| false),
                Item::Replication(name, value) => cx.replication.loaded.note(&name, &value),
                Item::Key(..) | Item::Server(..) | Item::Nothing => {}
                Item::Pause => break,
                Item::End => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Reads a run of small keys, and returns the item that ended it if one did.
    fn read_keys(&mut self, file: &[u8], cx: &Ctx, report: &mut Report, keys: &mut Vec<Ahead>) -> Result<Item, Fault> {
        let (room, too_large) = (cx.settings.data_limit.saturating_sub(cx.keyspace.memory()), too_large(cx));
        let mut taken = 0;
        while keys.len() < WARMED && taken < STRIDE {
            match self.reader.next(file, &cx.settings.limits, room, &too_large)? {
                Item::Key(object, _) if !self.keep_expired && cx.is_expired(&object) => report.expired += 1,
                Item::Key(object, usage) => {
                    taken += object.memory();
                    let access = usage.and_then(|usage| cx.access_by_usage(usage));
                    keys.push(Ahead { object, access, byte: self.reader.record() });
                }
                Item::Nothing => {}
                item => return Ok(item),
            }
        }
        Ok(Item::Nothing)
    }

    fn load_keys(&self, cx: &mut Ctx, keys: &mut Vec<Ahead>) -> Result<(), Fault> {
        let mut hashes = [0; WARMED];
        for (hash, key) in hashes.iter_mut().zip(&*keys) {
            *hash = dict::hash(key.object.key());
        }
        cx.keyspace.keys(self.db).warm(&hashes[..keys.len()]);
        for (Ahead { object, access, byte }, &hash) in keys.drain(..).zip(&hashes) {
            if let Err(twin) = cx.load_hashed_key(self.db, hash, object, access) {
                return Err(Fault::in_key(byte, twin.key(), &"it appears twice in one database"));
            }
            if cx.keyspace.memory() > cx.settings.data_limit {
                return Err(Fault { byte, cause: too_large(cx) });
            }
        }
        Ok(())
    }

    fn library(&self, source: &[u8], cx: &mut Ctx, report: &mut Report) -> Result<(), Fault> {
        let Err(error) = cx.load_libraries(&[source], Policy::Append) else { return Ok(()) };
        // Valkey also calls its API `server`, and can have other languages. Such code should not hold the keys hostage.
        if self.is_valkey {
            let heading = source.split(|&byte| byte == b'\n').next().unwrap_or_default();
            report.skipped.add(0, heading, "Valkey functions");
            return Ok(());
        }
        let detail = format!("a library of functions does not load: {error}");
        Err(Fault { byte: self.reader.record(), cause: Cause::Command { detail } })
    }
}

fn too_large(cx: &Ctx) -> Cause {
    Cause::DataTooLarge { limit: cx.settings.data_limit as u64 }
}

fn note_module_data(report: &mut Report, module: String) {
    const LISTED: usize = 16;
    let warning = Warning::ModuleData { module };
    if report.warnings.len() < LISTED && !report.warnings.contains(&warning) {
        report.warnings.push(warning);
    }
}

impl Ctx {
    /// Loads a whole file from the simulated disk.
    pub(crate) fn load_rdb(&mut self, file: &[u8], keep_expired: bool) -> Result<Loaded> {
        let mut report = Report::default();
        let mut load = || {
            let mut loader = Loader::new(file, keep_expired)?;
            while !loader.step(file, self, &mut report)? {}
            Ok(())
        };
        match load() {
            Ok(()) => Ok(Loaded { kept: self.keyspace.key_count() as u64, expired: report.expired }),
            Err(Fault { cause: Cause::DataTooLarge { .. }, .. }) => Err(self.full()),
            Err(Fault { byte, cause }) => Err(format!("ERR bad RDB file at byte {byte}: {cause}").into()),
        }
    }
}
