//! Three shards, each a primary and a replica, with an application that must find its keys among them.

mod admin;
mod bars;
mod mover;
mod picture;
mod router;
mod scenarios;
#[cfg(test)]
mod tests;

use crate::app::App;
use crate::cluster::{self, State};
use crate::replication::Observer;
use crate::{Kind, Lab, NodeId, Purpose, Sight, Time, World};
use glasskey_drawings::Story;
use mover::Mover;
use router::Router;
use std::cell::Ref;

/// Each shard's first primary and first replica. The last is added later.
const SHARDS: [[NodeId; 2]; 4] = [[0, 3], [1, 4], [2, 5], [8, 9]];
const APP: NodeId = 6;
const TOOL: NodeId = 7;
/// The application's keys come too fast to read, so one is kept on show for this long.
const ON_SHOW: Time = 2_500;

strings! {
    title: "Cluster", "集群";
    summary: "Every key belongs to one of 16,384 slots, and every slot to one primary. Crash a primary, or add one and move slots to it.",
        "每个键属于 16,384 个槽之一，每个槽属于一个主节点。试着让一个主节点崩溃，或者添加一个并把槽迁移给它。";
}

pub const KIND: Kind = Kind {
    name: "cluster",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build,
    scenarios: scenarios::ALL,
};

struct Shards {
    replication: Observer,
    /// The key whose slot is pointed at, and until when.
    key: (Vec<u8>, Time),
    /// The new shard's replica has yet to be told so.
    is_joining: bool,
}

fn build(world: &mut World) -> Box<dyn Lab> {
    let nodes: Vec<_> = (1..=APP).map(|number| cluster::add(world, &format!("node-{number}"), &[])).collect();
    cluster::create(world, &nodes, 3);
    world.log.entries.clear();
    App::add(world, "app", Router::new(nodes.iter().map(|&id| world.nodes[id].address.clone()).collect()));
    world.add("redis-cli", Purpose::Client, &[], Some(Box::new(Mover::default())));
    world.workload = 3;
    Box::new(Shards { replication: Observer::brief(), key: (Vec::new(), 0), is_joining: false })
}

fn app(world: &World) -> &App {
    world.nodes[APP].program().expect("the application writes")
}

fn router(world: &World) -> &Router {
    app(world).route().expect("the application knows of slots")
}

fn mover(world: &World) -> &Mover {
    world.nodes[TOOL].program().expect("the tool moves slots")
}

/// Each server that is up, with what it believes.
fn views(world: &World) -> impl Iterator<Item = (NodeId, Ref<'_, State>)> {
    world
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| node.is_up())
        .filter_map(|(id, node)| Some((id, cluster::view(node)?)))
}

impl Lab for Shards {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        match knob {
            "add" => self.is_joining |= admin::add_shard(world),
            "rebalance" => admin::rebalance(world),
            "move" => {
                self.key.1 = self.key.1.max(world.now + 4 * ON_SHOW);
                admin::move_slot(world, cluster::slot(&self.key.0));
            }
            "map" => {
                let router = world.nodes[APP].program_mut::<App>().and_then(App::route_mut::<Router>);
                router.into_iter().for_each(|router| router.set_learning(value != 0));
            }
            _ => {}
        }
    }

    fn observe(&mut self, world: &mut World) {
        self.replication.observe(world);
        self.is_joining = self.is_joining && !admin::attach_replica(world);
        let latest = app(world).fates.len();
        if world.now >= self.key.1 && latest > 0 {
            self.key = (crate::app::order_key(latest).into(), world.now + ON_SHOW);
        }
    }
}
