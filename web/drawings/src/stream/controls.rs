//! Adding entries, and reading, claiming and acknowledging them as a consumer.

use crate::{Act, Command, Control, Field, Occasion, Submit, command};
use glasskey_language::readable::excerpt;
use glasskey_protocol::drawing::stream::{Holder, State, StreamView};
use glasskey_protocol::view::Excerpt;
use std::rc::Rc;

strings! {
    field: "Field", "字段";
    value: "Value", "值";
    add: "Add", "添加";
    consumer: "Consumer", "消费者";
    read: "Read next", "读取下一条";
    history: "Read pending", "重读待确认";
    id: "Pending ID", "待确认 ID";
    claim: "Claim", "认领";
    acknowledge: "Acknowledge", "确认";
    no_id: "Nothing is pending here. Read an entry first.", "这里没有待确认的条目，请先读取一条。";
    group: "New group", "新消费者组";
    create: "Create", "创建";
    entries: "entries", "条目";
}

/// A command, and the places in it of the first field's text and of the second's.
type Template = (&'static str, Command, [Option<usize>; 2]);

pub fn controls(occasion: &Occasion, view: &StreamView) -> Vec<Control> {
    let (text, key) = (Text(occasion.language), occasion.key());
    let (first, count) = view.window;
    let pager = Control::Pager { first: first.into(), count: count.into(), len: view.len.into(), unit: text.entries() };
    let named = |name: &str| Excerpt::new(name.as_bytes());
    let newest = view.rows.iter().rfind(|row| row.state == State::Live).and_then(|row| row.fields.first());
    let name = newest.map(|(name, _)| name.clone()).filter(|name| !name.is_cut()).unwrap_or(named("job"));
    let value = named(&(view.len + 1).to_string());
    let add = (text.add(), command(&[&"XADD", &key, &"*", &"", &""]), [Some(3), Some(4)]);
    let mut controls = vec![pager, form(text, &[(text.field(), name), (text.value(), value)], &[add])];

    let chief = view.group.as_ref().and_then(|name| view.group(name)).filter(|group| !group.name.is_cut());
    if let Some(chief) = chief {
        let first = chief.columns.iter().find_map(|column| match &column.holder {
            Holder::Consumer(name, Some(_)) => Some(name),
            _ => None,
        });
        let consumer =
            view.consumer.as_ref().or(first).filter(|name| !name.is_cut()).cloned().unwrap_or(named("alice"));
        let id = chief.holds.first().map(|hold| hold.id.to_string()).unwrap_or_default();
        let group = &chief.name.bytes;
        let read =
            |from: &str| command(&[&"XREADGROUP", &"GROUP", group, &"", &"COUNT", &"1", &"STREAMS", &key, &from]);
        let buttons = [
            (text.read(), read(">"), [Some(3), None]),
            (text.history(), read("0"), [Some(3), None]),
            (text.claim(), command(&[&"XCLAIM", &key, group, &"", &"0", &""]), [Some(3), Some(5)]),
            (text.acknowledge(), command(&[&"XACK", &key, group, &""]), [None, Some(3)]),
        ];
        controls.push(form(text, &[(text.consumer(), consumer), (text.id(), named(&id))], &buttons));
    }
    let group = if view.group_count == 0 { "workers".into() } else { format!("group{}", view.group_count + 1) };
    let create = (text.create(), command(&[&"XGROUP", &"CREATE", &key, &"", &"0"]), [Some(3), None]);
    controls.push(form(text, &[(text.group(), named(&group))], &[create]));
    controls
}

/// A field that is left at its example stands for the example's own bytes, which may not be text.
fn form(text: Text, examples: &[(&'static str, Excerpt)], buttons: &[Template]) -> Control {
    let written = |example: &Excerpt| if example.len == 0 { String::new() } else { excerpt(example) };
    let fields = examples.iter().map(|(label, example)| Field { label, example: written(example) });
    let submit = |(label, words, places): &Template| {
        let (examples, words, places) = (examples.to_vec(), words.clone(), *places);
        let act = move |typed: &[String]| {
            let mut words = words.clone();
            for ((typed, (label, example)), place) in typed.iter().zip(&examples).zip(places) {
                match place {
                    Some(_) if typed.is_empty() && *label == text.id() => return Err(text.no_id().into()),
                    Some(at) if *typed == written(example) => words[at] = example.bytes.to_vec(),
                    Some(at) => words[at] = typed.as_bytes().to_vec(),
                    None => {}
                }
            }
            Ok(Act::Run(vec![words]))
        };
        Submit { label, act: Rc::new(act) }
    };
    Control::Form(fields.collect(), buttons.iter().map(submit).collect())
}
