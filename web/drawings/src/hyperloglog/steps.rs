//! What a command did to a HyperLogLog, as a series of frames.

use super::count;
use super::text::Text;
use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::hyperloglog::{HyperLogLogView, REGISTERS, Source, Throw};

/// How much of an element's hash has been read.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reading {
    Hash,
    Index,
    Zeros,
}

#[derive(Clone)]
pub struct Frame<'a> {
    pub registers: Vec<u8>,
    /// The key when it held just these registers, if it was seen so.
    pub stored: Option<&'a HyperLogLogView>,
    pub estimate: i64,
    pub throw: Option<(&'a Throw, Reading)>,
    /// The keys of a union, and how many of them are in it so far.
    pub sources: &'a [Source],
    pub merged: usize,
    pub is_tallying: bool,
    pub is_estimating: bool,
}

pub type Plot<'a> = Vec<(String, Frame<'a>)>;

impl<'a> Frame<'a> {
    pub fn of(view: &'a HyperLogLogView) -> Self {
        Self {
            registers: view.registers.to_vec(),
            stored: Some(view),
            estimate: view.estimate,
            throw: None,
            sources: &[],
            merged: 0,
            is_tallying: false,
            is_estimating: false,
        }
    }

    fn blank(view: &'a HyperLogLogView) -> Self {
        Self { registers: vec![0; REGISTERS], stored: None, estimate: 0, ..Self::of(view) }
    }
}

pub fn source_name(text: Text, source: &Source, room: usize) -> String {
    let key = clip(&excerpt(&source.key), room);
    if source.more == 0 { key } else { text.and_more(&key, source.more) }
}

pub fn plot<'a>(occasion: &Occasion<'a>, view: &'a HyperLogLogView) -> Plot<'a> {
    let text = Text(occasion.language);
    let before = match occasion.before() {
        Some(Drawing::HyperLogLog(before)) if !before.registers.is_empty() => Some(&**before),
        _ => None,
    };
    let command = occasion.execution.map_or("", |execution| &execution.command);
    let mut plot = match (command, before) {
        _ if !view.throws.is_empty() => adding(occasion, view, before),
        _ if !view.sources.is_empty() => merging(occasion, view, before),
        ("pfadd", _) if occasion.is_new() && view.estimate == 0 => vec![(text.created().into(), Frame::of(view))],
        ("pfcount", _) if occasion.words.len() == 2 => counting(occasion, view),
        (_, Some(before)) if before.body != view.body => {
            let sentence = text.rewrote(&occasion.command()) + &change(text, before.estimate, view.estimate);
            vec![(sentence, Frame::of(view))]
        }
        _ => Vec::new(),
    };
    let was_sparse = before.map_or(occasion.is_new() && command == "pfadd", |before| !before.runs.is_empty());
    if let Some((sentence, _)) = plot.last_mut().filter(|_| was_sparse && view.runs.is_empty()) {
        *sentence += &match command {
            "pfadd" if view.registers.iter().any(|&value| value > 32) => text.too_high().into(),
            "pfadd" => text.outgrew(&number(view.sparse_limit)),
            _ => text.became_dense().into(),
        };
    }
    plot
}

fn change(text: Text, from: i64, to: i64) -> String {
    if from == to { text.remains(&count(to)) } else { text.goes(&count(from), &count(to)) }
}

fn adding<'a>(occasion: &Occasion, view: &'a HyperLogLogView, before: Option<&'a HyperLogLogView>) -> Plot<'a> {
    let (text, language, is_asked) = (Text(occasion.language), occasion.language, occasion.execution.is_none());
    let is_known = before.is_some() || occasion.is_new() || occasion.execution.is_none_or(|execution| !execution.wrote);
    let start = if occasion.is_new() { Frame::blank(view) } else { Frame::of(before.unwrap_or(view)) };
    let (mut frame, mut plot) = (start.clone(), Vec::new());
    for throw in &view.throws {
        let (element, index) = (clip(&excerpt(&throw.element), 32), number(throw.index));
        if plot.is_empty() {
            let zeros = counted(language, throw.value - 1, text.zero());
            for (reading, sentence) in [
                (Reading::Hash, text.hashed(&element)),
                (Reading::Index, text.indexed(&index)),
                (Reading::Zeros, text.tossed(&zeros, throw.value, &number(1u64 << throw.value.min(50)))),
            ] {
                plot.push((sentence, Frame { throw: Some((throw, reading)), ..frame.clone() }));
            }
        }
        let (offer, register) =
            (text.offers(&element, throw.value, &index), &mut frame.registers[throw.index as usize]);
        let sentence = match *register {
            held if !is_known => text.now_holds(&offer, held),
            old if old >= throw.value => text.stays(&offer, old),
            old if is_asked => text.would_rise(&offer, old),
            old => text.rises(&offer, old),
        };
        if *register < throw.value && !is_asked {
            (*register, frame.stored) = (throw.value, None);
        }
        frame.throw = Some((throw, Reading::Zeros));
        plot.push((sentence, frame.clone()));
    }
    let elements = occasion.words.len().saturating_sub(2);
    let mut summary = if elements > 1 && is_known && !is_asked {
        let risen = start.registers.iter().zip(&view.registers).filter(|(old, new)| old != new).count();
        text.raised(
            &counted(language, elements as u64, text.element()),
            &counted(language, risen as u64, text.register()),
        )
    } else {
        plot.pop().map(|(sentence, _)| sentence).unwrap_or_default()
    };
    summary += &match (is_asked, is_known) {
        (true, _) => text.would_be(&count(view.estimate_with)),
        (_, true) => change(text, start.estimate, view.estimate),
        _ => text.stands(&count(view.estimate)),
    };
    plot.push((summary, Frame { throw: frame.throw, ..Frame::of(view) }));
    plot
}

fn counting<'a>(occasion: &Occasion, view: &'a HyperLogLogView) -> Plot<'a> {
    let (text, answer) = (Text(occasion.language), view.cached.unwrap_or(view.estimate));
    let last = Frame { is_estimating: true, ..Frame::of(view) };
    if answer != view.estimate {
        return vec![(text.from_cache(&count(answer)) + &text.forged(&count(view.estimate)), last)];
    }
    if occasion.execution.is_some_and(|execution| !execution.wrote) {
        return vec![(text.from_cache(&count(answer)), last)];
    }
    let zeros = view.registers.iter().filter(|&&value| value == 0).count();
    let first = Frame { is_tallying: true, ..Frame::of(view) };
    vec![(text.tallied(&number(zeros as u64)), first), (text.counted(&count(answer)), last)]
}

fn merging<'a>(occasion: &Occasion, view: &'a HyperLogLogView, before: Option<&'a HyperLogLogView>) -> Plot<'a> {
    let text = Text(occasion.language);
    let is_stored = occasion.execution.is_some_and(|execution| execution.command == "pfmerge");
    let found = before.map(|before| &before.sources[..]).filter(|sources| !sources.is_empty());
    let destination = source_name(text, &view.sources[0], 24);
    // Unless it was seen beforehand, the destination is the union already, and is no source.
    let is_spent = is_stored && found.is_none();
    let sources = found.unwrap_or(&view.sources[usize::from(is_spent)..]);
    let (mut frame, mut plot, mut sum) = (Frame { sources, ..Frame::blank(view) }, Vec::new(), 0i64);
    for source in sources {
        frame.registers.iter_mut().zip(&source.registers).for_each(|(own, &other)| *own = other.max(*own));
        frame.merged += 1;
        frame.estimate = if is_spent { source.estimate_without_first } else { source.estimate_so_far };
        sum = sum.saturating_add(source.estimate);
        let (key, own) = (source_name(text, source, 24), count(source.estimate));
        let sentence =
            if plot.is_empty() { text.begins(&key, &own) } else { text.joins(&key, &own, &count(frame.estimate)) };
        plot.push((sentence, frame.clone()));
    }
    frame.is_estimating = true;
    let sentence = if is_stored && frame.registers != *view.sources[0].registers {
        (frame.registers, frame.estimate) = (view.sources[0].registers.to_vec(), view.sources[0].estimate);
        text.merged_unseen(&count(frame.estimate), &destination)
    } else if is_stored {
        text.merged(&count(frame.estimate), &count(sum), &destination)
    } else {
        text.united(&count(frame.estimate), &count(sum))
    };
    plot.push((sentence, frame));
    plot
}
