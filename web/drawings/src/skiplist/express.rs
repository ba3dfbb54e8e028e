//! The upper levels of a long list. Each row shows the search on one level, and magnifies the link that it went down
//! from on the row above.

use super::layout::{MARGIN, ROW};
use super::towers::Picture;
use crate::Sprite;
use glasskey_language::readable::number;

/// The least room for a link, with its span above and a score under each end.
const LINK: i32 = 50;

impl Picture<'_> {
    /// Returns where the search stands, if it is under way.
    pub fn express(&self, sprites: &mut Vec<Sprite>) -> Option<(i32, i32)> {
        let (layout, beat) = (self.layout, self.beat);
        let here = self.made().last().filter(|_| beat.is_hop);
        let here = here.map(|hop| (if hop.is_followed { hop.to } else { hop.from }, hop.level));
        let mut cursor = here.map(|(position, level)| (layout.at(position).x, self.foot + layout.lane(level)));
        let (left, right) = (MARGIN + 18, self.occasion.room() - 26);
        let (mut under, mut floor) =
            (layout.bounds.map(|bound| layout.at(bound).x), self.foot - layout.cell * layout.levels as i32);
        let mut y = floor - 6;
        let (mut lenses, mut stops) = (Sprite::new("lenses", 0, 0), Vec::new());
        for level in layout.levels..layout.levels + layout.rows {
            y -= ROW;
            let hops: Vec<_> = beat.search.hops.iter().filter(|hop| hop.level == level).collect();
            // The earliest links share one arrow if there are too many, and the nodes between them are beads on it.
            let links = hops.len().min(((right - left) / LINK).max(2) as usize);
            let beads = (hops.len() - links) as i32;
            let x = |nth: usize| match (nth as i32, (right - left) / links as i32) {
                (nth, pitch) if nth <= beads => left + pitch * nth / (beads + 1),
                (nth, pitch) => right - pitch * (hops.len() as i32 - nth),
            };
            let from = x(hops.len() - 1);
            lenses.path("gk-lens", format!("M{from} {y}H{right}L{} {floor}H{}z", under[1], under[0]));
            lenses.text("gk-note gk-end", (MARGIN - 2, y), format!("L{}", level + 1));
            for (nth, position) in hops.iter().map(|hop| hop.from).chain(hops.last().map(|hop| hop.to)).enumerate() {
                let mut sprite = Sprite::new(format!("stop {level} {nth}"), x(nth), y);
                let is_bead = (1..=beads).contains(&(nth as i32));
                let half = if is_bead { 2 } else { 5 };
                if let Some(hop) = hops.get(nth) {
                    let ((link, label), tip) = (self.link_classes(position, level), x(nth + 1) - x(nth));
                    match (nth as i32) < beads {
                        true => sprite.line(link, (0, 0), (tip, 0)),
                        false => sprite.arrow(link, &[(0, 0), (tip - 7, 0)]),
                    }
                    let (last, to) = if nth == 0 { (beads as usize, hops[beads as usize].to) } else { (nth, hop.to) };
                    if !is_bead && to <= beat.view.len {
                        sprite.text(label, ((x(last + 1) - x(nth)) / 2, -10), number(to - position));
                    }
                }
                let node = beat.view.node(position);
                let class = if node.is_some() { self.cell_class(position, level) } else { "gk-grey" };
                sprite.rect(class, (-half, -half - 1), (2 * half, 2 * half + 2));
                match node {
                    _ if is_bead => {}
                    None => sprite.text("gk-note", (0, 14), "NULL"),
                    Some(_) if position == 0 => sprite.text("gk-note", (0, 14), self.text.header()),
                    Some(node) => {
                        let (label, is_compared) = self.compared(node, 8);
                        sprite.text(if is_compared { "gk-small gk-marked" } else { "gk-small" }, (0, 14), label);
                    }
                }
                node.inspect(|node| self.offer(&mut sprite, node));
                if here == Some((position, level)) {
                    cursor = Some((x(nth), y));
                }
                stops.push(sprite);
            }
            (under, floor) = ([left, right], y);
        }
        if layout.rows > 0 {
            lenses.text("gk-note gk-start", (2, y - 27), self.text.magnified());
        }
        sprites.push(lenses);
        sprites.extend(stops);
        cursor
    }
}
