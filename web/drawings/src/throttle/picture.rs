//! The funnel, the reply beside it, and under both the stored time against the clock.

use super::Moment;
use super::funnel::{self, Funnel, amount, exactly, seconds, whole};
use crate::label::clip;
use crate::{Occasion, Scene, Sprite};

strings! {
    level(level: &str, size: &str, room: &str): "The level is {level} of {size}, with room for {room}.", "液位 {level}，容量 {size}，还可容纳 {room} 个。";
    drains(interval: &str): "1 drains every {interval} s", "每 {interval} 秒排出 1 个";
    next: "Next request", "下一个请求";
    next_of(quantity: &str): "Next request, for {quantity}", "下一个请求（数量 {quantity}）";
    would_pass(room: &str): "allowed · room for {room}", "放行 · 还可容纳 {room}";
    would_wait(wait: &str): "refused for {wait} s more", "拒绝 · 还需等 {wait} 秒";
    would_fail: "never fits", "永远装不下";
    reply: "The reply", "回复";
    limited: "limited", "是否受限";
    limit: "limit", "容量";
    remaining: "remaining", "剩余";
    retry: "retry after", "重试等待";
    reset: "reset after", "排空等待";
    passed: "0 is allowed, 1 refused", "0 为放行，1 为拒绝";
    size: "max_burst + 1", "max_burst + 1";
    room: "whole requests that still fit", "还能装下的完整请求数";
    wait: "seconds until it would fit", "再过几秒才装得下";
    no_wait: "−1: no need to wait", "−1：无需等待";
    no_hope: "−1: it can never fit", "−1：永远装不下";
    empty_in: "seconds until empty", "再过几秒排空";
    stored: "All that the key stores", "键中存储的全部内容";
    nothing: "no key", "没有键";
    unit: "Unix ns", "Unix 纳秒";
    stored_hint(time: i64, ahead: &str):
        "The key stores {time}: the Unix nanosecond at which the funnel is empty, {ahead} s from now.", "键中存储着 {time}：漏斗排空时的 Unix 纳秒数，距现在 {ahead} 秒。";
    nothing_hint: "There is no key, which means an empty funnel.", "键不存在，表示漏斗是空的。";
    now: "now", "现在";
    empty(ahead: &str): "empty in {ahead} s", "{ahead} 秒后排空";
    brim(ahead: &str): "full: +{ahead} s", "满：+{ahead} 秒";
}

/// The bowl's depth, the heights of its brim and floor, and half the width of its spout.
const DEPTH: i32 = 176;
const BRIM: i32 = 44;
const FLOOR: i32 = BRIM + DEPTH;
const SPOUT: i32 = 9;
const FUNNEL_HEIGHT: i32 = FLOOR + 66;
const LINE: i32 = 35;
const PANEL_HEIGHT: i32 = 84 + 5 * LINE;

pub fn draw(occasion: &Occasion, funnel: &Funnel, moment: &Moment) -> Scene {
    let (text, width) = (Text(occasion.language), occasion.room().clamp(260, 760));
    let is_stacked = width < 470;
    let left = if is_stacked { width } else { (width - 236).min(400) };
    let (x, y) = if is_stacked { (0, FUNNEL_HEIGHT + 6) } else { (left + 16, 10) };
    let foot = FUNNEL_HEIGHT.max(y + PANEL_HEIGHT) + 12;
    let debt = funnel::debt(moment.stored, moment.now);
    let mut sprites = vec![bowl(text, funnel, moment, left), forecast(text, funnel, debt, (x, y), width - x - 1)];
    reply(text, moment, (x, y + 66), &mut sprites);
    sprites.push(timeline(text, funnel, moment, foot, width));
    Scene { width, height: foot + 104, sprites, sight: None }
}

/// The debts between which the call's own share lies, while any of it is left.
fn share(funnel: &Funnel, moment: &Moment) -> Option<(i128, i128)> {
    let (call, debt) = (moment.call?, funnel::debt(moment.stored, moment.now));
    let (from, to) = match moment.is_over {
        true if call.is_refused => (debt, if debt + funnel.cost > funnel.brim() { debt + funnel.cost } else { debt }),
        true => ((debt - funnel.cost).max(0), debt),
        false => (debt, debt + funnel.cost),
    };
    (from < to).then_some((from, to))
}

fn share_class(moment: &Moment) -> &'static str {
    if moment.call.is_some_and(|call| call.is_refused) { "gk-bad gk-dashed" } else { "gk-lit" }
}

fn bowl(text: Text, funnel: &Funnel, moment: &Moment, width: i32) -> Sprite {
    let (mut sprite, mouth) = (Sprite::new("funnel", width / 2 + 10, 0), (width / 2 - 44).min(140));
    let debt = funnel::debt(moment.stored, moment.now);
    // Fractions of a pixel, so that a slow funnel sinks smoothly.
    let height =
        |debt: i128| (f64::from(FLOOR) - f64::from(DEPTH) * debt as f64 / funnel.brim().max(1) as f64).max(20.0);
    let half =
        |y: f64| f64::from(SPOUT) + f64::from(mouth - SPOUT) * ((f64::from(FLOOR) - y) / f64::from(DEPTH)).min(1.0);
    let tenths = |number: f64| format!("{}e-1", (number * 10.0) as i32);
    let slice = |from: i128, to: i128| {
        let (low, high) = (height(from), height(to));
        let side = [low, f64::from(BRIM).clamp(high.min(low), low), high];
        let right = side.iter().map(|&y| (half(y), y));
        let points = right
            .chain(side.iter().rev().map(|&y| (-half(y), y)))
            .map(|(x, y)| format!(" {} {}", tenths(x), tenths(y)));
        format!("M{}z", points.collect::<String>())
    };
    if debt > 0 {
        sprite.path("gk-shade-3 gk-throttle-water", slice(0, debt));
        sprite.rect("gk-shade-3", (-SPOUT, FLOOR - 1), (SPOUT * 2, 19));
        // Drops fall at a steady pace, whatever the rate: they only show that it is draining.
        let fall = (moment.now / 40_000_000 % 13) as i32;
        [0, 13].into_iter().for_each(|drop| sprite.dot("gk-solid", (0, FLOOR + 22 + drop + fall), 2));
    }
    if let Some((from, to)) = share(funnel, moment) {
        sprite.path(share_class(moment), slice(from, to));
    }
    let every = [1, 2, 5]
        .into_iter()
        .cycle()
        .zip(0..90)
        .map(|(digit, at)| digit * 10i128.pow(at / 3))
        .find(|every| funnel.size / every <= 16);
    let every = every.unwrap_or(1);
    let ticks = (1..=funnel.size / every).map(|tick| tick * every).filter(|&tick| tick < funnel.size);
    let mut labelled = BRIM;
    for tick in [funnel.size].into_iter().chain(ticks.rev()) {
        let y = height(tick * funnel.interval);
        let (half, y) = (half(y) as i32, y as i32);
        sprite.line(if tick == funnel.size { "gk-thin gk-dashed" } else { "gk-throttle-tick" }, (-half, y), (half, y));
        if tick == funnel.size || y - labelled >= 16 {
            sprite.text("gk-small gk-muted gk-end", (-half - 8, y), clip(&whole(tick), 7));
            labelled = y;
        }
    }
    for side in [-1, 1] {
        sprite.path("gk-throttle-wall", format!("M{} {}v6L{} {FLOOR}v18", side * mouth, BRIM - 6, side * SPOUT));
    }
    let (level, surface) = (amount(funnel.level(debt)), height(debt));
    // Tenths of a large level would be a blur, and have no room.
    let short = if level.len() > 6 { whole(funnel.level(debt).ceil() as i128) } else { level.clone() };
    sprite.text(
        "gk-start gk-bold gk-ink gk-halo",
        (half(surface) as i32 + 9, surface as i32 + 2),
        format!("◂{}", clip(&short, 7)),
    );
    if let Some(call) = moment.call.filter(|_| share(funnel, moment).is_some()) {
        let top = share(funnel, moment).map_or(surface, |(_, to)| height(to)) as i32;
        match call.is_refused {
            true => sprite.text("gk-no gk-bold gk-large", (0, top - 11), "✕"),
            false if !moment.is_over => sprite.arrow("gk-trail", &[(0, 6), (0, top - 4)]),
            false => {}
        }
    }
    sprite.text("gk-note", (0, FLOOR + 58), text.drains(&exactly(funnel.interval)));
    sprite.hint(text.level(&level, &whole(funnel.size), &whole(funnel.room(debt))));
    sprite
}

fn forecast(text: Text, funnel: &Funnel, debt: i128, (x, y): (i32, i32), width: i32) -> Sprite {
    let mut sprite = Sprite::new("forecast", x, y);
    let (class, verdict) = match funnel.wait(debt) {
        Some(0) => ("gk-good gk-round", text.would_pass(&whole(funnel.room(debt)))),
        Some(wait) => ("gk-bad gk-round", text.would_wait(&seconds(wait))),
        None => ("gk-bad gk-round", text.would_fail().into()),
    };
    let quantity = funnel.cost / funnel.interval;
    sprite.text(
        "gk-heading gk-start",
        (1, 8),
        if quantity > 1 { text.next_of(&whole(quantity)) } else { text.next().into() },
    );
    sprite.rect(class, (1, 20), (width - 1, 28));
    sprite.text("gk-start gk-bold", (11, 34), clip(&verdict, (width as usize - 16) / 7));
    sprite.hint(format!("{}: {verdict}", text.next()));
    sprite
}

fn reply(text: Text, moment: &Moment, (x, y): (i32, i32), sprites: &mut Vec<Sprite>) {
    let reply = moment.call.filter(|_| moment.is_over).map(|call| call.reply);
    let retry = match reply {
        Some([0, ..]) => text.no_wait(),
        Some([.., -1, _]) => text.no_hope(),
        _ => text.wait(),
    };
    let size = match reply.iter().flatten().map(|part| part.to_string().len()).max() {
        Some(..=5) => "gk-large gk-bold",
        Some(6 | 7) => "gk-bold",
        _ => "gk-small",
    };
    let names = [text.limited(), text.limit(), text.remaining(), text.retry(), text.reset()];
    let meanings = [text.passed(), text.size(), text.room(), retry, text.empty_in()];
    for (at, (name, meaning)) in names.into_iter().zip(meanings).enumerate() {
        let mut sprite = Sprite::new(format!("reply {at}"), x + 1, y + 28 + at as i32 * LINE);
        if at == 0 {
            sprite.text("gk-heading gk-start", (0, -26), text.reply());
        }
        let class = match reply {
            None => "gk-blank gk-dashed gk-round",
            Some([1, ..]) if matches!(at, 0 | 3) => "gk-bad gk-round",
            Some(_) if at == 0 => "gk-good gk-round",
            Some(_) => "gk-blank gk-round",
        };
        sprite.rect(class, (0, -14), (54, 28));
        if let Some(digits) = reply.map(|reply| reply[at].to_string()) {
            sprite.text(size, (27, 0), clip(&digits, 8));
            sprite.hint(format!("{name} = {digits} ({meaning})"));
        }
        sprite.text("gk-start gk-bold", (63, -7), name);
        sprite.text("gk-note gk-start", (63, 7), meaning);
        sprites.push(sprite);
    }
}

/// The same level, laid along the clock.
fn timeline(text: Text, funnel: &Funnel, moment: &Moment, y: i32, width: i32) -> Sprite {
    let (mut sprite, debt) = (Sprite::new("stored", 1, y), funnel::debt(moment.stored, moment.now));
    let full = width - 40;
    let along =
        |debt: i128| (f64::from(full) * debt as f64 / funnel.brim().max(1) as f64).min(f64::from(width - 12)) as i32;
    sprite.line("gk-rule", (0, -4), (width - 2, -4));
    sprite.text("gk-heading gk-start", (0, 10), text.stored());
    sprite.rect("gk-blank", (0, 66), (full, 14));
    sprite.rect("gk-shade-3", (0, 66), (along(debt), 14));
    if let Some((from, to)) = share(funnel, moment) {
        sprite.rect(share_class(moment), (along(from), 66), (along(to) - along(from), 14));
    }
    sprite.arrow("gk-line", &[(0, 60), (0, 80), (width - 3, 80)]);
    sprite.line("gk-line", (full, 62), (full, 84));
    sprite.text("gk-note gk-start", (0, 93), text.now());
    sprite.text("gk-note gk-end", (full + 20, 93), text.brim(&exactly(funnel.brim())));
    let Some(stored) = moment.stored.filter(|_| debt > 0) else {
        sprite.rect("gk-blank gk-dashed gk-round", (0, 23), (150, 24));
        sprite.text("gk-muted", (75, 35), text.nothing());
        sprite.hint(text.nothing_hint());
        return sprite;
    };
    let (x, ahead) = (along(debt), seconds(debt));
    sprite.rect("gk-box gk-round", (0, 23), (150, 24));
    sprite.text("gk-bold", (75, 35), stored.to_string());
    sprite.arrow("gk-coloured", &[(x.clamp(6, 144), 47), (x.clamp(6, 144), 54), (x, 54), (x, 65)]);
    let note = if width < 400 { text.empty(&ahead) } else { format!("{} · {}", text.unit(), text.empty(&ahead)) };
    sprite.text("gk-note gk-start", (158, 35), note);
    sprite.hint(text.stored_hint(stored, &ahead));
    sprite
}
