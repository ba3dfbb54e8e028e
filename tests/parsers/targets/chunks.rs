//! A saved workspace. Each part of an input is a chunk without its checksum, which is added: a wrong one if the top bit
//! of the chunk's flags is set.

use crate::server::{NOW, Server};
use crate::store::{Chunk, KEEPSAKES, Key, Loaded, Loader, keepsakes};
use crate::{SEPARATOR, material, parts, pick, values};
use glasskey_protocol::history::Travel;
use std::collections::BTreeMap;
use xxhash_rust::xxh32::xxh32;

const GARBLED: u8 = 0x80;

fn sealed(body: &[u8]) -> Option<Chunk> {
    let key = Key::from_le_bytes(*body.get(2..)?.first_chunk()?) % (1 << 53);
    Some((key, [body, &xxh32(body, (body[1] & GARBLED).into()).to_le_bytes()].concat()))
}

pub fn check(input: &[u8]) {
    let store: BTreeMap<_, _> = parts(input).filter_map(sealed).collect();
    let (mut server, mut loader, mut is_touched) = (Server::new(), Loader::new(false), false);
    let loaded = (0..100 + 10 * store.len()).find_map(|_| {
        let transaction = loader.next();
        is_touched |= !transaction.put.is_empty() || !transaction.delete.is_empty();
        let (keys, limit) = transaction.read.clone().unwrap_or_default();
        let chunks = store.iter().filter(|(key, _)| keys.contains(key)).take(limit as usize);
        loader.completed(Ok(chunks.map(|(key, chunk)| (*key, chunk.clone())).collect()), &mut server.engine, NOW)
    });
    assert!(!is_touched, "loading changed the store");
    match loaded.expect("loading does not end") {
        Loaded::Failed(_) => return,
        Loaded::Damaged(damage, _) => assert!(!damage.flaws.is_empty()),
        Loaded::Sound(_) => {
            let kept: Vec<_> = store.into_iter().filter(|(key, _)| KEEPSAKES.contains(key)).collect();
            server
                .engine
                .keep_history([keepsakes::UNDO, keepsakes::REDO].map(|slot| keepsakes::parse(slot, &kept)), NOW);
            server.engine.history(true);
            _ = server.engine.travel([Travel::Undo, Travel::Present][pick(input) % 2], NOW);
        }
    }
    server.unlock();
    server.engine.tick(NOW);
    values::check(&mut server, pick(input) / 2);
}

/// Splits off a chunk that follows its length.
fn next_body<'a>(rest: &mut &'a [u8], has_key: bool) -> Option<&'a [u8]> {
    let (length, after) = rest.get(if has_key { 8 } else { 0 }..)?.split_first_chunk()?;
    let chunk;
    (chunk, *rest) = after.split_at(u32::from_le_bytes(*length) as usize);
    Some(&chunk[..chunk.len() - 4])
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut stores: Vec<Vec<Vec<u8>>> = Vec::new();
    for (index, file) in material::files("web/host/fixtures", "bin").iter().enumerate() {
        let mut rest = &file[..];
        stores.push(std::iter::from_fn(|| next_body(&mut rest, index == 0).map(Vec::from)).collect());
    }
    for mut server in material::servers() {
        let (mut store, mut loader) = (BTreeMap::new(), Loader::new(true));
        let Some(Loaded::Sound(mut writer)) = loader.completed(Ok(Vec::new()), &mut Server::new().engine, NOW) else {
            panic!("an empty store does not open")
        };
        for line in ["PING", "COPY key other", "EXPIRE other 9"] {
            server.ask(line, &[]);
            while let Some((transaction, _)) = writer.next(&mut server.engine, NOW) {
                store.retain(|key, _| !transaction.delete.iter().any(|keys| keys.contains(key)));
                store.extend(transaction.put.iter().filter(|(_, chunk)| chunk.len() < 4000).cloned());
                writer.completed(Ok(Vec::new()), &mut server.engine, NOW);
            }
        }
        stores.push(store.values().map(|chunk: &Vec<u8>| chunk[..chunk.len() - 4].into()).collect());
    }
    let garble = |(index, store): (usize, &Vec<Vec<u8>>)| {
        let mut store = store.clone();
        let which = index % store.len();
        store[which][1] |= GARBLED;
        store
    };
    let garbled: Vec<_> = stores.iter().enumerate().map(garble).collect();
    stores.iter().chain(&garbled).map(|store| store.join(SEPARATOR)).collect()
}
