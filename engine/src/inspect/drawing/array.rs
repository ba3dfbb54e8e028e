//! An array's slices, around the index that a command names.

use super::{Moment, Subject};
use crate::commands::array::index;
use crate::resp::int_arg;
use crate::types::array::{LAST_INDEX, Layout, Slice};
use crate::types::{Array, ValueRef};
use glasskey_protocol::drawing::array::{self as drawn, ArrayView, Cell, Way};
use glasskey_protocol::view::Excerpt;

const SLICES: usize = 5;
const STRETCHES: u32 = 128;
const NAMED: usize = 32;
const TEXT: usize = 64;

pub fn draw(subject: &Subject) -> Option<ArrayView> {
    let ValueRef::Array(array) = subject.value()? else { return None };
    let (named, is_walk) = named(subject, array);
    let start = named.first().map(|&(start, _)| start).filter(|_| !subject.is_pinned);
    let slices = array.slices();
    let focus = start.unwrap_or_else(|| {
        let (resting, _) = array.locate(subject.first.get());
        let nearest = slices.range(resting..).next().or(slices.last_key_value());
        let nearest = nearest.filter(|(number, _)| **number != resting);
        nearest.map_or(subject.first.get(), |(number, slice)| array.index(*number, slice.first_offset()))
    });
    subject.first.set(focus);
    let (number, offset) = array.locate(focus);

    // Half of them come before the focus, or more if there are few after it.
    let after = slices.range(number..).take(SLICES).count();
    let before = slices.range(..number).rev().take((SLICES / 2).max(SLICES - after));
    let first = before.last().map_or(number, |(number, _)| *number);
    let mut shown = slices.range(first..);
    let mut view = ArrayView {
        shift: array.slice_size().ilog2(),
        count: array.count() as u32,
        span: array.span(),
        cursor: array.cursor,
        slice_count: slices.len() as u32,
        slices: shown.by_ref().take(SLICES).map(|(number, slice)| outline(*number, slice, array)).collect(),
        earlier: slices.range(..first).next_back().map(|(number, _)| *number),
        later: shown.next().map(|(number, _)| *number),
        focus,
        way: Some(Way::NoSlice),
        named: named.iter().map(|&(start, end)| (start.min(end), start.max(end))).collect(),
        ..ArrayView::default()
    };
    if let Some(slice) = slices.get(&number) {
        let mut compared = Vec::new();
        let place = slice.search(offset, |offset| compared.push(offset.into()));
        let (position, across) = (place.unwrap_or_else(|at| at), ArrayView::cells_across(subject.query.room) as usize);
        let near = position.saturating_sub(across)..slice.len().min(position + across);
        let cell = |position| {
            let (offset, value) = slice.at(position);
            Cell { position: position as u32, offset: offset.into(), value: Excerpt::cut(value, TEXT) }
        };
        (view.position, view.cells) = (position as u32, near.map(cell).collect());
        view.way = Some(match place {
            _ if !compared.is_empty() => Way::Search(compared),
            Ok(_) => Way::Direct,
            Err(_) => Way::Beyond,
        });
    }
    view.way = start.and(if is_walk { Some(Way::Walk) } else { view.way });
    Some(view)
}

fn outline(number: u64, slice: &Slice, array: &Array) -> drawn::Slice {
    let (window, room) = match slice.layout() {
        Layout::Sparse { room } => (None, room),
        Layout::Dense { start, room } => (Some(start as u32), room),
    };
    let stretch = array.slice_size() as u32 / STRETCHES;
    let values = |at| slice.positions(((at * stretch) as u16, ((at + 1) * stretch - 1) as u16)).len() as u16;
    let density = (0..STRETCHES).map(values).collect();
    drawn::Slice { number, len: slice.len() as u32, window, room: room as u32, density }
}

/// The stretches that the command names, each from its start to its end, and whether it walks them as ranges.
fn named(subject: &Subject, array: &Array) -> (Vec<(u64, u64)>, bool) {
    let mut words = subject.words.clone();
    words.split(2);
    let indexes = |stride| words.clone().step_by(stride).take(2 * NAMED).map_while(|word| index(word).ok());
    let run = |first: Option<u64>, count: usize| {
        Vec::from_iter(first.and_then(|first| Some((first, first.checked_add((count as u64).checked_sub(1)?)?))))
    };
    let (has_run, count) = (matches!(subject.moment, Moment::After(_)), words.len());
    let named = match subject.command {
        "arget" | "armget" | "ardel" | "armset" => {
            indexes(1 + usize::from(subject.command == "armset")).take(NAMED).map(|at| (at, at)).collect()
        }
        "arset" => run(indexes(1).next(), count.saturating_sub(1)),
        "arinsert" => run(array.cursor.checked_sub(if has_run { count as u64 } else { 0 }), count),
        "arring" if let Ok(size @ 1..) = int_arg(words.named(2)) => {
            let (size, count) = (size.cast_unsigned(), count.saturating_sub(1) as u64);
            let first = (array.cursor % size + size - if has_run { count % size } else { 0 }) % size;
            let to_end = count.min(size - first);
            [run(Some(first), to_end as usize), run(Some(0), (count - to_end).min(first) as usize)].concat()
        }
        "argetrange" | "arscan" | "arop" | "argrep" | "ardelrange" => {
            let bound = |word: &[u8]| match word {
                b"-" => Some(0),
                b"+" => array.span().checked_sub(1),
                _ => index(word).ok(),
            };
            let ranges = words.clone().pairs().take(if subject.command == "ardelrange" { NAMED } else { 1 });
            return (ranges.map_while(|(start, end)| bound(start).zip(bound(end))).collect(), true);
        }
        _ => Vec::new(),
    };
    (named.into_iter().filter(|&(_, end)| end <= LAST_INDEX).collect(), false)
}
