//! Unions, intersections and differences of sorted sets, and of plain sets, whose members all score 1.

use super::{reply_with_scores, store};
use crate::commands::counts::cardinality_limit;
use crate::commands::prelude::*;
use crate::commands::set::smallest_first;
use crate::number::parse_double;
use crate::types::sorted_set::Scored;
use crate::types::{Dict, Entry, Object, Set, SortedSet};
use std::cmp::Ordering;

pub const ROWS: &[Command] = &[
    Command::new("zunion", -3, zunion)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).counted()])
        .syntax("numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>] [WITHSCORES]")
        .doc(
            "6.2.0",
            "O(N + M log M) for N members in all and M results",
            "List the members of any input, with their scores combined.",
        ),
    Command::new("zunionstore", -4, zunionstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).counted()])
        .syntax("destination:key numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>]")
        .doc(
            "2.0.0",
            "O(N + M log M) for N members in all and M results",
            "Store the members of any input, with their scores combined.",
        ),
    Command::new("zinter", -3, zinter)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).counted()])
        .syntax("numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>] [WITHSCORES]")
        .doc(
            "6.2.0",
            "O(S*K + M log M) for K inputs, the smallest of S members, and M results",
            "List the members common to all inputs, with their scores combined.",
        ),
    Command::new("zinterstore", -4, zinterstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).counted()])
        .syntax("destination:key numkeys:int key... [WEIGHTS weight:int...] [AGGREGATE <SUM|MIN|MAX|COUNT>]")
        .doc(
            "2.0.0",
            "O(S*K + M log M) for K inputs, the smallest of S members, and M results",
            "Store the members common to all inputs, with their scores combined.",
        ),
    Command::new("zintercard", -3, zintercard)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).counted()])
        .syntax("numkeys:int key... [LIMIT limit:int]")
        .doc("7.0.0", "O(S*K) for K inputs, the smallest of S members", "Count the members common to all inputs."),
    Command::new("zdiff", -3, zdiff)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).counted()])
        .syntax("numkeys:int key... [WITHSCORES]")
        .doc(
            "6.2.0",
            "O(N + M log M) for N members in all and M results",
            "List the members that only the first input has.",
        ),
    Command::new("zdiffstore", -4, zdiffstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).counted()])
        .syntax("destination:key numkeys:int key...")
        .doc(
            "6.2.0",
            "O(N + M log M) for N members in all and M results",
            "Store the members that only the first input has.",
        ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Union,
    Intersection,
    Difference,
}

/// What becomes of the result, which decides the options.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Reply,
    Store,
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aggregate {
    Sum,
    Min,
    Max,
    /// The sum of the weights of the inputs that have the member.
    Count,
}

/// Zero times infinity, and the sum of opposite infinities, score zero.
fn zero_if_nan(score: f64) -> f64 {
    if score.is_nan() { 0.0 } else { score }
}

impl Aggregate {
    fn parse(word: &[u8]) -> Result<Self> {
        match &*Keyword::new(word) {
            b"sum" => Ok(Self::Sum),
            b"min" => Ok(Self::Min),
            b"max" => Ok(Self::Max),
            b"count" => Ok(Self::Count),
            _ => Err(Error::SYNTAX),
        }
    }

    fn weigh(self, score: f64, weight: f64) -> f64 {
        if self == Self::Count { weight } else { score * weight }
    }

    fn combine(self, total: f64, score: f64) -> f64 {
        match self {
            Self::Sum | Self::Count => zero_if_nan(total + score),
            Self::Min if score < total => score,
            Self::Max if score > total => score,
            Self::Min | Self::Max => total,
        }
    }
}

#[derive(Clone, Copy)]
enum Members<'a> {
    Missing,
    Plain(&'a Set),
    Sorted(&'a SortedSet),
}

impl<'a> Members<'a> {
    fn of(object: Option<&'a Object>) -> Self {
        let members = object.and_then(|object| object.get().map(Self::Sorted).or(object.get().map(Self::Plain)));
        members.unwrap_or(Self::Missing)
    }

    fn len(self) -> usize {
        match self {
            Self::Missing => 0,
            Self::Plain(set) => set.len(),
            Self::Sorted(set) => set.len(),
        }
    }

    fn score(self, member: Element) -> Option<f64> {
        match self {
            Self::Missing => None,
            Self::Plain(set) => set.contains(member).then_some(1.0),
            Self::Sorted(set) => set.score(&member.text()),
        }
    }

    /// A sorted set's from the highest score down, as in Redis, so that ZINTERCARD's LIMIT saves the same work.
    fn iter(self) -> Box<dyn Iterator<Item = Scored<'a>> + 'a> {
        match self {
            Self::Missing => Box::new(std::iter::empty()),
            Self::Plain(set) => Box::new(set.iter().map(|member| (member, 1.0))),
            Self::Sorted(set) => Box::new(set.range(0..set.len(), true)),
        }
    }
}

struct Job<'a> {
    operation: Operation,
    /// Each with its weight.
    inputs: Vec<(Members<'a>, f64)>,
    aggregate: Aggregate,
    with_scores: bool,
    limit: usize,
}

impl<'a> Job<'a> {
    /// The keys are looked up first, so a wrong type outranks a bad option.
    fn parse(cx: &'a mut Ctx, mut args: Args, operation: Operation, purpose: Purpose) -> Result<Self> {
        let count = args.int()?;
        if count < 1 {
            let name = Keyword::new(args.named(0));
            return Err(Error::join(&[b"ERR at least 1 input key is needed for '", &name, b"' command"]));
        }
        let keys: Vec<_> =
            usize::try_from(count).ok().and_then(|count| args.split(count)).ok_or(Error::SYNTAX)?.collect();
        let objects = cx.read_all(&keys, &[Kind::SortedSet, Kind::Set])?;
        let inputs = objects.into_iter().map(|object| (Members::of(object), 1.0)).collect();

        let mut job = Self { operation, inputs, aggregate: Aggregate::Sum, with_scores: false, limit: usize::MAX };
        let combines_scores = operation != Operation::Difference && purpose != Purpose::Count;
        while let Some(option) = args.keyword() {
            match &*option {
                b"weights" if combines_scores && args.len() >= keys.len() => {
                    for (_, weight) in &mut job.inputs {
                        *weight = parse_double(args.word()?).ok_or(Error::new("ERR weight value is not a float"))?;
                    }
                }
                b"aggregate" if combines_scores => job.aggregate = Aggregate::parse(args.word()?)?,
                b"withscores" if purpose == Purpose::Reply => job.with_scores = true,
                b"limit" if purpose == Purpose::Count => job.limit = cardinality_limit(args.word()?)?,
                _ => return Err(Error::SYNTAX),
            }
        }
        // A union gains nothing from this order, but a sum of doubles depends on it.
        if operation != Operation::Difference {
            let order = smallest_first(&mut job.inputs.iter().map(|(members, _)| members.len()));
            job.inputs = order.map(|index| job.inputs[index]).collect();
        }
        Ok(job)
    }

    fn union(&self) -> Vec<Scored<'a>> {
        // Each entry's head is the member's index in the result.
        let mut indexes = Dict::<Entry<u32>>::with_capacity(self.inputs.last().map_or(0, |(largest, _)| largest.len()));
        let mut result: Vec<Scored> = Vec::new();
        for &(members, weight) in &self.inputs {
            for (member, score) in members.iter() {
                let (text, score) = (member.text(), zero_if_nan(self.aggregate.weigh(score, weight)));
                match indexes.find(&text) {
                    Ok(place) => {
                        let (_, total) = &mut result[indexes.at(place).head() as usize];
                        *total = self.aggregate.combine(*total, score);
                    }
                    Err(vacancy) => {
                        indexes.insert(vacancy, Entry::new(result.len() as u32, &text, &[]));
                        result.push((member, score));
                    }
                }
            }
        }
        result
    }

    fn intersection(&self) -> impl Iterator<Item = Scored<'a>> {
        let ((smallest, weight), others) = (self.inputs[0], &self.inputs[1..]);
        smallest.iter().filter_map(move |(member, score)| {
            let mut total = zero_if_nan(self.aggregate.weigh(score, weight));
            for &(other, weight) in others {
                total = self.aggregate.combine(total, self.aggregate.weigh(other.score(member)?, weight));
            }
            Some((member, total))
        })
    }

    fn difference(&self) -> Vec<Scored<'a>> {
        let first = self.inputs[0].0;
        let mut others: Vec<_> = self.inputs[1..].iter().map(|&(members, _)| members).collect();
        // Against many small sets, it is quicker to merge them and look each member up once.
        let mut merged = Set::hashtable(0);
        let total: u64 = others.iter().map(|other| other.len() as u64).sum();
        if others.len() > 2 && first.len() as u64 * (others.len() as u64 - 2) > 2 * total {
            let limits = Limits::default();
            for other in others {
                other.iter().for_each(|(member, _)| _ = merged.insert(&member.text(), &limits));
            }
            others = vec![Members::Plain(&merged)];
        }
        first.iter().filter(|&(member, _)| others.iter().all(|other| other.score(member).is_none())).collect()
    }

    fn sorted(&self) -> Vec<Scored<'a>> {
        let mut result = match self.operation {
            Operation::Union => self.union(),
            Operation::Intersection => self.intersection().collect(),
            Operation::Difference => self.difference(),
        };
        sort_by_score(&mut result);
        result
    }
}

/// Into a sorted set's order.
pub fn sort_by_score(elements: &mut [Scored]) {
    elements.sort_unstable_by(|left, right| match left.1.partial_cmp(&right.1) {
        Some(Ordering::Equal) | None => compare_members(left.0, right.0),
        Some(order) => order,
    });
}

/// Kept out of line, since a sort copies its comparison many times over.
#[inline(never)]
fn compare_members(left: Element, right: Element) -> Ordering {
    left.text().cmp(&right.text())
}

fn reply(cx: &mut Ctx, args: Args, out: &mut Reply, operation: Operation) -> Outcome {
    let job = Job::parse(cx, args, operation, Purpose::Reply)?;
    let result = job.sorted();
    if job.with_scores {
        return Ok(reply_with_scores(&mut result.iter().copied(), result.len(), out));
    }
    out.array(result.len());
    result.into_iter().for_each(|(member, _)| _ = out.element(member));
    Ok(Replied)
}

fn store_result(cx: &mut Ctx, mut args: Args, out: &mut Reply, operation: Operation, event: Event) -> Outcome {
    let (destination, limits) = (args.word()?, cx.settings.limits.clone());
    let result = SortedSet::from_sorted(&Job::parse(cx, args, operation, Purpose::Store)?.sorted(), &limits);
    store(cx, destination, result, event, out)
}

fn zunion(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    reply(cx, args, out, Operation::Union)
}

fn zinter(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    reply(cx, args, out, Operation::Intersection)
}

fn zdiff(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    reply(cx, args, out, Operation::Difference)
}

fn zunionstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store_result(cx, args, out, Operation::Union, Event::zset("zunionstore"))
}

fn zinterstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store_result(cx, args, out, Operation::Intersection, Event::zset("zinterstore"))
}

fn zdiffstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store_result(cx, args, out, Operation::Difference, Event::zset("zdiffstore"))
}

fn zintercard(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let job = Job::parse(cx, args, Operation::Intersection, Purpose::Count)?;
    Ok(out.count(job.intersection().take(job.limit).count()))
}
