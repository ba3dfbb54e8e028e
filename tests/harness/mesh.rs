//! Engines that dial each other on one virtual clock, over wires that cut their bytes at random places.

use super::{Native, Server, Session};
use glasskey_engine::random::Random;
use glasskey_engine::replication::ReplicationState;
use glasskey_engine::{ClientId, Engine, Options};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A node, which is also its port, and one of its clients.
type End = (usize, ClientId);

/// What an engine has sent on one connection.
#[derive(Default)]
struct Wire {
    /// None if a test reads it.
    to: Option<End>,
    bytes: Vec<u8>,
    closed: bool,
}

struct State {
    engines: Vec<Engine>,
    wires: BTreeMap<End, Wire>,
    isolated: Option<usize>,
    random: Random,
    now: i64,
}

#[derive(Clone)]
pub struct Mesh(Rc<RefCell<State>>);

struct Node(Mesh, usize);

impl Mesh {
    /// Node `n` is at `127.0.0.1 n`.
    pub fn start<const N: usize>(seed: u64, options: &Options) -> (Mesh, [Session; N]) {
        let mut state =
            State { engines: Vec::new(), wires: BTreeMap::new(), isolated: None, random: Random::new(seed), now: 0 };
        for node in 0..N {
            let native = Native::new(Options { seed: node as u32, ..options.clone() });
            let mut engine = Rc::into_inner(native.engine).expect("one owner").into_inner();
            engine.allow_dialling();
            engine.configure("port", &node.to_string()).expect("a port");
            state.now = native.now;
            state.engines.push(engine);
        }
        let mesh = Mesh(Rc::new(RefCell::new(state)));
        (mesh.clone(), std::array::from_fn(|node| Session::new(Box::new(Node(mesh.clone(), node)))))
    }

    /// Holds up all that passes between this node and the others, and refuses new connections.
    pub fn isolate(&self, node: Option<usize>) {
        self.0.borrow_mut().isolated = node;
    }

    pub fn engine<R>(&self, node: usize, work: impl FnOnce(&mut Engine, i64) -> R) -> R {
        let state = &mut *self.0.borrow_mut();
        work(&mut state.engines[node], state.now)
    }

    pub fn state(&self, node: usize) -> ReplicationState {
        self.engine(node, |engine, _| engine.replication())
    }

    /// Ticks only when an engine asks, so that a missing deadline shows.
    pub fn wait(&self, milliseconds: u32) {
        let state = &mut *self.0.borrow_mut();
        let end = state.now + i64::from(milliseconds);
        for _ in 0..1_000_000 {
            (0..state.engines.len()).for_each(|node| state.collect(node));
            if state.carry() {
                continue;
            }
            let deadlines = state.engines.iter().zip(0..).filter_map(|(engine, node)| Some((engine.deadline()?, node)));
            let Some((deadline, node)) = deadlines.min().filter(|&(deadline, _)| deadline <= end) else {
                state.now = end;
                return;
            };
            state.now = state.now.max(deadline);
            state.engines[node].tick(state.now);
        }
        panic!("the engines never come to rest");
    }
}

impl State {
    fn collect(&mut self, node: usize) {
        while let Some(dial) = self.engines[node].next_dial() {
            let peer = usize::from(dial.port);
            if peer >= self.engines.len() || [Some(node), Some(peer)].contains(&self.isolated) {
                self.engines[node].disconnect(dial.client);
                continue;
            }
            let [ours, theirs] = [50_000 + dial.client as usize, peer].map(|port| format!("127.0.0.1:{port}"));
            let ends =
                [(node, dial.client), (peer, self.engines[peer].accept([ours.clone(), theirs.clone()], self.now))];
            self.wires.extend([0, 1].map(|at| (ends[at], Wire { to: Some(ends[1 - at]), ..Wire::default() })));
            self.engines[node].dialled(dial.client, [theirs, ours], self.now);
        }
        self.engines[node].drain_output(|output| {
            if let Some(wire) = self.wires.get_mut(&(node, output.client)) {
                wire.bytes.extend_from_slice(output.bytes);
                wire.closed |= output.closed;
            }
        });
    }

    /// Delivers a piece of what is on each wire. False if there was nothing.
    fn carry(&mut self) -> bool {
        let mut moved = false;
        self.wires.retain(|&(from, _), wire| {
            let is_clear = |&(to, _): &End| ![Some(from), Some(to)].contains(&self.isolated);
            let Some((to, client)) = wire.to.filter(is_clear) else { return true };
            moved |= wire.closed || !wire.bytes.is_empty();
            if !wire.bytes.is_empty() {
                let most = wire.bytes.len().min([3, 50, usize::MAX][self.random.below(3)]);
                self.engines[to].receive(client, wire.bytes.drain(..=self.random.below(most)).as_slice(), self.now);
            } else if wire.closed {
                self.engines[to].tick(self.now);
                self.engines[to].disconnect(client);
                return false;
            }
            true
        });
        moved
    }
}

impl Server for Node {
    fn connect(&mut self) -> usize {
        let client = self.0.engine(self.1, |engine, _| engine.connect(None));
        self.0.0.borrow_mut().wires.insert((self.1, client), Wire::default());
        client as usize
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        self.0.engine(self.1, |engine, now| engine.receive(connection as ClientId, bytes, now));
    }

    fn close(&mut self, connection: usize) {
        self.0.engine(self.1, |engine, _| engine.disconnect(connection as ClientId));
    }

    fn settle(&mut self) {
        self.0.wait(0);
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        let mut state = self.0.0.borrow_mut();
        let wire = state.wires.get_mut(&(self.1, connection as ClientId)).expect("a connection that was opened");
        into.append(&mut wire.bytes);
        !wire.closed
    }

    fn wait(&mut self, milliseconds: u32) {
        self.0.wait(milliseconds);
    }
}
