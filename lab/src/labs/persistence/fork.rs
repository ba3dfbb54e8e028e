//! A model of a fork: the data in equal pages, which parent and child share until the parent writes to one.

use super::SERVER;
use super::trail::Write;
use crate::log::Tone;
use crate::{Time, World};
use glasskey_engine::Ctx;
use glasskey_engine::persistence::{History, Task};
use glasskey_language::Language;
use glasskey_language::readable::size;

pub const PAGES: usize = 24;
pub const KEYS_TO_A_PAGE: usize = 8;

strings! {
    by_rule(seconds: i64, changes: i64): "The rule “save {seconds} {changes}” is met: over {seconds} s since the last save, and enough changes.",
        "规则“save {seconds} {changes}”已满足：距上次保存超过 {seconds} 秒，改动次数也够了。";
    by_growth(size: &str): "The AOF has reached {size}: past auto-aof-rewrite-min-size, and grown enough since its last rewrite.",
        "AOF 已达 {size}：超过了 auto-aof-rewrite-min-size，自上次重写以来的增幅也够了。";
    by_switch: "appendonly was turned on, and an AOF begins with the data as it is.", "appendonly 已开启，而 AOF 要从当前的数据开始。";
    saving(keys: usize): "Redis forks a child to write dump.rdb, and goes on serving. Keys: {keys}.", "Redis fork 出子进程去写 dump.rdb（{keys} 个键），自己继续提供服务。";
    rewriting(keys: usize): "Redis forks a child to write a new base, and appends to a new file meanwhile. Keys: {keys}.",
        "Redis fork 出子进程去写新的基础文件（{keys} 个键），其间的写入追加到一个新文件里。";
    saved(size: &str): "The child has synced its file ({size}) and renamed it dump.rdb. It holds the data as of the fork.",
        "子进程已同步文件（{size}）并改名为 dump.rdb，其中是 fork 那一刻的数据。";
    rewritten(before: &str, after: &str): "The new base replaces the old files: the AOF goes from {before} to {after}.", "新的基础文件取代了旧文件：AOF 从 {before} 变为 {after}。";
    copied(copied: usize, pages: usize): "Pages copied: {copied} of {pages}.", "{pages} 页中有 {copied} 页被复制。";
    abandoned: "The child ends with its file unfinished. That was a temporary file, so the old one is untouched.",
        "子进程没写完就结束了。它写的是临时文件，旧文件不受影响。";
}

pub struct Fork {
    pub task: Task,
    pub began: Time,
    pub ends: Time,
    /// When each page was copied.
    pub copies: [Option<Time>; PAGES],
    /// The data's bytes at the fork.
    pub memory: usize,
    /// Of the file that the child writes.
    pub size: usize,
    /// The old AOF's size, so far.
    pub aof_size: usize,
    /// The engine's clock less the world's.
    epoch: Time,
}

/// Keys that are numbered together were made together, and an allocator puts those side by side.
fn page_of(key: &[u8]) -> usize {
    let (stem, digits) =
        key.split_at(key.len() - key.iter().rev().take(6).take_while(|it| it.is_ascii_digit()).count());
    let number = digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
    (stem.iter().fold(0, |page, &byte| (page * 31 + usize::from(byte)) % 1009) + number / KEYS_TO_A_PAGE) % PAGES
}

fn sentences(language: Language, parts: &[&str]) -> String {
    parts.join(language.pick(" ", "")).trim_start().into()
}

/// The size past which the AOF is rewritten unasked.
pub fn rewrite_threshold(cx: &Ctx) -> Option<u64> {
    let settings = &cx.settings.durability;
    let grown = (cx.aof_rewritten_size() as u64).saturating_mul(100 + settings.rewrite_growth) / 100;
    (settings.append_only && settings.rewrite_growth > 0).then_some(grown.max(settings.rewrite_size))
}

impl Fork {
    /// The server's job, if it has one, which is logged with its cause.
    pub fn begun(world: &mut World) -> Option<Self> {
        let (cx, epoch) = (world.nodes[SERVER].context()?, world.unix_now() - world.now);
        let job = cx.disk().job.as_ref()?;
        let (task, keys, aof_size, is_first) = (job.task, job.keys, cx.aof_size(), cx.is_writing_first_aof());
        let is_met = |&[seconds, changes]: &[i64; 2]| {
            cx.now / 1000 - cx.last_save() > seconds && cx.unsaved_changes() >= changes as u64
        };
        let rule = cx.disk().rules.iter().copied().find(is_met);
        let has_grown = rewrite_threshold(cx).is_some_and(|threshold| aof_size as u64 >= threshold);
        let (began, ends, memory) = (job.began - epoch, cx.job_end(job) - epoch, cx.keyspace.memory());
        let fork = Self { task, began, ends, copies: [None; PAGES], memory, size: job.size(), aof_size, epoch };
        world.note(Some(SERVER), "fork", Tone::Plain, &|language| {
            let text = Text(language);
            let cause = match (task, rule) {
                (Task::Save, Some([seconds, changes])) => text.by_rule(seconds, changes),
                (Task::Rewrite, _) if is_first => text.by_switch().into(),
                (Task::Rewrite, _) if has_grown => text.by_growth(&size(aof_size as u64)),
                _ => String::new(),
            };
            sentences(language, &[&cause, &if task == Task::Save { text.saving(keys) } else { text.rewriting(keys) }])
        });
        Some(fork)
    }

    pub fn touch(&mut self, write: &Write, now: Time) {
        for key in write.keys() {
            self.copies[page_of(&key)].get_or_insert(now);
        }
    }

    pub fn copied(&self) -> usize {
        self.copies.iter().flatten().count()
    }

    /// The bytes that the copies take.
    pub fn extra(&self) -> usize {
        self.memory * self.copied() / PAGES
    }

    /// How much of `whole` the child has done.
    pub fn progress(&self, now: Time, whole: usize) -> usize {
        let span = (self.ends - self.began).max(1);
        ((now - self.began).clamp(0, span) * whole as Time / span) as usize
    }

    pub fn is_running(&self, cx: &Ctx) -> bool {
        cx.disk().job.as_ref().is_some_and(|job| (job.task, job.began - self.epoch) == (self.task, self.began))
    }

    pub fn has_succeeded(&self, cx: &Ctx) -> bool {
        let history: &History = if self.task == Task::Save { &cx.disk().saves } else { &cx.disk().rewrites };
        history.failures == 0 && history.last_millis == Some(cx.now - self.epoch - self.began)
    }

    pub fn note_finished(&self, world: &mut World) {
        let after = size(world.nodes[SERVER].context().map_or(0, Ctx::aof_size) as u64);
        world.note(Some(SERVER), if self.task == Task::Save { "save" } else { "rewrite" }, Tone::Good, &|language| {
            let text = Text(language);
            let done = match self.task {
                Task::Save => text.saved(&size(self.size as u64)),
                Task::Rewrite => text.rewritten(&size(self.aof_size as u64), &after),
            };
            sentences(language, &[&done, &text.copied(self.copied(), PAGES)])
        });
    }

    pub fn note_abandoned(&self, world: &mut World) {
        world.note(Some(SERVER), "abandon", Tone::Warning, &|language| Text(language).abandoned().into());
    }
}
