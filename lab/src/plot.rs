//! Lines against time, and other small parts of a lab's figure.

use crate::{Action, Time};
use glasskey_drawings::{Act, Control, Sprite};
use std::collections::VecDeque;

/// How many seconds a plot looks back.
pub const HISTORY: usize = 60;
/// Each has a dash as well as a colour.
pub const SERIES: [&str; 4] = ["gk-series-1", "gk-series-2", "gk-series-3", "gk-series-4"];
/// Room for the lines' names.
const NAMES: i32 = 70;

/// A value for each second, or none where there is none to give.
#[derive(Default)]
pub struct Series(pub VecDeque<Option<u32>>);

impl Series {
    pub fn push(&mut self, value: Option<u32>) {
        if self.0.len() > HISTORY {
            self.0.pop_front();
        }
        self.0.push_back(value);
    }

    pub fn last(&self) -> Option<u32> {
        *self.0.back()?
    }
}

pub struct Plot<'a> {
    pub heading: &'a str,
    /// The value at the top, and what follows a value on the axis.
    pub top: (u32, &'a str),
    pub lines: &'a [(String, &'a Series)],
    /// The second of the latest values.
    pub second: Time,
}

impl Plot<'_> {
    pub fn draw(&self, (x, y): (i32, i32), (width, height): (i32, i32)) -> Sprite {
        let mut sprite = Sprite::new("plot", x, y);
        sprite.class = "gk-message";
        sprite.text("gk-heading gk-start", (0, 10), self.heading);
        let ((most, unit), (left, right, top, bottom)) = (self.top, (32, width - NAMES, 30, height - 20));
        let level = |value: u32| bottom - (value.min(most) as i32 * (bottom - top)) / most.max(1) as i32;
        let place = |index: Time| left + index as i32 * (right - left) / HISTORY as i32;
        for value in [0, most / 2, most] {
            sprite.line(if value == 0 { "gk-thin" } else { "gk-rule" }, (left, level(value)), (right, level(value)));
            sprite.text("gk-note gk-end", (left - 4, level(value)), format!("{value}{unit}"));
        }
        let first = (self.second - HISTORY as Time).max(0);
        for second in (first..=first + HISTORY as Time).filter(|second| second % 20 == 0) {
            sprite.text("gk-note", (place(second - first), bottom + 11), format!("{second} s"));
        }
        let mut ends = Vec::new();
        for ((name, series), class) in self.lines.iter().zip(SERIES) {
            let (mut path, mut pen) = (String::new(), 'M');
            for (index, value) in (0..).zip(&series.0) {
                path.extend(value.map(|value| format!("{pen}{} {}", place(index), level(value))));
                pen = if value.is_some() { 'L' } else { 'M' };
            }
            sprite.path(class, path);
            ends.extend(series.last().map(|value| (level(value), name, class)));
        }
        // Names keep their lines' order, and are pushed apart.
        ends.sort_by_key(|&(y, ..)| y);
        let (x, mut free) = (place(self.second - first) + 6, top);
        for (below, &(y, name, class)) in (0..ends.len() as i32).rev().zip(&ends) {
            free = y.min(bottom - 6 - 12 * below).max(free) + 12;
            sprite.text(class, (x, free - 12), name);
        }
        sprite
    }
}

/// Round numbers from 0 to `span`, with at most `most` steps between them.
pub fn ticks(span: Time, most: Time) -> impl Iterator<Item = Time> {
    let mut steps = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let step = steps.find(|step| span / step <= most.max(1)).unwrap_or(span);
    (0..=span / step).map(move |nth| nth * step)
}

/// A row of values for a lab's knob.
pub fn knob(label: &'static str, name: &str, options: &[(&str, i64)], current: i64) -> Control {
    let choices = options.iter().map(|&(label, value)| (label.into(), Act::Do(Action::Knob(name.into(), value))));
    Control::Choice(
        label,
        choices.collect(),
        options.iter().position(|&(_, value)| value == current).unwrap_or(usize::MAX),
    )
}
