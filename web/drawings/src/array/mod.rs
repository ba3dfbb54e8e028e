//! An array's slices, and the way from an index to its cell.

mod board;
#[cfg(test)]
mod tests;
mod text;

use crate::label::clip;
use crate::{Act, Control, Field, Occasion, Story, Submit, command};
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::array::{ArrayView, Way};
use std::rc::Rc;
use text::Text;

/// How far along the way from the index a step is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Nowhere,
    Index,
    Slice,
    /// The cell with this offset.
    Cell(u32),
    End,
}

pub fn story(occasion: &Occasion, view: &ArrayView) -> Story {
    let text = Text(occasion.language);
    let before = if let Some(Drawing::Array(before)) = occasion.before() { Some(&**before) } else { None };
    // A ring that changes its size is laid out afresh before anything is looked up.
    let found = before.filter(|before| before.focus == view.focus && before.way.is_some());
    let wrote = occasion.execution.is_some_and(|execution| execution.wrote);
    let mut steps = way(text, found.unwrap_or(view), found.is_some() || !wrote);
    let summary = summary(occasion, before, view);
    steps.extend((!summary.is_empty()).then_some((Reach::End, summary)));
    let reach = steps.get(occasion.step_of(steps.len())).map_or(Reach::Nowhere, |step| step.0);
    let shown = found.filter(|_| reach != Reach::End).unwrap_or(view);
    let mut scene = board::scene(occasion, shown, reach);
    let heights = [found.unwrap_or(view), view].map(|view| board::scene(occasion, view, reach).height);
    scene.height = heights[0].max(heights[1]);
    Story {
        title: text.title(),
        tint: "array",
        facts: vec![
            text.values(shown.count),
            text.length(&number(shown.span)),
            counted(text.0, shown.slice_count, text.slice()),
        ],
        steps: steps.into_iter().map(|step| step.1).collect(),
        scene,
        caption: text.caption(&number(1u32 << view.shift)),
        legend: vec![("gk-box", text.stored()), ("gk-blank gk-dashed", text.in_redis()), ("gk-lit", text.touched())],
        controls: controls(occasion, view),
        outline: outline(text, shown),
        ..Story::default()
    }
}

impl Text {
    fn values(self, count: u32) -> String {
        counted(self.0, count, self.value())
    }

    fn contents(self, len: u32, is_dense: bool) -> String {
        format!("{} · {}", self.values(len), if is_dense { self.dense() } else { self.sparse() })
    }
}

/// The search of a write that was not seen beforehand is not `known`.
fn way(text: Text, view: &ArrayView, is_known: bool) -> Vec<(Reach, String)> {
    let Some(way) = &view.way else { return Vec::new() };
    let (slice, offset) = view.locate(view.focus);
    let slice = number(slice);
    let mut steps = vec![(Reach::Index, text.splits(&number(view.focus), view.shift, &slice, offset))];
    if !is_known {
        return steps;
    }
    let lookup =
        view.open().map_or_else(|| text.no_slice(&slice), |open| text.has_slice(&slice, &text.values(open.len)));
    steps.push((Reach::Slice, lookup));
    match way {
        Way::NoSlice | Way::Walk => {}
        Way::Direct => steps.push((Reach::Cell(offset), text.direct(offset, view.position))),
        Way::Beyond => steps.push((Reach::Cell(offset), text.beyond(offset))),
        Way::Search(compared) => {
            for (nth, &other) in compared.iter().enumerate() {
                let sentence = if nth == 0 { text.compares(other, offset) } else { text.compares_next(other, offset) };
                let goes_on = other == offset && compared[nth..].iter().any(|&later| later != offset);
                if steps.last().is_none_or(|last| last.0 != Reach::Cell(other)) {
                    steps.push((Reach::Cell(other), sentence + if goes_on { text.narrows() } else { "" }));
                }
            }
        }
    }
    steps
}

fn summary(occasion: &Occasion, before: Option<&ArrayView>, view: &ArrayView) -> String {
    let (text, command, mut said) = (Text(occasion.language), occasion.command(), Vec::new());
    let (wrote, (slice, offset)) =
        (occasion.execution.is_some_and(|execution| execution.wrote), view.locate(view.focus));
    let (index, found) = (number(view.focus), before.filter(|before| before.focus == view.focus));
    let value = view.cell(offset).map(|cell| clip(&excerpt(&cell.value), 32));
    said.extend(view.way.as_ref().zip(view.named.first()).map(|(way, &(low, high))| match value {
        _ if *way == Way::Walk => text.walks(&command, &number(low), &number(high)),
        Some(value) if wrote => text.now_holds(&index, &value),
        Some(value) => text.holds(&index, &value),
        None if found.is_some_and(|found| found.cell(offset).is_some()) => text.emptied(&index),
        None => text.is_empty(&index),
    }));
    match (found.map(ArrayView::open), view.open()) {
        (Some(None), Some(_)) => said.push(text.made(&number(slice))),
        (None, Some(_)) if occasion.is_new() && view.way.is_some() => said.push(text.made(&number(slice))),
        (Some(Some(_)), None) => said.push(text.freed(&number(slice))),
        (Some(Some(was)), Some(now)) => match (was.window, now.window) {
            (None, Some(_)) => said.push(text.turns_dense(now.room)),
            (Some(_), None) => said.push(text.turns_sparse().into()),
            (Some(_), Some(_)) if now.room > was.room => said.push(text.widens(was.room, now.room)),
            _ => {}
        },
        _ => {}
    }
    let is_single = view.way.as_ref().is_some_and(|way| *way != Way::Walk) && view.named == [(view.focus, view.focus)];
    if let Some(was) = before.map(|before| before.count).or(occasion.is_new().then_some(0)) {
        let change = view.count.abs_diff(was);
        if change > u32::from(is_single) {
            said.push(if view.count > was {
                text.gained(&text.values(change))
            } else {
                text.lost(&text.values(change))
            });
        }
    }
    if matches!(command.as_str(), "ARINSERT" | "ARRING" | "ARSEEK" | "ARNEXT") {
        said.push(text.cursor(&number(view.cursor)));
    }
    said.join(text.0.pick(" ", ""))
}

fn outline(text: Text, view: &ArrayView) -> Vec<String> {
    let mut lines = Vec::new();
    for slice in &view.slices {
        let contents = text.contents(slice.len, slice.window.is_some());
        lines.push(format!("{}: {contents}", text.slice_heading(&number(slice.number))));
        for cell in view.cells.iter().filter(|_| view.open() == Some(slice)) {
            let index = number(slice.number << view.shift | u64::from(cell.offset));
            lines.push(format!("{}: {}", text.index(&index), excerpt(&cell.value)));
        }
    }
    lines
}

fn controls(occasion: &Occasion, view: &ArrayView) -> Vec<Control> {
    let text = Text(occasion.language);
    let submit = |label, name: &'static str| {
        let key = occasion.key().to_vec();
        let act = move |texts: &[String]| {
            let index =
                texts[0].trim().parse::<u64>().ok().filter(|&index| index < u64::MAX).ok_or(text.bad_index())?;
            let mut words = command(&[&name, &key, &index.to_string()]);
            words.extend((name == "ARSET").then(|| texts[1].clone().into()));
            Ok(if name == "ARGET" { Act::Ask(words) } else { Act::Run(vec![words]) })
        };
        Submit { label, act: Rc::new(act) }
    };
    let fields = vec![
        Field { label: text.index_field(), example: view.span.to_string() },
        Field { label: text.value_field(), example: "x".into() },
    ];
    let submits = vec![submit(text.find(), "ARGET"), submit(text.set(), "ARSET"), submit(text.delete(), "ARDEL")];
    let mut controls = vec![Control::Form(fields, submits)];
    for (label, slice) in [(text.earlier(), view.earlier), (text.later(), view.later)] {
        controls.extend(slice.map(|slice| Control::Button(label.into(), Act::Go(slice << view.shift))));
    }
    controls
}
