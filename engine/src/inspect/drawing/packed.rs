//! What the drawings of the compact encodings share: what a command names, the limits, and a window of entries.

use super::{Moment, Subject};
use crate::commands::list::Call;
use crate::inspect::living;
use crate::number::{parse_double, parse_int};
use crate::table;
use crate::types::quicklist::Fill;
use crate::types::{Element, Listpack, ValueRef};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::packed::{Entry, Fate, Limit, Measure, Offer, Pack, Piece};
use glasskey_protocol::view::Excerpt;
use std::ops::Range;

/// The bytes that are sent of one string: as many as a compact set or hash allows by default.
pub const EXCERPT: usize = 64;
/// A value of up to this many bytes is copied before an edit, so that the edit can be told entry by entry.
pub const COMPARED: usize = 128 << 10;
/// Of the entries that a command removed from the window, this many rows are shown.
const MOST_REMOVED: usize = 6;

impl<'a> Subject<'a> {
    fn own_key(&self) -> &'a [u8] {
        self.query.key.as_ref().map_or(&[], |key| key)
    }

    pub(super) fn list_call(&self, len: usize) -> Option<Call<'a>> {
        Call::parse(self.command, self.words.clone(), self.own_key(), len)
    }

    /// Whether the command changes a collection where it lies, if it changes it at all, instead of storing a new one.
    pub(super) fn edits_in_place(&self) -> bool {
        let group = table::find_full(self.command.as_bytes()).map_or("", |row| row.group.name);
        let is_own = matches!(group, "list" | "set" | "hash" | "sorted-set") || self.command == "geoadd";
        is_own && !self.command.ends_with("store")
    }

    /// The members or fields that the command looks up, in turn, each followed by its value if the command sets one.
    /// The number is the words to each.
    fn rows_named(&self) -> Option<(crate::resp::Args<'a>, usize)> {
        let mut words = self.words.clone();
        words.split(2)?;
        let stride = match self.command {
            "sadd" | "srem" | "sismember" | "smismember" | "hget" | "hmget" | "hexists" | "hstrlen" | "hdel"
            | "zrem" | "zscore" | "zmscore" => 1,
            "hset" | "hmset" | "hsetnx" => 2,
            "zrank" | "zrevrank" | "hincrby" | "hincrbyfloat" => return Some((words.split(1)?, 1)),
            "smove" | "zincrby" => words.next().map(|_| 1)?,
            "zadd" => words.find(|word| parse_double(word).is_some()).map(|_| 2)?,
            command if command.starts_with('h') && command != "hscan" => {
                words.find(|word| word.eq_ignore_ascii_case(b"fields"))?;
                let (count, stride) = (usize::try_from(words.int().ok()?).ok()?, 1 + usize::from(command == "hsetex"));
                return Some((words.split(count.checked_mul(stride)?)?, stride));
            }
            _ => return None,
        };
        Some((words, stride))
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let (words, stride) = self.rows_named().unwrap_or((Default::default(), 1));
        words.step_by(stride)
    }

    /// The element that LMOVE is about to take.
    pub(super) fn in_transit(&self, call: &Call) -> Option<Element<'a>> {
        let Call::Receive { source, taken, .. } = *call else { return None };
        let ValueRef::List(list) = living(self.cx, self.query.db as usize, source)?.value() else { return None };
        list.peek(taken)
    }

    /// What the command is about to add.
    pub(super) fn offer(&self) -> Option<Offer> {
        let Moment::Before = self.moment else { return None };
        let mut offer = Offer::default();
        let mut take = |string: &[u8], is_row: bool| {
            offer.count += u32::from(is_row);
            offer.size += string.len() as u64;
            offer.longest = offer.longest.max(string.len() as u32);
            if offer.word.is_none() && parse_int(string).is_none() {
                offer.word = Some(Excerpt::cut(string, EXCERPT));
            }
        };
        match self.list_call(0) {
            Some(Call::Push(_, values)) => values.for_each(|value| take(value, true)),
            Some(Call::Set(_, value) | Call::Insert { value, .. }) => take(value, true),
            Some(call) => take(&self.in_transit(&call)?.text(), true),
            None if self.command == "zadd" => self.names().for_each(|member| take(member, true)),
            None => {
                let (words, stride) = self.rows_named()?;
                words.enumerate().for_each(|(nth, word)| take(word, nth % stride == 0));
            }
        }
        Some(offer)
    }

    /// How many rows of `pack` fill so many lines of the drawing, at 22 pixels to a byte and 11 bytes at most to an entry.
    pub(super) fn rows_in(&self, lines: usize, pack: &Listpack, columns: usize) -> usize {
        let per_line = (self.query.room as usize).clamp(290, 1500) / 22;
        let cells = columns * (pack.size() - Listpack::OVERHEAD).div_ceil(pack.len().max(1)).clamp(2, 11);
        let rows = if cells > per_line { lines / columns } else { (per_line / cells * lines).min(200 / cells) };
        // The header, the end and the stretches outside the window take room too.
        let rows = rows.saturating_sub(12 / cells).max(2);
        // Saying that one row is left out takes as much room as the row.
        rows + usize::from(pack.len() / columns == rows + 1)
    }
}

pub fn limit(setting: &str, measure: Measure, used: usize, most: usize) -> Limit {
    Limit { setting: setting.into(), value: most as i64, measure, used: used as u64, most: most as u64 }
}

/// The limits that `fill` puts on a listpack of `len` elements and `size` bytes. The one that was configured is first.
pub fn list_limits(subject: &Subject, fill: Fill, len: usize, size: usize) -> Vec<Limit> {
    let value = subject.cx.settings.limits.list_max_listpack_size.into();
    let of = |measure, used, most| Limit { value, ..limit("list-max-listpack-size", measure, used, most) };
    let count = fill.entries.map(|most| of(Measure::Count, len, most.into()));
    count.into_iter().chain([of(Measure::Size, size, fill.bytes)]).collect()
}

/// Gathers a listpack's entries in order, and sums up those outside a window of rows.
pub struct Pieces {
    pieces: Vec<Piece>,
    window: Range<usize>,
    /// The rows that have begun, of those that are there now and of those removed from the window.
    rows: usize,
    removed: usize,
    is_shown: bool,
}

impl Pieces {
    pub fn new(window: Range<usize>) -> Self {
        Self { pieces: Vec::new(), window, rows: 0, removed: 0, is_shown: false }
    }

    /// Adds the entry at `at`.
    pub fn entry(&mut self, fate: Fate, pack: &Listpack, at: usize, column: usize) {
        if column == 0 && fate == Fate::Removed {
            let is_inside = (self.window.start..=self.window.end).contains(&self.rows);
            self.removed += usize::from(is_inside);
            self.is_shown = is_inside && self.removed <= MOST_REMOVED;
        } else if column == 0 {
            self.is_shown = self.window.contains(&self.rows);
            self.rows += 1;
        }
        let (layout, rows) = (pack.layout(at), u32::from(column == 0));
        if !self.is_shown {
            return self.stretch(fate, rows, layout.size());
        }
        let (tag, rest) = pack.as_bytes()[at..][..layout.size()].split_at(layout.tag);
        let (data, back) = rest.split_at(layout.data);
        let integer = if let Element::Int(number) = pack.get(at) { Some(number) } else { None };
        let (tag, data, back) = (Bytes::from(tag), Excerpt::cut(data, EXCERPT), Bytes::from(back));
        let entry = Some(Entry { column: column as u8, tag, data, back, integer });
        self.pieces.push(Piece { fate, rows, size: layout.size() as u32, entry });
    }

    /// Of neighbouring stretches only the totals and the first to change matter, so each fate has at most two.
    fn stretch(&mut self, fate: Fate, rows: u32, size: usize) {
        let run = self.pieces.iter().rev().take_while(|piece| piece.entry.is_none()).count();
        let start = self.pieces.len() - if run > 1 { run - 1 } else { run };
        match self.pieces[start..].iter_mut().find(|piece| piece.fate == fate) {
            Some(piece) => (piece.rows, piece.size) = (piece.rows + rows, piece.size + size as u32),
            None if size > 0 => self.pieces.push(Piece { fate, rows, size: size as u32, entry: None }),
            None => {}
        }
    }

    pub fn finish(self, pack: &Listpack, old: Option<&Listpack>) -> Pack {
        let header = |pack: &Listpack| Bytes::from(&pack.as_bytes()[..Listpack::FIRST]);
        let (first, shown) = (self.window.start as u32, self.window.len() as u32);
        Pack {
            header: header(pack),
            old_header: old.map(header).unwrap_or_default(),
            pieces: self.pieces,
            first,
            shown,
        }
    }
}

/// A window onto a listpack as it is.
pub fn window(pack: &Listpack, columns: usize, rows: Range<usize>) -> Pack {
    let (mut pieces, mut at) = (Pieces::new(rows.clone()), pack.seek(rows.start * columns));
    pieces.stretch(Fate::Kept, rows.start as u32, at - Listpack::FIRST);
    pieces.rows = rows.start;
    for nth in 0..rows.len() * columns {
        pieces.entry(Fate::Kept, pack, at, nth % columns);
        at = pack.next(at);
    }
    pieces.stretch(Fate::Kept, (pack.len() / columns - rows.end) as u32, pack.end() - at);
    pieces.finish(pack, None)
}
