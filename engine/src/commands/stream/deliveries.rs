//! A consumer's visit to its group, and how that is journalled.
//!
//! What a consumer gets depends on the clock, so Redis sends a replica the outcome: an XCLAIM for each entry, and an
//! XGROUP SETID for the bookmark. That leaves out some of what happened, such as an entry read again from a consumer's
//! history, so a saved workspace replays the command itself.

use crate::commands::prelude::*;
use crate::types::stream::{Group, Id, Name};

/// A change to a group, as a replica hears of it.
enum Note<'a> {
    Claim { id: Id, spelling: Option<&'a [u8]>, owner: Option<Name>, time: i64, count: i64, last_id: Id },
    Bookmark(Id, Option<i64>),
    Consumer(Name),
}

/// The changes of one command, each with its key.
pub struct Notes<'a> {
    group: &'a [u8],
    /// None if no journal is kept.
    notes: Option<Vec<(&'a [u8], Note<'a>)>>,
}

impl<'a> Notes<'a> {
    pub fn new(cx: &Ctx, group: &'a [u8]) -> Self {
        Self { group, notes: cx.journal.is_recording().then(Vec::new) }
    }

    pub fn journal(self, cx: &mut Ctx, mut words: Args) {
        cx.journal_exactly(&mut words, &mut |cx| {
            self.notes.iter().flatten().for_each(|(key, note)| write(cx, key, self.group, note));
        });
    }
}

fn write(cx: &mut Ctx, key: &[u8], group: &[u8], note: &Note) {
    cx.journal_as(|record| {
        match note {
            Note::Claim { id, spelling, owner, time, count, last_id } => {
                let text = id.text();
                let id = spelling.unwrap_or(&text);
                let Some(owner) = owner else {
                    record.words([b"XACK", key, group, id]);
                    return;
                };
                record.words([b"XCLAIM", key, group, owner, b"0", id, b"TIME"]).int(*time).word(b"RETRYCOUNT");
                record.int(*count).words([&b"FORCE"[..], b"JUSTID", b"LASTID", &last_id.text()])
            }
            Note::Bookmark(id, read) => {
                record.words([&b"XGROUP"[..], b"SETID", key, group, &id.text(), b"ENTRIESREAD"]);
                record.int(read.unwrap_or(-1).max(-1))
            }
            Note::Consumer(name) => record.words([&b"XGROUP"[..], b"CREATECONSUMER", key, group, name]),
        };
    });
}

pub struct Visit<'v, 'a> {
    pub group: &'v mut Group,
    pub consumer: Name,
    pub is_new: bool,
    pub now: i64,
    /// How many pending entries it has taken or dropped.
    pub claims: usize,
    key: &'a [u8],
    /// The bookmark as the visit found it.
    last_id: Id,
    notes: &'v mut Notes<'a>,
}

impl<'v, 'a> Visit<'v, 'a> {
    pub fn new(group: &'v mut Group, key: &'a [u8], consumer: &[u8], now: i64, notes: &'v mut Notes<'a>) -> Self {
        let (consumer, is_new) = group.greet(consumer, now);
        Self { last_id: group.last_id, group, consumer, is_new, now, claims: 0, key, notes }
    }

    fn note(&mut self, note: Note<'a>) {
        if let Some(notes) = &mut self.notes.notes {
            notes.push((self.key, note));
        }
    }

    fn note_claim(&mut self, id: Id, spelling: Option<&'a [u8]>, owner: Option<Name>, time: i64, count: i64) {
        self.claims += 1;
        self.note(Note::Claim { id, spelling, owner, time, count, last_id: self.last_id });
    }

    /// Gives the consumer an entry to hold. `spelling` is the ID as the client wrote it.
    pub fn take(&mut self, id: Id, spelling: Option<&'a [u8]>, time: i64, count: i64) {
        self.group.assign(id, Some(&self.consumer), time, count);
        self.group.set_active(&self.consumer, self.now);
        self.note_claim(id, spelling, Some(self.consumer.clone()), time, count);
    }

    /// Drops a pending entry that is no longer in the stream.
    pub fn drop_deleted(&mut self, id: Id, spelling: Option<&'a [u8]>) {
        if let Some(pending) = self.group.acknowledge(id) {
            self.note_claim(id, spelling, pending.owner, pending.time, pending.count);
        }
    }

    pub fn note_bookmark(&mut self) {
        self.note(Note::Bookmark(self.group.last_id, self.group.entries_read));
    }

    pub fn note_consumer(&mut self) {
        self.note(Note::Consumer(self.consumer.clone()));
    }

    /// The edit, given how many changes Redis counts besides a new consumer.
    pub fn end(self, changes: usize) -> Edit<()> {
        match changes + usize::from(self.is_new) {
            0 => Edit::unannounced(()),
            changes => super::unwatched((), changes, if self.is_new { NEW_CONSUMER } else { Event::NONE }),
        }
    }
}

pub const NEW_CONSUMER: Event = Event::stream("xgroup-createconsumer");
