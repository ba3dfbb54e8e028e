//! A scan: the cursor's order set against the table's, and the buckets that one call visited.

use super::chain::{Lines, PITCH, SLOT, gap, number_width, put};
use super::{Text, outline};
use crate::{Occasion, Scene, Sprite, Story};
use glasskey_language::readable::number;
use glasskey_protocol::drawing::table::{Node, Scan, TableView};
use glasskey_protocol::resp::Value;

/// The visits on a page of the list.
const PAGE: usize = 14;
const STRIP: i32 = 16;
/// From one strip to the next.
const SPAN: i32 = 62;

/// The low `bits` bits of a cursor, back to front.
fn reversed(cursor: u32, bits: u32) -> u32 {
    cursor.reverse_bits().checked_shr(32 - bits).unwrap_or(0)
}

fn binary(value: u32, bits: u32) -> String {
    (0..bits).rev().map(|bit| if value >> bit & 1 == 0 { '0' } else { '1' }).collect()
}

fn replied_cursor(occasion: &Occasion) -> Option<u64> {
    let Value::Array(parts) = occasion.execution?.reply()? else { return None };
    let Value::Bulk(digits) = parts.first()? else { return None };
    str::from_utf8(digits).ok()?.parse().ok()
}

pub fn next_cursor(occasion: &Occasion, call: &Scan) -> Option<u64> {
    replied_cursor(occasion).or(call.next)
}

/// A call, and the tables that it went through.
struct Tour<'a> {
    text: Text,
    view: &'a TableView,
    call: &'a Scan,
    /// Of the larger table, which the cursor counts in.
    bits: u32,
    /// How many visits have been made at this step, and whether it is the last.
    made: usize,
    is_last: bool,
}

pub fn story(occasion: &Occasion, view: &TableView, call: &Scan, story: Story) -> Story {
    let (text, step) = (Text(occasion.language), occasion.step_of(call.visits.len() + 1));
    let bits = view.main.size.max(view.old.as_ref().map_or(0, |old| old.size)).ilog2();
    let tour =
        Tour { text, view, call, bits, made: call.visits.len().min(step + 1), is_last: step == call.visits.len() };
    let mut scene = Scene { width: occasion.room(), ..Scene::default() };
    let top = tour.strips(&mut scene);
    scene.height = tour.list(&mut scene, occasion, top);
    let mut legend = vec![("gk-lit", text.this_call())];
    legend.extend((call.returned < call.seen).then(|| ("gk-blank gk-dashed", text.passed_over())));
    legend.extend((call.cursor != 0).then(|| ("gk-shade-2", text.covered())));
    Story {
        steps: tour.steps(occasion),
        scene,
        caption: text.scan_caption().into(),
        legend,
        outline: call.visits.iter().map(|(in_old, bucket)| outline(text, tour.table(*in_old).1, bucket)).collect(),
        ..story
    }
}

impl Tour<'_> {
    /// A table's size, and how to name it.
    fn table(&self, in_old: bool) -> (u32, Option<bool>) {
        let old = self.view.old.as_ref();
        (old.filter(|_| in_old).unwrap_or(&self.view.main).size, old.map(|_| in_old))
    }

    fn steps(&self, occasion: &Occasion) -> Vec<String> {
        let &Self { text, view, call, .. } = self;
        let (mut steps, mut seen) = (Vec::new(), 0);
        // For each table, the bucket that was last visited in it.
        let mut previous: [Option<u32>; 2] = [None; 2];
        for (at, (in_old, bucket)) in call.visits.iter().enumerate() {
            let (size, name) = self.table(*in_old);
            let (place, bits) = (text.place(name, bucket.index), size.ilog2());
            let last = previous[usize::from(*in_old)].replace(bucket.index);
            let way = match last {
                _ if at == 0 => text.starts(call.cursor, &place),
                Some(last) if *in_old == call.visits[0].0 || *in_old == call.visits[at - 1].0 => {
                    text.counts_on(&binary(last, bits), &binary(bucket.index, bits), &place)
                }
                _ => text.pairs(&place),
            };
            seen += bucket.len;
            let entries = text.entries(view.holder, bucket.len);
            let held = if bucket.len == 0 { text.is_empty().into() } else { text.holds(&entries, seen, call.count) };
            steps.push(text.join(&[way, held]));
        }
        let (command, buckets, mut said) = (occasion.command(), text.buckets(call.visited), Vec::new());
        if call.next.zip(replied_cursor(occasion)).is_some_and(|(traced, replied)| traced != replied) {
            said.push(text.has_changed().into());
        }
        said.push(match call.next {
            Some(_) => text.scanned(&command, &buckets, &text.entries(view.holder, call.seen), call.returned),
            None => text.too_long(&command, &buckets),
        });
        if call.next.is_some_and(|next| next != 0) && call.seen < call.count {
            said.push(text.gave_up().into());
        }
        let next = call.next.or(replied_cursor(occasion));
        said.extend(next.map(|next| if next == 0 { text.is_over().into() } else { text.goes_on(next) }));
        steps.push(text.join(&said));
        steps
    }

    /// The cursor's order as a strip, with lines to where its buckets lie in each table. Returns where it ends.
    fn strips(&self, scene: &mut Scene) -> i32 {
        let &Self { text, view, call, bits, .. } = self;
        let (width, mut sprite) = (scene.width - 2, Sprite::new("strips", 1, 0));
        let order = 18 + if view.old.is_some() { SPAN } else { 0 };
        let x = |at: u32, size: u32| (u64::from(at) * width as u64 / u64::from(size)) as i32;
        let stretch = |sprite: &mut Sprite, class, y, (from, to): (u32, u32), size| {
            let (left, right) = (x(from, size).min(width - 2), x(to, size));
            sprite.rect(class, (left, y), ((right - left).max(2), STRIP));
            (left + right) / 2
        };
        let mut strips = vec![(order, 1 << bits, true), (order + SPAN, view.main.size, false)];
        strips.extend(view.old.as_ref().map(|old| (order - SPAN, old.size, false)));
        strips.iter().for_each(|&(y, ..)| sprite.rect("gk-blank", (0, y), (width, STRIP)));

        let start = reversed(call.cursor as u32, bits);
        for &(y, size, is_order) in strips.iter().filter(|_| start > 0) {
            if is_order {
                stretch(&mut sprite, "gk-shade-2", y, (0, start), size);
            } else if size as i32 <= width / 2 {
                let is_covered = |index: &u32| reversed(*index | !(size - 1), bits) < start;
                (0..size)
                    .filter(is_covered)
                    .for_each(|at| _ = stretch(&mut sprite, "gk-shade-2", y, (at, at + 1), size));
            }
        }
        let mut reach = start;
        for (at, (in_old, bucket)) in call.visits[..self.made].iter().enumerate() {
            let ((size, _), index) = (self.table(*in_old), bucket.index);
            let (y, place) = (if *in_old { order - SPAN } else { order + SPAN }, reversed(index, size.ilog2()));
            let to = stretch(&mut sprite, "gk-lit", y, (index, index + 1), size);
            let from = (x(place, size) + x(place + 1, size)) / 2;
            let class = if at + 1 == self.made && !self.is_last { "gk-trail" } else { "gk-thin" };
            let (from_y, to_y) = if *in_old { (order, y + STRIP) } else { (order + STRIP, y) };
            let bend = (from_y + to_y) / 2;
            sprite.path(class, format!("M{from} {from_y}C{from} {bend} {to} {bend} {to} {to_y}"));
            reach = if size == 1 << bits { place + 1 } else { reach };
        }
        if let Some(next) = call.next.filter(|_| self.is_last) {
            reach = if next == 0 { 1 << bits } else { reversed(next as u32, bits) };
        }
        if reach > start {
            stretch(&mut sprite, "gk-lit", order, (start, reach), 1 << bits);
        }
        for &(y, size, is_order) in strips.iter().filter(|strip| strip.1 as i32 <= width / 6) {
            sprite.path("gk-thin", (1..size).map(|at| format!("M{} {y}v{STRIP}", x(at, size))).collect());
            for at in (0..size).filter(|_| size as i32 <= width / 16) {
                let index = if is_order { reversed(at, bits) } else { at };
                sprite.text("gk-small", ((x(at, size) + x(at + 1, size)) / 2, y + STRIP / 2), index.to_string());
            }
        }

        let heading = "gk-heading gk-start gk-halo";
        // Clear of the lines that rise to the old table.
        let is_right = view.old.is_some() && start < (1 << bits) / 2;
        let (class, at) = if is_right { ("gk-heading gk-end gk-halo", width) } else { (heading, 0) };
        sprite.text(class, (at, order - 10), text.cursor_order((100 * u64::from(reach)) >> bits));
        let below = order + SPAN + STRIP + 10;
        sprite.text(heading, (0, below), if view.old.is_some() { text.new_in_memory() } else { text.in_memory() });
        if view.old.is_some() {
            sprite.text(heading, (0, 8), text.old_in_memory());
        }
        put(scene, sprite);
        below + 16
    }

    /// The visits in order, a page at a time, and the cursor that they end at. Returns where it ends.
    fn list(&self, scene: &mut Scene, occasion: &Occasion, top: i32) -> i32 {
        let &Self { text, view, call, bits, .. } = self;
        let first = if self.is_last { 0 } else { (self.made - 1) / PAGE * PAGE };
        let page = &call.visits[first..call.visits.len().min(first + PAGE)];
        // The bits are given both ways round if that leaves room for a chain, and otherwise one way or not at all.
        let column = (7 * bits as i32).max(48) + 12;
        let numbers = number_width(1 << bits).max(40) + if view.old.is_some() { 26 } else { 0 };
        let columns = ((scene.width - numbers - SLOT - 110) / column).clamp(0, 2);
        let x = columns * column + numbers;
        let spell = |sprite: &mut Sprite, class, index: u32, bits: u32| {
            for (at, value) in (0..columns).zip([index, reversed(index, bits)]) {
                let class = if at == 0 { class } else { "gk-start gk-muted" };
                let indent = if at == 0 { 7 * (self.bits - bits) as i32 } else { 0 };
                sprite.text(class, ((columns - 1 - at) * column + indent, PITCH / 2 + 1), binary(value, bits));
            }
        };
        let mut heading = Sprite::new("heading", 0, top);
        for (at, label) in (0..columns).zip([text.bits(), text.reversed()]) {
            heading.text("gk-note gk-start", ((columns - 1 - at) * column, 8), label);
        }
        heading.text("gk-note gk-end", (x - 4, 8), text.bucket_heading());
        heading.line("gk-rule", (0, 17), (scene.width, 17));
        put(scene, heading);

        let lines =
            Lines::new(occasion, view.holder, scene.width - x - SLOT - 1, &mut page.iter().map(|visit| &visit.1));
        let mut y = top + 22;
        for (at, (in_old, bucket)) in (first..).zip(page) {
            let (table, is_made) = (self.table(*in_old), at < self.made);
            let is_current = at + 1 == self.made && !self.is_last;
            let mut sprite = Sprite::new(format!("visit:{at}"), 0, y);
            spell(
                &mut sprite,
                if is_current { "gk-start gk-marked" } else { "gk-start" },
                bucket.index,
                table.0.ilog2(),
            );
            if let Some(in_old) = table.1 {
                let label = if in_old { text.old() } else { text.new() };
                sprite.text("gk-note gk-start", (columns * column, PITCH / 2 + 1), label);
            }
            sprite.class = if is_made { "" } else { "gk-dim" };
            put(scene, sprite);
            let look = |node: &Node| match node.is_marked {
                _ if !is_made => ("gk-box", "gk-name", false),
                true => ("gk-lit", "gk-name gk-returned", is_current),
                false => ("gk-blank gk-dashed", "gk-name gk-muted", is_current),
            };
            lines.draw(scene, table, bucket, (x, y), if is_current { "gk-lit" } else { "gk-blank" }, &look);
            y += PITCH;
        }
        let left = call.visited - (first + page.len()) as u32;
        if left > 0 {
            gap(scene, "gap".into(), (x, y), text.left_out(&number(left)), false);
            y += PITCH;
        }
        if let Some(next) = call.next.filter(|_| self.is_last) {
            let mut sprite = Sprite::new("next", 0, y + 2);
            spell(&mut sprite, "gk-start gk-marked", next as u32, bits);
            sprite.text("gk-end gk-marked", (x - 5, PITCH / 2 + 1), next.to_string());
            let label = if next == 0 { text.back_to_zero() } else { text.next_cursor() };
            sprite.text("gk-note gk-start gk-marked", (x, PITCH / 2 + 1), label);
            put(scene, sprite);
        }
        top + 26 + PITCH * (1 + call.visited.min(PAGE as u32 + 1) as i32)
    }
}
