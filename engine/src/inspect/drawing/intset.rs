//! An intset's bytes, the binary search that a command made, and the members that it added and removed.

use super::packed::{COMPARED, limit};
use super::{Moment, Subject};
use crate::number::parse_int;
use crate::types::{Intset, Set, ValueRef};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::intset::{Change, IntsetView, Member, Probe, Search};
use glasskey_protocol::drawing::packed::{Fate, Measure};
use glasskey_protocol::drawing::{Before, Drawing};

const HEADER: usize = 8;
const LINES: usize = 3;
const MOST_REMOVED: usize = 6;

pub fn draw(subject: &Subject) -> Option<IntsetView> {
    let ValueRef::Set(Set::Intset(set)) = subject.value()? else { return None };
    let is_small = set.as_bytes().len() <= COMPARED;
    let (old, wrote) = match subject.moment {
        Moment::After(execution) => match &execution.before {
            _ if !is_small || !subject.edits_in_place() => (None, execution.wrote),
            Before::Missing => (Some(Intset::default()), true),
            Before::Drawn(Drawing::Intset(view)) => (Intset::from_bytes(&view.whole), execution.wrote),
            _ => (None, execution.wrote),
        },
        _ => (None, false),
    };
    let search = old.as_ref().or((!wrote).then_some(set)).and_then(|found| search(subject, found));
    let place = |number| set.search(number).unwrap_or_else(|index| index);
    let removed: Vec<i64> = old.iter().flat_map(Intset::iter).filter(|&number| set.search(number).is_err()).collect();
    let sight = subject.names().next().and_then(parse_int).or(removed.first().copied());
    // The drawing has 22 pixels to a byte.
    let room = ((subject.query.room as usize).clamp(290, 1500) - 16) / 22 / set.width() * LINES;
    let window = subject.window(room.max(4), set.len(), sight.map(|number| place(number).min(set.len() - 1)));

    let member = |fate, set: &Intset, index| {
        let bytes = Bytes::from(&set.as_bytes()[HEADER + index * set.width()..][..set.width()]);
        Member { fate, value: set.get(index), bytes }
    };
    let is_new = |number| old.as_ref().is_some_and(|old| old.search(number).is_err());
    let fate = |index| if is_new(set.get(index)) { Fate::Added } else { Fate::Kept };
    let mut members: Vec<_> = window.clone().map(|index| member(fate(index), set, index)).collect();
    let header = |set: &Intset| Bytes::from(&set.as_bytes()[..HEADER]);
    let mut change = None;
    if let Some(old) = &old {
        let inside = removed.iter().filter(|&&number| (window.start..=window.end).contains(&place(number)));
        if inside.clone().count() <= MOST_REMOVED {
            for &number in inside {
                let at = members.partition_point(|member| member.value < number);
                members.insert(at, member(Fate::Removed, old, old.search(number).ok()?));
            }
            let first_change = set.iter().zip(old.iter()).take_while(|(now, was)| now == was).count();
            change = Some(Change {
                header: header(old),
                len: old.len() as u32,
                first: old.search(members.first()?.value).unwrap_or_else(|index| index) as u32,
                added: (set.len() + removed.len() - old.len()) as u32,
                removed: removed.len() as u32,
                moved: (old.len() - removed.len() - first_change) as u32,
            });
        }
    }
    let all = &subject.cx.settings.limits;
    Some(IntsetView {
        header: header(set),
        len: set.len() as u32,
        members,
        first: window.start as u32,
        change,
        limits: vec![
            limit("set-max-intset-entries", Measure::Count, set.len(), all.set_max_intset_entries),
            limit("set-max-listpack-entries", Measure::Count, set.len(), all.set_max_listpack_entries),
            limit("set-max-listpack-value", Measure::Longest, 0, all.set_max_listpack_value),
        ],
        offer: subject.offer(),
        search,
        whole: if is_small && matches!(subject.moment, Moment::Before) { set.as_bytes().to_vec() } else { Vec::new() },
    })
}

fn search(subject: &Subject, set: &Intset) -> Option<Search> {
    let mut names = subject.names();
    let mut search = Search { number: parse_int(names.next()?), others: names.len() as u32, ..Search::default() };
    if let Some(number) = search.number {
        let found = set.search_with(number, |low, middle, high| {
            let value = set.get(middle);
            search.probes.push(Probe { low: low as u32, middle: middle as u32, high: high as u32, value });
        });
        (search.index, search.is_found) = (found.unwrap_or_else(|index| index) as u32, found.is_ok());
    }
    Some(search)
}
