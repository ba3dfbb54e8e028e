//! Seven nodes, A to G, either real or ours, and the player of scripts for them.

use glasskey_engine::Value;
use glasskey_lab::{Action, Halt, World, cluster};
use glasskey_protocol::format::{self, Options};
use glasskey_protocol::message::Event;
use glasskey_protocol::{resp, words};
use glasskey_tests::harness::process::{self, Process};
use glasskey_tests::harness::{Session, Target};
use std::time::Duration;

const LETTERS: [char; 7] = ['A', 'B', 'C', 'D', 'E', 'F', 'G'];
/// No stall of a busy machine is this long, so nobody is suspected until a test shortens it.
const NODE_TIMEOUT: &str = "60000";
const PAUSE: u64 = 50;
const MOST_PAUSES: usize = 2_000;

pub trait Nodes {
    fn call(&mut self, node: usize, words: &[Vec<u8>]) -> Value;
    fn pause(&mut self);
    fn kill(&mut self, node: usize);
    /// The ip, the port and the bus's port.
    fn address(&mut self, node: usize) -> [String; 3];
    /// Its log's lines, or for ours their events.
    fn log(&self, node: usize) -> Vec<String>;
}

pub struct Real(Vec<Option<(Session, Process)>>);

impl Real {
    pub fn start() -> Self {
        let start = |_| {
            let process = process::cluster_node(&["--cluster-node-timeout", NODE_TIMEOUT]);
            Some((Target::Port(process.port).start(), process))
        };
        Self(LETTERS.map(start).into())
    }
}

impl Nodes for Real {
    fn call(&mut self, node: usize, words: &[Vec<u8>]) -> Value {
        self.0[node].as_mut().unwrap().0.call("", words)
    }

    fn pause(&mut self) {
        std::thread::sleep(Duration::from_millis(PAUSE));
    }

    fn kill(&mut self, node: usize) {
        self.0[node] = None;
    }

    fn address(&mut self, node: usize) -> [String; 3] {
        let (session, process) = self.0[node].as_mut().unwrap();
        let bus = text(&session.call("", &["CONFIG", "GET", "cluster-port"]).items()[1]);
        ["127.0.0.1".into(), process.port.to_string(), bus]
    }

    fn log(&self, node: usize) -> Vec<String> {
        self.0[node].as_ref().unwrap().1.log()
    }
}

pub struct Ours(World);

impl Ours {
    pub fn start() -> Self {
        let mut world = World::new(1);
        world.network.delay = 1;
        for letter in LETTERS {
            let node = cluster::add(&mut world, &letter.to_string(), &[("cluster-node-timeout", NODE_TIMEOUT)]);
            world.perform(&Action::Connect { console: node as u32, node, label: None });
        }
        Self(world)
    }
}

impl Nodes for Ours {
    fn call(&mut self, node: usize, words: &[Vec<u8>]) -> Value {
        let mut request = Vec::new();
        resp::encode_command(words, &mut request);
        self.0.perform(&Action::Send { console: node as u32, bytes: request.into() });
        for _ in 0..MOST_PAUSES {
            for event in self.0.consoles.events.drain(..) {
                if let Event::Output { bytes, .. } = event
                    && let Some((reply, _)) = resp::parse(&bytes).unwrap()
                {
                    return reply;
                }
            }
            self.pause();
        }
        panic!("no reply to {}", words::join(words));
    }

    fn pause(&mut self) {
        self.0.pass(PAUSE as i64);
    }

    fn kill(&mut self, node: usize) {
        self.0.halt(node, Halt::Kill);
    }

    fn address(&mut self, node: usize) -> [String; 3] {
        [self.0.nodes[node].address.ip.clone(), "6379".into(), "16379".into()]
    }

    fn log(&self, node: usize) -> Vec<String> {
        self.0.log.entries.iter().filter(|entry| entry.node == Some(node)).map(|entry| entry.event.into()).collect()
    }
}

fn text(value: &Value) -> String {
    String::from_utf8_lossy(value.bytes().unwrap_or_default()).into()
}

pub struct Player {
    pub nodes: Box<dyn Nodes>,
    /// Each node's id and address.
    facts: Vec<(String, [String; 3])>,
}

impl Player {
    /// Forms A to F into a cluster.
    pub fn new(mut nodes: Box<dyn Nodes>) -> Self {
        let my_id = [b"CLUSTER".to_vec(), b"MYID".to_vec()];
        let facts = (0..LETTERS.len()).map(|node| (text(&nodes.call(node, &my_id)), nodes.address(node))).collect();
        let mut player = Self { nodes, facts };
        player.play(include_str!("forming.txt"));
        player
    }

    /// Returns each command with its reply, in which nothing is particular to this cluster.
    pub fn play(&mut self, script: &str) -> Vec<(String, String)> {
        let mut replies = Vec::new();
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (awaited, step) = line.strip_prefix('~').and_then(|rest| rest.split_once(' ')).unwrap_or(("", line));
            let (letter, command) = step.split_once(' ').unwrap();
            let words = words::arguments(self.fill_in(command).as_bytes()).unwrap();
            let named = LETTERS.iter().position(|&known| letter.starts_with(known));
            for node in named.map_or(0..6, |node| node..node + 1) {
                let reply = self.await_reply(node, &words, awaited);
                replies.extend(awaited.is_empty().then(|| (line.into(), reply)));
            }
        }
        replies
    }

    fn await_reply(&mut self, node: usize, words: &[Vec<u8>], awaited: &str) -> String {
        let mut reply = String::new();
        for _ in 0..MOST_PAUSES {
            let mut value = self.nodes.call(node, words);
            self.generalise(&mut value);
            reply = format::plain(&value, Options::default());
            if awaited.strip_prefix('!').map_or(reply.contains(awaited), |unwanted| !reply.contains(unwanted)) {
                return reply;
            }
            self.nodes.pause();
        }
        panic!("{} never answered {} with {awaited}\n{reply}", LETTERS[node], words::join(words));
    }

    fn fill_in(&self, command: &str) -> String {
        let mut command = command.to_string();
        for (letter, (id, [ip, port, bus])) in LETTERS.iter().zip(&self.facts) {
            for (part, value) in [(".ip", ip), (".port", port), (".bus", bus), ("", id)] {
                command = command.replace(&format!("${letter}{part}"), value);
            }
        }
        command
    }

    /// Also drops the times and the message counts, and puts a list of nodes in order.
    fn generalise_text(&self, bytes: &[u8]) -> Vec<u8> {
        let mut text = String::from_utf8_lossy(bytes).into_owned();
        for (letter, (id, [ip, port, bus])) in LETTERS.iter().zip(&self.facts) {
            text = text.replace(id, &format!("${letter}")).replace(&format!(":{port}@{bus}"), &format!(":{port}@bus"));
            text = text.replace(&format!("{ip}:{port}"), &format!("${letter}.address"));
            text = text.replace(&format!(" :{port}@"), " :port@");
            text = if text == *ip { "ip".into() } else { text };
        }
        let is_kept = |line: &&str| !line.starts_with("cluster_stats_messages");
        let mut lines: Vec<String> = text.split_inclusive('\n').filter(is_kept).map(String::from).collect();
        if text.contains("@bus") {
            for line in &mut lines {
                let mut words: Vec<_> = line.split(' ').collect();
                words[4..6].fill("time");
                *line = words.join(" ");
            }
            lines.sort();
        }
        lines.concat().into_bytes()
    }

    fn generalise(&self, value: &mut Value) {
        let parts: Vec<&mut Value> = match value {
            Value::Bulk(text) | Value::Error(text) | Value::Verbatim { text, .. } => {
                return *text = self.generalise_text(text);
            }
            Value::Integer(port) if self.facts.iter().any(|(_, address)| address[1] == port.to_string()) => {
                return *port = 6379;
            }
            Value::Array(items) => items.iter_mut().collect(),
            Value::Map(pairs) => pairs.iter_mut().flat_map(|(name, value)| [name, value]).collect(),
            _ => return,
        };
        let mut name = String::new();
        for part in parts {
            self.generalise(part);
            let is_client_id = name == "id" && matches!(part, Value::Integer(_));
            if is_client_id || matches!(&*name, "replication-offset" | "modules") {
                *part = Value::Nil;
            }
            name = text(part);
        }
        // Shards come in no order.
        if let Value::Array(items) = value
            && items.first().is_some_and(|first| format::plain(first, Options::default()).contains("\"slots\""))
            && items[0].bytes().is_none()
        {
            items.sort_by_key(|item| format::plain(item, Options::default()));
        }
    }
}
