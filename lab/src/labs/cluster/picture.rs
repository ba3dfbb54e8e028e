//! The nodes by shard, each with what it believes.

use super::mover::Step;
use super::{APP, SHARDS, Shards, TOOL, app, bars, mover, router, views};
use crate::app::Fate;
use crate::cluster::{self, Health, State};
use crate::map::{self, Card, Map, Point};
use crate::network::Traffic;
use crate::plot::knob;
use crate::replication::{key_count, primary_of};
use crate::{Action, NodeId, Part, Sight, World};
use glasskey_drawings::{Act, Control, Scene, Story};
use glasskey_language::readable::number;

const CARD: Point = (130, 68);
const GAP: i32 = 22;

strings! {
    primary: "primary", "主节点";
    replica: "replica", "副本";
    slots(count: &str): "{count} slots", "{count} 个槽";
    copies(node: &str): "copies {node}", "复制 {node}";
    keys(count: &str, epoch: u64): "{count} keys · epoch {epoch}", "{count} 键 · 纪元 {epoch}";
    suspects(node: &str): "PFAIL: {node}", "PFAIL：{node}";
    failed(node: &str): "FAIL: {node}", "FAIL：{node}";
    votes(votes: usize, quorum: usize): "votes: {votes} of {quorum}", "得票 {votes} / {quorum}";
    knows(nodes: usize): "nodes known: {nodes}", "已知 {nodes} 个节点";
    writes(count: &str): "{count} writes", "写入 {count} 次";
    no_reply: "no reply", "没有回复";
    idle: "idle", "空闲";
    to_move(count: &str): "slots to go: {count}", "还剩 {count} 个槽";
    seen_by(node: &str): "as {node} sees it", "{node} 的视角";
    add: "Add a shard", "添加分片";
    rebalance: "Rebalance", "均衡槽";
    move_slot: "Move this key's slot", "迁移此键的槽";
    fail_over(node: &str): "Fail over to {node}", "切换到 {node}";
    client: "The application", "应用";
    learns: "keeps a slot map", "保存槽映射";
    follows: "only follows MOVED", "只跟随 MOVED";
    caption: "Each card shows what that node believes, and they can disagree. Pick one to see the slots as it does. The node timeout is 3 s here, and 15 s in Redis. Gossip follows Redis's rules, in an encoding of our own.",
        "每张卡片显示该节点自己的看法，它们可能不一致。选择一个节点，可从它的视角查看槽。这里的节点超时是 3 秒，Redis 默认为 15 秒。Gossip 遵循 Redis 的规则，但编码是我们自己的。";
}

pub fn story(lab: &Shards, world: &World, sight: Sight) -> Story {
    let text = Text(sight.language);
    let shards = &SHARDS[..if world.nodes.len() > SHARDS[3][0] { 4 } else { 3 }];
    let (count, pitch) = (shards.len() as i32, CARD.1 + GAP);
    let is_wide = sight.room >= 4 * (CARD.0 + 12);
    // Shards are columns, with the clients between their two rows; or where that is too wide, rows under the clients.
    let across = |halves: i32| 4 + CARD.0 / 2 + halves * (sight.room - 8 - CARD.0) / (2 * count - 2);
    let down = |row: i32| 4 + CARD.1 / 2 + row * pitch;
    let place = |shard: i32, side: i32| {
        if is_wide { (across(2 * shard), down(2 * side)) } else { (across(side * (2 * count - 2)), down(shard + 1)) }
    };
    let clients =
        if is_wide { [(across(1), down(1)), (across(2 * count - 3), down(1))] } else { [place(-1, 0), place(-1, 1)] };
    let mut cards = vec![app_card(world, text, clients[0]), tool_card(world, text, clients[1])];
    for (shard, nodes) in (0..).zip(shards) {
        cards.extend((0..).zip(nodes).map(|(side, &node)| node_card(world, text, node, place(shard, side))));
    }
    let arrows: Vec<_> = shards.iter().flatten().filter_map(|&node| Some((primary_of(world, node)?, node))).collect();
    let height = if is_wide { 3 } else { count + 1 } * pitch - GAP + 16;
    let (mut scene, mut outline) = (Scene { width: sight.room, height, ..Scene::default() }, Vec::new());
    Map { cards: &cards, size: CARD, arrows: &arrows }.draw(world, sight, &mut scene, &mut outline);

    let picked = views(world).find(|&(id, _)| sight.picked == Some(Part::Node(id)));
    let (witness, view) = picked.or_else(|| views(world).next()).unzip();
    bars::draw(world, sight.language, witness.zip(view.as_deref()), &lab.key.0, &mut scene, &mut outline);

    let press = |label: &str, knob: &str| Control::Button(label.into(), Act::Do(Action::Knob(knob.into(), 0)));
    let mut controls = vec![
        if count < 4 { press(text.add(), "add") } else { press(text.rebalance(), "rebalance") },
        press(text.move_slot(), "move"),
    ];
    if let Some(node) = witness.filter(|_| view.as_ref().is_some_and(|view| !view.me().is_primary())) {
        controls.push(Control::Button(
            text.fail_over(&world.nodes[node].name),
            Act::Do(Action::run(node, "CLUSTER FAILOVER")),
        ));
    }
    controls.push(knob(
        text.client(),
        "map",
        &[(text.learns(), 1), (text.follows(), 0)],
        router(world).is_learning.into(),
    ));
    let state = view.map(|view| format!("cluster_state:{}", if view.is_ok() { "ok" } else { "fail" }));
    Story {
        title: super::Text(sight.language).title(),
        tint: "string",
        facts: state.into_iter().chain(witness.map(|node| text.seen_by(&world.nodes[node].name))).collect(),
        scene,
        outline,
        controls,
        caption: text.caption().into(),
        legend: map::legend(sight.language, &[Traffic::Client, Traffic::Data, Traffic::Control]),
        ..Story::default()
    }
}

/// The gravest thing on its mind, and the class of its card.
fn concern(view: &State, text: Text) -> (String, &'static str) {
    let ailing = |health| view.members.values().filter(move |it| it.health == health);
    let with = |health| ailing(health).min_by_key(|it| !it.is_primary()).map(|it| &it.contact.label);
    let bid = view.election.as_ref().filter(|it| it.epoch.is_some() && !it.is_over && !view.me().is_primary());
    let usual = if view.me().is_primary() { "gk-box" } else { "gk-blank" };
    bid.map(|bid| (text.votes(bid.votes.len(), view.quorum()), "gk-lit"))
        .or_else(|| view.outage.map(|_| ("CLUSTERDOWN".into(), "gk-bad")))
        .or_else(|| with(Health::Suspected).map(|node| (text.suspects(node), "gk-lit")))
        .or_else(|| with(Health::Failed).map(|node| (text.failed(node), usual)))
        .unwrap_or_else(|| (text.knows(view.members.len()), usual))
}

fn node_card(world: &World, text: Text, node: NodeId, centre: Point) -> Card {
    let card = Card { node, centre, ..Card::default() };
    let Some(view) = cluster::view(&world.nodes[node]).filter(|_| world.nodes[node].is_up()) else { return card };
    let head = &view.members[&view.head_of(view.myself)];
    let (role, duty) = match view.me().primary {
        None => (text.primary(), text.slots(&number(view.owners.count(view.myself)))),
        Some(_) => (text.replica(), text.copies(&head.contact.label)),
    };
    let (concern, class) = concern(&view, text);
    Card {
        role: role.into(),
        class,
        lines: vec![duty, text.keys(&number(key_count(world, node)), head.epoch), concern],
        ..card
    }
}

fn app_card(world: &World, text: Text, centre: Point) -> Card {
    let (fates, router) = (&app(world).fates, router(world));
    let trouble = fates.iter().rev().filter(|&fate| *fate != Fate::Pending).take(3).find_map(|fate| match fate {
        Fate::Refused(code) => Some(code.clone()),
        Fate::Unanswered => Some(text.no_reply().into()),
        _ => None,
    });
    let class = if trouble.is_some() { "gk-bad" } else { "gk-blank" };
    let lines = [text.writes(&number(fates.len() as u64)), format!("MOVED {} · ASK {}", router.moved, router.asked)];
    Card { node: APP, centre, class, lines: lines.into_iter().chain(trouble).collect(), ..Card::default() }
}

fn tool_card(world: &World, text: Text, centre: Point) -> Card {
    let mover = mover(world);
    let command = match mover.step {
        Step::Import => "SETSLOT IMPORTING",
        Step::Export => "SETSLOT MIGRATING",
        Step::List => "GETKEYSINSLOT",
        Step::Migrate => "MIGRATE",
        Step::Give | Step::Release => "SETSLOT NODE",
    };
    let left: usize = mover.batches.iter().map(|batch| batch.slots.len()).sum();
    let (class, lines) = match left {
        0 => ("gk-blank gk-dashed", vec![text.idle().into()]),
        _ => ("gk-blank", vec![command.into(), text.to_move(&number(left as u64))]),
    };
    Card { node: TOOL, centre, class, lines, ..Card::default() }
}
