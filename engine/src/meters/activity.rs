//! The commands that have lately run, for the page's monitor. They are noted only while it keeps asking.

use super::sampling::{Lease, Sampler};
use crate::Ctx;
use crate::clients::secrets::redacted;
use crate::resp::Args;
use crate::table::Row;
use glasskey_protocol::view::{ActivityQuery, ActivityView, Ran};
use glasskey_protocol::words::quote;
use std::collections::VecDeque;

const MOST_CALLS: usize = 300;
const MOST_SLOW: usize = 128;
const UNSAMPLED: u32 = 64;
const WORD_BYTES: usize = 100;
const LINE_BYTES: usize = 200;

#[derive(Default)]
pub struct Activity {
    began: i64,
    lease: Lease,
    total: u64,
    calls: VecDeque<Ran>,
    sampler: Sampler,
}

impl Ctx {
    pub(crate) fn view_activity(&mut self, query: &ActivityQuery) -> ActivityView {
        let now = self.real;
        let activity =
            self.meters.activity.get_or_insert_with(|| Box::new(Activity { began: now, ..Activity::default() }));
        activity.lease.renew(now, query.lease);
        let after = if query.began == activity.began { query.after } else { 0 };
        let slow = &self.meters.slow_log.entries;
        let view = ActivityView {
            began: activity.began,
            total: activity.total,
            calls: activity.calls.iter().filter(|call| call.serial > after).cloned().collect(),
            slow: slow.iter().take(if query.slow { MOST_SLOW } else { 0 }).map(|entry| entry.shown.clone()).collect(),
            slow_len: slow.len() as u32,
            threshold: self.settings.slow_log_threshold,
        };
        self.tune_meters();
        view
    }

    /// A command that blocks is noted when it begins to wait, as MONITOR does.
    #[cold]
    pub(super) fn note_activity(&mut self, row: &Row, words: &Args<'_>, micros: u64) {
        if self.meters.activity.take_if(|activity| activity.lease.has_lapsed(self.real)).is_some() {
            self.tune_meters();
        }
        let Some(activity) = self.meters.activity.as_mut().filter(|_| !self.clients.rerunning) else { return };
        activity.total += 1;
        let typed = self.clients.current().label.is_some() && !self.scripts.running;
        if !activity.sampler.takes(self.real, row, typed, UNSAMPLED) {
            return;
        }
        let serial = activity.total;
        let call = self.describe_call(serial, row, words, micros);
        if let Some(Activity { calls, .. }) = self.meters.activity.as_deref_mut() {
            calls.drain(..calls.len().saturating_sub(MOST_CALLS - 1));
            calls.push_back(call);
        }
    }

    pub(super) fn describe_call(&self, serial: u64, row: &Row, words: &Args<'_>, micros: u64) -> Ran {
        let client = self.clients.current();
        Ran {
            serial,
            time: self.now,
            micros,
            client: self.clients.peer(client.id),
            name: String::from_utf8_lossy(start(&client.name)).into(),
            db: self.db as u32,
            line: line(&mut redacted(row, words.clone())),
            scripted: self.scripts.running,
            blocked: self.wait.is_some(),
        }
    }
}

/// The start of a command, as it would be typed.
pub(crate) fn line(words: &mut dyn Iterator<Item = &[u8]>) -> String {
    let mut line = String::new();
    for word in words {
        if line.len() > LINE_BYTES {
            line.push_str("… ");
            break;
        }
        line.push_str(&quote(start(word)));
        line.push_str(if word.len() > WORD_BYTES { "… " } else { " " });
    }
    line.pop();
    line
}

/// The first bytes of a word, without half a character.
fn start(word: &[u8]) -> &[u8] {
    let continues = |end: usize| word.get(end).is_some_and(|byte| byte & 0xc0 == 0x80);
    let end = (WORD_BYTES - 3..=WORD_BYTES).rfind(|&end| !continues(end)).unwrap_or(WORD_BYTES);
    &word[..end.min(word.len())]
}
