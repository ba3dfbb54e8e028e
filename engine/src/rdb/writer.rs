//! Writing lengths, strings and values.

use super::{PACKED, PLAIN, VERSION, code, formats, lzf, tag};
use crate::types::bytes::append;
use crate::types::quicklist::Node;
use crate::types::{Element, Hash, List, Set, SortedSet, ValueRef};

/// A string up to this long is not worth compressing.
const SHORT: usize = 20;

/// The byte that tells a reader how [`Writer::value`] lays this value out.
pub fn type_code(value: ValueRef) -> u8 {
    formats::type_code(value, VERSION)
}

pub struct Writer<'a> {
    pub(super) bytes: &'a mut Vec<u8>,
    compress: bool,
    pub(super) exact: bool,
    pub(super) format: u16,
}

impl<'a> Writer<'a> {
    /// Appends to `bytes`.
    pub fn new(bytes: &'a mut Vec<u8>, compress: bool) -> Self {
        Self { bytes, compress, exact: false, format: VERSION }
    }

    /// Keeps what a reload should not change, though the bytes then differ from those that Redis writes.
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    pub fn length(&mut self, length: u64) {
        match length {
            ..0x40 => self.bytes.push(length as u8),
            0x40..0x4000 => self.bytes.extend_from_slice(&(0x4000 | length as u16).to_be_bytes()),
            0x4000..=0xffff_ffff => self.tagged(tag::LENGTH_32, &(length as u32).to_be_bytes()),
            _ => self.tagged(tag::LENGTH_64, &length.to_be_bytes()),
        }
    }

    pub fn string(&mut self, text: &[u8]) {
        self.element(Element::Bytes(text));
    }

    /// Writes the value alone, without its [`type_code`].
    pub fn value(&mut self, value: ValueRef) {
        match value {
            ValueRef::String(text) => self.element(text),
            ValueRef::List(List::Listpack(pack)) => {
                self.length(1);
                self.node(PACKED, pack.as_bytes());
            }
            ValueRef::List(List::Quicklist(chain)) => {
                self.length(chain.nodes().len() as u64);
                for node in chain.nodes() {
                    self.node(if let Node::Plain(_) = node { PLAIN } else { PACKED }, node.as_bytes());
                }
            }
            ValueRef::Set(Set::Intset(numbers)) => self.string(numbers.as_bytes()),
            ValueRef::Set(Set::Listpack(pack)) if formats::type_code(value, self.format) == code::SET_LISTPACK => {
                self.string(pack.as_bytes())
            }
            ValueRef::SortedSet(SortedSet::Listpack(pack)) | ValueRef::Hash(Hash::Listpack(pack)) => {
                self.string(pack.as_bytes())
            }
            ValueRef::Set(set) => {
                self.length(set.len() as u64);
                set.iter().for_each(|member| self.element(member));
            }
            ValueRef::SortedSet(set) => {
                self.length(set.len() as u64);
                // Highest first, so that Redis loads each one at the head of its skiplist, with no search.
                for (member, score) in set.range(0..set.len(), true) {
                    self.element(member);
                    self.bytes.extend_from_slice(&score.to_le_bytes());
                }
            }
            ValueRef::Hash(hash @ Hash::ListpackEx(pack)) => {
                self.bytes.extend_from_slice(&hash.next_expiry().unwrap_or(0).to_le_bytes());
                self.string(pack.as_bytes());
            }
            ValueRef::Hash(hash) => self.fields(hash),
            ValueRef::Bloom(filter) => self.bloom(filter),
            ValueRef::Array(array) => super::array::write(self, array),
            ValueRef::Stream(stream) => self.stream(stream, formats::type_code(value, self.format)),
        }
    }

    /// Expiry times are counted from just before the soonest, which keeps them short and leaves zero for "never".
    fn fields(&mut self, hash: &Hash) {
        let soonest = hash.next_expiry();
        if let Some(soonest) = soonest {
            self.bytes.extend_from_slice(&soonest.to_le_bytes());
        }
        self.length(hash.len() as u64);
        for field in hash.iter() {
            if let Some(soonest) = soonest {
                self.length(field.expiry.map_or(0, |expiry| expiry.abs_diff(soonest) + 1));
            }
            self.element(field.name);
            self.element(field.value);
        }
    }

    fn node(&mut self, kind: u64, bytes: &[u8]) {
        self.length(kind);
        self.string(bytes);
    }

    fn element(&mut self, element: Element) {
        if let Some(number) = element.int().and_then(|number| i32::try_from(number).ok()) {
            let step = u8::from(i8::try_from(number).is_err()) + u8::from(i16::try_from(number).is_err());
            return self.tagged(tag::INT_8 + step, &number.to_le_bytes()[..1 << step]);
        }
        let text = element.text();
        let packed = if self.compress && text.len() > SHORT { lzf::compress(&text) } else { None };
        if let Some(packed) = &packed {
            self.bytes.push(tag::LZF);
            self.length(packed.len() as u64);
        }
        self.length(text.len() as u64);
        append(self.bytes, packed.as_deref().unwrap_or(&text));
    }

    pub(super) fn tagged(&mut self, tag: u8, bytes: &[u8]) {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(bytes);
    }
}
