//! Who and what is in the picture, and the way that a message takes among them.

use glasskey_protocol::view::{Peer, PubSubView, Published, Topic, TopicKind};

pub const MOST_ROWS: usize = 8;
const MOST_PUBLISHERS: usize = 4;
/// How many of the latest messages bring their publisher and channel into the picture.
const RECENT: usize = 6;

/// What the last message touched is chosen first, but the order does not depend on it.
pub struct Cast<'a> {
    pub publishers: Vec<Option<&'a Peer>>,
    pub topics: Vec<&'a Topic>,
    pub subscribers: Vec<&'a Peer>,
    /// The subscribers that have no card share one, after the rest.
    pub has_others: bool,
}

/// Copies of a message going from a topic to a subscriber's card, by their places in the cast.
pub struct Hop {
    /// None if the pattern is not in the picture.
    pub topic: Option<usize>,
    pub subscriber: usize,
    pub copies: u32,
    pub by_pattern: bool,
}

pub fn id(publisher: Option<&Peer>) -> u32 {
    publisher.map_or(0, |peer| peer.id)
}

impl<'a> Cast<'a> {
    pub fn new(view: &'a PubSubView) -> Self {
        let mut cast = Self { publishers: Vec::new(), topics: Vec::new(), subscribers: Vec::new(), has_others: false };
        let recent = || view.log.iter().rev().take(RECENT);
        for publisher in recent().map(|message| message.publisher.as_ref()) {
            if let (Err(at), ..MOST_PUBLISHERS) =
                (cast.publishers.binary_search_by_key(&id(publisher), |&other| id(other)), cast.publishers.len())
            {
                cast.publishers.insert(at, publisher);
            }
        }
        let channels = || recent().map(|message| &message.channel);
        for topic in channels().take(1).chain(view.topics.iter().map(|heard| &heard.topic)).chain(channels()) {
            if let (Err(at), ..MOST_ROWS) = (cast.topics.binary_search(&topic), cast.topics.len()) {
                cast.topics.insert(at, topic);
            }
        }
        let joined = view.change.iter().filter(|change| change.has_joined).map(|change| &change.client);
        for peer in joined.chain(&view.receivers).chain(view.topics.iter().flat_map(|heard| &heard.subscribers)) {
            match cast.subscribers.binary_search_by_key(&peer.id, |other| other.id) {
                Err(at) if cast.subscribers.len() < MOST_ROWS - 1 => cast.subscribers.insert(at, peer),
                found => cast.has_others |= found.is_err(),
            }
        }
        cast.has_others |= view.log.last().is_some_and(|last| last.receivers as usize > last.deliveries.len());
        cast
    }

    pub fn topic(&self, topic: &Topic) -> Option<usize> {
        self.topics.binary_search(&topic).ok()
    }

    pub fn publisher(&self, message: &Published) -> Option<usize> {
        self.publishers.iter().position(|&peer| id(peer) == id(message.publisher.as_ref()))
    }

    /// The place of the shared card, if it has none of its own.
    pub fn subscriber(&self, id: u32) -> usize {
        self.subscribers.iter().position(|peer| peer.id == id).unwrap_or(self.subscribers.len())
    }

    /// Their copies add up to the message's receivers.
    pub fn hops(&self, message: &Published) -> Vec<Hop> {
        let mut hops: Vec<Hop> = Vec::new();
        let mut add = |topic, subscriber, copies, by_pattern| match hops
            .iter_mut()
            .find(|hop| (hop.topic, hop.subscriber, hop.by_pattern) == (topic, subscriber, by_pattern))
        {
            Some(hop) => hop.copies += copies,
            None if copies > 0 => hops.push(Hop { topic, subscriber, copies, by_pattern }),
            None => {}
        };
        for delivery in &message.deliveries {
            let pattern = delivery.pattern.clone().map(|name| Topic { kind: TopicKind::Pattern, name });
            let topic = self.topic(pattern.as_ref().unwrap_or(&message.channel));
            add(topic, self.subscriber(delivery.client), 1, pattern.is_some());
        }
        let (named, others) = (message.deliveries.len() as u32, self.subscribers.len());
        let direct = message.direct.saturating_sub(named);
        add(self.topic(&message.channel), others, direct, false);
        add(None, others, message.receivers - named - direct, true);
        hops
    }
}
