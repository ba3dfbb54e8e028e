//! Reading the commands of an AOF.

use glasskey_protocol::resp::{self, Value};
use std::ops::Range;

pub struct Record {
    pub words: Vec<Vec<u8>>,
    pub span: Range<usize>,
}

impl Record {
    pub fn is(&self, name: &str) -> bool {
        self.words.first().is_some_and(|first| first.eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// Those that are whole.
pub fn each(bytes: &[u8]) -> impl Iterator<Item = Record> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (Value::Array(words), len) = resp::parse(&bytes[at..]).ok()?? else { return None };
        let words = words.into_iter().filter_map(|word| if let Value::Bulk(word) = word { Some(word) } else { None });
        at += len;
        Some(Record { words: words.collect(), span: at - len..at })
    })
}

/// How many bytes and commands are left without a torn last command, and without a transaction that has no end.
pub fn sound_part(bytes: &[u8]) -> (usize, usize) {
    let (mut sound, mut is_open) = ((0, 0), false);
    for (count, record) in (1..).zip(each(bytes)) {
        is_open = record.is("MULTI") || (is_open && !record.is("EXEC"));
        if !is_open {
            sound = (record.span.end, count);
        }
    }
    sound
}
