//! The sections of INFO about the keys.

use super::Report;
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

/// How many keys of each type have a length in each doubling.
pub fn sizes(cx: &Ctx, report: &mut Report) {
    const KINDS: [&str; 5] = ["strings_sizes", "lists_items", "sets_items", "zsets_items", "hashes_items"];
    for db in (0..DATABASES).filter(|&db| !cx.keyspace.keys(db).is_empty()) {
        for (kind, counts) in KINDS.iter().zip(cx.keyspace.sizes(db)) {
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
