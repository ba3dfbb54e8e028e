//! Nodes, the network between them, and virtual time.

use crate::consoles::Consoles;
use crate::log::{Entry, Log, Tone, Words};
use crate::network::{Network, Packet, Payload, Socket, Traffic};
use crate::node::End;
use crate::{Address, Halt, Io, News, Node, NodeId, Program, Purpose, Time, stopwatch};
use glasskey_engine::random::Random;
use glasskey_engine::{ClientId, Engine, Value};
use glasskey_protocol::resp;
use std::any::Any;

/// The Unix time at which every run begins: the first instant of 2027.
const EPOCH: i64 = 1_798_761_600_000;

pub struct World {
    pub now: Time,
    pub random: Random,
    pub nodes: Vec<Node>,
    pub network: Network,
    pub log: Log,
    pub consoles: Consoles,
    /// The background workload's commands a second.
    pub workload: u32,
    /// The lab's own client, for the length of one command, and its reply.
    caller: Option<(NodeId, ClientId, Vec<u8>)>,
}

impl World {
    pub fn new(seed: u32) -> Self {
        let mut random = Random::new(seed.into());
        let network = Network::new(random.fork());
        let (nodes, log, consoles) = Default::default();
        Self { now: 0, random, nodes, network, log, consoles, workload: 0, caller: None }
    }

    pub fn unix_now(&self) -> i64 {
        EPOCH + self.now
    }

    /// Where a node is, or will be.
    pub fn address(id: NodeId, purpose: Purpose) -> Address {
        Address { ip: format!("10.0.0.{}", id + 1), port: if purpose == Purpose::Sentinel { 26379 } else { 6379 } }
    }

    /// Starts a new machine.
    pub fn add(
        &mut self,
        name: &str,
        purpose: Purpose,
        conf: &[(&str, &str)],
        program: Option<Box<dyn Program>>,
    ) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(Node {
            name: name.into(),
            address: Self::address(id, purpose),
            purpose,
            conf: conf.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
            drive: Default::default(),
            halt: Some(Halt::Stop),
            engine: None,
            ends: Default::default(),
            program,
            due: None,
        });
        self.start(id);
        id
    }

    /// By address or by name.
    pub fn find(&self, host: &str) -> Option<NodeId> {
        self.nodes.iter().position(|node| node.address.ip == host || node.name.eq_ignore_ascii_case(host))
    }

    pub fn note(&mut self, node: Option<NodeId>, event: &'static str, tone: Tone, words: Words<'_>) {
        self.log.push(Entry::new(self.now, node, event, tone, words));
    }

    pub fn start(&mut self, id: NodeId) {
        if !self.nodes[id].is_up() {
            self.network.set_power(id, true, self.now);
            stopwatch::wind(self.now);
            self.boot(id);
            self.with_program(id, &mut |program, io| program.start(io));
            self.with_engine(id, &mut |engine, now| engine.tick(now));
        }
    }

    pub fn halt(&mut self, id: NodeId, halt: Halt) {
        if halt == Halt::Stop && self.nodes[id].engine.is_some() {
            return self.with_engine(id, &mut |engine, now| engine.terminate(now));
        }
        self.go_down(id, halt);
    }

    fn go_down(&mut self, id: NodeId, halt: Halt) {
        self.leave_files(id, halt);
        if halt == Halt::PowerCut {
            self.nodes[id].ends.clear();
            self.network.set_power(id, false, self.now);
        } else if !self.nodes[id].is_up() {
            return;
        }
        while let Some((&socket, _)) = self.nodes[id].ends.first_key_value() {
            self.close(id, socket);
        }
        self.consoles.lose(id);
        let node = &mut self.nodes[id];
        if let Some(engine) = node.engine.take().filter(|_| node.drive.is_watched) {
            node.drive.remains = Some(engine.into());
        }
        (node.halt, node.due) = (Some(halt), None);
    }

    /// Runs a command on a node at once, from a connection of its own that no link carries.
    pub fn call(&mut self, id: NodeId, words: &[impl AsRef<[u8]>]) -> Value {
        let mut request = Vec::new();
        resp::encode_command(words, &mut request);
        self.exchange(id, &request).unwrap_or_else(|| Value::Error(b"ERR the node did not answer".to_vec()))
    }

    fn exchange(&mut self, id: NodeId, request: &[u8]) -> Option<Value> {
        let client = self.nodes[id].engine.as_mut()?.connect(None);
        self.caller = Some((id, client, Vec::new()));
        self.with_engine(id, &mut |engine, now| engine.receive(client, request, now));
        let (_, _, reply) = self.caller.take()?;
        self.with_engine(id, &mut |engine, _| engine.disconnect(client));
        Some(resp::parse(&reply).ok()??.0)
    }

    /// When something next happens.
    pub fn deadline(&self) -> Option<Time> {
        let nodes =
            self.nodes.iter().flat_map(|node| [node.due, node.drive.write_back_at, Self::program_deadline(node)]);
        nodes.chain([self.network.deadline()]).flatten().min().map(|when| when.max(self.now))
    }

    fn program_deadline(node: &Node) -> Option<Time> {
        node.program.as_ref().filter(|_| node.is_up())?.deadline()
    }

    /// Goes to this instant, which must not be past the deadline, and does what is due at it.
    pub(crate) fn step(&mut self, now: Time) {
        self.now = now;
        while let Some(packet) = self.network.arrival(now) {
            self.deliver(packet);
        }
        for id in 0..self.nodes.len() {
            self.nodes[id].write_back(now);
            if self.nodes[id].due.is_some_and(|due| due <= now) {
                self.with_engine(id, &mut |engine, now| engine.tick(now));
                self.nodes[id].due = self.nodes[id].due.map(|due| due.max(now + 1));
            }
            if Self::program_deadline(&self.nodes[id]).is_some_and(|due| due <= now) {
                self.with_program(id, &mut |program, io| program.tick(io));
            }
        }
    }

    /// Lets time pass, with no lab looking on.
    pub fn pass(&mut self, millis: Time) {
        let end = self.now + millis;
        while let Some(next) = self.deadline().filter(|&next| next <= end) {
            self.step(next);
        }
        self.now = end;
    }

    /// Lends a node's program, if the node is up.
    pub fn with_program(&mut self, id: NodeId, work: &mut dyn FnMut(&mut dyn Program, &mut Io<'_>)) {
        if self.nodes[id].is_up()
            && let Some(mut program) = self.nodes[id].program.take()
        {
            work(&mut *program, &mut Io { world: self, id });
            self.nodes[id].program = Some(program);
            self.with_engine(id, &mut |_, _| {});
        }
    }

    /// The same, for a program of this type.
    pub fn with<T: Program>(&mut self, id: NodeId, mut work: impl FnMut(&mut T, &mut Io<'_>)) {
        self.with_program(id, &mut |program, io| _ = (program as &mut dyn Any).downcast_mut().map(|it| work(it, io)));
    }

    /// Lends a node's engine with the Unix time, if it has one, and then carries out what the engine wants.
    pub fn with_engine(&mut self, id: NodeId, work: &mut dyn FnMut(&mut Engine, i64)) {
        let now = self.unix_now();
        let Some(engine) = &mut self.nodes[id].engine else { return };
        stopwatch::wind(self.now);
        work(engine, now);
        while let Some(dial) = self.nodes[id].engine.as_mut().and_then(Engine::next_dial) {
            if self.dial(id, &dial.host, dial.port, Some(dial.client)).is_none() {
                self.nodes[id].engine.iter_mut().for_each(|engine| engine.disconnect(dial.client));
            }
        }
        let Self { nodes, consoles, caller, .. } = self;
        let Some(engine) = &mut nodes[id].engine else { return };
        let mut outputs = Vec::new();
        engine.drain_output(|output| match caller {
            Some((node, client, reply)) if (*node, *client) == (id, output.client) => reply.extend(output.bytes),
            _ if consoles.hear(id, &output) => {}
            _ => outputs.push((output.client, output.bytes.to_vec(), output.closed)),
        });
        let has_shut_down = engine.take_shutdown();
        nodes[id].due = engine.deadline().map(|due| due.saturating_sub(EPOCH));
        for (client, bytes, closed) in outputs {
            let Some(socket) = self.nodes[id].socket_of(client) else { continue };
            if !bytes.is_empty() {
                self.send(id, socket, bytes);
            }
            if closed {
                self.close(id, socket);
            }
        }
        self.nodes[id].tend_files(self.now);
        if has_shut_down {
            self.go_down(id, Halt::Stop);
        }
    }

    pub(crate) fn dial(&mut self, id: NodeId, host: &str, port: u16, client: Option<ClientId>) -> Option<Socket> {
        let peer = if matches!(host, "127.0.0.1" | "localhost") { id } else { self.find(host)? };
        let traffic = match (client, self.nodes[id].purpose) {
            (Some(_), _) => Traffic::Data,
            (None, Purpose::Client) => Traffic::Client,
            (None, _) => Traffic::Control,
        };
        let socket = self.network.socket();
        self.nodes[id].ends.insert(socket, End { peer, traffic, client });
        self.post(id, socket, Payload::Open(port));
        Some(socket)
    }

    pub(crate) fn send(&mut self, id: NodeId, socket: Socket, bytes: Vec<u8>) {
        self.post(id, socket, Payload::Data(bytes));
    }

    pub(crate) fn close(&mut self, id: NodeId, socket: Socket) {
        self.post(id, socket, Payload::Close);
        self.nodes[id].ends.remove(&socket);
    }

    fn post(&mut self, id: NodeId, socket: Socket, payload: Payload) {
        if let Some(end) = self.nodes[id].ends.get(&socket) {
            self.network.send([id, end.peer], socket, end.traffic, payload, self.now);
        }
    }

    fn deliver(&mut self, packet: Packet) {
        let (id, socket) = (packet.to, packet.socket.peer());
        if let Payload::Open(port) = packet.payload {
            self.accept(&packet, port);
        }
        let Some(&End { client, .. }) = self.nodes[id].ends.get(&socket) else {
            if packet.payload != Payload::Close {
                self.network.send([id, packet.from], socket, packet.traffic, Payload::Close, self.now);
            }
            return;
        };
        if packet.payload == Payload::Close {
            self.nodes[id].ends.remove(&socket);
        }
        let Some(client) = client else {
            let news = || match &packet.payload {
                Payload::Open(_) => News::Accepted,
                Payload::Opened => News::Connected,
                Payload::Data(bytes) => News::Data(bytes),
                Payload::Close => News::Closed,
            };
            return self.with_program(id, &mut |program, io| program.hear(io, socket, news()));
        };
        let addresses = (packet.payload == Payload::Opened).then(|| self.addresses(socket, [id, packet.from]));
        self.with_engine(id, &mut |engine, now| match (&packet.payload, addresses.clone()) {
            (Payload::Data(bytes), _) => engine.receive(client, bytes, now),
            (Payload::Close, _) => {
                engine.tick(now);
                engine.disconnect(client);
            }
            (_, Some([dialler, listener])) => engine.dialled(client, [listener, dialler], now),
            _ => {}
        });
    }

    fn addresses(&self, socket: Socket, [dialler, listener]: [NodeId; 2]) -> [String; 2] {
        let source = Address { port: socket.source_port(), ..self.nodes[dialler].address.clone() };
        [source.to_string(), self.nodes[listener].address.to_string()]
    }

    fn accept(&mut self, packet: &Packet, port: u16) {
        let (socket, now) = (packet.socket.peer(), self.unix_now());
        let addresses = self.addresses(socket, [packet.from, packet.to]);
        let node = &mut self.nodes[packet.to];
        let is_programs = node.is_up() && node.program.as_ref().and_then(|program| program.port()) == Some(port);
        let client = node.engine.as_mut().filter(|_| port == node.address.port).map(|it| it.accept(addresses, now));
        if is_programs || client.is_some() {
            node.ends.insert(socket, End { peer: packet.from, traffic: packet.traffic, client });
            self.post(packet.to, socket, Payload::Opened);
        }
    }
}

#[cfg(test)]
mod tests;
