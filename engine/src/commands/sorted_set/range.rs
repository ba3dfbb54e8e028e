//! Reading, storing, counting and removing a stretch of a sorted set.

use super::interval::{By, Interval, Limit};
use super::{store, write_scored};
use crate::commands::prelude::*;
use crate::types::SortedSet;
use crate::types::sorted_set::Scored;

pub const ROWS: &[Command] = &[
    Command::new("zrange", -4, zrange)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset:int count:int] [WITHSCORES]")
        .doc("1.2.0", "O(log N + M) for M returned", "List the members between two ranks, scores or names."),
    Command::new("zrangestore", -5, zrangestore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS)])
        .syntax("dst:key src:key min max [BYSCORE|BYLEX] [REV] [LIMIT offset:int count:int]")
        .doc("6.2.0", "O(log N + M) for M stored", "Store the members between two ranks, scores or names."),
    Command::new("zrevrange", -4, zrevrange)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key start:int stop:int [WITHSCORES]")
        .replaced("6.2.0", "ZRANGE with REV")
        .doc("1.2.0", "O(log N + M) for M returned", "List the members between two ranks, highest score first."),
    Command::new("zrangebyscore", -4, zrangebyscore)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key min:float max:float [WITHSCORES] [LIMIT offset:int count:int]")
        .replaced("6.2.0", "ZRANGE with BYSCORE")
        .doc("1.0.5", "O(log N + M) for M returned", "List the members between two scores."),
    Command::new("zrevrangebyscore", -4, zrevrangebyscore)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key max:float min:float [WITHSCORES] [LIMIT offset:int count:int]")
        .replaced("6.2.0", "ZRANGE with BYSCORE and REV")
        .doc("2.2.0", "O(log N + M) for M returned", "List the members between two scores, highest first."),
    Command::new("zrangebylex", -4, zrangebylex)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key min max [LIMIT offset:int count:int]")
        .replaced("6.2.0", "ZRANGE with BYLEX")
        .doc("2.8.9", "O(log N + M) for M returned", "List the members between two names, where all scores are equal."),
    Command::new("zrevrangebylex", -4, zrevrangebylex)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key max min [LIMIT offset:int count:int]")
        .replaced("6.2.0", "ZRANGE with BYLEX and REV")
        .doc(
            "2.8.9",
            "O(log N + M) for M returned",
            "List the members between two names backward, where all scores are equal.",
        ),
    Command::new("zcount", 4, zcount)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key min:float max:float")
        .doc("2.0.0", "O(log N)", "Count the members between two scores."),
    Command::new("zlexcount", 4, zlexcount)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key min max")
        .doc("2.8.9", "O(log N)", "Count the members between two names, where all scores are equal."),
    Command::new("zremrangebyrank", 4, zremrangebyrank)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | DELETE)])
        .syntax("key start:int stop:int")
        .doc("2.0.0", "O(log N + M) for M removed", "Remove the members between two ranks."),
    Command::new("zremrangebyscore", 4, zremrangebyscore)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | DELETE)])
        .syntax("key min:float max:float")
        .doc("1.2.0", "O(log N + M) for M removed", "Remove the members between two scores."),
    Command::new("zremrangebylex", 4, zremrangebylex)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | DELETE)])
        .syntax("key min max")
        .doc(
            "2.8.9",
            "O(log N + M) for M removed",
            "Remove the members between two names, where all scores are equal.",
        ),
];

/// What a command's name settles. ZRANGE and ZRANGESTORE leave it to their options.
#[derive(Clone, Copy, Default)]
pub struct Form {
    by: Option<By>,
    reverse: Option<bool>,
}

impl Form {
    pub const fn fixed(by: By, reverse: bool) -> Self {
        Self { by: Some(by), reverse: Some(reverse) }
    }
}

pub struct Query<'a> {
    pub key: &'a [u8],
    pub interval: Interval<'a>,
    pub reverse: bool,
    pub limit: Limit,
    with_scores: bool,
}

impl<'a> Query<'a> {
    pub fn parse(mut args: Args<'a>, mut form: Form, storing: bool) -> Result<Self> {
        let (key, from, to) = (args.word()?, args.word()?, args.word()?);
        let (mut limit, mut with_scores) = (Limit::NONE, false);
        while let Some(option) = args.keyword() {
            match &*option {
                b"withscores" if !storing => with_scores = true,
                b"limit" if args.len() >= 2 => limit = Limit { offset: args.int()?, count: args.int()? },
                b"rev" if form.reverse.is_none() => form.reverse = Some(true),
                b"byscore" if form.by.is_none() => form.by = Some(By::Score),
                b"bylex" if form.by.is_none() => form.by = Some(By::Member),
                _ => return Err(Error::SYNTAX),
            }
        }
        let (by, reverse) = (form.by.unwrap_or(By::Rank), form.reverse.unwrap_or(false));
        if by == By::Rank && limit.count != Limit::NONE.count {
            return Err(Error::new(
                "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX",
            ));
        }
        if by == By::Member && with_scores {
            return Err(Error::new("ERR syntax error, WITHSCORES not supported in combination with BYLEX"));
        }
        let (min, max) = if reverse && by != By::Rank { (to, from) } else { (from, to) };
        Ok(Self { key, interval: Interval::parse(by, min, max)?, reverse, limit, with_scores })
    }
}

fn read(cx: &mut Ctx, args: Args, out: &mut Reply, form: Form) -> Outcome {
    let query = Query::parse(args, form, false)?;
    let Some(set) = cx.read(query.key)? else { return Ok(out.array(0)) };
    let ranks = query.interval.ranks(set, query.reverse, query.limit);
    let header = if query.with_scores { Reply::pairs } else { Reply::array };
    header(out, ranks.len());
    set.visit(ranks, query.reverse, query.with_scores, &mut |member, score| match score {
        Some(score) => {
            out.pair();
            write_scored((member, score), out);
        }
        None => _ = out.element(member),
    });
    Ok(Replied)
}

fn zrange(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::default())
}

fn zrevrange(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::fixed(By::Rank, true))
}

fn zrangebyscore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::fixed(By::Score, false))
}

fn zrevrangebyscore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::fixed(By::Score, true))
}

fn zrangebylex(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::fixed(By::Member, false))
}

fn zrevrangebylex(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    read(cx, args, out, Form::fixed(By::Member, true))
}

fn zrangestore(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (destination, limits) = (args.word()?, cx.settings.limits.clone());
    let query = Query::parse(args, Form::default(), true)?;
    let mut elements: Vec<Scored> = Vec::new();
    if let Some(set) = cx.read::<SortedSet>(query.key)? {
        elements.extend(set.range(query.interval.ranks(set, query.reverse, query.limit), query.reverse));
    }
    // Unless a range of ranks is plainly too long, Redis fills a listpack first, where -0 loses its sign.
    if matches!(query.interval, Interval::Cuts(..)) || elements.len() <= limits.zset_max_listpack_entries {
        let packed = elements.iter_mut().take(limits.zset_max_listpack_entries);
        let packed = packed.take_while(|(member, _)| member.text().len() <= limits.zset_max_listpack_value);
        packed.for_each(|(_, score)| *score += 0.0);
    }
    if query.reverse {
        elements.reverse();
    }
    let result = SortedSet::from_sorted(&elements, &limits);
    store(cx, destination, result, Event::zset("zrangestore"), out)
}

fn count(cx: &mut Ctx, mut args: Args, out: &mut Reply, by: By) -> Outcome {
    let (key, interval) = (args.word()?, Interval::parse(by, args.word()?, args.word()?)?);
    Ok(out.count(cx.read(key)?.map_or(0, |set| interval.ranks(set, false, Limit::NONE).len())))
}

fn zcount(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    count(cx, args, out, By::Score)
}

fn zlexcount(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    count(cx, args, out, By::Member)
}

fn remove(cx: &mut Ctx, mut args: Args, out: &mut Reply, by: By, event: Event) -> Outcome {
    let (key, interval) = (args.word()?, Interval::parse(by, args.word()?, args.word()?)?);
    let removed = cx.update(key, |set: &mut SortedSet, _| {
        let ranks = interval.ranks(set, false, Limit::NONE);
        set.remove_range(ranks.clone());
        Ok(Edit::counted(ranks.len(), event))
    })?;
    Ok(out.count(removed.unwrap_or(0)))
}

fn zremrangebyrank(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    remove(cx, args, out, By::Rank, Event::zset("zremrangebyrank"))
}

fn zremrangebyscore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    remove(cx, args, out, By::Score, Event::zset("zremrangebyscore"))
}

fn zremrangebylex(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    remove(cx, args, out, By::Member, Event::zset("zremrangebylex"))
}
