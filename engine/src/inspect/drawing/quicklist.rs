//! A quicklist's nodes around one element, and a rehearsal of the edit that a command is about to make there.

use super::packed::{self, EXCERPT};
use super::{Moment, Subject};
use crate::commands::list::Call;
use crate::types::quicklist::{Fill, Node, Quicklist, Step};
use crate::types::{Element, End, List, ValueRef};
use glasskey_protocol::drawing::packed::{Entry, Pack, Piece};
use glasskey_protocol::drawing::quicklist::{self as view, Event, Frame, QuicklistView, Route};
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::view::Excerpt;

const OVERVIEW: usize = 120;
/// An edit's merges reach this many nodes to either side.
const REACH: usize = 3;
/// The bytes of nodes and arguments that a rehearsal may copy, and the frames that it keeps.
const MOST_COPIED: usize = 1 << 20;
const MOST_FRAMES: usize = 6;

pub fn draw(subject: &Subject) -> Option<QuicklistView> {
    let ValueRef::List(list @ List::Quicklist(chain)) = subject.value()? else { return None };
    let (len, nodes, call) = (list.len(), chain.nodes(), subject.list_call(list.len()));
    let resting = subject.first.get().min(len.checked_sub(1)? as u64) as usize;
    let (route, index) = match call.as_ref().map_or((Route::Resting, None), |call| route(subject, call, chain)) {
        _ if subject.is_pinned => (Route::Resting, resting),
        (route, index) => (route, index.unwrap_or(resting)),
    };
    subject.first.set(index as u64);
    let whole = Chain { subject, real: chain, copy: chain, skipped: (0, 0), copied: (nodes.len(), len) };
    let is_rehearsed = matches!(subject.moment, Moment::Before) && !matches!(route, Route::Resting | Route::Missed);
    let samples = nodes.len().min(OVERVIEW);
    let sample = |nth| &nodes[(nth as u64 * (nodes.len() - 1) as u64 / (samples - 1).max(1) as u64) as usize];
    let half = Fill::new(&subject.cx.settings.limits).half();
    Some(QuicklistView {
        frame: whole.frame(Event::Nothing, index),
        route,
        most_size: chain.fill().bytes as u32,
        most_len: chain.fill().entries.map(u32::from),
        overview: (0..samples).map(sample).map(|node| (node.len() as u32, node.as_bytes().len() as u32)).collect(),
        limits: packed::list_limits(subject, half, nodes[0].len(), nodes[0].as_bytes().len()),
        rehearsal: call.filter(|_| is_rehearsed).map_or(Vec::new(), |call| rehearse(subject, call, chain, index)),
    })
}

/// How the command reaches its element, and that element's index.
fn route(subject: &Subject, call: &Call, chain: &Quicklist) -> (Route, Option<usize>) {
    let len = chain.len();
    let execution = if let Moment::After(execution) = subject.moment {
        Some(execution).filter(|execution| execution.wrote)
    } else {
        None
    };
    let at_end = |end| (Route::End { is_tail: end == End::Tail }, Some(if end == End::Head { 0 } else { len - 1 }));
    match (call, execution) {
        (&(Call::Push(end, _) | Call::Pop(end) | Call::Receive { to: end, .. }), _) => at_end(end),
        (&Call::Set(index, _), Some(_)) if index < len => (Route::Written, Some(index)),
        (Call::Range(range), _) if range.is_empty() => (Route::Missed, None),
        (&(Call::Index(index) | Call::Set(index, _) | Call::Range(std::ops::Range { start: index, .. })), _) => {
            if index >= len {
                return (Route::Missed, None);
            }
            let (nth, offset) = chain.locate(index);
            let is_from_end = matches!(&chain.nodes()[nth], Node::Packed(pack) if !pack.is_nearer_start(offset));
            (Route::Counted { is_from_tail: chain.nearer_end(index) == End::Tail, is_from_end }, Some(index))
        }
        (Call::Insert { .. }, Some(execution)) => match &execution.before {
            Before::Drawn(Drawing::Quicklist(found)) if let Some(last) = found.rehearsal.last() => {
                (Route::Written, Some((last.index as usize).min(len - 1)))
            }
            _ => (Route::Resting, None),
        },
        (&(Call::Find(pivot) | Call::Insert { pivot, .. }), _) => match chain.index_of(pivot) {
            None => (Route::Missed, None),
            index => (Route::Searched, index),
        },
        _ => (Route::Resting, None),
    }
}

fn rehearse(subject: &Subject, call: Call, real: &Quicklist, index: usize) -> Vec<Frame> {
    let (limits, (nth, offset)) = (&subject.cx.settings.limits, real.locate(index));
    let near = nth.saturating_sub(REACH)..real.nodes().len().min(nth + REACH + 1);
    let moved = subject.in_transit(&call).map(Element::text);
    let size: usize = real.nodes().range(near.clone()).map(|node| node.as_bytes().len()).sum();
    if size + subject.words.size() + moved.map_or(0, |value| value.len()) > MOST_COPIED {
        return Vec::new();
    }
    let mut copy = real.copy_of(near.clone());
    let before: usize = real.nodes().range(near.start..nth).map(Node::len).sum();
    let (skipped, copied, local) = ((near.start, index - offset - before), (near.len(), copy.len()), before + offset);
    let mut frames = Vec::new();
    let mut note = |copy: &Quicklist, step, local| {
        let event = match step {
            Step::Placed => Event::Placed,
            Step::Opened => Event::Opened,
            Step::Split(nth) => Event::Split((near.start + nth) as u32),
            Step::Merged(nth) => Event::Merged((near.start + nth) as u32),
        };
        if frames.len() < MOST_FRAMES {
            frames.push(Chain { subject, real, copy, skipped, copied }.frame(event, local));
        }
    };
    let mut push = |end, values: &mut dyn Iterator<Item = &[u8]>| {
        let mut values = values.peekable();
        while let Some(value) = values.next() {
            let nodes = copy.nodes().len();
            copy.push(end, value, limits);
            let newest = if end == End::Head { 0 } else { copy.len() - 1 };
            if copy.nodes().len() > nodes {
                note(&copy, Step::Opened, newest);
            } else if values.peek().is_none_or(|next| !copy.has_room(copy.outermost(end), next, limits)) {
                note(&copy, Step::Placed, newest);
            }
        }
    };
    match call {
        Call::Push(end, mut values) => push(end, &mut values),
        Call::Receive { from: None, to, .. } => push(to, &mut moved.as_deref().into_iter()),
        Call::Set(_, value) => copy.set(local, value, limits, &mut |copy, step| note(copy, step, local)),
        Call::Insert { side, pivot, value } => {
            let landing = |step| local + usize::from(side == End::Tail && !matches!(step, Step::Split(_)));
            copy.insert(pivot, side, value, limits, &mut |copy, step| note(copy, step, landing(step)));
        }
        _ => {}
    }
    frames
}

/// A quicklist with a copy of some of its nodes in their place.
struct Chain<'a> {
    subject: &'a Subject<'a>,
    real: &'a Quicklist,
    copy: &'a Quicklist,
    /// The nodes and elements before the copy, and those that it stands for.
    skipped: (usize, usize),
    copied: (usize, usize),
}

impl Chain<'_> {
    fn node(&self, nth: usize) -> &Node {
        let own = self.copy.nodes();
        match nth.checked_sub(self.skipped.0) {
            None => &self.real.nodes()[nth],
            Some(local) => own.get(local).unwrap_or_else(|| &self.real.nodes()[nth + self.copied.0 - own.len()]),
        }
    }

    /// Around an element of the copy.
    fn frame(&self, event: Event, local: usize) -> Frame {
        let around = |at: usize, room: usize, len: usize| {
            let first = at.saturating_sub(room / 2).min(len.saturating_sub(room));
            first..len.min(first + room)
        };
        let (nth, offset) = self.copy.locate(local);
        let (open, index) = (self.skipped.0 + nth, self.skipped.1 + local);
        let node_count = self.real.nodes().len() + self.copy.nodes().len() - self.copied.0;
        let window = around(open, (self.subject.query.room as usize / 100).clamp(3, 12), node_count);
        let before: usize = (window.start..open).map(|nth| self.node(nth).len()).sum();
        let excerpt = |element: Option<Element>| Excerpt::cut(&element.unwrap_or(Element::Int(0)).text(), EXCERPT);
        let summary = |node: &Node| view::Node {
            len: node.len() as u32,
            size: node.as_bytes().len() as u32,
            is_plain: matches!(node, Node::Plain(_)),
            first: excerpt(node.iter().next()),
            last: excerpt(node.iter().next_back()),
        };
        let pack = match self.node(open) {
            Node::Packed(pack) => {
                // A window that the visitor has placed starts at its element, so that pages follow on.
                let rows = self.subject.rows_in(2, pack, 1);
                let middle = if self.subject.is_pinned { offset + rows / 2 } else { offset };
                packed::window(pack, 1, around(middle, rows, pack.len()))
            }
            Node::Plain(bytes) => {
                let entry = Some(Entry { data: Excerpt::cut(bytes, EXCERPT), ..Entry::default() });
                let piece = Piece { rows: 1, size: bytes.len() as u32, entry, ..Piece::default() };
                Pack { pieces: vec![piece], shown: 1, ..Pack::default() }
            }
        };
        Frame {
            event,
            len: (self.real.len() + self.copy.len() - self.copied.1) as u32,
            node_count: node_count as u32,
            nodes: window.clone().map(|nth| summary(self.node(nth))).collect(),
            first_node: window.start as u32,
            first_index: (index - offset - before) as u32,
            index: index as u32,
            open: open as u32,
            offset: offset as u32,
            pack,
        }
    }
}
