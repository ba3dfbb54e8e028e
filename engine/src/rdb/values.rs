//! Building a structure from each of the layouts, and choosing its encoding.

use super::{Damage, PACKED, PLAIN, Reader, Result, code, legacy};
use crate::number::parse_loose_double;
use crate::types::hash::LATEST_EXPIRY;
use crate::types::quicklist::{Node, Quicklist};
use crate::types::{Element, Encoding, End, Hash, Intset, Limits, List, Listpack, Set, SortedSet, Stored, Value};
use std::borrow::Cow;

pub fn read<'a>(reader: &mut Reader<'a>, code: u8, limits: &Limits, keep: Option<Encoding>) -> Result<Value<'a>> {
    let mut load = Load { reader, code, limits, keep };
    match code {
        code::STRING => load.string(),
        code::LINKED_LIST | code::LIST_ZIPLIST => checked(load.pushed_list()?, keep),
        code::ZIPLIST_CHAIN | code::QUICKLIST => checked(load.chained_list()?, keep),
        code::SET => checked(load.set()?, keep),
        code::INTSET | code::SET_LISTPACK => checked(load.packed_set()?, keep),
        code::TEXT_SCORES | code::SORTED_SET => checked(load.sorted_set()?, keep),
        code::SORTED_SET_ZIPLIST | code::SORTED_SET_LISTPACK => checked(load.packed_sorted_set()?, keep),
        code::HASH | code::EXPIRING_HASH_PREVIEW | code::EXPIRING_HASH => checked(load.hash()?, keep),
        code::ZIPMAP
        | code::HASH_ZIPLIST
        | code::HASH_LISTPACK
        | code::EXPIRING_LISTPACK_PREVIEW
        | code::EXPIRING_LISTPACK => checked(load.packed_hash()?, keep),
        code::ARRAY => checked(super::array::read(load.reader, limits)?, keep),
        code::STREAM_1 | code::STREAM_2 | code::STREAM_3 | code::STREAM_4 | code::STREAM_5 => {
            checked(load.reader.stream(code, limits, keep.is_some())?, keep)
        }
        code::MODULE => checked(load.reader.bloom()?, keep),
        _ => Err(Damage::Type),
    }
}

fn checked<'a, T: Stored + Into<Value<'a>>>(structure: T, keep: Option<Encoding>) -> Result<Value<'a>> {
    require(!structure.is_void(), Damage::Empty)?;
    require(keep.is_none_or(|keep| keep == structure.encoding()), Damage::Encoding)?;
    Ok(structure.into())
}

pub(super) fn require(condition: bool, damage: Damage) -> Result<()> {
    if condition { Ok(()) } else { Err(damage) }
}

struct Load<'r, 'a> {
    reader: &'r mut Reader<'a>,
    code: u8,
    limits: &'r Limits,
    keep: Option<Encoding>,
}

impl<'a> Load<'_, 'a> {
    /// Whether a packed value must leave its encoding. Redis counts its elements, and does not measure them.
    fn outgrows(&self, len: usize, threshold: usize) -> bool {
        self.keep.is_none() && len > threshold
    }

    fn string(&mut self) -> Result<Value<'a>> {
        let as_number = matches!(self.keep, None | Some(Encoding::Int));
        if as_number && let Some(number) = self.reader.integer()? {
            return Ok(Value::Int(number));
        }
        let text = self.reader.part()?;
        match self.keep {
            _ if as_number && let Element::Int(number) = Element::new(&text) => Ok(Value::Int(number)),
            None | Some(Encoding::Embstr) => Ok(Value::Text(text)),
            Some(Encoding::Raw) => Ok(Value::Raw(text.into_owned().into())),
            Some(_) => Err(Damage::Encoding),
        }
    }

    /// A listpack, or one of the formats that came before it.
    fn pack(&mut self) -> Result<Listpack> {
        let bytes = self.reader.part()?;
        match self.code {
            code::ZIPMAP => legacy::zipmap(&bytes),
            code::LIST_ZIPLIST..=code::ZIPLIST_CHAIN => legacy::ziplist(&bytes),
            _ => Listpack::from_bytes(&bytes).ok_or(Damage::Structure),
        }
    }

    fn pushed_list(&mut self) -> Result<List> {
        let mut list = List::quicklist(self.limits);
        if self.code == code::LIST_ZIPLIST {
            self.pack()?.iter().for_each(|element| list.push(End::Tail, &element.text(), self.limits));
            // Redis leaves this one a quicklist, however short.
            return Ok(list);
        }
        for _ in 0..self.reader.count()? {
            list.push(End::Tail, &self.reader.part()?, self.limits);
        }
        list.shrink_to_listpack(self.limits);
        Ok(list)
    }

    fn chained_list(&mut self) -> Result<List> {
        let count = self.reader.count()?;
        let mut nodes = Vec::new();
        for _ in 0..count {
            let kind = if self.code == code::QUICKLIST { self.reader.length()? } else { PACKED };
            nodes.push(match kind {
                PACKED if count == 1 && self.keep == Some(Encoding::Listpack) => {
                    return self.pack().map(List::Listpack);
                }
                PACKED => Node::Packed(self.pack()?),
                PLAIN => Node::Plain(
                    Some(self.reader.part()?).filter(|bytes| !bytes.is_empty()).ok_or(Damage::Empty)?.into(),
                ),
                _ => return Err(Damage::Structure),
            });
        }
        let mut list = List::Quicklist(Box::new(Quicklist::new(nodes, self.limits)));
        if self.keep.is_none() {
            list.shrink_to_listpack(self.limits);
        }
        Ok(list)
    }

    fn set(&mut self) -> Result<Set> {
        let count = self.reader.count()?;
        let small = self.keep.is_none() && count <= self.limits.set_max_intset_entries;
        let mut set = if small { Set::default() } else { Set::hashtable(count) };
        for _ in 0..count {
            require(set.insert(&self.reader.part()?, self.limits), Damage::Duplicate)?;
        }
        Ok(set)
    }

    fn packed_set(&mut self) -> Result<Set> {
        let (set, threshold) = if self.code == code::INTSET {
            (Intset::from_bytes(&self.reader.part()?).map(Set::Intset), self.limits.set_max_intset_entries)
        } else {
            (Set::from_listpack(self.pack()?), self.limits.set_max_listpack_entries)
        };
        let set = set.ok_or(Damage::Structure)?;
        Ok(if self.outgrows(set.len(), threshold) { set.to_hashtable(set.len()) } else { set })
    }

    fn score(&mut self) -> Result<f64> {
        let score = if self.code == code::SORTED_SET {
            Some(f64::from_le_bytes(self.reader.array()?))
        } else {
            match self.reader.byte()? {
                253 => None,
                254 => Some(f64::INFINITY),
                255 => Some(f64::NEG_INFINITY),
                len => parse_loose_double(self.reader.take(len.into())?).filter(|_| len > 0),
            }
        };
        score.filter(|score| !score.is_nan()).ok_or(Damage::Score)
    }

    fn sorted_set(&mut self) -> Result<SortedSet> {
        let count = self.reader.count()?;
        let mut members: Vec<(Cow<[u8]>, f64)> = Vec::new();
        for _ in 0..count {
            members.push((self.reader.part()?, self.score()?));
        }
        let mut ascending = members.iter().rev().map(|(member, score)| (Element::Bytes(member), *score));
        let set = SortedSet::skiplist(&mut ascending, count, self.limits);
        require(set.len() == count, Damage::Duplicate)?;
        if self.keep.is_none() && count <= self.limits.zset_max_listpack_entries {
            return Ok(SortedSet::from_sorted(&set.iter().collect::<Vec<_>>(), self.limits));
        }
        Ok(set)
    }

    fn packed_sorted_set(&mut self) -> Result<SortedSet> {
        let mut set = SortedSet::from_listpack(self.pack()?).ok_or(Damage::Structure)?;
        if self.keep.is_none() {
            set.prepare(set.len(), self.limits);
        }
        Ok(set)
    }

    fn hash(&mut self) -> Result<Hash> {
        let soonest = if self.code == code::EXPIRING_HASH { u64::from_le_bytes(self.reader.array()?) } else { 1 };
        let count = self.reader.count()?;
        let mut hash = Hash::default();
        if self.keep.is_some() || count > self.limits.hash_max_listpack_entries {
            hash.make_table(count);
        } else if self.code != code::HASH {
            hash.allow_expiry();
        }
        for _ in 0..count {
            let delay = if self.code == code::HASH { 0 } else { self.reader.length()? };
            let name = self.reader.part()?;
            require(hash.insert(&name, &self.reader.part()?, self.limits), Damage::Duplicate)?;
            if delay > 0 {
                let expiry = soonest.saturating_add(delay - 1);
                require(expiry <= LATEST_EXPIRY as u64, Damage::Expiry)?;
                hash.set_expiry(&name, Some(expiry as i64).filter(|&expiry| expiry > 0));
            }
        }
        Ok(hash)
    }

    fn packed_hash(&mut self) -> Result<Hash> {
        if self.code == code::EXPIRING_LISTPACK {
            // The soonest expiry time, which the first row repeats.
            self.reader.take(8)?;
        }
        let pack = self.pack()?;
        let too_long = |element: Element| self.outgrows(element.text().len(), self.limits.hash_max_listpack_value);
        let is_wide = self.code == code::ZIPMAP && pack.iter().any(too_long);
        let with_expiry = self.code >= code::EXPIRING_LISTPACK_PREVIEW;
        let mut hash = Hash::from_listpack(pack, with_expiry).ok_or(Damage::Structure)?;
        if is_wide || self.outgrows(hash.len(), self.limits.hash_max_listpack_entries) {
            hash.make_table(0);
        }
        Ok(hash)
    }
}
