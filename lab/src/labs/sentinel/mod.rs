//! A primary, two replicas, three or five sentinels, and an application that asks them where to write.

mod board;
mod discovery;
mod inquiry;
mod ledger;
mod picture;
mod scenarios;

use crate::app::App;
use crate::log::Tone;
use crate::replication::Observer;
use crate::sentinel::{Group, HESITATION, Sentinel, State};
use crate::{Action, Halt, Kind, Lab, NodeId, Purpose, Sight, Time, World};
use discovery::Discovery;
use glasskey_drawings::Story;
use glasskey_engine::replication::Step;
use inquiry::Inquiry;
use ledger::Ledger;
use std::cell::Ref;
use std::ops::Range;

const GROUP: &str = "mymaster";
const SERVERS: [NodeId; 3] = [0, 1, 2];
const APP: NodeId = 3;
const FIRST_SENTINEL: NodeId = 4;
const DOWN_AFTER: Time = 3_000;
const FAILOVER_TIMEOUT: Time = 8_000;
/// In seconds.
const MAX_LAG: &str = "2";

strings! {
    title: "Sentinel", "哨兵";
    summary: "Sentinels watch a primary, agree that it is down, elect a leader and promote a replica. Kill the primary, or cut it off, and count the cost.",
        "哨兵监控主节点，就它已下线达成一致，选出领导者并提升一个副本。杀死或隔离主节点，看看代价是什么。";
}

pub const KIND: Kind = Kind {
    name: "sentinel",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build: |world| build(world, 3, 2),
    scenarios: scenarios::ALL,
};

struct Watch {
    /// How many sentinels there are meant to be.
    count: usize,
    /// The primary of the greatest configuration epoch, which every sentinel will come to.
    primary: NodeId,
    epoch: i64,
    inquiry: Inquiry,
    ledger: Ledger,
    replication: Observer,
    /// When to make the sentinels forget those that were retired, whose last hellos must have arrived by then.
    forget_at: Option<Time>,
    /// How many writes had been lost when a scenario's second half began.
    lost_before: usize,
}

/// It has been running for some seconds, so that everyone has met.
fn build(world: &mut World, count: usize, quorum: usize) -> Box<dyn Lab> {
    let conf = [("appendonly", "yes"), ("repl-diskless-sync-delay", "0"), ("min-replicas-max-lag", MAX_LAG)];
    for id in SERVERS {
        world.add(&format!("redis-{}", id + 1), Purpose::Server, &conf, None);
        if id > 0 {
            world.call(id, &["REPLICAOF", &World::address(0, Purpose::Server).ip, "6379"]);
            world.call(id, &["CONFIG", "REWRITE"]);
        }
    }
    App::add(world, "app", Discovery::default());
    world.pass(2_000);
    (0..count).for_each(|_| add_sentinel(world, 0, quorum));
    world.pass(3_500);
    world.workload = 10;
    world.log.entries.clear();
    let (inquiry, ledger, replication) = (Inquiry::default(), Ledger::default(), Observer::brief());
    Box::new(Watch { count, primary: 0, epoch: 0, inquiry, ledger, replication, forget_at: None, lost_before: 0 })
}

fn add_sentinel(world: &mut World, primary: NodeId, quorum: usize) {
    let id = Sentinel::add(world, &format!("s{}", sentinels(world).len() + 1));
    let ip = world.nodes[primary].address.ip.clone();
    world.call(id, &["SENTINEL", "MONITOR", GROUP, &ip, "6379", &quorum.to_string()]);
    for (option, millis) in [("down-after-milliseconds", DOWN_AFTER), ("failover-timeout", FAILOVER_TIMEOUT)] {
        world.call(id, &["SENTINEL", "SET", GROUP, option, &millis.to_string()]);
    }
}

fn sentinels(world: &World) -> Range<NodeId> {
    FIRST_SENTINEL..world.nodes.len()
}

fn state(world: &World, id: NodeId) -> Option<Ref<'_, State>> {
    Some(world.nodes[id].program::<Sentinel>()?.state())
}

/// What a sentinel believes, or had saved when it went down.
fn belief(world: &World, id: NodeId) -> Option<Ref<'_, Group>> {
    Ref::filter_map(state(world, id)?, |state| state.groups.iter().find(|group| group.name == GROUP)).ok()
}

/// Of the sentinels that are up.
fn beliefs(world: &World) -> impl Iterator<Item = (NodeId, Ref<'_, Group>)> {
    sentinels(world).filter(|&id| world.nodes[id].is_up()).filter_map(|id| Some((id, belief(world, id)?)))
}

fn quorum(world: &World) -> usize {
    beliefs(world).next().map_or(2, |(_, group)| group.settings.quorum as usize)
}

/// The server whose stream this one is taking.
fn upstream(world: &World, id: NodeId) -> Option<NodeId> {
    let link = world.nodes[id].context()?.upstream()?;
    world.find(&link.host).filter(|_| link.step == Step::Streaming)
}

impl Watch {
    /// A retired sentinel is shown only if someone starts it again.
    fn shown(&self, world: &World) -> Vec<NodeId> {
        sentinels(world).filter(|&id| id < FIRST_SENTINEL + self.count || world.nodes[id].is_up()).collect()
    }

    fn resize(&mut self, world: &mut World, count: usize) {
        if count == self.count {
            return;
        }
        (self.count, self.forget_at) = (count, (count < self.count).then_some(world.now + 1_000));
        let hesitation = state(world, FIRST_SENTINEL).map_or(HESITATION, |state| state.mind.hesitation);
        for id in FIRST_SENTINEL + 3..FIRST_SENTINEL + 5 {
            if id == world.nodes.len() {
                add_sentinel(world, self.primary, count / 2 + 1);
            }
            world.perform(&if count == 5 { Action::Start(id) } else { Action::Halt(id, Halt::Stop) });
        }
        self.turn(world, "hesitation", hesitation);
        self.turn(world, "quorum", count as i64 / 2 + 1);
    }

    /// Leaves the primary with the application and the first sentinel.
    fn partition(&self, world: &mut World) {
        let minority = [self.primary, APP, FIRST_SENTINEL];
        for other in SERVERS.into_iter().chain(self.shown(world)).filter(|id| !minority.contains(id)) {
            minority.into_iter().for_each(|one| world.network.set_cut(one, other, true, world.now));
        }
        let primary = world.nodes[self.primary].name.clone();
        world.note(None, "cut", Tone::Action, &|language| picture::Text(language).partitioned(&primary));
    }
}

fn run_on(world: &mut World, nodes: impl IntoIterator<Item = NodeId>, line: &str) {
    for id in nodes {
        if world.nodes[id].is_up() {
            world.run(id, line);
        }
    }
}

impl Lab for Watch {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        match knob {
            "sentinels" => self.resize(world, if value > 3 { 5 } else { 3 }),
            "quorum" => run_on(world, sentinels(world), &format!("SENTINEL SET {GROUP} quorum {}", value.clamp(1, 5))),
            "min-replicas" => {
                run_on(world, SERVERS, &format!("CONFIG SET min-replicas-to-write {}", value.clamp(0, 2)));
                SERVERS.into_iter().for_each(|id| _ = world.call(id, &["CONFIG", "REWRITE"]));
            }
            "hesitation" => {
                let all = world.nodes.iter_mut().filter_map(|node| node.program_mut::<Sentinel>());
                all.for_each(|sentinel| sentinel.set_hesitation(value.clamp(0, HESITATION)));
            }
            "kill" => world.perform(&Action::Halt(self.primary, Halt::Kill)),
            "partition" => self.partition(world),
            "repair" => {
                world.perform(&Action::HealAll);
                (0..FIRST_SENTINEL + self.count).for_each(|id| world.perform(&Action::Start(id)));
            }
            _ => {}
        }
    }

    fn observe(&mut self, world: &mut World) {
        if self.forget_at.take_if(|at| *at <= world.now).is_some() {
            run_on(world, sentinels(world), &format!("SENTINEL RESET {GROUP}"));
        }
        let newer = beliefs(world).filter(|(_, group)| group.config_epoch > self.epoch);
        let newest = newer.map(|(_, group)| (group.config_epoch, world.find(&group.announced().address.ip))).max();
        if let Some((epoch, Some(primary))) = newest {
            self.inquiry.close(self.primary, epoch);
            (self.epoch, self.primary) = (epoch, primary);
        }
        self.replication.observe(world);
        self.inquiry.follow(world, self.primary);
        self.ledger.follow(world, self.primary);
    }

    fn deadline(&self) -> Option<Time> {
        self.forget_at
    }
}

#[cfg(test)]
mod tests;
