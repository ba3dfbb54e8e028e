//! Publishing and subscribing.

use super::prelude::*;
use crate::clients::pubsub::Topic::{self, Channel, Pattern, Shard};
use crate::glob::{self, Glob};
use crate::table;

const LOOK: u32 = PUBSUB | LOADING | STALE;
const LEAVE: u32 = LOOK | NOSCRIPT | WHILE_SUBSCRIBED;
const JOIN: u32 = LEAVE | DENYOOM;
const SHARDS: &[Keys] = &[Keys::at(1, NOT_KEY).through(-1)];

pub const ROWS: &[Command] = &[
    Command::new("subscribe", -2, |cx, args, out| subscribe(cx, args, out, Channel))
        .flags(JOIN)
        .syntax("channel...")
        .doc("2.0.0", "O(1) per channel", "Receive the messages published to channels from now on."),
    Command::new("psubscribe", -2, |cx, args, out| subscribe(cx, args, out, Pattern))
        .flags(JOIN)
        .syntax("pattern...")
        .doc("2.0.0", "O(1) per pattern", "Receive the messages of every channel that matches a pattern."),
    Command::new("ssubscribe", -2, |cx, args, out| subscribe(cx, args, out, Shard))
        .flags(JOIN)
        .keys(SHARDS)
        .syntax("shardchannel...")
        .doc("7.0.0", "O(1) per channel", "Receive the messages published to shard channels."),
    Command::new("unsubscribe", -1, |cx, args, out| unsubscribe(cx, args, out, Channel))
        .flags(LEAVE)
        .syntax("[channel...]")
        .doc("2.0.0", "O(1) per channel", "Stop listening to these channels, or to all."),
    Command::new("punsubscribe", -1, |cx, args, out| unsubscribe(cx, args, out, Pattern))
        .flags(LEAVE)
        .syntax("[pattern...]")
        .doc("2.0.0", "O(1) per pattern", "Stop listening to these patterns, or to all."),
    Command::new("sunsubscribe", -1, |cx, args, out| unsubscribe(cx, args, out, Shard))
        .flags(LEAVE)
        .keys(SHARDS)
        .syntax("[shardchannel...]")
        .doc("7.0.0", "O(1) per channel", "Stop listening to these shard channels, or to all."),
    Command::new("publish", 3, |cx, args, out| publish(cx, args, out, Channel))
        .flags(LOOK | FAST)
        .syntax("channel message")
        .doc("2.0.0", "O(N+M) for N subscribers and M patterns", "Send a message to whoever is listening now."),
    Command::new("spublish", 3, |cx, args, out| publish(cx, args, out, Shard))
        .flags(LOOK | FAST)
        .keys(&[Keys::at(1, NOT_KEY)])
        .syntax("shardchannel message")
        .doc("7.0.0", "O(N) for N subscribers", "Send a message to a shard channel's subscribers."),
    Command::container("pubsub")
        .doc("2.8.0", "That of the subcommand", "Look at channels and subscribers.")
        .subcommands(&[
            Command::new("pubsub|channels", -2, |cx, args, out| channels(cx, args, out, Channel))
                .flags(LOOK)
                .syntax("[pattern]")
                .doc("2.8.0", "O(N) for N channels", "List the channels that have a subscriber."),
            Command::new("pubsub|shardchannels", -2, |cx, args, out| channels(cx, args, out, Shard))
                .flags(LOOK)
                .syntax("[pattern]")
                .doc("7.0.0", "O(N) for N channels", "List the shard channels that have a subscriber."),
            Command::new("pubsub|numsub", -2, |cx, args, out| subscribers(cx, args, out, Channel))
                .flags(LOOK)
                .syntax("[channel...]")
                .doc("2.8.0", "O(1) per channel", "Count each channel's subscribers."),
            Command::new("pubsub|shardnumsub", -2, |cx, args, out| subscribers(cx, args, out, Shard))
                .flags(LOOK)
                .syntax("[shardchannel...]")
                .doc("7.0.0", "O(1) per channel", "Count each shard channel's subscribers."),
            Command::new("pubsub|numpat", 2, |cx, _, out| Ok(out.count(cx.pubsub.roster(Pattern).len())))
                .flags(LOOK)
                .doc("2.8.0", "O(1)", "Count the patterns that have a subscriber."),
            Command::help("pubsub|help", "6.2.0"),
        ]),
];

fn subscribe(cx: &mut Ctx, args: Args, out: &mut Reply, topic: Topic) -> Outcome {
    if topic == Shard && !cx.may_block {
        return Err(Error::new("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client"));
    }
    if topic == Pattern {
        args.clone().try_for_each(glob::check)?;
    }
    for name in args {
        topic.confirm(out, "subscribe", Some(name), cx.subscribe(topic, name));
    }
    Ok(Replied)
}

fn unsubscribe(cx: &mut Ctx, args: Args, out: &mut Reply, topic: Topic) -> Outcome {
    let client = cx.clients.current();
    let id = client.id;
    let names: crate::resp::Request =
        if args.is_empty() { client.subscriptions.names(topic).collect() } else { args.collect() };
    if names.args().is_empty() {
        topic.confirm(out, "unsubscribe", None, client.subscriptions.count(topic));
    }
    for name in names.args() {
        topic.confirm(out, "unsubscribe", Some(name), cx.unsubscribe(id, topic, name));
    }
    Ok(Replied)
}

fn publish(cx: &mut Ctx, mut args: Args, out: &mut Reply, topic: Topic) -> Outcome {
    let publisher = Some(cx.client().id);
    let (channel, message) = (args.word()?, args.word()?);
    if !cx.mode.as_ref().is_some_and(|mode| mode.spread(topic, channel, message)) {
        cx.journal.write_for_replicas(Some(cx.db), |record| _ = record.words([args.named(0), channel, message]));
    }
    Ok(out.count(cx.publish(publisher, topic, channel, message)))
}

fn channels(cx: &mut Ctx, mut args: Args, out: &mut Reply, topic: Topic) -> Outcome {
    let pattern = args.next();
    if !args.is_empty() {
        return Err(table::subcommand_misused(&args, "pubsub"));
    }
    let names = cx.pubsub.roster(topic).iter().map(|(name, _)| name);
    let mark = out.mark();
    let glob = pattern.map(|pattern| Glob::new(pattern, false)).transpose()?;
    let found = names.filter(|name| glob.as_ref().is_none_or(|glob| glob.matches(name)));
    let found = found.map(|name| out.bulk(name)).count();
    Ok(out.head(mark, |out| out.array(found)))
}

fn subscribers(cx: &mut Ctx, args: Args, out: &mut Reply, topic: Topic) -> Outcome {
    out.array(args.len() * 2);
    for name in args {
        out.bulk(name);
        out.count(cx.pubsub.roster(topic).get(name).map_or(0, |clients| clients.len()));
    }
    Ok(Replied)
}
