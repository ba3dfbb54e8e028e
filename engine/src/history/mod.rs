//! Undo and redo. Each step has the moment before it and the moment after; going to one rebuilds it in a spare server,
//! whose data is then adopted as an import's is.
//!
//! ```text
//! recording    snapshot │ SET a 1 │ (b expires) │ DEL a │      snapshot │ INCR n │
//! steps            ╰─ step ──╯             ╰─step──╯               ╰─ step ─╯
//! ```
//!
//! What the server does by itself lies between steps. Until a host asks for a history, it costs a command one test.

mod moment;
mod travel;

pub use moment::Keepsake;
pub(crate) use moment::Recording;

use crate::Ctx;
use crate::clients::ClientId;
use crate::clients::secrets::redacted;

use crate::meters::activity::line;
use crate::resp::{Args, Reply};
use crate::table::flags::{READONLY, WRITE};
use crate::table::{Row, chief_key};
use glasskey_protocol::history::{Change, LARGE_DATA, MOST_STEPS, SMALL_DATA};
use glasskey_protocol::message::Focus;
use moment::Moment;
use std::rc::Rc;

/// The most bytes in the steps' recordings, besides the one before the last grave step and a large last one.
const BUDGET: usize = 4 * SMALL_DATA;
/// A recording ends when its journal outgrows both its snapshot and this, or took so many milliseconds to run.
const LONG_JOURNAL: usize = 1 << 20;
const SLOW_JOURNAL: u64 = 1_000;
/// What programs write within this many milliseconds is one step.
const BURST: i64 = 1_000;
/// A gathering ends after so many milliseconds with no write, since the page that began it may be gone.
const LULL: i64 = 5_000;
const LONGEST_KEY: usize = 4096;

struct Step {
    before: Rc<Keepsake>,
    /// None if there was too much data.
    after: Option<Moment>,
    more: Option<u32>,
    focus: Option<Focus>,
    /// It may have destroyed much. The last such step outlasts the others, and a reload.
    is_grave: bool,
    /// Whose further writes join it.
    open_to: Option<Writer>,
    /// It has taken in later changes, for want of a moment between them.
    is_lumped: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Programs,
    /// A console that is loading a data set.
    Loader(ClientId),
}

#[derive(Default)]
pub(crate) struct History {
    pub is_on: bool,
    /// The step under way has emptied a database that had keys.
    pub has_flushed: bool,
    steps: Vec<Step>,
    /// How many of them are not undone.
    done: usize,
    /// What was left for the past.
    present: Option<Rc<Keepsake>>,
    ids: u32,
    /// How long the recording's journal took to run.
    millis: u64,
    /// The recording began with more than small data, so it was worth its snapshot and is kept until it is spent.
    is_large: bool,
    /// The last thing was a grave step or a move, so the visitor's next change is worth a large snapshot too. Without
    /// one, undoing a DEL would undo the import before it.
    is_owed: bool,
    /// The real time until which a data set is being loaded.
    gathering: Option<i64>,
}

impl History {
    fn last_grave(&self) -> Option<usize> {
        self.steps[..self.done].iter().rposition(|step| step.is_grave)
    }

    fn size(&self) -> usize {
        let spared = self.last_grave().map(|index| Rc::as_ptr(&self.steps[index].before.moment.recording));
        let last = self.steps.last().map(|step| &step.before.moment.recording);
        let large = last.filter(|recording| recording.snapshot.len() > SMALL_DATA).map(Rc::as_ptr);
        let moments = self.steps.iter().flat_map(|step| [Some(&step.before.moment), step.after.as_ref()]).flatten();
        let mut recordings: Vec<_> = moments.map(|moment| &moment.recording).collect();
        recordings.dedup_by_key(|recording| Rc::as_ptr(recording));
        recordings
            .iter()
            .filter(|recording| ![spared, large].contains(&Some(Rc::as_ptr(recording))))
            .map(|recording| recording.size())
            .sum()
    }

    /// Only in the present. The last grave step stays, and takes in the steps that go after it.
    fn trim(&mut self) {
        while self.steps.len() > MOST_STEPS || (self.steps.len() > 2 && self.size() > BUDGET) {
            if self.last_grave() == Some(0) {
                let (next, grave) = (self.steps.remove(1), &mut self.steps[0]);
                grave.more = grave.more.zip(next.more).map(|(own, more)| own.saturating_add(more).saturating_add(1));
                (grave.after, grave.is_lumped) = (None, true);
            } else {
                self.steps.remove(0);
            }
            self.done -= 1;
        }
    }

    /// Adds a change to the last step.
    fn extend(&mut self, after: Option<Moment>, is_apart: bool) {
        if let Some(last) = self.steps.last_mut() {
            let counts = is_apart || last.before.change != Change::DataSet;
            (last.after, last.more) = (after, last.more.map(|more| more.saturating_add(counts.into())));
            last.is_lumped |= is_apart;
        }
    }

    pub fn clear(&mut self) {
        *self = Self { ids: self.ids, ..Self::default() };
    }
}

fn describe(row: &Row, words: &Args<'_>, db: usize) -> (String, Option<Focus>) {
    let key = chief_key(&row.find_keys(words.clone())).filter(|key| key.len() <= LONGEST_KEY);
    (line(&mut redacted(row, words.clone())), key.map(|key| row.focus(db, Some(key))))
}

impl Ctx {
    /// Calls a client's command and ends its unit, as a step if it changes anything. True if that moved the offset.
    #[inline(never)]
    pub(crate) fn call_as_step(&mut self, row: &'static Row, words: Args<'_>, out: &mut Reply, atomic: bool) -> bool {
        let (db, client) = (self.db, self.clients.current());
        let queue = client.due_at(row);
        let flushes = |row: &Row| matches!(row.name, "flushall" | "flushdb");
        let chief = queue.iter().find(|(row, _)| flushes(row)).or_else(|| queue.iter().find(|(row, _)| row.is(WRITE)));
        let queued = chief.map(|(row, words)| describe(row, &words.args(), db));
        let writer = match self.history.gathering {
            _ if client.label.is_none() => Some(Writer::Programs),
            Some(until) if self.real < until => Some(Writer::Loader(client.id)),
            _ => None,
        };
        let (chief, changes) = (chief.map_or(row, |(row, _)| row), self.journal.own_records);
        let may_write = || chief.is(WRITE) || matches!(chief.name, "eval" | "evalsha" | "fcall");
        let is_owed = self.history.is_owed && writer != Some(Writer::Programs) && may_write();
        let before = self.begin_step(flushes(chief) || is_owed);
        self.call(row, words.clone(), out);
        let moved = self.journal.end_unit(atomic);
        if self.journal.own_records == changes || row.is(READONLY) {
            self.tend_recording();
            return moved;
        }
        let is_grave = self.history.has_flushed;
        let writer = writer.filter(|_| !is_grave);
        let is_loading = matches!(writer, Some(Writer::Loader(_)));
        if is_loading {
            self.history.gathering = Some(self.real + LULL);
        }
        let is_open = |last: &Step| {
            last.open_to == writer && (is_loading || (0..BURST).contains(&(self.real - last.before.time)))
        };
        if writer.is_some() && self.history.present.is_none() && self.history.steps.last().is_some_and(is_open) {
            self.tend_recording();
            self.history.extend(self.moment(), false);
            return moved;
        }
        if is_grave {
            // The moments that follow should not have to load all that was flushed.
            self.journal.recording = None;
        }
        let about = queued.map(|(line, focus)| (format!("MULTI {line} … EXEC"), focus));
        let about = about.unwrap_or_else(|| describe(row, &words, db));
        self.end_step(before, if is_loading { Change::DataSet } else { Change::Command }, about, is_grave, writer);
        moved
    }

    /// The moment before a change, if it can be had. Only a weighty one is worth a large snapshot.
    pub(crate) fn begin_step(&mut self, is_weighty: bool) -> Option<Moment> {
        self.history.has_flushed = false;
        if is_weighty && self.history.is_on && self.journal.recording.is_none() && self.keyspace.memory() <= LARGE_DATA
        {
            self.begin_recording();
        }
        self.moment()
    }

    /// Ends a step that is no command.
    pub(crate) fn end_change(&mut self, before: Option<Moment>, change: Change) {
        if change == Change::Import {
            self.journal.recording = None;
        }
        if self.history.is_on {
            let is_grave = matches!(change, Change::Import | Change::ClockJump);
            self.end_step(before, change, Default::default(), is_grave, None);
        }
    }

    fn end_step(
        &mut self,
        before: Option<Moment>,
        change: Change,
        (line, focus): (String, Option<Focus>),
        is_grave: bool,
        open_to: Option<Writer>,
    ) {
        self.drop_future();
        self.history.is_owed |= is_grave;
        self.tend_recording();
        let after = self.moment();
        let Some(before) = before else { return self.history.extend(after, true) };
        let before = self.keepsake(before, change, line);
        self.history.steps.push(Step { before, after, more: Some(0), focus, is_grave, open_to, is_lumped: false });
        self.history.done += 1;
        self.history.trim();
    }

    fn keepsake(&mut self, moment: Moment, change: Change, line: String) -> Rc<Keepsake> {
        self.history.ids += 1;
        Rc::new(Keepsake { id: self.history.ids + 2, time: self.real, change, line, moment })
    }

    /// Makes this the present, in which blocked clients are served again.
    fn drop_future(&mut self) {
        self.version += 1;
        self.history.steps.truncate(self.history.done);
        if self.history.present.take().is_some() {
            (0..crate::DATABASES).for_each(|db| self.blocking.signal_all(db));
        }
    }

    /// Begins or ends a recording as the data's size asks. The margin keeps data at the limit from doing both all the time.
    pub(crate) fn tend_recording(&mut self) {
        let is_spent = |recording: &Rc<Recording>| {
            recording.journal.borrow().len() > LONG_JOURNAL.max(recording.snapshot.len())
                || self.history.millis > SLOW_JOURNAL
        };
        let size = self.keyspace.memory();
        let most = if self.history.is_large { LARGE_DATA } else { SMALL_DATA + SMALL_DATA / 4 };
        if size > most || self.journal.recording.as_ref().is_some_and(is_spent) {
            self.journal.recording = None;
        }
        if self.history.is_on && self.journal.recording.is_none() && size <= SMALL_DATA {
            self.begin_recording();
        }
        self.history.is_owed &= self.journal.recording.is_none() && size <= LARGE_DATA;
    }
}
