//! The layouts that are a count and then as many parts. They may be of any size, so they can be read a little at a time.

use super::values::{Layout, Source, require};
use super::{Damage, PACKED, PLAIN, Reader, Result, array, code};
use crate::number::parse_loose_double;
use crate::types::dict::{self, WARMED};
use crate::types::hash::LATEST_EXPIRY;
use crate::types::quicklist::{Node, Quicklist};
use crate::types::stream::Log;
use crate::types::{Array, Dict, Encoding, End, Hash, Limits, List, Set, SortedSet, Value};

/// A count is only a claim. A larger table than this must be earned by growing.
const MOST_RESERVED: usize = 1 << 20;

pub struct Collection {
    layout: Layout,
    /// How many parts are yet to be read.
    left: usize,
    built: Built,
}

enum Built {
    List(List),
    Nodes { nodes: Vec<Node>, memory: usize },
    Set(Set),
    SortedSet(SortedSet),
    Hash { hash: Hash, soonest: u64 },
    Array(Array),
    Log(Log),
}

impl Collection {
    pub(super) fn begin(reader: &mut Reader, layout: Layout, limits: &Limits) -> Result<Self> {
        let soonest = if layout.code == code::EXPIRING_HASH { u64::from_le_bytes(reader.array()?) } else { 1 };
        let left = reader.count()?;
        let (capacity, is_kept) = (left.min(MOST_RESERVED), layout.keep().is_some());
        let built = match layout.code {
            code::LINKED_LIST => Built::List(List::quicklist(limits)),
            code::ZIPLIST_CHAIN | code::QUICKLIST => Built::Nodes { nodes: Vec::new(), memory: 0 },
            code::SET if !is_kept && left <= limits.set_max_intset_entries => Built::Set(Set::default()),
            code::SET => Built::Set(Set::hashtable(capacity)),
            code::TEXT_SCORES | code::SORTED_SET => {
                Built::SortedSet(SortedSet::skiplist(&mut std::iter::empty(), capacity, limits))
            }
            code::HASH | code::EXPIRING_HASH_PREVIEW | code::EXPIRING_HASH => {
                let mut hash = Hash::default();
                if is_kept || left > limits.hash_max_listpack_entries {
                    hash.make_table(capacity);
                } else if layout.code != code::HASH {
                    hash.allow_expiry();
                }
                Built::Hash { hash, soonest }
            }
            code::ARRAY => Built::Array(array::begin(reader)?),
            code::STREAM_1 | code::STREAM_2 | code::STREAM_3 | code::STREAM_4 | code::STREAM_5 => {
                Built::Log(Log::default())
            }
            _ => return Err(Damage::Type),
        };
        Ok(Self { layout, left, built })
    }

    /// Reads parts until about `effort` bytes have been read or built. True once there are no more.
    pub(super) fn advance(&mut self, reader: &mut Reader, limits: &Limits, effort: usize) -> Result<bool> {
        let (began, held) = (reader.position(), self.memory());
        while self.left > 0 {
            if self.left.is_multiple_of(WARMED) {
                self.warm(reader.without_unpacking());
            }
            self.add(reader, limits)?;
            self.left -= 1;
            let memory = self.memory();
            // What a workspace has saved must open, whatever the limit is now.
            require(memory <= reader.limit || self.layout.keep().is_some(), Damage::TooLarge)?;
            if memory.saturating_sub(held).max(reader.position() - began) >= effort {
                break;
            }
        }
        Ok(self.left == 0)
    }

    /// Warms a table for the names that come next.
    fn warm(&self, ahead: Reader) {
        let code = self.layout.code;
        match &self.built {
            Built::Set(Set::Hashtable(table)) => warm(table.dict(), ahead, code),
            Built::Hash { hash: Hash::Table(table), .. } => warm(table.dict(), ahead, code),
            Built::SortedSet(SortedSet::Skiplist(list)) => warm(list.dict(), ahead, code),
            _ => {}
        }
    }

    fn memory(&self) -> usize {
        match &self.built {
            Built::List(list) => list.memory(),
            Built::Nodes { memory, .. } => *memory,
            Built::Set(set) => set.memory(),
            Built::SortedSet(set) => set.memory(),
            Built::Hash { hash, .. } => hash.memory(),
            Built::Array(array) => array.memory(),
            Built::Log(log) => log.memory(),
        }
    }

    fn add(&mut self, reader: &mut Reader, limits: &Limits) -> Result<()> {
        let layout = self.layout;
        match &mut self.built {
            Built::List(list) => list.push(End::Tail, &reader.part()?, limits),
            Built::Nodes { nodes, memory } => {
                let node = node(reader, layout)?;
                *memory += size_of::<Node>() + node.as_bytes().len();
                nodes.push(node);
            }
            Built::Set(set) => require(set.insert(&reader.part()?, limits), Damage::Duplicate)?,
            Built::SortedSet(set) => {
                let member = reader.part()?;
                require(set.insert(&member, score(reader, layout)?, limits).is_none(), Damage::Duplicate)?;
            }
            Built::Hash { hash, soonest } => field(reader, layout, limits, hash, *soonest)?,
            Built::Array(array) => array::read_place(reader, array, limits)?,
            Built::Log(log) => reader.stream_node(log, layout.source)?,
        }
        Ok(())
    }

    /// Reads whatever follows the parts, and settles the encoding.
    pub(super) fn finish(self, reader: &mut Reader, limits: &Limits) -> Result<Value<'static>> {
        let Self { layout, built, .. } = self;
        let shrunk = |mut list: List| {
            if layout.keep().is_none() {
                list.shrink_to_listpack(limits);
            }
            layout.checked(list)
        };
        match built {
            Built::List(list) => shrunk(list),
            Built::Nodes { mut nodes, .. } => match &mut nodes[..] {
                [Node::Packed(pack)] if layout.keep() == Some(Encoding::Listpack) => {
                    layout.checked(List::Listpack(std::mem::take(pack)))
                }
                _ => shrunk(List::Quicklist(Box::new(Quicklist::new(nodes, limits)))),
            },
            Built::Set(set) => layout.checked(set),
            Built::SortedSet(set) if layout.keep().is_none() && set.len() <= limits.zset_max_listpack_entries => {
                layout.checked(SortedSet::from_sorted(&set.iter().collect::<Vec<_>>(), limits))
            }
            Built::SortedSet(set) => layout.checked(set),
            Built::Hash { hash, .. } => layout.checked(hash),
            Built::Array(array) => layout.checked(array),
            Built::Log(log) => layout.checked(reader.stream(log, layout.code, limits)?),
        }
    }
}

fn warm<N: dict::Node>(dict: &Dict<N>, mut ahead: Reader, code: u8) {
    if dict.is_cold() {
        let mut hashes = [0; WARMED];
        // Any fault is left for the reading itself to find.
        _ = hash_names(&mut ahead, code, &mut hashes);
        dict.warm(&hashes);
    }
}

fn hash_names(ahead: &mut Reader, code: u8, hashes: &mut [u32]) -> Result<()> {
    for hash in hashes {
        *hash = dict::hash(&ahead.part()?);
        match code {
            code::SET => {}
            code::HASH => ahead.skip_string()?,
            code::SORTED_SET => _ = ahead.take(8)?,
            _ => break,
        }
    }
    Ok(())
}

fn node(reader: &mut Reader, layout: Layout) -> Result<Node> {
    match if layout.code == code::QUICKLIST { reader.length()? } else { PACKED } {
        PACKED => layout.pack(reader).map(Node::Packed),
        PLAIN => {
            Ok(Node::Plain(Some(reader.part()?).filter(|bytes| !bytes.is_empty()).ok_or(Damage::Structure)?.into()))
        }
        _ => Err(Damage::Structure),
    }
}

fn score(reader: &mut Reader, layout: Layout) -> Result<f64> {
    let score = if layout.code == code::SORTED_SET {
        Some(f64::from_le_bytes(reader.array()?))
    } else {
        match reader.byte()? {
            253 => None,
            254 => Some(f64::INFINITY),
            255 => Some(f64::NEG_INFINITY),
            len => parse_loose_double(reader.take(len.into())?).filter(|_| len > 0),
        }
    };
    score.filter(|score| !score.is_nan()).ok_or(Damage::Score)
}

/// Redis puts a delay before the field, with zero for "never". Valkey puts a time after the value, with -1.
fn field(reader: &mut Reader, layout: Layout, limits: &Limits, hash: &mut Hash, soonest: u64) -> Result<()> {
    let (expires, is_valkey) = (layout.code != code::HASH, layout.source == Source::ValkeyFile);
    let delay = if expires && !is_valkey { reader.length()? } else { 0 };
    let name = reader.part()?;
    require(hash.insert(&name, &reader.part()?, limits), Damage::Duplicate)?;
    if delay > 0 {
        let expiry = soonest.saturating_add(delay - 1);
        require(expiry <= LATEST_EXPIRY as u64, Damage::Expiry)?;
        hash.set_expiry(&name, Some(expiry as i64).filter(|&expiry| expiry > 0));
    } else if expires && is_valkey {
        match i64::from_le_bytes(reader.array()?) {
            -1 => {}
            // Valkey's times go on past the year 4199, where Redis's end.
            expiry @ 0.. => hash.set_expiry(&name, Some(expiry.clamp(1, LATEST_EXPIRY))),
            _ => return Err(Damage::Expiry),
        }
    }
    Ok(())
}
