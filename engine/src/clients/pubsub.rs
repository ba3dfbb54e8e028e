//! Channels, patterns and shard channels: who listens to each, and delivery.

use super::{Client, ClientId, Clients, Roster};
use crate::resp::Reply;
use crate::types::Element;
use crate::{Ctx, NameMap, glob};
use glasskey_protocol::view::{self, Change, Delivery, Excerpt, Peer, Published, TopicKind};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Channel,
    Pattern,
    Shard,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Channel, Self::Pattern, Self::Shard];

    pub fn view(self, name: &[u8]) -> view::Topic {
        let kind = [TopicKind::Channel, TopicKind::Pattern, TopicKind::Shard][self as usize];
        view::Topic { kind, name: Excerpt::new(name) }
    }

    /// The push that answers a subscription, or its end.
    pub fn confirm(self, out: &mut Reply, verb: &str, name: Option<&[u8]>, count: usize) {
        out.push(3);
        out.str(&[["", "p", "s"][self as usize], verb].concat());
        out.element_or_null(name.map(Element::Bytes));
        out.count(count);
    }
}

/// One client's subscriptions, by [`Topic`].
#[derive(Default)]
pub struct Subscriptions([NameMap<bool>; 3]);

impl Subscriptions {
    #[inline]
    pub fn any(&self) -> bool {
        let [channels, patterns, shards] = &self.0;
        channels.len() + patterns.len() + shards.len() > 0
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

#[derive(Default)]
pub struct PubSub {
    rosters: [Roster; 3],
    /// The latest messages, kept once a console has connected.
    pub log: Option<VecDeque<Published>>,
    pub published: u64,
    pub delivered: u64,
    /// How many messages reached nobody.
    pub lost: u64,
    /// Samples of the log, each with its time.
    pub flights: VecDeque<(i64, Published)>,
    /// Since the last message.
    pub change: Option<Change>,
}

impl PubSub {
    const LOGGED_MESSAGES: usize = 12;
    const LOGGED_RECEIVERS: usize = 32;
    /// In milliseconds.
    pub const FLIGHT_LASTS: u64 = 1200;
    const FLIGHTS_APART: u64 = 150;

    pub fn roster(&self, topic: Topic) -> &Roster {
        &self.rosters[topic as usize]
    }

    fn note_change(&mut self, client: &Client, topic: Option<(Topic, &[u8])>, has_joined: bool) {
        if self.log.is_some() {
            let client = Peer { id: client.id, label: client.label.clone(), tab: None };
            self.change = Some(Change { client, topic: topic.map(|(topic, name)| topic.view(name)), has_joined });
        }
    }
}

impl Clients {
    pub fn peer(&self, id: ClientId) -> Peer {
        Peer { id, label: self.get(id).and_then(|client| client.label.clone()), tab: None }
    }
}

impl Ctx {
    /// Subscribes the current client, and returns its count.
    pub fn subscribe(&mut self, topic: Topic, name: &[u8]) -> usize {
        let client = self.clients.current_mut();
        if client.subscriptions.0[topic as usize].insert(name.into(), true).is_none() {
            self.pubsub.rosters[topic as usize].add(name, client.id);
            client.reported.iter_mut().for_each(|reported| reported.note_subscription(topic, name, false));
            self.pubsub.note_change(client, Some((topic, name)), true);
            self.version += 1;
        }
        client.subscriptions.count(topic)
    }

    /// Returns the client's count.
    pub fn unsubscribe(&mut self, id: ClientId, topic: Topic, name: &[u8]) -> usize {
        let Some(client) = self.clients.get_mut(id) else { return 0 };
        if client.subscriptions.0[topic as usize].swap_remove(name).is_some() {
            self.pubsub.rosters[topic as usize].remove(name, id);
            client.reported.iter_mut().for_each(|reported| reported.note_subscription(topic, name, true));
            self.pubsub.note_change(client, Some((topic, name)), false);
            self.version += 1;
        }
        client.subscriptions.count(topic)
    }

    pub(crate) fn unsubscribe_all(&mut self, id: ClientId) {
        let Some(client) = self.clients.get_mut(id).filter(|client| client.subscriptions.any()) else { return };
        client.reported.iter_mut().for_each(|reported| reported.start_again());
        for (roster, names) in self.pubsub.rosters.iter_mut().zip(std::mem::take(&mut client.subscriptions).0) {
            names.keys().for_each(|name| roster.remove(name, id));
        }
        self.pubsub.note_change(client, None, false);
        self.version += 1;
    }

    /// Delivers to a channel and the patterns that match it, or to a shard channel. Returns how many got it.
    pub fn publish(&mut self, publisher: Option<ClientId>, topic: Topic, channel: &[u8], message: &[u8]) -> usize {
        const FRAMING: usize = 48;
        let limit = self.settings.push_limit();
        let Self {
            pubsub: PubSub { rosters, log, published, delivered, lost, flights, change }, clients, real, ..
        } = self;
        let (mut deliveries, mut receivers) = (0, Vec::new());
        let mut deliver = |kind: &str, pattern: Option<&[u8]>, to: &VecDeque<ClientId>| {
            let size = FRAMING + pattern.map_or(0, <[u8]>::len) + channel.len() + message.len();
            for &id in to {
                let Some(out) = clients.output_for_push(id, size, limit) else { continue };
                out.push(3 + usize::from(pattern.is_some()));
                out.str(kind);
                pattern.into_iter().chain([channel, message]).for_each(|part| _ = out.bulk(part));
                deliveries += 1;
                if log.is_some() && receivers.len() < PubSub::LOGGED_RECEIVERS {
                    receivers.push(Delivery { client: id, pattern: pattern.map(Excerpt::new) });
                }
            }
        };
        let (direct, mut matched) = (rosters[topic as usize].get(channel), 0);
        if let Some(subscribers) = direct {
            deliver(if topic == Topic::Shard { "smessage" } else { "message" }, None, subscribers);
        }
        if topic == Topic::Channel {
            let matching =
                rosters[Topic::Pattern as usize].iter().filter(|(pattern, _)| glob::matches(pattern, channel));
            for (pattern, subscribers) in matching {
                matched += 1;
                deliver("pmessage", Some(pattern), subscribers);
            }
        }
        *published += 1;
        *delivered += deliveries as u64;
        *lost += u64::from(deliveries == 0);
        if let Some(log) = log {
            if log.len() == PubSub::LOGGED_MESSAGES {
                log.pop_front();
            }
            let message = Published {
                serial: *published,
                publisher: publisher.map(|id| clients.peer(id)),
                channel: topic.view(channel),
                message: Excerpt::new(message),
                deliveries: receivers,
                receivers: deliveries as u32,
                direct: direct.map_or(0, VecDeque::len) as u32,
                patterns: rosters[Topic::Pattern as usize].len() as u32,
                matched,
            };
            if flights.back().is_none_or(|(time, _)| real.abs_diff(*time) >= PubSub::FLIGHTS_APART) {
                if flights.len() as u64 == PubSub::FLIGHT_LASTS / PubSub::FLIGHTS_APART {
                    flights.pop_front();
                }
                flights.push_back((*real, message.clone()));
            }
            log.push_back(message);
            *change = None;
        }
        self.version += 1;
        deliveries
    }
}
