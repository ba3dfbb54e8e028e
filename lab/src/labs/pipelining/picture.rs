//! Each lane as a map, and under it the same journeys against time.

use super::{LANES, MOST_COMMANDS, Pipelining, millis, racer};
use crate::map::{self, Card, Map};
use crate::network::Traffic;
use crate::plot::{knob, ticks};
use crate::{Action, Sight, Time, World};
use glasskey_drawings::{Act, Control, Scene, Sprite, Story};
use glasskey_language::readable::number;

const LANE: i32 = 196;
const CARD: (i32, i32) = (116, 54);
/// Where a lane's diagram has its client's line and its server's.
const RAILS: [i32; 2] = [106, 166];
const GUTTER: i32 = 48;

strings! {
    one_by_one: "One by one", "逐条发送";
    batches(batch: usize): "Pipelined, {batch} at a time", "管道发送，每批 {batch} 条";
    replies(done: usize, total: usize): "{done} of {total} replies", "回复 {done} / {total}";
    trips(trips: usize): "round trips: {trips}", "往返 {trips} 次";
    ran(count: &str): "{count} commands run", "已执行 {count} 条";
    client: "client", "客户端";
    server: "server", "服务器";
    round_trip(millis: u32): "round trip {millis} ms", "往返 {millis} 毫秒";
    faster(whole: Time, tenths: Time): "pipelined is {whole}.{tenths} times as fast", "管道快 {whole}.{tenths} 倍";
    again: "Race again", "再比一次";
    commands: "Commands", "命令数";
    batch: "Batch", "每批";
    all: "all", "全部";
    delay: "Each way", "单程延迟";
    caption: "Time runs to the right, and each slanted line is one packet. Here a command takes no time to run and a batch fits in one packet; a real INCR takes about a microsecond, and a real link in a data centre under a millisecond.",
        "时间向右流逝，每条斜线是一个数据包。这里执行命令不花时间，一批命令总能装进一个包；真实的 INCR 约需一微秒，数据中心内的真实链路不到一毫秒。";
}

pub fn story(lab: &Pipelining, world: &World, sight: Sight) -> Story {
    let text = Text(sight.language);
    let (mut scene, mut outline) = (Scene { width: sight.room, height: 2 * LANE + 8, ..Scene::default() }, Vec::new());
    let delay = world.network.link(LANES[0][0], LANES[0][1]).delay;
    let last = lab.hops.values().map(|hop| hop.arrives - lab.began).max().unwrap_or(0);
    let span = last.max(2 * Time::from(delay) * lab.commands as Time).max(1);
    for (lane, [client, server]) in LANES.into_iter().enumerate() {
        let (top, racer) = (lane as i32 * (LANE + 8), racer(world, lane));
        let heading = if lane == 0 { text.one_by_one().into() } else { text.batches(lab.batch.min(lab.commands)) };
        let mut sprite = diagram(lab, world, sight, lane, span);
        sprite.y = top;
        sprite.text("gk-heading gk-start", (4, 10), &heading);
        scene.sprites.push(sprite);
        outline.push(heading);
        let ran = world.nodes[server]
            .context()
            .map(|cx| text.ran(&number(cx.stats.commands.saturating_sub(lab.ran_before[lane]))));
        let lines = vec![text.replies(racer.replies.len(), racer.total), text.trips(racer.trips)];
        let (y, class) = (top + 26 + CARD.1 / 2, if racer.took.is_some() { "gk-good" } else { "gk-blank" });
        let cards = [
            Card { node: client, centre: (4 + CARD.0 / 2, y), class, lines, ..Card::default() },
            Card {
                node: server,
                centre: (sight.room - 4 - CARD.0 / 2, y),
                class: "gk-box",
                lines: ran.into_iter().collect(),
                ..Card::default()
            },
        ];
        Map { cards: &cards, size: CARD, arrows: &[] }.draw(world, sight, &mut scene, &mut outline);
    }
    let tenths = racer(world, 0).took.zip(racer(world, 1).took).map(|(slow, fast)| slow * 10 / fast.max(1));
    // Over different links, the two times say nothing about pipelining.
    let is_fair = delay == world.network.link(LANES[1][0], LANES[1][1]).delay;
    let facts = [text.round_trip(2 * delay)].into_iter().chain(tenths.map(|it| text.faster(it / 10, it % 10)));
    let batches = [("2", 2), ("5", 5), ("10", 10), (text.all(), MOST_COMMANDS)];
    Story {
        title: super::Text(sight.language).title(),
        tint: "string",
        facts: facts.filter(|_| is_fair).collect(),
        scene,
        outline,
        caption: text.caption().into(),
        legend: map::legend(sight.language, &[Traffic::Client]),
        controls: vec![
            Control::Button(text.again().into(), Act::Do(Action::Knob("race".into(), 0))),
            knob(text.commands(), "commands", &[("5", 5), ("20", 20), ("100", 100)], lab.commands as i64),
            knob(text.batch(), "batch", &batches, lab.batch as i64),
            knob(text.delay(), "delay", &[("1 ms", 1), ("25 ms", 25), ("150 ms", 150), ("400 ms", 400)], delay.into()),
        ],
        ..Story::default()
    }
}

fn diagram(lab: &Pipelining, world: &World, sight: Sight, lane: usize, span: Time) -> Sprite {
    let (text, right, now) = (Text(sight.language), sight.room - 12, world.now);
    let x = |when: Time| GUTTER + ((when - lab.began).min(span) * Time::from(right - GUTTER) / span) as i32;
    let mut sprite = Sprite::new(format!("lane {lane}"), 0, 0);
    sprite.class = "gk-message";
    for (y, name) in RAILS.into_iter().zip([text.client(), text.server()]) {
        sprite.text("gk-note gk-end", (GUTTER - 6, y), name);
        sprite.line("gk-thin", (GUTTER, y), (right, y));
    }
    for tick in ticks(span, Time::from(right - GUTTER) / 70).filter(|&tick| x(lab.began + tick) < right - 16) {
        sprite.line("gk-rule", (x(lab.began + tick), RAILS[0]), (x(lab.began + tick), RAILS[1] + 4));
        sprite.text("gk-note", (x(lab.began + tick), RAILS[1] + 13), format!("{} ms", millis(tick)));
    }
    let mut paths = [String::new(), String::new()];
    for hop in lab.hops.values() {
        let Some(side) = LANES[lane].iter().position(|&node| node == hop.from) else { continue };
        let (reached, whole) = (hop.arrives.min(now), (hop.arrives - hop.sent).max(1));
        let drop = (Time::from(RAILS[1 - side] - RAILS[side]) * (reached - hop.sent) / whole) as i32;
        paths[side] += &format!("M{} {}L{} {}", x(hop.sent), RAILS[side], x(reached), RAILS[side] + drop);
    }
    let [requests, replies] = paths;
    let racer = racer(world, lane);
    sprite.path(if racer.batch > 1 { "gk-coloured gk-heavy" } else { "gk-coloured" }, requests);
    sprite.path(if racer.batch > 1 { "gk-thin gk-heavy" } else { "gk-thin" }, replies);
    if let Some(took) = racer.took {
        let end = x(lab.began + took);
        sprite.dot("gk-lit", (end, RAILS[0]), 4);
        sprite.text("gk-marked gk-bold", (end.min(right - 24), RAILS[0] - 13), format!("{} ms", millis(took)));
    }
    sprite
}
