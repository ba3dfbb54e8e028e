//! Starting a process from a node's files.

use super::records;
use crate::log::Tone;
use crate::{Halt, NodeId, Purpose, World};
use glasskey_engine::{Engine, Error};
use glasskey_language::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Nothing,
    Rdb,
    Aof,
    /// `appendonly` is on and there is no AOF, so the `dump.rdb` that there is was passed over.
    NoAof,
}

/// What a process loaded.
#[derive(Clone, Copy, Default)]
pub struct Start {
    pub source: Source,
    pub keys: u64,
    /// The keys of `dump.rdb` that were left out.
    pub expired: u64,
    /// Those that were run again from the AOF.
    pub commands: usize,
    /// The bytes that were cut from the AOF's end.
    pub torn: usize,
}

strings! {
    empty(node: &str): "{node} has no dump.rdb and appendonly is off, so it starts empty.", "{node} 没有 dump.rdb，appendonly 也未开启，因此以空库启动。";
    no_files(node: &str): "{node} has no files to load, so it starts empty.", "{node} 没有可加载的文件，因此以空库启动。";
    no_aof(node: &str): "{node} starts empty: appendonly is on and there is no AOF, so Redis does not read dump.rdb.", "{node} 以空库启动：appendonly 已开启却没有 AOF，Redis 不会去读 dump.rdb。";
    from_rdb(node: &str, keys: u64): "{node} loads dump.rdb, as appendonly is off in its redis.conf. Keys: {keys}.", "{node} 的 redis.conf 未开启 appendonly，因此加载 dump.rdb，得到 {keys} 个键。";
    expired(count: u64): " Left out as expired: {count}.", "另有 {count} 个键已过期，未加载。";
    from_aof(node: &str, commands: usize, keys: u64): "{node} loads its AOF, as appendonly is on in its redis.conf: the base, then the commands since ({commands}). Keys: {keys}.", "{node} 的 redis.conf 开启了 appendonly，因此加载 AOF：先读基础文件，再重放其后的 {commands} 条命令，得到 {keys} 个键。";
    truncated(node: &str, bytes: usize): "{node}'s AOF ends in the middle of a command. As aof-load-truncated is on, the {bytes}-byte fragment is cut off.", "{node} 的 AOF 在一条命令中间断掉了。由于 aof-load-truncated 已开启，这 {bytes} 字节的残片被截去。";
    torn(node: &str): "{node} refuses to start: its AOF ends in the middle of a command, and aof-load-truncated is off. The lab cuts the fragment off, as redis-check-aof --fix would: start it again.", "{node} 拒绝启动：AOF 在一条命令中间断掉，而 aof-load-truncated 已关闭。实验已像 redis-check-aof --fix 那样截去残片，请再次启动。";
    failed(node: &str, error: &Error): "{node} cannot start: {error}", "{node} 无法启动：{error}";
}

enum Refusal {
    Torn,
    Other(Error),
}

impl Start {
    fn words(&self, node: &str, has_aof: bool, language: Language) -> String {
        let text = Text(language);
        match self.source {
            Source::Nothing if has_aof => text.no_files(node),
            Source::Nothing => text.empty(node),
            Source::NoAof => text.no_aof(node),
            Source::Rdb if self.expired > 0 => text.from_rdb(node, self.keys) + &text.expired(self.expired),
            Source::Rdb => text.from_rdb(node, self.keys),
            Source::Aof => text.from_aof(node, self.commands, self.keys),
        }
    }
}

impl World {
    /// The node stays down if its process refuses to start.
    pub(crate) fn boot(&mut self, id: NodeId) {
        let (seed, name) = (self.random.bits() as u32, self.nodes[id].name.clone());
        if self.nodes[id].purpose == Purpose::Client {
            self.nodes[id].halt = None;
            return;
        }
        let (engine, start) = match self.load(id, seed) {
            Ok(started) => started,
            Err(refusal) => {
                self.nodes[id].halt = Some(Halt::Stop);
                return self.note(Some(id), "load", Tone::Bad, &|language| match &refusal {
                    Refusal::Torn => Text(language).torn(&name),
                    Refusal::Other(error) => Text(language).failed(&name, error),
                });
            }
        };
        let (node, has_aof) = (&mut self.nodes[id], engine.context().settings.durability.append_only);
        (node.halt, node.engine, node.drive.files, node.drive.last_start) =
            (None, Some(engine), Default::default(), start);
        node.drive.starts += 1;
        if node.drive.starts == 1 || node.purpose != Purpose::Server {
            return;
        }
        if start.torn > 0 {
            self.note(Some(id), "truncate", Tone::Warning, &|language| Text(language).truncated(&name, start.torn));
        }
        let tone = if matches!(start.source, Source::Rdb | Source::Aof) { Tone::Plain } else { Tone::Warning };
        self.note(Some(id), "load", tone, &|language| start.words(&name, has_aof, language));
    }

    fn load(&mut self, id: NodeId, seed: u32) -> Result<(Engine, Start), Refusal> {
        let (now, node) = (self.unix_now(), &mut self.nodes[id]);
        let mut engine = node.configured(seed, &node.conf).map_err(Refusal::Other)?;
        let (settings, files) = (&engine.context().settings, &mut node.drive.files);
        let source = match (settings.durability.append_only, files.base.is_empty(), &files.rdb) {
            (true, false, _) => Source::Aof,
            (_, _, None) => Source::Nothing,
            (true, ..) => Source::NoAof,
            (false, ..) => Source::Rdb,
        };
        let mut start = Start { source, ..Start::default() };
        if source == Source::Aof {
            let (len, commands) = records::sound_part(&files.commands);
            (start.commands, start.torn) = (commands, files.commands.len() - len);
            files.commands.truncate(len);
            files.durable = files.durable.min(len);
            node.drive.is_torn = false;
            if start.torn > 0 && settings.number("aof-load-truncated") == 0 {
                return Err(Refusal::Torn);
            }
        }
        start.expired = engine.start_from(files.clone(), now).map_err(Refusal::Other)?.expired;
        start.keys = engine.key_counts().iter().sum();
        Ok((engine, start))
    }
}
