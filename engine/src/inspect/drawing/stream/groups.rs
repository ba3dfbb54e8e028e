//! Chooses the groups and the consumers that there is room for.

use super::{rows, shown, stored};
use crate::types::Stream;
use crate::types::stream::Group;
use glasskey_protocol::drawing::stream::{self as view, COLUMN, Column, ENTRIES, Hold, Holder, StreamView};
use glasskey_protocol::view::Excerpt;

const LISTED: usize = 4;
/// Entries given back are counted by walking, so no further than this.
const MOST_RELEASED: usize = 10_000;

/// Lists a page of groups, with columns for the `chief` one and then for as many others as fit whole.
pub fn draw(view: &mut StreamView, stream: &Stream, chief: Option<&[u8]>, room: u32, before: Option<&StreamView>) {
    let all = stream.groups();
    let Some(at) = chief.map(|chief| all.rank(&chief.into())) else { return };
    let first = at - at % LISTED;
    let listed: Vec<_> = all.iter().skip(first).take(LISTED).collect();
    let next = all.iter().nth(first + LISTED).or(all.iter().next().filter(|_| first > 0));
    view.next_group = next.map(|(name, _)| Excerpt::new(name));
    for (name, group) in &listed {
        view.groups.push(view::Group {
            name: Excerpt::new(name),
            last_id: shown(group.last_id),
            passed: rows::passed(&stream.log, group.last_id),
            lag: group.lag(&stream.log),
            pending: group.pending().len() as u32,
            consumer_count: group.consumers().len() as u32,
            holds: (view.rows.iter().map(|row| row.id))
                .filter_map(|id| {
                    let pending = group.pending().get(&stored(id))?;
                    Some(Hold {
                        id,
                        owner: pending.owner.as_deref().map(Excerpt::new),
                        time: pending.time,
                        count: pending.count,
                    })
                })
                .collect(),
            ranks: view.rows.iter().map(|row| group.pending().rank(&stored(row.id)) as u32).collect(),
            columns: Vec::new(),
        });
    }
    let id_width = stream.log.last_id.text().len() as u32 * 7;
    let mut left = ((room.saturating_sub(id_width + ENTRIES).min(room * 3 / 5) / COLUMN) as usize).clamp(2, 12);
    let chief = at - first;
    for index in [chief].into_iter().chain((0..listed.len()).filter(|&index| index != chief)) {
        let group = &listed[index].1;
        if index == chief || (group.consumers().len() + usize::from(group.released().next().is_some())).max(1) <= left {
            let actor = view.consumer.as_ref().filter(|_| index == chief);
            let columns = columns(view, &view.groups[index], group, actor, left, before);
            left = left.saturating_sub(columns.len());
            view.groups[index].columns = columns;
        }
    }
}

/// No more than `room`. The consumer that acted comes first, then those that hold or held what is shown.
fn columns(
    view: &StreamView,
    drawn: &view::Group,
    group: &Group,
    actor: Option<&Excerpt>,
    room: usize,
    before: Option<&StreamView>,
) -> Vec<Column> {
    let was = before.and_then(|before| before.group(&drawn.name));
    let holds = || was.into_iter().chain([drawn]).flat_map(|group| &group.holds);
    let named = holds().filter(|hold| view.named.contains(&hold.id));
    let actor = actor.filter(|name| group.consumers().get(&name.bytes[..]).is_some());
    let from = actor.map_or(&[][..], |name| &name.bytes).into();
    let round =
        || group.consumers().iter_from(&from).chain(group.consumers().iter()).map(|(name, _)| Some(Excerpt::new(name)));
    let released = group.released().take(MOST_RELEASED).count();
    let wanted =
        actor.map(|name| Some(name.clone())).into_iter().chain(named.chain(holds()).map(|hold| hold.owner.clone()));
    let mut owners: Vec<Option<Excerpt>> = Vec::new();
    for owner in wanted.chain((released > 0).then_some(None)).chain(round().take(room + 1)) {
        if !owners.contains(&owner) {
            owners.push(owner);
        }
    }
    let is_crowded = owners.len() > room;
    let has_nobody = owners.iter().skip(room.saturating_sub(1)).any(Option::is_none);
    owners.truncate(room.saturating_sub(is_crowded.into()));

    let mut columns: Vec<Column> = Vec::new();
    let (mut consumers, mut pending) = (drawn.consumer_count + u32::from(has_nobody), drawn.pending);
    for owner in &owners {
        let column = match owner {
            None => Column { holder: Holder::Nobody, pending: released as u32 },
            Some(name) => {
                let mut from = group.consumers().iter_from(&name.bytes[..].into());
                let consumer =
                    from.next().filter(|(whole, _)| Excerpt::new(whole) == *name).map(|(_, consumer)| consumer);
                consumers = consumers.saturating_sub(consumer.is_some().into());
                let pending = consumer.map_or(0, |consumer| consumer.pending().len() as u32);
                Column { holder: Holder::Consumer(name.clone(), consumer.map(|consumer| consumer.seen)), pending }
            }
        };
        pending = pending.saturating_sub(column.pending);
        let is_earlier = |other: &Column| matches!(&other.holder, Holder::Consumer(other, _) if owner.as_ref().is_none_or(|name| other < name));
        columns.insert(columns.partition_point(is_earlier), column);
    }
    if is_crowded {
        let next = round().take(room + 1).find(|name| !owners.contains(name)).flatten();
        columns.push(Column { holder: Holder::Others(consumers, next), pending });
    } else if columns.is_empty() {
        columns.push(Column { holder: Holder::Nobody, pending: 0 });
    }
    columns
}
