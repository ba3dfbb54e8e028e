//! One primary's stream as a ruler: how far each server has got, against the backlog that could bring it up to date.

use super::{SERVERS, SMALL_BACKLOG};
use crate::plot::ticks;
use crate::replication::{is_outrun, primary_of, replica_node, short_id, state};
use crate::{NodeId, Sight, World};
use glasskey_drawings::Sprite;
use glasskey_engine::replication::{ReplicationState, Step};
use glasskey_language::Language;
use glasskey_language::readable::{number, size};

/// With less room than this, a row's words go above its bar.
const WIDE: i32 = 520;
const LEFT: i32 = 22;
const TOP: i32 = 24;
const WORDS: i32 = 206;

strings! {
    heading(node: &str, id: &str): "The stream of {node}, id {id}, in bytes", "{node} 的复制流（ID {id}，单位：字节）";
    keeps(kept: &str): "keeps the last {kept}", "保留最近的 {kept}";
    no_backlog: "has no backlog yet", "还没有积压缓冲区";
    level: "up to date", "已同步";
    waiting: "waits for its primary", "正在等待主节点";
    lags(lag: &str): "{lag} behind", "落后 {lag}";
    resumable(lag: &str): "{lag} behind, can resume", "落后 {lag}，可以接续";
    outrun(lag: &str): "{lag} behind: out of backlog", "落后 {lag}，已超出缓冲区";
    foreign(id: &str): "another history: {id}", "另一段历史：{id}";
    down: "not running", "未运行";
    backlog: "The backlog of the row's primary", "该行主节点的积压缓冲区";
    acked: "What that primary knows has arrived", "该主节点已知送达的位置";
}

fn pitch(room: i32) -> i32 {
    if room >= WIDE { 26 } else { 36 }
}

pub fn height(room: i32) -> i32 {
    TOP + pitch(room) * SERVERS.len() as i32 + 24
}

pub fn legend(language: Language) -> Vec<(&'static str, &'static str)> {
    vec![("gk-backlog", Text(language).backlog()), ("gk-acked", Text(language).acked())]
}

/// Whether all that one server has is part of another's history, or the other way round.
fn shares_history(one: &ReplicationState, other: &ReplicationState) -> bool {
    let precedes = |early: &ReplicationState, late: &ReplicationState| {
        late.previous.as_ref().is_some_and(|(id, fork)| *id == early.id && early.offset <= *fork)
    };
    one.id == other.id || precedes(one, other) || precedes(other, one)
}

/// What to say of a server that has the stream's history, and the class of its bar.
fn verdict(world: &World, text: Text, node: NodeId, own: &ReplicationState, end: u64) -> (String, &'static str) {
    let lag = size(end.saturating_sub(own.offset));
    let primary = primary_of(world, node).and_then(|id| state(world, id));
    let can_serve = primary.as_ref().is_some_and(|it| it.primary.iter().all(|link| link.step == Step::Streaming));
    match own.primary.as_ref().map(|primary| primary.step) {
        None if own.offset >= end => {
            let kept = own.backlog.map(|(oldest, newest)| text.keeps(&size(newest - oldest)));
            (kept.unwrap_or(text.no_backlog().into()), "gk-reached")
        }
        _ if primary.as_ref().is_some_and(|it| is_outrun(world, node, own, it)) => {
            (text.outrun(&lag), "gk-reached gk-outrun")
        }
        Some(step) if step != Step::Streaming && own.offset >= end => (text.waiting().into(), "gk-reached"),
        _ if own.offset >= end => (text.level().into(), "gk-reached"),
        Some(step) if step != Step::Streaming && can_serve => (text.resumable(&lag), "gk-reached"),
        _ => (text.lags(&lag), "gk-reached"),
    }
}

pub fn draw(world: &World, sight: Sight, source: NodeId, y: i32, outline: &mut Vec<String>) -> Sprite {
    let (text, is_wide, pitch) = (Text(sight.language), sight.room >= WIDE, pitch(sight.room));
    let mut sprite = Sprite::new("ruler", 0, y);
    sprite.class = "gk-message";
    let (Some(stream), Some(cx)) = (state(world, source), world.nodes[source].context()) else { return sprite };
    let heading = text.heading(&world.nodes[source].name, short_id(&stream.id));
    sprite.text("gk-heading gk-start", (4, 10), &heading);
    outline.push(heading);

    // The ruler fills from the left, and then slides with room for two backlogs.
    let end = stream.offset.max(2 * SMALL_BACKLOG as u64);
    let span = end.min(2 * cx.settings.number("repl-backlog-size").max(SMALL_BACKLOG) as u64);
    let (start, right) = (end - span, sight.room - if is_wide { WORDS } else { 10 });
    let x =
        |offset: u64| LEFT + ((offset.clamp(start, end) - start) as f64 / span as f64 * f64::from(right - LEFT)) as i32;
    let bottom = TOP + pitch * SERVERS.len() as i32;
    let step = ticks(span as i64, ((right - LEFT) / 70).into()).nth(1).map_or(span, i64::unsigned_abs);
    for offset in (start.div_ceil(step)..=end / step).map(|nth| nth * step) {
        sprite.line("gk-thin", (x(offset), bottom), (x(offset), bottom + 4));
        if x(offset) + 26 < sight.room {
            sprite.text("gk-note", (x(offset), bottom + 13), number(offset));
        }
    }
    sprite.line("gk-thin", (LEFT, bottom), (right, bottom));

    for (row, node) in (1..).zip(SERVERS) {
        let (middle, name, own) = (TOP + row * pitch - 13, &world.nodes[node].name, state(world, node));
        sprite.text("gk-bold", (9, middle), name);
        sprite.line("gk-rule", (LEFT, middle), (right, middle));
        let (words, class) = match &own {
            None => (text.down().into(), ""),
            Some(own) if !shares_history(own, &stream) => (text.foreign(short_id(&own.id)), ""),
            Some(own) => verdict(world, text, node, own, stream.offset),
        };
        let feeder = primary_of(world, node).unwrap_or(node);
        let feed = state(world, feeder).filter(|feed| shares_history(feed, &stream));
        if let Some((oldest, newest)) = feed.as_ref().and_then(|feed| feed.backlog) {
            sprite.rect("gk-backlog", (x(oldest), middle - 9), (x(newest) - x(oldest), 18));
        }
        if let Some(at) = own.as_ref().filter(|_| !class.is_empty()).map(|own| x(own.offset)) {
            sprite.path(class, format!("M{LEFT} {middle}H{at}"));
            sprite.path("gk-to-come", format!("M{at} {middle}H{}", x(stream.offset).max(at)));
            sprite.dot(class, (at, middle), 3);
            let mut replicas = feed.iter().flat_map(|feed| &feed.replicas).filter(|replica| replica.acked > 0);
            if let Some(replica) = replicas.rfind(|replica| replica_node(world, feeder, replica) == Some(node)) {
                sprite.rect("gk-acked", (x(replica.acked) - 1, middle - 9), (2, 18));
            }
        }
        let ink = if class.contains("gk-outrun") { "gk-start gk-small gk-no" } else { "gk-start gk-small gk-detail" };
        sprite.text(ink, if is_wide { (right + 12, middle) } else { (LEFT, middle - 16) }, &words);
        outline.push(format!("{name}: {words}"));
    }
    sprite
}
