//! A string as bits: a window of bytes, or a map of how many bits are set where.

mod census;
mod trace;

pub use census::Census;

use super::{Moment, Subject};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::bitmap::{BitmapView, Form, Stretch, month_of};
use glasskey_protocol::resp::Value;
use std::ops::Range;

const STRETCHES: usize = 64;
const MAP_ROWS: usize = 16;
/// A string longer than this opens as a map, unless a console's command names a place in it.
const LONG: usize = 256;
/// One no longer than this needs no overview.
const BRIEF: usize = 8;
/// A month has at most 31 days.
const MONTH: usize = 4;
/// A shorter string is counted afresh at each look, in a few microseconds.
const WORTH_KEEPING: usize = 64 << 10;

/// Those of the bytes in a window that exist.
pub fn part<'a>(string: &'a [u8], window: &Range<usize>) -> &'a [u8] {
    &string[window.start.min(string.len())..window.end.min(string.len())]
}

/// As [`Subject::window`], in whole rows.
pub fn window(subject: &Subject, columns: usize, rows: usize, len: usize, named: Option<usize>) -> Range<usize> {
    subject.first.set(subject.first.get() / columns as u64);
    let rows = subject.window(rows, len.div_ceil(columns), named.map(|at| at / columns));
    subject.first.set((rows.start * columns) as u64);
    rows.start * columns..len.min(rows.end * columns)
}

/// The byte that the command is chiefly about.
fn named_byte(subject: &Subject, string: &[u8], span: Option<&Range<u64>>) -> Option<usize> {
    let found = match subject.moment {
        Moment::After(execution) if subject.command == "bitpos" => execution.reply(),
        _ => None,
    };
    let bit = match found {
        Some(Value::Integer(found @ 0..)) => found as u64,
        _ => span.or(trace::named_bits(subject.cx, subject.command, subject.words.clone()).first())?.start,
    };
    Some((bit / 8).min(string.len() as u64) as usize)
}

pub fn draw(subject: &Subject) -> Option<BitmapView> {
    let string = &*subject.object?.string()?.text();
    let (query, len) = (subject.query, string.len());
    let key = query.key.as_ref().map(|key| &key[..]);
    let is_before = matches!(subject.moment, Moment::Before);
    let span = trace::span(subject, string);
    let mut named = named_byte(subject, string, span.as_ref());
    let is_combined = subject.command == "bitop" && subject.words.get(2) == key;
    let is_typed = matches!(subject.moment, Moment::After(execution) if execution.client.label.is_some());
    let is_wide =
        subject.command == "bitcount" && span.as_ref().is_some_and(|span| span.end - span.start > 8 * LONG as u64);
    let form = match query.mode {
        1 => Form::Bits,
        2 => Form::Calendar,
        3 if !is_before => Form::Map,
        _ if is_combined => Form::Bits,
        _ if len <= MONTH && key.and_then(month_of).is_some() => Form::Calendar,
        _ if len > LONG && !is_before && (!is_typed || named.is_none() || is_wide) => Form::Map,
        _ => Form::Bits,
    };
    let mut view = BitmapView {
        form,
        len: len as u32,
        span: span.map(|span| (span.start, span.end)),
        fields: trace::fields(subject, string),
        ..BitmapView::default()
    };

    // A command waits for the picture of the key as it finds it, so that picture has no counts.
    let kept = if is_before { None } else { subject.kept.take() };
    let mut census: Box<Census> = kept.and_then(|kept| kept.downcast().ok()).unwrap_or_default();
    view.is_counting = is_before || !census.catch_up(string);
    let window = match form {
        Form::Calendar => 0..MONTH,
        Form::Map => map(subject, &mut view, named),
        Form::Bits => {
            let room = query.room as usize;
            let (columns, rows) = match is_combined {
                true => ((room / 150).clamp(2, 6), 1),
                false => (
                    if room < 420 {
                        1
                    } else if room < 900 {
                        2
                    } else {
                        4
                    },
                    if view.fields.len() > 1 { 4 } else { 5 },
                ),
            };
            // The window must not move off what was kept of a source that the result has overwritten.
            if is_combined && !is_before && !subject.words.clone().skip(3).any(|source| Some(source) == key) {
                named = census.first_set(string, 0..len);
            }
            view.columns = columns as u32;
            let first = window(subject, columns, rows, len, named).start;
            first..first + columns * rows
        }
    };
    (view.first, view.room) = (window.start as u32, window.len() as u32);
    if form != Form::Map {
        view.bytes = Bytes::from(part(string, &window));
    }
    if is_before {
        return Some(view);
    }

    view.set = census.count(string, 0..u64::MAX);
    if form == Form::Map {
        let bits = 8 * window.start as u64..8 * window.end.min(len) as u64;
        let cell = |at: u64| bits.start + (at << view.scale);
        let cells = (bits.end - bits.start).div_ceil(1 << view.scale);
        view.cells = (0..cells).map(|at| census.count(string, cell(at)..cell(at + 1)) as u32).collect();
    }
    if form != Form::Calendar && window.len().max(BRIEF) < len {
        view.stretches = stretches(&census, string);
    }
    if form == Form::Bits && is_combined {
        view.operands = trace::operands(subject, string, &window).unwrap_or_default();
    }
    subject.is_partial.set(view.is_counting);
    if len >= WORTH_KEEPING {
        subject.kept.replace(Some(census));
    }
    Some(view)
}

/// Picks the map's scale, and gives its window.
fn map(subject: &Subject, view: &mut BitmapView, named: Option<usize>) -> Range<usize> {
    let columns: usize = if subject.query.room < 900 { 32 } else { 64 };
    let whole = (8 * u64::from(view.len)).div_ceil((columns * MAP_ROWS) as u64).next_power_of_two().ilog2();
    view.scale = subject.query.zoom.checked_sub(1).map_or(whole, |wanted| wanted.min(whole));
    view.columns = columns as u32;
    let row = (columns / 8) << view.scale;
    let first = window(subject, row, MAP_ROWS, view.len as usize, named).start;
    first..first + row * MAP_ROWS
}

fn stretches(census: &Census, string: &[u8]) -> Vec<Stretch> {
    let count = STRETCHES.min(string.len()) as u64;
    let edge = |at: u64| at * string.len() as u64 / count;
    let stretch = |at: u64| {
        let (start, end) = (edge(at), edge(at + 1));
        let first = census.first_set(string, start as usize..end as usize);
        Stretch {
            end: end as u32,
            set: census.count(string, 8 * start..8 * end) as u32,
            start: first.unwrap_or(start as usize) as u32,
        }
    };
    (0..count).map(stretch).collect()
}
