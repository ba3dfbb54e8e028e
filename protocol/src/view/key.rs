//! One key: its facts, and a page of its value.

use super::Excerpt;
use crate::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyQuery {
    pub db: u32,
    pub key: Bytes,
    /// Where the page starts: a byte of a string, or a row. With a filter, 0 or the `next` of another page.
    pub page: u32,
    pub part: Part,
    /// Whose consumers or pending entries.
    pub group: Bytes,
    /// A sorted set from its highest score, or a stream from its newest entry.
    pub reverse: bool,
    /// Only the rows whose name or value holds this text, or matches it if it is a glob, in any case.
    pub filter: Bytes,
    pub room: Room,
}

/// Which rows of a stream. Other types have only their value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    #[default]
    Value,
    Groups,
    Consumers,
    Pending,
}

/// How much of each thing there is room to show. The engine has bounds of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    pub page_elements: u32,
    pub page_bytes: u32,
}

/// Whether a string starts like text.
pub fn is_text(bytes: &[u8]) -> bool {
    const SAMPLE: usize = 256;
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let decodes =
        str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none() && sample.len() == SAMPLE);
    decodes && sample.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyInfo {
    /// What TYPE says.
    pub kind: String,
    /// What OBJECT ENCODING says.
    pub encoding: String,
    /// Milliseconds left.
    pub ttl: Option<f64>,
    /// Bytes of a string, else elements.
    pub len: u32,
    pub memory: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyView {
    pub info: KeyInfo,
    /// A HyperLogLog's count; a Bloom filter's items and capacity; the number of a stream's groups.
    pub figures: Vec<f64>,
    pub page: Page,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Where this page starts, and the next one if there is one.
    pub first: u32,
    pub next: Option<u32>,
    /// The bytes or rows on all pages, whatever the filter.
    pub len: u32,
    /// The rows are in SCAN's order, and a page has only about as many as were asked for.
    pub scanned: bool,
    /// How far a filter has got, in percent, while there may be more for this page.
    pub searched: Option<u32>,
    /// Asking again would take a filter further.
    pub is_stale: bool,
    /// A string's page.
    pub bytes: Bytes,
    /// Any other type's page.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its index or rank; in a hash table, the hash of its name.
    pub at: u32,
    /// An element, a member, a field, an index or an ID; a group or a consumer; a Bloom layer's error rate.
    pub name: Excerpt,
    /// A value, a score or an entry's fields; a group's last delivered ID; a pending entry's consumer.
    pub value: Option<Excerpt>,
    /// A field's milliseconds left.
    pub ttl: Option<f64>,
    /// A place's longitude and latitude; a Bloom layer's items, capacity, bits and hashes; a group's consumers, pending
    /// entries and lag; a consumer's pending entries and idle time; a pending entry's deliveries and idle time.
    pub figures: Vec<Option<f64>>,
}
