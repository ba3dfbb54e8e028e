//! From registers to a count: their histogram, and the estimate with its error.

use super::count;
use super::steps::Frame;
use super::text::Text;
use crate::{Spot, Sprite};
use glasskey_language::readable::number;
use std::rc::Rc;

pub const HEIGHT: i32 = 112;
const BASE: i32 = 78;
/// 1.04 over the square root of the number of registers.
const STANDARD_ERROR: f64 = 1.04 / 128.0;

/// Two standard errors each way.
pub fn band(estimate: i64) -> [String; 2] {
    let reach = (estimate as f64 * 2.0 * STANDARD_ERROR).round() as i64;
    [estimate.saturating_sub(reach), estimate.saturating_add(reach)].map(count)
}

/// Zeros are left out, as at first they would dwarf the rest.
pub fn histogram(chart: &mut Sprite, text: Text, width: i32, frame: &Frame, tally: [u32; 64]) {
    let top = tally.iter().rposition(|&count| count > 0).unwrap_or(0).max(8);
    let (pitch, tallest) = (width / top as i32, tally[1..].iter().fold(1, |most, &count| count.max(most)));
    let lit = frame.throw.map(|(throw, _)| usize::from(frame.registers[usize::from(throw.index)]));
    chart.text("gk-heading gk-start", (0, 8), text.by_value());
    for (value, &count) in tally.iter().enumerate().take(top + 1).skip(1) {
        let (x, height) = ((value as i32 - 1) * pitch, (count * 46).div_ceil(tallest) as i32);
        if count > 0 {
            let class = if frame.is_tallying || lit == Some(value) { "gk-lit" } else { "gk-box" };
            chart.rect(class, (x + 1, BASE - height), ((pitch - 3).max(1), height));
            if count == tallest || number(count).len() as i32 * 6 + 3 < pitch {
                chart.text("gk-small gk-halo", ((x + pitch / 2).max(15), BASE - height - 7), number(count));
            }
        }
        if value % (15 / pitch + 1) as usize == 0 {
            chart.text("gk-small gk-muted", (x + pitch / 2, BASE + 10), value.to_string());
        }
    }
    chart.line("gk-thin", (0, BASE), (width, BASE));
    chart.spots = Some(Rc::new(move |x, _| {
        let value = usize::try_from(x / pitch).ok()? + 1;
        Some(Spot { hint: text.bar(&number(*tally.get(value)?), value), act: None })
    }));
}

pub fn bell(chart: &mut Sprite, text: Text, width: i32, frame: &Frame) {
    /// The normal curve at every half of a standard error, in pixels.
    const CURVE: [i32; 13] = [0, 2, 6, 14, 25, 37, 42, 37, 25, 14, 6, 2, 0];
    const SLOPES: [i32; 13] = [0, 1, 2, 3, 4, 3, 0, -3, -4, -3, -2, -1, 0];
    let (step, middle) = (width / 36 * 3, width / 2);
    let x = |at: usize| middle + (at as i32 - 6) * step;
    let curve = |from: usize, to: usize| {
        let mut path = format!("M{} {BASE}V{}", x(from), BASE - CURVE[from]);
        for at in from..to {
            let (start, end) = (BASE - CURVE[at], BASE - CURVE[at + 1]);
            let (leaving, arriving) = (start - SLOPES[at], end + SLOPES[at + 1]);
            path += &format!("C{} {leaving} {} {arriving} {} {end}", x(at) + step / 3, x(at + 1) - step / 3, x(at + 1));
        }
        path + &format!("V{BASE}z")
    };
    chart.text("gk-heading gk-start", (0, 8), text.estimate());
    chart.text("gk-note gk-end", (width, 8), text.sigma());
    chart.path("gk-blank", curve(0, 12));
    chart.path(if frame.is_estimating { "gk-lit" } else { "gk-box" }, curve(2, 10));
    chart.line("gk-line", (middle, BASE - 42), (middle, BASE + 3));
    chart.text("gk-large gk-bold", (middle, 24), count(frame.estimate));
    for (label, at) in band(frame.estimate).into_iter().zip([2, 10]) {
        chart.text("gk-small", (x(at), BASE + 10), label);
    }
    chart.text("gk-note", (middle, BASE + 24), text.confidence());
}
