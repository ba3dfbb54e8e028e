//! Towers in a row, with an arrow for each link. Stretches of nodes that are not drawn are shaded bands.

use super::layout::{Column, FLAT, Layout, MARGIN, Part};
use super::steps::{Beat, Mark};
use super::{Text, described, name_of};
use crate::label::{clip, two_lines};
use crate::{Act, Occasion, Sprite, command};
use glasskey_language::readable::number;
use glasskey_protocol::drawing::skiplist::{Goal, Hop, Node};

/// The rows under the towers, from their foot.
const BACK: i32 = 8;
const RANK: i32 = 28;
const SCORE: i32 = 44;
const MEMBER: i32 = 60;
pub const LABELS: i32 = 86;

pub struct Picture<'a> {
    pub occasion: &'a Occasion<'a>,
    pub text: Text,
    pub beat: &'a Beat<'a>,
    pub layout: &'a Layout<'a>,
    pub foot: i32,
}

impl Picture<'_> {
    pub fn made(&self) -> &[Hop] {
        &self.beat.search.hops[..self.beat.hops]
    }

    /// The class of the link from a position, and of its span.
    pub fn link_classes(&self, from: u32, level: u32) -> (&'static str, &'static str) {
        let (beat, hop) = (self.beat, self.made().iter().find(|hop| (hop.from, hop.level) == (from, level)));
        let is_marked = beat.marked.contains(&from);
        let is_changed = (beat.mark == Mark::Spliced && is_marked && beat.hops > 0)
            || (matches!(beat.mark, Mark::Spliced | Mark::Doomed) && hop.is_some_and(|hop| !hop.is_followed));
        let is_walked = beat.mark == Mark::Forward && level == 0 && is_marked && from + 1 < beat.marked.end;
        match hop {
            _ if is_changed => ("gk-mended", "gk-small gk-halo gk-bold gk-yes"),
            Some(hop) if hop.is_followed => ("gk-trail", "gk-small gk-halo gk-marked"),
            _ if is_walked => ("gk-trail", "gk-small gk-halo gk-muted"),
            Some(_) => ("gk-refused", "gk-small gk-halo gk-muted"),
            None => ("gk-link", "gk-small gk-halo gk-muted"),
        }
    }

    /// The class of one level of a node.
    pub fn cell_class(&self, position: u32, level: u32) -> &'static str {
        let is_visited =
            |hop: &Hop| hop.level == level && (hop.from == position || hop.is_followed && hop.to == position);
        match self.beat.mark {
            Mark::Doomed if self.beat.marked.contains(&position) => "gk-bad gk-dashed",
            _ if self.beat.marked.contains(&position) => "gk-solid",
            _ if self.made().iter().any(is_visited) => "gk-lit",
            _ if position == 0 => "gk-grey",
            _ => "gk-box",
        }
    }

    /// What the search compares of a node, and whether this step compares it.
    pub fn compared(&self, node: &Node, room: usize) -> (String, bool) {
        let label = match self.beat.search.goal {
            Goal::BeforeMember | Goal::AfterMember => name_of(&node.member),
            _ => node.score.clone(),
        };
        (clip(&label, room), self.beat.is_hop && self.made().last().is_some_and(|hop| hop.to == node.position))
    }

    /// Clicking a node traces its rank.
    pub fn offer(&self, sprite: &mut Sprite, node: &Node) {
        let hint = described(self.text, node, self.beat.view.len);
        match node.position == 0 || node.member.is_cut() {
            true => sprite.hint(hint),
            false => sprite.button(hint, Act::Ask(command(&[&"ZRANK", &self.occasion.key(), &&node.member.bytes[..]]))),
        }
    }

    pub fn towers(&self, sprites: &mut Vec<Sprite>) {
        // By key, so that the order holds when ranks change; bands come first, behind the arrows that cross them.
        let start = sprites.len();
        for at in 0..self.layout.columns.len() {
            let sprite = self.column(at);
            sprites.insert(start + sprites[start..].partition_point(|other| other.key < sprite.key), sprite);
        }
        let (text, mut sprite) = (self.text, Sprite::new("rows", MARGIN - 2, self.foot));
        (0..self.layout.levels)
            .for_each(|level| sprite.text("gk-note gk-end", (0, self.layout.lane(level)), format!("L{}", level + 1)));
        let rows = [(BACK, text.back()), (RANK, text.rank()), (SCORE, text.score()), (MEMBER, text.member())];
        let named = if self.layout.pitch < FLAT { 1 + usize::from(self.has_ranks()) } else { 4 };
        for &(y, name) in &rows[..named] {
            sprite.text("gk-note gk-end", (0, y), name);
        }
        sprites.push(sprite);
    }

    /// Whether the window's columns are wide enough for their ranks.
    fn has_ranks(&self) -> bool {
        let last = self.layout.columns.iter().rfind(|column| matches!(column.part, Part::Node(_)));
        last.is_some_and(|last| number(last.position - 1).len() as i32 * 6 + 2 <= self.layout.pitch)
    }

    fn column(&self, at: usize) -> Sprite {
        let (column, text, beat) = (&self.layout.columns[at], self.text, self.beat);
        let (half, top) = (column.half, -self.layout.cell * self.layout.levels as i32);
        let mut sprite = Sprite::new("", column.x, self.foot);
        // The ends are named from above, clear of the rows' names, unless there are more levels there.
        let name = (0, if self.layout.rows == 0 { top - 9 } else { BACK + 2 });
        match column.part {
            Part::Header(node) => {
                sprite.key = "header".into();
                sprite.text("gk-note", name, text.header());
                self.tower(&mut sprite, at, node);
            }
            Part::Node(node) | Part::Stair(node) => {
                sprite.key = format!("node {}", node.id);
                self.labels(&mut sprite, at, node);
                self.tower(&mut sprite, at, node);
            }
            Part::Skipped(count) => {
                let first = column.position - count;
                sprite.key = format!("band {first}");
                sprite.hint(text.skipped_hint(&number(count), &number(first), &number(column.position - 1)));
                let class = if beat.marked.contains(&column.position) { "gk-skipped gk-within" } else { "gk-skipped" };
                sprite.rect(class, (-half, top), (2 * half, LABELS - top));
                sprite.text("gk-note gk-upright", (0, 50), text.skipped(&number(count)));
            }
            Part::Null => {
                sprite.key = "null".into();
                sprite.hint(text.null_hint());
                sprite.rect("gk-grey", (-half, top), (2 * half, -top));
                sprite.text("gk-note", name, "NULL");
                self.arrivals(&mut sprite, at, self.layout.levels);
            }
        }
        sprite
    }

    fn labels(&self, sprite: &mut Sprite, at: usize, node: &Node) {
        let (column, beat, pitch) = (&self.layout.columns[at], self.beat, self.layout.pitch);
        let is_marked = beat.marked.contains(&node.position);
        sprite.rect("gk-blank", (-column.half, 0), (2 * column.half, 2 * BACK));
        match self.layout.columns[..at].last().filter(|_| node.position > 1) {
            Some(before) => {
                let is_walked = beat.mark == Mark::Backward && is_marked && node.position > beat.marked.start;
                let tip = if before.node().is_some() { before.x + before.half + 1 } else { before.x };
                sprite.arrow(if is_walked { "gk-trail" } else { "gk-link" }, &[(0, BACK), (tip - column.x, BACK)]);
            }
            None => sprite.line("gk-thin", (-4, BACK + 4), (4, BACK - 4)),
        }
        let (compared, is_compared) = self.compared(node, 10);
        let (member, rank) = (name_of(&node.member), number(node.position - 1));
        if is_compared {
            let half = if matches!(column.part, Part::Stair(_)) { 8 } else { pitch.min(64) / 2 - 1 };
            sprite.rect("gk-lit gk-round", (-half, 2 * BACK + 3), (2 * half, LABELS - 2 * BACK - 3));
        }
        if matches!(column.part, Part::Stair(_)) {
            return sprite.text("gk-small gk-upright", (0, 52), compared);
        }
        if self.has_ranks() {
            sprite.text("gk-small gk-muted", (0, RANK), rank);
        }
        if pitch < FLAT {
            sprite.text("gk-small gk-upright gk-ink", (-5, MEMBER), clip(&node.score, 8));
            return sprite.text("gk-small gk-upright", (5, MEMBER), clip(&member, 8));
        }
        let (room, is_tight) = ((pitch - 5) as usize / 7, pitch < 56);
        let room = if is_tight { (pitch - 5) as usize / 6 } else { room };
        sprite.text(
            if is_tight { "gk-small gk-ink gk-bold" } else { "gk-ink gk-bold" },
            (0, SCORE),
            clip(&node.score, room),
        );
        let class = [["gk-member", "gk-member gk-bold"], ["gk-member gk-small", "gk-member gk-small gk-bold"]];
        for (line, y) in two_lines(&member, room).into_iter().zip([MEMBER, MEMBER + 13]) {
            sprite.text(class[usize::from(is_tight)][usize::from(is_marked)], (0, y), line);
        }
    }

    fn tower(&self, sprite: &mut Sprite, at: usize, node: &Node) {
        let (layout, column) = (self.layout, &self.layout.columns[at]);
        let (half, height) = (column.half, layout.levels.min(node.links.len() as u32));
        self.offer(sprite, node);
        for level in 0..height {
            sprite.rect(
                self.cell_class(node.position, level),
                (-half, self.layout.lane(level) - self.layout.cell / 2),
                (2 * half, self.layout.cell),
            );
        }
        if node.links.len() as u32 > height {
            let top = -self.layout.cell * height as i32;
            sprite.path("gk-thin gk-dashed", format!("M-{half} {top}v-9M{half} {top}v-9"));
        }
        for (level, &to) in (0..height).zip(&node.links) {
            let (y, target) = (self.layout.lane(level), layout.at(to));
            let is_hidden = matches!(target.part, Part::Skipped(_));
            let tip = target.x - column.x + if is_hidden { 3 } else { -target.half - 2 };
            let (link, label) = self.link_classes(node.position, level);
            let is_faint = link == "gk-link" && target.node().is_none();
            sprite.arrow(if is_faint { "gk-link gk-dim" } else { link }, &[(0, y), (tip, y)]);
            sprite.dot("gk-pin", (0, y), 2);
            // A span that has no room anywhere is still in the hint.
            let span = number(to - node.position);
            if to > self.beat.view.len {
                continue;
            } else if span.len() as i32 * 6 + 6 <= tip - half {
                sprite.text(label, ((half + tip - 2) / 2, y - 8), span);
            } else if level > 0 && target.node().is_some_and(|node| node.links.len() as u32 == level + 1) {
                sprite.text(label, (target.x - column.x, y - self.layout.cell / 2 - 6), span);
            }
        }
        self.arrivals(sprite, at, height);
    }

    /// Dotted arrows from the band before, on the levels where the link to this column leaves a node that is not drawn.
    fn arrivals(&self, sprite: &mut Sprite, at: usize, levels: u32) {
        let (earlier, column) = (&self.layout.columns[..at], &self.layout.columns[at]);
        let Some(band) = earlier.iter().rfind(|band| matches!(band.part, Part::Skipped(_))) else { return };
        for level in 0..levels {
            let reaches =
                |from: &Column| from.node().and_then(|node| node.links.get(level as usize)) == Some(&column.position);
            if !earlier.iter().any(reaches) {
                sprite.arrow(
                    "gk-link gk-dashed gk-dim",
                    &[(band.x - column.x, self.layout.lane(level)), (-column.half - 2, self.layout.lane(level))],
                );
            }
        }
    }
}
