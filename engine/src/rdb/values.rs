//! Building a structure from each of the layouts, and choosing its encoding.

use super::collection::Collection;
use super::{Damage, Reader, Result, code, legacy};
use crate::types::{Element, Encoding, End, Hash, Intset, Limits, List, Listpack, Set, SortedSet, Stored, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Payload,
    /// Our own, with the encoding that the value was written from.
    Snapshot(Encoding),
    File,
    /// From Valkey 9 on, the codes after those of Redis 7.2 mean other things.
    ValkeyFile,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub code: u8,
    pub source: Source,
}

pub enum Begun {
    Whole(Value<'static>),
    Collection(Collection),
}

pub fn require(condition: bool, damage: Damage) -> Result<()> {
    if condition { Ok(()) } else { Err(damage) }
}

impl Layout {
    pub fn is_known(self) -> bool {
        let last = if self.source == Source::ValkeyFile { code::EXPIRING_HASH_PREVIEW } else { code::ARRAY };
        self.code <= code::MODULE || (code::ZIPMAP..=last).contains(&self.code)
    }

    /// For any layout but a [`string`](Self::string), which is too common to be wrapped and unwrapped.
    pub fn begin(self, reader: &mut Reader, limits: &Limits) -> Result<Begun> {
        let value = match self.code {
            code::LIST_ZIPLIST => {
                // Redis leaves this one a quicklist, however short.
                let mut list = List::quicklist(limits);
                self.pack(reader)?.iter().for_each(|element| list.push(End::Tail, &element.text(), limits));
                self.checked(list)
            }
            code::INTSET | code::SET_LISTPACK => self.checked(self.packed_set(reader, limits)?),
            code::SORTED_SET_ZIPLIST | code::SORTED_SET_LISTPACK => {
                self.checked(self.packed_sorted_set(reader, limits)?)
            }
            code::ZIPMAP
            | code::HASH_ZIPLIST
            | code::HASH_LISTPACK
            | code::EXPIRING_LISTPACK_PREVIEW
            | code::EXPIRING_LISTPACK => self.checked(self.packed_hash(reader, limits)?),
            code::MODULE => self.checked(reader.bloom()?),
            _ if self.code == code::MODULE_PREVIEW || !self.is_known() => Err(Damage::Type),
            _ => return Collection::begin(reader, self, limits).map(Begun::Collection),
        };
        value.map(Begun::Whole)
    }

    /// The encoding to keep, whatever the thresholds.
    pub fn keep(self) -> Option<Encoding> {
        if let Source::Snapshot(encoding) = self.source { Some(encoding) } else { None }
    }

    pub fn checked<T: Stored + Into<Value<'static>>>(self, structure: T) -> Result<Value<'static>> {
        require(!structure.is_void(), Damage::Empty)?;
        require(self.keep().is_none_or(|keep| keep == structure.encoding()), Damage::Encoding)?;
        Ok(structure.into())
    }

    /// Whether a packed value must leave its encoding. Redis counts its elements, and does not measure them.
    fn outgrows(self, len: usize, threshold: usize) -> bool {
        self.keep().is_none() && len > threshold
    }

    #[inline(always)]
    pub fn string<'a>(self, reader: &mut Reader<'a>) -> Result<Value<'a>> {
        let as_number = matches!(self.keep(), None | Some(Encoding::Int));
        if as_number && let Some(number) = reader.integer()? {
            return Ok(Value::Int(number));
        }
        let text = reader.part()?;
        match self.keep() {
            _ if as_number && let Element::Int(number) = Element::new(&text) => Ok(Value::Int(number)),
            None | Some(Encoding::Embstr) => Ok(Value::Text(text)),
            Some(Encoding::Raw) => Ok(Value::Raw(text.into_owned().into())),
            Some(_) => Err(Damage::Encoding),
        }
    }

    /// A listpack, or one of the formats that came before it.
    pub fn pack(self, reader: &mut Reader) -> Result<Listpack> {
        let bytes = reader.part()?;
        let pack = match self.code {
            code::ZIPMAP => legacy::zipmap(&bytes).ok(),
            code::LIST_ZIPLIST..=code::ZIPLIST_CHAIN => legacy::ziplist(&bytes).ok(),
            _ => Listpack::from_bytes(&bytes),
        };
        pack.ok_or(Damage::Structure)
    }

    fn packed_set(self, reader: &mut Reader, limits: &Limits) -> Result<Set> {
        let (set, threshold) = if self.code == code::INTSET {
            (Intset::from_bytes(&reader.part()?).map(Set::Intset), limits.set_max_intset_entries)
        } else {
            (Set::from_listpack(self.pack(reader)?), limits.set_max_listpack_entries)
        };
        let set = set.ok_or(Damage::Structure)?;
        Ok(if self.outgrows(set.len(), threshold) { set.to_hashtable(set.len()) } else { set })
    }

    fn packed_sorted_set(self, reader: &mut Reader, limits: &Limits) -> Result<SortedSet> {
        let mut set = SortedSet::from_listpack(self.pack(reader)?).ok_or(Damage::Structure)?;
        if self.keep().is_none() {
            set.prepare(set.len(), limits);
        }
        Ok(set)
    }

    fn packed_hash(self, reader: &mut Reader, limits: &Limits) -> Result<Hash> {
        if self.code == code::EXPIRING_LISTPACK {
            // The soonest expiry time, which the first row repeats.
            reader.take(8)?;
        }
        let pack = self.pack(reader)?;
        let too_long = |element: Element| self.outgrows(element.text().len(), limits.hash_max_listpack_value);
        let is_wide = self.code == code::ZIPMAP && pack.iter().any(too_long);
        let with_expiry = self.code >= code::EXPIRING_LISTPACK_PREVIEW;
        let mut hash = Hash::from_listpack(pack, with_expiry).ok_or(Damage::Structure)?;
        if is_wide || self.outgrows(hash.len(), limits.hash_max_listpack_entries) {
            hash.make_table(0);
        }
        Ok(hash)
    }
}
