//! The journal: every change, as the RESP commands that make it again.
//!
//! It is the stream that Redis sends to a replica: expiry times are absolute, a random pick is written as what was
//! picked, and a command with several effects is wrapped in MULTI and EXEC. It has a feed for each [`Sink`].
//!
//! The store's feed also has private records, for what a replica does not get but a saved workspace must keep:
//! `CONFIG SET`, `@clock <ms> [<real ms>]`, `@encoding <key> <code>`, `@pad <key> <length>`, `@keys <snapshot slice>`,
//! `@user <name> <rule>...`, `@deluser <name>`, `@anchor <real ms> <ms> <rate>`, which changes the workspace's clock,
//! and `@defaults`, which resets the settings. Where a replica's records are less than the whole truth, they lie
//! between `@exactly <command>`, which replay runs in their place, and `@resume`.

use crate::Ctx;
use crate::history::Recording;
use crate::resp::{write_bulk, write_header};
use crate::settings::Lazy;
use std::rc::Rc;

/// Writes the words of one record.
pub struct Record<'a> {
    bytes: &'a mut Vec<u8>,
    words: usize,
}

impl Record<'_> {
    pub fn word(&mut self, word: &[u8]) -> &mut Self {
        write_bulk(self.bytes, word);
        self.words += 1;
        self
    }

    pub fn int(&mut self, number: i64) -> &mut Self {
        self.word(itoa::Buffer::new().format(number).as_bytes())
    }

    pub fn words<'w>(&mut self, words: impl IntoIterator<Item = &'w [u8]>) -> &mut Self {
        words.into_iter().for_each(|word| _ = self.word(word));
        self
    }
}

/// Where the journal goes. A feed is free while it is closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    /// The host, for a saved workspace.
    Store,
    Aof,
    Replicas,
}

/// A set of sinks.
pub type Sinks = u8;

impl Sink {
    const EACH: [Self; 3] = [Self::Store, Self::Aof, Self::Replicas];
    pub const ALL: Sinks = 0b111;

    pub const fn bit(self) -> Sinks {
        1 << self as u8
    }
}

#[derive(Default)]
pub(crate) struct Feed {
    pub bytes: Vec<u8>,
    /// What its last SELECT chose.
    db: Option<usize>,
}

struct Pending {
    /// None if it means the same in any database.
    db: Option<usize>,
    sinks: Sinks,
    private: bool,
    words: usize,
    /// Where its words are in `Journal::words`.
    span: std::ops::Range<usize>,
}

/// Whole units of the journal, in order. A batch replays on its own: it begins by setting the clock and the database.
pub struct Batch {
    /// How many units the journal had before these, and has after them.
    pub start: u64,
    pub end: u64,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Journal {
    feeds: [Feed; 3],
    open: Sinks,
    /// These get no records for now, even if they are open.
    pub(crate) muted: Sinks,
    /// The records of the unit under way: one command, transaction or expiry.
    pending: Vec<Pending>,
    words: Vec<u8>,
    /// The number of units that the store has ever had.
    pub(crate) position: u64,
    /// How far the replication stream has got, in bytes. With only an AOF it counts records, for WAITAOF.
    pub(crate) offset: u64,
    pub(crate) now: i64,
    /// The undo history's copy of the store's feed.
    pub(crate) recording: Option<Rc<Recording>>,
    /// Counts the store's records, but for those of an expiry or an eviction.
    pub(crate) own_records: u64,
    batch_units: u64,
    batch_clock: Option<i64>,
    /// The real time, while the clock is fast.
    pub(crate) real: Option<i64>,
}

fn write_command(bytes: &mut Vec<u8>, name: &[u8], number: Option<i64>) {
    write_header(bytes, b'*', 1 + usize::from(number.is_some()));
    let mut record = Record { bytes, words: 0 };
    record.word(name);
    number.map(|number| record.int(number));
}

impl Journal {
    /// Opens a feed, or begins a new stretch of it: the next record will say which database it is for.
    pub(crate) fn open(&mut self, sink: Sink) {
        self.open |= sink.bit();
        self.feed(sink).db = None;
    }

    /// From here on. The next unit says what time it is and which database it is for.
    pub(crate) fn copy_to(&mut self, recording: Rc<Recording>) {
        (self.recording, self.batch_clock, self.feed(Sink::Store).db) = (Some(recording), None, None);
    }

    pub(crate) fn close(&mut self, sink: Sink) {
        self.open &= !sink.bit();
    }

    #[inline]
    pub(crate) fn is_open(&self, sink: Sink) -> bool {
        self.open & sink.bit() != 0
    }

    /// Whether a record would go anywhere.
    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.open & !self.muted != 0
    }

    pub(crate) fn feed(&mut self, sink: Sink) -> &mut Feed {
        &mut self.feeds[sink as usize]
    }

    pub(crate) fn fed(&self, sink: Sink) -> &[u8] {
        &self.feeds[sink as usize].bytes
    }

    /// The database that the replication stream has selected.
    pub(crate) fn stream_db(&self) -> usize {
        self.feeds[Sink::Replicas as usize].db.unwrap_or(0)
    }

    /// Adds a primary's bytes to a replica's stream, which has no records of its own. They leave `db` selected.
    pub(crate) fn relay(&mut self, bytes: &[u8], db: usize) {
        let feed = self.feed(Sink::Replicas);
        feed.bytes.extend_from_slice(bytes);
        feed.db = Some(db);
        self.offset += bytes.len() as u64;
    }

    #[inline]
    pub(crate) fn write(&mut self, db: Option<usize>, private: bool, write: impl FnOnce(&mut Record<'_>)) {
        self.write_to(if private { Sink::Store.bit() } else { Sink::ALL }, db, private, write);
    }

    /// Records what changes no data, such as a published message.
    #[inline]
    pub(crate) fn write_for_replicas(&mut self, db: Option<usize>, write: impl FnOnce(&mut Record<'_>)) {
        self.write_to(Sink::Replicas.bit(), db, false, write);
    }

    #[inline]
    fn write_to(&mut self, sinks: Sinks, db: Option<usize>, private: bool, write: impl FnOnce(&mut Record<'_>)) {
        let sinks = sinks & self.open & !self.muted;
        if sinks != 0 {
            self.own_records += u64::from(sinks & Sink::Store.bit());
            let start = self.words.len();
            let mut record = Record { bytes: &mut self.words, words: 0 };
            write(&mut record);
            self.pending.push(Pending { db, sinks, private, words: record.words, span: start..self.words.len() });
        }
    }

    /// Records a change that is not the command's own, such as an expiry.
    pub(crate) fn record(&mut self, db: usize, words: &[&[u8]]) {
        let own_records = self.own_records;
        self.write(Some(db), false, |record| _ = record.words(words.iter().copied()));
        self.own_records = own_records;
    }

    /// The bytes that the unit under way holds.
    pub(crate) fn unit_size(&self) -> usize {
        self.words.len() + size_of_val(&self.pending[..])
    }

    /// Ends a unit. If it is `atomic`, several records are made one transaction. True if that moved the offset.
    #[inline]
    pub(crate) fn end_unit(&mut self, atomic: bool) -> bool {
        !self.pending.is_empty() && self.append_unit(atomic)
    }

    fn append_unit(&mut self, atomic: bool) -> bool {
        let (sinks, offset) = (self.pending.iter().fold(0, |all, record| all | record.sinks), self.offset);
        for sink in Sink::EACH.into_iter().filter(|sink| sinks & sink.bit() != 0) {
            let feed = &mut self.feeds[sink as usize];
            let unit_start = feed.bytes.len();
            if sink == Sink::Store && self.batch_clock.replace(self.now) != Some(self.now) {
                match self.real {
                    None => write_command(&mut feed.bytes, b"@clock", Some(self.now)),
                    Some(real) => {
                        let words = ["@clock".into(), self.now.to_string(), real.to_string()].map(String::into_bytes);
                        glasskey_protocol::resp::encode_command(&words, &mut feed.bytes);
                    }
                }
            }
            let records = self.pending.iter().filter(|record| record.sinks & sink.bit() != 0);
            let public = records.clone().filter(|record| !record.private).count();
            let (wrapped, start) = (atomic && public > 1, feed.bytes.len());
            if wrapped {
                write_command(&mut feed.bytes, b"MULTI", None);
            }
            for record in records {
                if record.db.is_some() && std::mem::replace(&mut feed.db, record.db) != record.db {
                    write_command(&mut feed.bytes, b"SELECT", record.db.map(|db| db as i64));
                }
                write_header(&mut feed.bytes, b'*', record.words);
                feed.bytes.extend_from_slice(&self.words[record.span.clone()]);
            }
            if wrapped {
                write_command(&mut feed.bytes, b"EXEC", None);
            }
            match sink {
                Sink::Store => {
                    (self.position, self.batch_units) = (self.position + 1, self.batch_units + 1);
                    self.recording.take_if(|recording| !recording.append(&feed.bytes[unit_start..]));
                }
                Sink::Replicas => self.offset += (feed.bytes.len() - start) as u64,
                Sink::Aof if self.open & Sink::Replicas.bit() == 0 => self.offset += public as u64,
                Sink::Aof => {}
            }
        }
        self.pending.clear();
        self.words.clear();
        self.words.shrink_to(1 << 16);
        self.offset != offset
    }

    pub(crate) fn has_batch(&self) -> bool {
        self.batch_units > 0
    }

    pub(crate) fn take_batch(&mut self) -> Option<Batch> {
        let units = Some(std::mem::take(&mut self.batch_units)).filter(|&units| units > 0)?;
        self.batch_clock = None;
        let bytes = std::mem::take(self.feed(Sink::Store)).bytes;
        Some(Batch { start: self.position - units, end: self.position, bytes })
    }
}

impl Ctx {
    /// Journals this in place of the command as it was sent; call it again for a second record. `write` runs only if
    /// the journal is kept.
    #[inline]
    pub fn journal_as(&mut self, write: impl FnOnce(&mut Record<'_>)) {
        self.call.journalled = true;
        self.journal.write(Some(self.db), false, write);
    }

    /// Journals the command as DEL or UNLINK.
    pub fn journal_removal(&mut self, lazy: Lazy, key: &[u8]) {
        self.journal_as(|record| _ = record.word(lazy.command()).word(key));
    }

    /// Journals a command for replay to run as it is, and whatever `for_replicas` journals for replay to pass over.
    pub fn journal_exactly(&mut self, words: &mut dyn Iterator<Item = &[u8]>, for_replicas: &mut dyn FnMut(&mut Self)) {
        self.call.journalled = true;
        self.journal.write(Some(self.db), true, |record| _ = record.word(b"@exactly").words(words));
        for_replicas(self);
        self.journal.write(None, true, |record| _ = record.word(b"@resume"));
    }

    /// Journals that a string was padded with zeros by a command that is not itself journalled.
    pub fn journal_padding(&mut self, key: &[u8], len: usize) {
        self.journal.write(Some(self.db), true, |record| _ = record.word(b"@pad").word(key).int(len as i64));
    }

    /// Journals the encoding that a key has, where replaying the command would not give it that. After `journal_as`.
    pub fn journal_encoding(&mut self, key: &[u8]) {
        self.version += 1;
        if let Some(encoding) = self.keys().get(key).map(|object| object.encoding()) {
            self.journal
                .write(Some(self.db), true, |record| _ = record.word(b"@encoding").word(key).int(encoding as i64));
        }
    }
}

/// A position from a store, unless it leaves no room to count on.
pub(crate) fn saved_position(position: u64) -> crate::error::Result<u64> {
    if position < 1 << 63 { Ok(position) } else { Err(crate::Error::new("ERR an impossible journal position")) }
}
