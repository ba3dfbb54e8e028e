//! What the server measures about itself: how long commands take, how they fail, and which keys are hot.
//!
//! Reading the stopwatch is dear in wasm, so the reading that ends one command also begins the next.

pub(crate) mod activity;
pub mod calls;
pub mod histogram;
pub mod hot_keys;
pub(crate) mod sampling;
pub mod slow_log;
pub mod spikes;

use crate::Ctx;
use crate::context::Stats;
use crate::error::Error;
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::{FAST, SKIP_SLOWLOG};

#[derive(Default)]
pub struct Meters {
    pub calls: calls::Calls,
    pub slow_log: slow_log::SlowLog,
    pub spikes: spikes::Spikes,
    pub hot_keys: Option<hot_keys::HotKeys>,
    pub(crate) activity: Option<Box<activity::Activity>>,
    /// Nobody will ask what this server measured.
    pub(crate) is_off: bool,
    /// The most that the data has taken.
    pub peak_data: usize,
    /// The stopwatch at start-up.
    pub started: u64,
    /// The microseconds spent on commands and background work.
    pub busy: u64,
    /// The seed at start-up, which names this run.
    pub run: u32,
    /// The stopwatch when it was last read.
    pub(crate) lap: u64,
    /// A command that takes this many microseconds concerns the slow log, the latency monitor, HOTKEYS or the page.
    notable: u64,
    /// The time and the count of commands at two moments, at least a second apart.
    marks: [(i64, u64); 2],
    /// The last error counted, if a script was given it.
    script_error: Option<Error>,
    /// How long DEBUG SLEEP has slept in the command under way, in milliseconds.
    pub(crate) slept: i64,
}

impl Ctx {
    pub(crate) fn start_meters(&mut self) {
        (self.meters.started, self.meters.run) = ((self.stopwatch)(), self.settings.limits.seed);
        self.tune_meters();
    }

    /// Follows a change to what is being watched for.
    pub(crate) fn tune_meters(&mut self) {
        let slow = self.settings.slow_log_threshold.cast_unsigned();
        let spike = Some(self.settings.spike_threshold.saturating_mul(1000)).filter(|&micros| micros > 0);
        let hot = self.meters.hot_keys.as_ref().is_some_and(|hot| hot.is_active(self.now));
        self.meters.notable =
            if hot || self.meters.activity.is_some() { 0 } else { slow.min(spike.unwrap_or(u64::MAX)) };
    }

    /// The host has called in, so the time since the last reading was nobody's.
    pub(crate) fn wake_meters(&mut self) {
        self.meters.lap = (self.stopwatch)();
        let latest = self.meters.marks[1];
        if self.real.abs_diff(latest.0) >= 1000 {
            let mark = (self.real, self.stats.commands);
            self.meters.marks = [if latest.0 == 0 { mark } else { latest }, mark];
        }
    }

    /// Commands a second, lately.
    pub fn command_rate(&self) -> u64 {
        let (when, commands) = self.meters.marks[0];
        self.stats.commands.saturating_sub(commands) * 1000 / self.real.abs_diff(when).max(1000)
    }

    /// The reading at which a command begins. A script may have been busy since the last one.
    #[inline]
    pub(crate) fn begin_measure(&self) -> u64 {
        if self.scripts.running { (self.stopwatch)() } else { self.meters.lap }
    }

    /// The microseconds since an earlier reading.
    #[inline]
    fn end_lap(&mut self, since: u64) -> u64 {
        let reading = (self.stopwatch)();
        self.meters.busy += reading.saturating_sub(std::mem::replace(&mut self.meters.lap, reading));
        reading.saturating_sub(since)
    }

    /// Counts a command that has run and replied `reply_size` bytes. One that blocked is counted when its wait ends.
    #[inline]
    pub(crate) fn end_measure(&mut self, row: &Row, words: &Args<'_>, began: u64, reply_size: usize) {
        if self.replaying || self.meters.is_off {
            return;
        }
        let micros = self.end_lap(began);
        self.meters.peak_data = self.meters.peak_data.max(self.keyspace.memory());
        if self.wait.is_none() {
            self.count_call(row, micros);
            if micros >= self.meters.notable {
                self.note_call(row, words, micros, reply_size);
            }
        } else {
            self.note_activity(row, words, micros);
        }
    }

    #[inline]
    pub(crate) fn count_call(&mut self, row: &Row, micros: u64) {
        self.stats.commands += 1;
        let calls = self.meters.calls.of(row);
        calls.count += 1;
        calls.micros += micros;
        if self.settings.latency_tracking {
            calls.histogram.add(micros);
        }
    }

    #[cold]
    fn note_call(&mut self, row: &Row, words: &Args<'_>, micros: u64, reply_size: usize) {
        if micros >= self.settings.slow_log_threshold.cast_unsigned() && !row.is(SKIP_SLOWLOG) {
            self.log_slow(row, words, micros);
        }
        self.note_spike(if row.is(FAST) { "fast-command" } else { "command" }, micros);
        self.note_hot_keys(row, words, micros, reply_size);
        self.note_activity(row, words, micros);
    }

    /// Ends a stretch of the server's own work, which the latency monitor knows as `event`.
    pub(crate) fn end_chore(&mut self, event: &'static str) {
        let micros = self.end_lap(self.meters.lap);
        self.note_spike(event, micros);
    }

    /// Counts a command that ran and ended in an error.
    #[cold]
    pub(crate) fn count_failure(&mut self, row: &Row, error: &Error) {
        self.meters.calls.of(row).failed += 1;
        // A script that ends with the error of a command that it called has not made a second one.
        let inner = self.meters.script_error.take().filter(|_| row.group.name == "scripting");
        if !inner.is_some_and(|inner| error.text().starts_with(inner.text())) {
            self.count_error(error);
        }
    }

    /// Counts a command that was refused before it ran.
    #[cold]
    pub(crate) fn count_rejection(&mut self, row: Option<&Row>, error: &Error) {
        if let Some(row) = row {
            self.meters.calls.of(row).rejected += 1;
        }
        self.count_error(error);
    }

    fn count_error(&mut self, error: &Error) {
        self.meters.calls.count_error(error);
        self.meters.script_error = self.scripts.running.then(|| error.clone());
    }

    /// Time stands still for a whole command or transaction, and then catches up with DEBUG SLEEP.
    #[inline]
    pub(crate) fn catch_up(&mut self) {
        if self.meters.slept != 0 {
            let slept = std::mem::take(&mut self.meters.slept);
            self.set_time(self.now + slept);
        }
    }

    pub(crate) fn reset_stats(&mut self) {
        self.turns.uncounted += self.stats.commands;
        self.stats = Stats { changes: self.stats.changes, ..Stats::default() };
        self.meters.calls.reset();
        self.meters.marks = [(self.real, 0); 2];
    }
}
