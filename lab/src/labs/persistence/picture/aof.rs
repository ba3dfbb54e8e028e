//! The AOF: its parts to scale, the rewrite that will replace them, and the text at its end.

use super::super::fork::rewrite_threshold;
use super::super::trail::is_appending;
use super::{Sheet, bytes, panel};
use crate::map::Point;
use glasskey_drawings::Sprite;
use glasskey_drawings::label::clip_end;
use glasskey_engine::persistence::{FilesView, Task};

const LINES: usize = 6;
const LINE: i32 = 13;
/// How many of a stretch's last bytes are read.
const WINDOW: usize = 600;
const BAR: i32 = 9;

strings! {
    heading: "Append-only file", "AOF 文件";
    line_end: "↵ is CRLF", "↵ 即 CRLF";
    none: "There is none: appendonly is off.", "没有 AOF：appendonly 未开启。";
    parts(base: &str, commands: &str): "base {base} + commands {commands}", "基础 {base} + 命令 {commands}";
    stale: "not being written", "已不再写入";
    rewriting(base: &str, commands: &str): "new: base {base} + commands {commands}", "新文件：基础 {base} + 命令 {commands}";
    rewritten(before: &str, after: &str): "last rewrite: from {before} to {after}", "上次重写：从 {before} 到 {after}";
    threshold(size: &str): "rewritten unasked at {size}", "达到 {size} 时自动重写";
    synced: "on the disk up to here", "到这里已落盘";
    empty: "no commands since the base", "基础文件之后还没有命令";
    torn: "torn", "残缺";
}

/// The last commands of these bytes, one to a line, and whether there are more before them.
fn last_lines(bytes: &[u8], most: usize) -> (Vec<String>, bool) {
    let window = &bytes[bytes.len().saturating_sub(WINDOW)..];
    let text =
        String::from_utf8_lossy(window).replace("\r\n", "↵").replace(char::is_control, "·").replace("↵*", "↵\n*");
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    if window.len() < bytes.len() {
        lines[0].insert(0, '…');
    }
    let hidden = lines.len().saturating_sub(most);
    (lines.split_off(hidden), hidden > 0)
}

/// Parts side by side, with `scale` bytes to the whole width.
fn bar(sprite: &mut Sprite, y: i32, (width, scale): (i32, usize), parts: &[(&'static str, usize)]) {
    let (mut sum, mut left) = (0, 0);
    for &(class, size) in parts.iter().filter(|(_, size)| *size > 0) {
        sum += size as u64;
        let right = ((sum * width as u64 / scale.max(1) as u64) as i32).max(left + 2);
        sprite.rect(class, (left, y), (right - left, BAR));
        left = right;
    }
}

impl Sheet<'_> {
    pub(super) fn aof(&mut self, at: Point, width: i32) {
        let (text, files) = (Text(self.language), self.server.files());
        let mut sprite = panel("aof", at, width, text.heading());
        let rewrite = self.lab.fork.as_ref().zip(self.cx).filter(|(fork, _)| fork.task == Task::Rewrite);
        let since = rewrite.map_or(0, |(_, cx)| (cx.aof_size() - files.base.len()).saturating_sub(cx.aof_cut()));
        let size = files.base.len() + files.commands.len();
        let threshold = self.cx.and_then(rewrite_threshold).and_then(|threshold| usize::try_from(threshold).ok());
        let near = threshold.filter(|&threshold| threshold < 4 * size.max(4_000));
        let sizes = [
            size,
            near.unwrap_or(0),
            self.lab.rewritten.map_or(0, |it| it[0]),
            rewrite.map_or(0, |it| it.0.size + since),
        ];
        let scale = (width - 4, sizes.into_iter().fold(4_000, usize::max));
        let mut first = text.parts(&bytes(files.base.len()), &bytes(files.commands.len()));
        if files.base.is_empty() {
            first = if rewrite.is_some() { String::new() } else { text.none().into() };
        } else if self.cx.is_some_and(|cx| !is_appending(cx)) {
            sprite.text("gk-note gk-end gk-no", (width, 7), text.stale());
        } else {
            sprite.text("gk-note gk-end", (width, 7), text.line_end());
        }
        sprite.text("gk-note gk-start", (0, 29), &first);
        let parts = [("gk-grey", files.base.len()), ("gk-good", files.durable), ("gk-box", files.cached())];
        bar(&mut sprite, 38, scale, &parts);
        if let Some(threshold) = near {
            let x = (threshold as u64 * scale.0 as u64 / scale.1 as u64) as i32;
            sprite.line("gk-line", (x, 35), (x, 50));
        }
        let second = match (rewrite, self.lab.rewritten, threshold) {
            (Some((fork, _)), ..) => {
                let written = fork.progress(self.world.now, fork.size);
                bar(
                    &mut sprite,
                    67,
                    scale,
                    &[
                        ("gk-lit", written),
                        ("gk-thin gk-dashed", fork.size - written),
                        ("gk-good", since.saturating_sub(files.cached())),
                        ("gk-box", files.cached()),
                    ],
                );
                text.rewriting(&bytes(written), &bytes(since))
            }
            (_, Some([before, after]), _) => {
                bar(&mut sprite, 67, scale, &[("gk-grey", after), ("gk-thin gk-dashed", before.saturating_sub(after))]);
                text.rewritten(&bytes(before), &bytes(after))
            }
            (.., Some(threshold)) => text.threshold(&bytes(threshold)),
            _ => String::new(),
        };
        sprite.text(
            if rewrite.is_some() { "gk-note gk-start gk-marked" } else { "gk-note gk-start" },
            (0, 58),
            &second,
        );
        self.outline.push(format!("{}: {first} {second}", text.heading()));
        if !files.base.is_empty() {
            self.tail(&mut sprite, files, width);
        }
        self.scene.sprites.push(sprite);
    }

    fn tail(&mut self, sprite: &mut Sprite, files: FilesView<'_>, width: i32) {
        let (text, top) = (Text(self.language), 84);
        let (durable, cached) = files.commands.split_at(files.durable);
        let (mut cached, has_more) = last_lines(cached, LINES - 1);
        if has_more {
            cached[0] = "⋮".into();
        }
        let (durable, _) = last_lines(durable, LINES - cached.len());
        sprite.rect("gk-band", (0, top), (width, LINE * (LINES as i32 + 1) + 2));
        if files.commands.is_empty() {
            return sprite.text("gk-note gk-start", (6, top + 9), text.empty());
        }
        let is_torn = self.cx.is_none() && self.server.drive.is_torn;
        let lines = durable.iter().map(Some).chain([None]).chain(cached.iter().map(Some));
        for (row, line) in lines.enumerate() {
            let y = top + 7 + LINE * row as i32;
            let Some(line) = line else {
                sprite.line("gk-synced", (4, y), (width - 132, y));
                sprite.text("gk-note gk-end gk-yes", (width - 4, y), text.synced());
                self.outline.push(text.synced().into());
                continue;
            };
            let class = match row + 1 {
                last if last == durable.len() && is_torn => {
                    sprite.text("gk-note gk-end gk-no", (width - 4, y), text.torn());
                    "gk-small gk-start gk-no"
                }
                row if row > durable.len() => "gk-small gk-start gk-ink",
                _ => "gk-small gk-start",
            };
            let line = clip_end(line, (width as usize - 12) / 6);
            self.outline.push(line.clone());
            sprite.text(class, (6, y), line);
        }
    }
}
