//! Adding entries, and reading, claiming and acknowledging them as a consumer.

use crate::{Act, Command, Control, Field, Occasion, Submit, command};
use glasskey_language::readable::excerpt;
use glasskey_protocol::drawing::stream::{Group, Holder, State, StreamView};
use glasskey_protocol::view::Excerpt;
use std::rc::Rc;

strings! {
    field: "Field", "字段";
    value: "Value", "值";
    add: "Add", "添加";
    consumer: "Consumer", "消费者";
    read: "Read", "读取";
    history: "Reread", "重读";
    claim: "Claim", "认领";
    acknowledge: "Acknowledge", "确认";
    nothing_to_claim: "No entry in the picture is pending for anyone else.", "图中没有其他消费者的待确认条目。";
    nothing_held: "No entry in the picture is pending for this consumer. Read one first.", "图中没有该消费者的待确认条目，请先读取一条。";
    group: "New group", "新消费者组";
    create: "Create", "创建";
    entries: "entries", "条目";
}

/// A label, and from the fields' bytes a command or why there is none.
type Button = (&'static str, Box<dyn Fn(&[Vec<u8>]) -> Result<Command, &'static str>>);

pub fn controls(occasion: &Occasion, view: &StreamView) -> Vec<Control> {
    let (text, (first, count)) = (Text(occasion.language), view.window);
    let pager = Control::Pager { first: first.into(), count: count.into(), len: view.len.into(), unit: text.entries() };
    let newest = view.rows.iter().rfind(|row| row.state == State::Live).and_then(|row| row.fields.first());
    let fields = [
        (text.field(), example(newest.map(|(name, _)| name), "job")),
        (text.value(), example(None, &(view.len + 1).to_string())),
    ];
    let key = occasion.key().to_vec();
    let add = move |typed: &[Vec<u8>]| Ok(command(&[&"XADD", &key, &"*", &typed[0], &typed[1]]));
    let mut controls = vec![pager, form(&fields, vec![(text.add(), Box::new(add))])];

    let chief = view.group.as_ref().and_then(|name| view.group(name)).filter(|group| !group.name.is_cut());
    controls.extend(chief.map(|chief| as_consumer(occasion, chief, view.consumer.as_ref())));
    let name = if view.group_count == 0 { "workers".into() } else { format!("group{}", view.group_count + 1) };
    let key = occasion.key().to_vec();
    let create = move |typed: &[Vec<u8>]| Ok(command(&[&"XGROUP", &"CREATE", &key, &typed[0], &"0"]));
    controls.push(form(&[(text.group(), example(None, &name))], vec![(text.create(), Box::new(create))]));
    controls
}

/// It claims the oldest entry shown that another holds, and acknowledges the oldest that it holds itself.
fn as_consumer(occasion: &Occasion, group: &Group, last: Option<&Excerpt>) -> Control {
    let (text, shared) = (Text(occasion.language), Rc::new((occasion.key().to_vec(), group.clone())));
    let first = group.columns.iter().find_map(|column| match &column.holder {
        Holder::Consumer(name, Some(_)) => Some(name),
        _ => None,
    });
    let read = |label, from: &'static str| -> Button {
        let shared = shared.clone();
        let read = move |typed: &[Vec<u8>]| {
            let (key, Group { name, .. }) = &*shared;
            Ok(command(&[&"XREADGROUP", &"GROUP", &name.bytes, &typed[0], &"COUNT", &"1", &"STREAMS", key, &from]))
        };
        (label, Box::new(read))
    };
    let settle = |label, is_own: bool| -> Button {
        let shared = shared.clone();
        let settle = move |typed: &[Vec<u8>]| {
            let ((key, Group { name, holds, .. }), own) = (&*shared, Some(Excerpt::new(&typed[0])));
            match (holds.iter().find(|hold| (hold.owner == own) == is_own).map(|hold| hold.id.to_string()), is_own) {
                (Some(id), true) => Ok(command(&[&"XACK", key, &name.bytes, &id])),
                (Some(id), false) => Ok(command(&[&"XCLAIM", key, &name.bytes, &typed[0], &"0", &id])),
                (None, true) => Err(text.nothing_held()),
                (None, false) => Err(text.nothing_to_claim()),
            }
        };
        (label, Box::new(settle))
    };
    let buttons = vec![
        read(text.read(), ">"),
        read(text.history(), "0"),
        settle(text.claim(), false),
        settle(text.acknowledge(), true),
    ];
    form(&[(text.consumer(), example(last.or(first), "alice"))], buttons)
}

fn example(name: Option<&Excerpt>, otherwise: &str) -> Excerpt {
    name.filter(|name| !name.is_cut()).cloned().unwrap_or_else(|| Excerpt::new(otherwise.as_bytes()))
}

/// A field that is left at its example stands for the example's own bytes, which may not be text.
fn form(examples: &[(&'static str, Excerpt)], buttons: Vec<Button>) -> Control {
    let fields = examples.iter().map(|(label, example)| Field { label, example: excerpt(example) });
    let submit = |(label, words): Button| {
        let examples = examples.to_vec();
        let act = move |typed: &[String]| {
            let bytes = typed.iter().zip(&examples).map(|(typed, (_, example))| {
                if *typed == excerpt(example) { example.bytes.to_vec() } else { typed.as_bytes().to_vec() }
            });
            Ok(Act::Run(vec![words(&bytes.collect::<Vec<_>>())?]))
        };
        Submit { label, act: Rc::new(act) }
    };
    Control::Form(fields.collect(), buttons.into_iter().map(submit).collect())
}
