//! An onlooker that any lab can keep, which tells the event log what replication does and why.

use crate::log::{Tone, Words};
use crate::network::Payload;
use crate::{Halt, NodeId, World};
use glasskey_engine::replication::{Gap, ReplicaState, ReplicationState, Resync, Step};
use glasskey_engine::{Engine, Value};
use glasskey_language::readable::{number, size};
use glasskey_protocol::resp;

strings! {
    follows(node: &str, primary: &str): "{node} is to be a replica of {primary}, and dials it.", "{node} 要成为 {primary} 的副本，开始连接它。";
    promoted(node: &str, id: &str, offset: &str): "{node} is now a primary, under the new id {id}. It still honours the old id up to offset {offset}, so others need not start again.",
        "{node} 现在是主节点，使用新的复制 ID {id}。旧 ID 在偏移量 {offset} 之前仍然有效，所以其他副本不必从头同步。";
    greets(node: &str, primary: &str): "{node} has reached {primary}. It sends PING, and then REPLCONF with its port and abilities.",
        "{node} 连上了 {primary}。它先发送 PING，再用 REPLCONF 告知自己的端口和能力。";
    asks_all(node: &str): "{node} sends PSYNC ? -1: it has no history to continue.", "{node} 发送 PSYNC ? -1：它没有可以接续的历史。";
    asks_rest(node: &str, id: &str, next: &str): "{node} sends PSYNC {id} {next}: the history that it has, and the next byte that it needs.",
        "{node} 发送 PSYNC {id} {next}：它已有的历史，以及需要的下一个字节。";
    continues(primary: &str, node: &str, missed: &str): "Partial resync: {primary}'s backlog still holds the {missed} that {node} missed, so only that is sent.",
        "部分重同步：{node} 错过的 {missed} 还在 {primary} 的积压缓冲区里，只需发送这些。";
    level(primary: &str, node: &str): "Partial resync: {node} has {primary}'s history and has missed none of it, so nothing is sent.",
        "部分重同步：{node} 拥有 {primary} 的历史，且没有错过任何内容，无需补发。";
    restarts(primary: &str, node: &str, why: &str): "Full resync: {primary} sends all its data as an RDB file, because {node} {why}.",
        "全量重同步：{primary} 把全部数据作为 RDB 文件发送，因为 {node} {why}。";
    no_history: "has no history to continue", "没有可以接续的历史";
    other_history: "has another history, with another id", "的历史不同，复制 ID 不一致";
    diverged: "has writes from after the two histories parted", "带有两段历史分叉之后的写入";
    behind: "needs bytes that have left the backlog", "需要的字节已不在积压缓冲区里";
    ahead: "has more of this history than it does", "拥有的这段历史比它还多";
    resumed(node: &str, primary: &str): "{node}'s link to {primary} is up, and it has kept its data.", "{node} 与 {primary} 的复制连接已恢复，数据原样保留。";
    loaded(node: &str, primary: &str, before: &str, after: &str): "{node} replaces its data with {primary}'s file, and its link is up. Keys: {before} before, {after} now.",
        "{node} 用 {primary} 的文件替换了自己的数据，复制连接已建立。键数：之前 {before}，现在 {after}。";
    down(node: &str, primary: &str, why: &str): "{node}'s link to {primary} is down: {why}. It will keep dialling.", "{node} 与 {primary} 的复制连接断开：{why}。它会不断重连。";
    failed(node: &str, primary: &str, why: &str): "{node} cannot sync with {primary} yet: {why}.", "{node} 暂时无法与 {primary} 同步：{why}。";
    silent: "nothing came for longer than repl-timeout", "超过 repl-timeout 没有收到任何数据";
    unreachable: "the connection was refused", "连接被拒绝";
    closed: "the connection was closed", "连接被关闭";
    orphaned: "that is a replica whose own link is down", "对方也是副本，且自己的复制连接已断开";
    dropped(primary: &str, node: &str): "{primary} gives up on {node}, which it cannot reach, and drops the connection. The backlog stays.",
        "{primary} 联系不上 {node}，断开了连接。积压缓冲区仍然保留。";
    outrun(node: &str, primary: &str): "The next byte that {node} needs has left {primary}'s backlog. Only a full resync can help it now.",
        "{node} 需要的下一个字节已被挤出 {primary} 的积压缓冲区。现在只能全量重同步了。";
    pauses(node: &str): "{node} holds back writes until a replica has acknowledged all of its stream.", "{node} 暂停写入，直到有副本确认收到全部复制流。";
    yields(node: &str, heir: &str): "{node} steps down, and will ask {heir} to take over with PSYNC FAILOVER.", "{node} 降为副本，将用 PSYNC FAILOVER 请 {heir} 接任。";
    stays(node: &str): "{node} gives up the failover, and takes writes again.", "{node} 放弃了故障转移，重新接受写入。";
}

/// Enough of a replication id to tell it from another.
pub fn short_id(id: &str) -> &str {
    id.get(..6).unwrap_or(id)
}

/// None for a node that is down, or is not a server.
pub fn state(world: &World, node: NodeId) -> Option<ReplicationState> {
    world.nodes[node].engine.as_ref().map(Engine::replication)
}

/// The node that this one is a replica of, whether or not its link is up.
pub fn primary_of(world: &World, node: NodeId) -> Option<NodeId> {
    world.find(&world.nodes[node].context()?.upstream()?.host)
}

pub fn key_count(world: &World, node: NodeId) -> u64 {
    world.nodes[node].engine.as_ref().map_or(0, |engine| engine.key_counts().iter().sum())
}

/// The node at the other end of a primary's connection.
pub fn replica_node(world: &World, primary: NodeId, replica: &ReplicaState) -> Option<NodeId> {
    world.nodes[primary].ends.values().find(|end| end.client == Some(replica.client)).map(|end| end.peer)
}

/// Whether a replica needs bytes that its primary neither has in the backlog nor is keeping for its connection.
pub fn is_outrun(world: &World, node: NodeId, own: &ReplicationState, primary: &ReplicationState) -> bool {
    let is_served = |id| primary.replicas.iter().any(|replica| replica_node(world, id, replica) == Some(node));
    own.id == primary.id
        && primary.backlog.is_some_and(|(oldest, _)| own.offset < oldest)
        && !primary_of(world, node).is_some_and(is_served)
}

/// A server as it was last seen.
struct Seen {
    state: ReplicationState,
    keys: u64,
}

/// What has been said since a replica's link was last up, so that its attempts do not fill the log.
#[derive(Default)]
struct Outage {
    error: Option<String>,
    is_refused: bool,
    is_outrun: bool,
}

/// Call [`observe`](Self::observe) from the lab's own.
#[derive(Default)]
pub struct Observer {
    /// Leaves out the steps of each handshake, for a lab that is about something else.
    pub is_brief: bool,
    /// How many resyncs primaries have granted.
    pub partial: usize,
    pub full: usize,
    seen: Vec<Option<Seen>>,
    outages: Vec<Outage>,
}

impl Observer {
    pub fn brief() -> Self {
        Self { is_brief: true, ..Self::default() }
    }

    pub fn observe(&mut self, world: &mut World) {
        let look = |id| Some(Seen { state: state(world, id)?, keys: key_count(world, id) });
        let before = std::mem::replace(&mut self.seen, (0..world.nodes.len()).map(look).collect());
        self.outages.resize_with(self.seen.len(), Outage::default);
        for (id, before) in before.iter().enumerate() {
            match (before, &self.seen[id]) {
                // A count that has fallen is a new process's.
                (Some(before), Some(now)) if before.state.resyncs <= now.state.resyncs => {
                    let mut change = Change { world, id, before, now, outage: &mut self.outages[id] };
                    change.tell_role();
                    change.tell_link(self.is_brief, &self.seen);
                    for resync in change.tell_replicas() {
                        *if resync == Resync::Partial { &mut self.partial } else { &mut self.full } += 1;
                    }
                }
                _ => self.outages[id] = Outage::default(),
            }
        }
    }
}

struct Change<'a> {
    world: &'a mut World,
    id: NodeId,
    before: &'a Seen,
    now: &'a Seen,
    outage: &'a mut Outage,
}

fn address(state: &ReplicationState) -> Option<(&str, u16)> {
    state.primary.as_ref().map(|primary| (&*primary.host, primary.port))
}

fn reason(text: Text, error: &str) -> &str {
    let known = [
        ("repl-timeout", text.silent()),
        ("could not connect", text.unreachable()),
        ("was closed", text.closed()),
        ("NOMASTERLINK", text.orphaned()),
    ];
    known.into_iter().find(|(sign, _)| error.contains(sign)).map_or(error, |(_, reason)| reason)
}

impl Change<'_> {
    fn note(&mut self, event: &'static str, tone: Tone, words: Words<'_>) {
        self.world.note(Some(self.id), event, tone, words);
    }

    /// Its own name, and its primary's.
    fn names(&self) -> [String; 2] {
        let host = address(&self.now.state).map_or("", |(host, _)| host);
        let primary = self.world.find(host).map_or(host, |id| &self.world.nodes[id].name);
        [self.world.nodes[self.id].name.clone(), primary.into()]
    }

    fn tell_role(&mut self) {
        let (before, now) = (&self.before.state, &self.now.state);
        if address(before) == address(now) && before.failover == now.failover {
            return;
        }
        let [name, primary] = &self.names();
        match (before.failover, now.failover, address(now)) {
            (_, "waiting-for-sync", _) => self.note("failover", Tone::Plain, &|it| Text(it).pauses(name)),
            (_, "failover-in-progress", _) => self.note("failover", Tone::Plain, &|it| Text(it).yields(name, primary)),
            ("no-failover", _, None) => {
                let fork = number(now.previous.as_ref().map_or(now.offset, |&(_, fork)| fork));
                self.note("promoted", Tone::Good, &|it| Text(it).promoted(name, short_id(&now.id), &fork));
            }
            ("no-failover", ..) => self.note("replicaof", Tone::Plain, &|it| Text(it).follows(name, primary)),
            (.., None) => self.note("failover", Tone::Warning, &|it| Text(it).stays(name)),
            _ => return,
        }
        *self.outage = Outage { error: now.link_error.clone(), ..Outage::default() };
    }

    fn tell_link(&mut self, is_brief: bool, all: &[Option<Seen>]) {
        let (before, now) = (&self.before.state, &self.now.state);
        let Some(step) = now.primary.as_ref().map(|primary| primary.step) else { return };
        let last = before.primary.as_ref().filter(|_| address(before) == address(now)).map(|primary| primary.step);
        if (last, step, before.resyncs) == (Some(Step::Streaming), Step::Streaming, now.resyncs) {
            return;
        }
        let [name, primary] = &self.names();
        if now.resyncs > before.resyncs {
            *self.outage = Outage::default();
            let (had, has) = (self.before.keys, self.now.keys);
            if now.last_resync == Some(Resync::Partial) {
                return self.note("link-up", Tone::Good, &|it| Text(it).resumed(name, primary));
            }
            let tone = if has < had { Tone::Warning } else { Tone::Good };
            return self.note("link-up", tone, &|it| Text(it).loaded(name, primary, &number(had), &number(has)));
        }
        if let Some(error) = now.link_error.as_ref().filter(|&error| self.outage.error.as_ref() != Some(error)) {
            if last == Some(Step::Streaming) {
                self.note("link-down", Tone::Bad, &|it| Text(it).down(name, primary, reason(Text(it), error)));
            } else {
                self.outage.is_refused |= last == Some(Step::Psync) || last == Some(Step::Ping);
                self.note("retry", Tone::Warning, &|it| Text(it).failed(name, primary, reason(Text(it), error)));
            }
            self.outage.error = Some(error.clone());
        }
        match step {
            _ if is_brief || self.outage.is_refused || last == Some(step) => {}
            Step::Ping => self.note("handshake", Tone::Plain, &|it| Text(it).greets(name, primary)),
            Step::Psync if self.asks_for_everything() => self.note("PSYNC", Tone::Plain, &|it| Text(it).asks_all(name)),
            Step::Psync => {
                let next = (now.offset + 1).to_string();
                self.note("PSYNC", Tone::Plain, &|it| Text(it).asks_rest(name, short_id(&now.id), &next));
            }
            _ => {}
        }
        let source = primary_of(self.world, self.id).and_then(|id| all[id].as_ref());
        if !self.outage.is_outrun && source.is_some_and(|it| is_outrun(self.world, self.id, now, &it.state)) {
            self.outage.is_outrun = true;
            self.note("backlog", Tone::Warning, &|it| Text(it).outrun(name, primary));
        }
    }

    /// Reads the PSYNC that it has just sent.
    fn asks_for_everything(&self) -> bool {
        let network = &self.world.network;
        network.flying().chain(network.waiting()).filter(|packet| packet.from == self.id).any(|packet| {
            let Payload::Data(bytes) = &packet.payload else { return false };
            let wanted = ["PSYNC", "?"].map(|word| Value::Bulk(word.into()));
            matches!(resp::parse(bytes), Ok(Some((Value::Array(words), _))) if words.starts_with(&wanted))
        })
    }

    /// Returns the resyncs that it has just granted.
    fn tell_replicas(&mut self) -> Vec<Resync> {
        let (before, now) = (&self.before.state, &self.now.state);
        let lacks =
            |state: &ReplicationState, one: &ReplicaState| state.replicas.iter().all(|it| it.client != one.client);
        for replica in before.replicas.iter().filter(|replica| lacks(now, replica)) {
            let is_unreachable = |&id: &NodeId| {
                self.world.network.link(self.id, id).is_cut || self.world.nodes[id].halt == Some(Halt::PowerCut)
            };
            if let Some(id) = self.world.find(&replica.host).filter(is_unreachable) {
                let [name, other] = [self.id, id].map(|id| self.world.nodes[id].name.clone());
                self.note("timeout", Tone::Warning, &|it| Text(it).dropped(&name, &other));
            }
        }
        let mut granted = Vec::new();
        for replica in now.replicas.iter().filter(|replica| lacks(before, replica)) {
            let Some(id) = replica_node(self.world, self.id, replica) else { continue };
            let [name, other] = &[self.id, id].map(|id| self.world.nodes[id].name.clone());
            let missed = state(self.world, id).map_or(0, |own| now.offset.saturating_sub(own.offset));
            match replica.resync {
                Resync::Partial if missed == 0 => self.note("+CONTINUE", Tone::Good, &|it| Text(it).level(name, other)),
                Resync::Partial => {
                    self.note("+CONTINUE", Tone::Good, &|it| Text(it).continues(name, other, &size(missed)));
                }
                Resync::Full(gap) => {
                    let tone = if gap == Gap::NoHistory { Tone::Plain } else { Tone::Warning };
                    self.note("+FULLRESYNC", tone, &|it| Text(it).restarts(name, other, Text(it).gap(gap)));
                }
            }
            granted.push(replica.resync);
        }
        granted
    }
}

impl Text {
    fn gap(self, gap: Gap) -> &'static str {
        match gap {
            Gap::NoHistory => self.no_history(),
            Gap::OtherHistory => self.other_history(),
            Gap::Diverged => self.diverged(),
            Gap::Behind => self.behind(),
            Gap::Ahead => self.ahead(),
        }
    }
}
