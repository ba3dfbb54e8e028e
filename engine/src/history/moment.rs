//! A state that the server was once in: a snapshot, and so much of the journal that followed it.

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::persistence::Loaded;
use crate::rdb::Writer;
use crate::snapshot::{self, Origin, SliceWriter};
use crate::{Ctx, DATABASES};
use glasskey_protocol::history::{Change, SMALL_DATA};
use std::cell::RefCell;
use std::rc::Rc;

const FORMAT: u64 = 1;

/// Many moments share one.
pub(crate) struct Recording {
    pub(super) snapshot: Vec<u8>,
    pub(super) journal: RefCell<Vec<u8>>,
}

impl Recording {
    /// False if there is no room for them.
    pub fn append(&self, records: &[u8]) -> bool {
        let mut journal = self.journal.borrow_mut();
        let fits = journal.len() + records.len() <= 2 * SMALL_DATA;
        if fits {
            journal.extend_from_slice(records);
        }
        fits
    }

    pub(super) fn size(&self) -> usize {
        self.snapshot.len() + self.journal.borrow().len()
    }
}

#[derive(Clone)]
pub(crate) struct Moment {
    pub(super) recording: Rc<Recording>,
    length: usize,
    /// As a snapshot keeps it.
    clock: [i64; 3],
    /// What that clock showed.
    time: i64,
}

/// A moment and what ended it, for a host to store.
pub struct Keepsake {
    /// A later one has a higher number.
    pub id: u32,
    /// When it ended, in real time.
    pub time: i64,
    pub(super) change: Change,
    pub(super) line: String,
    pub(super) moment: Moment,
}

impl Keepsake {
    /// RDB lengths: the format, the change, the real time, the clock's time and its anchor's three numbers. Then RDB
    /// strings: the command, a snapshot as one slice, and a journal.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Moment { recording, length, clock, time } = &self.moment;
        let mut bytes = Vec::with_capacity(recording.snapshot.len() + length + self.line.len() + 100);
        let mut writer = Writer::new(&mut bytes, false);
        writer.length(FORMAT);
        for number in [self.change as i64, self.time, *time].into_iter().chain(*clock) {
            writer.length(number.cast_unsigned());
        }
        for text in [self.line.as_bytes(), &recording.snapshot, &recording.journal.borrow()[..*length]] {
            writer.string(text);
        }
        bytes
    }

    /// None if it is damaged, or in a newer format. The id must be 1 or 2, which an engine never gives out.
    pub fn from_bytes(id: u32, bytes: &[u8]) -> Option<Self> {
        use Change::*;
        let mut reader = snapshot::reader(bytes);
        reader.length().ok().filter(|&format| format == FORMAT)?;
        let mut number = || reader.length().ok().map(u64::cast_signed);
        let (code, ended, time) = (number()?, number()?, number()?);
        let change = [Command, Import, ClockJump, Earlier].into_iter().find(|&change| change as i64 == code)?;
        let clock = [number()?, number()?, number()?];
        let mut text = || reader.string().ok().map(|text| text.into_owned());
        let (line, snapshot, journal) = (String::from_utf8(text()?).ok()?, text()?, text()?);
        let (length, recording) = (journal.len(), Rc::new(Recording { snapshot, journal: journal.into() }));
        Some(Self { id, time: ended, change, line, moment: Moment { recording, length, clock, time } })
    }
}

impl Ctx {
    /// Takes a snapshot in one go, and has the journal follow it. Only between units.
    pub(super) fn begin_recording(&mut self) {
        let mut slice = SliceWriter::first(self, false);
        for number in 0..DATABASES {
            let keys = self.keyspace.keys(number);
            keys.iter().for_each(|object| slice.key(Origin { number, keys: keys.len() }, object));
        }
        let mut snapshot = slice.take(true).bytes;
        snapshot.shrink_to_fit();
        self.journal.copy_to(Rc::new(Recording { snapshot, journal: RefCell::default() }));
        (self.history.millis, self.history.is_large) = (0, self.keyspace.memory() > SMALL_DATA);
    }

    /// None without a recording.
    pub(super) fn moment(&self) -> Option<Moment> {
        let recording = self.journal.recording.clone()?;
        let length = recording.journal.borrow().len();
        Some(Moment { recording, length, clock: self.clock.saved(self.real), time: self.now })
    }

    /// Takes on all that a moment had, or changes nothing. Each key gets the time to live that it had then.
    pub(super) fn return_to(&mut self, Moment { recording, length, clock, time }: &Moment) -> Result<()> {
        // A fast clock goes on from where it was, as if it had not raced meanwhile.
        let clock = Clock::restore(if clock[2] > 1 { [self.real, clock[1], clock[2]] } else { *clock })?;
        let mut past = self.spare();
        past.reset_settings();
        past.load_slice(&recording.snapshot)?;
        past.replay(recording.journal.borrow().get(..*length).ok_or(Error::new("ERR the history is cut short"))?)?;
        past.postpone_keys(clock.read(self.real).saturating_sub(*time));

        let muted = std::mem::replace(&mut self.journal.muted, Sink::ALL);
        self.set_clock(clock);
        self.run_at(self.real);
        self.scripts.functions = std::mem::take(&mut past.scripts.functions);
        self.take_keys(&mut past, true);
        self.take_settings(&past.settings);
        self.take_users(&mut past.acl);
        self.restart_logs(Loaded { kept: 0, expired: 0 });
        self.witness.forget();
        self.stats.changes += 1;
        (self.journal.muted, self.journal.recording) = (muted, None);
        self.journal.position += 1;
        Ok(())
    }
}
