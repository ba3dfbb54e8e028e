//! A sorted set's skiplist and hash table, and a command's way through them.

mod express;
mod layout;
mod panels;
mod steps;
#[cfg(test)]
mod tests;
mod text;
mod towers;

use crate::label::clip;
use crate::*;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::skiplist::{Node, SkiplistView, Task};
use glasskey_protocol::view::Excerpt;
use layout::Layout;
use panels::LINE;
use std::rc::Rc;
use steps::{Beat, Plot};
use text::Text;
use towers::{LABELS, Picture};

pub fn story(occasion: &Occasion, view: &SkiplistView) -> Story {
    let text = Text(occasion.language);
    let before = if let Some(Drawing::Skiplist(before)) = occasion.before() { Some(&**before) } else { None };
    let between =
        before.filter(|before| before.trace.task == Task::Move).and_then(|_| steps::without(view, view.trace.end));
    let beats = Plot::of(occasion, view, before, between.as_ref());
    let mut steps: Vec<_> = beats.iter().map(|beat| beat.sentence.clone()).collect();
    let beat = &beats[occasion.step_of(beats.len())];
    match occasion.execution.map_or("", |execution| &execution.command) {
        "zcard" => steps = vec![text.length(&number(view.len))],
        "zscan" => steps = vec![text.from_table(&occasion.command())],
        _ if steps.last().is_some_and(String::is_empty) => steps.clear(),
        _ => {}
    }
    let levels = beat.view.nodes.first().map_or(0, |header| header.links.len() as u32);
    let drawn = Layout::new(beat, occasion.room());
    let outline = drawn.columns.iter().filter_map(|column| match column.part {
        layout::Part::Skipped(count) => {
            Some(text.skipped_hint(&number(count), &number(column.position - count), &number(column.position - 1)))
        }
        _ => Some(described(text, column.node()?, beat.view.len)),
    });
    let mut legend = vec![("gk-box", text.a_level()), ("gk-solid", text.subject()), ("gk-lit", text.touched())];
    legend.extend((view.count < view.len).then(|| ("gk-skipped", text.not_drawn())));
    let (first, count, len) = (view.first.into(), view.count.into(), view.len.into());
    Story {
        title: text.title(),
        tint: "zset",
        facts: vec![counted(text.0, beat.view.len, text.node()), counted(text.0, levels, text.level())],
        steps,
        scene: scene(occasion, &beats, beat, &drawn),
        caption: text.caption().into(),
        legend,
        controls: vec![Control::Pager { first, count, len, unit: text.ranks() }, form(occasion, view)],
        outline: outline.collect(),
        ..Story::default()
    }
}

fn scene(occasion: &Occasion, beats: &[Beat], beat: &Beat, layout: &Layout) -> Scene {
    let (room, most) = (occasion.room(), |measure: &dyn Fn(&Beat) -> i32| beats.iter().map(measure).max().unwrap_or(0));
    // On a phone a crowded row can need more than there is room for, and is then scaled down.
    let (foot, width) = beats.iter().map(|beat| Layout::new(beat, room)).fold((0, room), |(foot, width), each| {
        (foot.max(each.height()), width.max(each.columns.last().map_or(0, |last| last.x + last.half)))
    });
    let chain =
        most(&|beat| beat.view.table.buckets.iter().map(|bucket| bucket.entries.len() as i32).max().unwrap_or(0));
    let cost = most(&|beat| beat.cost.0.max(beat.cost.1) as i32);
    let picture = Picture { occasion, text: Text(occasion.language), beat, layout, foot };

    let mut sprites = Vec::new();
    let cursor = picture.express(&mut sprites);
    picture.towers(&mut sprites);
    let base = foot + LABELS + 14 + LINE * chain;
    picture.table(&mut sprites, base);
    let mut height = base + 2 * LINE;
    if beats.iter().any(|beat| beat.coins.is_some()) {
        sprites.push(picture.coins(height + 2));
        height += LINE + 2;
    }
    if cost > 0 {
        sprites.extend([picture.tally(height), picture.costs(height + LINE, cost as u32)]);
        height += 3 * LINE - 2;
    }
    if let Some((x, y)) = cursor {
        let mut sprite = Sprite::new("cursor", x, y);
        sprite.dot("gk-cursor", (0, 0), 5);
        sprites.push(sprite);
    }
    Scene { width, height, sprites, sight: cursor }
}

fn name_of(member: &Excerpt) -> String {
    clip(&excerpt(member), 32)
}

fn described(text: Text, node: &Node, len: u32) -> String {
    let link = |(level, &to): (usize, &u32)| match to > len {
        true => format!("L{} NULL", level + 1),
        false => format!("L{} +{}", level + 1, number(to - node.position)),
    };
    let links = node.links.iter().enumerate().map(link).collect::<Vec<_>>().join(" · ");
    match node.position {
        0 => text.header_hint(&links),
        position => text.node_hint(&name_of(&node.member), &node.score, &number(position - 1), &links),
    }
}

fn form(occasion: &Occasion, view: &SkiplistView) -> Control {
    let text = Text(occasion.language);
    let example = view.node(view.first + view.count / 2 + 1);
    let member = example.filter(|node| !node.member.is_cut()).and_then(|node| str::from_utf8(&node.member.bytes).ok());
    let fields = vec![
        Field { label: text.member_field(), example: member.unwrap_or_default().into() },
        Field { label: text.score_field(), example: example.map(|node| node.score.clone()).unwrap_or_default() },
    ];
    let submit = |label, needs_score: bool, act: fn(&[u8], &str, &str) -> Act| {
        let key = occasion.key().to_vec();
        let read = move |texts: &[String]| match texts[1].trim() {
            score if needs_score && !score.parse::<f64>().is_ok_and(|score| !score.is_nan()) => {
                Err(text.not_a_score().into())
            }
            score => Ok(act(&key, &texts[0], score)),
        };
        Submit { label, act: Rc::new(read) }
    };
    let buttons = vec![
        submit(text.trace_member(), false, |key, member, _| Act::Ask(command(&[&"ZRANK", &key, &member]))),
        submit(text.trace_score(), true, |key, _, score| {
            Act::Ask(command(&[&"ZCOUNT", &key, &"-inf", &["(", score].concat()]))
        }),
        submit(text.add(), true, |key, member, score| Act::Run(vec![command(&[&"ZADD", &key, &score, &member])])),
    ];
    Control::Form(fields, buttons)
}
