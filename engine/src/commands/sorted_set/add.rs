//! Adding members and changing their scores.

use crate::commands::prelude::*;
use crate::number::parse_double;
use crate::types::SortedSet;

pub const ROWS: &[Command] = &[
    Command::new("zadd", -4, zadd)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key [NX|XX] [GT|LT] [CH] [INCR] <score:float member>...")
        .doc("1.2.0", "O(log N) per member", "Add members to a sorted set, or change their scores."),
    Command::new("zincrby", 4, zincrby)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key increment:int member")
        .doc("1.2.0", "O(log N)", "Add to a member's score, which starts at zero."),
];

#[derive(Clone, Copy, Default)]
pub struct Options {
    only_new: bool,
    only_existing: bool,
    only_greater: bool,
    only_less: bool,
    count_changed: bool,
    increment: bool,
}

impl Options {
    pub fn new(increment: bool) -> Self {
        Self { increment, ..Self::default() }
    }

    #[inline]
    pub fn parse(mut self, args: &mut Args) -> Result<Self> {
        // Most scores begin with a digit, and no option does.
        while let Some(word) = args.get(0).filter(|word| word.first().is_some_and(u8::is_ascii_alphabetic)) {
            *match &*Keyword::new(word) {
                b"nx" => &mut self.only_new,
                b"xx" => &mut self.only_existing,
                b"gt" => &mut self.only_greater,
                b"lt" => &mut self.only_less,
                b"ch" => &mut self.count_changed,
                b"incr" => &mut self.increment,
                _ => break,
            } = true;
            args.next();
        }
        if args.len() < 2 || args.len() % 2 == 1 {
            Err(Error::SYNTAX)
        } else if self.only_new && self.only_existing {
            Err(Error::new("ERR XX and NX options at the same time are not compatible"))
        } else if u8::from(self.only_new) + u8::from(self.only_greater) + u8::from(self.only_less) > 1 {
            Err(Error::new("ERR GT, LT, and/or NX options at the same time are not compatible"))
        } else if self.increment && args.len() > 2 {
            Err(Error::new("ERR INCR option supports a single increment-element pair"))
        } else {
            Ok(self)
        }
    }

    /// The score that a member is to have, unless the options rule the change out.
    #[inline]
    pub fn decide(self, old: Option<f64>, given: f64) -> Result<Option<f64>> {
        let Some(old) = old else { return Ok((!self.only_existing).then_some(given)) };
        if self.only_new {
            return Ok(None);
        }
        let new = if self.increment { old + given } else { given };
        if new.is_nan() {
            return Err(Error::new("ERR resulting score is not a number (NaN)"));
        }
        Ok(Some(new).filter(|&new| (!self.only_greater || new > old) && (!self.only_less || new < old)))
    }
}

pub fn zadd(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    add(cx, args, out, Options::new(false))
}

/// Redis reads ZADD's options here too, so `ZINCRBY key nx member` is a syntax error and not a bad number.
fn zincrby(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    add(cx, args, out, Options::new(true))
}

fn add(cx: &mut Ctx, mut args: Args, out: &mut Reply, options: Options) -> Outcome {
    let key = args.word()?;
    let options = options.parse(&mut args)?;
    let count = args.len() / 2;
    let mut pairs = args.pairs().map(|(score, member)| Ok((parse_double(score).ok_or(Error::NOT_FLOAT)?, member)));
    // One bad score refuses them all. The later ones are read twice, which is cheaper than keeping them.
    let first = pairs.next().transpose()?;
    pairs.clone().try_for_each(|pair: Result<_>| pair.map(drop))?;

    cx.upsert(key, |set: &mut SortedSet, limits| {
        set.prepare(count, limits);
        let (mut added, mut changed, mut last) = (0, 0, None);
        for (given, member) in first.into_iter().chain(pairs.flatten()) {
            let mut decision = Ok(None);
            let old = set.update(member, limits, &mut |old| {
                decision = options.decide(old, given);
                decision.clone().unwrap_or(None)
            });
            last = decision?;
            added += usize::from(last.is_some() && old.is_none());
            changed += usize::from(last.is_some() && last != old);
        }
        let replied = match last {
            Some(score) if options.increment => out.double(score),
            None if options.increment => out.null(),
            _ => out.count(if options.count_changed { changed } else { added }),
        };
        Ok(Edit::changes(replied, changed, Event::zset(if options.increment { "zincr" } else { "zadd" })))
    })
}
