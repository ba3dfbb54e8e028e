//! Towers in a row, with an arrow for each link. Stretches of nodes that are not drawn are shaded bands.

use super::Text;
use crate::readable::{excerpt, number};
use crate::visualizers::toolkit::{Scene, Sprite, clip, columns, two_lines};
use glasskey_protocol::view::{Link, Node, SkiplistView};

/// The height of a level.
const CELL: i32 = 24;
/// Room for the names of the rows.
const MARGIN: i32 = 50;
const TOP: i32 = 18;
/// The rows under the towers, from the foot of level 1.
const BACK: i32 = 10;
const RANK: i32 = 32;
const SCORE: i32 = 50;
const MEMBER: i32 = 68;
const LINE: i32 = 14;
/// The middle of a label that is turned on end.
const UPRIGHT: i32 = 50;
/// The width of a character of a label.
const CHARACTER: i32 = 7;

#[derive(Clone, Copy)]
enum Part<'a> {
    Header,
    /// In the window, with its labels.
    Node(&'a Node),
    /// On the way to the window.
    Stair(&'a Node),
    Skipped(u32),
    Null,
}

struct Column<'a> {
    part: Part<'a>,
    /// The last position that it covers, where the header is 0 and rank 0 is 1.
    position: u32,
    x: i32,
    /// Half the width of its box.
    half: i32,
}

impl<'a> Column<'a> {
    fn links(&self, view: &'a SkiplistView) -> &'a [Link] {
        match self.part {
            Part::Header => &view.header,
            Part::Node(node) | Part::Stair(node) => &node.links,
            Part::Skipped(_) | Part::Null => &[],
        }
    }
}

/// The columns from left to right, for nodes `pitch` apart and with only the tallest `stairs`.
fn place(view: &SkiplistView, pitch: i32, stairs: usize) -> Vec<Column<'_>> {
    let mut placed: Vec<Column> = Vec::new();
    let mut left = MARGIN;
    let mut add = |part, position: u32| {
        let next = placed.last().map_or(0, |last| last.position + 1);
        let skipped = (position > next).then(|| (Part::Skipped(position - next), position - 1));
        for (part, position) in skipped.into_iter().chain([(part, position)]) {
            let (width, half) = match part {
                Part::Header => (34, 12),
                Part::Node(_) => (pitch, 12),
                Part::Stair(_) => (28, 6),
                Part::Skipped(_) => (14, 7),
                Part::Null => (40, 4),
            };
            placed.push(Column { part, position, x: left + width / 2, half });
            left += width;
        }
    };
    add(Part::Header, 0);
    let (before, window) = view.nodes.split_at(view.nodes.partition_point(|node| node.rank < view.first));
    before.iter().take(stairs).for_each(|node| add(Part::Stair(node), node.rank + 1));
    window.iter().for_each(|node| add(Part::Node(node), node.rank + 1));
    add(Part::Null, view.len + 1);
    placed
}

/// The middle of a level, counted from 0.
fn lane(level: usize) -> i32 {
    -CELL / 2 - CELL * level as i32
}

pub fn layout(view: &SkiplistView, room: i32, text: Text) -> Scene {
    let window = || view.nodes.iter().filter(|node| node.rank >= view.first);
    let labels =
        window().map(|node| columns(&excerpt(&node.member)).max(node.score.len()).max(number(node.rank).len()));
    let least = (labels.max().unwrap_or(0).clamp(5, 7) as i32 + 1) * CHARACTER;
    let width_at = |pitch, stairs| place(view, pitch, stairs).last().map_or(0, |null| null.x + 20);
    // Seeing from the header to NULL matters more than seeing every stair.
    let stairs = (2..=view.nodes.len()).rfind(|&stairs| width_at(least, stairs) <= room * 9 / 8).unwrap_or(1);
    let pitch = least + ((room - width_at(least, stairs)) / window().count().max(1) as i32).clamp(0, 32);
    let label_room = (pitch / CHARACTER - 1) as usize;
    let placed = place(view, pitch, stairs);
    let levels = view.header.len();
    let foot = TOP + CELL * levels as i32;
    let drawing = Drawing { view, placed: &placed, text, foot, label_room };

    let mut sprites: Vec<Sprite> = (0..placed.len()).map(|at| drawing.column(at)).collect();
    // By key, so that the order holds when ranks change; bands come first, behind the arrows that cross them.
    sprites.sort_by(|left, right| left.key.cmp(&right.key));
    sprites.push(drawing.margin());
    let followed = placed.iter().find(|column| view.followed.is_some_and(|rank| column.position == rank + 1));
    let start = placed.iter().filter(|column| matches!(column.part, Part::Node(_))).nth(1).filter(|_| view.first > 0);
    Scene {
        width: width_at(pitch, stairs),
        height: foot + MEMBER + LINE + 10,
        sprites,
        sight: followed.or(start).map(|column| column.x),
    }
}

struct Drawing<'a> {
    view: &'a SkiplistView,
    placed: &'a [Column<'a>],
    text: Text,
    foot: i32,
    label_room: usize,
}

impl Drawing<'_> {
    fn margin(&self) -> Sprite {
        let text = self.text;
        let mut sprite = Sprite::new("rows".into(), MARGIN - 2, self.foot);
        for level in 0..self.view.header.len() {
            sprite.text("gk-note gk-end", (0, lane(level)), format!("L{}", level + 1));
        }
        for (y, name) in [(BACK, text.back()), (RANK, text.rank()), (SCORE, text.score()), (MEMBER, text.member())] {
            sprite.text("gk-note gk-end", (0, y), name);
        }
        sprite
    }

    fn column(&self, at: usize) -> Sprite {
        let (column, text) = (&self.placed[at], self.text);
        let (half, top) = (column.half, TOP - self.foot);
        let mut sprite = Sprite::new(String::new(), column.x, self.foot);
        match column.part {
            Part::Header => {
                (sprite.key, sprite.class) = ("header".into(), "gk-plain");
                sprite.hint = Some(text.header_hint(&spans(&self.view.header)));
                self.tower(&mut sprite, at);
                sprite.text("gk-note", (0, lane(self.view.header.len()) + 4), text.header());
            }
            Part::Node(node) | Part::Stair(node) => self.node(&mut sprite, at, node),
            Part::Skipped(count) => {
                sprite.key = format!("band {}", self.placed.len() - at);
                sprite.hint = Some(text.skipped_hint(
                    &number(count),
                    &number(column.position - count),
                    &number(column.position - 1),
                ));
                sprite.rect("gk-band", (-half, top), (2 * half, MEMBER + LINE + 8 - top));
                sprite.text("gk-note gk-upright", (0, UPRIGHT), text.skipped(&number(count)));
                if matches!(self.placed[at - 1].part, Part::Node(_)) {
                    self.arrivals(&mut sprite, at, self.view.header.len());
                }
            }
            Part::Null => {
                (sprite.key, sprite.hint) = ("null".into(), Some(text.null_hint().into()));
                sprite.rect("gk-null", (-half, top), (2 * half, -top));
                sprite.text("gk-note", (0, lane(self.view.header.len()) + 4), "NULL");
                self.arrivals(&mut sprite, at, self.view.header.len());
            }
        }
        sprite
    }

    fn node(&self, sprite: &mut Sprite, at: usize, node: &Node) {
        let (column, before) = (&self.placed[at], &self.placed[at - 1]);
        let (member, rank) = (excerpt(&node.member), number(node.rank));
        sprite.key = format!("node {}", node.id);
        sprite.hint = Some(self.text.node_hint(&clip(&member, 40), &node.score, &rank, &spans(&node.links)));
        if self.view.followed == Some(node.rank) {
            sprite.class = "gk-followed";
        }
        sprite.rect("gk-cell gk-base", (-column.half, 0), (2 * column.half, 2 * BACK));
        if node.backward.is_some() {
            sprite.arrow("gk-backward", 0, before.x + before.half + 1 - column.x, BACK);
        } else {
            sprite.path("gk-backward", format!("M-6 {}L6 {}", BACK + 5, BACK - 5));
        }
        if let Part::Node(_) = column.part {
            sprite.text("gk-rank", (0, RANK), rank);
            sprite.text("gk-score", (0, SCORE), clip(&node.score, self.label_room));
            for (line, y) in two_lines(&member, self.label_room).into_iter().zip([MEMBER, MEMBER + LINE]) {
                sprite.text("gk-member", (0, y), line);
            }
            self.arrivals(sprite, at, node.links.len());
        } else {
            sprite.text("gk-rank gk-upright", (0, UPRIGHT), rank);
        }
        self.tower(sprite, at);
    }

    /// The column that a link ends at: its node, the band that hides its node, or NULL.
    fn target(&self, from: &Column, link: Link) -> usize {
        let last = self.placed.len() - 1;
        let position = link.to.map(|_| from.position + link.span);
        position.and_then(|position| self.placed.iter().position(|column| column.position >= position)).unwrap_or(last)
    }

    fn tower(&self, sprite: &mut Sprite, at: usize) {
        let column = &self.placed[at];
        for (level, &link) in column.links(self.view).iter().enumerate() {
            let (y, target) = (lane(level), &self.placed[self.target(column, link)]);
            let tip = target.x - target.half - 1 - column.x;
            sprite.rect("gk-cell", (-column.half, y - CELL / 2), (2 * column.half, CELL));
            sprite.path("gk-pointer", format!("M0 {y}h0"));
            let stub = self.target(column, link) == at + 1 && matches!(target.part, Part::Skipped(_));
            sprite.arrow(if link.to.is_none() || stub { "gk-link gk-faint" } else { "gk-link" }, 0, tip, y);
            // A span that has no room anywhere is still in the hint.
            let span = number(link.span);
            let fits = span.len() as i32 * 6 <= tip - column.half - 4;
            match target.part {
                Part::Null => {}
                _ if fits => sprite.text("gk-span", ((column.half + tip - 3) / 2, y - 7), span),
                Part::Stair(node) if node.links.len() == level + 1 => {
                    sprite.text("gk-span", (target.x - column.x, y - CELL / 2 - 6), span);
                }
                _ => {}
            }
        }
    }

    /// Dotted arrows, from the band before, on the levels where no drawn link gets as far as this column.
    fn arrivals(&self, sprite: &mut Sprite, at: usize, levels: usize) {
        let column = &self.placed[at];
        let Some(band) = self.placed[..at].iter().rfind(|band| matches!(band.part, Part::Skipped(_))) else { return };
        for level in 0..levels {
            let reaches =
                |from: &Column| from.links(self.view).get(level).is_some_and(|&link| self.target(from, link) >= at);
            if !self.placed[..at].iter().any(reaches) {
                sprite.arrow("gk-link gk-dotted", band.x + band.half - column.x, -column.half - 1, lane(level));
            }
        }
    }
}

fn spans(links: &[Link]) -> String {
    let span = |(level, link): (usize, &Link)| {
        format!("L{} {}", level + 1, link.to.map_or("NULL".into(), |_| format!("+{}", number(link.span))))
    };
    links.iter().enumerate().map(span).collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::i18n::Language;
    use crate::visualizers::toolkit::Shape;
    use glasskey_protocol::view::Excerpt;

    fn node(id: u32, rank: u32, links: &[(Option<u32>, u32)]) -> Node {
        Node {
            id,
            rank,
            member: Excerpt::new(format!("m{id}").as_bytes()),
            score: rank.to_string(),
            links: links.iter().map(|&(to, span)| Link { to, span }).collect(),
            backward: rank.checked_sub(1),
        }
    }

    fn draw(len: u32, first: u32, header: &[(Option<u32>, u32)], nodes: Vec<Node>) -> Scene {
        let view = SkiplistView { len, header: node(0, 0, header).links, nodes, first, followed: Some(first) };
        layout(&view, 500, Text(Language::English))
    }

    /// The key of the sprite that each link points at, lowest level first.
    fn targets<'a>(scene: &'a Scene, key: &str) -> Vec<&'a str> {
        let from = scene.sprite(key);
        let tips = from.shapes.iter().filter_map(|shape| match shape {
            Shape::Path { path, class: "gk-link" | "gk-link gk-faint" } => path.split(['H', 'm']).nth(1)?.parse().ok(),
            _ => None,
        });
        let nearest = |tip: i32| scene.sprites.iter().filter(|to| to.x > from.x + tip).min_by_key(|to| to.x);
        tips.map(|tip| nearest(tip).unwrap().key.as_str()).collect()
    }

    #[test]
    fn links_end_at_their_nodes_and_carry_their_spans() {
        let nodes = vec![node(7, 0, &[(Some(3), 1)]), node(3, 1, &[(Some(5), 1), (None, 1)]), node(5, 2, &[(None, 0)])];
        let scene = draw(3, 0, &[(Some(7), 1), (Some(3), 2)], nodes);
        assert_eq!(targets(&scene, "header"), ["node 7", "node 3"]);
        assert_eq!(targets(&scene, "node 3"), ["node 5", "null"]);
        assert_eq!(scene.sprite("header").texts("gk-span"), ["1", "2"]);
        assert_eq!(scene.sprite("node 5").texts("gk-member"), ["m5", ""]);
        assert_eq!(scene.sight, Some(scene.sprite("node 7").x));
        assert!(scene.width <= 500);
    }

    #[test]
    fn skipped_stretches_are_counted_and_catch_the_links_into_them() {
        let nodes = vec![node(1, 39, &[(Some(90), 1), (Some(2), 11)]), node(2, 50, &[(Some(91), 1), (None, 949)])];
        let scene = draw(1000, 50, &[(Some(92), 1), (Some(1), 40)], nodes);
        let mut bands: Vec<&Sprite> = scene.sprites.iter().filter(|sprite| sprite.key.starts_with("band")).collect();
        bands.sort_by_key(|band| band.x);
        let counts: Vec<_> = bands.iter().flat_map(|band| band.texts("gk-note gk-upright")).collect();
        assert_eq!(counts, ["39 more", "10 more", "949 more"]);
        assert_eq!(targets(&scene, "header"), [&bands[0].key, "node 1"]);
        assert_eq!(targets(&scene, "node 2"), [&bands[2].key, "null"]);
    }

    #[test]
    fn nodes_that_swap_ranks_keep_their_sprites() {
        let pair = |a, b| draw(2, 0, &[(Some(a), 1)], vec![node(a, 0, &[(Some(b), 1)]), node(b, 1, &[(None, 0)])]);
        let (before, after) = (pair(1, 2), pair(2, 1));
        assert!(before.sprites.iter().map(|sprite| &sprite.key).eq(after.sprites.iter().map(|sprite| &sprite.key)));
        assert_eq!(before.sprite("node 1").x, after.sprite("node 2").x);
    }
}
