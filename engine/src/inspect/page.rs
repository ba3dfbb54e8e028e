//! A page of a value's contents.

use super::{bounded, time_left};
use crate::number::format_double;
use crate::types::dict::Node;
use crate::types::hash::{Field, Table};
use crate::types::{Dict, Element, Entry, Hash, Set, ValueRef, stream};
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Excerpt, Item, KeyQuery, Page};

const MAX_ELEMENTS: u32 = 200;
const MAX_BYTES: u32 = 64 * 1024;

pub fn page(value: ValueRef, query: &KeyQuery, now: i64) -> Page {
    let (first, count) = (query.page as usize, bounded(query.room.page_elements, MAX_ELEMENTS));
    let named = |name: Element| Item { name: Excerpt::new(&name.text()), value: None, ttl: None };
    let field = |field: Field| {
        let (value, ttl) = (Some(Excerpt::new(&field.value.text())), time_left(field.expiry, now));
        (!field.is_expired(now)).then(|| Item { value, ttl, ..named(field.name) })
    };
    // Past the end is the last page, as the value may have shrunk under the page that was open.
    let listed = |len: usize, items: &dyn Fn(usize, usize) -> Vec<Item>| {
        let (page, end) = slice(first, count, len);
        Page { items: items(page.first as usize, end - page.first as usize), ..page }
    };
    match value {
        ValueRef::String(string) => {
            let text = string.text();
            let (page, end) = slice(first, bounded(query.room.page_bytes, MAX_BYTES), text.len());
            Page { bytes: Bytes::from(&text[page.first as usize..end]), ..page }
        }
        ValueRef::List(list) => {
            listed(list.len(), &|from, count| list.iter_from(from).take(count).map(named).collect())
        }
        ValueRef::SortedSet(set) => listed(set.len(), &|from, count| {
            let scored = |(member, score)| Item { value: Some(Excerpt::new(&format_double(score))), ..named(member) };
            set.range(from..from + count, false).map(scored).collect()
        }),
        ValueRef::Bloom(filter) => listed(filter.layers().len(), &|from, count| {
            let layers = &filter.layers()[from..from + count];
            layers.iter().map(|layer| named(Element::Bytes(&filter.describe(layer)))).collect()
        }),
        ValueRef::Array(array) => listed(array.count(), &|from, count| {
            let indexed = |(index, value): (u64, _)| Item {
                value: Some(Excerpt::new(value)),
                ..named(Element::Bytes(index.to_string().as_bytes()))
            };
            array.iter_from(from).take(count).map(indexed).collect()
        }),
        ValueRef::Set(Set::Hashtable(table)) => {
            scanned(table.dict(), query.page, count, &|entry| Some(named(Element::Bytes(entry.key()))))
        }
        ValueRef::Set(set) => listed(set.len(), &|from, count| set.iter().skip(from).take(count).map(named).collect()),
        ValueRef::Stream(stream) => {
            listed(stream.log.len(), &|from, count| stream.log.iter_from(from).take(count).map(entry).collect())
        }
        ValueRef::Hash(Hash::Table(table)) => {
            scanned(table.dict(), query.page, count, &|entry| field(Table::field(entry)))
        }
        ValueRef::Hash(hash) => {
            listed(hash.len(), &|from, count| hash.iter().skip(from).take(count).filter_map(field).collect())
        }
    }
}

/// A stream's entry: its ID, then its fields and values on one line.
fn entry(entry: stream::Entry) -> Item {
    let (name, mut line, mut len) = (Excerpt::new(&entry.id.text()), Vec::new(), 0);
    for (index, (field, value)) in entry.fields().enumerate() {
        for part in [if index == 0 { &b""[..] } else { b", " }, &field.text(), b": ", &value.text()] {
            line.extend(part.iter().take(Excerpt::LIMIT - line.len()));
            len += part.len() as u32;
        }
    }
    Item { name, value: Some(Excerpt { len, ..Excerpt::new(&line) }), ttl: None }
}

/// An empty page at a position, and where it ends.
fn slice(first: usize, count: usize, len: usize) -> (Page, usize) {
    let first = if first < len { first } else { len.saturating_sub(1) / count * count };
    let end = len.min(first + count);
    (Page { first: first as u32, next: (end < len).then_some(end as u32), ..Page::default() }, end)
}

fn scanned(dict: &Dict<Entry>, cursor: u32, count: usize, item: &dyn Fn(&Entry) -> Option<Item>) -> Page {
    let first = if dict.len() <= count { 0 } else { cursor };
    let mut items = Vec::new();
    let next =
        dict.scan_page(first.into(), count + usize::from(dict.len() == count), |entry| items.extend(item(entry)));
    Page { first, next: (next != 0).then_some(next as u32), scanned: true, items, ..Page::default() }
}
