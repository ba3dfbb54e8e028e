//! The hash table of a key, or of a database's keys.

mod board;
mod chain;
mod controls;
mod gauges;
mod scan;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use crate::{Occasion, Story};
use glasskey_language::readable::excerpt;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::table::{Bucket, Holder, Table, TableView};
use text::Text;

pub fn story(occasion: &Occasion, view: &TableView) -> Story {
    let text = Text(occasion.language);
    let mut story = Story {
        title: if view.holder == Holder::Keyspace { text.title_of_keys() } else { text.title() },
        tint: match view.holder {
            Holder::Keyspace => "string",
            Holder::Hash => "hash",
            Holder::Set => "set",
        },
        facts: facts(text, view),
        controls: controls::controls(occasion, view),
        ..Story::default()
    };

    if let Some(call) = view.scan.as_ref().filter(|call| call.visited > 0) {
        return scan::story(occasion, view, call, story);
    }

    let before = match occasion.before() {
        Some(Drawing::Table(before)) if !steps::is_replaced(occasion, view) => {
            Some(fitted(before, occasion.query.room))
        }
        _ => None,
    };
    let before = before.as_ref();
    let beats = steps::beats(occasion, before, view);
    let beat = &beats[occasion.step_of(beats.len())];
    story.scene = board::scene(occasion, beat, [before.unwrap_or(view), view]);
    story.steps = beats.iter().map(|beat| beat.sentence.clone()).filter(|sentence| !sentence.is_empty()).collect();
    story.caption = text.caption().into();
    story.legend = vec![("gk-box", text.entry()), ("gk-lit", text.touched())];
    let shown = beat.view;
    story.facts = facts(text, shown);
    story.outline.push(text.load(&gauges::ratio(shown)));
    story.outline.extend(shown.old.as_ref().map(|_| text.index(shown.moved)));
    for (in_old, table) in board::tables(shown) {
        story.outline.extend(table.buckets.iter().map(|bucket| outline(text, in_old, bucket)));
    }
    story
}

/// A table that was drawn for a larger room than there now is keeps only the buckets that its story is about.
fn fitted(view: &TableView, room: u32) -> TableView {
    let ((columns, lines), mut fitted) = (view.grid(room), view.clone());
    for table in fitted.old.iter_mut().chain([&mut fitted.main]) {
        if Table::lines(&mut table.buckets.iter().map(|bucket| bucket.index), table.size) > columns * lines {
            let wanted = [view.probe.as_ref().map(|probe| table.index(probe.hash)), view.due, Some(view.moved)];
            table.buckets.retain(|bucket| wanted.contains(&Some(bucket.index)));
        }
    }
    fitted
}

fn facts(text: Text, view: &TableView) -> Vec<String> {
    let mut facts = vec![text.entries(view.holder, view.len), text.buckets(view.main.size)];
    facts.extend(view.old.as_ref().map(|_| text.rehashing().into()));
    facts
}

/// `bucket 3: ann → bo`.
fn outline(text: Text, in_old: Option<bool>, bucket: &Bucket) -> String {
    let mut names: Vec<_> = bucket.nodes.iter().map(|node| excerpt(&node.name)).collect();
    match bucket.len - names.len() as u32 {
        0 if names.is_empty() => names.push(format!("({})", text.empty())),
        0 => {}
        more => names.push(format!("+{more}")),
    }
    format!("{}: {}", text.place(in_old, bucket.index), names.join(" → "))
}
