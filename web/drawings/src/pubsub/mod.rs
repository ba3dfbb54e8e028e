//! Messages on their way from publishers, through channels and patterns, to subscribers.

mod cast;
mod layout;
#[cfg(test)]
mod tests;

use crate::label::clip;
use crate::peer::client_name;
use crate::{Act, Control, Field, Log, Occasion, Story, Submit, command};
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::view::{Change, Peer, PubSubView, Published, Topic, TopicKind};
use std::rc::Rc;

strings! {
    title: "Pub/Sub", "发布/订阅";
    caption:
        "A message goes straight to whoever is subscribed at that moment, to its channel or to a matching pattern. Nothing is stored, so with no one listening it is gone. Shard channels are names apart, which no pattern matches. In a flood only some messages are shown travelling; the totals count them all.",
        "消息会立刻送给此刻订阅了该频道或匹配模式的客户端。它不会被保存，没有人订阅就直接消失。分片频道自成一套名字，不与任何模式匹配。消息过密时只画出其中一部分，总数仍如实统计。";
    prompt:
        "Run SUBSCRIBE news in one console, then PUBLISH news hello in another.",
        "在一个控制台运行 SUBSCRIBE news，再在另一个控制台运行 PUBLISH news hello。";
    totals(messages: &str, deliveries: &str): "{messages} published · {deliveries} delivered", "已发布 {messages} · 已送达 {deliveries}";
    total_lost(count: &str): "{count} reached nobody", "{count} 条无人接收";
    server: "Server", "服务器";
    channel: "channel", "频道";
    pattern: "pattern", "模式";
    shard: "shard channel", "分片频道";
    subscriber: "subscriber", "个订阅者";
    patterns: "pattern", "个模式";
    times: "time", "次";
    once: "once", "1 次";
    sends(who: &str, message: &str, topic: &str):
        "{who} publishes {message} to {topic}, without knowing who is listening.",
        "{who} 向{topic} 发布 {message}，它并不知道谁在收听。";
    notifies(message: &str, topic: &str):
        "The server itself publishes {message} to {topic}: a keyspace notification.",
        "服务器自己向{topic} 发布 {message}：这是一条键空间通知。";
    looks_up(topic: &str, subscribers: &str):
        "One lookup in a hash table finds that {topic} has {subscribers}.", "在哈希表中查找一次，得知{topic} 有 {subscribers}。";
    finds_none(topic: &str):
        "One lookup in a hash table finds nothing: {topic} exists only while someone is subscribed to it.",
        "在哈希表中查找一次，一无所获：{topic} 只在有人订阅时才存在。";
    copies: "A copy is added to each subscriber’s output, in the order they subscribed.", "按订阅的先后顺序，给每个订阅者的输出各追加一份。";
    tests(patterns: &str, matched: &str):
        "Patterns cannot be looked up, so the name is tested against every one: {patterns} tested, {matched} matched.",
        "模式无法直接查找，只能逐个比对频道名：比对了 {patterns}，{matched} 个匹配。";
    skips_patterns: "No pattern is tested: patterns never match a shard channel.", "不比对任何模式：模式从不匹配分片频道。";
    pattern_copies:
        "Each subscriber of a matching pattern gets a pmessage, which also names the pattern.",
        "匹配模式的每个订阅者收到一条 pmessage，其中还带有该模式。";
    twice(who: &str): "{who} gets it more than once: a copy for each subscription that fits.", "{who} 不止收到一次：每个符合的订阅各一份。";
    delivered(message: &str, topic: &str, times: &str):
        "{message} on {topic} was delivered {times}, and nothing of it is kept.", "{topic} 上的 {message} 送达了 {times}，服务器不保留任何内容。";
    lost(message: &str, topic: &str):
        "{message} on {topic} reached nobody, and is gone for good.", "{topic} 上的 {message} 没有人收到，永远消失了。";
    replies(command: &str, count: u32): "{command} replies {count}.", "{command} 回复 {count}。";
    joined(who: &str, topic: &str):
        "{who} subscribed to {topic}. It will get only what is published from now on.",
        "{who} 订阅了{topic}，只会收到从现在起发布的消息。";
    parted(who: &str, topic: &str): "{who} unsubscribed from {topic}.", "{who} 退订了{topic}。";
    left(who: &str): "{who} stopped listening. Nothing is saved for its return.", "{who} 不再收听，服务器不会为它保留消息。";
    heard_by(topic: &str, subscribers: &str): "{topic} is heard by {subscribers}.", "{topic} 的订阅者：{subscribers}。";
    more_topics(count: &str): "{count} more not drawn", "另有 {count} 个未画出";
    route: "the message’s route", "消息的去向";
    log: "Latest messages", "最近的消息";
    from: "From", "发布者";
    to: "Channel", "频道";
    message: "Message", "消息";
    reached: "Reached", "送达";
    nobody: "nobody", "无人";
    listen_to: "Listen to", "收听频道";
    listen_for: "Pattern", "模式";
    subscribe: "Add subscriber", "添加订阅者";
    by_pattern: "Add by pattern", "按模式添加";
    by_shard: "As shard", "按分片频道";
    publish: "Publish", "发布";
    publish_shard: "To shard", "发布到分片";
}

/// How far the last message has got.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Leg {
    Sent,
    LookedUp,
    Copied,
    Tested,
    Matched,
    Done,
    /// The subscriptions have changed since, or there has been no message.
    Later,
}

impl Text {
    fn kind(self, kind: TopicKind) -> &'static str {
        [self.channel(), self.pattern(), self.shard()][kind as usize]
    }

    fn topic(self, topic: &Topic) -> String {
        format!("{} {}", self.kind(topic.kind), clip(&excerpt(&topic.name), 40))
    }

    fn publisher(self, peer: Option<&Peer>) -> String {
        peer.map_or(self.server().into(), |peer| client_name(self.0, peer))
    }
}

pub fn story(occasion: &Occasion, view: &PubSubView) -> Story {
    let text = Text(occasion.language);
    let mut legs = view.log.last().map(|message| legs(text, view, message)).unwrap_or_default();
    legs.extend(view.change.as_ref().map(|change| (Leg::Later, changed(text, change))));
    if legs.is_empty() {
        legs.push((Leg::Later, text.prompt().into()));
    }
    let leg = legs[occasion.step_of(legs.len())].0;
    let mut facts = vec![text.totals(&number(view.total_messages), &number(view.total_deliveries))];
    facts.extend((view.total_lost > 0).then(|| text.total_lost(&number(view.total_lost))));
    Story {
        title: text.title(),
        tint: "pubsub",
        facts,
        steps: legs.into_iter().map(|(_, sentence)| sentence).collect(),
        scene: layout::layout(text, view, leg, occasion.room()),
        caption: text.caption().into(),
        legend: vec![
            ("gk-box gk-pill", text.channel()),
            ("gk-box gk-pill gk-dashed", text.pattern()),
            ("gk-box gk-shard", text.shard()),
            ("gk-lit", text.route()),
        ],
        controls: controls(text, view),
        outline: outline(text, view),
        log: (!view.log.is_empty()).then(|| log(text, view)),
        ..Story::default()
    }
}

fn legs(text: Text, view: &PubSubView, message: &Published) -> Vec<(Leg, String)> {
    let Published { publisher, receivers, direct, patterns, matched, .. } = message;
    let (said, topic) = (&format!("“{}”", clip(&excerpt(&message.message), 40)), &text.topic(&message.channel));
    let (is_shard, space) = (message.channel.kind == TopicKind::Shard, text.0.pick(" ", ""));
    let sent = publisher.as_ref().map(|peer| text.sends(&client_name(text.0, peer), said, topic));
    let mut legs = vec![(Leg::Sent, sent.unwrap_or_else(|| text.notifies(said, topic)))];
    if *direct == 0 {
        legs.push((Leg::LookedUp, text.finds_none(topic)));
    } else {
        legs.push((Leg::LookedUp, text.looks_up(topic, &counted(text.0, *direct, text.subscriber()))));
        legs.push((Leg::Copied, text.copies().into()));
    }
    if *patterns > 0 {
        let tested = text.tests(&counted(text.0, *patterns, text.patterns()), &number(*matched));
        legs.push((Leg::Tested, if is_shard { text.skips_patterns().into() } else { tested }));
    }
    if *matched > 0 {
        let twice =
            view.receivers.iter().find(|&peer| view.receivers.iter().filter(|&other| other == peer).count() > 1);
        let twice = twice.map(|peer| [space, &text.twice(&client_name(text.0, peer))].concat());
        legs.push((Leg::Matched, text.pattern_copies().to_owned() + &twice.unwrap_or_default()));
    }
    let mut done = match receivers {
        0 => text.lost(said, topic),
        1 => text.delivered(said, topic, text.once()),
        _ => text.delivered(said, topic, &counted(text.0, *receivers, text.times())),
    };
    if publisher.is_some() {
        done = done + space + &text.replies(if is_shard { "SPUBLISH" } else { "PUBLISH" }, *receivers);
    }
    legs.push((Leg::Done, done));
    legs
}

fn changed(text: Text, Change { client, topic, has_joined }: &Change) -> String {
    let who = &client_name(text.0, client);
    match topic {
        Some(topic) if *has_joined => text.joined(who, &text.topic(topic)),
        Some(topic) => text.parted(who, &text.topic(topic)),
        None => text.left(who),
    }
}

fn controls(text: Text, view: &PubSubView) -> Vec<Control> {
    let submit = |label, name: &'static str, act: fn(Vec<crate::Command>) -> Act| Submit {
        label,
        act: Rc::new(move |fields| {
            let mut words = command(&[&name]);
            words.extend(fields.iter().map(|field| field.clone().into_bytes()));
            Ok(act(vec![words]))
        }),
    };
    let heard = view.topics.iter().map(|heard| &heard.topic).find(|topic| topic.kind != TopicKind::Pattern);
    let heard = heard.filter(|topic| !topic.name.is_cut()).and_then(|topic| str::from_utf8(&topic.name.bytes).ok());
    let field = |label, example: &str| Field { label, example: example.into() };
    let channel = heard.unwrap_or("news");
    let listen =
        vec![submit(text.subscribe(), "SUBSCRIBE", Act::Spawn), submit(text.by_shard(), "SSUBSCRIBE", Act::Spawn)];
    let publish = vec![submit(text.publish(), "PUBLISH", Act::Run), submit(text.publish_shard(), "SPUBLISH", Act::Run)];
    vec![
        Control::Form(vec![field(text.listen_to(), channel)], listen),
        Control::Form(vec![field(text.listen_for(), "n*")], vec![submit(text.by_pattern(), "PSUBSCRIBE", Act::Spawn)]),
        Control::Form(vec![field(text.to(), channel), field(text.message(), "hello")], publish),
    ]
}

fn outline(text: Text, view: &PubSubView) -> Vec<String> {
    let mut lines = Vec::new();
    for heard in &view.topics {
        let mut names: Vec<String> = heard.subscribers.iter().map(|peer| client_name(text.0, peer)).collect();
        names.extend(
            (heard.total > names.len() as u32).then(|| format!("+{}", number(heard.total - names.len() as u32))),
        );
        lines.push(text.heard_by(&text.topic(&heard.topic), &names.join(", ")));
    }
    let hidden = view.total_topics - view.topics.len() as u32;
    lines.extend((hidden > 0).then(|| text.more_topics(&number(hidden))));
    if lines.is_empty() {
        lines.push(text.prompt().into());
    }
    lines
}

fn log(text: Text, view: &PubSubView) -> Log {
    let row = |message: &Published| {
        let reached = if message.receivers == 0 { text.nobody().into() } else { number(message.receivers) };
        vec![
            text.publisher(message.publisher.as_ref()),
            excerpt(&message.channel.name),
            excerpt(&message.message),
            reached,
        ]
    };
    let columns = vec![text.from(), text.to(), text.message(), text.reached()];
    Log { name: text.log(), columns, rows: view.log.iter().rev().map(row).collect() }
}
