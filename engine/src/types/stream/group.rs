//! A consumer group: how far it has read, and which consumer holds each entry that is not yet acknowledged.
//!
//! The pending entries are kept in three orders: by ID, by ID for each consumer, and by how long they have waited.

use super::{Id, Log, Name, Sorted};

const GROUP_MEMORY: usize = 104;
const CONSUMER_MEMORY: usize = 56;
const PENDING_MEMORY: usize = 96;

#[derive(Clone)]
pub struct Pending {
    /// None once XNACK has given it back.
    pub owner: Option<Name>,
    /// When it was last delivered, and how often it has been.
    pub time: i64,
    pub count: i64,
    /// Orders entries of the same time.
    ticket: u64,
}

impl Pending {
    /// Those that were given back come first.
    fn turn(&self) -> (i64, u64) {
        (if self.owner.is_some() { self.time } else { i64::MIN }, self.ticket)
    }

    pub fn idle(&self, now: i64) -> i64 {
        now.saturating_sub(self.time)
    }

    /// An entry that nobody holds has always waited long enough.
    pub fn has_waited(&self, least: i64, now: i64) -> bool {
        self.owner.is_none() || least == 0 || self.idle(now) >= least
    }
}

#[derive(Clone)]
pub struct Consumer {
    name: Name,
    /// When it last asked for entries, and when it last got one to hold; -1 for never.
    pub seen: i64,
    pub active: i64,
    pending: Sorted<Id, ()>,
}

impl Consumer {
    pub fn pending(&self) -> &Sorted<Id, ()> {
        &self.pending
    }
}

#[derive(Clone, Default)]
pub struct Group {
    pub last_id: Id,
    /// How many entries had ever been added up to `last_id`, if that is known.
    pub entries_read: Option<i64>,
    pending: Sorted<Id, Pending>,
    queue: Sorted<(i64, u64), Id>,
    tickets: u64,
    consumers: Sorted<Name, Consumer>,
    name_bytes: usize,
}

impl Group {
    pub fn new(last_id: Id, entries_read: Option<i64>) -> Self {
        Self { last_id, entries_read, ..Self::default() }
    }

    pub fn memory(&self) -> usize {
        GROUP_MEMORY + self.name_bytes + self.consumers.len() * CONSUMER_MEMORY + self.pending.len() * PENDING_MEMORY
    }

    pub fn pending(&self) -> &Sorted<Id, Pending> {
        &self.pending
    }

    /// The pending entries, those that have waited longest first.
    pub fn queue(&self) -> impl Iterator<Item = (Id, &Pending)> {
        self.queue.iter().filter_map(|(_, id)| Some((*id, self.pending.get(id)?)))
    }

    /// The entries that were given back, in the order in which they were.
    pub fn released(&self) -> impl Iterator<Item = Id> {
        self.queue().take_while(|(_, pending)| pending.owner.is_none()).map(|(id, _)| id)
    }

    /// The pending entries from an ID on: all of them, or one consumer's.
    pub fn pending_from<'a>(
        &'a self,
        start: Id,
        consumer: Option<&'a Consumer>,
    ) -> Box<dyn Iterator<Item = (Id, &'a Pending)> + 'a> {
        match consumer {
            Some(own) => {
                Box::new(own.pending.iter_from(&start).filter_map(|(id, ())| Some((*id, self.pending.get(id)?))))
            }
            None => Box::new(self.pending.iter_from(&start).map(|(id, pending)| (*id, pending))),
        }
    }

    pub fn consumers(&self) -> &Sorted<Name, Consumer> {
        &self.consumers
    }

    /// Notes that a consumer was seen. Returns its name to share, and whether it is new.
    pub fn greet(&mut self, name: &[u8], now: i64) -> (Name, bool) {
        if let Some(consumer) = self.consumers.get_mut(name) {
            consumer.seen = now;
            return (consumer.name.clone(), false);
        }
        let name = Name::from(name);
        self.name_bytes += name.len();
        let consumer = Consumer { name: name.clone(), seen: now, active: -1, pending: Sorted::default() };
        self.consumers.insert(name.clone(), consumer);
        (name, true)
    }

    pub fn set_active(&mut self, name: &[u8], time: i64) {
        if let Some(consumer) = self.consumers.get_mut(name) {
            consumer.active = time;
        }
    }

    /// Returns how many entries it held, which are pending no longer.
    pub fn remove_consumer(&mut self, name: &[u8]) -> Option<usize> {
        let consumer = self.consumers.remove(name)?;
        self.name_bytes -= name.len();
        consumer.pending.iter().for_each(|&(id, ())| _ = self.acknowledge(id));
        Some(consumer.pending.len())
    }

    /// Makes an entry pending, whether or not it was, behind all others of the same time.
    pub fn assign(&mut self, id: Id, owner: Option<&Name>, time: i64, count: i64) {
        self.tickets += 1;
        let pending = Pending { owner: owner.cloned(), time, count, ticket: self.tickets };
        self.queue.insert(pending.turn(), id);
        if let Some(old) = self.pending.insert(id, pending) {
            self.unlink(id, &old);
        }
        if let Some(consumer) = owner.and_then(|name| self.consumers.get_mut(&**name)) {
            consumer.pending.insert(id, ());
        }
    }

    pub fn acknowledge(&mut self, id: Id) -> Option<Pending> {
        self.pending.remove(&id).inspect(|old| self.unlink(id, old))
    }

    fn unlink(&mut self, id: Id, old: &Pending) {
        self.queue.remove(&old.turn());
        if let Some(consumer) = old.owner.as_deref().and_then(|name| self.consumers.get_mut(name)) {
            consumer.pending.remove(&id);
        }
    }

    /// Moves the bookmark on to the next entry.
    pub fn advance(&mut self, id: Id, log: &Log) {
        match self.entries_read {
            Some(read) if self.last_id >= log.first_id() && !log.has_gap_from(self.last_id) => {
                self.entries_read = Some(read.wrapping_add(1));
            }
            _ if log.added != 0 => self.estimate_read(id, log),
            _ => {}
        }
        self.last_id = id;
    }

    pub fn estimate_read(&mut self, id: Id, log: &Log) {
        self.entries_read = log.added_through(id);
    }

    /// How many entries it has still to read. Deletions can make that unknown.
    pub fn lag(&self, log: &Log) -> Option<i64> {
        if log.added == 0 || log.is_empty() {
            return Some(0);
        }
        if self.last_id.max(log.max_deleted_id) < log.first_id() {
            return Some(log.len() as i64);
        }
        let read = self.entries_read.filter(|_| !log.has_gap_from(self.last_id));
        read.or_else(|| log.added_through(self.last_id)).map(|read| log.added.wrapping_sub(read))
    }
}
