//! Gauges: how near a key is to the limits of its encoding, and a safe way to cross one.

use crate::{Command, Scene, Sprite, command};
use glasskey_language::Language;
use glasskey_language::readable::number;
use glasskey_protocol::drawing::packed::{Limit, Measure};

strings! {
    count(used: &str, most: &str): "{used} of {most}", "{used} / {most}";
    longest(used: &str, most: &str): "longest {used} of {most} B", "最长 {used} / {most} B";
    size(used: &str, most: &str): "{used} of {most} B", "{used} / {most} B";
    hint(setting: &str, value: i64): "{setting} is {value}.", "{setting} 的值是 {value}。";
}

pub fn reading(language: Language, limit: &Limit) -> String {
    let (text, used, most) = (Text(language), number(limit.used), number(limit.most));
    match limit.measure {
        Measure::Count => text.count(&used, &most),
        Measure::Longest => text.longest(&used, &most),
        Measure::Size => text.size(&used, &most),
    }
}

pub fn lines(language: Language, limits: &[Limit]) -> impl Iterator<Item = String> {
    limits.iter().map(move |limit| [&limit.setting, ": ", &reading(language, limit)].concat())
}

/// A track, filled as far as `used` is of `most`. Anything at all shows.
pub fn bar(sprite: &mut Sprite, at: (i32, i32), (width, height): (i32, i32), used: u64, most: u64) {
    let filled = if used < most { (used as f64 / most as f64 * f64::from(width)) as i32 } else { width };
    sprite.rect("gk-blank", at, (width, height));
    if used > 0 {
        sprite.rect("gk-solid", at, (filled.max(1), height));
    }
}

/// Adds a gauge for each limit, under a heading, to the foot of the scene.
pub fn draw(scene: &mut Scene, language: Language, heading: &str, limits: &[Limit]) {
    let mut title = Sprite::new("gauges", 4, scene.height + 4);
    title.line("gk-rule", (0, 0), (scene.width - 8, 0));
    title.text("gk-heading gk-start", (0, 14), heading);
    scene.sprites.push(title);
    let across = if scene.width >= 620 { limits.len().max(1) as i32 } else { 1 };
    let (width, top) = ((scene.width + 16) / across - 24, scene.height + 30);
    for (nth, limit) in (0..).zip(limits) {
        let mut gauge = Sprite::new(format!("gauge {nth}"), 4 + nth % across * (width + 24), top + nth / across * 30);
        gauge.text("gk-small gk-start", (0, 6), &limit.setting);
        gauge.text("gk-note gk-end", (width, 6), reading(language, limit));
        bar(&mut gauge, (0, 15), (width, 7), limit.used, limit.most);
        gauge.hint(Text(language).hint(&limit.setting, limit.value));
        scene.height = gauge.y + 28;
        scene.sprites.push(gauge);
    }
}

/// Lowers a limit for the length of one command, which changes no data.
pub fn crossing(limit: &Limit, lowered: u32, touch: Command) -> Vec<Command> {
    let set = |value: i64| command(&[&"CONFIG", &"SET", &limit.setting, &value.to_string()]);
    vec![set(lowered.into()), touch, set(limit.value)]
}
