//! A sorted set in a listpack: each member is followed by its score.

use super::Cut;
use crate::number::{format_double, parse_double, whole_number};
use crate::types::{Element, Listpack, listpack};
use std::iter;
use std::ops::Range;

/// A member, and its score as stored.
type Pair<'a> = (Element<'a>, Element<'a>);

#[inline]
fn checked_score(stored: Element) -> Option<f64> {
    match stored {
        Element::Int(number) => Some(number as f64),
        Element::Bytes(text) => parse_double(text),
    }
}

#[inline]
pub fn score(stored: Element) -> f64 {
    checked_score(stored).expect("scores are checked on their way in")
}

/// Whether every member has a score, and follows the one before it.
pub fn is_in_order(pack: &Listpack) -> bool {
    let (mut entries, mut last) = (pack.iter(), (f64::NEG_INFINITY, Element::Bytes(b"")));
    while let Some((member, stored)) = next(&mut entries, false) {
        match checked_score(stored) {
            Some(score) if score > last.0 || (score == last.0 && *member.text() >= *last.1.text()) => {
                last = (score, member);
            }
            _ => return false,
        }
    }
    pack.len().is_multiple_of(2)
}

#[inline]
pub fn next<'a>(entries: &mut listpack::Iter<'a>, reverse: bool) -> Option<Pair<'a>> {
    if reverse {
        let score = entries.next_back()?;
        Some((entries.next_back()?, score))
    } else {
        Some((entries.next()?, entries.next()?))
    }
}

/// The member's position and score.
pub fn find(pack: &Listpack, member: &[u8]) -> Option<(usize, f64)> {
    pack.find(member, 1).map(|at| (at, score(pack.get(pack.next(at)))))
}

fn is_before(cut: Cut, rank: usize, (member, stored): Pair) -> bool {
    cut.is_after(rank, || score(stored), || member.text())
}

/// A rank, and its position.
type Mark = (usize, usize);
pub const START: Mark = (0, Listpack::FIRST);

/// Where a cut is, or `from` if that is later. Stepping over an entry is far cheaper than reading a score from its text,
/// so this bisects, though it must walk to each middle.
pub fn locate(pack: &Listpack, cut: Cut, from: Mark) -> Mark {
    let ((mut rank, mut at), mut left) = (from, pack.len() / 2 - from.0);
    while left > 0 {
        let half = left / 2;
        let mut entries = pack.between(pack.skip(at, 2 * half)..pack.end());
        if next(&mut entries, false).is_some_and(|middle| is_before(cut, rank + half, middle)) {
            (rank, at, left) = (rank + half + 1, entries.position(), left - half - 1);
        } else {
            left = half;
        }
    }
    (rank, at)
}

pub fn insert(pack: &mut Listpack, member: &[u8], score: f64) {
    let cut = Cut::Before(score, member);
    // Scores are often times or counts, which arrive in order.
    let goes_last = next(&mut pack.iter(), true).is_some_and(|last| is_before(cut, 0, last));
    let at = if goes_last { pack.end() } else { locate(pack, cut, START).1 };
    insert_at(pack, at, Element::Bytes(member), score);
}

pub fn insert_at(pack: &mut Listpack, at: usize, member: Element, score: f64) {
    match whole_number(score) {
        Some(whole) => pack.insert(at, &[member, Element::Int(whole)]),
        None => pack.insert(at, &[member, Element::Bytes(&format_double(score))]),
    }
}

/// Walks in from one end to the near cut, skips, and goes on to the far cut. Where members are cut by their bytes though
/// their scores differ, there is no true answer, and this walk gives the one that Redis does.
pub fn walk_between(pack: &Listpack, min: Cut, max: Cut, reverse: bool, skip: usize) -> Range<usize> {
    let len = pack.len() / 2;
    let rank = |walked| if reverse { len - 1 - walked } else { walked };
    let (near, far) = if reverse { (max, min) } else { (min, max) };
    let short_of = |cut, &(walked, pair): &(usize, Pair)| is_before(cut, rank(walked), pair) != reverse;

    let mut entries = pack.iter();
    let last = next(&mut pack.iter(), !reverse);
    let mut walk = iter::from_fn(|| next(&mut entries, reverse)).enumerate().peekable();
    if last.is_none_or(|last| short_of(near, &(len - 1, last))) || !walk.peek().is_some_and(|at| short_of(far, at)) {
        return 0..0;
    }
    while walk.next_if(|at| short_of(near, at)).is_some() {}
    let Some(&(first, _)) = walk.peek().filter(|at| short_of(far, at)) else { return 0..0 };
    let start = first.saturating_add(skip).min(len);
    let end = start + walk.skip(skip).take_while(|at| short_of(far, at)).count();
    if reverse { len - end..len - start } else { start..end }
}
