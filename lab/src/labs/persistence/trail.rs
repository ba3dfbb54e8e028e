//! How far each write has got. The engine's own files decide; this only puts names to their bytes.

use crate::disk::{Source, records};
use crate::{Halt, Node, Time};
use glasskey_drawings::label::clip_end;
use glasskey_engine::persistence::FilesView;
use glasskey_engine::resp::Request;
use glasskey_engine::{Ctx, table};
use glasskey_protocol::words;
use std::collections::VecDeque;

/// The most writes of one stage that can be shown.
pub const SHOWN: usize = 36;

pub struct Write {
    /// How many came before it.
    pub serial: usize,
    pub words: Vec<Vec<u8>>,
}

/// Whether a record changes data, and does not just frame one that does.
fn is_write(record: &records::Record) -> bool {
    let is_private = record.words.first().is_none_or(|name| name.starts_with(b"@"));
    !is_private && !["SELECT", "MULTI", "EXEC", "CONFIG"].into_iter().any(|name| record.is(name))
}

pub fn order_number(key: &[u8]) -> Option<usize> {
    let number = str::from_utf8(key.strip_prefix(b"order:")?).ok()?.parse::<u32>().ok()? as usize;
    (crate::app::order_key(number).as_bytes() == key).then_some(number)
}

impl Write {
    pub fn each(journal: &[u8]) -> impl Iterator<Item = Self> {
        records::each(journal).filter(is_write).map(|record| Self { serial: 0, words: record.words })
    }

    pub fn keys(&self) -> Vec<Vec<u8>> {
        let request: Request = self.words.iter().map(Vec::as_slice).collect();
        let keys = table::resolve(&request.args()).map(|row| row.find_keys(request.args())).unwrap_or_default();
        keys.into_iter().map(|(key, _)| key.to_vec()).collect()
    }

    /// In four columns: an order's number, `+1`, or the command's name.
    pub fn label(&self) -> String {
        let name = String::from_utf8_lossy(&self.words[0]).to_ascii_uppercase();
        match (&*name, self.words.get(1).and_then(|key| order_number(key))) {
            ("SET", Some(number @ ..10_000)) => number.to_string(),
            ("SET", Some(number)) => format!("…{:03}", number % 1000),
            ("INCR", _) => "+1".into(),
            _ => clip_end(&name, 4),
        }
    }

    pub fn text(&self) -> String {
        clip_end(&words::join(&self.words), 60)
    }
}

/// The writes at one stage.
#[derive(Default)]
pub struct Stage {
    pub count: usize,
    /// The last of them, in order.
    pub writes: VecDeque<Write>,
}

impl Stage {
    /// Takes all but the last `left` of a later stage's writes.
    fn take(&mut self, from: &mut Self, left: usize) {
        self.count += from.count.saturating_sub(left);
        from.count = from.count.min(left);
        self.writes.extend(from.writes.drain(..from.writes.len().saturating_sub(left)));
        self.writes.drain(..self.writes.len().saturating_sub(SHOWN));
    }
}

#[derive(Default)]
pub struct Trail {
    /// From the oldest stage to the newest.
    pub on_disk: Stage,
    pub in_cache: Stage,
    /// Only in memory, but in what the child is writing.
    pub forked: Stage,
    pub in_memory: Stage,
    pub lost: Stage,
    pub count: usize,
    /// When a write last went through the AOF's buffer.
    pub appended_at: Option<Time>,
    pub synced_at: Option<Time>,
    /// The span of the AOF's commands that was last in the cache, and how many writes it held.
    cached: (std::ops::Range<usize>, usize),
    last_write_at: Option<Time>,
}

pub fn is_appending(cx: &Ctx) -> bool {
    cx.settings.durability.append_only && !cx.is_writing_first_aof()
}

impl Trail {
    pub fn push(&mut self, mut write: Write, now: Time) {
        write.words.truncate(8);
        write.words.iter_mut().for_each(|word| *word = word[..word.len().min(64)].to_vec());
        write.serial = self.count;
        (self.count, self.last_write_at) = (self.count + 1, Some(now));
        self.in_memory.take(&mut Stage { count: 1, writes: [write].into() }, 0);
    }

    pub fn only_in_memory(&self) -> usize {
        self.forked.count + self.in_memory.count
    }

    pub fn begin_fork(&mut self) {
        self.forked.take(&mut self.in_memory, 0);
    }

    pub fn end_fork(&mut self, has_saved: bool) {
        if has_saved {
            self.on_disk.take(&mut self.forked, 0);
        }
        self.forked.take(&mut self.in_memory, 0);
        std::mem::swap(&mut self.forked, &mut self.in_memory);
    }

    pub fn follow(&mut self, cx: &Ctx, now: Time) {
        if is_appending(cx) {
            self.in_cache.take(&mut self.forked, 0);
            self.in_cache.take(&mut self.in_memory, 0);
            self.appended_at = self.last_write_at;
        }
        self.settle(cx.files(), now);
        if cx.unsaved_changes() == 0 && self.in_cache.count == 0 {
            self.on_disk.take(&mut self.forked, 0);
            self.on_disk.take(&mut self.in_memory, 0);
        }
    }

    /// Leaves in the cache as many writes as the unsynced end of the AOF has.
    pub fn settle(&mut self, files: FilesView<'_>, now: Time) {
        let (span, count) = &mut self.cached;
        if span.start != files.durable || span.end > files.commands.len() {
            (*span, *count) = (files.durable..files.durable, 0);
        }
        *count += records::each(&files.commands[span.end..]).filter(is_write).count();
        span.end = files.commands.len();
        if self.in_cache.count > *count {
            self.synced_at = Some(now);
        }
        self.on_disk.take(&mut self.in_cache, *count);
    }

    pub fn restart(&mut self, halt: Halt, server: &Node) {
        self.lost = Stage::default();
        if halt == Halt::PowerCut {
            self.lost.take(&mut self.in_cache, 0);
        }
        self.lost.take(&mut self.forked, 0);
        self.lost.take(&mut self.in_memory, 0);
        if server.drive.last_start.source != Source::Aof {
            self.lost.take(&mut self.in_cache, 0);
        }
        // The file that was loaded may not be the one that had them.
        let is_missing =
            |write: &Write| write.words.get(1).is_some_and(|key| write.words[0] == b"SET" && !server.has_key(key));
        let (missing, kept) = std::mem::take(&mut self.on_disk.writes).into_iter().partition(is_missing);
        self.on_disk.writes = kept;
        self.lost.writes.extend::<VecDeque<_>>(missing);
    }
}
