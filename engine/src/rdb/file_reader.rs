//! Reading an RDB file of any version, Redis's or Valkey's, a bounded piece at a time.

use super::collection::Collection;
use super::file::{Usage, opcode};
use super::values::{Begun, Layout, Source, require};
use super::{Damage, Reader, VERSION, bloom, checksum, code, module};
use crate::number::parse_int;
use crate::types::{Limits, Object, Value};
use glasskey_protocol::transfer::{Cause, Failure};
use glasskey_protocol::words::join;
use std::borrow::Cow;
use std::fmt::Display;

const HEADER_LEN: usize = 9;
/// The format of Valkey 9.0 and 9.1. Earlier versions write Redis's format 11.
const VALKEY_VERSION: u16 = 80;
/// Older files end with no checksum.
const FIRST_CHECKSUMMED: u16 = 5;
/// About how many bytes one call reads of a large collection, or adds to the checksum.
const EFFORT: usize = 64 << 10;

/// Why a file cannot be read, and where.
pub struct Fault {
    pub byte: usize,
    pub cause: Cause,
}

impl Fault {
    #[cold]
    pub fn damaged(byte: usize, cause: &dyn Display) -> Self {
        Self { byte, cause: Cause::Damaged { detail: cause.to_string() } }
    }

    #[cold]
    pub fn in_key(byte: usize, key: &[u8], cause: &dyn Display) -> Self {
        const SHOWN: usize = 100;
        let more = if key.len() > SHOWN { "..." } else { "" };
        Self::damaged(byte, &format_args!("key {}{more}: {cause}", join(&[&key[..key.len().min(SHOWN)]])))
    }

    pub fn in_file(self, name: &str) -> Failure {
        self.cause.at_byte(name, self.byte)
    }
}

/// What a file holds.
pub enum Item {
    Library(Vec<u8>),
    /// The keys that follow are in this database.
    Database(u64),
    /// How many keys the database claims to have.
    Keys(u64),
    Key(Object, Option<Usage>),
    /// A key that needs a module, and the name of its type or of its metadata's class.
    ModuleKey(Vec<u8>, String),
    /// What the module with a type of this name saved apart from keys.
    ModuleData(String),
    /// Who wrote the file, and its version.
    Server(&'static str, String),
    /// The Unix second at which the file was begun.
    SavedAt(Option<u32>),
    /// A fact about where in a replication stream the file stands: its name and its value.
    Replication(Vec<u8>, Vec<u8>),
    Nothing,
    /// A piece of something large has been read.
    Pause,
    /// Only now has the checksum been verified.
    End,
}

/// What the records before a key say of it.
#[derive(Default)]
struct Notes {
    expiry: Option<i64>,
    usage: Option<Usage>,
    module: Option<String>,
}

/// It does not hold the file, which each call is given again.
pub struct FileReader {
    source: Source,
    version: u16,
    position: usize,
    /// Where the latest record began.
    record: usize,
    /// Of the bytes before `summed`.
    sum: checksum::Running,
    summed: usize,
    notes: Notes,
    unfinished: Option<(Vec<u8>, Collection)>,
}

/// Whose format, and which.
fn header(file: &[u8]) -> Option<(Source, u16)> {
    let header = file.get(..HEADER_LEN)?;
    let (source, digits) = match header.strip_prefix(b"VALKEY") {
        Some(digits) => (Source::ValkeyFile, digits),
        None => (Source::File, header.strip_prefix(b"REDIS")?),
    };
    let add = |number: u16, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u16::from(digit - b'0'));
    Some((source, digits.iter().try_fold(0, add)?))
}

/// Whether it begins as an RDB file does, though it may end within its header.
pub fn is_rdb(file: &[u8]) -> bool {
    let is_cut = |magic: &[u8]| file.strip_prefix(magic).is_some_and(|rest| rest.iter().all(u8::is_ascii_digit));
    header(file).is_some() || is_cut(b"REDIS") || is_cut(b"VALKEY")
}

impl FileReader {
    pub fn new(file: &[u8]) -> Result<Self, Fault> {
        let (source, version) = match header(file) {
            Some(known @ ((Source::File, 1..=VERSION) | (Source::ValkeyFile, VALKEY_VERSION))) => known,
            Some((source, version)) if source == Source::File && version > 0 || version > VALKEY_VERSION => {
                return Err(Fault { byte: 0, cause: Cause::NewerFormat { version: version.into() } });
            }
            Some((_, version)) => return Err(Fault::damaged(0, &format_args!("there is no format version {version}"))),
            None if is_rdb(file) => return Err(Fault { byte: file.len(), cause: Cause::Truncated }),
            None => return Err(Fault::damaged(0, &"it does not begin as an RDB file does")),
        };
        let (sum, notes) = (checksum::begin(), Notes::default());
        Ok(Self { source, version, position: HEADER_LEN, record: 0, sum, summed: 0, notes, unfinished: None })
    }

    /// How many bytes have been read. In an AOF, commands begin where the RDB ends.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn version(&self) -> u16 {
        self.version
    }

    /// Where the latest item began.
    pub fn record(&self) -> usize {
        self.record
    }

    /// `room` bounds the memory of one value, and `too_large` is what to say of a larger one.
    pub fn next(&mut self, file: &[u8], limits: &Limits, room: usize, too_large: &Cause) -> Result<Item, Fault> {
        // The checksum follows close behind, while the bytes are still in the processor's cache.
        if self.position - self.summed >= EFFORT {
            checksum::add(&mut self.sum, &file[self.summed..][..EFFORT]);
            self.summed += EFFORT;
            return Ok(Item::Pause);
        }
        let (mut reader, mut key) = (Reader::resuming(file, self.position, room), None);
        let item = match self.unfinished.take() {
            Some((name, collection)) => self.collection(&mut reader, limits, key.insert(name.into()), collection),
            None => self.read(&mut reader, limits, &mut key),
        };
        self.position = reader.position();
        match item {
            Ok(Item::End) if self.version >= FIRST_CHECKSUMMED => self.verify(file),
            Ok(item) => Ok(item),
            // Old versions of Redis could write an empty collection, and newer ones skip it.
            Err(Damage::Empty) => {
                self.notes = Notes::default();
                Ok(Item::Nothing)
            }
            Err(Damage::TooLarge) => Err(Fault { byte: self.record, cause: too_large.clone() }),
            Err(Damage::Truncated) => Err(Fault { byte: self.position, cause: Cause::Truncated }),
            Err(damage) => Err(self.explain(file, key.as_deref(), damage)),
        }
    }

    #[cold]
    fn explain(&self, file: &[u8], key: Option<&[u8]>, damage: Damage) -> Fault {
        let say = |cause: &dyn Display| match key {
            Some(key) => Fault::in_key(self.position, key, cause),
            None => Fault::damaged(self.position, cause),
        };
        match (damage, file.get(self.record)) {
            (Damage::Type, Some(&code::MODULE_PREVIEW)) => {
                let name = module::type_name(Reader::resuming(file, self.position, 0).length().unwrap_or(0));
                say(&format_args!(
                    "a preview of Redis 4.0 saved this {name} value, and only its module can read past it"
                ))
            }
            (Damage::Type, Some(&opcode::PREVIEW_LIBRARY)) => Fault::damaged(
                self.record,
                &"a preview of Redis 7.0 saved this function, and no release of Redis reads it",
            ),
            (Damage::Type, Some(code)) => Fault::damaged(self.record, &format_args!("{damage}, {code}")),
            _ => say(&damage),
        }
    }

    fn verify(&mut self, file: &[u8]) -> Result<Item, Fault> {
        checksum::add(&mut self.sum, &file[self.summed..self.position]);
        match file[self.position..].first_chunk().copied().map(u64::from_le_bytes) {
            None => return Err(Fault { byte: self.position, cause: Cause::Truncated }),
            Some(sum) if sum != 0 && sum != self.sum.clone().finalize() => {
                return Err(Fault { byte: self.position, cause: Cause::Checksum });
            }
            Some(_) => self.position += 8,
        }
        Ok(Item::End)
    }

    /// Leaves the name of a key in `key`, for an error to quote.
    fn read<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        limits: &Limits,
        key: &mut Option<Cow<'a, [u8]>>,
    ) -> Result<Item, Damage> {
        self.record = reader.position();
        let layout = Layout { code: reader.byte()?, source: self.source };
        if !layout.is_known() {
            return self.other(reader, layout.code);
        }
        let key = key.insert(reader.string()?);
        if layout.code == code::STRING {
            return self.key(key, layout.string(reader)?, reader.limit);
        }
        if layout.code == code::MODULE && !bloom::is_readable(reader.clone().length()?) {
            self.notes.module = Some(module::type_name(reader.length()?));
            reader.skip_fields()?;
            return self.key(key, Value::Int(0), usize::MAX);
        }
        match layout.begin(reader, limits)? {
            Begun::Whole(value) => self.key(key, value, reader.limit),
            Begun::Collection(collection) => self.collection(reader, limits, key, collection),
        }
    }

    fn collection(
        &mut self,
        reader: &mut Reader,
        limits: &Limits,
        key: &mut Cow<[u8]>,
        mut collection: Collection,
    ) -> Result<Item, Damage> {
        if collection.advance(reader, limits, EFFORT)? {
            return self.key(key, collection.finish(reader, limits)?, reader.limit);
        }
        self.unfinished = Some((std::mem::take(key).into_owned(), collection));
        Ok(Item::Pause)
    }

    #[inline(always)]
    fn key(&mut self, key: &[u8], value: Value, room: usize) -> Result<Item, Damage> {
        let Notes { expiry, usage, module } = std::mem::take(&mut self.notes);
        if let Some(module) = module {
            return Ok(Item::ModuleKey(key.into(), module));
        }
        require(key.len().saturating_add(value.memory()) <= room, Damage::TooLarge)?;
        Ok(Item::Key(Object::new(key, value, expiry), usage))
    }

    /// A record that is not a key.
    fn other(&mut self, reader: &mut Reader, opcode: u8) -> Result<Item, Damage> {
        let notes = &mut self.notes;
        match opcode {
            opcode::END => return Ok(Item::End),
            opcode::LIBRARY => return Ok(Item::Library(reader.string()?.into_owned())),
            opcode::DATABASE => return reader.length().map(Item::Database),
            opcode::SIZES => return Ok(Item::Keys([reader.length()?, reader.length()?][0])),
            opcode::MODULE_DATA => {
                let name = module::type_name(reader.length()?);
                return reader.skip_fields().map(|()| Item::ModuleData(name));
            }
            opcode::SLOT_SIZES => _ = [reader.length()?, reader.length()?, reader.length()?],
            opcode::FACT => return fact(reader),
            opcode::EXPIRY => notes.expiry = Some(i64::from_le_bytes(reader.array()?)),
            opcode::EXPIRY_SECONDS => notes.expiry = Some(i64::from(i32::from_le_bytes(reader.array()?)) * 1000),
            opcode::IDLE => notes.usage = Some(Usage::IdleSeconds(reader.length()?)),
            opcode::FREQUENCY => notes.usage = Some(Usage::Frequency(reader.byte()?)),
            opcode::VALKEY_SLOT_IMPORT if self.source == Source::ValkeyFile => {
                reader.skip_string()?;
                for _ in 0..reader.count()? {
                    _ = [reader.length()?, reader.length()?];
                }
            }
            opcode::METADATA => notes.module = reader.skip_metadata()?,
            _ => return Err(Damage::Type),
        }
        Ok(Item::Nothing)
    }
}

/// As in Redis 8.8, the scripts that Redis 4 to 6 saved under the name `lua` are not loaded.
fn fact(reader: &mut Reader) -> Result<Item, Damage> {
    const LONGEST_VERSION: usize = 32;
    let server = match &*reader.string()? {
        b"redis-ver" => "Redis",
        b"valkey-ver" => "Valkey",
        b"ctime" => return Ok(Item::SavedAt(parse_int(&reader.string()?).and_then(|time| time.try_into().ok()))),
        name if name.starts_with(b"repl-") => return Ok(Item::Replication(name.into(), reader.string()?.into())),
        _ => return reader.skip_string().map(|()| Item::Nothing),
    };
    let version = reader.string()?;
    Ok(Item::Server(server, String::from_utf8_lossy(&version[..version.len().min(LONGEST_VERSION)]).into()))
}
