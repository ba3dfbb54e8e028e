//! Any string, taken for a HyperLogLog. A dense one is repeated to its full size, which few inputs would have.

use crate::server::{Server, is_error};
use crate::{pick, values};
use glasskey_engine::types::hyperloglog::{DENSE_SIZE, HEADER};
use glasskey_protocol::drawing::DrawingQuery;
use glasskey_protocol::resp::Value;

pub fn check(input: &[u8]) {
    let mut string = input.to_vec();
    if input.starts_with(b"HYLL\0") && input.len() > HEADER {
        string.extend(input[HEADER..].iter().cycle().take(DENSE_SIZE.saturating_sub(input.len())));
    }
    let (mut server, pick) = (Server::new(), pick(input));
    server.ask("MSET key $ other $", &[&string]);
    // A count of several keys does not trust the cached one.
    let count = server.ask("PFCOUNT key missing", &[]);
    let element = (pick >> 8).to_string();
    let added = |server: &mut Server, key: &[u8]| server.ask("PFADD $ a b $", &[key, element.as_bytes()]);
    match pick % 8 {
        0 => values::show(
            &mut server,
            DrawingQuery { key: Some(b"key".to_vec().into()), room: 520, ..Default::default() },
        ),
        1 => values::check_saving(&mut server, |server| {
            added(server, b"key");
            server.ask("PFCOUNT key", &[]);
            server.ask("PFDEBUG TODENSE other", &[]);
        }),
        2 if !is_error(&server.ask("PFMERGE union key", &[])) && string[4] == 0 => {
            assert_eq!(server.ask("PFCOUNT union missing", &[]), count, "a copy counts differently");
        }
        _ => {
            server.ask("PFDEBUG DECODE key", &[]);
            let is_dense = !is_error(&server.ask("PFDEBUG TODENSE other", &[]));
            let replies = [added(&mut server, b"key"), added(&mut server, b"other")];
            if is_dense && !is_error(&count) {
                assert_eq!(replies[0], replies[1], "the encodings disagree");
                assert_eq!(server.ask("PFCOUNT key missing", &[]), server.ask("PFCOUNT other missing", &[]));
                assert_eq!(added(&mut server, b"key"), Value::Integer(0), "an element was lost");
            }
            server.ask("PFCOUNT key", &[]);
            server.ask("PFMERGE key other", &[]);
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut server = Server::new();
    let mut seeds = vec![b"HYLL\0\0\0\0\0\0\0\0\0\0\0\x80\x41\x10\x04".to_vec()];
    for count in 0..1200u32 {
        server.ask("PFADD key $", &[count.to_string().as_bytes()]);
        if count.is_power_of_two() {
            seeds.push(server.ask("GET key", &[]).bytes().unwrap().into());
        }
    }
    seeds
}
