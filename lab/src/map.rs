//! The picture that the labs share: a card for each node, the links, and the messages on their way.

mod names;
mod wire;

pub use names::message_name;

use crate::network::{Packet, Payload, Traffic, pair};
use crate::{Halt, NodeId, Part, Sight, World};
use glasskey_drawings::label::{clip_end, columns};
use glasskey_drawings::{Act, Scene, Sprite};
use glasskey_language::Language;
use wire::Wire;

const MOST_FLIGHTS: usize = 120;
/// A message keeps this far to the left of its link, so that it passes those that come the other way.
const LANE: f64 = 5.0;
/// A message of more bytes than this has a larger mark.
const BULKY: usize = 2_000;

strings! {
    stopped: "stopped", "已停止";
    killed: "killed", "已杀死";
    unpowered: "no power", "已断电";
    link(one: &str, other: &str, delay: u32): "Link between {one} and {other}: {delay} ms", "{one} 与 {other} 之间的链路：{delay} 毫秒";
    cut(one: &str, other: &str): "Link between {one} and {other}: cut", "{one} 与 {other} 之间的链路：已切断";
    waiting(count: usize): ", messages waiting: {count}", "，{count} 条消息在等待";
    clients: "A client's command, or its reply", "客户端的命令或其回复";
    data: "Data between servers", "服务器之间的数据";
    control: "Watching and voting", "监控与投票";
    connecting: "A connection opens or closes", "建立或关闭连接";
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

/// A link that is drawn, from the lesser id to the greater.
struct Route {
    ids: (NodeId, NodeId),
    wire: Wire,
    /// What its weightiest connection carries, if it has any.
    traffic: Option<Traffic>,
}

impl Route {
    fn from(&self, node: NodeId) -> Wire {
        if node == self.ids.0 { self.wire } else { self.wire.reversed() }
    }
}

/// The boxes that a name must not cover, each as its centre and half its size.
struct Taken(Vec<(Point, Point)>);

impl Taken {
    fn claim(&mut self, (x, y): Point, (across, down): Point) -> bool {
        let is_apart =
            |&(at, half): &(Point, Point)| (at.0 - x).abs() >= half.0 + across || (at.1 - y).abs() >= half.1 + down;
        let is_free = self.0.iter().all(is_apart);
        self.0.extend(is_free.then_some(((x, y), (across, down))));
        is_free
    }
}

impl Map<'_> {
    /// Adds the sprites, and a line of the text alternative for each node and each cut link.
    pub fn draw(&self, world: &World, sight: Sight, scene: &mut Scene, outline: &mut Vec<String>) {
        let routes = self.routes(world, sight, scene);
        let half = (self.size.0 / 2, self.size.1 / 2);
        let (mut taken, mut cuts) = (Taken(self.cards.iter().map(|card| (card.centre, half)).collect()), Vec::new());
        scene.sprites.extend(routes.iter().map(|route| self.link(world, sight, route, &mut taken, &mut cuts)));
        flights(world, &routes, &mut taken, scene);
        scene.sprites.extend(self.cards.iter().map(|card| self.card(world, sight, card, outline)));
        outline.extend(cuts);
    }

    fn arrow(&self, ids: (NodeId, NodeId)) -> Option<NodeId> {
        self.arrows.iter().find(|&&(from, to)| pair(from, to) == ids).map(|&(from, _)| from)
    }

    fn routes(&self, world: &World, sight: Sight, scene: &Scene) -> Vec<Route> {
        // A lab may draw something else under its map.
        let lowest = self.cards.iter().map(|card| card.centre.1).max().unwrap_or(0) + self.size.1 / 2;
        let bounds = (if scene.width > 0 { scene.width } else { sight.room }, lowest + 16);
        let pairs = self.cards.iter().flat_map(|one| self.cards.iter().map(move |other| (one, other)));
        let routes = pairs.filter(|(one, other)| one.node < other.node).filter_map(|(one, other)| {
            let ids = (one.node, other.node);
            let ends = |from: NodeId, to| world.nodes[from].ends.values().filter(move |end| end.peer == to);
            let kinds = ends(ids.0, ids.1).chain(ends(ids.1, ids.0)).map(|end| end.traffic);
            let traffic = kinds.min_by_key(|&traffic| traffic == Traffic::Control);
            let is_shown = traffic.is_some()
                || self.arrow(ids).is_some()
                || sight.picked == Some(Part::Link(ids.0, ids.1))
                || (world.network.link(ids.0, ids.1).is_cut && !is_alone(world, ids.0) && !is_alone(world, ids.1))
                || world.network.waiting().iter().any(|packet| pair(packet.from, packet.to) == ids);
            is_shown.then(|| Route { ids, traffic, wire: Wire::new(self, [one.centre, other.centre], bounds) })
        });
        routes.collect()
    }

    fn card(&self, world: &World, sight: Sight, card: &Card, outline: &mut Vec<String>) -> Sprite {
        let (node, (width, height), text) = (&world.nodes[card.node], self.size, Text(sight.language));
        let (role, class, ink) = match node.halt {
            None => (&*card.role, card.class, "gk-end gk-role"),
            Some(Halt::Stop) => (text.stopped(), "gk-grey gk-dashed", "gk-end gk-role"),
            Some(Halt::Kill) => (text.killed(), "gk-bad gk-dashed", "gk-end gk-role gk-no"),
            Some(Halt::PowerCut) => (text.unpowered(), "gk-bad gk-dashed", "gk-end gk-role gk-no"),
        };
        let mut sprite =
            Sprite::new(format!("node {}", node.name), card.centre.0 - width / 2, card.centre.1 - height / 2);
        sprite.class = "gk-node";
        if sight.picked == Some(Part::Node(card.node)) {
            sprite.rect("gk-picked", (-3, -3), (width + 6, height + 6));
        }
        sprite.rect(class, (0, 0), self.size);
        if is_alone(world, card.node) {
            sprite.rect("gk-severed", (-3, -3), (width + 6, height + 6));
        }
        sprite.text("gk-start gk-bold", (7, 13), &node.name);
        let spare = (width - 16 - 7 * columns(&node.name) as i32).max(0) as usize;
        sprite.text(ink, (width - 7, 13), clip_end(role, spare * 2 / 11));
        for (row, line) in (0..).zip(&card.lines) {
            sprite.text("gk-start gk-small gk-detail", (7, 29 + 15 * row), clip_end(line, (width as usize - 12) / 6));
        }
        sprite.button(format!("{} {}", node.name, node.address), Act::Pick(Part::Node(card.node)));
        let facts = [role].into_iter().chain(card.lines.iter().map(String::as_str)).filter(|fact| !fact.is_empty());
        outline.push(format!("{}: {}", node.name, facts.collect::<Vec<_>>().join(", ")));
        sprite
    }

    fn link(&self, world: &World, sight: Sight, route: &Route, taken: &mut Taken, cuts: &mut Vec<String>) -> Sprite {
        let (ids, text, arrow) = (route.ids, Text(sight.language), self.arrow(route.ids));
        let (link, wire) = (world.network.link(ids.0, ids.1), route.from(arrow.unwrap_or(ids.0)));
        let mut sprite = Sprite::new(format!("link {} {}", ids.0, ids.1), 0, 0);
        sprite.class = "gk-map-link";
        let is_picked = sight.picked == Some(Part::Link(ids.0, ids.1));
        sprite.path(if is_picked { "gk-reach gk-picked" } else { "gk-reach" }, wire.path());
        let class = match (link.is_cut, arrow, route.traffic) {
            (true, ..) => "gk-severed",
            (_, Some(_), Some(Traffic::Data)) => "gk-stream-line",
            (_, Some(_), _) => "gk-stream-line gk-dashed",
            (_, None, Some(Traffic::Control)) => "gk-wire gk-quiet-wire",
            _ => "gk-wire",
        };
        sprite.path(class, wire.path());
        if arrow.is_some() {
            sprite.path(if link.is_cut { "gk-head gk-lost-head" } else { "gk-head" }, wire.head());
        }
        let (names, (x, y)) = ([ids.0, ids.1].map(|id| &world.nodes[id].name), wire.at(0.5, 0.0));
        let mut hint = text.link(names[0], names[1], link.delay);
        if link.is_cut {
            taken.claim((x, y), (7, 7));
            sprite.dot("gk-cut", (x, y), 7);
            sprite.path("gk-cross", format!("M{} {}l6 6m0 -6l-6 6", x - 3, y - 3));
            hint = text.cut(names[0], names[1]);
        } else if link.delay != world.network.delay {
            let label = format!("{} ms", link.delay);
            let half = label.len() as i32 * 3 + 4;
            // Beside the line if there is room, where no message passes over it.
            let [across, down] = wire.heading(0.5);
            let aside = f64::from(half) * down.abs() + 7.0 * across.abs() + 2.0 * LANE;
            let abreast = [(x - half - 20, y), (x + half + 20, y)];
            let mut places = [wire.at(0.5, -aside), wire.at(0.5, aside)].into_iter().chain(abreast);
            let fits =
                |&(x, y): &Point| y > 7 && (half..sight.room - half).contains(&x) && taken.claim((x, y), (half, 7));
            let (x, y) = places.find(fits).unwrap_or((x, y));
            sprite.rect("gk-tag", (x - half, y - 7), (2 * half, 14));
            sprite.text("gk-small gk-marked", (x, y), label);
        }
        let waiting = queue(world, route, ids.0, taken, &mut sprite) + queue(world, route, ids.1, taken, &mut sprite);
        hint.extend((waiting > 0).then(|| text.waiting(waiting)));
        cuts.extend(link.is_cut.then(|| hint.clone()));
        sprite.button(hint, Act::Pick(Part::Link(ids.0, ids.1)));
        sprite
    }
}

/// Whether every link of a node is cut. One ring then stands for those that nothing was using.
fn is_alone(world: &World, node: NodeId) -> bool {
    world.nodes.len() > 2 && (0..world.nodes.len()).all(|it| it == node || world.network.link(node, it).is_cut)
}

/// Draws how many messages one end has sent that a cut, or a machine without power, holds up. Returns how many.
fn queue(world: &World, route: &Route, from: NodeId, taken: &mut Taken, sprite: &mut Sprite) -> usize {
    let is_own = |packet: &&Packet| packet.from == from && pair(packet.from, packet.to) == route.ids;
    let mut waiting = world.network.waiting().iter().filter(is_own).filter(|it| matches!(it.payload, Payload::Data(_)));
    let Some(first) = waiting.next() else { return 0 };
    let (count, (x, y)) = (1 + waiting.count(), route.from(from).at(0.22, 0.0));
    let half = count.to_string().len() as i32 * 3 + 10;
    if first.traffic != Traffic::Control && taken.claim((x, y), (half - 4, 4)) {
        sprite.rect("gk-tag", (x - half, y - 7), (2 * half, 14));
        mark(sprite, first.traffic, (x - half + 7, y), 3);
        sprite.text("gk-small gk-end", (x + half - 4, y), count.to_string());
    }
    count
}

/// A message is named if there is room. The oldest choose first, so that a name stays with its message.
fn flights(world: &World, routes: &[Route], taken: &mut Taken, scene: &mut Scene) {
    let route = |packet: &Packet| routes.iter().find(|route| route.ids == pair(packet.from, packet.to));
    let mut packets: Vec<_> = world.network.flying().filter_map(|it| Some((it, route(it)?))).collect();
    // Of a flood, the same few are drawn in each frame.
    let stride = packets.len().div_ceil(MOST_FLIGHTS).next_power_of_two() as u64;
    let is_drawn = |serial: u64| (serial.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40).is_multiple_of(stride);
    packets.retain(|(packet, _)| is_drawn(packet.serial));
    packets.sort_by_key(|(packet, _)| packet.serial);
    let mut flights = Vec::new();
    for (packet, route) in packets {
        let share = (world.now - packet.sent) as f64 / (packet.arrives - packet.sent).max(1) as f64;
        let wire = route.from(packet.from);
        let (x, y) = wire.at(share, LANE);
        let mut sprite = Sprite::new(format!("message {}", packet.serial), x, y);
        sprite.class = "gk-message gk-overlay";
        let Payload::Data(bytes) = &packet.payload else {
            sprite.dot("gk-for-connection", (0, 0), 3);
            flights.push((sprite, String::new(), [0.0; 2], false));
            continue;
        };
        let name = message_name(bytes);
        let is_routine = names::is_routine(&name);
        mark(&mut sprite, packet.traffic, (0, 0), if is_routine { 3 } else { 4 + 2 * i32::from(bytes.len() > BULKY) });
        flights.push((sprite, name, wire.heading(share), is_routine));
    }
    taken.0.extend(flights.iter().map(|(sprite, ..)| ((sprite.x, sprite.y), (2, 2))));
    let is_crowded = flights.len() > 16;
    for turn in [false, true].into_iter().take(if is_crowded { 1 } else { 2 }) {
        for (sprite, name, [across, down], _) in flights.iter_mut().filter(|it| it.3 == turn && !it.1.is_empty()) {
            let half = columns(name) as i32 * 3 + 2;
            let (x, y) = (((*down * 1.5).clamp(-1.0, 1.0) * f64::from(half + 6)) as i32, (*across * -12.0) as i32);
            let x = (sprite.x + x).min(scene.width.max(2 * half) - half).max(half) - sprite.x;
            if sprite.y + y >= 6 && taken.claim((sprite.x + x, sprite.y + y), (half, 6)) {
                sprite.text(if turn { "gk-small gk-halo gk-muted" } else { "gk-small gk-halo" }, (x, y), &*name);
            }
        }
    }
    scene.sprites.extend(flights.into_iter().map(|(sprite, ..)| sprite));
}

/// Each kind has a shape as well as a colour.
fn mark(sprite: &mut Sprite, traffic: Traffic, (x, y): Point, radius: i32) {
    match (traffic, radius + 1) {
        (Traffic::Client, _) => sprite.dot("gk-for-client", (x, y), radius),
        (Traffic::Data, _) => sprite.rect("gk-for-data", (x - radius, y - radius), (2 * radius, 2 * radius)),
        (Traffic::Control, r) => sprite.path("gk-for-control", format!("M{x} {}l{r} {r}l-{r} {r}l-{r} -{r}z", y - r)),
    }
}

pub fn legend(language: Language, kinds: &[Traffic]) -> Vec<(&'static str, &'static str)> {
    let text = Text(language);
    let entry = |kind: &Traffic| match kind {
        Traffic::Client => ("gk-for-client", text.clients()),
        Traffic::Data => ("gk-for-data", text.data()),
        Traffic::Control => ("gk-for-control", text.control()),
    };
    let connecting = kinds.contains(&Traffic::Data).then(|| ("gk-for-connection", text.connecting()));
    kinds.iter().map(entry).chain(connecting).collect()
}
