//! Changing a key's encoding and nothing else.

use super::Access;
use crate::Ctx;
use crate::error::{Error, Result};
use crate::types::{Encoding, List, Object, SortedSet, Value, ValueRef};

impl Ctx {
    /// Gives a key this encoding, and journals it. Redis converts some values merely by reading them, as SORT does.
    pub fn recode(&mut self, key: &[u8], encoding: Encoding) -> Result<()> {
        let Ok(place) = self.locate(key, Access::Quiet) else { return Ok(()) };
        let old = self.keys().at(place);
        if old.encoding() == encoding {
            return Ok(());
        }
        let value = match (old.value(), encoding) {
            (ValueRef::String(text), Encoding::Raw) => Value::Raw(text.text().to_vec().into()),
            (ValueRef::String(text), Encoding::Embstr) => Value::Text(text.text().to_vec().into()),
            (ValueRef::String(text), Encoding::Int) => Value::Int(text.int().ok_or(Error::NOT_INTEGER)?),
            (ValueRef::Set(set), Encoding::Listpack) => {
                let mut set = set.clone();
                set.rebuild(&self.settings.limits);
                set.into()
            }
            (ValueRef::Set(set), Encoding::Hashtable) => set.to_hashtable(set.len()).into(),
            (ValueRef::SortedSet(set), Encoding::Skiplist) => {
                SortedSet::skiplist(&mut set.iter(), set.len(), &self.settings.limits).into()
            }
            (ValueRef::Hash(hash), Encoding::ListpackEx | Encoding::Hashtable) => {
                let mut hash = hash.clone();
                if encoding == Encoding::Hashtable {
                    hash.make_table(hash.len())
                } else {
                    hash.allow_expiry()
                }
                hash.into()
            }
            (ValueRef::List(list), Encoding::Listpack) => List::Listpack(list.iter().collect()).into(),
            (ValueRef::List(list), Encoding::Quicklist) => {
                let mut list = list.clone();
                list.make_quicklist(&self.settings.limits);
                list.into()
            }
            _ => return Err(Error::WRONG_TYPE),
        };
        let mut object = Object::new(key, value, old.expiry());
        object.set_access(old.access());
        self.keyspace.replace(self.db, place, object);
        self.journal_encoding(key);
        Ok(())
    }
}
