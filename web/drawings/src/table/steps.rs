//! The steps of a lookup, an insert or a delete, and what it did to a rehash.

use super::Text;
use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::table::{Bucket, Holder, Node, Probe, Table, TableView};
use glasskey_protocol::view::Excerpt;

/// A step: its sentence, the state that it shows, and what is lit there.
#[derive(Clone)]
pub struct Beat<'a> {
    pub sentence: String,
    pub view: &'a TableView,
    /// The name whose hash is spelt out, and whether a mask has been put to it.
    pub hashed: Option<(&'a Excerpt, u32)>,
    pub is_masked: bool,
    /// Each is a table's size and a bucket's index.
    pub buckets: Vec<(u32, u32)>,
    /// By their hashes: the entries that are lit, and those that the search has reached.
    pub lit: Vec<u32>,
    pub reached: Vec<u32>,
    /// Whether every entry that the command names is lit.
    pub is_last: bool,
    /// The old bucket that the command moves, as it found it.
    pub leaving: Option<&'a Bucket>,
}

fn spoken(name: &Excerpt) -> String {
    format!("“{}”", clip(&excerpt(name), 32))
}

/// The table that a probe ended in, and how to name that.
fn resting<'a>(view: &'a TableView, probe: &Probe) -> (&'a Table, Option<bool>) {
    let in_main = view.main.bucket(view.main.index(probe.hash)).map_or(0, |bucket| bucket.len);
    match &view.old {
        Some(old) if probe.is_found && probe.comparisons > in_main => (old, Some(true)),
        old => (&view.main, old.as_ref().map(|_| false)),
    }
}

fn place(text: Text, view: &TableView, probe: &Probe) -> String {
    let (table, in_old) = resting(view, probe);
    text.place(in_old, table.index(probe.hash))
}

fn is_scratch(probe: &Probe) -> bool {
    *probe.name.bytes == *TableView::SCRATCH.as_bytes()
}

/// Whether the command put another table in the key's place, so that nothing is to be learnt by comparing the two.
pub fn is_replaced(occasion: &Occasion, now: &TableView) -> bool {
    let replaces = |name: &str| {
        name.ends_with("store") || ["rename", "copy", "restore"].iter().any(|start| name.starts_with(start))
    };
    now.holder != Holder::Keyspace
        && occasion.execution.is_some_and(|execution| execution.wrote && replaces(&execution.command))
}

/// There is always one. If it is alone, its sentence may be empty.
pub fn beats<'a>(occasion: &Occasion, before: Option<&'a TableView>, now: &'a TableView) -> Vec<Beat<'a>> {
    let text = Text(occasion.language);
    let found = before.unwrap_or(now);
    let mut beat = Beat {
        sentence: String::new(),
        view: found,
        hashed: None,
        is_masked: false,
        buckets: Vec::new(),
        lit: Vec::new(),
        reached: Vec::new(),
        is_last: false,
        leaving: None,
    };
    let mut beats = Vec::new();
    let wrote = occasion.execution.is_some_and(|execution| execution.wrote);
    // The search of a write that was not seen beforehand cannot be told from the table that it left.
    let is_search_known = before.is_some() || !wrote;
    if let Some(probe) = found.probe.as_ref().filter(|probe| !is_scratch(probe) && is_search_known) {
        search(text, probe, &mut beat, &mut beats);
    }

    let leaving = before.and_then(|before| leaving(before, now));
    if let Some(bucket) = leaving {
        let to = |node: &Node| text.sends(&spoken(&node.name), found.main.index(node.hash));
        let moves: Vec<_> = bucket.nodes.iter().take(4).map(to).collect();
        let mut beat = Beat { leaving, is_masked: true, reached: Vec::new(), ..beat.clone() };
        beat.sentence = text.is_due(bucket.index, &moves.join(text.0.pick(", ", "，")));
        beat.hashed = bucket.nodes.first().map(|node| (&node.name, node.hash));
        beat.buckets = found.old.iter().map(|old| (old.size, bucket.index)).collect();
        beat.lit = bucket.nodes.iter().map(|node| node.hash).collect();
        beats.push(beat);
    }

    let probe = now.probe.as_ref().filter(|probe| !is_scratch(probe));
    let moved = leaving.map_or(&[][..], |bucket| &bucket.nodes);
    let mut last = Beat { view: now, is_last: true, is_masked: true, leaving, ..beat };
    last.sentence = summary(occasion, before, now, leaving);
    last.hashed = probe.map(|probe| (&probe.name, probe.hash)).or(moved.first().map(|node| (&node.name, node.hash)));
    last.lit = moved.iter().map(|node| node.hash).collect();
    if wrote {
        (last.buckets, last.reached) = (Vec::new(), Vec::new());
        let was = probe.and(found.probe.as_ref()).filter(|was| was.is_found).map(|was| (found, was));
        if let Some((view, probe)) = probe.filter(|probe| probe.is_found).map(|probe| (now, probe)).or(was) {
            let (table, _) = resting(view, probe);
            last.buckets.push((table.size, table.index(probe.hash)));
        }
    }
    beats.push(last);
    beats
}

/// The main table is searched first, and then the old one.
fn search<'a>(text: Text, probe: &'a Probe, beat: &mut Beat<'a>, beats: &mut Vec<Beat<'a>>) {
    let (view, name) = (beat.view, spoken(&probe.name));
    let mut say = |beat: &Beat<'a>, sentence| beats.push(Beat { sentence, ..beat.clone() });
    beat.hashed = Some((&probe.name, probe.hash));
    say(beat, text.hashes(&name, probe.hash));
    beat.is_masked = true;
    let mut left = probe.comparisons;
    for (in_old, table) in [(false, Some(&view.main)), (true, view.old.as_ref())] {
        let Some(table) = table.filter(|_| !in_old || left > 0 || !probe.is_found) else { break };
        let (index, mask) = (table.index(probe.hash), table.size.saturating_sub(1));
        let Some(bucket) = table.bucket(index) else { break };
        if in_old && index < view.moved {
            return say(&Beat { lit: Vec::new(), ..beat.clone() }, text.skips_old(index));
        }
        beat.buckets.push((table.size, index));
        let place = text.place(view.old.as_ref().map(|_| in_old), index);
        let mut sentences = vec![if in_old {
            text.tries_old(mask, &place)
        } else {
            text.masks(&text.buckets(table.size), mask, mask.count_ones(), &place)
        }];
        sentences.extend((bucket.len == 0).then(|| text.is_empty().into()));
        say(beat, text.join(&sentences));
        for (nth, node) in (1..=left).zip(&bucket.nodes) {
            beat.reached.push(node.hash);
            let sentence = match spoken(&node.name) {
                _ if nth == left && probe.is_found => text.matches(&name),
                other if nth == bucket.len => text.ends(&other, &name),
                other => text.differs(&other, &name),
            };
            say(&Beat { lit: vec![node.hash], ..beat.clone() }, sentence);
        }
        left = left.saturating_sub(bucket.len);
    }
}

/// Whether the rehash that was under way `before` still is.
fn is_same_rehash(before: &TableView, now: &TableView) -> bool {
    let sizes = |view: &TableView| view.old.as_ref().map(|old| (old.size, view.main.size));
    before.old.is_some() && sizes(before) == sizes(now)
}

/// The first old bucket that the command moved. Only an insert or a delete moves one, though background work may since.
fn leaving<'a>(before: &'a TableView, now: &TableView) -> Option<&'a Bucket> {
    let due = before.due.filter(|&due| !is_same_rehash(before, now) || due < now.moved)?;
    before.old.as_ref()?.bucket(due).filter(|_| !now.has_background || before.len != now.len)
}

fn summary(occasion: &Occasion, before: Option<&TableView>, now: &TableView, leaving: Option<&Bucket>) -> String {
    let (text, command) = (Text(occasion.language), occasion.command());
    let wrote = occasion.execution.is_some_and(|execution| execution.wrote);
    let (mut said, mut told_change) = (Vec::new(), 0);
    if occasion.is_new() || is_replaced(occasion, now) {
        said.push(text.made(&command, &text.entries(now.holder, now.len), &text.buckets(now.main.size)));
    }
    if let Some(probe) = &now.probe {
        let (name, here) = (spoken(&probe.name), place(text, now, probe));
        let comparisons = counted(text.0, probe.comparisons, text.comparison());
        let was = before.and_then(|before| Some((before, before.probe.as_ref()?)));
        told_change = was.map_or(0, |(_, was)| i64::from(probe.is_found) - i64::from(was.is_found));
        said.push(match (was, told_change, probe.is_found) {
            (_, -1, _) if is_scratch(probe) => text.scratch().into(),
            (Some((before, was)), -1, _) => text.unlinked(&name, &place(text, before, was)),
            // A later name of the same command, or a later move, may have gone ahead of it.
            (_, 1, _) if probe.comparisons == 1 && resting(now, probe).1 != Some(true) => text.linked(&name, &here),
            (Some(_), 0, true) if wrote => text.stays(&name, &here),
            (.., true) if wrote => text.lies(&name, &here),
            (.., true) => text.found(&name, &here, &comparisons),
            _ if wrote || now.main.size == 0 => text.lacks(&name),
            _ => text.absent(&name, &here, &comparisons),
        });
        if probe.names > 1 {
            said.push(text.others(&text.entries(now.holder, probe.names)));
        }
    }
    match command.as_str() {
        "HGETALL" | "HKEYS" | "HVALS" | "SMEMBERS" if now.old.is_none() => {
            said.push(text.walks(&command, &text.buckets(now.main.size)));
        }
        "HLEN" | "SCARD" if now.probe.is_none() => said.push(text.counts(&command)),
        "SPOP" | "SRANDMEMBER" | "HRANDFIELD" if now.probe.is_none() => said.push(text.picks(&command)),
        _ => {}
    }
    match before {
        Some(before) => {
            let change = i64::from(now.len) - i64::from(before.len);
            let entries = text.entries(now.holder, now.len.abs_diff(before.len));
            if change != 0 && (change != told_change || now.probe.as_ref().is_some_and(|probe| probe.names > 1)) {
                said.push(if change > 0 { text.gained(&entries) } else { text.lost(&entries) });
            }
            resizing(text, before, now, leaving, &mut said);
        }
        None if now.old.is_some() && !wrote && now.probe.is_some() && !now.has_background => {
            said.push(text.moved_nothing().into());
        }
        None => {}
    }
    text.join(&said)
}

fn resizing(text: Text, before: &TableView, now: &TableView, leaving: Option<&Bucket>, said: &mut Vec<String>) {
    let (from, to) = (before.main.size, now.main.size);
    let is_resized = from != to && from > 0 && now.len > 0;
    if is_same_rehash(before, now) {
        said.push(match leaving {
            _ if now.moved == before.moved => text.moved_nothing().into(),
            Some(bucket) if bucket.index + 1 == now.moved => text.moved_one(bucket.index, now.moved),
            None if before.due.is_none() && now.moved.saturating_sub(before.moved) <= 10 => {
                text.moved_none(before.moved, now.moved)
            }
            _ => text.moved_many(before.moved, now.moved),
        });
    } else if before.old.is_some() || now.probe.as_ref().is_some_and(|probe| is_scratch(probe) && before.has_scratch) {
        said.push(text.finished().into());
    }
    if is_resized {
        let sizes = (number(from), number(to));
        said.push(if to > from { text.grew(&sizes.0, &sizes.1) } else { text.shrank(&sizes.0, &sizes.1) });
        said.push(if now.old.is_some() { text.begun() } else { text.is_done() }.into());
    }
    if now.has_background && (is_resized || before.old.is_some()) {
        said.push(text.background().into());
    }
}
