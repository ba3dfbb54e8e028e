//! The 16,384 slots by owner, as a node sees them and as the application does, and where one key falls.

use super::{SHARDS, router};
use crate::cluster::{self, Health, SLOTS, Span, State, hash_tag, slot};
use crate::{NodeId, World};
use glasskey_drawings::label::{clip, columns};
use glasskey_drawings::{Scene, Sprite};
use glasskey_engine::types::dict::Node as _;
use glasskey_language::Language;
use glasskey_language::readable::name;

const BAR: i32 = 20;
const GUTTER: i32 = 52;
const HEIGHT: i32 = 116;
const TINTS: [&str; 4] = ["gk-shard-1", "gk-shard-2", "gk-shard-3", "gk-shard-4"];
/// Beyond this many keys on a node, those of an open slot are not counted for each frame.
const MOST_COUNTED: usize = 2_000;

strings! {
    nobody: "nobody", "无主";
    no_map: "no map", "没有映射";
    run(first: u16, last: u16, owner: &str): "Slots {first} to {last}: {owner}", "槽 {first} 至 {last}：{owner}";
    hashed(key: &str, slot: u16): "CRC16({key}) mod 16384 = {slot}", "CRC16({key}) mod 16384 = {slot}";
    one_open(slot: u16, from: &str, left: usize, to: &str, gone: usize): "Keys of {slot}: {left} on {from}, {gone} on {to}", "槽 {slot} 的键：{from} 有 {left} 个，{to} 有 {gone} 个";
    open(count: usize, from: &str, to: &str): "Slots moving: {count}, {from} → {to}", "迁移中的槽：{count} 个，{from} → {to}";
}

struct Ruler<'a> {
    world: &'a World,
    text: Text,
    width: i32,
}

impl Ruler<'_> {
    fn x(&self, slot: u16) -> i32 {
        GUTTER + i32::from(slot) * (self.width - GUTTER - 4) / i32::from(SLOTS)
    }

    /// A run has its owner's shard's colour, and its owner's name if that fits.
    fn run(&self, key: String, y: i32, (first, last): Span, owner: Option<NodeId>, has_failed: bool) -> Sprite {
        let (x, shard) = (self.x(first), SHARDS.iter().position(|nodes| owner.is_some_and(|it| nodes.contains(&it))));
        let (mut sprite, width) = (Sprite::new(key, x, y), (self.x(last + 1) - x).max(2));
        let owner = owner.map_or(self.text.nobody(), |node| &self.world.nodes[node].name);
        let owner = if has_failed { format!("{owner} FAIL") } else { owner.into() };
        sprite.rect(shard.filter(|_| !has_failed).map_or("gk-bad", |shard| TINTS[shard]), (0, 0), (width, BAR));
        let labels = [format!("{owner} · {first}-{last}"), owner.clone(), owner.replace("node-", "")];
        if let Some(label) = labels.into_iter().find(|label| columns(label) as i32 * 6 + 6 <= width) {
            sprite.text("gk-small", (width / 2, BAR / 2), label);
        }
        sprite.hint(self.text.run(first, last, &owner));
        sprite
    }
}

pub fn draw(
    world: &World,
    language: Language,
    witness: Option<(NodeId, &State)>,
    key: &[u8],
    scene: &mut Scene,
    outline: &mut Vec<String>,
) {
    let (text, top, map) = (Text(language), scene.height, &router(world).map);
    let (ruler, rows) = (Ruler { world, text, width: scene.width }, [top + 28, top + 32 + BAR + 14]);
    scene.height += HEIGHT;
    let mut frame = Sprite::new("bars", 0, 0);
    let mut runs = Vec::new();
    if let Some((node, view)) = witness {
        frame.text("gk-small gk-end", (GUTTER - 6, rows[0] + BAR / 2), &world.nodes[node].name);
        for (nth, (span, owner)) in view.owners.runs().take(60).enumerate() {
            let owner = owner.and_then(|name| view.members.get(&name));
            let (node, has_failed) = (
                owner.and_then(|it| world.find(&it.contact.label)),
                owner.is_some_and(|it| it.health == Health::Failed),
            );
            runs.push(ruler.run(format!("run {nth}"), rows[0], span, node, has_failed));
        }
    }
    outline.extend(runs.iter().filter_map(|run| Some(run.spot.as_ref()?.hint.clone())));
    frame.text("gk-small gk-end", (GUTTER - 6, rows[1] + BAR / 2), "app");
    if map.is_empty() {
        frame.rect("gk-blank gk-dashed", (GUTTER, rows[1]), (ruler.x(SLOTS) - GUTTER, BAR));
        frame.text("gk-note", (ruler.x(SLOTS / 2), rows[1] + BAR / 2), text.no_map());
    }
    for (nth, (span, owner)) in map.iter().take(60).enumerate() {
        runs.push(ruler.run(format!("mapped {nth}"), rows[1], *span, world.find(&owner.ip), false));
    }
    if let Some((span, line)) = migration(world, text) {
        let (x, width) = (ruler.x(span.0), (ruler.x(span.1 + 1) - ruler.x(span.0)).max(4));
        frame.rect("gk-lit", (x, rows[0] + BAR + 3), (width, 5));
        frame.text("gk-small gk-marked gk-start", (4, rows[1] + BAR + 16), &line);
        outline.push(line);
    }
    scene.sprites.push(frame);
    scene.sprites.extend(runs);
    if !key.is_empty() {
        scene.sprites.extend(pointer(&ruler, key, top, outline));
    }
}

fn pointer(ruler: &Ruler<'_>, key: &[u8], top: i32, outline: &mut Vec<String>) -> [Sprite; 2] {
    let sum = ruler.text.hashed(&clip(&name(hash_tag(key).map_or(key, |(tag, _)| tag)), 14), slot(key));
    let whole = format!("{}: {sum}", clip(&name(key), 20));
    let line = if hash_tag(key).is_some() && columns(&whole) as i32 * 7 < ruler.width { whole } else { sum };
    let (x, half) = (ruler.x(slot(key)), columns(&line) as i32 * 7 / 2);
    let mut label = Sprite::new("key", x.min(ruler.width - half - 2).max(half + 2), top + 9);
    label.text("gk-marked", (0, 0), &line);
    outline.push(line);
    let mut arrow = Sprite::new("pointer", x, top + 18);
    arrow.path("gk-lit", "M-4 0h8l-4 8z".into());
    [label, arrow]
}

/// The slots that some node is sending away, and a line about them.
fn migration(world: &World, text: Text) -> Option<(Span, String)> {
    let (from, view) = super::views(world).find(|(_, view)| !view.migrating.is_empty())?;
    let ((&first, to), (&last, _)) = view.migrating.first_key_value().zip(view.migrating.last_key_value())?;
    let to = world.find(&view.members.get(to)?.contact.label)?;
    let count = |node: NodeId| {
        let keys =
            world.nodes[node].context().map(|cx| cx.keyspace.keys(0)).filter(|keys| keys.len() <= MOST_COUNTED)?;
        Some(keys.iter().filter(|object| cluster::slot(object.key()) == first).count())
    };
    let [source, target] = [from, to].map(|node| &world.nodes[node].name);
    let line = match (first == last).then(|| count(from).zip(count(to))).flatten() {
        Some((left, gone)) => text.one_open(first, source, left, target, gone),
        None => text.open(view.migrating.len(), source, target),
    };
    Some(((first, last), line))
}
