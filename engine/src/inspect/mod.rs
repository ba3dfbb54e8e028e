//! Read-only views for the page. Looking changes nothing that a client could see.

mod browsers;
mod catalog;
pub(crate) mod drawing;
mod element;
mod failed_call;
mod index;
mod listing;
mod memory;
mod names;
mod outline;
mod page;
mod pubsub;
mod row_search;
mod rows;
mod sorter;
#[cfg(test)]
mod tests;
mod tree;
pub(crate) mod witness;
mod work;

use crate::types::{Object, ValueRef};
use crate::{Ctx, DATABASES, table};
use browsers::Browsers;
use glasskey_protocol::later;
use glasskey_protocol::view::{CommandDoc, KeyInfo, KeyQuery, KeyView, Query, View};

/// What the views keep between one look and the next.
#[derive(Default)]
pub struct Inspector {
    browsers: Browsers,
    row_search: row_search::RowSearch,
}

impl Inspector {
    /// `cx` is mutable only so that its feed of changed keys can be taken.
    pub fn view(&mut self, cx: &mut Ctx, query: &Query) -> View {
        if !self.browsers.is_empty() || matches!(query, Query::Tree(_) | Query::Memory(_)) {
            self.catch_up(cx);
        }
        match query {
            Query::Commands => {
                let mut docs = table::rows().iter().map(|row| command_doc(row, row.group.name)).collect();
                cx.mode.iter().for_each(|mode| mode.document(&mut docs));
                View::Commands(docs)
            }
            Query::Tree(query) => self.browsers.tree(cx, query),
            Query::Memory(query) => later(|| self.browsers.memory(cx, query)),
            Query::Key(query) => later(|| View::Key(self.key(cx, query).map(Box::new))),
            Query::Homes(key) => {
                View::Homes((0..DATABASES).filter(|&db| living(cx, db, key).is_some()).map(|db| db as u32).collect())
            }
            Query::Drawing(query) => later(|| View::Drawing(Box::new(cx.view_drawing(query)))),
            Query::Element(query) => later(|| View::Element(Box::new(element::element(cx, query)))),
            Query::Names(query) => View::Names(names::names(cx, query)),
            Query::Position => View::Position(cx.journal.position),
            Query::Anchor => View::Anchor(cx.clock.anchor()),
            Query::Seed => View::Seed(cx.settings.limits.seed),
            Query::Remains | Query::History { .. } => View::Unavailable,
            Query::Activity(query) => later(|| View::Activity(cx.view_activity(query))),
            Query::PubSub => later(|| View::PubSub(Box::new(pubsub::pubsub(cx)))),
            Query::Clients(_) => later(|| View::Clients(Box::new(cx.view_clients()))),
        }
    }

    fn catch_up(&mut self, cx: &mut Ctx) {
        let changes = cx.keyspace.changes.take();
        self.browsers.hear(changes.as_deref(), cx);
    }

    fn key(&mut self, cx: &Ctx, query: &KeyQuery) -> Option<KeyView> {
        let db = Some(query.db as usize).filter(|&db| db < DATABASES)?;
        let object = living(cx, db, &query.key)?;
        let rows = rows::Rows { value: object.value(), query, now: cx.now };
        let is_filtered = !query.filter.is_empty() && !matches!(rows.value, ValueRef::String(_));
        let page = if is_filtered { self.row_search.page(rows, cx.version) } else { page::page(rows) };
        Some(KeyView { info: info(object, cx.now), figures: page::figures(object.value()), page })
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

pub fn command_doc(row: &table::Command, group: &str) -> CommandDoc {
    CommandDoc {
        name: row.name.into(),
        group: group.into(),
        syntax: row.syntax.into(),
        summary: row.summary.into(),
        complexity: row.complexity.into(),
        since: row.since.into(),
        replaced_by: row.replaced.map(|(_, by)| by.into()),
    }
}
