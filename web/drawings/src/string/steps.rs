//! A command as a series of frames: a sentence, the string as it then is, and what is lit.

use super::{Text, encoding};
use crate::Occasion;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::string::{Storage, StringView};
use std::ops::Range;

/// The part of the object that a sentence is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Nothing,
    Header,
    Length,
    Expiry,
    Value,
}

pub struct Frame {
    pub sentence: String,
    pub view: StringView,
    pub part: Part,
    pub lit: Range<u32>,
}

/// Why the string has its encoding.
pub fn reason(text: Text, key: &[u8], view: &StringView) -> String {
    let size = key.len() as u64 + u64::from(view.len);
    match view.storage {
        Storage::Int(_) => text.is_int().into(),
        Storage::Embstr => text.is_embstr(size, view.embeddable),
        Storage::Raw if size > view.embeddable.into() => text.is_long(&number(size), view.embeddable),
        Storage::Raw => text.is_edited().into(),
    }
}

/// At least one frame.
pub fn frames(occasion: &Occasion, view: &StringView) -> Vec<Frame> {
    let (text, command) = (Text(occasion.language), &occasion.command());
    let bytes = |count: u32| counted(text.0, count, text.byte());
    let (len, reason) = (&bytes(view.len), reason(text, occasion.key(), view));
    let frame = |sentence, view: &StringView, part, lit| Frame { sentence, view: view.clone(), part, lit };
    let only = |sentence, part, lit| vec![frame(sentence, view, part, lit)];
    let Some(execution) = occasion.execution else { return only(reason, Part::Nothing, 0..0) };
    let span = view.span.map_or(0..0, |(start, end)| start..end);
    let before = if let Some(Drawing::String(before)) = occasion.before() { Some(before) } else { None };
    let name = execution.command.as_str();
    let is_expiry = name.contains("expire") || matches!(name, "persist" | "getex");
    let is_arithmetic = name.starts_with("incr") || name.starts_with("decr");
    let is_replacement =
        is_arithmetic || name.starts_with("mset") || matches!(name, "set" | "setnx" | "setex" | "psetex" | "getset");
    match (name, before) {
        ("get" | "mget", _) => only(text.read_all(command, len) + &reason, Part::Value, 0..view.len),
        ("getrange" | "substr", _) if span.is_empty() => only(text.read_nothing(command), Part::Nothing, span),
        ("getrange" | "substr", _) => {
            only(text.read_part(command, &number(span.start), &number(span.end - 1)), Part::Nothing, span)
        }
        ("strlen", _) if matches!(view.storage, Storage::Int(_)) => only(text.measured_int(len), Part::Value, 0..0),
        ("strlen", _) => only(text.measured(len), Part::Length, 0..0),
        ("ttl" | "pttl" | "expiretime" | "pexpiretime", _) if view.expiry.is_some() => {
            only(text.timed(command), Part::Expiry, 0..0)
        }
        ("type" | "object|encoding", _) => only(reason, Part::Header, 0..0),
        (_, Some(_)) if !execution.wrote => only(text.unchanged(command) + &reason, Part::Nothing, 0..0),
        _ if !execution.wrote => only(reason, Part::Nothing, 0..0),
        _ if is_expiry && view.expiry.is_some() => only(text.expires(command), Part::Expiry, 0..0),
        _ if is_expiry => only(text.persists(command), Part::Nothing, 0..0),
        ("append" | "setrange" | "setbit" | "bitfield", Some(old)) => {
            let (had, capacity) = (old.len + old.spare, view.len + view.spare);
            let copied = if old.storage == Storage::Raw { String::new() } else { text.made_raw(encoding(old)) };
            let opening = match old.storage {
                Storage::Raw => text.needs(command, len, &bytes(had)),
                _ => text.found(command, encoding(old), &bytes(old.len)),
            };
            let mut frames = vec![frame(opening, old, Part::Nothing, 0..0)];
            if view.len <= had {
                let sentence = match old.storage {
                    Storage::Raw => text.in_place(command, len, &bytes(view.spare)),
                    _ => copied.trim_end().into(),
                };
                frames.push(frame(sentence, view, Part::Nothing, span));
                return frames;
            }
            let growth = match view.spare {
                0 => text.fitted(&bytes(capacity)),
                spare if spare == view.len => text.doubled(&bytes(capacity)),
                _ => text.enlarged(&bytes(capacity)),
            };
            // Bytes that were overwritten are lost, so the new buffer can be shown only before a write past them.
            if span.start >= old.len {
                let roomy = StringView { len: old.len, spare: capacity - old.len, ..view.clone() };
                frames.push(frame(copied.clone() + &growth, &roomy, Part::Length, 0..0));
            }
            frames.push(frame(text.outgrew(command, len) + &copied + &growth, view, Part::Nothing, span));
            frames
        }
        _ if is_replacement || occasion.is_new() => {
            let mut frames = Vec::new();
            // Every step takes the height of the tallest, which would leave a short value in a gap.
            let shown = before.filter(|old| old.storage != Storage::Raw || view.storage == Storage::Raw);
            frames.extend(
                shown.map(|old| frame(text.found(command, encoding(old), &bytes(old.len)), old, Part::Nothing, 0..0)),
            );
            let sentence = match (before.map(|old| old.storage), view.storage) {
                (Some(Storage::Int(old)), Storage::Int(new)) if is_arithmetic => text.counted(command, old, new),
                (_, Storage::Int(new)) => text.stored_int(command, new) + &reason,
                _ => {
                    if is_replacement && !is_arithmetic {
                        frames.push(frame(text.not_int().into(), view, Part::Value, 0..view.len));
                    }
                    text.stored(command, len) + &reason
                }
            };
            let is_unexpired = before.is_some_and(|old| old.expiry.is_some()) && view.expiry.is_none();
            frames.push(frame(
                sentence + if is_unexpired { text.lost_expiry() } else { "" },
                view,
                Part::Nothing,
                span,
            ));
            frames
        }
        _ => only(reason, Part::Nothing, span),
    }
}
