//! Subscriptions and the latest messages.

use crate::Ctx;
use crate::clients::ClientId;
use crate::clients::pubsub::{PubSub, Topic};
use glasskey_protocol::view::{PubSubView, Published, Subscription, TopicKind};
use std::collections::VecDeque;

const MAX_TOPICS: usize = 8;
const MAX_SUBSCRIBERS: usize = 10;

pub fn pubsub(cx: &Ctx) -> PubSubView {
    let log: Vec<Published> = cx.pubsub.log.iter().flatten().cloned().collect();
    let mut topics: Vec<Subscription> = Vec::new();
    let mut add = |topic: Topic, name: &[u8], clients: Option<&VecDeque<ClientId>>| {
        let topic = topic.view(name);
        if let Some(clients) = clients
            && topics.len() < MAX_TOPICS
            && !topics.iter().any(|known| known.topic == topic)
        {
            let subscribers = clients.iter().take(MAX_SUBSCRIBERS).map(|&id| cx.clients.peer(id)).collect();
            topics.push(Subscription { topic, subscribers, total: clients.len() as u32 });
        }
    };
    if let Some(topic) = cx.pubsub.change.as_ref().and_then(|change| change.topic.as_ref()) {
        let kind = Topic::ALL[topic.kind as usize];
        add(kind, &topic.name.bytes, cx.pubsub.roster(kind).get(&topic.name.bytes));
    }
    for message in log.iter().rev() {
        let own = if message.channel.kind == TopicKind::Shard { Topic::Shard } else { Topic::Channel };
        let patterns =
            message.deliveries.iter().filter_map(|delivery| Some((Topic::Pattern, delivery.pattern.as_ref()?)));
        for (topic, name) in
            [(own, &message.channel.name)].into_iter().chain(patterns).filter(|(_, name)| !name.is_cut())
        {
            add(topic, &name.bytes, cx.pubsub.roster(topic).get(&name.bytes));
        }
    }
    for topic in Topic::ALL {
        cx.pubsub.roster(topic).iter().take(MAX_TOPICS).for_each(|(name, clients)| add(topic, name, Some(clients)));
    }
    let flights = cx.pubsub.flights.iter().filter(|(time, _)| cx.real.abs_diff(*time) < PubSub::FLIGHT_LASTS);
    let deliveries = log.last().into_iter().flat_map(|message| &message.deliveries);
    PubSubView {
        flights: flights.map(|(_, message)| message.clone()).collect(),
        receivers: deliveries.map(|delivery| cx.clients.peer(delivery.client)).collect(),
        change: cx.pubsub.change.clone(),
        total_lost: cx.pubsub.lost,
        topics,
        total_topics: Topic::ALL.iter().map(|&topic| cx.pubsub.roster(topic).len() as u32).sum(),
        log,
        total_messages: cx.pubsub.published,
        total_deliveries: cx.pubsub.delivered,
    }
}
