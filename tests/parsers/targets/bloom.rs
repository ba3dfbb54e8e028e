//! What BF.LOADCHUNK takes: a header, then in turn an iterator and a chunk.

use crate::server::{Server, is_error};
use crate::{SEPARATOR, parts, pick, values};
use glasskey_protocol::resp::Value;

pub fn check(input: &[u8]) {
    let (mut server, parts) = (Server::new(), parts(input).collect::<Vec<_>>());
    if is_error(&server.ask("BF.LOADCHUNK key 1 $", &parts[..1])) {
        return assert_eq!(server.ask("EXISTS key", &[]), Value::Integer(0));
    }
    // A large filter is no different, only slower to compare.
    if server.engine.data_size() > 4000 {
        server.ask("BF.MADD key a b c", &[]);
        return;
    }
    values::check_saving(&mut server, |server| {
        parts[1..].as_chunks::<2>().0.iter().for_each(|pair| _ = server.ask("BF.LOADCHUNK key $ $", pair));
        for item in [b"a", b"b", b"c"] {
            if !is_error(&server.ask("BF.ADD key $", &[item])) {
                assert_eq!(server.ask("BF.EXISTS key $", &[item]), Value::Integer(1), "an item was lost");
            }
        }
    });
    if server.engine.data_size() <= 4000 {
        for [iterator, chunk] in dump(&mut server) {
            assert!(!is_error(&server.ask("BF.LOADCHUNK copy $ $", &[&iterator, &chunk])));
        }
        assert_eq!(server.ask("DUMP copy", &[]), server.ask("DUMP key", &[]));
        values::check(&mut server, pick(input));
    }
}

/// Each iterator and chunk of `key`.
fn dump(server: &mut Server) -> Vec<[Vec<u8>; 2]> {
    let mut chunks: Vec<[Vec<u8>; 2]> = Vec::new();
    while let [Value::Integer(next @ 1..), Value::Bulk(chunk)] =
        server.ask("BF.SCANDUMP key $", &[chunks.last().map_or(b"0", |[iterator, _]| iterator)]).items()
    {
        chunks.push([next.to_string().into(), chunk.clone()]);
    }
    chunks
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |reserve| {
        let mut server = Server::new();
        server.ask(reserve, &[]);
        server.ask("BF.MADD key p q r s t u", &[]);
        dump(&mut server).concat()[1..].join(SEPARATOR)
    };
    ["BF.RESERVE key 0.1 2", "BF.RESERVE key 0.001 1 EXPANSION 5", "BF.RESERVE key 0.5 9 NONSCALING"].map(seed).into()
}
