//! The picture that the labs share: a card for each node, the links, and the messages on their way.

use crate::network::{Packet, Payload, Traffic, USUAL_DELAY, pair};
use crate::{Halt, NodeId, Part, Sight, World};
use glasskey_drawings::label::{clip_end, columns};
use glasskey_drawings::{Act, Scene, Sprite};
use glasskey_language::Language;
use glasskey_protocol::resp::Reader;

const MOST_FLIGHTS: usize = 120;

strings! {
    stopped: "stopped", "已停止";
    killed: "killed", "已杀死";
    unpowered: "no power", "已断电";
    link(one: &str, other: &str, delay: u32): "Link between {one} and {other}: {delay} ms", "{one} 与 {other} 之间的链路：{delay} 毫秒";
    cut(one: &str, other: &str): "Link between {one} and {other}: cut", "{one} 与 {other} 之间的链路：已切断";
    clients: "A client's command, or its reply", "客户端的命令或其回复";
    data: "Data between servers", "服务器之间的数据";
    control: "Watching and voting", "监控与投票";
}

pub type Point = (i32, i32);

/// What a lab shows of a node.
#[derive(Default)]
pub struct Card {
    pub node: NodeId,
    pub centre: Point,
    /// Beside its name. How a node went down takes its place.
    pub role: String,
    /// The class of its box: `gk-box`, `gk-blank`, `gk-lit`...
    pub class: &'static str,
    pub lines: Vec<String>,
}

pub struct Map<'a> {
    pub cards: &'a [Card],
    /// Of each card. It has room for a heading and then a line for each 15 pixels.
    pub size: Point,
    /// Links drawn as arrows, from a primary to its replica.
    pub arrows: &'a [(NodeId, NodeId)],
}

impl Map<'_> {
    /// Adds the sprites, and a line of the text alternative for each node and each cut link.
    pub fn draw(&self, world: &World, sight: Sight, scene: &mut Scene, outline: &mut Vec<String>) {
        let mut cuts = Vec::new();
        for (index, one) in self.cards.iter().enumerate() {
            scene.sprites.extend(
                self.cards[..index].iter().filter_map(|other| self.link(world, sight, [other, one], &mut cuts)),
            );
        }
        scene.sprites.extend(self.cards.iter().map(|card| self.card(world, sight, card, outline)));
        outline.extend(cuts);
        self.flights(world, scene);
    }

    fn card(&self, world: &World, sight: Sight, card: &Card, outline: &mut Vec<String>) -> Sprite {
        let (node, (width, height), text) = (&world.nodes[card.node], self.size, Text(sight.language));
        let (role, class) = match node.halt {
            None => (&*card.role, card.class),
            Some(Halt::Stop) => (text.stopped(), "gk-grey gk-dashed"),
            Some(Halt::Kill) => (text.killed(), "gk-bad gk-dashed"),
            Some(Halt::PowerCut) => (text.unpowered(), "gk-bad gk-dashed"),
        };
        let mut sprite =
            Sprite::new(format!("node {}", node.name), card.centre.0 - width / 2, card.centre.1 - height / 2);
        if sight.picked == Some(Part::Node(card.node)) {
            sprite.rect("gk-picked", (-3, -3), (width + 6, height + 6));
        }
        sprite.rect(class, (0, 0), self.size);
        sprite.text("gk-start gk-bold", (7, 13), &node.name);
        sprite.text("gk-end gk-note gk-ink", (width - 7, 13), role);
        for (row, line) in (0..).zip(&card.lines) {
            sprite.text("gk-start gk-small gk-muted", (7, 29 + 15 * row), clip_end(line, (width as usize - 12) / 6));
        }
        sprite.button(node.address.to_string(), Act::Pick(Part::Node(card.node)));
        let facts: Vec<_> = [role].into_iter().chain(card.lines.iter().map(String::as_str)).collect();
        outline.push(format!("{}: {}", node.name, facts.join(", ")));
        sprite
    }

    /// Where the line from one card to another leaves the first.
    fn edge(&self, (x, y): Point, (to_x, to_y): Point) -> Point {
        let (across, down) = (f64::from(to_x - x), f64::from(to_y - y));
        let share = (f64::from(self.size.0 / 2 + 3) / across.abs()).min(f64::from(self.size.1 / 2 + 3) / down.abs());
        (x + (across * share.min(0.5)) as i32, y + (down * share.min(0.5)) as i32)
    }

    fn span(&self, from: &Card, to: &Card) -> [Point; 2] {
        [self.edge(from.centre, to.centre), self.edge(to.centre, from.centre)]
    }

    fn link(&self, world: &World, sight: Sight, [one, other]: [&Card; 2], cuts: &mut Vec<String>) -> Option<Sprite> {
        let (ids, link) = (pair(one.node, other.node), world.network.link(one.node, other.node));
        let arrow = self.arrows.iter().find(|&&(from, to)| pair(from, to) == ids);
        let talks = |from: &Card, to: &Card| world.nodes[from.node].ends.values().any(|end| end.peer == to.node);
        let is_picked = sight.picked == Some(Part::Link(ids.0, ids.1));
        if !(arrow.is_some() || is_picked || link.is_cut || talks(one, other) || talks(other, one)) {
            return None;
        }
        let [from, to] = if arrow.is_some_and(|arrow| arrow.0 == other.node) {
            self.span(other, one)
        } else {
            self.span(one, other)
        };
        let mut sprite = Sprite::new(format!("link {} {}", ids.0, ids.1), 0, 0);
        sprite.line(if is_picked { "gk-reach gk-picked" } else { "gk-reach" }, from, to);
        match (link.is_cut, arrow) {
            (true, _) => sprite.line("gk-severed", from, to),
            (false, Some(_)) => sprite.arrow("gk-line gk-coloured", &[from, to]),
            (false, None) => sprite.line("gk-rule", from, to),
        }
        let (text, (x, y)) = (Text(sight.language), ((from.0 + to.0) / 2, (from.1 + to.1) / 2));
        let names = [ids.0, ids.1].map(|id| &world.nodes[id].name);
        let hint = if link.is_cut { text.cut(names[0], names[1]) } else { text.link(names[0], names[1], link.delay) };
        if link.is_cut {
            sprite.path("gk-cross", format!("M{} {}l8 8m0 -8l-8 8", x - 4, y - 4));
            cuts.push(hint.clone());
        } else if link.delay != world.network.delay.max(USUAL_DELAY) {
            sprite.text("gk-note gk-halo", (x, y), format!("{} ms", link.delay));
        }
        sprite.button(hint, Act::Pick(Part::Link(ids.0, ids.1)));
        Some(sprite)
    }

    /// A message is named unless its name would cover another's.
    fn flights(&self, world: &World, scene: &mut Scene) {
        let card = |id| self.cards.iter().find(|card| card.node == id);
        let mut named: Vec<(Point, i32)> = Vec::new();
        for packet in world.network.flying().filter(|packet| packet.from != packet.to).take(MOST_FLIGHTS) {
            let (Payload::Data(bytes), Some(from), Some(to)) = (&packet.payload, card(packet.from), card(packet.to))
            else {
                continue;
            };
            let (x, y) = position(packet, world, self.span(from, to));
            let mut sprite = Sprite::new(format!("message {}", packet.serial), x, y);
            sprite.class = "gk-message gk-overlay";
            mark(&mut sprite, packet.traffic);
            let name = message_name(bytes);
            let half = columns(&name) as i32 * 3 + 2;
            if named.iter().all(|&((at_x, at_y), other)| (at_x - x).abs() > half + other || (at_y - y).abs() > 12) {
                named.push(((x, y), half));
                sprite.text("gk-small gk-halo", (0, -11), name);
            }
            scene.sprites.push(sprite);
        }
    }
}

fn position(packet: &Packet, world: &World, [from, to]: [Point; 2]) -> Point {
    let (gone, whole) = (world.now - packet.sent, (packet.arrives - packet.sent).max(1));
    let part = |from: i32, to: i32| from + (i64::from(to - from) * gone / whole) as i32;
    (part(from.0, to.0), part(from.1, to.1))
}

/// Each kind has a shape as well as a colour.
fn mark(sprite: &mut Sprite, traffic: Traffic) {
    match traffic {
        Traffic::Client => sprite.dot("gk-for-client", (0, 0), 4),
        Traffic::Data => sprite.rect("gk-for-data", (-4, -4), (8, 8)),
        Traffic::Control => sprite.path("gk-for-control", "M0 -4l4 4l-4 4l-4 -4z".into()),
    }
}

pub fn legend(language: Language, kinds: &[Traffic]) -> Vec<(&'static str, &'static str)> {
    let text = Text(language);
    let entry = |kind: &Traffic| match kind {
        Traffic::Client => ("gk-for-client", text.clients()),
        Traffic::Data => ("gk-for-data", text.data()),
        Traffic::Control => ("gk-for-control", text.control()),
    };
    kinds.iter().map(entry).collect()
}

/// What to call these bytes: a command's name, or a reply's first word. A message that is not RESP begins with its name.
pub fn message_name(bytes: &[u8]) -> String {
    let word =
        |text: &[u8]| text.iter().take(14).take_while(|it| it.is_ascii_graphic()).map(|&it| char::from(it)).collect();
    let mut reader = Reader { rest: bytes };
    match (bytes.first(), reader.token()) {
        (Some(b'$'), _) if bytes.windows(7).take(60).any(|window| window == b"\r\nREDIS") => "RDB".into(),
        (Some(b'*'), Some(_)) => reader.token().map(|token| word(token.text())).unwrap_or_default(),
        (Some(b'+' | b'-' | b':' | b'$'), Some(token)) => word(token.text()),
        _ => word(bytes),
    }
}
