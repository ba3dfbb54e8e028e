//! A stream in RDB. Each of five versions added to the one before.
//!
//! ```text
//! stream      nodes (first ID, listpack), length, last ID, ²first ID, ²latest deleted ID, ²entries added, groups,
//!             ⁴duration, ⁴size, ⁴producers (name, messages (name, ID)), ⁴messages added, ⁴duplicates
//! group       name, last ID, ²entries read, pending entries (ID, time, count), consumers, ⁵IDs given back
//! consumer    name, time seen, ³time active, its pending IDs
//! ```
//!
//! An ID that is a key of a radix tree in Redis is its 16 bytes. Any other is two lengths.

use super::values::{Source, require};
use super::{Damage, Reader, Result, Writer, code};
use crate::types::stream::{Group, Id, Log, Name, Node, Producers, Sorted};
use crate::types::{Limits, Listpack, Stream};

impl Writer<'_> {
    pub(super) fn stream(&mut self, stream: &Stream, code: u8) {
        let Stream { log, producers, .. } = stream;
        // Trimming can leave a node with only deleted entries. Redis writes it, and then refuses to read it.
        let exact = self.exact;
        let nodes = log.nodes().iter().filter(|node| exact || node.live() > 0);
        self.count(nodes.clone().count());
        for node in nodes {
            self.string(&node.base.bits().to_be_bytes());
            self.string(node.pack().as_bytes());
        }
        self.count(log.len());
        [log.last_id, log.first_id(), log.max_deleted_id].into_iter().for_each(|id| self.id(id));
        self.signed(log.added);
        self.count(stream.groups().len());
        for (name, group) in stream.groups().iter() {
            self.string(name);
            self.group(group, code);
        }
        if code >= code::STREAM_4 {
            self.producers(producers);
        }
    }

    fn producers(&mut self, producers: &Producers) {
        self.signed(producers.window().0);
        self.signed(producers.window().1);
        self.count(producers.iter().count());
        for (name, messages) in producers.iter() {
            self.string(name);
            self.count(messages.len());
            for (message, id) in messages {
                self.string(message);
                self.id(*id);
            }
        }
        self.signed(producers.added);
        self.signed(producers.duplicates);
    }

    fn group(&mut self, group: &Group, code: u8) {
        self.id(group.last_id);
        self.signed(group.entries_read.unwrap_or(-1));
        self.count(group.pending().len());
        // The order in which they are read decides which of two entries of the same time is claimed first.
        for (id, pending) in if self.exact { Box::new(group.queue()) } else { group.pending_from(Id::MIN, None) } {
            self.key(id);
            self.bytes.extend_from_slice(&pending.time.to_le_bytes());
            self.signed(pending.count);
        }
        self.count(group.consumers().len());
        for (name, consumer) in group.consumers().iter() {
            self.string(name);
            self.bytes.extend_from_slice(&consumer.seen.to_le_bytes());
            if code >= code::STREAM_3 {
                self.bytes.extend_from_slice(&consumer.active.to_le_bytes());
            }
            self.count(consumer.pending().len());
            consumer.pending().iter().for_each(|&(id, ())| self.key(id));
        }
        if code >= code::STREAM_5 {
            self.count(group.released().count());
            group.released().for_each(|id| self.key(id));
        }
    }

    fn count(&mut self, count: usize) {
        self.length(count as u64);
    }

    fn signed(&mut self, number: i64) {
        self.length(number.cast_unsigned());
    }

    fn id(&mut self, id: Id) {
        self.length(id.ms);
        self.length(id.seq);
    }

    fn key(&mut self, id: Id) {
        self.bytes.extend_from_slice(&id.bits().to_be_bytes());
    }
}

impl Reader<'_> {
    pub(super) fn stream_node(&mut self, log: &mut Log, source: Source) -> Result<()> {
        let base = Id::from_bits(u128::from_be_bytes((*self.part()?).try_into().map_err(|_| Damage::Structure)?));
        let node = Listpack::from_bytes(&self.part()?).and_then(|pack| Node::from_listpack(base, pack));
        let node = node.ok_or(Damage::Structure)?;
        match source {
            // Redis can save a node with only deleted entries. It refuses that later, but the rest of the file is sound.
            Source::File | Source::ValkeyFile if node.live() == 0 => Ok(()),
            Source::Payload if node.live() == 0 => Err(Damage::Structure),
            _ => require(log.load(node), Damage::Structure),
        }
    }

    /// Reads what follows the nodes.
    pub(super) fn stream(&mut self, mut log: Log, code: u8, limits: &Limits) -> Result<Stream> {
        let (len, last_id) = (self.length()?, self.id()?);
        require(len == log.len() as u64 && last_id >= log.last_id, Damage::Structure)?;
        log.last_id = last_id;
        // The first version has no first ID. Redis looks for one, and in an empty stream comes back with the greatest.
        log.load_first_id(if code >= code::STREAM_2 { self.id()? } else { Id::MAX });
        if code >= code::STREAM_2 {
            (log.max_deleted_id, log.added) = (self.id()?, self.signed()?);
        }
        let mut stream = Stream::default();
        stream.log = log;
        for _ in 0..self.count()? {
            let (name, group) = (self.part()?, self.group(code, &stream.log)?);
            require(stream.add_group(&name, group), Damage::Duplicate)?;
        }
        stream.producers.start(limits);
        if code >= code::STREAM_4 {
            self.producers(&mut stream.producers)?;
        }
        Ok(stream)
    }

    fn group(&mut self, code: u8, log: &Log) -> Result<Group> {
        let mut group = Group::new(self.id()?, None);
        if code >= code::STREAM_2 {
            group.entries_read = Some(self.signed()?).filter(|&read| read != -1);
        } else {
            group.estimate_read(group.last_id, log);
        }
        let mut deliveries = Vec::new();
        for _ in 0..self.count()? {
            deliveries.push((self.key()?, self.time()?, self.signed()?));
        }
        let (mut owners, mut released) = (Sorted::<Id, Option<Name>>::default(), Vec::new());
        for _ in 0..self.count()? {
            let (name, seen) = (self.part()?, self.time()?);
            let (name, is_new) = group.greet(&name, seen);
            require(is_new, Damage::Duplicate)?;
            group.set_active(&name, if code >= code::STREAM_3 { self.time()? } else { seen });
            for _ in 0..self.count()? {
                require(owners.insert(self.key()?, Some(name.clone())).is_none(), Damage::Duplicate)?;
            }
        }
        for _ in 0..if code >= code::STREAM_5 { self.count()? } else { 0 } {
            let id = self.key()?;
            require(owners.insert(id, None).is_none(), Damage::Duplicate)?;
            released.push(id);
        }
        for (id, time, count) in deliveries {
            group.assign(id, owners.remove(&id).ok_or(Damage::Structure)?.as_ref(), time, count);
        }
        require(owners.is_empty(), Damage::Structure)?;
        for id in released {
            if let Some(pending) = group.acknowledge(id) {
                group.assign(id, None, pending.time, pending.count);
            }
        }
        Ok(group)
    }

    fn producers(&mut self, producers: &mut Producers) -> Result<()> {
        let (duration, size) = (self.signed()?, self.signed()?);
        require(Producers::DURATIONS.contains(&duration) && Producers::SIZES.contains(&size), Damage::Structure)?;
        producers.set_window((duration, size));
        for _ in 0..self.count()? {
            let name = self.part()?;
            for _ in 0..self.count()? {
                let (message, id) = (self.part()?, self.id()?);
                require(!name.is_empty() && !message.is_empty() && id != Id::MIN, Damage::Structure)?;
                require(producers.get(&name, &message).is_none(), Damage::Duplicate)?;
                producers.remember(&name, &message, id);
            }
        }
        (producers.added, producers.duplicates) = (self.signed()?, self.signed()?);
        Ok(())
    }

    fn signed(&mut self) -> Result<i64> {
        self.length().map(u64::cast_signed)
    }

    /// The least time of all is the place of entries that were given back.
    fn time(&mut self) -> Result<i64> {
        Ok(i64::from_le_bytes(self.array()?).max(-i64::MAX))
    }

    fn id(&mut self) -> Result<Id> {
        Ok(Id { ms: self.length()?, seq: self.length()? })
    }

    /// Of a pending entry, and no entry is 0-0.
    fn key(&mut self) -> Result<Id> {
        Some(Id::from_bits(u128::from_be_bytes(self.array()?))).filter(|&id| id != Id::MIN).ok_or(Damage::Structure)
    }
}
