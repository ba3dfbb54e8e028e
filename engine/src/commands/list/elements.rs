//! Reading and changing a list's elements by index or by value.

use super::amount;
use crate::commands::counts::span;
use crate::commands::prelude::*;
use crate::types::quicklist::Node;
use crate::types::{End, List};

pub const ROWS: &[Command] = &[
    Command::new("llen", 2, llen).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "1.0.0",
        "O(1)",
        "Count the elements of a list.",
    ),
    Command::new("lindex", 3, lindex).flags(READONLY).keys(&[Keys::at(1, RO | ACCESS)]).syntax("key index:int").doc(
        "1.0.0",
        "O(N), from the nearer end",
        "Read the element at an index; -1 is the last.",
    ),
    Command::new("lrange", 4, lrange)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start:int stop:int")
        .doc(
            "1.0.0",
            "O(N) to reach the start, then O(1) per element",
            "Read the elements from one index through another.",
        ),
    Command::new("lpos", -3, lpos)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key element [RANK rank:int] [COUNT num-matches:int] [MAXLEN len:int]")
        .doc("6.0.6", "O(N)", "Find the indexes at which a value appears in a list."),
    Command::new("lset", 4, lset)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key index:int element")
        .doc("1.0.0", "O(N), from the nearer end", "Replace the element at an index."),
    Command::new("linsert", 5, linsert)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key <BEFORE|AFTER> pivot element")
        .doc("2.2.0", "O(N) to find the pivot", "Put an element just before or after another."),
    Command::new("lrem", 4, lrem).flags(WRITE).keys(&[Keys::at(1, RW | DELETE)]).syntax("key count:int element").doc(
        "1.0.0",
        "O(N)",
        "Remove elements equal to a value: from the head, the tail (count below 0) or all (0).",
    ),
    Command::new("ltrim", 4, ltrim)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | DELETE)])
        .syntax("key start:int stop:int")
        .doc("1.0.0", "O(1) per element removed", "Cut a list down to a range of indexes."),
];

/// An index that counts from the tail if it is negative. It is `len` or more if it is outside the list.
pub(super) fn position(index: i64, len: usize) -> usize {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).unwrap_or(usize::MAX)
}

/// A count whose sign says which end to count from.
pub(super) fn signed_count(word: &[u8]) -> Result<(End, usize)> {
    let count = int_arg_in(word, -i64::MAX..=i64::MAX)?;
    Ok((if count < 0 { End::Tail } else { End::Head }, amount(count.unsigned_abs())))
}

/// The side of LINSERT's pivot.
pub(super) fn side(word: &[u8]) -> Result<End> {
    match &*Keyword::new(word) {
        b"before" => Ok(End::Head),
        b"after" => Ok(End::Tail),
        _ => Err(Error::SYNTAX),
    }
}

pub(super) fn unlimited_if_zero(limit: usize) -> usize {
    if limit == 0 { usize::MAX } else { limit }
}

fn llen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read(args.word()?)?.map_or(0, List::len)))
}

fn lindex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let Some(list) = cx.read::<List>(args.word()?)? else { return Ok(out.null()) };
    Ok(out.element_or_null(list.get(position(args.int()?, list.len()))))
}

fn lrange(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, start, stop) = (args.word()?, args.int()?, args.int()?);
    let Some(list) = cx.read::<List>(key)? else { return Ok(out.array(0)) };
    let range = span(start, stop, list.len());
    let replied = out.array(range.len());
    let (first, mut nodes) = list.runs_from(range.start);
    let mut left = out.entries(&first, range.len());
    while left > 0
        && let Some(node) = nodes.next()
    {
        match node {
            Node::Packed(pack) => left = out.entries(&pack.iter(), left),
            Node::Plain(bytes) => (_, left) = (out.bulk(bytes), left - 1),
        }
    }
    Ok(replied)
}

fn lpos(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, wanted) = (args.word()?, Element::new(args.word()?));
    let (mut from, mut rank, mut count, mut max_len) = (End::Head, 1, None, usize::MAX);
    let limit = |word, error| {
        let limit = int_arg(word).ok().and_then(|limit| u64::try_from(limit).ok());
        limit.map(|limit| unlimited_if_zero(amount(limit))).ok_or(Error::new(error))
    };
    while let Some(option) = args.keyword() {
        match &*option {
            b"rank" => (from, rank) = signed_count(args.word()?)?,
            b"count" => count = Some(limit(args.word()?, "ERR COUNT can't be negative")?),
            b"maxlen" => max_len = limit(args.word()?, "ERR MAXLEN can't be negative")?,
            _ => return Err(Error::SYNTAX),
        }
        if rank == 0 {
            return Err(Error::new(
                "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative \
                 to start from the end of the list",
            ));
        }
    }
    let (mark, mut found) = (out.mark(), 0);
    if let Some(list) = cx.read::<List>(key)? {
        let matches = list.iter_at(from).take(max_len).enumerate().filter(|(_, element)| *element == wanted);
        for (distance, _) in matches.skip(rank - 1).take(count.unwrap_or(1)) {
            out.count(if from == End::Head { distance } else { list.len() - 1 - distance });
            found += 1;
        }
    }
    Ok(match count {
        Some(_) => out.head(mark, |out| out.array(found)),
        None if found == 0 => out.null(),
        None => Replied,
    })
}

fn lset(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let set = cx.update(args.word()?, |list: &mut List, limits| {
        // Redis passes this index on as a C int, so only its low 32 bits count.
        let index = position((args.int()? as i32).into(), list.len());
        if !list.set(index, args.word()?, limits) {
            return Err(Error::new("ERR index out of range"));
        }
        Ok(Edit::changed((), Event::list("lset")))
    })?;
    set.map(|()| out.ok()).ok_or(Error::NO_KEY)
}

fn linsert(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, side) = (args.word()?, side(args.word()?)?);
    let (pivot, value) = (args.word()?, args.word()?);
    let len = cx.update(key, |list: &mut List, limits| {
        let inserted = list.insert(pivot, side, value, limits);
        Ok(if inserted { Edit::changed(list.len() as i64, Event::list("linsert")) } else { Edit::unchanged(-1) })
    })?;
    Ok(out.int(len.unwrap_or(0)))
}

fn lrem(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, (from, limit), value) = (args.word()?, signed_count(args.word()?)?, args.word()?);
    let removed = cx.update(key, |list: &mut List, limits| {
        Ok(Edit::counted(list.remove(value, from, unlimited_if_zero(limit), limits), Event::list("lrem")))
    })?;
    Ok(out.count(removed.unwrap_or(0)))
}

fn ltrim(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const TRIMMED: Event = Event::list("ltrim");
    let (key, start, stop) = (args.word()?, args.int()?, args.int()?);
    cx.update(key, |list: &mut List, limits| {
        let len = list.len();
        let kept = span(start, stop, len);
        list.trim(kept.start, len - kept.end, limits);
        // A trim that removes nothing is still announced, and still breaks WATCH.
        Ok(if kept.len() == len { Edit::unjournalled(0, TRIMMED) } else { Edit::counted(len - kept.len(), TRIMMED) })
    })?;
    Ok(out.ok())
}
