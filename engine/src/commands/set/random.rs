//! Random members of a set.

use super::members::reply_members;
use crate::commands::counts::pop_count;
use crate::commands::prelude::*;
use crate::commands::sample::{self, Detail, Pick, Population, Sample};
use crate::random::Random;
use crate::resp::Request;
use crate::types::Set;
use crate::types::dict::Node;

pub const ROWS: &[Command] = &[
    Command::new("srandmember", -2, srandmember)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key [count:int]")
        .doc("1.0.0", "O(1) per member returned", "Pick members at random; a negative count allows repeats."),
    Command::new("spop", -2, spop)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .tips("nondeterministic_output")
        .syntax("key [count:int]")
        .doc("1.0.0", "O(1) per member returned", "Take random members out of a set."),
];

const POPPED: Event = Event::set("spop");
/// The most members in one journalled SREM.
const BATCH: usize = 1024;
/// A pop that takes this many times what it leaves builds a new set of the rest, which may have a smaller encoding.
const REBUILD_RATIO: usize = 5;

impl Population for Set {
    fn size(&self) -> usize {
        self.len()
    }

    fn is_compact(&self) -> bool {
        !matches!(self, Self::Hashtable(_))
    }

    fn draw(&self, random: &mut Random) -> Option<Pick<'_>> {
        self.random(random).map(|member| (member, Detail::None))
    }

    fn walk<'a>(&'a self, gaps: &mut dyn Iterator<Item = usize>, visit: &mut dyn FnMut(Pick<'a>)) {
        let mut all = self.iter();
        gaps.map_while(|gap| all.nth(gap)).for_each(|member| visit((member, Detail::None)));
    }
}

fn srandmember(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, sample, mut random) = (args.word()?, Sample::parse(args, None)?, cx.random.fork());
    Sample::reply(sample, cx.read::<Set>(key)?.map(|set| set as _), &mut random, out)
}

fn spop(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    match pop_count(args)? {
        Some(count) => pop_many(cx, key, count, out),
        None => pop_one(cx, key, out),
    }
}

fn pop_one(cx: &mut Ctx, key: &[u8], out: &mut Reply) -> Outcome {
    let mut random = cx.random.fork();
    let popped = cx.update(key, |set: &mut Set, _| Ok(Edit::changed(set.pop(&mut random), POPPED)))?;
    let Some(member) = popped.flatten() else { return Ok(out.null()) };
    cx.journal_as(|record| _ = record.word(b"SREM").word(key).word(member.key()));
    Ok(out.bulk(member.key()))
}

enum Popped {
    All,
    Some { members: Request, recoded: bool },
}

fn pop_many(cx: &mut Ctx, key: &[u8], count: usize, out: &mut Reply) -> Outcome {
    let mut random = cx.random.fork();
    let popped = cx.update(key, |set: &mut Set, limits| {
        if count >= set.len() {
            let all = std::mem::take(set);
            reply_members(&all, out);
            return Ok(Edit::changes(Popped::All, all.len(), POPPED));
        }
        let (mut members, encoding) = (Request::default(), set.encoding());
        sample::distinct(set, count, &mut random, &mut |(member, _)| members.push(&member.text()));
        out.set(count);
        for member in members.args() {
            set.remove(member);
            out.bulk(member);
        }
        if count >= set.len() * REBUILD_RATIO {
            set.rebuild(limits);
        }
        Ok(Edit::changes(Popped::Some { members, recoded: set.encoding() != encoding }, count, POPPED))
    })?;
    match popped {
        None => return Ok(out.set(0)),
        Some(Popped::All) => {
            // Redis replies by reading the key again, as SUNION would.
            cx.stats.hits += 1;
            cx.journal_removal(cx.settings.lazy_server_del, key);
        }
        Some(Popped::Some { members, recoded }) => {
            let mut members = members.args();
            while !members.is_empty() {
                let batch = members.split(BATCH.min(members.len())).unwrap_or_default();
                cx.journal_as(|record| _ = record.word(b"SREM").word(key).words(batch));
            }
            if recoded {
                cx.journal_encoding(key);
            }
        }
    }
    Ok(Replied)
}
