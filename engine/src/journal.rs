//! The journal: every change, as the RESP commands that make it again.
//!
//! It is the stream that Redis sends to a replica: expiry times are absolute, a random pick is written as what was
//! picked, and a command with several effects is wrapped in MULTI and EXEC. Among those are private records, for what
//! a replica does not get but a saved workspace must keep: `CONFIG SET`, `@clock <ms>`, `@encoding <key> <code>`,
//! `@pad <key> <length>`, `@user <name> <rule>...` and `@deluser <name>`. Where a replica's records are less than the
//! whole truth, they lie between `@exactly <command>`, which replay runs in their place, and `@resume`.

use crate::Ctx;
use crate::resp::{write_bulk, write_header};
use crate::settings::Lazy;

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

struct Pending {
    /// None if it means the same in any database.
    db: Option<usize>,
    private: bool,
    words: usize,
    /// Where its words end in `Journal::words`.
    end: usize,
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
    /// Off, and free, unless the host keeps it.
    pub(crate) recording: bool,
    /// The records of the unit under way: one command, transaction or expiry.
    pending: Vec<Pending>,
    words: Vec<u8>,
    /// The number of units ever ended.
    pub(crate) position: u64,
    pub(crate) now: i64,
    batch: Vec<u8>,
    batch_units: u64,
    batch_clock: Option<i64>,
    batch_db: Option<usize>,
}

fn write_command(bytes: &mut Vec<u8>, name: &[u8], number: Option<i64>) {
    write_header(bytes, b'*', 1 + usize::from(number.is_some()));
    let mut record = Record { bytes, words: 0 };
    record.word(name);
    number.map(|number| record.int(number));
}

impl Journal {
    #[inline]
    pub(crate) fn write(&mut self, db: Option<usize>, private: bool, write: impl FnOnce(&mut Record<'_>)) {
        if self.recording {
            let mut record = Record { bytes: &mut self.words, words: 0 };
            write(&mut record);
            self.pending.push(Pending { db, private, words: record.words, end: self.words.len() });
        }
    }

    /// Records a change that is not the command's own, such as an expiry.
    pub(crate) fn record(&mut self, db: usize, words: &[&[u8]]) {
        self.write(Some(db), false, |record| _ = record.words(words.iter().copied()));
    }

    /// Ends a unit. If it is `atomic`, several records are made one transaction.
    #[inline]
    pub(crate) fn end_unit(&mut self, atomic: bool) {
        if !self.pending.is_empty() {
            self.append_unit(atomic);
        }
    }

    fn append_unit(&mut self, atomic: bool) {
        if self.batch_clock.replace(self.now) != Some(self.now) {
            write_command(&mut self.batch, b"@clock", Some(self.now));
        }
        let wrapped = atomic && self.pending.iter().filter(|record| !record.private).count() > 1;
        if wrapped {
            write_command(&mut self.batch, b"MULTI", None);
        }
        let mut start = 0;
        for Pending { db, words, end, .. } in self.pending.drain(..) {
            if db.is_some() && std::mem::replace(&mut self.batch_db, db) != db {
                write_command(&mut self.batch, b"SELECT", db.map(|db| db as i64));
            }
            write_header(&mut self.batch, b'*', words);
            self.batch.extend_from_slice(&self.words[start..end]);
            start = end;
        }
        if wrapped {
            write_command(&mut self.batch, b"EXEC", None);
        }
        self.words.clear();
        self.words.shrink_to(1 << 16);
        self.position += 1;
        self.batch_units += 1;
    }

    pub(crate) fn has_batch(&self) -> bool {
        self.batch_units > 0
    }

    pub(crate) fn take_batch(&mut self) -> Option<Batch> {
        let units = Some(std::mem::take(&mut self.batch_units)).filter(|&units| units > 0)?;
        (self.batch_clock, self.batch_db) = (None, None);
        Some(Batch { start: self.position - units, end: self.position, bytes: std::mem::take(&mut self.batch) })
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
