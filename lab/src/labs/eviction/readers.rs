//! An application that uses each cache in the usual way: it reads an item, and stores it if it was missing.

use super::Mirror;
use crate::line::Heard;
use crate::network::Socket;
use crate::{Io, News, Program, Time};
use glasskey_engine::Value;

/// The size of an item, in bytes.
pub const ITEM: usize = 1000;
const HOT: usize = 30;
/// Hot sets lie below this item, the long tail below the next, and what a scan reads above that.
const FIRST_COLD: usize = 300;
const FIRST_SCANNED: usize = 1_000;
const ITEMS: usize = 3_000;
/// How long a shifting set stays.
pub const SEASON: Time = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Hot,
    Scan,
    Shifting,
}

impl Pattern {
    pub const ALL: [Self; 3] = [Self::Hot, Self::Scan, Self::Shifting];
}

#[derive(Clone, Copy, Default)]
pub struct Use {
    pub last: Time,
    /// Since the cache last lacked it.
    pub reads: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub hits: u32,
    pub reads: u32,
}

impl Tally {
    /// In hundredths, over the reads since an earlier tally.
    pub fn rate_since(self, earlier: Self) -> Option<u32> {
        ((self.hits - earlier.hits) * 100).checked_div(self.reads - earlier.reads)
    }
}

/// What the application has seen of one cache.
#[derive(Clone, Default)]
pub struct Record {
    pub tally: Tally,
    pub refusals: u32,
    /// By item.
    pub uses: Vec<Use>,
}

pub struct Readers {
    pub pattern: Pattern,
    pub records: Vec<Record>,
    /// The item that a GET is for. A SET has none.
    lines: Mirror<Option<usize>>,
    season: usize,
    season_ends: Time,
    scanned: usize,
    due: Time,
}

pub fn item_of(key: &[u8]) -> Option<usize> {
    str::from_utf8(key.strip_prefix(b"item:")?)
        .ok()?
        .parse()
        .ok()
        .filter(|&item: &u16| usize::from(item) < ITEMS)
        .map(usize::from)
}

impl Readers {
    pub fn new(caches: usize) -> Self {
        let records = vec![Record { uses: vec![Use::default(); ITEMS], ..Record::default() }; caches];
        Self {
            pattern: Pattern::Hot,
            records,
            lines: Mirror::new(caches),
            season: 0,
            season_ends: 0,
            scanned: 0,
            due: 0,
        }
    }

    pub fn is_hot(&self, item: usize) -> bool {
        item / HOT == self.season
    }

    pub fn season(&self) -> usize {
        self.season
    }

    fn next_item(&mut self, io: &mut Io<'_>) -> usize {
        if self.pattern == Pattern::Shifting && io.now() >= self.season_ends {
            (self.season, self.season_ends) = ((self.season + 1) % (FIRST_COLD / HOT), io.now() + SEASON);
        }
        match (self.pattern, io.random().below(100)) {
            (Pattern::Scan, ..60) => {
                self.scanned = (self.scanned + 1) % (ITEMS - FIRST_SCANNED);
                FIRST_SCANNED + self.scanned
            }
            (Pattern::Hot, ..20) | (Pattern::Shifting, ..5) => {
                FIRST_COLD + io.random().below(FIRST_SCANNED - FIRST_COLD)
            }
            _ => self.season * HOT + io.random().below(HOT),
        }
    }

    /// Every second item has a long life, so that the volatile policies have something to choose from.
    fn store(&mut self, io: &mut Io<'_>, cache: usize, item: usize) {
        let words =
            ["SET", &format!("item:{item}"), &format!("{:ITEM$}", "value"), "EX", &(600 + item % 300).to_string()];
        self.lines.0[cache].send(io, &words[..if item.is_multiple_of(2) { 5 } else { 3 }], None);
    }
}

impl Program for Readers {
    fn start(&mut self, io: &mut Io<'_>) {
        self.lines.reset();
        self.due = io.now();
    }

    fn hear(&mut self, io: &mut Io<'_>, socket: Socket, news: News<'_>) {
        let Some((cache, heard)) = self.lines.hear(socket, news) else { return };
        for heard in heard {
            let record = &mut self.records[cache];
            match heard {
                Heard::Reply(Some(item), reply) => {
                    let is_hit = matches!(reply, Value::Bulk(_));
                    record.tally = Tally { hits: record.tally.hits + u32::from(is_hit), reads: record.tally.reads + 1 };
                    let reads = if is_hit { record.uses[item].reads + 1 } else { 1 };
                    record.uses[item] = Use { last: io.now(), reads };
                    if !is_hit {
                        self.store(io, cache, item);
                    }
                }
                Heard::Reply(None, Value::Error(error)) if error.starts_with(b"OOM") => record.refusals += 1,
                _ => {}
            }
        }
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.due)
    }

    fn tick(&mut self, io: &mut Io<'_>) {
        if io.pace(&mut self.due) {
            let item = self.next_item(io);
            self.lines.send(io, &["GET", &format!("item:{item}")], Some(item));
        }
    }
}
