//! What lies under the list: its hash table, and the sums of a search.

use super::layout::Part;
use super::name_of;
use super::steps::pairs;
use super::towers::{LABELS, Picture};
use crate::label::{clip, columns};
use crate::{Act, Sprite, command};
use glasskey_language::readable::{counted, number};

/// The height of an entry of a chain, and of a line of the sums.
pub const LINE: i32 = 20;
/// Where the sums begin, after their names.
const INDENT: i32 = 62;

impl Picture<'_> {
    /// Buckets along `base`, with their chains growing up towards the nodes.
    pub fn table(&self, sprites: &mut Vec<Sprite>, base: i32) {
        let (view, text, room) = (self.beat.view, self.text, self.occasion.room());
        let (table, lookup) = (&view.table, view.trace.lookup.as_ref().filter(|_| self.beat.shows_lookup));
        let pitch = ((room - 4) / table.buckets.len().max(1) as i32).min(110);
        let left = (room - pitch * table.buckets.len() as i32) / 2;
        let mut frame = Sprite::new("table", 0, base);
        let (shown, size) = (table.buckets.len(), number(table.size));
        let title = if shown < table.size as usize { text.part_of_table(shown, &size) } else { text.table(&size) };
        let title = title + if table.is_rehashing && room >= 360 { text.rehashing() } else { "" };
        frame.text("gk-note", (room / 2, LINE + 9), title);
        let mut entries = Vec::new();
        for (nth, bucket) in table.buckets.iter().enumerate() {
            let (index, x) = (table.first + nth as u32, left + pitch * nth as i32 + pitch / 2);
            let lookup = lookup.filter(|lookup| lookup.bucket == index);
            frame.rect(if lookup.is_some() { "gk-lit" } else { "gk-grey" }, (x - pitch / 2, 0), (pitch, LINE - 2));
            let hidden = bucket.len - bucket.entries.len() as u32;
            let label = if hidden > 0 { format!("{index} +{hidden}") } else { index.to_string() };
            frame.text(if lookup.is_some() { "gk-small" } else { "gk-small gk-muted" }, (x, LINE / 2 - 1), label);
            let sought = lookup.and_then(|lookup| view.node(lookup.position?));
            for (depth, entry) in bucket.entries.iter().enumerate() {
                let (y, half) = (base - LINE * depth as i32 - LINE / 2 - 3, pitch / 2 - 5);
                let (mut sprite, member) = (Sprite::new(format!("entry {}", entry.node), x, y), name_of(&entry.member));
                let sought = sought.filter(|node| node.id == entry.node);
                sprite.line("gk-thin", (0, 7), (0, 13));
                sprite.rect(
                    if sought.is_some() { "gk-lit gk-round" } else { "gk-box gk-round" },
                    (-half, -7),
                    (2 * half, 15),
                );
                sprite.text("gk-small", (0, 0), clip(&member, (half as usize * 2 - 4) / 6));
                let (hint, key) = (text.entry_hint(&member, index), self.occasion.key());
                match entry.member.is_cut() {
                    true => sprite.hint(hint),
                    false => sprite.button(hint, Act::Ask(command(&[&"ZSCORE", &key, &&entry.member.bytes[..]]))),
                }
                entries.push(sprite);
                if let Some(column) = sought.map(|node| self.layout.at(node.position)) {
                    let side = if column.x < x { -1 } else { 1 };
                    let (aisle, y) = (x + side * pitch / 2, y - base);
                    let tip = self.foot + LABELS - base - if matches!(column.part, Part::Node(_)) { 4 } else { 0 };
                    let turn = self.foot + LABELS + 9 - base;
                    let route = [(x + side * half, y), (aisle, y), (aisle, turn), (column.x, turn), (column.x, tip)];
                    frame.arrow("gk-pointing", &route);
                }
            }
        }
        sprites.push(frame);
        sprites.extend(entries);
    }

    pub fn coins(&self, top: i32) -> Sprite {
        let (text, mut sprite) = (self.text, Sprite::new("coins", INDENT, top + LINE / 2));
        let Some(pairs) = self.beat.coins.map(pairs) else { return sprite };
        sprite.text("gk-note gk-end", (-8, 0), text.coins());
        let pitch = ((self.occasion.room() - INDENT - 80) / pairs.len() as i32).min(42);
        for (nth, &pair) in pairs.iter().enumerate() {
            for (side, x) in [8, 25].into_iter().enumerate() {
                let at = (pitch * nth as i32 + x * pitch / 42, 0);
                sprite.dot(if pair == "00" { "gk-lit" } else { "gk-blank" }, at, 8 * pitch / 42);
                sprite.text("gk-small", at, &pair[side..=side]);
            }
        }
        let height = counted(text.0, pairs.len() as u32, text.level());
        sprite.text("gk-start", (pitch * pairs.len() as i32, 0), ["→ ", &height].concat());
        sprite
    }

    /// The spans that have been followed, added up: one by one, or by level, or only the latest, as room allows.
    pub fn tally(&self, top: i32) -> Sprite {
        let mut sprite = Sprite::new("tally", INDENT, top + LINE / 2);
        if self.beat.hops == 0 {
            return sprite;
        }
        let room = ((self.occasion.room() - INDENT) / 7) as usize;
        let followed: Vec<_> = self.made().iter().filter(|hop| hop.is_followed).collect();
        let total = number(followed.last().map_or(0, |hop| hop.to));
        let sum = |terms: &[String]| if terms.len() < 2 { total.clone() } else { terms.join(" + ") + " = " + &total };
        let mut terms: Vec<_> = followed.iter().map(|hop| number(hop.to - hop.from)).collect();
        if columns(&sum(&terms)) > room {
            let levels = followed.chunk_by(|one, next| one.level == next.level);
            terms = levels.map(|hops| number(hops[hops.len() - 1].to - hops[0].from)).collect();
        }
        while columns(&sum(&terms)) > room && terms.len() > 2 {
            terms.splice(..2, ["…".into()]);
        }
        sprite.text("gk-note gk-end", (-8, 0), self.text.spans());
        sprite.text("gk-start gk-marked", (0, 0), sum(&terms));
        sprite
    }

    /// Two bars, on the scale of the larger cost that the command comes to.
    pub fn costs(&self, top: i32, most: u32) -> Sprite {
        let (text, mut sprite) = (self.text, Sprite::new("costs", INDENT, top + LINE / 2));
        let (own, plain) = self.beat.cost;
        let widest = columns(&counted(text.0, most, text.comparison())) as i32 * 6 + 10;
        let room = (self.occasion.room() - INDENT - widest).max(0) as u64;
        for (y, name, cost, class) in
            [(0, text.skiplist(), own, "gk-solid"), (LINE - 4, text.plain_list(), plain, "gk-grey")]
        {
            let width = (u64::from(cost) * room / u64::from(most)).max(1) as i32;
            sprite.text("gk-note gk-end", (-8, y), name);
            sprite.rect(class, (0, y - 4), (width, 9));
            sprite.text("gk-start gk-small", (width + 6, y), counted(text.0, cost, text.comparison()));
        }
        sprite
    }
}
