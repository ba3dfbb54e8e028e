//! A stream: a log of entries in ID order, and the consumer groups that read it.
//!
//! ```text
//! log      [ 1-0  2-0  3-0 ] [ 4-0  5-0  6-0 ] [ 7-0 ]      listpack nodes
//!                 │              │    ▲
//! group    pending: 2-0 (ann), 4-0 (bob)   last delivered: 5-0
//! ```
//!
//! Reading removes nothing. A group is a bookmark, plus the entries that it has handed out and that nobody has yet
//! acknowledged. It holds only their IDs, so an entry can be deleted while it is still pending.

mod group;
mod id;
mod log;
mod node;
mod producers;
mod radix;
mod sorted;
#[cfg(test)]
mod tests;
mod trim;

pub use group::{Consumer, Group, Pending};
pub use id::Id;
pub use log::Log;
pub use node::{Entry, Node};
pub use producers::Producers;
pub use sorted::Sorted;
pub use trim::{References, Threshold, Trim};

use super::Encoding;

/// Shared, since every pending entry names its consumer.
pub type Name = std::rc::Rc<[u8]>;

#[derive(Clone, Default)]
pub struct Stream {
    pub log: Log,
    pub producers: Producers,
    groups: Sorted<Name, Group>,
    group_memory: usize,
}

impl Stream {
    const OVERHEAD: usize = 160;

    pub fn encoding(&self) -> Encoding {
        Encoding::Stream
    }

    #[inline]
    pub fn memory(&self) -> usize {
        Self::OVERHEAD + self.log.memory() + self.group_memory + self.producers.memory()
    }

    pub fn groups(&self) -> &Sorted<Name, Group> {
        &self.groups
    }

    /// False if the name is taken.
    pub fn add_group(&mut self, name: &[u8], group: Group) -> bool {
        let is_new = self.groups.get(name).is_none();
        if is_new {
            self.group_memory += name.len() + group.memory();
            self.groups.insert(name.into(), group);
        }
        is_new
    }

    pub fn remove_group(&mut self, name: &[u8]) -> bool {
        self.groups.remove(name).map(|group| self.group_memory -= name.len() + group.memory()).is_some()
    }

    pub fn edit_group<R>(&mut self, name: &[u8], edit: impl FnOnce(&mut Group, &Log) -> R) -> Option<R> {
        let group = self.groups.get_mut(name)?;
        self.group_memory -= group.memory();
        let result = edit(group, &self.log);
        self.group_memory += group.memory();
        Some(result)
    }

    /// Deals with the groups' references to an entry that is about to be deleted. False if it must stay.
    pub fn release(&mut self, id: Id, references: References) -> bool {
        references.release(id, &mut self.groups, &mut self.group_memory)
    }
}

fn edit_each(groups: &mut Sorted<Name, Group>, memory: &mut usize, edit: &mut dyn FnMut(&mut Group)) {
    for group in groups.values_mut() {
        *memory -= group.memory();
        edit(group);
        *memory += group.memory();
    }
}
