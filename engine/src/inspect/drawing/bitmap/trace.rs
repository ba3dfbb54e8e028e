//! What a bitmap command reads and writes, worked out with the command's own parser and arithmetic.

use super::super::string::named_bytes;
use super::super::{Moment, Subject};
use super::part;
use crate::Ctx;
use crate::commands::bitmap::bit::bit_offset;
use crate::commands::bitmap::field::{self, Change, Operation};
use crate::commands::bitmap::{combine, search};
use crate::commands::string::size::text_or_empty;
use crate::inspect::living;
use crate::resp::{Args, Keyword};
use crate::types::{Text, bits};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::bitmap::{BitmapView, Field, Operand, Overflow, Verb};
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::view::Excerpt;
use std::ops::Range;

const MOST_FIELDS: usize = 32;
const MOST_OPERANDS: usize = 6;

/// GETBIT and SETBIT are operations on a field of one bit.
fn operations(cx: &Ctx, command: &str, mut words: Args) -> Option<Vec<Operation>> {
    words.split(2)?;
    match command {
        "bitfield" | "bitfield_ro" => field::parse(cx, words).ok(),
        "getbit" | "setbit" => {
            let field = field::Field { signed: false, width: 1, offset: bit_offset(cx, words.int().ok()).ok()? };
            Some(vec![Operation { field, change: words.int().ok().map(Change::Set), overflow: Overflow::Wrap }])
        }
        _ => None,
    }
}

/// The fields that a command names.
pub fn named_bits(cx: &Ctx, command: &str, words: Args) -> Vec<Range<u64>> {
    let operations = operations(cx, command, words).unwrap_or_default();
    operations.iter().map(|Operation { field, .. }| field.offset..field.offset + u64::from(field.width)).collect()
}

/// The one run of bits that the command is given, if it is given one.
pub fn span(subject: &Subject, string: &[u8]) -> Option<Range<u64>> {
    let mut rest = subject.words.clone();
    rest.split(2)?;
    match subject.command {
        "bitcount" => Some(search::Count::parse(rest).ok()?.range(string)),
        "bitpos" => Some(search::Search::parse(rest).ok()?.range(string)),
        command => {
            let has_run = matches!(subject.moment, Moment::After(_));
            let bytes = named_bytes(command, subject.words.clone(), string.len() as u64, has_run)?;
            Some(bytes.start.checked_mul(8)?..bytes.end.checked_mul(8)?)
        }
    }
}

/// The bitmap as the command found it.
fn earlier<'a>(subject: &Subject<'a>) -> Option<&'a BitmapView> {
    let Moment::After(execution) = subject.moment else { return None };
    if let Before::Drawn(Drawing::Bitmap(view)) = &execution.before { Some(view) } else { None }
}

pub fn fields(subject: &Subject, string: &[u8]) -> Vec<Field> {
    let found = match subject.moment {
        Moment::Asked => return Vec::new(),
        Moment::After(execution) if execution.before == Before::Missing => &[],
        Moment::After(_) if matches!(subject.command, "setbit" | "bitfield") => {
            return earlier(subject).map(|view| view.fields.clone()).unwrap_or_default();
        }
        _ => string,
    };
    let operations = operations(subject.cx, subject.command, subject.words.clone());
    let mut fields = Vec::<Field>::new();
    for Operation { field, change, overflow } in operations.filter(|all| all.len() <= MOST_FIELDS).unwrap_or_default() {
        // The string cannot be written, so each bit comes from the last earlier field that covers it.
        let bit = |at: u64| {
            let written = fields.iter().rev().find_map(|done| {
                let place = (done.offset + u64::from(done.width)).checked_sub(at + 1).filter(|_| at >= done.offset)?;
                Some(done.new as u64 >> place & 1)
            });
            written.unwrap_or_else(|| bits::get(found, at).into())
        };
        let old = field.wrap((0..field.width).fold(0, |raw, place| raw << 1 | bit(field.offset + u64::from(place))));
        fields.push(Field {
            offset: field.offset,
            width: field.width,
            is_signed: field.signed,
            verb: match change {
                None => Verb::Get,
                Some(Change::Set(value)) => Verb::Set(value),
                Some(Change::Add(amount)) => Verb::Add(amount),
            },
            old,
            new: change.and_then(|change| field.changed(old, change, overflow)).unwrap_or(old),
            overflow: change.filter(|&change| field.changed(old, change, Overflow::Fail).is_none()).map(|_| overflow),
        });
    }
    fields
}

/// BITOP's sources within the window. None if they no longer give the result: one has changed since, or was overwritten.
pub fn operands(subject: &Subject, string: &[u8], window: &Range<usize>) -> Option<Vec<Operand>> {
    let operator = combine::operator(&Keyword::new(subject.words.get(1)?)).ok()?;
    let mut operands = Vec::new();
    for key in subject.words.clone().skip(3) {
        let (len, bytes) = match subject.moment {
            Moment::After(execution) if subject.words.get(2) == Some(key) && execution.before != Before::Missing => {
                let view = earlier(subject).filter(|view| view.first as usize == window.start)?;
                (view.len, view.bytes.clone())
            }
            Moment::After(_) => {
                let object = living(subject.cx, subject.query.db as usize, key);
                let text = text_or_empty(
                    object.filter(|_| subject.words.get(2) != Some(key)).and_then(|object| object.string()),
                );
                (text.len() as u32, Bytes::from(part(&text, window)))
            }
            _ => return None,
        };
        operands.push(Operand { key: Excerpt::cut(key, 64), len, bytes });
    }
    let result = part(string, window);
    let mut sources = operands.iter().map(|operand| Text::Borrowed(&operand.bytes));
    let longest = operands.iter().map(|operand| operand.len as usize).max();
    let is_true = longest == Some(string.len()) && bits::combine(operator, &mut sources, result.len()) == result;
    operands.truncate(MOST_OPERANDS);
    is_true.then_some(operands)
}
