//! Sorts the members of a command's operands into the regions of a Venn diagram.

use super::{Moment, Subject};
use crate::inspect::work::{LOOK_UP, VISIT, Work};
use crate::inspect::{length, living};
use crate::table;
use crate::table::flags::UPDATE;
use crate::types::dict::Node;
use crate::types::{Element, Encoding, Object, Set, ValueRef};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::Execution;
use glasskey_protocol::drawing::algebra::{AlgebraView, Circle, Operation, Region};
use glasskey_protocol::view::Excerpt;

const CIRCLES: usize = 3;
/// The members that are sent of each region.
const SAMPLE: usize = 12;
/// The members that are met between two checks of the work left, where there are few operands.
const STRIDE: usize = 64;

/// What a command does, be it for sets or for sorted sets.
pub fn operation(command: &str) -> Option<Operation> {
    match command.strip_prefix(['s', 'z'])?.trim_end_matches("store").trim_end_matches("card") {
        "inter" => Some(Operation::Intersection),
        "union" => Some(Operation::Union),
        "diff" => Some(Operation::Difference),
        _ => None,
    }
}

struct Operand<'a> {
    circle: usize,
    /// None if there is no such key.
    object: Option<&'a Object>,
}

impl Operand<'_> {
    fn len(&self) -> usize {
        self.object.map_or(0, |object| length(object.value()))
    }

    fn contains(&self, member: Element, work: &mut Work) -> bool {
        let is_searched = self.object.is_some_and(|object| object.encoding() == Encoding::Listpack);
        work.spend(if is_searched { self.len() } else { LOOK_UP }, &member.text());
        match self.object.map(Object::value) {
            Some(ValueRef::Set(set)) => set.contains(member),
            Some(ValueRef::SortedSet(set)) => set.score(&member.text()).is_some(),
            _ => false,
        }
    }

    /// Visits about `count` members, and returns where to go on from, or 0 at the end.
    fn scan(&self, cursor: u64, count: usize, visit: &mut dyn FnMut(Element)) -> u64 {
        let ranks = (cursor as usize).min(self.len())..(cursor as usize).saturating_add(count).min(self.len());
        match self.object.map(Object::value) {
            Some(ValueRef::Set(Set::Hashtable(table))) => {
                return table.dict().scan(cursor, |entry| visit(Element::Bytes(entry.key())));
            }
            Some(ValueRef::Set(Set::Intset(numbers))) => {
                ranks.clone().for_each(|at| visit(Element::Int(numbers.get(at))))
            }
            Some(ValueRef::Set(set)) => set.iter().skip(ranks.start).take(count).for_each(visit),
            Some(ValueRef::SortedSet(set)) => set.visit(ranks.clone(), false, false, &mut |member, _| visit(member)),
            _ => {}
        }
        if ranks.end == self.len() { 0 } else { ranks.end as u64 }
    }
}

#[derive(Default)]
struct Tally {
    /// What is being counted: the operation, and each operand's address, length and memory.
    basis: (Operation, Vec<[usize; 3]>),
    /// The operands finished, and the place in the next.
    done: usize,
    cursor: u64,
    regions: Vec<Region>,
}

impl Tally {
    /// Each member is counted in the first operand that has it. Whether all have been.
    fn advance(&mut self, operands: &[Operand]) -> bool {
        let mut work = Work::SLICE;
        let is_grouped = operands.len() > CIRCLES;
        while let Some(operand) = operands.get(self.done) {
            let own = 1 << operand.circle;
            // What the last operand does not share follows from its length, so it is read only for a sample.
            if !is_grouped && self.done + 1 == operands.len() {
                let shared = (0..self.regions.len()).filter(|mask| mask & own != 0 && *mask != own);
                let alone = (operand.len() as u64).saturating_sub(shared.map(|mask| self.regions[mask].count).sum());
                if self.regions[own].members.len() as u64 >= alone.min(SAMPLE as u64) {
                    (self.regions[own].count, self.done) = (alone, operands.len());
                    break;
                }
            }
            if !work.is_left() {
                return false;
            }
            work.spend(VISIT, &[]);
            self.cursor = operand.scan(self.cursor, STRIDE.div_ceil(operands.len()), &mut |member| {
                work.spend(VISIT, &[]);
                if operands[..self.done].iter().any(|earlier| earlier.contains(member, &mut work)) {
                    return;
                }
                let (mut mask, mut in_group) = (own, usize::from(operand.circle == 2));
                for later in operands[self.done + 1..].iter().filter(|later| later.contains(member, &mut work)) {
                    mask |= 1 << later.circle;
                    in_group += usize::from(later.circle == 2);
                }
                if is_grouped && self.basis.0 == Operation::Intersection && in_group < operands.len() - 2 {
                    mask &= 3;
                }
                let region = &mut self.regions[mask];
                region.count += 1;
                if region.members.len() < SAMPLE {
                    region.members.push(Excerpt::cut(&member.text(), 48));
                }
            });
            self.done += usize::from(self.cursor == 0);
        }
        true
    }
}

pub fn draw(subject: &Subject) -> Option<AlgebraView> {
    if subject.words.is_empty() || subject.words.size() > Execution::LONGEST {
        return None;
    }
    let operation = operation(subject.command)?;
    let mut view = AlgebraView { operation, is_sorted: subject.command.starts_with('z'), ..AlgebraView::default() };
    let mut operands: Vec<Operand> = Vec::new();
    for (key, flags) in table::find_full(subject.command.as_bytes())?.find_keys(subject.words.clone()) {
        if flags & UPDATE != 0 {
            view.destination = Some(Bytes::from(key));
            continue;
        }
        view.keys.push(Bytes::from(key));
        let (key, object) = (Excerpt::cut(key, Execution::LONGEST), living(subject.cx, subject.query.db as usize, key));
        if view.circles.iter().any(|circle| circle.key == key) {
            continue;
        }
        let object = object.filter(|object| matches!(object.value(), ValueRef::Set(_) | ValueRef::SortedSet(_)));
        let operand = Operand { circle: view.circles.len().min(CIRCLES - 1), object };
        match view.circles.get_mut(CIRCLES - 1) {
            Some(last) => last.more += 1,
            None => view.circles.push(Circle { key, len: object.map(|_| operand.len() as u64), more: 0 }),
        }
        operands.push(operand);
    }
    // Only an operand that is about to be overwritten cannot be counted afterwards.
    let is_overwritten = view.destination.as_ref().is_some_and(|key| view.keys.contains(key));
    if matches!(subject.moment, Moment::Before) && !is_overwritten {
        return None;
    }
    let (largest, last) = ((0..operands.len()).max_by_key(|&at| operands[at].len())?, operands.len() - 1);
    operands.swap(largest, last);

    let outline = |operand: &Operand| match operand.object {
        Some(object) => [std::ptr::from_ref(object).addr(), operand.len(), object.memory()],
        None => [0; 3],
    };
    let basis = (operation, operands.iter().map(outline).collect());
    let kept = subject.kept.take().and_then(|kept| kept.downcast::<Tally>().ok());
    let is_resumed = kept.as_ref().is_some_and(|kept| kept.basis == basis);
    let regions = vec![Region::default(); 1 << view.circles.len()];
    let mut tally = kept.filter(|_| is_resumed).unwrap_or_else(|| Tally { basis, regions, ..Tally::default() }.into());
    view.is_counted = tally.advance(&operands);
    view.regions = tally.regions.clone();
    subject.is_partial.set(!view.is_counted);
    // What one slice can count is counted afresh at each look, and so follows every change to any operand.
    if is_resumed || !view.is_counted {
        subject.kept.replace(Some(tally));
    }
    Some(view)
}
