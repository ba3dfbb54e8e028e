//! The commands that a table's drawing offers.

use super::{Text, scan};
use crate::{Act, Command, Control, Field, Occasion, Submit, command};
use glasskey_protocol::drawing::table::{Holder, TableView};
use std::rc::Rc;

/// The command of this holder, of those for a key, a field and a member, with the key if it needs one.
fn on(holder: Holder, key: &[u8], names: [&str; 3], rest: &[&dyn AsRef<[u8]>]) -> Command {
    let mut words = command(&[&names[holder as usize]]);
    words.extend((holder != Holder::Keyspace).then(|| key.to_vec()));
    words.extend(command(rest));
    words
}

pub fn lookup(holder: Holder, key: &[u8], name: &[u8]) -> Command {
    on(holder, key, ["EXISTS", "HGET", "SISMEMBER"], &[&name])
}

/// It overwrites nothing.
fn add(holder: Holder, key: &[u8], name: &[u8]) -> Command {
    on(holder, key, ["SETNX", "HSETNX", "SADD"], &[&name as _, &"1" as _][..if holder == Holder::Set { 1 } else { 2 }])
}

fn delete(holder: Holder, key: &[u8], name: &[u8]) -> Command {
    on(holder, key, ["DEL", "HDEL", "SREM"], &[&name])
}

/// Nor does this.
fn fill(holder: Holder, key: &[u8], first: u32, count: u32) -> Command {
    let mut words = on(holder, key, ["MSETNX", "HSETEX", "SADD"], &[]);
    if holder == Holder::Hash {
        words.extend(command(&[&"FNX", &"FIELDS", &count.to_string()]));
    }
    for number in first..first + count {
        words.push(TableView::sample(number).into());
        words.extend((holder != Holder::Set).then(|| b"1".to_vec()));
    }
    words
}

pub fn controls(occasion: &Occasion, view: &TableView) -> Vec<Control> {
    let (text, holder, key) = (Text(occasion.language), view.holder, occasion.key());
    let run = |label: String, commands| Control::Button(label, Act::Run(commands));
    let mut controls = Vec::new();
    let call = view.scan.as_ref().filter(|call| call.visited > 0);
    if let Some(cursor) = call.and_then(|call| scan::next_cursor(occasion, call)).filter(|&cursor| cursor != 0) {
        let mut words: Command = occasion.words.iter().map(|word| word.to_vec()).collect();
        words[if holder == Holder::Keyspace { 1 } else { 2 }] = cursor.to_string().into();
        controls.push(run(text.scan_on(cursor), vec![words]));
    } else if view.len > 0 {
        controls
            .push(run(text.scan().into(), vec![on(holder, key, ["SCAN", "HSCAN", "SSCAN"], &[&"0", &"COUNT", &"3"])]));
    }
    if call.is_some() {
        controls.push(Control::Button(text.show_chains().into(), Act::Go(view.first.into())));
        return controls;
    }

    if view.old.is_some() && !view.has_scratch {
        let scratch = TableView::SCRATCH.as_bytes();
        controls.insert(0, run(text.advance().into(), vec![add(holder, key, scratch), delete(holder, key, scratch)]));
    } else if let Some(first) = view.spare.filter(|_| view.old.is_none() && view.len > 0 && !view.holds_size) {
        let count = view.inserts_to_grow();
        controls.insert(0, run(text.fill(&text.entries(holder, count)), vec![fill(holder, key, first, count)]));
    }
    if holder == Holder::Keyspace {
        let switch = |label: &str, value| {
            (label.into(), Act::Run(vec![command(&[&"CONFIG", &"SET", &"activerehashing", value])]))
        };
        let options = vec![switch(text.on(), &"yes"), switch(text.off(), &"no")];
        controls.push(Control::Choice(text.in_background(), options, usize::from(!view.has_background)));
    }
    let submit = |label, make: fn(Holder, &[u8], &[u8]) -> Command, act: fn(Command) -> Act| {
        let key = key.to_vec();
        Submit { label, act: Rc::new(move |texts| Ok(act(make(holder, &key, texts[0].as_bytes())))) }
    };
    let once = |command| Act::Run(vec![command]);
    controls.push(Control::Form(
        vec![Field { label: text.name(), example: TableView::sample(view.spare.unwrap_or(view.len + 1)) }],
        vec![
            submit(text.look_up(), lookup, Act::Ask),
            submit(text.add(), add, once),
            submit(text.delete(), delete, once),
        ],
    ));
    let (columns, lines) = view.grid(occasion.query.room);
    if view.main.size > columns * lines {
        let (first, count, len) = (view.first.into(), (columns * lines - 2).into(), view.main.size.into());
        controls.push(Control::Pager { first, count, len, unit: text.buckets_unit() });
    }
    controls
}
