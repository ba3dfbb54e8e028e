//! A string: its object, its bytes with the room after them, and why it has its encoding.

mod picture;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use crate::{Act, Control, Field, Occasion, Scene, Story, Submit, command};
use glasskey_language::readable::{counted, name, number, size};
use glasskey_protocol::drawing::string::{Storage, StringView};
use std::rc::Rc;
use text::Text;

fn encoding(view: &StringView) -> &'static str {
    match view.storage {
        Storage::Int(_) => "int",
        Storage::Embstr => "embstr",
        Storage::Raw => "raw",
    }
}

pub fn story(occasion: &Occasion, view: &StringView) -> Story {
    let (text, key, frames) = (Text(occasion.language), occasion.key(), steps::frames(occasion, view));
    let (width, shown) = (occasion.room().clamp(280, 36 * view.columns as i32 + 4), occasion.step_of(frames.len()));
    let mut pictures: Vec<_> = frames.iter().map(|frame| picture::draw(text, key, frame, width)).collect();
    let bottom = pictures.iter().map(|(_, bottom)| *bottom).max().unwrap_or(0);
    let mut sprites = pictures.swap_remove(shown).0;
    sprites.push(picture::encodings(text, &frames[shown].view, width, bottom + 20));

    let mut legend = vec![("gk-box", text.used())];
    legend.extend((view.spare > 0).then_some(("gk-thin gk-dashed", text.unused())));
    legend.extend(frames.iter().any(|frame| !frame.lit.is_empty()).then_some(("gk-lit", text.touched())));
    let owned = key.to_vec();
    let append = move |fields: &[String]| Ok(Act::Run(vec![command(&[&"APPEND", &owned, &fields[0]])]));
    let mut controls = Vec::new();
    if matches!(view.storage, Storage::Int(_)) {
        controls
            .extend(["INCR", "DECR"].map(|name| Control::Button(name.into(), Act::Run(vec![command(&[&name, &key])]))));
    }
    let field = Field { label: text.addition(), example: "!".into() };
    controls.push(Control::Form(vec![field], vec![Submit { label: "APPEND", act: Rc::new(append) }]));
    let (first, count, len) = (view.first.into(), view.count.into(), (view.len + view.spare).into());
    if !matches!(view.storage, Storage::Int(_)) {
        controls.push(Control::Pager { first, count, len, unit: text.bytes() });
    }
    let mut outline = vec![
        text.object(&counted(text.0, view.block, text.byte())),
        format!("{}: {}", text.key(), name(key)),
        format!("{}: {}", text.value(), name(&view.bytes)),
        format!("{}, {}", text.length(&number(view.len)), text.spare(&number(view.spare))),
        steps::reason(text, key, view),
    ];
    outline.extend(view.expiry.map(|when| text.expiry_hint(when)));
    Story {
        title: text.title(),
        tint: "string",
        facts: vec![encoding(view).into(), counted(text.0, view.len, text.byte()), text.in_memory(&size(view.memory))],
        steps: frames.into_iter().map(|frame| frame.sentence).collect(),
        scene: Scene { width, height: bottom + 62, sprites, sight: None },
        caption: text.caption().into(),
        legend,
        controls,
        outline,
        ..Story::default()
    }
}
