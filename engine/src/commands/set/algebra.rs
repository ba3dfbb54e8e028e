//! Intersections, unions and differences of sets.
//!
//! A stored result is built by the steps that Redis takes, since its encoding depends on them.

use super::members::reply_members;
use crate::commands::counts::{cardinality_limit, key_count};
use crate::commands::prelude::*;
use crate::types::{Listpack, Set};
use std::collections::BinaryHeap;
use std::ptr;

pub const ROWS: &[Command] = &[
    Command::new("sinter", -2, sinter)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).through(-1)])
        .tips("nondeterministic_output_order")
        .syntax("key...")
        .doc("1.0.0", "O(S*K) for K sets, the smallest of S members", "List the members that all the sets have."),
    Command::new("sintercard", -3, sintercard)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).counted()])
        .syntax("numkeys:int key... [LIMIT limit:int]")
        .doc("7.0.0", "O(S*K) for K sets, the smallest of S members", "Count the members that all the sets have."),
    Command::new("sinterstore", -3, sinterstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).through(-1)])
        .syntax("destination:key key...")
        .doc("1.0.0", "O(S*K) for K sets, the smallest of S members", "Store the members that all the sets have."),
    Command::new("sunion", -2, sunion)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).through(-1)])
        .tips("nondeterministic_output_order")
        .syntax("key...")
        .doc("1.0.0", "O(N) for N members in all", "List the members that any of the sets has."),
    Command::new("sunionstore", -3, sunionstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).through(-1)])
        .syntax("destination:key key...")
        .doc("1.0.0", "O(N) for N members in all", "Store the members that any of the sets has."),
    Command::new("sdiff", -2, sdiff)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS).through(-1)])
        .tips("nondeterministic_output_order")
        .syntax("key...")
        .doc("1.0.0", "O(N) for N members in all", "List the members that only the first set has."),
    Command::new("sdiffstore", -3, sdiffstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS).through(-1)])
        .syntax("destination:key key...")
        .doc("1.0.0", "O(N) for N members in all", "Store the members that only the first set has."),
];

/// A missing key is `None`.
type Inputs<'a> = [Option<&'a Set>];
/// Adds its result to an empty set.
type Operation = fn(&Inputs, &mut Set, &Limits);

fn read<'a>(cx: &'a mut Ctx, keys: Args) -> Result<Vec<Option<&'a Set>>> {
    let objects = cx.read_all(&keys.collect::<Vec<_>>(), &[Kind::Set])?;
    Ok(objects.into_iter().map(|object| object?.get()).collect())
}

/// The indexes of these sizes from the smallest up, equal ones staying in order.
pub fn smallest_first(sizes: &mut dyn Iterator<Item = usize>) -> impl Iterator<Item = usize> + use<> {
    sizes.zip(0..).collect::<BinaryHeap<_>>().into_sorted_vec().into_iter().map(|(_, index)| index)
}

/// The smallest set, and its members that all the others have.
fn intersect<'a>(inputs: &Inputs<'a>) -> Option<(&'a Set, impl Iterator<Item = Element<'a>> + use<'a>)> {
    let order = smallest_first(&mut inputs.iter().map(|set| set.map_or(0, Set::len)));
    let mut sets = order.map(|index| inputs[index]).collect::<Option<Vec<_>>>()?;
    let smallest = *sets.first()?;
    sets.retain(|&set| !ptr::eq(set, smallest));
    Some((smallest, smallest.iter().filter(move |&member| sets.iter().all(|set| set.contains(member)))))
}

fn intersection(inputs: &Inputs, result: &mut Set, limits: &Limits) {
    let Some((smallest, mut members)) = intersect(inputs) else { return };
    if !matches!(smallest, Set::Intset(_)) {
        *result = Set::Listpack(Listpack::default());
    }
    result.extend_from(smallest, &mut members, limits);
    result.shrink_to_intset(limits);
}

fn union(inputs: &Inputs, result: &mut Set, limits: &Limits) {
    for set in inputs.iter().flatten() {
        result.extend_from(set, &mut set.iter(), limits);
    }
}

fn difference(inputs: &Inputs, result: &mut Set, limits: &Limits) {
    let [Some(first), others @ ..] = inputs else { return };
    let others: Vec<_> = others.iter().flatten().collect();
    if others.iter().any(|&&other| ptr::eq(other, *first)) {
        return;
    }
    // Either look each member up in every other set, which on average stops half way, or copy and then take away.
    let lookups = first.len() as u64 * (others.len() as u64 + 1) / 2;
    let edits = inputs.iter().flatten().map(|set| set.len() as u64).sum();
    if lookups <= edits {
        let mut kept = first.iter().filter(|&member| !others.iter().any(|other| other.contains(member)));
        result.extend_from(first, &mut kept, limits);
    } else {
        union(&inputs[..1], result, limits);
        for other in others {
            other.iter().for_each(|member| _ = result.remove(&member.text()));
        }
    }
}

fn sinter(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let mark = out.mark();
    let found = intersect(&read(cx, args)?).map_or(0, |(_, members)| members.map(|member| out.element(member)).count());
    Ok(out.head(mark, |out| out.set(found)))
}

fn sintercard(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let count = key_count(args.word()?)?;
    let keys = args.split(count).ok_or(Error::new("ERR Number of keys can't be greater than number of args"))?;
    let mut limit = usize::MAX;
    while args.flag("limit") {
        limit = cardinality_limit(args.word()?)?;
    }
    args.end()?;
    Ok(out.count(intersect(&read(cx, keys)?).map_or(0, |(_, members)| members.take(limit).count())))
}

fn reply(cx: &mut Ctx, args: Args, out: &mut Reply, operation: Operation) -> Outcome {
    let limits = cx.settings.limits.clone();
    let inputs = read(cx, args)?;
    // Intsets give an intset, so their reply is sorted. For the rest, a hash table is quickest.
    let all_intsets = inputs.iter().flatten().all(|set| matches!(set, Set::Intset(_)));
    let mut result = if all_intsets { Set::default() } else { Set::hashtable(0) };
    operation(&inputs, &mut result, &limits);
    Ok(reply_members(&result, out))
}

fn store(cx: &mut Ctx, mut args: Args, out: &mut Reply, operation: Operation, event: Event) -> Outcome {
    let (destination, limits, mut result) = (args.word()?, cx.settings.limits.clone(), Set::default());
    operation(&read(cx, args)?, &mut result, &limits);
    cx.reserve(result.memory() as u64)?;
    let replied = out.count(result.len());
    cx.store(destination, result, event);
    Ok(replied)
}

fn sunion(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    reply(cx, args, out, union)
}

fn sdiff(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    reply(cx, args, out, difference)
}

fn sinterstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store(cx, args, out, intersection, Event::set("sinterstore"))
}

fn sunionstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store(cx, args, out, union, Event::set("sunionstore"))
}

fn sdiffstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    store(cx, args, out, difference, Event::set("sdiffstore"))
}
