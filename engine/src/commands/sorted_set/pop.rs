//! Taking the lowest or highest members of a sorted set, at once or when there are some.

use super::{reply_with_scores, write_scored};
use crate::commands::counts::{multi_pop, pop_count};
use crate::commands::prelude::*;
use crate::types::SortedSet;

pub const ROWS: &[Command] = &[
    Command::new("zpopmin", -2, zpopmin)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .syntax("key [count:int]")
        .doc("5.0.0", "O(log N) per member", "Take out the members with the lowest scores."),
    Command::new("zpopmax", -2, zpopmax)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .syntax("key [count:int]")
        .doc("5.0.0", "O(log N) per member", "Take out the members with the highest scores."),
    Command::new("zmpop", -4, zmpop)
        .flags(WRITE)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).counted()])
        .syntax("numkeys:int key... <MIN|MAX> [COUNT count:int]")
        .doc(
            "7.0.0",
            "O(1) per key and O(log N) per member",
            "Take the lowest or highest members of the first sorted set that exists.",
        ),
    Command::new("bzpopmin", -3, bzpopmin)
        .flags(WRITE | BLOCKING | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).through(-2)])
        .syntax("key... timeout:float")
        .doc("5.0.0", "O(log N)", "Take out the member with the lowest score, waiting for one if need be."),
    Command::new("bzpopmax", -3, bzpopmax)
        .flags(WRITE | BLOCKING | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE).through(-2)])
        .syntax("key... timeout:float")
        .doc("5.0.0", "O(log N)", "Take out the member with the highest score, waiting for one if need be."),
    Command::new("bzmpop", -5, bzmpop)
        .flags(WRITE | BLOCKING)
        .keys(&[Keys::at(2, RW | ACCESS | DELETE).counted()])
        .syntax("timeout:float numkeys:int key... <MIN|MAX> [COUNT count:int]")
        .doc(
            "7.0.0",
            "O(1) per key and O(log N) per member",
            "Take the lowest or highest members of the first sorted set that exists, waiting if none does.",
        ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Min,
    Max,
}

/// How the reply is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// `[member, score]`
    Single,
    /// Members with their scores, as from ZRANGE.
    Pairs,
    /// `[key, member, score]`
    KeyedSingle,
    /// `[key, [[member, score], ...]]`
    KeyedPairs,
}

#[derive(Clone, Copy)]
struct Pop {
    end: End,
    count: usize,
    shape: Shape,
}

impl Pop {
    /// Pops and replies, unless the key is missing. Returns how many were taken.
    fn take(self, cx: &mut Ctx, key: &[u8], out: &mut Reply) -> Result<Option<usize>> {
        cx.update(key, |set: &mut SortedSet, _| {
            let count = self.count.min(set.len());
            let (ranks, event) = match self.end {
                End::Min => (0..count, Event::zset("zpopmin")),
                End::Max => (set.len() - count..set.len(), Event::zset("zpopmax")),
            };
            let mut elements = set.range(ranks.clone(), self.end == End::Max);
            match self.shape {
                Shape::Single => out.array(2),
                Shape::Pairs => reply_with_scores(&mut elements, count, out),
                Shape::KeyedSingle => {
                    out.array(3);
                    out.bulk(key)
                }
                Shape::KeyedPairs => {
                    out.array(2);
                    out.bulk(key);
                    out.array(count)
                }
            };
            for element in elements {
                if self.shape == Shape::KeyedPairs {
                    out.array(2);
                }
                write_scored(element, out);
            }
            set.remove_range(ranks);
            Ok(Edit::counted(count, event))
        })
    }

    /// Pops from the first of `keys` that exists, and journals that as a plain pop. With none, it may wait.
    fn take_first(self, cx: &mut Ctx, keys: Args, timeout: Option<Timeout>, out: &mut Reply) -> Outcome {
        for key in keys.clone() {
            let Some(count) = self.take(cx, key, out)? else { continue };
            cx.journal_as(|record| {
                record.word(if self.end == End::Min { b"ZPOPMIN" } else { b"ZPOPMAX" }).word(key);
                if self.shape == Shape::KeyedPairs {
                    record.int(count as i64);
                }
            });
            return Ok(Replied);
        }
        let blocked = timeout.is_some_and(|timeout| cx.block(keys, Kind::SortedSet, timeout));
        Ok(if blocked { Replied } else { out.null_array() })
    }
}

fn pop(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let key = args.word()?;
    let (count, shape) = pop_count(args)?.map_or((1, Shape::Single), |count| (count, Shape::Pairs));
    let popped = Pop { end, count, shape }.take(cx, key, out)?;
    Ok(popped.map_or_else(|| out.array(0), |_| Replied))
}

fn zpopmin(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    pop(cx, args, out, End::Min)
}

fn zpopmax(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    pop(cx, args, out, End::Max)
}

fn blocking_pop(cx: &mut Ctx, mut args: Args, out: &mut Reply, end: End) -> Outcome {
    let timeout = Timeout::seconds(args.next_back().ok_or(Error::SYNTAX)?, cx.now)?;
    Pop { end, count: 1, shape: Shape::KeyedSingle }.take_first(cx, args, Some(timeout), out)
}

fn bzpopmin(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    blocking_pop(cx, args, out, End::Min)
}

fn bzpopmax(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    blocking_pop(cx, args, out, End::Max)
}

fn parse_multiple(args: Args) -> Result<(Args, Pop)> {
    let (keys, end, count) = multi_pop(args, |word| match &*Keyword::new(word) {
        b"min" => Ok(End::Min),
        b"max" => Ok(End::Max),
        _ => Err(Error::SYNTAX),
    })?;
    Ok((keys, Pop { end, count, shape: Shape::KeyedPairs }))
}

/// For ZMPOP's arguments: how many it takes, and whether they are the highest.
pub fn wanted(args: Args) -> Result<(usize, bool)> {
    parse_multiple(args).map(|(_, pop)| (pop.count, pop.end == End::Max))
}

fn zmpop(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (keys, pop) = parse_multiple(args)?;
    pop.take_first(cx, keys, None, out)
}

fn bzmpop(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let timeout = args.word()?;
    let (keys, pop) = parse_multiple(args)?;
    pop.take_first(cx, keys, Some(Timeout::seconds(timeout, cx.now)?), out)
}
