//! The sections of INFO about the keys.

use super::Report;
use crate::types::ValueRef;
use crate::{Ctx, DATABASES};
use std::fmt::Write;

pub fn keyspace(cx: &Ctx, report: &mut Report) {
    for db in (0..DATABASES).filter(|&db| !cx.keyspace.keys(db).is_empty()) {
        let (keys, expires) = (cx.keyspace.keys(db).len(), cx.keyspace.volatile(db));
        let (ttl, hashes) = (cx.keyspace.mean_ttl(db, cx.now), cx.keyspace.volatile_hashes(db));
        report
            .field(&format!("db{db}"), &format_args!("keys={keys},expires={expires},avg_ttl={ttl},subexpiry={hashes}"));
    }
}

/// How many keys of each type have a length in each doubling. This visits every key.
pub fn sizes(cx: &Ctx, report: &mut Report) {
    const KINDS: [&str; 5] = ["strings_sizes", "lists_items", "sets_items", "zsets_items", "hashes_items"];
    for db in 0..DATABASES {
        let mut counts = [[0u32; 33]; KINDS.len()];
        for object in cx.keyspace.keys(db).iter() {
            let (kind, len) = match object.value() {
                ValueRef::String(string) => (0, string.text().len()),
                ValueRef::List(list) => (1, list.len()),
                ValueRef::Set(set) => (2, set.len()),
                ValueRef::SortedSet(set) => (3, set.len()),
                ValueRef::Hash(hash) => (4, hash.len()),
                _ => continue,
            };
            counts[kind][len.checked_ilog2().map_or(0, |power| power as usize + 1)] += 1;
        }
        for (kind, counts) in KINDS.iter().zip(counts) {
            let mut line = String::new();
            for (bin, count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                let unit = bin.saturating_sub(1) / 10;
                _ = write!(line, ",{}{}={count}", (1 << (bin - 10 * unit)) / 2, ["", "K", "M", "G"][unit]);
            }
            if let Some(line) = line.get(1..) {
                report.field(&format!("db{db}_distrib_{kind}"), &line);
            }
        }
    }
}
