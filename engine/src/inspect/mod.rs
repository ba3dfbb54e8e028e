//! Read-only views for the page. Looking changes nothing that a client could see.

mod bitmap;
mod browsers;
mod catalog;
pub(crate) mod drawing;
mod element;
mod index;
mod listing;
mod memory;
mod mishap;
mod names;
mod outline;
mod page;
mod pubsub;
mod rows;
mod sieve;
mod sorter;
mod structure;
#[cfg(test)]
mod tests;
mod tree;
pub(crate) mod witness;
mod work;

use crate::types::{Object, ValueRef};
use crate::{Ctx, DATABASES, table};
use bitmap::Census;
use browsers::Browsers;
use glasskey_protocol::view::{CommandDoc, Drawing, KeyInfo, KeyQuery, KeyView, Lens, Query, View, is_text};

/// Enough for the tabs that can be on screen together.
const MAX_CENSUSES: usize = 4;

/// What the views keep between one look and the next.
#[derive(Default)]
pub struct Inspector {
    browsers: Browsers,
    sieve: sieve::Sieve,
    /// The bit counts of the last few long strings looked at, each with its database and key, until that changes.
    censuses: Vec<(usize, Box<[u8]>, Census)>,
}

impl Inspector {
    /// `cx` is mutable only so that its feed of changed keys can be taken.
    pub fn view(&mut self, cx: &mut Ctx, query: &Query) -> View {
        if !self.browsers.is_empty() || !self.censuses.is_empty() || matches!(query, Query::Tree(_) | Query::Memory(_))
        {
            self.catch_up(cx);
        }
        match query {
            Query::Commands => View::Commands(table::rows().iter().map(command_doc).collect()),
            Query::Tree(query) => self.browsers.tree(cx, query),
            Query::Memory(query) => self.browsers.memory(cx, query),
            Query::Key(query) => View::Key(self.key(cx, query).map(Box::new)),
            Query::Drawing(query) => View::Drawing(Box::new(cx.view_drawing(query))),
            Query::Element(query) => View::Element(Box::new(element::element(cx, query))),
            Query::Names(query) => View::Names(names::names(cx, query)),
            Query::Position => View::Position(cx.journal.position),
            Query::Remains => View::Unavailable,
            Query::Activity(query) => View::Activity(cx.view_activity(query)),
            Query::PubSub => View::PubSub(pubsub::pubsub(cx)),
        }
    }

    fn catch_up(&mut self, cx: &mut Ctx) {
        let changes = cx.keyspace.changes.take();
        self.censuses.retain(|(db, key, _)| {
            changes.as_ref().is_some_and(|changes| changes.iter().all(|changed| (&changed.0, &changed.1) != (db, key)))
        });
        self.browsers.hear(changes.as_deref(), cx);
    }

    fn key(&mut self, cx: &Ctx, query: &KeyQuery) -> Option<KeyView> {
        let db = Some(query.db as usize).filter(|&db| db < DATABASES)?;
        let object = living(cx, db, &query.key)?;
        let drawing = match (object.value(), query.lens) {
            (ValueRef::String(string), lens) => {
                let text = string.text();
                let as_bits = lens == Lens::Bits || (lens == Lens::Suited && !is_text(&text));
                as_bits.then(|| Drawing::Bitmap(bitmap::bitmap(&text, self.census(db, &query.key, &text), query)))
            }
            (value, _) => structure::structure(value, query, &cx.settings.limits),
        };
        let rows = rows::Rows { value: object.value(), query, now: cx.now };
        let is_filtered = !query.filter.is_empty() && !matches!(rows.value, ValueRef::String(_));
        let page = if is_filtered { self.sieve.page(rows, cx.version) } else { page::page(rows) };
        Some(KeyView { info: info(object, cx.now), figures: page::figures(object.value()), page, drawing })
    }

    fn census(&mut self, db: usize, key: &[u8], string: &[u8]) -> Census {
        if string.len() < Census::WORTH_KEEPING {
            return Census::of(string);
        }
        if let Some((.., census)) = self.censuses.iter().find(|kept| (kept.0, &*kept.1) == (db, key)) {
            return census.clone();
        }
        self.censuses.truncate(MAX_CENSUSES - 1);
        self.censuses.insert(0, (db, key.into(), Census::of(string)));
        self.censuses[0].2.clone()
    }
}

/// A key, unless it has expired. It is neither touched nor reaped.
fn living<'a>(cx: &'a Ctx, db: usize, key: &[u8]) -> Option<&'a Object> {
    cx.keyspace.keys(db).get(key).filter(|object| !cx.is_expired(object))
}

fn database_sizes(cx: &Ctx) -> Vec<u32> {
    (0..DATABASES).map(|db| cx.keyspace.keys(db).len() as u32).collect()
}

fn time_left(expiry: Option<i64>, now: i64) -> Option<f64> {
    expiry.map(|expiry| expiry.saturating_sub(now) as f64)
}

/// The count that a query asks for, within reason.
fn bounded(count: u32, most: u32) -> usize {
    count.clamp(1, most) as usize
}

fn length(value: ValueRef) -> usize {
    match value {
        ValueRef::String(string) => string.text().len(),
        ValueRef::List(list) => list.len(),
        ValueRef::Set(set) => set.len(),
        ValueRef::SortedSet(set) => set.len(),
        ValueRef::Hash(hash) => hash.len(),
        ValueRef::Bloom(filter) => filter.layers().len(),
        ValueRef::Array(array) => array.count(),
        ValueRef::Stream(stream) => stream.log.len(),
    }
}

fn info(object: &Object, now: i64) -> KeyInfo {
    KeyInfo {
        kind: object.kind().name().into(),
        encoding: object.encoding().name().into(),
        ttl: time_left(object.expiry(), now),
        len: length(object.value()) as u32,
        memory: object.memory() as u32,
    }
}

fn command_doc(row: &table::Row) -> CommandDoc {
    CommandDoc {
        name: row.name.into(),
        group: row.group.name.into(),
        syntax: row.syntax.into(),
        summary: row.summary.into(),
        complexity: row.complexity.into(),
        since: row.since.into(),
        replaced_by: row.replaced.map(|(_, by)| by.into()),
    }
}
