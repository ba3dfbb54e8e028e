//! The table of a hash, of a set or of a database's keys.

mod chains;
mod window;

use super::{Moment, Subject};
use crate::commands::scan::{self, Scanned};
use crate::resp::{Keyword, int_arg};
use crate::types::{Hash, Set, ValueRef, dict};
use chains::{Chains, Item, Reader};
use glasskey_protocol::drawing::table::{Bucket, Holder, Node, Probe, Scan, Table, TableView};
use glasskey_protocol::view::Excerpt;

/// The entries that are sent of a chain, and the bytes of a name or a value.
const CHAIN: usize = 8;
const TEXT: usize = 64;
/// The overview cuts a table into this many stretches, and counts this many buckets of each.
const STRETCHES: usize = 64;
const SAMPLE: usize = 64;
/// Of a command's names, this many are marked.
const MARKED: usize = 256;
/// A scan is followed for this many entries, and this many of its buckets are sent.
const FOLLOWED: usize = 2000;
const VISITS: usize = 96;
/// The most samples that a control adds.
const SPARES: u32 = 512;

pub fn draw(subject: &Subject) -> Option<TableView> {
    let keys = subject.cx.keyspace.keys(subject.query.db as usize);
    Some(match subject.value() {
        None => view(subject, Holder::Keyspace, &Reader(keys, chains::key)),
        Some(ValueRef::Hash(Hash::Table(table))) => view(subject, Holder::Hash, &Reader(table.dict(), chains::field)),
        Some(ValueRef::Set(Set::Hashtable(table))) => view(subject, Holder::Set, &Reader(table.dict(), chains::member)),
        Some(_) => return None,
    })
}

fn view(subject: &Subject, holder: Holder, chains: &dyn Chains) -> TableView {
    let (shape, mut lengths) = (chains.shape(), [0; 5]);
    let mut survey = |in_old, size: usize| {
        let stretch = size.div_ceil(STRETCHES).max(1);
        let load = |start: usize| {
            let mut entries = 0;
            for bucket in start..start + stretch.min(SAMPLE) {
                let len = chains.walk(in_old, bucket, &mut |_| {});
                lengths[len.min(4)] += u32::from(!in_old || bucket >= shape.moved);
                entries += len;
            }
            (16 * entries).div_ceil(stretch.min(SAMPLE)).min(255) as u8
        };
        Table { size: size as u32, buckets: Vec::new(), loads: (0..size).step_by(stretch).map(load).collect() }
    };
    let (main, old) = (survey(false, shape.main), (shape.old > 0).then(|| survey(true, shape.old)));
    let names = names(subject, holder);
    let probe = names.first().map(|name| {
        let (is_found, comparisons) = chains.find(name);
        Probe {
            name: Excerpt::cut(name, TEXT),
            hash: dict::hash(name),
            comparisons,
            is_found,
            names: names.len() as u32,
        }
    });
    let mut view = TableView {
        holder,
        len: shape.len as u32,
        main,
        old,
        moved: shape.moved as u32,
        due: shape.due.map(|due| due as u32),
        first: 0,
        lengths,
        is_sampled: shape.main.max(shape.old) > STRETCHES * SAMPLE,
        probe,
        scan: trace_scan(subject, holder, chains),
        has_background: holder == Holder::Keyspace && subject.cx.settings.rehashes_actively(),
        holds_size: shape.holds_size,
        has_scratch: chains.find(TableView::SCRATCH.as_bytes()).0,
        spare: None,
    };
    let [main, old] = window::choose(subject, chains, &view);
    let marked = &names[..names.len().min(MARKED)];
    let buckets = |in_old, rows: window::Rows| {
        let bucket = |&index| bucket(chains, in_old, index as usize, &mut |item| marked.contains(&item.name));
        rows.indexes.iter().map(bucket).collect()
    };
    (view.first, view.main.buckets) = (subject.first.get() as u32, buckets(false, main));
    if let Some(table) = &mut view.old {
        table.buckets = buckets(true, old);
    }
    if !matches!(subject.moment, Moment::Before) {
        view.spare = spare(chains, &view);
    }
    view
}

fn bucket(chains: &dyn Chains, in_old: bool, index: usize, marks: &mut dyn FnMut(&Item) -> bool) -> Bucket {
    let mut nodes = Vec::new();
    let len = chains.walk(in_old, index, &mut |item| {
        let (is_marked, cut) = (marks(&item), |text| Excerpt::cut(text, TEXT));
        if nodes.len() < CHAIN {
            nodes.push(Node {
                name: cut(item.name),
                hash: dict::hash(item.name),
                value: item.value.map(cut),
                is_marked,
            });
        }
    });
    Bucket { index: index as u32, len: len as u32, nodes }
}

/// The names that the command looks up in this table.
fn names<'a>(subject: &Subject<'a>, holder: Holder) -> Vec<&'a [u8]> {
    let words = subject.words.clone();
    if holder == Holder::Keyspace {
        let row = crate::table::find_full(subject.command.as_bytes()).filter(|row| row.accepts(words.len()));
        return row.map_or(Vec::new(), |row| row.find_keys(words).into_iter().map(|(key, _)| key).collect());
    }
    let (first, stride, count) = match (holder, subject.command) {
        (Holder::Hash, "hget" | "hmget" | "hexists" | "hstrlen" | "hdel")
        | (Holder::Set, "sadd" | "srem" | "sismember" | "smismember") => (2, 1, i64::MAX),
        (Holder::Hash, "hset" | "hmset" | "hsetnx" | "hincrby" | "hincrbyfloat") => (2, 2, i64::MAX),
        (Holder::Set, "smove") => (3, 1, 1),
        (Holder::Hash, command) if command.starts_with('h') && command != "hscan" => {
            let Some(at) = words.clone().skip(2).position(|word| *Keyword::new(word) == *b"fields") else {
                return Vec::new();
            };
            (at + 4, 1 + usize::from(command == "hsetex"), int_arg(words.named(at + 3)).unwrap_or(0))
        }
        _ => return Vec::new(),
    };
    words.skip(first).step_by(stride).take(count.clamp(0, i32::MAX.into()) as usize).collect()
}

fn trace_scan(subject: &Subject, holder: Holder, chains: &dyn Chains) -> Option<Scan> {
    let (skipped, scanned) = match (holder, subject.command) {
        _ if subject.is_pinned => return None,
        (Holder::Keyspace, "scan") => (1, Scanned::Keys),
        (Holder::Hash, "hscan") => (2, Scanned::Hash),
        (Holder::Set, "sscan") => (2, Scanned::Members),
        _ => return None,
    };
    let mut words = subject.words.clone();
    words.split(skipped)?;
    let call = scan::Scan::parse(scan::Scan::cursor(words.next()?).ok()?, words, scanned).ok()?;
    let kind = call.type_name.map(Keyword::new);
    let mut trace = Scan { cursor: call.cursor, count: call.count.min(u32::MAX as usize) as u32, ..Scan::default() };
    let next = chains.scan(call.cursor, call.count.min(FOLLOWED), &mut |in_old, index| {
        let bucket = bucket(chains, in_old, index, &mut |item| {
            let is_returned = call.matches(item.name)
                && !item.expiry.is_some_and(|when| subject.cx.has_expired(when))
                && kind.as_deref().zip(item.value).is_none_or(|(wanted, kind)| wanted.eq_ignore_ascii_case(kind));
            trace.returned += u32::from(is_returned);
            is_returned
        });
        let len = bucket.len;
        (trace.visited, trace.seen) = (trace.visited + 1, trace.seen + len);
        if trace.visits.len() < VISITS {
            trace.visits.push((in_old, bucket));
        }
        len as usize
    });
    Some(Scan { next: (next == 0 || call.count <= FOLLOWED).then_some(next), ..trace })
}

fn spare(chains: &dyn Chains, view: &TableView) -> Option<u32> {
    let (wanted, mut first) = (Some(view.inserts_to_grow()).filter(|&wanted| wanted <= SPARES)?, view.len + 1);
    for number in view.len + 1..view.len + 4 * SPARES {
        if chains.find(TableView::sample(number).as_bytes()).0 {
            first = number + 1;
        } else if number + 1 - first == wanted {
            return Some(first);
        }
    }
    None
}
