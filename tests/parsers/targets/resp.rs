//! RESP, read as requests and as replies.

use crate::server::Server;
use crate::{material, pick};
use glasskey_engine::resp::{Parsed, Parser};
use glasskey_protocol::format::{self, ALL_ROWS, Escapes, Options};
use glasskey_protocol::resp::{self, Reader};

pub fn check(input: &[u8]) {
    let whole = requests(input, usize::MAX);
    assert_eq!(requests(input, 1 + pick(input) % 7), whole, "it matters how the bytes arrive");
    let (mut again, commands) = (Vec::new(), whole.0);
    commands.iter().for_each(|words| resp::encode_command(words, &mut again));
    assert_eq!(requests(&again, usize::MAX), (commands, None));
    reply(input);
}

/// The commands, and the error that ended them, when the bytes arrive so many at a time.
fn requests(input: &[u8], piece: usize) -> (Vec<Vec<Vec<u8>>>, Option<String>) {
    let (mut parser, mut commands, mut start, mut end) = (Parser::default(), Vec::new(), 0, 0);
    loop {
        match parser.parse(&input[start..end], 512 << 20) {
            Ok(Parsed::Command(words, length)) => {
                assert!(length > 0);
                commands.push(words.map(Vec::from).collect());
                start += length;
            }
            Ok(Parsed::Partial) if end == input.len() => return (commands, None),
            Ok(Parsed::Partial) => end = input.len().min(end.saturating_add(piece)),
            Err(error) => return (commands, Some(error.to_string())),
        }
    }
}

fn reply(input: &[u8]) {
    let pick = pick(input);
    let options = Options { escapes: [Escapes::Readable, Escapes::Ascii][pick % 2], raw: pick & 6 == 0 };
    let (all, first) = (format::layout(input, options, ALL_ROWS), pick / 8 % 4);
    assert_eq!(all.spans().map(|(_, text)| text).collect::<String>(), all.text);
    assert_eq!(format::layout(input, options, first..first + 2).rows, all.rows.min(first + 2));
    format::annotated(input, ALL_ROWS, &|token| token.children.to_string());

    let skipped = Reader { rest: input }.skip(usize::MAX);
    let Ok(Some((value, length))) = resp::parse(input) else { return };
    assert_eq!(skipped, Some(&input[..length]), "the two readers disagree");
    assert_eq!(resp::parse(&input[..pick % length]), Ok(None), "the start of a reply is not incomplete");
    // Writing drops attributes, so it is the second time that must change nothing.
    let [mut once, mut twice] = [Vec::new(), Vec::new()];
    value.encode(&mut once);
    resp::parse(&once).unwrap().unwrap().0.encode(&mut twice);
    assert_eq!(once, twice);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds =
        vec![b"SET k \"a\\x41\" 'b'\r\nPING\n".to_vec(), b">2\r\n$10\r\ninvalidate\r\n*1\r\n$1\r\nk\r\n".into()];
    let mut server = Server::new();
    server.ask("HELLO 3", &[]);
    for kind in ["string", "integer", "double", "bignum", "null", "array", "set", "map", "attrib", "verbatim", "true"] {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        resp::encode_command(&["DEBUG", "PROTOCOL", kind], &mut request);
        server.ask("DEBUG PROTOCOL $", &[kind.as_bytes()]).encode(&mut reply);
        seeds.extend([request, reply]);
    }
    seeds.extend(material::servers().map(|mut server| {
        let mut reply = Vec::new();
        server.ask("XINFO STREAM key FULL", &[]).encode(&mut reply);
        reply
    }));
    seeds
}
