//! MEMORY. Every figure is the engine's own reckoning, which is the same on every platform.

use crate::DATABASES;
use crate::commands::info::HumanSize;
use crate::commands::prelude::*;
use crate::keyspace::LARGE;
use crate::keyspace::eviction::STARTUP_MEMORY;
use crate::types::dict::Node;
use glasskey_protocol::words::quote;
use std::fmt::Write;

const REPORT: &str = "nondeterministic_output request_policy:all_shards response_policy:special";

pub const ROWS: &[Command] =
    &[Command::container("memory").doc("4.0.0", "That of the subcommand", "See what takes up memory.").subcommands(&[
        Command::new("memory|doctor", 2, doctor).tips(REPORT).doc(
            "4.0.0",
            "O(N) for N keys",
            "Look for problems with memory.",
        ),
        Command::new("memory|malloc-stats", 2, |_, _, out| {
            Ok(out.verbatim(b"Stats not supported for the current allocator"))
        })
        .tips(REPORT)
        .doc("4.0.0", "O(1)", "Get the allocator's own report, which Glasskey's does not make."),
        Command::new("memory|purge", 2, |_, _, out| Ok(out.ok())).tips(ALL_SHARDS).doc(
            "4.0.0",
            "O(1)",
            "Ask the allocator to give back spare pages. WebAssembly has no way to.",
        ),
        Command::new("memory|stats", 2, stats).tips(REPORT).doc("4.0.0", "O(1)", "Break down the memory in use."),
        Command::new("memory|usage", -3, usage)
            .flags(READONLY)
            .keys(&[Keys::at(2, RO)])
            .syntax("key [SAMPLES count:int]")
            .doc("4.0.0", "O(1)", "Get the bytes that a key and its value take."),
        Command::help("memory|help", "4.0.0"),
    ])];

/// Every structure keeps its own total, so there is nothing to sample.
fn usage(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    while args.flag("samples") {
        if args.int()? < 0 {
            return Err(Error::SYNTAX);
        }
    }
    args.end()?;
    Ok(match cx.keys().get(key) {
        Some(object) => out.count(object.memory()),
        None => out.null(),
    })
}

fn stats(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let counts = |out: &mut Reply, counts: &[(&str, usize)]| {
        for &(name, count) in counts {
            out.str(name);
            out.count(count);
        }
    };
    let tables = (0..DATABASES).map(|db| (db, cx.keyspace.keys(db))).filter(|(_, keys)| !keys.is_empty());
    let (used, peak, data) = (cx.used_memory(), cx.peak_memory(), cx.keyspace.memory());
    let keys = cx.keyspace.key_count();
    out.map(9 + tables.clone().count());
    counts(out, &[("peak.allocated", peak), ("total.allocated", used), ("startup.allocated", STARTUP_MEMORY)]);
    for (db, keys) in tables.clone() {
        out.str(&format!("db.{db}"));
        out.map(2);
        counts(
            out,
            &[
                ("overhead.hashtable.main", keys.memory()),
                ("overhead.hashtable.expires", cx.keyspace.expiry_memory(db)),
            ],
        );
    }
    counts(
        out,
        &[
            ("overhead.total", used - data),
            ("db.dict.rehashing.count", tables.filter(|(_, keys)| keys.is_rehashing()).count()),
            ("keys.count", keys),
            ("keys.bytes-per-key", data.checked_div(keys).unwrap_or(0)),
            ("dataset.bytes", data),
        ],
    );
    out.str("peak.percentage");
    Ok(out.double(used as f64 * 100.0 / peak as f64))
}

fn doctor(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let (used, peak, limit) = (cx.used_memory(), cx.peak_memory(), cx.settings.maxmemory);
    let mut findings = Vec::new();
    if peak > LARGE && peak / 3 > used / 2 {
        let peak = HumanSize(peak as u64);
        findings.push(format!("The peak was {peak}. Freed memory is reused, but is not given back until a restart."));
    }
    if limit != 0 && used as u64 > limit / 10 * 9 {
        findings.push(format!(
            "That is near or past maxmemory, {}. maxmemory-policy says what happens then.",
            HumanSize(limit)
        ));
    }
    for db in (0..DATABASES).filter(|&db| cx.keyspace.has_large_key(db)) {
        if let Some(object) =
            cx.keyspace.keys(db).iter().filter(|object| object.memory() > LARGE).max_by_key(|object| object.memory())
        {
            let (key, size) = (quote(&object.key()[..object.key().len().min(128)]), HumanSize(object.memory() as u64));
            findings.push(format!("The biggest key in database {db}, {key}, takes {size}. Consider splitting it."));
        }
    }
    let mut text = format!(
        "The server uses {}.{}\n",
        HumanSize(used as u64),
        if findings.is_empty() { " Nothing looks wrong." } else { "" }
    );
    findings.iter().for_each(|finding| _ = writeln!(text, "* {finding}"));
    Ok(out.verbatim(text.as_bytes()))
}
