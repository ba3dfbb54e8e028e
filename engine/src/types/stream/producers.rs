//! What makes XADD idempotent: for each producer, its latest messages' own IDs and the entries that they became.

use super::{Id, Name, Sorted};
use crate::types::Limits;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// Redis looks for old messages this often, in milliseconds.
const SWEEP_INTERVAL: i64 = 1000;
const PRODUCER_MEMORY: usize = 56;
const MESSAGE_MEMORY: usize = 56;

#[derive(Clone, Default)]
struct Producer {
    /// Oldest first.
    messages: VecDeque<(Name, Id)>,
    entries: Sorted<Name, Id>,
}

impl Producer {
    /// Forgets the oldest messages, and returns the memory that they took.
    fn forget(&mut self, count: usize) -> usize {
        let forget = |(message, _): (Name, Id)| {
            self.entries.remove(&*message);
            MESSAGE_MEMORY + message.len()
        };
        self.messages.drain(..count).map(forget).sum()
    }

    fn older_than(&self, horizon: u64) -> usize {
        self.messages.iter().take_while(|(_, id)| id.ms < horizon).count()
    }
}

#[derive(Clone, Default)]
pub struct Producers {
    /// A message is remembered for so many seconds, if it is among so many of its producer's latest.
    window: Option<(i64, i64)>,
    /// How many messages were ever remembered, and how many refused as repeats.
    pub added: i64,
    pub duplicates: i64,
    producers: Sorted<Name, Producer>,
    next_sweep: i64,
    memory: usize,
}

impl Producers {
    pub const DURATIONS: RangeInclusive<i64> = 1..=86_400;
    pub const SIZES: RangeInclusive<i64> = 1..=10_000;

    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The duration and the size.
    pub fn window(&self) -> (i64, i64) {
        self.window.unwrap_or_default()
    }

    /// A new stream takes the server's settings, and keeps them.
    #[inline]
    pub fn start(&mut self, limits: &Limits) {
        self.window.get_or_insert((limits.stream_idmp_duration, limits.stream_idmp_maxsize));
    }

    /// A change forgets every message.
    pub fn set_window(&mut self, window: (i64, i64)) -> bool {
        let changed = self.window != Some(window);
        if changed {
            *self = Self { window: Some(window), added: self.added, duplicates: self.duplicates, ..Self::default() };
        }
        changed
    }

    pub fn get(&self, producer: &[u8], message: &[u8]) -> Option<Id> {
        self.producers.get(producer)?.entries.get(message).copied()
    }

    pub fn remember(&mut self, name: &[u8], message: &[u8], id: Id) {
        if self.producers.get(name).is_none() {
            self.producers.insert(name.into(), Producer::default());
            self.memory += PRODUCER_MEMORY + name.len();
        }
        let (size, message) = (self.window().1 as usize, Name::from(message));
        let Some(producer) = self.producers.get_mut(name) else { return };
        if producer.entries.insert(message.clone(), id).is_some() {
            producer.messages.retain(|(other, _)| *other != message);
        } else {
            self.memory += MESSAGE_MEMORY + message.len();
        }
        producer.messages.push_back((message, id));
        self.memory -= producer.forget(producer.messages.len().saturating_sub(size));
        self.added = self.added.wrapping_add(1);
    }

    /// The time before which a sweep would now forget messages.
    fn horizon(&self, now: i64) -> Option<u64> {
        // The clock may have been set back.
        let is_due = !(self.next_sweep - SWEEP_INTERVAL..self.next_sweep).contains(&now);
        is_due.then(|| u64::try_from(now - self.window().0 * 1000 + 1).unwrap_or(0))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.producers.is_empty()
    }

    /// Forgets the messages that are too old.
    pub fn sweep(&mut self, now: i64) {
        let Some(horizon) = self.horizon(now) else { return };
        self.next_sweep = now + SWEEP_INTERVAL;
        self.producers.values_mut().for_each(|producer| self.memory -= producer.forget(producer.older_than(horizon)));
        let idle: Vec<_> =
            self.iter().filter(|(_, messages)| messages.is_empty()).map(|(name, _)| name.clone()).collect();
        for name in idle {
            self.producers.remove(&*name);
            self.memory -= PRODUCER_MEMORY + name.len();
        }
    }

    /// How many producers and messages a sweep would leave.
    pub fn tracked(&self, now: i64) -> (usize, usize) {
        let horizon = self.horizon(now).unwrap_or(0);
        let left = self.producers.iter().map(|(_, producer)| producer.messages.len() - producer.older_than(horizon));
        left.fold((0, 0), |(producers, messages), left| (producers + left.min(1), messages + left))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &VecDeque<(Name, Id)>)> {
        self.producers.iter().map(|(name, producer)| (name, &producer.messages))
    }
}
