//! A HyperLogLog's registers, with the elements or the other keys that a command brings to them.

use super::{Moment, Subject};
use crate::inspect::living;
use crate::types::hyperloglog::{EMPTY, HEADER, HyperLogLog, Observation, REGISTERS, Registers};
use crate::types::{Element, Object};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::hyperloglog::{CLOSE_UP, HyperLogLogView, Run, Source, Throw};
use glasskey_protocol::view::Excerpt;

const MOST_THROWS: usize = 6;
const MOST_SOURCES: usize = 4;
/// Merging more than this would take longer than a look may.
const MOST_KEYS: usize = 256;

/// A missing key counts as an empty HyperLogLog.
fn text(object: Option<&Object>) -> Option<&[u8]> {
    let Some(object) = object else { return Some(EMPTY) };
    if let Element::Bytes(bytes) = object.string()? { Some(bytes) } else { None }
}

pub fn draw(subject: &Subject) -> Option<HyperLogLogView> {
    let is_union = matches!(subject.command, "pfmerge" | "pfcount") && (3..=MOST_KEYS).contains(&subject.words.len());
    let sources = is_union.then(|| sources(subject)).flatten().unwrap_or_default();
    if subject.object.is_none() && (sources.is_empty() || matches!(subject.moment, Moment::Before)) {
        return None;
    }
    let text = text(subject.object)?;
    let size = subject.object.map_or(0, |_| text.len() as u32);
    let mut view = HyperLogLogView { size, ..HyperLogLogView::default() };
    let mut registers = Registers::default();
    let Some(log) = HyperLogLog::new(text).filter(|&log| registers.merge(log).is_ok()) else {
        view.body = Bytes::from(&text[..text.len().min(HEADER)]);
        return Some(view);
    };
    (view.registers, view.body) = (Bytes::from(&registers.0[..]), Bytes::from(&text[HEADER..]));
    (view.estimate, view.cached) = (registers.count(), log.cached_count());
    view.sparse_limit = subject.cx.settings.limits.hll_sparse_max_bytes as u64;
    for run in log.runs().into_iter().flatten() {
        view.runs.push(Run { value: run.value, len: run.len as u16, size: run.size as u8 });
    }
    if subject.command == "pfadd" && !matches!(subject.moment, Moment::Before) {
        for element in subject.words.clone().skip(2).take(MOST_THROWS) {
            let Observation { index, value } = Observation::of(element);
            registers.0[index] = registers.0[index].max(value);
            let (element, hash) = (Excerpt::cut(element, 64), Observation::hash(element));
            view.throws.push(Throw { element, hash, index: index as u16, value });
        }
    }
    (view.estimate_with, view.sources) = (registers.count(), sources);
    let named = match view.throws.last() {
        Some(throw) => Some(throw.index.into()),
        None => (subject.first.get() == 0 || !view.sources.is_empty()).then(|| busiest(&view)),
    };
    view.first = subject.window(CLOSE_UP, REGISTERS, named).start as u32;
    Some(view)
}

/// None if a key is not a sound HyperLogLog.
fn sources(subject: &Subject) -> Option<Vec<Source>> {
    let (mut sources, mut keys) = (Vec::new(), subject.words.clone().skip(1));
    let (mut union, mut rest) = (Registers::default(), Registers::default());
    while let Some(key) = keys.next() {
        let more = if sources.len() + 1 == MOST_SOURCES { keys.len() } else { 0 };
        let mut own = Registers::default();
        for key in [key].into_iter().chain(keys.by_ref().take(more)) {
            let log = HyperLogLog::new(text(living(subject.cx, subject.query.db as usize, key))?)?;
            own.merge(log).and(union.merge(log)).ok()?;
            if !sources.is_empty() {
                rest.merge(log).ok()?;
            }
        }
        sources.push(Source {
            key: Excerpt::cut(key, 64),
            more: more as u32,
            registers: Bytes::from(&own.0[..]),
            estimate: own.count(),
            estimate_so_far: union.count(),
            estimate_without_first: rest.count(),
        });
    }
    Some(sources)
}

/// The middle of the first close-up in which the most keys have something to show.
fn busiest(view: &HyperLogLogView) -> usize {
    let rows = || view.sources.iter().map(|source| &source.registers).chain([&view.registers]);
    let busy = |first: &usize| rows().filter(|row| row[*first..first + CLOSE_UP] != [0; CLOSE_UP]).count();
    (0..REGISTERS).step_by(CLOSE_UP).rev().max_by_key(busy).unwrap_or(0) + CLOSE_UP / 2
}
