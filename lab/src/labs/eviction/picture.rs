//! The caches, their hit rates, and for one of them its keys and its latest eviction.

use super::cache::{APP, Caches, Verdict, WINDOW, policy, readers};
use super::readers::{Pattern, item_of};
use crate::map::{Card, Map, Point};
use crate::plot::{Plot, knob};
use crate::{Action, NodeId, Part, Sight, Time, World};
use glasskey_drawings::label::clip;
use glasskey_drawings::{Act, Control, Scene, Sprite, Story};
use glasskey_engine::keyspace::eviction::Candidate;
use glasskey_engine::settings::{Ranking, Victim};
use glasskey_engine::types::dict::Node as _;
use glasskey_language::readable::{name, number};

const CARD: Point = (122, 54);
const MAP_HEIGHT: i32 = 4 * (CARD.1 + 6) + 2;
const PANEL_HEIGHT: i32 = 190;
const MOST_KEYS: usize = 120;
const MOST_ROWS: usize = 6;
/// The far ends of the keys' chart.
const IDLEST: Time = 30_000;
const BUSIEST: u32 = 64;
const CHOICES: [&str; 10] = [
    "allkeys-lru",
    "allkeys-lfu",
    "allkeys-lrm",
    "allkeys-random",
    "volatile-lru",
    "volatile-lfu",
    "volatile-lrm",
    "volatile-random",
    "volatile-ttl",
    "noeviction",
];

strings! {
    title: "Eviction", "淘汰";
    holds(keys: &str): "{keys} keys", "{keys} 个键";
    evicted(count: &str): "{count} evicted", "已淘汰 {count}";
    refused(count: &str): "{count} refused", "已拒绝 {count}";
    get: "GET, and", "先 GET，";
    set: "SET on a miss", "未命中则 SET";
    hit_rate(seconds: usize): "Hit rate over {seconds} seconds", "最近 {seconds} 秒的命中率";
    rate(node: &str, rate: u32): "{node} hits {rate}%", "{node} 命中率 {rate}%";
    keys_of(node: &str): "The keys of {node}", "{node} 中的键";
    idle: "idle for", "空闲时间";
    reads: "reads", "读取次数";
    key(key: &str, seconds: Time, reads: u32): "{key}: last read {seconds} s ago. Reads since it was stored: {reads}.", "{key}：{seconds} 秒前最后一次读取，存入以来读取了 {reads} 次。";
    verdict(second: Time): "The eviction at {second} s", "第 {second} 秒的一次淘汰";
    no_verdict: "No eviction yet", "尚未发生淘汰";
    by_idleness: "Of a sample, the longest unused goes.", "抽样中最久未用的被淘汰。";
    by_age: "Of a sample, the longest unchanged goes.", "抽样中最久未修改的被淘汰。";
    by_frequency: "Of a sample, the least used goes.", "抽样中最少使用的被淘汰。";
    by_life: "Of a sample, the soonest to expire goes.", "抽样中最先过期的被淘汰。";
    by_chance: "Any key goes, drawn at random.", "随机抽取一个键淘汰。";
    pooled: "kept in the pool from an earlier sample:", "来自候选池（更早的抽样）：";
    idle_for(seconds: i64): "idle {seconds} s", "空闲 {seconds} 秒";
    counter(count: i64): "counter {count}", "计数 {count}";
    lives(seconds: i64): "TTL {seconds} s", "TTL {seconds} 秒";
    victim(key: &str): "evicted: {key}", "被淘汰：{key}";
    hot: "Popular now", "当前热门";
    cold: "Seldom wanted", "很少用到";
    sampled: "Sampled", "被抽样";
    workload: "Workload", "负载";
    hot_keys: "Hot keys", "热点键";
    scan: "A scan", "扫描";
    shifting: "A shifting set", "热点迁移";
    policy: "Policy", "策略";
    samples: "Sample size", "抽样数";
    caption: "Pick a cache to look inside it or to change its policy. The chart of keys is the application's own record: a server keeps only one measure for a key, its last use to the second or a logarithmic counter that starts at 5. Every second item has a TTL, for the volatile policies.",
        "选择一个缓存可查看其内部或更改策略。键的分布图来自应用自己的记录：服务器为每个键只保存一种度量，要么是精确到秒的最近使用时间，要么是从 5 开始的对数计数器。每两个条目中有一个带 TTL，供 volatile 策略使用。";
}

pub fn story(lab: &Caches, world: &World, sight: Sight) -> Story {
    let (text, room, is_wide) = (Text(sight.language), sight.room, sight.room >= 600);
    let shown = match sight.picked {
        Some(Part::Node(node)) if node < APP => node,
        _ => 0,
    };
    let height = if is_wide { MAP_HEIGHT + PANEL_HEIGHT + 4 } else { MAP_HEIGHT + 3 * PANEL_HEIGHT };
    let (mut scene, mut outline) = (Scene { width: room, height, ..Scene::default() }, Vec::new());
    let (map, aside) =
        if is_wide { ((room * 46 / 100).min(520), (room * 34 / 100).clamp(240, 330)) } else { (room, room - 8) };
    let [plot, keys, verdict] = if is_wide {
        [
            ((map + 24, 0), (room - map - 24, MAP_HEIGHT)),
            ((4, MAP_HEIGHT + 4), (room - aside - 36, PANEL_HEIGHT)),
            ((room - aside - 4, MAP_HEIGHT + 4), (aside, PANEL_HEIGHT)),
        ]
    } else {
        [0, 1, 2].map(|nth| ((4, MAP_HEIGHT + nth * PANEL_HEIGHT), (aside, PANEL_HEIGHT)))
    };
    Map { cards: &cards(world, text, map), size: CARD, arrows: &[] }.draw(world, sight, &mut scene, &mut outline);

    let short = |cache| policy(world, cache).replace("allkeys-", "").replace("volatile-", "v-");
    let lines: Vec<_> = (0..APP).map(|cache| (short(cache), &lab.watches[cache].rates)).collect();
    let heading = text.hit_rate(WINDOW);
    scene.sprites.push(
        Plot { heading: &heading, top: (100, "%"), lines: &lines, second: world.now / 1000 }.draw(plot.0, plot.1),
    );
    outline.extend(
        (0..APP).filter_map(|cache| Some(text.rate(&world.nodes[cache].name, lab.watches[cache].rates.last()?))),
    );
    let latest = lab.watches[shown].verdict.as_ref();
    chart(&mut scene, world, text, shown, latest, keys);
    scene.sprites.push(sample(world, text, latest, verdict, &mut outline));

    let patterns =
        [(text.hot_keys(), Pattern::Hot), (text.scan(), Pattern::Scan), (text.shifting(), Pattern::Shifting)];
    let samples = world.nodes[shown].context().map(|cx| cx.settings.eviction_samples.to_string());
    Story {
        title: text.title(),
        tint: "hash",
        facts: vec![world.nodes[shown].name.clone(), policy(world, shown)],
        scene,
        outline,
        caption: text.caption().into(),
        legend: vec![("gk-solid", text.hot()), ("gk-grey", text.cold()), ("gk-lit", text.sampled())],
        controls: vec![
            knob(
                text.workload(),
                "pattern",
                &patterns.map(|(name, it)| (name, it as i64)),
                readers(world).pattern as i64,
            ),
            setting(text.samples(), shown, "maxmemory-samples", &["1", "5", "10"], &samples.unwrap_or_default()),
            setting(text.policy(), shown, "maxmemory-policy", &CHOICES, &policy(world, shown)),
        ],
        ..Story::default()
    }
}

fn setting(label: &'static str, node: NodeId, name: &str, values: &[&str], current: &str) -> Control {
    let choices =
        values.iter().map(|&value| (value.into(), Act::Do(Action::run(node, &format!("CONFIG SET {name} {value}")))));
    Control::Choice(label, choices.collect(), values.iter().position(|&value| value == current).unwrap_or(usize::MAX))
}

fn cards(world: &World, text: Text, width: i32) -> Vec<Card> {
    let cache = |node: NodeId| {
        let (cx, refusals) = (world.nodes[node].context(), readers(world).records[node].refusals);
        let outcome = cx.map(|cx| match cx.stats.evicted_keys {
            0 if refusals > 0 => text.refused(&number(refusals)),
            count => text.evicted(&number(count)),
        });
        Card {
            node,
            centre: (width - 4 - CARD.0 / 2, 4 + CARD.1 / 2 + node as i32 * (CARD.1 + 6)),
            role: cx.map(|cx| text.holds(&number(cx.keyspace.keys(0).len() as u64))).unwrap_or_default(),
            class: "gk-box",
            lines: outcome.map(|outcome| vec![policy(world, node), outcome]).unwrap_or_default(),
        }
    };
    let (centre, lines) = ((4 + CARD.0 / 2, MAP_HEIGHT / 2), vec![text.get().into(), text.set().into()]);
    (0..APP).map(cache).chain([Card { node: APP, centre, class: "gk-blank", lines, ..Card::default() }]).collect()
}

/// Each key is a dot. LRU throws out from the right, and LFU from the bottom.
fn chart(
    scene: &mut Scene,
    world: &World,
    text: Text,
    cache: NodeId,
    verdict: Option<&Verdict>,
    (origin, (width, height)): (Point, Point),
) {
    let (left, right, top, bottom) = (32, width - 12, 44, height - 22);
    let across =
        |idle: Time| left + 8 + (idle.clamp(0, IDLEST).isqrt() * Time::from(right - left - 8) / IDLEST.isqrt()) as i32;
    // Sixteen steps to each doubling.
    let height_of = |reads: u32| reads.ilog2() * 16 + (reads << 4 >> reads.ilog2()) - 16;
    let up = |reads: u32| {
        bottom - 12 - height_of(reads.clamp(1, BUSIEST)) as i32 * (bottom - 12 - top) / height_of(BUSIEST) as i32
    };
    let mut axes = Sprite::new("keys", origin.0, origin.1);
    axes.text("gk-heading gk-start", (0, 10), text.keys_of(&world.nodes[cache].name));
    axes.path("gk-thin", format!("M{left} {}V{bottom}H{right}", top - 6));
    axes.text("gk-note gk-start", (0, 28), text.reads());
    axes.text("gk-note gk-end", (right, 28), [text.idle(), " →"].concat());
    [1, 4, 16, BUSIEST]
        .into_iter()
        .for_each(|reads| axes.text("gk-note gk-end", (left - 4, up(reads)), reads.to_string()));
    [0, 1_000, 4_000, 10_000, 20_000, IDLEST]
        .into_iter()
        .for_each(|idle| axes.text("gk-note", (across(idle), bottom + 11), format!("{} s", idle / 1000)));
    scene.sprites.push(axes);

    let (readers, keys) = (readers(world), world.nodes[cache].context().map(|cx| cx.keyspace.keys(0)));
    let mut items: Vec<_> =
        keys.iter().flat_map(|keys| keys.iter()).take(MOST_KEYS).filter_map(|it| item_of(it.key())).collect();
    items.sort_unstable();
    items.dedup();
    for item in items {
        let used = readers.records[cache].uses[item];
        // Keys read equally often are spread a little, so that they do not hide each other.
        let (idle, spread) = (world.now - used.last, (item * 7 % 11) as i32 - 5);
        let mut dot = Sprite::new(format!("item {item}"), origin.0 + across(idle), origin.1 + up(used.reads) + spread);
        dot.class = "gk-message";
        if verdict.is_some_and(|verdict| verdict.round.sample.iter().any(|it| item_of(&it.key) == Some(item))) {
            dot.dot("gk-lit", (0, 0), 7);
        }
        if readers.is_hot(item) {
            dot.dot("gk-solid", (0, 0), 3)
        } else {
            dot.rect("gk-grey", (-3, -3), (6, 6))
        }
        dot.hint(text.key(&format!("item:{item}"), idle / 1000, used.reads));
        scene.sprites.push(dot);
    }
}

/// The sample as the server scored it, and the victim.
fn sample(
    world: &World,
    text: Text,
    verdict: Option<&Verdict>,
    (origin, (width, _)): (Point, Point),
    outline: &mut Vec<String>,
) -> Sprite {
    let mut sprite = Sprite::new("sample", origin.0, origin.1);
    let Some((&Verdict { at, ref round, rule }, victim)) = verdict.and_then(|it| Some((it, it.round.victim.as_ref()?)))
    else {
        sprite.text("gk-heading gk-start", (0, 10), text.no_verdict());
        return sprite;
    };
    let score = |score: i64| match rule {
        (Victim::SoonestToExpire, _) => text.lives((!score).saturating_sub(world.unix_now() - world.now + at) / 1000),
        (Victim::Coldest, Ranking::Frequency) => text.counter(-score),
        (Victim::Coldest, _) => text.idle_for(score),
        _ => String::new(),
    };
    let reason = match rule {
        (Victim::SoonestToExpire, _) => text.by_life(),
        (Victim::Coldest, Ranking::Frequency) => text.by_frequency(),
        (Victim::Coldest, Ranking::Modification) => text.by_age(),
        (Victim::Coldest, Ranking::Recency) => text.by_idleness(),
        _ => text.by_chance(),
    };
    sprite.text("gk-heading gk-start", (0, 10), text.verdict(at / 1000));
    sprite.text("gk-note gk-start", (0, 28), reason);
    let row = |sprite: &mut Sprite, y: i32, candidate: &Candidate| {
        let is_victim = candidate.key == victim.key;
        sprite.rect(if is_victim { "gk-bad" } else { "gk-blank" }, (0, y), (width, 16));
        if is_victim {
            sprite.path("gk-cross", format!("M6 {}l7 7m0 -7l-7 7", y + 4))
        } else {
            sprite.dot("gk-lit", (10, y + 8), 3)
        }
        sprite.text("gk-small gk-start", (20, y + 8), clip(&name(&candidate.key), 18));
        sprite.text("gk-note gk-end", (width - 6, y + 8), score(candidate.score));
    };
    let mut best: Vec<_> = round.sample.iter().collect();
    best.sort_by_key(|candidate| (candidate.key != victim.key, !candidate.score));
    let mut y = 40;
    for candidate in best.iter().take(MOST_ROWS) {
        row(&mut sprite, y, candidate);
        y += 18;
    }
    if best.first().is_none_or(|first| first.key != victim.key) {
        if !best.is_empty() {
            sprite.text("gk-note gk-start", (0, y + 8), text.pooled());
            y += 18;
        }
        row(&mut sprite, y, victim);
    }
    let sampled = best.iter().map(|it| [name(&it.key), score(it.score)].join(" "));
    outline.push(
        [reason.into()]
            .into_iter()
            .chain(sampled)
            .chain([text.victim(&name(&victim.key))])
            .collect::<Vec<_>>()
            .join(" · "),
    );
    sprite
}
