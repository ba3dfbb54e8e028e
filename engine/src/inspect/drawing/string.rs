//! A string's object, and a window onto its bytes and the room after them.

use super::{Moment, Subject};
use crate::commands::string::size::Span;
use crate::resp::Args;
use crate::types::object::{BUCKET, EMBEDDED};
use crate::types::{Element, Sds};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::string::{Storage, StringView};
use std::ops::Range;

/// The bytes that a string command names, in a string of `len` bytes, which it may have changed already.
pub fn named_bytes(command: &str, mut words: Args, len: u64, has_run: bool) -> Option<Range<u64>> {
    words.split(2)?;
    Some(match command {
        "getrange" | "substr" => Span { start: words.int().ok()?, end: words.int().ok()? }.select(len),
        "setrange" => {
            let offset = u64::try_from(words.int().ok()?).ok()?;
            offset..offset + words.next()?.len() as u64
        }
        "append" => {
            let added = words.next()?.len() as u64;
            if has_run { len.saturating_sub(added)..len } else { len..len + added }
        }
        _ => return None,
    })
}

pub fn draw(subject: &Subject) -> Option<StringView> {
    let object = subject.object?;
    let (string, apart) = (object.string()?, object.get::<Sds>());
    let (text, spare) = (string.text(), apart.map_or(0, Sds::spare));
    let storage = match (string, apart) {
        (Element::Int(number), _) => Storage::Int(number),
        (_, Some(_)) => Storage::Raw,
        (_, None) => Storage::Embstr,
    };
    let has_run = matches!(subject.moment, Moment::After(_));
    let span = named_bytes(subject.command, subject.words.clone(), text.len() as u64, has_run);
    let narrow = |at: u64| at.min(i32::MAX as u64) as u32;
    let span = span.map(|span| (narrow(span.start), narrow(span.end)));

    let (columns, rows) = match subject.query.room {
        ..400 => (8, 4),
        400..960 => (16, 3),
        _ => (32, 3),
    };
    let capacity = text.len() + spare;
    let named = span.filter(|(start, end)| start < end).map(|(start, _)| (start as usize).min(capacity));
    let window = super::bitmap::window(subject, columns, rows, capacity, named);
    Some(StringView {
        storage,
        len: text.len() as u32,
        spare: spare as u32,
        embeddable: EMBEDDED as u32,
        expiry: object.expiry(),
        block: (object.memory() - BUCKET - apart.map_or(0, Sds::memory)) as u32,
        memory: object.memory() as u32,
        first: window.start as u32,
        count: window.len() as u32,
        bytes: Bytes::from(super::bitmap::part(&text, &window)),
        columns: columns as u32,
        span,
    })
}
