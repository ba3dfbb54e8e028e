//! DEBUG DIGEST: a fingerprint of the data that does not depend on encodings or on the order of any table, so that two
//! servers can be compared.
//!
//! Parts whose order matters are chained through SHA-1. Parts whose order does not are hashed apart and XORed.

use crate::number::format_shortest;
use crate::types::dict::Node;
use crate::types::{Array, Object, ValueRef};
use crate::{Ctx, DATABASES};

#[derive(Clone, Copy, Default)]
pub struct Digest([u8; 20]);

fn sha1(bytes: &[u8]) -> [u8; 20] {
    sha1_smol::Sha1::from(bytes).digest().bytes()
}

impl Digest {
    /// Adds a part whose place does not matter.
    fn add(&mut self, part: &[u8]) -> &mut Self {
        self.0.iter_mut().zip(sha1(part)).for_each(|(own, other)| *own ^= other);
        self
    }

    /// Adds a part that comes after all before it.
    fn chain(&mut self, part: &[u8]) -> &mut Self {
        self.0 = sha1(&self.add(part).0);
        self
    }

    /// Begins with the number by which Redis knows the type.
    fn kind(&mut self, number: u32) -> &mut Self {
        self.chain(&number.to_be_bytes())
    }

    /// Adds a key's value, and whether it has an expiry. The time is left out, as two servers may differ on it.
    pub fn value(&mut self, object: &Object) -> &mut Self {
        match object.value() {
            ValueRef::String(text) => _ = self.kind(0).chain(&text.text()),
            ValueRef::List(list) => {
                self.kind(1);
                list.iter().for_each(|element| _ = self.chain(&element.text()));
            }
            ValueRef::Set(set) => {
                self.kind(2);
                set.iter().for_each(|member| _ = self.add(&member.text()));
            }
            ValueRef::SortedSet(set) => {
                self.kind(3);
                for (member, score) in set.iter() {
                    self.add(&Self::default().chain(&member.text()).chain(&format_shortest(score)).0);
                }
            }
            ValueRef::Stream(stream) => {
                self.kind(6);
                for entry in stream.log.iter_from(0) {
                    self.chain(format!("{}.{}", entry.id.ms, entry.id.seq).as_bytes());
                    entry.fields().for_each(|(field, value)| _ = self.chain(&field.text()).chain(&value.text()));
                }
            }
            ValueRef::Hash(hash) => {
                self.kind(4);
                for field in hash.iter() {
                    let mut pair = *Self::default().chain(&field.name.text()).chain(&field.value.text());
                    if field.expiry.is_some() {
                        pair.add(b"!!hexpire!!");
                    }
                    self.add(&pair.0);
                }
            }
            ValueRef::Bloom(filter) => {
                self.kind(5).chain(&filter.header());
                filter.layers().iter().for_each(|layer| _ = self.chain(layer.bits()));
            }
            ValueRef::Array(array) => self.kind(7).places(array),
        }
        if object.expiry().is_some() { self.add(b"!!expire!!") } else { self }
    }

    /// Redis chains a word for each empty place, and so never finishes a very sparse array. Here that gets its indexes.
    fn places(&mut self, array: &Array) {
        const MOST_GAPS: u64 = 1 << 20;
        if array.span() - array.count() as u64 > MOST_GAPS {
            return array.iter().for_each(|(index, value)| _ = self.chain(&index.to_be_bytes()).chain(value));
        }
        (0..array.span()).for_each(|index| _ = self.chain(array.get(index).unwrap_or(b"(null)")));
    }

    pub fn hex(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Ctx {
    /// Of every key, including those that have expired and are not yet reaped.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        for db in (0..DATABASES).filter(|&db| !self.keyspace.keys(db).is_empty()) {
            digest.chain(&(db as u32).to_be_bytes());
            for object in self.keyspace.keys(db).iter() {
                digest.add(&Digest::default().chain(object.key()).value(object).0);
            }
        }
        digest
    }
}
