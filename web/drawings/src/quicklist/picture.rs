//! A quicklist's nodes as cards that fill up, under an overview of the chain and over the bytes of the open one.

use crate::label::clip;
use crate::listpack::strip::{Phase, Strip};
use crate::{Act, Occasion, Scene, Sprite, command};
use glasskey_language::readable::{excerpt, number, size};
use glasskey_protocol::drawing::listpack::Holder;
use glasskey_protocol::drawing::quicklist::{Frame, QuicklistView};
use std::ops::Range;

strings! {
    node(nth: &str): "node {nth}", "节点 {nth}";
    plain: "plain", "普通节点";
    head: "head", "头";
    tail: "tail", "尾";
    overview(count: &str): "All {count} nodes, by how full they are", "全部 {count} 个节点的填充程度";
    opened(nth: &str): "Inside node {nth}", "节点 {nth} 的内部";
    summary(nth: &str, first: &str, last: &str, size: &str):
        "Node {nth}: indexes {first} to {last}, {size}", "节点 {nth}：索引 {first} 至 {last}，{size}";
}

const CARD: i32 = 88;
const GAP: i32 = 18;

pub fn summaries(occasion: &Occasion, frame: &Frame) -> Vec<String> {
    let mut index = frame.first_index;
    let lines = (frame.first_node..).zip(&frame.nodes).map(|(nth, node)| {
        index += node.len;
        Text(occasion.language).summary(&number(nth), &number(index - node.len), &number(index - 1), &size(node.size))
    });
    lines.collect()
}

/// How much of `whole` a node fills, by whichever of its limits is nearer.
fn share(view: &QuicklistView, (len, size): (u32, u32), whole: i32) -> i32 {
    let of = |used: u32, most: u32| (u64::from(used.min(most)) * whole as u64 / u64::from(most.max(1))) as i32;
    of(size, view.most_size).max(view.most_len.map_or(0, |most| of(len, most))).max(1)
}

pub fn draw(occasion: &Occasion, view: &QuicklistView, frame: &Frame, lit: &Range<u32>, lights_element: bool) -> Scene {
    let (text, room, count) = (Text(occasion.language), occasion.room(), frame.nodes.len() as i32);
    let mut scene = Scene { width: room, ..Scene::default() };
    let end = frame.first_node + count as u32;
    if view.frame.node_count as usize > view.frame.nodes.len() {
        let (mut sprite, samples) = (Sprite::new("overview", 4, 20), view.overview.len() as i32);
        let x = |nth: u32| (i64::from(nth) * i64::from(room - 8) / i64::from(frame.node_count)) as i32;
        sprite.text("gk-heading gk-start", (0, -11), text.overview(&number(view.frame.node_count)));
        let bars = (0..).zip(&view.overview).map(|(nth, &node)| {
            let (left, right) = (nth * (room - 8) / samples, (nth + 1) * (room - 8) / samples - 1);
            format!("M{left} 20v-{}H{right}V20z", share(view, node, 20))
        });
        sprite.path("gk-shade-3", bars.collect());
        sprite.rect("gk-line", (x(frame.first_node), -2), ((x(end) - x(frame.first_node)).max(3), 24));
        if !lit.is_empty() {
            sprite.line("gk-trail", (x(lit.start), 26), (x(lit.end), 26));
        }
        scene.sprites.push(sprite);
        scene.height = 50;
    }
    let width = ((room - 8 - GAP) / count - GAP).min(132);
    let (left, top) = ((room + GAP - count * (width + GAP)) / 2, scene.height + 18);
    let (mut index, mut names, mut opening) = (frame.first_index, Vec::new(), 0);
    for ((nth, node), summary) in (frame.first_node..).zip(&frame.nodes).zip(summaries(occasion, frame)) {
        let (name, x) = (excerpt(&node.first), left + (nth - frame.first_node) as i32 * (width + GAP));
        let mut card = Sprite::new(format!("node {} {name}", names.iter().filter(|&it| *it == name).count()), x, top);
        let (middle, columns) = (width / 2, (width - 6) as usize / 7);
        card.rect(if lit.contains(&nth) { "gk-lit gk-round" } else { "gk-box gk-round" }, (0, 0), (width, CARD));
        let place = match nth {
            0 => text.head().into(),
            _ if nth + 1 == frame.node_count => text.tail().into(),
            _ => text.node(&number(nth)),
        };
        card.text(if lit.contains(&nth) { "gk-note gk-marked" } else { "gk-note" }, (middle, -8), place);
        card.text("gk-bold", (middle, 13), clip(&name, columns));
        if node.len > 1 {
            card.text("gk-small", (middle, 25), if node.len > 2 { "⋯" } else { "" });
            card.text("gk-bold", (middle, 37), clip(&excerpt(&node.last), columns));
        }
        card.rect("gk-blank", (6, 48), (width - 12, 7));
        card.rect("gk-solid", (6, 48), (share(view, (node.len, node.size), width - 12), 7));
        card.text(
            "gk-small",
            (middle, 65),
            if node.is_plain { text.plain().into() } else { ["× ", &number(node.len)].concat() },
        );
        card.text("gk-small", (middle, 78), size(node.size));
        if nth > 0 {
            card.arrow("gk-line", &[(-1, 50), (3 - GAP, 50)]);
        }
        if nth + 1 < frame.node_count {
            card.arrow("gk-line", &[(width + 1, 38), (width + GAP - 3, 38)]);
        }
        card.button(summary, Act::Go(index.into()));
        opening = if nth == frame.open { x } else { opening };
        index += node.len;
        names.push(name);
        scene.sprites.push(card);
    }
    let mut lens = Sprite::new("lens", 0, top + CARD);
    lens.path("gk-thin gk-dashed", format!("M{opening} 0L4 20M{} 0L{} 20", opening + width, room - 4));
    lens.line("gk-rule", (4, 20), (room - 4, 20));
    lens.text("gk-heading gk-start", (4, 32), text.opened(&number(frame.open)));
    scene.sprites.push(lens);
    scene.height = top + CARD + 40;
    Strip {
        language: text.0,
        pack: &frame.pack,
        holder: Holder::List,
        phase: Phase::Done,
        is_lit: &|first, count, _| lights_element && (first..first + count).contains(&frame.offset),
        is_passed: &|_| false,
        lights_count: false,
        base: frame.index - frame.offset,
        act: &|index, _| Some(Act::Ask(command(&[&"LINDEX", &occasion.key(), &index.to_string()]))),
    }
    .draw(&mut scene);
    scene
}
