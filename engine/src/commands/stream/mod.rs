//! Stream commands.

pub(crate) mod add;
pub(crate) mod claim;
pub(crate) mod delete;
mod deliveries;
mod groups;
mod info;
pub(crate) mod pending;
pub(crate) mod range;
pub(crate) mod read;
mod settings;
pub(crate) mod trim;

use super::prelude::*;
use crate::types::Stream;
use crate::types::stream::{Entry, Group, Id, Log};

pub const ROWS: &[&[Command]] = &[
    add::ROWS,
    range::ROWS,
    read::ROWS,
    trim::ROWS,
    delete::ROWS,
    groups::ROWS,
    pending::ROWS,
    claim::ROWS,
    info::ROWS,
    settings::ROWS,
];

/// `[id, [field, value, ...]]`.
fn reply_entry(out: &mut Reply, entry: Entry) -> Replied {
    out.array(2);
    reply_id_and_fields(out, entry)
}

fn reply_id_and_fields(out: &mut Reply, entry: Entry) -> Replied {
    reply_id(out, entry.id);
    out.array(entry.len * 2);
    for (name, value) in entry.fields() {
        out.element(name);
        out.element(value);
    }
    Replied
}

fn reply_id(out: &mut Reply, id: Id) -> Replied {
    out.bulk(&id.text())
}

/// An array of up to `most` entries.
fn reply_entries(out: &mut Reply, entries: &mut dyn Iterator<Item = Entry>, most: usize) -> Replied {
    let (mark, mut len) = (out.mark(), 0);
    for entry in entries.take(most) {
        reply_entry(out, entry);
        len += 1;
    }
    out.head(mark, |out| out.array(len))
}

/// A COUNT for which zero or less means no limit.
pub(crate) fn most(count: i64) -> usize {
    usize::try_from(count).ok().filter(|&count| count > 0).unwrap_or(usize::MAX)
}

/// One bad ID fails a command before it has done anything.
fn parse_ids(words: Args) -> Result<Vec<Id>> {
    words.map(Id::parse).collect()
}

/// A change to a stream's groups or counters, which a client that watches the key does not notice.
fn unwatched<R>(result: R, changes: usize, event: Event) -> Edit<R> {
    Edit::changes(result, changes, event).keeping_watch()
}

#[cold]
fn no_key_or_group(key: &[u8], group: &[u8], context: &str) -> Error {
    Error::join(&[b"NOGROUP No such key '", key, b"' or consumer group '", group, b"'", context.as_bytes()])
}

#[cold]
fn no_group(key: &[u8], group: &[u8]) -> Error {
    Error::join(&[b"NOGROUP No such consumer group '", group, b"' for key name '", key, b"'"])
}

/// Looks up a group that must exist.
fn find_group<'a>(cx: &'a mut Ctx, key: &[u8], name: &[u8], access: Access) -> Result<&'a Group> {
    let group = cx.lookup_as::<Stream>(key, access)?.and_then(|stream| stream.groups().get(name));
    group.ok_or_else(|| no_key_or_group(key, name, ""))
}

/// Edits a group that has been looked up.
fn edit_group(cx: &mut Ctx, key: &[u8], name: &[u8], edit: &mut dyn FnMut(&mut Group, &Log) -> Edit<()>) -> Result<()> {
    let edit = |stream: &mut Stream, _: &Limits| stream.edit_group(name, edit).ok_or_else(|| no_group(key, name));
    cx.edit_as(key, Access::Quiet, None, edit, |_, ()| {}).map(drop)
}
