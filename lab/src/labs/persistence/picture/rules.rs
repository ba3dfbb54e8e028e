//! The `save` rules, each counting toward its trigger, and the snapshot that they last made.

use super::{Sheet, bytes, gauge, panel};
use crate::map::Point;
use glasskey_drawings::label::clip_end;
use glasskey_engine::persistence::Task;

const MOST_RULES: usize = 3;

strings! {
    heading: "Snapshots", "快照";
    seconds(gone: &str, needed: &str): "{gone} / {needed} s", "{gone} / {needed} 秒";
    changes(made: &str, needed: &str): "{made} / {needed} changes", "{made} / {needed} 次改动";
    both: "A rule needs both bars full.", "两条都满，规则才触发。";
    more(count: usize): "more rules: {count}", "另有 {count} 条规则";
    no_rules: "No save rules.", "没有 save 规则。";
    down: "No process is counting.", "没有进程在计数。";
    no_file: "no file yet", "还没有这个文件";
    age(seconds: i64): "last save {seconds} s ago", "上次保存在 {seconds} 秒前";
    writing(percent: usize): "a new one is {percent}% written", "新文件已写 {percent}%";
}

impl Sheet<'_> {
    pub(super) fn rules(&mut self, at: Point, width: i32) {
        let (text, now) = (Text(self.language), self.world.unix_now());
        let mut sprite = panel("rules", at, width, text.heading());
        let (first, second) = (width * 2 / 5 - 6, width * 3 / 5);
        if let Some(cx) = self.cx {
            let (rules, gone, made) = (&cx.disk().rules, now - cx.last_save() * 1000, cx.unsaved_changes());
            for (row, &[seconds, changes]) in (0..).zip(rules.iter().take(MOST_RULES)) {
                let (y, name) = (30 + 38 * row, format!("save {seconds} {changes}"));
                let shown = |count: i64| if count < 100_000 { count.to_string() } else { "…".into() };
                let time = text.seconds(&shown((gone / 1000).min(seconds)), &shown(seconds));
                let dirt = text.changes(&shown((made as i64).min(changes)), &shown(changes));
                sprite.text("gk-small gk-start", (0, y), clip_end(&name, width as usize / 6));
                // Redis counts whole seconds, and waits for more than the rule's.
                gauge(&mut sprite, (0, y + 8), first, [gone, seconds.saturating_add(1).saturating_mul(1000)]);
                gauge(&mut sprite, (width - second, y + 8), second, [made as i64, changes]);
                sprite.text("gk-note gk-start", (0, y + 21), &time);
                sprite.text("gk-note gk-start", (width - second, y + 21), &dirt);
                self.outline.push(format!("{name}: {time}, {dirt}"));
            }
            match rules.len() {
                0 => sprite.text("gk-note gk-start", (0, 30), text.no_rules()),
                shown @ ..MOST_RULES => sprite.text("gk-note gk-start", (0, 32 + 38 * shown as i32), text.both()),
                MOST_RULES => {}
                count => sprite.text("gk-note gk-end", (width, 7), text.more(count - MOST_RULES)),
            }
        } else {
            sprite.text("gk-note gk-start", (0, 30), text.down());
        }
        let file = self.server.files().rdb;
        let saving = self.lab.fork.as_ref().filter(|fork| fork.task == Task::Save);
        let state = match (saving, file, self.cx) {
            (Some(fork), ..) => text.writing(fork.progress(self.world.now, 100)),
            (_, None, _) => text.no_file().into(),
            (.., Some(cx)) if cx.stats.durability.saves > 0 => text.age(now / 1000 - cx.last_save()),
            _ => String::new(),
        };
        let size = file.map(|file| bytes(file.len())).unwrap_or_default();
        sprite.rect(if file.is_some() { "gk-good" } else { "gk-thin gk-dashed" }, (0, 142), (width, 34));
        sprite.text("gk-small gk-start gk-bold", (7, 152), "dump.rdb");
        sprite.text("gk-small gk-end", (width - 7, 152), &size);
        sprite.text(if saving.is_some() { "gk-note gk-start gk-marked" } else { "gk-note gk-start" }, (7, 166), &state);
        self.outline.push(format!("dump.rdb: {size} {state}"));
        self.scene.sprites.push(sprite);
    }
}
