//! Publishers on the left, the server's channels and patterns in the middle, subscribers on the right.

use super::Leg;
use super::cast::{Cast, Hop, id};
use crate::label::clip;
use crate::peer::name_and_tab;
use crate::{Act, Scene, Sprite, command};
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::view::{Change, Peer, PubSubView, Published, Topic, TopicKind};

strings! {
    publishers: "Publishers", "发布者";
    channels: "Server", "服务器";
    subscribers: "Subscribers", "订阅者";
    none_yet: "none yet", "暂无";
    no_channels: "no channels", "没有频道";
    others: "Others", "其他";
    shard: "shard", "分片";
    matches: "matches", "匹配";
    no_match: "no match", "不匹配";
    nobody: "nobody", "无人";
    gone: "has left", "已离开";
    lost: "Nobody was listening, so this message is gone.", "没有人订阅，这条消息已经消失。";
    publish_here(topic: &str): "Publish hello to {topic}", "向{topic} 发布 hello";
}

const TOP: i32 = 30;
const PITCH: i32 = 54;
const CARD: i32 = 38;

/// One of the three columns.
struct Column {
    left: i32,
    width: i32,
    len: usize,
    /// The length of the longest column, on which the others are centred.
    rows: usize,
}

impl Column {
    fn y(&self, at: usize) -> i32 {
        TOP + (self.rows - self.len.max(1)) as i32 * PITCH / 2 + at as i32 * PITCH + PITCH / 2
    }

    fn middle(&self) -> i32 {
        self.left + self.width / 2
    }

    /// From the right edge of a card here to the left edge of one in `next`.
    fn wire(&self, at: usize, next: &Self, to: usize) -> String {
        let (x, y, end_x, end_y) = (self.left + self.width, self.y(at), next.left, next.y(to));
        let middle = x.midpoint(end_x);
        format!("M{x} {y}C{middle} {y} {middle} {end_y} {end_x} {end_y}")
    }

    fn card(&self, key: String, at: usize, [class, font]: [&'static str; 2], name: &str, note: &str) -> Sprite {
        let mut sprite = Sprite::new(key, self.middle(), self.y(at));
        sprite.rect(class, (-self.width / 2, -CARD / 2), (self.width, CARD));
        let room = ((self.width - 4) / 7) as usize;
        sprite.text(font, (0, if note.is_empty() { 0 } else { -7 }), clip(name, room));
        sprite.text("gk-note gk-said", (0, 8), clip(note, room + 2));
        sprite
    }
}

struct Picture<'a> {
    text: super::Text,
    view: &'a PubSubView,
    leg: Leg,
    cast: Cast<'a>,
    /// The message being followed, and those of its copies that have been made.
    message: Option<&'a Published>,
    hops: Vec<Hop>,
    left: Column,
    middle: Column,
    right: Column,
}

pub fn layout(text: super::Text, view: &PubSubView, leg: Leg, room: i32) -> Scene {
    let (cast, width) = (Cast::new(view), room.clamp(285, 1000));
    let lens = [cast.publishers.len(), cast.topics.len(), cast.subscribers.len() + usize::from(cast.has_others)];
    let rows = lens.into_iter().max().unwrap_or(0).max(2);
    let (side, centre) = ((width * 21 / 100).clamp(70, 150), (width * 26 / 100).clamp(84, 220));
    let column = |left, width, len| Column { left, width, len, rows };
    let (left, right) = (column(1, side, lens[0]), column(width - side - 5, side, lens[2]));
    let middle = column((width - centre) / 2 - 2, centre, lens[1]);
    let message = view.log.last().filter(|_| leg != Leg::Later);
    let mut hops = message.map(|message| cast.hops(message)).unwrap_or_default();
    hops.retain(|hop| leg >= if hop.by_pattern { Leg::Matched } else { Leg::Copied });
    let hidden =
        view.total_topics - view.topics.iter().filter(|heard| cast.topic(&heard.topic).is_some()).count() as u32;
    let height = TOP + rows as i32 * PITCH + if hidden > 0 { 20 } else { 4 };
    let picture = Picture { text, view, leg, cast, message, hops, left, middle, right };

    let mut ground = picture.ground(height);
    if hidden > 0 {
        ground.text("gk-note gk-halo", (picture.middle.middle(), height - 12), text.more_topics(&number(hidden)));
    }
    let mut sprites = vec![ground];
    sprites.extend(message.map(|message| picture.route(message)));
    picture.cards(&mut sprites);
    picture.flights(&mut sprites);
    Scene { width, height, sprites, sight: None }
}

impl Picture<'_> {
    /// The headings, the server, and a wire for each subscription.
    fn ground(&self, height: i32) -> Sprite {
        let (Self { cast, left, middle, right, .. }, text) = (self, Text(self.text.0));
        let mut ground = Sprite::new("ground", 0, 0);
        let margin = (middle.width / 12).min(14);
        ground.rect("gk-band gk-round", (middle.left - margin, 0), (middle.width + 2 * margin, height));
        let columns = [
            (left, text.publishers(), text.none_yet()),
            (middle, text.channels(), text.no_channels()),
            (right, text.subscribers(), text.none_yet()),
        ];
        for (column, heading, vacancy) in columns {
            ground.text("gk-heading", (column.middle(), 15), heading);
            if column.len == 0 {
                ground.rect("gk-blank gk-round gk-dashed", (column.left, column.y(0) - CARD / 2), (column.width, CARD));
                ground.text("gk-note", (column.middle(), column.y(0)), vacancy);
            }
        }
        for heard in &self.view.topics {
            let Some(from) = cast.topic(&heard.topic) else { continue };
            let mut places: Vec<usize> = heard.subscribers.iter().map(|peer| cast.subscriber(peer.id)).collect();
            places.dedup();
            places.into_iter().for_each(|to| ground.path("gk-thin", middle.wire(from, right, to)));
        }
        ground
    }

    /// The wires into a message's channel, and into the patterns that matched.
    fn inward(&self, message: &Published) -> [Vec<String>; 2] {
        let wire = |topic| Some(self.left.wire(self.cast.publisher(message)?, &self.middle, topic));
        let channel = self.cast.topic(&message.channel).and_then(wire);
        [channel.into_iter().collect(), self.matched(message).into_iter().filter_map(wire).collect()]
    }

    fn matched(&self, message: &Published) -> Vec<usize> {
        let mut topics: Vec<usize> =
            self.cast.hops(message).iter().filter(|hop| hop.by_pattern).filter_map(|hop| hop.topic).collect();
        topics.dedup();
        topics
    }

    fn outward(&self, hop: &Hop) -> Option<String> {
        (hop.subscriber < self.right.len).then_some(self.middle.wire(hop.topic?, &self.right, hop.subscriber))
    }

    fn route(&self, message: &Published) -> Sprite {
        let (mut route, text) = (Sprite::new("route", 0, 0), Text(self.text.0));
        for (wires, from) in self.inward(message).into_iter().zip([Leg::LookedUp, Leg::Tested]) {
            let class = if from == Leg::Tested { "gk-trail gk-dashed" } else { "gk-trail" };
            wires.into_iter().filter(|_| self.leg >= from).for_each(|wire| arrow(&mut route, class, wire));
        }
        self.hops.iter().filter_map(|hop| self.outward(hop)).for_each(|wire| arrow(&mut route, "gk-trail", wire));
        if let Some(at) = self.cast.topic(&message.channel).filter(|_| message.receivers == 0 && self.leg == Leg::Done)
        {
            let (x, y) = (self.middle.left + self.middle.width, self.middle.y(at));
            let reach = (self.right.left - x) * 2 / 5;
            route.line("gk-trail", (x, y), (x + reach, y));
            route.path("gk-harm gk-cross", format!("M{} {}l10 10m0 -10l-10 10", x + reach + 4, y - 5));
            if reach > 24 {
                route.text("gk-note gk-no gk-halo", (x + reach + 9, y + 16), text.nobody());
            }
            route.hint(text.lost());
        }
        route
    }

    /// At the last step, the latest messages travel the whole way. At the others, the followed one travels a leg.
    fn flights(&self, sprites: &mut Vec<Sprite>) {
        if self.leg == Leg::Done {
            for message in &self.view.flights {
                let mut flight = Sprite::new(format!("flight {}", message.serial), 0, 0);
                self.inward(message).concat().into_iter().for_each(|wire| flight.path("gk-flight", wire));
                let outward = self.cast.hops(message).into_iter().filter_map(|hop| self.outward(&hop));
                outward.for_each(|wire| flight.path("gk-flight gk-onward", wire));
                sprites.push(flight);
            }
        } else if let Some(message) = self.message {
            let [channel, patterns] = self.inward(message);
            let hops = self.hops.iter().filter(|hop| hop.by_pattern == (self.leg == Leg::Matched));
            let wires = match self.leg {
                Leg::LookedUp => channel,
                Leg::Tested => patterns,
                _ => hops.filter_map(|hop| self.outward(hop)).collect(),
            };
            let mut flight = Sprite::new(format!("leg {} {}", message.serial, self.leg as u8), 0, 0);
            wires.into_iter().for_each(|wire| flight.path("gk-flight", wire));
            sprites.push(flight);
        }
    }

    fn cards(&self, sprites: &mut Vec<Sprite>) {
        let (Self { view, cast, left, right, .. }, text) = (self, Text(self.text.0));
        let quoted = |message: &Published| format!("“{}”", excerpt(&message.message));
        for (at, &peer) in cast.publishers.iter().enumerate() {
            let said = view.log.iter().rfind(|message| id(message.publisher.as_ref()) == id(peer));
            let is_lit = self.message.is_some_and(|message| cast.publisher(message) == Some(at));
            let note = said.map(quoted).unwrap_or_default();
            sprites.push(self.client(left, format!("publisher {}", id(peer)), at, peer, is_lit, &note));
        }
        sprites.extend(cast.topics.iter().enumerate().flat_map(|(at, topic)| self.topic(at, topic)));
        for at in 0..right.len {
            let copies: u32 = self.hops.iter().filter(|hop| hop.subscriber == at).map(|hop| hop.copies).sum();
            let note = self.message.filter(|_| copies > 0).map(quoted).unwrap_or_default();
            let mut card = match cast.subscribers.get(at) {
                Some(&peer) => {
                    let has_left = |change: &Change| change.topic.is_none() && change.client.id == peer.id;
                    let has_left = self.leg == Leg::Later && view.change.as_ref().is_some_and(has_left);
                    let has_joined = |change: &Change| change.has_joined && change.client.id == peer.id;
                    let is_lit = copies > 0 || (self.leg == Leg::Later && view.change.as_ref().is_some_and(has_joined));
                    let note = if has_left { text.gone() } else { &note };
                    self.client(right, format!("subscriber {}", peer.id), at, Some(peer), is_lit, note)
                }
                None => right.card("subscribers".into(), at, client_classes(copies > 0), text.others(), &note),
            };
            if copies > 0 {
                let label = number(copies);
                let width = label.len() as i32 * 6 + 10;
                card.rect("gk-solid gk-round", (right.width / 2 + 4 - width, -CARD / 2 - 8), (width, 15));
                card.text("gk-small gk-bold gk-inverse", (right.width / 2 + 4 - width / 2, -CARD / 2), label);
            }
            sprites.push(card);
        }
    }

    fn client(&self, column: &Column, key: String, at: usize, peer: Option<&Peer>, is_lit: bool, note: &str) -> Sprite {
        let (name, tab) = peer.map_or((self.text.server().into(), None), |peer| name_and_tab(self.text.0, peer));
        let mut card = column.card(key, at, client_classes(is_lit), &name, note);
        if let Some(tab) = tab {
            card.text("gk-note gk-start", (2 - column.width / 2, -CARD / 2 - 7), tab);
        }
        card.hint([self.text.publisher(peer), clip(note, 120)].join(" "));
        card
    }

    /// Its card, and over that what answers the pointer: a button with text would have to be named by that text.
    fn topic(&self, at: usize, topic: &Topic) -> [Sprite; 2] {
        let (Self { view, leg, .. }, text) = (self, Text(self.text.0));
        let total = view.topics.iter().find(|heard| heard.topic == *topic).map_or(0, |heard| heard.total);
        let is_pattern = topic.kind == TopicKind::Pattern;
        let tested = self
            .message
            .filter(|message| is_pattern && *leg >= Leg::Tested && message.channel.kind != TopicKind::Shard);
        let matched = tested.map(|message| self.matched(message)).unwrap_or_default();
        let is_own = self.message.is_some_and(|message| message.channel == *topic && *leg >= Leg::LookedUp);
        let class = match (topic.kind, is_own || matched.contains(&at)) {
            (_, false) if total == 0 => "gk-blank gk-pill gk-dashed",
            (TopicKind::Channel, false) => "gk-box gk-pill",
            (TopicKind::Channel, true) => "gk-lit gk-pill",
            (TopicKind::Pattern, false) => "gk-box gk-pill gk-dashed",
            (TopicKind::Pattern, true) => "gk-lit gk-pill gk-dashed",
            (TopicKind::Shard, false) => "gk-box gk-shard",
            (TopicKind::Shard, true) => "gk-lit gk-shard",
        };
        // A pattern that came later was not tested, and one beyond the named deliveries may have matched.
        let is_sure = view.change.is_none() && tested.is_some_and(|message| message.matched as usize == matched.len());
        let kind = if topic.kind == TopicKind::Shard { text.shard() } else { self.text.kind(topic.kind) };
        let note = match matched.contains(&at) {
            true => format!("✓ {}", text.matches()),
            false if is_sure => format!("✗ {}", text.no_match()),
            false => format!("{kind} · {}", number(total)),
        };
        let name = excerpt(&topic.name);
        // Long names are cut, so the length helps to tell them apart.
        let key = format!("topic {} {} {name}", topic.kind as u8, topic.name.len);
        let mut cover = Sprite::new(format!("cover {key}"), self.middle.left, self.middle.y(at));
        cover.rect("gk-cover", (0, -CARD / 2), (self.middle.width, CARD));
        let (title, subscribers) = (self.text.topic(topic), counted(text.0, total, self.text.subscriber()));
        if is_pattern || topic.name.is_cut() {
            cover.hint(format!("{title} · {subscribers}"));
        } else {
            let verb = if topic.kind == TopicKind::Shard { "SPUBLISH" } else { "PUBLISH" };
            let act = Act::Run(vec![command(&[&verb, &&topic.name.bytes[..], &"hello"])]);
            cover.button(format!("{} · {subscribers}", text.publish_here(&title)), act);
        }
        [self.middle.card(key, at, [class, "gk-bold"], &name, &note), cover]
    }
}

/// The head is apart, so that it is never dashed.
fn arrow(sprite: &mut Sprite, class: &'static str, wire: String) {
    let end: Vec<&str> = wire.rsplitn(3, ' ').collect();
    sprite.path("gk-trail", format!("M{} {}m-6 -4l5 4l-5 4", end[1], end[0]));
    sprite.path(class, wire);
}

fn client_classes(is_lit: bool) -> [&'static str; 2] {
    [if is_lit { "gk-lit gk-round" } else { "gk-blank gk-round" }, "gk-heading gk-name"]
}
