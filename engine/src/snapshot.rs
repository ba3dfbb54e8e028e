//! The snapshot format: RDB values, plus what RDB drops, so that a skiplist is still a skiplist after a reload.
//!
//! A snapshot is a series of slices. Each begins with the format's version and holds whole records, so it can be read
//! without the others. Numbers are RDB lengths, and strings and values are RDB's.
//!
//! ```text
//! 0  seed, journal position          first in the first slice
//! 1  name, value                     a setting that is not the default
//! 2  database, its number of keys    before a slice's first key, and whenever the database changes
//! 3  encoding, type, key, value      a key
//! 4  expiry, then as 3               a key with an expiry, in Unix milliseconds
//! 7  source                          a library of functions
//! 8  real time, time, rate           the clock, unless it is real time; it makes its slice version 2
//! 16 a count, so many words          an ACL user, unless it is the default user of a new server
//! ```

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::rdb::{self, Damage, Reader, Writer};
use crate::resp::Request;
use crate::settings::{Phase, is_password};
use crate::types::dict::Node;
use crate::types::{Encoding, Object};
use crate::{Ctx, DATABASES};

const VERSION: u8 = 2;
/// A slice without a clock is written as this, so that more readers can take it.
const FIRST_VERSION: u8 = 1;

const HEADER: u8 = 0;
const SETTING: u8 = 1;
const DATABASE: u8 = 2;
const KEY: u8 = 3;
const EXPIRING_KEY: u8 = 4;
const LIBRARY: u8 = 7;
const CLOCK: u8 = 8;
const USER: u8 = 16;

/// The bytes of a record with an empty key and an empty string.
const SMALLEST_KEY: usize = 5;

/// Part of a snapshot.
pub struct Slice {
    pub bytes: Vec<u8>,
    pub last: bool,
}

impl Slice {
    /// Whether these bytes begin a snapshot.
    pub fn is_first(bytes: &[u8]) -> bool {
        matches!(bytes, [FIRST_VERSION..=VERSION, HEADER, ..])
    }

    pub fn newer_format(bytes: &[u8]) -> Option<u8> {
        bytes.first().copied().filter(|&version| version > VERSION)
    }
}

/// A database as it was when the snapshot began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin {
    pub number: usize,
    pub keys: usize,
}

/// The slice being written.
pub(crate) struct SliceWriter {
    bytes: Vec<u8>,
    db: Option<Origin>,
}

impl SliceWriter {
    pub fn new() -> Self {
        Self { bytes: vec![FIRST_VERSION], db: None }
    }

    /// All that is not a key. A `public` one has no users, no passwords and no clock.
    pub fn first(cx: &Ctx, public: bool) -> Self {
        let mut slice = Self::new();
        slice.numbers(HEADER, [cx.settings.limits.seed.into(), cx.journal.position]);
        if cx.clock != Clock::REAL && !public {
            slice.bytes[0] = VERSION;
            let mut writer = slice.record(CLOCK);
            cx.clock.saved(cx.real).into_iter().for_each(|number| writer.length(number.cast_unsigned()));
        }
        for (parameter, value) in cx.settings.iter() {
            let left_out = is_password(parameter.name.as_bytes()) || (public && is_secret(parameter.name));
            if !parameter.fixed && value != parameter.default.as_bytes() && !left_out {
                let mut writer = slice.record(SETTING);
                writer.string(parameter.name.as_bytes());
                writer.string(value);
            }
        }
        for user in cx.acl.saved().filter(|_| !public) {
            let mut writer = slice.record(USER);
            writer.length(user.args().len() as u64);
            user.args().for_each(|word| writer.string(word));
        }
        cx.library_sources().for_each(|source| slice.record(LIBRARY).string(source));
        slice
    }

    /// Values are not compressed: that would slow every save, and browsers compress what they store.
    fn record(&mut self, tag: u8) -> Writer<'_> {
        self.bytes.push(tag);
        Writer::new(&mut self.bytes, false).exact()
    }

    fn numbers(&mut self, tag: u8, numbers: [u64; 2]) {
        let mut writer = self.record(tag);
        numbers.into_iter().for_each(|number| writer.length(number));
    }

    pub fn key(&mut self, db: Origin, object: &Object) {
        if self.db.replace(db) != Some(db) {
            self.numbers(DATABASE, [db.number as u64, db.keys as u64]);
        }
        match object.expiry() {
            Some(when) => self.record(EXPIRING_KEY).length(when.cast_unsigned()),
            None => self.bytes.push(KEY),
        }
        let value = object.value();
        self.bytes.push(object.encoding() as u8);
        let mut writer = self.record(rdb::type_code(value));
        writer.string(object.key());
        writer.value(value);
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn take(&mut self, last: bool) -> Slice {
        Slice { bytes: std::mem::replace(self, Self::new()).bytes, last }
    }
}

/// `masterauth`, and the pass phrases of TLS keys.
fn is_secret(setting: &str) -> bool {
    setting == "masterauth" || setting.ends_with("pass")
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    format!("ERR damaged snapshot: {cause}").into()
}

impl From<Damage> for Error {
    fn from(damage: Damage) -> Self {
        damaged(&damage)
    }
}

/// What carries over from one record to the next.
#[derive(Default)]
pub(crate) struct Loading {
    db: usize,
    /// Set for a snapshot from outside, whose counts and libraries are not trusted.
    file_size: Option<usize>,
    /// Milliseconds to add to every expiry.
    delay: i64,
    /// If set, gets each key's database and name before its value is read.
    pub names: Option<Vec<(usize, Box<[u8]>)>>,
}

impl Loading {
    pub fn foreign(file_size: usize, delay: i64) -> Self {
        Self { db: 0, file_size: Some(file_size), delay, names: None }
    }
}

/// What follows the version that a slice begins with.
pub(crate) fn records(slice: &[u8]) -> Result<&[u8]> {
    match slice.split_first().ok_or(Damage::Truncated)? {
        (FIRST_VERSION..=VERSION, records) => Ok(records),
        (version, _) => {
            Err(format!("ERR the snapshot has format {version}, and this version of Glasskey reads {VERSION}").into())
        }
    }
}

/// It unpacks nothing, since nothing in a snapshot is compressed.
pub(crate) fn reader(records: &[u8]) -> Reader<'_> {
    Reader::new(records, 0)
}

impl Ctx {
    pub(crate) fn load_slice(&mut self, slice: &[u8]) -> Result<()> {
        let (mut reader, mut loading) = (reader(records(slice)?), Loading::default());
        while !reader.is_empty() {
            self.load_record(&mut reader, &mut loading)?;
        }
        Ok(())
    }

    /// True if it was a key.
    pub(crate) fn load_record(&mut self, reader: &mut Reader<'_>, loading: &mut Loading) -> Result<bool> {
        match reader.byte()? {
            HEADER => {
                self.settings.limits.seed = reader.length()? as u32;
                self.journal.position = crate::journal::saved_position(reader.length()?)?;
            }
            CLOCK => {
                let saved = [reader.length()?, reader.length()?, reader.length()?].map(u64::cast_signed);
                self.set_clock(Clock::restore(saved).map_err(|_| damaged(&"an impossible clock"))?);
            }
            SETTING => {
                let name = reader.string()?.into_owned();
                self.configure(&[(&name, &reader.string()?)], Phase::Loading)?;
            }
            USER => {
                let mut saved = Request::default();
                for _ in 0..reader.length()? {
                    saved.push(&reader.string()?);
                }
                self.restore_user(saved.args())?;
            }
            LIBRARY if loading.file_size.is_some() => _ = self.load_library(&reader.string()?, true)?,
            LIBRARY => self.scripts.functions.reload(&reader.string()?)?,
            DATABASE => {
                let number = usize::try_from(reader.length()?).ok().filter(|&number| number < DATABASES);
                loading.db = number.ok_or_else(|| damaged(&"no such database"))?;
                let possible = loading.file_size.map_or(u64::MAX, |size| (size / SMALLEST_KEY) as u64);
                self.expect_keys(loading.db, reader.length()?.min(possible));
            }
            tag @ (KEY | EXPIRING_KEY) => {
                let expiry = if tag == KEY { None } else { Some(reader.length()?.cast_signed()) };
                let encoding = Encoding::from_code(reader.byte()?).ok_or_else(|| damaged(&"unknown encoding"))?;
                let (type_code, key) = (reader.byte()?, reader.string()?);
                if let Some(names) = &mut loading.names {
                    names.push((loading.db, (*key).into()));
                }
                let value = reader.value(type_code, &self.settings.limits, Some(encoding))?;
                let mut object = Object::new(&key, value, expiry);
                object.postpone(loading.delay);
                if self.load_key(loading.db, object, None).is_err() {
                    return Err(damaged(&"a key appears twice"));
                }
                return Ok(true);
            }
            _ => return Err(damaged(&"unknown record")),
        }
        Ok(false)
    }
}
