//! The picture of an array: an index's bits, and below them the slices, one of them open.

use super::{Reach, Text};
use crate::binary::BitRow;
use crate::label::{clip, columns};
use crate::{Act, Occasion, Scene, Spot, Sprite, command};
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::array::{ArrayView, Cell, Slice};
use std::rc::Rc;

const INDEX_HEIGHT: i32 = 78;
/// A slice's heading and bar.
const ROW: i32 = 40;
const BAR: (i32, i32) = (17, 14);
const NOTE: i32 = 18;
/// The two rows of an open slice's cells, with their labels.
const OPEN: i32 = 138;
const CELL: i32 = 22;
/// On either side of the cells, for the count of those left out.
const MARGIN: i32 = 20;

struct Board<'a> {
    occasion: &'a Occasion<'a>,
    text: Text,
    view: &'a ArrayView,
    reach: Reach,
    scene: Scene,
}

pub fn scene(occasion: &Occasion, view: &ArrayView, reach: Reach) -> Scene {
    let (text, (open, _)) = (Text(occasion.language), view.locate(view.focus));
    let scene = Scene { width: occasion.room(), height: INDEX_HEIGHT, ..Scene::default() };
    let mut board = Board { occasion, text, view, reach, scene };
    board.index();
    let mut rows: Vec<_> = view.slices.iter().map(|slice| (slice.number, Some(slice))).collect();
    if view.open().is_none() {
        rows.insert(rows.partition_point(|row| row.0 < open), (open, None));
    }
    let mut next = view.earlier.map_or(Some(0), |_| None);
    for (number, slice) in rows {
        match next.map(|next| number - next) {
            Some(0) => {}
            Some(skipped) => board.note(format!("⋮ {}", text.skipped(&counted(text.0, skipped, text.slice())))),
            None => board.note(text.more().into()),
        }
        board.slice(number, slice);
        if let Some(slice) = slice.filter(|_| number == open) {
            board.open(slice);
        }
        next = Some(number + 1);
    }
    if view.later.is_some() {
        board.note(text.more().into());
    }
    board.scene
}

impl Board<'_> {
    /// Stacks a sprite under the others.
    fn push(&mut self, sprite: Sprite, height: i32) {
        self.scene.sprites.push(sprite);
        self.scene.height += height;
    }

    fn note(&mut self, note: String) {
        let mut sprite = Sprite::new(format!("note:{}", self.scene.sprites.len()), 0, self.scene.height);
        sprite.text("gk-note gk-start", (8, 4), note);
        self.push(sprite, NOTE);
    }

    /// Where an offset is along a slice's bar.
    fn along(&self, offset: u32) -> i32 {
        1 + ((i64::from(offset) * i64::from(self.scene.width - 2)) >> self.view.shift) as i32
    }

    fn index(&mut self) {
        let (text, view, room) = (self.text, self.view, self.scene.width);
        let ((slice, offset), shift, mut sprite) = (view.locate(view.focus), view.shift, Sprite::new("index", 0, 0));
        let wanted = (64 - view.focus.leading_zeros()).max(shift + 12);
        let bits = wanted.min((room as u32 - 16) / 8).max(shift + 1);
        let pitch = ((room - 16) / bits as i32).min(20);
        let row = BitRow { right: bits as i32 * pitch + if bits < wanted { 14 } else { 1 }, top: 22, pitch };
        let title = text.index(&number(view.focus));
        let sum = format!(" = {} × {} + {}", number(slice), number(1u32 << shift), number(offset));
        let fits = 7 * (columns(&title) + columns(&sum)) as i32 <= room;
        sprite.text("gk-start gk-bold", (1, 9), if fits { title + &sum } else { title });
        if bits < wanted {
            sprite.text("gk-muted", (6, row.top + 9), "…");
        }
        let look = |is_lit| {
            if is_lit { ("gk-lit", "gk-trail", "gk-end gk-marked") } else { ("gk-box", "gk-coloured", "gk-end gk-ink") }
        };
        let is_named = view.way.is_some() && matches!(self.reach, Reach::Index | Reach::End);
        let parts = [
            (shift..bits, text.slice_number(&number(slice)), look(is_named || self.reach == Reach::Slice)),
            (0..shift, text.offset(offset), look(is_named || matches!(self.reach, Reach::Cell(_)))),
        ];
        for (bits, label, (class, line, ink)) in parts {
            let (left, right, width) = (row.edge(bits.end), row.edge(bits.start), 7 * columns(&label) as i32);
            sprite.text(ink, (((left + right + width) / 2).max(width), row.top + BitRow::HEIGHT + 17), label);
            row.field(&mut sprite, view.focus, bits.clone(), (class, ""));
            row.bracket(&mut sprite, line, bits, 7);
        }
        self.scene.sprites.push(sprite);
    }

    fn slice(&mut self, at: u64, slice: Option<&Slice>) {
        let (text, view, room) = (self.text, self.view, self.scene.width);
        let (shift, (open, offset)) = (view.shift, view.locate(view.focus));
        let (first, last) = (at << shift, at << shift | ((1 << shift) - 1));
        let mut sprite = Sprite::new(format!("slice:{at}"), 0, self.scene.height);
        let contents = slice.map_or(text.not_stored().into(), |slice| text.contents(slice.len, slice.window.is_some()));
        let (short, spare) = (text.slice_heading(&number(at)), (room / 7) as usize - columns(&contents).min(20));
        let long = format!("{short} · {}–{}", number(first), number(last));
        let is_reached = at == open && view.way.is_some() && self.reach >= Reach::Slice;
        let class = if is_reached { "gk-heading gk-start gk-marked" } else { "gk-heading gk-start" };
        sprite.text(class, (0, 7), if columns(&long) <= spare { long } else { clip(&short, spare) });
        sprite.text("gk-note gk-end", (room, 7), contents);
        sprite.rect(if slice.is_some() { "gk-blank" } else { "gk-rule gk-dashed" }, (1, BAR.0), (room - 2, BAR.1));
        for &(low, high) in
            view.named.iter().filter(|(low, high)| self.reach == Reach::End && *low <= last && *high >= first)
        {
            let (left, right) =
                (self.along((low.max(first) - first) as u32), self.along((high.min(last) - first) as u32 + 1));
            sprite.rect("gk-lit", (left.min(room - 4), BAR.0 - 2), ((right - left).max(3), BAR.1 + 4));
        }
        if let Some(slice) = slice {
            let (stretch, mut bars) = ((1 << shift) / slice.density.len() as u32, String::new());
            for (at, &values) in (0..).zip(&slice.density).filter(|(_, values)| **values > 0) {
                let height = 8 + (u32::from(values) * (BAR.1 as u32 - 8) / stretch) as i32;
                let (left, right) = (self.along(at * stretch), self.along((at + 1) * stretch));
                bars += &format!("M{left} {}v-{height}H{right}v{height}z", BAR.0 + BAR.1);
            }
            // A few thin ticks need a strong shade, which over a whole bar would drown the marks.
            sprite.path(if slice.len >> (shift - 2) > 0 { "gk-shade-3" } else { "gk-shade-5" }, bars);
            sprite.spots = Some(Rc::new(move |x, y| {
                let x = Some(x).filter(|x| (0..room).contains(x) && (BAR.0..BAR.0 + BAR.1).contains(&y))?;
                let index = first + ((x as u64) << shift) / room as u64 / u64::from(stretch) * u64::from(stretch);
                Some(Spot { hint: text.go(&number(index)), act: Some(Act::Go(index)) })
            }));
        }
        if is_reached {
            let pointed = if let Reach::Cell(other) = self.reach { other } else { offset };
            sprite.line("gk-trail", (self.along(pointed), BAR.0 - 2), (self.along(pointed), BAR.0 + BAR.1 + 2));
        }
        self.push(sprite, ROW);
    }

    /// A page of the open slice's cells as they are stored, and under it the same place as C Redis lays it out.
    fn open(&mut self, slice: &Slice) {
        let (text, view, room, top) = (self.text, self.view, self.scene.width, self.scene.height);
        let (across, offset) = (ArrayView::cells_across(room as u32), view.locate(view.focus).1);
        let width = (room - 2 * MARGIN) / across as i32;
        let page = view.position.min(slice.len - 1) / across * across;
        let cells: Vec<_> = view.cells.iter().filter(|cell| (page..page + across).contains(&cell.position)).collect();
        let mut frame = Sprite::new("open", 0, top);
        let (left, right) =
            (cells.first().map_or(0, |cell| cell.offset), cells.last().map_or(0, |cell| cell.offset + 1));
        let (from, to) = (self.along(left), self.along(right));
        let (y, end) = (BAR.0 + BAR.1 - ROW, room - 1);
        frame.path("gk-grey gk-dim", format!("M{from} {y}L1 8V{}H{end}V8L{to} {y}z", OPEN - 10));
        frame.text("gk-note gk-start", (MARGIN, 19), text.ours());
        let theirs = match slice.window {
            Some(start) => text.their_window(start, start + slice.room - 1),
            None => text.their_list(slice.room),
        };
        frame.text("gk-note gk-start", (MARGIN, 79), theirs);

        // A dense slice has a cell for each offset, and a sparse one for each position.
        let start = slice.window.unwrap_or(0);
        let their_page =
            slice.window.map_or(page, |_| (offset.clamp(start, start + slice.room - 1) - start) / across * across);
        let their_cells = their_page..slice.room.min(their_page + across);
        for (first, len, y) in [(page, slice.len, 39), (their_page, slice.room, 99)] {
            for (x, _) in
                [(MARGIN / 2, first > 0), (room - MARGIN / 2, first + across < len)].into_iter().filter(|end| end.1)
            {
                frame.text("gk-muted", (x, y), "…");
            }
        }
        for (x, at) in (0..).map(|nth| MARGIN + nth * width).zip(their_cells) {
            let cell = if slice.window.is_some() {
                view.cell(start + at)
            } else {
                view.cells.iter().find(|cell| cell.position == at)
            };
            frame.rect("gk-blank gk-dashed", (x, 88), (width, CELL));
            if let Some(cell) = cell {
                let ink = if self.is_lit(slice, cell) { "gk-marked" } else { "gk-muted" };
                frame.text(ink, (x + width / 2, 88 + CELL / 2), clip(&excerpt(&cell.value), (width as usize - 4) / 7));
            }
            if let Some(offset) = slice.window.map(|_| start + at).or(cell.map(|cell| cell.offset)) {
                frame.text("gk-small gk-muted", (x + width / 2, 96 + CELL), offset.to_string());
            }
        }
        self.push(frame, OPEN);

        for (x, cell) in (0..).map(|nth| MARGIN + nth * width).zip(cells) {
            let (index, value) = (slice.number << view.shift | u64::from(cell.offset), excerpt(&cell.value));
            let (mut sprite, is_lit) = (Sprite::new(format!("cell:{index}"), x, top + 28), self.is_lit(slice, cell));
            sprite.rect(if is_lit { "gk-lit" } else { "gk-box" }, (0, 0), (width, CELL));
            sprite.text("gk-value", (width / 2, CELL / 2), clip(&value, (width as usize - 4) / 7));
            sprite.text(
                if is_lit { "gk-small gk-marked" } else { "gk-small" },
                (width / 2, CELL + 9),
                cell.offset.to_string(),
            );
            let lookup = command(&[&"ARGET", &self.occasion.key(), &index.to_string()]);
            sprite.button(format!("{}: {value}", text.index(&number(index))), Act::Ask(lookup));
            self.scene.sprites.push(sprite);
        }
    }

    fn is_lit(&self, slice: &Slice, cell: &Cell) -> bool {
        let index = slice.number << self.view.shift | u64::from(cell.offset);
        let is_named = self.view.named.iter().any(|&(low, high)| (low..=high).contains(&index));
        self.reach == Reach::Cell(cell.offset) || (self.reach == Reach::End && is_named)
    }
}
