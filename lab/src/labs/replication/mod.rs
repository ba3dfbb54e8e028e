//! A primary, two replicas and a replica's replica, with an application that writes and a client that reads back.

mod clients;
mod picture;
mod ruler;
mod scenarios;
#[cfg(test)]
mod tests;

use crate::app::{App, Fate};
use crate::log::Tone;
use crate::replication::{Observer, primary_of};
use crate::{Kind, Lab, NodeId, Purpose, Sight, World};
use clients::{Care, Finder, Reader};
use glasskey_drawings::Story;

const A: NodeId = 0;
const B: NodeId = 1;
const C: NodeId = 2;
const D: NodeId = 3;
const SERVERS: [NodeId; 4] = [A, B, C, D];
const APP: NodeId = 4;
/// Only some scenarios have it.
const READER: NodeId = 5;

/// Redis's least.
const SMALL_BACKLOG: i64 = 16 << 10;
/// With this many bytes in an order, four orders a second fill that backlog in about fourteen seconds.
const ORDER_SIZE: usize = 250;
const WORKLOAD: u32 = 4;
const DELAY: u32 = 300;
/// Far shorter than Redis's own, which are for nobody to watch.
const TIMES: [(&str, &str); 3] =
    [("repl-timeout", "4"), ("repl-ping-replica-period", "2"), ("min-replicas-max-lag", "2")];

strings! {
    configured(name: &str, value: &str): "CONFIG SET {name} {value}, on each of the four servers: settings are not replicated.",
        "在四台服务器上分别执行 CONFIG SET {name} {value}：配置不会被复制。";
    title: "Replication", "主从复制";
    summary: "Replicas follow one stream of writes. Cut a link for a moment or for long, slow one down, or kill the primary.",
        "副本跟随同一条写入流。试试短暂或长时间切断链路、让链路变慢，或者杀死主节点。";
}

pub const KIND: Kind = Kind {
    name: "replication",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build: with_reader,
    scenarios: scenarios::ALL,
};

/// What has become of the application's orders.
#[derive(Clone, Copy, Default)]
struct Orders {
    acknowledged: usize,
    refused: usize,
}

#[derive(Default)]
struct Replication {
    observer: Observer,
    orders: Orders,
    /// How many fates those count.
    settled: usize,
}

fn ip(node: NodeId) -> String {
    World::address(node, Purpose::Server).ip
}

fn build(world: &mut World, settings: &[(&str, &str)]) -> Box<dyn Lab> {
    build_as(world, [None, Some(A), Some(A), Some(B)], settings)
}

/// The servers begin in step with these primaries, and each has these settings too.
fn build_as(world: &mut World, primaries: [Option<NodeId>; 4], settings: &[(&str, &str)]) -> Box<dyn Lab> {
    world.network.delay = 0;
    for (name, primary) in ["A", "B", "C", "D"].into_iter().zip(primaries) {
        let (primary, backlog) = (primary.map(|id| format!("{} 6379", ip(id))), SMALL_BACKLOG.to_string());
        let mut conf = [&TIMES[..], &[("repl-backlog-size", &backlog)], settings].concat();
        conf.extend(primary.as_deref().map(|address| ("replicaof", address)));
        world.add(name, Purpose::Server, &conf, None);
        world.pass(12);
    }
    (world.network.delay, world.workload) = (DELAY, WORKLOAD);
    for [primary, replica] in [[A, B], [A, C], [B, D]] {
        world.network.set_delay(primary, replica, DELAY);
    }
    App::add(world, "app", Finder::new(World::address(A, Purpose::Server)));
    world.with(APP, |app: &mut App, _| app.value = format!("{:.<ORDER_SIZE$}", "paid"));
    let mut lab = Box::<Replication>::default();
    lab.observe(world);
    lab
}

fn with_reader(world: &mut World) -> Box<dyn Lab> {
    let lab = build(world, &[]);
    let [primary, replica] = [A, C].map(|id| World::address(id, Purpose::Server));
    world.add("reader", Purpose::Client, &[], Some(Box::new(Reader::new(primary, replica))));
    lab
}

fn app(world: &World) -> &App {
    world.nodes[APP].program().expect("the application's node")
}

fn reader(world: &World) -> Option<&Reader> {
    world.nodes.get(READER)?.program()
}

/// The server that the application writes to.
fn target(world: &World) -> NodeId {
    app(world).route().and_then(|finder: &Finder| world.find(&finder.address.ip)).filter(|&id| id < APP).unwrap_or(A)
}

/// The first server up the chain from this one that is up and follows none that is.
fn head(world: &World, node: NodeId) -> NodeId {
    let above = |&id: &NodeId| primary_of(world, id).filter(|&id| world.nodes[id].engine.is_some());
    std::iter::successors(Some(node), above).take(SERVERS.len()).last().unwrap_or(node)
}

/// Changes a setting on every server, and in its file.
fn configure(world: &mut World, name: &str, value: &str) {
    world.note(None, "conf", Tone::Action, &|language| Text(language).configured(name, value));
    for id in SERVERS {
        world.nodes[id].edit_conf(name, value);
        world.call(id, &["CONFIG", "SET", name, value]);
    }
}

impl Lab for Replication {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        match knob {
            "backlog" => configure(world, "repl-backlog-size", &value.clamp(SMALL_BACKLOG, 1 << 20).to_string()),
            "replicas" => configure(world, "min-replicas-to-write", &value.clamp(0, 3).to_string()),
            "target" => {
                let address = World::address(value.clamp(0, D as i64) as NodeId, Purpose::Server);
                world.with(APP, |app: &mut App, _| app.set_route(Finder::new(address.clone())));
                if reader(world).is_some() {
                    world.with(READER, |reader: &mut Reader, _| reader.finder.address = address.clone());
                }
            }
            "care" if reader(world).is_some() => {
                let care = [Care::None, Care::Wait, Care::WaitAof][value.clamp(0, 2) as usize];
                if care == Care::WaitAof {
                    configure(world, "appendonly", "yes");
                }
                world.with(READER, |reader: &mut Reader, io| reader.change_care(io, care));
            }
            _ => {}
        }
    }

    fn observe(&mut self, world: &mut World) {
        self.observer.observe(world);
        for fate in app(world).fates[self.settled..].iter().take_while(|fate| **fate != Fate::Pending) {
            self.settled += 1;
            self.orders.acknowledged += usize::from(matches!(fate, Fate::Acknowledged { .. }));
            self.orders.refused += usize::from(matches!(fate, Fate::Refused(_)));
        }
    }
}
