//! A whole RDB file.
//!
//! ```text
//! │ REDIS0014 │ facts │ libraries │ a database │ its keys │ ... │ 0xff │ CRC-64, 8 bytes │
//!
//! a key   [0xfc expiry] [0xf8 idle seconds │ 0xf9 frequency] type, name, value
//! ```

use super::payload::CHECKSUM;
use super::{Damage, Reader, VERSION, Writer, type_code};
use crate::error::{Error, Result};
use crate::types::dict::Node;
use crate::types::{Limits, Object};

const MAGIC: &str = "REDIS";
/// Older files end with no checksum.
const FIRST_CHECKSUMMED: u16 = 5;

/// The first byte of a record that is not a key.
pub mod opcode {
    pub const SLOT_SIZES: u8 = 0xf4;
    pub const LIBRARY: u8 = 0xf5;
    /// Only the previews of Redis 7.0 wrote this.
    pub const PREVIEW_LIBRARY: u8 = 0xf6;
    pub const IDLE: u8 = 0xf8;
    pub const FREQUENCY: u8 = 0xf9;
    pub const FACT: u8 = 0xfa;
    pub const SIZES: u8 = 0xfb;
    pub const EXPIRY: u8 = 0xfc;
    pub const EXPIRY_SECONDS: u8 = 0xfd;
    pub const DATABASE: u8 = 0xfe;
    pub const END: u8 = 0xff;
}

/// What eviction knows of a key.
#[derive(Clone, Copy)]
pub enum Usage {
    IdleSeconds(u64),
    Frequency(u8),
}

pub struct FileWriter {
    bytes: Vec<u8>,
    compress: bool,
}

impl FileWriter {
    pub fn new(compress: bool) -> Self {
        Self { bytes: format!("{MAGIC}{VERSION:04}").into(), compress }
    }

    fn record(&mut self, opcode: u8) -> Writer<'_> {
        self.bytes.push(opcode);
        Writer::new(&mut self.bytes, self.compress)
    }

    /// An auxiliary field, such as when the file was made.
    pub fn fact(&mut self, name: &str, value: &dyn ToString) {
        let mut writer = self.record(opcode::FACT);
        writer.string(name.as_bytes());
        writer.string(value.to_string().as_bytes());
    }

    pub fn library(&mut self, code: &[u8]) {
        self.record(opcode::LIBRARY).string(code);
    }

    pub fn database(&mut self, number: usize, keys: usize, expiries: usize) {
        self.record(opcode::DATABASE).length(number as u64);
        let mut writer = self.record(opcode::SIZES);
        writer.length(keys as u64);
        writer.length(expiries as u64);
    }

    pub fn key(&mut self, object: &Object, usage: Option<Usage>) {
        if let Some(when) = object.expiry() {
            self.bytes.push(opcode::EXPIRY);
            self.bytes.extend_from_slice(&when.to_le_bytes());
        }
        match usage {
            Some(Usage::IdleSeconds(seconds)) => self.record(opcode::IDLE).length(seconds),
            Some(Usage::Frequency(count)) => self.bytes.extend_from_slice(&[opcode::FREQUENCY, count]),
            None => {}
        }
        let mut writer = self.record(type_code(object.value()));
        writer.string(object.key());
        writer.value(object.value());
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Zero stands for no checksum.
    pub fn finish(mut self, checksum: bool) -> Vec<u8> {
        self.bytes.push(opcode::END);
        let sum = if checksum { CHECKSUM.checksum(&self.bytes) } else { 0 };
        self.bytes.extend_from_slice(&sum.to_le_bytes());
        self.bytes.shrink_to_fit();
        self.bytes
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
}

pub struct FileReader<'a> {
    bytes: &'a [u8],
    reader: Reader<'a>,
    version: u16,
}

impl<'a> FileReader<'a> {
    /// `limit` bounds what any one value may unpack to.
    pub fn new(bytes: &'a [u8], limit: usize) -> Result<Self> {
        let mut reader = Reader::new(bytes, limit);
        let header = reader.take(MAGIC.len() as u64 + 4).ok().and_then(|header| str::from_utf8(header).ok());
        let version = header.and_then(|header| header.strip_prefix(MAGIC)?.parse().ok());
        match version.ok_or(Error::new("ERR not an RDB file"))? {
            version @ 1..=VERSION => Ok(Self { bytes, reader, version }),
            version => Err(format!("ERR the RDB file has format {version}, and Glasskey reads 1 to {VERSION}").into()),
        }
    }

    /// How many bytes have been read. In an AOF, commands begin where the RDB ends.
    pub fn position(&self) -> usize {
        self.reader.position()
    }

    /// None at the end. Only then has the checksum been verified.
    pub fn next(&mut self, limits: &Limits) -> Result<Option<Item>> {
        let item = self.read(limits).map_err(|damage| self.damaged(&damage))?;
        if item.is_none() && self.version >= FIRST_CHECKSUMMED {
            let checked = &self.bytes[..self.position()];
            let sum = u64::from_le_bytes(self.reader.array().map_err(|damage| self.damaged(&damage))?);
            if sum != 0 && sum != CHECKSUM.checksum(checked) {
                return Err(self.damaged(&"the checksum is wrong"));
            }
        }
        Ok(item)
    }

    pub fn damaged(&self, cause: &dyn std::fmt::Display) -> Error {
        format!("ERR bad RDB file at byte {}: {cause}", self.position()).into()
    }

    fn read(&mut self, limits: &Limits) -> Result<Option<Item>, Damage> {
        let reader = &mut self.reader;
        let (mut expiry, mut usage) = (None, None);
        loop {
            match reader.byte()? {
                opcode::END => return Ok(None),
                opcode::LIBRARY => return Ok(Some(Item::Library(reader.string()?.into_owned()))),
                opcode::DATABASE => return Ok(Some(Item::Database(reader.length()?))),
                opcode::SIZES => return Ok(Some(Item::Keys([reader.length()?, reader.length()?][0]))),
                opcode::SLOT_SIZES => _ = [reader.length()?, reader.length()?, reader.length()?],
                opcode::FACT => _ = [reader.string()?, reader.string()?],
                opcode::EXPIRY => expiry = Some(i64::from_le_bytes(reader.array()?)),
                opcode::EXPIRY_SECONDS => expiry = Some(i64::from(i32::from_le_bytes(reader.array()?)) * 1000),
                opcode::IDLE => usage = Some(Usage::IdleSeconds(reader.length()?)),
                opcode::FREQUENCY => usage = Some(Usage::Frequency(reader.byte()?)),
                code => {
                    let key = reader.string()?;
                    match reader.value(code, limits, None) {
                        // Old versions of Redis could write an empty collection, and newer ones skip it.
                        Err(Damage::Empty) => (expiry, usage) = (None, None),
                        value => return Ok(Some(Item::Key(Object::new(&key, value?, expiry), usage))),
                    }
                }
            }
        }
    }
}
