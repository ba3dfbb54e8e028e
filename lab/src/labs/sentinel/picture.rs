//! The Sentinel lab's picture: a map on which each card says what that node believes, and the board.

use super::discovery::Discovery;
use super::{APP, FIRST_SENTINEL, GROUP, SERVERS, Watch, belief, beliefs, board, quorum, state, upstream};
use crate::app::App;
use crate::map::{self, Card, Map, Point};
use crate::network::Traffic;
use crate::sentinel::{HESITATION, Phase, seconds};
use crate::{Action, NodeId, Sight, World};
use glasskey_drawings::{Act, Control, Scene, Story};
use glasskey_language::readable::number;

strings! {
    caption(down_after: &str, timeout: &str): "Each card shows what that node believes. down-after-milliseconds is {down_after} s and failover-timeout {timeout} s, where Redis's defaults are 30 s and 180 s. Links are slow so that messages can be seen; to make up for it, a sentinel waits a moment before it stands for election. The app asks again only when a write fails; a better client also listens for +switch-master.",
        "每张卡片显示该节点自己的看法。down-after-milliseconds 是 {down_after} 秒，failover-timeout 是 {timeout} 秒，而 Redis 的默认值是 30 秒和 180 秒。为了能看清消息，链路很慢；作为补偿，哨兵在竞选前会随机等待片刻。应用只在写入失败时才重新询问；更好的客户端还会监听 +switch-master。";
    partitioned(primary: &str): "The network splits: {primary}, s1 and the app are on one side, and the rest on the other.", "网络分区：{primary}、s1 和应用在一边，其余节点在另一边。";
    primary_of(primary: &str, epoch: i64): "primary {primary}, epoch {epoch}", "主节点 {primary}，纪元 {epoch}";
    acknowledged(count: &str): "{count} acknowledged", "{count} 次写入已确认";
    failed(count: &str): "{count} failed", "{count} 次失败";
    lost(count: &str): "{count} lost", "{count} 次丢失";

    watching: "watching", "监控中";
    idle: "watches nothing", "未监控";
    subjectively: "sdown", "主观下线";
    objectively: "odown", "客观下线";
    candidate: "candidate", "候选者";
    leader: "leader", "领导者";
    names(primary: &str): "primary {primary}", "主节点 {primary}";
    silent(primary: &str, seconds: &str): "{primary} mute {seconds}s", "{primary} 沉默{seconds}秒";
    down(primary: &str): "{primary} is down", "{primary} 已下线";
    epoch(epoch: i64): "epoch {epoch}", "纪元 {epoch}";
    vote(epoch: i64, vote: &str): "epoch {epoch}, vote {vote}", "纪元 {epoch}，投 {vote}";

    primary: "primary", "主节点";
    replica: "replica", "副本";
    offset(offset: &str): "offset {offset}", "偏移量 {offset}";
    keys(count: &str): "keys {count}", "键 {count}";
    deposed: "but deposed", "但已被取代";
    follows(primary: &str): "follows {primary}", "复制 {primary}";
    seeks(primary: &str): "dials {primary}", "正在连接 {primary}";
    client: "client", "客户端";
    writes(primary: &str): "writes to {primary}", "写入 {primary}";
    asks: "asks a sentinel", "正在询问哨兵";

    sentinels: "Sentinels", "哨兵数";
    quorum: "Quorum", "法定人数";
    standing: "Candidates stand", "候选者竞选";
    staggered: "after a random wait", "随机等待后";
    at_once: "at once", "立即";
    kill: "Kill the primary", "杀死主节点";
    partition: "Split the network", "制造网络分区";
    repair: "Repair everything", "全部修复";
}

const CARD_HEIGHT: i32 = 54;
/// Centres, in hundredths of the space that they can move in: the servers, the application, and then the sentinels.
const ROUND: [Point; 4] = [(50, 58), (17, 86), (83, 86), (50, 100)];
const ROUND_OF_THREE: [Point; 3] = [(4, 24), (50, 0), (96, 24)];
const ROUND_OF_FIVE: [Point; 5] = [(0, 44), (12, 13), (50, 0), (88, 13), (100, 44)];
const TALL: [Point; 4] = [(100, 33), (100, 0), (100, 66), (100, 100)];
const TALL_OF_THREE: [Point; 3] = [(0, 12), (0, 50), (0, 88)];
const TALL_OF_FIVE: [Point; 5] = [(0, 0), (0, 25), (0, 50), (0, 75), (0, 100)];

pub fn story(watch: &Watch, world: &World, sight: Sight) -> Story {
    let (text, room, shown) = (Text(sight.language), sight.room, watch.shown(world));
    let (is_tall, is_beside) = (room < 620, room >= 1080);
    let (width, height) = match (is_tall, is_beside) {
        (true, _) => (room, 340),
        (_, true) => (room - 410, 400),
        _ => (room, 292),
    };
    let size = (if is_tall { 120 } else { 128 }, CARD_HEIGHT);
    let places: [&[Point]; 2] = match (is_tall, shown.len() > 3) {
        (true, true) => [&TALL, &TALL_OF_FIVE],
        (true, false) => [&TALL, &TALL_OF_THREE],
        (false, true) => [&ROUND, &ROUND_OF_FIVE],
        (false, false) => [&ROUND, &ROUND_OF_THREE],
    };
    let along = |share: i32, length: i32, card: i32| card / 2 + 4 + share * (length - card - 8) / 100;
    let cards = SERVERS.map(|id| server(watch, world, id, text)).into_iter().chain([app(watch, world, text)]);
    let cards = cards.chain(shown.iter().map(|&id| sentinel(world, id, text))).zip(places.concat());
    let place = |(card, (x, y))| Card { centre: (along(x, width, size.0), along(y, height, size.1)), ..card };
    let cards: Vec<_> = cards.map(place).collect();
    let arrows: Vec<_> = SERVERS.into_iter().filter_map(|id| Some((upstream(world, id)?, id))).collect();

    let (mut scene, mut outline) = (Scene { width: room, height, ..Scene::default() }, Vec::new());
    let corner = if is_beside { (width + 30, 30) } else { (0, height + 8) };
    let bottom = board::draw(watch, world, sight, corner, &mut scene, &mut outline);
    scene.height = height.max(bottom);
    Map { cards: &cards, size, arrows: &arrows }.draw(world, sight, &mut scene, &mut outline);

    let ledger = &watch.ledger;
    let timers = beliefs(world).next().map(|(_, group)| [group.settings.down_after, group.settings.failover_timeout]);
    let [down_after, timeout] = timers.unwrap_or([super::DOWN_AFTER, super::FAILOVER_TIMEOUT]).map(seconds);
    Story {
        title: super::Text(sight.language).title(),
        tint: "hash",
        facts: vec![
            text.primary_of(&world.nodes[watch.primary].name, watch.epoch),
            text.acknowledged(&number(ledger.acknowledged as u64)),
            text.failed(&number(ledger.failed as u64)),
            text.lost(&number(ledger.lost.len() as u64)),
        ],
        scene,
        caption: text.caption(&down_after, &timeout),
        legend: map::legend(sight.language, &[Traffic::Client, Traffic::Data, Traffic::Control]),
        controls: controls(watch, world, text),
        outline,
        ..Story::default()
    }
}

fn server(watch: &Watch, world: &World, node: NodeId, text: Text) -> Card {
    let Some(engine) = &world.nodes[node].engine else { return Card { node, ..Card::default() } };
    let replication = engine.replication();
    let (role, class, line) = match replication.primary {
        None if node == watch.primary
            || watch.inquiry.chosen().is_some_and(|it| it.label == world.nodes[node].name) =>
        {
            (text.primary(), "gk-box", text.keys(&number(engine.key_counts()[0])))
        }
        None => (text.primary(), "gk-bad", text.deposed().into()),
        Some(link) => {
            let name = world.find(&link.host).map_or(&link.host, |id| &world.nodes[id].name);
            let line = if upstream(world, node).is_some() { text.follows(name) } else { text.seeks(name) };
            (text.replica(), "gk-blank", line)
        }
    };
    let lines = vec![line, text.offset(&number(replication.offset))];
    Card { node, role: role.into(), class, lines, ..Card::default() }
}

fn app(watch: &Watch, world: &World, text: Text) -> Card {
    let node = &world.nodes[APP];
    let route = node.program::<App>().and_then(App::route::<Discovery>).filter(|_| node.is_up());
    let lines = route.into_iter().flat_map(|route| {
        let name = route.primary.as_ref().map(|it| world.find(&it.ip).map_or(&it.ip, |id| &world.nodes[id].name));
        let lost = text.lost(&number(watch.ledger.lost.len() as u64));
        name.map(|name| text.writes(name)).into_iter().chain([if route.is_sure { lost } else { text.asks().into() }])
    });
    Card { node: APP, role: text.client().into(), class: "gk-blank", lines: lines.collect(), ..Card::default() }
}

fn sentinel(world: &World, node: NodeId, text: Text) -> Card {
    let (Some(own), Some(group)) = (state(world, node), belief(world, node).filter(|_| world.nodes[node].is_up()))
    else {
        return Card { node, role: text.idle().into(), class: "gk-grey", ..Card::default() };
    };
    let (role, class) = match group.failover.as_ref().map(|failover| failover.phase) {
        Some(Phase::Election) => (text.candidate(), "gk-lit"),
        Some(_) => (text.leader(), "gk-good"),
        None if group.objectively_down.is_some() => (text.objectively(), "gk-bad"),
        None if group.primary.is_down => (text.subjectively(), "gk-lit gk-dashed"),
        None => (text.watching(), "gk-blank"),
    };
    let primary = group.announced();
    let health = match primary.silence(world.unix_now()) {
        _ if primary.is_down => text.down(&primary.label),
        silence @ 1_000.. => text.silent(&primary.label, &seconds(silence / 1000 * 1000)),
        _ => text.names(&primary.label),
    };
    let epoch = match group.vote.as_deref().filter(|_| group.vote_epoch == own.mind.epoch) {
        Some(id) if id == own.mind.id => text.vote(own.mind.epoch, &world.nodes[node].name),
        Some(id) => text.vote(own.mind.epoch, group.label_of(id)),
        None => text.epoch(own.mind.epoch),
    };
    Card { node, role: role.into(), class, lines: vec![health, epoch], ..Card::default() }
}

fn controls(watch: &Watch, world: &World, text: Text) -> Vec<Control> {
    let turn = |knob: &str, value| Act::Do(Action::Knob(knob.into(), value));
    let choice = |label, knob, values: &[i64], now: i64| {
        let options = values.iter().map(|&value| (value.to_string(), turn(knob, value))).collect();
        Control::Choice(label, options, values.iter().position(|&value| value == now).unwrap_or(values.len()))
    };
    let server = SERVERS.into_iter().find_map(|id| world.nodes[id].context());
    let guard = server.map_or(0, |cx| cx.settings.number("min-replicas-to-write"));
    let is_hasty = state(world, FIRST_SENTINEL).is_some_and(|own| own.mind.hesitation == 0);
    let manners = [(text.staggered(), HESITATION), (text.at_once(), 0)];
    let manners = manners.map(|(label, wait)| (label.into(), turn("hesitation", wait))).into();
    let first = beliefs(world).next().map_or(FIRST_SENTINEL, |(id, _)| id);
    vec![
        Control::Button(text.kill().into(), turn("kill", 0)),
        Control::Button(text.partition().into(), turn("partition", 0)),
        Control::Button("SENTINEL FAILOVER".into(), Act::Do(Action::run(first, &format!("SENTINEL FAILOVER {GROUP}")))),
        Control::Button(text.repair().into(), turn("repair", 0)),
        choice(text.sentinels(), "sentinels", &[3, 5], watch.count as i64),
        choice(text.quorum(), "quorum", &[1, 2, 3, 4, 5][..watch.count], quorum(world) as i64),
        choice("min-replicas-to-write", "min-replicas", &[0, 1], guard),
        Control::Choice(text.standing(), manners, is_hasty.into()),
    ]
}
