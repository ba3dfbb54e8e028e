//! The picture of a table: a name's hash above, the buckets, and the gauges below.

use super::chain::{Lines, PITCH, SLOT, gap, number_width, put};
use super::steps::Beat;
use super::{Text, gauges};
use crate::binary::BitRow;
use crate::label::{clip, columns};
use crate::{Occasion, Scene, Sprite};
use glasskey_language::readable::{excerpt, number};
use glasskey_protocol::drawing::table::{Node, Table, TableView};

const HASH_HEIGHT: i32 = 92;
const HEADING: i32 = 20;
/// The break in the old table, at the rehash index.
const FRONT: i32 = 16;
/// Between columns, where the arrows of a move run.
const GUTTER: i32 = 20;

/// The old table, if there is one, and the main one; each with how to name it.
pub fn tables(view: &TableView) -> impl Iterator<Item = (Option<bool>, &Table)> {
    let old = view.old.as_ref();
    old.map(|old| (Some(true), old)).into_iter().chain([(old.map(|_| false), &view.main)])
}

/// Where a table goes.
struct Panel<'a> {
    table: &'a Table,
    in_old: Option<bool>,
    x: i32,
    y: i32,
    width: i32,
    columns: i32,
    lines: i32,
}

impl Panel<'_> {
    fn is_whole(&self) -> bool {
        self.table.buckets.len() as u32 == self.table.size
    }

    fn top(&self) -> i32 {
        self.y + HEADING + if self.is_whole() { 0 } else { gauges::OVERVIEW }
    }

    fn bottom(&self) -> i32 {
        self.top()
            + PITCH * self.lines.min(self.table.size as i32).max(1)
            + FRONT * i32::from(self.in_old == Some(true))
    }

    fn column_width(&self) -> i32 {
        (self.width + GUTTER) / self.columns - GUTTER
    }

    /// The top left corner of a line's slot.
    fn slot(&self, line: i32) -> (i32, i32) {
        let x = self.x + line / self.lines * (self.column_width() + GUTTER) + number_width(self.table.size);
        (x, self.top() + line % self.lines * PITCH)
    }
}

fn panels<'a>(view: &'a TableView, room: i32) -> Vec<Panel<'a>> {
    let (columns, lines) = view.grid(room as u32);
    let is_split = view.old.is_some() && lines == 16;
    let width = if is_split { (room - GUTTER) / 2 } else { room };
    let (mut panels, mut x, mut y) = (Vec::new(), 0, HASH_HEIGHT);
    for (in_old, table) in tables(view) {
        let panel = Panel { table, in_old, x, y, width, columns: columns as i32, lines: lines as i32 };
        (x, y) = if is_split { (room - width, y) } else { (x, panel.bottom() + 12) };
        panels.push(panel);
    }
    panels
}

/// `states` are all that the story's steps show.
pub fn scene(occasion: &Occasion, beat: &Beat, states: [&TableView; 2]) -> Scene {
    let (text, room, view) = (Text(occasion.language), occasion.room(), beat.view);
    let bottom = states.into_iter().flat_map(|view| panels(view, room)).map(|panel| panel.bottom()).max().unwrap_or(0);
    let mut scene = Scene { width: room, height: bottom + 14 + gauges::HEIGHT, ..Scene::default() };
    put(&mut scene, hash(text, room, beat));
    put(&mut scene, gauges::gauges(text, view, bottom + 14, room));
    let panels = panels(view, room);
    for panel in &panels {
        buckets(&mut scene, occasion, beat, panel);
    }
    if let ([old, main], Some(leaving)) = (&panels[..], beat.leaving)
        && old.y == main.y
        && beat.is_last
    {
        let slot = |scene: &Scene, size: u32, index: u32| {
            scene.sprite(&format!("bucket:{size}:{index}")).map(|slot| (slot.x, slot.y + PITCH / 2))
        };
        let mut sprite = Sprite::new("moves", 0, 0);
        let (turn, tip) = (main.x - GUTTER + 6, main.x - 1);
        for node in &leaving.nodes {
            let to = slot(&scene, main.table.size, main.table.index(node.hash));
            if let Some(((x, y), (_, to_y))) = slot(&scene, old.table.size, leaving.index).zip(to) {
                sprite.arrow("gk-trail", &[(x + SLOT + 4, y), (turn, y), (turn, to_y), (tip, to_y)]);
            }
        }
        put(&mut scene, sprite);
    }
    scene
}

fn buckets(scene: &mut Scene, occasion: &Occasion, beat: &Beat, panel: &Panel) {
    let (text, view, &Panel { table, in_old, .. }) = (Text(occasion.language), beat.view, panel);
    let (size, is_old) = (table.size, in_old == Some(true));
    let mut heading = Sprite::new(format!("heading:{size}"), panel.x, panel.y);
    let title = match in_old {
        _ if size == 0 => text.no_buckets().into(),
        None => text.table(&text.buckets(size)),
        Some(true) => text.old_table(&text.buckets(size)),
        Some(false) => text.new_table(&text.buckets(size)),
    };
    heading.text("gk-heading gk-start", (0, 7), title);
    put(scene, heading);
    if !panel.is_whole() {
        let moved = is_old.then_some(view.moved);
        put(scene, gauges::overview(text, table, moved, (panel.x, panel.y + HEADING), panel.width));
    }

    let width = panel.column_width() - number_width(size) - SLOT - 1;
    let lines = Lines::new(occasion, view.holder, width, &mut table.buckets.iter());
    let look = |node: &Node| {
        let is_lit = beat.lit.contains(&node.hash) || (beat.is_last && node.is_marked);
        (if is_lit { "gk-lit" } else { "gk-box" }, "gk-name", beat.reached.contains(&node.hash))
    };
    let slot = |line, index| {
        let (x, y) = panel.slot(line);
        (x, y + if is_old && index >= view.moved { FRONT } else { 0 })
    };
    let (mut line, mut next) = (0, 0);
    for bucket in table.buckets.iter().map(Some).chain([None]) {
        let index = bucket.map_or(size, |bucket| bucket.index);
        if index > next {
            let is_moved = is_old && index <= view.moved;
            gap(
                scene,
                format!("gap:{size}:{line}"),
                slot(line, index - 1),
                text.left_out(&number(index - next)),
                is_moved,
            );
            line += 1;
        }
        let Some(bucket) = bucket else { break };
        let (x, y) = slot(line, index);
        let class = match index {
            _ if beat.buckets.contains(&(size, index)) => "gk-lit",
            _ if is_old && index < view.moved => "gk-grey",
            _ => "gk-blank",
        };
        lines.draw(scene, (size, in_old), bucket, (x, y), class, &look);
        if is_old && index == view.moved {
            put(scene, front(text, index, (x, y - FRONT / 2), panel.x + panel.width - x));
        }
        (line, next) = (line + 1, index + 1);
    }
}

/// Points at the first bucket that has not been moved.
fn front(text: Text, index: u32, (x, y): (i32, i32), width: i32) -> Sprite {
    let mut sprite = Sprite::new("index", x, y);
    let label = text.index(index);
    sprite.path("gk-solid", format!("M{} -3h10l-5 7z", SLOT / 2 - 5));
    sprite.line("gk-coloured gk-dashed", (width.min(SLOT + 20 + 7 * columns(&label) as i32), 0), (width, 0));
    sprite.text("gk-note gk-start gk-ink gk-bold", (SLOT + 11, 0), label);
    sprite
}

/// A name, its hash bit by bit, and the bucket that each table's mask makes of it. With no name in play, the first
/// entry serves as an example.
fn hash(text: Text, room: i32, beat: &Beat) -> Sprite {
    let (view, mut sprite) = (beat.view, Sprite::new("hash", 0, 0));
    let example = tables(view).flat_map(|(_, table)| &table.buckets).find_map(|bucket| bucket.nodes.first());
    let Some((name, hash)) = beat.hashed.or(example.map(|node| (&node.name, node.hash))) else { return sprite };
    let (class, trail, ink) = match beat.hashed {
        Some(_) => ("gk-lit", "gk-trail", "gk-end gk-marked"),
        None => ("gk-box", "gk-coloured", "gk-end gk-ink"),
    };
    let row = BitRow { right: 1 + 32 * ((room - 2) / 32).min(18), top: 27, pitch: ((room - 2) / 32).min(18) };
    let name = clip(&excerpt(name), ((row.right - 166) / 7).max(3) as usize);
    let width = 7 * columns(&name) as i32 + 12;
    sprite.rect(class, (1, 2), (width, 18));
    sprite.text("gk-bold", (1 + width / 2, 11), name);
    sprite.arrow("gk-line", &[(width + 5, 15), (width + 69, 15)]);
    sprite.text("gk-note", (width + 35, 7), "xxHash32");
    sprite.text("gk-start gk-bold", (width + 75, 12), format!("0x{hash:08x}"));

    let bits = |table: &Table| table.size.max(1).ilog2();
    let kept = if beat.is_masked { bits(&view.main) } else { 0 };
    row.field(&mut sprite, hash.into(), kept..32, ("gk-blank", if kept > 0 { "gk-muted" } else { "" }));
    row.field(&mut sprite, hash.into(), 0..kept, (class, "gk-bold"));
    let widest = tables(view).map(|(_, table)| bits(table)).max().unwrap_or(0);
    let masks = [(view.old.as_ref().map(|_| false), Some(&view.main)), (Some(true), view.old.as_ref())];
    for (drop, (in_old, table)) in [9, 24].into_iter().zip(masks) {
        let Some(table) = table.filter(|_| kept > 0) else { break };
        let label = format!("& {} = {}", table.size - 1, text.place(in_old, table.index(hash)));
        let is_beside = 7 * columns(&label) as i32 + 8 <= row.edge(widest);
        let (trail, ink) = if in_old == Some(true) { ("gk-thin", "gk-end gk-muted") } else { (trail, ink) };
        let y = row.top + BitRow::HEIGHT + drop;
        if is_beside || drop == 9 {
            row.bracket(&mut sprite, trail, 0..bits(table), drop - if is_beside { 0 } else { 2 });
        }
        sprite.text(ink, if is_beside { (row.edge(widest) - 6, y) } else { (row.right, y + 8) }, label);
    }
    sprite
}
