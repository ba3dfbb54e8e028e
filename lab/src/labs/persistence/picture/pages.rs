//! The parent's page table, the child's, and the pages of memory between them.

use super::super::fork::{Fork, PAGES};
use super::{Sheet, bytes, panel};
use crate::map::Point;
use glasskey_engine::persistence::Task;

const GUTTER: i32 = 48;
/// The top of the parent's table, the copies, the pages and the child's table.
const ROWS: [i32; 4] = [28, 52, 80, 112];
const ENTRY: i32 = 9;
const PAGE: i32 = 18;

strings! {
    heading: "Page tables and copy-on-write", "页表与写时复制";
    parent: "parent", "父进程";
    copies: "copies", "副本";
    pages: "pages", "内存页";
    child: "child", "子进程";
    absent: "not running", "未在运行";
    saving(percent: usize): "The child writes dump.rdb: {percent}%", "子进程正在写 dump.rdb：{percent}%";
    rewriting(percent: usize): "The child writes a new base: {percent}%", "子进程正在写新的基础文件：{percent}%";
    copied(copied: usize, pages: usize): "Pages copied for writes: {copied} of {pages}", "因写入而复制的页：{copied} / {pages}";
    extra(extra: &str, percent: usize): "Extra memory: {extra} (+{percent}%)", "额外内存：{extra}（+{percent}%）";
    last: "The last child has exited.", "上一个子进程已退出。";
    idle: "A save or a rewrite forks a child,", "保存或重写会 fork 出子进程，";
    shares: "which shares the parent's pages.", "它与父进程共用这些内存页。";
}

fn cost(text: Text, fork: &Fork) -> [String; 2] {
    [text.copied(fork.copied(), PAGES), text.extra(&bytes(fork.extra()), fork.copied() * 100 / PAGES)]
}

impl Sheet<'_> {
    pub(super) fn pages(&mut self, at: Point, width: i32) {
        let (text, now, fork) = (Text(self.language), self.world.now, self.lab.fork.as_ref());
        let mut sprite = panel("pages", at, width, text.heading());
        let [parent, copies, pages, child] = ROWS;
        let names = [
            (text.parent(), parent + 4),
            (text.copies(), copies + 9),
            (text.pages(), pages + 9),
            (text.child(), child + 4),
        ];
        names.into_iter().for_each(|(name, y)| sprite.text("gk-note gk-start", (0, y), name));
        let pitch = (width - GUTTER + 2) / PAGES as i32;
        let written = fork.map_or(0, |fork| fork.progress(now, PAGES));
        // One path for each class keeps the count of shapes down.
        let mut marks =
            ["gk-thin", "gk-grey", "gk-box", "gk-solid", "gk-lit", "gk-trail"].map(|class| (class, String::new()));
        for page in (0..PAGES).filter(|_| self.cx.is_some()) {
            let (x, across) = (GUTTER + page as i32 * pitch, pitch - 3);
            let cell = |y, height| format!("M{x} {y}h{across}v{height}h-{across}z");
            let pointer = |from, to| format!("M{} {from}V{to}", x + across / 2);
            let copied = fork.and_then(|fork| fork.copies[page]);
            marks[0].1 += &pointer(parent + ENTRY, if copied.is_some() { copies } else { pages });
            marks[1].1 += &cell(parent, ENTRY);
            marks[2].1 += &cell(pages, PAGE);
            if fork.is_some() {
                marks[0].1 += &pointer(pages + PAGE, child);
                marks[if page < written { 3 } else { 1 }].1 += &cell(child, ENTRY);
            }
            if let Some(copied) = copied {
                marks[if now - copied < 3 * super::FLASH { 5 } else { 4 }].1 += &cell(copies, PAGE);
            }
        }
        marks.into_iter().for_each(|(class, path)| sprite.path(class, path));
        let lines = match (fork, &self.lab.last_fork) {
            (Some(fork), _) => {
                let percent = fork.progress(now, 100);
                let doing = if fork.task == Task::Save { text.saving(percent) } else { text.rewriting(percent) };
                [doing].into_iter().chain(cost(text, fork)).collect()
            }
            (None, Some(last)) => [text.last().into()].into_iter().chain(cost(text, last)).collect(),
            (None, None) => vec![text.idle().to_owned(), text.shares().into()],
        };
        for (y, is_absent) in [(parent, self.cx.is_none()), (child, fork.is_none())] {
            if is_absent {
                sprite.rect("gk-thin gk-dashed", (GUTTER, y - 3), (pitch * PAGES as i32 - 3, ENTRY + 6));
                sprite.text("gk-note", (GUTTER + pitch * PAGES as i32 / 2, y + 4), text.absent());
            }
        }
        for (row, line) in (0..).zip(&lines) {
            let class = if fork.is_some() && row == 0 { "gk-note gk-start gk-marked" } else { "gk-note gk-start" };
            sprite.text(class, (0, 139 + 15 * row), line);
        }
        self.outline.push(format!("{}: {}", text.heading(), lines.join(" · ")));
        self.scene.sprites.push(sprite);
    }
}
