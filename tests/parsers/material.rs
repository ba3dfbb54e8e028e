//! What seeds are made from: the project's fixtures, transcripts and generators.

use crate::server::Server;
use glasskey_engine::random::Random;
use glasskey_protocol::transcript::{self, Action};
use glasskey_tests::differential::samples::recipe;
use std::fs;
use std::path::Path;

/// A longer seed slows every mutation of it.
const LONGEST: usize = 1500;

/// The files with this extension in a folder of the repository.
pub fn files(folder: &str, extension: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no {extension} file");
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

pub fn texts(folder: &str, extension: &str) -> Vec<String> {
    files(folder, extension).into_iter().map(|file| String::from_utf8(file).unwrap()).collect()
}

/// The short paragraphs of every transcript.
pub fn paragraphs() -> Vec<String> {
    let scripts = texts("tests/scripts", "redis");
    scripts
        .iter()
        .flat_map(|script| script.split("\n\n"))
        .filter(|text| text.len() < LONGEST)
        .map(String::from)
        .collect()
}

pub fn commands(paragraph: &str) -> Vec<Vec<Vec<u8>>> {
    let steps = transcript::parse(paragraph).unwrap_or_default().into_iter();
    steps.filter_map(|step| if let Action::Command(words) = step.action { Some(words) } else { None }).collect()
}

/// Each makes `key` in a way that the generator does not.
const RECIPES: &[&str] = &[
    "BF.RESERVE key 0.1 2; BF.MADD key a b c d e",
    "PFADD key a b c",
    "GEOADD key 120.2 23 a 10.7 59.9 b",
    "CONFIG SET list-max-listpack-size 2; DEBUG QUICKLIST-PACKED-THRESHOLD 5; RPUSH key a 1 b 2 plainly c",
    "CONFIG SET zset-max-listpack-entries 0; ZADD key 1 a 1 b 2.5 c",
    "CONFIG SET set-max-listpack-entries 0; SADD key a 1 b",
    "CONFIG SET hash-max-listpack-entries 0; HSET key a 1 b 2",
    "CONFIG SET hash-max-listpack-entries 0; HSET key a 1 b 2 c 3; HEXPIRE key 99 FIELDS 2 a c",
    "HSET key a 1 b 2 c 3; HEXPIRE key 99 FIELDS 2 a c; EXPIRE key 50",
    "CONFIG SET stream-node-max-entries 2; XADD key 1-1 a 1; XADD key 2-1 b 2; XADD key 3-1 a 3; XDEL key 2-1; \
     XGROUP CREATE key g 0; XREADGROUP GROUP g c COUNT 1 STREAMS key >; XADD key IDMP shop first * a 1",
    "XADD key 1-1 a 1; XADD key 2-1 a 2; XGROUP CREATE key g 0; XREADGROUP GROUP g c STREAMS key >; \
     XNACK key g FAIL IDS 1 2-1",
    "XGROUP CREATE key g 0 MKSTREAM",
];

/// Servers that each have one small key, `key`, of every type and encoding between them.
pub fn servers() -> impl Iterator<Item = Server> {
    let spelled = |line: &str| line.split_whitespace().map(Vec::from).collect::<Vec<_>>();
    let written = RECIPES.iter().map(move |recipe| recipe.split(';').map(spelled).collect());
    let generated = (0..80).map(|seed| recipe(&mut Random::new(seed)));
    let is_short = |commands: &Vec<Vec<Vec<u8>>>| commands.concat().concat().len() < LONGEST;
    written.chain(generated).filter(is_short).map(|commands| {
        let mut server = Server::new();
        commands.iter().for_each(|words| _ = server.call(words));
        server
    })
}
