//! The commands that make a key again, as an AOF rewrite without an RDB preamble writes them.

mod stream;

use crate::number::format_double;
use crate::resp::{Args, Request};
use crate::types::dict::Node;
use crate::types::{Bloom, Element, Hash, Object, Set, Text, ValueRef};

/// The most items that Redis puts in one command.
const ITEMS: usize = 64;
/// The most bytes of items that go on one line, unless a single item is longer.
const LINE: usize = 80;
/// The most bytes of a string that go on one line.
const STRING_PART: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As Redis writes them.
    Aof,
    /// For people: short lines, and a hash table's contents in order, so that the same data gives the same text.
    Script,
}

/// Gives `emit` each command in turn. They expect the key not to exist. `request` is an empty one to build them in.
pub fn rewrite_key(object: &Object, style: Style, request: &mut Request, emit: &mut dyn FnMut(Args<'_>)) {
    let mut out = Commands { key: object.key(), style, emit, request, items: 0, width: 0 };
    match object.value() {
        ValueRef::String(text) => out.string(&text.text()),
        ValueRef::List(list) => list.iter().for_each(|element| out.item("RPUSH", &[&element.text()])),
        ValueRef::Set(set) => {
            out.visit(matches!(set, Set::Hashtable(_)), &mut set.iter(), &mut |out, name| out.item("SADD", &[name]));
        }
        ValueRef::SortedSet(set) => {
            set.iter().for_each(|(member, score)| out.item("ZADD", &[&format_double(score), &member.text()]));
        }
        ValueRef::Hash(hash) => out.hash(hash),
        ValueRef::Array(array) => {
            let mut digits = itoa::Buffer::new();
            array.iter().for_each(|(index, value)| out.item("ARMSET", &[digits.format(index).as_bytes(), value]));
            if array.cursor > 0 {
                out.command("ARSEEK", &[digits.format(array.cursor).as_bytes()]);
            }
        }
        ValueRef::Stream(stream) => out.stream(stream),
        ValueRef::Bloom(filter) => out.bloom(filter),
    }
    if let Some(when) = object.expiry() {
        out.command("PEXPIREAT", &[&Text::digits(when)]);
    }
    out.end();
}

struct Commands<'a> {
    key: &'a [u8],
    style: Style,
    emit: &'a mut dyn FnMut(Args<'_>),
    /// The command being written, and how many items it has, of how many bytes.
    request: &'a mut Request,
    items: usize,
    width: usize,
}

impl Commands<'_> {
    fn end(&mut self) {
        if !self.request.args().is_empty() {
            (self.emit)(self.request.args());
        }
        self.request.clear();
        (self.items, self.width) = (0, 0);
    }

    /// Begins a command. The key goes between its name, which may be two words, and `words`.
    fn command(&mut self, name: &str, words: &[&[u8]]) {
        self.end();
        name.as_bytes().split(|&byte| byte == b' ').for_each(|word| self.request.push(word));
        self.request.push(self.key);
        self.append(words);
    }

    fn append(&mut self, words: &[&[u8]]) {
        words.iter().for_each(|word| self.request.push(word));
    }

    /// Adds an item to the command being written, or begins another when that one is full.
    fn item(&mut self, name: &str, words: &[&[u8]]) {
        let width = words.iter().map(|word| word.len() + 1).sum::<usize>();
        if self.items == 0 || self.items == ITEMS || (self.style == Style::Script && self.width + width > LINE) {
            self.command(name, &[]);
        }
        self.append(words);
        (self.items, self.width) = (self.items + 1, self.width + width);
    }

    /// Goes through members or field names. A script sorts them if their order is an accident.
    fn visit(
        &mut self,
        is_unordered: bool,
        names: &mut dyn Iterator<Item = Element<'_>>,
        visit: &mut dyn FnMut(&mut Self, &[u8]),
    ) {
        if is_unordered && self.style == Style::Script {
            let names: Request = names.fold(Request::default(), |mut all, name| {
                all.push(&name.text());
                all
            });
            let mut names: Vec<&[u8]> = names.args().collect();
            names.sort_unstable();
            names.into_iter().for_each(|name| visit(self, name));
        } else {
            names.for_each(|name| visit(self, &name.text()));
        }
    }

    fn string(&mut self, text: &[u8]) {
        let mut parts = text.chunks(if self.style == Style::Script { STRING_PART } else { usize::MAX });
        self.command("SET", &[parts.next().unwrap_or_default()]);
        parts.for_each(|part| self.command("APPEND", &[part]));
    }

    fn hash(&mut self, hash: &Hash) {
        let set = if self.style == Style::Aof { "HMSET" } else { "HSET" };
        let mut names = hash.iter().map(|field| field.name);
        self.visit(!matches!(hash, Hash::Listpack(_)), &mut names, &mut |out, name| {
            let Some(field) = hash.get(name) else { return };
            out.item(set, &[name, &field.value.text()]);
            if let Some(when) = field.expiry {
                out.command("HPEXPIREAT", &[&Text::digits(when), b"FIELDS", b"1", name]);
            }
        });
    }

    /// The pieces of BF.SCANDUMP.
    fn bloom(&mut self, filter: &Bloom) {
        self.command("BF.LOADCHUNK", &[b"1", &filter.header()]);
        let mut offset = 0;
        while let Some(chunk) = filter.chunk(offset) {
            offset += chunk.len() as u64;
            self.command("BF.LOADCHUNK", &[&Text::digits(offset.cast_signed() + 1), chunk]);
        }
    }
}
