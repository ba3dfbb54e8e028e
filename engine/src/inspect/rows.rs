//! Any value but a string, as rows that can be walked from any position.
//!
//! A position is a count of rows. A hash table has no order but SCAN's, so there it is the cursor with its bits
//! reversed, which rises steadily from 0 to 2^32 as a scan goes on.

use super::time_left;
use crate::number::format_double;
use crate::types::dict::{self, Node};
use crate::types::geo::Point;
use crate::types::hash::{Field, Table};
use crate::types::stream::{self, Id};
use crate::types::{Dict, Element, Entry, Hash, Set, SortedSet, Stream, ValueRef};
use glasskey_protocol::view::{Excerpt, Item, KeyQuery, Part};

/// How much of a stream entry's fields is put on its line.
const LONGEST_LINE: usize = 64 * 1024;

#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    /// Its index or rank; None in a hash table.
    pub at: Option<usize>,
    pub name: &'a [u8],
    pub value: Option<&'a [u8]>,
    /// The bytes of the value that are left out.
    pub omitted: usize,
    pub expiry: Option<i64>,
    pub figures: &'a [Option<f64>],
}

impl Row<'_> {
    pub fn item(&self, now: i64) -> Item {
        Item {
            at: self.at.map_or_else(|| dict::hash(self.name), |at| at as u32),
            name: Excerpt::new(self.name),
            value: self.value.map(|value| Excerpt { len: (value.len() + self.omitted) as u32, ..Excerpt::new(value) }),
            ttl: time_left(self.expiry, now),
            figures: self.figures.to_vec(),
        }
    }
}

/// Takes a row, and says whether it wants another.
pub type Visit<'a> = &'a mut dyn FnMut(Row) -> bool;

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub value: ValueRef<'a>,
    pub query: &'a KeyQuery,
    pub now: i64,
}

pub fn table_of<'a>(value: ValueRef<'a>) -> Option<&'a Dict<Entry>> {
    match value {
        ValueRef::Set(Set::Hashtable(table)) => Some(table.dict()),
        ValueRef::Hash(Hash::Table(table)) => Some(table.dict()),
        _ => None,
    }
}

impl Rows<'_> {
    pub fn len(&self) -> usize {
        let ValueRef::Stream(stream) = self.value else { return super::length(self.value) };
        let group = stream.groups().get(&self.query.group[..]);
        match self.query.part {
            Part::Value => stream.log.len(),
            Part::Groups => stream.groups().len(),
            Part::Consumers => group.map_or(0, |group| group.consumers().len()),
            Part::Pending => group.map_or(0, |group| group.pending().len()),
        }
    }

    /// Visits rows from position `from` until it is told to stop, and returns where to go on, unless that was all.
    pub fn walk(&self, from: u32, visit: Visit) -> Option<u32> {
        if table_of(self.value).is_some() {
            return self.scan(from, None, visit);
        }
        let (len, mut next) = (self.len(), from as usize);
        let reverse = self.query.reverse && self.is_reversible();
        if next < len {
            self.list(next, &mut |row| {
                let at = Some(if reverse { len - 1 - next } else { next });
                next += 1;
                self.is_expired(&row) || visit(Row { at, ..row })
            });
        }
        (next < len).then_some(next as u32)
    }

    /// The same for a hash table, which stops only between buckets: at the latest before the one that holds `until`.
    pub fn scan(&self, from: u32, until: Option<u32>, visit: Visit) -> Option<u32> {
        let dict = table_of(self.value)?;
        let (main, old, _) = dict.tables();
        let buckets = if old.is_empty() { main.len() } else { main.len().min(old.len()) };
        let bucket_of = |position: u32| position & (buckets.saturating_sub(1) as u32).reverse_bits();
        let (mut position, mut wanted) = (bucket_of(from), true);
        while wanted && until.is_none_or(|until| position < bucket_of(until)) {
            let cursor = dict.scan(position.reverse_bits().into(), |entry| {
                let mut living = |row: Row| self.is_expired(&row) || visit(row);
                wanted &= match self.value {
                    ValueRef::Hash(_) => field(Table::field(entry), &mut living),
                    _ => living(Row { name: entry.key(), ..Row::default() }),
                };
            });
            if cursor == 0 {
                return None;
            }
            position = (cursor as u32).reverse_bits();
        }
        Some(position)
    }

    /// Visits the row of exactly this name, if the type can find one without a search.
    pub fn look_up(&self, name: &[u8], visit: Visit) -> Option<bool> {
        match self.value {
            ValueRef::Set(set) => set.contains(Element::new(name)).then(|| visit(Row { name, ..Row::default() })),
            ValueRef::Hash(hash) => hash.get(name).filter(|own| !own.is_expired(self.now)).map(|own| field(own, visit)),
            ValueRef::SortedSet(set) => {
                let (rank, score) = set.rank(name)?;
                Some(scored(name, score, holds_places(set), &mut |row| visit(Row { at: Some(rank), ..row })))
            }
            ValueRef::Array(array) => {
                let index = array_index(name)?;
                Some(indexed(index, array.get(index)?, visit))
            }
            ValueRef::Stream(stream) if self.query.part == Part::Value => {
                Some(entry(stream.log.get(Id::parse(name).ok()?)?, visit))
            }
            _ => None,
        }
    }

    fn is_reversible(&self) -> bool {
        matches!((self.value, self.query.part), (ValueRef::SortedSet(_), _) | (ValueRef::Stream(_), Part::Value))
    }

    fn is_expired(&self, row: &Row) -> bool {
        Field { name: Element::Int(0), value: Element::Int(0), expiry: row.expiry }.is_expired(self.now)
    }

    fn list(&self, from: usize, visit: Visit) -> bool {
        let mut named = |name: Element| visit(Row { name: &name.text(), ..Row::default() });
        match self.value {
            ValueRef::String(_) => true,
            ValueRef::List(list) => list.iter_from(from).all(&mut named),
            ValueRef::Set(set) => set.iter().skip(from).all(&mut named),
            ValueRef::Hash(hash) => hash.iter().skip(from).all(|own| field(own, visit)),
            ValueRef::Array(array) => array.iter_from(from).all(|(index, value)| indexed(index, value, visit)),
            ValueRef::SortedSet(set) => {
                let (reverse, places) = (self.query.reverse, holds_places(set));
                let ranks = if reverse { 0..set.len() - from } else { from..set.len() };
                set.range(ranks, reverse).all(|(member, score)| scored(&member.text(), score, places, visit))
            }
            ValueRef::Bloom(filter) => filter.layers()[from..].iter().all(|layer| {
                let sizing = layer.sizing();
                let counts = [layer.items(), sizing.capacity, layer.bit_count(), sizing.hashes.into()];
                let (name, figures) = (&format_double(sizing.error_rate), &counts.map(|count| Some(count as f64)));
                visit(Row { name, figures, ..Row::default() })
            }),
            ValueRef::Stream(stream) => self.list_stream(stream, from, visit).is_some(),
        }
    }

    fn list_stream(&self, stream: &Stream, from: usize, visit: Visit) -> Option<bool> {
        let (log, group) = (&stream.log, stream.groups().get(&self.query.group[..]));
        let mut show = |name: &[u8], value: Option<&[u8]>, figures: &[Option<f64>]| {
            visit(Row { name, value, figures, ..Row::default() })
        };
        let (count, figure) = (|count: usize| Some(count as f64), |figure: i64| Some(figure as f64));
        Some(match self.query.part {
            Part::Value => {
                let reverse = self.query.reverse;
                let start = log.iter_from(if reverse { log.len() - 1 - from } else { from }).next()?.id;
                let (low, high) = if reverse { (Id::MIN, start) } else { (start, Id::MAX) };
                log.range(low, high, reverse).all(|own| entry(own, visit))
            }
            Part::Groups => stream.groups().iter().skip(from).all(|(name, group)| {
                let figures =
                    [count(group.consumers().len()), count(group.pending().len()), group.lag(log).and_then(figure)];
                show(name, Some(&group.last_id.text()), &figures)
            }),
            Part::Consumers => group?.consumers().iter().skip(from).all(|(name, consumer)| {
                show(name, None, &[count(consumer.pending().len()), figure(self.now.saturating_sub(consumer.seen))])
            }),
            Part::Pending => group?.pending().iter().skip(from).all(|(id, pending)| {
                let idle = pending.owner.as_ref().and(figure(pending.idle(self.now)));
                show(&id.text(), pending.owner.as_deref(), &[figure(pending.count), idle])
            }),
        })
    }
}

pub fn array_index(name: &[u8]) -> Option<u64> {
    str::from_utf8(name).ok()?.parse().ok()
}

fn field(field: Field, visit: Visit) -> bool {
    visit(Row { name: &field.name.text(), value: Some(&field.value.text()), expiry: field.expiry, ..Row::default() })
}

fn indexed(index: u64, value: &[u8], visit: Visit) -> bool {
    visit(Row { name: index.to_string().as_bytes(), value: Some(value), ..Row::default() })
}

/// A geohash is a whole number of 52 bits. Those as low as a time in milliseconds are all in Antarctica.
fn is_geohash(score: f64) -> bool {
    (1e13..(1u64 << 52) as f64).contains(&score) && score.fract() == 0.0
}

pub fn holds_places(set: &SortedSet) -> bool {
    let at = |rank: usize| set.range(rank..rank + 1, false).all(|(_, score)| is_geohash(score));
    !set.is_empty() && at(0) && at(set.len() - 1)
}

fn scored(name: &[u8], score: f64, places: bool, visit: Visit) -> bool {
    let point = (places && is_geohash(score)).then(|| Point::from_score(score));
    let figures = point.map(|point| [Some(point.longitude), Some(point.latitude)]);
    let figures = figures.as_ref().map_or(&[][..], |figures| figures);
    visit(Row { name, value: Some(&format_double(score)), figures, ..Row::default() })
}

/// A stream's entry: its ID, then its fields and values on one line.
fn entry(entry: stream::Entry, visit: Visit) -> bool {
    let (id, mut line, mut len) = (entry.id.text(), Vec::new(), 0);
    for (index, (field, value)) in entry.fields().enumerate() {
        for part in [if index == 0 { &b""[..] } else { b", " }, &field.text(), b": ", &value.text()] {
            line.extend_from_slice(&part[..part.len().min(LONGEST_LINE - line.len())]);
            len += part.len();
        }
    }
    visit(Row { name: &id, value: Some(&line), omitted: len - line.len(), ..Row::default() })
}
