//! Imports and exports, as jobs that the host steps between commands.
//!
//! An [`Import`] reads its files into a `Stage`, which is a server of its own, and the workspace adopts that in one
//! step. An export is a walk over the keys as they were at one moment. Each format is a `Reader` and a `Writer`.

mod aof;
mod container;
mod export;
mod import;
mod rdb;
mod runner;
mod script;

pub(crate) use export::Export;
pub use export::Piece;
pub use import::Import;

use crate::Ctx;
use crate::persistence::STRIDE;
use crate::snapshot::Origin;
use crate::types::Object;
use glasskey_protocol::transfer::{Cause, ExportOptions, Failure, Format, ImportOptions, Report};

/// One of the files of an import.
pub struct File {
    /// Without its folder. It may be empty.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Where an import gathers its data. It is dropped if the import fails.
pub(crate) struct Stage {
    /// It has the workspace's settings and the present time, and at first no data, users or clients.
    pub cx: Ctx,
    pub options: ImportOptions,
    /// A reader fills in the format, version and server, skipped keys, warnings, and expired keys that it left out
    /// itself. The import does the rest: it reaps and counts what has expired, and fails on skipped keys unless that
    /// was allowed.
    pub report: Report,
    /// The file brought its own seed, settings and users, which an import that replaces adopts too.
    pub is_whole: bool,
}

impl Stage {
    /// The import checks this after each stride. A reader asks too wherever a stride could unpack to far more.
    pub fn check_room(&self) -> Result<(), Cause> {
        let limit = self.cx.settings.data_limit;
        if self.cx.keyspace.memory() > limit { Err(Cause::DataTooLarge { limit: limit as u64 }) } else { Ok(()) }
    }
}

pub(crate) trait Reader {
    /// Reads on by about a [`STRIDE`], or by one large value or slow command. Returns how many bytes of all the files
    /// lie behind it, or none at the end. It is given the same files each time.
    fn read(&mut self, files: &[File], stage: &mut Stage) -> Result<Option<usize>, Failure>;
}

/// It is made from the server at the export's moment, and writes its header and the libraries then.
pub(crate) trait Writer {
    /// Keys come once each, in no order, and may go back and forth between databases. None had expired.
    fn key(&mut self, db: Origin, object: &Object);

    /// Of the format, if the file has one that a server must be new enough for.
    fn version(&self) -> Option<u32> {
        None
    }

    /// What has been written since the last call; and if this is the `last`, the file's end.
    fn take(&mut self, last: bool) -> Vec<u8>;

    /// Whether it has kept some back from the `last` call, and is to be asked again.
    fn has_more(&self) -> bool {
        false
    }
}

/// Makes a reader, if the files are in its format. There is at least one file.
type Open = fn(&[File]) -> Option<Box<dyn Reader>>;

/// The first that accepts the files reads them.
const READERS: &[Open] = &[container::open, aof::open, script::open];

fn writer(cx: &Ctx, options: ExportOptions) -> Option<Box<dyn Writer>> {
    match options.format {
        Format::Rdb => Some(rdb::writer(cx)),
        Format::Aof => Some(aof::writer(cx)),
        Format::Script => Some(script::writer(cx)),
        Format::Container => Some(container::writer(cx, options.public)),
    }
}
