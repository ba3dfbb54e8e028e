//! Deleting many keys the way it is done on a busy server: SCAN finds them, and UNLINK removes them a batch at a time.
//!
//! The whole scan comes first and the names are kept, so what is deleted is what was counted, and never a key that
//! was made in between.

use crate::console::{Command, Outcome, Refusal, command};
use glasskey_protocol::resp::Value;
use std::collections::BTreeSet;

/// The console shows this many of the SCANs and of the UNLINKs.
const SHOWN: u32 = 3;
/// Those take this many keys each, and the others that many.
const SHOWN_BATCH: usize = 100;
const BATCH: usize = 2500;
const SAMPLE: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Doomed {
    Key(Vec<u8>),
    /// SCAN takes one pattern, so in a filtered folder the folder's prefix is tested here.
    Matching {
        pattern: Vec<u8>,
        kind: String,
        prefix: Vec<u8>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// At this cursor.
    Counting(Vec<u8>),
    Counted,
    Deleting,
    Done,
    Stopped,
    Refused(Refusal),
}

pub struct Purge {
    doomed: Doomed,
    pub stage: Stage,
    /// Those not yet sent to UNLINK. SCAN gives a key twice if the table shrinks.
    names: BTreeSet<Vec<u8>>,
    /// The first few, in byte order.
    pub sample: Vec<Vec<u8>>,
    pub counted: u32,
    pub deleted: u32,
    /// The commands of this stage so far.
    sent: u32,
}

impl Purge {
    pub fn new(doomed: Doomed) -> Self {
        let (names, sample, stage) = (BTreeSet::new(), Vec::new(), Stage::Counting(b"0".into()));
        let mut purge = Self { doomed: doomed.clone(), stage, names, sample, counted: 0, deleted: 0, sent: 0 };
        if let Doomed::Key(name) = doomed {
            purge.note(&name);
            purge.stage = Stage::Counted;
        }
        purge
    }

    fn note(&mut self, name: &[u8]) {
        if !self.names.insert(name.into()) {
            return;
        }
        let at = self.sample.partition_point(|other| other[..] < *name);
        if at < SAMPLE {
            self.sample.insert(at, name.into());
            self.sample.truncate(SAMPLE);
        }
        self.counted += 1;
    }

    pub fn confirm(&mut self) -> bool {
        let counted = self.stage == Stage::Counted;
        if counted {
            self.stage = Stage::Deleting;
        }
        counted
    }

    /// The command to run now, and whether to show it.
    pub fn next(&mut self) -> Option<(Command, bool)> {
        let shown = self.sent < SHOWN;
        let batch = if shown { SHOWN_BATCH } else { BATCH };
        let mut next = Vec::new();
        match (&self.stage, &self.doomed) {
            (Stage::Counting(cursor), Doomed::Matching { pattern, kind, .. }) => {
                next = command(&[&"SCAN", cursor, &"MATCH", pattern, &"COUNT", &batch.to_string(), &"TYPE", kind]);
                next.truncate(if kind.is_empty() { 6 } else { 8 });
            }
            (Stage::Deleting, _) => {
                next.push("UNLINK".into());
                next.extend(std::iter::from_fn(|| self.names.pop_first()).take(batch));
            }
            _ => return None,
        }
        self.sent += 1;
        Some((next, shown))
    }

    pub fn hear(&mut self, outcome: Outcome) {
        let replies = match outcome {
            Ok(replies) => replies,
            Err(refusal) => return self.stage = Stage::Refused(refusal),
        };
        match (replies.first(), &self.stage, self.doomed.clone()) {
            (Some(&Value::Integer(count)), ..) => {
                self.deleted += count as u32;
                if self.names.is_empty() {
                    self.stage = Stage::Done;
                }
            }
            (Some(Value::Array(page)), Stage::Counting(_), Doomed::Matching { prefix, .. }) => {
                let names = page.last().map_or(&[][..], Value::items).iter().filter_map(Value::bytes);
                names.filter(|name| name.starts_with(&prefix)).for_each(|name| self.note(name));
                let cursor = page.first().and_then(Value::bytes).filter(|&cursor| cursor != b"0");
                self.stage = cursor.map_or(Stage::Counted, |cursor| Stage::Counting(cursor.into()));
            }
            (_, Stage::Stopped, _) => {}
            _ => self.stage = Stage::Refused(Refusal::Unanswered),
        }
    }

    /// Ends a stage. Returns how many of its commands were not shown.
    pub fn take_unseen(&mut self) -> u32 {
        std::mem::take(&mut self.sent).saturating_sub(SHOWN)
    }

    /// How far the count or the deleting has got.
    pub fn thousandths(&self) -> u32 {
        match &self.stage {
            // A cursor counts with its bits reversed.
            Stage::Counting(cursor) => {
                let cursor = String::from_utf8_lossy(cursor).parse::<u32>().unwrap_or(0);
                cursor.reverse_bits() / (u32::MAX / 1000)
            }
            _ => 1000 - (self.names.len() as u64 * 1000 / u64::from(self.counted.max(1))) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glasskey_protocol::words::join;

    fn page(cursor: &str, names: impl Iterator<Item = String>) -> Outcome {
        let names = Value::Array(names.map(|name| Value::Bulk(name.into())).collect());
        Ok(vec![Value::Array(vec![Value::Bulk(cursor.into()), names])])
    }

    fn counted(keys: u32) -> Purge {
        let mut purge = Purge::new(Doomed::Matching { pattern: "*x".into(), kind: "set".into(), prefix: "a:".into() });
        assert_eq!(join(&purge.next().unwrap().0), "SCAN 0 MATCH *x COUNT 100 TYPE set");
        purge.hear(page("1", ["b:x".into(), "a:0x".into()].into_iter()));
        assert_eq!((purge.confirm(), purge.thousandths()), (false, 500));
        assert_eq!(purge.next().unwrap().0[1], b"1");
        purge.hear(page("0", (0..keys).map(|n| format!("a:{n}x"))));
        assert_eq!((purge.counted, purge.next(), purge.take_unseen()), (keys, None, 0));
        assert!(purge.confirm());
        purge
    }

    #[test]
    fn what_was_counted_is_deleted_and_only_the_first_batches_are_shown() {
        let (mut purge, mut batches) = (counted(3000), Vec::new());
        while let Some((args, shown)) = purge.next() {
            assert!(args[1..].iter().all(|name| name.starts_with(b"a:")));
            batches.push((args.len() - 1, shown));
            purge.hear(Ok(vec![Value::Integer(args.len() as i64 - 1)]));
        }
        assert_eq!(batches, [(100, true), (100, true), (100, true), (2500, false), (200, false)]);
        assert_eq!((purge.take_unseen(), purge.deleted, purge.stage), (2, 3000, Stage::Done));
    }

    #[test]
    fn a_stop_or_an_error_ends_it() {
        let mut purge = counted(500);
        purge.next();
        purge.stage = Stage::Stopped;
        purge.hear(Ok(vec![Value::Integer(100)]));
        assert_eq!((purge.next(), purge.deleted), (None, 100));
        let mut purge = counted(500);
        purge.next();
        purge.hear(Err(Refusal::Error("NOPERM".into())));
        assert_eq!((purge.next(), purge.deleted), (None, 0));
    }
}
