//! A string as bits: byte by byte, as a calendar, as a map of their density, or under BITOP's sources.

mod calendar;
mod map;
mod rows;
mod stack;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use crate::{Act, Control, Field, Occasion, Sprite, Story, Submit, command};
use glasskey_language::readable::{counted, number, size};
use glasskey_protocol::drawing::bitmap::{BitmapView, Form};
use std::rc::Rc;
use steps::Frame;
use text::Text;

/// SETBIT refuses an offset from here on, unless `proto-max-bulk-len` has been raised.
const MAX_BITS: u64 = 1 << 32;

/// What each form is drawn from.
struct Sheet<'a> {
    occasion: &'a Occasion<'a>,
    view: &'a BitmapView,
    frame: &'a Frame,
    text: Text,
}

fn flip(key: &[u8], offset: u64, is_set: bool) -> Act {
    Act::Run(vec![command(&[&"SETBIT", &key, &offset.to_string(), &if is_set { "0" } else { "1" }])])
}

/// A square with a 1 or a 0 in it. A bit that is not `is_stored` reads as 0.
fn digit(
    sprite: &mut Sprite,
    at: (i32, i32),
    (width, height): (i32, i32),
    is_set: bool,
    is_stored: bool,
    is_lit: bool,
) {
    let (class, ink) = match (is_set, is_stored) {
        (true, _) => ("gk-solid gk-bit", "gk-inverse gk-bold"),
        (_, true) if is_lit => ("gk-blank gk-bit", ""),
        (_, true) => ("gk-blank gk-bit", "gk-muted"),
        (_, false) => ("gk-thin gk-dashed gk-bit", "gk-muted"),
    };
    let ink = match ink {
        _ if width < 24 => ink,
        "" => "gk-large",
        "gk-muted" => "gk-large gk-muted",
        _ => "gk-large gk-inverse gk-bold",
    };
    sprite.rect(class, at, (width, height));
    sprite.text(ink, (at.0 + width / 2, at.1 + height / 2), if is_set { "1" } else { "0" });
}

impl Sheet<'_> {
    /// A bit of the window, as a button that flips it.
    fn bit(&self, offset: u64, (x, y): (i32, i32), size: (i32, i32)) -> Sprite {
        let is_stored = offset / 8 < self.frame.len.into();
        let mut sprite = Sprite::new(format!("bit {offset}"), x, y);
        digit(
            &mut sprite,
            (0, 0),
            size,
            is_stored && self.frame.bit(self.view, offset),
            is_stored,
            self.frame.is_lit(offset),
        );
        let is_set = self.is_set_now(offset);
        if offset < MAX_BITS.max(8 * u64::from(self.view.len)) {
            let hint = self.text.bit_hint(offset, is_set.into(), (!is_set).into());
            sprite.button(hint, flip(self.occasion.key(), offset, is_set));
        }
        sprite
    }

    /// Whichever step is pictured.
    fn is_set_now(&self, offset: u64) -> bool {
        steps::bit_in(&self.view.bytes, offset - 8 * u64::from(self.view.first))
    }

    fn run(&self, name: &str, rest: &[&str]) -> Control {
        let mut words = command(&[&name, &self.occasion.key()]);
        words.extend(rest.iter().map(|word| word.as_bytes().to_vec()));
        Control::Button([&[name], rest].concat().join(" "), Act::Run(vec![words]))
    }

    fn offset_form(&self) -> Control {
        let submit = |label: &'static str, name: &'static str, value: Option<&'static str>| {
            let (key, text) = (self.occasion.key().to_vec(), self.text);
            let act = move |fields: &[String]| {
                let offset: u64 = fields[0].trim().replace(',', "").parse().map_err(|_| text.not_offset())?;
                let mut words = command(&[&name, &key, &offset.to_string()]);
                words.extend(value.map(Vec::from));
                Ok(Act::Run(vec![words]))
            };
            Submit { label, act: Rc::new(act) }
        };
        let field = Field { label: self.text.offset(), example: (8 * u64::from(self.view.first) + 7).to_string() };
        Control::Form(vec![field], vec![submit("GETBIT", "GETBIT", None), submit("SETBIT 1", "SETBIT", Some("1"))])
    }
}

pub fn story(occasion: &Occasion, view: &BitmapView) -> Story {
    let (text, frames) = (Text(occasion.language), steps::frames(occasion, view));
    let sheet = Sheet { occasion, view, frame: &frames[occasion.step_of(frames.len())], text };
    let forms = [(text.as_bits(), Form::Bits), (text.as_calendar(), Form::Calendar), (text.as_map(), Form::Map)];
    let forms = forms.map(|(name, form)| (name.into(), Act::View { mode: form as u32, zoom: 0, first: None }));
    let mut story = Story {
        title: text.title(),
        tint: "bitmap",
        facts: vec![
            match view.is_counting {
                true => text.counting().into(),
                false => text.set_of(&number(view.set), &number(8 * u64::from(view.len))),
            },
            if view.len < 10_000 { counted(text.0, view.len, text.byte()) } else { size(view.len) },
        ],
        steps: frames.iter().map(|frame| frame.sentence.clone()).filter(|sentence| !sentence.is_empty()).collect(),
        controls: vec![Control::Choice(text.view(), forms.into(), view.form as usize - 1)],
        ..Story::default()
    };
    // A picture taken as a command found the key is all that is left of a removed one, and was never counted.
    if view.is_counting && view.stretches.is_empty() && view.set == 0 && view.cells.is_empty() {
        story.facts.remove(0);
    }
    match view.form {
        Form::Calendar => calendar::draw(&sheet, &mut story),
        Form::Map => map::draw(&sheet, &mut story),
        Form::Bits if view.operands.is_empty() => rows::draw(&sheet, &mut story),
        Form::Bits => stack::draw(&sheet, &mut story),
    }
    if story.outline.is_empty() {
        story.outline.push(text.no_bytes().into());
    }
    if frames.iter().any(|frame| !frame.lit.is_empty()) {
        story.legend.push(("gk-lit", text.touched()));
    }
    story.controls.extend([sheet.run("BITCOUNT", &[]), sheet.run("BITPOS", &["1"])]);
    if view.form != Form::Calendar {
        let (first, count, len) = (view.first.into(), view.room.into(), view.len.into());
        story.controls.extend([sheet.offset_form(), Control::Pager { first, count, len, unit: text.bytes() }]);
    }
    story
}
