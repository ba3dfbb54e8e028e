//! Starting nodes, and forming a cluster of them.

use super::bus::Bus;
use super::{Health, SLOTS, Span, State, view};
use crate::{NodeId, Purpose, Time, World};

/// The `cluster-node-timeout` that a node has unless its settings give another. Redis's is 15 seconds.
pub const NODE_TIMEOUT: Time = 3_000;
/// Forming takes a few seconds, unless a link is cut.
const LONGEST_WAIT: Time = 30_000;

/// Starts a node that has met nobody and has no slots.
pub fn add(world: &mut World, name: &str, conf: &[(&str, &str)]) -> NodeId {
    let timeout = NODE_TIMEOUT.to_string();
    let mut conf = conf.to_vec();
    for usual in [("cluster-enabled", "yes"), ("cluster-node-timeout", &timeout)] {
        if conf.iter().all(|&(name, _)| name != usual.0) {
            conf.push(usual);
        }
    }
    let bus = Bus::new(State::new(world.random.fork()));
    world.add(name, Purpose::Server, &conf, Some(Box::new(bus)))
}

/// The slots in so many even shares, rounded as redis-cli rounds them.
pub fn shares(count: usize) -> impl Iterator<Item = Span> {
    let edge = move |index: usize| ((2 * index * usize::from(SLOTS) + count) / (2 * count)) as u16;
    (0..count).map(move |index| (edge(index), edge(index + 1) - 1))
}

/// Whether these nodes are all up and serving, agree on every slot and role, and have their replicas linked.
pub fn is_settled(world: &World, nodes: &[NodeId]) -> bool {
    let Some(views) = nodes.iter().map(|&id| view(&world.nodes[id])).collect::<Option<Vec<_>>>() else { return false };
    let agree = |one: &State, other: &State| {
        let seen = one.members.get(&other.myself);
        one.owners == other.owners && seen.is_some_and(|it| it.health == Health::Ok && it.primary == other.me().primary)
    };
    nodes.iter().all(|&id| world.nodes[id].context().is_some_and(|cx| !cx.is_cut_off()))
        && views.iter().all(|one| one.is_ok() && views.iter().all(|other| agree(one, other)))
}

fn wait(world: &mut World, is_done: &dyn Fn(&World) -> bool) {
    let end = world.now + LONGEST_WAIT;
    while world.now < end && !is_done(world) {
        world.pass(100);
    }
}

/// Forms a cluster of new nodes with the commands that `redis-cli --cluster create` sends. The first `primaries` share
/// the slots, and the rest are their replicas in turn. Virtual time passes until it [`is_settled`].
pub fn create(world: &mut World, nodes: &[NodeId], primaries: usize) {
    for (&id, (first, last)) in nodes.iter().zip(shares(primaries)) {
        world.call(id, &["CLUSTER", "ADDSLOTSRANGE", &first.to_string(), &last.to_string()]);
    }
    let first = world.nodes[nodes[0]].address.clone();
    for (index, &id) in nodes.iter().enumerate() {
        world.call(id, &["CLUSTER", "SET-CONFIG-EPOCH", &(index + 1).to_string()]);
        if index > 0 {
            world.call(id, &["CLUSTER", "MEET", &first.ip, &first.port.to_string()]);
        }
    }
    let names: Vec<_> = nodes.iter().filter_map(|&id| Some(view(&world.nodes[id])?.myself)).collect();
    let knows_all = |state: &State| names.iter().all(|name| state.members.contains_key(name));
    wait(world, &|world| nodes.iter().filter_map(|&id| view(&world.nodes[id])).all(|state| knows_all(&state)));
    for (&id, primary) in nodes[primaries..].iter().zip(names[..primaries].iter().cycle()) {
        world.call(id, &["CLUSTER", "REPLICATE", &primary.to_string()]);
    }
    wait(world, &|world| is_settled(world, nodes));
}
