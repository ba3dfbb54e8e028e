//! Making filters and adding to them.

use super::{NOT_FOUND, plan};
use crate::commands::prelude::*;
use crate::types::Bloom;
use crate::types::bloom::{Plan, Refusal};

pub const ROWS: &[Command] = &[
    Command::new("bf.reserve", -4, reserve)
        .flags(WRITE | DENYOOM | MODULE)
        .keys(&[Keys::at(1, RW | INSERT)])
        .syntax("key error_rate:float capacity:int [EXPANSION expansion:int] [NONSCALING]")
        .doc("1.0.0", "O(1)", "Make an empty Bloom filter for so many items, with this rate of false positives."),
    Command::new("bf.add", 3, add)
        .flags(WRITE | DENYOOM | MODULE)
        .keys(&[Keys::at(1, RW | ACCESS | INSERT)])
        .syntax("key item")
        .doc("1.0.0", "O(K) for K hash functions", "Add an item to a Bloom filter, creating it if need be."),
    Command::new("bf.madd", -3, madd)
        .flags(WRITE | DENYOOM | MODULE)
        .keys(&[Keys::at(1, RW | ACCESS | INSERT)])
        .syntax("key item...")
        .doc("1.0.0", "O(K) per item, for K hash functions", "Add items to a Bloom filter, creating it if need be."),
    Command::new("bf.insert", -4, insert)
        .flags(WRITE | DENYOOM | MODULE)
        .keys(&[Keys::at(1, RW | ACCESS | INSERT)])
        .syntax(
            "key [CAPACITY capacity:int] [ERROR error:float] [EXPANSION expansion:int] [NOCREATE] [NONSCALING] \
             ITEMS item...",
        )
        .doc("1.0.0", "O(K) per item, for K hash functions", "Add items to a Bloom filter, saying how to create it."),
];

fn create(cx: &mut Ctx, key: &[u8], plan: Plan) -> Result<()> {
    let filter = Bloom::new(plan, cx.room()).map_err(|refusal| match refusal {
        Refusal::NoRoom => cx.full(),
        _ => Error::new("ERR could not create filter"),
    })?;
    cx.store(key, filter, Event::NONE);
    Ok(())
}

fn reserve(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (key, plan) = (args.named(1), plan::for_reserve(plan::defaults(cx), args)?);
    if cx.lookup_as::<Bloom>(key, Access::Write)?.is_some() {
        return Err(Error::new("ERR item exists"));
    }
    create(cx, key, plan)?;
    Ok(out.ok())
}

/// Adds items and replies for each, up to one that is refused, which is left in `items`.
fn fill(
    cx: &mut Ctx,
    items: &mut Args,
    out: &mut Reply,
    plan: &dyn Fn(&Ctx) -> Option<Plan>,
) -> Result<Option<Refusal>> {
    let key = items.named(1);
    loop {
        let spare = cx.room();
        let filled = cx.update(key, |filter: &mut Bloom, _| {
            let (room, mut added, mut refusal) = (spare.saturating_add(filter.memory()), 0, None);
            while let Some(item) = items.get(0).filter(|_| refusal.is_none()) {
                match filter.insert(item, room) {
                    Ok(is_new) => {
                        added += usize::from(is_new);
                        out.boolean(is_new);
                        items.next();
                    }
                    Err(why) => refusal = Some(why),
                }
            }
            Ok(Edit::changes(refusal, added, Event::NONE))
        })?;
        match filled {
            Some(refusal) => return Ok(refusal),
            None => create(cx, key, plan(cx).ok_or(NOT_FOUND)?)?,
        }
    }
}

fn explain(cx: &Ctx, refusal: Refusal) -> Error {
    match refusal {
        Refusal::Full => Error::new("ERR non scaling filter is full"),
        Refusal::NoRoom => cx.full(),
        Refusal::Unsizable => Error::new("ERR problem inserting into filter"),
    }
}

fn add(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    args.word()?;
    fill(cx, &mut args, out, &|cx| Some(plan::defaults(cx)))?.map_or(Ok(Replied), |refusal| Err(explain(cx, refusal)))
}

fn madd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    args.word()?;
    add_many(cx, args, out, &|cx| Some(plan::defaults(cx)))
}

fn insert(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    args.word()?;
    let plan = plan::for_insert(plan::defaults(cx), &mut args)?;
    add_many(cx, args, out, &|_| plan)
}

fn add_many(cx: &mut Ctx, mut items: Args, out: &mut Reply, plan: &dyn Fn(&Ctx) -> Option<Plan>) -> Outcome {
    let (mark, mut replies) = (out.mark(), items.len());
    if let Some(refusal) = fill(cx, &mut items, out, plan)? {
        // Replay has no data limit, and would find room for the items that were refused.
        if cx.call.wrote {
            let words = items.whole();
            cx.journal_as(|record| _ = record.words(words.clone().take(words.len() - items.len())));
        }
        let error = explain(cx, refusal);
        let filter = cx.peek(items.named(1)).and_then(|object| object.get::<Bloom>()).ok_or(NOT_FOUND)?;
        // A filter that is full by design answers for no more items.
        let answered = if refusal == Refusal::Full { 1 } else { items.len() };
        replies -= items.len() - answered;
        for item in items.take(answered) {
            _ = if filter.contains(item) { out.boolean(false) } else { out.error(&error) };
        }
    }
    Ok(out.head(mark, |out| out.array(replies)))
}
