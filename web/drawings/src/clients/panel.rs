//! Under the diagram: the queues and the watches as they stand at a step.

use super::beats::Beat;
use super::diagram::{BROKEN, HOLDS, QUEUEING, WAITING};
use super::text::key_name;
use crate::Sprite;
use crate::label::{clip, clip_end, columns};
use crate::peer::client_name;
use glasskey_language::Language;
use glasskey_language::readable::number;
use glasskey_protocol::view::TurnKind;

strings! {
    blocked_on: "blocked on", "阻塞于";
    queue_of: "MULTI queue of", "MULTI 队列";
    watch_of: "WATCH of", "WATCH";
    broken_watch_of: "broken WATCH of", "已失效的 WATCH";
    empty: "empty", "空";
    in_all(count: &str): "{count} in all", "共 {count} 个";
    idle: "No client is watching, queueing or blocked.", "没有客户端在监视、排队或阻塞。";
}

const MOST_LINES: usize = 4;
const PITCH: i32 = 33;
const PADDING: i32 = 7;

/// A queue, or a client's watched keys.
struct Line {
    key: String,
    kind: &'static str,
    subject: String,
    class: &'static str,
    /// The first few, each with a key of its own, and how many there are.
    items: Vec<(String, String)>,
    len: u32,
}

fn lines(language: Language, beats: &[Beat], step: usize) -> Vec<Line> {
    let (text, beat) = (Text(language), &beats[step]);
    let mut lines = Vec::new();
    for (at, queue) in beat.queues.iter().enumerate() {
        let db = if queue.db == 0 { String::new() } else { format!("[{}] ", queue.db) };
        let items = queue.first.iter().map(|peer| (peer.id.to_string(), client_name(language, peer))).collect();
        let (key, subject) = (format!("queue {at}"), db + &key_name(&queue.key));
        lines.push(Line { key, kind: text.blocked_on(), subject, class: WAITING, items, len: queue.len });
    }
    for turn in &beat.engaged {
        let (id, stance, subject) = (turn.client.id, &turn.stance, client_name(language, &turn.client));
        if stance.watches > 0 {
            let (kind, class) =
                if stance.is_broken { (text.broken_watch_of(), BROKEN) } else { (text.watch_of(), HOLDS) };
            let items = stance.watched.iter().enumerate().map(|(at, key)| (at.to_string(), key_name(key))).collect();
            lines.push(Line {
                key: format!("watch {id}"),
                kind,
                subject: subject.clone(),
                class,
                items,
                len: stance.watches,
            });
        }
        if let Some(len) = stance.queued {
            let own = beats[..=step].iter().map(|beat| beat.turn).filter(|turn| turn.client.id == id);
            let mut items = Vec::new();
            for turn in own {
                match turn.stance.queued {
                    Some(0) => items.clear(),
                    Some(place) if turn.kind == TurnKind::Queued && place as usize == items.len() + 1 => {
                        items.push((place.to_string(), turn.line.clone()));
                    }
                    _ => {}
                }
            }
            lines.push(Line {
                key: format!("multi {id}"),
                kind: text.queue_of(),
                subject,
                class: QUEUEING,
                items,
                len,
            });
        }
    }
    lines
}

/// Enough for the fullest step.
pub fn height(beats: &[Beat]) -> i32 {
    let count = |beat: &Beat| {
        let own =
            beat.engaged.iter().map(|turn| usize::from(turn.stance.watches > 0) + turn.stance.queued.iter().len());
        beat.queues.len() + own.sum::<usize>()
    };
    match beats.iter().map(count).max().unwrap_or(0).min(MOST_LINES) {
        0 => 0,
        count => count as i32 * PITCH + PADDING,
    }
}

pub fn draw(language: Language, beats: &[Beat], step: usize, (top, width): (i32, i32), sprites: &mut Vec<Sprite>) {
    let (text, lines) = (Text(language), lines(language, beats, step));
    let mut ground = Sprite::new("panel", 0, top);
    ground.line("gk-rule", (0, 0), (width, 0));
    if lines.is_empty() {
        ground.text("gk-note", (width / 2, height(beats) / 2), text.idle());
    }
    sprites.push(ground);
    let left = (width / 4).clamp(98, 150);
    for (row, line) in lines.iter().take(MOST_LINES).enumerate() {
        let y = top + PADDING + row as i32 * PITCH + PITCH / 2;
        let mut head = Sprite::new(&line.key, 2, y);
        head.text("gk-note gk-start", (0, -7), line.kind);
        head.text("gk-start gk-bold", (0, 7), clip(&line.subject, (left as usize - 8) / 7));
        head.hint(describe(line));
        let (mut x, mut drawn) = (left, 0);
        let widest = ((width - left - 34) / line.items.len().max(1) as i32 / 7 - 2).clamp(9, 40) as usize;
        for (key, item) in &line.items {
            let label = if line.class == QUEUEING { clip_end(item, widest) } else { clip(item, widest) };
            let size = columns(&label) as i32 * 7 + 10;
            if x + size > width - if drawn + 1 < line.len { 30 } else { 1 } {
                break;
            }
            let mut chip = Sprite::new(format!("{} {key}", line.key), x, y);
            chip.rect(line.class, (0, -11), (size, 22));
            chip.text("gk-item", (size / 2, 0), label);
            chip.hint(item);
            sprites.push(chip);
            (x, drawn) = (x + size + 4, drawn + 1);
        }
        if drawn < line.len || line.len == 0 {
            let rest = match (line.len, drawn) {
                (0, _) => text.empty().into(),
                (len, 0) => text.in_all(&number(len)),
                (len, _) => format!("+{}", number(len - drawn)),
            };
            head.text("gk-note gk-start", (x, 0), rest);
        }
        sprites.push(head);
    }
}

fn describe(line: &Line) -> String {
    let items: Vec<&str> = line.items.iter().map(|(_, item)| item.as_str()).collect();
    format!("{} {} ({}): {}", line.kind, line.subject, number(line.len), items.join(", "))
}

pub fn outline(language: Language, beats: &[Beat], step: usize) -> Vec<String> {
    lines(language, beats, step).iter().map(describe).collect()
}
