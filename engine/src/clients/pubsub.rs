//! Channels, patterns and shard channels: who listens to each, and delivery.

use super::{ClientId, Roster};
use crate::{Ctx, NameMap, glob};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Channel,
    Pattern,
    Shard,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Channel, Self::Pattern, Self::Shard];
}

/// One client's subscriptions, by [`Topic`].
#[derive(Default)]
pub struct Subscriptions([NameMap<bool>; 3]);

impl Subscriptions {
    #[inline]
    pub fn any(&self) -> bool {
        self.0.iter().any(|names| !names.is_empty())
    }

    pub fn names(&self, topic: Topic) -> impl Iterator<Item = &[u8]> {
        self.0[topic as usize].keys().map(|name| &**name)
    }

    /// The count in a confirmation: channels and patterns together, shard channels apart.
    pub fn count(&self, topic: Topic) -> usize {
        let [channels, patterns, shards] = &self.0;
        if topic == Topic::Shard { shards.len() } else { channels.len() + patterns.len() }
    }
}

/// A message as the drawing shows it.
pub struct Published {
    /// Its number among all messages, from 1.
    pub number: u64,
    /// None for a keyspace notification.
    pub publisher: Option<ClientId>,
    pub topic: Topic,
    /// Cut to [`PubSub::LOGGED_BYTES`], like `message`.
    pub channel: Box<[u8]>,
    pub message: Box<[u8]>,
    pub message_len: usize,
    /// The first receivers, each with the pattern it came through, if any.
    pub receivers: Vec<(ClientId, Option<Box<[u8]>>)>,
    pub deliveries: usize,
}

#[derive(Default)]
pub struct PubSub {
    rosters: [Roster; 3],
    /// The latest messages, kept once a console has connected.
    pub log: Option<VecDeque<Published>>,
    pub published: u64,
    pub delivered: u64,
}

impl PubSub {
    pub const LOGGED_MESSAGES: usize = 32;
    pub const LOGGED_BYTES: usize = 256;
    const LOGGED_RECEIVERS: usize = 32;

    pub fn roster(&self, topic: Topic) -> &Roster {
        &self.rosters[topic as usize]
    }
}

impl Ctx {
    /// Subscribes the current client, and returns its count.
    pub fn subscribe(&mut self, topic: Topic, name: &[u8]) -> usize {
        let client = self.clients.current_mut();
        if client.subscriptions.0[topic as usize].insert(name.into(), true).is_none() {
            self.pubsub.rosters[topic as usize].add(name, client.id);
            self.version += 1;
        }
        client.subscriptions.count(topic)
    }

    /// Returns the client's count.
    pub fn unsubscribe(&mut self, id: ClientId, topic: Topic, name: &[u8]) -> usize {
        let Some(client) = self.clients.get_mut(id) else { return 0 };
        if client.subscriptions.0[topic as usize].swap_remove(name).is_some() {
            self.pubsub.rosters[topic as usize].remove(name, id);
            self.version += 1;
        }
        client.subscriptions.count(topic)
    }

    pub(crate) fn unsubscribe_all(&mut self, id: ClientId) {
        let Some(client) = self.clients.get_mut(id).filter(|client| client.subscriptions.any()) else { return };
        for (roster, names) in self.pubsub.rosters.iter_mut().zip(std::mem::take(&mut client.subscriptions).0) {
            names.keys().for_each(|name| roster.remove(name, id));
        }
        self.version += 1;
    }

    /// Delivers to a channel and the patterns that match it, or to a shard channel. Returns how many got it.
    pub fn publish(&mut self, publisher: Option<ClientId>, topic: Topic, channel: &[u8], message: &[u8]) -> usize {
        let Self { pubsub: PubSub { rosters, log, published, delivered }, clients, .. } = self;
        let clip = |bytes: &[u8]| Box::<[u8]>::from(&bytes[..bytes.len().min(PubSub::LOGGED_BYTES)]);
        let (mut deliveries, mut receivers) = (0, Vec::new());
        let mut deliver = |kind: &str, pattern: Option<&[u8]>, to: &VecDeque<ClientId>| {
            for &id in to {
                let Some(out) = clients.output(id) else { continue };
                out.push(3 + usize::from(pattern.is_some()));
                out.str(kind);
                pattern.into_iter().chain([channel, message]).for_each(|part| _ = out.bulk(part));
                deliveries += 1;
                if log.is_some() && receivers.len() < PubSub::LOGGED_RECEIVERS {
                    receivers.push((id, pattern.map(clip)));
                }
            }
        };
        if let Some(subscribers) = rosters[topic as usize].get(channel) {
            deliver(if topic == Topic::Shard { "smessage" } else { "message" }, None, subscribers);
        }
        if topic == Topic::Channel {
            let matching =
                rosters[Topic::Pattern as usize].iter().filter(|(pattern, _)| glob::matches(pattern, channel));
            matching.for_each(|(pattern, subscribers)| deliver("pmessage", Some(pattern), subscribers));
        }
        *published += 1;
        *delivered += deliveries as u64;
        if let Some(log) = log {
            if log.len() == PubSub::LOGGED_MESSAGES {
                log.pop_front();
            }
            let (number, message_len) = (*published, message.len());
            let (channel, message) = (clip(channel), clip(message));
            log.push_back(Published { number, publisher, topic, channel, message, message_len, receivers, deliveries });
        }
        self.version += 1;
        deliveries
    }
}
