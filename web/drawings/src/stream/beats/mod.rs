//! The steps of each command. What became of an entry is read from the stream before and after, and never guessed.

mod groups;

use super::entries;
use super::film::freed_nodes;
use crate::Occasion;
use glasskey_language::Language;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::Execution;
use glasskey_protocol::drawing::stream::{Action, Id, Numbering, State, StreamView, Threshold, Trim};
use glasskey_protocol::resp::Value;

strings! {
    by_clock(ms: u64, id: Id):
        "The * asks for an ID. The clock reads {ms} ms and no entry has that time yet, so the sequence starts at 0: {id}.",
        "* 表示自动生成 ID。时钟为 {ms} 毫秒，还没有条目使用这个时间，所以序号从 0 开始：{id}。";
    same_time(last: Id, id: Id):
        "The * asks for an ID. The last one, {last}, was made in this same millisecond, so the sequence counts on: {id}.",
        "* 表示自动生成 ID。上一个 ID {last} 产生于同一毫秒，所以序号加一：{id}。";
    behind(ms: i64, last: Id, id: Id):
        "The clock reads {ms} ms, which is behind the last ID, {last}. IDs never go back, so it counts on from there: {id}.",
        "时钟为 {ms} 毫秒，落后于上一个 ID {last}。ID 绝不回退，所以从那里继续计数：{id}。";
    by_sequence(id: Id):
        "The time was given, and the * takes the first free sequence number: {id}.", "时间部分已指定，* 取第一个可用的序号：{id}。";
    given(id: Id, last: Id):
        "The ID {id} was given. It is accepted because it is greater than the last, {last}.",
        "ID {id} 是指定的。它大于上一个 ID {last}，因此被接受。";
    first_node: "There is no node yet, so the entry begins one. The node's header takes its field names.", "还没有节点，于是条目新建一个，字段名存入节点头部。";
    new_node: "The last node has reached its limit of entries or bytes, so the entry begins a new one.", "最后一个节点的条目数或字节数已达上限，于是条目新建一个节点。";
    same_fields: "It goes at the end of the last node. Its fields match the node's header, so only the values are stored.", "它被追加到最后一个节点末尾。其字段与节点头部相同，所以只存储值。";
    own_fields: "It goes at the end of the last node. Its fields differ from the node's header, so it stores their names too.", "它被追加到最后一个节点末尾。其字段与节点头部不同，所以连字段名一起存储。";
    added(id: Id, len: &str): "XADD added {id}, and the stream has {len}. ", "XADD 添加了 {id}，流中现有 {len}。";
    repeat(id: Id): "This producer has sent the message before, so XADD added nothing and returned its first ID, {id}.", "该生产者已发送过这条消息，所以 XADD 没有添加条目，而是返回最初的 ID {id}。";
    max_len(most: &str, len: &str): "MAXLEN keeps the newest {most}, and the stream has {len}. ", "MAXLEN 保留最新的 {most} 个，而流中有 {len}。";
    min_id(id: Id): "MINID drops the entries before {id}. ", "MINID 丢弃 {id} 之前的条目。";
    roughly: "With ~, only whole nodes may go.", "带 ~ 时只能释放整个节点。";
    respecting: "With ACKED, an entry stays until every group has finished with it.", "带 ACKED 时，条目要等所有消费者组处理完才会移除。";
    exactly: "Whole nodes are freed from the oldest on, and then single entries are flagged as deleted.", "从最旧的开始释放整个节点，再把单个条目标记为已删除。";
    node: "node", "个节点";
    trimmed(count: &str, nodes: &str): "Trimming removed {count} and freed {nodes}. ", "修剪移除了 {count}，释放了 {nodes}。";
    flagged(count: &str): "Trimming removed {count} but freed no node, so their bytes stay. ", "修剪移除了 {count}，但没有释放节点，其字节仍然保留。";
    untrimmed: "Trimming removed nothing. ", "修剪没有移除任何条目。";
    over: "Some that are past the threshold stay: ~ stops at the first node that cannot go whole, or at its LIMIT.", "部分超出阈值的条目被保留：~ 遇到第一个不能整个释放的节点或达到 LIMIT 就停止。";
    deleting(command: &str): "{command} looks for each ID in the node that would hold it.", "{command} 在可能包含各个 ID 的节点中查找它们。";
    flag(id: Id): "{id} is flagged as deleted. Its bytes stay in the node. ", "{id} 被标记为已删除，其字节仍留在节点中。";
    last_of_node(id: Id): "{id} is deleted, and a node with no live entry left is freed. ", "{id} 被删除；不再有存活条目的节点会被释放。";
    absent(id: Id): "{id} is not in the stream. ", "{id} 不在流中。";
    spared(id: Id): "{id} stays: a group has not finished with it. ", "{id} 被保留：还有消费者组没处理完它。";
    unheld(id: Id): "{id} is not pending in this group, so it stays. ", "{id} 在该组中不是待确认条目，因此被保留。";
    dangling: "It is still pending: a group holds only its ID.", "它仍处于待确认状态：消费者组只保存其 ID。";
    unpended: "It is no longer pending in the group.", "它在该组中已不再待确认。";
    deleted(command: &str, count: &str): "{command} deleted {count}. The bytes are freed only when a whole node is empty.", "{command} 删除了 {count}。只有整个节点变空时字节才会释放。";
    emptied(command: &str, count: &str, nodes: &str): "{command} deleted {count}, which emptied and freed {nodes}.", "{command} 删除了 {count}，{nodes}因此变空并被释放。";
    undeleted(command: &str): "{command} deleted nothing.", "{command} 没有删除任何条目。";
    seek(command: &str, node: &str, id: Id):
        "{command} finds node {node} by its first ID, and walks along it to {id}.", "{command} 按首个 ID 找到节点 {node}，再在其中走到 {id}。";
    onward(id: Id): "The next live entry is {id}.", "下一个存活的条目是 {id}。";
    read(command: &str, count: &str, first: Id, last: Id):
        "{command} returned {count}, from {first} to {last}. Reading removes nothing and moves no group.",
        "{command} 返回了 {count}，从 {first} 到 {last}。读取不会移除条目，也不会移动消费者组。";
    read_one(command: &str, id: Id): "{command} returned {id}. Reading removes nothing and moves no group.", "{command} 返回了 {id}。读取不会移除条目，也不会移动消费者组。";
    unread(command: &str): "{command} found no entry to return here.", "{command} 在这里没有找到可返回的条目。";
    renumbered(id: Id): "XSETID set the last ID to {id}. The next entry's must be greater.", "XSETID 把最后的 ID 设为 {id}，下一个条目的 ID 必须更大。";
}

#[derive(Clone, Copy, Default)]
pub struct Beat {
    /// How many of the named entries the command has dealt with, or that it has dealt with everything.
    pub done: usize,
    pub is_over: bool,
    pub lit: Option<Id>,
}

impl Beat {
    pub const OVER: Self = Self { done: 0, is_over: true, lit: None };
}

struct Script<'a> {
    language: Language,
    command: String,
    execution: Option<&'a Execution>,
    before: &'a StreamView,
    view: &'a StreamView,
    steps: Vec<(String, Beat)>,
}

/// None for a command that wrote unseen, since all that is known of that is its reply.
pub fn beats(occasion: &Occasion, before: Option<&StreamView>, view: &StreamView) -> Vec<(String, Beat)> {
    let (language, execution) = (occasion.language, occasion.execution);
    let mut script = Script {
        language,
        command: occasion.command(),
        execution,
        before: before.unwrap_or(view),
        view,
        steps: Vec::new(),
    };
    match view.action {
        Action::Range { is_reversed } => script.read(is_reversed),
        Action::Read => script.read(false),
        Action::List => script.list(),
        _ if before.is_none() || execution.is_some_and(|execution| execution.is_cut) => {}
        Action::Add(numbering, trim) => script.add(numbering, trim),
        Action::Trim(trim) => {
            script.begin(script.rule(trim, script.before.len));
            script.end(script.trimmed(trim, script.before.len));
        }
        Action::Delete if script.misses_group() => {}
        Action::Delete => script.delete(),
        Action::Other if script.command == "XSETID" => script.end(Text(language).renumbered(view.last_id)),
        _ => script.in_group(),
    }
    script.steps
}

impl Script<'_> {
    fn say(&mut self, sentence: String, beat: Beat) {
        self.steps.push((sentence.trim_end().into(), beat));
    }

    fn begin(&mut self, sentence: String) {
        self.say(sentence, Beat::default());
    }

    fn end(&mut self, sentence: String) {
        self.say(sentence, Beat::OVER);
    }

    /// A step for each entry that the command named.
    fn each(&mut self, sentence: &dyn Fn(&Self, Id) -> String) {
        for (at, &id) in self.view.named.iter().enumerate() {
            self.say(sentence(self, id), Beat { done: at + 1, is_over: false, lit: Some(id) });
        }
    }

    fn reply(&self) -> Option<Value> {
        self.execution?.reply()
    }

    fn add(&mut self, numbering: Numbering, trim: Option<Trim>) {
        let (text, last, view) = (Text(self.language), self.before.last_id, self.view);
        let (Some(&id), Some(execution)) = (view.named.first(), self.execution) else { return };
        if view.last_id == last {
            return self.end(text.repeat(id));
        }
        let made = match numbering {
            Numbering::Given => text.given(id, last),
            Numbering::Sequence => text.by_sequence(id),
            Numbering::Whole if last.0 > execution.time as u64 || id.0 != execution.time as u64 => {
                text.behind(execution.time, last, id)
            }
            Numbering::Whole if id.0 == last.0 => text.same_time(last, id),
            Numbering::Whole => text.by_clock(id.0, id),
        };
        self.say(made, Beat { lit: Some(id), ..Beat::default() });
        if let Some((row, node)) = view.row(id).and_then(|row| Some((row, row.node?))) {
            let placed = match node.base == id {
                true if self.before.nodes == 0 => text.first_node(),
                true => text.new_node(),
                false if row.shares_fields => text.same_fields(),
                false => text.own_fields(),
            };
            self.say(placed.into(), Beat { done: 1, is_over: false, lit: Some(id) });
        }
        let mut summary = text.added(id, &entries(self.language, view.len));
        if let Some(trim) = trim {
            self.say(self.rule(trim, self.before.len + 1), Beat { done: 1, ..Beat::default() });
            summary += &self.trimmed(trim, self.before.len + 1);
        }
        self.end(summary);
    }

    fn rule(&self, trim: Trim, len: u32) -> String {
        let text = Text(self.language);
        let aim = match trim.threshold {
            Threshold::MaxLen(most) => text.max_len(&number(most), &entries(self.language, len)),
            Threshold::MinId(id) => text.min_id(id),
        };
        aim + match trim {
            Trim { is_approximate: true, .. } => text.roughly(),
            Trim { is_respectful: true, .. } => text.respecting(),
            _ => text.exactly(),
        }
    }

    fn trimmed(&self, trim: Trim, len: u32) -> String {
        let (text, view) = (Text(self.language), self.view);
        let removed = len.saturating_sub(view.len);
        let (count, freed) = (entries(self.language, removed), freed_nodes(self.before, view));
        let outcome = match (removed, freed) {
            (0, _) => text.untrimmed().into(),
            (_, 0) => text.flagged(&count),
            _ => text.trimmed(&count, &counted(self.language, freed, text.node())),
        };
        let is_over = match trim.threshold {
            Threshold::MaxLen(most) => u64::from(view.len) > most,
            Threshold::MinId(least) => view.rows.iter().any(|row| row.state == State::Live && row.id < least),
        };
        outcome + if is_over && trim.is_approximate { text.over() } else { "" }
    }

    fn delete(&mut self) {
        let text = Text(self.language);
        self.begin(text.deleting(&self.command));
        self.each(&|script, id| {
            let state = |view: &StreamView| view.row(id).map_or(State::Gone, |row| row.state);
            let (was_held, is_held) =
                (groups::hold(script.before, id).is_some(), groups::hold(script.view, id).is_some());
            let fate = match (state(script.before), state(script.view)) {
                (State::Live, State::Deleted) => text.flag(id),
                (State::Live, State::Gone) => text.last_of_node(id),
                (State::Live, State::Live) if script.command == "XACKDEL" && !was_held => text.unheld(id),
                (State::Live, State::Live) => text.spared(id),
                _ => text.absent(id),
            };
            fate + match (was_held, is_held) {
                (_, true) if state(script.view) != State::Live => text.dangling(),
                (true, false) => text.unpended(),
                _ => "",
            }
        });
        let freed = freed_nodes(self.before, self.view);
        self.end(match self.before.len.saturating_sub(self.view.len) {
            0 => text.undeleted(&self.command),
            count if freed > 0 => {
                text.emptied(&self.command, &entries(self.language, count), &counted(self.language, freed, text.node()))
            }
            count => text.deleted(&self.command, &entries(self.language, count)),
        });
    }

    fn read(&mut self, is_reversed: bool) {
        let text = Text(self.language);
        let Some(span) = self.view.span else { return self.end(text.unread(&self.command)) };
        self.each(&|script, id| match script.view.row(id).and_then(|row| row.node) {
            Some(node) if script.view.named[0] == id => text.seek(&script.command, &number(node.number), id),
            _ => text.onward(id),
        });
        let (first, last) = if is_reversed { (span.last, span.first) } else { (span.first, span.last) };
        self.end(match span.count {
            1 => text.read_one(&self.command, first),
            count => text.read(&self.command, &entries(self.language, count), first, last),
        });
    }
}
