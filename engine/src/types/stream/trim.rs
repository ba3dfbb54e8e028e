//! Removing a stream's oldest entries.

use super::{Group, Id, Name, Node, Sorted, Stream, edit_each};

/// What deleting an entry does about the groups that have not finished with it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum References {
    /// KEEPREF: it stays pending.
    #[default]
    Keep,
    /// DELREF: it is pending no longer.
    Delete,
    /// ACKED: it is not deleted.
    Respect,
}

impl References {
    /// From a keyword in lower case.
    pub fn named(keyword: &[u8]) -> Option<Self> {
        match keyword {
            b"keepref" => Some(Self::Keep),
            b"delref" => Some(Self::Delete),
            b"acked" => Some(Self::Respect),
            _ => None,
        }
    }

    pub(super) fn release(self, id: Id, groups: &mut Sorted<Name, Group>, memory: &mut usize) -> bool {
        if self == Self::Delete {
            edit_each(groups, memory, &mut |group| _ = group.acknowledge(id));
        }
        self != Self::Respect
            || groups.iter().all(|(_, group)| id <= group.last_id && group.pending().get(&id).is_none())
    }
}

#[derive(Clone, Copy)]
pub enum Threshold {
    MaxLen(u64),
    MinId(Id),
}

impl Threshold {
    /// Whether `count` entries, the last of which is `last`, may go from a stream of `len`.
    fn allows(self, len: usize, count: usize, last: impl FnOnce() -> Id) -> bool {
        match self {
            Self::MaxLen(max) => (len - count) as u64 >= max,
            Self::MinId(min) => last() < min,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Trim {
    pub threshold: Threshold,
    /// Stop at a node that cannot go whole. Redis does so only if it need not look at the references.
    pub approximate: bool,
    /// Stop at a node that could take the number removed past this.
    pub limit: u64,
    pub references: References,
}

impl Stream {
    /// Returns how many entries it removed, and the last that it picked out of a node.
    pub fn trim(&mut self, Trim { threshold, approximate, limit, references }: Trim) -> (usize, Option<Id>) {
        let Self { log, groups, group_memory, .. } = self;
        let (before, mut index, mut picked) = (log.len(), 0, None);
        while let Some(node) = log.nodes().get(index) {
            let (mut len, live) = (log.len(), node.live());
            let is_short = matches!(threshold, Threshold::MaxLen(max) if len as u64 <= max);
            if is_short || (before - len + live) as u64 > limit {
                break;
            }
            let is_whole = threshold.allows(len, live, || last_id(node));
            if references == References::Keep && is_whole {
                log.remove_node(index);
                continue;
            }
            if references == References::Keep && approximate {
                break;
            }
            let deleted = log.delete_in(index, &mut |id| {
                let goes = threshold.allows(len, 1, || id).then(|| references.release(id, groups, group_memory))?;
                len -= usize::from(goes);
                picked = goes.then_some(id).or(picked);
                Some(goes)
            });
            match is_whole {
                true if deleted == live => log.remove_node(index),
                true => index += 1,
                false => break,
            }
        }
        if log.len() < before {
            log.find_first();
        }
        (before - log.len(), picked)
    }
}

fn last_id(node: &Node) -> Id {
    node.walk().next_back().map_or(node.base, |entry| entry.id)
}
