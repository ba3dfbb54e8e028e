//! What a script declares about itself, on its first line or when it registers a function.

use crate::error::{Error, Result};
use crate::keyspace::eviction::OUT_OF_MEMORY;
use crate::resp::Args;
use crate::table::Row;
use glasskey_protocol::words;

/// In bit order. The last three matter only to replicas and clusters.
pub const NAMES: &[&str] = &["no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"];
pub const NO_WRITES: u32 = 1;
pub const ALLOW_OOM: u32 = 2;
pub const ALLOW_STALE: u32 = 4;
pub const NO_CLUSTER: u32 = 8;
pub const ALLOW_CROSS_SLOT: u32 = 16;
/// A script with no `#!` line declares nothing, and is judged by each command that it calls.
pub const UNDECLARED: u32 = 1 << 31;

pub fn named(name: &[u8]) -> Option<u32> {
    NAMES.iter().position(|known| known.as_bytes() == name).map(|bit| 1 << bit)
}

/// The `#!` line, and the code from its line break on, so that line numbers stay right.
pub fn split_shebang(source: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = source.iter().position(|&byte| byte == b'\n' || byte == 0)?;
    (source[end] == b'\n').then(|| source.split_at(end))
}

/// An EVAL script's flags and code.
pub fn of_script(source: &[u8]) -> Result<(u32, &[u8])> {
    if !source.starts_with(b"#!") {
        return Ok((UNDECLARED, source));
    }
    let (line, code) = split_shebang(source).ok_or(Error::new("ERR Invalid script shebang"))?;
    let words = words::arguments(line).map_err(|_| Error::new("ERR Invalid engine in script shebang"))?;
    if words[0] != b"#!lua" {
        return Err(Error::join(&[b"ERR Unexpected engine in script shebang: ", &words[0]]));
    }
    let mut flags = 0;
    for option in &words[1..] {
        let names = option.strip_prefix(b"flags=");
        let names = names.ok_or_else(|| Error::join(&[b"ERR Unknown lua shebang option: ", option]))?;
        for name in names.split(|&byte| byte == b',').filter(|_| !names.is_empty()) {
            flags |= named(name).ok_or_else(|| Error::join(&[b"ERR Unexpected flag in script shebang: ", name]))?;
        }
    }
    Ok((flags, code))
}

impl super::Scripts {
    /// The flags of the script or function that `words` run, if they run one.
    pub(crate) fn declared(&self, row: &Row, words: &Args<'_>) -> Option<u32> {
        let word = words.get(1).unwrap_or_default();
        match row.name.trim_end_matches("_ro") {
            "eval" => of_script(word).ok().map(|(flags, _)| flags),
            "evalsha" => self.cache.find(&word.to_ascii_lowercase()).map(|script| script.flags),
            "fcall" => self.functions.find(word).map(|(library, index)| library.functions()[index].flags),
            _ => None,
        }
    }

    /// Whether `words` run a script or a function that declares `no-writes`.
    pub(crate) fn promises_no_writes(&self, row: &Row, words: &Args<'_>) -> bool {
        self.declared(row, words).is_some_and(|flags| flags & NO_WRITES != 0)
    }

    /// Notes whether a client's command finds the server past `maxmemory`, and if so refuses a script that needs room.
    #[inline]
    pub(crate) fn admit(&mut self, full: bool, row: &Row, words: &Args<'_>) -> Result<()> {
        self.full = full;
        if full && self.declared(row, words).is_some_and(needs_room) { Err(OUT_OF_MEMORY) } else { Ok(()) }
    }
}

/// Whether a script with these flags is refused outright past `maxmemory`.
pub(super) fn needs_room(flags: u32) -> bool {
    flags & (UNDECLARED | NO_WRITES | ALLOW_OOM) == 0
}
