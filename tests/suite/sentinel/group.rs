//! A primary, two replicas and three sentinels, real or in a lab, behind one interface.

use glasskey_lab::sentinel::Sentinel;
use glasskey_lab::{Action, Purpose, World};
use glasskey_protocol::message::Event;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::words;
use glasskey_tests::harness::process::{self, Process};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

const NAMES: [&str; 6] = ["one", "two", "three", "s1", "s2", "s3"];
pub const SENTINELS: [usize; 3] = [3, 4, 5];

/// The fields that depend on the moment of asking.
const UNSTEADY: &str = "link-pending-commands last-ping-sent last-ok-ping-reply last-ping-reply info-refresh \
    role-reported-time s-down-time o-down-time last-hello-message slave-repl-offset master-link-down-time id";

enum Nodes {
    Real(Vec<Process>, Vec<TcpStream>),
    Lab(Box<World>),
}

pub struct Group {
    nodes: Nodes,
    /// What has come on each connection, and has yet to be read.
    inboxes: Vec<Vec<u8>>,
    /// How replies spell a node, and what to put in its place.
    aliases: Vec<(String, String)>,
}

impl Group {
    pub fn real() -> Self {
        let processes = (0..6).map(|node| if node < 3 { process::redis() } else { process::sentinel() });
        let mut group = Self::new(Nodes::Real(processes.collect(), Vec::new()));
        for node in SENTINELS {
            // Less waiting, and no suspicion of its own clock on a busy machine.
            let periods = "info-period 300 publish-period 300 tilt-trigger 1000000 election-timeout 100000";
            assert_eq!(group.ask(node, &format!("SENTINEL DEBUG {periods}")), "+OK");
        }
        group.meet()
    }

    pub fn lab() -> Self {
        let mut world = World::new(1);
        NAMES[..3].iter().for_each(|name| _ = world.add(name, Purpose::Server, &[], None));
        NAMES[3..].iter().for_each(|name| _ = Sentinel::add(&mut world, name));
        Self::new(Nodes::Lab(Box::new(world))).meet()
    }

    fn new(nodes: Nodes) -> Self {
        Self { nodes, inboxes: Vec::new(), aliases: Vec::new() }
    }

    fn meet(mut self) -> Self {
        for (node, name) in NAMES.into_iter().enumerate() {
            let reply = self.ask(node, if node < 3 { "INFO server" } else { "SENTINEL MYID" });
            let id = reply.lines().find_map(|line| line.strip_prefix("run_id:")).unwrap_or(&reply);
            self.aliases.push((id.into(), format!("{name}'s-id")));
            let (ip, port) = self.address(node);
            let spellings = [" ", ":", " port ", " master-port "].map(|between| format!("{ip}{between}{port}"));
            self.aliases.extend(spellings.map(|spelling| (spelling, name.into())));
        }
        (0..3).for_each(|node| assert_eq!(self.ask(node, "CONFIG SET repl-diskless-sync-delay 0"), "+OK"));
        (1..3).for_each(|node| assert_eq!(self.ask(node, "REPLICAOF {one}"), "+OK"));
        for node in SENTINELS {
            assert_eq!(self.ask(node, "SENTINEL MONITOR shop {one} 3"), "+OK");
        }
        for node in SENTINELS {
            self.wait_for(node, "SENTINEL REPLICAS shop", "flags slave link", 2);
            self.wait_for(node, "SENTINEL REPLICAS shop", "master-link-status ok", 2);
            self.wait_for(node, "SENTINEL SENTINELS shop", "flags sentinel link", 2);
        }
        self
    }

    fn address(&self, node: usize) -> (String, u16) {
        match &self.nodes {
            Nodes::Real(processes, _) => ("127.0.0.1".into(), processes[node].port),
            Nodes::Lab(world) => (world.nodes[node].address.ip.clone(), world.nodes[node].address.port),
        }
    }

    pub fn connect(&mut self, node: usize) -> usize {
        let (connection, address) = (self.inboxes.len(), self.address(node));
        match &mut self.nodes {
            Nodes::Real(_, streams) => streams.push(TcpStream::connect(address).expect("a running server")),
            Nodes::Lab(world) => world.perform(&Action::Connect { console: connection as u32, node, label: None }),
        }
        self.inboxes.push(Vec::new());
        connection
    }

    /// `{one}` stands for that node's address and port.
    pub fn send(&mut self, connection: usize, line: &str) {
        let line = NAMES.into_iter().enumerate().fold(line.to_owned(), |line, (node, name)| {
            let (ip, port) = self.address(node);
            line.replace(&format!("{{{name}}}"), &format!("{ip} {port}"))
        });
        let mut bytes = Vec::new();
        resp::encode_command(&words::arguments(line.as_bytes()).expect("a well quoted line"), &mut bytes);
        match &mut self.nodes {
            Nodes::Real(_, streams) => streams[connection].write_all(&bytes).expect("an open connection"),
            Nodes::Lab(world) => world.perform(&Action::Send { console: connection as u32, bytes: bytes.into() }),
        }
    }

    /// The next reply or message, on one line, with names for addresses. None if the connection has been closed.
    pub fn receive(&mut self, connection: usize) -> Option<String> {
        loop {
            if let Some((value, len)) = resp::parse(&self.inboxes[connection]).expect("RESP") {
                self.inboxes[connection].drain(..len);
                return Some(self.show(&value));
            }
            match &mut self.nodes {
                Nodes::Real(_, streams) => {
                    let mut bytes = [0; 4096];
                    streams[connection].set_read_timeout(Some(Duration::from_secs(90))).expect("a socket");
                    let len = streams[connection].read(&mut bytes).ok().filter(|&len| len > 0)?;
                    self.inboxes[connection].extend(&bytes[..len]);
                }
                Nodes::Lab(world) if world.consoles.events.is_empty() => {
                    assert!(world.now < 600_000, "nothing came");
                    world.pass(50);
                }
                Nodes::Lab(world) => {
                    for event in world.consoles.events.drain(..) {
                        if let Event::Output { client, bytes, .. } = event {
                            self.inboxes[client as usize].extend(bytes.iter());
                        }
                    }
                }
            }
        }
    }

    fn show(&self, value: &Value) -> String {
        let show_all = |items: &mut dyn Iterator<Item = &Value>| {
            let mut shown: Vec<String> = Vec::new();
            for item in items {
                let is_unsteady = shown.last().is_some_and(|field| UNSTEADY.split(' ').any(|it| it == field));
                shown.push(if is_unsteady { "_".into() } else { self.show(item) });
            }
            // Redis lists instances in the order of a hash table.
            if shown.iter().all(|item| item.starts_with(['[', '{'])) {
                shown.sort();
            }
            shown.join(" ")
        };
        let text = match value {
            Value::Array(items) | Value::Push(items) => format!("[{}]", show_all(&mut items.iter())),
            Value::Map(pairs) => format!("{{{}}}", show_all(&mut pairs.iter().flat_map(|(key, value)| [key, value]))),
            Value::Status(text) => format!("+{}", text.escape_ascii()),
            Value::Error(text) => format!("-{}", String::from_utf8_lossy(text)),
            Value::Bulk(text) | Value::Verbatim { text, .. } => String::from_utf8_lossy(text).into(),
            other => format!("{other:?}"),
        };
        self.aliases.iter().fold(text, |text, (spelling, name)| text.replace(spelling, name))
    }

    /// On a connection of its own. A sentinel may close that, as it does a reconfigured server's, so it tries again.
    pub fn ask(&mut self, node: usize, line: &str) -> String {
        let mut attempts = (0..5).filter_map(|_| {
            let connection = self.connect(node);
            self.send(connection, line);
            let reply = self.receive(connection);
            self.hang_up(connection);
            reply
        });
        attempts.next().expect("a reply")
    }

    fn hang_up(&mut self, connection: usize) {
        self.inboxes.pop();
        match &mut self.nodes {
            Nodes::Real(_, streams) => _ = streams.pop(),
            Nodes::Lab(world) => world.perform(&Action::Disconnect { console: connection as u32 }),
        }
    }

    /// Asks until the reply has this text so many times, and returns that reply.
    pub fn wait_for(&mut self, node: usize, line: &str, text: &str, times: usize) -> String {
        for _ in 0..2_000 {
            let reply = self.ask(node, line);
            if reply.matches(text).count() == times {
                return reply;
            }
            match &mut self.nodes {
                Nodes::Real(..) => thread::sleep(Duration::from_millis(40)),
                Nodes::Lab(world) => world.pass(200),
            }
        }
        panic!("{line} never had {text:?} {times} times: {}", self.ask(node, line));
    }
}
