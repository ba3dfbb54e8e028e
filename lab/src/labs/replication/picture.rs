//! The map, with the ruler under it.

use super::{A, APP, B, C, D, READER, Replication, SERVERS, SMALL_BACKLOG, app, head, ip, reader, ruler, target};
use crate::app::Fate;
use crate::map::{self, Card, Map, Point};
use crate::network::Traffic;
use crate::plot::knob;
use crate::replication::{key_count, primary_of, short_id, state};
use crate::{Action, NodeId, Part, Sight, World};
use glasskey_drawings::{Act, Control, Scene, Story};
use glasskey_engine::replication::Step;
use glasskey_language::readable::number;

/// The least room for four cards abreast.
const WIDE: i32 = 640;

strings! {
    primary: "primary", "主节点";
    replica: "replica", "副本";
    yielding: "failing over", "正在移交";
    link_down: "link down", "连接断开";
    dialling: "dialling", "正在连接";
    handshake: "handshake", "握手中";
    loading: "loading", "正在加载";
    id(id: &str): "id     {id}", "ID     {id}";
    offset(offset: &str): "offset {offset}", "偏移量 {offset}";
    keys(keys: &str): "keys   {keys}", "键数   {keys}";
    writes_to(node: &str): "writes to {node}", "写入 {node}";
    reads_from(node: &str): "reads {node}", "读取 {node}";
    acknowledged(count: &str): "{count} acknowledged", "已确认 {count}";
    refused(count: &str): "{count} refused", "被拒绝 {count}";
    unanswered: "no reply", "没有回复";
    read(wrote: u64, read: u64): "wrote {wrote}, read {read}", "写 {wrote}，读到 {read}";
    stale(stale: usize, all: usize): "stale: {stale} of {all}", "旧数据 {stale} / {all}";
    waited(count: i64, millis: i64): "{count} of 2 in {millis} ms", "{count}/2，{millis} 毫秒";
    resyncs(partial: usize, full: usize): "resyncs: {partial} partial, {full} full", "重同步：部分 {partial} 次，全量 {full} 次";
    backlog: "Backlog", "积压缓冲区";
    target: "Clients write to", "客户端写入";
    care: "Reader waits with", "reader 的等待方式";
    nothing: "nothing", "不等待";
    follows: "The picked server follows", "所选服务器跟随";
    no_one: "no one", "NO ONE";
    caption: "An offset counts the bytes of one history, which its id names. Real engines speak Redis's protocol here, but links are slow, an RDB file takes no longer than any other message, and repl-timeout is 4 s where Redis has 60. Nothing promotes a replica unless you do.",
        "偏移量是一段历史的字节数，复制 ID 是这段历史的名字。这里是真实的引擎在使用 Redis 的协议，但链路很慢，RDB 文件的传输不比其他消息更久，repl-timeout 是 4 秒（Redis 默认 60 秒）。除非你动手，否则没有副本会被提升。";
}

/// The size of a card, each node's centre, and the map's height.
fn layout(room: i32, has_reader: bool) -> (Point, [Point; 6], i32) {
    let mut centres = [(0, 0); 6];
    if room >= WIDE {
        let (card, inset) = ((124, 70), 66 + (room - 1_100).max(0) / 2);
        let x = |column: i32| inset + column * (room - 2 * inset) / 3;
        let [top, middle, bottom] = [40, 120, 200];
        [centres[APP], centres[READER]] = [(x(0), if has_reader { top } else { middle }), (x(0), bottom)];
        [centres[A], centres[B], centres[C], centres[D]] = [(x(1), middle), (x(2), top), (x(2), bottom), (x(3), top)];
        return (card, centres, 250);
    }
    let (card, y) = ((120, 70), |row: i32| 39 + 118 * row);
    let (left, right) = (64 + (room - 290).max(0) / 5, room - 64 - (room - 290).max(0) / 5);
    [centres[APP], centres[READER]] = [(if has_reader { left } else { room / 2 }, y(0)), (right, y(0))];
    [centres[A], centres[B], centres[C], centres[D]] = [(room / 2, y(1)), (left, y(2)), (right, y(2)), (left, y(3))];
    (card, centres, y(3) + 48)
}

fn server(world: &World, text: Text, node: NodeId) -> Card {
    let Some(state) = state(world, node) else { return Card { node, ..Card::default() } };
    let (role, class) = match state.primary.map(|primary| primary.step) {
        _ if state.failover != "no-failover" => (text.yielding(), "gk-lit"),
        None => (text.primary(), "gk-box"),
        Some(Step::Streaming) => (text.replica(), "gk-blank"),
        Some(Step::Connecting) if state.link_error.is_none() => (text.dialling(), "gk-lit"),
        Some(Step::Waiting | Step::Connecting) => (text.link_down(), "gk-bad"),
        Some(Step::Transfer) => (text.loading(), "gk-lit"),
        Some(_) => (text.handshake(), "gk-lit"),
    };
    let (offset, keys) = (number(state.offset), number(key_count(world, node)));
    let lines = vec![text.id(short_id(&state.id)), text.offset(&offset), text.keys(&keys)];
    Card { node, role: role.into(), class, lines, ..Card::default() }
}

fn clients(lab: &Replication, world: &World, text: Text) -> Vec<Card> {
    let [acknowledged, refused] = [lab.orders.acknowledged, lab.orders.refused].map(|count| number(count as u64));
    let trouble = match app(world).fates[..lab.settled].last() {
        Some(Fate::Refused(code)) => Some(code.clone()),
        Some(Fate::Unanswered) => Some(text.unanswered().into()),
        _ => None,
    };
    let class = if trouble.is_some() { "gk-bad" } else { "gk-grey" };
    let lines = [text.acknowledged(&acknowledged), text.refused(&refused)].into_iter().chain(trouble).collect();
    let role = text.writes_to(&world.nodes[target(world)].name);
    let mut cards = vec![Card { node: APP, role, class, lines, ..Card::default() }];
    if let Some(tally) = reader(world).map(|reader| &reader.tally) {
        let lines = [
            tally.last.map(|(read, wrote)| text.read(wrote, read)),
            Some(text.stale(tally.stale, tally.stale + tally.fresh)),
            tally.wait.map(|(count, millis)| text.waited(count, millis)),
        ];
        let class = if tally.last.is_some_and(|(read, wrote)| read != wrote) { "gk-bad" } else { "gk-grey" };
        let (role, lines) = (text.reads_from(&world.nodes[C].name), lines.into_iter().flatten().collect());
        cards.push(Card { node: READER, role, class, lines, ..Card::default() });
    }
    cards
}

fn controls(world: &World, text: Text, source: NodeId, picked: Option<NodeId>) -> Vec<Control> {
    let setting = |name| world.nodes[source].context().map_or(-1, |cx| cx.settings.number(name));
    let sizes = [("16 KiB", SMALL_BACKLOG), ("64 KiB", 64 << 10), ("1 MiB", 1 << 20)];
    let names = SERVERS.map(|id| (&*world.nodes[id].name, id as i64));
    let mut controls = vec![
        knob(text.backlog(), "backlog", &sizes, setting("repl-backlog-size")),
        knob("min-replicas-to-write", "replicas", &[("0", 0), ("1", 1), ("2", 2)], setting("min-replicas-to-write")),
        knob(text.target(), "target", &names, target(world) as i64),
    ];
    let cares = [(text.nothing(), 0), ("WAIT", 1), ("WAITAOF", 2)];
    controls.extend(reader(world).map(|reader| knob(text.care(), "care", &cares, reader.care as i64)));
    controls.push(Control::Button("FAILOVER".into(), Act::Do(Action::run(source, "FAILOVER TIMEOUT 5000"))));
    if let Some(node) = picked {
        let primaries: Vec<_> = [None].into_iter().chain(SERVERS.map(Some)).filter(|&id| id != Some(node)).collect();
        let option = |primary: &Option<NodeId>| {
            let address = primary.map_or("NO ONE".into(), |id| ip(id) + " 6379");
            let name = primary.map_or(text.no_one(), |id| &world.nodes[id].name);
            (name.into(), Act::Do(Action::run(node, &format!("REPLICAOF {address}"))))
        };
        let current = primaries.iter().position(|&id| id == primary_of(world, node)).unwrap_or(usize::MAX);
        controls.push(Control::Choice(text.follows(), primaries.iter().map(option).collect(), current));
    }
    controls
}

pub fn story(lab: &Replication, world: &World, sight: Sight) -> Story {
    let text = Text(sight.language);
    let (size, centres, height) = layout(sight.room, reader(world).is_some());
    let cards = SERVERS.into_iter().map(|id| server(world, text, id)).chain(clients(lab, world, text));
    let cards: Vec<_> = cards.map(|card| Card { centre: centres[card.node], ..card }).collect();
    let arrows: Vec<_> = SERVERS.into_iter().filter_map(|id| Some((primary_of(world, id)?, id))).collect();
    let mut scene = Scene { width: sight.room, height: height + ruler::height(sight.room), ..Scene::default() };
    let mut outline = Vec::new();
    Map { cards: &cards, size, arrows: &arrows }.draw(world, sight, &mut scene, &mut outline);

    let is_running = |&id: &NodeId| world.nodes.get(id).is_some_and(|node| node.engine.is_some());
    let picked = if let Some(Part::Node(id)) = sight.picked { Some(id).filter(is_running) } else { None };
    let source = picked.into_iter().chain([target(world)]).chain(SERVERS).find(is_running);
    let source = head(world, source.unwrap_or(A));
    scene.sprites.push(ruler::draw(world, sight, source, height, &mut outline));
    Story {
        title: super::Text(sight.language).title(),
        tint: "list",
        facts: vec![text.resyncs(lab.observer.partial, lab.observer.full)],
        scene,
        outline,
        caption: text.caption().into(),
        legend: [map::legend(sight.language, &[Traffic::Client, Traffic::Data]), ruler::legend(sight.language)]
            .concat(),
        controls: controls(world, text, source, picked),
        ..Story::default()
    }
}
