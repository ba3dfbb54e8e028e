//! Imports and exports: what can be asked for, and how it turned out.

use crate::Bytes;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    #[default]
    Rdb,
    Aof,
    /// Commands, as they are typed.
    Script,
    /// A whole workspace as snapshot slices, with its seed, settings, users and encodings.
    Container,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ImportOptions {
    /// Empties the workspace first. Otherwise the file adds to it, and its keys and libraries win.
    pub replace: bool,
    /// Leaves out the keys of modules that we lack, which otherwise fail the import.
    pub skip_modules: bool,
    /// Takes the whole commands of an AOF that was cut short, which otherwise fails the import.
    pub allow_truncated: bool,
    /// Reads the files with the clock paused at this Unix second, so that keys which have expired since are kept. An
    /// import that replaces leaves the workspace's clock there.
    pub paused_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ExportOptions {
    pub format: Format,
    /// Makes a container for a link: it has no users or passwords, and its TTLs stand still until it is opened.
    pub public: bool,
}

/// Of an import, in bytes; of an export, in keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// From the page, about one transfer. An import or an export begins it, and it ends with [`News::Done`] or
/// [`News::Failed`]. Orders for a transfer that has ended are ignored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// The engine then asks for the files' bytes, a part at a time.
    Import {
        files: Vec<FileInfo>,
        options: ImportOptions,
    },
    /// Answers [`News::Want`].
    Feed {
        bytes: Bytes,
    },
    Export {
        options: ExportOptions,
    },
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileInfo {
    pub name: String,
    pub size: u64,
}

/// From the workspace, about one transfer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    /// Asks for these bytes of the file with this index.
    Want {
        file: u32,
        start: u32,
        end: u32,
    },
    Progress(Progress),
    /// The import is in the workspace, and too far on to be cancelled. It can still fail to be saved.
    Saving,
    /// The export's moment is committed. Pieces may come before this does.
    Begun,
    /// The export's next bytes.
    Piece {
        bytes: Bytes,
        progress: Progress,
    },
    Done(Box<Report>),
    Failed {
        failure: Failure,
        /// The failure in English.
        message: String,
    },
}

impl News {
    pub fn failed(failure: Failure) -> Self {
        Self::Failed { message: failure.to_string(), failure }
    }
}

/// What was imported or exported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub format: Format,
    /// Of the RDB or the container.
    pub version: Option<u32>,
    /// The server that wrote the file, if it says: `Redis 7.2.4`.
    pub server: Option<String>,
    /// The Unix second at which an imported RDB was begun, or the last that an AOF records, if it says.
    pub saved_at: Option<u32>,
    pub keys: u64,
    /// Of an import: the lowest database that got keys.
    pub first_db: Option<u32>,
    /// Keys that had expired, and were left out.
    pub expired: u64,
    /// Of an import: fields of hashes that had expired, and were left out.
    pub expired_fields: u64,
    /// Keys of the workspace that gave way to the file's keys of the same name.
    pub replaced: u64,
    pub libraries: u64,
    pub skipped: ModuleKeys,
    pub warnings: Vec<Warning>,
}

/// The keys of modules that we lack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleKeys {
    pub count: u64,
    /// The first few modules.
    pub modules: Vec<Module>,
    /// The first few keys.
    pub keys: Vec<ModuleKey>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// The name of its type: `ReJSON-RL`.
    pub name: String,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleKey {
    pub db: u32,
    /// Cut short if it is long.
    pub key: Bytes,
    pub module: String,
}

impl ModuleKeys {
    const LISTED: usize = 100;
    const KEY_BYTES: usize = 256;

    pub fn add(&mut self, db: usize, key: &[u8], module: &str) {
        self.count += 1;
        let room = self.modules.len() < Self::LISTED;
        match self.modules.iter_mut().find(|known| known.name == module) {
            Some(known) => known.count += 1,
            None if room => self.modules.push(Module { name: module.into(), count: 1 }),
            None => {}
        }
        if self.keys.len() < Self::LISTED {
            let key = Bytes::from(&key[..key.len().min(Self::KEY_BYTES)]);
            self.keys.push(ModuleKey { db: db as u32, key, module: module.into() });
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Warning {
    /// An AOF ends inside a command or a transaction, as after a crash. What lies from this byte on was left out.
    TruncatedTail { file: String, byte: u64 },
    /// So many keys are Bloom filters, which Redis loads only with its module.
    BloomFilters { count: u64 },
    /// What a module saved apart from keys, such as a search index, was left out. `module` is the name of its type.
    ModuleData { module: String },
    /// Anything else, in English.
    Note { text: String },
}

/// Why nothing was imported or exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The file's name, which may be empty.
    pub file: String,
    /// Counted from 0.
    pub byte: Option<u64>,
    /// Counted from 1.
    pub line: Option<u64>,
}

/// Each `detail` is in English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Empty,
    UnknownFormat,
    /// `kind` is such as `gzip`.
    Archive {
        kind: String,
    },
    /// Several files that are not the parts of one AOF.
    SeveralFiles,
    /// The manifest names a file that was not given.
    MissingPart {
        name: String,
    },
    NewerFormat {
        version: u32,
    },
    Truncated,
    /// An AOF's last so many bytes are an unfinished command or transaction. Offer `allow_truncated`.
    TruncatedTail {
        bytes: u64,
    },
    Checksum,
    Damaged {
        detail: String,
    },
    /// A command or a library was refused, with this error.
    Command {
        detail: String,
    },
    Modules(Box<ModuleKeys>),
    FileTooLarge {
        limit: u64,
    },
    DataTooLarge {
        limit: u64,
    },
    Cancelled,
    /// The workspace could not be read or saved, or a file could not be read.
    Unavailable {
        detail: String,
    },
    /// The engine was lost meanwhile. An import either happened whole or not at all.
    Interrupted,
}

/// The most bytes that the files of one import may have.
pub fn file_limit(data_limit: usize) -> u64 {
    (2 * data_limit as u64).clamp(64 << 20, 1 << 30)
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self { cause, file: String::new(), byte: None, line: None }
    }
}

impl Cause {
    pub fn at_byte(self, file: &str, byte: usize) -> Failure {
        Failure { byte: Some(byte as u64), ..self.in_file(file) }
    }

    pub fn at_line(self, file: &str, line: usize) -> Failure {
        Failure { line: Some(line as u64), ..self.in_file(file) }
    }

    pub fn in_file(self, file: &str) -> Failure {
        Failure { file: file.into(), ..self.into() }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => out.write_str("the file is empty"),
            Self::UnknownFormat => out.write_str("not an RDB file, an AOF or a command script"),
            Self::Archive { kind } => write!(out, "this is a {kind} archive: unpack it first"),
            Self::SeveralFiles => out.write_str("several files are imported together only as an AOF with its manifest"),
            Self::MissingPart { name } => write!(out, "the manifest names {name}, which is missing"),
            Self::NewerFormat { version } => write!(out, "format version {version} is newer than Glasskey reads"),
            Self::Truncated => out.write_str("the file ends too soon"),
            Self::TruncatedTail { bytes } => write!(
                out,
                "the file ends inside a command or a transaction, as after a crash; allowTruncated leaves out its last \
                 {bytes} bytes"
            ),
            Self::Checksum => out.write_str("the checksum is wrong"),
            Self::Damaged { detail } | Self::Command { detail } | Self::Unavailable { detail } => out.write_str(detail),
            Self::Modules(keys) => {
                out.write_str("some keys belong to modules that Glasskey lacks (")?;
                keys.modules.iter().try_for_each(|module| write!(out, "{}: {}, ", module.name, module.count))?;
                write!(out, "{} in all); skipModules leaves them out", keys.count)
            }
            Self::FileTooLarge { limit } => write!(out, "the file is larger than the limit of {limit} bytes"),
            Self::DataTooLarge { limit } => {
                write!(out, "the data would pass this workspace's data limit of {limit} bytes")
            }
            Self::Cancelled => out.write_str("cancelled"),
            Self::Interrupted => out.write_str("outcome unknown: the engine was interrupted"),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(out, "{}: ", self.file)?;
        }
        match (self.line, self.byte) {
            (Some(line), _) => write!(out, "at line {line}: ")?,
            (None, Some(byte)) => write!(out, "at byte {byte}: ")?,
            (None, None) => {}
        }
        self.cause.fmt(out)
    }
}
