//! A month of sign-ins: day 1 is bit 0.

use super::{Sheet, flip};
use crate::{Act, Control, Field, Occasion, Scene, Sprite, Story, Submit};
use glasskey_language::readable::{hex, number};
use glasskey_protocol::drawing::bitmap::{Form, month_of};
use std::ops::Range;
use std::rc::Rc;

/// Counted from January of the year 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Month(pub u32);

impl Month {
    const KNOWN: Range<u32> = 1970 * 12..2200 * 12;

    /// The one that the key names, or was picked, or is on the visitor's clock.
    pub fn of(occasion: &Occasion) -> Self {
        let picked = Some(occasion.query.zoom).filter(|zoom| Self::KNOWN.contains(zoom));
        month_of(occasion.key()).or(picked).map_or_else(|| today(occasion).0, Self)
    }

    /// Days from 1 January 1970 to its first.
    pub fn start(self) -> i64 {
        // In a year that begins in March, the leap day comes last and the months' lengths repeat every five.
        let (year, month) = (i64::from((self.0 - 2) / 12), i64::from((self.0 - 2) % 12));
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
    }

    pub fn days(self) -> u64 {
        (Self(self.0 + 1).start() - self.start()) as u64
    }

    /// Of its first day, from Monday as 0.
    pub fn weekday(self) -> u64 {
        (self.start() + 3).rem_euclid(7) as u64
    }
}

/// The month, and the offset of the day in it.
fn today(occasion: &Occasion) -> (Month, u64) {
    let day = (occasion.now / 60_000 + i64::from(occasion.zone)).div_euclid(24 * 60).clamp(0, 84_000);
    let mut month = Month(Month::KNOWN.start + day as u32 / 31);
    while Month(month.0 + 1).start() <= day {
        month.0 += 1;
    }
    (month, (day - month.start()) as u64)
}

fn streaks(days: u64, is_in: &dyn Fn(u64) -> bool) -> Vec<Range<u64>> {
    let mut streaks = Vec::<Range<u64>>::new();
    for day in (0..days).filter(|&day| is_in(day)) {
        let start = streaks.pop_if(|last| last.end == day).map_or(day, |last| last.start);
        streaks.push(start..day + 1);
    }
    streaks
}

pub fn draw(sheet: &Sheet, story: &mut Story) {
    let Sheet { occasion, view, frame, text } = *sheet;
    let (month, (this_month, today)) = (Month::of(occasion), today(occasion));
    let (days, today) = (month.days(), (month == this_month).then_some(today));
    let streaks = streaks(days, &|day| frame.bit(view, day));
    let pitch = ((occasion.room() - 4) / 7).clamp(36, if occasion.room() < 700 { 66 } else { 96 });
    let (width, tall) = (7 * pitch + 4, (pitch * 2 / 3).clamp(42, 44));
    let place = |day: u64| {
        let slot = (day + month.weekday()) as i32;
        (2 + slot % 7 * pitch, 48 + slot / 7 * tall)
    };

    let mut head = Sprite::new("month", 2, 0);
    let name = text.months().split(' ').nth(month.0 as usize % 12).unwrap_or_default();
    story.outline.push(text.month_of_year(name, month.0 / 12));
    head.text("gk-month gk-start", (3, 12), story.outline[0].clone());
    for (at, name) in (0..).zip(text.weekdays().split(' ')) {
        head.text("gk-heading", (at * pitch + pitch / 2, 37), name);
    }
    // A streak is one band, broken only by the end of a week.
    let mut bands = Sprite::new("bands", 0, 0);
    let mut band = |class, range: &Range<u64>, inset: i32| {
        let mut day = range.start;
        while day < range.end.min(days) {
            let end = (day + 7 - (day + month.weekday()) % 7).min(range.end).min(days);
            let (x, y) = place(day);
            bands.rect(class, (x + inset, y + inset), ((end - day) as i32 * pitch - 2 * inset, tall - 2 * inset));
            day = end;
        }
    };
    frame.lit.iter().for_each(|range| band("gk-lit gk-day", range, 0));
    streaks.iter().for_each(|range| band("gk-solid gk-day", range, 4));
    let mut sprites = vec![head, bands];
    for day in 0..days {
        let ((x, y), is_in) = (place(day), frame.bit(view, day));
        let mut cell = Sprite::new(format!("day {}", day + 1), x, y);
        cell.rect(if is_in { "gk-clear gk-day" } else { "gk-blank gk-day" }, (4, 4), (pitch - 8, tall - 8));
        cell.text(
            if is_in { "gk-large gk-bold gk-inverse" } else { "gk-large" },
            (pitch / 2, tall / 2 - 6),
            (day + 1).to_string(),
        );
        let note = match today == Some(day) {
            true => text.today().into(),
            false if pitch < 50 => format!("+{day}"),
            false => text.bit_at(&day.to_string()),
        };
        cell.text(if is_in { "gk-small gk-inverse" } else { "gk-small gk-muted" }, (pitch / 2, tall / 2 + 9), note);
        let is_set = sheet.is_set_now(day);
        let hint = if is_set { text.sign_out(day + 1, day) } else { text.sign_in(day + 1, day) };
        cell.button(hint, flip(occasion.key(), day, is_set));
        sprites.push(cell);
    }
    for streak in &streaks {
        let is_lone = streak.start + 1 == streak.end;
        story.outline.push(if is_lone {
            text.day_line(streak.end)
        } else {
            text.streak_line(streak.start + 1, streak.end)
        });
    }

    let bottom = place(days - 1).1 + tall;
    sprites.extend([figures(sheet, &streaks, today, width, bottom + 8), stored(sheet, days, width, bottom + 62)]);
    story.scene = Scene { width, height: bottom + 118, sprites, sight: None };
    story.caption = text.calendar_caption().into();
    story.legend = vec![("gk-solid", text.signed_in()), ("gk-blank", text.absent())];
    if month_of(occasion.key()).is_none() {
        picker(sheet, month, &mut story.controls);
    }
    let until = today.map(|day| day + 1).or(streaks.last().map(|streak| streak.end)).unwrap_or(days);
    story.controls.push(sheet.run("BITFIELD", &["GET", &format!("u{until}"), "0"]));
}

/// What an app would show: the days signed in, the longest streak, and the present one or else the first day.
fn figures(&Sheet { text, .. }: &Sheet, streaks: &[Range<u64>], today: Option<u64>, width: i32, y: i32) -> Sprite {
    let lengths = streaks.iter().map(|streak| streak.end - streak.start);
    let third = match today {
        Some(day) => {
            let streak = streaks.iter().find(|streak| streak.contains(&day));
            (text.until_today(), Some(streak.map_or(0, |streak| day + 1 - streak.start)))
        }
        None => (text.first_day(), streaks.first().map(|streak| streak.start + 1)),
    };
    let figures = [(text.days_in(), Some(lengths.clone().sum())), (text.longest(), lengths.max().or(Some(0))), third];
    let mut sprite = Sprite::new("figures", 0, y);
    for (at, (label, figure)) in (0..).zip(figures) {
        let x = width * (2 * at + 1) / 6;
        sprite.text("gk-figure-number gk-ink", (x, 14), figure.map_or("–".into(), number));
        sprite.text("gk-note", (x, 35), label);
    }
    sprite
}

/// The four bytes themselves.
fn stored(&Sheet { view, frame, text, .. }: &Sheet, days: u64, width: i32, y: i32) -> Sprite {
    let pitch = (width - 12 - 3 * 6) / 32;
    let mut sprite = Sprite::new("stored", (width - 32 * pitch - 3 * 6) / 2, y);
    sprite.text("gk-heading gk-start", (0, 6), text.stored());
    let in_month = (0..days).filter(|&day| super::steps::bit_in(&view.bytes, day)).count() as u64;
    if view.set > in_month {
        sprite.text("gk-note gk-end", (32 * pitch + 17, 6), text.strays(&number(view.set - in_month)));
    }
    for bit in 0..32 {
        let (x, is_stored) = (bit * pitch + bit / 8 * 6, bit / 8 < frame.len.min(4) as i32);
        let is_set = frame.bit(view, bit as u64);
        if frame.is_lit(bit as u64) {
            sprite.line("gk-trail", (x, 37), (x + pitch - 1, 37));
        }
        if pitch >= 12 {
            super::digit(&mut sprite, (x, 16), (pitch - 1, 18), is_set, is_stored, false);
        } else {
            sprite.text(
                if is_set { "gk-bold gk-ink" } else { "gk-muted" },
                (x + pitch / 2, 25),
                if is_set { "1" } else { "0" },
            );
        }
        if bit % 8 == 4 && is_stored {
            sprite.text("gk-small gk-muted", (x, 47), format!("0x{}", hex(frame.byte(view, bit as u64 / 8))));
        }
    }
    if frame.len < 4 {
        let (left, right) = (frame.len as i32 * (8 * pitch + 6), 32 * pitch + 17);
        sprite.path("gk-thin", format!("M{left} 37v3H{right}v-3"));
        sprite.text("gk-note", ((left + right) / 2, 48), text.unwritten());
    }
    sprite
}

fn picker(&Sheet { text, .. }: &Sheet, Month(month): Month, controls: &mut Vec<Control>) {
    let show = |zoom| Act::View { mode: Form::Calendar as u32, zoom, first: None };
    let read = move |fields: &[String]| month_of(fields[0].trim().as_bytes()).map(show).ok_or(text.not_month().into());
    let field = Field { label: text.month(), example: format!("{}{:02}", month / 12, month % 12 + 1) };
    controls.extend([
        Control::Button(text.earlier().into(), show(month - 1)),
        Control::Button(text.later().into(), show(month + 1)),
        Control::Form(vec![field], vec![Submit { label: text.show_month(), act: Rc::new(read) }]),
    ]);
}
