//! A stream's entries, nodes and groups.
//!
//! No window of neighbours would do, since what matters lies far apart: the two ends, a group's position, its oldest
//! pending entries and whatever the command named. So the rows are picked one by one, and the rest is counted.

mod groups;
mod intent;
mod rows;

use super::{Moment, Subject};
use crate::types::stream::{Group, Id};
use crate::types::{Stream, ValueRef};
use glasskey_protocol::drawing::stream::{self as view, Action, Span, State, StreamView};
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::view::Excerpt;
use intent::Intent;

/// A stream that stores no more entries than this is shown whole.
const WHOLE: usize = 12;
/// The rows of a longer one, which needs room for gaps and for the heads of more nodes.
const ROWS: usize = 9;
/// How many of the entries that a command deals with are followed.
const NAMED: usize = 5;
/// As many of a run of entries as it takes to show the pattern.
const SAMPLE: usize = 3;
const WAITERS: usize = 3;

fn shown(id: Id) -> view::Id {
    view::Id(id.ms, id.seq)
}

fn stored(view::Id(ms, seq): view::Id) -> Id {
    Id { ms, seq }
}

pub fn draw(subject: &Subject) -> Option<StreamView> {
    let ValueRef::Stream(stream) = subject.value()? else { return None };
    let (cx, log) = (subject.cx, &stream.log);
    let before = match subject.moment {
        Moment::After(execution) => match &execution.before {
            Before::Drawn(Drawing::Stream(before)) => Some(&**before),
            _ => None,
        },
        _ => None,
    };
    let mut intent = Intent::of(subject, stream).unwrap_or_default();
    let (group_name, consumer) = recall(subject, stream, &intent);
    let group = group_name.as_ref().and_then(|name| stream.groups().get(&name[..]));
    if matches!(subject.moment, Moment::After(execution) if execution.wrote) || before.is_some() {
        intent.follow(before, group);
    }
    // The entries that a command named are not in a window that the visitor has placed.
    if subject.is_pinned {
        (intent.action, intent.named) = Default::default();
    }
    if log.len() > WHOLE && matches!(intent.action, Action::Deliver { .. }) && before.is_none() {
        intent.named.truncate(SAMPLE);
    }
    let span = intent.read.and_then(|read| rows::span(log, read));

    let (ids, window) = pick(subject, stream, group, &intent, span, before);
    let mut rows = rows::place(log, &ids);
    let was_shown = |id| before.is_some_and(|before| before.row(id).is_some());
    let has_trimmed = before.is_some() && intent.action.trim().is_some();
    rows.retain(|row| match row.state {
        state if state == State::Live || was_shown(row.id) => true,
        // Nothing tells whether it was this trim that removed it, so it is only counted.
        _ if has_trimmed => intent.named.contains(&stored(row.id)),
        State::Gone => group.is_some_and(|group| group.pending().get(&stored(row.id)).is_some()),
        _ => true,
    });

    let queue = cx.blocking.queue(subject.query.db as usize, subject.query.key.as_ref()?);
    let mut view = StreamView {
        now: cx.now,
        len: log.len() as u32,
        deleted: log.nodes().iter().map(|node| node.counts().1 as u32).sum(),
        nodes: log.nodes().len() as u32,
        last_id: shown(log.last_id),
        window,
        rows,
        group_count: stream.groups().len() as u32,
        waiting: queue.into_iter().flatten().take(WAITERS).map(|&id| cx.clients.peer(id)).collect(),
        waiting_count: queue.map_or(0, |queue| queue.len() as u32),
        action: intent.action,
        named: intent.named.iter().copied().map(shown).collect(),
        span,
        group: group_name.as_deref().map(Excerpt::new),
        consumer: consumer.as_deref().map(Excerpt::new),
        ..StreamView::default()
    };
    groups::draw(&mut view, stream, group_name.as_deref(), subject.query.room, before);
    Some(view)
}

/// The group and the consumer to show: the command's, or else those last named, or else the first group.
fn recall(subject: &Subject, stream: &Stream, intent: &Intent) -> (Option<Vec<u8>>, Option<Vec<u8>>) {
    let mut recalled = subject.recalled.borrow_mut();
    if let Some(group) =
        intent.group.filter(|&group| intent.consumer.is_some() || recalled.args().get(0) != Some(group))
    {
        *recalled = [group].into_iter().chain(intent.consumer).collect();
    }
    let words = recalled.args();
    match words.get(0).filter(|&name| stream.groups().get(name).is_some()) {
        Some(name) => (Some(name.to_vec()), words.get(1).map(<[u8]>::to_vec)),
        None => (stream.groups().iter().next().map(|(name, _)| name.to_vec()), None),
    }
}

/// The IDs of the rows in order, and the window that the visitor may move.
fn pick(
    subject: &Subject,
    stream: &Stream,
    group: Option<&Group>,
    intent: &Intent,
    span: Option<Span>,
    before: Option<&StreamView>,
) -> (Vec<Id>, (u32, u32)) {
    let log = &stream.log;
    let every = || log.nodes().iter().flat_map(|node| node.walk()).map(|entry| entry.id);
    let is_whole = every().nth(WHOLE).is_none();
    let mut ids: Vec<Id> = Vec::new();
    let mut want = |most: usize, wanted: &mut dyn Iterator<Item = Id>| {
        for id in wanted {
            match ids.binary_search(&id) {
                _ if ids.len() >= most => break,
                Ok(_) => {}
                Err(at) => ids.insert(at, id),
            }
        }
    };
    let ends = [log.first(), log.last()].map(|end| end.map(|entry| entry.id));
    let pending = || group.into_iter().flat_map(|group| group.pending().iter()).map(|&(id, _)| id);
    let count = if is_whole { log.len() } else { log.len().min(ROWS - 2) };
    if subject.is_pinned && !is_whole {
        let window = subject.window(count, log.len(), None);
        want(ROWS, &mut log.iter_from(window.start).take(count).map(|entry| entry.id));
        want(ROWS, &mut ends.into_iter().flatten());
        let from = log.iter_from(window.start).next().map_or(Id::MAX, |entry| entry.id);
        let to = log.iter_from(window.end).next().map_or(Id::MAX, |entry| entry.id);
        let holder = log.nodes().partition_point(|node| node.base <= from).saturating_sub(1);
        let near = log.nodes().range(holder..).flat_map(|node| node.walk()).map(|entry| entry.id);
        want(WHOLE, &mut near.skip_while(|&id| id < from).take_while(|&id| id < to));
        return (ids, (window.start as u32, count as u32));
    }

    want(usize::MAX, &mut intent.named.iter().copied());
    want(usize::MAX, &mut span.into_iter().flat_map(|span| [span.first, span.last]).map(stored));
    let resting = ((log.len() - count) as u32, count as u32);
    // A command that works here and there can be replayed only on rows that were seen before it.
    let is_at_an_end = matches!(intent.action, Action::Add(..) | Action::Trim(_) | Action::Other);
    if let Some(before) =
        before.filter(|_| !is_at_an_end || intent.action.trim().is_some_and(|trim| trim.is_respectful))
    {
        want(usize::MAX, &mut before.rows.iter().map(|row| stored(row.id)));
        return (ids, resting);
    }
    want(usize::MAX, &mut ends.into_iter().flatten());
    let is_trim = intent.action.trim().is_some();
    if is_trim {
        // What the trim took from the head, or what it is about to.
        let was_whole = before.is_some_and(|before| (before.len + before.deleted) as usize <= WHOLE);
        let head = before
            .into_iter()
            .flat_map(|before| &before.rows)
            .filter(|row| row.state == State::Live && (was_whole || row.rank < 2));
        want(usize::MAX, &mut head.map(|row| stored(row.id)));
        want(ROWS, &mut log.range(Id::MIN, Id::MAX, false).take(2).map(|entry| entry.id));
    }
    if is_whole {
        want(usize::MAX, &mut every());
        want(WHOLE + 1, &mut pending());
        return (ids, resting);
    }
    if let Some(group) = group {
        let delivered = span.filter(|_| matches!(intent.action, Action::Deliver { .. }));
        let position = delivered.map_or(group.last_id, |span| stored(span.last));
        let around = [log.range(Id::MIN, position, true).next(), log.after(position).next()];
        want(ROWS, &mut around.into_iter().flatten().map(|entry| entry.id));
    }
    if !is_trim {
        want(ROWS - 1, &mut pending().take(2));
    }
    // What an exact trim leaves at the head of the first node.
    want(ROWS, &mut every().take_while(|&id| id < log.first_id()).take(1));
    want(ROWS, &mut every().rev().take(if group.is_some() { 2 } else { ROWS }));
    (ids, resting)
}
