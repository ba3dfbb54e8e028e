//! One row of the diagram: its arrows and their labels.

use super::beats::{Batch, Part};
use super::diagram::{AHEAD, Diagram, FIRST, SECOND};
use super::text::{is_aborted, is_error, key_name, reply};
use crate::Sprite;
use crate::label::{clip_end, columns};
use crate::peer::client_name;
use glasskey_language::readable::number;
use glasskey_protocol::view::TurnKind;

strings! {
    skipped(count: &str): "{count} not drawn", "略去 {count} 条";
    together: "the replies, together", "回复一并返回";
    woken(reply: &str): "woken: {reply}", "被唤醒：{reply}";
    timeout(reply: &str): "timeout: {reply}", "超时：{reply}";
    aborted: "nil: nothing ran", "nil：未执行";
    changed(key: &str): "{key} changed", "{key} 已改变";
    expired(key: &str): "{key} expired", "{key} 已过期";
    left: "disconnects", "断开连接";
}

const GROUND: &str = "gk-ground";

impl Diagram<'_> {
    /// A break in the thread's line, ending at `y`.
    pub fn skipped(&self, sprite: &mut Sprite, x: i32, y: i32, count: u64) {
        sprite.path("gk-line", format!("M{} {}l14 -5m0 4l-14 5", x - 7, y - 8));
        sprite.text("gk-note gk-end gk-halo gk-skipped", (x - 12, y - 8), Text(self.text.0).skipped(&number(count)));
    }

    /// Text on clear ground, from `x` if it fits before the thread.
    fn label(&self, sprite: &mut Sprite, ground: &'static str, class: &'static str, (x, y): (i32, i32), text: &str) {
        let right = self.lanes.thread - 14;
        let most = (right as usize - 4) / 7;
        let text = clip_end(text, if (x + 22 * 7..).contains(&right) { (right - x) as usize / 7 } else { most });
        let width = columns(&text) as i32 * 7;
        let (left, pad) = (x.min(right - width), if ground == GROUND { 0 } else { 2 });
        sprite.rect(ground, (left - 2 - pad, y - 7 - pad), (width + 4 + 2 * pad, 14 + 2 * pad));
        sprite.text(class, (left + width / 2, y), text);
    }

    pub fn row(&self, at: usize, top: i32) -> Sprite {
        let (text, lanes, beat) = (Text(self.text.0), &self.lanes, &self.beats[at]);
        let (turn, is_now, thread) = (beat.turn, at == self.step, lanes.thread);
        let mut sprite = Sprite::new(format!("row {} {}", turn.id, beat.part as u8), 0, top);
        sprite.class = if at > self.step { AHEAD } else { "" };
        let (x, answer) = (lanes.x(turn), reply(text.0, &turn.reply));
        let [there, back] = if is_now { ["gk-trail", "gk-trail gk-dashed"] } else { ["gk-line", "gk-line gk-dashed"] };
        let (said, has_failed) = (if is_now { "gk-marked" } else { "" }, is_error(turn) || is_aborted(turn));
        if beat.not_drawn() > 0 {
            self.skipped(&mut sprite, thread, 0, beat.not_drawn());
        }
        let send_back = |sprite: &mut Sprite, y: i32| {
            sprite.line(back, (thread - 5, y), (x + 8, y));
            sprite.arrow(there, &[(x + 9, y), (x + 6, y)]);
        };
        let replied = if has_failed { "gk-no" } else { "gk-muted" };
        let reply_at = |sprite: &mut Sprite, y: i32, label: &str| {
            if !label.is_empty() {
                self.label(sprite, GROUND, replied, (thread, y - 8), label);
                send_back(sprite, y);
            }
        };
        if beat.is_request() {
            // Those that share a lifeline say who they are.
            let is_other = x == lanes.at(lanes.own.len());
            let who = if is_other { client_name(text.0, &turn.client) + ": " } else { String::new() };
            let mut line = who + &turn.line;
            let room = (thread - x - 32) as usize / 7;
            if beat.batch != Batch::No && room < 22 {
                line = format!("{} → {}", clip_end(&line, 20), clip_end(&answer, 10));
            } else if beat.batch != Batch::No {
                let answer = clip_end(&answer, room / 2);
                line = clip_end(&line, room - columns(&answer));
                self.label(&mut sprite, GROUND, replied, (thread, FIRST - 9), &answer);
            }
            self.label(&mut sprite, GROUND, said, (x + 11, FIRST - 9), &line);
            sprite.arrow(there, &[(x, FIRST), (thread - 6, FIRST)]);
            sprite.dot(if is_now { "gk-lit" } else { "gk-blank" }, (x, FIRST), 3);
        }
        let answer = if is_aborted(turn) { text.aborted().into() } else { answer };
        match (turn.kind, beat.part) {
            (TurnKind::Ran, part) if beat.depth > 0 => {
                let room = (thread as usize - 24 - 14 * beat.depth) / 7;
                let answer =
                    if part == Part::Open { String::new() } else { format!(" → {}", clip_end(&answer, room / 3)) };
                let line = if part == Part::Close { &turn.command.to_uppercase() } else { &turn.line };
                let line = clip_end(line, room - columns(&answer));
                let left = (thread - 400).max(0) + 14 * beat.depth as i32;
                sprite.text(if is_now { "gk-start gk-marked" } else { "gk-start" }, (left, 10), &line);
                let after = left + columns(&line) as i32 * 7;
                sprite.text(if has_failed { "gk-start gk-no" } else { "gk-start gk-muted" }, (after, 10), &answer);
                let end = after + columns(&answer) as i32 * 7 + 8;
                sprite.line("gk-thin gk-dashed", (end.min(thread - 8), 10), (thread - 8, 10));
                sprite.arrow(there, &[(thread + 5, 5), (thread + 14, 5), (thread + 14, 15), (thread + 6, 15)]);
            }
            (_, Part::Open) => {}
            (_, Part::Close) => reply_at(&mut sprite, FIRST, &answer),
            (TurnKind::Ran | TurnKind::Queued | TurnKind::Refused, _) => {
                let class = if turn.kind == TurnKind::Ran { "gk-solid" } else { "gk-blank" };
                let is_broken_off =
                    beat.batch == Batch::Held && self.beats.get(at + 1).is_some_and(|next| next.not_drawn() > 0);
                sprite.rect(class, (thread - 4, FIRST), (8, if is_broken_off { 5 } else { SECOND }));
                match beat.batch {
                    Batch::No => reply_at(&mut sprite, FIRST + SECOND, &answer),
                    Batch::Held => {}
                    Batch::Last => {
                        sprite.text("gk-note gk-end gk-halo", (thread - 14, FIRST + SECOND - 8), text.together());
                        send_back(&mut sprite, FIRST + SECOND);
                    }
                }
            }
            (TurnKind::Blocked, _) => sprite.rect("gk-solid", (thread - 4, FIRST - 3), (8, 6)),
            (TurnKind::Woken, _) => {
                sprite.rect("gk-solid", (thread - 4, 2), (8, FIRST - 2));
                reply_at(&mut sprite, FIRST, &text.woken(&answer));
            }
            (TurnKind::TimedOut, _) => {
                reply_at(&mut sprite, FIRST, &text.timeout(&answer));
                sprite.dot("gk-blank", (thread, FIRST), 7);
                sprite.path("gk-line", format!("M{thread} {}v4h3", FIRST - 4));
            }
            (TurnKind::Released, _) => reply_at(&mut sprite, FIRST, &answer),
            (TurnKind::Broken, _) => {
                let key = turn.key.as_ref().map(key_name).unwrap_or_default();
                let cause = if turn.command == "expired" { text.expired(&key) } else { text.changed(&key) };
                sprite.line("gk-harm gk-dashed", (thread - 5, FIRST), (x - 5, FIRST));
                cross(&mut sprite, "gk-harm gk-cross", (x - 11, FIRST));
                self.label(
                    &mut sprite,
                    "gk-bad gk-round",
                    if is_now { "gk-no gk-bold" } else { "gk-no" },
                    (x + 24, FIRST),
                    &cause,
                );
            }
            (TurnKind::Left, _) => {
                cross(&mut sprite, there, (x, FIRST));
                self.label(&mut sprite, GROUND, if is_now { said } else { "gk-muted" }, (x + 12, FIRST), text.left());
            }
        }
        let parts = [client_name(text.0, &turn.client), turn.line.clone(), answer];
        sprite.hint(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "));
        sprite
    }
}

fn cross(sprite: &mut Sprite, class: &'static str, (x, y): (i32, i32)) {
    sprite.path(class, format!("M{} {}l10 10m0 -10l-10 10", x - 5, y - 5));
}
