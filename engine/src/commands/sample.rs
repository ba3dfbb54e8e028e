//! Picking at random, for SRANDMEMBER, ZRANDMEMBER, HRANDFIELD and SPOP.

use super::prelude::*;
use crate::random::Random;
use crate::types::Set;
use std::iter;

/// A member or a field, and what goes with it.
pub type Pick<'a> = (Element<'a>, Detail<'a>);

#[derive(Clone, Copy)]
pub enum Detail<'a> {
    None,
    Value(Element<'a>),
    Score(f64),
}

/// Something to pick from.
pub trait Population {
    fn size(&self) -> usize;

    /// Whether it is a listpack or an intset, which is better walked once than drawn from many times.
    fn is_compact(&self) -> bool;

    fn draw(&self, random: &mut Random) -> Option<Pick<'_>>;

    /// Visits one pick after passing over each of these numbers of others.
    fn walk<'a>(&'a self, gaps: &mut dyn Iterator<Item = usize>, visit: &mut dyn FnMut(Pick<'a>));

    /// The walk that answers a request for everything.
    fn walk_whole<'a>(&'a self, visit: &mut dyn FnMut(Pick<'a>)) {
        self.walk(&mut iter::repeat(0), visit);
    }
}

/// A request for several picks.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Negative if picks may repeat.
    count: i64,
    with_details: bool,
}

impl Sample {
    /// Reads `[count [option]]`, where the option is `withscores` or `withvalues`. Nothing means one bare pick.
    pub fn parse(mut args: Args, option: Option<&str>) -> Result<Option<Self>> {
        let Some(count) = args.next() else { return Ok(None) };
        if option.is_none() {
            args.end()?;
        }
        let count = int_arg_in(count, -i64::MAX..=i64::MAX)?;
        let with_details = option.is_some_and(|option| args.flag(option));
        args.end()?;
        if with_details && count.abs() > i64::MAX / 2 {
            return Err(Error::new("ERR value is out of range"));
        }
        Ok(Some(Self { count, with_details }))
    }

    /// The whole reply, for a key that may be missing.
    pub fn reply(sample: Option<Self>, from: Option<&dyn Population>, random: &mut Random, out: &mut Reply) -> Outcome {
        match (sample, from) {
            (None, _) => Ok(out.element_or_null(from.and_then(|from| from.draw(random)).map(|pick| pick.0))),
            (Some(sample), Some(from)) if from.size() > 0 && sample.count < 0 => sample.repeating(from, random, out),
            (Some(sample), Some(from)) if sample.count > 0 => {
                let count = sample.count.min(from.size() as i64) as usize;
                let replied = sample.begin(count, out);
                distinct(from, count, random, &mut |pick| sample.write(pick, out));
                Ok(replied)
            }
            _ => Ok(out.array(0)),
        }
    }

    fn repeating(self, from: &dyn Population, random: &mut Random, out: &mut Reply) -> Outcome {
        const SHORTEST_BULK: u64 = b"$0\r\n\r\n".len() as u64;
        const MANY: u64 = 1 << 16;
        let count = self.count.unsigned_abs();
        out.room_for(count.saturating_mul(SHORTEST_BULK << u8::from(self.with_details)))?;
        let replied = self.begin(count as usize, out);
        if count >= MANY && count >= from.size() as u64 {
            return self.repeat_many(from, random, out).map(|()| replied);
        }
        let mut unpacked = Vec::new();
        // A table that was sized for many repeats of a few members is mostly empty, and slow to draw from.
        if (from.is_compact() || count >= from.size() as u64) && count > 2 {
            from.walk(&mut iter::repeat(0), &mut |pick| unpacked.push(pick));
        }
        for _ in 0..count {
            let pick =
                if unpacked.is_empty() { from.draw(random) } else { Some(unpacked[random.below(unpacked.len())]) };
            pick.inspect(|&pick| self.write(pick, out));
            out.room_for(0)?;
        }
        Ok(replied)
    }

    /// Writes each candidate once and copies the picks from those, which also tells at once if they would not fit.
    fn repeat_many(self, from: &dyn Population, random: &mut Random, out: &mut Reply) -> Result<()> {
        let (count, mark, mut ends) = (self.count.unsigned_abs(), out.mark(), vec![0]);
        from.walk(&mut iter::repeat(0), &mut |pick| {
            self.write(pick, out);
            ends.push(out.since(mark).len());
        });
        out.room_for(0)?;
        let (written, size) = (out.since(mark).to_vec(), ends.len() - 1);
        out.rewind(mark);
        out.room_for(count * written.len() as u64 / size as u64)?;
        for _ in 0..count {
            let at = random.below(size);
            out.unframed(&written[ends[at]..ends[at + 1]]);
            out.room_for(0)?;
        }
        Ok(())
    }

    fn begin(self, count: usize, out: &mut Reply) -> Replied {
        if self.with_details { out.pairs(count) } else { out.array(count) }
    }

    fn write(self, (name, detail): Pick, out: &mut Reply) {
        if self.with_details {
            out.pair();
        }
        out.element(name);
        match detail {
            Detail::Value(value) if self.with_details => _ = out.element(value),
            Detail::Score(score) if self.with_details => _ = out.double(score),
            _ => {}
        }
    }
}

/// Visits `count` different picks, or everything if there are no more than that.
pub fn distinct<'a>(from: &'a dyn Population, mut count: usize, random: &mut Random, visit: &mut dyn FnMut(Pick<'a>)) {
    let mut left = from.size();
    if count >= left {
        from.walk_whole(visit);
    } else if from.is_compact() || count > left / 8 {
        // Taking each with the chance "still wanted over still to come" makes every selection equally likely.
        let gap = || {
            let before = (count > 0).then_some(left)?;
            while random.below(left) >= count {
                left -= 1;
            }
            (left, count) = (left - 1, count - 1);
            Some(before - left - 1)
        };
        from.walk(&mut iter::from_fn(gap), visit);
    } else {
        let (mut seen, limits) = (Set::hashtable(count), Limits::default());
        while seen.len() < count
            && let Some(pick) = from.draw(random)
        {
            if seen.insert(&pick.0.text(), &limits) {
                visit(pick);
            }
        }
    }
}
