//! One node of a quicklist, how much it may hold, and the edits that a list makes to a single listpack.

use crate::types::{Element, Limits, Listpack, listpack};

/// An end of a list, or the side of an element that faces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Head,
    Tail,
}

impl End {
    pub fn opposite(self) -> Self {
        if self == Self::Head { Self::Tail } else { Self::Head }
    }

    /// The next item from this end.
    #[inline]
    pub fn next<I: DoubleEndedIterator>(self, items: &mut I) -> Option<I::Item> {
        if self == Self::Head { items.next() } else { items.next_back() }
    }

    /// The position on this side of the entry at `at`.
    pub(in crate::types) fn of_entry(self, pack: &Listpack, at: usize) -> usize {
        if self == Self::Head { at } else { pack.next(at) }
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Packed(Listpack),
    Plain(Box<[u8]>),
}

impl Node {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Packed(pack) => pack.len(),
            Self::Plain(_) => 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Packed(pack) => pack.as_bytes(),
            Self::Plain(bytes) => bytes,
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Self::Packed(pack) => pack.memory(),
            Self::Plain(bytes) => bytes.len(),
        }
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        match self {
            Self::Packed(pack) => pack.iter().chain(None),
            Self::Plain(bytes) => listpack::Iter::default().chain(Some(Element::Bytes(bytes))),
        }
    }
}

/// The most that a packed node may hold: what `list-max-listpack-size` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fill {
    pub entries: Option<u16>,
    pub bytes: usize,
}

impl Fill {
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        match limits.list_max_listpack_size {
            // A limit on entries comes with one on bytes, or a few large values would make every edit slow.
            entries @ 0.. => Self { entries: Some(entries.clamp(1, i16::MAX.into()) as u16), bytes: 8192 },
            step => Self { entries: None, bytes: 2048 << -step.max(-5) },
        }
    }

    #[inline]
    pub fn allows(self, entries: usize, bytes: usize) -> bool {
        bytes <= self.bytes && self.entries.is_none_or(|most| entries <= most.into())
    }

    /// Halves the limit that was configured.
    pub fn half(self) -> Self {
        match self.entries {
            Some(entries) => Self { entries: Some(entries / 2), ..self },
            None => Self { bytes: self.bytes / 2, ..self },
        }
    }

    /// Whether `value` needs a plain node.
    #[inline]
    pub fn is_large(self, value: &[u8], limits: &Limits) -> bool {
        match limits.list_packed_threshold {
            0 => value.len() > self.bytes,
            threshold => value.len() >= threshold,
        }
    }
}

#[inline]
pub fn push(pack: &mut Listpack, end: End, value: &[u8]) {
    pack.insert(if end == End::Head { Listpack::FIRST } else { pack.end() }, &[Element::Bytes(value)]);
}

#[inline]
pub fn discard(pack: &mut Listpack, end: End, count: usize) {
    pack.remove(if end == End::Head { Listpack::FIRST } else { pack.seek(pack.len().saturating_sub(count)) }, count);
}

/// Removes up to `limit` entries equal to `value`, the nearest to `from` first, and returns how many.
pub fn remove_equal(pack: &mut Listpack, value: Element, from: End, limit: usize) -> usize {
    let before = pack.len();
    let mut unseen = Listpack::FIRST..pack.end();
    while before - pack.len() < limit {
        let mut entries = pack.between(unseen.clone());
        if from == End::Head && entries.any(|entry| entry == value) {
            let at = pack.prev(entries.position()).expect("an entry has just been read");
            pack.remove(at, 1);
            unseen = at..pack.end();
        } else if from == End::Tail && entries.rfind(|entry| *entry == value).is_some() {
            unseen.end = entries.back_position();
            pack.remove(unseen.end, 1);
        } else {
            break;
        }
    }
    before - pack.len()
}
