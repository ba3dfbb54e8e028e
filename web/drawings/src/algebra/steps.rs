//! An operation, operand by operand.

use super::text::Text;
use super::{LETTERS, circle_name};
use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{counted, name, number};
use glasskey_protocol::drawing::Execution;
use glasskey_protocol::drawing::algebra::{AlgebraView, Operation};
use glasskey_protocol::resp::Value;

#[derive(Clone, Default)]
pub struct Frame {
    /// The regions in the result so far, a bit for each.
    pub lit: u8,
    pub formula: String,
    /// The circle that has just been applied.
    pub circle: Option<usize>,
}

/// From an operand, the members that it adds or removes, and those that there then are.
type Sentence = fn(Text, &str, &str, &str) -> String;

/// The regions inside each circle.
const INSIDE: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];

pub fn symbol(operation: Operation) -> &'static str {
    ["∩", "∪", "−"][operation as usize]
}

pub fn total(view: &AlgebraView, lit: u8) -> u64 {
    view.regions.iter().enumerate().filter(|(mask, _)| lit >> mask & 1 == 1).map(|(_, region)| region.count).sum()
}

/// How many members the command found.
fn replied(execution: &Execution, is_scored: bool) -> Option<u64> {
    match execution.reply()? {
        Value::Integer(count) => count.try_into().ok(),
        Value::Array(members) | Value::Set(members) if !is_scored => Some(members.len() as u64),
        _ => None,
    }
}

/// `is_as_found` if the view is from before the command wrote.
pub fn plot(occasion: &Occasion, view: &AlgebraView, is_as_found: bool) -> Vec<(String, Frame)> {
    let (text, operation) = (Text(occasion.language), view.operation);
    let members = |count: u64| counted(text.0, count, text.member());
    let is_grouped = view.circles.iter().any(|circle| circle.more > 0);
    let from_smallest = operation == Operation::Intersection && !is_grouped && view.circles.len() > 1;
    let mut order: Vec<usize> = Vec::new();
    for (at, circle) in view.circles.iter().enumerate() {
        let larger = order.iter().position(|&other| from_smallest && view.circles[other].len > circle.len);
        order.insert(larger.unwrap_or(at), at);
    }
    let is_from_itself = operation == Operation::Difference && view.keys[1..].contains(&view.keys[0]);
    order.extend(is_from_itself.then_some(0));

    let (mut plot, mut frame) = (Vec::new(), Frame::default());
    for at in order {
        let (name, had) = (lettered(at, circle_name(text, &view.circles[at], 24)), total(view, frame.lit));
        let (lit, sentence): (_, Sentence) = match operation {
            _ if plot.is_empty() && from_smallest => (INSIDE[at], |text, name, _, has| text.smallest(name, has)),
            _ if plot.is_empty() => (INSIDE[at], |text, name, _, has| text.start(name, has)),
            Operation::Intersection => (frame.lit & INSIDE[at], Text::keep),
            Operation::Union => (frame.lit | INSIDE[at], Text::join),
            Operation::Difference => (frame.lit & !INSIDE[at], Text::take),
        };
        if !plot.is_empty() {
            frame.formula += &format!(" {} ", symbol(operation));
        }
        frame = Frame { lit, formula: frame.formula + LETTERS[at], circle: Some(at) };
        let has = total(view, lit);
        plot.push((sentence(text, &name, &number(has.abs_diff(had)), &members(has)), frame.clone()));
    }
    frame.circle = None;
    if !view.is_counted {
        return vec![(text.counting().into(), frame)];
    }

    let count = total(view, frame.lit);
    let mut summary = [Text::intersection, Text::union, Text::difference][operation as usize](text, &members(count));
    if view.circles.iter().any(|circle| circle.len.is_none()) {
        summary += text.as_empty();
    }
    if is_from_itself {
        summary += text.from_itself();
    } else if !is_grouped && view.keys.len() > view.circles.len() {
        summary += text.repeated();
    }
    summary += &outcome(occasion, view, count, is_as_found);
    plot.push((summary, frame));
    plot
}

/// What became of a result of `count` members.
fn outcome(occasion: &Occasion, view: &AlgebraView, count: u64, is_as_found: bool) -> String {
    let text = Text(occasion.language);
    let Some(execution) = occasion.execution else { return text.not_run(&occasion.command()) };
    let has_options = occasion.words.len() > view.keys.len() + 2;
    let replied = replied(execution, has_options).unwrap_or(count);
    let is_operand = view.destination.as_ref().is_some_and(|key| view.keys.contains(key));
    match view.destination.as_ref().map(|key| clip(&name(key), 24)) {
        Some(key) if is_operand && !is_as_found => text.overwritten(&key),
        None if replied < count && has_options => text.limited(&number(replied)),
        _ if replied != count => text.changed(&number(replied)),
        Some(key) if count == 0 => text.nothing_stored(&key),
        Some(key) if is_operand => text.replaced(&key),
        Some(key) => text.stored(&key),
        None => String::new(),
    }
}

/// `A (tags)`, or just `A` where that is the key's name too.
fn lettered(at: usize, name: String) -> String {
    if name == LETTERS[at] { name } else { format!("{} ({name})", LETTERS[at]) }
}
