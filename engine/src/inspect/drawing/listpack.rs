//! A listpack's bytes, the walk that a command took along them, and the entries that it added and removed.

use super::packed::{self, COMPARED, EXCERPT, Pieces, limit};
use super::{Moment, Subject};
use crate::commands::list::Call;
use crate::types::quicklist::Fill;
use crate::types::{Element, End, Hash, List, Listpack, Set, SortedSet, ValueRef};
use glasskey_protocol::drawing::listpack::{Holder, ListpackView, Walk};
use glasskey_protocol::drawing::packed::{Fate, Limit, Measure};
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::Excerpt;
use std::ops::Range;

const LINES: usize = 4;
/// Each name that is lit costs a walk, and so may each row of a set or hash that is compared.
const MOST_NAMED: usize = 32;
const MOST_COMPARED_ROWS: usize = 1024;

/// An entry's fate, its position and its column. It is in the old listpack if it was removed, or else in the new.
type Edit = (Fate, usize, usize);

pub fn draw(subject: &Subject) -> Option<ListpackView> {
    let (holder, pack) = match subject.value()? {
        ValueRef::List(List::Listpack(pack)) => (Holder::List, pack),
        ValueRef::Set(Set::Listpack(pack)) => (Holder::Set, pack),
        ValueRef::Hash(Hash::Listpack(pack)) => (Holder::Hash, pack),
        ValueRef::Hash(Hash::ListpackEx(pack)) => (Holder::TimedHash, pack),
        ValueRef::SortedSet(SortedSet::Listpack(pack)) => (Holder::SortedSet, pack),
        _ => return None,
    };
    let (columns, is_before) = (holder.columns(), matches!(subject.moment, Moment::Before));
    let len = pack.len() / columns;
    let is_small = pack.size() <= COMPARED && (holder == Holder::List || len <= MOST_COMPARED_ROWS);

    let old = as_found(subject, holder);
    let edits = old.as_ref().and_then(|(old, old_columns)| match holder {
        Holder::List => list_edits(&subject.list_call(old.len())?, old, pack),
        _ => is_small.then(|| named_edits(holder, (old, *old_columns), pack)),
    });
    let walk = match (&old, subject.moment) {
        (Some((old, old_columns)), _) => walk(subject, old, *old_columns),
        (None, Moment::After(execution)) if execution.wrote => None,
        (None, _) => (is_small || !is_before).then(|| walk(subject, pack, columns)).flatten(),
    };
    let named = if is_before && !is_small { Vec::new() } else { named(subject, holder, pack) };
    let sight = edits.as_deref().and_then(sight).or(named.first().map(|rows| rows.start as usize));
    let sight = sight.or(walk.as_ref().map(|walk| walk.passed as usize));
    let window = subject.window(subject.rows_in(LINES, pack, columns), len, sight.map(|row| row.min(len - 1)));
    let shown = match (&old, edits) {
        (Some((old, _)), Some(edits)) => {
            let mut pieces = Pieces::new(window);
            for (fate, at, column) in edits {
                pieces.entry(fate, if fate == Fate::Removed { old } else { pack }, at, column);
            }
            pieces.finish(pack, Some(old))
        }
        _ => packed::window(pack, columns, window),
    };
    Some(ListpackView {
        holder,
        len: len as u32,
        pack: shown,
        limits: limits(subject, holder, pack, is_small || !is_before),
        offer: subject.offer(),
        walk,
        named,
        whole: if is_before && is_small { pack.as_bytes().to_vec() } else { Vec::new() },
    })
}

/// The listpack that the last command edited, and its columns.
fn as_found(subject: &Subject, holder: Holder) -> Option<(Listpack, usize)> {
    let Moment::After(execution) = subject.moment else { return None };
    match &execution.before {
        _ if !subject.edits_in_place() => None,
        Before::Missing => Some((Listpack::default(), holder.columns())),
        Before::Drawn(Drawing::Listpack(view)) => Some((Listpack::from_bytes(&view.whole)?, view.holder.columns())),
        _ => None,
    }
}

fn limits(subject: &Subject, holder: Holder, pack: &Listpack, may_measure: bool) -> Vec<Limit> {
    let (all, columns) = (&subject.cx.settings.limits, holder.columns());
    let (kind, count, longest, measured) = match holder {
        Holder::List => return packed::list_limits(subject, Fill::new(all), pack.len(), pack.size()),
        Holder::Set => ("set", all.set_max_listpack_entries, all.set_max_listpack_value, 1),
        Holder::Hash | Holder::TimedHash => ("hash", all.hash_max_listpack_entries, all.hash_max_listpack_value, 2),
        Holder::SortedSet => ("zset", all.zset_max_listpack_entries, all.zset_max_listpack_value, 1),
    };
    let strings = pack.iter().enumerate().take_while(|_| may_measure).filter(|(nth, _)| nth % columns < measured);
    let used = strings.map(|(_, string)| string.text().len()).max().unwrap_or(0);
    vec![
        limit(&[kind, "-max-listpack-entries"].concat(), Measure::Count, pack.len() / columns, count),
        limit(&[kind, "-max-listpack-value"].concat(), Measure::Longest, used, longest),
    ]
}

fn row_of(pack: &Listpack, columns: usize, name: &[u8]) -> Option<usize> {
    Some(pack.between(Listpack::FIRST..pack.find(name, columns - 1)?).count() / columns)
}

fn walk(subject: &Subject, pack: &Listpack, columns: usize) -> Option<Walk> {
    let (len, mut names) = (pack.len() / columns, subject.names());
    let name = match subject.list_call(len) {
        Some(Call::Index(index) | Call::Set(index, _) | Call::Range(Range { start: index, end: 1.. }))
            if index < len =>
        {
            let is_from_end = !pack.is_nearer_start(index);
            let passed = if is_from_end { len - 1 - index } else { index } as u32;
            return Some(Walk { is_from_end, passed, is_found: true, ..Walk::default() });
        }
        Some(Call::Find(name) | Call::Insert { pivot: name, .. }) => name,
        _ => names.next()?,
    };
    let row = row_of(pack, columns, name);
    Some(Walk {
        name: Some(Excerpt::cut(name, EXCERPT)),
        is_from_end: false,
        passed: row.unwrap_or(len) as u32,
        is_found: row.is_some(),
        others: names.len() as u32,
    })
}

fn named(subject: &Subject, holder: Holder, pack: &Listpack) -> Vec<Range<u32>> {
    let (columns, len) = (holder.columns(), pack.len() / holder.columns());
    let one = |row: usize| row..row.saturating_add(1);
    let rows = match (subject.list_call(len), subject.command) {
        (Some(Call::Index(index)), _) => Some(one(index)),
        (Some(Call::Range(rows)), _) => Some(rows),
        (Some(Call::Find(name)), _) => row_of(pack, 1, name).map(one),
        (_, "smembers" | "hgetall" | "hkeys" | "hvals") => Some(0..len),
        (_, command) if command.starts_with("zr") && command.contains("range") => returned(subject, pack),
        _ => None,
    };
    let most = if pack.size() <= COMPARED { MOST_NAMED } else { 1 };
    let found = subject.names().take(most).filter_map(|name| row_of(pack, columns, name).map(one));
    let within = rows.into_iter().chain(found).filter(|rows| !rows.is_empty() && rows.start < len);
    within.map(|rows| rows.start as u32..rows.end as u32).collect()
}

/// The rows of a sorted set that a range command replied with. They are neighbours, so its first and last tell them.
fn returned(subject: &Subject, pack: &Listpack) -> Option<Range<usize>> {
    let Moment::After(execution) = subject.moment else { return None };
    let Value::Array(items) = execution.reply()? else { return None };
    let has_scores = subject.words.clone().skip(4).any(|word| word.eq_ignore_ascii_case(b"withscores"));
    let stride = if has_scores && !matches!(items.first()?, Value::Array(_)) { 2 } else { 1 };
    let row = |item: &Value| match if let Value::Array(pair) = item { pair.first()? } else { item } {
        Value::Bulk(member) => row_of(pack, 2, member),
        _ => None,
    };
    let (first, last) = (row(items.first()?)?, row(items.get(items.len().checked_sub(stride)?)?)?);
    Some(first.min(last)..first.max(last) + 1)
}

/// The row, as it is now, of the first entry that was added, or else of the first that was removed.
fn sight(edits: &[Edit]) -> Option<usize> {
    let first = |fate| edits.iter().position(|edit| edit.0 == fate);
    let at = first(Fate::Added).or(first(Fate::Removed))?;
    let begun = edits[..at].iter().filter(|&&(fate, _, column)| column == 0 && fate != Fate::Removed).count();
    Some(begun - usize::from(edits[at].2 > 0))
}

/// A list may repeat its elements, so only the command can say which of them came and went.
fn list_edits(call: &Call, old: &Listpack, new: &Listpack) -> Option<Vec<Edit>> {
    let (len, lost) = (old.len(), old.len().saturating_sub(new.len()));
    let edge = |end, count: usize| if end == End::Head { 0..count } else { len.saturating_sub(count)..len };
    let mut gone = vec![false; len];
    let (removed, gap) = match *call {
        Call::Push(end, _) => (0..0, edge(end, 0).start),
        Call::Pop(end) => (edge(end, lost), 0),
        Call::Receive { from, to, .. } => (from.map_or(0..0, |from| edge(from, 1)), edge(to, 0).start),
        Call::Set(index, _) => (index..index.checked_add(1)?, index + 1),
        Call::Insert { side, pivot, .. } => (0..0, row_of(old, 1, pivot)? + usize::from(side == End::Tail)),
        Call::Trim(ref kept) => {
            gone.iter_mut().enumerate().for_each(|(index, gone)| *gone = !kept.contains(&index));
            (0..0, 0)
        }
        Call::Remove { from, value, .. } => {
            let mut equal: Vec<_> = old.iter().zip(&mut gone).filter(|(it, _)| *it == Element::new(value)).collect();
            let skipped = if from == End::Head { 0 } else { equal.len().saturating_sub(lost) };
            equal.iter_mut().skip(skipped).take(lost).for_each(|(_, gone)| **gone = true);
            (0..0, 0)
        }
        _ => return None,
    };
    gone.get_mut(removed)?.fill(true);
    let added = new.len().checked_sub(gone.iter().filter(|&&gone| !gone).count())?;
    let (mut edits, mut old_at, mut new_at) = (Vec::new(), Listpack::FIRST, Listpack::FIRST);
    for index in 0..=len {
        let fate = gone.get(index).map(|&gone| if gone { Fate::Removed } else { Fate::Kept });
        for fate in std::iter::repeat_n(Fate::Added, if index == gap { added } else { 0 }).chain(fate) {
            edits.push((fate, if fate == Fate::Removed { old_at } else { new_at }, 0));
            old_at = old.skip(old_at, usize::from(fate != Fate::Added));
            new_at = new.skip(new_at, usize::from(fate != Fate::Removed));
        }
    }
    Some(edits)
}

/// A row stays where it is while its name does, and its score or expiry time. A hash's value is replaced in place.
fn named_edits(holder: Holder, (old, old_columns): (&Listpack, usize), new: &Listpack) -> Vec<Edit> {
    fn identity(pack: &Listpack, at: usize, rank: Option<usize>) -> (Element<'_>, Element<'_>) {
        (pack.get(at), rank.map_or(Element::Int(0), |column| pack.get(pack.skip(at, column))))
    }
    let columns = holder.columns();
    let rank = |columns| (columns == 3 || holder == Holder::SortedSet).then_some(columns - 1);
    let (mut edits, mut old_at, mut new_at) = (Vec::new(), Listpack::FIRST, Listpack::FIRST);
    while old_at < old.end() || new_at < new.end() {
        let mut ahead = std::iter::successors(Some(new_at), |&at| Some(new.skip(at, columns)));
        let fate = match (old_at < old.end()).then(|| identity(old, old_at, rank(old_columns))) {
            None => Fate::Added,
            Some(row) => match ahead.find(|&at| at == new.end() || identity(new, at, rank(columns)) == row) {
                Some(at) if at < new.end() => {
                    if at == new_at {
                        Fate::Kept
                    } else {
                        Fate::Added
                    }
                }
                _ => Fate::Removed,
            },
        };
        for column in 0..columns {
            let was = (fate != Fate::Added && column < old_columns).then_some(old_at);
            let is = (fate != Fate::Removed).then_some(new_at);
            if was.map(|at| old.get(at)) == is.map(|at| new.get(at)) {
                edits.extend(is.map(|at| (Fate::Kept, at, column)));
            } else {
                edits.extend(was.map(|at| (Fate::Removed, at, column)));
                edits.extend(is.map(|at| (Fate::Added, at, column)));
            }
            (old_at, new_at) = (was.map_or(old_at, |at| old.next(at)), is.map_or(new_at, |at| new.next(at)));
        }
    }
    edits
}
