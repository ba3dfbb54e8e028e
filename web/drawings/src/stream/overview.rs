//! The whole stream as a bar, and under it how far along each group is.

use super::film::Film;
use super::layout::{BAR, Layout};
use super::{called, entries};
use crate::label::{clip, columns};
use crate::{Act, Sprite, command};
use glasskey_language::Language;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::stream::{Group, Id, State};
use glasskey_protocol::view::Excerpt;

strings! {
    stream: "stream", "整个流";
    stream_hint(entries: &str): "The whole stream, {entries}, with a tick for each one shown.", "整个流共 {entries}，每条刻线是一个已显示的条目。";
    lag(lag: &str): "lag {lag}", "落后 {lag}";
    unknown: "unknown", "未知";
    pending(count: &str): "{count} pending", "{count} 待确认";
    consumer: "consumer", "个消费者";
    hint(name: &str, id: Id, lag: &str, pending: &str, consumers: &str):
        "Group {name} has read up to {id}: {lag}, {pending}, {consumers}.", "消费者组 {name} 已读到 {id}：{lag}，{pending}，{consumers}。";
    more(count: &str): "{count} more ›", "另有 {count} 个组 ›";
    more_hint: "Show the next groups", "显示后面的消费者组";
}

pub fn lag(language: Language, group: &Group) -> String {
    let digits = |lag: i64| u64::try_from(lag).map_or_else(|_| lag.to_string(), number);
    Text(language).lag(&group.lag.map_or(Text(language).unknown().into(), digits))
}

pub fn pending(language: Language, count: u32) -> String {
    Text(language).pending(&number(count))
}

pub fn draw(film: &Film, layout: &Layout, sprites: &mut Vec<Sprite>) {
    let (view, language, text) = (&film.shown, film.occasion.language, Text(film.occasion.language));
    if layout.head == 0 {
        return;
    }
    let is_narrow = layout.width < 400;
    let figures = |group: &Group| match is_narrow {
        true => lag(language, group),
        false => lag(language, group) + " · " + &pending(language, group.pending),
    };
    let widest = |texts: &mut dyn Iterator<Item = String>| texts.map(|text| columns(&text) as i32).max().unwrap_or(0);
    let names = widest(&mut view.groups.iter().map(|group| called(&group.name))).clamp(6, layout.width / 28);
    let all = film.start.groups.iter().chain(&film.end.groups).map(figures);
    let tail = widest(&mut all.chain([film.start.len, film.end.len].map(|len| entries(language, len)))) * 6 + 6;
    let (left, width) = (names * 7 + 10, (layout.width - names * 7 - 10 - tail).max(20));
    let along = |rank: u32| (i64::from(width) * i64::from(rank.min(view.len)) / i64::from(view.len.max(1))) as i32;
    let open = |sprite: &mut Sprite, hint: String, name: &Excerpt| {
        sprite.button(hint, Act::Ask(command(&[&"XINFO", &"CONSUMERS", &film.occasion.key(), &name.bytes])));
    };

    let mut y = BAR / 2;
    if layout.head / BAR > view.groups.len() as i32 + i32::from(view.next_group.is_some()) {
        let mut sprite = Sprite::new("whole", 0, y);
        sprite.text("gk-note gk-start", (0, 0), text.stream());
        sprite.rect("gk-box", (left, -5), (width, 10));
        for row in view.rows.iter().filter(|row| row.state == State::Live) {
            let x = left + (along(row.rank) + along(row.rank + 1)) / 2;
            sprite.line(if film.is_lit(row.id) { "gk-trail" } else { "gk-coloured" }, (x, -7), (x, 7));
        }
        sprite.text("gk-note gk-start", (left + width + 8, 0), entries(language, view.len));
        sprite.hint(text.stream_hint(&entries(language, view.len)));
        sprites.push(sprite);
        y += BAR;
    }
    for (at, group) in view.groups.iter().enumerate() {
        let (name, passed) = (called(&group.name), along(group.passed));
        let mut sprite = Sprite::new(format!("group {at}"), 0, y);
        sprite.text(
            if film.is_chief(group) { "gk-start gk-bold" } else { "gk-start" },
            (0, 0),
            clip(&name, names as usize),
        );
        sprite.rect("gk-blank", (left, -4), (width, 8));
        sprite.rect("gk-shade-3", (left, -4), (passed, 8));
        sprite.line("gk-line", (left + passed, -7), (left + passed, 7));
        sprite.text("gk-note gk-start", (left + width + 8, 0), figures(group));
        let consumers = counted(language, group.consumer_count, text.consumer());
        let hint =
            text.hint(&name, group.last_id, &lag(language, group), &pending(language, group.pending), &consumers);
        open(&mut sprite, hint, &group.name);
        sprites.push(sprite);
        y += BAR;
    }
    if let Some(next) = &view.next_group {
        let mut sprite = Sprite::new("more groups", 0, y);
        sprite.text("gk-note gk-start gk-ink", (0, 0), text.more(&number(view.group_count - view.groups.len() as u32)));
        open(&mut sprite, text.more_hint().into(), next);
        sprites.push(sprite);
    }
}
