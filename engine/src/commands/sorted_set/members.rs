//! Members of a sorted set: by name, at random, or a page at a time.

use crate::commands::prelude::*;
use crate::commands::sample::{Detail, Pick, Population, Sample};
use crate::commands::scan::{Scan, Scanned};
use crate::number::format_17_digits;
use crate::random::Random;
use crate::types::SortedSet;
use crate::types::sorted_set::Scored;

pub const ROWS: &[Command] = &[
    Command::new("zrem", -3, zrem).flags(WRITE | FAST).keys(&[Keys::at(1, RW | DELETE)]).syntax("key member...").doc(
        "1.2.0",
        "O(log N) per member",
        "Remove members from a sorted set.",
    ),
    Command::new("zcard", 2, zcard).flags(READONLY | FAST).keys(&[Keys::at(1, RO)]).syntax("key").doc(
        "1.2.0",
        "O(1)",
        "Count the members of a sorted set.",
    ),
    Command::new("zscore", 3, zscore)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member")
        .doc("1.2.0", "O(1)", "Read a member's score."),
    Command::new("zmscore", -3, zmscore)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member...")
        .doc("6.2.0", "O(1) per member", "Read the scores of several members."),
    Command::new("zrank", -3, zrank)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member [WITHSCORE]")
        .doc("2.0.0", "O(log N)", "Find a member's rank, counting from 0 at the lowest score."),
    Command::new("zrevrank", -3, zrevrank)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member [WITHSCORE]")
        .doc("2.0.0", "O(log N)", "Find a member's rank, counting from 0 at the highest score."),
    Command::new("zrandmember", -2, zrandmember)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key [count:int [WITHSCORES]]")
        .doc("6.2.0", "O(1) per member returned", "Pick members at random; a negative count allows repeats."),
    Command::new("zscan", -3, zscan)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key cursor:int [MATCH pattern] [COUNT count:int]")
        .doc("2.8.0", "O(1) per call, O(N) for a whole pass", "Walk a sorted set a few members at a time."),
];

fn zrem(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let removed = cx.update(args.word()?, |set: &mut SortedSet, _| {
        Ok(Edit::counted(args.filter(|member| set.remove(member)).count(), Event::zset("zrem")))
    })?;
    Ok(out.count(removed.unwrap_or(0)))
}

fn zcard(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read(args.word()?)?.map_or(0, SortedSet::len)))
}

fn reply_score(set: Option<&SortedSet>, member: &[u8], out: &mut Reply) -> Replied {
    match set.and_then(|set| set.score(member)) {
        Some(score) => out.double(score),
        None => out.null(),
    }
}

fn zscore(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(reply_score(cx.read(args.word()?)?, args.word()?, out))
}

fn zmscore(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let set = cx.read(args.word()?)?;
    out.array(args.len());
    args.for_each(|member| _ = reply_score(set, member, out));
    Ok(Replied)
}

fn zrank(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    rank(cx, args, out, false)
}

fn zrevrank(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    rank(cx, args, out, true)
}

fn rank(cx: &mut Ctx, mut args: Args, out: &mut Reply, reverse: bool) -> Outcome {
    let (key, member) = (args.word()?, args.word()?);
    if args.len() > 1 {
        return Err(Error::arity(if reverse { "zrevrank" } else { "zrank" }));
    }
    let with_score = args.flag("withscore");
    args.end()?;
    let found = cx.read::<SortedSet>(key)?.and_then(|set| {
        set.rank(member).map(|(rank, score)| (if reverse { set.len() - 1 - rank } else { rank }, score))
    });
    Ok(match found {
        Some((rank, score)) if with_score => {
            out.array(2);
            out.count(rank);
            out.double(score)
        }
        Some((rank, _)) => out.count(rank),
        None if with_score => out.null_array(),
        None => out.null(),
    })
}

fn pick((member, score): Scored) -> Pick {
    (member, Detail::Score(score))
}

impl Population for SortedSet {
    fn size(&self) -> usize {
        self.len()
    }

    fn is_compact(&self) -> bool {
        matches!(self, Self::Listpack(_))
    }

    fn draw(&self, random: &mut Random) -> Option<Pick<'_>> {
        self.random(random).map(pick)
    }

    fn walk<'a>(&'a self, gaps: &mut dyn Iterator<Item = usize>, visit: &mut dyn FnMut(Pick<'a>)) {
        let mut all = self.iter();
        gaps.map_while(|gap| all.nth(gap)).map(pick).for_each(visit);
    }

    /// Asked for everything, Redis starts from the highest score.
    fn walk_whole<'a>(&'a self, visit: &mut dyn FnMut(Pick<'a>)) {
        self.range(0..self.len(), true).map(pick).for_each(visit);
    }
}

fn zrandmember(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, sample, mut random) = (args.word()?, Sample::parse(args, Some("withscores"))?, cx.random.fork());
    Sample::reply(sample, cx.read::<SortedSet>(key)?.map(|set| set as _), &mut random, out)
}

/// Scores are strings here even in RESP3: a listpack's as they are stored, a skiplist's to seventeen digits.
fn zscan(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, cursor, mark) = (args.word()?, Scan::cursor(args.word()?)?, out.mark());
    let Some(set) = cx.read::<SortedSet>(key)? else { return Ok(Scan::finish(out, mark, 0, 0)) };
    let scan = Scan::parse(cursor, args, Scanned::Members)?;
    let (mut found, mut next) = (0, 0);
    let mut write = |member: &[u8], score: &[u8]| {
        out.bulk(member);
        out.bulk(score);
        found += 2;
    };
    match set {
        SortedSet::Skiplist(list) => {
            next = list.dict().scan_page(cursor, scan.count, |entry| {
                let node = list.node(entry.head());
                if scan.matches(node.member()) {
                    write(node.member(), &format_17_digits(node.score()));
                }
            });
        }
        SortedSet::Listpack(pack) => {
            let mut entries = pack.iter().map(Element::text);
            while let Some((member, score)) = entries.next().zip(entries.next()) {
                if scan.matches(&member) {
                    write(&member, &score);
                }
            }
        }
    }
    Ok(Scan::finish(out, mark, next, found))
}
