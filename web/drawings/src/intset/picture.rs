//! An intset's header and members, and under them a bar for each range that a search had left.

use crate::bytes::{self, Part};
use crate::listpack::strip::{framing, label, little};
use crate::{Act, Occasion, Scene, Sprite, command};
use glasskey_language::readable::number;
use glasskey_protocol::drawing::intset::{IntsetView, Search};
use glasskey_protocol::drawing::packed::Fate;

strings! {
    width: "width in bytes", "宽度（字节）";
    count: "members", "成员数";
    window(first: &str, last: &str, len: &str): "Members {first} to {last}, of {len}", "第 {first} 至 {last} 个成员，共 {len} 个";
    hint(value: i64, offset: u64): "{value}, at byte {offset}", "{value}，位于偏移 {offset}";
    ladder(number: i64): "Binary search for {number}", "二分查找 {number}";
}

const LINE: i32 = 68;
const RUNG: i32 = 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Probe(usize),
    Searched,
    /// This many of the members in the window are still narrow.
    Widening(usize),
    Shifted,
    Done,
}

pub fn draw(occasion: &Occasion, view: &IntsetView, moment: Moment) -> Scene {
    let (text, room, width) = (Text(occasion.language), occasion.room(), i32::from(view.header[0]));
    let mut scene = Scene { width: room, ..Scene::default() };
    let is_early = !matches!(moment, Moment::Shifted | Moment::Done);
    let old = view.change.as_ref().filter(|_| is_early);
    let header = view.change.as_ref().filter(|_| moment != Moment::Done).map_or(&view.header, |change| &change.header);
    let (first, len) = old.map_or((view.first, view.len), |change| (change.first, change.len));
    let per_line = ((room - 16) / 22 / width).max(1) * width;
    let pitch = ((room - 8) / per_line).min(26);
    let is_widened = view.change.as_ref().is_some_and(|change| change.len > 0 && change.header[0] != view.header[0]);
    for (nth, (name, bytes)) in (0..).zip([text.width(), text.count()].into_iter().zip(header.chunks(4))) {
        let (key, is_lit) = (format!("header {nth}"), nth == 0 && is_widened && moment == Moment::Done);
        let (sprite, _) = framing(&key, name, &number(little(bytes)), Part::new("gk-blank", bytes), pitch, is_lit);
        scene.sprites.push(Sprite { x: 4 + nth * 4 * pitch, y: 18, ..sprite });
    }
    let absent = if is_early { Fate::Added } else { Fate::Removed };
    let shown: Vec<_> = view.members.iter().filter(|member| member.fate != absent).collect();
    let is_windowed = view.members.iter().filter(|member| member.fate != Fate::Removed).count() < view.len as usize;
    let top = if is_windowed { 106 } else { 88 };
    if is_windowed && !shown.is_empty() {
        let mut note = Sprite::new("window", 4, 80);
        let last = first + shown.len() as u32 - 1;
        note.text("gk-heading gk-start", (0, 0), text.window(&number(first), &number(last), &number(len)));
        scene.sprites.push(note);
    }
    let search = view.search.as_ref().filter(|_| !is_widened && !occasion.is_new());
    let probe = if let Moment::Probe(nth) = moment { search.and_then(|search| search.probes.get(nth)) } else { None };
    for (nth, member) in shown.into_iter().enumerate() {
        let index = first + nth as u32;
        let is_narrow = matches!(moment, Moment::Widening(narrow) if nth < narrow);
        let own = if is_narrow { i32::from(header[0]) } else { width };
        let (at, size) = (nth as i32 * own, own * pitch);
        let mut sprite =
            Sprite::new(format!("member {}", member.value), 4 + at % per_line * pitch, top + at / per_line * LINE);
        let is_lit = match moment {
            Moment::Probe(_) => probe.is_some_and(|probe| probe.middle == index),
            Moment::Widening(narrow) => nth == narrow,
            _ => {
                !occasion.is_new()
                    && (member.fate != Fate::Kept || search.is_some_and(|it| it.number == Some(member.value)))
            }
        };
        if moment == Moment::Shifted && member.fate == Fate::Added {
            sprite.rect("gk-lit gk-dashed", (0, 0), (size, 26 + bytes::HEIGHT));
        } else {
            let is_out = probe.is_some_and(|probe| !(probe.low..probe.high).contains(&index));
            bytes::run(
                &mut sprite,
                (0, 26),
                pitch,
                &[Part::new("gk-blank", &member.bytes[..member.bytes.len().min(own as usize)])],
            );
            let class = if is_lit {
                "gk-lit"
            } else if is_out {
                "gk-grey gk-dashed"
            } else {
                "gk-box"
            };
            label(&mut sprite, class, size, &member.value.to_string(), !is_out);
        }
        sprite.text(if is_lit { "gk-note gk-marked" } else { "gk-note" }, (size / 2, -8), format!("[{index}]"));
        let ask = Act::Ask(command(&[&"SISMEMBER", &occasion.key(), &member.value.to_string()]));
        sprite.button(text.hint(member.value, 8 + u64::from(index) * own as u64), ask);
        scene.sprites.push(sprite);
    }
    scene.height = top + (view.members.len() as i32 * width + per_line - 1) / per_line * LINE - 14;
    if let Some(search) = search {
        ladder(&mut scene, text, search, if let Moment::Probe(nth) = moment { nth } else { usize::MAX });
    }
    scene
}

fn ladder(scene: &mut Scene, text: Text, search: &Search, reached: usize) {
    let (Some(number), Some(whole)) = (search.number, search.probes.first()) else { return };
    let (mut sprite, span) = (Sprite::new("ladder", 4, scene.height + 12), i64::from(scene.width - 100));
    let x = |halves: u32| (i64::from(halves) * span / (2 * i64::from(whole.high))) as i32;
    sprite.text("gk-heading gk-start", (0, 0), text.ladder(number));
    for (nth, probe) in search.probes.iter().enumerate().take(reached.saturating_add(1)) {
        let (y, left) = (12 + nth as i32 * RUNG, x(2 * probe.low));
        sprite.rect("gk-box", (left, y), ((x(2 * probe.high) - left).max(2), RUNG - 5));
        sprite.dot("gk-lit", (x(2 * probe.middle + 1), y + 4), 4);
        let sign = ["<", "=", ">"][(number.cmp(&probe.value) as i32 + 1) as usize];
        let class = if nth == reached { "gk-small gk-end gk-halo gk-marked" } else { "gk-small gk-end gk-halo" };
        sprite.text(class, (scene.width - 8, y + 5), format!("{number} {sign} {}", probe.value));
    }
    scene.height += 26 + search.probes.len() as i32 * RUNG;
    scene.sprites.push(sprite);
}
