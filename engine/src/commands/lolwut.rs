//! LOLWUT: a small piece of generative art.

use super::prelude::*;
use crate::REDIS_VERSION;
use crate::number::parse_int;

pub const ROWS: &[Command] = &[Command::new("lolwut", -1, lolwut)
    .flags(READONLY | FAST)
    .syntax("[VERSION version:int] [columns:int] [rows:int]")
    .doc("5.0.0", "O(1)", "Draw a picture, and show the server's version.")];

/// A skiplist as a city at night: each tower is a node, with a one in four chance of every further floor.
fn lolwut(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 1 && args.flag("version") {
        args.int()?;
    }
    let mut size = |usual, most| args.next().and_then(parse_int).unwrap_or(usual).clamp(1, most) as usize;
    let (columns, rows) = (size(64, 1000), size(5, 32));
    let mut heights = vec![rows];
    heights.resize_with(columns.div_ceil(3), || 1 + cx.random.bits().trailing_zeros() as usize / 2);
    let mut text = String::new();
    for floor in (0..rows).rev() {
        let last = heights.iter().rposition(|&height| height > floor).unwrap_or(0);
        for (at, &height) in heights.iter().enumerate() {
            text += match (height > floor, at < last) {
                (true, true) => "[]-",
                (true, false) => "[] ",
                (false, true) => "---",
                (false, false) if cx.random.below(8) == 0 => " . ",
                (false, false) => "   ",
            };
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    Ok(out.verbatim(format!("{text}\nSkyline with express lanes. Redis ver. {REDIS_VERSION}\n").as_bytes()))
}
