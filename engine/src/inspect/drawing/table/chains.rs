//! One face for the tables of keys, of fields and of members, so that the drawing is compiled once.

use crate::types::dict::{self, Node};
use crate::types::hash::{Field, Table};
use crate::types::{Dict, Element, Entry, Object};
use std::cell::Cell;

pub struct Item<'a> {
    pub name: &'a [u8],
    /// A field's value, or a key's type.
    pub value: Option<&'a [u8]>,
    pub expiry: Option<i64>,
}

pub struct Shape {
    pub len: usize,
    pub main: usize,
    pub old: usize,
    pub moved: usize,
    pub due: Option<usize>,
    pub holds_size: bool,
}

pub trait Chains {
    fn shape(&self) -> Shape;
    /// Returns the chain's length.
    fn walk(&self, in_old: bool, bucket: usize, visit: &mut dyn FnMut(Item)) -> usize;
    /// Whether the name is there, and with how many it was compared.
    fn find(&self, name: &[u8]) -> (bool, u32);
    fn scan(&self, cursor: u64, count: usize, visit: &mut dyn FnMut(bool, usize) -> usize) -> u64;
}

/// A table, and how to read its nodes.
pub struct Reader<'a, N>(pub &'a Dict<N>, pub fn(&N) -> Item);

pub fn key(object: &Object) -> Item<'_> {
    Item { name: object.key(), value: Some(object.kind().name().as_bytes()), expiry: object.expiry() }
}

pub fn field(entry: &Entry) -> Item<'_> {
    let Field { value, expiry, .. } = Table::field(entry);
    Item { name: entry.key(), value: if let Element::Bytes(value) = value { Some(value) } else { None }, expiry }
}

pub fn member(entry: &Entry) -> Item<'_> {
    Item { name: entry.key(), value: None, expiry: None }
}

impl<N: Node> Chains for Reader<'_, N> {
    fn shape(&self) -> Shape {
        let (dict, (main, old, moved)) = (self.0, self.0.tables());
        Shape { len: dict.len(), main: main.len(), old: old.len(), moved, due: dict.due(), holds_size: dict.holds_size }
    }

    fn walk(&self, in_old: bool, bucket: usize, visit: &mut dyn FnMut(Item)) -> usize {
        self.0.bucket(in_old, bucket).inspect(|node| visit(self.1(node))).count()
    }

    fn find(&self, name: &[u8]) -> (bool, u32) {
        let comparisons = Cell::new(0);
        let place = self.0.find_by(dict::hash(name), |node| {
            comparisons.set(comparisons.get() + 1);
            node.key() == name
        });
        (place.is_some(), comparisons.get())
    }

    fn scan(&self, cursor: u64, count: usize, visit: &mut dyn FnMut(bool, usize) -> usize) -> u64 {
        self.0.scan_page_buckets(cursor, count, visit)
    }
}
