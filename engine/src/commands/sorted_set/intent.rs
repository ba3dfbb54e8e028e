//! What a command would do to a sorted set, read with the commands' own parsers, for a drawing to trace.

use super::add::Options;
use super::interval::{By, Interval, Limit};
use super::pop;
use super::range::{Form, Query};
use crate::commands::counts::pop_count;
use crate::commands::prelude::*;
use crate::number::parse_double;
use crate::types::SortedSet;
use crate::types::sorted_set::Cut;
use std::ops::Range;

/// How many of a command's members are examined for one that it changes.
const EXAMINED: usize = 64;

pub enum Intent<'a> {
    Score(&'a [u8]),
    Rank(&'a [u8], bool),
    /// Each member, with the score that it is to have if that is a change.
    Add(Vec<(&'a [u8], Option<f64>)>),
    Remove(Vec<&'a [u8]>),
    Read(Stretch<'a>),
    Count(Stretch<'a>),
    Trim(Stretch<'a>),
}

pub struct Stretch<'a> {
    /// Its two ends, unless it is given by rank.
    pub cuts: Option<[Cut<'a>; 2]>,
    pub ranks: Range<usize>,
    pub reverse: bool,
}

impl<'a> Intent<'a> {
    /// None if the words are wrong, or the command does not search the set that `key` holds.
    pub fn of(command: &str, mut args: Args<'a>, key: &[u8], set: &SortedSet) -> Option<Self> {
        args.next();
        let stretch = |interval: Interval<'a>, reverse, limit| Stretch {
            cuts: if let Interval::Cuts(min, max) = interval { Some([min, max]) } else { None },
            ranks: interval.ranks(set, reverse, limit),
            reverse,
        };
        let by = match command {
            "zcount" => By::Score,
            _ if command.ends_with("byscore") => By::Score,
            _ if command.contains("lex") => By::Member,
            _ => By::Rank,
        };
        let whole = || Some(stretch(Interval::parse(by, args.get(1)?, args.get(2)?).ok()?, false, Limit::NONE));
        let read = |args, form, storing| {
            let query = Query::parse(args, form, storing).ok().filter(|query| query.key == key)?;
            Some(Self::Read(stretch(query.interval, query.reverse, query.limit)))
        };
        let popped = |(count, reverse): (usize, bool)| {
            let count = count.min(set.len());
            let start = if reverse { set.len() - count } else { 0 };
            Self::Trim(Stretch { cuts: None, ranks: start..start + count, reverse })
        };
        let (is_max, mut rest) = (command.ends_with("max"), args.clone());
        let first = rest.next()?;
        Some(match command {
            "zscore" | "zmscore" => Self::Score(rest.next()?),
            "zrank" | "zrevrank" => Self::Rank(rest.next()?, command == "zrevrank"),
            "zadd" | "zincrby" => {
                let options = Options::new(command == "zincrby").parse(&mut rest).ok()?;
                let mut changes = Vec::new();
                for (score, member) in rest.pairs().take(EXAMINED) {
                    let old = set.score(member);
                    changes.push((
                        member,
                        options.decide(old, parse_double(score)?).ok()?.filter(|&new| Some(new) != old),
                    ));
                }
                Self::Add(changes)
            }
            "zrem" => Self::Remove(rest.take(EXAMINED).collect()),
            "zcount" | "zlexcount" => Self::Count(whole()?),
            "zremrangebyrank" | "zremrangebyscore" | "zremrangebylex" => Self::Trim(whole()?),
            "zpopmin" | "zpopmax" => popped((pop_count(rest).ok()?.unwrap_or(1), is_max)),
            "bzpopmin" | "bzpopmax" => popped((1, is_max)),
            "zmpop" => popped(pop::wanted(args).ok()?),
            "bzmpop" => popped(pop::wanted(rest).ok()?),
            "zrange" => read(args, Form::default(), false)?,
            "zrangestore" if first != key => read(rest, Form::default(), true)?,
            "zrevrange" | "zrangebyscore" | "zrevrangebyscore" | "zrangebylex" | "zrevrangebylex" => {
                read(args, Form::fixed(by, command.starts_with("zrev")), false)?
            }
            _ => return None,
        })
    }
}
