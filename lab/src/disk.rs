//! A node's files, which outlive its process.
//!
//! While the process runs its engine holds them, so that INFO, WAITAOF and a crash all go by one count of what is
//! synced. When it ends they pass to the [`Drive`].
//!
//! ```text
//! the AOF's commands   ▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓░░░░░░░░░
//!                      on the disk         ▲ in the system's cache: a kill keeps these, a power cut does not
//!                                       durable
//! ```

mod conf;
pub mod records;
mod start;
#[cfg(test)]
mod tests;

pub use start::{Source, Start};

use crate::log::Tone;
use crate::{Halt, Node, NodeId, Time, World};
use glasskey_engine::Engine;
use glasskey_engine::persistence::{Files, FilesView};
use glasskey_engine::resp::Request;

/// How long the system leaves written data in its cache, as Linux does by default.
pub const WRITE_BACK: Time = 30_000;

strings! {
    saved(node: &str, keys: u64): "{node} saves dump.rdb before it exits. Keys in it: {keys}.", "{node} 在退出前保存了 dump.rdb，其中有 {keys} 个键。";
    synced(node: &str): "{node} syncs its AOF before it exits, so all of it is on the disk.", "{node} 在退出前同步了 AOF，其内容已全部落盘。";
    cache_lost(node: &str, bytes: usize): "The last {bytes} bytes of {node}'s AOF were only in the OS cache, and are gone.", "{node} 的 AOF 最后 {bytes} 字节只在操作系统缓存里，已经丢失。";
}

#[derive(Default)]
pub struct Drive {
    /// While no process has them.
    files: Files,
    /// When the system will write out its cache, if that holds anything.
    pub write_back_at: Option<Time>,
    /// The last power cut left part of a command at the AOF's end.
    pub is_torn: bool,
    /// How many times a process has started.
    pub starts: u32,
    /// What the last of them found.
    pub last_start: Start,
    /// The `user` lines of its redis.conf.
    users: Vec<Request>,
    /// A process that ends leaves its [`remains`](Self::remains).
    pub is_watched: bool,
    /// For the lab to take, and compare with what the next process loads.
    pub remains: Option<Box<Engine>>,
}

impl Node {
    /// Whether it is up or down.
    pub fn files(&self) -> FilesView<'_> {
        self.context().map_or(self.drive.files.view(), |cx| cx.files())
    }

    /// Follows whatever the engine has just done.
    pub(crate) fn tend_files(&mut self, now: Time) {
        let is_dirty = self.files().cached() > 0;
        self.drive.write_back_at = is_dirty.then(|| self.drive.write_back_at.unwrap_or(now + WRITE_BACK));
        if let Some(configuration) = self.engine.as_mut().and_then(Engine::take_configuration) {
            self.rewrite_conf(&configuration.settings);
            self.drive.users = configuration.users;
        }
    }

    pub(crate) fn write_back(&mut self, now: Time) {
        if self.drive.write_back_at.take_if(|due| *due <= now).is_some() {
            match &mut self.engine {
                Some(engine) => engine.context_mut().write_back_aof(),
                None => self.drive.files.durable = self.drive.files.commands.len(),
            }
        }
    }
}

impl World {
    /// The node is going down, or is down and loses its power.
    pub(crate) fn leave_files(&mut self, id: NodeId, halt: Halt) {
        let node = &mut self.nodes[id];
        let name = node.name.clone();
        if let Some(engine) = &node.engine {
            let (cx, keys) = (engine.context(), engine.key_counts().iter().sum());
            node.drive.files = cx.files().to_files();
            let has_aof = cx.settings.durability.append_only && !cx.is_writing_first_aof();
            let has_saved = cx.disk().has_saved_to_exit;
            if halt == Halt::Stop && has_aof {
                self.note(Some(id), "fsync", Tone::Plain, &|language| Text(language).synced(&name));
            }
            if halt == Halt::Stop && has_saved {
                self.note(Some(id), "save", Tone::Plain, &|language| Text(language).saved(&name, keys));
            }
        }
        let drive = &mut self.nodes[id].drive;
        let cached = &drive.files.commands[drive.files.durable..];
        if halt == Halt::PowerCut && !cached.is_empty() {
            // Half of the time the disk had begun on the next command.
            let first = records::each(cached).next().map_or(0, |record| record.span.end);
            let torn = Some(self.random.below(2 * first.max(1))).filter(|&torn| torn < first).unwrap_or(0);
            let lost = cached.len() - torn;
            drive.files.durable += torn;
            drive.files.commands.truncate(drive.files.durable);
            (drive.write_back_at, drive.is_torn) = (None, torn > 0);
            self.note(Some(id), "cache-lost", Tone::Bad, &|language| Text(language).cache_lost(&name, lost));
        }
    }
}
