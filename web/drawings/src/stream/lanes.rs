//! A group's columns: its position, its consumers, and the entries that each of them holds.

use super::film::{Film, UNKNOWN, column_of};
use super::layout::Layout;
use super::overview::{lag, pending};
use super::{called, idle};
use crate::label::{clip, columns};
use crate::{Act, Sprite, command};
use glasskey_language::readable::number;
use glasskey_protocol::drawing::stream::{Action, Column, Group, Hold, Holder, Id, State};
use glasskey_protocol::view::Excerpt;

strings! {
    group(name: &str): "group {name}", "组 {name}";
    nobody: "nobody", "无人持有";
    no_consumer: "no consumers", "没有消费者";
    others(count: &str): "+{count} ›", "+{count} ›";
    removed: "removed", "已移除";
    consumer_hint(name: &str, pending: &str, seen: &str): "Consumer {name}: {pending}, last seen {seen} ago.", "消费者 {name}：{pending}，{seen}前最后出现。";
    others_hint(count: &str, pending: &str): "{count} others: {pending}. Show the next.", "其余 {count} 个：{pending}。显示下一个。";
    nobody_hint(pending: &str): "Given back with XNACK, for anyone to claim: {pending}.", "已用 XNACK 退回，任何消费者都可认领：{pending}。";
    position(lag: &str): "read to here · {lag}", "已读到这里 · {lag}";
    hold_hint(id: Id, owner: &str, idle: &str, count: i64):
        "Acknowledge {id}. Held by {owner}, idle {idle}, delivery count {count}.", "确认 {id}。由 {owner} 持有，空闲 {idle}，投递次数 {count}。";
    free: "free", "可认领";
    more(count: &str): "⋮ {count}", "⋮ {count}";
}

const CHIP: i32 = 18;

struct Lane<'a> {
    film: &'a Film<'a>,
    layout: &'a Layout,
    /// Its place among the groups.
    at: usize,
    group: &'a Group,
    left: i32,
    width: i32,
}

pub fn draw(film: &Film, layout: &Layout, sprites: &mut Vec<Sprite>) {
    for (at, group) in film.shown.groups.iter().enumerate().filter(|(_, group)| !group.columns.is_empty()) {
        let lane =
            Lane { film, layout, at, group, left: layout.lanes[at], width: group.columns.len() as i32 * layout.column };
        let position = lane.position();
        sprites.push(lane.ground(position));
        sprites.extend(group.columns.iter().enumerate().map(|(index, column)| lane.head(index, column)));
        sprites.push(lane.bookmark(position));
        sprites.push(lane.trails());
        sprites.extend(group.holds.iter().filter_map(|hold| lane.chip(hold)));
    }
}

impl Lane<'_> {
    fn middle(&self, column: usize) -> i32 {
        self.left + column as i32 * self.layout.column + self.layout.column / 2
    }

    fn chip_width(&self) -> i32 {
        (self.layout.column - 12).min(76)
    }

    /// The height of the group's position: under the last row that it has passed, or in the gap below that.
    fn position(&self) -> i32 {
        let (layout, next) = (self.layout, self.film.shown.rows.partition_point(|row| row.id <= self.group.last_id));
        let (gap, below) = (&layout.skipped[next], |at: usize| layout.rows[at] + layout.pitch / 2);
        match layout.gaps[next].filter(|_| gap.live > 0 && self.group.passed > gap.first) {
            Some(y) => y + if self.group.passed >= gap.first + gap.live { 9 } else { 6 },
            None => next.checked_sub(1).map_or(layout.top + 3, below),
        }
    }

    fn ground(&self, position: i32) -> Sprite {
        let (layout, language) = (self.layout, self.film.occasion.language);
        let mut sprite = Sprite::new(format!("lane {}", self.at), self.left, 0);
        sprite.rect("gk-stream-read", (0, layout.top), (self.width, position - layout.top));
        for index in 1..self.group.columns.len() as i32 {
            sprite.line("gk-rule", (index * layout.column, layout.head + 18), (index * layout.column, layout.bottom));
        }
        sprite.line("gk-rule", (0, layout.top), (self.width, layout.top));
        sprite.rect("gk-thin gk-round", (0, layout.head), (self.width, layout.bottom - layout.head));
        let (name, room) = (called(&self.group.name), (self.width as usize - 6) / 7);
        let title =
            Some(Text(language).group(&name)).filter(|title| columns(title) <= room).unwrap_or(clip(&name, room));
        sprite.text("gk-heading", (self.width / 2, layout.head + 10), title);
        for (gap, y) in layout.skipped.iter().zip(&layout.gaps) {
            if let (count @ 1.., Some(y)) = (gap.pending[self.at], y) {
                let label = if self.width > 120 { pending(language, count) } else { number(count) };
                sprite.text("gk-note gk-halo", (self.width / 2, y - 2), Text(language).more(&label));
            }
        }
        sprite
    }

    fn head(&self, index: usize, column: &Column) -> Sprite {
        let (film, language, text) = (self.film, self.film.occasion.language, Text(self.film.occasion.language));
        let mut sprite = Sprite::new(format!("column {} {index}", self.at), self.middle(index), self.layout.top - 24);
        let held = if column.pending == UNKNOWN { String::new() } else { pending(language, column.pending) };
        let list = |name: &Excerpt| {
            Act::Ask(command(&[
                &"XPENDING",
                &film.occasion.key(),
                &self.group.name.bytes,
                &"-",
                &"+",
                &"5",
                &name.bytes,
            ]))
        };
        let room = self.layout.column as usize - 4;
        let mut note = if columns(&held) * 6 > room { number(column.pending) } else { held.clone() };
        let (class, title) = match &column.holder {
            Holder::Consumer(name, seen) => {
                match seen {
                    Some(seen) => sprite.button(
                        text.consumer_hint(&called(name), &held, &idle(language, film.end.now.saturating_sub(*seen))),
                        list(name),
                    ),
                    None if film.beat.is_over => note = text.removed().into(),
                    None => {}
                }
                let is_named = |word: &glasskey_protocol::Bytes| *word == name.bytes;
                let is_actor = film.is_chief(self.group)
                    && film.end.consumer.as_ref() == Some(name)
                    && film.occasion.words.iter().any(is_named);
                (if is_actor { "gk-marked" } else { "gk-bold" }, clip(&called(name), room / 7))
            }
            Holder::Others(count, next) => {
                let hint = text.others_hint(&number(*count), &held);
                match next {
                    Some(next) => sprite.button(hint, list(next)),
                    None => sprite.hint(hint),
                }
                ("gk-ink", text.others(&number(*count)))
            }
            Holder::Nobody if self.group.consumer_count == 0 && film.end.groups[self.at].pending == 0 => {
                note.clear();
                ("gk-note", text.no_consumer().into())
            }
            Holder::Nobody => {
                sprite.hint(text.nobody_hint(&held));
                ("gk-note", text.nobody().into())
            }
        };
        sprite.text(class, (0, 0), title);
        sprite.text("gk-note", (0, 14), note);
        sprite
    }

    fn bookmark(&self, y: i32) -> Sprite {
        let (film, language, layout) = (self.film, self.film.occasion.language, self.layout);
        let mut sprite = Sprite::new(format!("position {}", self.at), self.left, y);
        let has_moved = film.start.groups[self.at].last_id != self.group.last_id;
        sprite.line(if has_moved { "gk-trail" } else { "gk-coloured" }, (0, 0), (self.width, 0));
        sprite.path(if has_moved { "gk-lit" } else { "gk-solid" }, "M0 -4v8l-7 -4z".into());
        let is_near = |other: i32| (y - 8..y + 26).contains(&other) && other > y - 1;
        let chips = film.shown.rows.iter().zip(&layout.rows).filter(|(row, _)| self.group.hold(row.id).is_some());
        let gaps = layout.skipped.iter().zip(&layout.gaps).filter(|(gap, _)| gap.pending[self.at] > 0);
        if !chips.map(|(_, y)| *y).chain(gaps.filter_map(|(_, y)| *y)).any(is_near) {
            let lag = lag(language, self.group);
            let whole = Text(language).position(&lag);
            let label =
                if columns(&whole) as i32 * 11 / 2 < self.width { whole } else { clip(&lag, self.width as usize / 5) };
            sprite.text("gk-note gk-halo gk-ink", (self.width / 2, 10), label);
        }
        sprite
    }

    /// Where each pending entry that has changed came from.
    fn trails(&self) -> Sprite {
        let (film, half) = (self.film, self.chip_width() / 2);
        let mut sprite = Sprite::new(format!("trails {}", self.at), 0, 0);
        let start = &film.start.groups[self.at];
        for (row, &y) in film.shown.rows.iter().zip(&self.layout.rows) {
            let place = |group: &Group| group.hold(row.id).map(|hold| self.middle(column_of(&group.columns, hold)));
            let (from, to) = (place(start), place(self.group));
            let is_lit = film.beat.is_over || film.is_lit(row.id);
            let mut ghost = |class, x: i32| sprite.rect(class, (x - half, y - CHIP / 2), (half * 2, CHIP));
            match (from, to) {
                (Some(from), Some(to)) if from != to && is_lit => {
                    ghost("gk-thin gk-dashed gk-round", from);
                    sprite.dot("gk-lit", (from, y), 2);
                    sprite.arrow("gk-trail", &[(from, y), (to - (to - from).signum() * (half + 2), y)]);
                }
                (Some(from), None) => {
                    ghost(if is_lit { "gk-trail gk-dashed gk-round" } else { "gk-thin gk-dashed gk-round" }, from);
                    let is_acknowledged =
                        film.end.action == Action::Acknowledge || film.occasion.command() == "XACKDEL";
                    sprite.text(
                        "gk-marked",
                        (from, y),
                        if is_acknowledged && film.is_chief(self.group) { "✓" } else { "✕" },
                    );
                }
                (None, Some(to)) if is_lit => sprite.arrow("gk-trail", &[(self.left - 8, y), (to - half - 2, y)]),
                (_, Some(to)) => sprite.line("gk-thin gk-dashed", (self.left - 8, y), (to - half, y)),
                (None, None) => {}
            }
        }
        sprite
    }

    fn chip(&self, hold: &Hold) -> Option<Sprite> {
        let (film, language, text) = (self.film, self.film.occasion.language, Text(self.film.occasion.language));
        let row = film.shown.rows.iter().position(|row| row.id == hold.id)?;
        let x = self.middle(column_of(&self.group.columns, hold));
        let mut sprite = Sprite::new(format!("hold {} {}", self.at, hold.id), x, self.layout.rows[row]);
        let has_changed = film.start.groups[self.at].hold(hold.id) != Some(hold);
        let is_about = !matches!(film.end.action, Action::Range { .. } | Action::Read | Action::Delete)
            && film.is_chief(self.group);
        let is_lit = (is_about && film.is_lit(hold.id)) || (has_changed && film.beat.is_over);
        let (half, is_lost) = (self.chip_width() / 2, film.shown.rows[row].state != State::Live);
        let (class, start, end) = match (is_lit, is_lost) {
            (true, _) => ("gk-lit gk-round", "gk-small gk-start", "gk-small gk-end gk-bold"),
            (_, true) => ("gk-bad gk-dashed gk-round", "gk-small gk-start", "gk-small gk-end gk-bold"),
            _ => ("gk-solid gk-round", "gk-small gk-start gk-inverse", "gk-small gk-end gk-bold gk-inverse"),
        };
        sprite.rect(class, (-half, -CHIP / 2), (half * 2, CHIP));
        let waited = |now: i64| {
            if hold.owner.is_some() { idle(language, now.saturating_sub(hold.time)) } else { text.free().into() }
        };
        sprite.text(start, (4 - half, 0), clip(&waited(film.now), 6));
        sprite.text(end, (half - 4, 0), if hold.count > 99 { "×99+".into() } else { format!("×{}", hold.count) });
        let owner = hold.owner.as_ref().map_or(text.nobody().into(), called);
        let hint = text.hold_hint(hold.id, &owner, &waited(film.now), hold.count);
        let acknowledge = command(&[&"XACK", &film.occasion.key(), &self.group.name.bytes, &hold.id.to_string()]);
        sprite.button(hint, Act::Run(vec![acknowledge]));
        Some(sprite)
    }
}
