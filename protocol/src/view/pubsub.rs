//! Who listens to what, and the latest messages.

use super::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PubSubView {
    /// Some of what is subscribed to: first whatever the log's messages reached.
    pub topics: Vec<Subscription>,
    pub total_topics: u32,
    /// The latest messages, oldest first.
    pub log: Vec<Published>,
    /// Since the engine started.
    pub total_messages: u64,
    pub total_deliveries: u64,
    pub total_lost: u64,
    /// The messages of the last moment. Of a flood there are only samples, far enough apart to be told from each other.
    pub flights: Vec<Published>,
    /// Who had the last message's deliveries, subscribed still or not.
    pub receivers: Vec<Peer>,
    /// The latest change to the subscriptions, if it came after the last message.
    pub change: Option<Change>,
}

impl PubSubView {
    pub fn peers(&mut self, visit: &dyn Fn(&mut Peer)) {
        self.topics.iter_mut().flat_map(|topic| &mut topic.subscribers).for_each(visit);
        self.log.iter_mut().chain(&mut self.flights).flat_map(|message| &mut message.publisher).for_each(visit);
        self.receivers.iter_mut().chain(self.change.as_mut().map(|change| &mut change.client)).for_each(visit);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub client: Peer,
    /// None if it let go of everything at once.
    pub topic: Option<Topic>,
    pub has_joined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TopicKind {
    Channel,
    Pattern,
    Shard,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Topic {
    pub kind: TopicKind,
    pub name: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peer {
    pub id: u32,
    /// A console's label.
    pub label: Option<String>,
    /// The number of a console's tab, unless that is the tab that asked.
    pub tab: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subscription {
    pub topic: Topic,
    /// The first few, and how many there are.
    pub subscribers: Vec<Peer>,
    pub total: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// Counts messages from 1.
    pub serial: u64,
    /// None for a keyspace notification, which the server itself publishes.
    pub publisher: Option<Peer>,
    pub channel: Topic,
    pub message: Excerpt,
    /// The first few deliveries, and how many there were.
    pub deliveries: Vec<Delivery>,
    pub receivers: u32,
    /// How many of those were subscriptions to the channel itself.
    pub direct: u32,
    /// How many patterns there were, and how many matched.
    pub patterns: u32,
    pub matched: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub client: u32,
    /// The pattern that matched, if it was not a subscription to the channel itself.
    pub pattern: Option<Excerpt>,
}
