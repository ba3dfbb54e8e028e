mod failover;
mod meddling;
mod membership;
mod simulation;
mod waiting;

use super::{State, add, create, is_settled, shares, slot, view};
use crate::{Action, NodeId, Time, World};
use glasskey_protocol::format::{self, Options};
use glasskey_protocol::message::Event;
use glasskey_protocol::words;
use std::cell::Ref;

fn form(world: &mut World, size: usize, conf: &[(&str, &str)]) -> Vec<NodeId> {
    let nodes: Vec<_> = (0..size).map(|index| add(world, &format!("node{index}"), conf)).collect();
    create(world, &nodes, 3);
    assert!(is_settled(world, &nodes));
    nodes
}

/// Nodes 0 to 2 are primaries, and the rest their replicas in turn. The key `b` is node 0's, and `c` node 1's.
fn cluster(size: usize) -> World {
    let mut world = World::new(1);
    form(&mut world, size, &[]);
    world
}

fn ask(world: &mut World, node: NodeId, line: &str) -> String {
    let reply = world.call(node, &words::arguments(line.as_bytes()).unwrap());
    format::plain(&reply, Options::default()).trim().into()
}

fn type_in(world: &mut World, node: NodeId, line: &str) {
    let console = node as u32;
    world.perform(&Action::Connect { console, node, label: None });
    world.perform(&Action::Send { console, bytes: format!("{line}\r\n").into_bytes().into() });
    world.consoles.events.clear();
}

/// What each node's console has been sent, without its framing.
fn heard(world: &mut World) -> Vec<(u32, String)> {
    let outputs = world.consoles.events.drain(..).filter_map(|event| match event {
        Event::Output { client, bytes, .. } if !bytes.is_empty() => {
            let text = String::from_utf8_lossy(&bytes);
            Some((client, text.lines().filter(|line| !line.starts_with(['*', '$'])).collect::<Vec<_>>().join(" ")))
        }
        _ => None,
    });
    let mut outputs: Vec<_> = outputs.collect();
    outputs.sort();
    outputs
}

fn state(world: &World, node: NodeId) -> Ref<'_, State> {
    view(&world.nodes[node]).unwrap()
}

fn id(world: &World, node: NodeId) -> String {
    state(world, node).myself.to_string()
}

fn primary_of(world: &World, node: NodeId) -> Option<NodeId> {
    let primary = state(world, node).me().primary?;
    (0..world.nodes.len()).find(|&other| view(&world.nodes[other]).is_some_and(|it| it.myself == primary))
}

fn story(world: &World) -> String {
    let lines =
        world.log.entries.iter().map(|it| format!("{} {}\n", it.at, it.text(glasskey_language::Language::English)));
    lines.collect()
}

#[track_caller]
fn wait(world: &mut World, longest: Time, is_done: &dyn Fn(&World) -> bool) {
    let end = world.now + longest;
    while !is_done(world) {
        assert!(world.now < end, "{}", story(world));
        world.pass(50);
    }
}

#[track_caller]
fn settle(world: &mut World) {
    let nodes: Vec<_> =
        (0..world.nodes.len()).filter(|&it| world.nodes[it].is_up() && view(&world.nodes[it]).is_some()).collect();
    wait(world, 40_000, &|world| is_settled(world, &nodes));
}

fn events(world: &World, node: NodeId) -> Vec<&'static str> {
    world.log.entries.iter().filter(|entry| entry.node == Some(node)).map(|entry| entry.event).collect()
}

fn partition(world: &mut World, side: &[NodeId]) {
    for &one in side {
        (0..world.nodes.len())
            .filter(|other| !side.contains(other))
            .for_each(|other| world.perform(&Action::Cut(one, other)));
    }
}

/// The second primary claims the first's slot 3300, and moves no key.
fn take_slot(world: &mut World) {
    for step in [format!("IMPORTING {}", id(world, 0)), format!("NODE {}", id(world, 1))] {
        ask(world, 1, &format!("CLUSTER SETSLOT 3300 {step}"));
    }
    world.pass(1_000);
}

#[test]
fn slots_are_hashed_and_shared_as_in_redis() {
    assert_eq!([&b"123456789"[..], b"{123456789}x", b"foo{}{bar}"].map(slot), [0x31c3, 0x31c3, 8363]);
    assert_eq!(shares(3).collect::<Vec<_>>(), [(0, 5460), (5461, 10922), (10923, 16383)]);
}

#[test]
fn a_map_of_runs_behaves_as_a_table_of_slots() {
    let mut random = glasskey_engine::random::Random::new(3);
    let names = [None, Some(super::Name::new(&mut random)), Some(super::Name::new(&mut random))];
    let (mut runs, mut table) = (super::Slots::default(), vec![None; super::SLOTS.into()]);
    for _ in 0..300 {
        let [one, other] = [(); 2].map(|()| [0, 16_376][random.below(2)] + random.below(8) as u16);
        let (span, name) = ((one.min(other), one.max(other)), names[random.below(3)]);
        runs.set(span, name);
        table[span.0.into()..=span.1.into()].fill(name);
        let expected: Vec<_> = table.chunk_by(PartialEq::eq).map(|run| (run.len(), run[0])).collect();
        assert_eq!(
            runs.runs().map(|(span, name)| (super::slots::len(span).into(), name)).collect::<Vec<_>>(),
            expected
        );
    }
}
