//! Doing an action, and logging it.

use crate::disk::records;
use crate::log::{Tone, Words};
use crate::{Action, Halt, NodeId, World};
use glasskey_drawings::label::clip_end;
use glasskey_protocol::format::{self, Options};
use glasskey_protocol::paste::is_among;
use glasskey_protocol::words;

const LONGEST_DELAY: u32 = 60_000;
const HEAVIEST_WORKLOAD: u32 = 1_000;

strings! {
    started(node: &str): "{node} is started.", "启动了 {node}。";
    stopped(node: &str): "{node} is shut down in good order.", "正常关闭了 {node}。";
    killed(node: &str): "{node} is killed. Its system closes its connections.", "杀死了 {node} 的进程。操作系统关闭了它的连接。";
    unpowered(node: &str): "{node} loses power. Nobody is told: it just falls silent.", "{node} 断电了。没有人得到通知，它只是不再响应。";
    cut(one: &str, other: &str): "The link between {one} and {other} is cut.", "切断了 {one} 与 {other} 之间的链路。";
    healed(one: &str, other: &str): "The link between {one} and {other} is healed.", "恢复了 {one} 与 {other} 之间的链路。";
    delayed(one: &str, other: &str, delay: u32): "Between {one} and {other} a message now takes {delay} ms.", "{one} 与 {other} 之间的消息现在需要 {delay} 毫秒。";
    isolated(node: &str): "Every link of {node} is cut.", "切断了 {node} 的所有链路。";
    all_healed: "Every link is healed.", "恢复了所有链路。";
}

/// The commands and subcommands that change what a node is, or how it behaves.
const DRASTIC: &str = "shutdown replicaof slaveof failover flushall flushdb debug config|set client|kill client|pause \
    sentinel|set sentinel|failover sentinel|reset sentinel|remove sentinel|simulate-failure cluster|failover \
    cluster|forget cluster|reset cluster|replicate cluster|setslot cluster|delslots cluster|delslotsrange";

fn commands(bytes: &[u8]) -> impl Iterator<Item = Vec<Vec<u8>>> {
    records::each(bytes).map(|record| record.words)
}

/// Whether a scenario can no longer count on going as it was written.
pub(crate) fn upsets(action: &Action) -> bool {
    let is_drastic = |words: Vec<Vec<u8>>| {
        let name = |count| String::from_utf8_lossy(&words[..words.len().min(count)].join(&b'|')).to_ascii_lowercase();
        is_among(&name(1), DRASTIC) || is_among(&name(2), DRASTIC)
    };
    match action {
        Action::Connect { .. } | Action::Disconnect { .. } | Action::Workload(_) => false,
        Action::Send { bytes, .. } => commands(bytes).any(is_drastic),
        _ => true,
    }
}

impl World {
    /// One that names a node that does not exist does nothing, since a link may hold anything.
    pub fn perform(&mut self, action: &Action) {
        let named = match *action {
            Action::Cut(one, other) | Action::Heal(one, other) | Action::Delay(one, other, _) => [one, other],
            Action::Start(node) | Action::Halt(node, _) | Action::Isolate(node) | Action::Run(node, _) => [node; 2],
            Action::Connect { node, .. } => [node; 2],
            _ => [0; 2],
        };
        let [Some(name), Some(second)] = named.map(|id| Some(self.nodes.get(id)?.name.clone())) else { return };
        let (now, count) = (self.now, self.nodes.len());
        match *action {
            Action::Start(node) if !self.nodes[node].is_up() => {
                self.did(Some(node), "start", &|language| Text(language).started(&name));
                self.start(node);
            }
            Action::Halt(node, halt) => {
                self.did(Some(node), "halt", &|language| match halt {
                    Halt::Stop => Text(language).stopped(&name),
                    Halt::Kill => Text(language).killed(&name),
                    Halt::PowerCut => Text(language).unpowered(&name),
                });
                self.halt(node, halt);
            }
            Action::Cut(one, other) => {
                self.did(None, "cut", &|language| Text(language).cut(&name, &second));
                self.network.set_cut(one, other, true, now);
            }
            Action::Heal(one, other) => {
                self.did(None, "heal", &|language| Text(language).healed(&name, &second));
                self.network.set_cut(one, other, false, now);
            }
            Action::Delay(one, other, delay) => {
                let delay = delay.min(LONGEST_DELAY);
                self.did(None, "delay", &|language| Text(language).delayed(&name, &second, delay));
                self.network.set_delay(one, other, delay);
            }
            Action::Isolate(node) => {
                self.did(Some(node), "cut", &|language| Text(language).isolated(&name));
                (0..count).filter(|&it| it != node).for_each(|other| self.network.set_cut(node, other, true, now));
            }
            Action::HealAll => {
                self.did(None, "heal", &|language| Text(language).all_healed().into());
                (0..count).for_each(|one| (0..one).for_each(|other| self.network.set_cut(one, other, false, now)));
            }
            Action::Workload(rate) => self.workload = rate.min(HEAVIEST_WORKLOAD),
            Action::Run(node, ref command) => {
                let reply = format::plain(&self.call(node, command), Options::default());
                let reply: Vec<_> = reply.split_whitespace().take(20).collect();
                let line = [clip_end(&words::join(command), 80), clip_end(&reply.join(" "), 120)].join(" → ");
                self.did(Some(node), "command", &|_| line.clone());
            }
            Action::Connect { console, node, ref label } => self.open_console(console, node, label.clone()),
            Action::Send { console, ref bytes } => {
                if let Some(((node, _), first)) = self.consoles.find(console).zip(commands(bytes).next()) {
                    let line = clip_end(&words::join(&first), 80) + commands(bytes).nth(1).map_or("", |_| " …");
                    self.did(Some(node), "typed", &|_| line.clone());
                }
                self.send_from_console(console, bytes);
            }
            Action::Disconnect { console } => self.close_console(console),
            Action::Start(_) | Action::Knob(..) => {}
        }
    }

    /// Does [`Action::run`].
    pub fn run(&mut self, node: NodeId, line: &str) {
        self.perform(&Action::run(node, line));
    }

    fn did(&mut self, node: Option<NodeId>, event: &'static str, words: Words<'_>) {
        self.note(node, event, Tone::Action, words);
    }
}
