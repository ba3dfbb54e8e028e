//! What is true of a table as a whole: how full it is, how long its chains are, and where its entries lie.

use super::Text;
use crate::gauge::bar;
use crate::{Act, Spot, Sprite};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::table::{Table, TableView};
use std::rc::Rc;

pub const HEIGHT: i32 = 58;
pub const OVERVIEW: i32 = 30;

fn share(part: u32, whole: u32, of: i32) -> i32 {
    (u64::from(part) * of as u64 / u64::from(whole.max(1))) as i32
}

/// `0.75`.
pub fn ratio(view: &TableView) -> String {
    let hundredths = share(view.len, view.main.size, 100);
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

pub fn gauges(text: Text, view: &TableView, top: i32, room: i32) -> Sprite {
    let mut sprite = Sprite::new("gauges", 0, top);
    let has_lengths = room >= 460;
    let width = (room - if has_lengths { 170 } else { 2 }).min(480);
    let load = text.load(&ratio(view));
    let (title, outlook, filled) = match &view.old {
        Some(old) => (text.moved_share(&number(view.moved), &number(old.size)), load, (view.moved, old.size)),
        None if view.holds_size => (load, text.is_held().into(), (view.len, view.main.size)),
        None => {
            (load, text.grows_in(&counted(text.0, view.inserts_to_grow(), text.insert())), (view.len, view.main.size))
        }
    };
    sprite.text("gk-heading gk-start", (0, 7), title);
    sprite.text("gk-note gk-end gk-ink", (width, 7), outlook);
    bar(&mut sprite, (1, 23), (width, 8), filled.0.into(), filled.1.into());
    if view.old.is_some() {
        sprite.text("gk-note gk-start", (0, 47), text.ungrowing());
    } else {
        sprite.path("gk-line", format!("M{} 18v20M{} 18v20", 1 + width / 8, 1 + width));
        sprite.text("gk-note gk-start", (width / 8 - 4, 47), text.shrinks());
        sprite.text("gk-note gk-end", (width + 1, 47), text.grows());
    }
    sprite.hint(format!("{} ÷ {}", text.entries(view.holder, view.len), text.buckets(view.main.size)));
    if has_lengths {
        let (left, counted) = (width + 30, view.lengths.iter().sum::<u32>());
        let title = if view.is_sampled { text.sampled_lengths() } else { text.lengths() };
        sprite.text("gk-heading gk-start", (left, 7), title);
        let tallest = view.lengths.into_iter().max().unwrap_or(0);
        for (at, (buckets, label)) in (0..).zip(view.lengths.into_iter().zip(["0", "1", "2", "3", "4+"])) {
            let (x, height) = (left + 28 * at, share(buckets, tallest, 14).max(i32::from(buckets > 0)));
            sprite.rect(if at == 0 { "gk-shade-2" } else { "gk-shade-4" }, (x, 45 - height), (25, height));
            sprite.text("gk-note", (x + 13, 39 - height), format!("{}%", (share(buckets, counted, 200) + 1) / 2));
            sprite.text("gk-small", (x + 13, 52), label);
        }
    }
    sprite
}

/// The whole table in a strip: a bar for each stretch, a tick under each bucket that is drawn, and what has been `moved`.
pub fn overview(text: Text, table: &Table, moved: Option<u32>, (x, y): (i32, i32), width: i32) -> Sprite {
    const TALL: i32 = 18;
    let mut sprite = Sprite::new(format!("overview:{}", table.size), x + 1, y);
    let (size, stretches, width) = (table.size, table.loads.len() as u32, width - 2);
    sprite.rect("gk-blank", (0, 0), (width, TALL));
    if let Some(moved) = moved {
        sprite.rect("gk-grey", (0, 0), (share(moved, size, width), TALL));
    }
    let (mut bars, mut ticks) = (String::new(), String::new());
    for (at, &load) in (0..).zip(&table.loads) {
        let (left, right) = (share(at, stretches, width), share(at + 1, stretches, width));
        bars += &format!("M{} {TALL}v-{}H{right}V{TALL}z", left + 1, (i32::from(load) * 10 + 15).min(16 * TALL) / 16);
    }
    for bucket in &table.buckets {
        ticks += &format!("M{} {}h{}", share(bucket.index, size, width), TALL + 3, (width / size as i32).max(1));
    }
    sprite.path("gk-shade-3", bars);
    sprite.path("gk-line", ticks);
    sprite.spots = Some(Rc::new(move |x, y| {
        let x = Some(x).filter(|x| (0..width).contains(x) && (0..TALL).contains(&y))?;
        let first = share(x as u32, width as u32, stretches as i32) as u32 * (size / stretches);
        Some(Spot { hint: text.stretch(first, first + size / stretches - 1), act: Some(Act::Go(first.into())) })
    }));
    sprite
}
