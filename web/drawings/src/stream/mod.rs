//! A stream: time runs down the page, through the nodes that hold the entries. Each consumer has a column beside them.

mod beats;
mod controls;
mod entries;
mod film;
mod lanes;
mod layout;
mod overview;
#[cfg(test)]
mod tests;

use crate::label::clip;
use crate::{Occasion, Scene, Story};
use film::Film;
use glasskey_language::Language;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::stream::{Row, State, StreamView};
use glasskey_protocol::view::Excerpt;
use layout::Layout;

strings! {
    title: "Stream", "流";
    caption:
        "Entries are packed into listpack nodes, in C Redis's own format. C Redis finds a node through a radix \
         tree; here the nodes are a sorted queue. Reading removes nothing: a group is a position, plus the IDs that \
         it has handed out and nobody has acknowledged.",
        "条目被紧凑地存入 listpack 节点，格式与 C Redis 相同。C Redis 用基数树查找节点，这里的节点是一个有序队列。\
         读取不会移除任何内容：消费者组只是一个位置，加上已投递但尚未确认的 ID。";
    one_entry: "1 entry", "1 个条目";
    entries(count: &str): "{count} entries", "{count} 个条目";
    node: "node", "个节点";
    group: "group", "个消费者组";
    deleted_count(count: &str): "{count} deleted", "{count} 个已删除";
    live: "entry", "条目";
    deleted: "deleted, but still takes room", "已删除，但仍占空间";
    gone: "no longer stored", "已不再存储";
    pending: "pending: idle time, ×deliveries", "待确认：空闲时间、×投递次数";
    orphan: "pending, but its entry is deleted", "待确认，但条目已被删除";
    touched: "touched by the command", "命令涉及的部分";
    seconds(count: i64): "{count}s", "{count}秒";
    minutes(count: i64): "{count}m", "{count}分";
    hours(count: i64): "{count}h", "{count}时";
    days(count: i64): "{count}d", "{count}天";
}

fn entries(language: Language, count: u32) -> String {
    if count == 1 { Text(language).one_entry().into() } else { Text(language).entries(&number(count)) }
}

/// A name, short enough for a sentence.
fn called(name: &Excerpt) -> String {
    clip(&excerpt(name), 24)
}

/// A time that has passed, in its largest unit.
fn idle(language: Language, millis: i64) -> String {
    let text = Text(language);
    match millis.max(0) / 1000 {
        seconds @ ..120 => text.seconds(seconds),
        seconds @ ..7200 => text.minutes(seconds / 60),
        seconds @ ..172_800 => text.hours(seconds / 3600),
        seconds => text.days(seconds / 86_400),
    }
}

fn fields(row: &Row) -> String {
    let pairs = row.fields.iter().map(|(name, value)| format!("{}={}", excerpt(name), excerpt(value)));
    let more = (row.field_count as usize > row.fields.len()).then(|| "…".into());
    pairs.chain(more).collect::<Vec<_>>().join(" ")
}

pub fn story(occasion: &Occasion, view: &StreamView) -> Story {
    let (language, text) = (occasion.language, Text(occasion.language));
    let (film, steps) = Film::new(occasion, view);
    let layout = Layout::new(&film);
    let mut scene = Scene { width: layout.width, height: layout.height, ..Scene::default() };
    overview::draw(&film, &layout, &mut scene.sprites);
    entries::draw(&film, &layout, &mut scene.sprites);
    lanes::draw(&film, &layout, &mut scene.sprites);

    let mut facts = vec![entries(language, view.len), counted(language, view.nodes, text.node())];
    facts.extend((view.deleted > 0).then(|| text.deleted_count(&number(view.deleted))));
    facts.extend((view.group_count > 0).then(|| counted(language, view.group_count, text.group())));
    let has = |state| view.rows.iter().any(|row| row.state == state);
    let has_holds = view.groups.iter().any(|group| !group.holds.is_empty() && !group.columns.is_empty());
    let is_held = |id| view.groups.iter().any(|group| group.hold(id).is_some());
    let has_orphans = view.rows.iter().any(|row| row.state != State::Live && is_held(row.id));
    let legend = [
        (true, ("gk-box", text.live())),
        (has(State::Deleted), ("gk-grey", text.deleted())),
        (has(State::Gone), ("gk-blank gk-dashed", text.gone())),
        (has_holds, ("gk-solid", text.pending())),
        (has_orphans, ("gk-bad gk-dashed", text.orphan())),
        (!steps.is_empty(), ("gk-lit", text.touched())),
    ];
    // Whatever can be pointed at says all that it shows.
    let mut outline: Vec<_> =
        scene.sprites.iter().filter_map(|sprite| Some(sprite.spot.as_ref()?.hint.clone())).collect();
    if outline.is_empty() {
        outline.push(entries(language, film.shown.len));
    }
    Story {
        title: text.title(),
        tint: "stream",
        facts,
        steps,
        caption: text.caption().into(),
        legend: legend.into_iter().filter_map(|(is_used, entry)| is_used.then_some(entry)).collect(),
        controls: controls::controls(occasion, view),
        outline,
        ticks: has_holds && film.beat.is_over,
        scene,
        ..Story::default()
    }
}
