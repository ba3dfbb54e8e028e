//! A listpack's entries in lines: each element in a box, over the bytes that hold it.

use crate::bytes::{self, Part};
use crate::label::{clip, columns};
use crate::{Act, Scene, Spot, Sprite};
use glasskey_language::Language;
use glasskey_language::readable::{counted, excerpt, hex, number};
use glasskey_protocol::drawing::listpack::Holder;
use glasskey_protocol::drawing::packed::{Entry, Fate, Pack, Piece};

strings! {
    byte: "byte", "字节";
    size: "total bytes", "总字节数";
    count: "entries", "条目数";
    end: "end", "结尾";
    more: "more", "省略";
    value: "value", "值";
    score: "score", "分数";
    expires: "expires", "过期";
    never: "never", "永不";
    tag: "encoding tag", "编码标记";
    data: "data", "数据";
    back: "length, for walking backwards", "长度（用于反向遍历）";
    header_hint: "The listpack's size and its number of entries, each with its low byte first.", "紧凑列表的字节数和条目数，均为低位字节在前。";
    end_hint: "The byte ff marks the end.", "字节 ff 表示结束。";
    string_hint(offset: u32, value: &str, tag: &str, len: &str):
        "At byte {offset}: {value}. The tag {tag} announces a string of {len}.", "偏移 {offset}：{value}。标记 {tag} 表示 {len}的字符串。";
    integer_hint(offset: u32, value: &str, tag: &str, bits: u32):
        "At byte {offset}: {value}. The tag {tag} announces an integer of {bits} bits.", "偏移 {offset}：{value}。标记 {tag} 表示 {bits} 位整数。";
    plain_hint(len: &str): "{len}, with no tag and no header.", "{len}，没有标记，也没有头部。";
}

const LINE: i32 = 78;
const BOX: i32 = 26;

/// A moment of an edit.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Found,
    /// What is removed has gone, and there is room for what is added.
    Shifted,
    Done,
}

pub struct Strip<'a> {
    pub language: Language,
    pub pack: &'a Pack,
    pub holder: Holder,
    pub phase: Phase,
    /// Whether to light some rows, given as their first and their number, or a piece with this fate.
    pub is_lit: &'a dyn Fn(u32, u32, Fate) -> bool,
    /// Whether a walk has passed over a row.
    pub is_passed: &'a dyn Fn(u32) -> bool,
    pub lights_count: bool,
    /// The index of its first row.
    pub base: u32,
    /// What a click on a row does, given its index and its first entry.
    pub act: &'a dyn Fn(u32, &Entry) -> Option<Act>,
}

pub fn spelling(entry: &Entry) -> String {
    entry.integer.map_or_else(|| excerpt(&entry.data), |integer| integer.to_string())
}

pub fn legend(language: Language) -> Vec<(&'static str, &'static str)> {
    let text = Text(language);
    vec![("gk-shade-2", text.tag()), ("gk-blank", text.data()), ("gk-grey", text.back())]
}

/// An element's box, with its text as large as will fit.
pub fn label(sprite: &mut Sprite, class: &'static str, width: i32, text: &str, is_chief: bool) {
    sprite.rect(class, (0, 0), (width, BOX));
    let (size, pitch) = match columns(text) as i32 {
        len if len * 9 + 4 <= width => (if is_chief { "gk-large gk-bold" } else { "gk-large" }, 9),
        _ => (if is_chief { "gk-bold" } else { "gk-plain" }, 7),
    };
    sprite.text(size, (width / 2, BOX / 2 + 1), clip(text, ((width - 2) / pitch) as usize));
}

/// A field of a header, or an end mark.
pub fn framing(key: &str, name: &str, value: &str, part: Part, pitch: i32, is_lit: bool) -> (Sprite, i32) {
    let mut sprite = Sprite::new(key, 0, 0);
    let width = bytes::run(&mut sprite, (0, BOX), pitch, &[part]);
    label(&mut sprite, if is_lit { "gk-lit" } else { "gk-grey" }, width, value, false);
    sprite.text("gk-note", (width / 2, -8), name);
    (sprite, width)
}

/// The number that bytes spell with their lowest first.
pub fn little(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

impl Strip<'_> {
    /// Adds itself to the foot of the scene.
    pub fn draw(&self, scene: &mut Scene) {
        let is_short = self.pack.pieces.iter().map(|piece| piece.size).sum::<u32>() < scene.width as u32 / 12;
        let pitch = if scene.width < 400 { 20 } else { 21 + 4 * i32::from(is_short) };
        let (mut x, mut y) = (4, scene.height + 18);
        for row in self.rows(pitch, (scene.width - 8) / pitch) {
            let mut wanted: i32 = row.iter().map(|(_, width)| width).sum();
            for (mut sprite, width) in row {
                if x > 4 && x + std::mem::take(&mut wanted).max(width) > scene.width - 4 {
                    (x, y) = (4, y + LINE);
                }
                (sprite.x, sprite.y, wanted) = (x, y, 0);
                x += width;
                scene.sprites.push(sprite);
            }
            x += 6;
        }
        scene.height = y + LINE - 16;
    }

    /// The sprites that belong together, each with its width.
    fn rows(&self, pitch: i32, cells: i32) -> Vec<Vec<(Sprite, i32)>> {
        let (text, pack) = (Text(self.language), self.pack);
        let header =
            if self.phase == Phase::Done || pack.old_header.is_empty() { &pack.header } else { &pack.old_header };
        let mut rows = Vec::new();
        if let Some((size, count)) = header.split_at_checked(4) {
            let field = |key, name, bytes, is_lit| {
                let mut field = framing(key, name, &number(little(bytes)), Part::new("gk-blank", bytes), pitch, is_lit);
                field.0.hint(text.header_hint());
                field
            };
            rows.push(vec![
                field("size", text.size(), size, false),
                field("count", text.count(), count, self.lights_count),
            ]);
        }
        let absent = if self.phase == Phase::Found { Fate::Added } else { Fate::Removed };
        let (mut offset, mut begun, mut names) = (header.len() as u32, 0, Vec::<String>::new());
        let (mut key, mut act) = (String::new(), None);
        for run in pack.pieces.chunk_by(|one, next| one.entry.is_none() && next.entry.is_none()) {
            let present = || run.iter().filter(|piece| piece.fate != absent);
            let (count, size) = present().fold((0, 0), |sum, piece| (sum.0 + piece.rows, sum.1 + piece.size));
            if let Some(entry) = run[0].entry.as_ref().filter(|entry| entry.column == 0) {
                let name = spelling(entry);
                key = format!("{} {name}", names.iter().filter(|&other| *other == name).count());
                act = (self.act)(self.base + begun, entry).filter(|_| self.phase == Phase::Done);
                names.push(name);
            }
            if size == 0 {
                continue;
            }
            let (mut sprite, width) = match &run[0].entry {
                Some(entry) => {
                    let (mut sprite, width) = self.entry(&run[0], entry, begun + count - 1, pitch, cells);
                    sprite.key = format!("entry {} {key}", entry.column);
                    sprite.spot = Some(Spot { hint: self.hint(entry, offset), act: act.take() });
                    (sprite, width)
                }
                None => {
                    let mut sprite = Sprite::new(format!("stretch {}", names.len()), 0, 0);
                    let is_lit = present().any(|piece| (self.is_lit)(begun, count, piece.fate));
                    let width = 3 * pitch;
                    sprite.rect(
                        if is_lit { "gk-lit gk-dashed" } else { "gk-blank gk-dashed" },
                        (0, 0),
                        (width, BOX + bytes::HEIGHT),
                    );
                    sprite.text("gk-note", (width / 2, -8), text.more());
                    sprite.text("gk-muted", (width / 2, 14), number(count));
                    sprite.text("gk-note", (width / 2, 35), number(size) + " B");
                    (sprite, width)
                }
            };
            sprite.text("gk-small gk-muted gk-start", (0, BOX + bytes::HEIGHT + 8), offset.to_string());
            match rows.last_mut() {
                Some(row) if run[0].entry.as_ref().is_some_and(|entry| entry.column > 0) => row.push((sprite, width)),
                _ => rows.push(vec![(sprite, width)]),
            }
            (offset, begun) = (offset + size, begun + count);
        }
        if !header.is_empty() {
            let mut end = framing("end", text.end(), "", Part::new("gk-blank", &[0xff]), pitch, false);
            end.0.hint(text.end_hint());
            rows.push(vec![end]);
        }
        rows
    }

    fn entry(&self, piece: &Piece, entry: &Entry, row: u32, pitch: i32, cells: i32) -> (Sprite, i32) {
        let (text, mut sprite) = (Text(self.language), Sprite::default());
        let room = (if entry.tag.is_empty() { cells } else { 11 }) as usize - entry.tag.len() - entry.back.len();
        let data = Part::within("gk-blank", &entry.data.bytes, entry.data.len, room);
        let parts = [Part::new("gk-shade-2", &entry.tag), data, Part::new("gk-grey", &entry.back)];
        let width = pitch * parts.iter().map(Part::cells).sum::<i32>();
        if self.phase == Phase::Shifted && piece.fate == Fate::Added {
            sprite.rect("gk-lit gk-dashed", (0, 0), (width, BOX + bytes::HEIGHT));
            sprite.text("gk-note", (width / 2, 24), number(piece.size) + " B");
            return (sprite, width);
        }
        bytes::run(&mut sprite, (0, BOX), pitch, &parts);
        sprite.rect("gk-thin", (0, BOX), (width, bytes::HEIGHT));
        let is_lit = (self.is_lit)(row, 1, piece.fate);
        let is_never = entry.column == 2 && entry.integer == Some(0);
        let spelt = if is_never { text.never().into() } else { spelling(entry) };
        label(&mut sprite, if is_lit { "gk-lit" } else { "gk-box" }, width, &spelt, entry.column == 0);
        let role = match (entry.column, self.holder) {
            (0, Holder::List | Holder::SortedSet) => format!("[{}]", self.base + row),
            (0, _) => String::new(),
            (1, Holder::SortedSet) => text.score().into(),
            (1, _) => text.value().into(),
            _ => text.expires().into(),
        };
        sprite.text(if is_lit { "gk-note gk-marked" } else { "gk-note" }, (width / 2, -8), role);
        if is_lit && piece.fate == Fate::Removed {
            sprite.line("gk-trail", (0, BOX + bytes::HEIGHT), (width, BOX));
        } else if is_lit || (self.is_passed)(row) {
            sprite.line("gk-trail", (0, 0), (width, 0));
        }
        (sprite, width)
    }

    fn hint(&self, entry: &Entry, offset: u32) -> String {
        let (text, value) = (Text(self.language), clip(&spelling(entry), 48));
        let (tag, len) = (entry.tag.iter().map(|&byte| hex(byte)), counted(self.language, entry.data.len, text.byte()));
        let tag = tag.collect::<Vec<_>>().join(" ");
        let bits = if entry.data.len == 0 { 1 + 6 * entry.tag.len() as u32 } else { 8 * entry.data.len };
        match entry.integer {
            Some(_) => text.integer_hint(offset, &value, &tag, bits),
            None if tag.is_empty() => text.plain_hint(&len),
            None => text.string_hint(offset, &value, &tag, &len),
        }
    }
}

/// A line for each row that is in the window now.
pub fn outline(pack: &Pack) -> Vec<String> {
    let entries =
        pack.pieces.iter().filter(|piece| piece.fate != Fate::Removed).filter_map(|piece| piece.entry.as_ref());
    let mut lines = Vec::<String>::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if entry.column > 0 => *line += &[", ", &spelling(entry)].concat(),
            _ => lines.push(spelling(entry)),
        }
    }
    lines
}
