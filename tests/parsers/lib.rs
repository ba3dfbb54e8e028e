//! What must hold of each parser, whatever bytes it is given. `tests/fuzz` gives these targets to libFuzzer, and
//! `replay.rs` runs them on their seeds and on what that has found.

pub mod campaign;
mod material;
mod memory;
mod server;
mod targets;
mod values;

// The host is only ever a wasm module, so its store, which does no I/O, is compiled here too.
#[path = "../../web/host/src/growth.rs"]
mod growth;
#[path = "../../web/host/src/store/mod.rs"]
#[allow(dead_code, unused_imports)]
mod store;

use targets::{aof, bloom, chunks, globs, hyperloglog, lessons, lines, links, lua, rdb, resp};

pub struct Target {
    pub name: &'static str,
    check: fn(&[u8]),
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// The most bytes that any input may have allocated at once, besides [`BYTES_PER_BYTE`] for each of its own.
    memory: usize,
}

const BYTES_PER_BYTE: usize = 1000;
const PLAIN: usize = 1 << 20;
/// A few servers at their limit, and the files between them.
const SERVERS: usize = 24 * server::DATA_LIMIT;

pub const TARGETS: &[Target] = &[
    Target { name: "resp", check: resp::check, seeds: resp::seeds, memory: PLAIN },
    Target { name: "lines", check: lines::check, seeds: lines::seeds, memory: SERVERS },
    Target { name: "rdb", check: rdb::check_file, seeds: rdb::files, memory: SERVERS },
    Target { name: "restore", check: rdb::check_payload, seeds: rdb::payloads, memory: SERVERS },
    Target { name: "aof", check: aof::check, seeds: aof::seeds, memory: SERVERS },
    Target { name: "hyperloglog", check: hyperloglog::check, seeds: hyperloglog::seeds, memory: SERVERS },
    Target { name: "bloom", check: bloom::check, seeds: bloom::seeds, memory: SERVERS },
    Target { name: "chunks", check: chunks::check, seeds: chunks::seeds, memory: 4 * SERVERS },
    Target { name: "links", check: links::check, seeds: links::seeds, memory: 4 * SERVERS },
    Target { name: "lessons", check: lessons::check, seeds: lessons::seeds, memory: PLAIN },
    Target { name: "globs", check: globs::check, seeds: globs::seeds, memory: 2 * SERVERS },
    Target { name: "cjson", check: lua::check_cjson, seeds: lua::json, memory: SERVERS },
    Target { name: "cmsgpack", check: lua::check_cmsgpack, seeds: lua::messages, memory: SERVERS },
    Target { name: "struct", check: lua::check_struct, seeds: lua::structs, memory: SERVERS },
];

impl Target {
    pub fn named(name: &str) -> &'static Self {
        TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("there is no target `{name}`"))
    }

    /// Panics if anything is wrong.
    pub fn run(&self, input: &[u8]) {
        let peak = memory::peak(|| (self.check)(input));
        assert!(peak <= self.memory + BYTES_PER_BYTE * input.len(), "{} bytes took {peak} of memory", input.len());
    }
}

/// Stands between the parts of an input that has several. Unlike a length, it survives a change to a part.
const SEPARATOR: &[u8] = b"|~|";

fn parts(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &text[end + SEPARATOR.len()..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// The first so many parts, of which those that are missing are empty.
fn first_parts<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut parts = parts(input);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// Picks among checks that are too slow to make them all of every input.
fn pick(input: &[u8]) -> usize {
    xxhash_rust::xxh32::xxh32(input, 0) as usize
}
