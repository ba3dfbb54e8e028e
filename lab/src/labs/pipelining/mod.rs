//! Two clients race through the same commands, one by one and pipelined, each against a server of its own.

mod picture;
mod racer;
mod scenarios;

use crate::log::Tone;
use crate::network::{Payload, Traffic};
use crate::{Action, Kind, Lab, NodeId, Purpose, Sight, Time, World};
use glasskey_drawings::Story;
use glasskey_language::readable::number;
use racer::Racer;
use std::collections::BTreeMap;

/// Each lane's client and server.
const LANES: [[NodeId; 2]; 2] = [[0, 1], [2, 3]];
const MOST_COMMANDS: i64 = 100;
/// While the workload is on, another race begins this long after the last.
const REST: Time = 4_000;

strings! {
    title: "Pipelining", "管道";
    summary: "The same commands, one by one and pipelined. Redis runs them just as fast: the difference is all waiting.",
        "同样的命令，逐条发送与管道发送。Redis 执行得一样快，差别全在等待上。";
    began(count: usize): "Each client has {count} INCR commands to send.", "每个客户端有 {count} 条 INCR 命令要发送。";
    finished(client: &str, millis: &str, trips: usize): "{client} is done after {millis} ms. Round trips: {trips}.",
        "{client} 用了 {millis} 毫秒完成，往返 {trips} 次。";
    broken(client: &str, done: usize, unknown: usize): "{client} lost its connection after {done} replies. It cannot know whether the {unknown} unanswered ran.",
        "{client} 在收到 {done} 条回复后断开了连接。它无法知道未得到回复的 {unknown} 条是否已执行。";
}

pub const KIND: Kind = Kind {
    name: "pipelining",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build: |world| {
        world.workload = 1;
        let mut lab = build(world);
        lab.turn(world, "race", 0);
        lab
    },
    scenarios: scenarios::ALL,
};

/// A packet of this race, as the diagram shows it.
struct Hop {
    from: NodeId,
    sent: Time,
    arrives: Time,
}

struct Pipelining {
    commands: usize,
    batch: usize,
    began: Time,
    /// How many commands each lane's server had run by then.
    ran_before: [u64; 2],
    /// By the packet's serial number.
    hops: BTreeMap<u64, Hop>,
    next_race: Option<Time>,
}

fn build(world: &mut World) -> Box<dyn Lab> {
    world.network.jitter = 0;
    for ([client, server], [_, id]) in [["plain", "redis-1"], ["piped", "redis-2"]].into_iter().zip(LANES) {
        world.add(client, Purpose::Client, &[], Some(Box::new(Racer::new(World::address(id, Purpose::Server)))));
        world.add(server, Purpose::Server, &[], None);
    }
    Box::new(Pipelining {
        commands: 20,
        batch: MOST_COMMANDS as usize,
        began: 0,
        ran_before: [0; 2],
        hops: BTreeMap::new(),
        next_race: None,
    })
}

fn racer(world: &World, lane: usize) -> &Racer {
    world.nodes[LANES[lane][0]].program().expect("a lane's client races")
}

fn is_over(world: &World) -> bool {
    (0..2).all(|lane| !racer(world, lane).is_racing() || !world.nodes[LANES[lane][0]].is_up())
}

impl Pipelining {
    fn race(&mut self, world: &mut World) {
        (self.began, self.next_race) = (world.now, None);
        self.hops.clear();
        world.note(None, "race", Tone::Plain, &|language| Text(language).began(self.commands));
        for ([client, server], batch) in LANES.into_iter().zip([1, self.batch]) {
            world.call(server, &["DEL", racer::KEY]);
            world.with(client, |racer: &mut Racer, io| racer.race(io, self.commands, batch));
        }
        self.ran_before = LANES.map(|[_, server]| world.nodes[server].context().map_or(0, |cx| cx.stats.commands));
    }
}

impl Lab for Pipelining {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        match knob {
            "commands" => self.commands = value.clamp(1, MOST_COMMANDS) as usize,
            "batch" => self.batch = value.clamp(1, MOST_COMMANDS) as usize,
            "delay" => {
                world.network.delay = value.clamp(1, 2_000) as u32;
                for [client, server] in LANES {
                    world.perform(&Action::Delay(client, server, world.network.delay));
                }
            }
            _ => {}
        }
        self.race(world);
    }

    fn observe(&mut self, world: &mut World) {
        if self.next_race.take_if(|due| *due <= world.now).is_some() && world.workload > 0 {
            self.race(world);
        }
        if world.workload > 0 && is_over(world) {
            self.next_race.get_or_insert(world.now + REST);
        }
        for packet in world.network.waiting() {
            self.hops.remove(&packet.serial);
        }
        let packets =
            world.network.flying().filter(|it| it.sent >= self.began && matches!(it.payload, Payload::Data(_)));
        for packet in packets.filter(|it| it.traffic == Traffic::Client) {
            self.hops.insert(packet.serial, Hop { from: packet.from, sent: packet.sent, arrives: packet.arrives });
        }
    }

    fn deadline(&self) -> Option<Time> {
        self.next_race
    }
}

fn millis(time: Time) -> String {
    number(time.unsigned_abs())
}
