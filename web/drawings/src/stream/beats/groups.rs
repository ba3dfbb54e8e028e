//! The steps of the commands on a consumer group.

use super::Script;
use crate::stream::overview::{lag, pending};
use crate::stream::{called, entries, idle};
use glasskey_language::readable::{name, number};
use glasskey_protocol::drawing::stream::{Action, Group, Hold, Id, State, StreamView};
use glasskey_protocol::resp::Value;

strings! {
    asks_new(who: &str, group: &str, id: Id):
        "With >, {who} asks for entries that group {group} has not yet handed out: those after {id}. ",
        "> 表示 {who} 请求消费者组 {group} 尚未投递的条目，即 {id} 之后的条目。";
    asks_idle(least: &str): "With CLAIM, pending entries idle for {least} ms come first.", "带 CLAIM 时，先取空闲达 {least} 毫秒的待确认条目。";
    delivered(id: Id, who: &str):
        "The group's position moves to {id}, which is now pending for {who} until it is acknowledged.",
        "消费者组的位置移到 {id}；在确认之前，它是 {who} 的待确认条目。";
    passed(id: Id, who: &str):
        "The group's position moves to {id}. With NOACK it never becomes pending, so it is lost to the group if {who} fails.",
        "消费者组的位置移到 {id}。带 NOACK 时它不会进入待确认列表，若 {who} 出错，该组不会再投递它。";
    got(who: &str, count: &str): "{who} got {count} that the group had not read. ", "{who} 得到了该组尚未读过的 {count}。";
    got_none(who: &str): "There was nothing new for {who}. ", "没有新条目可给 {who}。";
    took_idle: "CLAIM also handed over idle entries. ", "CLAIM 还移交了空闲的条目。";
    standing(group: &str, lag: &str, pending: &str): "Group {group} now has {lag} and {pending}.", "消费者组 {group} 现在{lag}，另有 {pending}。";
    asks_history(who: &str):
        "With an ID in place of >, {who} reads its own pending entries again, as after a crash.", "用 ID 代替 > 时，{who} 重读自己的待确认条目，就像崩溃重启之后那样。";
    again(id: Id, count: i64): "{id} is delivered again: its idle time starts over, and its delivery count is {count}.", "{id} 被再次投递：空闲时间重新计算，投递次数为 {count}。";
    hollow(id: Id): "{id} has been deleted, so it is returned with no fields. It stays pending.", "{id} 已被删除，所以返回时没有字段；它仍处于待确认状态。";
    reread(who: &str): "{who} read its own pending entries again. The group's position did not move.", "{who} 重读了自己的待确认条目，消费者组的位置没有移动。";
    no_history(who: &str): "{who} has no pending entries after that ID. Use > to ask for new ones.", "{who} 在该 ID 之后没有待确认条目。要读取新条目请用 >。";
    asks_claim(who: &str, least: &str): "{who} asks for pending entries that have been idle for at least {least} ms.", "{who} 请求空闲至少 {least} 毫秒的待确认条目。";
    moved(id: Id, from: &str, idle: &str, to: &str, count: i64):
        "{id} has been idle with {from} for {idle}, so it goes to {to}. Its delivery count is {count}.",
        "{id} 在 {from} 处已空闲 {idle}，于是转给 {to}，投递次数为 {count}。";
    adopted(id: Id, to: &str, count: i64): "Nobody held {id}, so it goes to {to} at once. Its delivery count is {count}.", "{id} 无人持有，于是立即转给 {to}，投递次数为 {count}。";
    busy(id: Id, from: &str, idle: &str): "{id} has been idle for only {idle}, so it stays with {from}.", "{id} 只空闲了 {idle}，所以仍归 {from}。";
    dropped(id: Id): "{id} is no longer in the stream, so it is dropped from the pending list.", "{id} 已不在流中，于是从待确认列表中移除。";
    not_pending(id: Id): "{id} is not pending in this group, so nothing happens to it.", "{id} 在该组中不是待确认条目，因此不受影响。";
    claimed(who: &str, count: &str): "{who} claimed {count}. ", "{who} 认领了 {count}。";
    cursor(id: &str): "The next sweep should start at {id}. ", "下一次扫描应从 {id} 开始。";
    swept: "The sweep reached the end of the pending list. ", "扫描已到达待确认列表末尾。";
    looks_up(command: &str, group: &str): "{command} looks for each ID in the pending list of group {group}.", "{command} 在消费者组 {group} 的待确认列表中查找各个 ID。";
    acknowledged(id: Id, who: &str): "{id} is done, and leaves the pending list of {who}.", "{id} 处理完毕，离开 {who} 的待确认列表。";
    acknowledged_all(count: &str): "XACK acknowledged {count}, and removed nothing from the stream itself. ", "XACK 确认了 {count}，没有从流中移除任何内容。";
    released(id: Id, count: i64): "{id} is given back. It is pending with no owner, and its delivery count is {count}.", "{id} 被退回：处于待确认状态但无人持有，投递次数为 {count}。";
    released_all(count: &str): "XNACK gave back {count}, for any consumer to claim at once. ", "XNACK 退回了 {count}，任何消费者都可立即认领。";
    created(group: &str, id: Id, lag: &str):
        "Group {group} starts after {id}, with {lag}. It copies no entries: it is only a position.", "消费者组 {group} 从 {id} 之后开始，{lag}。它不复制条目，只是一个位置。";
    stood(group: &str, id: Id): "Group {group} had read up to {id}.", "消费者组 {group} 原先读到 {id}。";
    set(id: Id): "The position is now {id}, and > reads on from there. What was pending stays pending. ", "位置现在是 {id}，> 将从这里继续读取；待确认的条目不变。";
    destroyed: "The group is gone, with its consumers and its pending list. The entries stay.", "消费者组连同其消费者和待确认列表都已移除，条目仍然保留。";
    joined(who: &str): "{who} has joined the group, and holds nothing yet.", "{who} 加入了消费者组，尚未持有任何条目。";
    leaving(who: &str, count: &str): "{who} holds {count} that nobody has acknowledged.", "{who} 持有尚未确认的 {count}。";
    left(who: &str, count: &str):
        "{who} is removed, and the group forgets what it held: {count}, never to be delivered again with >.",
        "{who} 被移除，消费者组随之忘记它持有的 {count}，> 不会再投递它们。";
    listed(group: &str, pending: &str): "Group {group} has {pending}: delivered, and not yet acknowledged.", "消费者组 {group} 有 {pending}：已投递但尚未确认。";
    nobody: "nobody", "无人";
    milliseconds(count: &str): "{count} ms", "{count} 毫秒";
}

/// The group that the command is about.
fn chief(view: &StreamView) -> Option<&Group> {
    view.group(view.group.as_ref()?)
}

pub fn hold(view: &StreamView, id: Id) -> Option<&Hold> {
    chief(view)?.hold(id)
}

impl Script<'_> {
    fn who(&self) -> String {
        self.view.consumer.as_ref().map(called).unwrap_or_default()
    }

    fn owner(&self, hold: &Hold) -> String {
        hold.owner.as_ref().map_or(Text(self.language).nobody().into(), called)
    }

    /// False if the command named a group that there is not, so that another is shown.
    fn names(&self, group: &Group) -> bool {
        self.execution.is_none_or(|execution| {
            execution
                .words
                .iter()
                .skip(2)
                .any(|word| word.starts_with(&group.name.bytes) && word.len() == group.name.len as usize)
        })
    }

    /// Whether the command is an XACKDEL in a group that there is not.
    pub(super) fn misses_group(&self) -> bool {
        self.command == "XACKDEL" && !chief(self.view).is_some_and(|group| self.names(group))
    }

    pub(super) fn list(&mut self) {
        if let Some(group) = chief(self.view) {
            self.end(Text(self.language).listed(&called(&group.name), &pending(self.language, group.pending)));
        }
    }

    pub(super) fn in_group(&mut self) {
        let (language, text, who) = (self.language, Text(self.language), self.who());
        let command = self.execution.map_or("", |execution| &execution.command);
        let replied = if let Some(Value::Integer(count)) = self.reply() { count as u32 } else { 0 };
        if command == "xgroup|destroy" && replied == 1 {
            return self.end(text.destroyed().into());
        }
        let Some(group) = chief(self.view).filter(|group| self.names(group)) else { return };
        let (title, count) = (called(&group.name), entries(language, replied));
        let was = self.before.group(&group.name).unwrap_or(group);
        let outcome = match (self.view.action, command) {
            (Action::Deliver { no_ack, least }, _) => self.deliver(was, no_ack, least),
            (Action::History, _) => return self.history(),
            (Action::Claim { least }, _) => self.claim(least),
            (Action::Acknowledge, _) => {
                self.begin(text.looks_up(&self.command, &title));
                self.each(&|script, id| {
                    hold(script.before, id)
                        .map_or(text.not_pending(id), |was| text.acknowledged(id, &script.owner(was)))
                });
                text.acknowledged_all(&count)
            }
            (Action::Release, _) => {
                self.begin(text.looks_up(&self.command, &title));
                self.each(&|script, id| {
                    hold(script.view, id).map_or(text.not_pending(id), |now| text.released(id, now.count))
                });
                text.released_all(&count)
            }
            (_, "xgroup|create") => return self.end(text.created(&title, group.last_id, &lag(language, group))),
            (_, "xgroup|setid") => {
                self.begin(text.stood(&title, was.last_id));
                text.set(group.last_id)
            }
            (_, "xgroup|createconsumer") if replied == 1 => return self.end(text.joined(&who)),
            (_, "xgroup|delconsumer") if replied > 0 => {
                self.begin(text.leaving(&who, &count));
                return self.end(text.left(&who, &count));
            }
            _ => return,
        };
        self.end(outcome + &text.standing(&title, &lag(language, group), &pending(language, group.pending)));
    }

    fn deliver(&mut self, was: &Group, no_ack: bool, least: Option<i64>) -> String {
        let (text, who) = (Text(self.language), self.who());
        let claiming = least.map(|least| text.asks_idle(&number(least as u64))).unwrap_or_default();
        self.begin(text.asks_new(&who, &called(&was.name), was.last_id) + &claiming);
        // After XGROUP SETID has moved the position back, pending entries may lie ahead of it.
        let reached = chief(self.view).map_or(was.last_id, |group| group.last_id);
        let is_claimed = |id| id <= was.last_id || id > reached;
        self.each(&|script, id| match least {
            Some(least) if is_claimed(id) => script.claimed(id, least),
            _ if no_ack => text.passed(id, &who),
            _ => text.delivered(id, &who),
        });
        let has_claimed = self.view.named.iter().any(|&id| is_claimed(id));
        let got =
            self.view.span.map_or(text.got_none(&who), |span| text.got(&who, &entries(self.language, span.count)));
        got + if has_claimed { text.took_idle() } else { "" }
    }

    fn history(&mut self) {
        let (text, who) = (Text(self.language), self.who());
        self.begin(text.asks_history(&who));
        self.each(&|script, id| match hold(script.view, id) {
            Some(now) if script.view.row(id).is_some_and(|row| row.state == State::Live) => text.again(id, now.count),
            _ => text.hollow(id),
        });
        self.end(if self.view.named.is_empty() { text.no_history(&who) } else { text.reread(&who) });
    }

    fn claim(&mut self, least: i64) -> String {
        let (text, who) = (Text(self.language), self.who());
        self.begin(text.asks_claim(&who, &number(least as u64)));
        self.each(&|script, id| script.claimed(id, least));
        let Some(reply) = self.reply() else { return String::new() };
        let (taken, cursor) = match reply.items() {
            [cursor, taken, _] if self.command == "XAUTOCLAIM" => (taken.items(), cursor.bytes()),
            taken => (taken, None),
        };
        let onward =
            cursor.map(|cursor| if cursor == b"0-0" { text.swept().into() } else { text.cursor(&name(cursor)) });
        text.claimed(&who, &entries(self.language, taken.len() as u32)) + &onward.unwrap_or_default()
    }

    fn claimed(&self, id: Id, least: i64) -> String {
        let (text, who) = (Text(self.language), self.who());
        match (hold(self.before, id), hold(self.view, id)) {
            (None, None) => text.not_pending(id),
            (Some(_), None) => text.dropped(id),
            (None | Some(Hold { owner: None, .. }), Some(now)) => text.adopted(id, &who, now.count),
            (Some(was), Some(now)) => {
                let millis = self.execution.map_or(0, |execution| execution.time.saturating_sub(was.time)).max(0);
                let waited = if millis < 10_000 {
                    text.milliseconds(&number(millis as u64))
                } else {
                    idle(self.language, millis)
                };
                match was == now && millis < least {
                    true => text.busy(id, &self.owner(was), &waited),
                    false => text.moved(id, &self.owner(was), &waited, &who, now.count),
                }
            }
        }
    }
}
