//! Hash slots, and who has each.

use super::Name;
use std::collections::BTreeMap;

pub const SLOTS: u16 = 16_384;

/// The first slot and the last.
pub type Span = (u16, u16);

pub const ALL: Span = (0, SLOTS - 1);

/// CRC-16/XMODEM of each byte.
const REMAINDERS: [u16; 256] = {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        let so_far = if step % 8 == 0 { (step as u16 / 8) << 8 } else { table[step / 8] };
        table[step / 8] = so_far << 1 ^ if so_far >> 15 == 1 { 0x1021 } else { 0 };
        step += 1;
    }
    table
};

/// What stands between the first `{` and the next `}`, unless that is nothing, with where it ends.
pub fn hash_tag(key: &[u8]) -> Option<(&[u8], usize)> {
    let start = key.iter().position(|&byte| byte == b'{')? + 1;
    let len = key[start..].iter().position(|&byte| byte == b'}').filter(|&len| len > 0)?;
    Some((&key[start..start + len], start + len))
}

pub fn slot(key: &[u8]) -> u16 {
    let hashed = hash_tag(key).map_or(key, |(tag, _)| tag);
    hashed.iter().fold(0u16, |crc, &byte| crc << 8 ^ REMAINDERS[usize::from((crc >> 8) as u8 ^ byte)]) % SLOTS
}

/// A node for each slot, or none. It is kept as the slots at which that changes, so its cost follows the number of runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slots(BTreeMap<u16, Option<Name>>);

impl Default for Slots {
    fn default() -> Self {
        Self([(0, None)].into())
    }
}

impl Slots {
    pub fn get(&self, slot: u16) -> Option<Name> {
        *self.0.range(..=slot).next_back()?.1
    }

    pub fn set(&mut self, (first, last): Span, name: Option<Name>) {
        let after = self.get(last + 1);
        while let Some((&start, _)) = self.0.range(first..=last + 1).next() {
            self.0.remove(&start);
        }
        if first == 0 || self.get(first - 1) != name {
            self.0.insert(first, name);
        }
        if last + 1 < SLOTS && after != name {
            self.0.insert(last + 1, after);
        }
    }

    /// The longest runs that make up a span, in order.
    pub fn within(&self, (first, last): Span) -> impl Iterator<Item = (Span, Option<Name>)> {
        let mut later = self.0.range(first + 1..last + 1);
        let mut next = Some((first, self.get(first)));
        std::iter::from_fn(move || {
            let (start, name) = next?;
            next = later.next().map(|(&start, &name)| (start, name));
            Some(((start, next.map_or(last, |(start, _)| start - 1)), name))
        })
    }

    /// All the runs, with those that nobody has.
    pub fn runs(&self) -> impl Iterator<Item = (Span, Option<Name>)> {
        self.within(ALL)
    }

    pub fn of(&self, name: Name) -> impl Iterator<Item = Span> {
        self.runs().filter(move |&(_, owner)| owner == Some(name)).map(|(span, _)| span)
    }

    pub fn has_any(&self, name: Name) -> bool {
        self.0.values().any(|&owner| owner == Some(name))
    }

    pub fn count(&self, name: Name) -> u16 {
        self.of(name).map(len).sum()
    }
}

pub fn len((first, last): Span) -> u16 {
    last - first + 1
}

/// As CLUSTER NODES writes it.
pub fn print((first, last): Span) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
