//! Replies, written by meaning. Only this file knows how RESP2 and RESP3 differ.

use super::framing::{write_bulk, write_header, write_line, write_number};
use crate::error::{Error, Result};
use crate::number::format_double;
use crate::types::bytes::append;
use crate::types::{Element, listpack};
use std::sync::OnceLock;

/// What a handler returns to show that it has answered: `Ok(out.int(added))`.
#[derive(Clone, Copy, Debug)]
pub struct Replied;

/// A position in a reply, where a header can be put once its length is known.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// A reply that never changes, kept in each protocol once it has been written.
#[derive(Default)]
pub struct Memo([OnceLock<Box<[u8]>>; 2]);

/// A client's output buffer.
pub struct Reply {
    bytes: Vec<u8>,
    resp3: bool,
    /// The reply under way began here, and may grow by `limit`.
    start: usize,
    limit: usize,
    /// `start + limit` while the limit is enforced.
    ceiling: usize,
    overflowed: bool,
}

impl Default for Reply {
    fn default() -> Self {
        Self { bytes: Vec::new(), resp3: false, start: 0, limit: usize::MAX, ceiling: usize::MAX, overflowed: false }
    }
}

fn on_one_line(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().map(|&byte| if matches!(byte, b'\r' | b'\n') { b' ' } else { byte })
}

impl Reply {
    fn raw(&mut self, bytes: &[u8]) -> Replied {
        append(&mut self.bytes, bytes);
        Replied
    }

    fn header(&mut self, tag: u8, len: usize) -> Replied {
        write_header(&mut self.bytes, tag, len);
        Replied
    }

    pub fn ok(&mut self) -> Replied {
        self.raw(b"+OK\r\n")
    }

    pub fn status(&mut self, text: &str) -> Replied {
        write_line(&mut self.bytes, b'+', text.as_bytes());
        Replied
    }

    /// Handlers return their errors; this is for one that is an element of a reply.
    pub fn error(&mut self, error: &Error) -> Replied {
        self.line(b'-', error.text())
    }

    /// A status or an error in a user's words, whose line breaks become spaces.
    pub fn line(&mut self, tag: u8, text: &[u8]) -> Replied {
        self.bytes.push(tag);
        self.bytes.extend(on_one_line(text));
        self.raw(b"\r\n")
    }

    pub fn int(&mut self, number: i64) -> Replied {
        match u8::try_from(number) {
            Ok(small) => write_header(&mut self.bytes, b':', small.into()),
            Err(_) => write_number(&mut self.bytes, b':', number),
        }
        Replied
    }

    /// A length or a count, as an integer.
    pub fn count(&mut self, count: usize) -> Replied {
        self.header(b':', count)
    }

    /// An integer, or past the range of those, a big number.
    pub fn unsigned(&mut self, number: u64) -> Replied {
        if let Ok(number) = i64::try_from(number) {
            return self.int(number);
        }
        self.big_number(number.to_string().as_bytes())
    }

    /// The integer 1 or 0, in both protocols.
    pub fn flag(&mut self, flag: bool) -> Replied {
        self.count(flag.into())
    }

    #[inline]
    pub fn bulk(&mut self, text: &[u8]) -> Replied {
        if self.bytes.len() + text.len() > self.ceiling {
            self.overflowed = true;
        } else {
            write_bulk(&mut self.bytes, text);
        }
        Replied
    }

    pub fn str(&mut self, text: &str) -> Replied {
        self.bulk(text.as_bytes())
    }

    /// A whole [`array`](Self::array) or [`set`](Self::set) of texts.
    pub fn strs(&mut self, header: fn(&mut Self, usize) -> Replied, texts: &[&str]) -> Replied {
        header(self, texts.len());
        texts.iter().for_each(|text| _ = self.str(text));
        Replied
    }

    /// A map's key, and its value.
    pub fn field(&mut self, name: &str, text: &[u8]) -> Replied {
        self.str(name);
        self.bulk(text)
    }

    pub fn int_field(&mut self, name: &str, number: i64) -> Replied {
        self.str(name);
        self.int(number)
    }

    /// A stored value, as a bulk string.
    #[inline]
    pub fn element(&mut self, element: Element<'_>) -> Replied {
        match element {
            Element::Bytes(bytes) => self.bulk(bytes),
            Element::Int(number) => self.digits(number),
        }
    }

    /// Up to `most` of a listpack's entries. Returns how many more it could have written.
    pub fn entries(&mut self, entries: &listpack::Iter<'_>, most: usize) -> usize {
        entries.visit(most, |element| _ = self.element(element))
    }

    /// An integer, as a bulk string.
    #[inline(never)]
    pub fn digits(&mut self, number: i64) -> Replied {
        self.bulk(itoa::Buffer::new().format(number).as_bytes())
    }

    pub fn element_or_null(&mut self, element: Option<Element<'_>>) -> Replied {
        match element {
            Some(element) => self.element(element),
            None => self.null(),
        }
    }

    pub fn double(&mut self, number: f64) -> Replied {
        self.decimal(&format_double(number))
    }

    /// A double that is already printed.
    pub fn decimal(&mut self, text: &[u8]) -> Replied {
        if !self.resp3 {
            return self.bulk(text);
        }
        write_line(&mut self.bytes, b',', text);
        Replied
    }

    /// Text meant for a person, such as INFO's.
    pub fn verbatim(&mut self, text: &[u8]) -> Replied {
        self.verbatim_as(*b"txt", text)
    }

    pub fn verbatim_as(&mut self, [a, b, c]: [u8; 3], text: &[u8]) -> Replied {
        if !self.resp3 {
            return self.bulk(text);
        }
        self.header(b'=', text.len() + 4);
        self.raw(&[a, b, c, b':']);
        self.raw(text);
        self.raw(b"\r\n")
    }

    pub fn big_number(&mut self, digits: &[u8]) -> Replied {
        if self.resp3 { self.line(b'(', digits) } else { self.bulk(&on_one_line(digits).collect::<Vec<_>>()) }
    }

    pub fn boolean(&mut self, truth: bool) -> Replied {
        if self.resp3 { self.raw(if truth { b"#t\r\n" } else { b"#f\r\n" }) } else { self.flag(truth) }
    }

    pub fn null(&mut self) -> Replied {
        self.raw(if self.resp3 { b"_\r\n" } else { b"$-1\r\n" })
    }

    pub fn null_array(&mut self) -> Replied {
        self.raw(if self.resp3 { b"_\r\n" } else { b"*-1\r\n" })
    }

    pub fn array(&mut self, len: usize) -> Replied {
        self.header(b'*', len)
    }

    pub fn set(&mut self, len: usize) -> Replied {
        self.header(if self.resp3 { b'~' } else { b'*' }, len)
    }

    /// Followed by `len` keys, each with its value.
    pub fn map(&mut self, len: usize) -> Replied {
        if self.resp3 { self.header(b'%', len) } else { self.array(len * 2) }
    }

    /// A list of pairs, each begun by [`Self::pair`]: flat in RESP2, nested in RESP3.
    pub fn pairs(&mut self, len: usize) -> Replied {
        self.array(if self.resp3 { len } else { len * 2 })
    }

    #[inline]
    pub fn pair(&mut self) {
        if self.resp3 {
            self.raw(b"*2\r\n");
        }
    }

    /// Named values, each begun by [`Self::section`]: a list of pairs in RESP2, a map in RESP3.
    pub fn sections(&mut self, len: usize) -> Replied {
        self.header(if self.resp3 { b'%' } else { b'*' }, len)
    }

    pub fn section(&mut self, name: &[u8]) {
        if !self.resp3 {
            self.array(2);
        }
        self.bulk(name);
    }

    pub fn push(&mut self, len: usize) -> Replied {
        self.header(if self.resp3 { b'>' } else { b'*' }, len)
    }

    /// Begins facts about the next reply, laid out as a map. False in RESP2, where they must be left out.
    pub fn attributes(&mut self, len: usize) -> bool {
        self.resp3.then(|| self.header(b'|', len)).is_some()
    }

    /// What `write` writes, which must be the same every time.
    pub fn recall(&mut self, memo: &Memo, write: &dyn Fn(&mut Self)) -> Replied {
        self.raw(memo.0[usize::from(self.resp3)].get_or_init(|| {
            let mut reply = Self { resp3: self.resp3, ..Self::default() };
            write(&mut reply);
            reply.bytes.into()
        }))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.bytes.len())
    }

    /// Puts a header in front of what was written since `mark`: `out.head(mark, |out| out.array(found))`.
    #[inline]
    pub fn head(&mut self, Mark(at): Mark, header: impl FnOnce(&mut Self) -> Replied) -> Replied {
        let end = self.bytes.len();
        header(self);
        self.move_tail(end, at)
    }

    fn move_tail(&mut self, from: usize, to: usize) -> Replied {
        let mut tail = [0; 64];
        let tail = &mut tail[..self.bytes.len() - from];
        tail.copy_from_slice(&self.bytes[from..]);
        self.bytes.copy_within(to..from, to + tail.len());
        self.bytes[to..to + tail.len()].copy_from_slice(tail);
        Replied
    }

    /// Takes back what was written since `mark`.
    pub fn rewind(&mut self, Mark(at): Mark) {
        self.bytes.truncate(at);
        self.overflowed = false;
    }

    /// Fails if the reply has hit its limit, or would with `bytes` more. A read that passes the limit fails by
    /// itself; a loop that the data does not bound asks this first, and as it goes.
    #[inline]
    pub fn room_for(&self, bytes: u64) -> Result<()> {
        if self.overflowed || bytes.saturating_add(self.bytes.len() as u64) > self.ceiling as u64 {
            return Err(self.over_limit());
        }
        Ok(())
    }

    #[cold]
    fn over_limit(&self) -> Error {
        format!("ERR reply is larger than the reply limit of {} bytes", self.limit).into()
    }
}

/// For dispatch and clients, and the few handlers that watch their reply's size.
impl Reply {
    pub(crate) fn resp3(&self) -> bool {
        self.resp3
    }

    pub(crate) fn set_resp3(&mut self, resp3: bool) {
        self.resp3 = resp3;
    }

    /// Begins the reply to a client's command.
    #[inline]
    pub(crate) fn begin(&mut self, limit: usize) {
        (self.start, self.limit) = (self.bytes.len(), limit);
    }

    /// A write's reply is never refused, since it may hold what the write removed. The data bounds it.
    #[inline]
    pub(crate) fn enforce_limit(&mut self, enforce: bool) {
        self.ceiling = if enforce { self.start.saturating_add(self.limit) } else { usize::MAX };
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn since(&self, Mark(at): Mark) -> &[u8] {
        &self.bytes[at..]
    }

    pub(crate) fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    /// Bytes as they are: a replica's file or its stream, or elements that were written before.
    pub(crate) fn unframed(&mut self, bytes: &[u8]) {
        self.raw(bytes);
    }

    /// Takes the buffer, leaving an empty one for the same protocol.
    pub(crate) fn detach(&mut self) -> Self {
        std::mem::replace(self, Self { resp3: self.resp3, ..Self::default() })
    }

    /// Moves everything in `other` to the end of this buffer.
    #[inline]
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        if !other.bytes.is_empty() {
            self.bytes.append(&mut other.bytes);
        }
    }

    /// Empties the buffer, and lets go of the memory that one large reply took.
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.bytes.shrink_to(1 << 20);
    }
}
