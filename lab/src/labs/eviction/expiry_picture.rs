//! Each server's sessions as a grid, and how many keys each holds.

use super::expiry::{APP, Expiry, LAZY, SESSIONS, dead, removed, sessions};
use crate::map::{Card, Map, Point};
use crate::plot::Plot;
use crate::{Action, NodeId, Sight, World};
use glasskey_drawings::{Act, Control, Scene, Sprite, Story};

const CARD: Point = (122, 54);
const MAP_HEIGHT: i32 = 200;

strings! {
    title: "Expiry", "过期";
    lazy: "lazy only", "仅惰性删除";
    active: "lazy and active", "惰性加主动删除";
    holds(alive: usize, dead: usize): "{alive} alive, {dead} dead", "存活 {alive}，过期 {dead}";
    logins: "sessions that", "会话存活";
    lives: "live 2 to 6 s", "2 到 6 秒";
    held: "Keys in memory", "内存中的键";
    sessions_of(node: &str): "The sessions on {node}", "{node} 上的会话";
    removed(lazily: u64, actively: u64): "removed: {lazily} on a lookup, {actively} in the background", "已删除：访问时 {lazily} 个，后台 {actively} 个";
    alive: "Alive", "存活";
    dead: "Expired, but still in memory", "已过期，但仍在内存中";
    switch: "Active expiry on redis-1", "redis-1 的主动过期";
    off: "off", "关";
    on: "on", "开";
    caption: "No client can read an expired key on either server. Glasskey's background job takes keys from a heap ordered by time; C Redis's samples 20 keys with a TTL, ten times a second, and goes on while more than a tenth of them were dead, so a few linger there.",
        "在两台服务器上，客户端都读不到过期的键。Glasskey 的后台任务从按时间排序的堆中取键；C 版 Redis 每秒十次抽样 20 个带 TTL 的键，过期比例超过十分之一就继续，因此会有少量过期键残留。";
}

fn is_active(world: &World, server: NodeId) -> bool {
    world.nodes[server].context().is_some_and(|cx| cx.settings.expires_actively())
}

pub fn story(lab: &Expiry, world: &World, sight: Sight) -> Story {
    let (text, room, is_wide) = (Text(sight.language), sight.room, sight.room >= 600);
    let (map, half) = if is_wide { ((room * 46 / 100).min(520), room / 2 - 16) } else { (room, room - 8) };
    let (columns, top) =
        (if half >= 480 { 30 } else { 24 }, if is_wide { MAP_HEIGHT + 8 } else { 2 * MAP_HEIGHT - 40 });
    let pitch = (half / columns).min(18);
    let grid = 46 + SESSIONS as i32 / columns * pitch;
    let (mut scene, mut outline) =
        (Scene { width: room, height: top + if is_wide { grid } else { 2 * grid }, ..Scene::default() }, Vec::new());
    let map_height = if is_wide { MAP_HEIGHT } else { MAP_HEIGHT - 40 };
    let server = |node: NodeId| {
        let way = if is_active(world, node) { text.active() } else { text.lazy() };
        let holds = text.holds(sessions(world, node).filter(|&it| it == Some(true)).count(), dead(world, node));
        let lines = if world.nodes[node].is_up() { vec![way.into(), holds] } else { Vec::new() };
        Card {
            node,
            centre: (map - 4 - CARD.0 / 2, map_height * (1 + 2 * node as i32) / 4),
            class: "gk-box",
            lines,
            ..Card::default()
        }
    };
    let lines = vec![text.logins().into(), text.lives().into()];
    let app = Card { node: APP, centre: (4 + CARD.0 / 2, map_height / 2), class: "gk-blank", lines, ..Card::default() };
    Map { cards: &[server(0), server(1), app], size: CARD, arrows: &[] }.draw(world, sight, &mut scene, &mut outline);

    let lines: Vec<_> = world.nodes.iter().zip(&lab.held).map(|(node, held)| (node.name.clone(), held)).collect();
    let plot = Plot { heading: text.held(), top: (SESSIONS as u32, ""), lines: &lines, second: world.now / 1000 };
    let (origin, width) = if is_wide { ((map + 24, 0), room - map - 24) } else { ((4, map_height), half) };
    scene.sprites.push(plot.draw(origin, (width, MAP_HEIGHT)));
    for node in 0..APP {
        let (x, y) = if is_wide { (4 + node as i32 * (half + 24), top) } else { (4, top + node as i32 * grid) };
        let (mut sprite, [lazily, actively]) = (Sprite::new(format!("sessions {node}"), x, y), removed(world, node));
        sprite.class = "gk-message";
        sprite.text("gk-heading gk-start", (0, 10), text.sessions_of(&world.nodes[node].name));
        sprite.text("gk-note gk-start", (0, 27), text.removed(lazily, actively));
        outline.push([&*world.nodes[node].name, &text.removed(lazily, actively)].join(" "));
        let (mut paths, side) = ([const { String::new() }; 3], pitch - 3);
        for (nth, session) in (0..).zip(sessions(world, node)) {
            let corner = format!("M{} {}h{side}v{side}h-{side}z", nth % columns * pitch, 38 + nth / columns * pitch);
            // A dead key is struck through.
            let (kind, stroke) = session.map_or((0, false), |is_alive| (if is_alive { 1 } else { 2 }, !is_alive));
            paths[kind] += &if stroke { format!("{corner}l{side} {side}") } else { corner };
        }
        ["gk-rule", "gk-solid", "gk-bad"].into_iter().zip(paths).for_each(|(class, path)| sprite.path(class, path));
        scene.sprites.push(sprite);
    }
    let switch = (0..)
        .zip([text.off(), text.on()])
        .map(|(on, label)| (label.into(), Act::Do(Action::run(LAZY, &format!("DEBUG SET-ACTIVE-EXPIRE {on}")))));
    Story {
        title: text.title(),
        tint: "hash",
        scene,
        outline,
        caption: text.caption().into(),
        legend: vec![("gk-solid", text.alive()), ("gk-bad", text.dead())],
        controls: vec![Control::Choice(text.switch(), switch.collect(), is_active(world, LAZY).into())],
        ..Story::default()
    }
}
