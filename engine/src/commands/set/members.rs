//! Adding, removing and listing the members of one set.

use crate::commands::prelude::*;
use crate::commands::scan::{Scan, Scanned};
use crate::types::Set;
use crate::types::dict::Node;

pub const ROWS: &[Command] = &[
    Command::new("sadd", -3, sadd)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key member...")
        .doc("1.0.0", "O(1) per member", "Add members to a set."),
    Command::new("srem", -3, srem).flags(WRITE | FAST).keys(&[Keys::at(1, RW | DELETE)]).syntax("key member...").doc(
        "1.0.0",
        "O(1) per member",
        "Remove members from a set.",
    ),
    Command::new("smove", 4, smove)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, RW | INSERT)])
        .syntax("source:key destination:key member")
        .doc("1.0.0", "O(1)", "Move a member from one set to another."),
    Command::new("scard", 2, scard).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "1.0.0",
        "O(1)",
        "Count the members of a set.",
    ),
    Command::new("sismember", 3, sismember).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key member").doc(
        "1.0.0",
        "O(1)",
        "Ask whether a set has a member.",
    ),
    Command::new("smismember", -3, smismember)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member...")
        .doc("6.2.0", "O(1) per member", "Ask which of these members a set has."),
    Command::new("smembers", 2, smembers)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output_order")
        .syntax("key")
        .doc("1.0.0", "O(N)", "List every member of a set."),
    Command::new("sscan", -3, sscan)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key cursor:int [MATCH pattern] [COUNT count:int]")
        .doc("2.8.0", "O(1) per call, O(N) for a whole pass", "Walk a set a few members at a time."),
];

const ADDED: Event = Event::set("sadd");
const REMOVED: Event = Event::set("srem");

fn sadd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let added = cx.upsert(key, |set: &mut Set, limits| {
        set.prepare(args.get(0).unwrap_or_default(), args.len(), limits);
        Ok(Edit::counted(args.filter(|member| set.insert(member, limits)).count(), ADDED))
    })?;
    Ok(out.count(added))
}

fn srem(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    Ok(out.count(remove(cx, key, &mut args)?))
}

fn remove(cx: &mut Ctx, key: &[u8], members: &mut dyn Iterator<Item = &[u8]>) -> Result<usize> {
    let removed = cx.update(key, |set: &mut Set, _| {
        Ok(Edit::counted(members.filter(|member| set.remove(member)).count(), REMOVED))
    })?;
    Ok(removed.unwrap_or(0))
}

fn smove(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (source, destination, member) = (args.word()?, args.word()?, args.word()?);
    if source == destination {
        let set = cx.lookup_as(source, Access::Write)?;
        return Ok(out.flag(has(set, member)));
    }
    // Both keys are looked up before either is judged, and a missing source answers 0 whatever the destination holds.
    let [from, to] = [source, destination].map(|key| cx.lookup_as::<Set>(key, Access::Quiet).map(|set| set.is_some()));
    if from? {
        to?;
    }
    if remove(cx, source, &mut [member].into_iter())? == 0 {
        return Ok(out.flag(false));
    }
    cx.upsert(destination, |set: &mut Set, limits| {
        if set.is_empty() {
            set.prepare(member, 1, limits);
        }
        Ok(Edit::counted(set.insert(member, limits).into(), ADDED))
    })?;
    Ok(out.flag(true))
}

fn scard(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read(args.word()?)?.map_or(0, Set::len)))
}

fn has(set: Option<&Set>, member: &[u8]) -> bool {
    set.is_some_and(|set| set.contains(Element::Bytes(member)))
}

fn sismember(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let set = cx.read(args.word()?)?;
    Ok(out.flag(has(set, args.word()?)))
}

fn smismember(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let set = cx.read(args.word()?)?;
    out.array(args.len());
    args.for_each(|member| _ = out.flag(has(set, member)));
    Ok(Replied)
}

fn smembers(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(match cx.read(args.word()?)? {
        Some(set) => reply_members(set, out),
        None => out.set(0),
    })
}

pub fn reply_members(set: &Set, out: &mut Reply) -> Replied {
    out.set(set.len());
    match set {
        Set::Listpack(pack) => _ = out.entries(&pack.iter(), set.len()),
        _ => set.iter().for_each(|member| _ = out.element(member)),
    }
    Replied
}

fn sscan(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, cursor, mark) = (args.word()?, Scan::cursor(args.word()?)?, out.mark());
    let Some(set) = cx.read::<Set>(key)? else { return Ok(Scan::finish(out, mark, 0, 0)) };
    let scan = Scan::parse(cursor, args, Scanned::Members)?;
    let (mut found, mut next) = (0, 0);
    let mut visit = |member: &[u8]| {
        if scan.matches(member) {
            out.bulk(member);
            found += 1;
        }
    };
    match set {
        Set::Hashtable(table) => next = table.dict().scan_page(cursor, scan.count, |entry| visit(entry.key())),
        _ => set.iter().for_each(|member| visit(&member.text())),
    }
    Ok(Scan::finish(out, mark, next, found))
}
