//! Finding out which keys there are.

use crate::commands::prelude::*;
use crate::commands::scan::{Scan, Scanned};
use crate::glob::Glob;
use crate::types::dict::Node;

pub const ROWS: &[Command] = &[
    Command::new("keys", 2, keys)
        .flags(READONLY)
        .acl(acl::DANGEROUS | acl::KEYSPACE)
        .tips("request_policy:all_shards nondeterministic_output_order")
        .syntax("pattern")
        .doc("1.0.0", "O(N) in the keys of the database", "List every key whose name fits a pattern."),
    Command::new("scan", -2, scan)
        .flags(READONLY | ANY_KEYS)
        .acl(acl::KEYSPACE)
        .tips("nondeterministic_output request_policy:special response_policy:special")
        .syntax("cursor:int [MATCH pattern] [COUNT count:int] [TYPE type]")
        .doc("2.8.0", "O(1) per call, O(N) for a whole pass", "Walk through the keys, a few at a time."),
    Command::new("randomkey", 1, randomkey)
        .flags(READONLY | ANY_KEYS)
        .acl(acl::KEYSPACE)
        .tips("request_policy:all_shards response_policy:special nondeterministic_output")
        .doc("1.0.0", "O(1)", "Pick a key at random."),
];

/// Leaves expired keys out, but does not reap them.
fn keys(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (pattern, mark) = (args.word()?, out.mark());
    let glob = Glob::new(pattern, false)?;
    let live =
        cx.keys().iter().filter(|object| !cx.is_expired(object)).map(Node::key).filter(|key| !cx.is_unlisted(key));
    let found = live.filter(|key| pattern == b"*" || glob.matches(key)).map(|key| out.bulk(key)).count();
    Ok(out.head(mark, |out| out.array(found)))
}

fn scan(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let scan = Scan::parse(Scan::cursor(args.word()?)?, args, Scanned::Keys)?;
    let type_name = scan.type_name.map(Keyword::new);
    let (mark, mut found, mut expired) = (out.mark(), 0, Vec::new());
    let cursor = cx.keys().scan_page(scan.cursor, scan.count, |object| {
        if !scan.matches(object.key()) || cx.is_unlisted(object.key()) {
            return;
        }
        if cx.is_expired(object) {
            expired.push(object.key().to_vec());
        } else if type_name.as_deref().is_none_or(|name| name.eq_ignore_ascii_case(object.kind().name().as_bytes())) {
            out.bulk(object.key());
            found += 1;
        }
    });
    for key in expired {
        cx.lookup(&key, Access::Quiet);
    }
    Ok(Scan::finish(out, mark, cursor, found))
}

fn randomkey(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let mut random = cx.random.fork();
    let mut tries = 0;
    while let Some(object) = cx.keys().random(&mut random) {
        tries += 1;
        if cx.is_unlisted(object.key()) {
            let shown = cx.keys().iter().find(|object| !cx.is_unlisted(object.key()) && !cx.is_expired(object));
            return Ok(out.element_or_null(shown.map(|object| Element::Bytes(object.key()))));
        }
        // Nothing is reaped during a pause or on a replica, so Redis soon settles for an expired key.
        if !cx.is_expired(object) || ((cx.is_paused() || cx.is_replica()) && tries >= 100) {
            return Ok(out.bulk(object.key()));
        }
        let expired = object.key().to_vec();
        cx.lookup(&expired, Access::Quiet);
    }
    Ok(out.null())
}
